"""Whether walls or bodies come between a lens and a face, and whether the lens is inside one.

Eyes are (frames, choices, 3), and each answer is (frames, choices), from 0 for clear to 1.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from .framing import Cast
from .scenery import Obstacle

ELBOW_ROOM = 0.35  # metres kept between the lens and anything solid


def walled_off(heads: np.ndarray, eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    """`heads` is (frames, 3). A sight that only grazes an obstacle counts a little."""
    starts, ends = np.broadcast_to(heads[:, None], eyes.shape).reshape(-1, 3), eyes.reshape(-1, 3)
    low, high, found = np.minimum(starts, ends), np.maximum(starts, ends), np.zeros(len(ends))
    for obstacle in obstacles:
        for margin, weight in ((0.25, 0.06), (0.04, 1.0)):
            corners, sides = _sides(obstacle.outline, margin)
            top = obstacle.height + margin
            if not len(corners):
                break
            near = (low < (*corners.max(axis=0), top)).all(axis=1) & (high[:, :2] > corners.min(axis=0)).all(axis=1)
            if not near.any():
                break
            start, sight = starts[near, None], (ends - starts)[near, None]
            offset, skew = corners - start[..., :2], cross(sight, sides)
            skew[abs(skew) < 1e-9] = 1e-9
            out, along = cross(offset, sides) / skew, cross(offset, sight) / skew
            met = (along >= 0) & (along <= 1) & (out > 0) & (out < 1) & (start[..., 2] + out * sight[..., 2] < top)
            found[near] = np.maximum(found[near], weight * met.any(axis=1))
    return found.reshape(eyes.shape[:2])


def upstaged(cast: Cast, subject: int, eyes: np.ndarray) -> np.ndarray:
    """How far another actor's head or shoulders cover the subject's face."""
    face, found = cast.faces[:, subject, None], np.zeros(eyes.shape[:2])
    sight = eyes - face
    reach = np.maximum((sight[..., :2] ** 2).sum(axis=-1), 1e-9)
    for other in set(range(len(cast.heights))) - {subject}:
        offset, skull = cast.faces[:, other, None] - face, cast.skulls[other]
        out = (offset * sight)[..., :2].sum(axis=-1) / reach
        above = (out * sight[..., 2] - offset[..., 2]) / skull
        radius = skull * np.interp(above, (-1.4, -0.7, 0.7, 1.2), (1.7, 1.05, 1.05, -0.3))
        gap = abs(cross(offset, sight)) / np.sqrt(reach) - radius
        found = np.maximum(found, np.interp(gap, (0, 0.05), (1, 0)) * ((out > 0) & (out < 1)))
    return found


def in_obstacle(eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    found = np.zeros(eyes.shape[:2], dtype=bool)
    for obstacle in obstacles:
        low = eyes[..., 2] < obstacle.height + ELBOW_ROOM
        found[low] |= shapely.contains_xy(grown(obstacle.outline, ELBOW_ROOM), *eyes[low].T[:2])
    return found


def in_body(cast: Cast, subjects: list[int], eyes: np.ndarray) -> np.ndarray:
    """A wide lens may come nearer to its own subject than to anyone else."""
    room = np.full(len(cast.heights), 0.25 + ELBOW_ROOM)
    room[subjects] = ELBOW_ROOM
    offset = eyes[:, :, None] - cast.crowns[:, None]
    return ((np.hypot(offset[..., 0], offset[..., 1]) < room) & (offset[..., 2] < ELBOW_ROOM)).any(axis=-1)


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Seen from above: positive where `b` points to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


@lru_cache(maxsize=1024)
def grown(outline: shapely.Geometry, margin: float) -> shapely.Geometry:
    wider = outline.buffer(margin, join_style="mitre").simplify(0.03)
    shapely.prepare(wider)
    return wider


@lru_cache(maxsize=1024)
def _sides(outline: shapely.Geometry, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """Where each side of an outline starts, and its vector."""
    rings = shapely.get_rings(shapely.get_parts(grown(outline, margin)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    within = ring[1:] == ring[:-1]
    return corners[:-1][within], np.diff(corners, axis=0)[within]
