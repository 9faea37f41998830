"""Clips fitted to what a body rests on. What they were fitted to is among their events, so a cut never loses it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...maths import rotation
from ...motion.clip import Clip
from ...motion.skeleton import INDEX, both
from ...verbs.postures import Posture
from ..tuning import SEATING, TIMING
from .mixing import DRAWN_IN
from .timeline import Timeline

_HEIGHT = "height of its support"
_BENDS = np.radians(np.linspace(-28, 28, 29))
_WRIST_UP = 0.045  # metres, from a top that the palm is on


def support_of(body: Timeline) -> tuple[float, float]:
    """The height of what they rest on, and how far they have drawn in their chair, or their feet on a sofa."""
    events = body.last_strip.clip.events
    return events.get(_HEIGHT, 0), events.get(DRAWN_IN, 0)


def fitted(body: Timeline, clip: Clip, posture: Posture, height: float, drawn_in: float = 0) -> Clip:
    """For a clip that is played in that posture, or on the way to it or from it."""
    height = round(height, 2)
    if posture.on == "surface":
        return bent(clip, height, body.who.clip(posture.clip))
    return _raised(clip, height, round(height - SEATING.clip_height * body.who.size, 2), drawn_in) if height else clip


def settled(body: Timeline, height: float, drawn_in: float = 0) -> Timeline:
    """In its posture's loop, a frame of which is kept so that `support_of` finds it."""
    loop = fitted(body, body.who.clip(body.posture.clip, body.mood), body.posture, height, drawn_in)
    return body.in_loop(loop, body.now, TIMING.blend).cut(body.now + 1)


@lru_cache(maxsize=128)
def _raised(clip: Clip, height: float, by: float, drawn_in: float) -> Clip:
    """For a seat that much higher. The legs' IK keeps the feet on the floor, unless it is so high that they hang."""
    standing, heights = clip.body.rest[0, 2] - 0.02, clip.hips[:, 2]
    seated = np.clip((standing - heights) / max(standing - heights.min(), 0.1), 0, 1)
    events = {**clip.events, _HEIGHT: height, DRAWN_IN: drawn_in}
    raised = replace(clip, hips=clip.hips + np.outer(seated, [0, 0, by]), events=events)
    if by > SEATING.dangling * clip.body.leg_length and clip.contacts.all():
        return replace(raised, contacts=clip.contacts & (seated < 0.45)[:, None])
    return raised


@lru_cache(maxsize=64)
def bent(clip: Clip, height: float, loop: Clip | None = None) -> Clip:
    """Further over, or less far, so that the hands of `loop` come to that height."""
    loop = loop or clip
    tried = _with_bend(np.tile(loop.rotations[0], (len(_BENDS), 1, 1)), _BENDS)
    wrists = loop.body.pose(np.tile(loop.hips[0], (len(_BENDS), 1)), tried)[0][:, both("Hand"), 2].mean(axis=1)
    bend = np.interp(-height - _WRIST_UP, -np.minimum.accumulate(wrists), _BENDS)
    forward = -clip.body.pose(clip.hips, clip.rotations)[0][:, INDEX["Head"], 1]
    share = np.ones(len(forward)) if clip.loops else np.clip((forward - forward.min()) / np.ptp(forward), 0, 1)
    return replace(clip, rotations=_with_bend(clip.rotations, bend * share), events={**clip.events, _HEIGHT: height})


def _with_bend(rotations: np.ndarray, bends: np.ndarray) -> np.ndarray:
    """The head stays nearly level."""
    rotations = rotations.copy()
    for joint, share in (("Spine", 1), ("Neck", -0.6)):
        turn = rotation.about(rotation.X, share * bends)
        rotations[:, INDEX[joint]] = rotation.multiply(turn, rotations[:, INDEX[joint]])
    return rotations
