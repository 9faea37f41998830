"""Faces that are level enough to stand on, and how high they are over any point."""

import numpy as np
import shapely

from ..maths.curves import on_floor
from .clearance import CLEARANCE


def uprightness(triangles: np.ndarray) -> np.ndarray:
    """The z of each triangle's unit normal: 1 faces up, and -1 down."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return normals[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-18)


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


class Underfoot:
    """The faces of one level. Where it has none, the ground is at `z`."""

    def __init__(self, faces: np.ndarray, z: float) -> None:
        self.z = z
        self.is_flat = not len(faces) or bool(abs(faces[..., 2] - z).max() < 1e-5)
        self._faces = faces[:0] if self.is_flat else faces
        low, high = self._faces.min(axis=1), self._faces.max(axis=1)
        self._tree = shapely.STRtree(shapely.box(low[:, 0], low[:, 1], high[:, 0], high[:, 1]))

    def heights(self, points: np.ndarray) -> np.ndarray:
        """For points x + iy, in an array of any shape."""
        if self.is_flat:
            return np.full(points.shape, self.z)
        flat, highest = points.ravel(), np.full(points.size, np.nan)
        which, faces = self._tree.query(shapely.points(flat.real, flat.imag))
        found = heights_over(self._faces[faces], flat[which])
        np.fmax.at(highest, which, np.where(found <= self.z + CLEARANCE.step, found, np.nan))
        return np.nan_to_num(highest, nan=self.z).reshape(points.shape)

    def height(self, point: complex) -> float:
        return float(self.heights(np.array([point]))[0])


BARE_FLOOR = Underfoot(np.zeros((0, 3, 3)), 0.0)
