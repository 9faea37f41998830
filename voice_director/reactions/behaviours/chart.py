"""A behaviour file, read and checked: its values, its states, and the ways between them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, lines_of, read_limited, straight
from ...direction.calls import Call
from ...language.grammar.yaml_entries import Entry, Source, read_entries
from ..expression_parser import NAME, Term, Vocabulary, unknown
from .formula_eval import FUNCTIONS
from .formulas import KEYWORDS, read_formula
from .orders import Order, blaming, read_order
from .senses import PARTS

FORMAT, SUFFIX = 1, ".behaviour.yaml"
_GROUP = "Behaviours"
_GIVEN = ("me", "visitor", "done", "time", "clock", "speaker", "actor", "thing")


@dataclass(frozen=True)
class Formula:
    entry: Entry
    term: Term


Settings = tuple[tuple[str, Formula], ...]


@dataclass(frozen=True, eq=False)
class Transition:
    heard: Call | None
    when: Formula | None
    settings: Settings
    go: str | None


@dataclass(frozen=True)
class State:
    settings: Settings
    orders: tuple[Order, ...]
    transitions: tuple[Transition, ...]


@dataclass(frozen=True)
class Chart:
    """The first state is where it starts. `phrases` are all its calls, each with where it was written."""

    name: str
    file: Path
    call: Call
    stop_call: Call
    phrases: dict[Call, Entry]
    actors: tuple[str, ...]
    marks: tuple[str, ...]
    values: Settings
    always: tuple[Transition, ...]
    states: dict[str, State]

    @property
    def orders(self) -> list[Order]:
        return [order for state in self.states.values() for order in state.orders]


def read_chart(file: Path) -> Chart:
    text = read_limited(file, limits.SETTINGS_BYTES)
    _refuse_newer(text, file)
    top = read_entries(Source(file, text), has_lines=True)
    parts = _keyed(top, ("format", "start", "stop", "states"), ("marks", "actors", "values", "always"))
    if parts["format"].number() != FORMAT:
        raise parts["format"].error(f'a behaviour must say "format: {FORMAT}"')
    return _Reader(key_of(file.name[: -len(SUFFIX)].replace("_", " ")), parts).chart(file)


def _refuse_newer(text: str, file: Path) -> None:
    """Goes by the one line, since the rest of a newer format may be unreadable to us."""
    for number, line in enumerate(lines_of(text), 1):
        if (stated := re.match(r"(?i)format\s*:\s*([0-9]{1,9})\b", line)) and int(stated[1]) > FORMAT:
            cause = f"this is in format {stated[1]}, newer than format {FORMAT}; update Voice Director"
            raise DirectorError(cause, file, number)


def _named(entry: Entry | None) -> dict[str, tuple[Entry, Entry]]:
    found: dict[str, tuple[Entry, Entry]] = {}
    for key, value in entry.pairs() if entry else ():
        if key_of(key.text()) in found:
            raise key.error(f'"{key.text()}" is given twice')
        if len(found) == limits.BEHAVIOUR_STATES:
            raise key.error(f"there are more of these than the limit of {limits.BEHAVIOUR_STATES}")
        found[key_of(key.text())] = key, value
    return found


def _keyed(entry: Entry, needed: Collection[str], optional: Collection[str]) -> dict[str, Entry]:
    _named(entry)
    return entry.keyed(needed, optional)


def _items(entry: Entry | None) -> list[Entry]:
    return [] if entry is None or entry.is_empty else entry.items()


def _written(entry: Entry) -> str:
    """A formula's own text. YAML would take "[(1, 2)]" apart at the wrong comma, and "true" for a flag."""
    node = entry.node
    if isinstance(node, yaml.SequenceNode):
        if not node.flow_style:
            return f"[{', '.join(_written(item) for item in _shallow(entry))}]"
        text = (node.start_mark.buffer or "")[node.start_mark.pointer : node.end_mark.pointer]
        return re.sub(r"(?m)\s#.*$", "", text)
    if entry.is_mapping:
        raise entry.error("expected a formula; braces go round one only inside a direction")
    return "nothing" if entry.is_empty else str(node.value)


def _shallow(entry: Entry) -> list[Entry]:
    """Of an indented list, whose aliases could lead back to itself."""
    for item in (items := entry.items()):
        if isinstance(item.node, yaml.SequenceNode) and not item.node.flow_style:
            raise item.error("write a list inside a list in square brackets")
    return items


def _phrase(entry: Entry) -> str:
    """YAML reads yes and no as flags, and a word processor's quotes as text."""
    text = str(entry.node.value) if entry.node.tag.endswith(":bool") and not entry.is_mapping else entry.text()
    return straight(text).strip().strip('"')


class _Reader:
    def __init__(self, name: str, parts: dict[str, Entry]) -> None:
        self._name, self._parts, self._states = name, parts, _named(parts["states"])
        self._own: list[str] = []
        self._phrases: dict[Call, Entry] = {}
        self._count = 0

    def chart(self, file: Path) -> Chart:
        parts = self._parts
        if not self._states:
            raise parts["states"].error("a behaviour needs at least one state")
        call = self._call(parts["start"], f"start {self._name}", _GROUP)
        stop_call = self._call(parts["stop"], f"stop {self._name}", _GROUP)
        marks = tuple(self._declare(each) for each in _items(parts.get("marks")))
        values = []
        for key, entry in _named(parts.get("values")).values():
            formula = self._formula(entry)  # It may use only those above it.
            values.append((self._declare(key), formula))
        actors = tuple(each.text() for each in _items(parts.get("actors"))[: limits.ACTORS])
        always = self._transitions(parts.get("always"))
        states = {name: self._state(entry) for name, (_, entry) in self._states.items()}
        return Chart(self._name, file, call, stop_call, self._phrases, actors, marks, tuple(values), always, states)

    @property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary((*self._own, *_GIVEN), PARTS, FUNCTIONS)

    def _declare(self, entry: Entry) -> str:
        name = key_of(self._counted(entry).text())
        if not re.fullmatch(NAME, name):
            raise entry.error(f'"{name}" cannot name a value: use one word, or join words as in "far_end"')
        if name in (*self._own, *_GIVEN, *KEYWORDS):
            raise entry.error(f'"{name}" already means something; choose another name')
        self._own.append(name)
        return name

    def _state(self, entry: Entry) -> State:
        parts = _keyed(entry, (), ("set", "do", "next"))
        lines = _items(parts.get("do"))
        if len(lines) > limits.PHRASE_DIRECTIONS:
            raise entry.error(f"a state can give at most {limits.PHRASE_DIRECTIONS} directions")
        orders = tuple(read_order(self._counted(each), self._vocabulary) for each in lines)
        return State(self._settings(parts.get("set")), orders, self._transitions(parts.get("next")))

    def _transitions(self, entry: Entry | None) -> tuple[Transition, ...]:
        return tuple(self._transition(self._counted(each)) for each in _items(entry))

    def _transition(self, entry: Entry) -> Transition:
        if not entry.is_mapping:  # A state's name alone.
            return Transition(None, Formula(entry, Term("name", "done")), (), self._target(entry))
        parts = _keyed(entry, (), ("heard", "when", "set", "go"))
        if "go" not in parts and "set" not in parts:
            raise entry.error('this needs a "go" or a "set"; only the first line of a transition starts with "-"')
        if "when" in parts and parts["when"].is_empty:
            raise parts["when"].error("expected a condition, and found none")
        heard = self._call(parts["heard"]) if "heard" in parts else None
        when = self._formula(parts["when"]) if "when" in parts else None
        go = self._target(parts["go"]) if "go" in parts else None
        return Transition(heard, when, self._settings(parts.get("set")), go)

    def _target(self, entry: Entry) -> str:
        if (name := key_of(entry.text())) not in self._states:
            raise entry.error(unknown("state", name, self._states))
        return name

    def _settings(self, entry: Entry | None) -> Settings:
        settings = _named(entry)
        for name, (key, _) in settings.items():
            if name not in self._own:
                raise key.error(f'"{name}" cannot be set: it is not listed under "values"')
        return tuple((name, self._formula(value)) for name, (_, value) in settings.items())

    def _formula(self, entry: Entry) -> Formula:
        return Formula(entry, blaming(entry, read_formula, _written(self._counted(entry)), self._vocabulary))

    def _call(self, entry: Entry, name: str = "", group: str = "") -> Call:
        templates = tuple(_phrase(self._counted(each)) for each in entry.items())
        if not templates:
            raise entry.error("expected a phrase")
        call = Call(name or f"{self._name}: {' | '.join(templates)}", templates, group)
        call = call if entry is self._parts["start"] else replace(call, points=False)
        self._phrases.setdefault(call, entry)
        if sum(len(each.templates) for each in self._phrases) > limits.PHRASES:
            raise entry.error(f"there are more than the limit of {limits.PHRASES} phrases")
        return call

    def _counted(self, entry: Entry) -> Entry:
        self._count += 1
        if self._count > limits.BEHAVIOUR_ENTRIES:
            raise entry.error(f"this file has more than the limit of {limits.BEHAVIOUR_ENTRIES} entries")
        return entry
