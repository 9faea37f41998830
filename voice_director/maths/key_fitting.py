"""Few keys that keep sampled curves within a tolerance. Between keys a curve is a cubic Hermite one.

Arrays are (curves, frames), because numpy is slow along a short last axis, and slopes are per frame. Every curve has a
key on its first and its last frame, so that curves can be laid end to end and worked on as one.
"""

from typing import Any

import numpy as np

STILL = 1e-7  # A step from one frame to the next that is smaller than this is a hold.


def slopes_of(values: np.ndarray) -> np.ndarray:
    """Central differences, but flat wherever a hold begins or ends, so that a hold takes two keys."""
    steps = np.zeros((len(values), values.shape[1] + 1))
    steps[:, 1:-1] = values[:, 1:] - values[:, :-1]
    steps[:, 0], steps[:, -1] = steps[:, 1], steps[:, -2]
    moves = abs(steps) >= STILL
    return (steps[:, :-1] + steps[:, 1:]) / 2 * (moves[:, :-1] & moves[:, 1:])


def fit_keys(values: np.ndarray, slopes: np.ndarray, tolerance: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Which frames to key, starting from those `given`: one row of flags that all curves share, or a row for each.

    Each pass makes a key of the worst frame of every span that is still out of tolerance.
    """
    keyed = given.copy()
    keyed[:, 0] = keyed[:, -1] = True
    if not keyed.size:
        return keyed
    is_key = keyed.reshape(-1)
    strictness = 1 / np.maximum(tolerance, 1e-12)
    values, slopes, strictness = (each.reshape(-1, is_key.size) for each in (values, slopes, strictness))
    frames = (~is_key).nonzero()[0]
    while frames.size:
        keys = is_key.nonzero()[0]
        following = keys.searchsorted(frames)
        left, right = keys[following - 1], keys[following]
        span = right - left
        rise, leaving, arriving = _weights((frames - left) / span, span)
        start = values.take(left, 1)
        error = start - values.take(frames, 1)
        error += rise * (values.take(right, 1) - start)
        error += leaving * slopes.take(left, 1)
        error += arriving * slopes.take(right, 1)
        error *= strictness.take(frames, 1)
        error = np.maximum.reduce(abs(error))
        worst = np.zeros(len(keys))
        np.maximum.at(worst, following, error)
        worst = worst[following]
        astray, is_worst = worst > 1, error == worst
        is_key[frames[astray & is_worst]] = True
        frames = frames[astray > is_worst]
    return keyed


def played(
    values: np.ndarray, slopes: np.ndarray, keyed: np.ndarray, where: Any = True
) -> tuple[np.ndarray, np.ndarray]:
    """The values and slopes that the keys alone give, each curve having its own. Frames outside `where` keep theirs."""
    shape, values, slopes = values.shape, values.flatten(), slopes.flatten()
    keys, frames = np.flatnonzero(keyed), np.flatnonzero(where & ~keyed)
    following = keys.searchsorted(frames)
    left, right = keys[following - 1], keys[following]
    ends = values[left], values[right], slopes[left], slopes[right]
    values[frames], slopes[frames] = between_keys(*ends, right - left, frames - left)
    return values.reshape(shape), slopes.reshape(shape)


def between_keys(start: Any, end: Any, leaving: Any, arriving: Any, span: Any, along: Any) -> tuple[Any, Any]:
    """The value and the slope `along` frames into a span, from the values and the slopes of its two keys."""
    u, climb = along / span, end - start
    rise, out, into = _weights(u, span)
    slope = (1 - u) * (6 * u * climb / span + (1 - 3 * u) * leaving) + u * (3 * u - 2) * arriving
    return start + rise * climb + out * leaving + into * arriving, slope


def _weights(u: Any, span: Any) -> tuple[Any, Any, Any]:
    """What the rise to the next key, the slope leaving and the slope arriving count for, a share `u` along a span."""
    rest = 1 - u
    bow = u * rest
    return u * (u + 2 * bow), bow * span * rest, bow * span * -u
