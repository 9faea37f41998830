"""Leaning about the hips: into a corner, where the feet go outward to be under the body, and into a hill."""

import numpy as np

from ...maths.curves import ahead, on_floor, rejoin, slope
from ...maths.filters import blurred
from ..tuning import CORNERING, GRAVITY, PACING, STEPS


def lean_along(root: np.ndarray, slopes: np.ndarray, past: np.ndarray, fps: float, wanted: np.ndarray) -> np.ndarray:
    """Radians to the left and forward for each row of `root`, beginning as `past` does. `wanted` is of cornering."""
    speed = (slope(on_floor(root)) / ahead(root[:, 2])).real * fps
    inward = blurred(wanted * speed * slope(root[:, 2]) * fps, 0.14 * fps, "even")
    lean = np.zeros((len(root), 2))
    lean[:, 0] = CORNERING.steepest_lean * np.tanh(CORNERING.lean * inward / GRAVITY / CORNERING.steepest_lean)
    if slopes.any():
        hill = np.arctan((slopes / ahead(root[:, 2])).real) * (0.4 + 0.6 * np.minimum(abs(speed) / PACING.moving, 1))
        lean[:, 1] = blurred(hill * np.where(hill > 0, STEPS.lean_uphill, STEPS.lean_downhill), 0.3 * fps, "even")
    for way in range(1 + bool(slopes.any() or past[:, 1].any())):
        lean[len(past) - 1 :, way] = rejoin(lean[len(past) - 1 :, way], past[-2:, way], 0.4 * fps)
    lean[: len(past)] = past
    return lean


def leaned(points: np.ndarray, pivot: np.ndarray, lean: np.ndarray) -> np.ndarray:
    """Root-space points (frames, points, 3), turned about a pivot (frames, 3)."""
    arm = points - pivot[:, None]
    rolled = (arm[..., 0] + 1j * arm[..., 2]) * np.exp(-1j * lean[:, :1])
    tipped = (arm[..., 1] + 1j * rolled.imag) * np.exp(1j * lean[:, 1:])
    return pivot[:, None] + np.stack([rolled.real, tipped.real, tipped.imag], axis=-1)
