"""Places a performance at the origin, and parts its travel from its pose."""

from dataclasses import replace

import numpy as np

from ...maths import filters, rotation
from ...maths.rotation import X, Z
from ..world_motion import HIPS, UPPER_BODY, Performance

FLOOR = np.array([1.0, 1.0, 0.0])
_PASSING_GAP = 0.11  # metres between an adult's ankles


def net_travel(performance: Performance) -> np.ndarray:
    return (performance.hips[-1] - performance.hips[0]) * FLOOR


def off_the_treadmill(performance: Performance) -> Performance:
    """A gait made on the spot, moved along at the speed at which its lower foot slides back."""
    points = performance.soles().reshape(len(performance), 4, 3)
    heights = np.maximum(points[1:, :, 2], points[:-1, :, 2])
    lowest, clearance = heights.argmin(axis=-1), heights.min(axis=-1)
    down = clearance <= np.percentile(clearance, 10) + 0.03 * performance.size  # A run is mostly flight.
    slide = np.median(np.diff(points, axis=0)[np.arange(len(lowest)), lowest][down], axis=0) * FLOOR
    if np.linalg.norm(np.ptp(performance.hips * FLOOR, axis=0)) > 0.25 * np.linalg.norm(slide) * len(lowest):
        return performance
    return performance.moved(-np.arange(len(performance))[:, None] * slide)


def keeps_going(performance: Performance) -> bool:
    """Whether it travels forwards throughout, or backwards throughout, with no halt or about-turn."""
    velocity = np.gradient(performance.hips * FLOOR, axis=0) * performance.rate / performance.size
    facing = rotation.about(
        Z, filters.smoothed(rotation.heading(performance.turns[:, HIPS]), performance.rate / 2, "odd")
    )
    ahead = filters.smoothed(rotation.rotate(rotation.inverse(facing), velocity)[:, 1], performance.rate / 2, "odd")
    usual = np.median(ahead)
    is_lengthwise = abs(usual) > max(0.15, 0.7 * float(np.median(np.linalg.norm(velocity, axis=-1))))
    return bool(is_lengthwise and np.percentile(ahead / usual, 10) > 0.3)


def straightened(stride: Performance) -> Performance:
    """Travelling along Y from the origin, with the hips facing -Y on average."""
    x, y, _ = net_travel(stride)
    stride = stride.turned(-np.arctan2(x, -y))
    if np.cos(rotation.heading(stride.turns[:, HIPS])).mean() < 0:
        stride = stride.turned(np.pi)
    square = rotation.about(Z, -rotation.heading(stride.turns[:-1, HIPS]).mean())
    stride = stride.with_turns(UPPER_BODY, rotation.multiply(square, stride.turns[:, UPPER_BODY]))
    return stride.moved(-(stride.hips - steady_root(stride))[:-1].mean(axis=0) * FLOOR)


def with_feet_apart(stride: Performance) -> Performance:
    """Widens a straightened gait's track if its feet would brush as they pass."""
    gap = stride.ankles[:, 0] - stride.ankles[:, 1]
    passing = np.abs(gap[:, 1]) < 0.2 * stride.size
    lacking = np.clip(_PASSING_GAP * stride.size - gap[passing, 0].min(initial=np.inf), 0, 0.06 * stride.size)
    return replace(stride, ankles=stride.ankles + np.array([X, -X]) * lacking / 2)


def centred(performance: Performance, over: slice) -> Performance:
    """With the feet about the origin and the hips facing -Y, on average over those samples."""
    arches = (performance.ankles + performance.soles().sum(axis=2)) / 3
    performance = performance.moved(-arches[over].mean(axis=(0, 1)) * FLOOR)
    return performance.turned(-rotation.heading(performance.turns[over, HIPS]).mean())


def steady_root(stride: Performance) -> np.ndarray:
    return np.linspace(0, 1, len(stride))[:, None] * [0, net_travel(stride)[1], 0]


def following_root(performance: Performance) -> np.ndarray:
    """Moves while the feet do, and ends under the figure just as it began under it."""
    feet = performance.ankles.mean(axis=1) * FLOOR
    heading = rotation.heading(performance.turns[:, HIPS])
    turn = heading[-1] - heading[0]
    end = feet[-1] - rotation.rotate(rotation.about(Z, turn), feet[0])
    # A figure that only twists on still feet spreads its turn over the whole clip.
    effort = np.linalg.norm(np.diff(performance.ankles * FLOOR, axis=0), axis=-1).sum(axis=-1) + 0.01 / len(feet)
    progress = filters.smoothed(np.concatenate([[0], effort.cumsum() / effort.sum()]), performance.rate * 0.25, "odd")
    progress[[0, -1]] = 0, 1
    return progress[:, None] * [end[0], end[1], turn]


def path_root(performance: Performance) -> np.ndarray:
    """Under the hips and facing as they do, without the sway of each step."""
    rate, hips = performance.rate, performance.hips[:, 0] + 1j * performance.hips[:, 1]
    spots = filters.blurred(hips, 0.17 * rate)
    facing = filters.blurred(rotation.heading(performance.turns[:, HIPS]), 0.2 * rate, "even")
    going = np.gradient(spots) * np.exp(-1j * facing) * 1j
    # Markers are never quite square, so the hips seem to face a little to one side of where they go.
    askew = np.angle((going * (abs(np.angle(going)) < 0.35)).sum()) * (abs(going).sum() > 1)
    return np.column_stack([spots.real, spots.imag, facing + askew])


def in_root_space(performance: Performance, root: np.ndarray) -> Performance:
    return performance.moved(-root * FLOOR).turned(-root[:, 2])
