"""The level tops of a piece that something could rest on: not those under a cushion, or inside an arm."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...maths.curves import on_floor
from ..clearance import CLEARANCE
from .scanning import CELL, Square, crossings, normals_of
from .surfaces import plan_areas

_COLUMNS = 60  # along the longer side
_ROOM = 0.18  # metres over a top
_INSIDE = 1.0  # A face that looks up, within this much over another, has a solid under it.


class Tops(NamedTuple):
    areas: np.ndarray  # of each face: what is open of it, from above
    covered: np.ndarray  # (points, 3): where a face that looks up is not open
    cell: float


def tops_of(triangles: np.ndarray) -> Tops:
    low, normals = triangles.min(axis=(0, 1)), normals_of(triangles)
    cell = max(float(np.ptp(triangles[..., :2], axis=(0, 1)).max()), 0.01) / (_COLUMNS - 2)
    scaled, square = (triangles - low * (1, 1, 0)) * (CELL / cell, CELL / cell, 1), Square(-0.037 - 0.041j, _COLUMNS)
    met = crossings(scaled, normals_of(scaled), square)
    order = np.flatnonzero(met.inside)
    order = order[np.lexsort((met.z[order], met.column[order]))]
    column, z, face = met.column[order], met.z[order], met.face[order]
    keys, is_up = column * 1e4 + z, normals[face, 2] > 0

    def room_to(others: np.ndarray) -> np.ndarray:
        return np.append(others, np.inf)[np.searchsorted(others, keys + 0.004)] - keys

    to_any, to_top = room_to(keys), room_to(keys[is_up])
    is_open = (to_any > _ROOM) & ~((to_top < _INSIDE) & (to_top <= to_any))
    counts = np.bincount(face, minlength=len(triangles))
    shares = np.bincount(face, is_open, minlength=len(triangles)) / np.maximum(counts, 1)
    if len(z):  # A face that no column meets goes by the nearest crossing to its middle.
        middles = scaled[counts == 0].mean(axis=1)
        own = square.columns(on_floor(middles)) * 1e4 + middles[:, 2]
        nearest = np.searchsorted(keys, own - 0.03).clip(max=len(z) - 1)
        shares[counts == 0] = is_open[nearest] | (abs(keys[nearest] - own) > 0.03)
    flat = square.middles(column[is_up & ~is_open]) * cell / CELL + complex(*low[:2])
    areas = plan_areas(triangles) * shares * (normals[:, 2] > CLEARANCE.upright)
    return Tops(areas, np.column_stack([flat.real, flat.imag, z[is_up & ~is_open]]), cell)


def uncovered(top: BaseGeometry, tops: Tops, z: float) -> BaseGeometry:
    """Without what an arm or a back stands on."""
    x, y = tops.covered[abs(tops.covered[:, 2] - z) < 0.04, :2].T
    half = 0.51 * tops.cell
    return top.difference(shapely.union_all(shapely.box(x - half, y - half, x + half, y + half))) if len(x) else top
