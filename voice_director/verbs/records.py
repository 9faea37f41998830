"""Reads the Verb records and the postures, and checks that they fit together."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from ..base import files
from ..base.errors import DirectorError
from ..base.typed_text import read_toml
from .checked import record_of
from .postures import HELD, REVERSED, STANDING, Change, Posture, PostureGraph
from .qualities import qualities_of
from .verb import Effect, Verb

FORMAT = 1
RECORDS = files.MOTION_LIBRARY / "verbs.toml"
# The fields without which a kind cannot be planned.
_NEEDED = {
    "posture": ("ends_in",),
    "reach": ("contact", "effect"),
    "throw": ("contact", "partner_clip"),
    "going": ("effect",),
    "wearing": ("contact", "effect"),
    "door": ("effect",),
    "passage": ("effect",),
}


@dataclass(frozen=True)
class Records:
    file: Path
    verbs: Mapping[str, Verb]
    graph: PostureGraph


@dataclass(frozen=True)
class _Clips:
    there: str
    back: str | None = None


def verb_named(name: str) -> Verb:
    """One with no record is a plain gesture."""
    return all_verbs().get(name) or Verb(name)


def all_verbs() -> Mapping[str, Verb]:
    return read_records(RECORDS).verbs


def posture_graph() -> PostureGraph:
    return read_records(RECORDS).graph


def gives_way(name: str) -> bool:
    """Whether it is a built-in verb whose name and words a user's own clips, phrases and actors may take."""
    return name in all_verbs() and not all_verbs()[name].teachable


def verb_with_effect(effect: Effect) -> Verb:
    """The first, which an actor uses unasked: to free a hand, or to fetch what is to be thrown."""
    return next(verb for verb in all_verbs().values() if verb.effect == effect)


def takes_a_seat(verb: Verb) -> bool:
    return any(posture_graph().postures[name].on_seat for name in verb.ends_in)


def rests_on(verb: Verb) -> str | None:
    """What its first posture does."""
    return posture_graph().postures[verb.ends_in[0]].on if verb.ends_in else None


@contextmanager
def in_record(sort: str, name: str, file: Path) -> Iterator[None]:
    """Names the file and the record in any error."""
    try:
        yield
    except DirectorError as error:
        raise DirectorError(f"in the {sort} “{name}”, {error.cause}", file) from None


@cache
def read_records(file: Path) -> Records:
    """The library checks the clips and events that they name, and the grammar their words."""
    document = read_toml(file, FORMAT, "a file of verbs")
    if document.keys() != {"postures", "verbs"} or not all(isinstance(each, dict) for each in document.values()):
        raise DirectorError("a file of verbs has [postures.NAME] tables, [verbs.NAME] tables and nothing else", file)
    graph, verbs = _graph(document["postures"], file), {}
    for name, table in document["verbs"].items():
        with in_record("verb", name, file):
            verbs[name] = record_of(Verb, table, name=name)
            _check(verbs[name], graph, document["verbs"])
    return Records(file, verbs, graph)


def _check(verb: Verb, graph: PostureGraph, verbs: Mapping[str, Any]) -> None:
    for field in _NEEDED.get(verb.kind, ()):
        if not getattr(verb, field):
            raise DirectorError(f"“{field}” is missing, which the kind “{verb.kind}” needs")
    for name in (*verb.starts_in, *verb.ends_in):
        _check_known("posture", name, graph.postures)
    if verb.kind == "pair" and verb.effect not in ("leads", "raises", "swaps") and not verb.partner_clip:
        raise DirectorError("“partner_clip” is missing, which the kind “pair” needs")
    qualities_of(verb.manner)
    for name in filter(None, (*verb.interrupts, verb.empty_handed_stops)):
        _check_known("verb", name, verbs)
    try:
        blanks = {blank for _, blank, _, _ in Formatter().parse(verb.caption)}
    except ValueError:
        raise DirectorError("a brace of the caption has no partner") from None
    if not blanks <= {None, "item", "partner"}:
        raise DirectorError("the caption can have only {item} and {partner} in braces")


def _check_known(sort: str, name: str, known: Mapping[str, Any]) -> None:
    if name not in known:
        raise DirectorError(f"there is no {sort} “{name}”; there are {', '.join(known)}")


def _graph(tables: dict[str, Any], file: Path) -> PostureGraph:
    if STANDING not in tables:
        raise DirectorError(f"there is no posture “{STANDING}”", file)
    postures, ways = {}, {}
    for name, table in tables.items():
        with in_record("posture", name, file):
            postures[name], ways[name] = _posture(name, table)
    changes: list[Change] = []
    used: set[str] = set()
    for name, posture in postures.items():
        with in_record("posture", name, file):
            named = [posture.clip]
            for start, clips in ways[name].items():
                _check_known("posture", start, postures)
                named += [clips.there, back := clips.back or clips.there + REVERSED]
                changes += [Change(postures[start], posture, clips.there), Change(posture, postures[start], back)]
            for clip in named:
                if clip in used:
                    raise DirectorError(f"the clip “{clip}” is used twice; each posture and each change needs its own")
                used.add(clip)
    reached = {STANDING}
    while more := {each.end.name for each in changes if each.start.name in reached} - reached:
        reached |= more
    if stranded := [name for name in postures if name not in reached]:
        raise DirectorError(f"in the posture “{stranded[0]}”, no `from` leads to {STANDING}", file)
    return PostureGraph(postures, tuple(changes))


def _posture(name: str, table: Any) -> tuple[Posture, dict[str, _Clips]]:
    """With the clips that join it to each posture that it is reached from."""
    if not isinstance(table, dict) or not isinstance(starts := table.pop("from", {}), dict):
        raise DirectorError('write the way to it as from.standing = { there = "CLIP" }')
    ways = {start: record_of(_Clips, clips) for start, clips in starts.items()}
    if ways:
        table.setdefault("clip", next(iter(ways.values())).there + HELD)
    return record_of(Posture, table, name=name), ways
