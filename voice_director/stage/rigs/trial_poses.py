"""Poses a rig in known ways, and asks Blender whether its joints went where they were sent."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...maths import rotation
from ...motion.importing.humanoid import in_words
from ...motion.skeleton import INDEX, JOINTS, SIDES
from ..data.evaluating import evaluated, layer_of
from .bone_mapping import ADDED
from .rig import Rig

_TURNS = rotation.unit(np.random.default_rng(0).normal((3, 0, 0, 0), 0.5, (2, len(JOINTS), 4)))
_PLACE = 1.0, -2.0, 0.7  # x, y and heading
_NEAR, _ALIGNED = 0.006, 0.03  # a share of the leg's length; and radians
_LEFT_BEHIND = 0.04  # a share of the same
_LIMBS = (("UpLeg", "Foot"), ("Arm", "Hand"))


def ik_hindrance(rig: Rig) -> str | None:
    """Blender's IK aims a bone's tail."""
    bones = rig.object.pose.bones
    if lacking := next((joint for joint in ("LeftHand", "RightHand", "Head") if joint not in rig.bones), None):
        return f"it has no bone for its {in_words(lacking)}"
    for top, end in ((bones[rig.bones[side + a]], bones[rig.bones[side + b]]) for side in SIDES for a, b in _LIMBS):
        if top not in end.parent_recursive:
            return f'"{end.name}" does not hang from "{top.name}"'
        for bone in end.parent_recursive[: end.parent_recursive.index(top) + 1]:
            below = next(each for each in (end, *end.parent_recursive) if each.parent == bone)
            gap = (bone.bone.tail_local - below.bone.head_local).length * rig.standing.median_scale
            if gap > _NEAR / 3 * rig.body.leg_length:
                return f'"{bone.name}" does not end at "{below.name}"'
    return None


def own_workings(rig: Rig) -> str | None:
    """A constraint or a driver may do nothing in a trial, and yet on another frame or in another place."""
    bones, played = rig.object.pose.bones, rig.object.animation_data
    for bone in {
        each: None for name in rig.own_bones.values() for each in (bones[name], *bones[name].parent_recursive)
    }:
        driven = played and any(each.data_path.startswith(bone.path_from_id()) for each in played.drivers)
        if driven or any(each.enabled for each in bone.constraints):
            return f'"{bone.name}" has a {"driver" if driven else "constraint"}'
    return None


def astray(scene: bpy.types.Scene, rig: Rig) -> str | None:
    """The first of its own bones that does not go where it is sent, and what seems to be the cause."""
    hips = rig.body.rest[0] + rig.body.leg_length * np.array([0.1, 0.2, -0.3])
    world = Matrix.Translation((*_PLACE[:2], 0)) @ Matrix.Rotation(_PLACE[2], 4, "Z")
    squash = max(scale := rig.standing.to_scale()) / min(scale) - 1  # Its limbs then change length as they swing.
    for turns in np.where([[joint in rig.bones] for joint in JOINTS], _TURNS, rotation.IDENTITY):
        places, facing = rig.body.pose(hips, turns)
        with _posed(scene, rig, hips, turns) as shown:
            in_figure = world.inverted() @ Matrix.Scale(1 / rig.units, 4) @ shown.matrix_world
            if np.abs(np.array(in_figure) - np.array(rig.standing)).max() > (0.01 + squash) * max(*scale, 1):
                return "its object does not go where it is put"
            for joint, name in () if rig.is_rigify else rig.own_bones.items():
                found, own = in_figure @ shown.pose.bones[name].matrix, rig.object.data.bones[name]
                wanted = rig.standing @ rig.carried(joint, own, places[INDEX[joint]], facing[INDEX[joint]])
                angle = found.to_quaternion().rotation_difference(wanted.to_quaternion()).angle
                is_off = (found.translation - wanted.translation).length > (_NEAR + 2 * squash) * rig.body.leg_length
                if is_off or min(angle, 2 * np.pi - angle) > _ALIGNED + 2 * squash:
                    return f'"{name}" {_cause(rig.object.pose.bones[name])}'
    return None


def left_behind(scene: bpy.types.Scene, rig: Rig) -> list[bpy.types.PoseBone]:
    """Other bones of the skin that constraints hold back when the body moves. A twist about its length is allowed."""
    own, found = set(rig.own_bones.values()), []
    with _posed(scene, rig, rig.body.rest[0] + (0.3, 0.3, -0.3), _TURNS[0]) as shown:
        along = Vector((0, 0.12 * rig.body.leg_length / rig.standing.median_scale, 0))
        for bone in rig.object.pose.bones:
            carried = any(each.name in own for each in bone.parent_recursive)
            if carried and bone.constraints and bone.name not in own and not bone.name.startswith(ADDED):
                posed = shown.pose.bones[bone.name]
                rigid = posed.parent.matrix @ bone.parent.bone.matrix_local.inverted() @ bone.bone.matrix_local
                apart = max((posed.matrix @ point - rigid @ point).length for point in (Vector(), along))
                found += [bone] * (apart * rig.standing.median_scale > _LEFT_BEHIND * rig.body.leg_length)
    return found


def _cause(bone: bpy.types.PoseBone) -> str:
    own, played = bone.bone, bone.id_data.animation_data
    if any(each.enabled and not getattr(each, "subtarget", "").startswith(ADDED) for each in bone.constraints):
        return "is held by a constraint"
    if played and any(each.data_path.startswith(bone.path_from_id()) for each in played.drivers):
        return "has a driver"
    if not own.use_inherit_rotation:
        return "does not inherit its parent's rotation"
    return "is connected to its parent" if own.use_connect else "does not go where it is sent"


@contextmanager
def _posed(scene: bpy.types.Scene, rig: Rig, hips: np.ndarray, turns: np.ndarray) -> Iterator[bpy.types.Object]:
    """Gives the armature as Blender evaluates it, with no keys playing."""
    actor = rig.object
    with ExitStack() as undoing:

        def change(owner: object, name: str, value: object) -> None:
            was = getattr(owner, name)
            undoing.callback(setattr, owner, name, was.copy() if hasattr(was, "freeze") else was)
            setattr(owner, name, value)

        if actor.animation_data:
            change(actor.animation_data, "use_nla", False)
            change(actor.animation_data, "action_influence", 0)
        if actor.name not in layer_of(scene).objects:  # Its collection is excluded.
            scene.collection.objects.link(actor)
            undoing.callback(scene.collection.objects.unlink, actor)
        for hidden in (actor, *(each for each in scene.collection.children_recursive if actor in each.all_objects[:])):
            if hidden.hide_viewport:
                change(hidden, "hide_viewport", False)
        change(actor, "location", rig.origin + Vector((*_PLACE[:2], 0)) * rig.units)
        change(actor, "rotation_euler", Vector(rig.standing.to_euler()) + Vector((0, 0, _PLACE[2])))
        change(actor, "delta_location", (0, 0, 0))
        keyed = {name: rig.pose_rotations(turns)[INDEX[joint]] for joint, name in rig.bones.items()}
        for bone in actor.pose.bones:
            for name in ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale"):
                undoing.callback(setattr, bone, name, getattr(bone, name)[:])
            bone.matrix_basis = Quaternion(keyed.get(bone.name, (1, 0, 0, 0))).to_matrix().to_4x4()
        actor.pose.bones[rig.bones["Hips"]].location = rig.pose_location(hips)
        yield actor.evaluated_get(evaluated(scene))
