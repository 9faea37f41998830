"""A face's poses over time: the mood of what is played, and a mouth that moves with the lines.

Each pose has (keys, 3): the frame, the value and the slope.
"""

from collections.abc import Sequence

import numpy as np

from ...motion.library.manners import is_idle
from ...plan.plan import Line, Performance
from ...verbs.records import verb_named
from .lips import SHAPES, mouth_keys

CHANGE_SECONDS = 0.35
_MOODS = {
    "sadly": "Sad",
    "happily": "Happy",
    "angrily": "Angry",
    "tiredly": "Tired",
    "sneakily": "Wary",
    "with a limp": "Pained",
}
_AHEAD = 0.03  # seconds by which a mouth's shape comes before its sound

_Key = tuple[float, float, float]


def mood_keys(performance: Performance, fps: float) -> dict[str, np.ndarray]:
    curves: dict[str, list[_Key]] = {}
    showing = None
    for frame, face in _faces(performance):
        if face != showing:
            for name, value in ((showing, 0), (face, 1)):
                if name:
                    _ease_to(curves.setdefault(name, [(frame, 0, 0)]), value, frame, frame + CHANGE_SECONDS * fps)
            showing = face
    return {name: np.array(keys, dtype=float) for name, keys in curves.items()}


def _faces(performance: Performance) -> list[tuple[int, str | None]]:
    """Each frame on which the face may change, and what it shows from then."""
    # Any other clip has no manner of its own, and leaves the mood as it was.
    moods = {
        strip.start: _MOODS.get(strip.clip.manner or "")
        for strip in performance.strips
        if strip.clip.manner or strip.clip.kind == "gait" or is_idle(strip.clip)
    }
    outbursts = sorted(
        (strip.start, strip.end - strip.blend, face)
        for strip in (*performance.strips, *performance.layers)
        if not strip.clip.hides_record and (face := verb_named(strip.clip.verb).face)
    )
    faces, mood = [], None
    for frame in sorted({*moods, *(edge for start, end, _ in outbursts for edge in (start, end))}):
        mood = moods.get(frame, mood)
        faces.append((frame, next((face for start, end, face in reversed(outbursts) if start <= frame < end), mood)))
    return faces


def _ease_to(keys: list[_Key], value: float, start: float, end: float) -> None:
    """A change that is still under way is cut at `start`, with its shape until then kept."""
    if keys[-1][0] > start:
        (left, low, slope), (right, high, _) = keys[-2:]
        span, u = right - left, (start - left) / (right - left)
        square, cube = 3 * (high - low) - 2 * slope * span, slope * span - 2 * (high - low)
        reached = low + u * (slope * span + u * (square + u * cube))
        keys[-1] = start, reached, slope + u * (2 * square + 3 * u * cube) / span
    elif keys[-1][0] < start:
        keys.append((start, keys[-1][1], 0))
    keys.append((end, value, 0))


def speech_keys(lines: Sequence[Line], fps: float) -> dict[str, np.ndarray]:
    if not lines:
        return {}
    spoken = [(line.start, *mouth_keys(line.text, line.recording, (line.end - line.start) / fps)) for line in lines]
    frames = np.concatenate([start + np.maximum(times - _AHEAD, times / 2) * fps for start, times, _ in spoken])
    in_order = frames > np.maximum.accumulate(np.append(-1, frames[:-1])) + 0.05
    frames, found = frames[in_order], {}
    for name, values in zip(SHAPES, np.concatenate([rows for *_, rows in spoken])[in_order].T, strict=True):
        if values.any():
            kept = np.convolve(values > 0, (1, 1, 1))[1:-1] > 0
            found[name] = np.column_stack([frames[kept], values[kept], np.zeros(kept.sum())])
    return found
