"""A face's poses over time: the mood of what is played, and a mouth that moves with the lines.

Each pose has (keys, 3): the frame, the value and the slope.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...motion.clip import Clip
from ...plan.plan import Line, Performance
from ...verbs.qualities import qualities_of
from ...verbs.records import all_verbs
from .lips import SHAPES, mouth_keys

CHANGE_SECONDS = 0.35
_AHEAD = 0.03  # seconds by which a mouth's shape comes before its sound

_Key = tuple[float, float, float]


def mood_keys(performance: Performance, lines: Sequence[Line], fps: float) -> dict[str, np.ndarray]:
    curves: dict[str, list[_Key]] = {}
    showing = None
    for frame, face in _faces(performance, lines):
        if face != showing:
            for name, value in ((showing, 0), (face, 1)):
                if name:
                    _ease_to(curves.setdefault(name, [(frame, 0, 0)]), value, frame, frame + CHANGE_SECONDS * fps)
            showing = face
    return {name: np.array(keys, dtype=float) for name, keys in curves.items()}


def _faces(performance: Performance, lines: Sequence[Line]) -> list[tuple[int, str | None]]:
    """Each frame on which the face may change, and what it shows from then."""
    # Any other clip leaves the mood as it was.
    moods = {s.start: qualities_of(s.clip.manner).face for s in performance.strips if s.clip.goes or s.clip.loops}
    strips = (*performance.strips, *performance.layers)
    outbursts = [(each.start, each.end - each.blend, face) for each in strips if (face := _face_in(each.clip))]
    outbursts += [(each.start, each.end, face) for each in lines if (face := qualities_of(each.manner).face)]
    outbursts.sort()
    faces, mood = [], None
    for frame in sorted({*moods, *(edge for start, end, _ in outbursts for edge in (start, end))}):
        mood = moods.get(frame, mood)
        faces.append((frame, next((face for start, end, face in reversed(outbursts) if start <= frame < end), mood)))
    return faces


def _face_in(clip: Clip) -> str | None:
    """That of its manner, unless the action is all in the face."""
    own = None if clip.hides_record else _faces_by_clip().get(clip.verb)
    mannered = None if clip.goes or clip.kind == "loop" else qualities_of(clip.manner).face
    return mannered or own if own in ("Wary", "Tired", "Afraid") else own or mannered


@cache
def _faces_by_clip() -> dict[str | None, str | None]:
    verbs = all_verbs().values()
    found = {verb.partner_clip: verb.partner_face or verb.face for verb in verbs}
    return found | {clip: verb.face for verb in verbs for clip in (verb.name, *verb.clips) if verb.face}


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
    sizes = np.concatenate(
        [
            [min(qualities_of(line.manner).loudness, 1) ** 0.6] * len(own[1])
            for line, own in zip(lines, spoken, strict=True)
        ]
    )
    frames = np.concatenate([start + np.maximum(times - _AHEAD, times / 2) * fps for start, times, _ in spoken])
    in_order = frames > np.maximum.accumulate(np.append(-1, frames[:-1])) + 0.05
    frames, found = frames[in_order], {}
    for name, values in zip(
        SHAPES, (sizes[:, None] * np.concatenate([rows for *_, rows in spoken]))[in_order].T, strict=True
    ):
        if values.any():
            kept = np.convolve(values > 0, (1, 1, 1))[1:-1] > 0
            found[name] = np.column_stack([frames[kept], values[kept], np.zeros(kept.sum())])
    return found
