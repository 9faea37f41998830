"""Finds the sentences of the grammar that Moonshine likes best, by a beam search over its tokens."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...language.grammar.grammar import Grammar, State
from .grammar_constraint import HeldText, Parse, Text
from .letters import Pieces
from .moonshine import END, START, Context, Moonshine, Scores

_TOKENS_A_SECOND = 7  # Of sound with its margins. More is the model running on by itself.
_CHOICE_WORTH = 0.4
_LETTER_WORTH = 0.6  # Every token lowers a probability, so without this the shortest sentence would win.
_LOSS_A_TOKEN = 1.5


class Effort(NamedTuple):
    """How many texts are kept, how far one may trail the best, and the loss that one may start with."""

    width: int
    spread: float
    loss: float


QUICK, THOROUGH = Effort(4, 4.5, 5.0), Effort(16, 11.0, 13.0)


@dataclass(frozen=True)
class Sentence:
    """`score` is a log probability. `loss` adds up how far each piece fell short of the model's own choice there.

    One that `opens_line` stops at its word "say", since anything may follow.
    """

    parse: Parse
    tokens: list[int]
    score: float
    loss: float
    opens_line: bool = False

    @property
    def rank(self) -> float:
        return _rank(self.score, self.parse)


@dataclass(frozen=True)
class _Path:
    """`row` is the one that it goes on from, in the decoder's last step."""

    text: Text
    tokens: list[int] = field(default_factory=list)
    score: float = 0.0
    loss: float = 0.0
    row: int = 0

    @cached_property
    def rank(self) -> float:
        return max(_rank(self.score, parse) for parse in self.text.parses) + _LETTER_WORTH * len(self.text.letters)


class Beam:
    def __init__(self, model: Moonshine, pieces: Pieces, grammar: Grammar) -> None:
        self._model, self._pieces, self._grammar = model, pieces, grammar
        self._held = HeldText(pieces, grammar)

    def sentences(self, context: Context, seconds: float, effort: Effort) -> list[Sentence]:
        """Whole sentences, beginnings of sentences, and those that run on into a line, best first."""
        found: list[Sentence] = []
        paths = [_Path(self._held.start)]
        for _ in range(4 + int(seconds * _TOKENS_A_SECOND)):
            rows, context = self._model.steps(context, [p.row for p in paths], [[START, *p.tokens][-1] for p in paths])
            longer: list[_Path] = []
            for row, path in enumerate(paths):
                found += self._lines(path)
                for one in self._onward(path, row, rows[row], effort):
                    if one.tokens[-1] == END:
                        found += [Sentence(p, path.tokens, one.score, one.loss) for p in one.text.parses if p.words]
                    else:
                        longer.append(one)
            longer = _merged(longer)[: effort.width]
            ranks = [*(one.rank for one in found if not one.opens_line), *(path.rank for path in longer)]
            floor = max(ranks, default=0) - effort.spread
            if not (paths := [path for path in longer if path.rank > floor]):
                break
        return sorted(found, key=lambda sentence: -sentence.rank)

    def _onward(self, path: _Path, row: int, chances: Scores, effort: Effort) -> list[_Path]:
        totals, allowed = self._pieces.totals(chances), self._held.allowed(path.text)
        scores, top = np.log(totals[allowed] + 1e-30), math.log(totals.max())
        longer = []
        for index in np.argsort(-scores)[: effort.width]:
            piece, score = int(allowed[index]), float(scores[index])
            loss = path.loss + top - score
            if loss > effort.loss + _LOSS_A_TOKEN * len(path.tokens) or score < scores.max() - effort.spread - 2:
                break
            tokens = [*path.tokens, self._pieces.likeliest(piece, chances)]
            longer.append(_Path(self._held.extended(path.text, piece), tokens, path.score + score, loss, row))
        return longer

    def _lines(self, path: _Path) -> list[Sentence]:
        parses = self._held.closed(path.text) if path.text.letters else ()
        return [
            Sentence(parse, path.tokens, path.score, path.loss, opens_line=True)
            for parse in parses
            if self._grammar.opens_line(parse.state)
        ]


def _rank(score: float, parse: Parse) -> float:
    return score - _CHOICE_WORTH * parse.choice + _LETTER_WORTH * sum(map(len, parse.words))


def _merged(paths: list[_Path]) -> list[_Path]:
    """Best first. Of those that have reached the same place in the grammar, the two best are enough."""
    kept: dict[tuple[frozenset[State], str], list[_Path]] = defaultdict(list)
    for path in sorted(paths, key=lambda path: -path.rank):
        alike = kept[frozenset(parse.state for parse in path.text.parses), path.text.letters]
        if len(alike) < 2 and all(other.text != path.text for other in alike):
            alike.append(path)
    return sorted((path for alike in kept.values() for path in alike), key=lambda path: -path.rank)
