"""Switching between the live strips and a baked action. What a bake turned off is recorded on the data-block itself."""

import json
import zlib
from collections.abc import Sequence

import bpy
import numpy as np

from ..data import compat
from .sampling import Slot

# A bake of a bake that was edited is recorded after it. Actions are held by reference, so they may be renamed.
_BAKES = "voice_director_bakes"
_PLAIN = {"action_blend_type": "REPLACE", "action_extrapolation": "HOLD", "action_influence": 1.0}


def animated_in(scene: bpy.types.Scene) -> list[bpy.types.ID]:
    """The objects and their shape keys."""
    shapes = (getattr(thing.data, "shape_keys", None) for thing in scene.objects)
    return [*scene.objects, *dict.fromkeys(filter(None, shapes))]


def is_baked(owner: bpy.types.ID) -> bool:
    return bool(owner.get(_BAKES))


def take_over(
    owner: bpy.types.ID,
    action: bpy.types.Action,
    still: Sequence[tuple[Slot, float]],
    constraints: Sequence[bpy.types.Constraint],
) -> None:
    """Makes `action` all that plays. `still` has the values to put back in the channels that nothing else keys."""
    animation = owner.animation_data or owner.animation_data_create()
    state = {
        "tracks": [track.name for track in animation.nla_tracks if not track.mute],
        "solo": [track.name for track in animation.nla_tracks if track.is_solo],
        "constraints": [each.path_from_id() for each in constraints],
        "settings": {name: getattr(animation, name) for name in _PLAIN},
        "slot": compat.slot_played(animation),
        "still": [(slot.path, slot.index, value) for slot, value in still],
    }
    record = {"state": json.dumps(state), "baked": action} | ({"before": animation.action} if animation.action else {})
    if _BAKES not in owner:
        owner[_BAKES] = {}
    owner[_BAKES][str(len(owner[_BAKES]))] = record
    for track in animation.nla_tracks:
        if track.is_solo:
            track.is_solo = False
        track.mute = True
    for constraint in constraints:
        constraint.mute = True
    for name, value in _PLAIN.items():
        setattr(animation, name, value)
    compat.assign_action(owner, action)


def seal(owner: bpy.types.ID) -> None:
    """Notes the finished bake, to tell later whether the animator has worked on it."""
    _last(owner)["digest"] = _digest(owner)


def is_as_baked(owner: bpy.types.ID) -> bool:
    return is_baked(owner) and _last(owner).get("digest") == _digest(owner)


def discard(owner: bpy.types.ID) -> None:
    """Takes back the last bake, with its action unless something else uses that."""
    if (action := _hand_back(owner)[0]) and not action.users:
        bpy.data.actions.remove(action)


def unbake(scene: bpy.types.Scene) -> list[str]:
    """Goes back to the live strips, and keeps the baked actions in the file. Returns a note if there were any."""
    kept: list[bpy.types.Action] = []
    for owner in animated_in(scene):
        while is_baked(owner):
            kept += filter(None, _hand_back(owner))
    for action in kept:
        action.use_fake_user = True
    names = ", ".join(f'"{action.name}"' for action in dict.fromkeys(kept))
    return [f"The live strips play again. The bake is kept aside, with any edits, in the actions {names}."] * bool(kept)


def keep_replaced(owner: bpy.types.ID) -> None:
    """Before the record goes: it may be all that keeps the animator's earlier action in the file."""
    for record in owner.get(_BAKES, {}).values():
        for action in filter(None, (record.get("before"), record.get("baked"))):
            if not owner.animation_data or action != owner.animation_data.action:
                action.use_fake_user = True


def _last(owner: bpy.types.ID) -> dict:
    return owner[_BAKES][str(len(owner[_BAKES]) - 1)]


def _hand_back(owner: bpy.types.ID) -> tuple[bpy.types.Action | None, bpy.types.Action | None]:
    """Returns the baked action, and any that the animator had put in its place and that must give way too."""
    record, animation = _last(owner), owner.animation_data or owner.animation_data_create()
    state, baked, before = json.loads(record["state"]), record.get("baked"), record.get("before")
    animation.use_tweak_mode = False
    other = animation.action if animation.action not in (baked, before) else None
    if before or not other:
        animation.action = before
        if before:
            compat.play_slot(animation, state["slot"])
        for name, value in state["settings"].items():
            setattr(animation, name, value)
    for track in animation.nla_tracks:
        if track.name in state["tracks"]:
            track.mute = False
        if track.name in state["solo"]:
            track.is_solo = True
        if baked and any(strip.action == baked for strip in track.strips):  # It was pushed down.
            track.mute = True
    parts = (owner, *(owner.pose.bones if owner.pose else ())) if isinstance(owner, bpy.types.Object) else ()
    for constraint in (each for part in parts for each in part.constraints):
        if constraint.path_from_id() in state["constraints"]:
            constraint.mute = False
    for path, index, value in state["still"]:
        if (slot := Slot(path, index)).exists(owner):
            slot.set(owner, value)
    del owner[_BAKES][str(len(owner[_BAKES]) - 1)]
    if not owner[_BAKES]:
        del owner[_BAKES]
    return baked, other if before else None


def _digest(owner: bpy.types.ID) -> str:
    if (animation := owner.animation_data) is None:
        return ""
    playing = [track.name for track in animation.nla_tracks if not track.mute]
    digest = zlib.crc32(repr((playing, [getattr(animation, name) for name in _PLAIN])).encode())
    for curve in compat.curves_played(animation):
        points = curve.keyframe_points
        kinds = [point.interpolation for point in points]
        digest = zlib.crc32(repr((curve.data_path, curve.mute, len(curve.modifiers), kinds)).encode(), digest)
        for name in ("co", "handle_left", "handle_right"):
            points.foreach_get(name, numbers := np.empty(len(points) * 2, dtype=np.float32))
            digest = zlib.crc32(numbers.tobytes(), digest)
    return f"{digest:08x}"
