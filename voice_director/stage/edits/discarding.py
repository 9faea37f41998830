"""Going back to the animation as directed. The animator's own tracks and keys stay, and their edits are put by."""

import bpy

from .. import MARK
from ..actors.contacts import CONTACT
from ..actors.head_turn import GAZE
from ..baking.baked import animated_in, unbake
from ..keying import displaced_edits
from ..keying.key_edits import is_edited, wipe
from ..keying.nla import PREFIX, title_of
from ..keying.strip_edits import back_up, has_edits, remember
from .replanting import forget_replanting

_OUR_CONSTRAINTS = (CONTACT, GAZE, "Held by ", "Carried")


def discard_edits(scene: bpy.types.Scene) -> int:
    """Takes out whatever of ours was edited, for a whole staging to make again. Returns how many things that was."""
    for note in unbake(scene):
        displaced_edits.tell(note)
    count, actions = 0, set()
    for owner in animated_in(scene):
        if (played := owner.animation_data) is None:
            continue
        displaced_edits.leave_tweak_mode(owner)
        if owner.get(MARK) in ("contact", "gaze") and played.action:
            actions.add(played.action)
        tracks = [track for track in played.nla_tracks if track.name.startswith(PREFIX)]
        actions |= {strip.action for track in tracks for strip in track.strips if strip.action}
        # Those whose strips were deleted would be used again.
        actions |= {a for a in bpy.data.actions if not a.users and a.name.startswith(title_of(owner)) and MARK in a}
        edited = [track for track in tracks if has_edits(owner, track)]
        count += len(edited) + sum(track.mute for track in tracks)
        for track in tracks:
            track.mute = False
        for track in edited:
            if track.strips:
                back_up(owner, track, list(track.strips))
        remember(owner, {})
    for action in filter(is_edited, actions):
        count += 1
        if action.get(MARK) == "clip":
            _retire(action, scene)
        else:
            displaced_edits.copy_of(action)
            wipe(action)
    for thing in scene.objects:
        forget_replanting(thing)
        for holder in (thing, *(thing.pose.bones if thing.pose else ())):
            for constraint in holder.constraints:
                if constraint.mute and constraint.name.startswith(_OUR_CONSTRAINTS):
                    constraint.mute, count = False, count + 1
    return count


def _retire(clip: bpy.types.Action, scene: bpy.types.Scene) -> None:
    """An edited library action becomes the animator's, and leaves our tracks."""
    displaced_edits.hand_over(clip)
    for played in filter(None, (thing.animation_data for thing in scene.objects)):
        for track in (track for track in played.nla_tracks if track.name.startswith(PREFIX)):
            for strip in [strip for strip in track.strips if strip.action == clip]:
                track.strips.remove(strip)
