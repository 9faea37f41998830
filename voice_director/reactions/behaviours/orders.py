"""A state's directions: script words, with formulas in braces."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, product
from typing import TypeVar

from ...base import limits
from ...base.errors import DirectorError
from ...direction.acts import ActorAct, CameraAct, Direction, DrawBox, PlaceProp
from ...direction.tokens import quote, tokens, write_mark, write_number
from ...language.grammar.grammar import Grammar
from ...language.grammar.own_phrases import words_and_pauses
from ...language.grammar.yaml_entries import Entry
from ...language.script import parse_script
from ..expression_parser import Term, Vocabulary
from .formulas import read_formula
from .values import Value, Who, in_words, kind_of

_GAP = re.compile(r"\{([^{}]*)\}")
_QUOTE = re.compile(r'\\.|["“”„«»]')
_BEFORE_PLACE = re.compile(r"(?i)\b(at|here|there) $")  # "Look at {door}" is "look here (3, 2)".
_UNIT = re.compile(r"(?i) *(sec|met|step|deg|mil)")
_SAMPLES: tuple[Value, ...] = (1 + 1j, 12.0, Who("actor", "Character Two"), Who("thing", "box"))
_MOST_GAPS = 3  # outside quotes, since every mix of kinds is tried
Result = TypeVar("Result")
_parsed = lru_cache(maxsize=256)(parse_script)  # A behaviour says the same few things again and again.


@dataclass(frozen=True)
class Gap:
    before: str
    text: str
    term: Term
    quoted: bool


@dataclass(frozen=True)
class Order:
    entry: Entry
    gaps: tuple[Gap, ...]
    ending: str

    def directions(self, values: Sequence[Value], grammar: Grammar) -> tuple[Direction, ...]:
        """With a value for each gap. Text is always quoted, so it can never become a direction."""
        directions = _parsed(self._text(values), grammar).directions
        if not directions:
            raise DirectorError("expected a direction")
        for direction in directions:
            if direction.at is not None:
                raise DirectorError('a behaviour\'s directions take no @ time; use "wait", or another state')
            if not isinstance(direction.act, ActorAct | CameraAct | PlaceProp | DrawBox):
                raise DirectorError("a behaviour can direct only its own actor and the camera, and place things")
        return tuple(replace(each, line=self.entry.node.start_mark.line + 1) for each in directions)

    def check(self, grammar: Grammar) -> None:
        """What a formula gives is not known until it runs, so it is enough that some kind of value would do."""
        following = [*(gap.before for gap in self.gaps), self.ending][1:]
        mixes = list(product(*map(_samples, self.gaps, following)))
        readable = [*islice((values for values in mixes if _reads(self._text(values), grammar)), 4)] or mixes[:1]
        for values in readable[1:]:  # An actor's name reads after most directions, as whom they are for.
            with suppress(DirectorError):
                self.directions(values, grammar)
                return
        blaming(self.entry, self.directions, readable[0], grammar)

    def _text(self, values: Sequence[Value]) -> str:
        return "".join(_filled(gap, value) for gap, value in zip(self.gaps, values, strict=True)) + self.ending


def read_order(entry: Entry, vocabulary: Vocabulary) -> Order:
    if entry.is_indented_mapping:
        raise entry.error("a direction that has a colon in it goes in single quotes: 'say \"Look: a ball.\"'")
    text = " ".join(entry.text().split())
    if len(text) > limits.SPEECH_CHARACTERS:
        raise entry.error(f"this is longer than the limit of {limits.SPEECH_CHARACTERS} characters")
    *pieces, ending = _GAP.split(text)
    if any(brace in words for words in (*pieces[::2], ending) for brace in "{}"):
        raise entry.error("a brace here has no partner")
    gaps, quoted = [], False
    for before, formula in zip(pieces[::2], pieces[1::2], strict=True):
        quoted ^= sum(len(mark) == 1 for mark in _QUOTE.findall(before)) % 2 == 1
        gaps.append(Gap(before, formula, blaming(entry, read_formula, formula, vocabulary), quoted))
    if sum(not gap.quoted for gap in gaps) > _MOST_GAPS:
        raise entry.error(f"one line can have at most {_MOST_GAPS} formulas outside quotes; start another")
    return Order(entry, tuple(gaps), ending)


def chained(directions: Sequence[Direction]) -> list[Direction]:
    """The actor's first interrupts, and each one after it waits its turn, unless it has a link of its own."""
    found, acting = [], False
    for direction in directions:
        acts = isinstance(direction.act, ActorAct)
        found.append(replace(direction, link="then") if acts and acting and not direction.link else direction)
        acting |= acts
    return found


def blaming(entry: Entry, work: Callable[..., Result], *given: object) -> Result:
    """Names the entry's file and line if the work fails."""
    try:
        return work(*given)
    except DirectorError as error:
        raise entry.error(error.cause) from None


def _samples(gap: Gap, following: str) -> tuple[Value, ...]:
    """The first is the one that a message shows."""
    return ("words",) if gap.quoted else (12.0,) if _UNIT.match(following) else _SAMPLES


def _reads(text: str, grammar: Grammar) -> bool:
    """Far quicker than reading it as a script, which works out what a mistake might have meant."""
    try:
        bare = " ".join(token.text for token in tokens(text) if token.kind not in ("mark", "time", "file"))
    except DirectorError:
        return False
    words, pauses = words_and_pauses(bare, grammar.hesitations)
    return bool(grammar.readings(tuple(words), frozenset(pauses)))


def _filled(gap: Gap, value: Value) -> str:
    if gap.quoted:
        return gap.before + re.sub("[“”„«»]", "'", quote(in_words(value))[1:-1])
    if isinstance(value, complex):
        return f"{_BEFORE_PLACE.sub('', gap.before)} here {write_mark((round(value.real, 3), round(value.imag, 3)))} "
    if isinstance(value, Who):
        the = "the" if value.kind == "thing" and not gap.before.lower().endswith("the ") else ""
        return f"{gap.before} {the} {quote(value.name)} "
    if isinstance(value, str):
        return f"{gap.before} {quote(value)} "
    if isinstance(value, bool | tuple) or value is None:
        raise DirectorError(f"{{{gap.text}}} is {kind_of(value)} just now, which a direction cannot use")
    return f"{gap.before} {write_number(round(value, 3))} "
