"""What an engine must do."""

from dataclasses import dataclass
from typing import Literal, Protocol

from ...language.grammar.grammar import Grammar
from ..sound.audio import Samples


@dataclass(frozen=True)
class Word:
    """In free wording, "," is a pause. Times are seconds into the sound that the engine was given."""

    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Recognition:
    """No words, if the sound is no direction. They stop at a word that opens a line, whose end is exact.

    An "unsure" sentence is only to be offered. An "unfinished" one is the start of a direction, such as "walk to".
    """

    words: tuple[Word, ...] = ()
    verdict: Literal["sure", "unsure", "unfinished"] = "sure"
    if_pointed: tuple[Word, ...] = ()  # what an unsure one surely was, if it came with a click


class Engine(Protocol):
    """Works on one stretch of speech at a time, as mono samples at `audio.RATE`."""

    name: str
    unknown_words: set[str]  # Of the grammar's, those that it can never hear.

    def recognise(self, samples: Samples, hasty: bool = False) -> Recognition:
        """A `hasty` hearing may be "unsure" with no words, where a full one would take longer."""

    def transcribe(self, samples: Samples) -> str:
        """Free speech as a caption."""


def unsayable(engine: Engine, grammar: Grammar) -> frozenset[str]:
    """The scene's names that need a spoken alias."""
    names = grammar.spoken_names.items()
    return frozenset(name for name, words in names if not words or engine.unknown_words.intersection(words))
