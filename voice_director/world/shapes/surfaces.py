"""Faces that are level enough to stand on, and how high they are over any point."""

import numpy as np

from ...maths.curves import on_floor
from ..clearance import CLEARANCE


def uprightness(triangles: np.ndarray) -> np.ndarray:
    """The z of each triangle's unit normal: 1 faces up, and -1 down."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-18)


def plan_areas(triangles: np.ndarray) -> np.ndarray:
    """Each one's area from above, which is negative if it looks down."""
    corners = on_floor(triangles)
    return ((corners[:, 1] - corners[:, 0]).conj() * (corners[:, 2] - corners[:, 0])).imag / 2


def level_faces(triangles: np.ndarray) -> np.ndarray:
    """Whichever way they face: an artist's floor is often upside down."""
    return triangles[abs(uprightness(triangles)) > CLEARANCE.upright]


def heights_over(triangles: np.ndarray, points: np.ndarray | complex) -> np.ndarray:
    """Of each triangle over one point, or each over its own. NaN where it is not over it."""
    corners = on_floor(triangles) - np.asarray(points)[..., None]
    shares = (np.roll(corners, -1, axis=1).conj() * np.roll(corners, -2, axis=1)).imag
    whole = shares.sum(axis=1)
    over = (shares * np.sign(whole)[:, None] >= -1e-9).all(axis=1) & (abs(whole) > 1e-12)
    return np.where(over, (shares * triangles[..., 2]).sum(axis=1) / np.where(over, whole, 1), np.nan)
