"""All the tiles of a set, asked about many points at once."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..clearance import CLEARANCE
from ..place import Place
from ..scenery import Thing
from ..shapes.scanning import CELL
from .layers import STOREY_KEY
from .patches import Name, Patch, Patches
from .tile import NODE, ORIGIN, WIDTH, Tile, nearest, square_at, to_box

_KEPT_TILES = 400  # about 1 MB each, in a bare landscape
_AT_HAND = 48  # tiles whose surfaces are laid end to end for quick asking
_ROWS = 2**20  # A tile's code is its x times this, plus its y.
_CORNERS = CELL / 2 * np.array([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j])


class _Worked:
    def __init__(self, tile: Tile) -> None:
        self.tile = tile

    @cached_property
    def patches(self) -> Patches:
        return Patches(self.tile)


# By what is in them, so that a change to a set costs only the tiles that it touches.
_worked: OrderedDict[Hashable, _Worked] = OrderedDict()


class Room(NamedTuple):
    """From each of some points: to the nearest obstacle or ledge, and to the nearest step. Both are far if none is."""

    to_obstacle: np.ndarray
    to_step: np.ndarray


class Grid:
    """A surface that is asked for where there is none has a z of infinity."""

    def __init__(self, things: Sequence[Thing], climb: float = CLEARANCE.stair) -> None:
        self.things, self.climb = tuple(thing for thing in things if thing.solid), climb
        self.bounds = np.array([thing.bounds for thing in self.things]).reshape(-1, 2, 3)
        self._afloat = not (self.bounds[:, 0, 2] <= CLEARANCE.climb).any()
        self._contents: dict[tuple[int, int], tuple[Hashable, np.ndarray]] = {}
        self._codes, self._nodes = np.zeros(0, dtype=int), np.zeros(0, NODE)
        self._keys = self._shunned = np.zeros(0)

    def surfaces(self, points: np.ndarray, near: np.ndarray | float) -> np.ndarray:
        """In each point's column, the surface nearest a height: `NODE`s, with owners that count in `things`."""
        wanted = self._column_keys(points) + near
        index, found = nearest(self._keys, self._shunned, wanted)
        nodes = self._nodes[index]
        nodes["z"][~found] = np.inf
        return nodes

    def surfaces_under(self, points: np.ndarray, z: np.ndarray | float) -> np.ndarray:
        """The highest that is not above a height."""
        wanted = self._column_keys(points) + z
        nodes = self._nodes[np.searchsorted(self._keys, wanted) - 1]
        nodes["z"][~(abs(wanted - nodes["key"] - STOREY_KEY / 4) <= STOREY_KEY / 4)] = np.inf
        return nodes

    def column(self, point: complex) -> np.ndarray:
        """All its surfaces, from the lowest up."""
        key = self._column_keys(np.array([point]))
        return self._nodes[slice(*np.searchsorted(self._keys, key + np.array([-0.5, 0.5]) * STOREY_KEY))]

    def room(self, points: np.ndarray, z: np.ndarray | float) -> Room:
        """For points on the surfaces at those heights. Each of the four columns round a point offers its nearest."""
        around, z = points[..., None] + _CORNERS, np.asarray(z)[..., None]
        nodes, offset = self.surfaces(around, z), points[..., None] - middles(around)
        elsewhere = ~(abs(nodes["z"] - z) <= CLEARANCE.climb + CELL)
        return Room(
            _shortest(np.where(elsewhere, -offset, to_box(offset, nodes["low"], nodes["high"]))),
            _shortest(np.where(elsewhere, 9, nodes["step"] - offset)),
        )

    def followed(self, z: float, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ground's z along a line that sets off at `z`, and where it has none, so that the last height is kept."""
        heights, lost, done = np.empty(len(points)), np.zeros(len(points), dtype=bool), 0
        most = CLEARANCE.climb + np.minimum(abs(np.diff(points, prepend=points[:1])), 0.3)
        aloft = bool(len(points)) and bool(self.surfaces(points[:1], z)["shunned"][0])
        while done < len(points):
            ahead = slice(done, done + 400)
            guessed = self.surfaces(points[ahead], z)
            found = guessed["z"]
            # Each should be the nearest to the one before it, which the guess may not have been.
            before = np.concatenate([[z], found[:-1]])
            before[np.isinf(before)] = z
            right = (self.surfaces(points[ahead], before)["z"] == found) & (abs(found - before) <= most[ahead])
            barred = guessed["furniture"] & ~(aloft & (abs(found - z) < CLEARANCE.sill))
            if count := _leading(right & ~barred):
                heights[done : done + count] = found[:count]
                z = float(found[count - 1])
            else:
                count = max(_leading(barred | ~(abs(found - z) <= most[ahead])), 1)
                heights[done : done + count], lost[done : done + count] = z, True
            done += count
        return heights, lost

    def exact_heights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of every face that could be underfoot at each point, with the index of that point."""
        found = [
            (z, mine[which])
            for x, y, mine in _by_tile(points)
            for z, which in [self.tile(x, y).exact_heights(points[mine])]
        ]
        return np.concatenate([z for z, _ in found]), np.concatenate([which for _, which in found])

    def things_at(self, points: np.ndarray, z: np.ndarray, margin: float = CELL / 2) -> np.ndarray:
        """For each point in space, the number of a thing that has a face within a column's width of it; or -1."""
        found = np.full(len(points), -1)
        for x, y, mine in _by_tile(points):
            found[mine] = self._in_tile(x, y)[1][self.tile(x, y).things_at(points[mine], z[mine], margin)]
        return found

    def patch(self, name: Name) -> Patch | None:
        return self._work(name[0] // WIDTH, name[1] // WIDTH).patches.by_name.get(name)

    def patch_at(self, place: Place) -> Name:
        x, y, _ = next(_by_tile(np.array([place.flat])))
        return self._work(x, y).patches.name_at(place.flat, place.z)

    def tile(self, x: int, y: int) -> Tile:
        return self._work(x, y).tile

    def _work(self, x: int, y: int) -> _Worked:
        key, numbers = self._in_tile(x, y)
        if (worked := _worked.get(key)) is None:
            things = [self.things[number] for number in numbers[:-1]]
            worked = _worked[key] = _Worked(Tile(things, x, y, self.climb, self._afloat))
            if len(_worked) > _KEPT_TILES:
                _worked.popitem(last=False)
        _worked.move_to_end(key)
        return worked

    def _in_tile(self, x: int, y: int) -> tuple[Hashable, np.ndarray]:
        """What it is made from, and the numbers of its things, with -1 after them."""
        if (x, y) not in self._contents:
            square = square_at(x, y)
            low = np.array([square.first.real, square.first.imag]) - CELL
            near = (self.bounds[:, 1, :2] >= low) & (self.bounds[:, 0, :2] <= low + CELL * (square.width + 1))
            numbers = np.flatnonzero(near.all(axis=1))
            made_from = x, y, self.climb, self._afloat, *(self.things[number].fingerprint for number in numbers)
            self._contents[x, y] = _Key(made_from), np.append(numbers, -1)
        return self._contents[x, y]

    def _column_keys(self, points: np.ndarray) -> np.ndarray:
        codes, columns = _tiles_and_columns(points)
        slots = np.searchsorted(self._codes, codes)
        if not len(self._codes) or (self._codes.take(slots, mode="clip") != codes).any():
            self._lay_out(np.unique(codes))
            slots = np.searchsorted(self._codes, codes)
        return (slots * WIDTH**2 + columns) * STOREY_KEY

    def _lay_out(self, codes: np.ndarray) -> None:
        self._codes = np.union1d(self._codes, codes) if len(self._codes) + len(codes) <= _AT_HAND else codes
        tiles = [_tile_of(code) for code in self._codes.tolist()]
        parts = [self.tile(*each).nodes for each in tiles]
        self._nodes = np.concatenate([np.zeros(0, np.uint8), *(part.view(np.uint8) for part in parts)]).view(NODE)
        ends = np.cumsum([len(part) for part in parts])
        for slot, (each, nodes) in enumerate(zip(tiles, np.split(self._nodes, ends[:-1]), strict=False)):
            numbers = self._in_tile(*each)[1]
            nodes["key"] += slot * WIDTH**2 * STOREY_KEY
            nodes["owner"], nodes["blocker"] = numbers[nodes["owner"]], numbers[nodes["blocker"]]
        self._keys, self._shunned = self._nodes["key"].copy(), self._nodes["shunned"].copy()


class _Key(tuple[Hashable, ...]):
    """A long tuple that is looked up often."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


def middles(points: np.ndarray) -> np.ndarray:
    """Of the columns that they are in."""
    return np.rint((points - ORIGIN) / CELL) * CELL + ORIGIN


def _tiles_and_columns(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cells = np.rint((points - ORIGIN) / CELL)
    (tile_x, x), (tile_y, y) = (np.divmod(each.astype(int), WIDTH) for each in (cells.real, cells.imag))
    return tile_x * _ROWS + tile_y + _ROWS // 2, y * WIDTH + x


def _tile_of(code: int) -> tuple[int, int]:
    return code // _ROWS, code % _ROWS - _ROWS // 2


def _by_tile(points: np.ndarray) -> Iterator[tuple[int, int, np.ndarray]]:
    codes = _tiles_and_columns(points)[0]
    for code in np.unique(codes).tolist():
        yield *_tile_of(code), np.flatnonzero(codes == code)


def _shortest(vectors: np.ndarray) -> np.ndarray:
    return np.take_along_axis(vectors, abs(vectors).argmin(axis=-1)[..., None], axis=-1)[..., 0]


def _leading(flags: np.ndarray) -> int:
    """How many at the start are true."""
    return len(flags) if flags.all() else int(flags.argmin())
