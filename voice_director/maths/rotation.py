"""Unit quaternions as arrays whose last axis is w, x, y, z. Everything broadcasts."""

import numpy as np
from numpy.typing import ArrayLike

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
X, Y, Z = np.eye(3)
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)  # Summing along so short an axis is several times slower.


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """As `np.cross`, which spends longer on checking its arguments than on a clip's worth of vectors."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    product = np.empty((*x.shape, 3))
    product[..., 0], product[..., 1], product[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return product


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(length(vectors), 1e-12)[..., None]


def about(axis: ArrayLike, radians: ArrayLike) -> np.ndarray:
    half = np.asarray(radians, dtype=float) / 2
    vector = np.sin(half)[..., None] * axis
    q = np.empty((*vector.shape[:-1], 4))
    q[..., 0], q[..., 1:] = np.cos(half), vector
    return q


def multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The rotation that does `b`, then `a`."""
    (a0, a1), (b0, b1) = _halves(a), _halves(b)
    first = a0 * b0 - a1 * b1.conj()
    product = np.empty((*first.shape, 2), complex)
    product[..., 0], product[..., 1] = first, a0 * b1 + a1 * b0.conj()
    return product.view(float)


def inverse(q: np.ndarray) -> np.ndarray:
    return q * _CONJUGATE


def rotate(q: np.ndarray, vectors: ArrayLike) -> np.ndarray:
    vectors = np.asarray(vectors)
    w, x, y, z = q[..., 0], q[..., 1], q[..., 2], q[..., 3]
    vx, vy, vz = vectors[..., 0], vectors[..., 1], vectors[..., 2]
    tx, ty, tz = y * vz - z * vy, z * vx - x * vz, x * vy - y * vx
    rotated = np.empty((*tx.shape, 3))
    rotated[..., 0] = w * tx + y * tz - z * ty
    rotated[..., 1] = w * ty + z * tx - x * tz
    rotated[..., 2] = w * tz + x * ty - y * tx
    rotated *= 2
    rotated += vectors
    return rotated


def _halves(q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A quaternion is two complex numbers, w + xi and y + zi. So a product takes 8 array operations, and not 28."""
    pairs = np.ascontiguousarray(q, dtype=float).view(complex)
    return pairs[..., 0], pairs[..., 1]


def between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The shortest rotation that takes direction `a` to direction `b`. They must not be opposite."""
    a, b = unit(a), unit(b)
    return unit(np.concatenate([1 + dot(a, b)[..., None], cross(a, b)], axis=-1))


def mix(a: np.ndarray, b: np.ndarray, share: ArrayLike) -> np.ndarray:
    """Normalised linear blend along the shorter way; `share` is that of `b`."""
    near = np.where(dot(a, b)[..., None] < 0, -b, b)
    return unit(a + (near - a) * np.asarray(share)[..., None])


def continuous(q: np.ndarray) -> np.ndarray:
    """The same rotations along the first axis, signed so that w starts positive and neighbours never flip."""
    flips = np.concatenate([q[:1, ..., 0], dot(q[1:], q[:-1])]) < 0
    return q * np.where(np.logical_xor.accumulate(flips), -1.0, 1.0)[..., None]


def heading(q: np.ndarray) -> np.ndarray:
    """Radians turned to the left, unwrapped along the first axis. Read from the X axis, so bowing does not upset it."""
    w, x, y, z = (q[..., i] for i in range(4))
    angles = np.arctan2(x * y + w * z, 0.5 - y * y - z * z)
    angles[1:] -= 2 * np.pi * np.rint((angles[1:] - angles[:-1]) / (2 * np.pi)).cumsum(axis=0)
    return angles


def from_axes(x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The rotation that takes Z to direction `z`, and X as near as it can to `x`."""
    z = unit(z)
    y = unit(cross(z, x))
    x = cross(y, z)
    xx, xy, xz, yx, yy, yz, zx, zy, zz = (
        axis[..., i] for axis in (x, y, np.broadcast_to(z, y.shape)) for i in range(3)
    )
    # Each row is the answer times one of its own components; the largest is the well-conditioned one.
    rows = np.array(
        [
            [1 + xx + yy + zz, yz - zy, zx - xz, xy - yx],
            [yz - zy, 1 + xx - yy - zz, xy + yx, zx + xz],
            [zx - xz, xy + yx, 1 - xx + yy - zz, yz + zy],
            [xy - yx, zx + xz, yz + zy, 1 - xx - yy + zz],
        ]
    )
    rows = rows.reshape(4, 4, -1)
    best = rows.diagonal().argmax(axis=-1)
    return unit(rows[best, :, np.arange(len(best))]).reshape(*y.shape[:-1], 4)
