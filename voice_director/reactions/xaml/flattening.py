"""Interpolators, each placed in time, to written clips: one for the joints that begin and end together."""

import heapq
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...direction.tokens import name_words
from ...direction.written_clip import Key, WrittenClip
from ...maths import rotation
from ...maths.curves import ease
from . import hanim
from .items import Curve

CUT_SECONDS = 0.001  # between the two keys of a jump from one pose to another
_WIDEST_TURN = np.radians(30)  # between keys that are joined linearly, for that to follow the arc
_EASE = np.linspace(0, 1, 9)[1:-1]
_UNSAYABLE = ("and", "then", "um", "uh", "er", "erm", "ah", "hmm")


@dataclass(frozen=True)
class Span:
    """A curve whose keys take `seconds` from `origin`, heard from `begin` to `end`."""

    curve: Curve
    name: str
    origin: float
    seconds: float
    begin: float
    end: float


@dataclass(frozen=True)
class _Run:
    """Keys with no gap in them."""

    name: str
    times: np.ndarray
    values: np.ndarray


def flatten(spans: Sequence[Span], bridges: Sequence[tuple[float, float]]) -> list[tuple[float, WrittenClip]]:
    """Each clip with its start. Of two spans on one joint, the later in the list wins."""
    channels: dict[tuple[str, bool], dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for span in spans:
        channels[hanim.OURS[span.curve.joint], span.curve.turns][span.curve.joint].append(span)
    gaps = {_instant(begin): _instant(end) for begin, end in bridges if end - begin > 2 * CUT_SECONDS}
    clips: dict[tuple[float, float], WrittenClip] = {}
    for (joint, turns), sources in channels.items():
        runs = [_runs(sources[name], gaps, turns) for name in hanim.OURS if name in sources]
        for run in _folded(runs, turns):
            begin, end = _instant(run.times[0]), _instant(run.times[-1])
            clip = clips.get((begin, end), WrittenClip(run.name, _instant(end - begin)))
            keys = ((joint, keys_of(joint, turns, run.times - begin, run.values)),)
            clips[begin, end] = (
                replace(clip, turns=clip.turns + keys) if turns else replace(clip, shifts=clip.shifts + keys)
            )
    return [(begin, _named(clip)) for (begin, _), clip in sorted(clips.items())]


def keys_of(joint: str, turns: bool, times: np.ndarray, values: np.ndarray) -> tuple[Key, ...]:
    """From H-Anim's space to ours."""
    ours = rotation.continuous(hanim.turns_to_ours(joint, values)) if turns else hanim.shifts_to_ours(joint, values)
    return tuple(map(tuple, (np.column_stack([times, ours]).round(6) + 0.0).tolist()))


def _instant(seconds: float) -> float:
    return round(float(seconds), 5)


def _named(clip: WrittenClip) -> WrittenClip:
    """The figures keep apart the clips of one item, and those of a file before and after it was edited."""
    plain = unicodedata.normalize("NFKD", clip.verb[:60]).encode("ascii", "ignore").decode()
    words = [word for word in name_words(plain) if re.fullmatch("[a-z]+", word) and word not in _UNSAYABLE]
    figures = zlib.crc32(repr(clip).encode()) % 90_000 + 10_000
    return replace(clip, verb=" ".join([" ".join(["keyed", *words])[:40].strip(), str(figures)]))


def _heard(spans: Sequence[Span]) -> Iterator[Span]:
    """In order of time, and none over another."""
    edges = sorted({_instant(edge) for span in spans for edge in (span.begin, span.end)})
    waiting = sorted(range(len(spans)), key=lambda index: -spans[index].begin)
    playing: list[int] = []
    for begin, end in pairwise(edges):
        while waiting and _instant(spans[waiting[-1]].begin) <= begin:
            heapq.heappush(playing, -waiting.pop())
        while playing and _instant(spans[-playing[0]].end) <= begin:
            heapq.heappop(playing)
        if playing and end - begin > 2 * CUT_SECONDS:
            yield replace(spans[-playing[0]], begin=begin, end=end)


def _runs(spans: Sequence[Span], gaps: dict[float, float], turns: bool) -> list[_Run]:
    pieces = [_keyed(span) for span in _heard(spans)]
    rest, leads = rotation.IDENTITY if turns else np.zeros(3), {end: begin for begin, end in gaps.items()}
    bridged: list[_Run] = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        begin, end = piece.times[0], piece.times[-1]
        if begin in leads and (not bridged or bridged[-1].times[-1] <= leads[begin]):
            bridged.append(_eased(piece.name, leads[begin], begin, rest, piece.values[0]))
        bridged.append(piece)
        if end in gaps and (not following or following.times[0] >= gaps[end]):
            target = following.values[0] if following and following.times[0] == gaps[end] else rest
            bridged.append(_eased(piece.name, end, gaps[end], piece.values[-1], target))
    joined: list[list[_Run]] = []
    for piece in bridged:
        if not joined or piece.times[0] - joined[-1][-1].times[-1] > 3 * CUT_SECONDS:
            joined.append([piece])
        else:
            joined[-1].append(piece)
    return [_joined(each) for each in joined]


def _keyed(span: Span) -> _Run:
    times = _rising(span.origin + span.curve.keys * span.seconds)
    inside = times[(times > span.begin + 1e-5) & (times < span.end - 1e-5)]
    wanted = np.array([span.begin, *inside, span.end])
    return _Run(span.name, wanted, _sampled(times, span.curve.values, wanted))


def _eased(name: str, begin: float, end: float, first: np.ndarray, last: np.ndarray) -> _Run:
    shares = np.array([0, *_EASE, 1])
    values = _sampled(np.array([0.0, 1.0]), np.array([first, last]), ease(shares))
    return _Run(name, np.array([begin, *(begin + _EASE * (end - begin)), end]), values)


def _joined(pieces: Sequence[_Run]) -> _Run:
    times, values = np.concatenate([p.times for p in pieces]), np.concatenate([p.values for p in pieces])
    repeated = np.append((np.diff(times) < 1e-6) & (abs(np.diff(values, axis=0)).max(axis=1) < 1e-9), False)
    return _Run(pieces[0].name, _rising(times[~repeated]), values[~repeated])


def _rising(times: np.ndarray) -> np.ndarray:
    """Of two keys at one time, the first comes just before."""
    times = times.copy()
    for index in np.flatnonzero(np.diff(times) < 1e-6)[::-1]:
        room = times[index + 1] - times[index - 1] if index else np.inf
        times[index] = times[index + 1] - min(CUT_SECONDS, max(room / 2, 1e-5))
    return times


def _folded(sources: Sequence[Sequence[_Run]], turns: bool) -> Iterator[_Run]:
    """Several of H-Anim's joints as one of ours."""
    together: list[list[tuple[int, _Run]]] = []
    end = -np.inf
    for source, run in sorted(((i, r) for i, runs in enumerate(sources) for r in runs), key=lambda e: e[1].times[0]):
        if run.times[0] > end + CUT_SECONDS:
            together.append([])
        together[-1].append((source, run))
        end = max(end, run.times[-1])
    for runs in together:
        times = np.unique(np.concatenate([run.times for _, run in runs]).round(5))
        edges = [edge for _, run in runs for edge in (run.times[0] - CUT_SECONDS, run.times[-1] + CUT_SECONDS)]
        times = np.union1d(times, np.clip(edges, times[0], times[-1]).round(5))
        values = _composed(runs, times, turns)
        if turns:
            halves = np.arccos(np.minimum(abs(rotation.dot(values[1:], values[:-1])), 1))
            steps = np.where(np.diff(times) > 0.02, np.ceil(2 * halves / _WIDEST_TURN - 1e-6), 1).clip(1).astype(int)
            places = np.repeat(1 / steps, steps).cumsum()
            times = np.interp([0, *places], np.arange(len(times)), times)
            values = _composed(runs, times, turns)
        yield _Run(runs[0][1].name, times, values)


def _composed(runs: Sequence[tuple[int, _Run]], times: np.ndarray, turns: bool) -> np.ndarray:
    values = np.tile(rotation.IDENTITY if turns else np.zeros(3), (len(times), 1))
    for _, run in sorted(runs, key=lambda each: each[0]):
        inside = slice(*np.searchsorted(times, [run.times[0] - 2e-5, run.times[-1] + 2e-5]))
        own = _sampled(run.times, run.values, times[inside])
        values[inside] = rotation.multiply(values[inside], own) if turns else values[inside] + own
    return values


def _sampled(times: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Rotations go by the shorter arc at a steady rate, as in X3D."""
    places = np.interp(wanted, times, np.arange(len(times)))
    before = places.astype(int)
    first, last, share = values[before], values[np.minimum(before + 1, len(times) - 1)], places - before
    if values.shape[1] == 3:
        return first + (last - first) * share[:, None]
    cosine = rotation.dot(first, last)
    arc = np.maximum(np.arccos(np.minimum(abs(cosine), 1)), 1e-6)
    near = np.where(cosine[:, None] < 0, -last, last)
    return rotation.unit(
        first * np.sin((1 - share) * arc)[:, None] / arc[:, None] + near * (np.sin(share * arc) / arc)[:, None]
    )
