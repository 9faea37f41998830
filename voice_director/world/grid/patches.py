"""A tile as a small graph, for searching: patches of open ground up to 40 cm across, and the ways between them."""

from typing import NamedTuple

import numpy as np

from ..clearance import CLEARANCE
from ..shapes.scanning import CELL
from .layers import PLANE
from .tile import APRON, WIDTH, Tile

_BLOCK = 4  # columns
_DIAGONALS = ((0, 2), (0, 3), (1, 2), (1, 3))  # as two of a tile's links
# What a route pays, in metres of easy walking.
RISE_PRICE = 3  # for each metre up or down
_STEP_PRICE, _HIGH_STEP_PRICE = 0.3, 6
_SQUEEZE_PRICE = 150  # for each metre, times the metres by which arms lack room
_PLANE_PRICE = 1  # for each metre that is off the set's own ground

Name = tuple[int, int, int]  # of a patch: its first column's x and y in the whole grid, and its height in decimetres


class Way(NamedTuple):
    to: Name
    price: float
    through: complex  # the roomiest place at which to cross over
    z: float


class Patch(NamedTuple):
    middle: complex  # its roomiest place
    z: float
    ways: list[Way]


class Patches:
    def __init__(self, tile: Tile) -> None:
        self._tile, layers = tile, tile.layers
        y, x = np.divmod(layers.column, tile.square.width)
        is_open = tile.clearance >= CLEARANCE.squeeze
        links = np.where(is_open & is_open[tile.links], tile.links, -1)
        block = y // _BLOCK * tile.square.width + x // _BLOCK
        self._first = first = _joined(links, (block[links] == block) & (abs(tile.rises) <= CLEARANCE.sill))
        x, y = x - APRON, y - APRON
        inside = is_open & (np.minimum(x, y) >= 0) & (np.maximum(x, y) < WIDTH)
        self._names = np.column_stack([x + tile.x * WIDTH, y + tile.y * WIDTH, np.floor(10 * layers.z + 0.377)])

        off_centre = np.hypot(x % _BLOCK - (_BLOCK - 1) / 2, y % _BLOCK - (_BLOCK - 1) / 2) * CELL
        room = np.minimum(tile.clearance, CLEARANCE.roomy)
        middle, order = np.empty(len(x), dtype=int), np.argsort(room - 0.1 * off_centre, kind="stable")
        middle[first[order]] = order
        own = np.flatnonzero(inside & (first == np.arange(len(x))))
        places = zip(tile.points[middle[own]].tolist(), layers.z[middle[own]].tolist(), strict=True)
        patches = {node: Patch(*place, []) for node, place in zip(own.tolist(), places, strict=True)}
        self.by_name = dict(zip(self._named(own), patches.values(), strict=True))

        start, end, rise = _crossings(links, tile.rises, first, inside, room - 0.01 * off_centre)
        here, there = middle[first[start]], middle[first[end]]
        lacking = CLEARANCE.roomy - np.minimum(room[start], room[end])
        rate = 1 + lacking + _SQUEEZE_PRICE * np.maximum(lacking - (CLEARANCE.roomy - CLEARANCE.tight + CELL / 2), 0)
        prices = abs(tile.points[there] - tile.points[here]) * (rate + _PLANE_PRICE * (layers.owner[end] == PLANE))
        prices += RISE_PRICE * abs(layers.z[there] - layers.z[here])
        prices += _STEP_PRICE * (rise > CLEARANCE.sill) + _HIGH_STEP_PRICE * (rise > CLEARANCE.stair)
        ways = map(Way, self._named(first[end]), prices.tolist(), tile.points[end].tolist(), layers.z[end].tolist())
        for node, way in zip(first[start].tolist(), ways, strict=True):
            patches[node].ways.append(way)

    def name_at(self, point: complex, z: float) -> Name:
        """Of the patch that a surface is in, if it is in one."""
        tile = self._tile
        column = np.flatnonzero(tile.layers.column == tile.square.columns(np.array(point)))
        return self._named(self._first[column[[abs(tile.layers.z[column] - z).argmin()]]])[0]

    def _named(self, nodes: np.ndarray) -> list[Name]:
        return list(zip(*self._names[nodes].astype(int).T.tolist(), strict=True))


def _joined(links: np.ndarray, within: np.ndarray) -> np.ndarray:
    """For each surface, the first of those that it is joined to by the links that are `within` a patch."""
    first = np.arange(links.shape[1])
    links = np.where(within & (links >= 0), links, first)
    while ((least := np.minimum(first, first[links].min(axis=0))) != first).any():
        first = least[least]
    return first


def _crossings(
    links: np.ndarray, rises: np.ndarray, first: np.ndarray, inside: np.ndarray, room: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each two patches that touch, the roomiest pair of surfaces to cross by, and the step between them."""
    ends, steps = [*links], [*abs(rises)]
    for one, other in _DIAGONALS:
        corner = np.where(links[one] >= 0, links[other][links[one]], -1)
        ends.append(np.where((links[other] >= 0) & (links[one][links[other]] == corner), corner, -1))
        steps.append(abs(rises[one]) + abs(rises[other][links[one]]))
    to = np.array(ends)
    way, start = np.nonzero(inside & (to >= 0) & (first[to] != first))
    end, rise = to[way, start], np.array(steps)[way, start]
    order = np.argsort(rise.round(2) - np.minimum(room[start], room[end]), kind="stable")
    best = order[np.unique((first[start] * len(first) + first[end])[order], return_index=True)[1]]
    return start[best], end[best], rise[best]
