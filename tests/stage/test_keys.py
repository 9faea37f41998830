import bpy
import numpy as np
import pytest

from voice_director.plan.track import Track
from voice_director.stage.data import compat
from voice_director.stage.data.keys import write_track


@pytest.fixture
def thing(scene):
    thing = bpy.data.objects.new("Thing", None)
    scene.collection.objects.link(thing)
    return thing


def swaying():
    frames = np.arange(1, 200)
    samples = np.column_stack([frames * 0.05, np.sin(np.minimum(frames, 150) ** 1.3 / 40)])
    return Track.starting([0, 0]).extended(samples, 0.01)


@pytest.mark.parametrize("first_frame", [1, 1001])
def test_blender_plays_exactly_the_tracks_curve(scene, first_frame):
    track, curve = swaying(), compat.new_curve(compat.new_action("Sway"), "location")
    write_track(curve, track, 1, first_frame, scale=-2, offset=5)
    played = [curve.evaluate(first_frame + frame) for frame in range(230)]
    planned = np.array([track.until(frame).key_values[-1, 1] for frame in range(230)])
    assert played == pytest.approx(5 - 2 * planned, abs=2e-4)
    assert len(curve.keyframe_points) == len(track.key_frames) < 50
    assert {(key.interpolation, key.handle_left_type) for key in curve.keyframe_points} == {("BEZIER", "ALIGNED")}


def test_writing_again_replaces_the_keys_and_reaches_the_scene(scene, thing):
    action = compat.new_action("Sway")
    curve = compat.new_curve(action, "location", 2, "Place")
    compat.assign_action(thing, action)
    write_track(curve, swaying(), 0, 1)
    scene.frame_set(101)
    assert thing.matrix_world.translation.z == pytest.approx(5, abs=0.01)
    write_track(curve, Track.starting([3.0]), 0, 1)
    bpy.context.view_layer.update()
    assert thing.matrix_world.translation.z == pytest.approx(3)
    assert [(len(c.keyframe_points), c.group.name) for c in compat.curves_of(action)] == [(1, "Place")]


def test_a_strip_plays_the_action_it_is_given(scene, thing):
    actions = [compat.new_action(name) for name in ("One", "Two")]
    for height, action in enumerate(actions, start=1):
        write_track(compat.new_curve(action, "location", 2), Track.starting([height]), 0, 0)
    strip = thing.animation_data_create().nla_tracks.new().strips.new("Strip", 1, actions[0])
    compat.assign_action(strip, actions[1])
    scene.frame_set(1)
    assert thing.location.z == pytest.approx(2)
