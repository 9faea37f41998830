"""Filters over evenly spaced samples. Time is always the first axis."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def _windows(values: np.ndarray, reach: int) -> np.ndarray:
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    return sliding_window_view(padded, 2 * reach + 1, axis=0)


def smooth(values: np.ndarray, reach: float) -> np.ndarray:
    """A bell-weighted mean over `reach` samples either way. It keeps the first and last values, and steady slopes."""
    reach = round(reach)
    weights = np.hanning(2 * reach + 3)[1:-1]
    padding = [(reach, reach)] + [(0, 0)] * (values.ndim - 1)
    padded = np.pad(values.astype(float), padding, mode="reflect", reflect_type="odd")
    return sliding_window_view(padded, 2 * reach + 1, axis=0) @ (weights / weights.sum())


def median(values: np.ndarray, reach: float) -> np.ndarray:
    return np.sort(_windows(values, round(reach)), axis=-1)[..., round(reach)]


def least(values: np.ndarray, reach: float) -> np.ndarray:
    return _windows(values, round(reach)).min(axis=-1)


def envelope(values: np.ndarray, reach: float) -> np.ndarray:
    """A smooth curve that is nowhere below `values`."""
    weights = np.hanning(2 * round(reach) + 3)[1:-1]
    return _windows(_windows(values, round(reach)).max(axis=-1), round(reach)) @ (weights / weights.sum())


def ease(values: np.ndarray, low: float = 0, high: float = 1) -> np.ndarray:
    """Rises smoothly from 0 at `low` to 1 at `high`."""
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def sample(values: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Linear interpolation at fractional sample numbers."""
    before = np.clip(at.astype(int), 0, len(values) - 2)
    share = (at - before).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[before + 1] * share


def bridge(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Keeps the `known` samples, eases from one to the next between them, and holds beyond them."""
    where = np.flatnonzero(known)
    if len(where) < 2:
        return np.zeros_like(values) + values[where].sum(axis=0)
    at = np.interp(np.arange(len(values)), where, np.arange(len(where)))
    return sample(values[where], np.floor(at) + ease(at % 1))


def spans(mask: np.ndarray) -> list[slice]:
    """Each unbroken run of true samples."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(int(start), int(stop)) for start, stop in edges.reshape(-1, 2)]
