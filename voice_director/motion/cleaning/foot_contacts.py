"""When each foot is planted."""

import numpy as np

from ...maths import curves, filters
from ..world_motion import Performance

_SHORTEST = 0.07  # seconds: a briefer step or lift is noise


def captured_contacts(performance: Performance) -> np.ndarray:
    """(samples, 2). A foot must be clearly low and still at some moment, and is planted while it roughly is."""
    soles, size = performance.soles(), performance.size
    # Captured floors slope, so height counts from the lowest that a foot gets within a stride or so.
    floor = -filters.envelope(-soles[..., 2].min(axis=(1, 2)), performance.rate * 0.5)
    heights = (soles[..., 2] - floor[:, None, None]) / size
    speeds = _speeds(soles, performance.rate) / size
    pace = filters.smoothed(
        np.linalg.norm(np.gradient(performance.hips[:, :2], axis=0), axis=-1), performance.rate / 4, "odd"
    )
    limit = (0.25 + 0.22 * pace * performance.rate / size)[:, None, None]
    surely = ((heights < 0.05) & (speeds < 0.7 * limit)).any(axis=-1)
    roughly = ((heights < 0.06) & (speeds < 1.3 * limit)).any(axis=-1)
    shortest = _SHORTEST * performance.rate
    contacts = np.zeros_like(surely)
    for side in (0, 1):
        for gap in curves.spans(~roughly[:, side]):
            if gap.stop - gap.start < shortest and gap.start > 0 and gap.stop < len(contacts):
                roughly[gap, side] = True
        for span in curves.spans(roughly[:, side]):
            at_edge = span.start == 0 or span.stop == len(contacts)
            contacts[span, side] = surely[span, side].any() and (at_edge or span.stop - span.start >= shortest)
    return contacts


def authored_contacts(performance: Performance) -> np.ndarray:
    """(samples, 2), for motion whose feet are exact: a heel or a ball that is on the floor and stays where it is."""
    soles = performance.soles()
    return ((soles[..., 2] < 0.004) & (_speeds(soles[..., :2], performance.rate) < 0.12)).any(axis=-1)


def _speeds(points: np.ndarray, rate: float) -> np.ndarray:
    """The slower of arriving and leaving, so the samples of touching down and of lifting off both count as still."""
    steps = np.linalg.norm(np.diff(points, axis=0), axis=-1) * rate
    return np.minimum(np.concatenate([steps[:1], steps]), np.concatenate([steps, steps[-1:]]))
