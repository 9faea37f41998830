"""Going through stops, and opening whatever doors are shut on the way."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import ahead, heading_of
from ...verbs.verb import WALK
from ...world.clearance import CLEARANCE
from ...world.pieces.doors import Door
from ..body.timeline import Timeline
from ..tuning import DOORS, PACING
from .journeys import Stop, through, travel
from .locomotion import shuffled
from .space import Space
from .swinging import Swing, by_hand, opened_to, stance_at, swinging, turn_of, way_of


def go(
    body: Timeline,
    space: Space,
    stops: Sequence[Stop],
    facing: float | None = None,
    meeting: str | None = None,
    exactly: bool = True,
) -> tuple[Timeline, list[int]]:
    """Also gives the frame on which each stop is reached."""
    space, ends, swings = space.after(body), list[int](), list[Swing]()
    while found := _first_shut_door(body, space, stops):
        index, door, side = found
        turn = opened_to(door, way_of(door, space, side))
        place, heading = stance_at(door, space, body.who.size, side, turn)
        gait = body.gait(WALK) if stops[index][1].hops or stops[index][1].backwards else stops[index][1]
        body, reached = _in_good_time(body, space, [*stops[:index], (place, gait)], heading, None, exactly)
        body, swing = swinging(reduce(by_hand, swings, body), door, space, side, turn)
        swings = [swing]
        space, stops, ends = space.after(body), stops[index:], ends + reached[:-1]
    body, reached = _in_good_time(body, space, stops, facing, meeting, exactly)
    return reduce(by_hand, swings, body), ends + reached


def step_to(body: Timeline, space: Space, spot: complex, facing: float, meeting: str | None = None) -> Timeline:
    """Walks, or shuffles, to stand on a spot of the space's level."""
    place = space.level.place(spot)
    if abs(spot - body.spot) < 3 * PACING.side_steps:
        body = body.halted()
    if abs(spot - body.spot) > PACING.side_steps * body.who.size or abs(place.z - body.z) > CLEARANCE.climb:
        return go(body, space, [(place, body.gait(WALK))], facing, meeting)[0]
    return shuffled(body, spot, heading_of(ahead(facing), body.heading))


def _first_shut_door(body: Timeline, space: Space, stops: Sequence[Stop]) -> tuple[int, Door, int] | None:
    """With the stop that it is on the way to, and the side that it is met from."""
    ground = space.ground
    shut = [door for door in ground.doors.values() if door.thing.movable and door.is_shut(turn_of(door, space))]
    for index, (start, (goal, _)) in enumerate(
        zip([body.place, *(place for place, _ in stops)], stops, strict=False) if shut else ()
    ):
        if (corners := ground.route(start, goal, (), body.who.broader)) is not None and (
            met := ground.doors_on(start, corners, shut)
        ):
            return index, *met[0]
    return None


def _in_good_time(
    body: Timeline, space: Space, stops: Sequence[Stop], facing: float | None, meeting: str | None, exactly: bool
) -> tuple[Timeline, list[int]]:
    """Sets off later, rather than get to a door before somebody else, or the animator's keys, have opened it."""
    router, waited = through(space.ground, stops, exactly), body
    for _ in range(4):
        trial, ends = travel(waited, space, router, facing, meeting)
        if not (
            early := max(
                (_frames_too_soon(trial, body.now, door, space) for door in space.ground.doors.values()), default=0
            )
        ):
            break
        waited = waited.waiting_until(waited.halted().now + early)
    return trial, ends


def _frames_too_soon(body: Timeline, since: int, door: Door, space: Space) -> int:
    shifts = space.pieces.get(door.name, ())
    if door.thing.movable and (not shifts or shifts[-1].end <= since or shifts[-1] in body.shifts):
        return 0
    frames = np.arange(since, body.now + 1)
    local = (body.spots(frames) - door.hinge) / door.along
    near = (abs(local - door.width / 2) < door.width / 2 + DOORS.before) & (
        abs(body.heights.at(frames)[:, 0] - door.z) < 1
    )
    if not near.any() or (not door.thing.movable and np.ptp(np.sign(local.imag[near])) == 0):
        return 0
    comes, goes = frames[near][[0, -1]].tolist()
    if door.thing.movable:
        return max(shifts[-1].end + body.frames(DOORS.after_another) - comes, 0)
    opens = (
        max(first - comes, 0) for first, last in door.thing.moved_aside if last - max(first, comes) >= goes - comes
    )
    if (wait := next(opens, None)) is None and not space.ground.is_forgiving:
        raise DirectorError(
            f"{body.name} cannot get through {door.name}: it has your keys, and is not open from frame {comes} on"
        )
    return wait or 0
