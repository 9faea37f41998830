"""Reads the Verb records and the postures."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ..base import files
from ..base.typed_text import read_toml
from .postures import HELD, REVERSED, Change, Posture, PostureGraph
from .verb import Contact, Verb

FORMAT = 1
RECORDS = files.MOTION_LIBRARY / "verbs.toml"


def verb_named(name: str) -> Verb:
    """One with no record is a plain gesture."""
    return all_verbs().get(name) or Verb(name)


@cache
def all_verbs() -> Mapping[str, Verb]:
    return {name: _verb(name, fields) for name, fields in _document()["verbs"].items()}


@cache
def posture_graph() -> PostureGraph:
    tables = _document()["postures"]
    postures = {name: _posture(name, fields) for name, fields in tables.items()}
    changes = []
    for name, fields in tables.items():
        for start, clips in fields.get("from", {}).items():
            changes.append(Change(postures[start], postures[name], clips["there"]))
            changes.append(Change(postures[name], postures[start], clips.get("back", clips["there"] + REVERSED)))
    return PostureGraph(postures, tuple(changes))


@cache
def _document() -> dict[str, Any]:
    return read_toml(RECORDS, FORMAT, "a file of verbs")


def _verb(name: str, fields: dict[str, Any]) -> Verb:
    values: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}
    if "contact" in values:
        values["contact"] = Contact(**values["contact"])
    return Verb(name, **values)


def _posture(name: str, fields: dict[str, Any]) -> Posture:
    values = {key: value for key, value in fields.items() if key != "from"}
    if "clip" not in values:
        values["clip"] = next(iter(fields["from"].values()))["there"] + HELD
    return Posture(name, **values)
