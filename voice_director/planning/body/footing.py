"""Feet planted on the ground, and what follows from that: the body's lean, its height and its head."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...maths.curves import on_floor, placed, rejoin
from ...maths.rotation import Z
from ...motion.clip import Clip
from ...motion.feet import LIFT, PITCH, ROLL, YAW, Y, balls_of
from ...motion.skeleton import Body
from ...plan.frame_buffer import FrameBuffer
from ...plan.plan import Strip
from ...plan.track import Track
from ...world.underfoot import Underfoot
from ..tuning import FOOTFALLS, KEY_TOLERANCE, STEPS
from . import terrain
from .footfalls import plant
from .knees import within_reach
from .leaning import lean_along
from .mixing import HEAD, HIPS, Mix, measures
from .player import size_of
from .striding import free_pose
from .treads import onto_treads


@dataclass(frozen=True, eq=False)
class Footing:
    body: Body
    fps: float
    ground: Underfoot
    soles: FrameBuffer  # of both feet as they were planted, with their lift from the ground
    air: FrameBuffer  # whether each is off it
    lie: FrameBuffer  # what the ground adds to each
    shown: FrameBuffer  # the soles in world space, once the knees are eased
    feet: tuple[Track, ...]
    elevation: Track
    sink: Track
    lean: Track
    head: Track

    @classmethod
    def standing(
        cls, body: Body, fps: float, ground: Underfoot, root: Track, z: float, strips: Sequence[Strip]
    ) -> "Footing":
        """On the first frame, with the ground at `z`."""
        first, size, air = np.array([0]), size_of(body), np.zeros((1, 2), dtype=bool)
        soles, points = free_pose(Mix(strips, first, fps), root, first, np.zeros((1, 2)), fps, size)
        soles[..., [LIFT, ROLL]] = 0
        onto_treads(soles[..., :3], air, np.array([z]), ground, -1, size)
        lie = terrain.lie_of(ground, soles, air, np.array([z]), size)
        shown, z = terrain.laid(soles, lie), terrain.body_height(lie[..., -1], fps)[0]
        buffers = (FrameBuffer.starting(row.ravel()) for row in (soles, air, lie[..., :-1], shown))
        feet = tuple(Track.starting(row, apart=True) for row in _targets(body, shown)[0])
        tracks = (Track.starting(row) for row in ([z], [0], [0, 0], points[0, HEAD] + z * Z))
        return cls(body, fps, ground, *buffers, feet, *tracks)  # type: ignore[call-arg, arg-type]

    def planted(
        self, root: Track, heights: FrameBuffer, strips: Sequence[Strip], cut: int, rests_from: int
    ) -> "Footing":
        """As it is up to the frame `cut`, and planted anew from there until the body rests. No keys are fitted.

        `heights` are the ground's, under the root.
        """
        fps, size, seen = self.fps, size_of(self.body), max(round(FOOTFALLS.remembered * self.fps), 1)
        frames = np.arange(cut - seen, max(rests_from, cut) + max(round(FOOTFALLS.settling * fps), 1))
        past, new, path, near = frames[: seen + 1], slice(seen + 1, None), root.at(frames), heights.at(frames)[:, 0]
        mix, slopes = Mix(strips, frames, fps), self.ground.slopes(on_floor(path), near)
        lean = lean_along(path, slopes, self.lean.at(past), fps, 1 - mix.recorded())
        free, points = free_pose(mix, root, frames, lean, fps, size)
        old, old_air = self.soles.at(frames).reshape(-1, 2, 6), self.air.at(frames) > 0

        def move_prints(prints: np.ndarray, air: np.ndarray) -> None:
            onto_treads(prints, air, near, self.ground, seen, size)

        soles, air = plant(free, mix.swings(), mix.flies(), old, old_air, on_floor(path), seen, fps, size, move_prints)
        lie = terrain.lie_of(self.ground, soles, air, near, size)
        elevation = self._elevation(terrain.body_height(lie[..., -1], fps), past)
        lie = terrain.continued(lie, self.lie.at(past).reshape(len(past), 2, -1), air)
        points[..., 2] += elevation[:, None]
        was_shown, sunk = self.shown.at(past).reshape(len(past), 2, -1), self.sink.at(past)[:, 0]
        shown, sink = within_reach(self.body, points[:, HIPS], terrain.laid(soles, lie), air, was_shown, sunk, fps)

        targets = _targets(self.body, shown[new])
        if (borne := mix.borne())[0].any():
            share, own = borne[0][new, None, None], placed(borne[1], path[:, None])[new]
            own[..., YAW] += path[new, 2:]
            own[..., LIFT] += elevation[new, None]
            theirs = np.concatenate([balls_of(self.body, own), own[..., [PITCH, ROLL, YAW]]], axis=-1)
            targets, sink = targets + share * (theirs - targets), sink * (1 - borne[0])
        tolerance = np.where(air[new, :, None], KEY_TOLERANCE.swinging_foot, KEY_TOLERANCE.planted_foot)
        height = self.elevation
        if height.last > cut or np.ptp(elevation) > 1e-6:
            height = height.until(cut).sketched(elevation[new, None], KEY_TOLERANCE.height)
        return Footing(
            self.body,
            fps,
            self.ground,
            self.soles.continued(cut, soles[new].reshape(-1, 12)),
            self.air.continued(cut, air[new]),
            self.lie.continued(cut, lie[new].reshape(len(targets), -1)),
            self.shown.continued(cut, shown[new].reshape(len(targets), -1)),
            tuple(foot.until(cut).sketched(targets[:, f], tolerance[:, f]) for f, foot in enumerate(self.feet)),
            height,
            self.sink.until(cut).sketched(sink[new, None], KEY_TOLERANCE.height),
            self.lean.until(cut).sketched(lean[new], KEY_TOLERANCE.lean),
            self.head.continued(cut, points[new, HEAD] - sink[new, None] * Z),
        )

    def is_stepping(self, frame: int) -> bool:
        return bool(self.air.at(frame).any())

    def likest_moment(self, gait: Clip, frame: int, heading: float) -> float:
        """The time in a gait at which its feet are most like these on a frame."""
        spread = (np.diff(on_floor(self.soles.at(frame).reshape(2, 6))) * np.exp(-1j * heading)).imag
        unlike = abs(np.diff(measures(gait).soles[..., Y])[:, 0] - spread)
        unlike += (gait.contacts == (self.air.at(frame) > 0)).sum(axis=1)
        return float(unlike.argmin() / (len(unlike) - 1) * gait.duration)

    def _elevation(self, wanted: np.ndarray, past: np.ndarray) -> np.ndarray:
        was = self.elevation.at(past)[:, 0]
        return np.concatenate([was[:-1], rejoin(wanted[len(past) - 1 :], was[-2:], 3 * STEPS.rise * self.fps)])


def _targets(body: Body, soles: np.ndarray) -> np.ndarray:
    return np.concatenate(terrain.balls_and_angles(body, soles), axis=-1)
