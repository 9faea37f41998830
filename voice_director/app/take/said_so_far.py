"""The open take, as free wording refers to it."""

from contextlib import suppress

import bpy

from ...base.errors import DirectorError
from ...language.grammar.grammar import Grammar
from ...language.reading.context import Context
from .. import viewports
from ..state.status import status
from .open_take import open_take
from .playback import playback


def focus(scene: bpy.types.Scene) -> int | None:
    """The index of the beat that was gone to, for as long as the playhead has not been taken away from it."""
    beat, playhead = open_take().sheet().beat(status().focus), playback().seconds(scene)
    is_there = beat and beat.start - 0.1 <= playhead <= max(beat.end, beat.start + 0.1)
    return beat.place if beat and is_there else None


def context_now(scene: bpy.types.Scene, grammar: Grammar) -> Context:
    with suppress(DirectorError):  # "Reset" has to work while the take has a mistake in it.
        context = Context.of(grammar, open_take().production(scene).take.directions)
        if viewports.is_playing(scene) and open_take().production(scene).planner.goes_on:
            return context
        return context.at(open_take().sheet(), playback().seconds(scene), focus(scene))
    return Context(grammar)
