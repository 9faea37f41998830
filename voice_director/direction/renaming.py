"""A take's script after actors or things have changed their names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .acts import Direction
from .grammar import Grammar
from .script import edited_script, parse_script, write_script
from .take import casting_of, standing

ACTOR_FIELDS = ("actor", "whom", "until", "on")  # the fields of acts that name one
THING_FIELDS = ("thing", "item")


def names_used(direction: Direction, fields: tuple[str, ...]) -> dict[str, str]:
    return {field: name for field in fields if isinstance(name := getattr(direction.act, field, None), str)}


def renamed(direction: Direction, names: Mapping[str, str], fields: tuple[str, ...]) -> Direction:
    changes: dict[str, Any] = {f: names[name] for f, name in names_used(direction, fields).items() if name in names}
    return replace(direction, act=replace(direction.act, **changes)) if changes else direction


def renamed_script(script: str, grammar: Grammar, names: Mapping[str, str]) -> str:
    """`grammar` knows the old names and the new. Lines that use none of them stay as typed."""
    take = parse_script(script, grammar)
    counted = standing(take.directions)
    if len(counted) < len(take.directions):  # What was taken back may use the old names too.
        script = write_script(replace(take, directions=tuple(counted), casting=casting_of(take)), grammar)
    changes = {index: [renamed(each, names, ACTOR_FIELDS + THING_FIELDS)] for index, each in enumerate(counted)}
    return edited_script(script, changes, grammar) if counted else script
