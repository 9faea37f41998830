"""Any clip in any manner, and a little differently each time. Its hands keep to whatever of the body they touch."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from ...maths import curves, rotation
from ...maths.rotation import X, Y, Z
from ...verbs.qualities import Qualities
from ..clip import Clip
from ..skeleton import INDEX, both
from .manner_styles import Style

_TRUNK = [INDEX[joint] for joint in ("Spine", "Spine1", "Spine2", "Neck", "Head")]
_ARMS = [*both("Shoulder"), *both("Arm"), *both("ForeArm"), *both("Hand")]
# For a repeat: its size, how far its middle comes early, and the degrees of a twist and of a tilt of the head.
VARIATIONS = ((1, 0, 0, 0), (0.84, 0.05, 5, -5), (1.12, -0.04, -4, 6), (0.94, -0.06, -6, -3))


def in_qualities(clip: Clip, manner: str, qualities: Qualities, mood: Style) -> Clip:
    """`mood` is how somebody stands in it."""
    share, tension, carriage = 0.5 * qualities.strength, qualities.tension, qualities.carriage
    rotations, present = _sized(clip, 1 if clip.kind == "gait" else qualities.size), _presence(clip)
    bends = {"Spine1": share * mood.spine - 4 * carriage, "Head": share * (mood.neck + mood.head) - 6 * carriage}
    if not _touches_itself(clip):
        shrug = share * mood.shrug + 7 * tension
        _turn(rotations, {"LeftShoulder": -shrug, "RightShoulder": shrug}, Y, present)
        _turn(rotations, {"LeftArm": shrug, "RightArm": -shrug}, Y, present)
    else:
        bends["Head"] /= 4
    _turn(rotations, bends, X, present)
    pace = 1 if clip.kind == "loop" and clip.contacts.all() else qualities.pace
    pace = min(pace, max(1, clip.duration / 1.3))
    events = {name: seconds / pace for name, seconds in clip.events.items()}
    hips = _bent(clip, rotations, qualities.size)
    return replace(clip, hips=hips, rotations=rotations, duration=clip.duration / pace, events=events, manner=manner)


def varied(clip: Clip, number: int) -> Clip:
    size, early, twist, tilt = VARIATIONS[number]
    rotations, share = _sized(clip, size), np.linspace(0, 1, len(clip.hips))
    if not clip.events:
        _turn(rotations, {"Spine2": twist}, Z, _presence(clip))
        _turn(rotations, {"Head": tilt / (1 + 3 * _touches_itself(clip))}, Y, _presence(clip))
        at = (share + early * np.sin(np.pi * share) * (not clip.loops)) * (len(share) - 1)
        moved = [*_TRUNK, *_ARMS]
        rotations[:, moved] = rotation.unit(curves.sample(rotation.continuous(rotations[:, moved]), at))
    return replace(clip, rotations=rotations)


def gait_styles(qualities: Qualities, moods: Mapping[str, Mapping[str, Style]]) -> dict[str, Style]:
    """As manners.toml has them for a mood, from any qualities."""
    found = {}
    for kind in ("walking", "running", "standing", "hopping"):
        if qualities.mood:
            found[kind] = _toward(Style(), moods[qualities.mood][kind], min(qualities.strength, 1.25))
            continue
        plain, pace = Style(), qualities.pace ** (0.4 if kind == "running" else 1)
        arm = replace(plain.arms, swing=qualities.size * (1 - 0.5 * max(qualities.tension, -0.4)))
        found[kind] = replace(
            plain,
            tempo=pace**0.6,
            stride=min(pace**0.4 * qualities.size**0.3, 1.1),
            shrug=9 * qualities.tension,
            spine=-7 * qualities.carriage,
            head=-6 * qualities.carriage,
            arms=arm,
            right_arm=arm,
        )
    return found


def _toward(plain: Any, other: Any, share: float) -> Any:
    if not is_dataclass(plain):
        return plain + (other - plain) * share
    parts = {each.name: _toward(getattr(plain, each.name), getattr(other, each.name), share) for each in fields(plain)}
    return type(other)(**parts | ({"hold": min(parts["hold"], 1)} if "hold" in parts else {}))


def _sized(clip: Clip, size: float) -> np.ndarray:
    """About its first pose, or a cycle's mean. One that has to meet something, or moves the legs, stays as it is."""
    rotations = rotation.continuous(clip.rotations)
    if clip.events or np.ptp(clip.hips[:, 2]) > 0.15:
        return rotations
    usual = rotation.unit(rotations.mean(axis=0)) if clip.loops else rotations[0]
    for joints, share in ((_TRUNK[:3], size), (_TRUNK[3:], size), (_ARMS, min(size**0.6, 1.15))):
        if joints == _TRUNK[:3] or not _touches_itself(clip):
            rotations[:, joints] = rotation.mix(usual[joints], rotations[:, joints], share)
    return rotations


def _bent(clip: Clip, rotations: np.ndarray, size: float) -> np.ndarray:
    """A bow is mostly in the hips. This sizes that too, in `rotations`, and gives the hips' places."""
    if (
        clip.events
        or clip.loops
        or "Hips" not in clip.joints
        or not clip.contacts.all()
        or np.ptp(clip.hips[:, 2]) > 0.15
    ):
        return clip.hips
    joints = [INDEX["Hips"], *both("UpLeg"), *both("Leg"), *both("Foot")]
    rotations[:, joints] = rotation.mix(rotations[0, joints], rotations[:, joints], size)
    return clip.hips[0] + size * (clip.hips - clip.hips[0])


def _touches_itself(clip: Clip) -> bool:
    places = clip.body.pose(clip.hips[::3], clip.rotations[::3])[0]
    hands, size = places[:, both("Hand")], clip.body.height / 1.75
    to_trunk = rotation.length(hands[:, :, None] - places[:, None, _TRUNK[1:]]).min()
    return bool(min(to_trunk, rotation.length(hands[:, 0] - hands[:, 1]).min()) < 0.23 * size)


def _presence(clip: Clip) -> np.ndarray:
    """A clip that plays through leaves from, and comes back to, the pose that it was made for."""
    seconds = np.linspace(0, clip.duration, len(clip.hips))
    return np.ones(len(seconds)) if clip.loops else curves.ease(np.minimum(seconds, seconds[::-1]) / 0.5)


def _turn(rotations: np.ndarray, degrees: Mapping[str, float], axis: np.ndarray, share: np.ndarray) -> None:
    for joint, angle in degrees.items():
        turn = rotation.about(axis, np.radians(angle) * share)
        rotations[:, INDEX[joint]] = rotation.multiply(turn, rotations[:, INDEX[joint]])
