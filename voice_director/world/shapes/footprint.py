"""A mesh between two heights, seen from above."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

_THIN = 0.001  # Half the thickness given to a wall that has none.
_CELL = 0.1  # Faces smaller than this are taken together, a square of this size at a time, so dense meshes are quick.


def footprint(triangles: np.ndarray, low: float, high: float, widest_solid: float = np.inf) -> BaseGeometry:
    """Of (triangles, 3, 3). The inside of a closed shape counts, unless it is wider than `widest_solid`."""
    heights = triangles[..., 2]
    between = triangles[(heights.max(axis=1) > low) & (heights.min(axis=1) < high)]
    if not len(between):
        return shapely.Polygon()
    return _footprint((between.astype(float).round(5) + 0.0).tobytes(), low, high, widest_solid)


@lru_cache(maxsize=2048)
def _footprint(packed: bytes, low: float, high: float, widest_solid: float) -> BaseGeometry:
    triangles = np.frombuffer(packed).reshape(-1, 3, 3)
    shadows = _shadows(triangles, low, high)
    wide = shapely.area(shadows) > 1e-9
    solid = shapely.union_all(shadows[wide])
    margin = solid.buffer(_THIN)
    shapely.prepare(margin)
    walls = shadows[~wide & ~shapely.covers(margin, shadows)]
    shape = shapely.union_all([solid, *shapely.buffer(walls, _THIN, cap_style="square")])
    holes = [shapely.Polygon(ring) for part in shapely.get_parts(shape) if part.area for ring in part.interiors]
    holes = [hole.difference(shape) for hole in holes]
    narrow = [hole for hole in holes if widest_solid == np.inf or hole.buffer(-widest_solid / 2).is_empty]
    inside = [part for part in shapely.get_parts(narrow) if _is_inside(part, triangles, low)] if narrow else []
    return shapely.union_all([shape, *shapely.buffer(inside, _THIN / 2)]).simplify(_THIN / 2)


def _crossings(triangles: np.ndarray, height: float) -> tuple[np.ndarray, np.ndarray]:
    """For each edge, where it meets that height, and whether it does so going up (1), down (-1) or not at all (0)."""
    ends = np.roll(triangles, -1, axis=1)
    way = (ends[..., 2] > height).astype(int) - (triangles[..., 2] > height)
    share = (height - triangles[..., 2]) / np.where(way, ends[..., 2] - triangles[..., 2], 1)
    return (triangles + (ends - triangles) * share[..., None])[..., :2], way


def _shadows(triangles: np.ndarray, low: float, high: float) -> np.ndarray:
    """Convex shapes that cover the triangles' parts between the heights."""
    (bottom, at_bottom), (top, at_top) = _crossings(triangles, low), _crossings(triangles, high)
    between = (triangles[..., 2] > low) & (triangles[..., 2] <= high)
    points, real = np.hstack([triangles[..., :2], bottom, top]), np.hstack([between, at_bottom != 0, at_top != 0])
    points, real = points[real.any(axis=1)], real[real.any(axis=1)]
    points = np.where(real[..., None], points, points[np.arange(len(points)), real.argmax(axis=1), None])
    small = np.ptp(points, axis=1).max(axis=1) < _CELL
    cells = np.floor(points[:, 0] / _CELL) @ (1, 1j)
    groups = np.unique(np.where(small, cells, np.arange(len(points)) + 0.5), return_inverse=True)[1]
    order = groups.argsort()
    return shapely.convex_hull(shapely.linestrings(points[order].reshape(-1, 2), indices=groups[order].repeat(9)))


def _is_inside(area: BaseGeometry, triangles: np.ndarray, height: float) -> bool:
    """Whether the mesh's cut at that height winds round it: a pillar has no face over its middle below the ceiling."""
    if area.is_empty:
        return False
    points, way = _crossings(triangles, height)
    a, b = ((tips - area.representative_point().coords[0]) @ (1, 1j) for tips in (points[way > 0], points[way < 0]))
    return bool(abs(np.angle(b * a.conj()).sum()) > np.pi)
