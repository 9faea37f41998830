"""The fewest keys that keep sampled curves within a tolerance. A span is a cubic Hermite curve, as `write_keys` has."""

import numpy as np

# Every short span is tried, and ever fewer of the long ones, which only holds and drifts can use.
_SPANS = (*range(1, 21), 24, 28, 32, 40, 48, 64, 96, 160)
_STILL = 1e-6


def slopes_of(values: np.ndarray) -> np.ndarray:
    """Per frame, for (frames, curves). Flat where a hold begins or ends, so that it does not overshoot."""
    steps = np.diff(values, axis=0, prepend=values[:1], append=values[-1:])
    if len(values) > 1:
        steps[0], steps[-1] = steps[1], steps[-2]
    before, after = steps[:-1], steps[1:]
    return np.where(np.minimum(abs(before), abs(after)) < _STILL, 0, (before + after) / 2)


def fewest_keys(values: np.ndarray, slopes: np.ndarray, tolerance: np.ndarray) -> np.ndarray:
    """Which frames to key, as the shortest path through the spans that fit. All are (frames, curves)."""
    count, curves = values.shape
    spans = np.array([span for span in _SPANS if span < count], dtype=int)
    fits = np.zeros((count, len(spans), curves), dtype=bool)  # by the span's last frame
    for row, span in enumerate(spans):
        fitting = np.ones((count - span, curves), dtype=bool)
        ends = values[:-span], values[span:], slopes[:-span] * span, slopes[span:] * span
        for step in range(1, span):
            inside = slice(step, count - span + step)
            fitting &= abs(_cubic(*ends, step / span) - values[inside]) <= tolerance[inside]
        fits[span:, row] = fitting
    cost, best = np.zeros((count, curves)), np.zeros((count, curves), dtype=int)
    for frame in range(1, count):
        options = np.where(fits[frame], cost[np.maximum(frame - spans, 0)], np.inf)
        cost[frame], best[frame] = options.min(axis=0) + 1, spans[options.argmin(axis=0)]
    keyed, at, each = np.zeros((count, curves), dtype=bool), np.full(curves, count - 1), np.arange(curves)
    while at.any():
        keyed[at, each] = True
        at = at - best[at, each]
    keyed[0] = True
    return keyed


def played(values: np.ndarray, slopes: np.ndarray, keyed: np.ndarray) -> np.ndarray:
    """What the curves give on every frame with only those keys."""
    frames, each = np.arange(len(values))[:, None], np.arange(values.shape[1])
    left = np.maximum.accumulate(np.where(keyed, frames, 0))
    right = np.minimum.accumulate(np.where(keyed, frames, len(values) - 1)[::-1])[::-1]
    span = np.maximum(right - left, 1)
    ends = values[left, each], values[right, each], slopes[left, each] * span, slopes[right, each] * span
    return _cubic(*ends, (frames - left) / span)


def _cubic(
    start: np.ndarray, end: np.ndarray, leaving: np.ndarray, arriving: np.ndarray, u: float | np.ndarray
) -> np.ndarray:
    return start + (end - start) * (u * u * (3 - 2 * u)) + leaving * (u * (1 - u) ** 2) - arriving * (u * u * (1 - u))
