"""Clips are made standing. This plays one's upper body over any posture, or over a gait."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...maths import curves, filters, rotation
from ..clip import Clip
from ..skeleton import INDEX, JOINTS, SIDES
from .solid_body import with_arms_outside

_SPINE, _HEAD = ("Spine", "Spine1", "Spine2"), ("Neck", "Head")
_ARM = ("Shoulder", "Arm", "ForeArm", "Hand")
_RAISED = (0.0, 0.14)  # of the leg's length, over the hips: where a wrist begins to leave the lap, and has left it


@lru_cache(maxsize=256)
def over(clip: Clip, under: Clip, bends: bool = True) -> Clip:
    """Its other joints are as `under` begins, so that it can be measured alone. An arm that would hang stays there."""
    rotations, own = np.repeat(under.rotations[:1], len(clip.hips), axis=0), rotation.continuous(clip.rotations)
    first = rotation.IDENTITY if clip.loops else own[0]
    change = rotation.multiply(rotation.inverse(first), own)
    change[:, 1] = rotation.multiply(rotation.mix(rotation.IDENTITY, change[:, 0], 0.5), change[:, 1])
    joints = [joint for joint in (*_SPINE * bends, *_HEAD) if joint in clip.joints]
    moved = [INDEX[joint] for joint in joints]
    rotations[:, moved] = rotation.multiply(rotations[:, moved], change[:, moved])
    places, rate = clip.body.pose(clip.hips, own)[0], (len(own) - 1) / clip.duration
    for side in (side for side in SIDES if side + "Arm" in clip.joints):
        rise = (places[:, INDEX[side + "Hand"], 2] - places[:, 0, 2]) / clip.body.leg_length
        share = filters.smoothed(curves.ease_between(rise, *_RAISED), 0.25 * rate)
        if share.max() > 0.5:
            arm = [INDEX[side + joint] for joint in _ARM]
            share = np.ones(len(own)) if clip.loops else share
            rotations[:, arm] = rotation.mix(rotations[:, arm], own[:, arm], share[:, None])
            joints += [side + joint for joint in _ARM]
    laid = replace(
        clip,
        kind="layer" if clip.loops else "once",
        rotations=rotations,
        hips=np.repeat(under.hips[:1], len(own), axis=0),
        root=0 * clip.root,
        joints=tuple(joint for joint in JOINTS if joint in joints),
    )
    return with_arms_outside(laid)


@lru_cache(maxsize=256)
def inclined(clip: Clip, stoop: float, twist: float, since: float, until: float) -> Clip:
    """From `since` to `until` seconds it is turned `twist` radians to the left, and bent that way by `stoop`."""
    seconds = np.linspace(0, clip.duration, len(clip.hips))
    share = curves.ease(np.minimum(seconds / max(since, 0.1), seconds[::-1] / max(clip.duration - until, 0.1)))
    hips, rotations = bent_over(clip, clip.hips, clip.rotations, stoop * share, twist * share)
    joints = tuple(joint for joint in JOINTS if joint in (*clip.joints, *_SPINE, *_HEAD))
    return with_arms_outside(replace(clip, hips=hips, rotations=rotations, joints=joints))


@lru_cache(maxsize=64)
def lingering(clip: Clip, event: str, usual: float, seconds: float) -> Clip:
    """The `usual` seconds after an event are drawn out to so many."""
    since, more = clip.events[event], max(seconds - usual, 0)
    old, new = ([0, since, since + usual + each, clip.duration + each + 1e-6] for each in (0, more))
    times = np.linspace(0, clip.duration + more, round(30 * (clip.duration + more)) + 1)
    at = np.interp(times, new, old) / old[-1] * (len(clip.hips) - 1)
    return replace(
        clip,
        duration=clip.duration + more,
        rotations=rotation.unit(curves.sample(rotation.continuous(clip.rotations), at)),
        hips=curves.sample(clip.hips, at),
        root=curves.sample(clip.root, at),
        contacts=clip.contacts[np.rint(at).astype(int)],
        events={name: float(np.interp(each, old, new)) for name, each in clip.events.items()},
    )


def bent_over(
    clip: Clip, hips: np.ndarray, rotations: np.ndarray, stoop: np.ndarray, twist: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Somebody on their feet bends at the hips and the knees too. Hands and eyes stay nearly level."""
    rotations, stands = rotations.copy(), "Hips" in clip.joints
    across = rotation.rotate(rotation.about(rotation.Z, twist), rotation.X)
    bends = {"Hips": 0.5, "LeftUpLeg": -0.5, "RightUpLeg": -0.5, "Spine": 0.3} if stands else {"Spine": 0.8}
    bends |= {"Spine1": 0.2, "Head": -0.45, "LeftArm": -0.6, "RightArm": -0.6}
    for joint in _SPINE[1:]:
        rotations[:, INDEX[joint]] = rotation.multiply(
            rotation.about(rotation.Z, twist / 2), rotations[:, INDEX[joint]]
        )
    for joint, share in bends.items():
        if joint in clip.joints or joint in (*_SPINE, *_HEAD):
            turn = rotation.about(rotation.X if joint.endswith(("Head", "Arm")) else across, share * stoop)
            rotations[:, INDEX[joint]] = rotation.multiply(turn, rotations[:, INDEX[joint]])
    return hips + stands * clip.body.leg_length * np.outer(stoop, (0, 0.1, -0.08)), rotations
