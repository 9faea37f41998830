"""Readies the animator's own rig to play a part, and gives it back as it was.

Whatever must differ meanwhile is keyed on a track of ours where it can be, and else noted on the object.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...base.errors import DirectorError
from ...motion.skeleton import SIDES
from ...plan.track import Track
from ..data import compat
from ..keying import displaced_edits
from ..keying.nla import Channel, own_action
from . import rigify
from .added_bones import add_bones, pin, remove_bones
from .rig import Rig, unmirrored
from .skin import skins_of
from .trial_poses import astray, ik_hindrance, left_behind, own_workings

REST = "Rest"  # our lowest track
_AS_FOUND, OWN_ACTION = "voice_director_as_found", "voice_director_own_action"
_ON_TOP = "voice_director_on_top"  # An action keyed over the take, which plays again if its actor comes back.
_FOLLOWS = "Follows actor"
_PARENT = "voice_director_parent"  # that an object has been taken from
_OURS = ("Contact", "Gaze")
_PLACING = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_DELTAS = {"location": (0, 0, 0), "rotation_euler": (0, 0, 0), "rotation_quaternion": (1, 0, 0, 0), "scale": (1, 1, 1)}


def is_tried(rig: Rig) -> bool:
    """With the bones that it is mapped to now."""
    return json.dumps(rig.own_bones) in rig.object.get(_AS_FOUND, "")


def borrow(scene: bpy.types.Scene, rig: Rig) -> Rig:
    """Mends what would keep it from playing, and says what. Gives the rig as it then is."""
    actor = rig.object
    if is_tried(rig):
        _stand(rig)
        return rig
    if rig.bones != rig.own_bones:
        remove_bones(actor)
        rig = Rig.of(actor) or rig
    keeps_scale = not (actor.parent or actor.matrix_world.is_negative) and actor.delta_scale[:] == _DELTAS["scale"]
    paths = (*_PLACING[: -1 if keeps_scale else None], *(f"delta_{name}" for name in _DELTAS))
    posed = (bone for bone in actor.pose.bones if bone.name not in rig.own_bones.values())
    found = json.loads(actor.get(_AS_FOUND, "null")) or {
        "mode": actor.rotation_mode,
        "parent_inverse": [row[:] for row in actor.matrix_parent_inverse],
        "settings": {path: actor.path_resolve(path) for path in _switches(rig)},
        "placing": {path: actor.path_resolve(path)[:] for path in paths},
        "pose": {
            bone.name: np.ravel(bone.matrix_basis).tolist() for bone in posed if not bone.matrix_basis.is_identity
        },
    }
    found.setdefault("placing", {})
    told: list[str] = []
    try:
        found["slot"] = found.get("slot") or _set_action_aside(rig, told)
        _change(actor, found, told, _hindrances(rig))
        told += _set_free(actor)
        _attach_loose_skins(actor)
        _stand(rig)
        rig = _tried(scene, rig, found, told)
        found["bones"] = rig.own_bones if actor.mode != "EDIT" else None
    finally:
        actor[_AS_FOUND] = json.dumps(found)
    if told:
        displaced_edits.tell(f"While {actor.name} plays a part, {'; '.join(dict.fromkeys(told))}.")
    return rig


def _tried(scene: bpy.types.Scene, rig: Rig, found: dict[str, Any], told: list[str]) -> Rig:
    actor = rig.object
    if actor.mode == "EDIT":  # It cannot be posed, and is tried at the next direction.
        return rig
    if (
        not rig.is_rigify
        and rig.bones == rig.own_bones
        and (why := ik_hindrance(rig) or own_workings(rig) or astray(scene, rig))
    ):
        told += ["it is made local, as a library override cannot gain bones"] * bool(actor.override_library)
        add_bones(rig)
        told.append(f'its bones follow those in the bone collection "Director", since {why}')
        rig = Rig.of(actor) or rig
    if rig.bones != rig.own_bones:
        pin(rig)
    if why := astray(scene, rig):
        raise DirectorError(f"{actor.name} cannot be directed: {why}")
    # A bone looks well enough while its parent is held back with it.
    while not rig.is_rigify and (
        held := [c for bone in left_behind(scene, rig) for c in bone.constraints if c.enabled]
    ):
        _change(actor, found, told, ((each.path_from_id("mute"), True, _MUTED) for each in held))
    return rig


_MUTED = "the constraints that hold its bones back are muted"


def _hindrances(rig: Rig) -> Iterator[tuple[str, object, str]]:
    """Settings that make an armature ignore its keys: the path of each, the value that we need, and what to say."""
    actor, played = rig.object, rig.object.animation_data
    yield "data.pose_position", "POSE", "it is in Pose Position"
    yield "pose.ik_solver", "LEGACY", "it uses the standard IK solver"
    for each in actor.constraints:
        yield each.path_from_id("mute"), True, "its object's constraints are muted"
    if actor.rigid_body:
        yield "rigid_body.kinematic", True, "its rigid body is Animated"
    if played:
        yield "animation_data.use_nla", True, "its NLA tracks are on"
        for track in played.nla_tracks:
            path = f'animation_data.nla_tracks["{bpy.utils.escape_identifier(track.name)}"].is_solo'
            yield path, False, f'the track "{track.name}" loses its star'
        for number, driver in enumerate(played.drivers):
            if driver.data_path.removeprefix("delta_") in _PLACING:
                yield f"animation_data.drivers[{number}].mute", True, "the drivers of its transform are muted"
    for side, joint in () if rig.is_rigify else product(SIDES, ("UpLeg", "Leg", "Arm", "ForeArm")):
        for name, axis in product(("lock_ik", "use_ik_limit", "ik_stiffness"), "xyz"):
            bone = actor.pose.bones[rig.own_bones[side + joint]]
            yield bone.path_from_id(f"{name}_{axis}"), False, "its limbs' IK limits are lifted"
    bearing = set(_bearing(rig))
    for bone in () if rig.is_rigify else actor.pose.bones:
        for each in bone.constraints:
            chain = [bone, *bone.parent_recursive][: getattr(each, "chain_count", 1) or None]
            if each.type in ("IK", "SPLINE_IK") and each.name not in _OURS and bearing.intersection(chain):
                yield each.path_from_id("mute"), True, "its own IK is muted"


def _change(
    actor: bpy.types.Object, found: dict[str, Any], told: list[str], wanted: Iterable[tuple[str, object, str]]
) -> None:
    for path, value, words in wanted:
        if (was := actor.path_resolve(path)) != value:
            found["settings"].setdefault(path, was)
            _set(actor, path, value)
            told.append(words)


def _set_free(actor: bpy.types.Object) -> list[str]:
    """From a parent that moves, its own delta transforms, and a negative scale."""
    told, world = [], unmirrored(actor.matrix_world)
    if actor.parent and (actor.parent_bone or _may_move(actor.parent)):
        told.append(f'it is not parented to "{actor.parent.name}", which moves')
        for thing in (actor, *(skin for skin in skins_of(actor) if skin not in actor.children_recursive)):
            if thing.parent and not thing.library:
                thing[_PARENT] = {"object": thing.parent, "bone": thing.parent_bone, "type": thing.parent_type}
                thing[_PARENT]["basis"] = [part for row in thing.matrix_basis for part in row]
                thing[_PARENT]["inverse"] = [part for row in thing.matrix_parent_inverse for part in row]
                place, thing.parent = thing.matrix_world.copy(), None
                thing.matrix_basis = place
    deltas = {f"delta_{name}": none for name, none in _DELTAS.items() if getattr(actor, f"delta_{name}")[:] != none}
    if deltas and not own_action(actor, "Contacts"):
        told.append("its delta transforms are folded into the others")
        for name, none in deltas.items():
            setattr(actor, name, none)
        actor.matrix_world = world
    if actor.matrix_world.is_negative:
        told.append("it is not mirrored")
        actor.matrix_world = world
    return told


def _may_move(thing: bpy.types.Object | None) -> bool:
    return bool(thing and (thing.animation_data or thing.constraints or thing.rigid_body or _may_move(thing.parent)))


def _stand(rig: Rig) -> None:
    actor = rig.object
    if actor.parent:  # The root path is in world space.
        world = actor.matrix_world.copy()
        actor.matrix_parent_inverse = actor.parent.matrix_world.inverted_safe()
        actor.matrix_basis = world
    actor.rotation_mode = "XYZ"
    actor.location.z, actor.rotation_euler[:2] = rig.origin.z, rig.standing.to_euler()[:2]


def give_back(actor: bpy.types.Object) -> None:
    """One that an older version borrowed stays where the caller has stood it."""
    if _AS_FOUND not in actor:
        return
    found = json.loads(actor.pop(_AS_FOUND))
    remove_bones(actor)
    for thing in (actor, *skins_of(actor)):
        if follows := thing.constraints.get(_FOLLOWS):
            thing.constraints.remove(follows)
        if _PARENT in thing:
            was = thing[_PARENT]
            thing.parent, thing.parent_type, thing.parent_bone = was["object"], was["type"], was["bone"]
            basis, inverse = (Matrix(np.reshape(was[each], (4, 4))) for each in ("basis", "inverse"))
            thing.matrix_basis, thing.matrix_parent_inverse = basis, inverse
            del thing[_PARENT]
    actor.rotation_mode, actor.matrix_parent_inverse = found["mode"], Matrix(found["parent_inverse"])
    for path, value in (found["settings"] | found.get("placing", {})).items():
        _set(actor, path, value)
    for name, numbers in found.get("pose", {}).items():
        if bone := actor.pose.bones.get(name):
            bone.matrix_basis = Matrix(np.reshape(numbers, (4, 4)))
    if actor.animation_data and actor.animation_data.action:
        actor[_ON_TOP] = actor.animation_data.action
        keep_own_action(actor)
    elif action := actor.get(OWN_ACTION):
        compat.resume_action(actor.animation_data, action, found["slot"])
    actor.pop(OWN_ACTION, None)


def keep_own_action(owner: bpy.types.ID) -> None:
    """For when the action that was set aside will not be given back, and might be left with no user."""
    if (action := owner.get(OWN_ACTION)) and action.users == 1:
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
    names = (*rig.bones.values(), *rig.own_bones.values())
    found = {each.name for name in names for each in (bones[name], *bones[name].parent_recursive)}
    for hand in filter(None, (rig.own_bones.get(side + "Hand") for side in SIDES)):
        below = bones[hand].children  # Where a wrist bone plays the hand, the hand itself hangs from it alone.
        found |= {bone.name for bone in below if len(below) == 1 and "hand" in bone.name.lower()}
    if rig.is_rigify:
        found = {name for name in found if rigify.is_control(bones[name])}
        found |= {bone.name for bone in rigify.offsets(rig.object)}
    return [bones[name] for name in sorted(found)]


def _switches(rig: Rig) -> dict[str, float]:
    return rigify.switches(rig.object, rig.bones) if rig.is_rigify else {}


def _set(actor: bpy.types.Object, path: str, value: object) -> None:
    owner, _, name = path.rpartition("[" if path.endswith("]") else ".")
    try:
        holder = actor.path_resolve(owner) if owner else actor
    except ValueError:  # The animator has since removed it.
        return
    if path.endswith("]"):
        holder[name.strip('"]')] = value
    else:
        setattr(holder, name, value)


def _set_action_aside(rig: Rig, told: list[str]) -> str:
    """An active action plays over every track. One that moves only a face or a cape may stay. Returns its slot."""
    actor, played = rig.object, rig.object.animation_data
    on_top = actor.pop(_ON_TOP, None)
    if not (played and played.action) or played.action == on_top:
        return ""
    bearing = ("location", "rotation_", "scale", "delta_", *(bone.path_from_id() for bone in _bearing(rig)))
    if not any(curve.data_path.startswith(bearing) for curve in compat.all_curves(played.action)):
        return ""
    action, slot = played.action, compat.slot_of(played)
    played.use_tweak_mode, played.action = False, None
    if not action.users:
        action.use_fake_user = True
    actor[OWN_ACTION] = action
    told.append(f'its action "{action.name}" is set aside')
    return slot


def _attach_loose_skins(actor: bpy.types.Object) -> None:
    """An Armature modifier follows the bones, but not the object that they are in."""
    carried = set(actor.children_recursive)
    for skin in skins_of(actor):
        if skin not in carried and not skin.library and not skin.constraints:
            follows = skin.constraints.new("CHILD_OF")
            follows.name, follows.target, follows.set_inverse_pending = _FOLLOWS, actor, False
            follows.inverse_matrix = actor.matrix_world.inverted_safe()
