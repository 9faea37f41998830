"""Filters over evenly spaced samples. Time is always the first axis."""

from functools import lru_cache

import numpy as np


def smooth(values: np.ndarray, reach: float) -> np.ndarray:
    """A bell-weighted mean over `reach` samples either way. It keeps the first and last values, and steady slopes."""
    reach = round(reach)
    padded = np.asarray(values, dtype=float)
    while (lacking := reach - (len(padded) - len(values)) // 2) and len(padded) > 1:
        step = min(lacking, len(padded) - 1)
        before, after = 2 * padded[0] - padded[step:0:-1], 2 * padded[-1] - padded[-2 : -step - 2 : -1]
        padded = np.concatenate([before, padded, after])
    return _bell_mean(padded, reach) if len(values) > 1 else padded.copy()


def median(values: np.ndarray, reach: float) -> np.ndarray:
    windows = _windows(_held(values, round(reach)), round(reach))
    if len(windows) != 5:
        blocks = (windows[:, at : at + 256] for at in range(0, len(values), 256))  # Sorting copies every window.
        return np.concatenate([np.sort(block, axis=0)[round(reach)].copy() for block in blocks])
    # Capture at 120 fps comes to five, whose middle one is found far sooner than they are sorted.
    a, b, c, d, e = windows
    low, high = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))


def least(values: np.ndarray, reach: float) -> np.ndarray:
    return _windows(_held(values, round(reach)), round(reach)).min(axis=0)


def envelope(values: np.ndarray, reach: float) -> np.ndarray:
    """A smooth curve that is nowhere below `values`."""
    reach = round(reach)
    return _bell_mean(_held(_windows(_held(values, reach), reach).max(axis=0), reach), reach)


def middle(values: np.ndarray) -> np.ndarray:
    """`np.median` along time, at a fifth of its cost for a few samples."""
    ordered = np.sort(values, axis=0)
    return (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2


def _held(values: np.ndarray, reach: int) -> np.ndarray:
    return values.take(np.arange(-reach, len(values) + reach), axis=0, mode="clip")


def _windows(padded: np.ndarray, reach: int) -> np.ndarray:
    """A view of the curve at each shift from `-reach` to `reach`, along a new first axis."""
    padded = np.ascontiguousarray(padded)
    shape = 2 * reach + 1, len(padded) - 2 * reach, *padded.shape[1:]
    return np.ndarray(shape, padded.dtype, padded, strides=(padded.strides[0], *padded.strides))


def _bell_mean(padded: np.ndarray, reach: int) -> np.ndarray:
    return np.einsum("i,i...->...", _bell(reach), _windows(padded, reach))


@lru_cache(maxsize=128)
def _bell(reach: int) -> np.ndarray:
    weights = np.hanning(2 * reach + 3)[1:-1]
    return weights / weights.sum()


def ease(values: np.ndarray, low: float = 0, high: float = 1) -> np.ndarray:
    """Rises smoothly from 0 at `low` to 1 at `high`."""
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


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


def spans(mask: np.ndarray) -> list[slice]:
    """Each unbroken run of true samples."""
    padded = np.concatenate([[False], mask, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
