"""The set is all that renders, however the artist brought it in."""

import bpy
import numpy as np
import pytest

from tests import artists, rooms
from tests.artists import CHAIR, MUG, TABLE, WALL, add, collected, drawn_bounds, instance
from tests.planning.reading import ONE, path
from tests.playback import produce
from voice_director.base import limits
from voice_director.base.errors import DirectorError
from voice_director.stage.set.scene_names import names_in
from voice_director.stage.set.sorting import correct
from voice_director.stage.set.survey import survey
from voice_director.world.ground import Ground

ACROSS = (0, -3, 0)


def wall(at=ACROSS):
    return add("Wall", WALL, at)


def curve(_):
    data = bpy.data.curves.new("Wall", "CURVE")
    (points := data.splines.new("POLY").points).add(1)
    points[0].co, points[1].co, data.extrude, data.bevel_depth = (-1.5, -3, 1, 1), (1.5, -3, 1, 1), 1, 0.1
    bpy.context.scene.collection.objects.link(made := bpy.data.objects.new("Wall", data))
    return made


def hidden(setting, value=True):
    return lambda _: setattr(collected("Layout", [wall()], linked=True), setting, value)


def moved_later(_):
    (piece := wall()).keyframe_insert("location", frame=40)
    piece.location.x = 20
    piece.keyframe_insert("location", frame=50)
    bpy.context.scene.frame_set(50)


def only_in_renders(_):
    piece = add("Post", artists.spans((-1.5, -1.2, -0.1, 0.1, 0, 2)), ACROSS)
    (row := piece.modifiers.new("Row", "ARRAY")).count, row.show_viewport = 10, False


def excluded_proxy(_):
    collected("Obstacles", [wall()], linked=True)
    bpy.context.view_layer.layer_collection.children["Obstacles"].exclude = True


def dense(_):
    bpy.ops.mesh.primitive_monkey_add(size=0.6, location=(0, -3, 0.3))
    bpy.context.object.modifiers.new("Smooth", "SUBSURF").levels = 4
    collected("Obstacles", [bpy.context.object], linked=True)


SOLID = {
    "under Props": lambda _: collected("Props", [wall()], linked=True),
    "an instance": lambda _: instance("Kit", collected("Asset", [wall((0, 0, 0))]), ACROSS),
    "nested": lambda _: instance(
        "Kit", collected("B", [instance("In", collected("A", [wall((0, -1, 0))]))]), (0, -2, 0)
    ),
    "a curve": curve,
    "an instanced curve": lambda _: instance("Kit", collected("Asset", [curve(_)])),
    "geometry nodes": lambda _: artists.scattered(wall((0, 0, 0)), [ACROSS, (9, 9, 0)]),
    "linked": lambda at: bpy.context.scene.collection.children.link(
        artists.from_a_library(collected("L", [wall()]), at)
    ),
    "a background set": lambda _: artists.in_the_background([wall()]),
    "off in the viewport": lambda _: setattr(wall(), "hide_viewport", True),
    "hidden by its eye": lambda _: wall().hide_set(True),
    "in a collection that is off in the viewport": hidden("hide_viewport"),
    "keyed to move later": moved_later,
    "a modifier that only renders": only_in_renders,
    "an excluded proxy": excluded_proxy,
    "dense": dense,
}


@pytest.mark.parametrize("way", SOLID)
def test_a_wall_is_walked_round(scene, tmp_path, way):
    SOLID[way](tmp_path)
    states = [(each.hide_viewport, [m.show_viewport for m in each.modifiers]) for each in bpy.data.objects]
    frame, ground = scene.frame_current, Ground(survey(scene).things)
    corners = ground.route(ground.standing((0, 0)), ground.standing((0, -6)))
    assert abs(corners.real).max() > (0.5 if way == "dense" else 1.7)
    assert states == [(each.hide_viewport, [m.show_viewport for m in each.modifiers]) for each in bpy.data.objects]
    assert scene.frame_current == frame


def test_a_dense_obstacle_is_filmed_round(scene):
    dense(None)
    plan = produce(scene, "Walk to here (0, -6).").stage(scene)
    assert path(plan)[-1] == pytest.approx(-6j, abs=0.05) and abs(path(plan) + 3j).min() > 0.5


@pytest.mark.parametrize(
    "build",
    [
        hidden("hide_render"),
        lambda _: collected("Passable", [wall()], linked=True),
        lambda _: (piece := wall(), setattr(piece, "hide_render", True), instance("Kit", collected("A", [piece]))),
        lambda _: artists.scattered(
            add("Tuft", artists.spans((-0.1, 0.1, 0, 0.001, 0, 0.3), (0, 0.001, -0.1, 0.1, 0, 0.3))),
            [(x / 10, -3, 0) for x in range(-40, 40)],
        ),
    ],
)
def test_what_does_not_render_or_is_only_grass_is_not_in_the_way(scene, build):
    build(None)
    assert not any(thing.solid for thing in survey(scene).things)


def test_only_what_has_changed_is_read_again(scene):
    rooms.build(scene)
    before = {thing.name: thing for thing in survey(scene).things}
    scene.objects["Sofa"].location.x, scene.objects["Desk"].data.vertices[0].co.x = 1, 8
    assert {thing.name for thing in survey(scene).things if thing is not before[thing.name]} == {"Sofa", "Desk"}


def test_a_set_past_the_limit_is_refused(scene, monkeypatch):
    rooms.build(scene)
    monkeypatch.setattr(limits, "SET_TRIANGLES", 100)
    with pytest.raises(DirectorError, match="triangles, and the limit is 100"):
        survey(scene)


def test_parts_make_one_chair_and_a_mug_on_its_table_stays_a_prop(scene):
    group, table = add("Group"), add("Cube", TABLE, (3, 0, 0))
    for block in CHAIR:
        add("Part", [block], parent=group)
    add("Cylinder", MUG, (0, 0, 0.74), table)
    for x in range(10):
        add("Square", artists.spans((0, 0.3, 0, 0.3, 0, 0.02)), (5 + 0.3 * x, 0, 0))
    found = survey(scene)
    assert {each.name: each.kind for each in found.things if each.solid and each.is_furniture} == {
        "Group": "seat",
        "Cube": "surface",
    }
    assert [prop.name for prop in found.props] == ["Cylinder"]


def rigid(mug, _):
    with bpy.context.temp_override(object=mug, active_object=mug):
        bpy.ops.rigidbody.object_add()


def with_deltas(mug, _):
    mug.location.x, mug.delta_location.x = mug.location.x - 2, 2


def whole_room(_):
    return collected("Room", list(bpy.context.scene.objects))


PROPS = {
    "plain": lambda mug, _: None,
    "rigid body": rigid,
    "delta transform": with_deltas,
    "instance": lambda mug, _: instance("Mug.007", collected("Asset", [mug])),
    "in an instanced room": lambda mug, _: instance("Room", whole_room(mug)),
    "in a linked instance": lambda mug, at: instance("Room", artists.from_a_library(whole_room(mug), at)),
    "linked": lambda mug, at: bpy.context.scene.collection.children.link(artists.from_a_library(whole_room(mug), at)),
    "in a background set": lambda mug, _: artists.in_the_background(list(bpy.context.scene.objects)),
}


@pytest.mark.parametrize("way", PROPS)
def test_anything_small_is_carried_by_name_and_left_as_it_was_when_it_is_not(scene, tmp_path, way):
    add("Table", TABLE, (0, -2, 0))
    add("Desk", TABLE, (3, -2, 0))
    PROPS[way](add("Mug", MUG, (0.2, -1.8, 0.74)), tmp_path)
    assert any("Mug" in name for name in names_in(scene).things)
    for _ in range(2):  # The second time, it is read from a scene in which it moves.
        plan = produce(scene, "Pick up the cup. Then put it on the desk.").stage(scene)
        assert len(plan.props) == 1
        held = 1 + int(np.flatnonzero(plan.props[0].holds[ONE].samples[:, 0] > 0.99).mean())
        places = []
        for frame in (1, held, scene.frame_end):
            scene.frame_set(frame)
            (bounds,) = drawn_bounds("Mug")
            places.append(
                bounds.mean(axis=0) - (scene.objects[f"{ONE} Grip"].matrix_world.translation if frame == held else 0)
            )
        assert places[0] == pytest.approx((0.2, -1.8, 0.79), abs=0.005)
        assert places[1] == pytest.approx((0, 0, 0), abs=0.005)
        assert places[2][0] > 2.3 and places[2][2] == pytest.approx(0.79, abs=0.005)
        assert len(drawn_bounds("Table")) == 1
    produce(scene, "Nod.")
    scene.frame_set(1)
    assert drawn_bounds("Mug")[0].mean(axis=0) == pytest.approx((0.2, -1.8, 0.79), abs=0.005)
    assert not any("less what moves" in each.name for each in (*bpy.data.collections, *bpy.data.scenes))


def test_a_correction_holds_and_is_taken_back(scene):
    block = add("Cube.001", artists.spans((0, 0.5, 0, 0.5, 0, 0.5)), (2, 0, 0))
    with pytest.raises(DirectorError, match='nothing in the set is called "chair"'):
        produce(scene, "Sit on the chair.")
    correct(scene, [block], "SEAT")
    assert produce(scene, "Sit on the chair.").stage(scene).actors[ONE].strips[-1].posture == "sitting"
    correct(scene, [block], "NEITHER")
    assert survey(scene).things[0].kind == "structure"


def test_a_door_that_the_user_has_keyed_is_waited_for(scene):
    rooms.build(scene)
    door = add("Door", artists.spans((-0.02, 0.02, 0, 0.88, 0.01, 2.03)), (6, 2.01, rooms.FLOOR))
    for frame, turn in ((120, 0), (140, -1.6)):
        door.rotation_euler.z = turn
        door.keyframe_insert("rotation_euler", frame=frame)
    plan = produce(scene, "Place character one here (4, 2.4). Walk to here (8.5, 3.8).").stage(scene)
    assert not plan.pieces and not door.constraints and (path(plan).real > 5.7).argmax() > 130


def test_a_set_in_centimetres_plays_as_one_in_metres():
    def played(scale):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        scene = rooms.build(bpy.context.scene)
        add("Door", artists.spans((-0.02, 0.02, 0, 0.88, 0.01, 2.03)), (6, 2.01, rooms.FLOOR))
        add("Mug", MUG, (8.6, 0.7, rooms.FLOOR + 0.75))
        scene.unit_settings.scale_length = scale
        for piece in scene.objects:
            piece.location, piece.scale = piece.location / scale, [1 / scale] * 3
        script = "Place character one here (4, 2). Place a ball here (3, 1). Look at the sofa. Pick up the mug."
        produce(scene, script)
        scene.frame_set(scene.frame_end)
        actor = scene.objects[ONE]
        points = [actor.matrix_world @ bone.head for bone in actor.pose.bones] + [scene.camera.matrix_world.translation]
        return scale * np.vstack([*points, *(drawn_bounds(name)[0] for name in ("Mug", "Door", "Ball", "Body"))])

    np.testing.assert_allclose(played(0.01), played(1), atol=0.003)


def dining_room():
    return collected("Room", [add("Table", TABLE, (0, -3, 0)), add("Chair w/ arms", CHAIR, (0, -2.7, 0))])


def test_a_chair_of_an_instance_follows_what_is_done_to_the_whole(scene):
    room = instance("Room", whole := dining_room())
    whole.children.link(unseen := collected("Unseen", []))
    unseen.children.link(collected("Inner", [wall((0, 5, 0))]))
    unseen.hide_render = unseen.hide_viewport = True
    produce(scene, "Sit at the table.")
    (copy,) = (each for each in scene.objects if each.type == "MESH" and "Chair" in each.name)
    scene.collection.objects.link(theirs := copy.copy())
    theirs.constraints.clear()
    theirs.location.x, room.location.x = -9, 5
    add("Lamp", MUG, into=whole)
    produce(scene, "Sit at the table.")
    scene.frame_set(1)
    assert sorted(round(each[0, 0]) for each in drawn_bounds("Chair")) == [-9, 5]
    assert len(drawn_bounds("Lamp")) == 1 and not drawn_bounds("Wall")
    produce(scene, "Nod.")
    assert room.instance_collection == whole and len(drawn_bounds("Chair")) == 2


def test_a_table_and_its_chair_under_an_importers_empties_stay_two(scene):
    inner = add("RootNode", parent=add("Model"))
    for piece in dining_room().objects:
        piece.parent = inner
        scene.collection.objects.link(piece)
    rigid(scene.objects["Chair w/ arms"], None)
    produce(scene, "Sit at the table.")
    scene.frame_set(scene.frame_end)
    assert drawn_bounds("Chair")[0].mean(axis=0)[1] > -2.4


def test_a_prop_is_put_on_a_tray_and_starts_on_its_table_wherever_that_is(scene):
    table = add("Table", TABLE, (0, -2, 0))
    add("Mug", MUG, (0.3, 0.2, 0.74), table)
    add("Tray", artists.spans((-0.2, 0.2, -0.15, 0.15, 0, 0.02)), (-0.3, 0.2, 0.74), table)
    for x in (0, 4):
        table.location.x = x
        produce(scene, "Pick up the mug. Then put it on the tray.")
        for frame, place in ((1, (x + 0.3, -1.8, 0.79)), (scene.frame_end, (x - 0.3, -1.8, 0.81))):
            scene.frame_set(frame)
            assert drawn_bounds("Mug")[0].mean(axis=0) == pytest.approx(place, abs=0.005)


def test_the_mannequin_keeps_its_height_when_the_unit_scale_changes(scene):
    produce(scene, "Walk to here (3, 0).")
    scene.unit_settings.scale_length = 0.01
    produce(scene, "Walk to here (3, 0).")
    scene.frame_set(scene.frame_end)
    assert drawn_bounds("Body")[0][1, [0, 2]] == pytest.approx((320, 175), abs=25)


def test_scattered_trees_are_each_a_tree(scene):
    artists.scattered(add("Oak tree", artists.spans((-0.2, 0.2, -0.2, 0.2, 0, 4))), [(9, 9, 0), (0, -4, 0), (-9, 0, 0)])
    assert abs(path(produce(scene, "Walk to the tree.").stage(scene))[-1] + 4j) < 1
