"""The part of the floor that a mesh keeps an actor from."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

_SOLE, _HEADROOM = 0.02, 2.0  # What lies wholly below or above is walked over or under.
_GRID = 1e-4
_THIN = 0.005  # Half the thickness given to a wall that has none.


def footprint(triangles: np.ndarray) -> BaseGeometry:
    """Of (triangles, 3, 3). Empty if all is overhead. A flat patch on the floor is taken as a place to keep off."""
    return _footprint((triangles.astype(float).round(5) + 0.0).tobytes())


@lru_cache(maxsize=256)
def _footprint(packed: bytes) -> BaseGeometry:
    triangles = np.frombuffer(packed).reshape(-1, 3, 3)
    low = _SOLE if triangles[..., 2].max() > _SOLE else -_SOLE
    heights = triangles[..., 2]
    triangles = triangles[(heights.max(axis=1) > low) & (heights.min(axis=1) < _HEADROOM)]
    shadows = _shadows(triangles, low)
    wide = shapely.area(shadows) > 1e-9
    solid = shapely.union_all([*shadows[wide], *_section(triangles, low)], grid_size=_GRID)
    solid = shapely.union_all([part for part in shapely.get_parts(solid) if part.area > 0])
    margin = solid.buffer(_THIN)
    shapely.prepare(margin)
    walls = shadows[~wide & ~shapely.covers(margin, shadows)]
    return shapely.union_all([solid, *shapely.buffer(walls, _THIN, cap_style="square")]).simplify(10 * _GRID)


def _crossings(triangles: np.ndarray, height: float) -> tuple[np.ndarray, np.ndarray]:
    """For each edge, where it meets that height, and whether it does so going up (1), down (-1) or not at all (0)."""
    ends = np.roll(triangles, -1, axis=1)
    way = (ends[..., 2] > height).astype(int) - (triangles[..., 2] > height)
    share = (height - triangles[..., 2]) / np.where(way, ends[..., 2] - triangles[..., 2], 1)
    return (triangles + (ends - triangles) * share[..., None])[..., :2], way


def _shadows(triangles: np.ndarray, low: float) -> np.ndarray:
    """Each triangle's part between `low` and the headroom, seen from above."""
    (bottom, at_bottom), (top, at_top) = _crossings(triangles, low), _crossings(triangles, _HEADROOM)
    between = (triangles[..., 2] > low) & (triangles[..., 2] <= _HEADROOM)
    points, real = np.hstack([triangles[..., :2], bottom, top]), np.hstack([between, at_bottom != 0, at_top != 0])
    spare = points[np.arange(len(points)), real.argmax(axis=1)]
    return shapely.convex_hull(shapely.linestrings(np.where(real[..., None], points, spare[:, None])))


def _section(triangles: np.ndarray, height: float) -> list[BaseGeometry]:
    """What is inside the mesh at that height: a pillar has no face over its middle below the headroom."""
    points, way = _crossings(triangles, height)
    starts, ends = points[way > 0], points[way < 0]
    edges = shapely.union_all(shapely.linestrings(np.stack([starts, ends], axis=1)), grid_size=_GRID)
    inside = []
    for area in shapely.get_parts(shapely.polygonize(shapely.get_parts(edges))):
        a, b = ((tips - area.representative_point().coords[0]) @ (1, 1j) for tips in (starts, ends))
        if abs(np.angle(b * a.conj()).sum()) > np.pi:  # The cut winds round it.
            inside.append(area)
    return inside
