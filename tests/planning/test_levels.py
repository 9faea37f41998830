"""Stairs, slopes and storeys."""

from dataclasses import replace

import numpy as np
import pytest

from tests import levels
from tests.levels import RISE, UPPER
from tests.planning.reading import ONE, TWO, path
from tests.takes import plan_of, planner_for
from voice_director.base.errors import DirectorError
from voice_director.maths.curves import ahead, on_floor, runs
from voice_director.world.pieces.things import box
from voice_director.world.scenery import Scenery
from voice_director.world.shapes.surfaces import heights_over, level_faces

# A set, a mark at its foot, and one on its upper floor.
STAIRS = {
    "straight": (levels.straight(), (-2, -1), (7, 2.5)),
    "open and narrow": (levels.straight(thick=0.04, width=0.75), (-2, 0.4), (7, 2.5)),
    "steep": (levels.straight(rise=0.2, tread=0.23), (-2, 2), (5.5, -1)),
    "shallow": (levels.straight(rise=0.14, tread=0.38, width=3), (-2, 2), (9.5, -1)),
    "askew": (tuple(levels.turned(each, 33) for each in levels.straight()), (-2, -1), (5, 4)),
    "switchback": (levels.switchback(), (-2, -1), (-2, -1)),
    "spiral": (levels.spiral(), (2, -2), (2, -2)),
}
LOFT = Scenery(things=STAIRS["straight"][0])
APART = "Place character one here (-2, -1). Place character two here (7, 2.5, 2.8). Place a cup here (6, -1.5, 2.8).\n"


def highest_under(things, points, z):
    """For each point, the highest surface that is not more than a little above its z."""
    faces = level_faces(np.concatenate([thing.triangles for thing in things]))
    heights = np.nan_to_num([heights_over(faces, point) for point in points], nan=0)
    return np.where(heights < z[:, None] + 0.12, heights, 0).max(axis=1)


def prints(actor):
    """The ball of each foot as it stands, in order."""
    still = [(foot, np.linalg.norm(np.diff(foot.samples[:, :3], axis=0), axis=1) < 3e-4) for foot in actor.feet]
    stances = [
        (start, foot.samples[(start + end) // 2])
        for foot, flags in still
        for start, end in runs(flags)
        if end > start + 2
    ]
    return np.array([row for _, row in sorted(stances, key=lambda each: each[0])])


def worst_pop(track):
    return np.linalg.norm(np.diff(track.samples[:, :3], 4, axis=0), axis=1).max() / 6


@pytest.mark.parametrize("down", [False, True], ids=["up", "down"])
@pytest.mark.parametrize("kind", STAIRS)
def test_stairs_are_taken_a_tread_at_a_time(kind, down):
    things, foot, top = STAIRS[kind]
    start, goal = [(*foot, 0), (*top, UPPER)][:: -1 if down else 1]
    plan = plan_of(f"Place character one here {start}. Walk to here {goal}.", scenery=Scenery(things=things))
    actor = plan.actors[ONE]
    assert (*actor.root.final[:2], *actor.elevation.final) == pytest.approx(goal, abs=0.02)
    assert ("descending stairs" if down else "climbing stairs") in [strip.clip.verb for strip in actor.strips]
    ball = actor.feet[0].samples[0, 2] - start[2]
    stood = prints(actor)
    assert stood[:, 2] - ball == pytest.approx(highest_under(things, on_floor(stood), stood[:, 2]), abs=0.012)
    treads = np.unique((stood[:, 2] - ball).round(2))
    assert np.diff(treads).max() < 0.21 and ((stood[:, 2] > 0.3) & (stood[:, 2] < UPPER - 0.2)).sum() < len(treads) + 2
    for foot in actor.feet:
        rows = foot.samples
        toes = on_floor(rows) + 0.05 * ahead(rows[:, 5])
        assert (rows[:, 2] > highest_under(things, toes, rows[:, 2])).all()
        assert worst_pop(foot) < 0.05
    assert worst_pop(actor.head) < 0.02


@pytest.mark.parametrize(
    "words", ["Run upstairs", "Sneak upstairs", "Jump to here (7, 2.5, 2.8)", "@0 Walk upstairs. @4 Run upstairs"]
)
def test_any_gait_climbs(words):
    actor = plan_of(f"Place character one here (-2, 0.5). {words}.", scenery=LOFT).actors[ONE]
    assert actor.elevation.final == pytest.approx(UPPER, abs=0.01) and max(map(worst_pop, actor.feet)) < 0.07


def test_a_live_stop_on_the_stairs_leaves_both_feet_on_treads_and_what_was_seen_as_it_was():
    start = "Place character one here (-1, 0.5). @0 Walk upstairs."
    whole, stopped = (plan_of(script, scenery=LOFT).actors[ONE] for script in (start, start + " @5.1 Stop."))
    seen = np.arange(122)
    for was, now in zip((*whole.feet, whole.elevation), (*stopped.feet, stopped.elevation), strict=True):
        assert now.at(seen) == pytest.approx(was.at(seen), abs=1e-6)
    for foot in stopped.feet:
        steps = (foot.final[2] - foot.samples[0, 2]) / RISE
        assert 4 < steps < 14 and steps == pytest.approx(round(steps), abs=0.03) and worst_pop(foot) < 0.05


@pytest.mark.parametrize(
    "words",
    [
        *(
            "Walk to character two",
            "Pick up the cup",
            "Walk to the cup",
            "Follow him",
            "Go upstairs",
            "Climb the stairs",
        ),
        *("Wander around here (6.5, 0, 2.8) for 25 seconds", "Sit on the bench", "Walk to the bench"),
    ],
)
def test_whatever_is_upstairs_is_gone_up_to(words):
    scenery = Scenery(things=(*LOFT.things, box("Bench", 7.6, -1, 8, 0.5, UPPER, UPPER + 0.45)))
    actor = plan_of(APART + words, scenery=scenery).actors[ONE]
    assert actor.elevation.final > UPPER - 2 * RISE


def test_two_on_different_storeys_meet_on_level_ground():
    one, other = plan_of(APART + "Shake hands.", scenery=LOFT).actors.values()
    assert one.elevation.final == pytest.approx(other.elevation.final, abs=0.01)
    assert abs(on_floor(one.root.final - other.root.final)) < 1.2


def test_a_mark_with_no_z_is_on_the_actors_own_storey():
    plan = plan_of(APART + "Walk to here (6, 2). Character two. Walk to here (6, 2).", scenery=LOFT)
    assert [actor.elevation.final[0] for actor in plan.actors.values()] == pytest.approx([0, UPPER])
    assert (path(plan)[-1], path(plan, TWO)[-1]) == pytest.approx((6 + 2j, 6 + 2j), abs=0.01)


def test_going_downstairs_passes_the_landing():
    plan = plan_of(
        "Place character one here (-2, -1, 2.8). Go downstairs.", scenery=Scenery(things=levels.switchback())
    )
    assert plan.actors[ONE].elevation.final == pytest.approx(0, abs=0.01)
    with pytest.raises(DirectorError, match="no stairs lead there"):
        plan_of("Go downstairs.", scenery=LOFT)


@pytest.mark.parametrize("grade", [0.15, 0.6, -0.15, -0.6])
def test_feet_lie_along_a_slope_and_the_body_leans_into_it(grade):
    scenery = Scenery(things=(levels.land(lambda x, y: 4 - grade * y + 0.1 * x),))
    actor = plan_of("Place character one here (0, 0). Walk to here (0, -6).", scenery=scenery).actors[ONE]
    flat = plan_of("Walk to here (0, -6).").actors[ONE]
    stood = prints(actor)
    assert stood[:, 2] - flat.feet[0].samples[0, 2] == pytest.approx(
        4 - grade * stood[:, 1] + 0.1 * stood[:, 0], abs=0.01
    )
    assert actor.feet[0].final[3] - flat.feet[0].final[3] == pytest.approx(-np.arctan(grade), rel=0.3)
    assert actor.feet[0].final[4] == pytest.approx(-0.1, abs=0.09)
    assert actor.lean.at(60)[1] * grade > 0 and actor.sink.samples.max() < 0.13


def test_a_ramp_is_walked_up():
    plan = plan_of(
        "Place character one here (5, -2). Walk to here (12, 3, 2.8).", scenery=Scenery(things=levels.ramp())
    )
    assert plan.actors[ONE].elevation.final == pytest.approx(UPPER, abs=0.01) and path(plan).real.min() < 1


@pytest.mark.parametrize(
    "low",
    [
        box("Crate", -0.4, -3.4, 0.4, -2.6, 0, 0.2),
        box("Plank", -0.7, -3.02, 0.7, -2.98, 0, 0.3),
        box("Bed", -1.7, -4, 1.7, -2, 0, 0.2),
    ],
)
def test_nobody_walks_over_what_can_be_walked_round(low):
    plan = plan_of("Walk to here (0, -6).", scenery=Scenery(things=(low,)))
    assert not plan.actors[ONE].elevation.samples.any() and not any(map(low.covers, path(plan)))


def test_a_high_step_is_taken_where_there_is_no_other_way():
    plan = plan_of("Walk to here (0, -5).", scenery=Scenery(things=(box("Stage", -3, -8, 3, -2, 0, 0.33),)))
    assert plan.actors[ONE].elevation.final == pytest.approx(0.33, abs=0.01)


def room_with(*more, opening=1):
    sides = [(-3, -8, -2.9, -2), (2.9, -8, 3, -2), (-3, -8, 3, -7.9), (-3, -2.1, 0, -2), (opening, -2.1, 3, -2)]
    return levels.joined("Walls", [box("", *side, 0, 2.6) for side in sides]), *more


@pytest.mark.parametrize(
    ("things", "start", "why"),
    [
        ((box("Stage", -3, -8, 3, -2, 0, 0.6),), "0, 0", "a step of 0.60 m is too high"),
        ((box("Roof", -3, -2, 3, 2, 0, 2.1),), "0, 0, 2.1", "drop of 2.1 m, and no stairs"),
        (
            (box("Deck", -3, -1.4, 3, 3, 2, 2.1), box("Far deck", -3, -8, 3, -2, 2, 2.1)),
            "0, 0, 2.1",
            "a gap of 0.[56] m",
        ),
        (room_with(box("Beam", 0, -2.2, 1, -1.9, 1.3, 2.6)), "0, 0", "ceiling is too low, at 1.30 m under Beam"),
        (room_with(box("Wardrobe", -0.1, -2, 1.1, -1.4, 0, 2)), "0, 0", "Wardrobe is in the way"),
        (room_with(opening=0.3), "0, 0", "too narrow"),
        (room_with(opening=0), "0, 0", "Walls is in the way"),
        ((box("Rock", -1, -6, 1, -4, -1, 0.5), box("Table", -0.5, -5.5, 0.5, -4.5, 0, 1.2)), "0, 0", "Table"),
    ],
)
def test_an_unreachable_mark_says_what_is_in_the_way_and_changes_nothing(things, start, why):
    planner = planner_for(f"Place character one here ({start}). @0 Nod.", scenery=Scenery(things=things))
    before = planner.plan()
    refused = plan_of("@3 Walk to here (0, -5).").beats[0].direction
    with pytest.raises(DirectorError, match=why):
        planner.direct(refused)
    assert planner.plan().last_frame == before.last_frame and planner.plan().beats == before.beats


def test_a_floor_filed_under_obstacles_is_a_floor_and_a_lawn_is_kept_off():
    floor, lawn = (
        replace(each, barrier=True) for each in (box("A", -9, -9, 9, 9, -0.05, 0), box("B", -1, -4, 1, -2, 0, 0.01))
    )
    way = path(plan_of("Walk to here (0, -6).", scenery=Scenery(things=(floor, lawn))))
    assert way[-1] == pytest.approx(-6j, abs=0.01) and not any(map(lawn.covers, way))


def test_somebody_who_stands_at_the_head_of_the_stairs_is_not_taken_for_a_wall():
    places = "Place character one here (-2, -1). Place character two here (4.9, 0.5, 2.8).\n"
    plan = plan_of(places + "Walk to here (7, 2.5, 2.8).", scenery=LOFT)
    assert plan.actors[ONE].elevation.final == pytest.approx(UPPER, abs=0.01)


def test_a_follower_who_is_held_up_at_first_is_planned_again_from_sooner():
    script = APART + "@0 Pick up the cup. @3 Follow him. @8 Character two, walk to here (5.5, 3, 2.8)."
    assert abs(np.subtract(*(path(plan_of(script, scenery=LOFT), name)[-1] for name in (ONE, TWO)))) < 3
