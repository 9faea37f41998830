"""Which pieces of text the grammar allows next, and what a text so far may mean."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...language.grammar.grammar import Grammar, State
from .letters import FINISH, MARK, SPACE, Pieces
from .spelling import readings

_REMEMBERED = 1000  # texts whose next pieces are kept


class Parse(NamedTuple):
    """`choice` is the negative log probability of the words, if each that the grammar allowed were as likely."""

    words: tuple[str, ...]
    state: State
    choice: float


@dataclass(frozen=True)
class Text:
    """Each way to read the whole words so far, and the letters of a word under way."""

    parses: tuple[Parse, ...]
    letters: str = ""


class HeldText:
    def __init__(self, pieces: Pieces, grammar: Grammar) -> None:
        self._pieces, self._grammar = pieces, grammar
        self._readings = readings(set(grammar.vocabulary))
        self.start = Text((Parse((), grammar.start, 0.0),))
        self._breaks = {pieces.numbers[text] for text in (FINISH, MARK, SPACE)}
        # By the letters under way and by the grammar word that they may be spelling.
        self._onward: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for written, options in self._readings.items():
            for split in pieces.splits(written):
                for index, text in enumerate(split):
                    for words in options:
                        self._onward["".join(split[:index]).lstrip()][words[0]].add(pieces.numbers[text])
        self._allowed: dict[tuple[frozenset[State], str], NDArray[np.intp]] = {}

    def allowed(self, text: Text) -> NDArray[np.intp]:
        key = frozenset(parse.state for parse in text.parses), text.letters
        if (allowed := self._allowed.pop(key, None)) is None:
            numbers = self._spelling(text.parses, text.letters)
            if closed := self.closed(text):
                starts = (one for one in self._spelling(closed, "") if self._pieces.texts[one].startswith(SPACE))
                numbers |= {*starts, *self._breaks}
            allowed = np.array(sorted(numbers), np.intp)
        if len(self._allowed) >= _REMEMBERED:
            del self._allowed[next(iter(self._allowed))]  # the one longest unused
        self._allowed[key] = allowed
        return allowed

    def extended(self, text: Text, piece: int) -> Text:
        letters = self._pieces.texts[piece]
        if piece in self._breaks:
            return Text(self.closed(text))
        if letters.startswith(SPACE):
            return Text(self.closed(text), letters.lstrip())
        return Text(text.parses, text.letters + letters)

    def closed(self, text: Text) -> tuple[Parse, ...]:
        """With the letters under way read as whole words."""
        if not text.letters:
            return text.parses
        found: dict[State, Parse] = {}
        for parse in text.parses:
            for words in self._readings.get(text.letters, ()):
                if longer := self._after(parse, words):
                    found.setdefault(longer.state, longer)
        return tuple(found.values())

    def _after(self, parse: Parse, words: tuple[str, ...]) -> Parse | None:
        state, choice = parse.state, parse.choice
        for word in words:
            choice += math.log(len(self._grammar.next_words(state)) or 1)
            if (following := self._grammar.after(state, word)) is None:
                return None
            state = following
        return Parse(parse.words + words, state, choice)

    def _spelling(self, parses: tuple[Parse, ...], letters: str) -> set[int]:
        by_word = self._onward.get(letters, {})
        words = {word for parse in parses for word in self._grammar.next_words(parse.state)}
        return set().union(*(by_word[word] for word in words.intersection(by_word)))
