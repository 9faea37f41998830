import bpy
import numpy as np
import pytest

from voice_director.app.directing import editing
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.stage.set.survey import survey

ops = bpy.ops.voice_director

pytestmark = pytest.mark.usefixtures("add_on")


def crate():
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, -2, 0.5))
    bpy.context.object.name = "Crate"
    return bpy.context.object


def kinds():
    scenery = survey(bpy.context.scene)
    return [each.name for each in scenery.things if each.barrier], [each.name for each in scenery.props]


def test_a_selected_mesh_is_an_obstacle_a_prop_or_neither(scene):
    made = crate()
    own = made.users_collection
    for kind, expected in (("OBSTACLE", (["Crate"], [])), ("PROP", ([], ["Crate"])), ("PROP", ([], ["Crate"]))):
        ops.make_set_piece(kind=kind)
        assert kinds() == expected
    ops.make_set_piece(kind="NEITHER")
    assert kinds() == ([], []) and made.users_collection == own


def test_a_mesh_that_was_only_an_obstacle_stays_in_the_scene(scene):
    outer, inner, made = bpy.data.collections.new("obstacles.001"), bpy.data.collections.new("Walls"), crate()
    scene.collection.children.link(outer)
    outer.children.link(inner)
    inner.objects.link(made)
    next(each for each in made.users_collection if each != inner).objects.unlink(made)
    ops.make_set_piece(kind="NEITHER")
    assert kinds() == ([], []) and "Crate" in scene.objects


def test_making_a_set_piece_can_be_undone(scene):
    crate()
    bpy.ops.ed.undo_push(message="Crate")
    ops.make_set_piece("EXEC_DEFAULT", True, kind="OBSTACLE")
    bpy.ops.ed.undo()
    assert kinds() == ([], []) and "Crate" in bpy.context.scene.objects


def test_the_take_goes_round_a_new_obstacle_and_an_actor_cannot_be_one(scene):
    def detour():
        return np.abs(status().plan.actors["Character One"].root.at(np.arange(120))[:, 0]).max()

    ops.direct(text="walk to here (0, -4). action")
    crate()
    assert detour() < 0.3
    ops.make_set_piece(kind="OBSTACLE")
    catch_up(scene)
    assert detour() > 0.6
    for thing in scene.objects:
        thing.select_set(thing.find_armature() is not None)
    with pytest.raises(RuntimeError, match="piece of your set"):
        ops.make_set_piece(kind="PROP")


def test_a_row_is_retimed_if_it_can_be(scene):
    ops.direct(text="walk to here (0, -4). turn left. action")
    assert 2 < editing.seconds_of(0) < 5
    ops.retime_direction(index=0, seconds=5.3)
    assert status().wordings[0] == "walk to here in 5.3 seconds (0, -4)" and editing.seconds_of(0) == 5.3
    with pytest.raises(RuntimeError, match="can be retimed"):
        ops.retime_direction(index=1, seconds=2)
    assert status().wordings[1] == "turn left"
