"""Keys, each a time and then a value, sampled at any times. They are joined linearly, and hold before and after."""

from collections.abc import Sequence

import numpy as np

from . import rotation

Keys = Sequence[Sequence[float]]


def places_at(keys: Keys, seconds: np.ndarray) -> np.ndarray:
    before, after, share = _either_side(keys, seconds)
    return before + (after - before) * share[:, None]


def turns_at(keys: Keys, seconds: np.ndarray) -> np.ndarray:
    """From one key to the next by the shorter way, at a steady speed."""
    before, after, share = _either_side(keys, seconds)
    before, after = rotation.unit(before), rotation.unit(after)
    angle = np.maximum(np.arccos(np.minimum(abs(rotation.dot(before, after)), 1)), 1e-6)
    come, left = np.sin(share * angle), np.sin((1 - share) * angle)
    return rotation.mix(before, after, come / (come + left))


def _either_side(keys: Keys, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of two keys at one time, the later holds from then on."""
    rows = np.array(keys, dtype=float)
    following = rows[:, 0].searchsorted(seconds + 1e-9, side="right")
    before, after = rows.take(following - 1, axis=0, mode="clip"), rows.take(following, axis=0, mode="clip")
    share = np.clip((seconds - before[:, 0]) / np.maximum(after[:, 0] - before[:, 0], 1e-12), 0, 1)
    return before[:, 1:], after[:, 1:], share
