"""Moonshine's tokens as plain letters: those that differ only in case or in their mark of punctuation are one piece."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .moonshine import END, Scores

FINISH, MARK, SPACE = "<end>", "<mark>", " "
_NOTHING = ""


class Pieces:
    """`texts` are lower case, with a leading space where a word begins. A piece's number is its place among them."""

    def __init__(self, spellings: list[str]) -> None:
        plain = [FINISH if token == END else _plain(text) for token, text in enumerate(spellings)]
        self.texts = list(dict.fromkeys(plain))
        self.numbers = {text: number for number, text in enumerate(self.texts)}
        self.of_token = np.array([self.numbers[text] for text in plain])
        self._ranks = {text: token for token, text in enumerate(spellings)}
        order = np.argsort(self.of_token, kind="stable")
        self.tokens = np.split(order, np.flatnonzero(np.diff(self.of_token[order])) + 1)

    def splits(self, word: str) -> set[tuple[str, ...]]:
        """The pieces in which the model was trained to write a word, with or without capitals and a space."""
        cases = {word, word.capitalize(), word.upper() if len(word) == 2 else word}
        splits = [tuple(map(_plain, self._merged(lead + case))) for lead in ("", SPACE) for case in cases]
        return {split[1:] if split[0] == SPACE else split for split in splits if self.numbers.keys() >= set(split)}

    def written(self, text: str) -> list[int]:
        """The tokens of some words of plain letters."""
        return [
            self._ranks[part] for word in text.split() for part in self._merged(SPACE + word) if part in self._ranks
        ]

    def text_of(self, token: int) -> str:
        return self.texts[self.of_token[token]]

    def _merged(self, text: str) -> list[str]:
        """Byte-pair encoding: the neighbours that make the earliest token join first."""
        parts = list(text)
        while pairs := [(self._ranks[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in self._ranks]:
            at = min(pairs)[1]
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts

    def totals(self, chances: Scores) -> NDArray[np.float64]:
        """Each piece's probability, from one row of the tokens'."""
        totals = np.asarray(np.bincount(self.of_token, chances), np.float64)
        totals[self.numbers[_NOTHING]] = 0
        return totals

    def likeliest(self, piece: int, chances: Scores) -> int:
        return int(self.tokens[piece][chances[self.tokens[piece]].argmax()])

    def score(self, tokens: list[int], rows: Scores) -> float:
        """The log probability of some tokens' pieces, each in its own row."""
        chances = [row[self.tokens[self.of_token[token]]].sum() for token, row in zip(tokens, rows, strict=False)]
        return float(np.log(np.maximum(chances, 1e-30)).sum())


def _plain(spelling: str) -> str:
    text = spelling.lower().replace("’", "'")
    return text if text in (_NOTHING, SPACE) or re.search(r"\w|^'$", text) else MARK
