"""How far the mouth is open through a line: keys at its widest and narrowest moments."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import spans
from ...maths.filters import smoothed

_RATE = 100  # measures of loudness a second
_NOTICEABLE = 0.12  # A smaller movement gets no key.
_QUICKEST = 0.16  # seconds for a syllable: a faster mouth only flickers
_OPENINGS = {"a": 1.0, "o": 0.85, "e": 0.7, "i": 0.55, "u": 0.5, "y": 0.5}


@lru_cache(maxsize=1024)
def mouth_keys(text: str, recording: str | None, seconds: float) -> np.ndarray:
    """(keys, 2): the time from the line's start, and the opening from 0 to 1. It begins and ends shut."""
    keys = _heard(recording) if recording else _read(text, seconds)
    inside = [(time, opening) for time, opening in keys if 0.02 < time < seconds - 0.02]
    return np.array([(0, 0), *inside, (seconds, 0)])


@lru_cache(maxsize=1024)
def _heard(recording: str) -> list[tuple[float, float]]:
    import soundfile

    try:
        sound, rate = soundfile.read(recording, dtype="float32", always_2d=True)
    except soundfile.SoundFileError:
        raise DirectorError(f"the recording {recording} is not audio that can be read") from None
    starts = (np.arange(len(sound) * _RATE // rate) * rate) // _RATE
    if len(starts) < 10:
        return []
    power = np.add.reduceat((sound**2).mean(axis=1), starts) * _RATE / rate
    loudness = np.maximum(smoothed(np.sqrt(power), 0.04 * _RATE, "odd"), 0)
    loud = max(np.percentile(loudness, 95), 0.5 * loudness.max(), 0.003)
    opening = np.clip((loudness / loud - 0.12) / 0.88, 0, None) ** 0.7
    return [((index + 0.5) / _RATE, min(float(opening[index]), 1)) for index in _turning_points(opening)]


def _turning_points(opening: np.ndarray) -> list[int]:
    """Each peak and dip that stands out. One that is held, such as a silence, gives both its ends."""
    extremes, rising = [0], False
    for index, value in enumerate(opening):
        gain = (value - opening[extremes[-1]]) * (1 if rising else -1)
        if gain > 0:
            extremes[-1] = index
        elif gain < -_NOTICEABLE:
            extremes.append(index)
            rising = not rising
    points = []
    for index in extremes:
        level = spans(abs(opening - opening[index]) <= _NOTICEABLE / 3 * (opening[index] > 0))
        held = next(span for span in level if span.stop > index)
        points += [held.start, held.stop - 1] if held.stop - held.start > 0.08 * _RATE else [index]
    return points


def _read(text: str, seconds: float) -> list[tuple[float, float]]:
    beats = _beats(text)
    if not beats:
        return []
    talking = seconds - min(0.25, 0.2 * seconds)
    count = max(min(len(beats), int(talking / _QUICKEST)), 1)
    keys: list[tuple[float, float]] = []
    for number, beat in enumerate(np.linspace(0, len(beats) - 1, count).round().astype(int)):
        opening = beats[beat]
        if not opening and keys:
            keys[-1] = keys[-1][0], 0.0
        keys += [((number + 0.45) * talking / count, opening), ((number + 1) * talking / count, 0.15 * opening)]
    return [*keys[:-1], (talking, 0.0)]


def _beats(text: str) -> list[float]:
    """The opening for each syllable, and 0 for each pause."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    beats: list[float] = []
    for word in re.findall(r"[\w'’]+|[.,;:!?…—]+(?=.*\w)", plain):
        vowels = re.findall(r"([aeiouy])[aeiouy]*", re.sub(r"(?<=[aeiouy][^aeiouy])e$", "", word))
        if vowels:
            beats += [_OPENINGS[vowel] for vowel in vowels]
        elif re.search(r"\w", word):  # A number, or another alphabet.
            beats += [(0.9, 0.6)[n % 2] for n in range((len(word) + 1) // 2)]
        else:
            beats.append(0)
    return beats
