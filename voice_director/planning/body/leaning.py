"""Leaning into corners: the body rolls about the hips, and the feet go outward to be under it."""

import numpy as np

from ...maths.curves import ahead, on_floor, rejoin, slope
from ...maths.filters import blurred
from ..tuning import CORNERING, GRAVITY


def lean_along(root: np.ndarray, past: np.ndarray, fps: float) -> np.ndarray:
    """Radians to the left for each row of `root`, beginning as `past` does."""
    speed = (slope(on_floor(root)) / ahead(root[:, 2])).real * fps
    inward = blurred(speed * slope(root[:, 2]) * fps, 0.14 * fps, "even")
    lean = CORNERING.steepest_lean * np.tanh(CORNERING.lean * inward / GRAVITY / CORNERING.steepest_lean)
    return np.concatenate([past[:-1], rejoin(lean[len(past) - 1 :], past[-2:], 0.4 * fps)])


def leaned(points: np.ndarray, pivot: np.ndarray, lean: np.ndarray) -> np.ndarray:
    """Root-space points (frames, points, 3), rolled about a pivot (frames, 3)."""
    arm = points - pivot[:, None]
    rolled = (arm[..., 0] + 1j * arm[..., 2]) * np.exp(-1j * lean)[:, None]
    return pivot[:, None] + np.stack([rolled.real, arm[..., 1], rolled.imag], axis=-1)
