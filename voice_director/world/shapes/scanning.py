"""Triangles as a square of columns sees them: where plumb lines cross them, and upright posts along their sides."""

from typing import NamedTuple

import numpy as np

from ...maths.curves import clamp, on_floor
from ..clearance import CLEARANCE

CELL = 0.1  # metres
_POST_SPACING = CELL / 2


class Square(NamedTuple):
    """So many columns each way. They are numbered along x, and then along y."""

    first: complex  # the middle of the first
    width: int

    def middles(self, columns: np.ndarray) -> np.ndarray:
        rows, along = np.divmod(columns, self.width)
        return self.first + CELL * (along + 1j * rows)

    def columns(self, points: np.ndarray) -> np.ndarray:
        """-1 outside it."""
        local = np.rint((points - self.first) / CELL)
        x, y = local.real.astype(int), local.imag.astype(int)
        return np.where((np.minimum(x, y) >= 0) & (np.maximum(x, y) < self.width), y * self.width + x, -1)


class Crossings(NamedTuple):
    """Where a column's plumb line meets a face."""

    column: np.ndarray
    z: np.ndarray
    face: np.ndarray
    inside: np.ndarray  # If not, it only passes near: down the crack between two boards, say.


class Posts(NamedTuple):
    point: np.ndarray
    low: np.ndarray
    high: np.ndarray
    face: np.ndarray


def normals_of(triangles: np.ndarray) -> np.ndarray:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals / (np.sqrt((normals * normals).sum(axis=1, keepdims=True)) + 1e-30)


def slopes_of(normals: np.ndarray) -> np.ndarray:
    """The way uphill, as long as the rise in a metre."""
    return -on_floor(normals) / normals[..., 2]


def counted_out(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For stretches of so many items, laid end to end: which each item is in, and its place there."""
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) - (counts.cumsum() - counts)[which]


def crossings(triangles: np.ndarray, normals: np.ndarray, square: Square) -> Crossings:
    """Each face is filled row by row. Those that are level, and wider than a column, are taken a little too wide."""
    corners = (on_floor(triangles) - square.first) / CELL
    (left, right), (front, back) = _span(corners.real), _span(corners.imag)
    wide = (abs(normals[:, 2]) > CLEARANCE.upright) & (np.maximum(right - left, back - front) > 1)
    spare = wide * (CLEARANCE.gap / 2 / CELL) + 1e-9
    left, front = (np.maximum(np.ceil(each - spare), 0) for each in (left, front))
    right, back = (np.minimum(np.floor(each + spare), square.width - 1) for each in (right, back))
    met = np.flatnonzero((abs(normals[:, 2]) > 0.02) & (left <= right) & (front <= back))
    which, nth = counted_out((back - front + 1)[met].astype(int))
    face, sides = met[which], np.roll(corners[met], -1, axis=1) - corners[met]
    inward = (1j * sides / (abs(sides) + 1e-30) * np.sign(normals[met, 2:]))[which]
    row = front[face] + nth
    # How far inside each side the row's first column is. That changes by the side's `inward.real` a column.
    depth = ((1j * row[:, None] - corners[face]) * inward.conj()).real
    limit = -(depth + spare[face, None]) / np.where(abs(inward.real) < 1e-12, 1e-12, inward.real)
    begins = np.maximum(np.ceil(_span(np.where(inward.real > -1e-12, limit, -1))[1]), left[face])
    ends = np.minimum(np.floor(_span(np.where(inward.real <= -1e-12, limit, square.width))[0]), right[face])
    line, nth = counted_out(np.maximum(ends - begins + 1, 0).astype(int))
    face, x = face[line], begins[line] + nth
    inside = _span(depth[line] + inward.real[line] * x[:, None])[0] > -1e-9
    offset = (x + 1j * row[line] - corners[face, 0]) * CELL
    z = triangles[face, 0, 2] + (offset * slopes_of(normals[face]).conj()).real
    return Crossings((row[line] * square.width + x).astype(int), z, face, inside)


def posts(triangles: np.ndarray, normals: np.ndarray, square: Square) -> Posts:
    """Of the faces that are too steep to stand on. A small one is a single post."""
    steep = np.flatnonzero(abs(normals[:, 2]) <= CLEARANCE.upright)
    corners, heights = on_floor(triangles[steep]), triangles[steep, :, 2]
    sides = np.roll(corners, -1, axis=1) - corners
    small = _span(abs(sides))[1] < 1.4 * _POST_SPACING
    single = Posts(corners[small].mean(axis=1), *_span(heights[small]), steep[small])
    rows = _rows_of_posts(triangles[steep[~small]], steep[~small], square)
    return Posts(*map(np.concatenate, zip(single, *rows, strict=True)))


def _rows_of_posts(triangles: np.ndarray, faces: np.ndarray, square: Square) -> list[Posts]:
    """One along the side that is longest from above, and one along the other two. Each post leans to the other row."""
    sides = np.diff(on_floor(triangles[:, [0, 1, 2, 0]]), axis=1)
    longest = abs(sides).argmax(axis=1)
    start, end, apex = (triangles[np.arange(len(faces)), (longest + turn) % 3] for turn in range(3))
    run = on_floor(end - start)
    length, peak = abs(run), clamp((on_floor(apex - start) / run).real, 1e-9, 1 - 1e-9)
    middle, reach = square.first + (1 + 1j) * CELL * square.width / 2, 0.71 * CELL * square.width
    nearest = ((middle - on_floor(start)) / run).real
    first, last = (clamp(nearest + way * reach / length, 0, 1) for way in (-1, 1))
    counts = np.ceil((last - first) * length / _POST_SPACING).astype(int) + 1
    which, nth = counted_out(counts)
    share = (first[which] + nth * ((last - first) / np.maximum(counts - 1, 1))[which])[:, None]
    start, end, apex, peak = start[which], end[which], apex[which], peak[which, None]
    long = start + (end - start) * share
    short = np.where(share < peak, start + (apex - start) * share / peak, end + (apex - end) * (1 - share) / (1 - peak))
    across = (short - long)[:, 2] * np.minimum(CELL / (abs(on_floor(short - long)) + 1e-12), 1)
    return [
        Posts(on_floor(row), row[:, 2] + np.minimum(rise, 0), row[:, 2] + np.maximum(rise, 0), faces[which])
        for row, rise in ((long, across), (short, -across))
    ]


def _span(threes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and greatest of each row, far sooner than `min` and `max` along so short an axis."""
    a, b, c = threes.T
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
