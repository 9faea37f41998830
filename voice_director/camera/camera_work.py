"""One shot, worked over a run of frames. The camera takes its stand, zooms, moves, dodges, and is nudged after a face.

Each of those is joined to what it was doing on the run's first frame, so a change of plan never jolts the picture.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..maths import filters
from ..maths.curves import clamp, lengths
from ..plan.drawings import Drawing
from ..plan.plan import Performance
from ..plan.shot_setup import LONG, Setup, ZoomTo
from ..world.scenery import Obstacle
from . import damping, framing, moves, rooms
from .dodging import Dodger, dodged
from .framing import AIM, EYE, SPREAD, Cast, Composition
from .ideal_position import Stand
from .lenses import WIDEST_LENS, spread_of
from .tuning import FRAMING, MOVES

# A row of work: the pose before any zoom, the aim and spread after it, what moves add to the pose, the dodge, and the
# nudge to the aim and to the log of the spread.
STAND, LOOK, MOVE, DODGE, NUDGE = slice(0, 7), slice(7, 11), slice(11, 18), slice(18, 21), slice(21, 25)


class CameraWork:
    """Works a shot from frame `first` to `last`. It looks ahead at what the actors are now planned to do."""

    def __init__(
        self,
        setup: Setup,
        azimuth: float,
        first: int,
        last: int,
        actors: Mapping[str, Performance],
        obstacles: Sequence[Obstacle],
        fps: float,
        aspect: float,
        grids: Sequence[Drawing] = (),
    ) -> None:
        self.setup, self.first, self.obstacles, self.fps, self.aspect = setup, first, obstacles, fps, aspect
        margin = round(1.5 * fps)  # Smoothing needs frames on either side.
        frames = np.arange(first - margin, last + margin + 1)
        self.run = slice(margin, margin + last - first + 1)
        self.frames, self.cast = frames[self.run], Cast.on(frames, actors, grids)
        self.stand = Stand(setup, azimuth, frames, self.cast, obstacles, fps, aspect)
        if setup.angle == "placed" and obstacles:
            self.cast = rooms.in_sight(self.cast, self.stand.subjects, self.stand.tripod, obstacles, fps)
            self.stand = replace(self.stand, cast=self.cast)
        self.subjects, self.ground = self.stand.subjects, self.stand.ground[self.run]

    def rows(self, past: np.ndarray | None, *, lock_off: bool) -> np.ndarray:
        """A row for each frame. `past` ends with the row at `first`, unless the shot opens there.

        With `lock_off`, an opening shot takes one position for the whole run if there is one that serves.
        """

        def joined(values: np.ndarray, part: slice, seconds: float) -> np.ndarray:
            if past is None:
                return values
            return damping.joined(values, *_motion(past[:, part]), max(1, seconds * self.fps))

        rows, cast = np.zeros((len(self.frames), NUDGE.stop)), self.cast.at(self.run)
        rows[:, STAND] = self._stand(past, lock_off)
        rows[:, LOOK], watched, arrived = self._zoomed(rows[:, STAND], past)
        poses = self._aimed(rows[:, EYE], rows[:, LOOK])
        if self.setup.moves:
            kept = self._faces(cast, watched, poses) if self.stand.has_subject else None
            moved = moves.moved(poses, self.setup, self.frames, kept, self.ground, self.fps, self.aspect)
            rows[:, MOVE] = joined(moved - poses, MOVE, 0.4)
            poses = poses + rows[:, MOVE]
        if self.setup.angle not in ("top", "view", "placed") or (self.setup.angle == "placed" and self._leaves_mark):
            shown = watched & self.stand.has_subject
            dodger = Dodger(self.setup, cast, shown, self.ground, self.obstacles, self.fps, self.aspect)
            rows[:, DODGE] = joined(dodger.dodges(poses, None if past is None else past[-1, DODGE]), DODGE, 0.8)
            poses = dodged(poses, rows[:, DODGE], self.ground, self.aspect)
        if self.stand.has_subject:
            rows[:, NUDGE] = joined(self._nudge(poses, cast, watched, arrived), NUDGE, 0.15)
        return rows

    def poses(self, rows: np.ndarray) -> np.ndarray:
        poses = dodged(
            self._aimed(rows[:, EYE], rows[:, LOOK]) + rows[:, MOVE], rows[:, DODGE], self.ground, self.aspect
        )
        nudge = rows[:, NUDGE]
        poses[:, AIM] += nudge[:, :3]
        poses[:, SPREAD] *= np.exp(nudge[:, 3])
        if self.setup.angle == "top":  # Looking straight down, it slides instead of turning.
            poses[:, EYE] += nudge[:, :3]
        if self.setup.handheld:
            waves = np.sin(np.multiply.outer(self.frames / self.fps, MOVES.handheld_waves) + np.arange(9).reshape(3, 3))
            sway = (waves / np.sqrt(MOVES.handheld_waves)).sum(axis=-1) * MOVES.handheld
            poses[:, AIM] += sway * (lengths(poses[:, AIM] - poses[:, EYE]) * poses[:, SPREAD])[:, None]
        return moves.panned(poses, self.setup, self.frames, self.fps, self.aspect)

    @property
    def _leaves_mark(self) -> bool:
        return any(each.move.kind not in ("pan", "tilt") for each in self.setup.moves)

    def _stand(self, past: np.ndarray | None, lock_off: bool) -> np.ndarray:
        setup = self.setup
        picture = self.stand.picture(self.subjects, setup.size)
        ideal = self.stand.ideal(picture)[self.run]
        value, velocity = _motion(past[:, STAND]) if past is not None else (ideal[0], _motion(ideal[:2])[1])
        if setup.moving or not self.stand.has_subject:
            return damping.joined(ideal, value, velocity, max(1, (0.25 if setup.angle == "view" else 0.8) * self.fps))
        framed = self._judge(picture, self.subjects, setup.size, ideal, self.run)

        def serves(pose: np.ndarray) -> np.ndarray:
            good = framed(pose[None])
            if setup.angle in ("over", "placed"):  # Where these stand matters as much as what they show.
                slack = 0.2 if setup.angle == "over" else 0.02
                good &= lengths(ideal[:, EYE] - pose[EYE]) < slack
            return good

        if past is None and setup.size >= LONG:
            velocity = np.zeros(7)
            if lock_off and setup.angle not in ("over", "placed") and serves(whole := self._whole(picture)).all():
                value = whole
        elif past is None and abs(velocity).max() * self.fps < 0.25:
            velocity = np.zeros(7)
        stand = damping.held(ideal, value, velocity, serves, self.fps)
        if setup.angle == "placed":
            stand[:, EYE] = damping.joined(ideal[:, EYE], value[EYE], velocity[EYE], 0.5 * self.fps)
        return stand

    def _whole(self, picture: Composition) -> np.ndarray:
        """The one pose that takes in the whole run."""
        points, axes, spread = picture.points[self.run].reshape(1, -1, 3), self.stand.axes[:1], self.stand.spread
        aim = framing.middle(points, axes[:, 0])
        distance = Composition(aim, points, picture.span, self.aspect).distance(axes, spread)
        return self.stand.backed_off(aim, distance, spread)[0]

    def _judge(
        self, picture: Composition, subjects: list[int], size: int, ideal: np.ndarray, run: slice
    ) -> Callable[[np.ndarray], np.ndarray]:
        """Returns a test of the frames on which other poses are as good as the ideal ones."""
        heads = self.cast.crowns[run, subjects]
        best_x, best_y, best_half = framing.on_screen(heads, ideal, self.aspect)
        # In a narrow frame the head itself takes up most of the room.
        edge = np.maximum(0.9 - 0.5 * self.cast.skulls[subjects] / best_half / self.aspect, abs(best_x) + 0.1)

        def framed(poses: np.ndarray) -> np.ndarray:
            x, y, half = framing.on_screen(heads, poses, self.aspect)
            if size < LONG or self.setup.angle == "over" or (self.setup.angle == "placed" and self.setup.lens):
                placed = (abs(x - best_x) < 0.35) & (y - best_y < 0.15) & (y - best_y > -0.25) & (abs(x) < edge)
                return (placed & (abs(np.log(half / best_half)) < 0.14)).all(axis=1)
            readable = (half > 0.36 * picture.span) & (half < np.maximum(0.85 * picture.span, 1.15 * best_half))
            x, y, _ = framing.on_screen(picture.points[run], poses, self.aspect)
            return readable.all(axis=1) & (np.maximum(abs(x), abs(y)) < 0.94).all(axis=1)

        return framed

    def _zoomed(self, stand: np.ndarray, past: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The aim and spread; whom each frame is of, as (frames, actors); and whether the camera has got to them."""
        look, everyone = stand[:, 3:].copy(), np.arange(len(self.cast.heights))
        watched, arrived = np.zeros((len(stand), len(everyone)), dtype=bool), np.ones(len(stand), dtype=bool)
        watched[:, self.subjects] = True
        zooms = [zoom for zoom in self.setup.zooms if zoom.frame - self.first < len(stand) - 1]
        starts = [max(zoom.frame - self.first, 0) for zoom in zooms]
        for zoom, start, end in zip(zooms, starts, [*starts[1:], len(stand) - 1], strict=False):
            if start < end:
                before = look[: start + 1] if start or past is None else past[:, LOOK]
                look[start : end + 1] = self._zoom(zoom, stand, slice(start, end + 1), before)
                subjects = self._subjects_of(zoom)
                watched[start:], arrived[start:] = np.isin(everyone, subjects), True
                arrived[start : start + self._zoom_left(start, zoom)] = set(subjects) <= set(self.subjects)
        return look, watched, arrived

    def _zoom(self, zoom: ZoomTo, stand: np.ndarray, part: slice, before: np.ndarray) -> np.ndarray:
        """The aim and spread under a zoom, from where the camera stands."""
        run = slice(self.run.start + part.start, self.run.start + part.stop)
        eyes, subjects = stand[part, EYE], self._subjects_of(zoom)
        value, velocity = _motion(before)
        left = self._zoom_left(part.start, zoom)
        widest = spread_of(min(WIDEST_LENS, self.setup.lens or WIDEST_LENS), self.aspect)
        if min(zoom.size, self.setup.size) >= LONG or not self.stand.has_subject:
            ideal = stand[part, 3:].copy()
            ideal[:, 3] = np.minimum(ideal[:, 3] * FRAMING.fills[self.setup.size] / FRAMING.fills[zoom.size], widest)
            return damping.joined(ideal, value, velocity, left or 0.8 * self.fps)
        picture = self.stand.picture(subjects, zoom.size)
        seen = replace(picture, aim=picture.aim[run], points=picture.points[run])
        spread = seen.spread(self._aimed(eyes, np.column_stack([seen.aim, seen.aim[:, 0]]))[:, EYE])
        ideal = np.column_stack([seen.aim, np.minimum(filters.smoothed(spread, 0.6 * self.fps), widest)])
        if self.setup.moving:
            return damping.joined(ideal, value, velocity, left or 0.8 * self.fps)
        framed = self._judge(picture, subjects, zoom.size, self._aimed(eyes, ideal), run)

        def serves(look: np.ndarray) -> np.ndarray:
            return framed(self._aimed(eyes, np.broadcast_to(look, ideal.shape)))

        return damping.held(ideal, value, velocity, serves, self.fps, moving_for=left)

    def _zoom_left(self, index: int, zoom: ZoomTo) -> int:
        """Frames from that index of the run until the zoom is done."""
        left = zoom.frame + round(MOVES.seconds[zoom.pace] * self.fps) - self.first - index
        return max(left, round(self.fps / 2)) if left > 0 else 0

    def _subjects_of(self, zoom: ZoomTo) -> list[int]:
        own = self.setup.moving or min(zoom.size, self.setup.size) >= LONG
        return self.subjects if own else self.cast.indices(zoom.subjects)

    def _aimed(self, eyes: np.ndarray, look: np.ndarray) -> np.ndarray:
        """Poses from eyes and looks. An overhead camera slides instead of tilting."""
        poses = np.hstack([eyes, look])
        if self.setup.angle == "top":
            poses[:, :2] = look[:, :2]
        return poses

    def _faces(self, cast: Cast, watched: np.ndarray, poses: np.ndarray) -> np.ndarray:
        """The points that must be in each frame. Those of anyone not watched there repeat those of one who is."""
        everyone, right = np.arange(len(cast.heights)), framing.axes_looking(poses[:, AIM] - poses[:, EYE])[:, 0]
        tightest = min([self.setup.size, *(zoom.size for zoom in self.setup.zooms)])
        if (watched == watched[0]).all() and watched[0].any():
            return framing.faces(cast, everyone[watched[0]].tolist(), right, tightest)
        points = framing.faces(cast, everyone.tolist(), right, tightest).reshape(len(poses), -1, len(everyone), 3)
        whose = np.where(watched, everyone, watched.argmax(axis=1)[:, None])
        return np.take_along_axis(points, whose[:, None, :, None], axis=2).reshape(len(poses), -1, 3)

    def _nudge(self, poses: np.ndarray, cast: Cast, watched: np.ndarray, arrived: np.ndarray) -> np.ndarray:
        """A quick pan or tilt after whatever is too sudden for the damping, and a wider lens if that is not enough."""
        sight, points = poses[:, AIM] - poses[:, EYE], self._faces(cast, watched, poses)
        nudge, poses = np.zeros((len(poses), 4)), poses.copy()
        places = framing.on_screen(points, poses, self.aspect)[:2]
        if max(abs(place).max() for place in places) <= 0.9:
            return nudge
        axes, distance = framing.axes_looking(sight), lengths(sight)
        for axis, (place, scale) in enumerate(zip(places, (self.aspect, 1), strict=True)):
            beyond = clamp(np.column_stack([place.max(axis=1), -place.min(axis=1)]) - 0.9, 0, 4) * arrived[:, None]
            if beyond.any():
                shift = filters.envelope(beyond, 0.15 * self.fps) @ (1, -1) * distance * poses[:, SPREAD] * scale
                nudge[:, :3] += axes[:, axis] * shift[:, None]
        if nudge.any() and not (self.setup.angle == "placed" and self.setup.lens):
            poses[:, AIM] += nudge[:, :3]
            reach = abs(np.hstack(framing.on_screen(points, poses, self.aspect)[:2])).max(axis=1)
            most = np.maximum(spread_of(WIDEST_LENS, self.aspect) / poses[:, SPREAD], 1)
            wider = np.log(clamp(reach * arrived / 0.97, 1, most))
            nudge[:, 3] = filters.envelope(wider, 0.6 * self.fps)
        return nudge


def _motion(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last row, and how fast it was changing."""
    return rows[-1], rows[-1] - rows[-2:][0]
