"""What is underfoot anywhere in a set, and its levels. With no things it is the flat plane z = 0."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .clearance import CLEARANCE
from .level import Level
from .place import Place
from .scenery import Obstacle, Thing
from .surfaces import heights_over, uprightness
from .things import height_at, seat_of

_LEVELS_APART = 0.05  # metres: heights are rounded to this, so that a rug and its floor are one level
_TOUCHING = 1e-3  # metres
_AROUND = np.exp(2j * np.pi * np.arange(8) / 8)


class _Crossing(NamedTuple):
    """Where a plumb line meets a face."""

    z: float
    upright: float
    thing: Thing | None  # None: the plane z = 0


_PLANE = _Crossing(0.0, 1.0, None)


class Ground:
    """Never changed: placing a piece gives another."""

    def __init__(self, things: Sequence[Thing] = ()) -> None:
        self._set = tuple(things)
        self.placed: tuple[tuple[Obstacle, Thing], ...] = ()
        self._bare_levels: dict[float, Level] = {}
        self._levels: dict[float, Level] = {}

    @property
    def things(self) -> tuple[Thing, ...]:
        return (*self._set, *(thing for _, thing in self.placed))

    def with_piece(self, obstacle: Obstacle, thing: Thing) -> "Ground":
        ground = Ground(self._set)
        ground.placed, ground._bare_levels = (*self.placed, (obstacle, thing)), self._bare_levels
        ground._levels = {z: level.with_piece(obstacle, thing) for z, level in self._levels.items()}
        return ground

    def level(self, z: float) -> Level:
        z = round(round(z / _LEVELS_APART) * _LEVELS_APART, 3) + 0.0
        if z not in self._levels:
            if z not in self._bare_levels:
                self._bare_levels[z] = Level.of(self._set, z)
            level = self._bare_levels[z]
            for piece in self.placed:
                level = level.with_piece(*piece)
            self._levels[z] = level
        return self._levels[z]

    def standing(self, mark: Sequence[float], near: float | None = None) -> Place:
        """The standing surface nearest a mark's z. If it has none, that nearest the height `near`, or else the lowest.

        A mark that is level with some ground stays on it, even under a table or inside a wall.
        """
        point, z = complex(*mark[:2]), mark[2] if len(mark) > 2 else near
        if z is None:
            return Place(point.real, point.imag, self._lowest(point))
        crossings = self._crossings(point, with_plane=True)
        level = [c.z for c in crossings if abs(c.z - z) <= CLEARANCE.step and abs(c.upright) > CLEARANCE.upright]
        nearest = min((c.z for c in _with_room(crossings)), key=lambda each: abs(each - z), default=0.0)
        return Place(point.real, point.imag, max(level) if level and len(mark) > 2 else nearest)

    def top_at(self, place: Place) -> float:
        """The z of the highest thing at a place that is not overhead, or else its own."""
        tops = (height_at(thing, place.flat, place.z + CLEARANCE.overhead) for thing in self.things if thing.solid)
        return max([place.z, *tops])

    def _lowest(self, point: complex) -> float:
        """On furniture, that of the ground round it."""
        surface = self._lowest_surface(point)
        if surface.thing and np.ptp(surface.thing.bounds, axis=0)[:2].max() < CLEARANCE.furniture:
            (x0, y0, _), (x1, y1, _) = surface.thing.bounds
            ring = complex(x0 + x1, y0 + y1) / 2 + abs(complex(x1 - x0, y1 - y0)) * 0.6 * _AROUND
            around = [self._lowest_surface(spot).z for spot in ring]
            lower = sorted(z for z in around if z < surface.z - CLEARANCE.step)
            if len(lower) > len(around) / 2:
                seat = seat_of(surface.thing, usual := lower[len(lower) // 2])
                has_back = seat and len(seat.facings) == 1 and abs(usual + seat.height - surface.z) < _LEVELS_APART
                if has_back or usual < surface.z - CLEARANCE.perch:
                    return usual
        return surface.z

    def _lowest_surface(self, point: complex) -> _Crossing:
        """A set that is all up in the air has its own ground, and nothing is under that."""
        rests_on_plane = any(thing.solid and thing.bounds[0, 2] <= CLEARANCE.step for thing in self._set)
        crossings = self._crossings(point, with_plane=False)
        wide = any(c.thing and np.ptp(c.thing.bounds, axis=0)[:2].min() > CLEARANCE.room for c in crossings)
        if rests_on_plane or not wide:
            crossings = self._crossings(point, with_plane=True)
        return next(iter(_with_room(crossings)), _PLANE)

    def _crossings(self, point: complex, with_plane: bool) -> list[_Crossing]:
        """From the lowest up. The plane serves only where the set has no ground as low."""
        found = []
        for thing in self._set:
            if thing.solid and thing.covers(point):
                heights = heights_over(thing.triangles, point)
                over = ~np.isnan(heights)
                found += [
                    _Crossing(z, upright, thing)
                    for z, upright in zip(heights[over].tolist(), uprightness(thing.triangles[over]), strict=True)
                ]
        found = _in_order(found)
        return _in_order([*found, _PLANE]) if with_plane and not any(c.z <= 0 for c in _with_room(found)) else found


def _in_order(crossings: list[_Crossing]) -> list[_Crossing]:
    return sorted(crossings, key=lambda each: (round(each.z / _TOUCHING), each.upright))


def _with_room(crossings: list[_Crossing]) -> list[_Crossing]:
    """A face that looks up, met from below, is the top of something solid, unless there is a room's height under it."""

    def has_room(surface: _Crossing) -> bool:
        over = next((each for each in crossings if each.z - surface.z > _TOUCHING), None)
        return not over or over.z - surface.z >= (CLEARANCE.hollow if over.upright > 0 else CLEARANCE.headroom)

    return [each for each in crossings if abs(each.upright) > CLEARANCE.upright and has_room(each)]
