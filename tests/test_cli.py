import json
import re
import shutil
import subprocess
import sys
from functools import partial

import bpy
import numpy as np
import pytest
import soundfile
from pypdf import PdfReader

from tests.playback import watch
from voice_director.base import files
from voice_director.cli import main
from voice_director.stage.data.compat import strips_of
from voice_director.stage.rendering import animatic, storyboard

# Run in a Blender that has never heard of us.
RENDER = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
scene = bpy.context.scene
scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 10
scene.frame_set(scene.frame_end // 2)
scene.render.filepath = sys.argv[2]
bpy.ops.render.render(write_still=True)
"""


def rendered_without_us(blend):
    from PIL import Image

    picture = blend.with_suffix(".png")
    subprocess.run([sys.executable, "-c", RENDER, blend, picture], cwd=blend.parent, check=True, timeout=120)
    return np.asarray(Image.open(picture).convert("RGB")).astype(int)


def test_the_demo_stages_its_screenplay_and_takes_spoken_notes(tmp_path, capfd, monkeypatch):
    monkeypatch.setattr(storyboard, "PANEL_PIXELS", 64)
    monkeypatch.setattr(storyboard, "stills", partial(storyboard.stills, draft=True))
    monkeypatch.setattr(animatic, "DRAFT_PIXELS", 64)
    monkeypatch.setattr(animatic, "DRAFT_DRAWINGS_A_SECOND", 0.05)
    assert main(["demo", "--out", str(tmp_path / "out")]) == 0
    assert capfd.readouterr().out.count("Heard: ") > 1
    blend, movie, board = sorted((tmp_path / "out").iterdir())
    assert [blend.name, movie.suffix, board.suffix] == ["last-train.blend", ".mp4", ".pdf"]
    words = " ".join(page.extract_text() for page in PdfReader(board).pages)
    assert "An hour ago" in words and "CU 100 mm" in " ".join(words.split())
    take = bpy.data.texts["Scene 1"].as_string()
    assert "close shot on ben  #! note: 1" in take and "shot held 1 second" in take


def test_the_skit_is_heard_and_plays_without_us(tmp_path, capfd):
    assert main(["run", str(files.EXAMPLES / "skit.ogg"), "--blend", str(tmp_path / "skit.blend")]) == 0
    assert capfd.readouterr().err == ""
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "skit.blend"))
    scene = bpy.context.scene
    sounds = [strip for strip in strips_of(scene.sequence_editor) if strip.type == "SOUND"]
    assert len(sounds) == 5 and all(strip.sound.packed_file for strip in sounds)
    assert watch(scene, [scene.frame_end])["Character One", "Hips"][0, :2] == pytest.approx([13, -2], abs=0.1)
    picture = rendered_without_us(tmp_path / "skit.blend")
    assert (picture[..., 0] > picture[..., 2] + 40).sum() > 20  # Character One is orange.


def test_real_peoples_words_are_staged_on_real_capture(shared, tmp_path):
    words, sound = ["backward", "left", "right", "stop"], []
    for word in words:
        # Two speakers for each, as one word in thirty goes unheard.
        for path in sorted((shared / "speech" / "words" / word).iterdir())[:2]:
            samples, rate = soundfile.read(path)
            sound += [samples, np.zeros(rate)]
    soundfile.write(tmp_path / "words.wav", np.concatenate(sound), rate)
    blend = tmp_path / "words.blend"
    assert (
        main(["run", str(tmp_path / "words.wav"), "--library", str(shared / "mocap/cmu"), "--blend", str(blend)]) == 0
    )
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    take = bpy.data.texts["Take 1"].as_string()
    assert "clips: cmu" in take
    heard = dict.fromkeys(line.split(" ", 1)[1] for line in take.splitlines() if line[0] == "@")
    assert list(heard) == ["backwards", "turn left", "turn right", "stop"]
    assert rendered_without_us(blend).std() > 5


def test_check_prints_standard_wording(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("LEFT twenty; @2 walk fast to there (1, 2) and pick it up")
    assert main(["check", str(tmp_path / "a.txt")]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "turn left by 20 degrees",
        "@2 walk fast to here (1, 2)",
        "@2 and pick up",
    ]


def test_hear_prints_a_json_line_a_file(shared, capsys):
    files = [
        *map(str, sorted((shared / "speech/words/left").iterdir())[:6]),
        str(min((shared / "speech/talk").iterdir())),
    ]
    assert main(["hear", *files]) == 0
    *words, talk = map(json.loads, capsys.readouterr().out.splitlines())
    heard = [direction for word in words for direction in word["directions"]]
    assert len(heard) >= 4 and all(h["text"] == "turn left" and 0 <= h["start"] < h["end"] for h in heard)
    assert talk == {"file": files[-1], "directions": []}


def test_a_lines_recording_is_found_beside_the_script(tmp_path):
    soundfile.write(tmp_path / "line.flac", np.sin(np.arange(32_000) / 9) / 3, 16_000)
    (tmp_path / "a.txt").write_text('Say "Hello." [line.flac]')
    assert main(["run", str(tmp_path / "a.txt"), "--blend", str(tmp_path / "a.blend")]) == 0
    assert len(bpy.data.sounds) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Walk.\nWlak fast.", 'a.txt, line 2: .*"walk fast"'),
        ("a.txt", "Walk to here.", "a.txt, line 1: .*mark"),
        ("a.txt", "Draw box (1, 1) (3, 3).\n\nWalk to here (2, 2).", "a.txt, line 3: .*cannot reach"),
        ("a.txt", "Follow Gandalf.", "a.txt, line 1: .*(?i:gandalf)"),
        ("a.txt", "Applaud.", r"applaud.bvh.*: "),
        ("a.txt", "# Nothing yet.", "a.txt: .*no directions"),
        ("a.wav", "Not sound.", "a.wav: .*sound"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(tmp_path, capfd, name, content, message):
    (tmp_path / name).write_text(content)
    (tmp_path / "applaud.bvh").write_text("HIERARCHY\nROOT Hips\n{\n")
    outputs = ["--blend", str(tmp_path / "out/a.blend"), "--board", str(tmp_path / "out/a.pdf")]
    assert main(["run", str(tmp_path / name), "--library", str(tmp_path), *outputs]) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert re.search(message, line) and not (tmp_path / "out").exists()


def test_a_set_that_is_not_a_blend_file_is_named(tmp_path, capfd):
    (tmp_path / "a.txt").write_text("Walk.")
    assert main(["run", str(tmp_path / "a.txt"), "--scene", str(tmp_path / "a.txt")]) == 1
    assert "cannot open this as a .blend file" in capfd.readouterr().err


def test_an_output_cannot_overwrite_the_script(tmp_path):
    (script := tmp_path / "a.txt").write_text("Walk.")
    assert main(["run", str(script), "--blend", str(script)]) == 1
    assert script.read_text() == "Walk."


def test_an_earlier_output_serves_as_a_set(tmp_path):
    (tmp_path / "a.txt").write_text("Draw box (-1, -3) (1, -2). Place character two here (4, 1). Wave.")
    (tmp_path / "b.txt").write_text("Walk to here (0, -5).")
    assert main(["run", str(tmp_path / "a.txt"), "--blend", str(first := tmp_path / "a.blend")]) == 0
    assert main(["run", str(tmp_path / "b.txt"), "--scene", str(first), "--blend", str(tmp_path / "b.blend")]) == 0
    seen = watch(bpy.context.scene)
    assert seen["Character Two", "Hips"][0, :2] == pytest.approx([4, 1], abs=0.05)
    assert abs(seen["Character One", "Hips"][:, 0]).max() > 1.3
    assert bpy.data.texts.keys() == ["Take 1", "Take 2"] and "Box 1" in bpy.data.objects


def test_undo_and_take_two_count_in_a_script(tmp_path):
    (script := tmp_path / "a.txt").write_text("Draw box (1, 1) (2, 2). Run. Take two. Wave. Applaud. Scratch that.")
    assert main(["run", str(script)]) == 0
    earlier, last = (text.as_string().splitlines() for text in bpy.data.texts)
    assert earlier[-2:] == ["draw box (1, 1) (2, 2)", "run"]
    assert last[-3:] == ["draw box (1, 1) (2, 2)", "wave", "action"]


def test_hear_knows_the_sets_names_and_own_phrases_and_says_what_it_cannot_hear(scene, tmp_path, capfd):
    if not shutil.which("flite"):
        pytest.skip("needs the flite synthesiser")
    for name in ("old_anvil", "###"):
        scene.collection.objects.link(bpy.data.objects.new(name, None))
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "set.blend"))
    (own := tmp_path / "own.yaml").write_text('"go and inspect the {thing}": "walk to the {thing}"')
    sound = str(tmp_path / "a.wav")
    subprocess.run(["flite", "-voice", "rms", "-t", "go and inspect the old anvil", "-o", sound], check=True)
    capfd.readouterr()
    assert main(["hear", sound, "--scene", str(blend), "--phrases", str(own)]) == 0
    out, err = capfd.readouterr()
    assert [heard["text"] for heard in json.loads(out)["directions"]] == ["walk to the old anvil"]
    assert 'cannot be said: "###"' in err
