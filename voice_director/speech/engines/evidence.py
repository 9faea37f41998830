"""How likely it is that each sentence that the search found was said, against its rivals and against talk."""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...direction.acts import Say, Select, Stop, Turn
from ...language.grammar.grammar import Grammar
from ..sound.audio import RATE, Samples, resampled
from .beam import Sentence
from .letters import Pieces
from .moonshine import END, Context, Moonshine

_CANDIDATES = 5
_SLOWER = 0.9
_SILENCE = 0.3  # Seconds.


class Evidence(NamedTuple):
    """What is known of one sentence. The first two are means over the sound as it came and slowed by a tenth.

    What the model makes of a short sound swings with its pace. A chance match seldom survives the change.
    """

    score: float
    loss: float
    rarity: float  # The model writes "right" for almost any noise and "applaud" hardly ever.
    choice: float
    lone_word: float
    unlinked: float  # Further directions with no "and" or "then": the model tends to repeat a word.
    hurried: float  # How much faster than speech it would have been said.
    unfinished: float
    direction: float = 1.0


# Log odds against "no direction", as `python -m tools.fit_hearing` prints them.
WEIGHTS = Evidence(0.55, -0.27, 0.45, -0.43, -1.22, -1.63, -2.29, -0.73, 2.49)


def posteriors(
    evidence: NDArray[np.float64], weights: NDArray[np.float64], favour: Sequence[float] | float = 0
) -> NDArray[np.float64]:
    """For a row of evidence each, the sentences' probabilities. What is left of 1 is that of none."""
    odds = np.exp(np.clip(evidence @ weights + favour, -50, 50))
    return odds / (1 + odds.sum())


class Witness:
    def __init__(self, model: Moonshine, pieces: Pieces, grammar: Grammar) -> None:
        self._model, self._pieces = model, pieces
        self._phrases = lru_cache(maxsize=256)(lambda words: grammar.parse_spoken(words) or ())
        self._links = links = {words[0] for sentences in grammar.spoken_book.links.values() for words in sentences}
        self._openers = set(grammar.next_words(grammar.start)) - links - grammar.hesitations
        self._silence: Context = model.listen(np.zeros(RATE * 3 // 2, np.float32))

    def meaning(self, sentence: Sentence) -> Hashable:
        """Equal for sentences that would have the same effect. All that are unfinished only mean "wait"."""
        return tuple((one.act, one.link, one.marks) for one in self._phrases(sentence.parse.words))

    def candidates(self, sentences: list[Sentence]) -> list[Sentence]:
        """The best for each meaning, for the few best meanings."""
        best: dict[Hashable, Sentence] = {}
        for sentence in sentences:
            if (
                len(best) < _CANDIDATES
                and not sentence.opens_line
                and (self.meaning(sentence) or self._is_begun(sentence))
            ):
                best.setdefault(self.meaning(sentence), sentence)
        return list(best.values())

    def evidence(self, candidates: list[Sentence], samples: Samples) -> list[Evidence]:
        slowed = resampled(np.pad(samples, round(_SILENCE * RATE)), round(RATE * _SLOWER))
        again = self._model.chances(self._model.listen(slowed), [sentence.tokens for sentence in candidates])
        plain = [self._pieces.written(" ".join(sentence.parse.words).capitalize()) for sentence in candidates]
        unprompted = self._model.chances(self._silence, plain)
        found = []
        for sentence, rows, tokens, unheard in zip(candidates, again, plain, unprompted, strict=True):
            words = sentence.parse.words
            score = self._pieces.score([*sentence.tokens, END], rows)
            free = sum(math.log(self._pieces.totals(row).max()) for row in rows[: len(sentence.tokens) + 1])
            usual_seconds = 0.5 + 0.055 * len(" ".join(words))
            found.append(
                Evidence(
                    score=(sentence.score + score) / 2,
                    loss=(sentence.loss + free - score) / 2,
                    rarity=-self._pieces.score(tokens, unheard),
                    choice=sentence.parse.choice,
                    lone_word=len(words) == 1,
                    unlinked=self.unlinked(sentence),
                    hurried=max(0.0, math.log(usual_seconds * RATE / len(samples))),
                    unfinished=not self.meaning(sentence),
                )
            )
        return found

    def _is_begun(self, sentence: Sentence) -> bool:
        """One word of a direction is too little to wait on, and easily a whole one misheard, as "and do" is."""
        *before, last = sentence.parse.words
        return not self._links.issuperset(before) and not (self._phrases(tuple(before)) and last in self._openers)

    def steers(self, sentence: Sentence) -> bool:
        """Whether it is a lone "stop", "left", "right" or "say"."""
        words = sentence.parse.words
        return len(words) == 1 and [type(one.act) for one in self._phrases(words)] in ([Stop], [Turn], [Say])

    def points(self, sentence: Sentence) -> bool:
        return any(one.marks for one in self._phrases(sentence.parse.words))

    def awaits_line(self, sentence: Sentence) -> bool:
        """Whether it ends in a bare "say"."""
        return [type(one.act) for one in self._phrases(sentence.parse.words)][-1:] == [Say]

    def unlinked(self, sentence: Sentence) -> int:
        """The directions of one macro share their words, and count as one."""
        pairs = pairwise(sorted(self._phrases(sentence.parse.words), key=lambda phrase: phrase.first_word))
        return sum(not b.link and a.first_word != b.first_word and not isinstance(a.act, Select) for a, b in pairs)
