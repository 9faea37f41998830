"""Keeps forearms and hands out of the body, whatever its proportions, its posture or the manner have done to a clip."""

from dataclasses import replace

import numpy as np

from ...maths import filters, rotation
from ..clip import Clip
from ..skeleton import INDEX, JOINTS, MANNEQUIN, PARENTS, SIDES, Body

_ALONG = np.array([0.4, 0.7, 1, 1.25])  # the forearm, from the elbow: the last is in the palm
_UNSEEN = 0.008  # metres
_ARM = ("Shoulder", "Arm", "ForeArm", "Hand")


def with_arms_outside(clip: Clip) -> Clip:
    """An arm that has to give way joins those that the clip moves."""
    rate = (len(clip.hips) - 1) / clip.duration
    for _ in range(4):
        places, turns = clip.body.pose(clip.hips, clip.rotations)
        solids = _solids(clip.body, places, turns)
        pushes = {side: _push(places, solids, side) for side in SIDES}
        pushes = {side: push for side, push in pushes.items() if rotation.length(push).max() > _UNSEEN}
        if not pushes:
            break
        rotations, joints = clip.rotations.copy(), {*clip.joints, *(side + each for side in pushes for each in _ARM)}
        for side, push in pushes.items():
            way, reach = rotation.unit(filters.smoothed(push, 0.35 * rate)), rotation.length(push)
            _move_wrist(rotations, places, turns, side, way * filters.envelope(reach, 0.15 * rate)[:, None])
        if clip.loops:
            rotations[-1] = rotations[0]
        clip = replace(clip, rotations=rotations, joints=tuple(each for each in JOINTS if each in joints))
    return clip


def _solids(body: Body, places: np.ndarray, turns: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, float, float]]:
    """Capsules: two ends, and the radius at each."""

    def on(joint: str, *offset: float) -> np.ndarray:
        return places[:, INDEX[joint]] + rotation.rotate(turns[:, INDEX[joint]], offset)

    size = body.leg_length / MANNEQUIN.leg_length
    broad, head = min(body.rest[INDEX["LeftArm"], 0] / 0.18, 1.3 * size), (body.height - body.rest[INDEX["Head"], 2])
    head = min(head, 0.23 * size)  # Any more is hair, or a cartoon's, which no hand could get round.
    found = [(on(side + "UpLeg", 0, 0, 0), on(side + "Leg", 0, 0, 0), 0.09 * size, 0.06 * size) for side in SIDES]
    for x in (-0.045 * broad, 0.045 * broad):
        found.append((on("Spine", x, 0, 0), on("Spine2", x, 0, 0.06 * size), 0.095 * broad, 0.11 * broad))
    return [*found, (on("Head", 0, -0.05 * head, 0.25 * head), on("Head", 0, 0, 0.5 * head), 0.42 * head, 0.47 * head)]


def _push(places: np.ndarray, solids: list[tuple[np.ndarray, np.ndarray, float, float]], side: str) -> np.ndarray:
    """For each sample, what would take the deepest point out."""
    elbow, wrist = places[:, INDEX[side + "ForeArm"]], places[:, INDEX[side + "Hand"]]
    points, pushes = elbow + _ALONG[:, None, None] * (wrist - elbow), []
    for one, other, first, last in solids:
        share = np.clip(rotation.dot(points - one, other - one) / (rotation.dot(other - one, other - one) + 1e-9), 0, 1)
        out = points - one - share[..., None] * (other - one)
        pushes.append(
            rotation.unit(out) * np.maximum(first + share * (last - first) - rotation.length(out), 0)[..., None]
        )
    every = np.concatenate(pushes)
    return every[rotation.length(every).argmax(axis=0), np.arange(len(places))]


def _move_wrist(rotations: np.ndarray, places: np.ndarray, turns: np.ndarray, side: str, by: np.ndarray) -> None:
    """The hand keeps its direction."""
    joints = [INDEX[side + each] for each in _ARM[1:]]
    shoulder, elbow, wrist = (places[:, each] for each in joints)
    upper, lower = (rotation.length(each)[:, None] for each in (elbow - shoulder, wrist - elbow))
    line, span = rotation.unit(wrist + by - shoulder), rotation.length(wrist + by - shoulder)[:, None]
    span = np.minimum(span, np.maximum(rotation.length(wrist - shoulder)[:, None], 0.97 * (upper + lower)))
    along = np.clip((span**2 + upper**2 - lower**2) / (2 * span), -upper, upper)
    crook = rotation.rotate(rotation.between(wrist - shoulder, line), elbow - shoulder)
    crook = rotation.unit(crook - rotation.dot(crook, line)[:, None] * line)
    bent = along * line + np.sqrt(upper**2 - along**2) * crook
    above = turns[:, PARENTS[joints[0]]]
    swings = rotation.between(elbow - shoulder, bent), rotation.between(wrist - elbow, span * line - bent)
    for joint, swing in zip(joints, (*swings, rotation.IDENTITY), strict=True):
        own = rotation.multiply(swing, turns[:, joint])
        rotations[:, joint], above = rotation.multiply(rotation.inverse(above), own), own
