"""Some files' headers give a fraction of the rate at which they were captured. A gait shows it, by its slow steps."""

import numpy as np

from ...maths import rotation
from ..world_motion import HIPS, Performance

_RATES = np.array([60, 100, 120, 240])  # that capture is made at
# Seconds for two steps: of a walk and of a run, as usual and at their very slowest.
_USUAL, _SLOWEST = (1.15, 0.72), (4.0, 2.6)
_RUNNING = 2.3  # leg lengths in two steps


def true_rate(performance: Performance) -> float:
    """Its own, unless it is a steady gait that nobody could keep up so slowly."""
    leg, heading = performance.body.leg_length, rotation.heading(performance.turns[:, HIPS])
    gap = rotation.rotate(rotation.about(rotation.Z, -heading), np.diff(performance.ankles, axis=1)[:, 0])[:, 1]
    apart = np.flatnonzero(abs(gap) > 0.2 * leg)
    steps = apart[1:][np.diff(np.sign(gap[apart])) != 0]
    if len(steps) < 2 or performance.rate > _RATES[0]:
        return performance.rate
    seconds = 2 * np.diff(steps) / performance.rate
    strides = 2 * np.linalg.norm(np.diff(performance.hips[steps, :2], axis=0), axis=1) / leg
    runs = int(np.median(strides) > _RUNNING)
    if np.median(strides) < 0.8 or seconds.min() < _SLOWEST[runs] or seconds.max() > 1.5 * seconds.min():
        return performance.rate
    return float(_RATES[abs(np.log(np.median(seconds) * performance.rate / _RATES / _USUAL[runs])).argmin()])
