"""The set as things with names and surfaces: what "the door" means, how high a table is, and how a chair is sat on."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..clearance import CLEARANCE
from ..place import Place
from ..scenery import Block, Obstacle, Thing
from ..shapes.kinds import is_furniture_sized
from ..shapes.surfaces import heights_over
from ..shapes.tops import uncovered

_LOWEST_TOP = 0.05  # metres above the ground
_LEGS = tuple(product((-1, 1), (-1, 1)))
# Middles and half sizes. A chair faces -Y, as actors do.
FURNITURE: dict[str, tuple[Block, ...]] = {
    "chair": (
        ((0, 0, 0.43), (0.22, 0.21, 0.02)),
        ((0, 0.19, 0.74), (0.22, 0.02, 0.14)),
        *(((0.2 * x, 0.19 * y, z), (0.02, 0.02, z)) for x, y in _LEGS for z in [0.3 if y > 0 else 0.21]),
    ),
    "table": (
        ((0, 0, 0.72), (0.7, 0.4, 0.02)),
        *(((0.63 * x, 0.33 * y, 0.35), (0.03, 0.03, 0.35)) for x, y in _LEGS),
    ),
}
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_TRIANGLES = np.concatenate([_QUADS[:, :3], _QUADS[:, [0, 2, 3]]])


def solid(name: str, blocks: Iterable[Block]) -> Thing:
    return Thing(name, np.concatenate([(_CORNERS * halves + middle)[_TRIANGLES] for middle, halves in blocks]))


def box(name: str, x0: float, y0: float, x1: float, y1: float, z0: float, z1: float) -> Thing:
    return solid(name, [(((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2), ((x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2))])


def furniture(kind: str, name: str, at: Place) -> Obstacle:
    blocks = tuple(((x + at.x, y + at.y, z + at.z), halves) for (x, y, z), halves in FURNITURE[kind])
    thing = solid(name, blocks)
    return Obstacle(name, outline_of(thing), float(thing.bounds[1, 2]), drawn=True, blocks=blocks, base=at.z)


@lru_cache(maxsize=1024)
def outline_of(thing: Thing) -> BaseGeometry:
    return shapely.linestrings(thing.triangles[..., :2].reshape(-1, 2)).convex_hull


def height_at(thing: Thing, point: complex, below: float) -> float:
    """The z of its highest top over a point that is lower than `below`; minus infinity if it has none there."""
    if not thing.covers(point):
        return -np.inf
    heights = heights_over(thing.triangles[_upward_areas(thing) > 0], point)
    return float(heights[heights < below].max(initial=-np.inf))


def top_of(thing: Thing, ground: float, highest: float = CLEARANCE.overhead) -> tuple[BaseGeometry, float] | None:
    """Its largest level surface that is off the ground by no more than `highest`, and the z of that."""
    return top_between(thing, ground + _LOWEST_TOP, ground + highest)


@lru_cache(maxsize=256)
def top_between(thing: Thing, lowest: float, highest: float) -> tuple[BaseGeometry, float] | None:
    heights = thing.triangles[..., 2].mean(axis=1)
    is_furniture = is_furniture_sized(thing.size)
    areas = (thing.tops.areas if is_furniture else _upward_areas(thing)) * ((heights > lowest) & (heights < highest))
    if areas.sum() < 0.01:
        return None
    levels = np.unique(heights[areas > 0].round(2))
    level = max(levels, key=lambda level: (areas[abs(heights - level) < 0.04].sum().round(3), level))
    chosen = (abs(heights - level) < 0.04) & (areas > 0)
    faces = shapely.buffer(shapely.polygons(thing.triangles[chosen, :, :2]), 0.05, join_style="bevel")
    # Widened and narrowed again, so that planks and cushions make one top.
    top = shapely.union_all(faces).buffer(-0.05, join_style="mitre")
    top = uncovered(top, thing.tops, level) if is_furniture and thing.kind != "bed" else top
    return max(shapely.get_parts(top), key=shapely.area, default=faces[0]), float(
        np.average(heights[chosen], weights=areas[chosen])
    )


@lru_cache(maxsize=64)
def _upward_areas(thing: Thing) -> np.ndarray:
    """Each triangle's area from above, or 0 if it is not a top."""
    normals = np.cross(*(thing.triangles[:, corner] - thing.triangles[:, 0] for corner in (1, 2)))
    return np.where(normals[:, 2] > CLEARANCE.upright * np.linalg.norm(normals, axis=1) + 1e-12, normals[:, 2] / 2, 0)
