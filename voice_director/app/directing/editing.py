"""Changing a take after it was directed: a direction at a time."""

from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Direction, Note, Say
from ...direction.take import retimed
from ...language.script import parse_script
from .. import viewports
from ..state.frames import scene_frame
from ..state.status import announced, status
from ..take.open_take import open_take
from ..take.playback import playback


def edit_direction(scene: bpy.types.Scene, index: int, text: str) -> None:
    playback().cut(scene)
    old = _direction(scene, index)
    try:
        new = list(parse_script(text, open_take().grammar(scene)).directions)
    except DirectorError as error:
        raise DirectorError(error.cause) from None
    # A line whose caption alone was retyped keeps its sound.
    if len(new) == 1 and isinstance(old.act, Say) and isinstance(new[0].act, Say) and not new[0].act.recording:
        new[0] = replace(new[0], act=replace(new[0].act, recording=old.act.recording))
    if new and old.written_on:
        new = [replace(each, written_on=old.written_on) for each in new]
    with announced(text or f"Removed direction {index + 1}"):
        open_take().edit(scene, {index: new})
    viewports.push_undo(scene, "Edit direction")


def unstaged() -> list[tuple[int, str]]:
    """The take's notes, each with its index."""
    directions = enumerate(cached.take.directions if (cached := open_take().cached) else ())
    return [(index, each.act.text) for index, each in directions if isinstance(each.act, Note)]


def seconds_of(index: int) -> float | None:
    """How long a direction was told to take, or else how long it does take."""
    if not (plan := status().plan) or not (cached := open_take().cached) or index >= len(cached.take.directions):
        return None
    direction = cached.take.directions[index]
    frames = next((beat.end - beat.start for beat in plan.beats if beat.direction is direction), 0)
    return getattr(direction.act, "seconds", None) or round(frames / plan.fps, 1)


def retime_direction(scene: bpy.types.Scene, index: int, seconds: float) -> None:
    playback().cut(scene)
    if (changed := retimed(_direction(scene, index), seconds)) is None:
        raise DirectorError("only a move, a wait or a gesture can be retimed")
    open_take().edit(scene, {index: [changed]})
    status().begin(status().wordings[index])
    viewports.push_undo(scene, "Retime direction")


def prepare_to_record(scene: bpy.types.Scene, index: int) -> None:
    if not isinstance(line := _direction(scene, index).act, Say):
        raise DirectorError("only a line can be recorded again")
    playback().cut(scene)
    status().begin(f"Speak the line: {line.text}")


def go_to_direction(scene: bpy.types.Scene, index: int) -> None:
    playback().cut(scene)
    direction = _direction(scene, index)
    later = open_take().production(scene).take.directions[index:]
    beats = plan.beats if (plan := status().plan) else ()
    starts = {id(beat.direction): beat.start for beat in reversed(beats)}
    start = next((starts[id(each)] for each in later if id(each) in starts), 0)
    timed = direction.at is not None and id(direction) not in starts
    scene.frame_set(playback().frame(scene, direction.at or 0) if timed else scene_frame(scene, start))


def _direction(scene: bpy.types.Scene, index: int) -> Direction:
    directions = open_take().production(scene).take.directions
    if index >= len(directions):
        raise DirectorError(f"the take has only {len(directions)} directions")
    return directions[index]
