"""Whether walls or bodies come between a lens and a face, and whether the lens is inside one.

Eyes are (frames, choices, 3), and each answer is (frames, choices), from 0 for clear to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from ..world.clearance import CLEARANCE
from ..world.pieces.prisms import Land
from ..world.scenery import Obstacle
from .framing import Cast
from .tuning import FRAMING

THROUGH_A_DOORWAY = 0.2
_ALONG = np.linspace(0.2, 1, 5)[:, None, None, None]  # shares of a sight, at which it is tried against hills


@dataclass(frozen=True)
class Doorway(Obstacle):
    """Open, so a camera may pass. But a picture that is taken through it is mostly wall."""


def walled_off(heads: np.ndarray, eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    """`heads` is (frames, 3). A sight that only grazes an obstacle, or goes through a doorway, counts a little."""
    found = np.zeros(eyes.shape[:2])
    for land in (each for each in obstacles if isinstance(each, Land)):
        sight = heads[:, None] + _ALONG * (eyes - heads[:, None])
        found[(sight[..., 2] < land.under(sight)).any(axis=0)] = 1
    if not (about := _about(obstacles, 0.25, eyes, heads)):
        return found
    (x0, y0, z0), (x1, y1, z1) = heads.T.repeat(eyes.shape[1], axis=1), eyes.transpose(2, 0, 1).reshape(3, -1)
    left, right, front, back = np.minimum(x0, x1), np.maximum(x0, x1), np.minimum(y0, y1), np.maximum(y0, y1)
    low, high, sights = np.minimum(z0, z1), np.maximum(z0, z1), np.array([x0, y0, z0, x1 - x0, y1 - y0, z1 - z0])
    reciprocals = 1 / np.where(abs(sights[3:]) < 1e-9, 1e-9, sights[3:])
    for obstacle in about:
        near = None  # Those that miss the wider margin miss the other.
        for margin, weight in (
            ((0.04, THROUGH_A_DOORWAY),) if isinstance(obstacle, Doorway) else ((0.25, 0.06), (0.04, 1))
        ):
            (west, south, east, north), top = _bounds(obstacle.outline, margin), obstacle.height + margin
            if near is None:
                level = (low < top) & (high > obstacle.base)
                near = (level & (left < east) & (front < north) & (right > west) & (back > south)).nonzero()[0]
            near = near[found.flat[near] < 1]
            if near.size > 40:  # Most of those pass beside its box, or over it.
                box = np.array([[west, south, obstacle.base], [east, north, top]])[..., None]
                a, b = (box - sights[:3].take(near, axis=1)) * reciprocals.take(near, axis=1)
                near = near[np.minimum(a, b).max(axis=0, initial=0) <= np.maximum(a, b).min(axis=0, initial=1)]
            if not near.size:
                break
            x, y, z, dx, dy, dz = sights.take(near, axis=1)
            through = _through_underside(obstacle, x, y, z, dx, dy, dz)
            corner_x, corner_y, side_x, side_y = _sides(obstacle.outline, margin)
            x, y, skew = corner_x - x, corner_y - y, dx * side_y - dy * side_x
            skew[abs(skew) < 1e-9] = 1e-9
            out, along = (x * side_y - y * side_x) / skew, (x * dy - y * dx) / skew
            crossed, there = (along >= 0) & (along <= 1) & (out > 0) & (out < 1), z + out * dz
            met = near[through | (crossed & (there < top) & (there > obstacle.base)).any(axis=0)]
            found.flat[met] = np.maximum(found.flat[met], weight)
    return found


def _through_underside(obstacle: Obstacle, *sights: np.ndarray) -> np.ndarray:
    x, y, z, dx, dy, dz = sights
    through = (z < obstacle.base) != (z + dz < obstacle.base)
    if through.any():
        out = (obstacle.base - z[through]) / dz[through]
        x, y = x[through] + out * dx[through], y[through] + out * dy[through]
        through[through.nonzero()] = shapely.contains_xy(grown(obstacle.outline, 0.04), x, y)
    return through


def ceilings(places: np.ndarray, ground: float, obstacles: Sequence[Obstacle]) -> np.ndarray:
    """For each (x, y), the z of the lowest thing overhead, or infinity."""
    found = np.full(len(places), np.inf)
    for obstacle in (each for each in solids(obstacles) if each.base >= ground + CLEARANCE.overhead):
        under = shapely.contains_xy(grown(obstacle.outline, FRAMING.elbow_room), *places.T)
        found[under] = np.minimum(found[under], obstacle.base)
    return found


def tripod_heights(
    places: np.ndarray, ground: float, asked: str | None, stature: float, obstacles: Sequence[Obstacle]
) -> np.ndarray:
    """For each (x, y), the z of a lens there: as asked, or at the eyes of someone so tall, and under any ceiling."""
    wanted = ground + FRAMING.tripods.get(asked or "", 0.92 * stature)
    return np.minimum(wanted, ceilings(places, ground, obstacles) - 1.5 * FRAMING.head_room)


def upstaged(cast: Cast, subject: int, eyes: np.ndarray) -> np.ndarray:
    """How far another actor's head or shoulders cover the subject's face."""
    face, found = cast.faces[:, subject], np.zeros(eyes.shape[:2])
    dx, dy, dz = (eyes[..., axis] - face[:, axis, None] for axis in range(3))
    reach = np.maximum(dx * dx + dy * dy, 1e-9)
    # Everyone else at once, as (others, frames, choices); then only those who are nearly in line.
    x, y, z = (cast.faces - face[:, None]).T[..., None]
    out, aside = (x * dx + y * dy) / reach, abs(x * dy - y * dx) / np.sqrt(reach)
    other, frame, choice = ((out > 0) & (out < 1) & (aside < 1.7 * cast.skulls[:, None, None] + 0.05)).nonzero()
    if other.size:
        skull = cast.skulls[other]
        above = (out[other, frame, choice] * dz[frame, choice] - z[other, frame, 0]) / skull
        gap = aside[other, frame, choice] - skull * np.interp(above, (-1.4, -0.7, 0.7, 1.2), (1.7, 1.05, 1.05, -0.3))
        np.maximum.at(found.reshape(-1), frame * found.shape[1] + choice, np.interp(gap, (0, 0.05), (1, 0)))
    return found


def solids(obstacles: Sequence[Obstacle]) -> list[Obstacle]:
    return [each for each in obstacles if not isinstance(each, Doorway | Land)]


def in_obstacle(eyes: np.ndarray, obstacles: Sequence[Obstacle]) -> np.ndarray:
    found, (x, y, z) = np.zeros(eyes.shape[:2], dtype=bool), eyes.transpose(2, 0, 1)
    for land in (each for each in obstacles if isinstance(each, Land)):
        found |= z < land.under(eyes) + FRAMING.head_room
    for obstacle in _about(solids(obstacles), FRAMING.elbow_room, eyes):
        west, south, east, north = _bounds(obstacle.outline, FRAMING.elbow_room)
        near = (z < obstacle.height + FRAMING.elbow_room) & (x >= west) & (x <= east) & (y >= south) & (y <= north)
        near &= z > obstacle.base - FRAMING.head_room
        if near.any():
            found[near] |= shapely.contains_xy(grown(obstacle.outline, FRAMING.elbow_room), x[near], y[near])
    return found


def in_body(cast: Cast, subjects: list[int], eyes: np.ndarray) -> np.ndarray:
    """A wide lens may come nearer to its own subject than to anyone else."""
    room = np.full((len(cast.heights), 1, 1), 0.25 + FRAMING.elbow_room)
    room[subjects] = FRAMING.elbow_room
    x, y, z = (eyes[..., axis] - crowns[..., None] for axis, crowns in enumerate(cast.crowns.T))
    return ((x * x + y * y < room * room) & (z < FRAMING.elbow_room)).any(axis=0)


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Seen from above: positive where `b` points to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


@lru_cache(maxsize=4096)
def grown(outline: shapely.Geometry, margin: float) -> shapely.Geometry:
    wider = outline.buffer(margin, join_style="mitre").simplify(0.03)
    shapely.prepare(wider)
    return wider


def _about(obstacles: Sequence[Obstacle], margin: float, *points: np.ndarray) -> list[Obstacle]:
    """Those that come within the margin of the box round the points."""
    if not obstacles:
        return []
    left, front, low = (float(min(each[..., axis].min() for each in points)) for axis in range(3))
    right, back, high = (float(max(each[..., axis].max() for each in points)) for axis in range(3))
    level = (each for each in obstacles if low < each.height + margin and high > each.base - margin)
    boxes = ((each, *_bounds(each.outline, margin)) for each in level if not isinstance(each, Land))
    return [each for each, w, s, e, n in boxes if left <= e and right >= w and front <= n and back >= s]


@lru_cache(maxsize=4096)
def _bounds(outline: shapely.Geometry, margin: float) -> tuple[float, float, float, float]:
    return grown(outline, margin).bounds


@lru_cache(maxsize=4096)
def _sides(outline: shapely.Geometry, margin: float) -> np.ndarray:
    """(4, sides, 1): the x and y at which each side of an outline starts, and those of its vector."""
    rings = shapely.get_rings(shapely.get_parts(grown(outline, margin)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    return np.hstack([corners[:-1], np.diff(corners, axis=0)])[ring[1:] == ring[:-1]].T[..., None]
