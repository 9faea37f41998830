"""Sentence templates: reads them from a file's entries, checks them, and gives samples of what they match."""

import re
from collections.abc import Iterator, Sequence
from math import factorial, prod
from typing import Any, NamedTuple

from hassil import expression as hassil
from hassil import parse_sentence

from ...base import limits
from ...direction.tokens import QUOTED, fold
from .rules import Rulebook, Words, sentences
from .template_size import check_size
from .yaml_entries import Entry

_PARTNERS = dict(zip("([{<", ")]}>", strict=True))
_VALUES_SAMPLED = 12


class Sample(NamedTuple):
    text: str
    slots: tuple[tuple[str, Any], ...] = ()

    @property
    def words(self) -> list[str]:
        return fold(self.text).split()


def template(entry: Entry, text: str | None = None) -> hassil.Expression:
    """Of the entry's text, or of a text made from it."""
    text = " ".join((entry.text() if text is None else text).split())
    if len(text) > limits.TEMPLATE_SIZE:
        raise entry.error(f"this is longer than the limit of {limits.TEMPLATE_SIZE} characters")
    unclosed: list[str] = []
    for letter in text:
        if letter in _PARTNERS:
            unclosed.append(letter)
            if len(unclosed) > limits.TEMPLATE_DEPTH:
                raise entry.error(f"the brackets go deeper than the limit of {limits.TEMPLATE_DEPTH}")
        elif letter in _PARTNERS.values() and (not unclosed or _PARTNERS[unclosed.pop()] != letter):
            raise entry.error(f'the bracket "{letter}" has no partner')
    if unclosed:
        raise entry.error(f'the bracket "{unclosed[-1]}" has no partner')
    if text.count(";") > 5:
        raise entry.error("too many words in any order")
    try:
        part = parse_sentence(text).expression
    except Exception:  # hassil has no one kind of error for a bad template.
        raise entry.error(f'"{text}" is not a template') from None
    check_size(entry, part, {})
    return part


def wordings(entry: Entry) -> tuple[Words, ...]:
    """All that some templates of plain words stand for."""
    found: list[Words] = []
    for item in entry.items():
        if re.search(r"[{<]", item.text()):
            raise item.error("only plain words, [optional] ones and (this|that) can be used here")
        if "," in item.text():
            raise item.error("write choices as (this|that), with no comma")
        if _count(template(item)) > limits.TEMPLATE_SIZE:
            raise item.error(f"this has too many choices: the limit is {limits.TEMPLATE_SIZE}")
        found += sentences(" ".join(item.text().split()))
        if () in found:
            raise item.error("at least one word must not be optional")
    if not found:
        raise entry.error("expected words, and found none")
    return tuple(found)


def check_number(entries: Sequence[Entry]) -> None:
    if len(entries) > limits.PHRASES:
        raise entries[limits.PHRASES].error(f"there are more than the limit of {limits.PHRASES} phrases")


def check_references(entry: Entry, part: hassil.Expression, book: Rulebook, own_name: str | None = None) -> None:
    """`own_name` is that of the part itself, if it is one. A loop among other parts is left to their own lines."""
    for name, is_part in _references(part):
        if name not in (book.parts if is_part else book.lists):
            lists = "" if is_part else f"; the lists are {', '.join(sorted(book.lists))}"
            raise entry.error(f'the grammar has no part or list called "{name}"{lists}')
    if own_name is None:
        return check_size(entry, part, book.parts)
    ahead, seen = [part], set[str]()
    while ahead:
        used = {name for name, is_part in _references(ahead.pop()) if is_part and name in book.parts} - seen
        if own_name in used:
            raise entry.error(f'the part "{own_name}" refers to itself')
        seen |= used
        ahead += [book.parts[name] for name in used]


def samples(book: Rulebook, part: hassil.Expression) -> list[Sample]:
    """The shortest way to say it, and others that differ from that in one place. None if it needs an empty list."""
    match part:
        case hassil.TextChunk():
            return [Sample(part.text)]
        case hassil.RuleReference():
            return samples(book, book.parts[part.rule_name])
        case hassil.ListReference():
            return _values(book, part)
        case hassil.Alternative():
            found = (each for item in part.items for each in samples(book, item))
            return sorted(found, key=lambda sample: bool(sample.text.strip()))
        case hassil.Group() if all(each := [samples(book, item) for item in part.items]):
            first = [options[0] for options in each]
            others = [[*first[:n], one, *first[n + 1 :]] for n, options in enumerate(each) for one in options[1:]]
            rows = (first, *others)
            return [Sample("".join(s.text for s in row), sum((s.slots for s in row), ())) for row in rows]
    return []


def _values(book: Rulebook, reference: hassil.ListReference) -> list[Sample]:
    values, slot = book.lists[reference.list_name], reference.slot_name
    if values.sum and values.usual is not None:
        return [Sample(f" {' '.join(book.number_words(values.usual)[0])} ", ((slot, values.usual),))]
    choices = [choice for choice in values.choices if choice.spoken]
    if values.free and not choices:
        return [Sample(f" {QUOTED}it ", ((slot, "it"),))]
    if values.limits or reference.list_name in ("actor", "verb", "thing"):
        choices = choices[:1] + choices[-1:] if values.limits else choices[:1]
    return [Sample(f" {' '.join(c.spoken[0])} ", ((slot, c.value), *c.also)) for c in choices[:_VALUES_SAMPLED]]


def _references(part: hassil.Expression) -> Iterator[tuple[str, bool]]:
    match part:
        case hassil.RuleReference():
            yield part.rule_name, True
        case hassil.ListReference():
            yield part.list_name, False
        case hassil.Group():
            for item in part.items:
                yield from _references(item)


def _count(part: hassil.Expression) -> int:
    if not isinstance(part, hassil.Group):
        return 1
    counts = [_count(item) for item in part.items]
    if isinstance(part, hassil.Alternative):
        return sum(counts)
    return prod(counts) * (factorial(len(counts)) if isinstance(part, hassil.Permutation) else 1)
