"""Keeps a face in sight and the lens out of things, by going round, coming nearer or, at last, going over.

A dodge is three numbers: the swing and the rise about the aim in radians, and the log of the share of the distance.
Every dodge on a grid is priced a few times a second, and the cheapest way through them is smoothed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..maths import filters
from ..maths.curves import clamp, lengths
from ..plan.shot_setup import LONG, Setup
from ..world.scenery import Obstacle
from . import framing, sightlines
from .framing import AIM, EYE, SPREAD, Cast
from .lenses import WIDEST_LENS, spread_of
from .opening_side import partner_of
from .tuning import DODGING

_AXES = np.radians(np.arange(-180, 181, 15)), np.radians([0, 10, 22, 36, 52]), np.log([1, 0.75, 0.55, 0.35])
_GRID = np.stack(np.meshgrid(*_AXES, indexing="ij"), axis=-1)
_UNITS = np.array([np.radians(15), np.radians(12), 0.3])  # changes that are about as noticeable as each other
_STEEP, _NEAR = np.array([0, 1, 6, 25, 60]), np.array([0, 2, 4, 8])  # prices, in steps of swing


def dodged(poses: np.ndarray, dodges: np.ndarray, ground: np.ndarray, aspect: float) -> np.ndarray:
    return _moved(poses, tuple(dodges.T), ground, aspect) if dodges.any() else poses


def _moved(poses: np.ndarray, dodges: tuple[np.ndarray, ...], ground: np.ndarray, aspect: float) -> np.ndarray:
    """Coming nearer widens the lens to match, so the size holds."""
    swing, rise, near = dodges
    moved, spread = framing.orbited(poses, swing, rise, np.exp(near), ground), poses[..., SPREAD]
    moved[..., SPREAD] = np.minimum(spread / np.exp(near), np.maximum(spread_of(WIDEST_LENS, aspect), spread))
    return moved


@dataclass(frozen=True)
class Dodger:
    setup: Setup
    cast: Cast  # on the frames of the poses
    watched: np.ndarray  # (frames, actors): whose face must be seen
    ground: np.ndarray  # its z on each frame
    obstacles: Sequence[Obstacle]
    fps: float
    aspect: float

    def dodges(self, poses: np.ndarray, start: np.ndarray | None) -> np.ndarray:
        """For each pose. A shot that opens has no `start`, and may begin wherever is best."""
        step = max(1, round(DODGING.step * self.fps))
        frames = np.minimum(np.arange(0, len(poses) + step - 1, step), len(poses) - 1)
        trouble = self._prices(np.arange(len(poses)), poses[:, None])[:, 0] > 0
        trouble = np.maximum.reduceat(trouble, frames)
        trouble[0] |= start is not None and abs(start).max() > 1e-3
        if not trouble.any():
            return np.zeros((len(poses), 3))
        near = filters.greatest(trouble, DODGING.notice)
        grid, prices = _GRID.reshape(-1, 3), np.zeros((len(frames), _GRID[..., 0].size))
        each = frames[near], None, None, None
        tried = _moved(poses[each], np.ix_(*_AXES), self.ground[each], self.aspect)
        prices[near] = self._prices(frames[near], tried.reshape(-1, len(grid), 7), poses[frames[near]])
        # Smoothing cuts corners, so it pays to be clear a little early and to stay clear a little late.
        prices += 0.5 * filters.greatest(prices, 1) + 0.1 * filters.greatest(prices, 2)
        prices[~near] = 1e3 * grid.any(axis=1)
        path = _cheapest(prices.reshape(-1, *_GRID.shape[:3]) + self._reluctance(), start)
        each_frame = np.column_stack([np.interp(np.arange(len(poses)), frames, column) for column in path.T])
        return filters.smoothed(each_frame, 0.8 * self.fps)

    def _reluctance(self) -> np.ndarray:
        """The price of not being where the director said."""
        setup = self.setup
        rise, near = _STEEP * (4 if setup.height in ("low", "eye") else 1), _NEAR * (10 if setup.lens else 1)
        steps = abs(_AXES[0] / _UNITS[0])[:, None, None] + rise[:, None] + near
        return steps * (0.15 if setup.angle in ("front", "side", "shoulder", "over") else 0.04)

    def _prices(self, frames: np.ndarray, poses: np.ndarray, meant: np.ndarray | None = None) -> np.ndarray:
        """For (frames, choices) of poses, which stand in for those `meant`."""
        setup, cast, eyes = self.setup, self.cast.at(frames), poses[..., EYE]
        subjects = np.flatnonzero(self.watched.any(axis=0)).tolist()
        inside = sightlines.in_obstacle(eyes, self.obstacles) | sightlines.in_body(cast, subjects, eyes)
        prices = DODGING.inside * inside.astype(float)
        # In a wide shot of several, one passing before another is no reason to move.
        wide = (self.watched[frames].sum(axis=1) > 1) & (setup.size >= LONG and setup.angle != "two")
        upstaging = DODGING.upstaged / np.where(wide, 12, 1)[:, None]
        level = eyes.copy()
        if setup.height == "eye":  # A room with no ceiling is not to be seen over its walls.
            level[..., 2] = np.minimum(eyes[..., 2], cast.heads[..., 2].max(axis=1, keepdims=True))
        for subject in subjects:
            price = DODGING.walled_off * sightlines.walled_off(cast.heads[:, subject], level, self.obstacles)
            price += upstaging * sightlines.upstaged(cast, subject, eyes)
            if self._seeks_faces(subjects):
                sight = eyes - cast.heads[:, subject, None]
                off_face = np.cos(np.arctan2(sight[..., 0], -sight[..., 1]) - cast.headings[:, subject, None])
                price += DODGING.from_behind / len(subjects) * np.interp(off_face, (-0.6, -0.1), (1, 0))
            prices += price * self.watched[frames, subject, None]
        return prices if meant is None else prices + self._spoiling(cast, subjects, poses, meant)

    def _seeks_faces(self, subjects: list[int]) -> bool:
        single = self.setup.angle == "master" and self.setup.size < LONG and len(subjects) == 1
        return (single or self.setup.angle == "tracking") and not self.setup.opposite and not self.setup.moves

    def _spoiling(self, cast: Cast, subjects: list[int], poses: np.ndarray, meant: np.ndarray) -> np.ndarray:
        """The price of what a dodge itself does: crossing the line, losing a head, or running out of lens."""
        x, y, _ = framing.on_screen(cast.faces[:, None, subjects], poses, self.aspect)
        prices = DODGING.cropped * clamp((np.maximum(abs(x), abs(y)).max(axis=-1, initial=0) - 0.9) / 0.3, 0, 1)
        covered = lengths(poses[..., AIM] - poses[..., EYE]) * poses[..., SPREAD]
        share = covered / (lengths(meant[:, AIM] - meant[:, EYE]) * meant[:, SPREAD])[:, None]
        prices += DODGING.cropped * (1 - share).clip(0)
        partner = partner_of(self.setup, cast)
        if partner is not None and self.setup.angle not in ("panning", "shoulder"):
            here = cast.feet[:, subjects[0], None]
            line = cast.feet[:, partner, None] - here
            sides = sightlines.cross(line, poses[..., EYE] - here) * sightlines.cross(line, meant[:, None, EYE] - here)
            prices += DODGING.over_the_line * (sides < 0)
        return prices


def _cheapest(prices: np.ndarray, start: np.ndarray | None) -> np.ndarray:
    """The dodge for each step that makes least the sum of their prices and of the changes between them."""
    swing, rise, near = (_effort((axis[:, None] - axis) / unit) for axis, unit in zip(_AXES, _UNITS, strict=True))
    totals = [prices[0] if start is None else 10 * _effort((_GRID - start) / _UNITS).sum(axis=-1)]
    for price in prices[1:]:
        best = totals[-1]
        for effort in (swing, rise, near):  # Each axis comes to the front in turn, where numpy is quickest.
            best = np.minimum.reduce(effort[:, :, None] + best.reshape(len(effort), 1, -1)).T
        totals.append(best.reshape(price.shape) + price)
    path, onward = [], np.zeros(prices.shape[1:])
    for total in reversed(totals):
        a, b, c = np.unravel_index((total + onward).argmin(), total.shape)
        path.append(_GRID[a, b, c])
        onward = swing[a, :, None, None] + rise[b, :, None] + near[c]
    return np.array(path[::-1])


def _effort(steps: np.ndarray) -> np.ndarray:
    return 1.5 * steps**2
