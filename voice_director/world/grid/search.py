"""The cheapest run of patches from one place to another."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf

import numpy as np

from ..clearance import CLEARANCE
from ..place import Place
from ..shapes.scanning import CELL
from .grid import Grid, middles
from .patches import RISE_PRICE, Name, Way

_MOST_PATCHES = 50_000  # that one search looks at: some 8,000 square metres
_DETOUR = 7  # patches to either side of a run, within which people on it are gone round
_EAGERNESS = 1.25  # Over 1, far fewer patches are looked at, and straightening makes up for a slightly longer run.
_AROUND = CELL * np.array(sorted((complex(x, y) for x in range(-4, 5) for y in range(-4, 5)), key=abs))

Toll = Callable[[complex], float]  # what it costs to be at a point, on top of getting there


@dataclass(frozen=True)
class Pocket:
    """Patches from which there is no way to the others. One that is not `whole` was too large to go all over."""

    inside: frozenset[Name]
    others: frozenset[Name] = frozenset()
    whole: bool = True

    def parts(self, one: Name, other: Name) -> bool:
        if self.whole:
            return (one in self.inside) != (other in self.inside)
        return (one in self.inside and other in self.others) or (other in self.inside and one in self.others)


@dataclass
class Searcher:
    """Remembers what it has found, as one direction asks about many spots near one another."""

    grid: Grid
    _pockets: deque[Pocket] = field(default_factory=lambda: deque(maxlen=16))
    _runs: dict[tuple[Name, Name], list[Way]] = field(default_factory=dict)

    def patch_near(self, place: Place) -> Name | None:
        """A body that stands against something is a short step from open ground."""
        for points in (middles(place.flat + _AROUND[:1]), middles(place.flat + _AROUND)):
            nodes = self.grid.surfaces(points, place.z)
            room = abs(self.grid.room(points, np.where(np.isinf(nodes["z"]), place.z, nodes["z"])).to_obstacle)
            level = abs(nodes["z"] - place.z) <= CLEARANCE.step + abs(points - place.flat) * abs(nodes["slope"])
            for index in np.flatnonzero(level & (room >= CLEARANCE.squeeze)).tolist():
                name = self.grid.patch_at(Place(points[index].real, points[index].imag, nodes["z"][index]))
                if self.grid.patch(name):
                    return name
        return None

    def run(self, start: Name, goal: Name, toll: Toll | None = None) -> list[Way] | Pocket:
        if pocket := next((each for each in self._pockets if each.parts(start, goal)), None):
            return pocket
        if (found := self._runs.get((start, goal))) is None:
            if isinstance(plain := _cheapest(self.grid, start, goal), Pocket):
                self._pockets.append(plain)
                return plain
            found = plain
            self._runs = {(start, goal): found} | (self._runs if len(self._runs) < 64 else {})
        if toll and any(toll(way.through) for way in found):
            return _avoiding(self.grid, start, found, toll)
        return found


def _avoiding(grid: Grid, start: Name, run: list[Way], toll: Toll) -> list[Way]:
    """The cheapest near the plain run. Where a toll cannot be got round, a free search would try the whole set."""
    near = rim = {way.to for way in run if toll(way.through)}
    for _ in range(_DETOUR):
        rim = {way.to for patch in map(grid.patch, rim) if patch for way in patch.ways} - near
        near = near | rim
    found = _cheapest(grid, start, run[-1].to, toll, near | {start, *(way.to for way in run)})
    return found if isinstance(found, list) else run


def _cheapest(
    grid: Grid, start: Name, goal: Name, toll: Toll | None = None, within: set[Name] | None = None
) -> list[Way] | Pocket:
    """A*. Meanwhile a slow flood spreads from the goal, which soon runs dry if that is shut in."""
    end = grid.patch(goal)
    assert end
    prices, came_by, done = {start: 0.0}, dict[Name, tuple[Name, Way]](), set[Name]()
    frontier, flooded = [(0.0, start)], {goal}
    flood = _flood(grid, flooded)
    while frontier and len(done) < _MOST_PATCHES:
        if (name := heapq.heappop(frontier)[1]) == goal:
            ways = []
            while name != start:
                name, way = came_by[name]
                ways.append(way)
            return ways[::-1]
        if name in done or (within and name not in within) or (patch := grid.patch(name)) is None:
            continue
        done.add(name)
        if len(done) > 300 and not within and len(done) % 2 and not next(flood, False) and start not in flooded:
            return Pocket(frozenset(flooded))
        paid = prices[name] + (toll(patch.middle) if toll else 0)
        for way in patch.ways:
            if (price := paid + way.price) < prices.get(way.to, inf) and way.to not in done:
                prices[way.to], came_by[way.to] = price, (name, way)
                left = abs(end.middle - way.through) + RISE_PRICE * abs(end.z - way.z)
                heapq.heappush(frontier, (price + _EAGERNESS * left, way.to))
    return Pocket(frozenset(done), frozenset(flooded), whole=not frontier)


def _flood(grid: Grid, reached: set[Name]) -> Iterator[bool]:
    waiting = deque(reached)
    while waiting:
        patch = grid.patch(waiting.popleft())
        new = [way.to for way in patch.ways if way.to not in reached] if patch else []
        reached.update(new)
        waiting += new
        yield True
