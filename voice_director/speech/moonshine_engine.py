"""The built-in engine: Moonshine held to the grammar, with the word times that the model does not give."""

import numpy as np

from ..direction.grammar import Grammar
from .audio import LEVEL_STEP, RATE, Samples, levels
from .engine import Recognition, Word
from .held_search import HeldSearch, Sentence
from .moonshine import END, START, load_moonshine
from .opinions import Opinions

_AUDIBLE, _VOWEL = -30.0, -10.0  # Decibels below the loudest moment.
_PIECE = 28 * RATE  # The most that the model takes at once.
_TWO_WORDS = 0.45  # The fewest seconds that the vowels of a word said twice can span.
_CUTS = 8
_CUT_REACH = 0.8  # Seconds either side of where the letters put the end of "say".
_CUT_SPACING = 0.07
_QUIET_WORTH = 0.1  # Log probability that a decibel less at the cut is worth.
_LINE_TOKENS = 4  # A wrong cut shows in a line's first tokens.


class MoonshineEngine:
    name = "Moonshine"

    def __init__(self, grammar: Grammar) -> None:
        self._model = load_moonshine()
        self.unknown_words = {word for word in grammar.vocabulary if not word.isascii()}
        self._search = HeldSearch(self._model, grammar)
        self._opinions = Opinions(self._model, self._search, grammar)
        self._stops = [token for token, text in enumerate(self._model.spellings()) if text in (".", ",", "?", "!")]

    def recognise(self, samples: Samples) -> Recognition:
        return Recognition(tuple(self._words(samples)))

    def _words(self, samples: Samples) -> list[Word]:
        sentence = self._opinions.sentence(samples)
        if sentence is None:
            return []
        if not sentence.line:
            return _without_echo(sentence.words, samples)
        cut = self._line_start(sentence, samples)
        *words, say = _spread(sentence.words, samples[: round(cut * RATE)])
        return [*words, Word(say.text, say.start, cut)]

    def transcribe(self, samples: Samples) -> str:
        pieces = np.array_split(samples, len(samples) // _PIECE + 1)
        tokens = [self._model.read_on(self._model.listen(piece), START, len(piece) / RATE) for piece in pieces]
        text = " ".join(self._model.text(part) for part in tokens).strip(' "')
        return text[:1].upper() + text[1:]

    def _line_start(self, sentence: Sentence, samples: Samples) -> float:
        """Of the dips in loudness near the end of "say", the one at which both sides read best."""
        guess = _spread((*sentence.words, *self._model.text(sentence.line).split()), samples)[len(sentence.words) - 1]
        loudness = levels(samples)
        times = (np.arange(len(loudness)) + 0.5) * LEVEL_STEP
        audible = times[loudness > _AUDIBLE]
        near = (np.abs(times - guess.end) <= _CUT_REACH) & (times > audible[0] + 0.15) & (times < audible[-1] - 0.1)
        dips = near & (loudness <= np.roll(loudness, 1)) & (loudness <= np.roll(loudness, -1))
        cuts: list[int] = []
        for index in sorted(np.flatnonzero(dips), key=lambda at: loudness[at] + 20 * abs(times[at] - guess.end)):
            if len(cuts) < _CUTS and all(abs(times[index] - times[cut]) >= _CUT_SPACING for cut in cuts):
                cuts.append(index)
        if not cuts:
            return guess.end
        fits = [self._fit(sentence, samples, float(times[cut])) - _QUIET_WORTH * loudness[cut] for cut in cuts]
        return float(times[cuts[int(np.argmax(fits))]])

    def _fit(self, sentence: Sentence, samples: Samples, cut: float) -> float:
        """The log probability that the direction is all that precedes `cut`, and that the line follows it."""
        quiet = np.zeros(RATE // 5, np.float32)
        before, after = samples[: round(cut * RATE)], samples[round(cut * RATE) :]
        direction = self._model.forced(self._model.listen(np.concatenate([before, quiet])), sentence.tokens)
        ends = np.logaddexp.reduce(direction[-1, [END, *self._stops]])
        opening = sentence.line[:_LINE_TOKENS]
        line = self._model.forced(self._model.listen(np.concatenate([quiet, after[: 3 * RATE]])), opening)
        # The line's first word is capitalised when it stands alone.
        starts = np.logaddexp.reduce(line[0, self._search.spelt_like(opening[0])])
        said = direction[np.arange(len(sentence.tokens)), sentence.tokens].sum()
        return float(said + ends + starts + line[np.arange(1, len(opening)), opening[1:]].sum())


def _without_echo(texts: tuple[str, ...], samples: Samples) -> list[Word]:
    """The model may write one short word twice, which would make two turns of one."""
    loud = np.flatnonzero(levels(samples) > _VOWEL) * LEVEL_STEP
    echoed = len(texts) == 2 and texts[0] == texts[1] and loud[-1] - loud[0] < _TWO_WORDS
    return _spread(texts[:1] if echoed else texts, samples)


def _spread(words: tuple[str, ...], samples: Samples) -> list[Word]:
    """Shares the audible time among the words by their lengths."""
    audible = np.flatnonzero(levels(samples) > _AUDIBLE) * LEVEL_STEP
    edges = np.cumsum([0, *(len(word) + 1 for word in words)])
    steps = np.round(edges / edges[-1] * len(audible)).astype(int)
    return [
        Word(word, float(audible[min(first, len(audible) - 1)]), float(audible[max(last - 1, 0)]) + LEVEL_STEP)
        for word, first, last in zip(words, steps, steps[1:], strict=False)
    ]
