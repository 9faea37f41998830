"""Makes rules of the phrases that something outside the core adds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import yaml
from hassil import expression as hassil

from ...base.errors import DirectorError
from ...direction.acts import Called
from ...direction.calls import Call
from .automaton import Automaton
from .own_phrases import spoken_and_typed
from .rules import Rule, Rulebook, Words
from .templates import check_references, samples, template
from .yaml_entries import Entry

_MOST_MARKS = 2  # as many as one phrase can be given by pointing
_HERE = re.compile(r"\{[^{}]*\}|<[^<>]*>|\b(here)\b(?!')")


def with_calls(book: Rulebook, standard: Rulebook, calls: Sequence[Call]) -> Rulebook:
    """Their rules come last. A filler that is a call's whole phrase, as "okay" may be, is a filler no more."""
    if not calls:
        return book
    book = replace(book, lists={**standard.lists, **book.lists}, parts={**standard.parts, **book.parts})
    rules = tuple(rule for call in calls for rule in _rules(call, book))
    graph = Automaton(replace(book, rules=rules, synonyms=()))

    def unclaimed(fillers: tuple[Words, ...]) -> tuple[Words, ...]:
        return tuple(
            words
            for words in fillers
            if not any(node.ends and end == len(words) for end, node, _ in graph.walk(words, 0, None))
        )

    return replace(book, rules=book.rules + rules, openers=unclaimed(book.openers), closers=unclaimed(book.closers))


def _rules(call: Call, book: Rulebook) -> Iterator[Rule]:
    """One for each number of marks that it may take."""
    entry = Entry(yaml.ScalarNode("", call.name, yaml.Mark("", 0, 0, 0, None, 0)), Path(call.name))
    spoken: dict[int, list[hassil.Expression]] = defaultdict(list)
    typed: dict[int, list[hassil.Expression]] = defaultdict(list)
    for text in call.templates:
        try:
            for found, form in zip((spoken, typed), dict.fromkeys(spoken_and_typed(text, book)), strict=False):
                for marks, part in _by_marks(_template(entry, form, call.points, book)).items():
                    found[marks].append(part)
        except DirectorError as error:
            raise DirectorError(f'in the phrase "{text[:80]}", {error.cause}') from None
    for marks, parts in spoken.items():
        said, figures = tuple(parts), tuple(typed[marks])
        yield Rule(Called, {"name": call.name}, said, figures, said, marks, False, call.group, "", entry)


def _template(entry: Entry, text: str, points: bool, book: Rulebook) -> hassil.Expression:
    text = re.sub(r"\{\s*actor\s*\}", "{actor:whom}", text)
    if points:
        text = _HERE.sub(lambda found: "<here>" if found[1] else found[0], text)
    check_references(entry, part := template(entry, text), book)
    if any(each.slot_name not in ("whom", "thing") for each in book.references(part)):
        raise DirectorError("the only slots are {actor} and {thing}")
    if any(not sample.words for sample in samples(book, part)):
        raise DirectorError("at least one word must not be optional")
    return part


def _by_marks(part: hassil.Expression) -> dict[int, hassil.Expression]:
    """The template taken apart by how often it says "here"."""
    if not isinstance(part, hassil.Group):
        return {int(isinstance(part, hassil.RuleReference) and part.rule_name == "here"): part}
    items = [_by_marks(item) for item in part.items]
    if all(item.keys() == {0} for item in items):
        return {0: part}
    ways: dict[int, list[hassil.Expression]] = defaultdict(list)
    if isinstance(part, hassil.Alternative):
        for item in items:
            for marks, way in item.items():
                ways[marks].append(way)
    else:
        rows: list[tuple[int, list[hassil.Expression]]] = [(0, [])]
        for item in items:
            rows = [(marks + more, [*row, way]) for marks, row in rows for more, way in item.items()]
            if any(marks > _MOST_MARKS for marks, _ in rows):
                raise DirectorError(f'"here" can be said at most {_MOST_MARKS} times')
        for marks, row in rows:
            ways[marks].append(type(part)(row))
    return {marks: each[0] if len(each) == 1 else hassil.Alternative(each) for marks, each in ways.items()}
