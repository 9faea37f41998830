"""What actors do unasked: they never quite keep still, they mark a line's stresses, and they react to another's."""

from collections.abc import Sequence
from functools import partial
from zlib import crc32

import numpy as np
from mathutils import Quaternion, Vector

from ...plan.plan import Line, Performance
from ...verbs.qualities import qualities_of
from ...verbs.verb import TALK
from ..faces.lips import stresses_of
from ..keying.key_edits import LIFE
from ..keying.nla import Placing
from ..keying.posed_tracks import Effect, parts_of, posed_strip, turning
from ..rigs.rig import Rig

STRESSES, LISTENING = "Stresses", "Listening"
# Degrees about X, Y and Z in the T-pose.
_POSES: dict[str, dict[str, tuple[float, float, float]]] = {
    "nod": {"Head": (6, 0, 0), "Neck": (2, 0, 0)},
    "tilt": {"Head": (0, 6, 0), "Neck": (0, 2, 0)},
    "turn": {"Head": (0, 0, 4)},
    "sway": {"Spine2": (0, 1.1, 1.5)},
    "lean": {"Spine1": (3, 0, 0), "Head": (-2, 0, 0)},
    "Left": {"LeftForeArm": (0, 0, 15), "LeftHand": (0, 0, 12)},
    "Right": {"RightForeArm": (0, 0, -15), "RightHand": (0, 0, -12)},
}
# Seconds from a moment, and how far the pose is on.
_STROKE = np.array([(-0.36, 0), (-0.17, -0.8), (0.02, 1), (0.3, 0)])
_NODS = np.array([(0, 0), (0.22, 1), (0.45, 0.1), (0.66, 0.7), (1.0, 0)])
_HELD = np.array([(0, 0), (0.5, 1), (1.3, 0.9), (2.1, 0)])
_START = np.array([(0, 0), (0.25, 1), (0.7, 0.7), (1.6, 0)])
_CYCLE = 37  # seconds

_Events = dict[str, list[tuple[float, np.ndarray, float]]]  # by pose: the frame, the shape and the size of each


def life_tracks(
    rig: Rig, name: str, actor: Performance, lines: Sequence[Line], fps: float, first_frame: int
) -> dict[str, list[Placing]]:
    """`lines` are everybody's."""
    poses = {
        LIFE: _drifting(actor.seed, fps),
        LISTENING: _keys(_reactions(actor, [each for each in lines if each.actor != name], fps), fps),
        STRESSES: _keys(_stresses(actor, [each for each in lines if each.actor == name], fps), fps),
    }
    frames = first_frame, first_frame + actor.strips[-1].end
    found = ((track, parts_of(partial(_effects, rig), keys).get(rig.object)) for track, keys in poses.items())
    return {track: [posed_strip(rig.object, track, parts, frames)] for track, parts in found if parts}


def _effects(rig: Rig, pose: str) -> list[Effect]:
    found = []
    for joint, degrees in _POSES[pose].items():
        if joint in rig.bones:
            turn = Quaternion(rig.bone_rotation(joint)).inverted() @ Vector(np.radians(degrees))
            found += turning(rig.object.pose.bones[rig.bones[joint]], turn)
    return found


def _drifting(seed: int, fps: float) -> dict[str, np.ndarray]:
    dice, found = np.random.default_rng(seed), {}
    for pose, size, count in (("nod", 0.25, 11), ("tilt", 0.3, 9), ("turn", 0.5, 13), ("sway", 1, 8)):
        times = (np.arange(count + 1) + np.append(0, np.append(dice.uniform(-0.3, 0.3, count - 1), 0))) / count
        values = np.append(0, np.append(dice.uniform(-size, size, count - 1), 0))
        found[pose] = np.column_stack([np.round(times * _CYCLE * fps), values, 0 * values])
    return found


def _stresses(actor: Performance, lines: Sequence[Line], fps: float) -> _Events:
    events: _Events = {}
    talking = {strip.start: strip.clip.joints for strip in actor.layers if strip.clip.verb == TALK}
    for line in lines:
        dice, size = _dice(actor, line), min(qualities_of(line.manner).size, 1.6)
        arms = [side for side in ("Right", "Left") if side + "Arm" in talking.get(line.start, ())]
        for seconds in stresses_of(line.text, line.recording, (line.end - line.start) / fps):
            frame, (head, turn, *hands) = line.start + seconds * fps, dice.uniform(0.5, 1.1, 4) * size
            sizes = {"nod": 0.7 * head, "turn": 2 * (turn - 0.8 * size)} | dict(zip(arms, hands, strict=False))
            for pose, own in sizes.items():
                events.setdefault(pose, []).append((frame, _STROKE, own))
    return events


def _reactions(actor: Performance, lines: Sequence[Line], fps: float) -> _Events:
    """Of somebody whose head has turned to the speaker."""
    events: _Events = {}
    for line in (each for each in lines if actor.gaze and actor.gaze.at(each.end)[3] > 0.5):
        dice, how, length = _dice(actor, line), qualities_of(line.manner), line.end - line.start
        if how.loudness > 1.2:
            events.setdefault("lean", []).append((line.start + 0.3 * fps, _START, -2.2))
            continue
        if length > 1.5 * fps or how.loudness < 0.7:
            pose, size = ("lean", 1.5) if how.loudness < 0.7 else ("tilt", dice.choice((-1, 1)) * dice.uniform(0.6, 1))
            events.setdefault(pose, []).append((line.start + dice.uniform(0.2, 0.4) * length, _HELD, size))
        if how.face != "Angry" and not line.text.rstrip().endswith("?"):
            for frame in np.arange(line.end - 0.2 * fps, line.start + 0.5 * fps, -dice.uniform(3, 4.5) * fps)[::-1]:
                events.setdefault("nod", []).append((frame, _NODS, dice.uniform(0.5, 1)))
    return events


def _dice(actor: Performance, line: Line) -> np.random.Generator:
    return np.random.default_rng([actor.seed, line.start, crc32(line.text.encode(errors="replace"))])


def _keys(events: _Events, fps: float) -> dict[str, np.ndarray]:
    """One that comes before the last is over takes up from there."""
    found = {}
    for pose, own in events.items():
        keys = np.vstack([(0, 0), *(shape * (fps, size) + (frame, 0) for frame, shape, size in own)])
        kept = keys[:, 0] > np.maximum.accumulate(np.append(-9, keys[:-1, 0])) + 0.08 * fps
        keys[np.flatnonzero(kept)[-1], 1] = 0
        if kept.sum() > 1:
            found[pose] = np.column_stack([keys[kept], np.zeros(kept.sum())])
    return found
