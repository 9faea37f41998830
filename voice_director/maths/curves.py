"""Small tools for curves over frames, and for the floor, where a point is the complex number x + iy."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def ahead(heading: Any) -> Any:
    """The unit vector that a heading faces."""
    return -1j * np.exp(1j * heading)


def heading_of(vector: complex, near: float = 0) -> float:
    """The heading along a vector, within half a turn of `near`."""
    return near + float(np.angle(vector / ahead(near)))


def on_floor(rows: np.ndarray) -> Any:
    return rows[..., 0] + 1j * rows[..., 1]


def placed(points: np.ndarray, root: np.ndarray) -> np.ndarray:
    """Root-space rows that start with x and y, with those two in world space. The root broadcasts over them."""
    flat = on_floor(points) * np.exp(1j * root[..., 2]) + on_floor(root)
    world = points.copy()
    world[..., 0], world[..., 1] = flat.real, flat.imag
    return world


def ease(share: ArrayLike) -> np.ndarray:
    u = clamp(share, 0, 1)
    return u * u * (3 - 2 * u)


def ease_between(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """Rises smoothly from 0 at `low` to 1 at `high`."""
    return ease((values - low) / (high - low))


def clamp(values: Any, low: Any, high: Any) -> np.ndarray:
    """As `np.clip`, which takes four times as long on arrays this small."""
    return np.minimum(np.maximum(values, low), high)


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Of vectors with three parts."""
    squares = vectors * vectors
    return np.sqrt(squares[..., 0] + squares[..., 1] + squares[..., 2])


def slope(values: np.ndarray) -> np.ndarray:
    """The change from one sample to the next, as `np.gradient` has it along the first axis."""
    change = np.empty_like(values)
    change[1:-1], change[0], change[-1] = (values[2:] - values[:-2]) / 2, values[1] - values[0], values[-1] - values[-2]
    return change


def rejoin(new: np.ndarray, past: np.ndarray, frames: float) -> np.ndarray:
    """`new`, which starts on the last frame of `past`, bent so as to leave from its value and at its speed."""
    span = max(min(frames, len(new) - 1), 1)
    fading, swerving = _rejoining(len(new), span)
    return new + (past[-1] - new[0]) * fading + ((past[-1] - past[-2]) - (new[1] - new[0])) * swerving


@lru_cache(maxsize=4)
def _rejoining(count: int, span: float) -> tuple[np.ndarray, np.ndarray]:
    u = np.minimum(np.arange(count) / span, 1)
    return 1 - ease(u), span * u * (1 - u) ** 2


def runs(flags: np.ndarray) -> list[tuple[int, int]]:
    """Start and end (exclusive) of each stretch of True."""
    padded = np.zeros(len(flags) + 2, dtype=bool)
    padded[1:-1] = flags
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def spans(flags: np.ndarray) -> list[slice]:
    """The `runs`, to index with."""
    return [slice(*run) for run in runs(flags)]


def middle(values: np.ndarray) -> np.ndarray:
    """`np.median` along time, at a fifth of its cost for a few samples."""
    ordered = np.sort(values, axis=0)
    return (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def sample(values: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Linear interpolation at fractional sample numbers."""
    before = np.minimum(np.maximum(at.astype(int), 0), len(values) - 2)
    share = (at - before).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[before + 1] * share


def bridge(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Keeps the `known` samples, eases from one to the next between them, and holds beyond them."""
    where = np.flatnonzero(known)
    if len(where) < 2:
        return np.zeros_like(values) + values[where].sum(axis=0)
    at = np.interp(np.arange(len(values)), where, np.arange(len(where)))
    return sample(values[where], np.floor(at) + ease(at % 1))
