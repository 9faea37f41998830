"""Where the right hand's grip is, and sending it elsewhere by IK."""

from dataclasses import replace

import numpy as np

from ...maths.curves import ease, on_floor
from ...motion.clip import Clip
from ..tuning import KEY_TOLERANCE, REACHING
from .mixing import GRIP, WRISTS, measures, sampled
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
    lead = body.frames(REACHING.lead)
    frames = np.arange(max(first - lead, body.last_strip.start + 1), min(last + lead, body.now) + 1)
    rise, fall = (frames - frames[0]) / max(first - frames[0], 1), (frames[-1] - frames) / max(frames[-1] - last, 1)
    shifts = np.broadcast_to(shift, (last - first + 1, 3)).take(frames - first, axis=0, mode="clip")
    rows = np.column_stack([body.points(frames)[:, WRISTS][:, 1] + shifts, ease(np.minimum(rise, fall))])
    left, right = body.hands
    return replace(body, hands=(left, right.until(frames[0] - 1).extended(rows, KEY_TOLERANCE.hand)))
