"""Who is being planned: a body, and the clips as they fit it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from ...motion.clip import Clip
from ...motion.library.library import Library
from ...motion.skeleton import INDEX, MANNEQUIN, Body
from ...verbs.postures import STANDING
from ...verbs.records import posture_graph
from ..tuning import REACHING, TIMING
from .mixing import WRISTS, measures

FOREVER = 2**40  # a frame


def frame_at(seconds: float, fps: float) -> int:
    return ceil(seconds * fps - 1e-6)


def size_of(body: Body) -> float:
    """Its leg's length against a person's."""
    return body.leg_length / MANNEQUIN.leg_length


@dataclass(frozen=True, eq=False)
class Player:
    name: str
    body: Body
    library: Library
    fps: float
    seed: int = 0  # the take's, and one more for each actor before this one
    manner: str | None = None  # of the order that is being played

    @cached_property
    def size(self) -> float:
        return size_of(self.body)

    @cached_property
    def arm(self) -> float:
        """From the shoulder to the wrist, at full stretch."""
        return float(
            np.linalg.norm(
                np.diff(self.body.rest[[INDEX[f"Right{each}"] for each in ("Arm", "ForeArm", "Hand")]], axis=0), axis=1
            ).sum()
        )

    @cached_property
    def broader(self) -> float:
        """Than a person, on each side."""
        span = float(abs(measures(self.idle()).points[0, WRISTS, 0]).mean())
        return span - REACHING.wrists_out if span > REACHING.wrists_out + 0.1 else 0.0

    def clip(self, name: str, manner: str | None = None, variation: int = 0) -> Clip:
        """With no manner, one that plays through has that of the order."""
        if manner is None and self.manner and not self.library.clip(name, self.body).loops:
            manner = self.manner
        return self.library.clip(name, self.body, manner, variation)

    def in_manner(self, manner: str | None) -> "Player":
        if manner not in self._twins:
            self._twins[manner] = twin = replace(self, manner=manner)
            vars(twin)["_twins"] = self._twins
        return self._twins[manner]

    @cached_property
    def _twins(self) -> dict[str | None, "Player"]:
        return {self.manner: self}

    def idle(self, manner: str | None = None) -> Clip:
        return self.clip(posture_graph().postures[STANDING].clip, manner)

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.fps), 1)

    def play_frames(self, clip: Clip, rate: float = 1) -> int:
        """A clip's last moments are left for whatever follows to fade in over."""
        blend = self.frames(TIMING.blend)
        return max(int(clip.duration / rate * self.fps) - blend, blend)
