"""Changing a take after it was directed: a beat at a time."""

from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...direction.acts import ActorAct, Amend, CameraAct, Direction, Note, Revise, Say, Select, Which
from ...direction.revising.changes import removed
from ...direction.revising.sheet import BeatRow
from ...direction.take import retimed
from ...language.reading.context import Context
from ...language.script import parse_script
from .. import viewports
from ..state.status import announced, status
from ..take.open_take import open_take
from ..take.playback import playback
from . import performing


def edit_direction(scene: bpy.types.Scene, index: int, text: str) -> None:
    playback().cut(scene)
    old = _direction(scene, index)
    new = _read(scene, index, text)
    # A line whose caption alone was retyped keeps its sound.
    if len(new) == 1 and isinstance(old.act, Say) and isinstance(new[0].act, Say) and not new[0].act.recording:
        new[0] = replace(new[0], act=replace(new[0].act, recording=old.act.recording))
    if new and old.written_on:
        new = [replace(each, written_on=old.written_on) for each in new]
    new = [replace(each, hung=old.hung) if isinstance(each.act, CameraAct) else each for each in new]
    with announced(text or f"Removed: {status().wordings[index]}"):
        open_take().edit(scene, {index: new} if new else removed(open_take().production(scene).take.directions, index))
    viewports.push_undo(scene, "Edit direction")


def unstaged() -> list[tuple[int, str]]:
    """The take's notes, each with its index."""
    directions = enumerate(cached.take.directions if (cached := open_take().cached) else ())
    return [(index, each.act.text) for index, each in directions if isinstance(each.act, Note)]


def seconds_of(index: int) -> float | None:
    """How long a direction was told to take, or else how long it does take."""
    if (beat := open_take().sheet().beat(index)) is None:
        return None
    return getattr(beat.direction.act, "seconds", None) or round(beat.end - beat.start, 1)


def insert_beat(scene: bpy.types.Scene, index: int, text: str) -> None:
    playback().cut(scene)
    beat = _beat(scene, index)
    if not (new := _read(scene, index, text)) or not all(isinstance(each.act, ActorAct | Select) for each in new):
        raise DirectorError("a beat is something for an actor to do or say")
    _revise(scene, beat, Revise("insert", Which(False), new=tuple(new)), text)


def move_beat(scene: bpy.types.Scene, index: int, way: int) -> None:
    playback().cut(scene)
    _revise(scene, _beat(scene, index), Revise("swap", Which(False), way=way), "Move beat")


def _revise(scene: bpy.types.Scene, beat: BeatRow, note: Revise, words: str) -> None:
    _go_to(scene, beat.place)
    status().begin(words)
    performing.revise(scene, note)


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
    _direction(scene, index)
    _go_to(scene, index)


def _go_to(scene: bpy.types.Scene, index: int) -> None:
    direction, beats = _direction(scene, index), open_take().sheet().beats
    later = min((each for each in beats if each.place >= index), key=lambda each: each.place, default=None)
    is_its_own = later is not None and later.place == index
    start = direction.at if direction.at is not None and not is_its_own else later.start if later else 0
    scene.frame_set(playback().frame(scene, start))
    status().focus = index


def _read(scene: bpy.types.Scene, index: int, text: str) -> list[Direction]:
    """As if it were said at that point of the take."""
    grammar = open_take().grammar(scene)
    context = Context.of(grammar, open_take().production(scene).take.directions[: index + 1])
    try:
        new = list(parse_script(text, grammar, context=replace(context, recent=())).directions)
    except DirectorError as error:
        raise DirectorError(error.cause) from None
    if any(isinstance(each.act, Amend | Revise) for each in new):
        raise DirectorError("that is a note, and no direction; say it, or type it under Direct")
    return new


def _beat(scene: bpy.types.Scene, index: int) -> BeatRow:
    _direction(scene, index)
    if (beat := open_take().sheet().beat(index)) is None:
        raise DirectorError("that direction is no actor's beat")
    return beat


def _direction(scene: bpy.types.Scene, index: int) -> Direction:
    directions = open_take().production(scene).take.directions
    if index >= len(directions):
        raise DirectorError(f"the take has only {len(directions)} directions")
    return directions[index]
