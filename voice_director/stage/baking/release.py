"""Detaches a scene from the add-on for good. It plays as before, and nothing in it says that it was ours."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...base.errors import DirectorError
from .. import MARK
from ..data import compat, take_texts
from ..keying.fix_layer import end_fixes
from ..keying.nla import PREFIX
from ..rigs.prepare_user_rig import keep_own_action
from . import baked
from .sampling import is_helper, our_constraints

_HANDLES = ("mark", "path")
# Staging finds its constraints by name, so these get others.
_RENAMED = {"Contact": "Pin", "Gaze": "Look", "Held by ": "Hold: ", "Carried": "Follow"}


def is_attached(scene: bpy.types.Scene) -> bool:
    return take_texts.current(scene) is not None or any(
        MARK in thing or baked.is_baked(thing) for thing in scene.objects
    )


def release(scene: bpy.types.Scene) -> None:
    if not is_attached(scene):
        raise DirectorError("there is nothing of Voice Director's in this scene")
    users = bpy.data.user_map()
    others = [each for each in bpy.data.scenes if each != scene and take_texts.current(each)]
    shared = _used_by(others, users)
    if both := next((thing for thing in scene.objects if thing in shared and _is_animated_by_us(thing)), None):
        raise DirectorError(f'"{both.name}" is also in another directed scene; make it single-user first')
    # With no other take being played, the earlier takes and the clips that no strip plays now go too.
    blocks = _used_by([scene], users) - shared if others else set(users)
    blocks = {block for block in blocks if not block.library}
    handles = [
        thing
        for thing in scene.objects
        if thing in blocks and thing.get(MARK) in _HANDLES
        if not any(isinstance(user, bpy.types.Object) for user in users[thing] - {thing})
    ]
    homes = {home for thing in handles for home in thing.users_collection if MARK in home}
    drawn = {thing.data for thing in handles if thing.data and thing.data.users == 1}
    for actor in (each for each in scene.objects if each in blocks):
        end_fixes(actor)
    for block in blocks:
        _unname(block)
    for block in blocks:
        for holder in _holders(block):
            _strip(holder)
    bpy.data.batch_remove([*handles, *drawn])
    bpy.data.batch_remove([home for home in homes if not home.objects and not home.children])


def _is_animated_by_us(thing: bpy.types.Object) -> bool:
    tracks = thing.animation_data.nla_tracks if thing.animation_data else ()
    return any(track.name.startswith(PREFIX) for track in tracks)


def _used_by(scenes: list[bpy.types.Scene], users: dict[bpy.types.ID, set[bpy.types.ID]]) -> set[bpy.types.ID]:
    found: set[bpy.types.ID] = set(scenes)
    blocks = [block for block in users if not isinstance(block, bpy.types.Scene)]
    while more := {block for block in blocks if block not in found and users[block] & found}:
        found |= more
    return found


def _unname(block: bpy.types.ID) -> None:
    """All that needs our properties still to be there."""
    baked.keep_replaced(block)
    keep_own_action(block)
    animation = getattr(block, "animation_data", None)
    for track in animation.nla_tracks if animation else ():
        track.name = track.name.removeprefix(PREFIX)
    for _, constraint in our_constraints(block):
        for old, new in _RENAMED.items():
            if constraint.name.startswith(old):
                constraint.name = new + constraint.name.removeprefix(old)  # Blender mends the curves' paths.
    if isinstance(block, bpy.types.Object) and (follows := block.constraints.get("Follows actor")):
        follows.name = "Child Of"
    if isinstance(block, bpy.types.Object) and is_helper(block):
        block.hide_render = True  # or it would be a piece of the set, to walk to
    if isinstance(block, bpy.types.Text) and block.get(MARK) == "take":
        block.name += " (released)"  # "Take one" goes to a text by its name.


def _holders(block: bpy.types.ID) -> Iterator[Any]:
    yield block
    if isinstance(block, bpy.types.Object) and block.pose:
        yield from block.pose.bones
    elif isinstance(block, bpy.types.Armature):
        yield from block.bones
    elif isinstance(block, bpy.types.Scene) and block.sequence_editor:
        strips = list(compat.strips_of(block.sequence_editor))
        for strip in strips:
            strips += compat.strips_of(strip) if strip.type == "META" else ()
            yield strip


def _strip(holder: Any) -> None:
    for key in list(holder.keys()):
        if key == MARK or key.startswith(MARK + "_"):
            del holder[key]
    if isinstance(holder, bpy.types.Scene):
        for name in holder.bl_rna.properties.keys():  # noqa: SIM118
            if name.startswith(MARK + "_"):
                holder.property_unset(name)
