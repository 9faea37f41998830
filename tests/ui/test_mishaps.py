"""What an animator does to a scene after directing it. Each time, the take must still open, play and go on."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
import soundfile

from tests.playback import watch
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.stage.data import take_texts
from voice_director.stage.data.compat import strips_of
from voice_director.stage.rigs.mannequin import make_mannequin

pytestmark = pytest.mark.usefixtures("add_on")
LEAD, SECOND = (0, -2), (2, -1)


@pytest.fixture(params=["mannequins", "own rigs"])
def cast(request, scene):
    """Two actors who have walked to their marks, by name."""
    names = ["Character One", "Character Two"]
    if request.param == "own rigs":
        names = ["Knight", "Squire"]
        for x, name in enumerate(names):
            actor = make_mannequin(scene, name, 1)
            del actor["voice_director"]
            actor.location.x = x
    direct(f"{names[0]}. Walk to here {LEAD}. {names[1]}. Walk to here {SECOND}. Look at {names[0]}. Action.")
    return names


def direct(text):
    bpy.ops.voice_director.direct(text=text)


def reopened(path):
    catch_up(bpy.context.scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(path / "scene.blend"))
    catch_up(bpy.context.scene)
    assert [message.text for message in status().messages if message.kind == "error"] == []
    return bpy.context.scene


def stands_at(name, place):
    scene = bpy.context.scene
    seen = watch(scene, [scene.frame_end])
    return all(np.allclose(seen[name, joint][0, :2], place, atol=0.35) for joint in ("Hips", "LeftToeBase"))


def armatures(scene):
    return sorted(thing.name for thing in scene.objects if thing.type == "ARMATURE")


def select(actor):
    bpy.ops.object.select_all(action="DESELECT")
    for part in (actor, *actor.children):
        part.select_set(True)


def test_renamed_actors_keep_their_parts(scene, cast, tmp_path):
    scene.objects[cast[0]].name, scene.objects[cast[1]].name = "Zoe", "Abe"
    scene = reopened(tmp_path)
    assert armatures(scene) == ["Abe", "Zoe"] and stands_at("Zoe", LEAD) and stands_at("Abe", SECOND)
    direct("Zoe. Walk to here (-2, -2). Action.")
    assert stands_at("Zoe", (-2, -2)) and stands_at("Abe", SECOND)


def test_a_renamed_thing_is_renamed_in_every_take(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add(size=0.5, location=(0, -3, 0.25))
    bpy.context.object.name = "Crate"
    direct("Walk to the crate. Action.")
    take_texts.current(scene).write("# mind the crate\n")
    direct("take two")
    scene.objects["Crate"].name = "Chest"
    scene = reopened(tmp_path)
    direct("take one")
    assert take_texts.current(scene).as_string().endswith("walk to the chest\naction\n# mind the crate\n")
    assert stands_at("Character One", (0, -2.3))


def test_a_rename_keeps_comments_and_outlasts_a_mistake(scene, cast):
    text = take_texts.current(scene)
    text.from_string(text.as_string() + f'{cast[1]}. say "No. #1" # why\nundo\nwlak\n')
    scene.objects[cast[0]].name, scene.objects[cast[1]].name = "Zoe", "Abe"
    catch_up(scene)
    text.from_string(text.as_string().replace("wlak\n", ""))
    catch_up(scene)
    assert '#1"  # why\n' in text.as_string().replace('" #', '"  #')
    assert stands_at("Zoe", LEAD) and stands_at("Abe", SECOND)


def test_a_deleted_action_is_made_again(scene, cast):
    bpy.data.batch_remove([a for a in bpy.data.actions if a.name.startswith((f"{cast[0]} root path", "Walk"))])
    direct(f"{cast[0]}. Wave. Action.")
    tracks = scene.objects[cast[0]].animation_data.nla_tracks
    assert stands_at(cast[0], LEAD) and all(strip.action for track in tracks for strip in track.strips)


def test_a_duplicate_is_a_new_actor_and_leaves_the_original_alone(scene, cast, tmp_path):
    scene.frame_set(1)
    select(scene.objects[cast[0]])
    bpy.ops.object.duplicate()
    scene.objects[twin := f"{cast[0]}.001"].location.x = -3
    scene = reopened(tmp_path)
    assert stands_at(cast[0], LEAD) and stands_at(twin, (-3, 0))
    direct("Character three. Walk to here (-3, -2). Action.")
    assert stands_at(cast[0], LEAD) and stands_at(cast[1], SECOND) and stands_at(twin, (-3, -2))


@pytest.mark.parametrize("with_mesh", [True, False])
def test_a_mannequin_stands_in_for_a_deleted_actor(scene, cast, tmp_path, with_mesh):
    objects, actions = len(scene.objects), len(bpy.data.actions)
    select(actor := scene.objects[cast[0]])
    bpy.ops.object.delete() if with_mesh else bpy.data.objects.remove(actor)
    scene = reopened(tmp_path)
    assert stands_at("Character One", LEAD) and stands_at(cast[1], SECOND)
    if with_mesh:
        assert len(scene.objects) == objects and len(bpy.data.actions) <= actions + 3


def test_deleted_tracks_come_back(scene, cast, tmp_path):
    tracks = scene.objects[cast[0]].animation_data.nla_tracks
    while tracks:
        tracks.remove(tracks[0])
    scene.objects[cast[1]].animation_data_clear()
    bpy.data.batch_remove([thing for thing in scene.objects if thing.name.endswith("Left Foot")])
    reopened(tmp_path)
    direct("side view")
    assert stands_at(cast[0], LEAD) and stands_at(cast[1], SECOND)


def test_tracks_deleted_between_two_directions_come_back(scene, cast):
    scene.objects[cast[0]].animation_data_clear()
    direct("Wave. Action.")
    assert stands_at(cast[0], LEAD)


def test_another_frame_rate_keeps_the_timing_in_seconds(scene, cast, tmp_path):
    before = watch(scene, range(1, 50, 12))
    scene.render.fps = 60
    after = watch(reopened(tmp_path), range(1, 122, 30))
    assert all(np.allclose(before[name, "Hips"], after[name, "Hips"], atol=0.15) for name in cast)


@pytest.mark.parametrize("kind", ["NEW", "EMPTY", "FULL_COPY"])
def test_a_second_scene_has_a_take_of_its_own(scene, cast, tmp_path, kind):
    script = take_texts.current(scene).as_string()
    bpy.ops.scene.new(type=kind)
    direct("Character one. Walk to here (-3, -1). Action.")
    second = reopened(tmp_path)
    assert len(armatures(second)) == (2 if kind == "FULL_COPY" else 1) and stands_at(armatures(second)[0], (-3, -1))
    bpy.context.window.scene = first = bpy.data.scenes["Scene"]
    catch_up(first)
    assert take_texts.current(first).as_string() == script and stands_at(cast[0], LEAD) and stands_at(cast[1], SECOND)


def test_a_linked_copy_of_the_scene_shares_its_take(scene, cast):
    bpy.ops.scene.new(type="LINK_COPY")
    direct("Character one. Walk to here (-3, -1). Action.")
    assert take_texts.all_takes() == [take_texts.current(scene)] and stands_at(cast[0], (-3, -1))


def test_the_file_can_be_moved_away_from_its_recordings(scene, tmp_path):
    (old := tmp_path / "old").mkdir()
    soundfile.write(old / "hello.flac", np.sin(np.arange(32_000) / 9) / 3, 16_000)
    reopened(old)
    direct('Say "Hello." [hello.flac]. Walk to here (0, -2). Action.')
    reopened(old)
    moved = shutil.move(old / "scene.blend", tmp_path / "moved.blend")
    shutil.rmtree(old)
    for sound in bpy.data.sounds:
        Path(bpy.path.abspath(sound.filepath)).unlink(missing_ok=True)
    bpy.ops.wm.open_mainfile(filepath=str(moved))
    direct("Wave. Action.")
    (sound,) = (strip.sound for strip in strips_of(bpy.context.scene.sequence_editor) if strip.type == "SOUND")
    assert sound.packed_file and status().plan.lines[0].end == 48 and stands_at("Character One", LEAD)
