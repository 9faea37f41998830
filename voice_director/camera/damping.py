"""The camera operator's hands: how a signal over frames is joined to the past, and held still."""

from collections.abc import Callable

import numpy as np

from ..maths.filters import greatest
from .tuning import FOLLOWING


def joined(ideal: np.ndarray, value: np.ndarray, velocity: np.ndarray, frames: float) -> np.ndarray:
    """Leaves `value` at `velocity` on the first frame, and is `ideal` from `frames` later."""
    if len(ideal) == 1:
        return value[None]
    u = np.minimum(np.arange(len(ideal)) / frames, 1)[:, None]
    gap, drift = value - ideal[0], (velocity - (ideal[1] - ideal[0])) * frames
    return ideal + (1 - u) ** 2 * (gap * (1 + 2 * u) + drift * u)


def held(
    ideal: np.ndarray,
    value: np.ndarray,
    velocity: np.ndarray,
    serves: Callable[[np.ndarray], np.ndarray],
    fps: float,
    moving_for: int = 0,
) -> np.ndarray:
    """Stays at `value` while it serves, then follows `ideal` until that comes to rest, and so on.

    `serves` says on which frames a fixed value would do. `moving_for` forces a first move of that many frames.
    """
    resting: np.ndarray | None = None
    result, now = value[None].repeat(len(ideal), axis=0), 0
    while now < len(ideal) - 1:
        failing = now
        if not moving_for and abs(velocity).max() * fps < FOLLOWING.at_rest / 4:
            failures = np.flatnonzero(~serves(value)[now:])
            if not failures.size:
                break
            failing = now + int(failures[0])
            now = max(now, failing - round(FOLLOWING.anticipation * fps))
        frames = moving_for or max(1, round(FOLLOWING.catch_up * fps))
        earliest = max(failing, now + frames)
        resting = _resting(ideal, fps) if resting is None else resting
        rests = np.flatnonzero(resting[earliest:])
        stop = earliest + int(rests[0]) if rests.size else len(ideal) - 1
        result[now : stop + 1] = joined(ideal[now : stop + 1], value, velocity, frames)
        value, velocity, now, moving_for = result[stop].copy(), np.zeros_like(velocity), stop, 0
        result[stop:] = value
    return result


def _resting(ideal: np.ndarray, fps: float) -> np.ndarray:
    """For each frame, whether it stays still for the next second."""
    half, speed = max(1, round(fps / 2)), np.zeros(len(ideal))
    speed[:-1] = abs(ideal[1:] - ideal[:-1]).max(axis=1) * fps
    return greatest(speed, half).take(np.arange(len(ideal)) + half, mode="clip") < FOLLOWING.at_rest
