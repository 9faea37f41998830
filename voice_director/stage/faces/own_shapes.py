"""Readies the shape keys of the animator's meshes for our tracks, and gives them back as they were."""

import json
from collections.abc import Collection, Mapping

import bpy

from ..data import compat
from ..keying import displaced_edits
from ..keying.nla import clear_tracks
from ..rigs.prepare_user_rig import OWN_ACTION, keep_own_action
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


def borrow_shapes(actor: bpy.types.Object, shapes: bpy.types.Key, paths: Collection[str]) -> Mapping[str, float]:
    """Gives the values that the animator had set. An action that really moves the face stays, and has the last word."""
    played = shapes.animation_data
    found = json.loads(shapes.get(_AS_FOUND, "null")) or {"values": {}, "slot": "", **_make_way(actor, shapes, paths)}
    if new := [path for path in paths if path not in found["values"]]:
        players = [played, *(strip for track in played.nla_tracks for strip in track.strips)] if played else []
        keyed = {curve.data_path for each in players for curve in compat.curves_played(each)}
        found["values"] |= {path: 0 if path in keyed else shapes.path_resolve(path) for path in new}
        off = [each for each in shapes.key_blocks if each.mute and each.path_from_id("value") in new]
        pinned = [each for each in meshes_of(actor) if each.data.shape_keys == shapes and each.show_only_shape_key]
        found["muted"] = [*found.get("muted", ()), *(each.name for each in off)]
        found["pinned"] = [*found.get("pinned", ()), *(each.name for each in pinned)]
        if off or pinned:
            displaced_edits.tell(f"While {actor.name} plays a part, its face's shape keys are not muted or locked.")
        for each in off:
            each.mute = False
        for each in pinned:
            each.show_only_shape_key = False
        shapes[_AS_FOUND] = json.dumps(found)
    return found["values"]


def _make_way(actor: bpy.types.Object, shapes: bpy.types.Key, paths: Collection[str]) -> dict[str, object]:
    """Importers leave an action on the face that holds it still, or that went with the body's."""
    if (played := shapes.animation_data) is None:
        return {}
    star = next((track for track in played.nla_tracks if track.is_solo), None)
    was: dict[str, object] = {"star": star and star.name, "tracks": played.use_nla}
    if star or not played.use_nla:
        displaced_edits.tell(f"While {actor.name} plays a part, all the NLA tracks of its face play.")
        played.use_nla = True
    if star:
        star.is_solo = False
    curves = compat.curves_played(played)
    if any(each.data_path in paths for each in curves):
        action, bodys = played.action, actor.get(OWN_ACTION)
        is_still = all(len({round(key.co[1], 4) for key in each.keyframe_points}) < 2 for each in curves)
        if is_still or (bodys and action.name.startswith(bodys.name)):
            was["slot"], shapes[OWN_ACTION], played.action = compat.slot_of(played), action, None
            displaced_edits.tell(
                f'While {actor.name} plays a part, the action "{action.name}" of its face is set aside.'
            )
        else:
            displaced_edits.tell(f'The face of {actor.name} keeps to your action "{action.name}".')
    return was


def give_back_shapes(shapes: bpy.types.Key) -> None:
    played, found = shapes.animation_data, json.loads(shapes.pop(_AS_FOUND, '{"values": {}}'))
    for block in shapes.key_blocks[1:]:
        block.value = found["values"].get(block.path_from_id("value"), block.value)
        block.mute |= block.name in found.get("muted", ())
    for thing in filter(None, map(bpy.data.objects.get, found.get("pinned", ()))):
        thing.show_only_shape_key = True
    if played:
        clear_tracks(shapes)
        played.use_nla = found.get("tracks", played.use_nla)
        if star := played.nla_tracks.get(found.get("star") or ""):
            star.is_solo = True
        if played.action:  # keyed since
            keep_own_action(shapes)
        elif action := shapes.get(OWN_ACTION):
            compat.resume_action(played, action, found["slot"])
    shapes.pop(OWN_ACTION, None)
