"""Adverbs, which may stand anywhere in a direction to an actor."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import cache

from ...direction.acts import Act, Mood, Move, Pace
from ...verbs.qualities import STRENGTHS, adverb_groups, adverbs
from .phrase import Phrase

Words = tuple[str, ...]
_PACES: dict[str | None, Pace] = {"slowly": "slow", "quickly": "fast", "fast": "fast"}
_STRENGTHS = {
    "a little": ("a bit", "slightly", "rather", "somewhat"),
    "very": ("really", "extremely", "so", "terribly"),
}


@cache
def _manners() -> dict[Words, str]:
    found = {tuple(word.split()): word for word in adverbs()}
    for strength, others in _STRENGTHS.items():
        single = (word for word in adverbs() if " " not in word)
        found |= {(*said.split(), word): f"{strength} {word}" for word in single for said in (strength, *others)}
    return found


def takes_an_adverb(act: type) -> bool:
    return hasattr(act, "manner") and act is not Mood


def spoken_manners() -> list[Words]:
    plain = [words[0] for words in adverb_groups()]
    strong = (f"{strength} {word}" for word in plain if " " not in word for strength in STRENGTHS)
    return [tuple(each.split()) for each in (*plain, "a little", *strong)]


def adverbs_in(words: Sequence[str]) -> dict[range, str]:
    found, at = {}, 0
    while at < len(words):
        spans = (range(at, end) for end in range(min(at + 3, len(words)), at, -1))
        if span := next((each for each in spans if tuple(words[at : each.stop]) in _manners()), None):
            found[span] = _manners()[tuple(words[at : span.stop])]
        at = span.stop if span else at + 1
    return found


def ends_in_an_adverb(act: Act) -> bool:
    """As the name does that "read the letter nervously" would seem to have."""
    words = (getattr(act, "thing", None) or getattr(act, "item", None) or "").split()
    return any(span.start and span.stop == len(words) for span in adverbs_in(words))


def with_manners(phrases: list[Phrase], found: Mapping[range, str], pauses: Container[int]) -> list[Phrase] | None:
    """None if one has no direction to go with, or that has a manner already."""
    for span, manner in found.items():
        able = [at for at, each in enumerate(phrases) if takes_an_adverb(type(each.act))]
        before = [at for at in able if phrases[at].first_word < span.start <= phrases[at].last_word + 1]
        after = [at for at in able if span.stop == phrases[at].first_word]
        chosen = (after + before if span.start in pauses and span.stop not in pauses else before + after)[:1]
        if not chosen or getattr(phrases[chosen[0]].act, "manner", None):
            return None
        phrase = phrases[chosen[0]]
        first, last = min(phrase.first_word, span.start), max(phrase.last_word, span.stop - 1)
        phrases[chosen[0]] = replace(phrase, act=in_manner(phrase.act, manner), first_word=first, last_word=last)
    return phrases


def in_manner(act: Act, manner: str | None) -> Act:
    """A gait has paces of its own."""
    if isinstance(act, Move) and manner in _PACES:
        return replace(act, pace=_PACES[manner])
    return replace(act, manner=manner)  # type: ignore[arg-type]
