"""A clip as one actor plays it: whole if they stand, and else from the waist up, over how they sit, kneel or lie."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter

import numpy as np

from ...maths import rotation
from ...maths.curves import placed
from ...motion.clip import Clip
from ...motion.library.layering import over
from ...motion.skeleton import JOINTS, both
from ...verbs.postures import STANDING
from ...verbs.records import posture_graph
from ..tuning import TIMING
from .hands import sent
from .mixing import Mix, sampled
from .timeline import Timeline, event_seconds

Pose = tuple[np.ndarray, np.ndarray]  # every joint's place, and its turn


def laid_over(body: Timeline, clip: Clip, frame: int | None = None, walks_on: bool = False) -> Clip:
    """Fitted to the posture that they are in on that frame, or at the end."""
    strip = body.strips[bisect_right(body.strips, body.now if frame is None else frame, 1, key=attrgetter("start")) - 1]
    if strip.posture == STANDING:
        return over(clip, body.who.idle()) if walks_on and "Hips" in clip.joints else clip
    posture = posture_graph().postures[strip.posture]
    return over(clip, strip.clip if strip.clip.kind == "loop" else body.who.clip(posture.clip), not posture.stiff)


@lru_cache(maxsize=256)
def pose_at(clip: Clip, event: str) -> Pose:
    """In the space of the root at the clip's start."""
    seconds = np.array([event_seconds(clip, event)])
    return in_world(_posed(clip, seconds), sampled(clip, clip.root, seconds), 0)


def in_world(pose: Pose, root: np.ndarray, z: np.ndarray | float) -> Pose:
    places, turns = pose
    places = placed(places, root[..., None, :]) + np.multiply.outer(z, rotation.Z).reshape(-1, 1, 3)
    return places, rotation.multiply(rotation.about(rotation.Z, root[..., None, 2]), turns)


@dataclass(frozen=True)
class Part:
    body: Timeline  # with it played
    clip: Clip
    start: int

    @classmethod
    def begun(cls, body: Timeline, clip: Clip, frame: int = 0) -> "Part":
        """As soon as may be, from that frame on."""
        body = body.waiting_until(frame).ready()
        if len(clip.joints) == len(JOINTS):
            body = body.playing(clip)
            return cls(body, clip, body.last_strip.start)
        end = body.now + body.frames(clip.duration - TIMING.layer_blend)
        return cls(body.resting().cut(end).locked_from(body.now), clip, body.now)

    @property
    def is_layer(self) -> bool:
        return len(self.clip.joints) < len(JOINTS)

    def frame_of(self, event: str) -> int:
        return min(self.start + round(event_seconds(self.clip, event) * self.body.fps), self.body.now - 1)

    def pose(self, frames: np.ndarray) -> Pose:
        if self.is_layer:
            own = _posed(self.clip, (frames - self.start) / self.body.fps)
        else:
            own = self.clip.body.pose(*Mix(self.body.strips, frames, self.body.fps).pose())
        return in_world(own, self.body.root.at(frames), self.body.heights.at(frames)[:, 0])

    def sending(self, hand: int, first: int, last: int, shift: np.ndarray) -> "Part":
        """From `first` to `last`, that hand is `shift` from where the clip has it."""

        def wrists(frames: np.ndarray) -> np.ndarray:
            return self.pose(frames)[0][:, both("Hand")]

        return replace(self, body=sent(self.body, [hand], (self.start, first, last), shift, wrists))


def _posed(clip: Clip, seconds: np.ndarray) -> Pose:
    turns = rotation.unit(sampled(clip, rotation.continuous(clip.rotations), seconds))
    return clip.body.pose(sampled(clip, clip.hips, seconds), turns)
