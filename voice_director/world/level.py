"""The ground round one place: where there is room to stand, and what is in the way. A point on it is x + iy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from shapely.geometry.base import BaseGeometry

from .clearance import CLEARANCE
from .grid.tile import SIGHT
from .ground import Ground
from .pieces.things import height_at
from .place import Place
from .scenery import Thing

_CIRCLE = np.exp(2j * np.pi * np.arange(32) / 32)
_RINGS = np.outer([*np.arange(0.04, 0.6, 0.04), *np.arange(0.6, 4, 0.15)], _CIRCLE)


@dataclass(frozen=True)
class Level:
    """It goes on up a slope, and ends at a step."""

    ground: Ground
    centre: Place

    @classmethod
    def round(cls, ground: Ground, bounds: np.ndarray, coming_from: Place) -> "Level":
        """Where somebody would stand to be at a thing: the highest ground beside it that is not above it."""
        (x0, y0, base), (x1, y1, _) = bounds.tolist()
        middle = complex(x0 + x1, y0 + y1) / 2
        if ground.is_bare:
            return cls(ground, Place.at(middle, 0))
        reach = np.array([[0], [0.5], [1], [1.5]])
        points = middle + ((x1 - x0) / 2 + reach) * _CIRCLE.real + 1j * ((y1 - y0) / 2 + reach) * _CIRCLE.imag
        points = np.append(middle, points[:, ::2])
        nodes = ground.grid.surfaces_under(points, base + CLEARANCE.climb + 0.5 * abs(points - middle))
        z = np.where(np.isinf(nodes["z"]), base, nodes["z"])
        rise = z - base - abs(nodes["slope"]) * abs(points - middle)
        fit = ~nodes["furniture"] & (rise < CLEARANCE.climb) & (rise > -CLEARANCE.hollow - 0.3)
        room = ground.grid.room(points, z)
        fit &= abs(room.to_obstacle) >= CLEARANCE.squeeze
        off_the_stairs = fit & (abs(room.to_step) >= CLEARANCE.from_a_step)
        fit = off_the_stairs if (off_the_stairs & (rise > -1.2)).any() else fit
        heights, first, counts = np.unique(np.floor(rise[fit] * 10 + 0.37), return_index=True, return_counts=True)
        order = np.argsort(-heights + 10 * (counts < 3))
        places = [Place.at(points[fit][each], z[fit][each]) for each in first[order]]
        reached = (place for place in places[:4] if len(places) == 1 or ground.joins(coming_from, place))
        return cls(ground, next(reached, places[0] if places else ground.standing((middle.real, middle.imag, base))))

    @property
    def z(self) -> float:
        return self.centre.z

    @property
    def things(self) -> tuple[Thing, ...]:
        return self.ground.things

    def crowded(self, points: np.ndarray, margin: float, steps: bool = True) -> np.ndarray:
        """For each point, whether it is off this level, or an obstacle or a ledge or a step is within the margin."""
        near = self.ground.floor(self.z, with_doors=True).crowded(points, margin)
        if self.ground.is_bare or not len(points):
            return near
        z, elsewhere = self._heights(points)
        return near | elsewhere | self._lacks_room(points, z, margin, steps)

    def crowded_along(self, points: np.ndarray, margin: float, steps: bool = True) -> np.ndarray:
        """The same for a line that sets off from here, and follows the ground to any level."""
        near = self.ground.floor(self.z, with_doors=True).crowded(points, margin)
        if self.ground.is_bare or not len(points):
            return near
        z, lost = self.ground.grid.followed(self.z, points)
        return near | lost | self._lacks_room(points, z, margin, steps)

    def is_clear(self, point: complex, margin: float = CLEARANCE.tight) -> bool:
        return not self.crowded(np.array([point]), margin)[0]

    def nearest_standing(self, point: complex, margin: float = CLEARANCE.tight) -> complex:
        """The point itself, if there is nowhere near."""
        if self.ground.is_bare:
            return self.ground.floor(self.z).nearest_standing(point, margin)
        if not self.crowded(np.array([point]), margin, steps=False)[0]:
            return point
        around = point + _RINGS.ravel()
        return complex(next(iter(around[~self.crowded(around, margin)]), point))

    def place(self, point: complex) -> Place:
        if self.ground.is_bare:
            return Place.at(point, self.z)
        points = np.array([point])
        return Place.at(point, self.ground.underfoot.heights(points, self._heights(points)[0])[0])

    def route(
        self, start: Place, goal: complex, people: Sequence[BaseGeometry] = (), broader: float = 0
    ) -> np.ndarray | None:
        return self.ground.route(start, self.place(goal), people, broader)

    def is_reached(self, start: Place, goal: complex) -> bool:
        return self.ground.joins(start, self.place(goal))

    def in_the_way(self, point: complex) -> Thing | None:
        """What stands at a point, or leaves no room there."""
        if placed := self.ground.floor(self.z).under(point):
            return next(thing for thing in reversed(self.things) if thing.name == placed.name)
        if self.ground.is_bare:
            return None
        # A mark at the foot of a wall may share a column with that, so those round it are asked too.
        around = point + 0.06 * _CIRCLE[4::8]
        nodes, elsewhere = self.ground.grid.surfaces(around, self.z), self._heights(around)[1]
        if (nodes["roomy"] & ~elsewhere).any() or (abs(point - self.centre.flat) < 0.01 and nodes["roomy"].any()):
            return None
        blockers = nodes["blocker"][~elsewhere]
        return self.thing_under(point) or (self.ground.grid.things[blockers[0]] if len(blockers) else None)

    def is_walled_off(self, point: complex, other: complex, but: Thing | None = None) -> bool:
        """Whether something as high as a head stands between two points, other than at the second."""
        if self.ground.is_bare or (apart := abs(other - point)) < 0.2:
            return False
        line = point + (other - point) / apart * np.arange(0, apart - 0.12, 0.05)
        low, high = (self.ground.grid.things_at(line, np.full(len(line), self.z + up)) for up in (1.2, 1.65))
        return any(self.ground.grid.things[each] is not but for each in set(low[(low >= 0) & (low == high)].tolist()))

    def spans(self, low: float, high: float) -> bool:
        """Whether something between those heights is on this storey, and not the one above or below."""
        return high > self.z - CLEARANCE.perch and low < self.z + CLEARANCE.hollow + CLEARANCE.step

    def surface_at(self, point: complex, within: float = CLEARANCE.overhead) -> float:
        """The z of the ground at a point, or of the highest top there that is `within` so much above it."""
        z = self.place(point).z
        return max([z, *(height_at(thing, point, z + within) for thing in self.things if thing.solid)])

    def thing_under(self, point: complex) -> Thing | None:
        """The one with the highest top at a point, if that is off the ground."""
        ground = self.place(point).z
        tops = {
            thing: height_at(thing, point, ground + CLEARANCE.overhead) for thing in self.things if thing.kind != "prop"
        }
        highest = max((z for thing, z in tops.items() if thing.solid), default=ground)
        return next((thing for thing, z in tops.items() if z == highest > ground + CLEARANCE.step), None)

    def _heights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its z at each point, and whether what is there is another level."""
        nodes = self.ground.grid.surfaces(np.append(points, self.centre.flat), self.z)
        steepest = np.maximum(abs(nodes["slope"][:-1]), abs(nodes["slope"][-1]))
        allowed = CLEARANCE.step + 0.02 + 1.5 * steepest * abs(points - self.centre.flat)
        elsewhere = ~(abs(nodes["z"][:-1] - self.z) <= allowed)
        return np.where(elsewhere, self.z, nodes["z"][:-1]), elsewhere

    def _lacks_room(self, points: np.ndarray, z: np.ndarray, margin: float, steps: bool) -> np.ndarray:
        room = self.ground.grid.room(points, z)
        lacks = abs(room.to_obstacle) < np.clip(margin, 0.08, SIGHT)
        return lacks | (abs(room.to_step) < min(margin, CLEARANCE.from_a_step)) if steps else lacks
