"""From a file's own skeleton, units and axes to a performance by one of our bodies."""

from dataclasses import replace

import numpy as np

from ...base.errors import DirectorError
from ...maths import curves, filters, rotation
from ...maths.rotation import IDENTITY, X, Z
from ..skeleton import INDEX, SIDES, Body, both
from ..world_motion import FEET, HIPS, SHINS, THIGHS, Performance
from .bvh import Bvh
from .joint_map import Naming

_HEAD = INDEX["Head"]
_LIMBS = [
    [INDEX[side + part] for part in parts]
    for parts in (("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot", "ToeBase"))
    for side in SIDES
]
_LIMB_DIRECTIONS = np.array([X, -X, -Z, -Z])


def retarget(bvh: Bvh, naming: Naming, body: Body, frames: slice) -> Performance:
    """Joints copy the source's world rotations; the pelvis and the ankles copy its positions, scaled by leg length."""
    places, turns = (part.take(naming.sources, axis=1) for part in bvh.pose(frames))
    to_t_pose, rest_up = _t_pose(bvh, naming)
    upright = _upright(places, rest_up)
    places = places @ rotation.rotate(upright, np.eye(3))
    turns = rotation.continuous(rotation.multiply(upright, rotation.multiply(turns, to_t_pose)))

    leg = sum(np.linalg.norm(places[:, a] - places[:, b], axis=-1).mean() for a, b in ((THIGHS, SHINS), (SHINS, FEET)))
    if leg < 1e-6:
        raise DirectorError("this is not a humanoid: its legs have no length", bvh.path, bvh.joints[0].line)
    places *= body.leg_length / leg
    rest = body.rest
    hips = places[:, THIGHS].mean(axis=1) - rotation.rotate(turns[:, HIPS], rest[THIGHS].mean(axis=0) - rest[HIPS])
    # A wider pelvis needs a wider stance. A narrower one keeps the source's, or the feet would brush;
    # but a cartoon's, scaled up by its short legs, would straddle.
    wider = np.linalg.norm(np.diff(rest[THIGHS], axis=0)) - np.linalg.norm(np.diff(places[0, THIGHS], axis=0))
    apart = wider - np.clip(wider, -0.12 * body.leg_length, 0)
    facing = rotation.about(
        Z, filters.smoothed(rotation.heading(turns[:, [HIPS]]), min(0.5 / bvh.frame_time, 120), "odd")
    )
    ankles = places[:, FEET] + rotation.rotate(facing, np.array([X, -X]) * apart / 2)
    return Performance(body, 1 / bvh.frame_time, hips, turns, ankles)


def opens_with_t_pose(bvh: Bvh, naming: Naming) -> bool:
    """Whether the first frame is a T-pose put there for calibration, and no part of the motion."""
    places = bvh.pose(slice(2))[0][:, naming.sources]
    arms = rotation.unit(places[:, both("Hand")] - places[:, both("Arm")])
    return bool(arms[0, 0] @ arms[0, 1] < -0.9 and (arms[0] * arms[-1]).sum(axis=-1).min() < 0.95)


def denoised(performance: Performance) -> Performance:
    """Without spikes and marker jitter, at 30 or 60 samples a second."""
    old = performance.rate
    seconds = (len(performance) - 1) / old
    at = np.linspace(0, len(performance) - 1, max(round(seconds * (60 if old > 45 else 30)), 1) + 1)

    def filtered(values: np.ndarray) -> np.ndarray:
        return curves.sample(filters.smoothed(filters.median(values, old / 59), old / 32, "odd"), at)

    return replace(
        performance,
        rate=(len(at) - 1) / seconds,
        hips=filtered(performance.hips),
        turns=rotation.unit(filtered(performance.turns)),
        ankles=filtered(performance.ankles),
    )


def _t_pose(bvh: Bvh, naming: Naming) -> tuple[np.ndarray, np.ndarray]:
    """For each joint, the rotation from our T-pose into the file's joint space; and which way the figure stands."""
    places, turns = bvh.zero_pose()[naming.sources], np.tile(IDENTITY, (len(INDEX), 1))
    if not _stands(places):
        places, turns = (part[0, naming.sources] for part in bvh.pose(slice(1)))
    if not _stands(places):
        cause = "this is not a humanoid: it stands upright neither at rest nor in its first frame"
        raise DirectorError(cause, bvh.path, bvh.joints[0].line)
    up = _snapped(places[_HEAD] - places[FEET].mean(axis=0))
    frames = np.tile(rotation.from_axes(_snapped(places[THIGHS[0]] - places[THIGHS[1]]), up), (len(INDEX), 1))
    # Limbs may be splayed, lowered or bent: swing each bone, and all below it, from where a true T-pose has it.
    for link in (0, 1):
        joints, children = ([chain[at] for chain in _LIMBS] for at in (link, link + 1))
        in_a_t, bones = rotation.rotate(frames[joints], _LIMB_DIRECTIONS), places[children] - places[joints]
        swings = rotation.between(in_a_t, np.where(bones.any(axis=1, keepdims=True), bones, in_a_t))  # It has no hand.
        for chain, swung in zip(_LIMBS, rotation.multiply(swings, frames[joints]), strict=True):
            frames[chain[link:]] = swung
    return rotation.multiply(rotation.inverse(turns), frames), up


def _stands(places: np.ndarray) -> bool:
    legs, back = places[THIGHS] - places[FEET], places[_HEAD] - places[THIGHS].mean(axis=0)
    return bool((rotation.unit(legs) @ rotation.unit(back) > 0.7).all() and np.ptp(places[THIGHS], axis=0).any())


def _snapped(direction: np.ndarray, within: float = 0.97) -> np.ndarray:
    """The nearest axis, if the direction is near one."""
    direction = rotation.unit(direction)
    axis = np.abs(direction).argmax()
    return np.eye(3)[axis] * np.sign(direction[axis]) if abs(direction[axis]) > within else direction


def _upright(places: np.ndarray, rest_up: np.ndarray) -> np.ndarray:
    """The rotation that makes the motion's up axis Z. The rest pose decides for a figure that sits or lies."""
    standing = rotation.unit(places[:, _HEAD] - places[:, FEET].mean(axis=1)).mean(axis=0)
    # Somebody who lies would be standing well below the floor, if up were the way to their head.
    length = np.linalg.norm(places[:, _HEAD] - places[:, FEET].mean(axis=1), axis=-1).mean()
    is_lying = (places @ rest_up).min() > 0 and (places @ _snapped(standing, 0)).min() < -0.1 * length
    up = rest_up if is_lying else _snapped(standing + 0.7 * rest_up, within=0)
    return rotation.inverse(rotation.from_axes(Z if abs(up[0]) else X, up))
