"""Cuts a take as an editor would: a wide shot, shot and reverse on dialogue, and tracking on travel."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..direction.acts import Perform, Size
from .filters import smoothed
from .orders import PAIRED
from .plan import Beat, Line, Performance
from .setups import SIZES, Angle, Setup

OPENING_SECONDS = 2.0
SHORTEST_SECONDS = 1.4
_LEAD_SECONDS = 0.25  # A cut comes just before the first word.
_SPEAKING_DISTANCE = 3.5  # metres
_COMPANY_DISTANCE = 5.0
_FACING = np.cos(np.radians(60))
_TRAVEL_SPEED = 0.4  # metres a second
_TIGHTER_AFTER = 4  # lines of one exchange

_Span = tuple[int, int, Setup]


def coverage(
    actors: Mapping[str, Performance], beats: Sequence[Beat], lines: Sequence[Line], last_frame: int, fps: float
) -> list[Setup]:
    """Each frame takes the shot that matters most there. Frames with none, and shots too brief, hold the one before."""
    floor = _Floor(actors, last_frame, fps)
    wanted: list[Setup | None] = [None] * (last_frame + 1)
    opening = min([round(OPENING_SECONDS * fps), *(max(line.start, round(fps)) for line in lines)])
    for start, end, shot in (*_travel(floor), *_deeds(floor, beats), *_dialogue(floor, lines), (0, opening, Setup(0))):
        start, end = max(start, 0), min(end, last_frame + 1)
        wanted[start:end] = [shot] * (end - start)
    cuts, frame, shortest = [Setup(0)], 0, SHORTEST_SECONDS * fps
    for setup, run in groupby(wanted):
        start, frame = frame, frame + len(list(run))
        held = next((at for at in range(frame, last_frame + 1) if wanted[at] not in (None, setup)), last_frame + 1)
        # Everyone who speaks is seen, however briefly.
        long_enough = held - start >= (shortest / 2 if setup and setup.angle == "over" else shortest)
        if setup and long_enough and setup != replace(cuts[-1], start=0):
            cuts.append(replace(setup, start=start))
    return cuts


class _Floor:
    """Where everyone is, and who is on the move, on every frame."""

    def __init__(self, actors: Mapping[str, Performance], last_frame: int, fps: float) -> None:
        frames = np.arange(last_frame + 2)
        self.fps, self.last = fps, last_frame
        self.places = {name: actor.root.at(frames)[:, :2] for name, actor in actors.items()}
        self.headings = {name: actor.root.at(frames)[:, 2] for name, actor in actors.items()}
        self.travels = {
            name: smoothed(np.linalg.norm(np.diff(places, axis=0), axis=1), fps) * fps > _TRAVEL_SPEED
            for name, places in self.places.items()
        }

    def apart(self, one: str, other: str, start: int, end: int) -> float:
        """The most that they are apart."""
        run = slice(min(start, self.last), min(end, self.last) + 1)
        return float(np.linalg.norm(self.places[one][run] - self.places[other][run], axis=1).max())

    def beside(self, name: str, start: int, end: int) -> str | None:
        gaps = {other: self.apart(name, other, start, end) for other in self.places if other != name}
        return min((other for other in gaps if gaps[other] <= _SPEAKING_DISTANCE), key=gaps.__getitem__, default=None)

    def face_to_face(self, one: str, other: str, frame: int) -> bool:
        frame = min(frame, self.last)
        x, y = self.places[other][frame] - self.places[one][frame]
        bearings = np.arctan2(x, -y) + np.array([0, np.pi])
        return bool((np.cos(bearings - [self.headings[name][frame] for name in (one, other)]) > _FACING).all())

    def stays(self, name: str, start: int, end: int) -> bool:
        return bool(self.travels[name][min(start, self.last) : end + 1].mean() < 0.3)


def _travel(floor: _Floor) -> Iterator[_Span]:
    frame = 0
    for moving, run in groupby(zip(*floor.travels.values(), strict=True), key=any):
        start, frame = frame, frame + len(list(run))
        movers = tuple(name for name, travels in floor.travels.items() if travels[start:frame].any())
        if moving:
            together = all(floor.apart(movers[0], other, start, frame) <= _COMPANY_DISTANCE for other in movers)
            yield start, frame, _shot("tracking", "long", movers) if together else Setup(0)


def _deeds(floor: _Floor, beats: Sequence[Beat]) -> Iterator[_Span]:
    """The longest come first, so that a brief one is not lost under them."""
    for beat in sorted(beats, key=lambda beat: beat.start - beat.end):
        act, moment = beat.direction.act, round(floor.fps)
        if isinstance(act, Perform):
            # A beat includes the walk up to it, and a wave may go on through a walk.
            start, end = max(beat.start, beat.moment - moment), max(beat.end, beat.moment + 1)
            other = floor.beside(beat.actor, beat.moment, beat.moment)
            if act.verb in PAIRED and other:
                yield start, end, _shot("two", "medium long", tuple(sorted((beat.actor, other))))
            elif floor.stays(beat.actor, start, end):
                yield start, end, Setup(0) if act.verb in PAIRED else _shot("master", "long", (beat.actor,))


def _dialogue(floor: _Floor, lines: Sequence[Line]) -> Iterator[_Span]:
    exchange, ended = 0, 0
    for line in sorted(lines, key=lambda line: line.start):
        exchange, ended = exchange + 1 if line.start - ended < 2 * floor.fps else 1, line.end
        other = floor.beside(line.actor, line.start, line.end)
        start = line.start - round(_LEAD_SECONDS * floor.fps)
        if not floor.stays(line.actor, line.start, line.end):
            yield start, line.end, _shot("tracking", "medium", (line.actor,))
        elif other and floor.stays(other, line.start, line.end) and floor.face_to_face(line.actor, other, line.end):
            size: Size = "close" if exchange > _TIGHTER_AFTER else "medium close"
            yield start, line.end, replace(_shot("over", size, (line.actor,)), other=other)
        else:
            yield start, line.end, _shot("master", "medium close" if other else "medium", (line.actor,))


def _shot(angle: Angle, size: Size, subjects: tuple[str, ...]) -> Setup:
    return Setup(0, angle, SIZES.index(size), subjects)
