"""A clip as the planner and the stage use it: on our skeleton, fitted to one body, with its travel taken out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..verbs.records import gives_way
from ..verbs.verb import RUN, WALK
from .skeleton import JOINTS, Body

# gait: one travelling stride, from the left foot's mid-stance to the next. loop: a cycle on the spot.
# once: plays through. layer: a cycle that moves only some joints, above whatever else plays.
Kind = Literal["gait", "loop", "once", "layer"]

Hand = Literal["left", "right", "both"]

WRITTEN = "written in the take"  # the source of such a clip
HIPS_PLACE = "Hips' place"  # Among a written clip's joints, where "Hips" is only their turn.


@dataclass(frozen=True, eq=False)
class Clip:
    """Samples are evenly spaced from 0 to `duration`, both included. In all kinds but "once" the last equals the first.

    The root is a point on the floor with a heading: 0 faces -Y, and left is positive. Root space moves with it.
    """

    verb: str
    kind: Kind
    source: str  # "built-in", WRITTEN, or the name of the file
    body: Body
    duration: float  # seconds
    rotations: np.ndarray  # (samples, joints, 4): to the parent; the hips' in root space
    hips: np.ndarray  # (samples, 3) in root space
    root: np.ndarray  # (samples, 3): x, y and heading, from 0, 0, 0. A gait's is straight and steady along Y.
    contacts: np.ndarray  # (samples, 2): whether some part of the left and the right foot is planted
    events: Mapping[str, float]  # seconds at which something happens, such as "grasp"
    joints: tuple[str, ...] = JOINTS  # those that it moves
    manner: str | None = None  # such as "sadly" or "very slowly"
    taught: bool = False
    label: str = ""  # that tells it from others of its verb
    hand: Hand = "right"  # that it takes or holds a prop with

    @property
    def hides_record(self) -> bool:
        """Whether it is the user's own, and only happens to have a built-in verb's name."""
        return (self.taught or self.source == WRITTEN) and gives_way(self.verb)

    @property
    def name(self) -> str:
        hand = {"left": "(left hand)", "both": "(both hands)"}.get(self.hand) if "carry" not in self.verb else None
        return " ".join(filter(None, (self.verb[:1].upper() + self.verb[1:], self.label, self.manner, hand)))

    @property
    def loops(self) -> bool:
        return self.kind != "once"

    @property
    def goes(self) -> bool:
        """Whether it is a way of getting about, which must be pulled up from."""
        return self.kind == "gait" or self.verb in (WALK, RUN)

    @property
    def speed(self) -> float:
        return float(np.linalg.norm(self.root[-1, :2])) / self.duration
