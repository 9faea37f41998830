"""What actors do unasked: they never quite keep still, they mark a line's stresses, and they react to another's."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress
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

_Event = tuple[str, np.ndarray]  # a pose, and its keys: the frame and the size of each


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


@lru_cache(maxsize=128)
def _drifting(seed: int, fps: float) -> dict[str, np.ndarray]:
    dice, found = np.random.default_rng(seed), {}
    for pose, size, count in (("nod", 0.25, 11), ("tilt", 0.3, 9), ("turn", 0.5, 13), ("sway", 1, 8)):
        times = (np.arange(count + 1) + np.append(0, np.append(dice.uniform(-0.3, 0.3, count - 1), 0))) / count
        values = np.append(0, np.append(dice.uniform(-size, size, count - 1), 0))
        found[pose] = np.column_stack([np.round(times * _CYCLE * fps), values, 0 * values])
    return found


def _stresses(actor: Performance, lines: Sequence[Line], fps: float) -> Iterator[_Event]:
    talking = {strip.start: strip.clip.joints for strip in actor.layers if strip.clip.verb == TALK}
    for line in lines:
        arms = tuple(side for side in ("Right", "Left") if side + "Arm" in talking.get(line.start, ()))
        yield from _stresses_in(line, actor.seed, arms, fps)


@lru_cache(maxsize=4096)
def _stresses_in(line: Line, seed: int, arms: tuple[str, ...], fps: float) -> list[_Event]:
    dice, size, events = _dice(seed, line), min(qualities_of(line.manner).size, 1.6), []
    for seconds in stresses_of(line.text, line.recording, (line.end - line.start) / fps):
        frame, (head, turn, *hands) = line.start + seconds * fps, dice.uniform(0.5, 1.1, 4) * size
        sizes = {"nod": 0.7 * head, "turn": 2 * (turn - 0.8 * size)} | dict(zip(arms, hands, strict=False))
        events += [(pose, _STROKE * (fps, own) + (frame, 0)) for pose, own in sizes.items()]
    return events


def _reactions(actor: Performance, lines: Sequence[Line], fps: float) -> Iterator[_Event]:
    """Of somebody whose head has turned to the speaker."""
    turned = actor.gaze.at([each.end for each in lines])[:, 3] > 0.5 if actor.gaze and lines else ()
    for line in compress(lines, turned):
        yield from _reactions_to(line, actor.seed, fps)


@lru_cache(maxsize=4096)
def _reactions_to(line: Line, seed: int, fps: float) -> list[_Event]:
    dice, how, length, events = _dice(seed, line), qualities_of(line.manner), line.end - line.start, []
    if how.loudness > 1.2:
        return [("lean", _START * (fps, -2.2) + (line.start + 0.3 * fps, 0))]
    if length > 1.5 * fps or how.loudness < 0.7:
        pose, size = ("lean", 1.5) if how.loudness < 0.7 else ("tilt", dice.choice((-1, 1)) * dice.uniform(0.6, 1))
        events.append((pose, _HELD * (fps, size) + (line.start + dice.uniform(0.2, 0.4) * length, 0)))
    if how.face != "Angry" and not line.text.rstrip().endswith("?"):
        for frame in np.arange(line.end - 0.2 * fps, line.start + 0.5 * fps, -dice.uniform(3, 4.5) * fps)[::-1]:
            events.append(("nod", _NODS * (fps, dice.uniform(0.5, 1)) + (frame, 0)))
    return events


def _dice(seed: int, line: Line) -> np.random.Generator:
    return np.random.default_rng([seed, line.start, crc32(line.text.encode(errors="replace"))])


def _keys(events: Iterable[_Event], fps: float) -> dict[str, np.ndarray]:
    """One that comes before the last is over takes up from there."""
    found, by_pose = {}, dict[str, list[np.ndarray]]()
    for pose, keys in events:
        by_pose.setdefault(pose, []).append(keys)
    for pose, own in by_pose.items():
        keys = np.concatenate([[(0, 0)], *own])
        kept = keys[:, 0] > np.maximum.accumulate(np.append(-9, keys[:-1, 0])) + 0.08 * fps
        keys[np.flatnonzero(kept)[-1], 1] = 0
        if kept.sum() > 1:
            found[pose] = np.column_stack([keys[kept], np.zeros(kept.sum())])
    return found
