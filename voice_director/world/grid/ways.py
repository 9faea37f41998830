"""Ways over a set, from one place to another."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...maths.curves import on_floor
from ..clearance import CLEARANCE
from ..place import Place
from ..scenery import Thing
from .grid import Grid
from .hindrances import hindrance
from .patches import Way
from .search import Pocket, Searcher
from .storeys import next_storey
from .straightening import SPACING, Line, Shunning, straightened

Shunned = tuple[BaseGeometry, float]  # and by how many metres, if there is room to
_TOLL = 40  # metres of walking, for each patch that is a metre too near to something shunned
_WAYS_OUT = np.outer(np.arange(0.5, 4, 0.25), np.exp(2j * np.pi * np.arange(16) / 16)).ravel()


class Ways:
    def __init__(self, things: Sequence[Thing]) -> None:
        self.grid = Grid(things)
        self._easy = Searcher(self.grid)

    @cached_property
    def _hard(self) -> Searcher:
        return Searcher(Grid(self.grid.things, CLEARANCE.climb))

    def allows(self, start: Place, corners: np.ndarray, goal: Place, margin: float) -> bool:
        """Whether a line has no steps, ends on the goal's ground, and has that much room, or what its ends have."""
        points = Line(np.append(start.flat, corners), np.zeros(len(corners) + 1)).evenly().points
        z, lost = self.grid.followed(start.z, points)
        if lost.any() or abs(z[-1] - goal.z) > CLEARANCE.climb:
            return False
        gone = SPACING * np.arange(len(points))
        for to, wanted in zip(self.grid.room(points, z), (margin, CLEARANCE.from_a_step), strict=True):
            room = abs(to)
            needed = np.minimum(wanted, np.minimum(room[0] + 0.15 * gone, room[-1] + 0.15 * gone[::-1]))
            if (room < np.maximum(needed - 0.02, 0.07)).any():
                return False
        return True

    def joins(self, start: Place, goal: Place) -> bool:
        return isinstance(self._run(start, goal, ())[1], list)

    def corners(self, start: Place, goal: Place, shunned: Sequence[Shunned], margin: float) -> np.ndarray | None:
        """After `start`, and ending with the goal."""
        searcher, run = self._run(start, goal, shunned)
        if not isinstance(run, list):
            return None
        stops = [(start.flat, start.z)]
        for way in run[:-1]:
            patch = searcher.grid.patch(way.to)
            assert patch
            # In the open, the crossing from one patch to the next would only be a kink.
            stops += [(way.through, way.z)] * (len(patch.ways) < 8) + [(patch.middle, patch.z)]
        points, z = map(np.array, zip(*stops, (goal.flat, goal.z), strict=True))
        return straightened(searcher.grid, Line(points, z), margin, _shunning(shunned) if shunned else None)

    def next_storey(self, start: Place, way: int) -> Place | None:
        """A little way out from the end of the nearest stairs that go up (1) or down (-1)."""
        first = self._easy.patch_near(start)
        return next_storey(self.grid, first, way) if first else None

    def hindrance(self, start: Place, goal: Place) -> str:
        searcher, run = self._run(start, goal, ())
        return hindrance(searcher.grid, run, start, goal) if isinstance(run, Pocket) else "there is no room to stand"

    def _run(self, start: Place, goal: Place, shunned: Sequence[Shunned]) -> tuple[Searcher, list[Way] | Pocket | None]:
        """High steps are taken only if there is no other way."""

        def toll(point: complex) -> float:
            near = ((shape, by) for shape, by, middle, reach in circles if abs(point - middle) < reach + by)
            return _TOLL * sum(
                max(by - shape.distance(shapely.Point(point.real, point.imag)), 0) ** 2 for shape, by in near
            )

        circles = [(shape, by, *_circle_round(shape)) for shape, by in shunned]
        for is_easy in (True, False):
            searcher = self._easy if is_easy else self._hard
            ways_out = (Place(each.real, each.imag, start.z) for each in (start.flat, *(start.flat + _WAYS_OUT)))
            # Somebody whom the scene has inside a piece of the set can walk out of it.
            first, last = next(filter(None, map(searcher.patch_near, ways_out)), None), searcher.patch_near(goal)
            run = searcher.run(first, last, toll if shunned else None) if first and last else None
            if isinstance(run, list):
                break
        return searcher, run


def _circle_round(shape: BaseGeometry) -> tuple[complex, float]:
    left, front, right, back = shape.bounds
    return complex(left + right, front + back) / 2, abs(complex(right - left, back - front)) / 2


def _shunning(shunned: Sequence[Shunned]) -> Shunning:
    rims = [on_floor(shapely.get_coordinates(shape.segmentize(0.15))) for shape, _ in shunned]
    rim, by = np.concatenate(rims), np.repeat([by for _, by in shunned], list(map(len, rims)))

    def shun(points: np.ndarray) -> np.ndarray:
        away = points[:, None] - rim
        lacking = by - abs(away)
        worst = np.arange(len(points)), lacking.argmax(axis=1)
        return np.maximum(lacking[worst], 0) * away[worst] / (abs(away[worst]) + 1e-9)

    return shun
