"""Where a clip's grip is, and sending either hand elsewhere by IK. The left is 0 and the right 1."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...maths.curves import ahead, ease, on_floor, placed
from ...motion.clip import Clip
from ...motion.skeleton import both
from ..tuning import KEY_TOLERANCE, REACHING
from .mixing import GRIP, HANDS, WRISTS, measures, sampled
from .timeline import Timeline, event_seconds


def grip_on(body: Timeline, frame: int) -> np.ndarray:
    return body.points(np.array([frame]))[0, GRIP]


def grip_in(clip: Clip, event: str, point: int = GRIP) -> np.ndarray:
    """Where a clip has it at an event, in the space of the root at the clip's start."""
    seconds = event_seconds(clip, event)
    grip, root = sampled(clip, measures(clip).points[:, point], seconds), sampled(clip, clip.root, seconds)
    flat = on_floor(grip) * np.exp(1j * root[2]) + on_floor(root)
    return np.array([flat.real, flat.imag, grip[2]])


def reaching(body: Timeline, first: int, last: int, shift: np.ndarray) -> Timeline:
    """From `first` to `last`, the hand is `shift` from where the last strip has it. `shift` may be one a frame."""
    strip = body.last_strip
    return sent(body, HANDS[strip.clip.hand], (strip.start, first, last), shift, lambda at: body.points(at)[:, WRISTS])


def sent(
    body: Timeline,
    hands: Sequence[int],
    times: tuple[int, int, int],
    shift: np.ndarray,
    wrists_on: Callable[[np.ndarray], np.ndarray],
) -> Timeline:
    """The same for any clip. `times` are when that begins, and `first` and `last`."""
    (begins, first, last), lead, tracks = times, body.frames(REACHING.lead), list(body.hands)
    frames = np.arange(max(first - lead, begins + 1), min(last + lead, body.now) + 1)
    rise, fall = (frames - frames[0]) / max(first - frames[0], 1), (frames[-1] - frames) / max(frames[-1] - last, 1)
    shifts, wrists = (
        np.broadcast_to(shift, (last - first + 1, 3)).take(frames - first, 0, mode="clip"),
        wrists_on(frames),
    )
    for hand in hands:
        rows = np.column_stack([wrists[:, hand] + shifts, ease(np.minimum(rise, fall))])
        tracks[hand] = tracks[hand].until(frames[0] - 1).extended(rows, KEY_TOLERANCE.hand)
    return replace(body, hands=(tracks[0], tracks[1]))


def holding(body: Timeline, hand: int, first: int, wrists: np.ndarray, lead: int) -> Timeline:
    """The wrist is at each of `wrists` from the frame `first`, and takes `lead` frames to come and to go."""
    frames = np.arange(-lead, len(wrists) + lead)
    pull = ease(1 + np.minimum(frames, len(wrists) - 1 - frames) / lead)
    rows, hands = np.column_stack([wrists.take(frames, axis=0, mode="clip"), pull]), list(body.hands)
    hands[hand] = hands[hand].until(first - lead - 1).extended(rows, KEY_TOLERANCE.hand)
    return replace(body, hands=(hands[0], hands[1]))


def nearer_hand(body: Timeline, point: np.ndarray, frame: int) -> int:
    """The right, unless the point is well to the left."""
    root = body.root.at(frame)
    return int((on_floor(point - root) / ahead(root[2])).imag < 0.1)


def shoulders_on(body: Timeline, frames: np.ndarray, hand: int) -> np.ndarray:
    """Of somebody who is upright."""
    socket = body.who.body.rest[both("Arm")[hand]]
    return placed(np.tile(socket, (len(frames), 1)), body.root.at(frames)) + body.heights.at(frames) * (0, 0, 1)
