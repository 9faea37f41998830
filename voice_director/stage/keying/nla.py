"""An object's NLA tracks. Ours are known by their names' prefix, and the animator's are never touched."""

from collections.abc import Mapping, Sequence

import bpy

from .. import MARK
from ..data import compat
from . import displaced_edits
from .channels import Channel as Channel
from .channels import write_channels
from .key_edits import spare
from .strip_edits import Placing as Placing
from .strip_edits import forget_track, lay_ending, lay_strips, remember

PREFIX = "Director: "


def lay_tracks(owner: bpy.types.Object, wanted: Mapping[str, Sequence[Placing]]) -> None:
    """Brings our tracks into line with `wanted`, which runs from the bottom up. The animator's edits are kept."""
    displaced_edits.leave_tweak_mode(owner)
    tracks = (owner.animation_data or owner.animation_data_create()).nla_tracks
    for track in [t for t in tracks if t.name.startswith(PREFIX) and t.name.removeprefix(PREFIX) not in wanted]:
        actions = {strip.action for strip in track.strips if strip.action and MARK in strip.action}
        for action in actions:
            spare(action)
        lay_strips(owner, track, ())
        if not track.strips:
            tracks.remove(track)
        bpy.data.batch_remove([action for action in actions if not action.users and action.get(MARK, "clip") != "clip"])
    below = None
    for name, placings in wanted.items():
        if (track := tracks.get(PREFIX + name)) is None:
            track = tracks.new(prev=below)
            track.name, track.select = PREFIX + name, False
            forget_track(owner, track.name)
            lay_strips(owner, track, placings)
        elif not lay_ending(owner, track, placings):
            _drop_empty_strips(owner, track.name)
            lay_strips(owner, track, placings)
        below = track
    remember(owner, {PREFIX + name: placings for name, placings in wanted.items()})


def own_action(owner: bpy.types.Object, name: str) -> bpy.types.Action | None:
    """The one that `keyed_strip` wrote, even if its strip has been deleted."""
    track = owner.animation_data and owner.animation_data.nla_tracks.get(PREFIX + name)
    actions = [strip.action for strip in track.strips] if track else []
    if (unused := bpy.data.actions.get(f"{title_of(owner)} {name.lower()}")) and not unused.users:
        actions.append(unused)
    return next((action for action in actions if action and action.get(MARK) == name), None)


def clear_tracks(owner: bpy.types.Object) -> None:
    """Removes our tracks, with the actions that were the owner's alone."""
    lay_tracks(owner, {})


def title_of(owner: bpy.types.ID) -> str:
    """What its actions' names begin with. Shape keys go by their mesh."""
    return str((owner.user if isinstance(owner, bpy.types.Key) else owner).name)


def keyed_strip(owner: bpy.types.Object, name: str, channels: Sequence[Channel], first_frame: int) -> Placing:
    """Writes the owner's own action of that name, keyed on the scene's frames, and gives the strip that plays it."""
    displaced_edits.leave_tweak_mode(owner)
    if (action := own_action(owner, name)) is None:
        action = compat.new_action(f"{title_of(owner)} {name.lower()}", owner.id_type)
        action[MARK] = name
        _drop_empty_strips(owner, PREFIX + name)
    write_channels(action, channels, first_frame)
    last = max(channel.track.last for channel in channels)
    return Placing(action.name, name, first_frame, first_frame + max(last, 1), first_frame, extrapolation="HOLD")


def _drop_empty_strips(owner: bpy.types.Object, name: str) -> None:
    """Deleting an action leaves its strip, playing nothing, where the new one must go."""
    track = owner.animation_data and owner.animation_data.nla_tracks.get(name)
    for strip in [strip for strip in track.strips if strip.type == "CLIP" and not strip.action] if track else ():
        track.strips.remove(strip)
        forget_track(owner, name)


def key_object(owner: bpy.types.Object, channels: Sequence[Channel], first_frame: int) -> None:
    """For an object of our own: keys in its active action, where the Graph Editor shows them at once."""
    action = owner.animation_data and owner.animation_data.action
    if action is None:
        action = compat.new_action(owner.name)
        action[MARK] = "keys"
        compat.assign_action(owner, action)
    if MARK in action:
        write_channels(action, channels, first_frame)
    else:
        displaced_edits.tell(f'{owner.name} plays your action "{action.name}", so it does not follow the directions.')
