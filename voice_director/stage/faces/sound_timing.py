"""When a recording makes each mouth shape: the likeliest path of the shapes through its loudness and its timbre."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base.errors import DirectorError
from .spelling import GAP, REST, VOWELS

_STEP, _WINDOW = 0.02, 0.03  # seconds
_RANGE = 42  # decibels from loud to silent
# Loudness and hiss, from 0 to 1; and how open and how spread a vowel is, against the line's others.
_SOUNDS = {
    REST: (0.05, 0.15, 0, 0),
    "PP": (0.5, 0.05, -1.3, 0),
    "FF": (0.42, 0.3, -0.6, 0.3),
    "SS": (0.62, 0.8, 0, 0.8),
    "DD": (0.62, 0.15, -0.7, 0.3),
    "aa": (0.95, 0, 1.1, -0.3),
    "E": (0.92, 0, 0.4, 0.3),
    "ih": (0.88, 0, -0.5, 0.9),
    "oh": (0.93, 0, 0.5, -1),
    "ou": (0.85, 0, -0.7, -0.6),
}
_WEIGHTS = np.array([14, 6, 0.35, 0.35])
_CHANGE = 1.6  # what a change of shape costs, where no text calls for it
_MOST_CELLS = 20_000_000  # moments times states


class Held(NamedTuple):
    shape: str
    start: float  # seconds
    end: float
    loudness: float = 1


def timed_shapes(recording: str, shapes: Sequence[str]) -> list[Held]:
    """With no shapes, or more than could be said in the time, they are found from the sound alone."""
    heard = _features(recording)
    if not len(heard):
        return []
    costs = {name: ((heard - usual) ** 2 * _WEIGHTS).sum(axis=1) for name, usual in _SOUNDS.items()}
    costs[REST] = _WEIGHTS[0] * np.maximum(heard[:, 0] - 0.2, 0) ** 2 * 1.5
    costs[GAP] = costs[REST]
    said = [GAP, *(GAP if each == REST else each for each in shapes), GAP]
    states = [at for at, each in enumerate(said) for _ in range(1 + (each in VOWELS))]
    if shapes and len(states) - said.count(GAP) < 0.9 * len(heard) < _MOST_CELLS / len(states):
        path = np.take(states, _in_order(np.stack([costs[said[at]] for at in states], 1), np.take(said, states) == GAP))
    else:
        path = _in_any_order(np.stack([costs[name] for name in _SOUNDS], 1))
        said = [*_SOUNDS]
    edges = np.flatnonzero(np.diff(path, prepend=-1, append=-1)).tolist()
    return [
        Held(said[path[start]], start * _STEP, end * _STEP, float(heard[start:end, 0].max()))
        for start, end in pairwise(edges)
    ]


def _features(recording: str) -> np.ndarray:
    import soundfile

    try:
        sound, rate = soundfile.read(recording, dtype="float32", always_2d=True)
    except soundfile.SoundFileError:
        raise DirectorError(f"the recording {recording} is not audio that can be read") from None
    size, count = round(_WINDOW * rate), int(len(sound) / rate / _STEP)
    if count < 5:
        return np.zeros((0, 4))
    starts = ((np.arange(count) + 0.5) * _STEP * rate).astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(sound.mean(axis=1), (size // 2, size)), size)
    power, hertz = abs(np.fft.rfft(windows[starts] * np.hanning(size))) ** 2 / size**2, np.fft.rfftfreq(size, 1 / rate)

    def band(low: float, high: float) -> np.ndarray:
        return power[:, (hertz >= low) & (hertz < high)].sum(axis=1) + 1e-13

    decibels = 10 * np.log10(band(100, 8000))
    loud = max(np.percentile(decibels, 95), decibels.max() - 6, -55)
    span = np.clip(loud - np.percentile(decibels, 3), 20, _RANGE)  # A noisy room's silence is louder.
    loudness, hiss = np.clip(1 + (decibels - loud) / span, 0, 1), band(3300, 8000) / band(100, 8000)
    timbre = np.log([band(550, 1100) / band(150, 500), band(1700, 3200) / band(600, 1400)]).T
    voiced = timbre[(loudness > 0.7) & (hiss < 0.3)]
    timbre = (timbre - voiced.mean(axis=0)) / (voiced.std(axis=0) + 0.3) if len(voiced) else 0 * timbre
    return np.column_stack([loudness, np.sqrt(hiss) * np.minimum(3 * loudness, 1), np.clip(timbre, -2, 2)])


def _in_order(costs: np.ndarray, optional: np.ndarray) -> np.ndarray:
    """The state at each moment. Each is passed through in turn, unless it is `optional`."""
    steps, count = np.zeros(costs.shape, np.int8), costs.shape[1]
    ways, barred = np.full((3, count), np.inf), np.where(optional[1:-1], 0, np.inf)
    total = np.where(np.arange(count) < 2, costs[0], np.inf)
    for moment in range(1, len(costs)):
        ways[0], ways[1, 1:], ways[2, 2:] = total, total[:-1], total[:-2] + barred
        steps[moment], total = ways.argmin(axis=0), ways.min(axis=0) + costs[moment]
    path = [count - 2 + int(total[-2:].argmin())]
    for step in steps[:0:-1]:
        path.append(path[-1] - int(step[path[-1]]))
    return np.array(path[::-1])


def _in_any_order(costs: np.ndarray) -> np.ndarray:
    total, before, own = costs[0], [], np.arange(costs.shape[1])
    for row in costs[1:]:
        before.append(np.where(total <= total.min() + _CHANGE, own, total.argmin()))
        total = np.minimum(total, total.min() + _CHANGE) + row
    path = [int(total.argmin())]
    for step in reversed(before):
        path.append(int(step[path[-1]]))
    return np.array(path[::-1])
