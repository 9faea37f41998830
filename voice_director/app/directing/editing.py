"""Changing a take after it was directed: by its list, or from a file."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import bpy

from ...base import files
from ...base.errors import DirectorError
from ...direction.acts import Direction, Say
from ...direction.take import retimed
from ...language.script import parse_script, read_script, write_script
from ...stage.data import take_texts
from ...stage.data.recordings import taken_in
from .. import viewports
from ..state import preferences
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback
from . import commands


@contextmanager
def announced(phrase: str) -> Iterator[None]:
    """Once it has succeeded, with the notes that it gave."""
    status().messages.clear()
    yield
    notes = list(status().messages)
    status().begin(phrase)
    status().messages.extend(notes)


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
    with announced(text or f"Removed direction {index + 1}"):
        open_take().edit(scene, {index: new})
    viewports.push_undo(scene, "Edit direction")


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
    scene.frame_set(playback().frame(scene, direction.at or 0) if timed else status().first_frame + start)


def export_take(scene: bpy.types.Scene, path: Path) -> None:
    playback().cut(scene)
    directions, text = open_take().production(scene).take.directions, take_texts.current(scene)
    if text is None:
        raise DirectorError("there is no take yet")
    write_with_recordings(path, text.as_string(), directions)


def write_with_recordings(path: Path, script: str, directions: Sequence[Direction]) -> None:
    lines = {Path(each.act.recording) for each in directions if isinstance(each.act, Say) and each.act.recording}
    with ExitStack() as drafts:  # The script takes its place last, and nothing does unless all could be written.
        drafts.enter_context(files.written_whole(path)).write_text(script, encoding="utf-8")
        for recording in lines:
            shutil.copyfile(recording, drafts.enter_context(files.written_whole(path.with_name(recording.name))))
    status().begin(f"Exported {path.name}")


def import_take(scene: bpy.types.Scene, path: Path) -> None:
    playback().cut(scene)
    grammar, script = open_take().grammar(scene), read_script(path)
    take = parse_script(script, grammar, path)
    directions = tuple(taken_in(each, path.parent, preferences.lines_folder()) for each in take.directions)
    if directions != take.directions:
        script = write_script(replace(take, directions=directions), grammar)
    with announced(f"Imported {path.name}"):
        open_take().rewrite(scene, script, None)
    commands.begin(scene, "Import take")


def _direction(scene: bpy.types.Scene, index: int) -> Direction:
    directions = open_take().production(scene).take.directions
    if index >= len(directions):
        raise DirectorError(f"the take has only {len(directions)} directions")
    return directions[index]
