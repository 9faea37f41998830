"""A mouth's shapes through a line, as keys."""

from functools import lru_cache
from itertools import groupby

import numpy as np

from .sound_timing import Held, timed_shapes
from .spelling import GAP, REST, VOWELS, is_spelt, shapes_of

SHAPES = (*VOWELS, "PP", "FF", "SS", "DD")
_LENGTHS = dict.fromkeys(VOWELS, 1.6) | {REST: 3.0, GAP: 0.0}  # against a consonant's
_QUICKEST, _SLOWEST = 0.045, 0.09  # seconds for a consonant
_MOVE = 0.05  # seconds from a sound's edge to its full shape. One that is briefer, and hardly shows, gets no key.
_BETWEEN_STRESSES = 0.62  # seconds
_CARRIED = 0.2  # of each neighbouring vowel, into a consonant that leaves the lips free


@lru_cache(maxsize=1024)
def mouth_keys(text: str, recording: str | None, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """The times from the line's start, and each of `SHAPES` at each from 0 to 1. It begins and ends at rest."""
    sounds = [
        each
        for each in _sounds(text, recording, seconds)
        if each.end - each.start > _MOVE or each.shape in (*VOWELS, "PP", "FF")
    ]
    times, rows = [0.0], [np.zeros(len(SHAPES))]
    for at, sound in enumerate(sounds):
        row = _pose(sound)
        if sound.shape in ("SS", "DD"):
            beside = (each for each in sounds[max(at - 1, 0) : at + 2] if each.shape in VOWELS)
            row = 0.7 * row + _CARRIED * sum(map(_pose, beside))
        is_long = sound.end - sound.start > 3.5 * _MOVE
        for time in (sound.start + _MOVE, sound.end - _MOVE) if is_long else ((sound.start + sound.end) / 2,):
            if times[-1] + 0.01 < time < seconds - 0.02:
                times.append(time)
                rows.append(row)
    return np.array([*times, max(seconds, 0.01)]), np.array([*rows, rows[0]])


@lru_cache(maxsize=1024)
def stresses_of(text: str, recording: str | None, seconds: float) -> list[float]:
    """The times of the vowels that stand out most, by their loudness and their length."""
    vowels, found = [each for each in _sounds(text, recording, seconds) if each.shape in VOWELS], list[float]()
    for each in sorted(vowels, key=lambda each: -each.loudness - min(each.end - each.start, 0.2) / 2):
        if each.loudness > 0.88 and all(abs(each.start - other) > _BETWEEN_STRESSES for other in found):
            found.append(each.start)
    return sorted(found)


@lru_cache(maxsize=64)
def _sounds(text: str, recording: str | None, seconds: float) -> list[Held]:
    return timed_shapes(recording, shapes_of(text) if is_spelt(text) else ()) if recording else _read(text, seconds)


def _pose(sound: Held) -> np.ndarray:
    strength = (
        np.interp(sound.loudness, (0.2, 0.6, 0.94), (0, 0.35, 1)) if sound.shape in VOWELS else sound.loudness > 0
    )
    return (np.array(SHAPES) == sound.shape) * float(strength or sound.shape == "PP")


def _read(text: str, seconds: float) -> list[Held]:
    """A line with more sounds than its time holds loses some, as a faster mouth only flickers."""
    words = [[*word] for is_gap, word in groupby(shapes_of(text), lambda each: each == GAP) if not is_gap]
    shapes = [each for word in words for each in word]
    loud = [
        min(0.86 + 0.03 * len(word), 1) - 0.01 * at for word in words for at in range(len(word))
    ]  # A long word's start is stressed.
    talking = seconds - min(0.25, 0.2 * seconds)
    if (haste := _QUICKEST * sum(_LENGTHS.get(each, 1) for each in shapes) / max(talking, 0.01)) > 1:
        kept = np.arange(0, len(shapes), haste).astype(int)
        shapes, loud = [shapes[at] for at in kept], [loud[at] for at in kept]
    edges = np.cumsum([0.5, *(_LENGTHS.get(each, 1) for each in shapes)])
    edges *= min(talking / edges[-1], 2 * _SLOWEST)
    sounds = [Held(*each) for each in zip(shapes, edges[:-1].tolist(), edges[1:].tolist(), loud, strict=True)]
    return [*sounds, Held(REST, float(edges[-1]), seconds)] if sounds else []
