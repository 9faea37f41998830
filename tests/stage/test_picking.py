"""Clicks in the viewport, as rays into a set."""

import bpy
import pytest
from mathutils import Vector

from tests import rooms
from tests.playback import produce
from voice_director.app.input.pointer import mark_under, pressed_on
from voice_director.stage.set.picking import Picker, Ray

DOWN = Vector((0, 0, -1))


def from_above(x, y):
    return Ray(Vector((x, y, 300)), DOWN, parallel=True)


def towards(eye, point):
    return Ray(Vector(eye), (Vector(point) - Vector(eye)).normalized())


@pytest.mark.parametrize("floor", [rooms.FLOOR, -3, 12])
def test_a_click_from_above_goes_through_the_roof_to_the_floor(scene, floor):
    picker = Picker(rooms.build(scene, floor=floor), bpy.context.evaluated_depsgraph_get(), min(floor, 0))
    assert picker.mark(from_above(1, 1)) == (1, 1, floor)
    assert picker.mark(from_above(3, 2)) == pytest.approx((3, 2, floor + rooms.RUG), abs=0.006)
    assert picker.mark(towards((3, 2, floor + 15), (8, 4, floor))) == (8, 4, floor)
    assert picker.mark(from_above(-5, 1)) == (-5, 1)


def test_from_inside_a_click_means_what_is_seen_and_a_wall_its_foot(scene):
    picker = Picker(rooms.build(scene), bpy.context.evaluated_depsgraph_get())
    assert picker.mark(towards((1, 1, 2), (5.95, 1, 2.8))) == (5.95, 1, rooms.FLOOR)
    assert picker.mark(towards((1, 1, 2), (5, 1, 3))) == (5, 1, rooms.FLOOR)
    assert picker.mark(towards((1, 1, 4.8), (5, 1, 3.2))) == (5, 1, 3.2)


def test_a_floor_at_zero_has_a_z_only_if_there_is_another_over_it(scene):
    rooms.build(scene, floor=0)
    assert Picker(scene, bpy.context.evaluated_depsgraph_get()).mark(from_above(1, 1)) == (1, 1, 0)
    scene.objects["Ceiling"].hide_set(True)
    assert Picker(scene, bpy.context.evaluated_depsgraph_get()).mark(from_above(1, 1)) == (1, 1)


def test_on_our_own_floor_a_click_has_no_z_and_actors_and_props_stand_for_their_places(scene, add_on):
    produce(scene, "Place character one here (2, 1). Place a ball here (4, 4). Place a chalk spot here (0, -3). Wave.")
    scene.frame_set(1)
    assert pressed_on(bpy.context, from_above(0, -3)).marks == ((0, -3),)
    assert pressed_on(bpy.context, from_above(4.04, 4)).marks == ((4, 4),)
    chest = towards((2, -3, 2.6), (2, 1, 1.3))
    assert (pressed := pressed_on(bpy.context, chest)).actor == "Character One" and pressed.marks == ((2, 1),)
    assert mark_under(bpy.context, chest) == (2, 5)
    assert mark_under(bpy.context, towards((0, 0, 2), (0, 5, 3))) is None
