"""Cuts a take as an editor would: a wide shot, shot and reverse on dialogue with reactions, and tracking on travel."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from operator import attrgetter

import numpy as np

from ..direction.acts import Attend, Perform, Size
from ..maths.curves import clamp, on_floor, runs
from ..maths.filters import smoothed
from ..plan.plan import Beat, Line, Performance
from ..plan.shot_setup import LONG, SIZES, Angle, Setup
from .tuning import CUTTING

_Span = tuple[int, int, Setup]


def coverage(
    actors: Mapping[str, Performance],
    beats: Sequence[Beat],
    lines: Sequence[Line],
    last_frame: int,
    fps: float,
    earlier: Sequence[Setup] = (),
    changed_from: int = 0,
    opens: int = 0,
) -> list[Setup]:
    """Each frame takes the shot that matters most there. Frames with none, and shots too brief, hold the one before.

    `lines` are by start. `earlier` is the coverage of a take that was the same before `changed_from`: what
    cannot have changed is kept.
    """
    floor, shortest = _Floor(actors, last_frame, fps), CUTTING.shortest * fps
    deeds = [beat for beat in beats if isinstance(beat.direction.act, Perform) or _is_a_written_look(beat)]
    # A shot is chosen for the whole of a walk, a deed or a line, so a change reaches back to where those began.
    felt = min(changed_from, last_frame) - round(2 * fps)
    timed: list[Beat | Line] = [*deeds, *lines]
    began = [floor.set_off(felt), *(each.start for each in timed if each.end + 2 * fps >= felt)]
    kept = bisect_right(earlier, min(began) - shortest - fps, key=attrgetter("start")) - 1
    cuts, first = (list(earlier[:kept]), earlier[kept].start) if kept > 0 else ([Setup(0)], 0)

    wanted: list[Setup | None] = [None] * (last_frame + 1 - first)
    opening = min([opens + round(CUTTING.opening * fps), *(max(line.start, opens + round(fps)) for line in lines[:1])])
    spans = (*_travel(floor, first), *_deeds(floor, deeds, first), *_dialogue(floor, lines, first))
    for start, end, shot in (*spans, (0, opening, Setup(0)), *_arrivals(floor, deeds)):
        if (start := max(start, first) - first) < (end := min(end, last_frame + 1) - first):
            wanted[start:end] = [shot] * (end - start)
    frame = 0
    for setup, run in groupby(wanted):
        start, frame = frame, frame + len(list(run))
        # Everyone who speaks is seen, however briefly.
        end = start + ceil(shortest / 2 if setup and setup.size < LONG and setup.angle != "two" else shortest)
        long_enough = end <= len(wanted) and all(each in (None, setup) for each in wanted[frame:end])
        if setup and long_enough and setup != replace(cuts[-1], start=0):
            cuts[len(cuts) - (cuts[-1].start == first + start) :] = [replace(setup, start=first + start)]
    return cuts


@dataclass(frozen=True)
class _Floor:
    """Where everyone is, and who is on the move."""

    actors: Mapping[str, Performance]
    last: int
    fps: float

    def travels(self, name: str, start: int, end: int) -> np.ndarray:
        """For each frame from `start` to `end`."""
        margin, root = max(round(self.fps), 1), self.actors[name].root
        frames = clamp(np.arange(start - margin, end + margin + 1), 0, self.last)
        speeds = abs(on_floor(root.at(frames + 1) - root.at(frames))) * self.fps
        return smoothed(speeds, self.fps)[margin:-margin] > CUTTING.travel

    def set_off(self, frame: int) -> int:
        """Since when somebody or other has been on the move. The frame itself, if nobody is."""
        while frame > 0:
            start = max(frame - round(CUTTING.look_back * self.fps), 0)
            if (still := np.flatnonzero(~np.any([self.travels(each, start, frame) for each in self.actors], 0))).size:
                return start + int(still[-1])
            frame = start
        return 0

    def apart(self, one: str, other: str, start: int, end: int) -> float:
        """The most that they are apart."""
        frames = np.arange(min(start, self.last), min(end, self.last) + 1)
        return float(abs(on_floor(self.actors[one].root.at(frames) - self.actors[other].root.at(frames))).max())

    def beside(self, name: str, start: int, end: int) -> str | None:
        gaps = {other: self.apart(name, other, start, end) for other in self.actors if other != name}
        return min((other for other in gaps if gaps[other] <= CUTTING.speaking), key=gaps.__getitem__, default=None)

    def face_to_face(self, one: str, other: str, frame: int) -> bool:
        roots = np.array([self.actors[name].root.at(min(frame, self.last)) for name in (one, other)])
        x, y, _ = roots[1] - roots[0]
        return bool((np.cos(np.arctan2(x, -y) + np.array([0, np.pi]) - roots[:, 2]) > np.cos(CUTTING.facing)).all())

    def stays(self, name: str, start: int, end: int) -> bool:
        return bool(self.travels(name, min(start, self.last), min(end, self.last)).mean() < 0.3)


def _travel(floor: _Floor, since: int) -> Iterator[_Span]:
    first = floor.set_off(since)
    travels = {name: floor.travels(name, first, floor.last) for name in floor.actors}
    for start, end in runs(np.any(list(travels.values()), axis=0)) if travels else ():
        movers = tuple(name for name in travels if travels[name][start:end].any())
        start, end = first + start, first + end
        together = all(floor.apart(movers[0], other, start, end) <= CUTTING.company for other in movers[1:])
        yield start, end, _shot("tracking", "long", movers) if together else Setup(0)


def _deeds(floor: _Floor, deeds: Sequence[Beat], since: int) -> Iterator[_Span]:
    """The longest come first, so that a brief one is not lost under them."""
    recent = (beat for beat in deeds if max(beat.end, beat.moment + 1) > since)
    for beat in sorted(recent, key=lambda beat: beat.start - beat.end):
        act = beat.direction.act
        paired = isinstance(act, Perform) and floor.actors[beat.actor].verb(act.verb).partner_clip
        # A beat includes the walk up to it, and a wave may go on through a walk.
        start, end = max(beat.start, beat.moment - round(floor.fps)), max(beat.end, beat.moment + 1)
        if paired and (other := floor.beside(beat.actor, beat.moment, beat.moment)):
            yield start, end, _shot("two", "medium long", tuple(sorted((beat.actor, other))))
        elif floor.stays(beat.actor, start, end):
            is_small = isinstance(act, Attend) or (beat.direction.written_on and _is_a_gesture(floor, beat))
            yield start, end, Setup(0) if paired else _shot("master", "medium" if is_small else "long", (beat.actor,))


def _arrivals(floor: _Floor, deeds: Sequence[Beat]) -> Iterator[_Span]:
    """A screenplay's scene stays with those who are in it, while somebody knocks and comes in."""
    for beat in (each for each in deeds if each.direction.written_on and isinstance(each.direction.act, Perform)):
        effect = floor.actors[beat.actor].verb(getattr(beat.direction.act, "verb", "")).effect
        if effect in ("enters", "knocks"):
            to_come = {each.actor for each in deeds if each.end > beat.start and _is_a_first_entrance(each, deeds)}
            there = tuple(name for name in floor.actors if name not in to_come | {beat.actor})
            if there and beat.actor in to_come:
                yield beat.start, beat.end if effect == "knocks" else beat.moment, _shot("master", "long", there)
                seen = round(CUTTING.shortest * floor.fps) + 1 if effect == "enters" else 0
                yield beat.moment, beat.moment + seen, _shot("master", "long", (beat.actor,))


def _is_a_first_entrance(beat: Beat, deeds: Sequence[Beat]) -> bool:
    own = (each for each in deeds if each.actor == beat.actor and each.direction.written_on)
    first = next((each for each in own if getattr(each.direction.act, "verb", "") != "knock"), None)
    return first is beat and getattr(beat.direction.act, "verb", "") == "enter"


def _is_a_written_look(beat: Beat) -> bool:
    return isinstance(beat.direction.act, Attend) and bool(beat.direction.written_on)


def _is_a_gesture(floor: _Floor, beat: Beat) -> bool:
    return floor.actors[beat.actor].verb(getattr(beat.direction.act, "verb", "")).kind == "gesture"


def _dialogue(floor: _Floor, lines: Sequence[Line], since: int) -> Iterator[_Span]:
    exchange, ended = 0, 0
    for line in lines:
        exchange, ended = exchange + 1 if line.start - ended < 2 * floor.fps else 1, line.end
        if line.end <= since or line.actor not in floor.actors:
            continue
        other = floor.beside(line.actor, line.start, line.end)
        if line.listener and line.listener in floor.actors and line.listener != other:
            is_near = floor.apart(line.actor, line.listener, line.start, line.end) <= CUTTING.speaking
            other = line.listener if is_near else None
        start = line.start - round(CUTTING.lead * floor.fps)
        if not floor.stays(line.actor, line.start, line.end):
            yield start, line.end, _shot("tracking", "medium", (line.actor,))
        elif other and floor.stays(other, line.start, line.end) and floor.face_to_face(line.actor, other, line.end):
            size: Size = "close" if exchange % CUTTING.wider_after > CUTTING.tighter_after else "medium close"
            over = replace(_shot("over", size, (line.actor,)), other=other)
            both = _shot("two", "medium", tuple(sorted((line.actor, other))))
            yield start, line.end, over if exchange % CUTTING.wider_after else both
        else:
            yield start, line.end, _shot("master", "medium close" if other else "medium", (line.actor,))
        if other and line.end - line.start > CUTTING.long_line * floor.fps and floor.stays(other, line.start, line.end):
            listening = (line.start + line.end) // 2
            yield listening, listening + round(CUTTING.reaction * floor.fps), _shot("master", "close", (other,))


def _shot(angle: Angle, size: Size, subjects: tuple[str, ...]) -> Setup:
    return Setup(0, angle, SIZES.index(size), subjects)
