"""Changing a take after it was directed: by its list, by its text, by dragging, or from a file."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import bpy

from ..base import files
from ..base.errors import DirectorError
from ..direction.acts import Direction, Say
from ..direction.take import retimed, standing
from ..language.script import parse_script, read_script, write_script
from ..stage.data import take_texts
from ..stage.data.recordings import taken_in
from ..stage.edits.handles import dragged
from . import desk, preferences, viewports
from .aside import asides
from .book import book
from .mending import mend
from .status import status
from .transport import transport


def follow_edits(scene: bpy.types.Scene, text_changed: bool) -> None:
    """Brings the animation into line with the take's text and the set, as they now are."""
    if (text := take_texts.current(scene)) is None:
        return
    transport.abandon()
    with asides.step(scene, "Follow edit"), _selection_kept(scene.view_layers[0]):
        for note in mend(scene):
            status.tell("note", note)
        directions = standing(parse_script(text.as_string(), book.grammar(scene), text.name).directions)
        if moved := {} if text_changed else dragged(scene, directions):
            book.edit(scene, moved)
        else:
            book.rewrite(scene, text.as_string(), text)


@contextmanager
def _selection_kept(layer: bpy.types.ViewLayer) -> Iterator[None]:
    """By name, because a box that has been moved is made anew."""
    selected, active = layer.objects.selected.keys(), layer.objects.active and layer.objects.active.name
    yield
    layer.update()
    for thing in filter(None, map(layer.objects.get, selected)):
        thing.select_set(True, view_layer=layer)
    if active and layer.objects.active is None:
        layer.objects.active = layer.objects.get(active)


@contextmanager
def announced(phrase: str) -> Iterator[None]:
    """Once it has succeeded, with the notes that it gave."""
    status.messages.clear()
    yield
    notes = list(status.messages)
    status.begin(phrase)
    status.messages.extend(notes)


def edit_direction(scene: bpy.types.Scene, index: int, text: str) -> None:
    transport.cut(scene)
    old = _direction(scene, index)
    try:
        new = list(parse_script(text, book.grammar(scene)).directions)
    except DirectorError as error:
        raise DirectorError(error.cause) from None
    # A line whose caption alone was retyped keeps its sound.
    if len(new) == 1 and isinstance(old.act, Say) and isinstance(new[0].act, Say) and not new[0].act.recording:
        new[0] = replace(new[0], act=replace(new[0].act, recording=old.act.recording))
    with announced(text or f"Removed direction {index + 1}"):
        book.edit(scene, {index: new})
    viewports.push_undo(scene, "Edit direction")


def seconds_of(index: int) -> float | None:
    """How long a direction was told to take, or else how long it does take."""
    if not (plan := status.plan) or not book.cached or index >= len(book.cached.take.directions):
        return None
    direction = book.cached.take.directions[index]
    frames = next((beat.end - beat.start for beat in plan.beats if beat.direction is direction), 0)
    return getattr(direction.act, "seconds", None) or round(frames / plan.fps, 1)


def retime_direction(scene: bpy.types.Scene, index: int, seconds: float) -> None:
    transport.cut(scene)
    if (changed := retimed(_direction(scene, index), seconds)) is None:
        raise DirectorError("only a move, a wait or a gesture can be retimed")
    book.edit(scene, {index: [changed]})
    status.begin(status.wordings[index])
    viewports.push_undo(scene, "Retime direction")


def prepare_to_record(scene: bpy.types.Scene, index: int) -> None:
    if not isinstance(line := _direction(scene, index).act, Say):
        raise DirectorError("only a line can be recorded again")
    transport.cut(scene)
    status.begin(f"Speak the line: {line.text}")


def go_to_direction(scene: bpy.types.Scene, index: int) -> None:
    transport.cut(scene)
    direction = _direction(scene, index)
    later = book.production(scene).take.directions[index:]
    starts = {id(beat.direction): beat.start for beat in reversed(status.plan.beats if status.plan else ())}
    start = next((starts[id(each)] for each in later if id(each) in starts), 0)
    timed = direction.at is not None and id(direction) not in starts
    scene.frame_set(transport.frame(scene, direction.at or 0) if timed else status.first_frame + start)


def export_take(scene: bpy.types.Scene, path: Path) -> None:
    transport.cut(scene)
    directions, text = book.production(scene).take.directions, take_texts.current(scene)
    if text is None:
        raise DirectorError("there is no take yet")
    write_with_recordings(path, text.as_string(), directions)


def write_with_recordings(path: Path, script: str, directions: Sequence[Direction]) -> None:
    lines = {Path(each.act.recording) for each in directions if isinstance(each.act, Say) and each.act.recording}
    with ExitStack() as drafts:  # The script takes its place last, and nothing does unless all could be written.
        drafts.enter_context(files.written_whole(path)).write_text(script, encoding="utf-8")
        for recording in lines:
            shutil.copyfile(recording, drafts.enter_context(files.written_whole(path.with_name(recording.name))))
    status.begin(f"Exported {path.name}")


def import_take(scene: bpy.types.Scene, path: Path) -> None:
    transport.cut(scene)
    grammar, script = book.grammar(scene), read_script(path)
    take = parse_script(script, grammar, path)
    directions = tuple(taken_in(each, path.parent, preferences.lines_folder()) for each in take.directions)
    if directions != take.directions:
        script = write_script(replace(take, directions=directions), grammar)
    with announced(f"Imported {path.name}"):
        book.rewrite(scene, script, None)
    desk.begin(scene, "Import take")


def _direction(scene: bpy.types.Scene, index: int) -> Direction:
    directions = book.production(scene).take.directions
    if index >= len(directions):
        raise DirectorError(f"the take has only {len(directions)} directions")
    return directions[index]
