"""Things by name, tables and chairs, as Blender plays them."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from tests.playback import produce, watch
from voice_director.base.errors import DirectorError

ONE, TWO = "Character One", "Character Two"
HAND, HIPS = (ONE, "RightHand"), (ONE, "Hips")


def build(name, collection, blocks, at=(0, 0), turned=0):
    """One mesh of boxes, each a middle and its sizes."""
    pieces = []
    for middle, sizes in blocks:
        bpy.ops.mesh.primitive_cube_add(size=1)
        bpy.context.object.data.transform(Matrix.LocRotScale(middle, None, sizes))
        pieces.append(bpy.context.object)
    for piece in pieces:
        piece.select_set(True)
    if len(pieces) > 1:
        bpy.ops.object.join()
    thing = bpy.context.object
    thing.name, thing.location, thing.rotation_euler.z = name, (*at, 0), np.radians(turned)
    if collection:
        if collection not in bpy.data.collections:
            bpy.context.scene.collection.children.link(bpy.data.collections.new(collection))
        bpy.data.collections[collection].objects.link(thing)
    return thing


def cup(x, y, z):
    thing = build("Cup", "Props", [((0, 0, 0), (0.08, 0.08, 0.1))])
    thing.location = x, y, z + 0.05


def never_teleports(track, metres_a_frame=0.16):
    return np.linalg.norm(np.diff(track, axis=0), axis=1).max() < metres_a_frame


@pytest.mark.parametrize(("height", "inside"), [(0.4, 0.15), (0.75, 0.15), (0.75, 0.45), (1.1, 0.15)])
def test_a_cup_is_taken_from_a_table_and_put_on_another(scene, height, inside):
    build("Table", "Obstacles", [((0, 0, height / 2), (1.6, 1.2, height))], (0, -3))
    build("old_desk.001", "Obstacles", [((0, 0, 0.37), (1.2, 0.7, 0.74))], (4, -1), turned=30)
    cup(0.2, -2.4 - inside, height)
    produce(scene, "Pick up the cup. Then put it on the desk.")
    seen = watch(scene)
    moved = np.flatnonzero(np.linalg.norm(np.diff(seen["Cup"], axis=0), axis=1) > 0.004)
    assert np.linalg.norm(seen["Cup"] - seen[HAND], axis=1)[moved[0] : moved[-1]].max() < 0.2
    assert never_teleports(seen["Cup"]) and seen["Cup"][-1, 2] == pytest.approx(0.79, abs=0.005)
    assert np.linalg.norm(seen["Cup"][-1, :2] - (4, -1)) < 0.6
    assert seen[HIPS][:, 2].min() > (0.8 if height > 0.7 else 0.55)


def test_walking_to_a_mark_on_a_table_and_putting_it_down_puts_it_there(scene):
    produce(scene, "Place a table here (3, -3). Pick up. Then walk to here (3.2, -2.8) and put it down.")
    assert watch(scene, [scene.frame_end])["Ball"][0] == pytest.approx([3.2, -2.8, 0.82], abs=0.01)


@pytest.mark.parametrize("phrase", ["put it down here (2, -3)", "throw it here (2, -3)", "throw it here (-7, 3)"])
def test_a_prop_ends_where_told(scene, phrase):
    produce(scene, f"Pick up. Then {phrase}.")
    ball = watch(scene)["Ball"]
    assert ball[-1] == pytest.approx([*eval(phrase[phrase.index("(") :]), 0.08], abs=0.01) and never_teleports(
        ball, 0.45
    )


@pytest.mark.parametrize("metres", [1, 3, 6])
def test_a_throw_is_caught(scene, metres):
    produce(scene, f"Place character two here ({metres}, 0). Pick up. Then throw it to him.")
    seen = watch(scene)
    ball = seen["Ball"]
    loose = np.minimum(*(np.linalg.norm(ball - seen[name, "RightHand"], axis=1) for name in (ONE, TWO))) > 0.2
    flight = np.flatnonzero(loose & (ball[:, 2] > 0.5))
    assert np.diff(ball[flight, 2], 2) * 24**2 == pytest.approx(-9.81, abs=2.5) and len(flight) > 5
    assert np.linalg.norm(ball[-1] - seen[TWO, "RightHand"][-1]) < 0.2 and never_teleports(ball, 0.45)


@pytest.mark.parametrize(("height", "turned"), [(0.45, 0), (0.38, 200), (0.6, 70)])
def test_sitting_on_a_chair_and_leaving_it(scene, height, turned):
    blocks = [((0, 0, height / 2), (0.45, 0.45, height)), ((0, 0.2, height + 0.25), (0.45, 0.05, 0.5))]
    build("Chair", "Obstacles", blocks, (2, -3), turned)
    production = produce(scene, "Sit on the chair. Wait two seconds. Walk to here (0, 0).")
    seated = watch(scene, [1 + production.planner.plan().beats[1].moment])
    assert seated[HIPS][0, :2] == pytest.approx([2, -3], abs=0.08) and 0.06 < seated[HIPS][0, 2] - height < 0.16
    knees = (seated[ONE, "LeftLeg"] + seated[ONE, "RightLeg"])[0] / 2 - seated[HIPS][0]
    assert np.angle(complex(-knees[1], knees[0]) / np.exp(1j * np.radians(turned)), deg=True) == pytest.approx(0, abs=8)
    assert seated[ONE, "LeftToeBase"][0, 2] < 0.035
    assert watch(scene, [scene.frame_end])[HIPS][0] == pytest.approx([0, 0, 0.95], abs=0.05)


def test_walking_to_facing_and_pointing_at_things(scene):
    build("Door.001", None, [((0, 0, 1), (0.9, 0.05, 2))], (3, -5))
    production = produce(scene, "Walk to the door. Then point there (-4, 0).")
    walk, point = production.planner.plan().beats
    seen = watch(scene, [1 + walk.end, 1 + point.moment])
    assert np.linalg.norm(seen[HIPS][0, :2] - (3, -4.5)) < 0.4
    arm, line = seen[HAND][1] - seen[HIPS][1] - (0, 0, 0.45), np.array([-4, 0, 0]) - seen[HAND][1]
    assert arm @ line / np.linalg.norm(arm) / np.linalg.norm(line) > 0.9


def test_a_mark_on_stairs_is_climbed_to_and_an_unknown_thing_is_refused(scene):
    build("Stairs", None, [((0, -0.3 * n, 0.1 * (n + 1)), (1, 0.3, 0.2 * (n + 1))) for n in range(4)], (0, -3))
    with pytest.raises(DirectorError, match='called "piano"; there is: stairs'):
        produce(scene, "Walk to the piano.")
    with pytest.raises(DirectorError, match="Stairs is fixed or too large"):
        produce(scene, "Pick up the stairs.")
    produce(scene, "Walk to here (0, -3.6).")
    scene.frame_set(scene.frame_end)
    assert scene.objects["Character One"].matrix_world.translation[:] == pytest.approx((0, -3.6, 0.6), abs=0.03)


def test_two_told_to_sit_take_a_chair_each_and_a_third_stays_standing(scene):
    chairs = "Place a chair here (0, 3). Place a chair here (2, 3). Character two. Character three. "
    production = produce(scene, chairs + "Everyone. Sit on the chair.")
    seen = watch(scene, [scene.frame_end])
    assert sorted(seen[name, "Hips"][0, 2] < 0.7 for name in (ONE, TWO, "Character Three")) == [False, True, True]
    assert any("is taken" in note for note in production.planner.notes)


@pytest.mark.parametrize("gesture", ["bow", "sit down", "pick up then throw it there (0, 6)", "point there (0, -9)"])
def test_a_gesture_beside_a_wall_stays_out_of_it(scene, gesture):
    build("Wall", "Obstacles", [((0, 0, 1.2), (6, 0.2, 2.4))], (0, -0.52))
    produce(scene, f"Place a ball here (0, 0.6). {gesture}.")
    assert min(track[:, 1].min() for name, track in watch(scene).items() if name[0] == ONE) > -0.42 + 0.05


@pytest.mark.parametrize("kind", ["origin far away", "parented", "imported"])
def test_a_prop_is_held_by_its_middle_however_it_was_modelled(scene, kind):
    mesh = build("Cup" if kind != "imported" else "mesh_0", "Props", [((1, -2, 0.05), (0.08, 0.08, 0.1))])
    if kind != "origin far away":
        mesh.parent = bpy.data.objects.new("Cup" if kind == "imported" else "Tray", None)
        mesh.parent.rotation_euler.z = 1.2
        (bpy.data.collections["Props"] if kind == "imported" else scene.collection).objects.link(mesh.parent)
    produce(scene, "Pick up the cup. Then walk to here (3, 0).")
    hand = watch(scene, [scene.frame_end])[HAND][0]
    assert np.linalg.norm(np.mean([mesh.matrix_world @ v.co for v in mesh.data.vertices], axis=0) - hand) < 0.15


def test_it_goes_on_an_l_shaped_desk_that_is_then_walked_round_though_it_is_no_obstacle(scene):
    build("Desk", None, [((0, -0.9, 0.37), (2.4, 0.6, 0.74)), ((0.9, 0.3, 0.37), (0.6, 1.8, 0.74))], (0, -2.5))
    produce(scene, "Pick up. Put it on the desk. Walk to here (0, -6).")
    seen = watch(scene)
    assert seen["Ball"][-1, 2] == pytest.approx(0.82, abs=0.005) and abs(seen[HIPS][:, 0]).max() > 1.5


@pytest.mark.parametrize(("collection", "goes_round"), [(None, True), ("Passable", False)])
def test_all_that_renders_is_walked_round_unless_it_is_passable(scene, collection, goes_round):
    build("Hedge", collection, [((0, -3, 0.25), (2, 1, 0.5))])
    produce(scene, "Walk to here (0, -6).")
    assert (abs(watch(scene)[HIPS][:, 0]).max() > 1.3) == goes_round


def test_what_is_thrown_is_fetched_and_what_is_too_high_is_refused(scene):
    assert len(produce(scene, "Pick up. Throw it there (0, -6). Pick it up.").planner.plan().props) == 1
    cup(2, 2, 2.4)
    with pytest.raises(DirectorError, match="too high"):
        produce(scene, "Pick up the cup.")


def test_a_throw_to_somebody_behind_a_wall_brings_them_nearer(scene):
    build("Wall", "Obstacles", [((1.5, 0, 2), (0.2, 4, 4))])
    produce(scene, "Place character two here (3, 0). Pick up. Throw it to him.")
    seen = watch(scene)
    assert not (abs(seen["Ball"][:, :2] - (1.5, 0)) < (0.3, 2)).all(axis=1).any()
    assert np.linalg.norm(seen["Ball"][-1] - seen[TWO, "RightHand"][-1]) < 0.2


def test_sitting_down_by_a_chair_is_on_it(scene):
    produce(scene, "Place a chair here (2, -3). @0 Walk to the chair. @8 Sit down.")
    assert watch(scene, [scene.frame_end])[HIPS][0] == pytest.approx([2, -3, 0.57], abs=0.06)
