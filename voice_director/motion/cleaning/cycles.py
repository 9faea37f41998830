"""Finds the stretch of a performance that repeats best, and makes it repeat exactly."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...maths import curves, rotation
from ..world_motion import Performance

_STRIDE_SECONDS = (0.35, 3.0)
_MOST_TRIED = 300  # starts, and ends, of a loop


def best_stride(performance: Performance, contacts: np.ndarray) -> slice | None:
    """One step with each foot, ending as nearly as possible as it began."""
    features = _features(performance)
    landings = np.cumsum(np.diff(contacts.astype(int), axis=0, prepend=contacts[:1]) > 0, axis=0)
    travel = performance.hips[:, 0] + 1j * performance.hips[:, 1]
    features -= features.mean(axis=0)
    squares = rotation.dot(features, features)
    best, least = None, np.inf
    shortest, longest = (round(seconds * performance.rate) for seconds in _STRIDE_SECONDS)
    # Strides that start between the same two landings also end between the same two, if they are whole.
    changes = np.flatnonzero(np.diff(landings.sum(axis=-1), prepend=-1, append=-1))
    between = {tuple(landings[first]): np.arange(first, stop) for first, stop in pairwise(changes)}
    for (left, right), starts in between.items():
        if (ends := between.get((left + 1, right + 1))) is None:
            continue
        starts, ends = starts[starts >= ends[0] - longest], ends[ends <= starts[-1] + longest]
        lengths, distance = ends - starts[:, None], np.abs(travel[ends] - travel[starts, None])
        mismatch = np.sqrt(np.abs(squares[starts, None] + squares[ends] - 2 * features[starts] @ features[ends].T))
        fits = (lengths >= shortest) & (lengths <= longest) & (distance > 0.2 * performance.size)
        # Against the distance covered, or shuffling on the spot would always win.
        costs = np.where(fits, mismatch / (distance + 1e-9), np.inf)
        if costs.min(initial=np.inf) < least:
            start, end = np.unravel_index(costs.argmin(), costs.shape)
            best, least = slice(int(starts[start]), int(ends[end]) + 1), costs.min()
    return best


def is_one_cycle(performance: Performance) -> bool:
    """Whether it is no longer than a stride, and ends within a frame of the pose in which it began."""
    if len(performance) > _STRIDE_SECONDS[1] * performance.rate:
        return False
    ends = [0, 1, -1]
    places = performance.body.places(performance.hips[ends] * rotation.Z, performance.turns[ends])
    step, seam = rotation.length(places[1:] - places[0]).max(axis=-1)
    return bool(seam < 1.3 * step)


def best_loop(performance: Performance) -> slice:
    """At least 60% of the performance, ending as nearly as possible as it began."""
    tried = np.unique(np.linspace(0, len(performance) - 1, _MOST_TRIED).round().astype(int))
    features = _features(performance)[tried]
    squares = (features**2).sum(axis=-1)
    share = (tried - tried[:, None]) / tried[-1]
    mismatch = np.maximum(squares + squares[:, None] - 2 * features @ features.T, 0) + 1e-6
    costs = np.where(share >= 0.6, mismatch / np.maximum(share, 0.6) ** 2, np.inf)
    start, end = np.unravel_index(costs.argmin(), costs.shape)
    return slice(int(tried[start]), int(tried[end]) + 1)


def closed(cycle: Performance, travel: np.ndarray, velocity: bool = True) -> Performance:
    """Ends in the pose, and if asked at the velocity, with which it begins, `travel` further on."""
    share = np.linspace(0, 1, len(cycle))
    samples = np.arange(len(cycle))
    reach = min(0.25 * cycle.rate, len(cycle) / 2)
    bump = samples * np.maximum(1 - samples / reach, 0) ** 2  # Leaves 0 with slope 1, and comes back to rest.

    def close(values: np.ndarray) -> np.ndarray:
        values = values - np.multiply.outer(share, values[-1] - values[0])
        slopes = np.gradient(values, axis=0, edge_order=2)
        return values + np.multiply.outer(bump + bump[::-1], velocity * (slopes[-1] - slopes[0]) / 2)

    still = cycle.moved(-share[:, None] * travel)
    turns = rotation.unit(close(rotation.continuous(still.turns)))
    return replace(still, hips=close(still.hips), turns=turns, ankles=close(still.ankles)).moved(
        share[:, None] * travel
    )


def repeated(cycle: Performance, times: int) -> Performance:
    """A closed cycle several times over, so that filters treat its seam like any other moment."""
    laps, within = np.divmod(np.arange(times * (len(cycle) - 1) + 1), len(cycle) - 1)
    tiled = replace(cycle, hips=cycle.hips[within], turns=cycle.turns[within], ankles=cycle.ankles[within])
    return tiled.moved(laps[:, None] * (cycle.hips[-1] - cycle.hips[0]))


def left_mid_stance(contacts: np.ndarray, period: int) -> int:
    """The sample within a period, given the contacts of at least three."""
    whole = [span for span in curves.spans(contacts[:, 0]) if span.start > 0 and span.stop < len(contacts)]
    longest = max(whole, key=lambda span: span.stop - span.start, default=slice(0, 1))
    return (longest.start + longest.stop - 1) // 2 % period


def _features(performance: Performance) -> np.ndarray:
    """Joint positions about the hips, and where a tenth of a second would take them. Turning counts as a mismatch."""
    places = performance.places()
    velocities = np.gradient(places, axis=0) * performance.rate
    places = places - performance.hips[:, None] * [1, 1, 0]
    return np.concatenate([places, 0.1 * velocities], axis=1).reshape(len(places), -1)
