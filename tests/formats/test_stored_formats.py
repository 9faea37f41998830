"""What a release stored opens in every later one. Add a sample for each new version, and never change one.

scene-1.blend is take-1.txt as `voice-director run` saved it on Blender 4.5. To keep it small, its meshes were cut down
to a few faces and it has one workspace. The voice in over-here.flac is synthetic, from Flite.
"""

import shutil
from pathlib import Path

import bpy
import pytest

from tests.playback import watch
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.app.take.listed import entries
from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.direction import acts
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, read_script, write_lines, write_script
from voice_director.motion.entry import Entry
from voice_director.motion.library.catalogue import read_catalogue
from voice_director.motion.library.clip_settings import Settings, read_settings, write_settings
from voice_director.motion.library.library import Library
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.speech.clicks import Click, read_clicks
from voice_director.stage.beats.ledger import ledger_of
from voice_director.stage.data import take_texts
from voice_director.stage.data.compat import strips_of
from voice_director.tracking.camera_file import read_camera
from voice_director.tracking.mount import Mount

HERE = Path(__file__).parent
NEWER = "format 2, newer than format 1"
NEWER_TAKE = "format 3, newer than format 2"


def opened(folder):
    """Away from its recording, as on another machine."""
    bpy.ops.wm.open_mainfile(filepath=str(shutil.copy(HERE / "scene-1.blend", folder)))
    return bpy.context.scene


def ends_at(scene, actor):
    return watch(scene, [scene.frame_end])[actor, "Hips"][0, :2]


def assert_whole(scene):
    assert scene.frame_start == 101 and ends_at(scene, "Character Two") == pytest.approx([2, 0], abs=0.1)
    assert watch(scene, [scene.frame_end])["Ball"][0, 2] > 0.5 and "Box 1" in scene.objects
    assert [marker.camera.type for marker in scene.timeline_markers if marker.camera] == ["CAMERA"] * 2
    strips = list(strips_of(scene.sequence_editor))
    assert sorted(each.text for each in strips if each.type == "TEXT") == ['A "caption", with no sound.', "Over here."]
    assert [bool(each.sound.packed_file) for each in strips if each.type == "SOUND"] == [True]


def assert_can_be_directed_further(scene):
    assert_whole(scene)
    bpy.ops.voice_director.direct(text="Character one. Walk to here (-1, -4). Action.")
    assert_whole(scene)
    assert ends_at(scene, "Character One") == pytest.approx([-1, -4], abs=0.1)
    assert sum(thing.type == "ARMATURE" for thing in scene.objects) == 2


def test_a_stored_take_reads_as_it_did():
    take = parse_script(read_script(HERE / "take-1.txt"), load_grammar())
    assert (take.seed, take.clips, take.first_frame, len(take.casting)) == (7, "built-in", 101, 2)
    assert len(take.directions) == 12
    assert take.directions[4] == acts.Direction(acts.Move("walk"), ((0, -1.5),))
    assert take.directions[-1] == acts.Direction(acts.Say('A "caption", with no sound.'), at=2.5)


def test_stored_marks_keep_their_z():
    take = parse_script(script := read_script(HERE / "take-2.txt"), grammar := load_grammar())
    marks = [((1.2, 1.2, 0.4),), ((3, 2),), ((4, 1, 0.4), (5, 2, 0.4)), ((8.5, -3.8, -2),), ()]
    assert [each.marks for each in take.directions] == marks
    assert write_script(take, grammar) == script
    assert read_clicks(HERE / "clicks-2.clicks") == [Click(1.5, (3, -2.5, 0.4)), Click(4, (-1, 0.25))]


def test_a_take_of_a_screenplay_keeps_its_parts_and_its_lines():
    take = parse_script(script := read_script(HERE / "take-2-parts.txt"), grammar := load_grammar())
    assert take.parts == (("Ann", 1, False), ("Bo (V.O.)", 2, True))
    assert [each.written_on for each in take.directions] == [None, 5, 5, None]
    assert write_script(take, grammar) == script


def test_notes_on_shots_and_the_ledger_of_beats(scene):
    take = parse_script(script := read_script(HERE / "take-2-notes.txt"), grammar := load_grammar())
    assert [each.hung for each in take.directions[:3]] == [None, (1, True, 1), (2, False, 0.3)]
    assert write_script(take, grammar) == script
    scene["voice_director_beats"] = stored = (HERE / "beats-1.json").read_text()
    ledger = ledger_of(scene)
    assert ledger.shots[1] == ("1A", 25, "Single, close shot", ("Ann",), True) and ledger.parked[0].start == -25000
    scene["voice_director_beats"] = "[2" + stored[2:]
    with pytest.raises(DirectorError, match="format 2"):
        ledger_of(scene)


def test_a_stored_scene_gains_its_beats_and_keeps_what_the_animator_did(add_on, tmp_path):
    scene = opened(tmp_path)
    last = 101 + round(24 * 2.4)  # as the ball is picked up
    (actor := scene.objects["Character One"]).pose.bones["Head"].keyframe_insert("scale", frame=last)
    scene.timeline_markers.new("Mine", frame=last)
    before = watch(scene, [last])["Character One", "Hips"]
    catch_up(scene)
    assert ledger_of(scene).spans and (watch(scene, [last])["Character One", "Hips"] == before).all()
    assert actor.animation_data.action_blend_type == "REPLACE" and scene.timeline_markers["Mine"].frame == last
    first = next(each for each in entries() if "walk" in each.words)
    bpy.ops.voice_director.insert_beat(index=first.place, text="wait 3 seconds")
    assert scene.timeline_markers["Mine"].frame >= last + 70 and actor.animation_data.action


def test_a_stored_take_is_imported_and_directed_further(scene, add_on):
    bpy.ops.voice_director.import_take(filepath=str(HERE / "take-1.txt"))
    assert_can_be_directed_further(scene)


def test_a_stored_scene_opens_and_is_directed_further(add_on, tmp_path):
    assert_can_be_directed_further(opened(tmp_path))


def test_a_scene_whose_take_is_in_a_newer_format_is_left_untouched(add_on, tmp_path):
    text = take_texts.current(scene := opened(tmp_path))
    text.from_string(newer := text.as_string().replace("take: 1", "take: 3") + "levitate\n")
    catch_up(scene)
    assert NEWER_TAKE in str(status().messages)
    for said in ("walk", "scratch that", "reset", "take one", "take two", "make that two seconds", "action"):
        with pytest.raises(RuntimeError, match=f"Take 1, line 1: .*{NEWER_TAKE}"):
            bpy.ops.voice_director.direct(text=said)
        assert text.as_string() == newer, said
    assert_whole(scene)


def test_a_stored_catalogue_reads_as_it_did():
    assert read_catalogue(HERE / "catalogue-1.toml") == {
        "walk": Entry("walk", "walk.bvh", "gait", frames=(2, 30), total_frames=33),
        "pick up": Entry("pick up", "pick_up.bvh", "once", {"grasp": 20.5}, ("Spine", "RightArm"), anchored=True),
    }


def test_stored_clip_settings_still_shape_their_clip(tmp_path):
    assert read_settings(HERE / "settings-1.bvh") == Settings("once", 11, 41, 15)
    shutil.copy(files.MOTION_LIBRARY / "built_in" / "bow.bvh", tmp_path / "curtsy.bvh")
    shutil.copy(HERE / "settings-1.clip.toml", tmp_path / "curtsy.clip.toml")
    assert Library(tmp_path).clip("curtsy", MANNEQUIN).duration == pytest.approx(2)


def test_newer_catalogues_and_settings_are_refused_by_name_and_kept(tmp_path):
    (path := tmp_path / "bow.clip.toml").write_text(newer := "format = 2\nunheard of")
    clip = tmp_path / "bow.bvh"
    for use in (lambda: read_catalogue(path), lambda: read_settings(clip), lambda: write_settings(clip, Settings())):
        with pytest.raises(DirectorError, match=rf"bow\.clip\.toml, line 1: .*{NEWER}"):
            use()
    assert path.read_text() == newer


def test_stored_phrases_grammars_and_clicks_mean_what_they_did():
    def meant(script, grammar):
        return write_lines(parse_script(script, grammar).directions, grammar).splitlines()

    own, german = load_grammar(own=HERE / "phrases-1.yaml"), load_grammar(file=HERE / "grammar-1.yaml")
    assert meant("Scarper. Amble. Hail character two", own) == ["run fast", "walk", "face character two", "then wave"]
    assert meant("Geh los und dann winke", german) == ["walk", "then wave"]
    assert read_clicks(HERE / "clicks-1.clicks") == [Click(1.5, (3, -2.5)), Click(4, (-1, 0.25))]


def test_a_stored_camera_file_reads_as_it_did():
    camera = read_camera(HERE / "audience-1.camera.json")
    assert camera.is_placed and camera.mount == Mount(1.85, 22.5, 78, 1.5, -10)
    assert (camera.calibration.baseline, camera.calibration.right[0], camera.calibration.error) == (0.12, 532, 0.25)
