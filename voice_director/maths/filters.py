"""Smoothing over evenly spaced samples, with no lag. Time is the first axis.

A direction runs dozens of these on a hundred samples each, so what is the same from call to call is kept.
"""

from functools import lru_cache
from typing import Literal

import numpy as np


def smoothed(values: np.ndarray, reach: float) -> np.ndarray:
    """A bell-shaped average over `reach` samples either way. The ends are taken to be held."""
    half = max(1, round(reach))
    return _filtered(values.T.take(np.arange(-half, len(values) + half), axis=-1, mode="clip"), bell(2 * half + 1))


def greatest(values: np.ndarray, reach: int) -> np.ndarray:
    """The most that the signal is within `reach` samples either way."""
    most, width = values.take(np.arange(-reach, len(values) + reach), axis=0, mode="clip"), 1
    while step := min(width, 2 * reach + 1 - width):
        most, width = np.maximum(most[step:], most[:-step]), width + step
    return most


def envelope(values: np.ndarray, reach: float) -> np.ndarray:
    """A smooth signal that is nowhere below `values`."""
    return smoothed(greatest(values, max(1, round(reach))), reach)


def blurred(values: np.ndarray, sigma: float, ends: Literal["odd", "even"] = "odd") -> np.ndarray:
    """A Gaussian blur of one channel, `sigma` samples wide. Odd ends keep the end points where they are."""
    kernel = _gaussian(sigma)
    reach = len(kernel) // 2
    if reach >= len(values):
        return np.correlate(np.pad(values, reach, "reflect", reflect_type=ends), kernel)
    before, after = values[reach:0:-1], values[: -reach - 2 : -1][1:]
    if ends == "odd":
        before, after = 2 * values[0] - before, 2 * values[-1] - after
    return np.correlate(np.concatenate([before, values, after]), kernel)


def despiked(values: np.ndarray, sigma: float) -> np.ndarray:
    """A blur with even ends, plus a blur of what that took away: sharp turns go, and rounded ones stay."""
    kernel = _despiking(sigma)
    return _filtered(values.T.take(_mirrored(len(values), len(kernel) // 2), axis=-1), kernel)


@lru_cache(maxsize=64)
def bell(width: int) -> np.ndarray:
    weights = np.hanning(width + 2)[1:-1]
    return weights / weights.sum()


def _filtered(padded: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """`padded` has time last, and half the kernel to spare at each end, so all its channels can go as one row."""
    half = len(kernel) // 2
    return np.correlate(padded.ravel(), kernel, "same").reshape(padded.shape)[..., half:-half].T


@lru_cache(maxsize=16)
def _gaussian(sigma: float) -> np.ndarray:
    reach = int(3 * sigma) + 1
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return weights / weights.sum()


@lru_cache(maxsize=16)
def _despiking(sigma: float) -> np.ndarray:
    once = _gaussian(sigma)
    return 2 * np.pad(once, len(once) // 2) - np.convolve(once, once)


@lru_cache(maxsize=4)
def _mirrored(count: int, reach: int) -> np.ndarray:
    period = max(2 * count - 2, 1)
    places = np.arange(-reach, count + reach) % period
    return np.minimum(places, period - places)
