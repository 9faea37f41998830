"""Rooms, at any height."""

import numpy as np
import pytest

from tests import rooms
from tests.planning.reading import ONE, TWO, path
from tests.takes import plan_of, planner_for
from voice_director.base.errors import DirectorError
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.world.pieces.things import box
from voice_director.world.scenery import Role, Scenery

BUSY = """Place character one here (1.2, 1.2). Place character two here (4.5, 1). Place a cup here (9, 0.6).
Walk to the desk and pick up the cup. Pass it to character two. Sit on the sofa. Point at the desk. Action.
Character two. Put it on the floor. Pick it up. Throw it to character one. Look at the desk. Action.
"""
LOFT = (box("Floor", 0, 0, 8, 8, 0, 0.3), box("Loft", 0, 0, 4, 8, 2.8, 3))
CUBE = box("Cube", -1, -1, 1, 1, -1, 1)


def in_rooms(*more, **options):
    return Scenery(things=(*rooms.things(**options), *more))


@pytest.mark.parametrize("floor", [-3, 7.5])
def test_a_scene_plays_the_same_at_any_height(floor):
    low, high = (plan_of(BUSY, scenery=in_rooms(floor=z)) for z in (0.4, floor))
    frames, lift = np.arange(low.last_frame), [0, 0, floor - 0.4]
    assert high.last_frame == low.last_frame
    assert high.props[0].place.at(frames) == pytest.approx(low.props[0].place.at(frames) + lift, abs=1e-3)
    for was, now in zip(low.actors.values(), high.actors.values(), strict=True):
        assert now.root.at(frames) == pytest.approx(was.root.at(frames), abs=1e-3)
        for old, new in zip((*was.feet, was.head), (*now.feet, now.head), strict=True):
            assert new.at(frames)[:, :3] == pytest.approx(old.at(frames)[:, :3] + lift, abs=1e-3)
        old, new = was.hands[1].at(frames), now.hands[1].at(frames)
        assert new[new[:, 3] > 0, :3] == pytest.approx(old[old[:, 3] > 0, :3] + lift, abs=1e-3)


def test_feet_and_body_stand_on_a_rug():
    actor = plan_of("Place character one here (1, 2). Walk to here (3, 2).", scenery=in_rooms()).actors[ONE]
    assert (actor.elevation.at(0), actor.elevation.final) == pytest.approx((0.4, 0.4 + rooms.RUG), abs=1e-3)
    assert [foot.final[2] - foot.at(0)[2] for foot in actor.feet] == pytest.approx([rooms.RUG] * 2, abs=1e-3)


SAVED = "#! voice-director take: 1\n#! clips: built-in\n#! first frame: 1\n"
APART = "Place character one here (8, 4). Place character two here (4.5, 1). Place a cup here (1, 1).\n"
WALLED_UP = box("Bricks", 5.9, 1.9, 6.1, 3, 0.4, 3)
BEYOND = [
    *("Walk to here (1, 3)", "Walk to the sofa", "Walk to character two", "Sit on the sofa", "Pick up the cup"),
    *(
        "Walk to the sofa and sit down",
        "Walk to here (1, 1) and pick it up",
        "Shake hands",
        "@0 Walk to here (1, 3). @1 Run to the rug",
    ),
]


@pytest.mark.parametrize("words", BEYOND)
def test_a_new_direction_through_a_wall_is_refused(words):
    with pytest.raises(DirectorError, match=r"cannot (get within )?reach"):
        plan_of(APART + words, scenery=in_rooms(WALLED_UP))


@pytest.mark.parametrize("words", BEYOND)
def test_a_saved_take_plays_although_its_way_has_been_walled_up(words):
    planner = planner_for(SAVED + APART + words, scenery=in_rooms(WALLED_UP))
    assert (path(planner.plan()).real.min() < 6 or path(planner.plan(), TWO).real.max() > 6) and planner.notes


@pytest.mark.parametrize("mark", [(3, 4.2), (6, 1), (9, 0.5)])
def test_a_saved_take_stops_beside_a_mark_that_is_now_in_something_solid(mark):
    thick = box("Chimney", 5.6, 0, 6.4, 1.6, 0.4, 3)
    script = f"Place character one here (4, 2). Walk to here {mark}. Then wave."
    with pytest.raises(DirectorError, match="inside"):
        plan_of(script, scenery=in_rooms(thick))
    plan = plan_of(SAVED + script, scenery=in_rooms(thick))
    assert 0.5 < abs(path(plan)[-1] - complex(*mark)) < 1.1 and len(plan.beats) == 2


@pytest.mark.parametrize("words", ["Walk to here (6, 0)", "Walk to character two", "Shake hands", "Pick up the cup"])
def test_a_saved_take_plays_although_it_changes_level(words):
    places = "Place character one here (0, 0). Place character two here (9, 0). Place a cup here (6, 1).\n"
    plan = plan_of(SAVED + places + words, scenery=Scenery(things=(box("Stage", -2, -2, 2, 2, 0, 0.3),)))
    assert path(plan)[-1].real > 3


def test_somebody_placed_on_a_low_sofa_stands_beside_it():
    plan = plan_of("Place character one here (3, 4.2). Walk to here (1, 1).", scenery=in_rooms())
    assert plan.actors[ONE].elevation.at(0) == pytest.approx(rooms.FLOOR, abs=1e-3)


def test_walking_on_stops_at_a_ledge_and_ignores_whoever_is_below():
    script = "Place character one here (2, 6, 3). Place character two here (2, 3). @0 Walk. @9 Stop."
    way = path(plan_of(script, scenery=Scenery(things=LOFT)))
    assert 0.38 < way.imag.min() < 1 and abs(way.real - 2).max() < 0.01


def test_somebody_who_comes_on_does_so_in_the_same_room():
    plan = plan_of("Place character one here (8, 3). Shake hands.", scenery=in_rooms())
    assert abs(path(plan, TWO)[0] - (8 + 3j)) < 5 and 0 < path(plan, TWO)[0].imag < 5
    assert plan.actors[TWO].elevation.at(0) == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    ("script", "roles"), [("", {}), ("Place character one here (0, 0).", {}), ("", {ONE: Role(MANNEQUIN, ours=True)})]
)
def test_blenders_default_cube_holds_nobody_up(script, roles):
    plan = plan_of(script + "Walk to here (0, -4).", scenery=Scenery(things=(CUBE,), roles=roles))
    assert path(plan)[-1] == pytest.approx(-4j, abs=0.01) and plan.actors[ONE].elevation.final == 0


@pytest.mark.parametrize("live", [False, True])
def test_the_master_is_in_the_room_where_something_happens(live):
    placing = "Place character one here (1.2, 1.2). Place character two here (8.5, 3.8).\n"
    takes_turns = """Character one. Walk to here (3, 2). Then sit on the sofa. Action.
    Character two. Say "Is that you out there, making all that noise?" Action.
    Character one. Stand up. Then wave. Action."""
    if live:
        takes_turns = """@0 Character one, walk to here (3, 2).
        @5 Character two, say "Is that you out there, making all that noise?"
        @10 Character one, walk to here (1.2, 1.2)."""
    plan = plan_of(placing + takes_turns, scenery=in_rooms())
    doings = [(each.actor, (each.start + 3 * each.end) // 4) for each in (*plan.beats, *plan.lines)]
    assert {name for name, _ in doings} == {ONE, TWO}
    for name, frame in doings:
        shot = [each for each in plan.shots if each.start <= frame][-1]
        assert (shot.location.at(frame)[0] > 6) == (name == TWO), (name, frame)
