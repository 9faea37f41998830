"""Laying our strips round the animator's. The owner remembers what we laid, so any difference is their edit."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import bpy

from ...base.sequences import shared_start
from .. import MARK
from ..data import compat, memory
from . import displaced_edits
from .key_edits import stamp

_LAID, _RECIPE = "voice_director_strips", "voice_director_recipe"
_SETTINGS = ("mute", "use_reverse", "use_animated_influence", "use_animated_time", "influence", "repeat")


@dataclass(frozen=True)
class Placing:
    """A strip, in the scene's frames. It plays its action from `offset`, at one frame in every `scale`."""

    action: str
    name: str
    start: float
    end: float
    offset: float
    scale: float = 1
    blend_in: float = 0
    blend_out: float = 0
    extrapolation: str = "NOTHING"
    blend_type: str = "REPLACE"


# By owner and track: what was last wanted there, and each placing as the owner's record has it.
_wanted: dict[int, dict[str, tuple[Sequence[Placing], list[str]]]] = memory.shelf()


def laid(owner: bpy.types.ID, track: bpy.types.NlaTrack) -> list[Placing]:
    """What we last wanted in the track, with each action given by `_identity`."""
    if _LAID not in owner:
        return [_placing_of(strip) for strip in track.strips if strip.action and MARK in strip.action]
    return [Placing(*fields) for fields in json.loads(owner[_LAID].get(track.name, "[]"))]


def remember(owner: bpy.types.ID, tracks: Mapping[str, Sequence[Placing]]) -> None:
    before, now = _wanted.pop(owner.session_uid, {}), {}
    for name, placings in tracks.items():
        old, entries = before.get(name, ((), []))
        shared = shared_start(old, placings)
        now[name] = placings, entries[:shared] + [json.dumps([*vars(_known(p)).values()]) for p in placings[shared:]]
    if tracks:
        owner[_LAID] = {name: f"[{', '.join(entries)}]" for name, (_, entries) in now.items()}
        _wanted[owner.session_uid] = now
    else:
        owner.pop(_LAID, None)


def forget_track(owner: bpy.types.ID, name: str) -> None:
    """Strips that were deleted one by one stay deleted, but a deleted track comes back whole."""
    owner.get(_LAID, {}).pop(name, None)


def has_edits(owner: bpy.types.ID, track: bpy.types.NlaTrack) -> bool:
    base = laid(owner, track)
    return len(base) != len(track.strips) or not all(map(_is_as_laid, track.strips, base))


def lay_ending(owner: bpy.types.ID, track: bpy.types.NlaTrack, placings: Sequence[Placing]) -> bool:
    """Changes only the strips from the first difference on. Does nothing if an edit is in the way."""
    if _LAID not in owner or track.name not in _wanted.get(owner.session_uid, ()):
        return False
    before, entries = _wanted[owner.session_uid][track.name]
    shared = shared_start(before, placings)
    if shared == len(before) == len(placings):
        return True
    old, new = [Placing(*json.loads(entry)) for entry in entries[shared:]], list(placings[shared:])
    strips = track.strips[-len(old) - 1 :]
    if len(strips) > len(old) and strips.pop(0).frame_end > min((p.start for p in new), default=inf) + 1e-3:
        return False
    if len(strips) != len(old) or not all(map(_is_as_laid, strips, old)):
        return False
    goes_on = bool(old and new and _begins_alike(old[0], _known(new[0])))
    for strip in strips[goes_on:]:
        track.strips.remove(strip)
    if goes_on:
        _end(strips[0], new[0])
    for placing in new[goes_on:]:
        _add(track, placing)
    return True


def lay_strips(owner: bpy.types.ID, track: bpy.types.NlaTrack, placings: Sequence[Placing]) -> None:
    """Strips that are right are left, as are edits with nothing new in their way. `remember` them afterwards."""
    wanted = [_known(placing) for placing in placings]
    due = dict(zip(wanted, placings, strict=True))
    missing, theirs, stale = laid(owner, track), [], []
    for strip in track.strips:
        if (base := next((each for each in missing if _is_as_laid(strip, each)), None)) is None:
            theirs.append(strip)
            continue
        missing.remove(base)
        if (same := base if base in due else next((each for each in due if _alike(each, base)), None)) is None:
            stale.append(strip)
        else:
            del due[same]
    for strip in stale:
        track.strips.remove(strip)

    standing: list[tuple[bpy.types.NlaStrip, Placing | None]] = []  # each with the strip of ours that it stands for
    for strip in theirs:
        now = _placing_of(strip)
        kin = (each for each in missing if each.action == now.action or abs(each.start - now.start) < 1e-3)
        if (base := min(kin, key=lambda each: abs(each.start - now.start), default=None)) is None:
            standing.append((strip, None))
            continue
        missing.remove(base)
        new = next((each for each in due if _begins_alike(each, base)), None)
        if new and _carry_on(track, strip, base, new):
            standing.append((strip, due.pop(new)))
        else:
            _put_by(owner, track, strip)
    for base in missing:
        if new := next((each for each in due if _begins_alike(each, base)), None):
            if _alike(new, base):
                del due[new]
            else:
                displaced_edits.tell(
                    f'The strip "{base.name}" that you deleted from {owner.name} is back, as it has changed.'
                )

    queue = list(due.values())
    for placing in queue:
        for strip, original in [pair for pair in standing if _overlaps(pair[0], placing.start, placing.end)]:
            standing.remove((strip, original))
            _put_by(owner, track, strip)
            queue += [original] if original else []
        _add(track, placing)


def _carry_on(track: bpy.types.NlaTrack, strip: bpy.types.NlaStrip, base: Placing, new: Placing) -> bool:
    """Gives an edited strip the new ending, unless they gave it one of their own or there is no room."""
    if abs(longer := (new.end - base.end) / base.scale) > 1e-3:
        end = strip.frame_end + longer * strip.scale
        trimmed = abs(strip.action_frame_end - _last(base)) > 1e-2 or strip.repeat != 1
        if trimmed and strip.frame_end <= min(base.end, new.end):
            return True
        if trimmed or end <= strip.frame_start:
            return False
        if any(other != strip and _overlaps(other, strip.frame_start, end) for other in track.strips):
            return False
        strip.action_frame_end += longer
        strip.frame_end = end
    for name in ("blend_out", "extrapolation"):
        if getattr(strip, name) == getattr(base, name):
            setattr(strip, name, getattr(new, name))
    return True


def _put_by(owner: bpy.types.ID, track: bpy.types.NlaTrack, strip: bpy.types.NlaStrip) -> None:
    name = strip.name
    backup = back_up(owner, track, [strip])
    displaced_edits.tell(
        f'The direction replaces the strip "{name}" that you edited on {owner.name}. '
        f'Your version is in the muted track "{backup.name}".'
    )


def back_up(owner: bpy.types.ID, track: bpy.types.NlaTrack, strips: Sequence[bpy.types.NlaStrip]) -> bpy.types.NlaTrack:
    """Moves strips to a muted track, which is the animator's."""
    name, tracks = displaced_edits.KEPT + track.name.partition(": ")[2], owner.animation_data.nla_tracks
    parts = [part for strip in strips for part in (strip.strips or [strip]) if part.action]
    free = (
        each
        for each in tracks
        if each.name.startswith(name)
        and each.mute
        and not any(_overlaps(other, part.frame_start, part.frame_end) for other in each.strips for part in parts)
    )
    if (backup := next(free, None)) is None:
        backup = tracks.new()
        backup.name, backup.mute, backup.select = name, True, False
    copies = []
    for part in parts:
        # An action of the owner's own is about to be written again.
        action = part.action if part.action.get(MARK, "clip") == "clip" else displaced_edits.copy_of(part.action)
        once = part.frame_start + (part.frame_end - part.frame_start) / max(part.repeat, 1)
        copy = _add(backup, replace(_placing_of(part), action=action.name, end=once))
        if slot := action == part.action and getattr(part, "action_slot", None):
            copy.action_slot = slot
        for setting in _SETTINGS:
            setattr(copy, setting, getattr(part, setting))
        for curve in part.fcurves:
            for key in curve.keyframe_points if (twin := copy.fcurves.find(curve.data_path)) else ():
                twin.keyframe_points.insert(*key.co)
        copies.append((copy, part.name))
    for strip in strips:
        track.strips.remove(strip)
    for copy, called in copies:
        copy.name = called
    return backup


def _known(placing: Placing) -> Placing:
    return replace(placing, action=_identity(bpy.data.actions[placing.action]))


def _identity(action: bpy.types.Action | None) -> str:
    """For one of ours, what it is for, as its name may be changed."""
    if action is None:
        return ""
    return str(action.get(_RECIPE, action.name) if action.get(MARK) == "clip" else action.get(MARK, action.name))


def _placing_of(strip: bpy.types.NlaStrip) -> Placing:
    timing = strip.frame_start, strip.frame_end, strip.action_frame_start, strip.scale, strip.blend_in, strip.blend_out
    return Placing(_identity(strip.action), strip.name, *timing, strip.extrapolation, strip.blend_type)


def _is_as_laid(strip: bpy.types.NlaStrip, placing: Placing) -> bool:
    return (
        abs(strip.frame_start - placing.start) < 1e-2
        and _alike(_placing_of(strip), placing)
        and not (strip.mute or strip.use_reverse or strip.use_animated_influence or strip.use_animated_time)
        and not strip.modifiers
    )


def _begins_alike(a: Placing, b: Placing) -> bool:
    gap = max(abs(a.start - b.start), abs(a.offset - b.offset), abs(a.scale - b.scale))
    return gap < 1e-3 and (a.action, a.blend_type) == (b.action, b.blend_type)


def _alike(a: Placing, b: Placing) -> bool:
    return (
        _begins_alike(a, b)
        and abs(a.end - b.end) < 1e-2
        and a.extrapolation == b.extrapolation
        and all(abs(x - y) < 1e-2 for x, y in zip(_blends(a), _blends(b), strict=True))
    )


def _blends(placing: Placing) -> tuple[float, float]:
    """As Blender clamps them."""
    length = placing.end - placing.start
    return (blend_in := min(placing.blend_in, length)), min(placing.blend_out, length - blend_in)


def _overlaps(strip: bpy.types.NlaStrip, start: float, end: float) -> bool:
    return bool(strip.frame_start < end - 1e-3 and strip.frame_end > start + 1e-3)


def _last(placing: Placing) -> float:
    return placing.offset + (placing.end - placing.start) / placing.scale


def _add(track: bpy.types.NlaTrack, placing: Placing) -> bpy.types.NlaStrip:
    action = bpy.data.actions[placing.action]
    stamp(action)
    # A new strip is as long as its action, and is refused if that reaches the next.
    ranged = action.use_frame_range, action.frame_start, action.frame_end
    if crowded := not action.library and any(strip.frame_end > int(placing.start) for strip in track.strips[-1:]):
        action.use_frame_range, action.frame_start, action.frame_end = True, 0, 0.25
    strip = track.strips.new(placing.name, -int(-placing.start // 1), action)
    if crowded:
        action.frame_start, action.frame_end, action.use_frame_range = *ranged[1:], ranged[0]
    compat.assign_action(strip, action)
    strip.name, strip.select, strip.use_sync_length, strip.use_auto_blend = placing.name, False, False, False
    strip.scale = 1e-4
    strip.action_frame_start = strip.action_frame_end = placing.offset
    # Each end is clamped by the other, and no step may make the strip longer than it will be, or it shoves the next.
    strip.action_frame_start = placing.offset
    strip.frame_start, strip.scale = placing.start, placing.scale
    strip.blend_type = placing.blend_type
    _end(strip, placing)
    return strip


def _end(strip: bpy.types.NlaStrip, placing: Placing) -> None:
    strip.action_frame_end = _last(placing)
    strip.frame_end, strip.blend_out = placing.end, 0
    strip.blend_in, strip.blend_out, strip.extrapolation = placing.blend_in, placing.blend_out, placing.extrapolation
