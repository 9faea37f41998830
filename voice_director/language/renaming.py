"""A take's script after actors or things have changed their names."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..base.errors import DirectorError
from ..base.typed_text import lines_of
from ..direction.acts import Direction, Select
from ..direction.take import read_header
from .grammar.grammar import Grammar
from .stored_lines import line_with, stored_in

ACTOR_FIELDS = ("actor", "whom", "until", "on", "other")  # the fields of acts that name one
THING_FIELDS = ("thing", "item", "other_thing")


def names_used(direction: Direction, fields: tuple[str, ...]) -> dict[str, str]:
    return {field: name for field in fields if isinstance(name := getattr(direction.act, field, None), str)}


def renamed(direction: Direction, names: Mapping[str, str], fields: tuple[str, ...]) -> Direction:
    if isinstance(act := direction.act, Select) and act.others and "actor" in fields:
        return replace(direction, act=Select.of(*(names.get(name, name) for name in act.named)))
    changes: dict[str, Any] = {f: names[name] for f, name in names_used(direction, fields).items() if name in names}
    return replace(direction, act=replace(direction.act, **changes)) if changes else direction


def renamed_script(script: str, grammar: Grammar, names: Mapping[str, str]) -> str:
    """`grammar` knows the old names and the new. Comments, other lines and lines with a mistake stay as typed."""
    lines = lines_of(script)
    with suppress(DirectorError):
        grammar = grammar.for_take(read_header(lines, None))
    return "\n".join(_renamed_line(line, grammar, names) for line in lines)


def _renamed_line(line: str, grammar: Grammar, names: Mapping[str, str]) -> str:
    old = stored_in(line, grammar)
    new = [renamed(each, names, ACTOR_FIELDS + THING_FIELDS) for each in old]
    return line if new == old else line_with(new, line, grammar)
