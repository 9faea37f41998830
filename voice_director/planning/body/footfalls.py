"""Footfalls: each contact is pinned to one print, and each swing is bent to join its prints.

The clips say when feet lift and how they roll. Where a standing foot is left too far from where its clip would have
it (after a stop, in a turn on the spot, between two stances) it takes a small step of its own.
"""

from collections.abc import Callable

import numpy as np

from ...maths.curves import ahead, clamp, ease, lengths, on_floor, runs, slope
from ...maths.filters import greatest
from ...motion.feet import LIFT, ROLL, YAW, X, Y
from ..tuning import FOOTFALLS

PRINT = slice(X, YAW + 1)
_AS_DISTANCE = np.array([1, 1, 0.28])  # A radian of yaw counts for this many metres.


def plant(
    free: np.ndarray,
    air: np.ndarray,
    flies: np.ndarray,
    old: np.ndarray,
    old_air: np.ndarray,
    path: np.ndarray,
    seen: int,
    fps: float,
    size: float,
    move_prints: Callable[[np.ndarray, np.ndarray], None],
) -> tuple[np.ndarray, np.ndarray]:
    """Soles (frames, 2, 6) in world space, and swings (frames, 2), from those that the clips ask for.

    Both feet may be up only where it `flies`. Rows up to and including `seen` stay as in `old`, the previous plan.
    `size` is the leg's against a person's. `move_prints` is given the prints and the swings, to fit them to the ground.
    """
    striding = greatest(air[:, 0] | air[:, 1], 2 * round(0.3 * fps))
    air = _carry_on(air, old_air, seen, fps)
    _keep_a_foot_down(air, flies, seen, fps)
    frame: int | None = seen
    while frame is not None:
        prints = np.stack([_prints(free[:, f], air[:, f], old[:, f], old_air[:, f], seen, fps) for f in (0, 1)], axis=1)
        may_lift = striding & (flies | ~(air[:, 0] | air[:, 1]))
        frame = _lift_if_left_behind(prints, free, air, may_lift, path, frame, fps, size)
        _keep_a_foot_down(air, flies, seen, fps)
    _shuffle(prints, free, air, seen, fps, size)
    move_prints(prints, air)
    soles = _swing(free, prints, air, old, seen, fps, size)
    _pass_wide(soles, air, (free[:, 0, YAW] + free[:, 1, YAW]) / 2, seen, fps, size)
    return soles, air


def _carry_on(air: np.ndarray, old_air: np.ndarray, seen: int, fps: float) -> np.ndarray:
    """A swing under way is given time to come down, and no swing or stance is too brief to be one."""
    air = air.copy()
    air[: seen + 1], air[-2:] = old_air[: seen + 1], False
    for foot in (0, 1):
        if old_air[seen, foot]:
            air[seen : seen + min(int(np.argmin(old_air[seen:, foot])), round(0.3 * fps)), foot] = True
        for start, end in runs(air[:, foot]):
            if start > seen and end - start < FOOTFALLS.briefest_swing * fps:
                air[start:end, foot] = False
        for start, end in runs(~air[:-2, foot])[:-1]:
            if start > seen and end - start < FOOTFALLS.briefest_stance * fps:
                air[start:end, foot] = True
    return air


def _keep_a_foot_down(air: np.ndarray, flies: np.ndarray, seen: int, fps: float) -> None:
    """Where swings overlap in a walk, the first lands a little early, and the second waits for it."""
    shortest = round(FOOTFALLS.briefest_step * fps)
    while (both := (air[:, 0] & air[:, 1] & ~flies)[seen + 1 :].nonzero()[0]).size:
        frame = seen + 1 + int(both[0])
        began = [frame - int(np.argmin(air[frame::-1, foot])) + 1 for foot in (0, 1)]
        ends = [frame + int(np.argmin(air[frame:, foot])) for foot in (0, 1)]
        first = min((0, 1), key=lambda foot: (began[foot], ends[foot]))
        second = 1 - first
        if began[second] < frame:  # already in flight, from a run
            flies = flies | (np.arange(len(air)) < min(ends))
            continue
        lands = min(max((frame + min(ends)) // 2, max(began[first], seen) + shortest), ends[first])
        air[lands : ends[first], first] = air[frame : lands + 1, second] = False
        if ends[second] > lands + 1:
            air[lands + 1 : min(lands + 1 + shortest, len(air) - 2), second] = True


def _prints(
    free: np.ndarray, air: np.ndarray, old: np.ndarray, old_air: np.ndarray, seen: int, fps: float
) -> np.ndarray:
    """Per frame, the print that one foot stands on: where its clip has it in mid-stance."""
    prints = free[:, PRINT].copy()
    for start, end in runs(~air):
        if start <= seen:
            prints[start:end] = old[seen, PRINT]
            continue
        spot = free[min((start + end) // 2, start + round(0.3 * fps)), PRINT]
        if air[seen:start].all():
            # The foot is already on its way, and can only be sent so far from where it was going.
            aimed = old[min(seen + int(np.argmin(old_air[seen:])), start), PRINT]
            spot = aimed + (spot - aimed) * min(1, 7 * ((start - seen) / fps) ** 2 / (_apart(spot, aimed) + 1e-9))
        prints[start:end] = spot
    return prints


def _lift_if_left_behind(
    prints: np.ndarray,
    free: np.ndarray,
    air: np.ndarray,
    may_lift: np.ndarray,
    path: np.ndarray,
    after: int,
    fps: float,
    size: float,
) -> int | None:
    """A change of gait can keep a foot down while the body goes on. Lifts the first such, and returns where."""
    printed, wanted = on_floor(prints), on_floor(free)
    behind = abs(printed - wanted)
    length = round(FOOTFALLS.shuffle * fps)
    just_landed = np.zeros_like(air)
    for frames in range(round(0.15 * fps)):
        just_landed[frames:] |= air[: len(air) - frames]
    stretch = abs(printed - path[:, None])
    too_far = (behind > FOOTFALLS.left_behind * size) & (slope(behind) > 0)
    too_far |= (stretch > np.maximum(FOOTFALLS.stretched * size, abs(wanted - path[:, None]) + 0.05)) & (
        slope(stretch) > 0
    )
    left = ~just_landed & may_lift[:, None] & too_far
    due = np.flatnonzero(left.any(axis=1)[after + 1 : -length - 2])
    if not due.size:
        return None
    frame = after + 1 + int(due[0])
    foot = np.argmax(behind[frame] * left[frame])
    swings_soon = np.flatnonzero(air[frame : frame + length + 2, foot])
    air[frame : frame + (swings_soon[0] if swings_soon.size else length), foot] = True
    return frame


def _shuffle(prints: np.ndarray, free: np.ndarray, air: np.ndarray, seen: int, fps: float, size: float) -> None:
    count, length = len(air), round(FOOTFALLS.shuffle * fps)
    frames = np.arange(count)
    wanted = free[..., PRINT].take(frames + length // 2, axis=0, mode="clip")
    lifts = np.concatenate([[0], (air[:, 0] | air[:, 1]).cumsum()])
    standing = lifts[np.minimum(frames + length + 2, count)] == lifts[np.maximum(frames - 1, 0)]
    standing[-length - 2 :] = False
    frame = seen + 1
    while frame < count:
        astray = _apart(prints[frame:], wanted[frame:])
        due = np.flatnonzero(standing[frame:] & (astray.max(axis=1) > FOOTFALLS.shuffle_beyond * size))
        if not due.size:
            return
        frame += due[0]
        # In a turn both feet are astray alike, and the one on the inside leads.
        turning = (wanted[frame, :, 2] - prints[frame, :, 2]).mean()
        foot = int(np.argmax(astray[due[0]] + np.array([0.04, -0.04]) * clamp(turning / 0.2, -1, 1)))
        landing = frame + length - 1
        lifts_again = np.flatnonzero(air[landing:, foot])
        air[frame:landing, foot] = True
        prints[landing : landing + lifts_again[0] if lifts_again.size else count, foot] = wanted[landing, foot]
        frame = landing + 1


def _swing(
    free: np.ndarray, prints: np.ndarray, air: np.ndarray, old: np.ndarray, seen: int, fps: float, size: float
) -> np.ndarray:
    """All swings are worked at once, as rows of the frames of one foot and then of the other."""
    count, pinned = len(air), free.copy()
    pinned[..., PRINT], pinned[..., LIFT], pinned[..., ROLL] = prints, 0, 0
    pinned[..., YAW] = clamp(
        prints[..., 2], free[..., YAW] - FOOTFALLS.most_twist, free[..., YAW] + FOOTFALLS.most_twist
    )
    pinned[: seen + 1] = old[: seen + 1]
    swings = [(f * count, start - 1, end) for f in (0, 1) for start, end in runs(air[:, f]) if end > seen + 1]
    soles, pinned = (np.concatenate([each[:, 0], each[:, 1]]) for each in (free, pinned))
    offset = pinned - soles
    if swings:
        foot, leaves, lands = np.array(swings).T
        stride = _apart(pinned[foot + np.maximum(leaves, 0), PRINT], pinned[foot + lands, PRINT])
        which, step = _frames_of(lands - leaves - 1)
        rows, span = (foot + leaves)[which] + step, (lands - leaves)[which]
        aloft = np.minimum(np.minimum(step, span - step) / np.minimum(span, FOOTFALLS.shuffle * fps), 0.5)
        arc = np.minimum(FOOTFALLS.least_lift * max(size, 1), 0.7 * stride)[which] * np.sin(np.pi * aloft) ** 0.8
        soles[rows, LIFT] = np.maximum(soles[rows, LIFT], arc)
        offset = pinned - soles
        _bridge(offset, foot + np.maximum(leaves, seen), foot + lands, leaves < seen)
    soles += offset
    soles[:, LIFT] = np.maximum(soles[:, LIFT], 0)
    return soles.reshape(2, count, 6).swapaxes(0, 1).copy()


def _bridge(offset: np.ndarray, first: np.ndarray, lands: np.ndarray, under_way: np.ndarray) -> None:
    """Carries the offset across each swing, leaving and arriving at the speed that it has on either side."""
    which, step = _frames_of(lands - first - 1)
    span = (lands - first)[which, None]
    u = step[:, None] / span
    arriving = offset[lands + 1] - offset[lands]
    arriving[:, LIFT:] = 0
    eased = offset[first][which] + (offset[lands] - offset[first])[which] * ease(u)
    # After a stance of one frame, the speed of leaving is that of the swing before, once it has been bent.
    for _ in range(1 + np.count_nonzero(first[1:] == lands[:-1])):
        leaving = offset[first] - offset[first - 1]
        leaving[:, LIFT:] *= under_way[:, None]
        offset[first[which] + step] = eased + span * u * (1 - u) * (leaving[which] * (1 - u) - arriving[which] * u)


def _pass_wide(soles: np.ndarray, air: np.ndarray, heading: np.ndarray, seen: int, fps: float, size: float) -> None:
    """In a turn the straight way to the next print goes through the standing leg, so the swing bows round it."""
    for foot, side in enumerate((1j, -1j)):
        if not (swings := [(start, end - start) for start, end in runs(air[seen + 1 :, foot]) if end - start > 1]):
            continue
        starts, counts = np.array(swings).T
        which, step = _frames_of(counts)
        frames, bow = seen + starts[which] + step, np.sin(np.pi * step / (counts[which] + 1)) ** 2
        outward, both = side * ahead(heading[frames]), soles[frames]
        insteps = on_floor(both) / size - FOOTFALLS.instep * ahead(both[..., YAW])
        apart = (insteps[:, foot] - insteps[:, 1 - foot]) / outward
        lacking = (FOOTFALLS.passing_room - apart.real) * (1 - ease(abs(apart.imag) / 0.2 - 0.75)) * (bow > 0.25)
        widest = np.maximum.reduceat(lacking / bow, counts.cumsum() - counts)
        shift = clamp(widest, 0, np.minimum(0.11, 0.7 * (counts / fps) ** 2))[which] * size * bow * outward
        soles[frames, foot, X] += shift.real
        soles[frames, foot, Y] += shift.imag


def _apart(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return lengths((a - b) * _AS_DISTANCE)


def _frames_of(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For stretches of so many frames, laid end to end: which each frame is in, and its place there, from 1."""
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(1, len(which) + 1) - (counts.cumsum() - counts)[which]
