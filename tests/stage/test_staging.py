from itertools import pairwise
from math import ceil

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.playback import produce, watch
from tests.takes import SET, built_in, directions_of, random_script
from voice_director.app.production import Production
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.stage.data.compat import curves_of
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.set.survey import survey

ONE = "Character One"


def fresh():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    return bpy.context.scene


def inventory():
    """Library actions aside, which stay for use again."""
    actions = [action.name for action in bpy.data.actions if action.get("voice_director") != "clip"]
    return sorted(actions), sorted(bpy.data.objects.keys()), len(bpy.data.meshes), len(bpy.data.cameras)


@settings(max_examples=settings().max_examples // 16)
@given(st.integers(0, 10_000))
def test_staging_one_direction_at_a_time_keeps_the_past_and_equals_staging_at_once(seed):
    script, scene = random_script(seed, 5), fresh()
    production = Production(survey(scene), built_in(), Take())
    dressing = len(directions_of(SET))
    for number, direction in enumerate(directions_of(script)):
        if direction.at is not None:
            production.planner.run_until(direction.at)
        production.stage(scene)
        now = 1 + ceil(24 * (production.planner.seconds if direction.at is None else direction.at) - 1e-6)
        frames = [*range(1, now - 8, 9), *range(max(now - 8, 1), now)] if number >= dressing else []
        before = watch(scene, frames)
        production.direct(direction)
        production.stage(scene)
        after = watch(scene, frames)
        for name, places in before.items():
            assert after[name] == pytest.approx(places, abs=1e-3), (script, direction.line, name)
    frames = range(1, scene.frame_end, 4)
    piecemeal, things, end = watch(scene, frames), inventory(), scene.frame_end
    produce(scene := fresh(), script)
    assert (inventory(), scene.frame_end) == (things, end)
    for name, places in watch(scene, frames).items():
        assert places == pytest.approx(piecemeal[name], abs=1e-3), (script, name)


def test_the_body_is_named_strips_of_shared_actions_that_always_blend(scene):
    produce(scene, "Both. Walk. Then run. Then applaud.")
    for actor in (ONE, "Character Two"):
        tracks = scene.objects[actor].animation_data.nla_tracks
        strips = sorted(
            (s for t in tracks if "Body" in t.name for s in t.strips), key=lambda s: (s.frame_start, s.frame_end)
        )
        names = [s.action.name.removesuffix(".001") for s in strips]  # A repeat is varied.
        assert names == [
            "Idle",
            "Walk",
            "Run",
            "Idle",
            "Applaud",
            "Idle",
        ]
        for outgoing, incoming in pairwise(strips):
            overlap = outgoing.frame_end - incoming.frame_start
            assert overlap >= 4
            assert overlap == pytest.approx(outgoing.blend_out if outgoing.blend_in else incoming.blend_in)


def test_the_root_path_has_few_keys(scene):
    produce(scene, "Walk to here (0, -10). Then walk to here (8, -10).")
    path = scene.objects[ONE].animation_data.nla_tracks["Director: Root path"].strips[0].action
    assert max(len(curve.keyframe_points) for curve in curves_of(path)) < scene.frame_end / 15


def test_planted_feet_hold_when_the_root_is_nudged_and_let_go_when_muted(scene):
    produce(scene, "Applaud.")
    actor, ball = scene.objects[ONE], (ONE, "LeftToeBase")
    planted = watch(scene, [30])[ball]
    actor.delta_location.x = 0.04
    assert watch(scene, [30])[ball] == pytest.approx(planted, abs=0.004)
    for bone in actor.pose.bones:
        for constraint in bone.constraints:
            constraint.mute = True
    assert watch(scene, [30])[ball][0, 0] - planted[0, 0] == pytest.approx(0.04, abs=0.01)


def test_nothing_needs_the_add_on_to_play(scene):
    produce(scene, SET + 'Walk to here (1, -2) and pick it up and say "Got it." Panning shot.')
    assert not any(thing.animation_data and thing.animation_data.drivers for thing in bpy.data.objects)
    assert not bpy.app.handlers.frame_change_pre and not bpy.app.handlers.frame_change_post


def test_the_animators_tracks_and_frame_rate_are_left_alone(scene):
    scene.render.fps, scene.frame_start = 30, 101
    production = produce(scene, "@0 Walk.")
    tracks = scene.objects[ONE].animation_data.nla_tracks
    tracks.new().name = "My polish"
    production.play(directions_of("@1 Wave. @2 Stop."))
    production.stage(scene)
    assert (tracks[-1].name, scene.render.fps, scene.frame_start) == ("My polish", 30, 101)
    hips = watch(scene, [101, 161])[ONE, "Hips"]
    assert hips[0, 1] - hips[1, 1] == pytest.approx(2.2, abs=0.3)


def test_a_prop_of_the_users_is_picked_up_from_where_it_lies(scene):
    bpy.ops.mesh.primitive_cube_add(size=0.12, location=(2, -2, 0.06))
    scene.collection.children.link(props := bpy.data.collections.new("Props"))
    props.objects.link(bpy.context.object)
    produce(scene, "Walk to here (2, -2) and pick it up. Then walk to here (0, 0).")
    seen = watch(scene)
    assert len(props.objects) == 1
    assert seen["Cube"][0] == pytest.approx([2, -2, 0.06], abs=1e-4)
    assert np.linalg.norm(seen["Cube"][-1] - seen[ONE, "RightHand"][-1]) < 0.15
    assert np.linalg.norm(np.diff(seen["Cube"], axis=0), axis=1).max() < 0.12


def test_the_stored_take_plays_the_same(scene):
    production = produce(scene, SET + "@0 Wander. @4 Stop. Character two. Walk to here (1, -2) and pick it up.")
    seen, stored = watch(scene), parse_script(bpy.data.texts["Take 1"].as_string(), production.grammar)
    assert stored == production.take and stored.clips == "built-in"
    again = Production(survey(scene := fresh()), built_in(), stored)
    again.play(stored.directions)
    again.stage(scene)
    for name, places in watch(scene).items():
        assert places == pytest.approx(seen[name], abs=1e-4)


def test_an_armature_of_the_users_is_left_alone_unless_it_is_directed(scene):
    for name, x in (("Knight", 3), ("Squire", -3)):
        actor = make_mannequin(scene, name, 1)
        del actor["voice_director"]
        actor.location.x = x
    knight, squire = scene.objects["Knight"], scene.objects["Squire"]
    for script, directed, spared in (("Squire. Walk.", squire, knight), ("Knight. Walk.", knight, squire)):
        production = Production(survey(scene), built_in(), Take())
        production.play(parse_script(script, production.grammar).directions)
        production.stage(scene)
        scene.frame_set(scene.frame_end)
        assert directed.location.y < -3 and spared.location[:] == pytest.approx((-directed.location.x, 0, 0), abs=1e-4)
        assert not any(bone.constraints for bone in spared.pose.bones)
        assert not (spared.animation_data and spared.animation_data.nla_tracks)
    assert ONE not in scene.objects
