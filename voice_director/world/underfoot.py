"""How high the ground is under a body, and exactly how high under a foot."""

from collections.abc import Sequence

import numpy as np

from .clearance import CLEARANCE
from .grid.grid import Grid, middles
from .scenery import Thing
from .shapes.scanning import CELL

_CORNERS = CELL / 2 * np.array([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j])
_LEG = 0.6  # metres, up or down, within which a foot finds ground


class Underfoot:
    """Points are x + iy. Where the set has no ground near a height, that height is kept."""

    def __init__(self, things: Sequence[Thing] = ()) -> None:
        self._grid = Grid(things)
        self.things, self.bounds, self.is_bare = self._grid.things, self._grid.bounds, not self._grid.things

    def along(self, z: float, points: np.ndarray) -> np.ndarray:
        """For a line that sets off from the height `z`."""
        if self.is_bare or not len(points):
            return np.full(len(points), z)
        rough, lost = self._grid.followed(z, points)
        return np.where(lost, rough, self.heights(points, rough))

    def heights(self, points: np.ndarray, near: np.ndarray | float) -> np.ndarray:
        """For points of any shape, with which `near` broadcasts."""
        near = np.broadcast_to(near, points.shape)
        if self.is_bare:
            return near.astype(float)
        nodes = self._grid.surfaces(points, near)
        found = _on_plane_of(nodes, points, middles(points))
        if (uneven := ~nodes["even"] | (abs(found - near) > _LEG)).any():
            found[uneven] = self._exact(points[uneven], near[uneven])
        return found

    def slopes(self, points: np.ndarray, near: np.ndarray) -> np.ndarray:
        """The way uphill, as long as the rise in a metre."""
        if self.is_bare:
            return np.zeros(points.shape, dtype=complex)
        nodes = self._grid.surfaces(points, near)
        return np.where((abs(nodes["z"] - near) < _LEG) & (abs(nodes["slope"]) > 0.005), nodes["slope"], 0j)

    def is_near_a_step(self, points: np.ndarray, near: np.ndarray) -> np.ndarray:
        return np.zeros(points.shape, dtype=bool) if self.is_bare else abs(self._grid.room(points, near).to_step) < 0.4

    def has_room_under(self, point: complex, z: float) -> bool:
        nodes = self._grid.column(point)
        return bool((nodes["roomy"] & (nodes["z"] < z - CLEARANCE.headroom)).any())

    def _exact(self, points: np.ndarray, near: np.ndarray) -> np.ndarray:
        """The highest face that is of a piece with the ground in one of the four columns round a point."""
        around = points[:, None] + _CORNERS
        nodes = self._grid.surfaces(around, near[:, None])
        offered = _on_plane_of(nodes, points[:, None], middles(around))
        aloft = nodes["furniture"] & (abs(offered - near[:, None]) > CLEARANCE.sill)
        offered[aloft | (abs(offered - near[:, None]) > _LEG)] = np.inf
        z, which = self._grid.exact_heights(points)
        fits = (abs(offered[which] - z[:, None]) < CLEARANCE.sill).any(axis=1)
        highest = np.where(((nodes["owner"] < 0) & np.isfinite(offered)).any(axis=1), 0, -np.inf)
        np.maximum.at(highest, which[fits], z[fits])
        nearest = offered[np.arange(len(points)), abs(offered - near[:, None]).argmin(axis=1)]
        return np.where(np.isfinite(highest), highest, np.where(np.isfinite(nearest), nearest, near))


def _on_plane_of(nodes: np.ndarray, points: np.ndarray, middles: np.ndarray) -> np.ndarray:
    return nodes["z"] + ((points - middles) * nodes["slope"].conj()).real


BARE_FLOOR = Underfoot()
