"""A plain skeleton inside the animator's armature, for a rig whose own bones would not go where they are keyed.

It is keyed in their place, and each of theirs copies a pin that rides on it. So no tail, roll, parent, lock or
constraint of theirs has a say.
"""

import json

import bpy
from mathutils import Vector

from ...motion.skeleton import INDEX, JOINTS, PARENTS
from .. import MARK
from .bone_mapping import ADDED, added_name
from .editing import editing
from .rig import Rig

CONTACT = "Contact"  # the name of each constraint of ours that a bake absorbs
_CONNECTED = "voice_director_connected"
_COLLECTIONS = "Director", "Director Pins"


def add_bones(rig: Rig) -> None:
    actor = rig.object
    if actor.override_library:  # Blender would not find its bones again on loading.
        actor.make_local()
    if actor.data.library or actor.data.override_library or actor.data.users > 1 + actor.data.use_fake_user:
        actor.data = actor.data.copy()
    joints = [joint for joint in JOINTS if joint in rig.own_bones or joint.endswith(("Hand", "Head"))]
    to_armature, size = rig.standing.inverted(), 0.1 * rig.body.leg_length / rig.standing.median_scale
    heads = {joint: to_armature @ Vector(rig.places[INDEX[joint]]) for joint in joints}
    above = {joint: _parent_among(joint, joints) for joint in joints}
    mirrors, actor.data.use_mirror_x = actor.data.use_mirror_x, False
    with editing(actor) as bones:
        groups = [actor.data.collections.get(name) or actor.data.collections.new(name) for name in _COLLECTIONS]
        for joint in joints:
            bone, parent = bones.new(added_name(joint)), above[joint]
            onward = next((heads[each] for each in joints if above[each] == joint), heads[joint])
            if (onward - heads[joint]).length < 0.05 * size:
                way = heads[joint] - heads[parent] if parent else Vector()
                onward = heads[joint] + size * (way.normalized() if way.length > 0.05 * size else Vector((0, 0, 1)))
            bone.head, bone.tail, bone.use_deform = heads[joint], onward, False
            bone.parent = bones[added_name(parent)] if parent else None
            groups[0].assign(bone)
            if own := bones.get(rig.own_bones.get(joint, "")):
                pin = bones.new(f"{bone.name} pin")
                pin.head, pin.tail = own.head, own.head + own.vector.normalized() * size
                pin.roll, pin.parent, pin.use_deform = own.roll, bone, False
                groups[1].assign(pin)
        connected = [name for name in rig.own_bones.values() if bones[name].use_connect]
        for name in connected:
            bones[name].use_connect = False
    actor.data.collections[_COLLECTIONS[1]].is_visible, actor.data.use_mirror_x = False, mirrors
    actor.data[_CONNECTED] = json.dumps(connected)


def pin(rig: Rig) -> None:
    """Our constraint goes last, and so has the last word."""
    for joint, name in rig.own_bones.items():
        bone = rig.object.pose.bones[name]
        if CONTACT not in bone.constraints:
            follows = bone.constraints.new("COPY_TRANSFORMS")
            follows.name, follows.target, follows.subtarget = CONTACT, rig.object, f"{added_name(joint)} pin"
            follows.owner_space = follows.target_space = "POSE"


def remove_bones(actor: bpy.types.Object) -> None:
    if _CONNECTED not in actor.data or actor.get(MARK) == "actor":
        return
    if actor.data.users > 1 + actor.data.use_fake_user:  # A linked duplicate may still play on them.
        actor.data = actor.data.copy()
    for bone in actor.pose.bones:
        for each in [each for each in bone.constraints if getattr(each, "subtarget", "").startswith(ADDED)]:
            bone.constraints.remove(each)
    with editing(actor) as bones:
        for bone in [bone for bone in bones if bone.name.startswith(ADDED)]:
            bones.remove(bone)
        for bone in filter(None, map(bones.get, json.loads(actor.data[_CONNECTED]))):
            bone.use_connect = True
    del actor.data[_CONNECTED]
    for group in filter(None, map(actor.data.collections.get, _COLLECTIONS)):
        actor.data.collections.remove(group)


def _parent_among(joint: str, joints: list[str]) -> str | None:
    parent = PARENTS[INDEX[joint]]
    return None if parent < 0 else JOINTS[parent] if JOINTS[parent] in joints else _parent_among(JOINTS[parent], joints)
