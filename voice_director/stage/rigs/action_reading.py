"""Any Action in the file as BVH text. It is played on a copy of its armature in a scene of its own."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...base.errors import DirectorError
from ...maths import rotation
from ...motion.importing.bvh_writing import bvh_text
from ...motion.skeleton import JOINTS
from .. import MARK
from ..data import compat
from .bone_mapping import bones_of
from .empties_reading import empties_as_bvh, empties_for

_BONE = re.compile(r'pose\.bones\["(.*?)"\][.\[]')
_MOST_FRAMES = 20_000


def action_as_bvh(
    action: bpy.types.Action,
    armature: bpy.types.Object | None,
    fps: float,
    among: Sequence[bpy.types.Object] | None = None,
) -> str:
    """With no armature, whatever it fits best `among` some objects, or all: an armature, or a tree of empties."""
    first, last = action.frame_range
    if last - first > _MOST_FRAMES:
        raise DirectorError(f"“{action.name}” is over {_MOST_FRAMES} frames long; give it a manual frame range")
    frames = np.linspace(first, last, max(round(last - first), 1) + 1)
    frame_time = max(last - first, 1) / (len(frames) - 1) / fps
    if armature is None and not _bones_in(compat.all_curves(action)) and (tree := empties_for(action)):
        return empties_as_bvh(action, tree, frames, frame_time)
    return _bones_as_bvh(action, armature or _armature_for(action, among or bpy.data.objects), frames, frame_time)


def _armature_for(action: bpy.types.Action, among: Sequence[bpy.types.Object]) -> bpy.types.Object:
    """The one that has most of the bones that the action moves; of equals, one that already holds the action."""
    moved = {name for _, curves in compat.slots_of(action) for name in _bones_in(curves)}
    if not moved:
        raise DirectorError(f"the action “{action.name}” moves no bones")

    def fit(armature: bpy.types.Object) -> tuple[int, bool, bool]:
        data = armature.animation_data
        held = [data.action, *(strip.action for track in data.nla_tracks for strip in track.strips)] if data else []
        return (
            len(moved.intersection(armature.data.bones.keys())),
            action in held,
            armature == bpy.context.view_layer.objects.active,
        )

    best = max((each for each in among if each.type == "ARMATURE"), key=fit, default=None)
    if best is None or not fit(best)[0]:
        raise DirectorError(f"no armature in this file has the bones that “{action.name}” moves")
    return best


def _bones_as_bvh(action: bpy.types.Action, armature: bpy.types.Object, frames: np.ndarray, frame_time: float) -> str:
    """In world space, so travel that is keyed on the object counts as well as the bones'."""
    mapped = bones_of(armature)
    joints = [joint for joint in JOINTS if joint in mapped]
    poses = []
    with _understudy(armature, action) as (scene, copy):
        for frame in frames:
            scene.frame_set(int(frame // 1), subframe=frame % 1)
            played = copy.evaluated_get(scene.view_layers[0].depsgraph)
            poses.append([played.matrix_world @ played.pose.bones[mapped[joint]].matrix for joint in joints])
        scale = played.matrix_world.median_scale
    posed, rest = np.array(poses), np.array([armature.data.bones[mapped[joint]].matrix_local for joint in joints])
    turns = rotation.multiply(_turns(posed), rotation.inverse(_turns(rest)))
    return bvh_text(joints, scale * rest[:, :3, 3], posed[..., :3, 3], turns, frame_time)


def _turns(matrices: np.ndarray) -> np.ndarray:
    return rotation.from_axes(matrices[..., :3, 0], matrices[..., :3, 2])


def _bones_in(curves: Any) -> set[str]:
    return {bpy.utils.unescape_identifier(found[1]) for curve in curves if (found := _BONE.match(curve.data_path))}


@contextmanager
def _understudy(
    armature: bpy.types.Object, action: bpy.types.Action
) -> Iterator[tuple[bpy.types.Scene, bpy.types.Object]]:
    """At rest but for the action, and free of whatever a take has put on the armature."""
    own = set(armature.data.bones.keys())
    slot, curves = max(compat.slots_of(action), key=lambda pair: len(own & _bones_in(pair[1])), default=(None, ()))
    if not own & _bones_in(curves):
        raise DirectorError(f"“{action.name}” moves none of the bones of {armature.name}")
    with ExitStack() as made:
        made.callback(bpy.data.armatures.remove, bones := armature.data.copy())
        made.callback(bpy.data.objects.remove, copy := armature.copy())
        made.callback(bpy.data.scenes.remove, scene := bpy.data.scenes.new("Reading a clip"))
        copy.data, copy.hide_viewport, bones.pose_position = bones, False, "POSE"
        scene.collection.objects.link(copy)
        for bone in copy.pose.bones:
            bone.matrix_basis = Matrix.Identity(4)
            for constraint in bone.constraints:
                target = getattr(constraint, "target", None)
                constraint.mute |= target is not None and target != copy and MARK in target
        data = copy.animation_data or copy.animation_data_create()
        data.use_tweak_mode = data.use_nla = False
        data.action_influence, data.action_blend_type = 1, "REPLACE"
        compat.assign_slot(data, action, slot)
        yield scene, copy
