"""Readies the shape keys of the animator's meshes for our tracks, and gives them back as they were."""

import json
from collections.abc import Container, Mapping

import bpy

from ..data import compat
from ..keying import displaced_edits
from ..keying.nla import clear_tracks
from ..rigs.prepare_user_rig import OWN_ACTION
from .controls import Face, meshes_of

_AS_FOUND = "voice_director_as_found"


def make_own(actor: bpy.types.Object, face: Face) -> bool:
    """A mesh that is linked, or that another character shares, is copied. Returns whether any was."""
    names, meshes, copied = {name for each in face.controls.values() for name in each.names}, meshes_of(actor), False
    for thing in meshes:
        mesh = thing.data
        is_shared = mesh.users - mesh.use_fake_user > sum(each.data == mesh for each in meshes)
        is_needed = not thing.library and not names.isdisjoint(mesh.shape_keys.key_blocks.keys())
        if is_needed and (mesh.library or mesh.override_library or is_shared):
            thing.data, copied = mesh.copy(), True
    return copied


def borrow_shapes(actor: bpy.types.Object, shapes: bpy.types.Key, paths: Container[str]) -> Mapping[str, float]:
    """Gives the values that the animator had set. An action that really moves the face stays, and has the last word."""
    if _AS_FOUND not in shapes:
        values = {each.path_from_id("value"): each.value for each in shapes.key_blocks[1:]}
        found, played = {"values": values, "slot": ""}, shapes.animation_data
        if played and played.action:
            curves = [each for each in compat.curves_played(played) if each.data_path in paths]
            is_still = all(len({round(key.co[1], 4) for key in each.keyframe_points}) < 2 for each in curves)
            if curves and (is_still or played.action.name.startswith(getattr(actor.get(OWN_ACTION), "name", "\0"))):
                found["slot"], shapes[OWN_ACTION], played.action = compat.slot_of(played), played.action, None
            elif curves:
                displaced_edits.tell(f'The face of {actor.name} keeps to your action "{played.action.name}".')
        shapes[_AS_FOUND] = json.dumps(found)
    return json.loads(shapes[_AS_FOUND])["values"]


def give_back_shapes(shapes: bpy.types.Key) -> None:
    if shapes.animation_data:
        clear_tracks(shapes)
    found = json.loads(shapes.pop(_AS_FOUND, "null"))
    for block in shapes.key_blocks[1:] if found else ():
        block.value = found["values"].get(block.path_from_id("value"), block.value)
    if action := shapes.get(OWN_ACTION):
        compat.resume_action(shapes.animation_data, action, found["slot"])
    shapes.pop(OWN_ACTION, None)
