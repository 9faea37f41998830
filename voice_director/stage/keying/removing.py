"""Removing an object that we made, and keyed."""

import bpy

from .. import MARK
from .key_edits import spare


def remove_object(thing: bpy.types.Object | None) -> None:
    """With its mesh and the actions that we made for it, so as to leave no orphans."""
    if thing is None:
        return
    played = thing.animation_data
    actions = {played.action, *(s.action for track in played.nla_tracks for s in track.strips)} if played else set()
    for action in actions:
        spare(action)
    data = thing.data
    bpy.data.objects.remove(thing)
    bpy.data.batch_remove([part for part in (data, *actions) if part and MARK in part and not part.users])
