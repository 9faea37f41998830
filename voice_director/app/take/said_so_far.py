"""The open take, as free wording refers to it."""

from contextlib import suppress

import bpy

from ...base.errors import DirectorError
from ...language.grammar.grammar import Grammar
from ...language.reading.context import Context
from .open_take import open_take


def context_now(scene: bpy.types.Scene, grammar: Grammar) -> Context:
    with suppress(DirectorError):  # "Reset" has to work while the take has a mistake in it.
        return Context.of(grammar, open_take().production(scene).take.directions)
    return Context(grammar)
