"""Where in its cycle one gait takes over from another."""

import numpy as np

from ...motion.clip import Clip
from ...motion.distances import Distance, point_cloud, windows_of
from ..tuning import PACING

DISTANCE: Distance = point_cloud
LEEWAY = PACING.phase_leeway  # tools/compare_distances.py tries others of both
_WINDOW = np.linspace(-0.5, 0.5, 10)  # of the blend


def matching_phase(old: Clip, phase: float, old_cycles: float, new: Clip, new_cycles: float) -> float:
    """The phase of `new` to have half-way through a blend, when `old` is at `phase`.

    The two cycles differ in length, so they can agree only once. Each goes through so many `cycles` in the blend.
    """
    phases = phase + np.linspace(-LEEWAY, LEEWAY, 2 * round(50 * LEEWAY) + 1)
    window, windows = _samples(old, phase + _WINDOW * old_cycles), _samples(new, phases[:, None] + _WINDOW * new_cycles)
    return float(phases[DISTANCE(windows_of(old, window[None]), windows_of(new, windows)).argmin()])


def _samples(clip: Clip, phases: np.ndarray) -> np.ndarray:
    return np.rint(phases % 1 * (len(clip.hips) - 1)).astype(int)
