"""Estimated times for words that came without any."""

import numpy as np

from ..sound.audio import LEVEL_STEP, Samples, levels
from .engine import Word

AUDIBLE = -30.0  # Decibels below the loudest moment.


def spread(words: tuple[str, ...], samples: Samples) -> list[Word]:
    """Shares the audible time among the words by their lengths."""
    audible = np.flatnonzero(levels(samples) > AUDIBLE) * LEVEL_STEP
    edges = np.cumsum([0, *(len(word) + 1 for word in words)])
    steps = np.round(edges / edges[-1] * len(audible)).astype(int)
    return [
        Word(word, float(audible[min(first, len(audible) - 1)]), float(audible[max(last - 1, 0)]) + LEVEL_STEP)
        for word, first, last in zip(words, steps, steps[1:], strict=False)
    ]
