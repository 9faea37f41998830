"""Clips are made for the right hand. These are the same for the left, and for both."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...maths import rotation
from ..clip import Clip
from ..skeleton import INDEX, JOINTS, both

_OPPOSITE = {"Left": "Right", "Righ": "Left"}
_ARM = ("Shoulder", "Arm", "ForeArm", "Hand")
_SPREADS = np.radians(np.linspace(-30, 50, 33))


def _twin(joint: str) -> str:
    return _OPPOSITE[joint[:4]] + joint.removeprefix("Left").removeprefix("Right") if joint[:4] in _OPPOSITE else joint


_TWINS = [INDEX[_twin(joint)] for joint in JOINTS]


@lru_cache(maxsize=256)
def left_handed(clip: Clip) -> Clip:
    return replace(
        clip,
        hand="left",
        rotations=_mirrored(clip.rotations),
        hips=clip.hips * (-1, 1, 1),
        root=clip.root * (-1, 1, -1),
        contacts=clip.contacts[:, ::-1].copy(),
        joints=tuple(map(_twin, clip.joints)),
    )


@lru_cache(maxsize=256)
def two_handed(clip: Clip, apart: float) -> Clip:
    """The left arm does as the right does. Where they reach furthest, the grips are `apart`."""
    rotations, mirrored = clip.rotations.copy(), _mirrored(clip.rotations)
    left, spine = [INDEX["Left" + joint] for joint in _ARM], [INDEX[joint] for joint in ("Spine", "Spine1", "Spine2")]
    rotations[:, left] = mirrored[:, left]
    rotations[:, spine] = rotation.mix(rotations[:, spine], mirrored[:, spine], 0.5)
    wrists = clip.body.pose(clip.hips, rotations)[0][:, INDEX["RightHand"]]
    out = np.ones(len(wrists)) if clip.loops else np.linalg.norm(wrists - wrists[0], axis=1)
    event = min(clip.events.values(), default=clip.duration * out.argmax() / len(out))
    sample = round(event / clip.duration * (len(out) - 1))
    tried = _spread(np.tile(rotations[sample], (len(_SPREADS), 1, 1)), _SPREADS)
    grips = clip.body.grips(*clip.body.pose(np.tile(clip.hips[sample], (len(_SPREADS), 1)), tried))
    spread = np.interp(apart, np.maximum.accumulate(grips[:, 0, 0] - grips[:, 1, 0]), _SPREADS)
    share = np.clip(2 * out / max(out[sample], 1e-6), 0, 1)
    joints = tuple(joint for joint in JOINTS if joint in clip.joints or _twin(joint) in clip.joints)
    return replace(clip, hand="both", rotations=_spread(rotations, spread * share), joints=joints)


def _mirrored(rotations: np.ndarray) -> np.ndarray:
    return rotations[:, _TWINS] * (1, 1, -1, -1)


def _spread(rotations: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Each arm is turned outward about the chest's own upright, and swung a little out from the side."""
    rotations = rotations.copy()
    for joint, sign in zip(both("Arm"), (1, -1), strict=True):
        turn = rotation.multiply(
            rotation.about(rotation.Z, sign * angles), rotation.about(rotation.Y, -sign * angles / 3)
        )
        rotations[:, joint] = rotation.multiply(turn, rotations[:, joint])
    return rotations
