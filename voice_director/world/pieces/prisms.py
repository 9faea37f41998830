"""The set as outlines between heights, which is what cameras and the floor plan go by."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...maths.curves import on_floor
from ..clearance import CLEARANCE
from ..scenery import Obstacle, Thing
from ..shapes.footprint import footprint
from ..shapes.scanning import CELL, Square, crossings, normals_of
from ..shapes.surfaces import plan_areas, uprightness

_MOST_FACES = 400  # More than this, of a piece of furniture or of one ceiling, count as their hull.
_BAND = 0.3  # metres: the thinnest slice
_MOST_BANDS = 40
_LAND = 8  # metres across
_LAND_COLUMNS = 256


@dataclass(frozen=True)
class Lid(Obstacle):
    """Level faces. They are a floor to whoever is above them, and a ceiling to whoever is below."""


@dataclass(frozen=True, eq=False)
class Land(Obstacle):
    """Hills, as a square of heights."""

    first: complex = 0j
    cell: float = 1
    heights: np.ndarray = field(default_factory=lambda: np.zeros((1, 1)))

    def under(self, points: np.ndarray) -> np.ndarray:
        """The z of the ground at each (..., 3); minus infinity beyond its edge."""
        local = np.rint((on_floor(points) - self.first) / self.cell)
        x, y = (np.clip(each, 0, len(self.heights) - 1).astype(int) for each in (local.real, local.imag))
        return self.heights[y, x]


@lru_cache(maxsize=16384)
def prisms_of(thing: Thing) -> tuple[Obstacle, ...]:
    """A tall thing is sliced wherever it has a step, a sill or a lintel."""
    (base, top), faces = thing.bounds[:, 2].tolist(), thing.triangles
    if thing.is_furniture or max(thing.size) < 1.5:
        return (Obstacle(thing.name, _shadow(faces), top, base=base),)
    upright = abs(uprightness(faces))
    is_level, land = upright > CLEARANCE.upright, []
    if thing.is_sheet and min(thing.size[:2]) > _LAND and thing.size[2] > CLEARANCE.perch and _is_hilly(faces):
        land, is_level = [_land(thing)], upright > 0.999
        faces, is_level = faces[is_level | (upright < 0.2)], is_level[is_level | (upright < 0.2)]
    prisms = (*_sides(thing, faces, is_level), *_lids(thing.name, faces[is_level]))
    return *land, *(part for each in prisms for part in _in_parts(each))


def _in_parts(prism: Obstacle) -> list[Obstacle]:
    """A sight is tried against every side of a prism that it comes near, so a sprawling one is taken apart."""
    if shapely.get_num_coordinates(prism.outline) < _MOST_FACES:
        return [prism]
    return [replace(prism, outline=part.simplify(0.02)) for part in shapely.get_parts(prism.outline)]


def _shadow(faces: np.ndarray) -> BaseGeometry:
    if len(faces) > _MOST_FACES:
        points = np.unique(on_floor(faces).round(2))
        return shapely.linestrings(np.tile(points.view(float).reshape(-1, 2), (2, 1))).convex_hull.buffer(0.005, 1)
    return footprint(faces, -1e6, 1e6)


def _is_hilly(faces: np.ndarray) -> bool:
    areas, upright = abs(plan_areas(faces)), abs(uprightness(faces))
    return bool(areas[upright < 0.999].sum() > 0.05 * areas.sum() and (upright < 0.999).sum() > 30)


def _land(thing: Thing) -> Land:
    low, cell = complex(*thing.bounds[0, :2]), max(*thing.size[:2]) / (_LAND_COLUMNS - 3)
    faces = (thing.triangles - (low.real, low.imag, 0)) * (CELL / cell, CELL / cell, 1)
    met = crossings(faces, normals_of(faces), Square(-CELL * (1 + 1j), _LAND_COLUMNS))
    heights = np.full(_LAND_COLUMNS**2, np.inf)
    np.minimum.at(heights, met.column[met.inside], met.z[met.inside])
    heights = np.where(np.isinf(heights), -np.inf, heights).reshape(_LAND_COLUMNS, -1)
    (x0, y0, base), (x1, y1, top) = thing.bounds.tolist()
    outline = shapely.box(x0, y0, x1, y1)
    return Land(thing.name, outline, top, base=base, first=low - cell * (1 + 1j), cell=cell, heights=heights)


def _sides(thing: Thing, faces: np.ndarray, is_level: np.ndarray) -> list[Obstacle]:
    if thing.size[2] <= CLEARANCE.step or is_level.all():
        return []
    found: list[Obstacle] = []
    steep = faces[~is_level]
    bottoms, tops = steep[..., 2].min(axis=1), steep[..., 2].max(axis=1)
    for low, high in pairwise(_cuts(thing, faces[is_level])):
        outline = footprint(steep, low + 0.02, high - 0.02, np.inf if thing.barrier else CLEARANCE.room)
        if outline.is_empty:
            continue
        within = (tops > low + 0.02) & (bottoms < high - 0.02)
        low, high = max(low, float(bottoms[within].min())), min(high, float(tops[within].max()))
        if found and found[-1].height == low and _is_alike(outline, found[-1].outline):
            found[-1] = replace(found[-1], height=high)
        else:
            found.append(Obstacle(thing.name, outline, high, base=low))
    return found


def _is_alike(one: BaseGeometry, other: BaseGeometry) -> bool:
    return bool(one.buffer(0.03, 1).covers(other) and other.buffer(0.03, 1).covers(one))


def _cuts(thing: Thing, level: np.ndarray) -> list[float]:
    """The heights of its largest level faces, and enough others that no slice holds two storeys."""
    cuts, least = thing.bounds[:, 2].tolist(), max(_BAND, thing.size[2] / _MOST_BANDS)
    heights, which = np.unique(level[..., 2].mean(axis=1).round(2), return_inverse=True)
    areas = np.bincount(which, abs(plan_areas(level)))
    corners, counts = np.unique(thing.triangles[..., 2].round(2), return_counts=True)
    offered = [*heights[np.argsort(-areas)[: (areas > 0.04).sum()]], *corners[np.argsort(-counts)[:8]]]
    for z in map(float, offered):
        if all(abs(z - cut) >= least for cut in cuts):
            cuts.append(z)
    return sorted(cuts)


def _lids(name: str, level: np.ndarray) -> Iterator[Lid]:
    bands = level[..., 2].min(axis=1) // 0.5
    for band in np.unique(bands):
        faces = level[bands == band]
        if abs(plan_areas(faces)).sum() > 0.1:
            is_dense = len(faces) > 10 * _MOST_FACES
            outline = _shadow(faces) if is_dense else footprint(faces, -1e6, 1e6, 0)
            yield Lid(name, outline, float(faces[..., 2].max()), base=float(faces[..., 2].min()))
