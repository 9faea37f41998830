"""Going on with no mark to end at: an ideal line, with a detour wherever something stands on it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...maths.curves import ahead, runs
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ...world.place import Place
from ..body.gait import Cruise
from ..body.timeline import Timeline
from ..tuning import ROAMING, TIMING
from .course import Leg
from .journeys import Router, ready_for, travel
from .locomotion import shuffled
from .space import Space


def keep_going(body: Timeline, space: Space, aim: Cruise, until: int) -> Timeline:
    """In motion on the frame `until`, for the next order to take over or to halt."""
    assert aim.gait
    if aim.gait.on_the_spot:
        body = shuffled(body, body.spot, aim.heading)
        while body.now < until - body.frames(0.3):
            body = body.playing(aim.gait.clip, aim.gait.rate)
        body = body.cut(max(until, body.now))
    else:
        seconds = (until - body.now) / body.fps + TIMING.overrun
        body = broken_off(travel(body, space, _onward(space.ground, aim, seconds))[0], until)
    return body.cruising(replace(aim, heading=body.heading) if aim.curvature else aim)


def broken_off(body: Timeline, until: int) -> Timeline:
    body = body.halted().resting()
    return body.cut(body.free_from(until))


def _onward(ground: Ground, aim: Cruise, seconds: float) -> Router:
    gait, spacing = aim.gait, ROAMING.line_spacing
    assert gait

    def router(body: Timeline, people: Sequence[BaseGeometry]) -> tuple[Timeline, list[Leg]]:
        body, wanted = ready_for(body, gait), int(gait.speed * seconds / spacing) + 2
        gone = spacing * np.arange(1, wanted + 100)  # with some to spare, for getting past an obstacle
        turn, radius = aim.heading - body.heading, 0.25 + 0.13 * gait.speed**2
        turning = np.maximum(gone - _run_on(body), 0) / radius
        bend = aim.curvature * gone if aim.curvature else np.sign(turn) * np.minimum(turning, abs(turn))
        line = body.spot + np.cumsum(ahead(body.heading + bend)) * spacing * (-1 if gait.backwards else 1)
        level, z = Level(ground, body.place), ground.underfoot.along(body.z, line)
        margin = CLEARANCE.roomy if level.is_clear(body.spot, CLEARANCE.roomy) else CLEARANCE.tight
        blocked = level.crowded_along(line, min(margin, CLEARANCE.tight + 0.1) - 0.03)
        for shape in people:
            blocked |= shapely.dwithin(shape, shapely.points(line.real, line.imag), CLEARANCE.round_people - 0.15)
        corners, reached, swerve = [np.array([body.spot])], 0, round(gait.speed * ROAMING.swerve / spacing)
        for first, after in runs(blocked):
            if first >= max(wanted, reached + swerve):
                break
            if after <= reached:
                continue
            leaves, rejoins = max(first - swerve, reached), after + swerve
            clear = rejoins + np.flatnonzero(~blocked[rejoins:])
            start = Place.at(line[leaves - 1], z[leaves - 1]) if leaves else body.place
            detour = ground.route(start, Place.at(line[clear[0]], z[clear[0]]), people) if clear.size else None
            if detour is None or not (ground.is_bare or _is_a_swerve(ground, start, detour)):
                way = np.concatenate([*corners, line[reached : max(first - 1, reached)]])
                return body.noting(f"{body.name} stops, with no way on."), [Leg(way, gait)]
            corners += [line[reached:leaves], detour]
            reached = clear[0] + 1
        return body, [Leg(np.concatenate([*corners, line[reached : max(wanted, reached)]]), gait)]

    return router


def _is_a_swerve(ground: Ground, start: Place, detour: np.ndarray) -> bool:
    """Nobody who is told to walk on opens a door, or leaves the house to get behind a wall."""
    is_short = abs(np.diff(detour, prepend=start.flat)).sum() < abs(detour[-1] - start.flat) + ROAMING.detour
    return bool(is_short) and not ground.doors_on(start, detour, ground.shut_doors)


def _run_on(body: Timeline) -> float:
    """Metres before a turn can begin, as the step under way is already aimed. None for someone already turning."""
    turning = abs(np.diff(body.past[:, 2])[0]) * body.fps
    return float(0.3 * abs(body.velocity) * max(1 - turning, 0))
