import bpy
import numpy as np
import pytest

from voice_director.plan.plan import Shot
from voice_director.plan.track import Track
from voice_director.stage.cameras.shot_cameras import stage_shots


def shot(number, start, *, moving=False):
    sway = np.sin(np.arange(1, 40) / 9)[:, None] * moving
    tracks = [
        Track.starting(value, start).extended(np.array(value) + sway, 1e-3)
        for value in ([number, -5, 1.5], [1.4, 0, 3], [35])
    ]
    return Shot(f"Shot {number}", start, *tracks)


def test_blender_cuts_between_the_shots_and_plays_their_moves(scene):
    shots = [shot(1, 0), shot(2, 20, moving=True)]
    stage_shots(scene, shots, 101)
    assert scene.camera.name == "Shot 1" and not scene.camera.animation_data
    for frame in range(0, 55, 3):
        scene.frame_set(101 + frame)
        playing, camera = shots[frame >= 20], scene.camera
        assert camera.name == playing.name and camera.users_collection[0].name == "Cameras"
        assert [*camera.location, *camera.rotation_euler, camera.data.lens] == pytest.approx(
            np.hstack([track.at(frame) for track in (playing.location, playing.rotation, playing.lens)]), abs=2e-3
        )


def test_staging_again_updates_in_place_and_leaves_no_orphans(scene):
    stage_shots(scene, [shot(1, 0, moving=True), shot(2, 20, moving=True)], 1)
    first = scene.objects["Shot 1"]
    stage_shots(scene, [shot(1, 0)], 1)
    assert list(bpy.data.objects) == [first]
    assert (len(bpy.data.cameras), len(bpy.data.actions), len(scene.timeline_markers)) == (1, 0, 1)


def test_the_animators_cameras_and_markers_are_left_alone(scene):
    theirs = bpy.data.objects.new("Shot 1", bpy.data.cameras.new("Theirs"))
    scene.collection.objects.link(theirs)
    scene.timeline_markers.new("Shot 1", frame=500).camera = theirs
    stage_shots(scene, [shot(1, 0, moving=True)], 1)
    duplicate = scene.camera.copy()
    scene.collection.objects.link(duplicate)
    stage_shots(scene, [], 1)
    assert set(scene.objects) == {theirs, duplicate} and duplicate.animation_data.action
    assert [(marker.frame, marker.camera) for marker in scene.timeline_markers] == [(500, theirs)]
    assert theirs.location[:] == (0, 0, 0)


def test_an_unchanged_shot_keeps_the_animators_adjustment(scene):
    stage_shots(scene, [shot(1, 0)], 1)
    scene.camera.location.z = 3
    stage_shots(scene, [shot(1, 0), shot(2, 20)], 1)
    assert scene.objects["Shot 1"].location.z == 3
