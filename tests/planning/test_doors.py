"""Doors, entrances and exits."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from tests import levels, rooms
from tests.planning.reading import ONE, TWO, path
from tests.takes import plan_of
from voice_director.base.errors import DirectorError
from voice_director.world.ground import Ground
from voice_director.world.pieces.things import box
from voice_director.world.scenery import Scenery

HINGE = 6 + 2.01j
LEAF, HANDLE = box("", 5.98, 2.01, 6.02, 2.89, 0.41, 2.43), box("Knob", 5.93, 2.78, 6.07, 2.84, 1.38, 1.42)
DOOR = levels.joined("Study Door", [LEAF, HANDLE])
WEST, EAST = "Place character one here (3, 2).\n", "Place character one here (8.5, 3).\n"


def with_door(*more):
    return Scenery(things=(*rooms.things(), *(more or [DOOR])))


def turns(plan):
    return plan.pieces[0].pose.at(np.arange(plan.last_frame + 1))[:, 2]


def room_from_leaf(plan, name=ONE):
    way, edges = path(plan, name)[: plan.last_frame + 1], HINGE + 0.88j * np.exp(1j * turns(plan))
    leaves = shapely.linestrings([[(HINGE.real, HINGE.imag), (edge.real, edge.imag)] for edge in edges[: len(way)]])
    return shapely.distance(leaves, shapely.points(way.real, way.imag)).min()


@pytest.mark.parametrize(
    ("things", "hinge", "shut"),
    [
        ([DOOR], HINGE, 0),
        ([replace(DOOR, name="Cube.014")], HINGE, 0),
        ([replace(DOOR, origin=(6, 2.89, 0.4))], 6 + 2.89j, 0),
        ([replace(LEAF, name="door_01"), levels.turned(HANDLE, 180, 6 + 2.45j)], 6 + 2.89j, 0),
        ([levels.turned(DOOR, 80, HINGE)], HINGE, -80),
    ],
)
def test_a_door_is_known_by_its_shape_and_hangs_on_its_hinge(things, hinge, shut):
    (door,) = Ground(with_door(*things).things).doors.values()
    assert door.hinge == pytest.approx(hinge, abs=0.02) and np.degrees(door.shut) == pytest.approx(shut, abs=6)
    assert [part.name for part in door.parts] == [each.name for each in things[1:]]


@pytest.mark.parametrize(
    "thing", [box("Cube", 3, 1, 3.04, 1.9, 0.4, 2.4), replace(DOOR, name="Window"), replace(DOOR, told="structure")]
)
def test_a_panel_is_no_door(thing):
    assert not Ground(with_door(thing).things).doors


@pytest.mark.parametrize(
    "script", [WEST + "Walk to here (8.5, 3.8).", EAST + "Run to here (2, 2).", EAST + "Sit on the sofa."]
)
def test_a_shut_door_on_the_way_is_opened_by_hand(script):
    plan = plan_of(script, scenery=with_door())
    way, actor = path(plan), plan.actors[ONE]
    assert (way[0].real < 6) != (way[-1].real < 6) and abs(turns(plan)[-1]) > 1.3 and room_from_leaf(plan) > 0.27
    moves = np.flatnonzero(turns(plan))[0]
    *wrist, pull = max((hand.at(moves) for hand in actor.hands), key=lambda row: row[3])
    assert pull == pytest.approx(1) and np.linalg.norm(np.subtract(wrist, (6, 2.81, 1.4))) < 0.15
    assert not any(hand.final[3] for hand in actor.hands)


def test_a_door_that_cannot_be_pushed_is_pulled():
    plan = plan_of(
        WEST + "Walk to here (8.5, 3.8).", scenery=with_door(DOOR, box("Chest", 6.3, 1.2, 6.9, 2.25, 0.4, 1))
    )
    assert turns(plan)[-1] > 1.3 and room_from_leaf(plan) > 0.25


@pytest.mark.parametrize("then", ["", "Walk to here (8.5, 3)."])
def test_it_is_closed_from_either_side_and_opens_the_same_way_again(then):
    plan = plan_of(f"{WEST}Open the door. {then} Close the study door. Open the door.", scenery=with_door())
    closed = plan.beats[-2].end
    assert turns(plan)[closed] == pytest.approx(0, abs=1e-3) and (path(plan)[closed].real > 6) == bool(then)
    assert turns(plan)[-1] == pytest.approx(turns(plan).min()) and room_from_leaf(plan) > 0.2


def test_a_knock_leaves_it_shut():
    plan = plan_of(WEST + "Knock.", scenery=with_door())
    hand = plan.actors[ONE].hands[1].samples
    assert not plan.pieces and 5.8 < hand[hand[:, 3] == 1, 0].max() < 5.9


def test_the_second_through_waits_until_it_is_open():
    places = "Place character one here (1, 1). Place character two here (5, 1.2).\n"
    plan = plan_of(places + "Walk to here (9, 4). Character two. Walk to here (8, 2).", scenery=with_door())
    assert min(room_from_leaf(plan, ONE), room_from_leaf(plan, TWO)) > 0.25
    assert abs(path(plan)[: plan.last_frame] - path(plan, TWO)[: plan.last_frame]).min() > 0.5


def test_a_walk_that_is_called_off_leaves_it_shut_and_walking_on_stops_at_it():
    assert not plan_of(WEST + "@0 Walk to here (8.5, 3.8). @1 Stop.", scenery=with_door()).pieces
    plan = plan_of("Place character one here (3, 2.45). @0 Face here (9, 2.45). @2 Walk. @9 Stop.", scenery=with_door())
    assert not plan.pieces and 5 < path(plan).real.max() < 5.7


def test_a_door_with_the_users_keys_is_theirs():
    keyed = replace(DOOR, movable=False, moved_aside=((240, 400),))
    plan = plan_of(WEST + "Walk to here (8.5, 3.8).", scenery=with_door(keyed))
    assert not plan.pieces and 240 < np.flatnonzero(path(plan).real > 5.7)[0] < 300
    for words in ("Open the door.", "Wait twenty seconds. Walk to here (8.5, 3.8)."):
        with pytest.raises(DirectorError, match=r"Study Door.*keys"):
            plan_of(WEST + words, scenery=with_door(keyed))
    with pytest.raises(DirectorError, match="Study Door is in the way"):
        plan_of(WEST + "Walk to here (8.5, 3.8).", scenery=with_door(replace(DOOR, movable=False)))


@pytest.mark.parametrize("scenery", [with_door(), Scenery(things=rooms.things())], ids=["door", "doorway"])
def test_a_newcomer_enters_from_outside_and_leaves_again(scenery):
    plan = plan_of(WEST + "Character two. Enter. Then wave. Then leave the room.", scenery=scenery)
    way = path(plan, TWO)
    assert way[0].real > 6.5 and way[plan.beats[0].end].real < 5.5 and way[-1].real > 6.5


def test_on_an_empty_floor_they_come_and_go_by_the_side():
    plan = plan_of("Character two. Enter. Then exit.")
    way = abs(path(plan, TWO))
    assert way[0] > 6 and 1 < way[plan.beats[0].end] < 3 and way[-1] > 6
    with pytest.raises(DirectorError, match="no door"):
        plan_of("Open the door.")
