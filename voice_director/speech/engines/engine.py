"""What an engine must do, and which one is used."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from ...base import files
from ...base.errors import DirectorError
from ...language.grammar.grammar import Grammar
from ..sound.audio import Samples

Choice = Literal["AUTO", "BUILT_IN", "VOSK"]

_loading = threading.Lock()  # A listener that is started again waits for the load that its forerunner began.


@dataclass(frozen=True)
class Word:
    """A word of the grammar. Times are seconds into the sound that the engine was given."""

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


def open_engine(grammar: Grammar, model: Path | None = None, choice: Choice = "AUTO") -> Engine:
    """By default Vosk, with the named model or a fetched one; failing both, the built-in engine.

    Each engine keeps the last model that it loaded, so opening one for another grammar is quick.
    """
    from .moonshine_engine import MoonshineEngine
    from .vosk_engine import VoskEngine, models_in

    folder = model or next(iter(models_in(files.downloads_folder() / "vosk")), None)
    if choice == "VOSK" and not folder:
        raise DirectorError(
            "Vosk has no model; in the preferences, fetch one, name its folder, or choose the built-in engine"
        )
    with _loading:
        return VoskEngine(grammar, folder) if folder and choice != "BUILT_IN" else MoonshineEngine(grammar)
