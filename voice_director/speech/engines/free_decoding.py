"""Moonshine's own words for a sound, leaning towards the scene's names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...direction.tokens import tokens
from .letters import Pieces
from .moonshine import END, START, Context, Moonshine

_FIRST_BOOST, _LATER_BOOST = 2.0, 4.0  # Log odds, for a name's first token and for each that goes on with it.
_TOKENS_A_SECOND = 8


class Transcript(NamedTuple):
    """`words` have "," for each mark. `confidence` is the mean log probability of a token."""

    words: tuple[str, ...]
    confidence: float
    is_question: bool

    @property
    def spoken(self) -> tuple[str, ...]:
        return tuple(each for each in self.words if each != ",")


class FreeDecoder:
    def __init__(self, model: Moonshine, pieces: Pieces, names: Iterable[str]) -> None:
        self._model, self._pieces = model, pieces
        self._onward: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for split in (split for word in set(names) for split in pieces.splits(word) if split[0].startswith(" ")):
            numbers = tuple(pieces.numbers[each] for each in split)
            for at, number in enumerate(numbers):
                self._onward[numbers[:at]].add(number)

    def transcript(self, context: Context, seconds: float, least_letters: int = 0) -> Transcript:
        """It is not let end before `least_letters`: the model is apt to stop at the first full stop."""
        said: list[int] = []
        scores: list[float] = []
        begun: tuple[int, ...] = ()
        while len(said) < 4 + seconds * _TOKENS_A_SECOND:
            (chances,), context = self._model.steps(context, [0], [[START, *said][-1]])
            totals = self._pieces.totals(chances)
            leaning = np.log(totals + 1e-30)
            leaning[[*self._onward[()]]] += _FIRST_BOOST
            leaning[[*self._onward.get(begun, ())] if begun else []] += _LATER_BOOST
            if len(self._model.text(said)) < least_letters:
                leaning[self._pieces.of_token[END]] = -np.inf
            piece = int(leaning.argmax())
            scores.append(min(float(leaning[piece]), 0))
            if (token := self._pieces.likeliest(piece, chances)) == END:
                break
            said.append(token)
            begun = (*begun, piece) if piece in self._onward.get(begun, ()) else (piece,)
        text = self._model.text(said)
        found = tokens(re.sub(r"[^\w\s,.'?!]|(?<=\D)\.", ",", text.replace("-", " ")))
        words = " ".join(each.word if each.kind in ("word", "number") else "," for each in found)
        return Transcript(tuple(words.strip(", ").split()), float(np.mean(scores)), text.endswith("?"))
