"""Motion on its way from a file to a clip: in world space, with each leg given by where its foot is."""

from dataclasses import dataclass, replace

import numpy as np

from ..maths import rotation
from .skeleton import INDEX, PARENTS, Body, both

HIPS = INDEX["Hips"]
THIGHS, SHINS, FEET, TOES = both("UpLeg"), both("Leg"), both("Foot"), both("ToeBase")
UPPER_BODY = [joint for joint in INDEX.values() if joint not in THIGHS + SHINS + FEET + TOES]


@dataclass(frozen=True, eq=False)
class Performance:
    body: Body
    rate: float  # samples a second
    hips: np.ndarray  # (samples, 3)
    turns: np.ndarray  # (samples, joints, 4): each joint's world rotation from the T-pose
    ankles: np.ndarray  # (samples, 2, 3)

    def __len__(self) -> int:
        return len(self.hips)

    def __getitem__(self, samples: slice) -> "Performance":
        return replace(self, hips=self.hips[samples], turns=self.turns[samples], ankles=self.ankles[samples])

    @property
    def size(self) -> float:
        """Against an adult, for scaling lengths and speeds."""
        return self.body.leg_length / 0.84

    def moved(self, by: np.ndarray) -> "Performance":
        """Shifted by one vector, or by one a sample."""
        return replace(self, hips=self.hips + by, ankles=self.ankles + by[..., None, :])

    def turned(self, radians: float | np.ndarray) -> "Performance":
        """Turned left about the origin by one angle, or by one a sample."""
        turn = rotation.about(rotation.Z, radians)
        return replace(
            self,
            hips=rotation.rotate(turn, self.hips),
            turns=rotation.multiply(turn[..., None, :], self.turns),
            ankles=rotation.rotate(turn[..., None, :], self.ankles),
        )

    def with_turns(self, joints: list[int], turns: np.ndarray) -> "Performance":
        changed = self.turns.copy()
        changed[:, joints] = turns
        return replace(self, turns=changed)

    def rotations(self) -> np.ndarray:
        """Each joint's rotation to its parent."""
        local = rotation.multiply(rotation.inverse(self.turns.take(PARENTS, axis=1)), self.turns)
        local[:, HIPS] = self.turns[:, HIPS]
        return rotation.continuous(rotation.unit(local))

    def places(self) -> np.ndarray:
        return self.body.places(self.hips, self.turns)

    def sockets(self) -> np.ndarray:
        """(samples, 2, 3): where the thighs join the pelvis."""
        rest = self.body.rest
        return self.hips[:, None] + rotation.rotate(self.turns[:, [HIPS]], rest[THIGHS] - rest[HIPS])

    def soles(self) -> np.ndarray:
        """(samples, 2 feet, 2, 3): the heel and the ball, both at height 0 when the foot stands flat on the floor."""
        rest = self.body.rest
        from_ankle = np.empty((2, 2, 3))
        from_ankle[:, 0], from_ankle[:, 1] = (0, self.body.heel, -rest[FEET[0], 2]), rest[TOES] - rest[FEET]
        soles = self.ankles[:, :, None] + rotation.rotate(self.turns[:, FEET, None], from_ankle)
        soles[:, :, 1, 2] -= rest[TOES[0], 2]
        return soles
