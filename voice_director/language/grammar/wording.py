"""Acts back to words, through the `wording` templates of a grammar's rules."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from hassil import expression as hassil

from ...direction.acts import Act, Called, Say
from ...direction.tokens import QUOTED, quote, write_number
from .rules import Rulebook, SlotList


def candidate_wordings(book: Rulebook, act: Act, marked: int) -> Iterator[str]:
    """Wordings that may mean the act, best first. Those with names in quotes come after the plain ones."""
    values = {field.name: getattr(act, field.name) for field in fields(act)}
    defaults = {field.name for field in fields(act) if values[field.name] == field.default}
    rules = [rule for rule in book.rules if rule.act is type(act) and rule.slots.items() <= values.items()]
    if isinstance(act, Called):  # One call may be said with no mark, with one or with two.
        rules.sort(key=lambda rule: rule.marks != marked)
    for rule in sorted(rules, key=lambda rule: not rule.marks_optional and bool(rule.marks) != bool(marked)):
        for exact in (False, True):
            for template in rule.wordings:
                if words := _filled(template, book, values, defaults, exact):
                    # A correction may have reached into a name or a line.
                    yield from dict.fromkeys((book.respelt(" ".join(words)), " ".join(words)))
    if manner := values.get("manner"):  # A recording's name has to come straight after its line.
        for text in candidate_wordings(book, replace(act, manner=None), marked):  # type: ignore[arg-type]
            yield f"{manner} {text}" if isinstance(act, Say) else f"{text} {manner}"


def _filled(
    part: hassil.Expression, book: Rulebook, values: dict[str, Any], defaults: set[str], exact: bool
) -> list[str] | None:
    match part:
        case hassil.TextChunk():
            return part.text.split()
        case hassil.ListReference():
            name = _name(book.lists[part.list_name], values[part.slot_name], exact)
            return [name] if name else None
        case hassil.RuleReference():
            return _filled(book.parts[part.rule_name], book, values, defaults, exact)
        case hassil.Alternative():
            if part.is_optional and all(slot.slot_name in defaults for slot in book.references(part)):
                return []
            return next(filter(None, (_filled(item, book, values, defaults, exact) for item in part.items)), None)
        case hassil.Group():
            pieces = [_filled(item, book, values, defaults, exact) for item in part.items]
            return None if None in pieces else [word for piece in pieces for word in piece or ()]
    return None


def _name(options: SlotList, value: Any, exact: bool) -> str | None:
    if value is None:
        return None
    if options.limits:
        return write_number(value)
    choice = next((choice for choice in options.choices if choice.value == value), None)
    if options.free:
        return quote(value) if exact or options.free == "line" else choice.wording if choice else str(value)
    if choice is None:
        return None
    return quote(value) if exact and (f"{QUOTED}{value}",) in choice.typed else choice.wording
