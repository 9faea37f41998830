"""A take in a room whose floor is not at z = 0."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from tests import rooms
from tests.playback import produce, watch
from tests.stage.test_own_rigs import off_centre, own
from voice_director.app.take.follow_edits import catch_up
from voice_director.board.cards import slates_of
from voice_director.stage import HOME, MARK
from voice_director.stage.baking.bake import bake
from voice_director.stage.baking.release import release
from voice_director.stage.data import compat, take_texts
from voice_director.stage.keying.nla import own_action
from voice_director.stage.rendering.scene_footage import footage_of
from voice_director.stage.rigs.rig import Rig
from voice_director.stage.set.survey import survey

ONE = "Character One"
WALK = "Place character one here (1, 2). Walk to here (5, 2). Action."


def direct(text):
    bpy.ops.voice_director.direct(text=text)


def soles(scene):
    """On each frame, the z of the lower toe, less what it has on a bare floor."""
    seen = watch(scene)
    return np.minimum(seen[ONE, "LeftToeBase"], seen[ONE, "RightToeBase"])[:, 2] - 0.025


def has_our_floor(scene):
    return any(thing.get(MARK) == "floor" for thing in scene.objects)


@pytest.mark.parametrize("floor", [rooms.FLOOR, -3])
def test_feet_are_on_the_floor_through_a_bake_and_a_release(scene, floor):
    produce(rooms.build(scene, floor=floor), WALK)
    assert not has_our_floor(scene) and survey(scene).roles == {}
    assert (before := soles(scene)) == pytest.approx(floor + 0.01, abs=0.04)
    bake(scene)
    release(scene)
    assert soles(scene) == pytest.approx(before, abs=0.011)


def test_our_floor_is_there_only_while_somebody_stands_on_it(scene, add_on):
    rooms.build(scene)
    direct("Place character one here (-4, 2)")
    assert has_our_floor(scene)
    direct("Place character one here (1, 2)")
    assert not has_our_floor(scene)
    direct("scratch that")
    assert has_our_floor(scene) and soles(scene) == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("edit", [None, off_centre])
def test_a_users_rig_acts_where_it_stands_and_is_put_back_there(scene, add_on, edit):
    rig = Rig.of(own(rooms.build(scene, floor=5), edit))
    rig.object.matrix_world = stood = rig.world_at(1, 2, 0, 5)
    assert survey(scene).roles[ONE].z == pytest.approx(5)
    direct("Walk to here (5, 1). Action.")
    scene.frame_set(scene.frame_end)
    toe = rig.object.matrix_world @ rig.object.pose.bones[rig.bones["LeftToeBase"]].head
    assert toe.z == pytest.approx(5.025, abs=0.03) and (toe.xy - Vector((5, 1))).length < 0.4
    assert survey(scene).roles[ONE].z == pytest.approx(5)
    direct("reset")
    assert HOME not in rig.object and np.allclose(rig.object.matrix_world, stood, atol=1e-4)


def test_a_reshaped_path_outlasts_the_first_step_onto_a_rug_and_is_replanted(scene, add_on):
    rooms.build(scene, floor=0)
    direct("Place character one here (0.8, 0.6). Walk to here (5, 0.6). Action.")
    curves = compat.curves_of(own_action(scene.objects[ONE], "Root path"))
    assert curves.find("location", index=2) is None
    curves.find("location", index=1).keyframe_points[0].co.y = 0.9
    direct("Walk to here (3, 2). Action. Replant the feet.")
    assert curves.find("location", index=1).evaluate(1) == pytest.approx(0.9)
    assert soles(scene)[-1] == pytest.approx(rooms.RUG, abs=0.01)


def test_marks_boxes_and_chalk_lie_on_the_floor_and_keep_their_z_when_dragged(scene, add_on):
    rooms.build(scene)
    direct("Place character one here (1, 1)")
    assert "take: 1" in take_texts.current(scene).as_string()
    direct("Draw box (4.5, 0.2, 0.4) (5, 0.8, 0.4). Place a chalk spot here (1, 3). Walk to here (5, 3, 0.4). Action.")
    first, _, last = marks = [scene.objects[f"Mark {number}"] for number in (1, 2, 3)]
    box = scene.objects["Box 1"]
    assert [thing.location.z for thing in (*marks, box, scene.objects["Chalk spot"])] == pytest.approx(
        [0.4] * 5, abs=0.02
    )
    assert box.dimensions.z == pytest.approx(1)
    first.location.x, last.location.y, box.location.x = 1.5, 3.5, box.location.x + 0.2
    catch_up(scene)
    script = take_texts.current(scene).as_string()
    assert all(each in script for each in ("take: 2", "(1.5, 1)", "(5, 3.5, 0.4)", "(4.7, 0.2, 0.4) (5.2, 0.8, 0.4)"))


def test_the_board_shows_the_actors_storey_and_its_arrows_lie_on_their_floor(scene):
    def boarded(floor):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        scene = rooms.build(bpy.context.scene, floor=floor)
        bpy.ops.mesh.primitive_cube_add(size=1, location=(3, 2, floor + 3.3))  # upstairs
        plan = produce(scene, rooms.SCRIPT).stage(scene)
        with footage_of(scene, plan, 1) as footage:
            cards = [card for slate in slates_of(footage, 16 / 9) for card in slate.cards]
            assert sorted(mark.name for mark in footage.landmarks) == ["Desk", "Sofa", "Walls"]
            assert all(footage.in_frame(ONE, card.frame) for card in cards)
        return np.vstack([points for card in cards for _, points in card.arrows])

    assert boarded(6) == pytest.approx(boarded(0), abs=0.01)
