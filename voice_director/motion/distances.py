"""How unlike two stretches of motion are, by the three posture distances of the motion-graph literature.

Each takes a clip with the samples of one window (window,), and another with those of many (candidates, window), and
gives a distance for each candidate. docs/reference/figures.md compares them.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..maths import rotation
from .clip import Clip
from .skeleton import JOINTS

Distance = Callable[[Clip, np.ndarray, Clip, np.ndarray], np.ndarray]

# Joints that swing much of the body count; the extremities do not.
_WEIGHTS = np.array([float(joint.endswith(("Hips", "Spine", "Leg", "Arm"))) for joint in JOINTS])
_COMPONENTS = 8


def joint_angles(a: Clip, window: np.ndarray, b: Clip, windows: np.ndarray) -> np.ndarray:
    """The weighted sum of the squared angles between like joints."""
    cosines = abs((a.rotations[window] * b.rotations[windows]).sum(axis=-1))
    return (np.arccos(np.minimum(cosines, 1)) ** 2 @ _WEIGHTS).sum(axis=-1)


def point_cloud(a: Clip, window: np.ndarray, b: Clip, windows: np.ndarray) -> np.ndarray:
    """The sum of squared distances between like joints, once one cloud is slid and turned to fit the other best."""
    ours, theirs = _places(a)[window].reshape(1, -1, 3), _places(b)[windows].reshape(len(windows), -1, 3)
    u, v = (cloud[..., 0] + 1j * cloud[..., 1] for cloud in (ours, theirs))
    u, v = u - u.mean(axis=1, keepdims=True), v - v.mean(axis=1, keepdims=True)
    level = (abs(u) ** 2 + abs(v) ** 2).sum(axis=1) - 2 * abs((u * v.conj()).sum(axis=1))
    return level + ((ours - theirs)[..., 2] ** 2).sum(axis=1)


def principal_components(a: Clip, window: np.ndarray, b: Clip, windows: np.ndarray) -> np.ndarray:
    """The squared distance along the two clips' main ways of moving, each weighted by its variance."""
    ours, theirs, variances = _components(a, b)
    return ((ours[window] - theirs[windows]) ** 2 @ variances).sum(axis=-1)


@lru_cache(maxsize=64)
def _places(clip: Clip) -> np.ndarray:
    return clip.body.pose(clip.hips, clip.rotations)[0]


@lru_cache(maxsize=64)
def _components(a: Clip, b: Clip) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    turns = np.concatenate([a.rotations, b.rotations])
    angles = 2 * np.arccos(np.minimum(abs(turns[..., :1]), 1)) * np.sign(turns[..., :1])
    vectors = (rotation.unit(turns[..., 1:]) * angles).reshape(len(turns), -1)
    vectors -= vectors.mean(axis=0)
    _, spread, axes = np.linalg.svd(vectors, full_matrices=False)
    scores = vectors @ axes[:_COMPONENTS].T
    return scores[: len(a.rotations)], scores[len(a.rotations) :], spread[:_COMPONENTS] ** 2 / len(turns)
