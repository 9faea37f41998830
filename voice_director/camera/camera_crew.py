"""Camera directions and the actors' movements, turned into shots."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import takewhile, zip_longest
from operator import attrgetter
from typing import Any

import numpy as np

from ..direction.acts import Cover
from ..plan.drawings import Drawing
from ..plan.frame_buffer import FrameBuffer
from ..plan.plan import Beat, Line, Performance, Shot
from ..plan.shot_setup import Cue, Setup, among, setups_for
from ..plan.track import Track, keyed
from ..world.scenery import Obstacle
from . import rooms
from .camera_work import CameraWork
from .framing import AIM, EYE, SPREAD, Cast, bearings
from .lenses import spread_of
from .opening_side import Earlier, opening_azimuth
from .tuning import CUTTING, FRAMING, MOVES, ROOMS


@dataclass(frozen=True)
class Worked:
    """A shot, with what it takes to carry on from any of its frames."""

    shot: Shot
    azimuth: float
    rows: FrameBuffer
    fitting: Mapping[str, Any]  # what was changed in its setup, to shoot it in a room


class CameraCrew:
    """Keeps the shots up to date as a take grows. What has been seen is never changed."""

    def __init__(self, fps: float, aspect: float) -> None:
        self._fps, self._aspect = fps, aspect
        self._cues: dict[int, list[Cue]] = {}
        self._new_cues: list[int] = []
        self._setups = setups_for({})
        self.covers = False
        self.grids: tuple[Drawing, ...] = ()  # of chalk, which a master takes in
        self.doings: Sequence[Beat | Line] = ()  # which tell a master which room to be in
        self.leaves: Sequence[rooms.Leaf] = ()
        self.shots: tuple[Shot, ...] = ()
        self._worked: list[Worked] = []
        self.reusable: tuple[CameraCrew, int] | None = None  # as it covered a take that was the same until a frame

    def snapshot(self) -> "CameraCrew":
        """Every attribute is replaced, never changed in place."""
        return copy(self)

    @property
    def is_indoors(self) -> bool:
        return bool(self._worked and self._worked[-1].fitting)

    def cue(self, frame: int, cue: Cue) -> None:
        """Notes a direction that takes effect at `frame`. The next `update` acts on it."""
        if isinstance(cue.act, Cover):
            written = {at: [each for each in own if each.is_written] for at, own in self._cues.items()}
            self._cues, self.covers = {at: own for at, own in written.items() if own}, True
        else:
            self._cues = {**self._cues, frame: [*self._cues.get(frame, ()), cue]}
        self._new_cues = [*self._new_cues, frame]

    def update(
        self,
        changed_from: int,
        last_frame: int,
        actors: Mapping[str, Performance],
        obstacles: Sequence[Obstacle],
        *,
        blocked: bool,
        coverage: Sequence[Setup] = (),
    ) -> None:
        """Plans again from `changed_from`. If `blocked`, a shot that opens may be framed for all that follows.

        A crew that `covers` films the `coverage`, as changed by its cues, and may then change what has been seen.
        """
        changed_from = min([changed_from, *self._new_cues])
        if coverage:
            setups, blocked = among(coverage, self._cues, round(CUTTING.shortest * self._fps)), True
            changes = ((a, b) for a, b in zip_longest(setups, self._setups) if a is not b and a != b)
            changed_from = min([changed_from, *(setup.start for setup in next(changes, ()) if setup)])
            changed_from = self._reuse(setups) if self.reusable and not changed_from else changed_from
            self._setups, self._new_cues = setups, []
        elif self._new_cues:
            self._setups, self._new_cues = setups_for(self._cues), []
        if self.is_indoors and self.doings and self.shots[-1].start == changed_from - 1:
            changed_from -= 1  # It has shown only a still, and may be in the wrong room for what now begins.
        kept = self._worked[: bisect_left(self.shots, changed_from, key=attrgetter("start"))]
        running = bisect_right(self._setups, kept[-1].shot.start, key=attrgetter("start")) - 1 if kept else 0
        for index in range(running, len(self._setups)):
            setup = self._setups[index]
            if index + 1 < len(self._setups):
                last = self._setups[index + 1].start - 1
            else:
                last = max(last_frame, setup.start, *self._move_ends(setup))
            if kept and index == running:
                rest = rooms.resumed(setup, kept[-1].shot.start)
                kept[-1] = self._carry_on(kept[-1], rest, changed_from, last, actors, obstacles)
            else:
                kept.append(self._open(kept, setup, last, actors, obstacles, blocked))
            self._cut_where_forced(kept, setup, changed_from, last, actors, obstacles, blocked)
        self._worked, self.shots = kept, tuple(map(attrgetter("shot"), kept))

    @property
    def worked(self) -> Sequence[Worked]:
        return self._worked

    def shot_of(
        self,
        before: Sequence[Worked],
        what: Setup | Worked,
        last: int,
        actors: Mapping[str, Performance],
        obstacles: Sequence[Obstacle],
    ) -> list[Worked]:
        """A new shot, or one that goes on for longer. It is several where a wall forces a cut."""
        if isinstance(what, Setup):
            setup, since, own = what, what.start, self._open(before, what, last, actors, obstacles, blocked=True)
        else:
            setup, since = what.shot.setup, what.rows.last + 1
            own = self._carry_on(what, setup, since, last, actors, obstacles)
        self._cut_where_forced(kept := [*before, own], setup, since, last, actors, obstacles, blocked=True)
        return kept[len(before) :]

    def _reuse(self, setups: Sequence[Setup]) -> int:
        """Takes over the shots that cannot have changed. Returns the first frame of the others."""
        assert self.reusable
        (earlier, same_until), self.reusable = self.reusable, None
        shared = takewhile(
            lambda pair: pair[0] == pair[1] and pair[0].start < same_until, zip(setups, earlier._setups, strict=False)
        )
        start = max((each.start for each, _ in shared), default=0)
        self._worked = [each for each in earlier._worked if each.shot.start < start]
        self.shots = tuple(map(attrgetter("shot"), self._worked))
        return start

    def _cut_where_forced(
        self,
        kept: list[Worked],
        setup: Setup,
        since: int,
        last: int,
        actors: Mapping[str, Performance],
        obstacles: Sequence[Obstacle],
        blocked: bool,
    ) -> None:
        while cut := self._forced_cut(kept[-1], since, last, actors, obstacles):
            kept[-1] = self._carry_on(kept[-1], kept[-1].shot.setup, cut, cut - 1, actors, obstacles)
            kept.append(self._open(kept, rooms.resumed(setup, cut), last, actors, obstacles, blocked))

    def _forced_cut(
        self, worked: Worked, since: int, last: int, actors: Mapping[str, Performance], obstacles: Sequence[Obstacle]
    ) -> int | None:
        """The first frame from `since` at which a room's walls spoil a shot that is free to move elsewhere."""
        shot, shortest = worked.shot, round(ROOMS.shortest * self._fps)
        first, earliest = max(shot.start, since - 2 * shortest), max(shot.start + shortest, since)
        if not obstacles or earliest >= last or shot.setup.angle in ("placed", "view"):
            return None
        frames = np.arange(first, last + 1)
        cast = Cast.on(frames, actors)
        named = rooms.resumed(shot.setup, last).subjects
        heads, shot_as = cast.heads[:, cast.indices(named)], replace(shot.setup, **worked.fitting)
        wanted = np.ones(heads.shape[:2], dtype=bool) if named else rooms.busy(self.doings, cast.names, frames)
        wanted[0] |= since > shot.start  # It opened before this was known, so it may have somewhere better to go.
        walls = rooms.walls_between(heads, eyes := shot.location.at(frames), frames, obstacles, self.leaves)
        for index in rooms.spoiled(shot_as, heads, walls, wanted, eyes, obstacles, self._fps):
            around = heads.take([0, index, index + shortest], axis=0, mode="clip")
            if first + index < last and rooms.is_indoors(around.reshape(-1, 3), obstacles):
                return max(first + index, earliest)
        return None

    def _with_doors(self, obstacles: Sequence[Obstacle], frame: int) -> Sequence[Obstacle]:
        """As they stand for a shot that opens on a frame."""
        frame += round(ROOMS.shortest * self._fps)
        return (*obstacles, *(leaf.obstacle for leaf in self.leaves if leaf.start <= frame < leaf.end))

    def _move_ends(self, setup: Setup) -> list[int]:
        begun = [(zoom.frame, zoom.pace) for zoom in setup.zooms] + [(m.frame, m.move.pace) for m in setup.moves]
        return [frame + round(MOVES.seconds[pace] * self._fps) for frame, pace in begun]

    def _open(
        self,
        before: Sequence[Worked],
        setup: Setup,
        last: int,
        actors: Mapping[str, Performance],
        obstacles: Sequence[Obstacle],
        blocked: bool,
    ) -> Worked:
        start, still, obstacles = setup.start, obstacles, self._with_doors(obstacles, setup.start)
        cast = Cast.on(np.array([start, min(start + round(self._fps), last)]), actors)
        indoors = rooms.is_indoors(cast.heads[:, cast.indices(setup.subjects)].reshape(-1, 3), obstacles)
        fitting: dict[str, Any] = {}
        soon = start + round(ROOMS.lead * self._fps)
        if indoors and not setup.subjects and (present := rooms.where_it_happens(cast, self.doings, soon, obstacles)):
            fitting["subjects"] = present
        aimed = replace(setup, **fitting)
        foreseen = min(last, start + ROOMS.foresight * self._fps) if indoors else last
        # Indoors, the first moments are looked at closely: a doorway is passed in less than a second.
        frames = (start + (foreseen - start) * np.linspace(0, 1, 24) ** (1 + 0.7 * indoors)).astype(int)
        cast, first = Cast.on(frames, actors), int((frames <= start + ROOMS.shortest * self._fps).sum())
        azimuth = opening_azimuth(aimed, cast, obstacles, self._aspect, _establishing(before), indoors)

        def worked(changes: Mapping[str, Any]) -> Worked:
            shot_as = replace(setup, **changes)
            work = CameraWork(shot_as, azimuth, start, last, actors, obstacles, self._fps, self._aspect, self.grids)
            rows = work.rows(None, lock_off=blocked)
            location, rotation, lens = self._keyed(work.poses(rows), start, None)
            shot = Shot(f"Shot {len(before) + 1}", start, location, rotation, lens, setup)
            return Worked(shot, azimuth, FrameBuffer(start, rows), changes)

        def lost(each: Worked) -> float:
            opening = np.arange(start, min(start + round(ROOMS.shortest * self._fps), last) + 1, 2)
            heads = Cast.on(opening, actors).heads[:, cast.indices(aimed.subjects)]
            walls = rooms.walls_between(heads, each.shot.location.at(opening), opening, still, self.leaves)
            return float((walls == 1).all(axis=1).mean())

        opened = worked(
            fitting | (rooms.fitted(aimed, azimuth, cast, first, obstacles, self._aspect) if indoors else {})
        )
        if not obstacles or "marks" in opened.fitting or setup.angle in ("placed", "view", "top") or not lost(opened):
            return opened
        tripod = rooms.tripod_for(aimed, azimuth, cast, first, obstacles, self._aspect)
        return min(opened, worked(fitting | tripod), key=lost) if tripod else opened

    def _carry_on(
        self,
        worked: Worked,
        setup: Setup,
        changed_from: int,
        last: int,
        actors: Mapping[str, Performance],
        obstacles: Sequence[Obstacle],
    ) -> Worked:
        shot, first = worked.shot, min(changed_from - 1, last)
        if setup.angle == "panning":
            first = min(first, shot.location.last)  # An orbit goes on through frames that the take did not have yet.
        if first == last >= shot.location.last and setup == worked.shot.setup:
            return worked
        rows = worked.rows.until(first)
        tracks = [track.until(first) for track in (shot.location, shot.rotation, shot.lens)]
        if first < last:
            work = CameraWork(
                replace(setup, **worked.fitting),
                worked.azimuth,
                first,
                last,
                actors,
                self._with_doors(obstacles, shot.start),
                self._fps,
                self._aspect,
                self.grids,
            )
            added = work.rows(rows.at([first - 1, first]), lock_off=False)
            rows, tracks = rows.continued(first, added[1:]), self._keyed(work.poses(added), first, tracks)
        location, rotation, lens = tracks
        shot = Shot(shot.name, shot.start, location, rotation, lens, setup)
        return Worked(shot, worked.azimuth, rows, worked.fitting)

    def _keyed(self, poses: np.ndarray, first: int, tracks: list[Track] | None) -> list[Track]:
        """Location, rotation and lens. Any `tracks` end at `first`, the frame of the first pose, and are extended."""
        sight, spread = poses[:, AIM] - poses[:, EYE], poses[:, SPREAD, None]
        azimuth, elevation = bearings(sight)
        azimuth = np.unwrap(azimuth)
        if tracks:
            azimuth += 2 * np.pi * np.round((tracks[1].final[2] - azimuth[0]) / (2 * np.pi))
        lens = spread_of(spread, self._aspect)
        values = poses[:, EYE], np.column_stack([np.pi / 2 - elevation, 0 * azimuth, azimuth]), lens
        angle = FRAMING.key_error * 2 * spread
        tolerances = angle * np.linalg.norm(sight, axis=1, keepdims=True), angle, FRAMING.key_error * lens
        tracks = tracks or [Track.starting(value[0], first) for value in values]
        parts = zip(tracks, values, tolerances, strict=True)
        return keyed([track.sketched(value[1:], tolerance[1:]) for track, value, tolerance in parts])


def _establishing(before: Sequence[Worked]) -> Earlier | None:
    """Shots from above, or from on the line itself, say nothing about which side of it the audience is on."""
    for worked in reversed(before):
        if worked.shot.setup.angle not in ("top", "shoulder", "view"):
            shot = worked.shot
            return Earlier(worked.shot.setup, shot.location.final, float(shot.rotation.final[2]))
    return None
