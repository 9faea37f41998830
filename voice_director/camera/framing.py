"""Composition: what has to be in the picture at each size, and where that puts the camera.

A pose is seven numbers: the eye, the point that it aims at, and the spread (the tangent of half the vertical view).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..maths.curves import clamp, lengths, slope
from ..maths.filters import smoothed
from ..motion.skeleton import INDEX, MANNEQUIN
from ..plan.drawings import Drawing
from ..plan.plan import Performance
from ..plan.shot_setup import LONG, Setup
from .tuning import FOLLOWING, FRAMING

EYE, AIM, SPREAD = slice(0, 3), slice(3, 6), 6
UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Cast:
    """Everyone on a run of frames. Arrays are (frames, actors, ...) or (actors,)."""

    names: tuple[str, ...]
    feet: np.ndarray  # on the ground
    headings: np.ndarray
    heads: np.ndarray  # the base of the skull
    gazes: np.ndarray  # x, y, z of what each looks at, and how much
    heights: np.ndarray
    skulls: np.ndarray  # from there to the crown
    grids: tuple[Drawing, ...]  # of chalk
    drawn: np.ndarray  # (frames, grids): from 0 to 1

    @classmethod
    def on(cls, frames: np.ndarray, actors: Mapping[str, Performance], grids: Sequence[Drawing] = ()) -> "Cast":
        """An empty stage is framed as if the mannequin stood at the origin."""
        bodies = [actor.body for actor in actors.values()] or [MANNEQUIN]
        roots, heads = np.zeros((2, len(frames), len(bodies), 3))
        heads[:] = MANNEQUIN.rest[INDEX["Head"]]
        gazes, grounds = np.zeros((len(frames), len(bodies), 4)), np.zeros((len(frames), len(bodies), 1))
        for index, actor in enumerate(actors.values()):
            gazes[:, index] = actor.gaze.at(frames) if actor.gaze else 0
            shown = _shown(frames, actor.away)
            roots[:, index], heads[:, index] = actor.root.at(shown), actor.head.at(shown)
            grounds[:, index] = actor.elevation.at(shown)
        heights = np.array([body.height for body in bodies])
        skulls = np.maximum(heights - [body.rest[INDEX["Head"], 2] for body in bodies], 0.1 * heights)
        # A head that leans out over the feet tips the same way.
        heads[..., :2] += 0.15 * (heads - roots)[..., :2]
        drawn = np.array([grid.size.at(frames)[:, 0] for grid in grids]).reshape(len(grids), len(frames)).T
        feet = roots * (1, 1, 0) + grounds * UP
        return cls(tuple(actors), feet, roots[..., 2], heads, gazes, heights, skulls, tuple(grids), drawn)

    def at(self, frames: np.ndarray | slice) -> "Cast":
        """On some of its frames, by index."""
        feet, headings, heads, gazes = (each[frames] for each in (self.feet, self.headings, self.heads, self.gazes))
        return replace(self, feet=feet, headings=headings, heads=heads, gazes=gazes, drawn=self.drawn[frames])

    @cached_property
    def faces(self) -> np.ndarray:
        return self.heads + 0.45 * self.skulls[:, None] * UP

    @cached_property
    def crowns(self) -> np.ndarray:
        return self.heads + self.skulls[:, None] * UP

    def ground(self, subjects: list[int]) -> np.ndarray:
        """On each frame, the z at which the lowest of them stands."""
        return self.feet[:, subjects, 2].min(axis=1)

    def indices(self, names: tuple[str, ...]) -> list[int]:
        return [self.names.index(name) for name in names if name in self.names] or list(range(len(self.heights)))


def _shown(frames: np.ndarray, away: Sequence[tuple[int, int, int]]) -> np.ndarray:
    """Somebody who has left counts as still being where they were let go."""
    for left, back, caught in away:
        catching_up = np.interp(frames, (back, caught + 1), (left, caught + 1)).astype(int)
        frames = np.where((frames > left) & (frames <= caught), catching_up, frames)
    return frames


@dataclass(frozen=True)
class Composition:
    """The ideal picture on each frame, seen from any distance."""

    aim: np.ndarray  # (frames, 3)
    points: np.ndarray  # (frames, points, 3): what must be in it
    span: float  # the least height, in metres at the aim, that it covers
    aspect: float
    widest: float = np.inf  # the most that it covers

    def distance(self, axes: np.ndarray, spread: float) -> np.ndarray:
        """How far back a lens must stand."""
        across, up, ahead = _along(self.points - self.aim[:, None], axes)
        needed = np.maximum(abs(across) / self.aspect, abs(up)) / (FRAMING.composed * spread) - ahead
        return clamp(needed.max(axis=1), self.span / 2 / spread, self.widest / 2 / spread)

    def spread(self, eyes: np.ndarray) -> np.ndarray:
        """How wide a lens must be from where it stands."""
        across, up, ahead = _along(self.points - eyes[:, None], axes_looking(self.aim - eyes))
        needed = np.maximum(abs(across) / self.aspect, abs(up)) / (FRAMING.composed * np.maximum(ahead, 0.1))
        return np.maximum(needed.max(axis=1), self.span / 2 / lengths(self.aim - eyes).clip(0.1))


def span_of(cast: Cast, subjects: list[int], setup: Setup, size: int, aspect: float) -> float:
    """The height of the picture at the subject, in metres."""
    span, skull = cast.heights[subjects].max() / FRAMING.fills[size], cast.skulls[subjects].max()
    if setup.angle == "top":
        span *= FRAMING.overhead
    elif size < LONG and (setup.angle == "shoulder" or setup.height == "high"):
        span *= 0.78  # The shoulder is only foreground; and from above, a figure is foreshortened.
    return float(max(span, FRAMING.skulls[size] * skull, 1.28 * skull / aspect if size else 0))


def compose(
    cast: Cast,
    subjects: list[int],
    setup: Setup,
    size: int,
    axes: np.ndarray,
    aspect: float,
    fps: float,
    covered: np.ndarray | None = None,
) -> Composition:
    """`covered` is the picture's height on each frame, where the lens and the distance are not free to fit the size."""
    angle, right, span = setup.angle, axes[:, 0], span_of(cast, subjects, setup, size, aspect)
    waist, ground = 0.5 * cast.heights[subjects].max(), cast.ground(subjects)
    if size >= LONG:
        points = _figures(cast, subjects, right, company=angle not in ("shoulder", "over") and covered is None)
        if angle == "master" and not setup.subjects:
            points = np.hstack([points, *_grids(cast)])
        aim = middle(cast.feet[:, subjects] if angle == "panning" else points, right)
        aim[:, 2] = cast.feet[:, subjects, 2].mean(axis=1) + waist
    else:
        points = faces(cast, subjects, right, size)
        aim = middle(cast.faces[:, subjects] if angle == "top" else points, right)  # From above there is no face.
    if covered is None:
        width = np.ptp(_along(points, axes)[0], axis=1) * (size < LONG and len(subjects) > 1)
        covered = np.maximum(span, width / FRAMING.composed / aspect)
    if angle != "top" and size:
        headed = cast.crowns[:, subjects, 2].max(axis=1) + (FRAMING.headroom - 0.5) * covered / axes[:, 1, 2].clip(0.7)
        if size >= LONG:
            aim[:, 2] = np.maximum(aim[:, 2], headed)
        else:
            lowest = ground + np.minimum(waist, 0.6 * (aim[:, 2] - ground))
            aim[:, 2] = np.minimum(aim[:, 2], np.maximum(headed, lowest))
    looseness = FOLLOWING.looseness[setup.pace] if angle == "tracking" else 1
    aim = smoothed(aim, (0.9 if size >= LONG else 0.6) * looseness * fps)
    # What is left of the frame's width beside a head is all that can be given away.
    spare = (covered * aspect - cast.skulls[subjects].max()).clip(0)
    if angle == "shoulder":
        aim += right * 0.2 * spare[:, None]
    elif angle not in ("panning", "over") and len(aim) > 1:
        pace = (slope(aim) * right).sum(axis=1) * fps
        if size < LONG and angle != "top":  # A face needs room to look into, as a walk does to go into.
            facing = cast.headings[:, subjects]
            pace += 1.5 * (np.sin(facing) * right[:, :1] - np.cos(facing) * right[:, 1:2]).mean(axis=1)
        lead = (0.08 if size >= LONG else 0.11) * np.minimum(spare, span * aspect)
        aim += right * (lead * smoothed(np.tanh(pace), 0.6 * fps))[:, None]
    if size < LONG and len(subjects) == 1:
        points = aim[:, None]  # One face sets no distance: its size does, and the camera tilts after it.
    # A camera that backed off for everyone who passed would lose its subject.
    widest = (1.4 if angle == "panning" else 1.7) * span if len(subjects) == 1 else np.inf
    return Composition(aim, points, span, aspect, widest)


def faces(cast: Cast, subjects: list[int], right: np.ndarray, size: int) -> np.ndarray:
    """Crown, chin and both ears of each subject; in the tightest size, just the brow, mouth and eyes."""
    heads, skulls = cast.heads[:, subjects], cast.skulls[subjects, None]
    top, bottom, half, forward = (1, -0.25, 0.5, 0.1) if size else (0.65, 0.1, 0.15, 0.45)
    facing = cast.headings[:, subjects]
    heads = heads + forward * skulls * np.array([np.sin(facing), -np.cos(facing), 0 * facing]).transpose(1, 2, 0)
    ears, aside = heads + skulls / 2 * UP, half * skulls * right[:, None]
    return np.concatenate([heads + top * skulls * UP, heads + bottom * skulls * UP, ears - aside, ears + aside], axis=1)


def orbited(
    poses: np.ndarray, swing: np.ndarray, rise: np.ndarray, share: np.ndarray, ground: np.ndarray
) -> np.ndarray:
    """Each eye taken round and over its aim, to that share of its distance, but not into the ground. All broadcast."""
    sight = poses[..., AIM] - poses[..., EYE]
    azimuth, elevation = bearings(sight)
    # Just short of straight down, a swing still turns the picture.
    steepest = np.maximum(elevation - 1e-3 * (swing != 0), np.radians(80))
    azimuth, elevation = azimuth + swing, clamp(elevation + rise, -np.radians(60), steepest)
    distance = share * lengths(sight)
    run = distance * np.cos(elevation)
    moved = np.moveaxis(np.empty((7, *run.shape)), 0, -1)  # Each number's values lie together, which is quicker.
    moved[..., 3:] = poses[..., 3:]
    moved[..., 0], moved[..., 1] = poses[..., 3] + run * np.sin(azimuth), poses[..., 4] - run * np.cos(azimuth)
    moved[..., 2] = np.maximum(
        poses[..., 5] + distance * np.sin(elevation), np.minimum(ground + FRAMING.lowest, poses[..., 2])
    )
    return moved


def middle(points: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The centre of the upright box round each frame's points that is square to the camera."""
    (x, y, z), cos, sin = points.T.copy(), right[:, 0], right[:, 1]
    local = np.array([x * cos + y * sin, y * cos - x * sin, z])
    across, along, up = (local.min(axis=1) + local.max(axis=1)) / 2
    return np.array([across * cos - along * sin, across * sin + along * cos, up]).T


def axes_from(azimuth: np.ndarray, elevation: np.ndarray) -> np.ndarray:
    """(frames, right up ahead, 3). At azimuth 0 the camera looks along +Y; elevation is its angle above the aim."""
    return _axes(np.sin(azimuth), np.cos(azimuth), np.sin(elevation), np.cos(elevation))


def bearings(sight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The azimuth and elevation of a camera that looks along `sight`. Straight down, +X is to the right."""
    run = np.hypot(sight[..., 0], sight[..., 1])
    return np.where(run < 1e-6, 0, np.arctan2(-sight[..., 0], sight[..., 1])), np.arctan2(-sight[..., 2], run)


def axes_looking(sight: np.ndarray) -> np.ndarray:
    return _axes(*_sines(sight))


def on_screen(points: np.ndarray, poses: np.ndarray, aspect: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x and y, each -1 to 1 inside the frame, and the frame's half height in metres, at each of the points.

    Points are (..., points, 3), poses are (..., 7), and each answer is (..., points).
    """
    sin, cos, rise, run = _sines(poses[..., AIM] - poses[..., EYE])
    x, y, z = (np.subtract(points[..., axis].T, poses[..., axis].T, order="C") for axis in range(3))
    sin, cos, rise, run = sin.T, cos.T, rise.T, run.T
    level = y * cos - x * sin
    half = np.maximum(level * run - z * rise, 0.01) * poses[..., SPREAD].T
    return ((x * cos + y * sin) / half / aspect).T, ((level * rise + z * run) / half).T, half.T


def _sines(sight: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sine and cosine of each of the `bearings`."""
    x, y, z = sight[..., 0], sight[..., 1], sight[..., 2]
    squared = x * x + y * y
    run, length, sheer = np.sqrt(squared), np.sqrt(squared + z * z), squared < 1e-12
    if sheer.any():
        x, y, level = np.where(sheer, 0, x), np.where(sheer, 1, y), np.where(sheer, 1, run)
        return -x / level, y / level, -z / np.maximum(length, 1e-12), np.maximum(run, 1e-24) / np.maximum(length, 1e-24)
    return -x / run, y / run, -z / length, run / length


def _axes(sin: np.ndarray, cos: np.ndarray, rise: np.ndarray, run: np.ndarray) -> np.ndarray:
    rows = [cos, sin, 0 * sin, -sin * rise, cos * rise, run, -sin * run, cos * run, -rise]
    return np.array(rows).T.reshape(-1, 3, 3)


def _figures(cast: Cast, subjects: list[int], right: np.ndarray, *, company: bool) -> np.ndarray:
    """The corners of each subject's figure. Others nearby count too, and slide into the subject as they leave."""
    feet = cast.feet.copy()
    tops = np.maximum(cast.crowns[..., 2] - feet[..., 2], cast.heights)
    centre = feet[:, subjects].mean(axis=1, keepdims=True)
    for other in set(range(len(cast.heights))) - set(subjects):
        apart = lengths(feet[:, [other]] - feet[:, subjects]).min(axis=1)
        belongs = np.interp(apart, FRAMING.company, (company, 0))
        feet[:, other] = centre[:, 0] + belongs[:, None] * (feet[:, other] - centre[:, 0])
        tops[:, other] *= belongs
    aside = 0.2 * cast.heights[:, None] * right[:, None]
    crowns = feet + tops[..., None] * UP
    return np.hstack([feet - aside, feet + aside, crowns - aside, crowns + aside])


def _grids(cast: Cast) -> list[np.ndarray]:
    """The corners of each chalk grid. They slide into the nearest actor's feet while it is not there, or far off."""
    found = []
    for grid, drawn in zip(cast.grids, cast.drawn.T, strict=True):
        apart = lengths(cast.feet - grid.centre)
        feet = np.take_along_axis(cast.feet, apart.argmin(axis=1)[:, None, None], axis=1)
        corners = grid.centre + grid.radius * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
        belongs = drawn * np.interp(apart.min(axis=1), FRAMING.company, (1, 0))
        found.append(feet + belongs[:, None, None] * (corners - feet))
    return found


def _along(vectors: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """(frames, points, 3) in each frame's axes, as (3, frames, points)."""
    return (axes @ vectors.transpose(0, 2, 1)).transpose(1, 0, 2)
