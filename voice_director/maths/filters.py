"""Filters over evenly spaced samples, with no lag. Time is the first axis, and `reach` is in samples either way.

A direction runs dozens of these on a hundred samples each, so what is the same from call to call is kept.
"""

from functools import lru_cache
from typing import Literal

import numpy as np

# How a signal goes on beyond its ends. "even" mirrors it. "odd" also turns it over, which keeps end values and slopes.
Ends = Literal["held", "even", "odd"]


def smoothed(values: np.ndarray, reach: float, ends: Ends = "held") -> np.ndarray:
    """A bell-shaped average."""
    return _filtered(values, bell(2 * round(reach) + 1), ends)


def blurred(values: np.ndarray, sigma: float, ends: Ends = "odd") -> np.ndarray:
    """A Gaussian blur, `sigma` samples wide."""
    return _filtered(values, _gaussian(sigma), ends)


def despiked(values: np.ndarray, sigma: float) -> np.ndarray:
    """A blur, plus a blur of what that took away: sharp turns go, and rounded ones stay."""
    return _filtered(values, _despiking(sigma), "even")


def greatest(values: np.ndarray, reach: int) -> np.ndarray:
    """The most that the signal is within `reach`."""
    most, width = _padded(values, reach, "held"), 1
    while step := min(width, 2 * reach + 1 - width):
        most, width = np.maximum(most[step:], most[:-step]), width + step
    return most


def envelope(values: np.ndarray, reach: float) -> np.ndarray:
    """A smooth signal that is nowhere below `values`."""
    return smoothed(greatest(values, round(reach)), reach)


def median(values: np.ndarray, reach: float) -> np.ndarray:
    half = round(reach)
    windows = np.moveaxis(
        np.lib.stride_tricks.sliding_window_view(_padded(values, half, "held"), len(values), 0), -1, 1
    )
    if len(windows) != 5:
        blocks = (windows[:, at : at + 256] for at in range(0, len(values), 256))  # Sorting copies every window.
        return np.concatenate([np.sort(block, axis=0)[half].copy() for block in blocks])
    # Capture at 120 fps comes to five, whose middle one is found far sooner than they are sorted.
    a, b, c, d, e = windows
    low, high = np.maximum(np.minimum(a, b), np.minimum(c, d)), np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))


@lru_cache(maxsize=128)
def bell(width: int) -> np.ndarray:
    weights = np.hanning(width + 2)[1:-1]
    return weights / weights.sum()


def _filtered(values: np.ndarray, kernel: np.ndarray, ends: Ends) -> np.ndarray:
    """With half the kernel to spare at each end, all the channels can go as one row."""
    half = len(kernel) // 2
    rows = _padded(values, half, ends).T
    return np.correlate(rows.ravel(), kernel, "same").reshape(rows.shape)[..., half : half + len(values)].T


def _padded(values: np.ndarray, reach: int, ends: Ends) -> np.ndarray:
    """As `np.pad`, which is slow on arrays this small."""
    if ends == "held" or len(values) == 1:
        return values.take(np.arange(-reach, len(values) + reach), axis=0, mode="clip")
    while step := min(reach, len(values) - 1):
        before, after = values[step:0:-1], values[-2 : -step - 2 : -1]
        if ends == "odd":
            before, after = 2 * values[0] - before, 2 * values[-1] - after
        values, reach = np.concatenate([before, values, after]), reach - step
    return values


@lru_cache(maxsize=16)
def _gaussian(sigma: float) -> np.ndarray:
    reach = int(3 * sigma) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return weights / weights.sum()


@lru_cache(maxsize=16)
def _despiking(sigma: float) -> np.ndarray:
    once = _gaussian(sigma)
    return 2 * np.pad(once, len(once) // 2) - np.convolve(once, once)
