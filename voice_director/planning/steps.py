"""Footfalls: each contact is pinned to one print, and each swing is bent to join its prints.

The clips say when feet lift and how they roll. Where a standing foot is left too far from where its clip would have
it (after a stop, in a turn on the spot, between two stances) it takes a small step of its own.
"""

import numpy as np

from ..motion.curves import envelope
from ..motion.feet import LIFT, ROLL, YAW, X, Y
from .curves import ahead, ease, on_floor, runs

PRINT = [X, Y, YAW]
SHUFFLE_SECONDS = 0.34
SHUFFLE_BEYOND = 0.08  # metres, for a 0.84 m leg
LEFT_BEHIND = 0.24  # from where the clip has the foot
STRETCHED = 0.42  # from the root
INSTEP = 0.1  # behind the ball
PASSING_ROOM = 0.11  # from one foot to the other as it swings by
BRIEFEST_STEP = 0.2  # seconds
YAW_AS_DISTANCE = 0.28  # metres a radian
MOST_TWIST = 0.65  # radians: past this a planted foot pivots on its ball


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
) -> tuple[np.ndarray, np.ndarray]:
    """Soles (frames, 2, 6) in world space, and swings (frames, 2), from those that the clips ask for.

    Both feet may be up only where it `flies`. Rows up to and including `seen` stay as in `old`, the previous plan.
    `size` is the leg's against a person's.
    """
    striding = envelope(air.any(axis=1).astype(float), 0.3 * fps) > 0
    air = _carry_on(air, old_air, seen, fps)
    _keep_a_foot_down(air, flies, seen, fps)
    frame: int | None = seen
    while frame is not None:
        prints = np.stack([_prints(free[:, f], air[:, f], old[:, f], old_air[:, f], seen, fps) for f in (0, 1)], axis=1)
        may_lift = striding & (flies | ~air.any(axis=1))
        frame = _lift_if_left_behind(prints, free, air, may_lift, path, frame, fps, size)
        _keep_a_foot_down(air, flies, seen, fps)
    _shuffle(prints, free, air, seen, fps, size)
    soles = np.stack([_swing(free[:, f], prints[:, f], air[:, f], old[:, f], seen, fps, size) for f in (0, 1)], axis=1)
    _pass_wide(soles, air, free[..., YAW].mean(axis=1), seen, fps, size)
    return soles, air


def _carry_on(air: np.ndarray, old_air: np.ndarray, seen: int, fps: float) -> np.ndarray:
    """A swing under way is given time to come down, and no swing or stance is too brief to be one."""
    air = air.copy()
    air[: seen + 1], air[-2:] = old_air[: seen + 1], False
    for foot in (0, 1):
        if old_air[seen, foot]:
            air[seen : seen + min(int(np.argmin(old_air[seen:, foot])), round(0.3 * fps)), foot] = True
        for start, end in runs(air[:, foot]):
            if start > seen and end - start < 0.11 * fps:
                air[start:end, foot] = False
        for start, end in runs(~air[:-2, foot])[:-1]:
            if start > seen and end - start < 0.07 * fps:
                air[start:end, foot] = True
    return air


def _keep_a_foot_down(air: np.ndarray, flies: np.ndarray, seen: int, fps: float) -> None:
    """Where swings overlap in a walk, the first lands a little early, and the second waits for it."""
    shortest = round(BRIEFEST_STEP * fps)
    while (both := np.flatnonzero((air.all(axis=1) & ~flies)[seen + 1 :])).size:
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
    prints = free[:, PRINT]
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
    behind = abs(on_floor(prints - free[..., PRINT]))
    length = round(SHUFFLE_SECONDS * fps)
    just_landed = np.any([np.roll(air, frames, axis=0) for frames in range(round(0.15 * fps))], axis=0)
    stretch = abs(on_floor(prints) - path[:, None])
    too_far = (behind > LEFT_BEHIND * size) & (np.gradient(behind, axis=0) > 0)
    too_far |= (stretch > np.maximum(STRETCHED * size, abs(on_floor(free) - path[:, None]) + 0.05)) & (
        np.gradient(stretch, axis=0) > 0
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
    count, length = len(air), round(SHUFFLE_SECONDS * fps)
    frames = np.arange(count)
    wanted = free[np.minimum(frames + length // 2, count - 1)][..., PRINT]
    lifts = np.concatenate([[0], np.cumsum(air.any(axis=1))])
    standing = lifts[np.minimum(frames + length + 2, count)] == lifts[np.maximum(frames - 1, 0)]
    standing[-length - 2 :] = False
    frame = seen + 1
    while frame < count:
        astray = _apart(prints[frame:], wanted[frame:])
        due = np.flatnonzero(standing[frame:] & (astray.max(axis=1) > SHUFFLE_BEYOND * size))
        if not due.size:
            return
        frame += due[0]
        # In a turn both feet are astray alike, and the one on the inside leads.
        turning = (wanted[frame, :, 2] - prints[frame, :, 2]).mean()
        foot = int(np.argmax(astray[due[0]] + np.array([0.04, -0.04]) * np.clip(turning / 0.2, -1, 1)))
        landing = frame + length - 1
        lifts_again = np.flatnonzero(air[landing:, foot])
        air[frame:landing, foot] = True
        prints[landing : landing + lifts_again[0] if lifts_again.size else count, foot] = wanted[landing, foot]
        frame = landing + 1


def _swing(
    free: np.ndarray, prints: np.ndarray, air: np.ndarray, old: np.ndarray, seen: int, fps: float, size: float
) -> np.ndarray:
    free, pinned = free.copy(), free.copy()
    pinned[:, PRINT], pinned[:, [LIFT, ROLL]] = prints, 0
    pinned[:, YAW] = np.clip(prints[:, 2], free[:, YAW] - MOST_TWIST, free[:, YAW] + MOST_TWIST)
    pinned[: seen + 1] = old[: seen + 1]
    swings = [(start - 1, end) for start, end in runs(air) if end > seen + 1]
    for leaves, lands in swings:
        clearance = min(0.035 * max(size, 1), 0.7 * _apart(pinned[max(leaves, 0), PRINT], pinned[lands, PRINT]))
        aloft = np.minimum(np.arange(1, lands - leaves), np.arange(lands - leaves - 1, 0, -1))
        arc = clearance * np.sin(np.pi * np.minimum(aloft / min(lands - leaves, SHUFFLE_SECONDS * fps), 0.5)) ** 0.8
        free[leaves + 1 : lands, LIFT] = np.maximum(free[leaves + 1 : lands, LIFT], arc)
    offset = pinned - free
    for leaves, lands in swings:
        first = max(leaves, seen)
        span = lands - first
        u = (np.arange(1, span) / span)[:, None]
        leaving, arriving = offset[first] - offset[first - 1], offset[lands + 1] - offset[lands]
        arriving[LIFT:] = 0
        leaving[LIFT:] *= leaves < seen
        bend = span * u * (1 - u) * (leaving * (1 - u) - arriving * u)
        offset[first + 1 : lands] = offset[first] + (offset[lands] - offset[first]) * ease(u) + bend
    soles = free + offset
    soles[:, LIFT] = np.maximum(soles[:, LIFT], 0)
    return soles


def _pass_wide(soles: np.ndarray, air: np.ndarray, heading: np.ndarray, seen: int, fps: float, size: float) -> None:
    """In a turn the straight way to the next print goes through the standing leg, so the swing bows round it."""
    for foot, side in enumerate((1j, -1j)):
        for start, end in runs(air[:, foot]):
            swing = slice(max(start, seen + 1), end)
            if (count := end - swing.start) < 2:
                continue
            bow = np.sin(np.pi * np.arange(1, count + 1) / (count + 1)) ** 2
            outward = side * ahead(heading[swing])
            insteps = on_floor(soles[swing]) / size - INSTEP * ahead(soles[swing, :, YAW])
            apart = (insteps[:, foot] - insteps[:, 1 - foot]) / outward
            lacking = (PASSING_ROOM - apart.real) * (1 - ease(abs(apart.imag) / 0.2 - 0.75)) * (bow > 0.25)
            shift = np.clip((lacking / bow).max(), 0, min(0.11, 0.7 * (count / fps) ** 2)) * size * bow * outward
            soles[swing, foot, X] += shift.real
            soles[swing, foot, Y] += shift.imag


def _apart(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.hypot(abs(on_floor(a - b)), (a - b)[..., 2] * YAW_AS_DISTANCE)
