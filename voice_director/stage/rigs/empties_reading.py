"""An action on a tree of empties as BVH text. A glTF with animation and no skin imports as such a tree."""

from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...maths import rotation
from ...motion.importing.bvh_writing import bvh_text
from ...motion.importing.humanoid import recognise
from ..data import compat


def empties_for(action: bpy.types.Action) -> list[bpy.types.Object]:
    """The first tree that it moves, with parents before their children. None if it moves no tree."""
    holder = next((each for each in bpy.data.objects if each.type == "EMPTY" and _player(each, action, "")), None)
    while holder and holder.parent:
        holder = holder.parent
    tree = [holder] if holder else []
    for each in tree:
        tree += [child for child in each.children if child.type in ("EMPTY", "MESH")]
    return tree if tree[1:] else []


def empties_as_bvh(action: bpy.types.Action, tree: list[bpy.types.Object], frames: np.ndarray, seconds: float) -> str:
    """They have no rest pose. As in any BVH, the first frame serves unless they stand with nothing turned."""
    tracks = (track for each in tree if each.animation_data for track in each.animation_data.nla_tracks)
    track = next((each.name for each in tracks if any(strip.action == action for strip in each.strips)), "")
    parents = [tree.index(each.parent) if each.parent else -1 for each in tree]
    posed, rest = np.empty((len(frames), len(tree), 4, 4)), np.zeros((len(tree) + 1, 3))
    for at, (thing, parent) in enumerate(zip(tree, parents, strict=True)):
        player = _player(thing, action, track)
        curves = compat.curves_played(player) if player else []
        local = np.array([thing.matrix_parent_inverse @ _basis(thing, curves, frame) for frame in frames])
        above = posed[:, parent] if parent >= 0 else np.eye(4)[None]
        posed[:, at] = above @ local
        rest[at] = rest[parent] + local[0, :3, 3] * np.linalg.norm(above[0, :3, 0])
    joints = recognise([each.name for each in tree], parents, posed[0, :, :3, 3], at_rest=False).joints
    posed = posed[:, [*joints.values()]]
    turns = rotation.from_axes(posed[..., :3, 0], posed[..., :3, 2])
    return bvh_text([*joints], rest[[*joints.values()]], posed[..., :3, 3], turns, seconds)


def _player(thing: bpy.types.Object, action: bpy.types.Action, track: str) -> Any:
    """Before Blender 4.4 each empty has an action of its own, on a track that is named for the clip."""
    if (played := thing.animation_data) is None:
        return None
    strips = (s for each in played.nla_tracks for s in each.strips if s.action == action or each.name == track)
    return next(strips, played if played.action == action else None)


def _basis(thing: bpy.types.Object, curves: list[bpy.types.FCurve], frame: float) -> Matrix:
    values = {name: [*getattr(thing, name)] for name in ("location", "rotation_quaternion", "rotation_euler", "scale")}
    for curve in (each for each in curves if each.data_path in values):
        values[curve.data_path][curve.array_index] = curve.evaluate(frame)
    place, quaternion, euler, scale = values.values()
    is_euler = thing.rotation_mode not in ("QUATERNION", "AXIS_ANGLE")
    return Matrix.LocRotScale(
        place, Euler(euler, thing.rotation_mode) if is_euler else Quaternion(quaternion).normalized(), scale
    )
