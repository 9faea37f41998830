"""How unlike stretches of motion are, by the three posture distances of the motion-graph literature.

Each takes two sets of windows, and gives the distance of every pair. docs/reference/figures.md compares them.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..maths import rotation
from ..maths.curves import on_floor, placed
from .clip import Clip
from .skeleton import JOINTS


class Windows(NamedTuple):
    rotations: np.ndarray  # (windows, samples, joints, 4)
    places: np.ndarray  # (windows, samples, joints, 3)


Distance = Callable[[Windows, Windows], np.ndarray]

# Joints that swing much of the body count; the extremities do not.
_HEAVY = [at for at, joint in enumerate(JOINTS) if joint.endswith(("Hips", "Spine", "Leg", "Arm"))]
_COMPONENTS = 8


def windows_of(clip: Clip, samples: np.ndarray) -> Windows:
    return Windows(clip.rotations[samples], _places(clip)[samples])


def joint_angles(a: Windows, b: Windows) -> np.ndarray:
    """The sum of the squared angles between like joints."""
    ours, theirs = (each.rotations[:, :, _HEAVY].reshape(len(each.rotations), -1, 4) for each in (a, b))
    cosines = (abs(ours[:, at] @ theirs[:, at].T) for at in range(ours.shape[1]))
    return np.asarray(sum(np.arccos(np.minimum(each, 1)) ** 2 for each in cosines))


def point_cloud(a: Windows, b: Windows) -> np.ndarray:
    """The sum of squared distances between like joints, once one cloud is slid and turned to fit the other best."""
    ours, theirs = (each.places.reshape(len(each.places), -1, 3) for each in (a, b))
    u, v = (flat - flat.mean(axis=1, keepdims=True) for flat in map(on_floor, (ours, theirs)))
    level = np.add.outer((abs(u) ** 2).sum(axis=1), (abs(v) ** 2).sum(axis=1)) - 2 * abs(u @ v.conj().T)
    return np.maximum(level, 0) + squared_gaps(ours[..., 2], theirs[..., 2])


def principal_components(a: Windows, b: Windows) -> np.ndarray:
    """The squared distance along the main ways of moving, each weighted by its variance."""
    turns = np.concatenate([a.rotations, b.rotations])
    angles = 2 * np.arccos(np.minimum(abs(turns[..., :1]), 1)) * np.sign(turns[..., :1])
    vectors = (rotation.unit(turns[..., 1:]) * angles).reshape(-1, 3 * len(JOINTS))
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    scores = (vectors @ axes[:, -_COMPONENTS:] * np.sqrt(variances[-_COMPONENTS:])).reshape(len(turns), -1)
    return squared_gaps(scores[: len(a.rotations)], scores[len(a.rotations) :])


def squared_gaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.maximum(np.add.outer((a**2).sum(axis=1), (b**2).sum(axis=1)) - 2 * a @ b.T, 0)


@lru_cache(maxsize=64)
def _places(clip: Clip) -> np.ndarray:
    """With its travel, unless it is a cycle, which would jump back."""
    return placed(clip.body.pose(clip.hips, clip.rotations)[0], clip.root[:, None] * (not clip.loops))
