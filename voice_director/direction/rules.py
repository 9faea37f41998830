"""A grammar file as plain data: its rules, its lists and its number words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import yaml
from hassil import Expression, Group, ListReference, RuleReference, parse_sentence
from hassil.numbers import get_rbnf_engine
from hassil.sample import sample_expression

from ..errors import DirectorError
from .acts import Act, Link
from .tokens import QUOTED, fold, name_words, number_in

Words = tuple[str, ...]
ACTORS, VERBS, THINGS = "actor", "verb", "thing"

_ACTS = {act.__name__: act for act in get_args(Act)}


@dataclass(frozen=True)
class Source:
    file: Path
    text: str


@dataclass(frozen=True)
class Choice:
    """One value of a list, and the ways to name it. `wording` is the standard one. It may fill other slots `also`."""

    value: Any
    wording: str
    spoken: tuple[Words, ...]
    typed: tuple[Words, ...] = ()
    also: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True)
class SlotList:
    """What may fill a slot. Typed text may also give any number within `limits`, or `free` text.

    A long run of numbers has no choices: it is spoken by the template `sum`, whose lists' values add up.
    """

    choices: tuple[Choice, ...] = ()
    limits: tuple[float, float] | None = None
    free: Literal["name", "line"] | None = None
    whole: bool = False
    sum: Expression | None = None
    usual: int | None = None
    stops: frozenset[str] = frozenset()  # words that end a free name

    def number(self, word: str) -> float | None:
        """The value of a word in figures, if the list allows it."""
        number = number_in(word)
        if number is None or not self.limits or not self.limits[0] <= number <= self.limits[1]:
            return None
        return int(number) if number.is_integer() else None if self.whole else number


@dataclass(frozen=True, eq=False)
class Rule:
    """`slots` are the act's fields that the rule fixes; its templates fill the others."""

    act: type
    slots: Mapping[str, Any]
    spoken: tuple[Expression, ...]
    typed: tuple[Expression, ...]
    wordings: tuple[Expression, ...]
    marks: int
    marks_optional: bool
    group: str
    label: str
    examples: tuple[str, ...] = ()

    def filled(self, slots: tuple[tuple[str, Any], ...]) -> Act:
        """Of two values for one slot the later holds, but numbers add up."""
        values: dict[str, Any] = {}
        for slot, value in slots:
            values[slot] = values.get(slot, 0) + value if type(value) in (int, float) else value
        act: Act = self.act(**{**self.slots, **values})
        return act


@dataclass(frozen=True)
class Rulebook:
    language: str
    rules: tuple[Rule, ...]
    lists: Mapping[str, SlotList]
    parts: Mapping[str, Expression]
    links: Mapping[Link, tuple[Words, ...]]
    number_forms: Mapping[str, str]
    spelling: Mapping[str, str]
    built_in_actors: tuple[str, ...] = ()
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    hesitations: frozenset[str] = frozenset()
    openers: tuple[Words, ...] = ()
    closers: tuple[Words, ...] = ()

    def built_in_verbs(self) -> set[str]:
        listed = {
            found.list_name
            for rule in self.rules
            for found in self.references(*rule.spoken)
            if found.slot_name == "verb"
        }
        fixed = {rule.slots["verb"] for rule in self.rules if "verb" in rule.slots}
        return fixed | {choice.value for name in listed - {VERBS} for choice in self.lists[name].choices}

    def references(self, *templates: Expression) -> Iterator[ListReference]:
        for part in templates:
            match part:
                case ListReference() if part.list_name in self.lists:
                    yield part
                case RuleReference() if part.rule_name in self.parts:
                    yield from self.references(self.parts[part.rule_name])
                case Group():
                    yield from self.references(*part.items)

    def respelt(self, text: str) -> str:
        for pattern, correction in self.spelling.items():
            text = re.sub(pattern, correction, text)
        return text

    def number_words(self, number: int) -> tuple[Words, ...]:
        """Every way to say a number, the standard one first."""
        spelled = get_rbnf_engine(self.language).format_number(number)
        plain = [" ".join(name_words(text)) for text in (spelled.text, *spelled.text_by_ruleset.values())]
        forms = [
            match.expand(form)
            for pattern, form in self.number_forms.items()
            if (match := re.fullmatch(pattern, plain[0]))
        ]
        return tuple(dict.fromkeys(words for template in plain + forms for words in _sentences(template)))


@cache
def read_rulebook(source: Source) -> Rulebook:
    path = source.file
    try:
        return _rulebook(yaml.safe_load(source.text), path)
    except KeyError as error:
        raise DirectorError(f"an entry lacks its {error}", path) from None
    except yaml.MarkedYAMLError as error:
        raise DirectorError(
            str(error.problem), path, error.problem_mark.line + 1 if error.problem_mark else None
        ) from None


def _rulebook(data: dict[str, Any], path: Path) -> Rulebook:
    book = Rulebook(
        language=data["language"],
        rules=tuple(_rules(data["rules"], path)),
        lists={},
        parts={name: _template(text) for name, text in data.get("parts", {}).items()},
        links={link: _sentences(text) for link, text in data["links"].items()},
        number_forms=data.get("number_forms", {}),
        spelling=data.get("spelling", {}),
        labels=data.get("labels", {}),
        hesitations=frozenset(data.get("fillers", {}).get("hesitations", ())),
        openers=tuple(w for t in data.get("fillers", {}).get("openers", ()) for w in _sentences(t)),
        closers=tuple(w for t in data.get("fillers", {}).get("closers", ()) for w in _sentences(t)),
    )
    lists = {name: _slot_list(entry, book) for name, entry in data.get("lists", {}).items()}
    cast = tuple(_cast(data["cast"], book))
    lists |= {ACTORS: SlotList(cast), VERBS: SlotList()}
    return replace(book, lists=lists, built_in_actors=tuple(member.value for member in cast))


def _rules(entries: list[dict[str, Any]], path: Path) -> Iterator[Rule]:
    group = "Directions"
    for entry in entries:
        group = entry.get("group", group)
        yield _rule(entry, group, path)


def _rule(entry: dict[str, Any], group: str, path: Path) -> Rule:
    def templates(key: str) -> tuple[Expression, ...]:
        texts = entry.get(key, [])
        return tuple(map(_template, [texts] if isinstance(texts, str) else texts))

    act, slots = _ACTS.get(entry["act"]), entry.get("slots", {})
    if act is None:
        raise DirectorError(f"there is no act {entry['act']}; there are {', '.join(_ACTS)}", path)
    if unknown := slots.keys() - {slot.name for slot in fields(act)}:
        raise DirectorError(f"{entry['act']} has no slot {unknown.pop()}", path)
    marks, optional = entry.get("marks", 0), entry.get("marks_optional", False)
    said, typed, wordings = map(templates, ("say", "typed", "wording"))
    label, examples = entry.get("label", ""), tuple(entry.get("examples", ()))
    return Rule(act, slots, said, typed, wordings, marks, optional, group, label, examples)


def _slot_list(entry: dict[str, Any] | list[Any], book: Rulebook) -> SlotList:
    if isinstance(entry, list):
        return SlotList(tuple(map(_choice, entry)))
    if "free" in entry:
        known = tuple(map(_choice, entry.get("known", ())))
        return SlotList(known, free=entry["free"], stops=frozenset(entry.get("stops", "").split()))
    if "count" in entry:
        counted = range(entry["count"], entry["to"] + 1, entry.get("by", 1))
        return SlotList(tuple(Choice(n * entry.get("times", 1), str(n), book.number_words(n)) for n in counted))
    low, high = entry["from"], entry["to"]
    numbers = SlotList(limits=(low, high), whole=entry.get("whole", False), usual=entry.get("usual", low))
    if "sum" in entry:
        return replace(numbers, sum=_template(entry["sum"]))
    return replace(numbers, choices=tuple(Choice(n, str(n), book.number_words(n)) for n in range(low, high + 1)))


def _choice(item: dict[str, Any] | str) -> Choice:
    entry: dict[str, Any] = item if isinstance(item, dict) else {"in": item, "out": item}
    spoken = _sentences(entry["in"])
    return Choice(entry["out"], " ".join(spoken[0]), spoken, also=tuple(entry.get("also", {}).items()))


def _cast(entry: dict[str, Any], book: Rulebook) -> Iterator[Choice]:
    for number in range(1, entry["typed"] + 1):
        spelled = " ".join(book.number_words(number)[0])
        said, figures = (_sentences(entry["say"].format(number=text)) for text in (spelled, number))
        name, spoken = entry["name"].format(number=spelled.title()), said if number <= entry["spoken"] else ()
        yield Choice(name, " ".join(said[0]), spoken, (*said, *figures, (QUOTED + name,)))


def _template(text: str) -> Expression:
    return parse_sentence(text).expression


@cache
def _sentences(template: str) -> tuple[Words, ...]:
    return tuple(dict.fromkeys(tuple(fold(text).split()) for text in sample_expression(_template(template))))
