"""The one skeleton that all clips are held on, whatever file they came from and whatever rig plays them.

Space: metres, Z up, the figure faces -Y, and its left is +X. A joint's rotation is relative to its parent, with every
joint's axes parallel to the world's in the T-pose. So identity everywhere is a T-pose: palms down, feet flat and ahead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..maths import rotation

SIDES = ("Left", "Right")

# Joint, parent, and where it is in the mannequin's T-pose.
_TRUNK = (
    ("Hips", "", (0, 0, 0.96)),
    ("Spine", "Hips", (0, 0, 1.05)),
    ("Spine1", "Spine", (0, 0, 1.16)),
    ("Spine2", "Spine1", (0, 0, 1.28)),
    ("Neck", "Spine2", (0, 0.01, 1.48)),
    ("Head", "Neck", (0, 0, 1.56)),
)
_LEFT_ARM = (
    ("{}Shoulder", "Spine2", (0.03, 0.01, 1.43)),
    ("{}Arm", "{}Shoulder", (0.18, 0.01, 1.42)),
    ("{}ForeArm", "{}Arm", (0.47, 0.01, 1.42)),
    ("{}Hand", "{}ForeArm", (0.72, 0.01, 1.42)),
)
_LEFT_LEG = (
    ("{}UpLeg", "Hips", (0.09, 0, 0.92)),
    ("{}Leg", "{}UpLeg", (0.09, 0, 0.50)),
    ("{}Foot", "{}Leg", (0.09, 0, 0.08)),
    ("{}ToeBase", "{}Foot", (0.09, -0.135, 0.025)),
)
_ALL = _TRUNK + tuple(
    (name.format(side), parent.format(side), (sign * x, y, z))
    for limb in (_LEFT_ARM, _LEFT_LEG)
    for side, sign in zip(SIDES, (1, -1), strict=True)
    for name, parent, (x, y, z) in limb
)

JOINTS = tuple(name for name, _, _ in _ALL)  # depth first, as in a BVH file
INDEX = {name: index for index, name in enumerate(JOINTS)}
PARENTS = tuple(INDEX.get(parent, -1) for _, parent, _ in _ALL)


def generations(parents: Sequence[int]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The roots' children, then theirs, and so on, each with its parent. A generation can be posed all at once."""
    depths: list[int] = []
    for parent in parents:
        depths.append(0 if parent < 0 else depths[parent] + 1)
    levels = (np.flatnonzero(np.equal(depths, depth)) for depth in range(1, max(depths) + 1))
    return [(joints, np.take(parents, joints)) for joints in levels]


_GENERATIONS = generations(PARENTS)


def both(limb: str) -> list[int]:
    """The left and the right joint of that name."""
    return [INDEX[side + limb] for side in SIDES]


@dataclass(frozen=True, eq=False)
class Body:
    """A figure's proportions."""

    rest: np.ndarray  # (joints, 3): the T-pose, standing on z = 0 with the hips over the origin
    height: float
    heel: float  # How far the back of the sole is behind the ankle.
    grip: tuple[float, float, float]  # From the right wrist to the centre of a held thing, in the T-pose.

    @cached_property
    def leg_length(self) -> float:
        hip, knee, ankle = self.rest[[INDEX["LeftUpLeg"], INDEX["LeftLeg"], INDEX["LeftFoot"]]]
        return float(np.linalg.norm(knee - hip) + np.linalg.norm(ankle - knee))

    def pose(self, hips: np.ndarray, rotations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Forward kinematics: every joint's position and rotation, in the space that `hips` is in."""
        turns = np.array(rotations, dtype=float)
        for joints, parents in _GENERATIONS:
            turns[..., joints, :] = rotation.multiply(turns.take(parents, axis=-2), turns.take(joints, axis=-2))
        return self.places(hips, turns), turns

    def grips(self, places: np.ndarray, turns: np.ndarray, share: ArrayLike = 1) -> np.ndarray:
        """(..., 2, 3): the left and the right, from what `pose` gives. `share` is of each way from the wrist."""
        offsets = np.multiply(self.grip, share) * np.array([[-1, 1, 1], [1, 1, 1]])
        return places[..., both("Hand"), :] + rotation.rotate(turns[..., both("Hand"), :], offsets)

    def places(self, hips: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """Every joint's position, from every joint's rotation in the space that `hips` is in."""
        places = rotation.rotate(turns.take(PARENTS, axis=-2), self.rest - self.rest.take(PARENTS, axis=0))
        places[..., 0, :] = hips
        for joint, parent in enumerate(PARENTS[1:], start=1):
            places[..., joint, :] += places[..., parent, :]
        return places


MANNEQUIN = Body(np.array([place for _, _, place in _ALL], dtype=float), 1.75, 0.055, (-0.09, 0, -0.06))
