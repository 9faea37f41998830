"""Finds the bodies in what has changed, and where on the floor each one stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import cv2
import numpy as np

from .background import Difference
from .mount import Mount, in_lengths

_SMALLEST = 0.0008  # of the picture
_SCRAP = 0.06  # square metres
_SHOULDERS, _HALF_DEPTH = 0.5, 0.1  # metres of a body
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


@dataclass(frozen=True, eq=False)
class Figure:
    """Pixels of one body, or of several that cannot be told apart. `points` are theirs in the room, NaN if unknown."""

    xs: np.ndarray
    ys: np.ndarray
    shape: tuple[int, ...]  # of the picture
    mount: Mount
    points: np.ndarray | None = None

    def part(self, chosen: np.ndarray) -> "Figure":
        points = None if self.points is None else self.points[chosen]
        return Figure(self.xs[chosen], self.ys[chosen], self.shape, self.mount, points)

    @cached_property
    def box(self) -> np.ndarray:
        return np.array([self.xs.min(), self.ys.min(), self.xs.max() + 1, self.ys.max() + 1], float)

    @cached_property
    def mask(self) -> np.ndarray:
        mask = np.zeros(self.shape[:2], np.uint8)
        mask[self.ys, self.xs] = 1
        return mask

    @property
    def is_cut_off(self) -> bool:
        return bool(self.box[:2].min() <= 1 or self.box[2] >= self.shape[1] - 1 or not self.shows_feet)

    @property
    def shows_feet(self) -> bool:
        return bool(self.box[3] < self.shape[0] - 1)

    @cached_property
    def ends(self) -> np.ndarray:
        """The head and the feet, as points of the picture."""
        top, bottom = self.box[1], self.box[3] - 1
        span = (bottom - top) / 4
        head, feet = self.xs[self.ys <= top + span / 2], self.xs[self.ys >= bottom - span]
        return in_lengths([(head.mean(), top), (feet.mean(), bottom)], self.shape)

    @cached_property
    def place(self) -> np.ndarray:
        """By depth, else by the feet, else by how wide the shoulders look."""
        if self.points is not None and len(known := self.points[self.points[:, 2] > 0.3, :2]) > len(self.xs) / 4:
            way = np.median(known, axis=0)
            return way * (1 + _HALF_DEPTH / np.hypot(*way))
        ray = self.mount.rays(in_lengths((self.xs.mean(), self.ys.mean()), self.shape))[:2]
        width = float(np.quantile(np.bincount(self.ys - self.ys.min()), 0.85)) / max(self.shape[:2])
        by_width = _SHOULDERS * self.mount.focal / max(width, 1e-3) * np.hypot(*ray)
        by_feet = float(self.mount.reach(self.ends[1])) + _HALF_DEPTH
        # Feet that would make a giant of it are hidden behind something.
        is_sound = self.shows_feet and self.mount.height_at(self.ends[0], by_feet) < 2.6 and by_feet < 2.5 * by_width
        return ray / np.hypot(*ray) * (by_feet if is_sound else min(by_feet, by_width))

    @cached_property
    def pixels_a_metre(self) -> float:
        depth = (np.array([*self.place, 1 - self.mount.height])) @ self.mount.axes[2]
        return float(self.mount.focal * max(self.shape[:2]) / max(depth, 0.3))

    @cached_property
    def stature(self) -> float:
        return float(self.mount.height_at(self.ends[0], np.hypot(*self.place)))

    @property
    def is_upright(self) -> bool:
        """Of a person's build, which a lit screen or a patch of sun is not."""
        width, height = self.box[2:] - self.box[:2]
        is_slim = 1.7 * width < height < 7 * width and 0.35 < len(self.xs) / (width * height) < 0.9
        return bool(is_slim and 1.1 < self.stature < 2.4 and self.area > 0.25)

    @property
    def area(self) -> float:
        """Square metres."""
        return len(self.xs) / self.pixels_a_metre**2


def figures_in(difference: Difference, mount: Mount, points: np.ndarray | None = None) -> list[Figure]:
    """`points` has a place in the room for each pixel, from a stereo pair."""
    solid = difference.solid
    if points is not None:
        solid = solid & ~(points[..., 2] < 0.08)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    solid = solid & (stats[:, cv2.CC_STAT_AREA] > _SMALLEST * solid.size)[labels]  # A deep shadow has specks in it.
    labels = cv2.connectedComponents(difference.changed)[1]
    masks = []
    for label in np.unique(labels[solid > 0]):
        if (body := _body_in((labels == label).astype(np.uint8), solid, difference)) is not None:
            masks.append(body)

    def figure(mask: np.ndarray) -> Figure:
        xs, ys = cv2.findNonZero(mask).reshape(-1, 2).T
        return Figure(xs, ys, mask.shape, mount, None if points is None else points[ys, xs])

    masks = sorted(masks, key=cv2.countNonZero, reverse=True)[:24]
    pieces = [figure(mask) for mask in masks]
    while pair := next((p for p in combinations(range(len(pieces)), 2) if _belong(pieces[p[0]], pieces[p[1]])), None):
        masks[pair[0]] |= masks.pop(pair[1])
        del pieces[pair[1]]
        pieces[pair[0]] = figure(masks[pair[0]])
    found = (each for piece in pieces for layer in _by_depth(piece) for each in _side_by_side(layer))
    large = (each for each in found if len(each.xs) > _SMALLEST * solid.size and each.area > _SCRAP)
    return [each for each in large if difference.is_there(each.mask)]


def _body_in(region: np.ndarray, solid: np.ndarray, difference: Difference) -> np.ndarray | None:
    """What is solid and whatever has changed between, as a grey coat before a grey wall has. Shadows lie outside."""
    core = solid & region
    reach = 2 * (cv2.boundingRect(core)[3] // 7) + 1
    core |= region & difference.deep & cv2.dilate(core, np.ones((reach, 5), np.uint8))  # shoes and hair
    near = cv2.dilate(core, _ROUND)
    (x, y, width, height), body = cv2.boundingRect(near), np.zeros_like(core)
    box = slice(y, y + height), slice(x, x + width)
    body[box] = region[box] & np.maximum.accumulate(near[box]) & np.maximum.accumulate(near[box][::-1])[::-1]
    body[np.flatnonzero(core.any(axis=1))[-1] + 1 :] = 0
    inside = cv2.erode(body, _ROUND) > 0
    return None if inside.sum() > 60 and difference.rough[inside].mean() < 0.04 else body


def _belong(one: Figure, other: Figure) -> bool:
    """Whether they are one body's, with its middle lost against the wall. `one` is the larger."""
    (left, top, right, bottom), (other_left, other_top, other_right, other_bottom) = one.box, other.box
    shared = min(right, other_right) - max(left, other_left)
    lower = one if bottom >= other_bottom else other
    highest = in_lengths((lower.xs.mean(), min(top, other_top)), one.shape)
    height, gap = max(bottom, other_bottom) - min(top, other_top), max(top, other_top) - min(bottom, other_bottom)
    fits = lower.mount.height_at(highest, np.hypot(*lower.place)) < 2.3 or gap < 0.1 * height
    return bool(shared > 0.5 * min(right - left, other_right - other_left) and gap < 0.5 * height and fits)


def _by_depth(figure: Figure) -> list[Figure]:
    """One behind another. Depth is even in its inverse, which is what a stereo pair measures."""
    if figure.points is None or np.count_nonzero(known := figure.points[:, 2] > 0.3) < 50:
        return [figure]
    nearness = 1 / np.maximum(figure.points[:, 1], 0.5)
    counts = cv2.GaussianBlur(np.bincount((nearness[known] * 200).astype(int)).astype(np.float32), (1, 7), 0).ravel()
    cuts = [cut / 200 for cut, near, far in _valleys(counts, 0.2, 0.35) if 200 / (near + 0.5) - 200 / (far + 0.5) > 0.6]
    if not cuts:
        return [figure]
    layers = np.where(known, np.digitize(nearness, cuts), -1)
    return [figure.part(layers == layer) for layer in np.unique(layers[known])]


def _side_by_side(figure: Figure) -> list[Figure]:
    width = max(1, round(0.1 * figure.pixels_a_metre))
    columns = np.convolve(np.bincount(figure.xs), np.ones(width), "same")
    cuts = [cut for cut, left, right in _valleys(columns, 0.4, 0.6) if right - left > 0.4 * figure.pixels_a_metre]
    sides = np.digitize(figure.xs, cuts)
    return [figure.part(sides == side) for side in np.unique(sides)] if cuts else [figure]


def _valleys(profile: np.ndarray, least: float, depth: float) -> Iterator[tuple[int, int, int]]:
    """Each with the peaks on its two sides. A peak is `least` of the highest, and a valley under `depth` of both."""
    padded, peaks = np.pad(profile, 1), list[int]()
    for peak in np.flatnonzero((profile >= padded[:-2]) & (profile > padded[2:]) & (profile > least * profile.max())):
        if not peaks or profile[peaks[-1] : peak].min() < depth * min(profile[peak], profile[peaks[-1]]):
            peaks.append(peak)
        elif profile[peak] > profile[peaks[-1]]:
            peaks[-1] = peak
    for left, right in pairwise(peaks):
        yield left + int(profile[left:right].argmin()), left, right
