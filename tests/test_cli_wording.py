import json
import shutil

import bpy
import numpy as np
import pytest
import soundfile

from tests.planning.reading import verbs
from voice_director.app.state.status import status
from voice_director.base.files import MOTION_LIBRARY
from voice_director.cli import main
from voice_director.direction.acts import Control, Direction, Perform
from voice_director.motion.library.library import Library
from voice_director.planning.planner import Planner
from voice_director.stage.data import take_texts
from voice_director.world.scenery import Scenery


def directions(text):
    return [line for line in text.as_string().splitlines() if not line.startswith("#!")]


def run(folder, script):
    (folder / "a.txt").write_text(script)
    assert main(["run", str(folder / "a.txt"), "--blend", str(folder / "a.blend")]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(folder / "a.blend"))


def tone(path):
    soundfile.write(path, np.sin(np.arange(32000) / 5) / 2, 16000)


def test_a_scripts_earlier_take_is_kept_with_its_sound_and_plays(tmp_path, capfd, add_on):
    tone(tmp_path / "hi.wav")
    run(tmp_path, 'Bow. Say "Hi." [hi.wav]\ntake five\nNod.')
    assert 'kept as "Take 1"' in capfd.readouterr().err
    assert directions(take_texts.current(bpy.context.scene)) == ["nod", "action"]
    (tmp_path / "hi.wav").unlink()
    bpy.ops.voice_director.direct(text="take one")
    assert [(line.text, line.end - line.start) for line in status().plan.lines] == [("Hi.", 48)]


def test_a_take_with_nothing_in_it_does_not_hide_the_one_before(tmp_path):
    run(tmp_path, "Bow. Take five.")
    assert directions(take_texts.current(bpy.context.scene)) == ["bow", "action"]


def test_a_typed_script_keeps_each_take_and_says_so(add_on):
    bpy.ops.voice_director.direct(text="Bow. Take five. Nod, character two.")
    assert [directions(bpy.data.texts[name]) for name in ("Take 1", "Take 5")] == [["bow"], ["character two", "nod"]]
    assert "Take 1 is kept" in str(status().messages)


def test_joined_names_all_act_in_the_viewport_and_through_xaml(tmp_path, add_on):
    said = "Right, sit down, character three and character two"
    bpy.ops.voice_director.direct(text=said)
    sat = [name for name in status().plan.actors if "sit down" in verbs(status().plan, name)]
    assert sorted(sat) == ["Character Three", "Character Two"]
    (tmp_path / "a.txt").write_text(said)
    (tmp_path / "b.xaml").write_text(f"<AnimItem><AnimHigh>{said}</AnimHigh></AnimItem>")
    assert main(["run", str(tmp_path / "a.txt"), "--xaml", str(tmp_path / "a.xaml")]) == 0
    assert main(["run", str(tmp_path / "a.xaml")]) == 0
    assert directions(take_texts.current(bpy.context.scene))[:2] == ["character three and character two", "sit down"]
    assert main(["run", str(tmp_path / "b.xaml")]) == 0
    assert sum("sit down" in line for line in directions(take_texts.current(bpy.context.scene))) == 2


@pytest.mark.parametrize("name", ["sit ups", "seated row", "stand up comedy", "kneeling stretch", "walk of shame"])
def test_a_clips_name_has_no_hidden_meaning(tmp_path, name):
    shutil.copy(MOTION_LIBRARY / "built_in" / "bow.bvh", tmp_path / f"{name.replace(' ', '_')}.bvh")
    planner = Planner(Scenery(), Library(tmp_path, capture=False))
    for act in (Perform(name), Perform("bow"), Control("action")):
        planner.direct(Direction(act))
    assert verbs(planner.plan()) == [name, "bow"]
    assert {strip.posture for strip in planner.plan().actors["Character One"].strips} == {"standing"}


@pytest.mark.parametrize(("command", "cause"), [("run", "cannot be read as sound"), ("check", "is a recording")])
def test_a_recording_of_another_kind_is_not_called_bad_text(tmp_path, capfd, command, cause):
    (path := tmp_path / "a.WEBM").write_bytes(b"\x1a\x45\xdf\xa3\x9f" + bytes(range(256)))
    assert main([command, str(path)]) == 1
    assert cause in capfd.readouterr().err


def test_a_wav_that_was_cut_short_gets_a_note(tmp_path, capfd):
    tone(path := tmp_path / "hi.wav")
    assert main(["hear", str(path)]) == 0
    assert "cut short" not in capfd.readouterr().err
    path.write_bytes(path.read_bytes()[:32044])
    assert main(["hear", str(path)]) == 0
    assert "hi.wav is cut short: only its first 1.0 s" in capfd.readouterr().err
    run(tmp_path, 'say "Hi." [hi.wav]')
    assert "Note (line 1): hi.wav is cut short" in capfd.readouterr().err


def test_check_prints_a_record_for_each_direction(tmp_path, capsys):
    (script := tmp_path / "scene.txt").write_text("Character two, have a seat.\n\nGo wider. Scratch that.")
    assert main(["check", str(script), "--json"]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert records[0] == {"line": 1, "actors": ["Character Two"], "verb": "sit", "text": "sit down"}
    assert [(each["line"], each["verb"]) for each in records[1:]] == [(3, "camera"), (3, "command")]
