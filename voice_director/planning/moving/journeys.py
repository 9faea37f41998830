"""Choosing a route, and giving way along it to those who were planned first."""

from collections.abc import Callable, Sequence

import numpy as np
from shapely.geometry.base import BaseGeometry

from ...base.errors import DirectorError
from ...maths.curves import ahead
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ...world.place import Place
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..tuning import PACING
from .course import Leg
from .locomotion import along
from .space import Space, closest_call

# Gives the legs from where the body stands, keeping clear of the shapes; and the body, which may first have pulled up.
Router = Callable[[Timeline, Sequence[BaseGeometry]], tuple[Timeline, list[Leg]]]
Stop = tuple[Place, Gait]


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
            trial, ends = along(*router(waited, people), space.ground, facing)
            room, in_the_way = closest_call(trial, body.now, berths)
            if in_the_way is None:
                return trial, ends
            if best is None or room > best[0] + 0.01:
                best = room, trial, ends
            people.append(in_the_way)
    assert best
    return best[1].noting(f"{body.name} cannot keep clear of another actor."), best[2]


def through(ground: Ground, stops: Sequence[Stop], exactly: bool = True) -> Router:
    def router(body: Timeline, people: Sequence[BaseGeometry]) -> tuple[Timeline, list[Leg]]:
        legs: list[Leg] = []
        body, lead = _lead(body, ground, *stops[0]) if stops else (body, None)
        start = lead or body.place
        for goal, gait in stops:
            corners = ground.route(start, goal, people, body.who.broader)
            corners = ground.route(start, goal, (), body.who.broader) if corners is None and people else corners
            if corners is None:
                raise DirectorError(
                    f"{body.name} cannot reach ({goal.x:g}, {goal.y:g}): {ground.hindrance(start, goal)}"
                )
            if lead is None or legs:
                legs.append(Leg(corners, gait, exactly))
            else:
                legs.append(Leg(np.append(lead.flat, corners), gait, exactly, abs(body.velocity)))
            start = goal
        return body, legs

    return router


def ready_for(body: Timeline, gait: Gait) -> Timeline:
    """Hopping, and going the other way, start from a stand."""
    other_way = (body.velocity / ahead(body.heading)).real * (1 if gait.backwards else -1) > PACING.moving
    return body.halted() if gait.hops or other_way else body


def _lead(body: Timeline, ground: Ground, goal: Place, gait: Gait) -> tuple[Timeline, Place | None]:
    """Someone on the move goes a little further before changing course, or pulls up if there is no room to."""
    body = ready_for(body, gait)
    if abs(body.velocity) < PACING.moving:
        return body, None
    veer = abs(float(np.angle((goal.flat - body.spot) / body.velocity)))
    lead = body.spot + body.velocity * (0.25 + 0.09 * veer)
    if abs(lead - body.spot) < abs(goal.flat - body.spot) / 2:
        way, level = np.linspace(body.spot, lead, 8), Level(ground, body.place)
        if not level.crowded_along(way, CLEARANCE.tight - 0.01, steps=False)[-1 if ground.is_bare else 3 :].any():
            return body, Place.at(lead, ground.underfoot.along(body.z, way)[-1])
    return body.halted() if veer > 1 else body, None
