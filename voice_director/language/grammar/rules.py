"""A grammar file as plain data: its rules, its lists and its number words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal

from hassil import Expression, Group, ListReference, RuleReference, parse_sentence
from hassil.numbers import get_rbnf_engine
from hassil.sample import sample_expression

from ...direction.acts import Act, Link
from ...direction.tokens import fold, name_words, number_in
from ...verbs.records import gives_way
from .yaml_entries import Entry

Words = tuple[str, ...]
Slots = tuple[tuple[str, Any], ...]
ACTORS, VERBS, THINGS = "actor", "verb", "thing"


@dataclass(frozen=True)
class Synonym:
    """Each of its `forms` may stand for `words`."""

    forms: tuple[Words, ...]
    words: Words
    entry: Entry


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
    from_records: bool = False

    @cached_property
    def names(self) -> set[Words]:
        return {words for choice in self.choices for words in (*choice.spoken, *choice.typed)}

    def number(self, word: str) -> float | None:
        """The value of a word in figures, if the list allows it."""
        number = number_in(word)
        if number is None or not self.limits or not self.limits[0] <= number <= self.limits[1]:
            return None
        return int(number) if number.is_integer() else None if self.whole else number


@dataclass(frozen=True, eq=False)
class Rule:
    """`slots` are the act's fields that the rule fixes; its templates fill the others.

    A rule that `means` some directions, written out, has no act of its own.
    """

    act: type
    slots: Mapping[str, Any]
    spoken: tuple[Expression, ...]
    typed: tuple[Expression, ...]
    wordings: tuple[Expression, ...]
    marks: int
    marks_optional: bool
    group: str
    label: str
    entry: Entry
    examples: tuple[str, ...] = ()
    means: str = ""
    from_records: bool = False  # It has the words of Verb records.
    is_fallback: bool = False

    def values(self, slots: Slots) -> dict[str, Any]:
        """Of two values for one slot the later holds, but numbers add up."""
        values: dict[str, Any] = {}
        for slot, value in slots:
            adds = type(value) in (int, float) and type(values.get(slot)) in (int, float)
            values[slot] = values[slot] + value if adds else value
        return {**self.slots, **values}

    def gives_way(self, slots: Slots) -> bool:
        """Whether any other rule that matches the same words comes before it."""
        verbs = (self.values(slots).get(slot, "") for slot in ("verb", "gait"))
        return self.is_fallback or (self.from_records and any(map(gives_way, verbs)))

    def filled(self, slots: Slots) -> Act:
        act: Act = self.act(**self.values(slots))
        return act


@dataclass(frozen=True)
class Rulebook:
    """One that `is_standard` can word every act. `phrases` are a language's, not yet made into rules."""

    language: str
    links: Mapping[Link, tuple[Words, ...]]
    number_forms: Mapping[str, str]
    spelling: Mapping[str, str]
    hesitations: frozenset[str]
    openers: tuple[Words, ...]
    closers: tuple[Words, ...]
    asides: tuple[Words, ...] = ()
    has_adverbs: bool = False
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    is_standard: bool = False
    rules: tuple[Rule, ...] = ()
    lists: Mapping[str, SlotList] = field(default_factory=dict)
    parts: Mapping[str, Expression] = field(default_factory=dict)
    built_in_actors: tuple[str, ...] = ()
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    phrases: tuple[tuple[Entry, Entry], ...] = ()
    synonyms: tuple[Synonym, ...] = ()

    def built_in_verbs(self) -> set[str]:
        """Those whose names no clip of the user's can take as a verb of its own."""
        listed = {
            found.list_name
            for rule in self.rules
            for found in self.references(*rule.spoken)
            if found.slot_name == "verb"
        }
        fixed = {rule.slots["verb"] for rule in self.rules if "verb" in rule.slots}
        named = fixed | {choice.value for name in listed - {VERBS} for choice in self.lists[name].choices}
        return {name for name in named if not gives_way(name)}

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
        return tuple(dict.fromkeys(words for template in plain + forms for words in sentences(template)))


@cache
def sentences(template: str) -> tuple[Words, ...]:
    """All that a template of plain words stands for."""
    texts = sample_expression(parse_sentence(template).expression)
    return tuple(dict.fromkeys(tuple(fold(text).split()) for text in texts))
