"""Composition: what has to be in the picture at each size, and where that puts the camera.

A pose is seven numbers: the eye, the point that it aims at, and the spread (the tangent of half the vertical view).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..motion.skeleton import INDEX, MANNEQUIN
from .damping import smoothed
from .setups import LONG, Angle

if TYPE_CHECKING:
    from .plan import Performance

EYE, AIM, SPREAD = slice(0, 3), slice(3, 6), 6
FILLS = (
    6.0,
    3.2,
    2.3,
    1.65,
    1.05,
    0.6,
    0.38,
    0.24,
)  # How many frame heights a standing figure spans, for each of SIZES.
OVERHEAD = 3  # From above a figure is small and the floor is what matters, so the picture takes in this much more.
HEADROOM = 0.11  # of the frame's height
COMPOSED = 0.82  # The share of the frame in which a composition keeps its subjects.
COMPANY = (3.2, 5.0)  # Metres within which another actor belongs in a long shot, and beyond which not at all.
UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Cast:
    """Everyone on a run of frames. Arrays are (frames, actors, ...) or (actors,)."""

    names: tuple[str, ...]
    feet: np.ndarray  # on the floor
    headings: np.ndarray
    heads: np.ndarray  # the base of the skull
    heights: np.ndarray
    skulls: np.ndarray  # from there to the crown

    @classmethod
    def on(cls, frames: np.ndarray, actors: Mapping[str, "Performance"]) -> "Cast":
        """An empty stage is framed as if the mannequin stood at the origin."""
        bodies = [actor.body for actor in actors.values()] or [MANNEQUIN]
        roots, heads = np.zeros((2, len(frames), len(bodies), 3))
        heads[:] = MANNEQUIN.rest[INDEX["Head"]]
        for index, actor in enumerate(actors.values()):
            roots[:, index], heads[:, index] = actor.root.at(frames), actor.head.at(frames)
        heights = np.array([body.height for body in bodies])
        skulls = np.maximum(heights - [body.rest[INDEX["Head"], 2] for body in bodies], 0.1 * heights)
        # A head that leans out over the feet tips the same way.
        heads[..., :2] += 0.15 * (heads - roots)[..., :2]
        return cls(tuple(actors), roots * (1, 1, 0), roots[..., 2], heads, heights, skulls)

    @property
    def crowns(self) -> np.ndarray:
        return self.heads + self.skulls[:, None] * UP

    def indices(self, names: tuple[str, ...]) -> list[int]:
        return [self.names.index(name) for name in names if name in self.names] or list(range(len(self.heights)))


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
        needed = np.maximum(abs(across) / self.aspect, abs(up)) / (COMPOSED * spread) - ahead
        return np.clip(needed.max(axis=1), self.span / 2 / spread, self.widest / 2 / spread)

    def spread(self, eyes: np.ndarray) -> np.ndarray:
        """How wide a lens must be from where it stands."""
        across, up, ahead = _along(self.points - eyes[:, None], axes_looking(self.aim - eyes))
        needed = np.maximum(abs(across) / self.aspect, abs(up)) / (COMPOSED * np.maximum(ahead, 0.1))
        return np.maximum(needed.max(axis=1), self.span / 2 / np.linalg.norm(self.aim - eyes, axis=1))


def compose(
    cast: Cast, subjects: list[int], angle: Angle, size: int, axes: np.ndarray, aspect: float, fps: float
) -> Composition:
    span = cast.heights[subjects].max() / FILLS[size] * (OVERHEAD if angle == "top" else 1)
    if angle == "shoulder" and size < LONG:
        span *= 0.75  # The shoulder is foreground, not the subject of the picture.
    right = axes[:, 0]
    if size >= LONG:
        points = _figures(cast, subjects, right, company=angle != "shoulder")
        centre = middle(cast.feet[:, subjects] if angle == "panning" else points * (1, 1, 0), right)
        aim = centre + 0.5 * cast.heights[subjects].max() * UP
    else:
        points = faces(cast, subjects, right)
        aim = middle(points, right)
        if angle != "top":
            aim[:, 2] = np.minimum(aim[:, 2], points[..., 2].max(axis=1) + (HEADROOM - 0.5) * span)
    aim = smoothed(aim, (0.9 if size >= LONG else 0.6) * fps)
    if angle == "shoulder":
        aim += right * 0.17 * span * aspect
    elif angle != "panning" and len(aim) > 1:
        pace = (np.gradient(aim, axis=0) * right).sum(axis=1) * fps
        if size < LONG and angle != "top":  # A face needs room to look into, as a walk does to go into.
            facing = cast.headings[:, subjects]
            pace += (np.sin(facing) * right[:, :1] - np.cos(facing) * right[:, 1:2]).mean(axis=1)
        aim += right * (0.08 * span * aspect * smoothed(np.tanh(pace), 0.6 * fps))[:, None]  # lead room
    if size < LONG and len(subjects) == 1:
        points = aim[:, None]  # One face sets no distance: its size does, and the camera tilts after it.
    # An orbit that backed off for everyone who passed would lose its subject.
    widest = 1.4 * span if angle == "panning" and len(subjects) == 1 else np.inf
    return Composition(aim, points, span, aspect, widest)


def faces(cast: Cast, subjects: list[int], right: np.ndarray) -> np.ndarray:
    """Crown, chin and both ears of each subject."""
    heads, skulls = cast.heads[:, subjects], cast.skulls[subjects, None]
    ears, aside = heads + skulls / 2 * UP, skulls / 2 * right[:, None]
    return np.hstack([heads + skulls * UP, heads - skulls / 4 * UP, ears - aside, ears + aside])


def middle(points: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The centre of the upright box round each frame's points that is square to the camera."""
    level = np.stack([right, right[:, [1, 0, 2]] * (-1, 1, 0), np.broadcast_to(UP, right.shape)], axis=1)
    local = _along(points, level)
    return np.einsum("af,fac->fc", (local.min(axis=2) + local.max(axis=2)) / 2, level)


def axes_from(azimuth: np.ndarray, elevation: np.ndarray) -> np.ndarray:
    """(frames, right up ahead, 3). At azimuth 0 the camera looks along +Y; elevation is its angle above the aim."""
    sin, cos, rise, run = np.sin(azimuth), np.cos(azimuth), np.sin(elevation), np.cos(elevation)
    rows = [cos, sin, 0 * sin, -sin * rise, cos * rise, run, -sin * run, cos * run, -rise]
    return np.stack(rows, axis=-1).reshape(-1, 3, 3)


def bearings(sight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The azimuth and elevation of a camera that looks along `sight`. Straight down, +X is to the right."""
    run = np.hypot(sight[:, 0], sight[:, 1])
    return np.where(run < 1e-6, 0, np.arctan2(-sight[:, 0], sight[:, 1])), np.arctan2(-sight[:, 2], run)


def axes_looking(sight: np.ndarray) -> np.ndarray:
    return axes_from(*bearings(sight))


def on_screen(points: np.ndarray, poses: np.ndarray, aspect: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x and y, each -1 to 1 inside the frame, and the frame's half height in metres, at each of the points."""
    across, up, ahead = _along(points - poses[:, None, EYE], axes_looking(poses[:, AIM] - poses[:, EYE]))
    half = np.maximum(ahead, 0.01) * poses[:, SPREAD, None]
    return across / half / aspect, up / half, half


def _figures(cast: Cast, subjects: list[int], right: np.ndarray, *, company: bool) -> np.ndarray:
    """The corners of each subject's figure. Others nearby count too, and slide into the subject as they leave."""
    feet = cast.feet.copy()
    tops = np.maximum(cast.crowns[..., 2], cast.heights)
    centre = feet[:, subjects].mean(axis=1, keepdims=True)
    for other in set(range(len(cast.heights))) - set(subjects):
        apart = np.linalg.norm(feet[:, [other]] - feet[:, subjects], axis=-1).min(axis=1)
        belongs = np.interp(apart, COMPANY, (company, 0))
        feet[:, other] = centre[:, 0] + belongs[:, None] * (feet[:, other] - centre[:, 0])
        tops[:, other] *= belongs
    aside = 0.2 * cast.heights[:, None] * right[:, None]
    crowns = feet + tops[..., None] * UP
    return np.hstack([feet - aside, feet + aside, crowns - aside, crowns + aside])


def _along(vectors: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """(frames, points, 3) in each frame's axes, as (3, frames, points)."""
    return (axes @ vectors.transpose(0, 2, 1)).transpose(1, 0, 2)
