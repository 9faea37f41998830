"""Finds where the word "say" ends and its line begins, which Moonshine does not tell."""

import numpy as np

from ..sound.audio import LEVEL_STEP, RATE, Samples, levels
from .letters import FINISH, MARK, SPACE, Pieces
from .moonshine import Moonshine
from .word_times import AUDIBLE, spread

_CUTS = 8
_CUT_REACH = 0.8  # Seconds either side of where the letters put the end of "say".
_CUT_SPACING = 0.07
_QUIET_WORTH = 0.1  # Log probability that a decibel less at the cut is worth.
_LINE_TOKENS = 4  # A wrong cut shows in a line's first tokens.


class LineCue:
    """`cue` is the tokens of the words up to "say", and `line` those that the model reads after them."""

    def __init__(self, model: Moonshine, pieces: Pieces, cue: list[int], line: list[int]) -> None:
        self._model, self._pieces, self._cue, self._line = model, pieces, cue, line

    def end(self, words: tuple[str, ...], samples: Samples) -> float:
        """Of the dips in loudness near the end of "say", the one at which both sides read best."""
        guess = spread((*words, *self._model.text(self._line).split()), samples)[len(words) - 1]
        loudness = levels(samples)
        times = (np.arange(len(loudness)) + 0.5) * LEVEL_STEP
        audible = times[loudness > AUDIBLE]
        near = (np.abs(times - guess.end) <= _CUT_REACH) & (times > audible[0] + 0.15) & (times < audible[-1] - 0.1)
        dips = near & (loudness <= np.roll(loudness, 1)) & (loudness <= np.roll(loudness, -1))
        cuts: list[int] = []
        for index in sorted(np.flatnonzero(dips), key=lambda at: loudness[at] + 20 * abs(times[at] - guess.end)):
            if len(cuts) < _CUTS and all(abs(times[index] - times[cut]) >= _CUT_SPACING for cut in cuts):
                cuts.append(index)
        if not cuts:
            return guess.end
        fits = [self._fit(samples, float(times[cut])) - _QUIET_WORTH * loudness[cut] for cut in cuts]
        return float(times[cuts[int(np.argmax(fits))]])

    def _fit(self, samples: Samples, cut: float) -> float:
        """The log probability that the direction is all that precedes `cut`, and that the line follows it."""
        model, pieces = self._model, self._pieces
        quiet = np.zeros(RATE // 5, np.float32)
        before, after = samples[: round(cut * RATE)], samples[round(cut * RATE) :]
        (direction,) = model.chances(model.listen(np.concatenate([before, quiet])), [self._cue])
        ends = pieces.totals(direction[-1])[[pieces.numbers[FINISH], pieces.numbers[MARK]]].sum()
        first, *rest = opening = self._line[:_LINE_TOKENS]
        (line,) = model.chances(model.listen(np.concatenate([quiet, after[: 3 * RATE]])), [opening])
        # The line's first word loses its space when it follows a quotation mark.
        word = pieces.text_of(first).strip()
        starts = pieces.totals(line[0])[[pieces.numbers[t] for t in {word, SPACE + word} if t in pieces.numbers]].sum()
        return pieces.score(self._cue, direction) + pieces.score(rest, line[1:]) + float(np.log(ends * starts + 1e-30))
