"""The scene's frame range, which holds the take and whatever the animator has asked for, and its time remapping."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .. import MARK
from . import compat, take_texts

# For each end of the range: what we "gave" it, where the "take" had it, and any value of their "own", "trim" if inside.
_RANGE = "voice_director_range"
_OUTERMOST = {"frame_start": min, "frame_end": max}
_FACTORY = {"frame_start": 1, "frame_end": 250}


def played_at(scene: bpy.types.Scene, key_frame: int) -> int:
    """The first of the scene's frames to reach that frame of the keys and markers."""
    return -(-key_frame * scene.render.frame_map_new // scene.render.frame_map_old)


def keyed_at(scene: bpy.types.Scene, frame: int) -> int:
    return frame * scene.render.frame_map_old // scene.render.frame_map_new


def is_remapped(scene: bpy.types.Scene) -> bool:
    return bool(scene.render.frame_map_old != scene.render.frame_map_new)


@contextmanager
def unmapped(scene: bpy.types.Scene) -> Iterator[None]:
    """Within it the scene's frames are those of the keys, and the range holds all of the take, even if trimmed."""
    render, record = scene.render, scene.get(_RANGE)
    was, new = (scene.frame_start, scene.frame_end), render.frame_map_new
    frames = [*was, *(record[end]["take"] for end in _OUTERMOST if record)]
    _set(scene, keyed_at(scene, min(frames)), -keyed_at(scene, -max(frames)))
    render.frame_map_new = render.frame_map_old
    try:
        yield
    finally:
        render.frame_map_new = new
        _set(scene, *was)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


def notice_range(scene: bpy.types.Scene) -> None:
    """Notes what the animator has set since we last did."""
    if _RANGE not in scene:
        scene[_RANGE] = {end: {"gave": getattr(scene, end), "take": getattr(scene, end)} for end in _OUTERMOST}
        for end, frame in _found(scene).items():
            scene[_RANGE][end]["own"] = frame
    for end, outermost in _OUTERMOST.items():
        if (now := getattr(scene, end)) != (record := scene[_RANGE][end])["gave"]:
            own = {} if now == record["take"] else {"own": now, "trim": outermost(now, record["take"]) != now}
            scene[_RANGE][end] = {"gave": now, "take": record["take"], **own}


def fit_range(scene: bpy.types.Scene, first: int, last: int, run_out: int = 0) -> list[str]:
    """To a take with those key frames. With a `run_out`, all of it plays, and that many frames more. Returns notes."""
    notice_range(scene)
    records, notes, wanted = scene[_RANGE], [], []
    for (end, outermost), frame in zip(_OUTERMOST.items(), (first, last), strict=True):
        record, take = records[end], played_at(scene, frame)
        own = record.get("own", take)
        wanted.append(own if record.get("trim") and not run_out else outermost(own, take))
        if wanted[-1] != outermost(own, take) and not record.get("told"):
            record["told"], word = True, end.removeprefix("frame_")
            notes.append(f"The frame range {word}s at {own}, as you set it. The take {word}s at {take}.")
        record["take"] = take
    _set(scene, wanted[0], wanted[1] + run_out)
    for end in _OUTERMOST:
        records[end]["gave"] = getattr(scene, end)
    return notes


def drop_trims(scene: bpy.types.Scene) -> None:
    """For another take, which a trim of this one must not cut short."""
    notice_range(scene)
    for record in scene[_RANGE].values():
        record.pop("trim", None)


def _set(scene: bpy.types.Scene, start: int, end: int) -> None:
    if (scene.frame_start, scene.frame_end) != (start, end):
        scene.frame_start, scene.frame_end = start, end


def _found(scene: bpy.types.Scene) -> dict[str, int]:
    """The ends that are the animator's, in a scene that we have no record of."""
    own = {end: getattr(scene, end) for end, factory in _FACTORY.items() if getattr(scene, end) != factory}
    players = [thing.animation_data for thing in scene.objects if thing.animation_data]
    if take_texts.current(scene):  # 0.1.0 set the end itself, to within its strips.
        ends = (strip.frame_end for player in players for track in player.nla_tracks for strip in track.strips)
        if scene.frame_end <= played_at(scene, math.ceil(max(ends, default=0))):
            own.pop("frame_end", None)
    elif "frame_end" not in own and (ends_of_theirs := list(_ends_of_theirs(scene, players))):
        own["frame_end"] = min(scene.frame_end, max(ends_of_theirs))
    return own


def _ends_of_theirs(scene: bpy.types.Scene, players: list[Any]) -> Iterator[int]:
    """Blender's own 250 frames are nobody's choice, but for as far as something plays in them."""
    for player in players:
        if player.action and MARK not in player.action:
            yield played_at(scene, math.ceil(player.action.frame_range[1]))
    for strip in compat.strips_of(scene.sequence_editor) if scene.sequence_editor else ():
        if MARK not in strip:
            yield compat.strip_span(strip)[1] - 1
