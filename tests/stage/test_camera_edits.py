from dataclasses import replace

import bpy
import pytest

import voice_director
from tests.stage.test_cameras import shot
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.stage.cameras.markers import camera_at
from voice_director.stage.cameras.shot_cameras import stage_shots
from voice_director.stage.data import compat

TWO, THREE = [shot(1, 0), shot(2, 60, moving=True)], [shot(1, 0), shot(2, 30), shot(3, 60)]


def rekey(camera):
    compat.curves_of(camera.animation_data.action)[0].keyframe_points[1].co.y += 1


def key_the_lens(camera):
    camera.data.keyframe_insert("lens", frame=70)


def change_the_lens(camera):
    camera.data.animation_data_clear()
    camera.data.lens = 85


def picture(scene, camera):
    scene.frame_set(75)
    return camera.matrix_world.copy(), camera.data.lens


def cuts(scene):
    return sorted((marker.frame, marker.camera and marker.camera.name) for marker in scene.timeline_markers)


def reloaded(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path / "shots.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(path / "shots.blend"))
    return bpy.context.scene


@pytest.mark.parametrize("change", [rekey, key_the_lens, change_the_lens])
def test_a_changed_camera_stays_with_its_moment(scene, change, tmp_path):
    stage_shots(scene, TWO, 1)
    change(scene.objects["Shot 2"])
    left = picture(scene, scene.objects["Shot 2"])
    assert len(stage_shots(scene, TWO, 1)) == 1
    scene = reloaded(tmp_path)
    camera = scene.objects["Shot 2"]
    assert stage_shots(scene, THREE, 1) == []
    assert camera_at(scene, 61) == camera != camera_at(scene, 31)
    assert "kept" in stage_shots(scene, THREE[:2], 1)[0]
    assert camera not in [marker.camera for marker in scene.timeline_markers]
    stage_shots(scene, TWO, 1)
    assert camera_at(scene, 61) == camera and picture(scene, camera) == left and len(scene.objects) == 2


def test_playing_and_reloading_change_no_camera(scene, tmp_path):
    stage_shots(scene, TWO, 1)
    scene.frame_set(80)
    scene = reloaded(tmp_path)
    assert stage_shots(scene, THREE[:1], 1) == [] and len(scene.objects) == 1


def test_a_moved_marker_stays_and_follows_its_shots_number(scene):
    stage_shots(scene, TWO, 1)
    marker = scene.timeline_markers[1]
    marker.frame = 50
    assert len(stage_shots(scene, TWO, 1)) == 1 and stage_shots(scene, THREE, 1) == []
    assert cuts(scene) == [(1, "Shot 1"), (31, "Shot 2"), (50, "Shot 3")]
    stage_shots(scene, THREE[:2], 1)
    assert cuts(scene) == [(1, "Shot 1"), (31, "Shot 2"), (50, None)]
    stage_shots(scene, TWO, 1)
    assert cuts(scene) == [(1, "Shot 1"), (50, "Shot 2")]
    scene.timeline_markers.remove(marker)
    stage_shots(scene, TWO, 1)
    assert cuts(scene) == [(1, "Shot 1"), (61, "Shot 2")]


def test_a_marker_rebound_to_a_duplicate_stays(scene):
    stage_shots(scene, TWO, 1)
    scene.collection.objects.link(copy := scene.objects["Shot 2"].copy())
    scene.timeline_markers[1].camera, left = copy, picture(scene, copy)
    for shots in (THREE, TWO[:1], TWO):
        stage_shots(scene, shots, 1)
        assert camera_at(scene, 61) == copy and picture(scene, copy) == left
    assert len(scene.timeline_markers) == 2


def test_renaming_makes_no_twins(scene):
    stage_shots(scene, TWO, 1)
    scene.objects["Shot 1"].name, scene.timeline_markers[1].name = "Wide", "Reveal"
    for _ in range(2):
        stage_shots(scene, TWO, 1)
        assert cuts(scene) == [(1, "Wide"), (61, "Shot 2")] and scene.timeline_markers[1].name == "Reveal"


def test_a_long_name_in_any_alphabet_makes_one_marker(scene):
    for _ in range(2):
        stage_shots(scene, [replace(shot(1, 0), name="Shot 1: " + "Крупный план 騎士 " * 5)], 1)
    assert len(scene.timeline_markers) == 1 and scene.timeline_markers[0].name.startswith("Shot 1: Крупный")


def test_in_the_viewport_it_is_said_once_and_deleting_gives_ours_back(scene):
    voice_director.register()
    try:
        direct = bpy.ops.voice_director.direct
        direct(text="@0 wave")
        lens, scene.camera.data.lens = scene.camera.data.lens, 123
        direct(text="@1 nod")
        assert "as you left it" in status().messages[-1].text
        direct(text="@2 bow")
        assert not status().messages and scene.camera.data.lens == 123
        for thing in scene.objects:
            thing.select_set(thing == scene.camera)
        bpy.ops.object.delete()
        catch_up(scene)
        assert scene.camera.name == "Shot 1" and scene.camera.data.lens == pytest.approx(lens, rel=0.5)
    finally:
        voice_director.unregister()


@pytest.mark.parametrize(
    "work",
    [
        lambda camera, light: setattr(light, "parent", camera),
        lambda camera, light: setattr(light.constraints.new("TRACK_TO"), "target", camera),
        lambda camera, light: camera.data.background_images.new(),
        lambda camera, light: setattr(camera.data, "clip_start", 0.7),
        lambda camera, light: setattr(camera.data.dof, "aperture_fstop", 1.2),
        lambda camera, light: setattr(camera.data.dof, "focus_object", light),
    ],
)
def test_a_camera_worked_on_but_not_moved_outlives_its_shot(scene, work):
    stage_shots(scene, THREE, 1)
    scene.collection.objects.link(light := bpy.data.objects.new("Key", bpy.data.lights.new("Key", "SPOT")))
    work(scene.objects["Shot 2"], light)
    assert "kept" in stage_shots(scene, THREE[:1], 1)[0]
    assert sorted(scene.objects.keys()) == ["Key", "Shot 1", "Shot 2"]
