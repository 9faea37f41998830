"""Directing through the operators, in a Blender with no window. The playhead is moved by hand."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import soundfile

import voice_director
from tests import rooms
from tests.playback import watch
from voice_director.app.state.scene_flags import is_recording, mode
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.stage.data import take_texts
from voice_director.stage.data.compat import strips_of

ONE, TWO = "Character One", "Character Two"

pytestmark = pytest.mark.usefixtures("add_on")


def direct(text, frame=None):
    if frame is not None:
        bpy.context.scene.frame_set(frame)
    assert bpy.ops.voice_director.direct(text=text) == {"FINISHED"}


def take():
    return [
        line for line in take_texts.current(bpy.context.scene).as_string().splitlines() if not line.startswith("#!")
    ]


def ends_at(actor=ONE):
    scene = bpy.context.scene
    return watch(scene, [scene.frame_end])[actor, "Hips"][0, :2]


def inventory():
    clips = [action for action in bpy.data.actions if action.get("voice_director") != "clip"]
    return sorted(bpy.data.objects.keys()), len(clips), len(bpy.data.meshes), len(bpy.data.armatures)


def test_a_live_direction_takes_effect_at_the_playhead_and_leaves_what_was_seen(scene):
    direct("walk")
    seen = watch(scene, range(1, 50))
    direct("turn left", frame=49)
    assert take() == ["@0 walk", "@2 turn left"] and mode(scene) == "Live"
    for name, places in watch(scene, range(1, 50)).items():
        assert places == pytest.approx(seen[name], abs=1e-4)
    assert ends_at()[0] > 2


def test_the_opening_shot_is_the_same_live_and_played_again(scene):
    direct("character two")
    direct("walk", frame=1)
    live = watch(scene, [1, 30])["camera"]
    take_texts.current(scene).write("# again\n")
    catch_up(scene)
    assert np.allclose(watch(scene, [1, 30])["camera"], live, atol=1e-3)


def test_a_mark_while_nothing_plays_blocks_until_action(scene):
    direct("walk to here (2, -3)")
    direct("then sit down")
    assert mode(scene) == "Block" and status().plan.beats[0].start == 0
    direct("action")
    direct("stand up")
    assert take()[:3] == ["walk to here (2, -3)", "then sit down", "action"] and take()[3].startswith("@")
    assert mode(scene) == "Live" and ends_at() == pytest.approx([2, -3], abs=0.05)


def test_a_whole_script_means_what_it_does_in_a_file(scene):
    direct("Walk to here (0, -2). Action.\nWalk to here (3, -2). Character two. Applaud. Action. @1 Side cam.")
    assert [line[0] == "@" for line in take()] == [False] * 6 + [True]
    assert ends_at() == pytest.approx([3, -2], abs=0.05)


def test_scratch_that_takes_back_one_direction_and_all_that_it_made(scene):
    direct("walk to here (2, -3)")
    before, frames = inventory(), scene.frame_end
    for text in ("and pick it up", "character two", "draw box (5, 5) (6, 6)", "shake hands"):
        direct(text)
    for _ in range(4):
        direct("scratch that")
    assert (take(), inventory(), scene.frame_end) == (["walk to here (2, -3)"], before, frames)


def test_a_direction_that_fails_changes_nothing(scene):
    direct("draw box (1, 1) (3, 3)")
    before = take(), inventory()
    for text, cause in (
        ("walk to here (2, 2)", "inside Box 1"),
        ("wlak", '"walk"'),
        ("Wave. Run to here (2, 2). Action.", "inside"),
    ):
        with pytest.raises(RuntimeError, match=cause):
            direct(text)
        assert (take(), inventory()) == before and status().messages[-1].tone == "error"


def test_cut_ends_a_continuing_action_at_the_playhead(scene):
    direct("walk")
    direct("cut", frame=241)
    assert take() == ["@0 walk", "@10 cut"] and ends_at()[1] == pytest.approx(-13, abs=0.4)


def test_another_actor_is_blocked_over_what_is_there(scene):
    direct("Walk to here (0, -8). Action.")
    first = watch(scene)[ONE, "Hips"]
    direct("character two", frame=25)
    direct("walk to here (4, -3)")
    direct("action")
    assert take()[-1] == "@1 action" and watch(scene)[ONE, "Hips"] == pytest.approx(first, abs=1e-4)


def test_take_two_keeps_the_first_and_the_set(scene):
    direct("Draw box (1, 1) (2, 2). Walk to here (0, -4). Action.")
    direct("take two")
    assert take() == ["draw box (1, 1) (2, 2)"] and ends_at() == pytest.approx([0, 0], abs=0.05)
    direct("take one")
    assert ends_at() == pytest.approx([0, -4], abs=0.05) and len(take_texts.all_takes()) == 2


def test_reset_empties_the_take_and_undo_brings_it_back(scene):
    direct("Draw box (1, 1) (2, 2). Walk to here (0, -4). Action.")
    direct("reset")
    assert take() == [] and "Box 1" not in scene.objects
    direct("undo")
    assert ends_at() == pytest.approx([0, -4], abs=0.05)


def test_dragging_a_mark_or_a_box_moves_the_animation(scene):
    direct("Draw box (3, -3) (5, -2). Walk to here (0, -6). Action.")
    scene.objects["Mark 1"].location.y = -7
    scene.objects["Box 1"].location.x = 0
    catch_up(scene)
    assert take()[:2] == ["draw box (-1, -3) (1, -2)", "walk to here (0, -7)"]
    assert ends_at() == pytest.approx([0, -7], abs=0.05) and abs(watch(scene)[ONE, "Hips"][:, 0]).max() > 1.3


def test_moving_an_obstacle_of_the_users_moves_the_route(scene):
    bpy.ops.mesh.primitive_cube_add(location=(5, -3, 1))
    scene.collection.children.link(obstacles := bpy.data.collections.new("Obstacles"))
    obstacles.objects.link(cube := bpy.context.object)
    direct("Walk to here (0, -6). Action.")
    cube.location.x = 0
    catch_up(scene)
    assert abs(watch(scene)[ONE, "Hips"][:, 0]).max() > 1.3


def test_the_text_is_followed_as_it_is_edited_and_its_comments_are_kept(scene):
    direct("Walk to here (0, -6). Action.")
    text = take_texts.current(scene)
    text.from_string("# Opening\nWalk to hree (1, -2).")
    catch_up(scene)
    assert "line 2" in status().messages[-1].text and ends_at() == pytest.approx([0, -6], abs=0.05)
    text.from_string("# Opening\nWalk to here (1, -2).  # the door\nAction.")
    catch_up(scene)
    assert ends_at() == pytest.approx([1, -2], abs=0.05) and not status().messages
    direct("applaud", frame=97)
    bpy.ops.voice_director.edit_direction(index=2, text="@4 sit down")
    assert take() == ["# Opening", "Walk to here (1, -2).  # the door", "Action.", "@4 sit down"]


def test_a_line_keeps_its_sound_through_a_new_caption_another_take_and_another_machine(scene, tmp_path, monkeypatch):
    soundfile.write(source := tmp_path / "hello.flac", np.sin(np.arange(32_000) / 9) / 3, 16_000)
    direct(f'say "Helo." [{source}]')
    bpy.ops.voice_director.edit_direction(index=0, text='@0 say "Hello."')
    direct("take two")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    source.unlink()
    for sound in bpy.data.sounds:
        (tmp_path / "downloads" / "lines" / Path(sound.filepath).name).unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    direct("take one")
    strips = {strip.type: strip for strip in strips_of(bpy.context.scene.sequence_editor)}
    assert strips["TEXT"].text == "Hello." and strips["SOUND"].sound.packed_file and len(bpy.data.sounds) == 1

    (tmp_path / "out").mkdir()
    bpy.ops.voice_director.export_take(filepath=str(tmp_path / "out" / "take.txt"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.voice_director.import_take(filepath=str(tmp_path / "out" / "take.txt"))
    assert status().plan.lines[0].end == 48 and len(bpy.data.sounds) == 1


def test_directing_goes_on_in_a_file_that_is_opened_again(scene, tmp_path):
    direct("Walk to here (0, -3). Action.")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    direct("Run to here (4, -3). Action.")
    direct("save file")
    bpy.ops.wm.revert_mainfile()
    assert ends_at() == pytest.approx([4, -3], abs=0.05) and len(bpy.data.armatures) == 1


def test_the_default_cube_is_hidden_rather_than_walked_out_of():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    direct("walk")
    assert bpy.data.objects["Cube"].hide_render and "cube" in status().messages[-1].text
    assert status().plan.actors["Character One"].root.at(0)[:2] == pytest.approx([0, 0])


def test_a_saved_take_that_goes_through_a_wall_opens_but_is_given_no_more_such_directions(scene):
    rooms.build(scene, floor=0)
    take_texts.make_current(scene, text := take_texts.new())
    header = "#! voice-director take: 1\n#! clips: built-in\n#! first frame: 1\n"
    text.from_string(header + "place character one here (1, -3)\nwalk to here (1, 2)\naction\n")
    direct("Walk to here (3, 2). Action.")
    assert ends_at() == pytest.approx([3, 2], abs=0.05)
    saved = text.as_string()
    with pytest.raises(RuntimeError, match="Walls is in the way"):
        direct("Walk to here (3, -3). Action.")
    with pytest.raises(RuntimeError, match="Walls is in the way"):
        bpy.ops.voice_director.edit_direction(index=3, text="walk to here (3, -3)")
    assert text.as_string() == saved


def test_taking_back_the_start_or_end_of_a_recording_shows(scene):
    direct("start recording")
    direct("end recording", frame=25)
    assert not is_recording(scene)
    direct("undo")
    assert is_recording(scene)
    direct("undo")
    assert not is_recording(scene)


def test_a_note_on_the_blocked_queue_is_told_once():
    direct("walk to here (0, -3) and pick it up")
    assert "a ball is put there" in status().messages[-1].text
    direct("then run to here (3, -3)")
    assert not status().messages


def test_a_box_stays_selected_when_it_has_been_moved(scene):
    direct("Draw box (3, -3) (5, -2). Walk to here (0, -6). Action.")
    bpy.context.view_layer.objects.active = box = scene.objects["Box 1"]
    box.select_set(True)
    box.location.x = 0
    catch_up(scene)
    assert bpy.context.object.name == "Box 1" and bpy.context.object.select_get()


def test_the_last_beat_is_retimed_by_voice(scene):
    direct("walk to here (0, -4)")
    direct("make that six seconds")
    assert take() == ["walk to here in 6 seconds (0, -4)"] and status().plan.beats[0].end == pytest.approx(144, abs=8)


def test_a_thing_added_or_moved_since_the_take_began_can_be_named(scene):
    direct("Bow. Action.")
    scene.collection.objects.link(spot := bpy.data.objects.new("Spot", None))
    spot.location = 2, -2, 0
    direct("Walk to the spot. Action.")
    assert ends_at() == pytest.approx([2, -2], abs=0.05)
    spot.location.x = -1
    catch_up(scene)
    assert ends_at() == pytest.approx([-1, -2], abs=0.05)


def test_export_keeps_another_file_that_has_a_recordings_name(tmp_path):
    (out := tmp_path / "out").mkdir()
    soundfile.write(tmp_path / "line.wav", np.full(8000, 0.1), 16000)
    direct(f'say "Oh." [{tmp_path / "line.wav"}]')
    for _ in range(2):  # Our own copy is no clash.
        bpy.ops.voice_director.export_take(filepath=str(out / "a.txt"))
    (beside,) = (path for path in out.iterdir() if path.name != "a.txt")
    beside.write_bytes(b"theirs")
    for _ in range(2):
        bpy.ops.voice_director.export_take(filepath=str(out / "b.txt"))
    bpy.ops.voice_director.export_xaml(filepath=str(out / "b.xaml"))
    (ours,) = set(out.glob("*.wav")) - {beside}
    assert beside.read_bytes() == b"theirs" and ours.read_bytes() == (tmp_path / "line.wav").read_bytes()
    assert f"[{ours.name}]" in (out / "b.txt").read_text() and ours.name in (out / "b.xaml").read_text()


def test_each_registration_starts_with_nothing_held(scene):
    direct("walk")
    first = status()
    voice_director.unregister()
    voice_director.register()
    assert status() is not first and status().plan is None
