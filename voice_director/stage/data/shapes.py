"""Smooth closed surfaces from a few cross-sections, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...maths.rotation import X, Y, unit


@dataclass(frozen=True, eq=False)
class Shape:
    points: np.ndarray  # (points, 3)
    faces: list[list[int]]  # anticlockwise from outside

    def mirrored(self) -> "Shape":
        return Shape(self.points * (-1, 1, 1), [face[::-1] for face in self.faces])


def smoothed(rows: ArrayLike, steps: int) -> np.ndarray:
    """A cubic curve through rows that begin with x, y, z, in `steps` pieces from each to the next."""
    rows = np.asarray(rows, dtype=float)
    spans = np.linalg.norm(np.diff(rows[:, :3], axis=0), axis=1)
    slopes = np.gradient(rows, np.append(0, spans.cumsum()), axis=0)
    u = (np.arange(steps) / steps)[:, None, None]
    rise, leaving, arriving = np.diff(rows, axis=0), slopes[:-1] * spans[:, None], slopes[1:] * spans[:, None]
    curve = rows[:-1] + u * (leaving + u * (3 * rise - 2 * leaving - arriving + u * (leaving + arriving - 2 * rise)))
    return np.vstack([*curve.swapaxes(0, 1), rows[-1]])


def loft(
    rows: ArrayLike,
    u: np.ndarray = X,
    v: np.ndarray | None = Y,
    *,
    sides: int = 16,
    steps: int = 2,
    domes: tuple[float, float] = (0.5, 0.5),
    squareness: float = 2,
) -> Shape:
    """A skin over sections given as x, y, z, radius along `u`, radius along `v`.

    With `v=None` the sections turn with the path. Each end is a dome, as high as that share of its smaller radius.
    A section is an ellipse at squareness 2, and nearer a rectangle above it.
    """
    sections = smoothed(rows, steps)
    centres, radii = sections[:, :3], sections[:, 3:]
    along = unit(np.gradient(centres, axis=0))
    if v is None:
        second = unit(np.cross(along, u))
        first = np.cross(second, along)
    else:
        first, second = np.broadcast_to(u, along.shape), np.broadcast_to(v, along.shape)
    outline = section(np.arange(sides) * 2 * np.pi / sides, squareness)
    rings = centres[:, None] + (outline * radii[:, None]) @ np.stack([first, second], axis=1)
    rise = np.linspace(0, np.pi / 2, max(sides // 4, 2) + 1)[1:, None, None]
    start, end = (
        centres[i] + (rings[i] - centres[i]) * np.cos(rise) + way * along[i] * radii[i].min() * dome * np.sin(rise)
        for i, way, dome in ((0, -1, domes[0]), (-1, 1, domes[1]))
    )
    return skin(np.concatenate([start[::-1], rings, end]))


def section(angles: np.ndarray, squareness: float) -> np.ndarray:
    """Points (..., 2) of a superellipse with radii of 1."""
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return circle / (abs(circle) ** squareness).sum(axis=-1, keepdims=True) ** (1 / squareness)


def ball(centre: ArrayLike, radii: ArrayLike, sides: int = 16) -> Shape:
    """An ellipsoid with its poles along Y."""
    around, down = np.meshgrid(np.arange(sides) * 2 * np.pi / sides, np.linspace(0, np.pi, sides // 2 + 1))
    sphere = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], axis=-1)
    return skin(np.asarray(centre) + sphere * np.asarray(radii))


def block(centre: ArrayLike, halves: ArrayLike) -> Shape:
    corners = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    return Shape(corners * np.asarray(halves) + np.asarray(centre), faces)


def turned(profile: ArrayLike, sides: int = 24) -> Shape:
    """As from a lathe: rows of radius and z, which start and end on the axis."""
    angles = np.arange(sides) * 2 * np.pi / sides
    radius, z = np.asarray(profile, dtype=float).T[..., None]
    return skin(np.stack([radius * np.cos(angles), radius * np.sin(angles), z.repeat(sides, axis=1)], axis=-1))


def skin(rings: np.ndarray) -> Shape:
    """Closes a surface over (rings, sides, 3). The first and the last ring each become one point."""
    grid = np.arange((len(rings) - 2) * rings.shape[1]).reshape(-1, rings.shape[1])
    points = np.vstack([*rings[1:-1], rings[0].mean(axis=0), rings[-1].mean(axis=0)])
    beside = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], axis=-1).reshape(-1, 4)
    start = np.column_stack([beside[0], grid[0], np.full_like(grid[0], grid.size)])
    end = np.column_stack([grid[-1], beside[-1], np.full_like(grid[0], grid.size + 1)])
    volume = np.linalg.det(points[np.vstack([quads[:, :3], quads[:, [0, 2, 3]], start, end])]).sum()
    way = 1 if volume > 0 else -1
    return Shape(points, [face for faces in (quads, start, end) for face in faces[:, ::way].tolist()])
