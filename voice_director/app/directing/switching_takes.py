"""Emptying the take, starting another, and opening one that the file or the disk has."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import bpy

from ...direction import live_and_block as rules
from ...direction.take import Take, check_format, is_saved, set_of, with_casting
from ...language.script import parse_script, read_script, write_script
from ...language.stored_lines import spelt_out
from ...stage.data import take_texts
from ...stage.data.recordings import taken_in
from .. import viewports
from ..output.rendering import renderer
from ..production import portable
from ..state import preferences
from ..state.status import announced, status
from ..take.open_take import open_take
from ..take.playback import playback
from .scene_recorder import SceneRecorder

_BEFORE_RESET = "voice_director_before_reset"


def reset(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    if text := take_texts.current(scene):
        check_format(script := text.as_string(), text.name)
        open_take().rewrite(scene, with_casting("", status().casting.items()), text)
        text[_BEFORE_RESET] = script or text.get(_BEFORE_RESET, "")
        status().tell("done", 'The take is empty. "Undo" brings it back.')
    begin(scene, "Reset")


def go_to_take(scene: bpy.types.Scene, number: int) -> None:
    """A new take keeps the set: its boxes, its props and where the actors start."""
    playback().cut(scene)
    earlier = take_texts.current(scene)
    if text := bpy.data.texts.get(take_texts.name_of(number)):
        open_take().rewrite(scene, text.as_string(), text)
    else:
        production = open_take().production(scene)
        the_set = tuple(map(portable, set_of(production.take.directions)))
        take = Take(the_set, seed=number - 1, first_frame=production.take.first_frame)
        take = replace(take, clips=production.take.clips if the_set else None, casting=production.take.casting)
        take = replace(take, parts=production.take.parts)
        open_take().rewrite(scene, write_script(take, production.grammar), None, number)
    if earlier and earlier != text:
        status().tell("done", f"This is {take_texts.name_of(number)}. {earlier.name} is kept, in the Take menu.")
    begin(scene, take_texts.name_of(number))


def undo_reset(scene: bpy.types.Scene) -> bool:
    """Returns whether the take had just been emptied."""
    text = take_texts.current(scene)
    if not text or _BEFORE_RESET not in text or open_take().production(scene).take.directions:
        return False
    open_take().rewrite(scene, text[_BEFORE_RESET], text)
    del text[_BEFORE_RESET]
    status().tell("done", "The take is back as it was.")
    return True


def choose_take(scene: bpy.types.Scene, name: str) -> None:
    """By the name of its text, as no phrase reaches a take that was renamed. With none, a new take is started."""
    free = next(number for number in count(1) if take_texts.name_of(number) not in bpy.data.texts)
    status().begin(name or take_texts.name_of(free))
    renderer().require_idle()
    if text := bpy.data.texts.get(name):
        playback().cut(scene)
        open_take().rewrite(scene, text.as_string(), text)
        begin(scene, text.name)
    else:
        go_to_take(scene, free)


def import_take(scene: bpy.types.Scene, path: Path) -> None:
    playback().cut(scene)
    grammar, script = open_take().grammar(scene), read_script(path)
    take = parse_script(script, grammar, path)
    directions = tuple(taken_in(each, path.parent, preferences.lines_folder()) for each in take.directions)
    if directions != take.directions:
        script = write_script(replace(take, directions=directions), grammar)
    elif not is_saved(take):
        script = spelt_out(script, grammar, path)
    with announced(f"Imported {path.name}"):
        open_take().rewrite(scene, script, None)
    begin(scene, "Import take")


def begin(scene: bpy.types.Scene, message: str) -> None:
    """Goes to the start of a take that has just been made the scene's."""
    rules.begin(SceneRecorder(scene))
    viewports.push_undo(scene, message)
