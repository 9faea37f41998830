"""Going along a course by real starts, strides, turns and stops, where the library has a graph of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...maths.curves import ahead, ease, on_floor
from ...maths.filters import blurred, envelope
from ...motion.cleaning.conditioning import tempo_of
from ...motion.graph.search import Found, Route, search
from ...motion.graph.steps import BLEND, RATE, Graph, features_of
from ...verbs.verb import RUN
from ...world.ground import Ground
from ...world.level import Level
from ..body.mixing import HIPS, WRISTS, Mix, sampled
from ..body.timeline import Timeline
from ..tuning import PACING, TIMING
from .course import STEP, Course, Leg, root_through


class Run(NamedTuple):
    """Steps of one clip that follow one another. Samples are the graph's."""

    clip: int
    start: int
    end: int
    steered: float
    stops: bool


def by_footwork(
    body: Timeline, course: Course, easy: np.ndarray, legs: Sequence[Leg], facing: float | None, ground: Ground
) -> tuple[Timeline, list[int]] | None:
    """`easy` is the pace to aim for. Also gives the frame on which each leg ends."""
    graph, size, tempo = body.who.library.graph, body.who.size, tempo_of(body.who.body)
    if graph is None or not all(leg.gait.is_searched for leg in legs):
        return None
    is_standing = abs(body.velocity) < PACING.moving
    gone = np.append(0, np.cumsum(abs(np.diff(course.places)) + 1e-9))
    timed = np.interp(gone, np.interp(easy, course.easy, gone) + 1e-7 * np.arange(len(easy)), np.arange(len(easy)))
    timed = np.maximum(timed - np.interp(0.03, gone, timed) + 0.2 * body.fps, 0) if is_standing else timed
    is_run = np.array([leg.gait.verb == RUN for leg in legs], dtype=float)
    running = envelope(is_run.take(np.searchsorted(course.leg_ends, course.easy), mode="clip"), 0.5 / STEP)
    route = Route(gone / size, course.places / size, timed / body.fps * tempo, running)
    if (found := search(graph, route, _features(body), body.heading, is_standing)) is None:
        return None
    runs, start = [*_runs(graph, found)], body.now
    lengths = np.array([graph.gone[run.end] - graph.gone[run.start] for run in runs])
    joins = np.append(0, np.cumsum(lengths)) / lengths.sum() * gone[-1]
    waits = max(abs(found.turned) - 0.7, 0) / 2.3  # to come round before setting off
    reached, headings = [np.zeros(1 + round(waits * body.fps))], [np.full(1 + round(waits * body.fps), body.heading)]
    for run, (near, far) in zip(runs, np.column_stack([joins[:-1], joins[1:]]), strict=True):
        seconds, wanted = (run.end - run.start) / RATE / tempo, float(np.ptp(np.interp([near, far], gone, timed)))
        count = body.frames(seconds / np.clip(seconds / max(wanted / body.fps, 0.1), *PACING.found_rates))
        share = np.arange(1, count + 1) / count
        samples, frame = run.start + share * (run.end - run.start), start + sum(map(len, reached)) - 1
        own, turn = (_at(each, samples) - each[run.start] for each in (graph.gone, graph.heading))
        reached.append(near + (far - near) * own / max(own[-1], 1e-9))
        headings.append(headings[-1][-1] + turn + run.steered * share)
        body = _playing(body, graph, run, frame, seconds * body.fps / count, is_standing and run is runs[0])
    along = np.maximum.accumulate(blurred(np.concatenate(reached), 0.07 * body.fps))
    heading = blurred(np.concatenate(headings), 0.05 * body.fps) + found.turned
    # It ends facing along the course, as it would by any other means.
    off = np.angle(np.exp(1j * (course.headings[-1] - heading[-1])))
    heading += off * ease(1 - np.arange(len(along))[::-1] / min(1.5 * body.fps, len(along) - 1))
    rows = root_through(np.interp(along, gone, course.places), heading, body.past, body.fps, facing)
    ends = start + np.searchsorted(along, np.interp(course.leg_ends[:-1], course.easy, gone))
    body = body.moved(rows).resting(start + len(along) - 1 - body.frames(TIMING.blend), 1.5 * TIMING.blend)
    return None if _brushes_the_set(body, start, ground) else (body, [*ends.tolist(), body.now])


def _brushes_the_set(body: Timeline, start: int, ground: Ground) -> bool:
    """Real steps sway, and a plain stride keeps to the middle of a doorway. A hand may be carrying something."""
    frames, level = np.arange(start, body.now, 2), Level(ground, body.place_on(start))
    points, root = on_floor(body.points(frames)), body.root.at(frames)
    carried = points[:, HIPS].mean(axis=1) + body.who.size * ahead(root[:, 2]) * np.array(
        [[0.3 + 0.17j], [0.3 - 0.17j]]
    )
    under_way = np.minimum(abs(on_floor(root - root[0])), abs(on_floor(root - root[-1]))) > 0.5
    sides = (*points[:, WRISTS].T, *carried)
    return any((level.crowded_along(each, 0.13, steps=False) & under_way).any() for each in sides)


def turned_by_a_clip(body: Timeline, turn: float) -> Timeline | None:
    """On the spot, for somebody who stands still."""
    clips = [each for each in body.who.library.database.footwork if not each.goes and each.root[-1, 2] * turn > 0]
    if not clips or abs(turn) < PACING.least_clip_turn or body.last_strip.clip.kind != "loop":
        return None
    if body.last_strip.clip.manner or not body.is_standing or abs(np.diff(body.past, axis=0)).max() * body.fps > 0.05:
        return None
    clip = body.who.library.footwork(min(clips, key=lambda each: abs(each.root[-1, 2] - turn)), body.who.body)
    body, rate = body.ready(), PACING.found_rates[1]
    own = sampled(clip, clip.root[:, 2], np.arange(body.who.play_frames(clip, rate) + 1) / body.fps * rate)
    rows = np.tile(body.root.final, (len(own), 1))
    rows[:, 2] += blurred(np.pad(own / own[-1], 3, "edge"), 1)[3:-3] * turn
    rows[-1, 2] = body.heading + turn
    return _named(body.blended_to(clip, body.now, TIMING.blend, 0, rate), _way(turn)).moved(rows[1:]).resting()


def _features(body: Timeline) -> np.ndarray:
    frames = body.now + np.array([0, 0.1 * body.fps])
    places = body.who.body.pose(*Mix(body.strips, frames, body.fps).pose())[0]
    return features_of(body.who.body, places[:1], places[1:], abs(body.velocity))[0]


def _runs(graph: Graph, found: Found) -> Iterator[Run]:
    starts, ends = np.append(found.first, graph.start[found.steps[1:]]), graph.end[found.steps]
    for own in np.split(np.arange(len(starts)), np.flatnonzero(starts[1:] != ends[:-1]) + 1):
        last = found.steps[own[-1]]
        yield Run(graph.clip[last], starts[own[0]], ends[own[-1]], found.steered[own].sum(), graph.stops[last])


def _playing(body: Timeline, graph: Graph, run: Run, frame: int, rate: float, sets_off: bool) -> Timeline:
    library = body.who.library
    clip = library.footwork(library.database.footwork[run.clip], body.who.body)
    offset = float(run.start - graph.firsts[run.clip]) / (len(clip.hips) - 1) * clip.duration
    turn = graph.heading[run.end] - graph.heading[run.start]
    parts = ["start"] * sets_off + [f"turn {_way(turn)}"] * bool(abs(turn) > 0.5) + ["stop"] * bool(run.stops)
    return _named(body.blended_to(clip, frame, BLEND / RATE / max(rate, 1), offset, float(rate)), ", ".join(parts))


def _named(body: Timeline, what: str) -> Timeline:
    strip = replace(body.last_strip, label=f"{body.last_strip.clip.verb.capitalize()} {what}".strip())
    return replace(body, strips=(*body.strips[:-1], strip))


def _way(turn: float) -> str:
    return "left" if turn > 0 else "right"


def _at(values: np.ndarray, samples: np.ndarray) -> np.ndarray:
    first = int(samples[0])
    own = values[first : int(samples[-1]) + 2]
    return np.interp(samples - first, np.arange(len(own)), own)
