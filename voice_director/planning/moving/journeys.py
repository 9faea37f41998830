"""Choosing a route, and giving way along it to those who were planned first."""

from collections.abc import Callable, Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from ...base.errors import DirectorError
from ...maths.curves import ahead, heading_of
from ...verbs.verb import WALK
from ...world.clearance import CLEARANCE
from ...world.routes import Floor
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..tuning import PACING
from .course import Leg
from .locomotion import along, shuffled
from .space import Space, closest_call

# Gives the legs from where the body stands, keeping clear of the shapes; and the body, which may first have pulled up.
Router = Callable[[Timeline, Sequence[BaseGeometry]], tuple[Timeline, list[Leg]]]
Stop = tuple[complex, Gait]


def travel(
    body: Timeline, space: Space, router: Router, facing: float | None = None, meeting: str | None = None
) -> tuple[Timeline, list[int]]:
    """Also gives the frame on which each leg ends. Tries going round whoever is in the way, then waiting for them."""
    berths = space.berths(body, meeting)
    all_still = (max((berth.body.now for berth in berths), default=0) - body.now) / body.fps
    best: tuple[float, Timeline, list[int]] | None = None
    for wait in (0, 1, 2, 4, *(wait for wait in (8, 16, all_still) if 4 < wait <= all_still)):
        people: list[BaseGeometry] = []
        waited = body.waiting_until(body.now + body.frames(wait)) if wait else body
        for _ in range(min(len(berths), 3) + 2):
            trial, ends = along(*router(waited, people), space.level, facing)
            room, in_the_way = closest_call(trial, body.now, berths)
            if in_the_way is None:
                return trial, ends
            if best is None or room > best[0] + 0.01:
                best = room, trial, ends
            people.append(in_the_way)
    assert best
    return best[1].noting(f"{body.name} cannot keep clear of another actor."), best[2]


def step_to(body: Timeline, space: Space, spot: complex, facing: float, meeting: str | None = None) -> Timeline:
    """Walks, or shuffles, to stand on a spot."""
    if abs(spot - body.spot) < 3 * PACING.side_steps:
        body = body.halted()
    if abs(spot - body.spot) > PACING.side_steps * body.who.size:
        return travel(body, space, through(space.level, [(spot, body.gait(WALK))]), facing, meeting)[0]
    return shuffled(body, spot, heading_of(ahead(facing), body.heading))


def through(floor: Floor, stops: Sequence[Stop], exactly: bool = True) -> Router:
    def router(body: Timeline, people: Sequence[BaseGeometry]) -> tuple[Timeline, list[Leg]]:
        legs: list[Leg] = []
        body, lead = _lead(body, floor, *stops[0]) if stops else (body, None)
        start = body.spot if lead is None else lead
        for goal, gait in stops:
            corners = floor.route(start, goal, people, body.who.broader)
            corners = floor.route(start, goal, (), body.who.broader) if corners is None else corners
            if corners is None:
                raise DirectorError(f"{body.name} cannot reach ({goal.real:g}, {goal.imag:g}): obstacles close it off")
            if lead is None or legs:
                legs.append(Leg(corners, gait, exactly))
            else:
                legs.append(Leg(np.append(lead, corners), gait, exactly, abs(body.velocity)))
            start = goal
        return body, legs

    return router


def ready_for(body: Timeline, gait: Gait) -> Timeline:
    """Hopping, and going the other way, start from a stand."""
    other_way = (body.velocity / ahead(body.heading)).real * (1 if gait.backwards else -1) > PACING.moving
    return body.halted() if gait.hops or other_way else body


def _lead(body: Timeline, floor: Floor, goal: complex, gait: Gait) -> tuple[Timeline, complex | None]:
    """Someone on the move goes a little further before changing course, or pulls up if there is no room to."""
    body = ready_for(body, gait)
    if abs(body.velocity) < PACING.moving:
        return body, None
    veer = abs(float(np.angle((goal - body.spot) / body.velocity)))
    lead = body.spot + body.velocity * (0.25 + 0.09 * veer)
    if abs(lead - body.spot) < abs(goal - body.spot) / 2 and floor.is_clear(lead, CLEARANCE.tight - 0.01):
        return body, lead
    return body.halted() if veer > 1 else body, None
