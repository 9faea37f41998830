"""Blinks, and eyes that go where the head is about to."""

import numpy as np

from ...maths.curves import ahead, on_floor
from ...plan.plan import Performance
from ...planning.tuning import LOOKING

_BLINK = np.array([[0, 0], [0.08, 1], [0.12, 1], [0.27, 0]])  # seconds, and how shut
_BLINKS, _APART = 12, (1.6, 5.6)  # in a cycle; and the seconds between two
_LEAD = 0.3  # seconds
_WIDEST = np.radians(28)  # as far as the poses turn the eyes


def blink_keys(seed: int, fps: float) -> np.ndarray:
    """(keys, 3): the frame, value and slope, through a cycle of some forty seconds."""
    gaps = np.random.default_rng(seed).uniform(*_APART, _BLINKS + 1)
    starts = np.round((np.cumsum(gaps) - 0.7 * gaps[0]) * fps)
    frames = (starts[:-1, None] + np.round(_BLINK[:, 0] * fps) + np.arange(4) / 1000).ravel()
    return np.column_stack(
        [[0, *frames, starts[-1]], [0, *np.tile(_BLINK[:, 1], _BLINKS), 0], np.zeros(len(frames) + 2)]
    )


def glance_keys(actor: Performance, fps: float) -> dict[str, np.ndarray]:
    """The same, for each way that the eyes turn: from -1 to 1."""
    lead = round(_LEAD * fps)
    frames = np.concatenate([track.key_frames for track in (actor.root, actor.gaze) if track])
    frames = np.unique(np.maximum([frames, frames - lead // 2, frames - lead], 0) // 2 * 2)
    turns = np.clip((_attitude(actor, frames + lead) - _attitude(actor, frames)) / _WIDEST, -1, 1).round(2)
    found = {}
    for name, values in zip(("Across", "Up"), np.where(abs(turns) > 0.06, turns, 0), strict=True):
        if values.any():
            changes = np.diff(values) != 0
            kept = np.append(True, changes) | np.append(changes, False)
            found[name] = np.column_stack([frames[kept], values[kept], np.zeros(kept.sum())])
    return found


def _attitude(actor: Performance, frames: np.ndarray) -> np.ndarray:
    """(2, frames): the head's heading and its pitch."""
    heading = actor.root.at(frames)[:, 2]
    if actor.gaze is None:
        return np.array([heading, 0 * heading])
    gaze = actor.gaze.at(frames)
    sight = gaze[:, :3] - actor.head.at(frames) - (0, 0, LOOKING.eye_rise * actor.body.height)
    yaw, pitch = np.angle(on_floor(sight) / ahead(heading)), np.arctan2(sight[:, 2], abs(on_floor(sight)))
    return np.array([heading + yaw * gaze[:, 3], pitch * gaze[:, 3]])
