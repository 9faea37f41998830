"""Keeps heads and cameras up to date with what the actors are planned to do."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import compress, count, pairwise
from operator import attrgetter
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from ..camera.camera_crew import CameraCrew, Worked
from ..camera.coverage import coverage
from ..camera.obstacles import obstacles_among
from ..camera.rooms import Leaf
from ..camera.shot_notes import ShotNote, with_notes
from ..camera.tuning import MOVES
from ..plan.drawings import GRID, drawings_among
from ..plan.heights import storeys_of
from ..plan.plan import Performance, Shot
from ..plan.shot_setup import Cue, Setup
from ..world.scenery import Obstacle, Scenery
from . import assembly
from .body.player import FOREVER, frame_at
from .body.shifts import by_piece
from .gaze import Gazes
from .records.actor import Actor
from .records.looks import looks_of
from .scheduling.stage_state import StageState
from .tuning import TIMING

_FORESEEN = 4  # seconds before a change within which a step, a look or a camera may have made ready for it
_FAR = 15  # metres from where anybody goes, beyond which the set is in no camera's way


class _Covered(NamedTuple):
    crew: CameraCrew
    actors: dict[str, Actor]
    cuts: list[Setup]
    opens: int


class HeadsAndCameras:
    def __init__(self, scenery: Scenery) -> None:
        fps = scenery.fps
        self.crew, self._gazes, self._fps = CameraCrew(fps, scenery.aspect), Gazes(fps), fps
        self.until = 0  # the last frame that the cameras have been planned for
        self.opens = 0  # What comes before this frame only gets the actors into their places.
        self._shown_until = 0  # The take is at least this long, for a camera direction to show.
        self._cuts: list[Setup] = []  # of "cover this"
        self._covered: dict[str, tuple[float, ...]] = {}  # who was in them, and where each began
        self._obstacles: Sequence[Obstacle] = ()
        self._noted: dict[tuple[object, ...], tuple[object, Sequence[Worked]]] = {}  # shots that notes asked for
        self._is_covering = False
        self.as_covered: _Covered | None = None  # just after "cover this"
        self.earlier: _Covered | None = None  # the same, of the take before an edit

    def snapshot(self) -> "HeadsAndCameras":
        twin = copy(self)
        twin.crew, twin._gazes = self.crew.snapshot(), self._gazes.snapshot()
        return twin

    def last_frame(self, state: StageState) -> int:
        ends = [state.performance_ends, state.clock, *(handling.done for handling in state.props.latest)]
        ends += [max(actor.body.rests_from, actor.layers(state.horizon).end) for actor in state.actors.values()]
        return max(max(ends) + state.frame_at(TIMING.tail), self._shown_until)

    def performances(self, state: StageState, last_frame: int) -> dict[str, Performance]:
        gazes = self._gazes.tracks
        seeds = {name: crc32(f"{state.seed} {number}".encode()) for number, name in enumerate(state.actors)}
        return {
            actor.name: assembly.performance(
                actor, state.horizon, last_frame, state.written, gazes.get(actor.name), seeds[actor.name]
            )
            for actor in state.on_stage
        }

    def cue(self, on_stage: Sequence[Actor], frame: int, cues: Iterable[Cue]) -> None:
        for cue in cues:
            other = getattr(cue.act, "other", None) or nearest_to(on_stage, cue.subjects, frame, self._fps)
            self.crew.cue(frame, cue._replace(other=other))
            seconds = max(TIMING.shot, MOVES.seconds[getattr(cue.act, "pace", "normal")])
            self._shown_until = max(self._shown_until, frame + frame_at(seconds, self._fps))

    def update(self, state: StageState, changed_from: int | None, said: int | None, *, blocked: bool) -> None:
        """A line or a look given on the frame `said` turns only heads."""
        changes = [frame for frame in (changed_from, None if said is None else said + 1) if frame is not None]
        if not changes:
            return
        heads_from, last_frame, crew = min(changes), self.last_frame(state), self.crew
        everyone = state.actors.values()
        looks = [look for actor in everyone for look in looks_of(actor.played, heads_from - 1)]
        lines = assembly.lines(everyone)
        if not (self._is_covering and self.until):  # "Cover this" turns no head.
            self._gazes.update(heads_from, last_frame, self.performances(state, last_frame), lines, looks)
        # A point of view turns with the head, and a speaker may be in another room.
        if (crew.shots and crew.shots[-1].setup.angle == "view") or (crew.is_indoors and len(state.on_stage) > 1):
            changed_from = heads_from
        if changed_from is None and not crew.covers:
            return
        actors = self.performances(state, last_frame)
        if crew.covers:
            # An Action ends old gestures, and a newcomer has been standing there all along.
            cast = {name: tuple(actor.root.key_values[0]) for name, actor in actors.items()}
            spoken = [line for line in lines if line.actor not in state.unseen]
            since = 0 if blocked or cast != self._covered else min(heads_from, self.until)
            if self._is_covering and crew.reusable and self.earlier:
                self._cuts, since = self.earlier.cuts, max(min(crew.reusable[1], last_frame), 0)
            self._cuts = coverage(
                actors, assembly.beats(everyone), spoken, last_frame, self._fps, self._cuts, since, self.opens
            )
            self._covered = cast
        first, self.until = last_frame if changed_from is None else changed_from, last_frame
        drawings = drawings_among(each.motion.prop for each in state.props.latest)
        crew.grids = tuple(each for each in drawings if each.kind == GRID)
        obstacles, crew.leaves = _in_the_way(state, actors)
        crew.doings = (*assembly.beats(everyone), *lines) if obstacles and len(actors) > 1 else ()
        self._obstacles = obstacles
        crew.update(first, last_frame, actors, obstacles, blocked=blocked, coverage=self._cuts)
        if self._is_covering:
            self.as_covered = _Covered(crew.snapshot(), dict(state.actors), self._cuts, self.opens)
            self.earlier, self._is_covering = None, False

    def cover(self, state: StageState, cue: Cue) -> None:
        """For the next `update`. After an edit, the shots before it need not be worked out again."""
        self.crew.cue(0, cue)
        self._is_covering = True
        if (
            self.earlier
            and self.earlier.opens == self.opens
            and (cast := self.earlier.actors).keys() == state.actors.keys()
        ):
            same = min(actor.played.same_until(cast[name].played) for name, actor in state.actors.items())
            starts = (np.array_equal(a.body.root.at(0), cast[name].body.root.at(0)) for name, a in state.actors.items())
            self.crew.reusable = (self.earlier.crew, same - state.frame_at(_FORESEEN)) if all(starts) else None

    def with_notes(self, state: StageState, notes: Sequence[ShotNote]) -> tuple[tuple[Shot, ...], int]:
        """The shots, and the take's last frame."""
        crew, last_frame, known, used = self.crew, self.last_frame(state), self._noted, dict[tuple[object, ...], Any]()
        if not (notes and crew.shots):
            return crew.shots, last_frame

        def shoot(before: Sequence[Worked], what: Setup | Worked, last: int) -> Sequence[Worked]:
            # The shots that it stands in for are worked out anew whenever anything in them changes.
            start = what.start if isinstance(what, Setup) else what.shot.start
            first, end = (bisect_right(crew.shots, each, key=attrgetter("start")) for each in (start, last))
            under = (*crew.worked[max(first - 1, 0) : end], *(each.rows for each in before[-1:]))
            key = what if isinstance(what, Setup) else start, last, *map(id, under)
            if key not in known:
                actors = self.performances(state, max(last, last_frame))
                known[key] = under, crew.shot_of(before, what, last, actors, self._obstacles)
            used[key] = known[key]
            return known[key][1]

        worked, last_frame = with_notes(crew.worked, notes, last_frame, self._fps, shoot)
        known.clear()
        known.update(used)
        names = (f"Shot {number}" for number in count(1))
        shots = (
            e.shot if e.shot.name == name else replace(e.shot, name=name)
            for e, name in zip(worked, names, strict=False)
        )
        return tuple(shots), last_frame


def _in_the_way(state: StageState, actors: Mapping[str, Performance]) -> tuple[tuple[Obstacle, ...], list[Leaf]]:
    """What stays put, and the doors that do not. A chair counts where it was built."""
    placed, doors = tuple(obstacle for obstacle, _ in state.ground.placed), state.ground.doors
    if state.ground.is_bare:
        return placed, []
    swung = {
        name: each for name, each in by_piece(a.body.shifts for a in state.actors.values()).items() if name in doors
    }
    leaves = []
    for name, shifts in swung.items():
        door, changes = doors[name], [0, *((each.start + each.end) // 2 for each in shifts), FOREVER]
        for turn, span in zip([0, *(each.pose.turn for each in shifts)], pairwise(changes), strict=True):
            leaves.append(Leaf(Obstacle(name, door.outline(turn), door.thing.bounds[1, 2], base=door.z), *span))
    places = np.concatenate([actor.root.key_values[:, :2] for actor in actors.values()] or [np.zeros((1, 2))])
    low, high = (np.floor(places.min(axis=0) / _FAR) - 1) * _FAR, (np.ceil(places.max(axis=0) / _FAR) + 1) * _FAR
    bounds = state.ground.underfoot.bounds
    near = ((bounds[:, 1, :2] > low) & (bounds[:, 0, :2] < high)).all(axis=1)
    still = (*compress(state.ground.underfoot.things, near), *(d.thing for d in doors.values() if d.name not in swung))
    return (*placed, *obstacles_among(still, storeys_of(actors.values()))), leaves


def nearest_to(on_stage: Sequence[Actor], subjects: tuple[str, ...], frame: int, fps: float) -> str | None:
    """Over the next few seconds, since two who are about to meet may start far apart."""
    frames = np.linspace(frame, frame + frame_at(TIMING.meeting, fps), 5).astype(int)
    places = {a.name: np.column_stack([a.body.root.at(frames)[:, :2], a.body.heights.at(frames)]) for a in on_stage}
    here = places.get(subjects[0], 0)
    others = (name for name in places if name not in subjects)
    return min(others, key=lambda name: np.linalg.norm(places[name] - here, axis=1).mean(), default=None)
