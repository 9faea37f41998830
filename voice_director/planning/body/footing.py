"""Feet planted on the ground, and what follows from that: the body's lean, its height and its head."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...maths.curves import ahead, ease, on_floor, rejoin, runs
from ...maths.filters import blurred
from ...maths.rotation import Z
from ...motion.clip import Clip
from ...motion.feet import LIFT, PITCH, ROLL, YAW, Y, balls_of
from ...motion.skeleton import Body
from ...plan.frame_buffer import FrameBuffer
from ...plan.plan import Strip
from ...plan.track import Track
from ...world.surfaces import Underfoot
from ..tuning import FOOTFALLS, KEY_TOLERANCE
from .footfalls import plant
from .knees import within_reach
from .leaning import lean_along
from .mixing import HEAD, HIPS, Mix, measures
from .player import size_of
from .striding import free_pose


@dataclass(frozen=True, eq=False)
class Footing:
    body: Body
    fps: float
    ground: Underfoot
    soles: FrameBuffer  # of both feet as they were planted, with their lift from the ground
    air: FrameBuffer  # whether each is off it
    under: FrameBuffer  # how high the ground is taken to be for each
    shown: FrameBuffer  # the soles in world space, once the knees are eased
    feet: tuple[Track, ...]
    elevation: Track
    sink: Track
    lean: Track
    head: Track

    @classmethod
    def standing(cls, body: Body, fps: float, ground: Underfoot, root: Track, strips: Sequence[Strip]) -> "Footing":
        """On the first frame."""
        first, z = np.array([0]), ground.height(on_floor(root.at(0)))
        soles, points = free_pose(Mix(strips, first, fps), root, first, np.zeros(1), fps, size_of(body))
        soles[..., [LIFT, ROLL]] = 0
        shown, under = soles.copy(), _under_soles(ground, soles, size_of(body))
        shown[..., LIFT] += under
        buffers = (FrameBuffer.starting(row) for row in (soles.ravel(), [0, 0], under[0], shown.ravel()))
        feet = tuple(Track.starting(row, apart=True) for row in _targets(body, shown)[0])
        tracks = (Track.starting(row) for row in ([z], [0], [0], points[0, HEAD] + z * Z))
        return cls(body, fps, ground, *buffers, feet, *tracks)  # type: ignore[call-arg, arg-type]

    def planted(self, root: Track, strips: Sequence[Strip], cut: int, rests_from: int) -> "Footing":
        """As it is up to the frame `cut`, and planted anew from there until the body rests. No keys are fitted."""
        fps, size, seen = self.fps, size_of(self.body), max(round(FOOTFALLS.remembered * self.fps), 1)
        frames = np.arange(cut - seen, max(rests_from, cut) + max(round(FOOTFALLS.settling * fps), 1))
        past, new, path = frames[: seen + 1], slice(seen + 1, None), root.at(frames)
        lean = lean_along(path, self.lean.at(past)[:, 0], fps)
        mix = Mix(strips, frames, fps)
        free, points = free_pose(mix, root, frames, lean, fps, size)
        old, old_air = self.soles.at(frames).reshape(-1, 2, 6), self.air.at(frames) > 0
        soles, air = plant(free, mix.swings(), mix.flies(), old, old_air, on_floor(path), seen, fps, size)

        under = _stepped(_under_soles(self.ground, soles, size), air, self.under.at(past))
        elevation = self._elevation(on_floor(path), past)
        points[..., 2] += elevation[:, None]
        raised = soles.copy()
        raised[..., LIFT] += under
        was_shown, sunk = self.shown.at(past).reshape(-1, 2, 6), self.sink.at(past)[:, 0]
        shown, sink = within_reach(self.body, points[:, HIPS], raised, air, was_shown, sunk, fps)

        targets = _targets(self.body, shown[new])
        tolerance = np.where(air[new, :, None], KEY_TOLERANCE.swinging_foot, KEY_TOLERANCE.planted_foot)
        height = self.elevation
        if not self.ground.is_flat:
            height = height.until(cut).sketched(elevation[new, None], KEY_TOLERANCE.height)
        return Footing(
            self.body,
            fps,
            self.ground,
            self.soles.continued(cut, soles[new].reshape(-1, 12)),
            self.air.continued(cut, air[new]),
            self.under.continued(cut, under[new]),
            self.shown.continued(cut, shown[new].reshape(-1, 12)),
            tuple(foot.until(cut).sketched(targets[:, f], tolerance[:, f]) for f, foot in enumerate(self.feet)),
            height,
            self.sink.until(cut).sketched(sink[new, None], KEY_TOLERANCE.height),
            self.lean.until(cut).sketched(lean[new, None], KEY_TOLERANCE.lean),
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

    def _elevation(self, path: np.ndarray, past: np.ndarray) -> np.ndarray:
        heights = self.ground.heights(path)
        if self.ground.is_flat:
            return heights
        was, smooth = self.elevation.at(past)[:, 0], blurred(heights, FOOTFALLS.rise * self.fps, "even")
        return np.concatenate([was[:-1], rejoin(smooth[len(past) - 1 :], was[-2:], 3 * FOOTFALLS.rise * self.fps)])


def _under_soles(ground: Underfoot, soles: np.ndarray, size: float) -> np.ndarray:
    """A foot that is half on a rug or a sill rests on that."""
    balls = on_floor(soles)
    if ground.is_flat:
        return ground.heights(balls)
    along = FOOTFALLS.instep * size * ahead(soles[..., YAW])
    return ground.heights(np.stack([balls + along / 2, balls, balls - 1.5 * along])).max(axis=0)


def _stepped(heights: np.ndarray, air: np.ndarray, past: np.ndarray) -> np.ndarray:
    """A swing goes from one print's height to the next's: up early, or down late, so as to clear the edge."""
    seen, heights = len(past) - 1, heights.copy()
    heights[: seen + 1] = past
    if not np.ptp(heights):
        return heights
    for foot in (0, 1):
        for start, end in runs(~air[:, foot]):
            if end > seen + 1:
                heights[max(start, seen) : end, foot] = heights[max(start, seen), foot]
        for start, end in runs(air[seen + 1 :, foot]):
            leaves, lands = seen + start, min(seen + 1 + end, len(air) - 1)
            share, rise = np.linspace(0, 1, lands - leaves + 1), heights[lands, foot] - heights[leaves, foot]
            heights[leaves : lands + 1, foot] = heights[leaves, foot] + rise * ease(1.6 * share - 0.6 * (rise < 0))
    return heights


def _targets(body: Body, soles: np.ndarray) -> np.ndarray:
    return np.concatenate([balls_of(body, soles), soles.take((PITCH, ROLL, YAW), axis=-1)], axis=-1)
