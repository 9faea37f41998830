"""Feet and hands held in world space by Blender's own IK, so that they stay put when the root or a strip is nudged."""

import bpy
import numpy as np
from mathutils import Quaternion, Vector

from ...maths import rotation
from ...motion.skeleton import INDEX, SIDES
from ...plan.plan import Performance
from .. import MARK
from ..data.making import new_object
from ..keying.channels import location_channels
from ..keying.nla import Channel, key_object
from ..keying.removing import remove_object
from ..rigs import rigify
from ..rigs.added_bones import CONTACT
from ..rigs.rig import Rig

_LOCKS, _IK_LOCKS = "voice_director_ik_locks", ("lock_ik_x", "lock_ik_y", "lock_ik_z")
_ROLE, _WORN_ON, _ON_BACK = "voice_director_grip", {"Head": "Head", "Back": "Spine2"}, (0, 0.12, -0.08)
_WAYS = {"crown": (0, 0, 3), "": (0, 0, 0), "thumb": (0, -1.5, 0), "palm": (0, 0, -1.5)}


def stage_contacts(scene: bpy.types.Scene, rig: Rig, performance: Performance, first_frame: int) -> list[Channel]:
    """Keys the targets, and returns the channels that belong on the armature itself."""
    own = [Channel("delta_location", 2, performance.sink, 0, -rig.units)]
    for side, foot, hand in zip(SIDES, performance.feet, performance.hands, strict=True):
        turns = [Channel("rotation_euler", axis, foot, 3 + axis) for axis in range(3)]
        key_object(_foot_target(scene, rig, side), location_channels(foot, rig.units) + turns, first_frame)
        if hand.last:
            constraint = _reach(rig, side + "Arm", side + "Hand")
            constraint.target = constraint.target or _empty(scene, f"{rig.object.name} {side} Hand", "SPHERE", 0.04)
            key_object(constraint.target, location_channels(hand, rig.units), first_frame)
            own.append(Channel(constraint.path_from_id("influence"), 0, hand, 3))
        elif constraint := _tip(rig, side + "Hand").constraints.get(CONTACT):
            remove_object(constraint.target)
            _tip(rig, side + "Hand").constraints.remove(constraint)
    return own


def clear_contacts(rig: Rig) -> None:
    targets = {child for child in rig.object.children if child.get(MARK) == "grip"}
    for bone in rig.object.pose.bones:
        if constraint := bone.constraints.get(CONTACT):
            targets |= {constraint.target, constraint.target and constraint.target.parent}
            bone.constraints.remove(constraint)
        for lock, was in zip(_IK_LOCKS, list(bone.get(_LOCKS, ())), strict=False):
            setattr(bone, lock, bool(was))
        bone.pop(_LOCKS, None)
    for target in targets:
        if target and target.get(MARK) in ("contact", "grip"):
            remove_object(target)


def grip_of(scene: bpy.types.Scene, rig: Rig, where: str, way: str = "") -> bpy.types.Object:
    """The point at which a prop is held or worn. With a `way`, one far off the way of that hand's thumb or palm."""
    joint = _WORN_ON.get(where) or where + "Hand"
    bone, role = _bone(rig, rig.turned_for(joint)).bone, " ".join(filter(None, (where, way)))
    grips = (child for child in rig.object.children if child.get(MARK) == "grip" and child.parent_bone == bone.name)
    if (grip := next((each for each in grips if each.get(_ROLE, where) == role), None)) is None:
        name = f"{rig.object.name} {role.removeprefix('Right').title()} Grip"
        grip = _empty(scene, " ".join(name.split()) if where == "Right" else name, "PLAIN_AXES", 0.03)
        grip[MARK], grip.parent, grip.parent_type, grip.parent_bone = "grip", rig.object, "BONE", bone.name
        offset = Vector(rig.body.grip) * Vector((-1 if where == "Left" else 1, 1, 1)) + Vector(_WAYS[way])
        if where in _WORN_ON:
            offset = Vector((0, 0, rig.body.height - rig.body.rest[INDEX["Head"], 2]) if joint == "Head" else _ON_BACK)
            offset += Vector(_WAYS[way])
        from_joint = Quaternion(rig.bone_rotation(rig.turned_for(joint))).inverted() @ offset
        grip.location, grip.scale = from_joint / rig.standing.median_scale - Vector((0, bone.length, 0)), (1, 1, 1)
        grip[_ROLE], grip.hide_select = role, bool(way)
    return grip


def _foot_target(scene: bpy.types.Scene, rig: Rig, side: str) -> bpy.types.Object:
    """The keyed target is at the ball, which stays where it is while the heel lifts. The ankle's hangs from it."""
    foot, control = _bone(rig, side + "Foot"), rig.foot_control(side)
    reach = _constraint(control, "COPY_TRANSFORMS") if control else _reach(rig, side + "UpLeg", side + "Foot")
    if reach.target is None or reach.target.parent is None:
        remove_object(reach.target)
        ankle = _empty(scene, f"{rig.object.name} {side} Ankle", "PLAIN_AXES", 0.01 / rig.standing.median_scale)
        ankle.parent = _empty(scene, f"{rig.object.name} {side} Foot", "CUBE", 0.025)
        place = np.subtract(*rig.body.rest[[INDEX[side + "Foot"], INDEX[side + "ToeBase"]]])
        ankle.matrix_basis = rig.standing @ rig.carried(side + "Foot", (control or foot).bone, place, rotation.IDENTITY)
        ankle.hide_select, reach.target = True, ankle
    if not control:
        _constraint(foot, "COPY_ROTATION").target = reach.target
    elif thigh := rigify.ik_control(rig.object, rig.bones[side + "UpLeg"]):
        knee = _constraint(thigh, "COPY_ROTATION")  # So the knee points where the clip has it.
        knee.target, knee.subtarget = rig.object, rig.bones[side + "UpLeg"]
    return reach.target.parent


def _bone(rig: Rig, joint: str) -> bpy.types.PoseBone:
    return rig.object.pose.bones[rig.bones[joint]]


def _tip(rig: Rig, end: str) -> bpy.types.PoseBone:
    """The bone whose tail is at that hand or foot."""
    return next(bone for bone in _bone(rig, end).parent_recursive if not bone.name.startswith("MCH-"))


def _reach(rig: Rig, top: str, end: str) -> bpy.types.Constraint:
    """IK for a limb. Twist bones that lie in its chain are locked, so that it bends only at its joints."""
    tip = _tip(rig, end)
    if constraint := tip.constraints.get(CONTACT):
        return constraint
    upward = [tip, *tip.parent_recursive]
    chain = upward[: upward.index(_bone(rig, top)) + 1] if _bone(rig, top) in upward else upward[:2]
    for bone in chain:
        if bone.name not in rig.bones.values():
            bone[_LOCKS] = [int(getattr(bone, lock)) for lock in _IK_LOCKS]
            bone.lock_ik_x = bone.lock_ik_y = bone.lock_ik_z = True
    constraint = _constraint(tip, "IK")
    constraint.chain_count, constraint.use_stretch = len(chain), False
    return constraint


def _constraint(bone: bpy.types.PoseBone, kind: str) -> bpy.types.Constraint:
    if (constraint := bone.constraints.get(CONTACT)) is None:
        constraint = bone.constraints.new(kind)
        constraint.name = CONTACT
    return constraint


def _empty(scene: bpy.types.Scene, name: str, look: str, size: float) -> bpy.types.Object:
    empty = new_object(scene, name, None, "Contacts", "contact")
    empty.empty_display_type, empty.empty_display_size = look, size
    return empty
