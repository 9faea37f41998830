"""Where each kind of shot would ideally have its camera on each frame, if nothing were in the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..maths import filters
from ..maths.curves import clamp, lengths, on_floor
from ..plan.shot_setup import LONG, Setup
from ..world.clearance import CLEARANCE
from ..world.scenery import Obstacle
from . import framing, sightlines
from .framing import AIM, UP, Cast, Composition
from .lenses import WIDEST_LENS, lens_for, spread_of
from .tuning import FRAMING, MOVES

# Degrees above the aim, in a tighter shot and in a long one. The higher ones show the floor and see past furniture.
_ELEVATIONS = {"top": (90, 90), "shoulder": (3, 12), "master": (3, 14), "panning": (3, 17)}
_ASKED_ELEVATIONS = {"low": (-18, -18), "high": (22, 35)}


@dataclass(frozen=True)
class Stand:
    setup: Setup
    opening: float  # the azimuth
    frames: np.ndarray
    cast: Cast
    obstacles: Sequence[Obstacle]
    fps: float
    aspect: float

    @cached_property
    def subjects(self) -> list[int]:
        return self.cast.indices(self.setup.subjects)[: 1 if self.setup.angle in ("shoulder", "view") else None]

    @cached_property
    def ground(self) -> np.ndarray:
        return self.cast.ground(self.subjects)

    @property
    def has_subject(self) -> bool:
        """Whether the picture is of somebody, rather than of whatever lies in a given direction."""
        marks = self.setup.marks
        return self.setup.angle != "view" and (len(marks) < 2 or marks[0] == marks[1])

    @cached_property
    def spread(self) -> float:
        return float(spread_of(lens_for(self.setup), self.aspect))

    @cached_property
    def axes(self) -> np.ndarray:
        setup, cast, subject = self.setup, self.cast, self.subjects[0]
        if setup.angle == "placed":
            return framing.axes_looking(cast.faces[:, self.subjects].mean(axis=1) - self.tripod)
        azimuth = np.full(len(self.frames), self.opening)
        if setup.angle == "panning":
            azimuth += MOVES.orbits[setup.pace] * (self.frames - setup.start) / self.fps
        elif setup.angle == "shoulder":
            azimuth = (
                filters.smoothed(cast.headings[:, subject], 1.2 * self.fps) + FRAMING.behind + np.pi * setup.opposite
            )
        elif self._other is not None:
            line, apart = self._line
            azimuth = filters.smoothed(np.unwrap(np.arctan2(line[:, 0], -line[:, 1])), 1.2 * self.fps)
            azimuth += np.sign(self.opening) * np.arcsin(np.minimum(self._clearance / apart, 0.8))
        usual = _ELEVATIONS.get(setup.angle, (3, 9))
        degrees = usual if setup.angle == "top" else _ASKED_ELEVATIONS.get(setup.height or "", usual)
        return framing.axes_from(azimuth, np.full(len(azimuth), np.radians(degrees[setup.size >= LONG])))

    def picture(self, subjects: list[int], size: int, covered: np.ndarray | None = None) -> Composition:
        return framing.compose(self.cast, subjects, self.setup, size, self.axes, self.aspect, self.fps, covered)

    def ideal(self, picture: Composition) -> np.ndarray:
        if self.setup.insert:
            return np.tile([*self.setup.marks[0], *self.setup.marks[1], self.spread], (len(self.frames), 1))
        if self.setup.angle == "view":
            return self._through_the_eyes()
        if self.setup.angle == "placed":
            return self._placed(picture)
        if self._other is not None:
            return self._over_the_shoulder(picture, self._other)
        distance = filters.envelope(picture.distance(self.axes, self.spread), 0.7 * self.fps)
        return self.backed_off(picture.aim, np.maximum(distance, FRAMING.nearest), self.spread)

    def backed_off(self, aim: np.ndarray, distance: np.ndarray, spread: float | np.ndarray) -> np.ndarray:
        """Poses from the first frame on, at the height that was asked for as far as the floor allows."""
        axes = self.axes[: len(aim)]
        eyes = aim - distance[:, None] * axes[:, 2]
        if self.setup.angle == "top":
            standing = (
                o.height for o in sightlines.solids(self.obstacles) if o.base < self.ground.max() + CLEARANCE.overhead
            )
            eyes[:, 2] = np.maximum(eyes[:, 2], max(standing, default=self.ground.max()) + 0.5)
            if self.setup.height == "low" and (ceiling := self._ceiling) < eyes[:, 2].max() + 0.1:
                eyes[:, 2] = np.minimum(eyes[:, 2], ceiling - 0.1)
                wider = spread * distance / np.maximum(eyes[:, 2] - aim[:, 2], 0.1)
                spread = np.minimum(wider, spread_of(WIDEST_LENS, self.aspect))
        elif self.setup.height == "eye":
            eyes[:, 2] = filters.smoothed(self.cast.faces[:, self.subjects, 2].mean(axis=1), self.fps)[: len(aim)]
        eyes[:, 2] = np.maximum(eyes[:, 2], self.ground[: len(aim)] + FRAMING.lowest)
        return np.column_stack([eyes, aim, np.broadcast_to(spread, len(aim))])

    @cached_property
    def _ceiling(self) -> float:
        """The z of the highest that is over the subject: any lower is a lamp or a lintel."""
        found = sightlines.ceilings(self.cast.feet[:, self.subjects[0], :2], self.ground.max(), self.obstacles)
        return float(max(found[np.isfinite(found)], default=np.inf))

    @cached_property
    def _other(self) -> int | None:
        over = self.setup.angle == "over" and self.setup.other in self.cast.names
        return self.cast.names.index(self.setup.other) if over else None

    @cached_property
    def _line(self) -> tuple[np.ndarray, np.ndarray]:
        """From the subject's face to that of whoever is in the foreground, and its length over the floor."""
        line = filters.smoothed(self.cast.faces[:, self._other] - self.cast.faces[:, self.subjects[0]], 0.6 * self.fps)
        return line, np.maximum(np.hypot(line[:, 0], line[:, 1]), 0.3)

    @cached_property
    def _clearance(self) -> float:
        """How far the sight of the face passes from the middle of the head in the foreground."""
        width = framing.span_of(self.cast, self.subjects, self.setup, self.setup.size, self.aspect) * self.aspect
        least = (2.1 if self.setup.height == "low" else 1.45) * self.cast.skulls[self._other]
        return float(clamp(0.28 * width, least, max(least, 0.6)))

    def _over_the_shoulder(self, picture: Composition, other: int) -> np.ndarray:
        (line, apart), right, span = self._line, self.axes[:, 0], picture.span
        behind = 0.8 if self.setup.lens else clamp(1.3 * apart, 1.5, 3)
        distance = np.maximum(span / 2 / self.spread * (1 if self.setup.lens else 0.8), apart + behind)
        # The picture is shared between the two, but the face keeps its place in it if there is no room for both.
        beside = (line * right).sum(axis=1) * distance / (distance - apart)
        room = max(0.4 * span * self.aspect - 0.65 * self.cast.skulls[self.subjects[0]], 0)
        shift = clamp(0.38 * beside, -room, room)
        spread = self.spread if self.setup.lens else span / 2 / distance
        poses = self.backed_off(picture.aim, distance, spread)
        poses[:, AIM] += shift[:, None] * right
        if not self.setup.height:
            level = filters.smoothed(self.cast.faces[:, other, 2], self.fps)
            level += clamp(line[:, 2] / apart, -0.2, 0.2) * (distance - apart)
            poses[:, 2] = np.maximum(level, self.ground + FRAMING.lowest)
        return poses

    @cached_property
    def tripod(self) -> np.ndarray:
        """Over the mark, or just outside whatever stands there."""
        *place, ground = self._mark(0)
        stature = self.cast.heights[self.subjects].max()
        height = sightlines.tripod_heights(np.array([place]), ground, self.setup.height, stature, self.obstacles)[0]
        solids = (o.outline for o in sightlines.solids(self.obstacles) if o.base < height < o.height + 0.1)
        grown = np.array([sightlines.grown(each, 0.15) for each in solids], dtype=object)
        if shapely.contains_xy(grown, *place).any():
            solid = shapely.union_all(grown)
            place = shapely.shortest_line(solid.buffer(0.1).boundary, shapely.Point(place)).coords[0]
        return np.array([*place, height])

    def _mark(self, index: int) -> np.ndarray:
        """One with no z is on the subject's ground."""
        return np.array([*self.setup.marks[index], self.ground[0]][:3])

    def _placed(self, picture: Composition) -> np.ndarray:
        eyes = np.tile(self.tripod, (len(self.frames), 1))
        # It rises to let an actor pass under it.
        near = abs(on_floor(self.cast.heads - self.tripod)) < 0.45
        lift = ((self.cast.crowns[..., 2] + 0.3 - self.tripod[2]).clip(0) * near).max(axis=1)
        eyes[:, 2] += filters.envelope(lift, 0.8 * self.fps)
        spread = np.full(len(eyes), self.spread)
        if not self.has_subject:
            aim = self._mark(1) + 0.5 * self.cast.heights.max() * UP
            return np.column_stack([eyes, np.broadcast_to(aim, eyes.shape), spread])
        if not self.setup.lens:
            spread = np.minimum(picture.spread(eyes), spread_of(WIDEST_LENS, self.aspect))
            spread = np.exp(filters.smoothed(np.log(spread), 0.6 * self.fps))
        covered = 2 * spread * lengths(picture.aim - eyes)
        return np.column_stack([eyes, self.picture(self.subjects, self.setup.size, covered).aim, spread])

    def _through_the_eyes(self) -> np.ndarray:
        cast, subject = self.cast, self.subjects[0]
        face, heading = cast.faces[:, subject], cast.headings[:, subject]
        turn, dip = np.zeros(len(face)), np.full(len(face), 0.08)
        attention = [(cast.gazes[:, subject, :3], cast.gazes[:, subject, 3], np.inf)]
        if self.setup.other in cast.names:  # Eyes go to somebody who is more or less in front of them.
            attention.insert(0, (cast.faces[:, cast.names.index(self.setup.other)] - 0.1 * UP, 1 + turn, 1.2))
        for target, weight, widest in attention:
            azimuth, below = framing.bearings(target - face)
            aside = (azimuth - heading) % (2 * np.pi) - np.pi
            weight = weight * clamp((widest - abs(aside)) / 0.4, 0, 1)
            turn, dip = turn + weight * (aside.clip(-1.3, 1.3) - turn), dip + weight * (below.clip(-1, 1) - dip)
        azimuth, dip = filters.smoothed(np.column_stack([heading + turn + np.pi, dip]), 0.5 * self.fps).T
        ahead, steady = framing.axes_from(azimuth, dip)[:, 2], filters.smoothed(face, 0.45 * self.fps)
        # The lens stays in front of the face, however that bobs and lunges.
        lead = filters.envelope(((face - steady) * ahead).sum(axis=1).clip(0), 0.45 * self.fps)
        eyes = steady + (lead + 0.8 * cast.skulls[subject])[:, None] * ahead
        return np.column_stack([eyes, eyes + 3 * ahead, np.full(len(eyes), self.spread)])
