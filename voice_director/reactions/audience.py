"""The people whom a camera sees, on the stage: as if the camera stood where the actor does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..direction.acts import Mark
from ..maths.curves import ahead
from ..tracking.seen import Seen
from .world import Presence, square_of

NEAR, AWAY = 5.0, 6.0  # metres from the camera, at which somebody becomes near and stops being so
_WELL_NEARER, _TAKING_OVER = 1.0, 2.0  # metres, and seconds of it, for another to become the visitor
_STRIDE = 0.2  # metres that somebody must move, to be heading that way


@dataclass(frozen=True)
class Viewpoint:
    """Where the camera is taken to be. It stays there when the actor walks off, as a screen would."""

    place: Mark
    heading: float

    @property
    def ahead(self) -> complex:
        return complex(ahead(self.heading))

    def place_of(self, seen: Seen) -> Mark:
        at = complex(*self.place) + self.ahead * complex(seen.ahead, -seen.right)
        return at.real, at.imag


class Audience:
    """`visitor` is the number of the nearest, who is not given up for a passer-by."""

    def __init__(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        self.people: dict[int, Presence] = {}
        self.visitor: int | None = None
        self._strode_from: dict[int, Mark] = {}
        self._nearest_at = 0.0  # when the visitor last was

    def look(self, seen: Sequence[Seen], seconds: float) -> None:
        away = {each.number: math.hypot(each.right, each.ahead) for each in seen}
        self._strode_from = {number: place for number, place in self._strode_from.items() if number in away}
        self.people = {each.number: self._presence(each, away[each.number]) for each in seen}
        nearest = min(away, key=lambda each: away[each] - _WELL_NEARER * (each == self.visitor), default=None)
        if nearest == self.visitor or self.visitor not in away or seconds > self._nearest_at + _TAKING_OVER:
            self.visitor, self._nearest_at = nearest, seconds

    def _presence(self, seen: Seen, metres: float) -> Presence:
        place = x, y = self.viewpoint.place_of(seen)
        before = self.people.get(seen.number) or Presence(place, square_of(place), self.viewpoint.heading + math.pi)
        if math.dist(start := self._strode_from.setdefault(seen.number, place), place) >= _STRIDE:
            before = replace(before, heading=math.atan2(x - start[0], start[1] - y))
            self._strode_from[seen.number] = place
        is_near = metres <= (AWAY if before.is_near else NEAR)
        return replace(before, place=place, square=square_of(place, before.square), is_near=is_near)
