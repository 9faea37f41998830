"""Clips as library actions: what the NLA strips play."""

import hashlib
from collections.abc import Mapping, Sequence

import bpy
import numpy as np
from mathutils import Euler, Quaternion

from ...maths import rotation
from ...motion.clip import HIPS_PLACE, WRITTEN, Clip
from ...motion.skeleton import INDEX, SIDES
from ..data import compat
from ..data.keys import hermite_rows, write_rows
from .rig import Rig

RECIPE = "voice_director_recipe"
# Two poses that tell apart any rigs which would turn the same clip into different keys.
_PROBES = rotation.unit(np.array([[[1.0, 0.2, 0.3, 0.5]], [[1.0, -0.7, 0.4, 0.1]]])).repeat(len(INDEX), axis=1)

_Channel = tuple[bpy.types.PoseBone, str, np.ndarray]  # a property, and its values on each frame


def clip_action(clip: Clip, rig: Rig, fps: float) -> bpy.types.Action:
    """The clip on the spot, from frame 0 to round(duration * fps). It is made once for all equal rigs in the file."""
    written = clip.source == WRITTEN
    joints = [*map(rig.turned_for, clip.joints)] if written else clip.joints
    bones = {joint: rig.object.pose.bones[rig.bones[joint]] for joint in joints if joint in rig.bones}
    last = max(round(clip.duration * fps), 1)
    recipe = _recipe(clip, rig, bones, fps)
    for action in bpy.data.actions:
        if action.get(RECIPE) == recipe:
            return action

    action = compat.new_action(clip.name)
    at = np.linspace(0, len(clip.hips) - 1, last + 1)
    before, after, share = np.floor(at).astype(int), np.ceil(at).astype(int), (at % 1)[:, None]
    rotations = rotation.mix(clip.rotations[before], clip.rotations[after], share)
    turns = rotation.continuous(rig.pose_rotations(rotations))
    turns *= np.where(turns[..., :1].mean(axis=0) < 0, -1, 1)  # The NLA blends by component, so signs must agree.
    hips = clip.hips[before] * (1 - share) + clip.hips[after] * share
    channels: list[_Channel] = []
    if (HIPS_PLACE if written else "Hips") in joints:
        channels.append((rig.object.pose.bones[rig.bones["Hips"]], "location", rig.pose_location(hips)))
    for joint, bone in bones.items():
        own, mode = turns[:, INDEX[joint]], bone.rotation_mode
        channels.append((bone, *(_wound_back(own, mode, clip, fps) if written else _in_mode(own, mode))))
    for side in () if written else SIDES:
        if side + "Foot" in bones and (control := rig.foot_control(side)):
            channels += _foot_channels(rig, side + "Foot", control, rig.body.pose(hips, rotations))
    _key(action, channels, clip.loops)
    action.use_frame_range, action.use_cyclic = True, clip.loops
    action.frame_start, action.frame_end = 0, last
    action["voice_director"], action["voice_director_source"], action[RECIPE] = "clip", clip.source, recipe
    return action


def still_action(name: str, bones: Sequence[bpy.types.PoseBone], turns: Mapping[str, Quaternion]) -> bpy.types.Action:
    action = compat.new_action(name)
    _key(action, [(bone, *_in_mode(np.array([turns[bone.name]] * 2), bone.rotation_mode)) for bone in bones], False)
    return action


def _foot_channels(
    rig: Rig, joint: str, control: bpy.types.PoseBone, pose: tuple[np.ndarray, np.ndarray]
) -> list[_Channel]:
    """An IK control goes where forward kinematics puts its foot."""
    bone, places, turns = control.bone, *(part[:, INDEX[joint]] for part in pose)
    parent = dict.fromkeys(("parent_matrix", "parent_matrix_local"), bone.parent.matrix_local) if bone.parent else {}
    poses = [
        bone.convert_local_to_pose(rig.carried(joint, bone, place, turn), bone.matrix_local, invert=True, **parent)
        for place, turn in zip(places, turns, strict=True)
    ]
    turns = rotation.continuous(np.array([each.to_quaternion() for each in poses]))
    return [
        (control, "location", np.array([each.translation for each in poses])),
        (control, *_in_mode(turns * (-1 if turns[:, 0].mean() < 0 else 1), control.rotation_mode)),
    ]


def _recipe(clip: Clip, rig: Rig, bones: dict[str, bpy.types.PoseBone], fps: float) -> str:
    """A digest of all that the keys depend on."""
    channels: list[object] = [(bone.name, bone.rotation_mode) for bone in bones.values()]
    channels += [HIPS_PLACE in clip.joints, clip.events] if clip.source == WRITTEN else []
    digest = hashlib.sha256(f"{clip.verb} {clip.source} {clip.loops} {clip.duration:.4f} {fps:.3f} {channels}".encode())
    for numbers in (clip.rotations, clip.hips, rig.pose_rotations(_PROBES), rig.pose_location(np.eye(4, 3))):
        digest.update(np.rint(numbers * 1e4).astype(np.int64).tobytes())
    return digest.hexdigest()[:24]


def _in_mode(turns: np.ndarray, mode: str) -> tuple[str, np.ndarray]:
    """The property that a bone in this rotation mode obeys, and its values."""
    if mode == "QUATERNION":
        return "rotation_quaternion", turns
    if mode == "AXIS_ANGLE":
        pairs = (Quaternion(turn).to_axis_angle() for turn in turns)
        return "rotation_axis_angle", np.array([(angle, *axis) for axis, angle in pairs])
    eulers = [Euler((0, 0, 0), mode)]
    for turn in turns:
        eulers.append(Quaternion(turn).to_euler(mode, eulers[-1]))
    return "rotation_euler", np.array(eulers[1:])


def _wound_back(turns: np.ndarray, mode: str, clip: Clip, fps: float) -> tuple[str, np.ndarray]:
    """As `_in_mode`, with the fade-out's numbers begun afresh, so that a whole turn is not undone as it fades."""
    parts = [part for part in np.split(turns, [round(clip.events["last key"] * fps) + 1]) if len(part)]
    found = [_in_mode(part * (-1 if part[0, 0] < 0 else 1), mode) for part in parts]
    return found[0][0], np.concatenate([values for _, values in found])


def _key(action: bpy.types.Action, channels: list[_Channel], loops: bool) -> None:
    """A key on every frame, or just two where nothing moves."""
    if not channels:
        return
    values = np.hstack([values for _, _, values in channels]).T
    slopes = np.gradient(values, axis=1)
    if loops:
        slopes[:, [0, -1]] = (slopes[:, :1] + slopes[:, -1:]) / 2
    frames = np.arange(values.shape[1])
    dense, sparse = (hermite_rows(keyed, values[:, keyed], slopes[:, keyed]) for keyed in (frames, frames[[0, -1]]))
    rows = (dense[at] if moves else sparse[at] for at, moves in enumerate(np.ptp(values, axis=1) > 1e-6))
    for bone, name, own in channels:
        path, group = bone.path_from_id(name), bone.name
        for index in range(own.shape[1]):
            curve = compat.new_curve(action, path, index, group)
            write_rows(curve, next(rows))
            if loops:
                curve.modifiers.new("CYCLES")
