"""Readies the animator's own rig to play a part, and gives it back as it was.

Whatever must differ meanwhile is keyed on a track of ours where it can be, and else noted on the object.
"""

import json

import bpy
from mathutils import Matrix

from ...motion.skeleton import SIDES
from ...plan.track import Track
from ..data import compat
from ..keying.nla import Channel
from . import rigify
from .rig import Rig
from .skin import skins_of

REST = "Rest"  # our lowest track
_AS_FOUND, _OWN_ACTION = "voice_director_as_found", "voice_director_own_action"
_ON_TOP = "voice_director_on_top"  # An action keyed over the take, which plays again if its actor comes back.
_FOLLOWS = "Follows actor"
_OVERRULING = ("IK", "COPY_ROTATION", "COPY_TRANSFORMS")
_OURS = ("Contact", "Gaze")


def borrow(rig: Rig) -> None:
    actor = rig.object
    if _AS_FOUND not in actor:
        found = {
            "mode": actor.rotation_mode,
            "parent_inverse": [row[:] for row in actor.matrix_parent_inverse],
            "settings": {path: actor.path_resolve(path) for path in _switches(rig)},
            "slot": _set_action_aside(rig),
        }
        actor[_AS_FOUND] = json.dumps(found)
        _attach_loose_skins(actor)
    if actor.parent:  # The root path is in world space.
        world = actor.matrix_world.copy()
        actor.matrix_parent_inverse = actor.parent.matrix_world.inverted_safe()
        actor.matrix_basis = world
    actor.rotation_mode = "XYZ"
    actor.location.z, actor.rotation_euler[:2] = rig.origin.z, rig.standing.to_euler()[:2]


def give_back(actor: bpy.types.Object) -> None:
    """Leaves it to the caller to stand the actor somewhere."""
    if _AS_FOUND not in actor:
        return
    found = json.loads(actor.pop(_AS_FOUND))
    actor.rotation_mode, actor.matrix_parent_inverse = found["mode"], Matrix(found["parent_inverse"])
    for path, value in found["settings"].items():
        _restore(actor, path, value)
    if actor.animation_data and actor.animation_data.action:
        actor[_ON_TOP] = actor.animation_data.action
        keep_own_action(actor)
    elif action := actor.get(_OWN_ACTION):
        compat.resume_action(actor.animation_data, action, found["slot"])
    actor.pop(_OWN_ACTION, None)
    for skin in skins_of(actor):
        if follows := skin.constraints.get(_FOLLOWS):
            skin.constraints.remove(follows)


def keep_own_action(owner: bpy.types.ID) -> None:
    """For when the action that was set aside will not be given back, and might be left with no user."""
    if (action := owner.get(_OWN_ACTION)) and action.users == 1:
        action.use_fake_user = True


def rest_channels(rig: Rig) -> list[Channel]:
    """Holds at rest all that would move our joints and that no clip keys, whatever pose or tracks the rig came with."""
    still, played = Track.starting([0]), set(rig.bones.values())
    values = [(path, 0, value) for path, value in _switches(rig).items()]
    for bone in _bearing(rig):
        rest = {"location": (0, 0, 0), "scale": (1, 1, 1)}
        if bone.name not in played:
            turns = {"QUATERNION": ("quaternion", (1, 0, 0, 0)), "AXIS_ANGLE": ("axis_angle", (0, 0, 1, 0))}
            kind, unturned = turns.get(bone.rotation_mode, ("euler", (0, 0, 0)))
            rest["rotation_" + kind] = unturned  # type: ignore[assignment]
        values += [(bone.path_from_id(name), *each) for name, parts in rest.items() for each in enumerate(parts)]
    return [Channel(path, index, still, 0, offset=value) for path, index, value in values]


def _bearing(rig: Rig) -> list[bpy.types.PoseBone]:
    """The bones that play our joints, and all that carry them."""
    bones = rig.object.pose.bones
    found = {each.name for name in rig.bones.values() for each in (bones[name], *bones[name].parent_recursive)}
    for side in SIDES:  # Where a wrist bone plays the hand, the hand itself hangs from it alone.
        below = bones[rig.bones[side + "Hand"]].children
        found |= {bone.name for bone in below if len(below) == 1 and "hand" in bone.name.lower()}
    if rig.is_rigify:
        found = {name for name in found if rigify.is_control(bones[name])}
        found |= {bone.name for bone in rigify.offsets(rig.object)}
    return [bones[name] for name in sorted(found)]


def _switches(rig: Rig) -> dict[str, float]:
    if rig.is_rigify:
        return rigify.switches(rig.object, rig.bones)
    theirs = (each for name in rig.bones.values() for each in rig.object.pose.bones[name].constraints)
    return {each.path_from_id("mute"): 1 for each in theirs if each.type in _OVERRULING and each.name not in _OURS}


def _restore(actor: bpy.types.Object, path: str, value: float) -> None:
    owner, _, name = path.rpartition("[" if path.endswith("]") else ".")
    try:
        holder = actor.path_resolve(owner)
    except ValueError:  # The animator has since removed it.
        return
    if path.endswith("]"):
        holder[name.strip('"]')] = value
    else:
        setattr(holder, name, value)


def _set_action_aside(rig: Rig) -> str:
    """An active action plays over every track. One that moves only a face or a cape may stay. Returns its slot."""
    actor, played = rig.object, rig.object.animation_data
    on_top = actor.pop(_ON_TOP, None)
    if not (played and played.action) or played.action == on_top:
        return ""
    bearing = ("location", "rotation_", *(bone.path_from_id() for bone in _bearing(rig)))
    if not any(curve.data_path.startswith(bearing) for curve in compat.all_curves(played.action)):
        return ""
    action, slot = played.action, compat.slot_of(played)
    played.use_tweak_mode, played.action = False, None
    if not action.users:
        action.use_fake_user = True
    actor[_OWN_ACTION] = action
    return slot


def _attach_loose_skins(actor: bpy.types.Object) -> None:
    """An Armature modifier follows the bones, but not the object that they are in."""
    carried = set(actor.children_recursive)
    for skin in skins_of(actor):
        if skin not in carried and not skin.library and not skin.constraints:
            follows = skin.constraints.new("CHILD_OF")
            follows.name, follows.target, follows.set_inverse_pending = _FOLLOWS, actor, False
            follows.inverse_matrix = actor.matrix_world.inverted_safe()
