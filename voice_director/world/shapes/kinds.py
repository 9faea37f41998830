"""What a piece of a set is for: by its shape where that leaves no doubt, and otherwise by its name."""

from dataclasses import dataclass

import numpy as np

from ...base.units import Metres, Share
from ...direction.nouns import Kind as Kind
from ...direction.nouns import kind_named
from ...maths.curves import on_floor
from ..clearance import CLEARANCE
from .surfaces import plan_areas


@dataclass(frozen=True)
class Sizes:
    small: tuple[Metres, Metres] = (0.6, 0.45)  # the longest side, and the next, of what anybody would carry
    named_prop: tuple[Metres, Metres] = (1.5, 0.65)  # and of what is called an umbrella, say, or a suitcase
    bulky: Metres = 0.2  # A prop that is taller is walked round.
    furniture: tuple[Metres, Metres] = (4.5, 2.6)  # the longest side, and the height
    seat: tuple[Metres, Metres] = (0.26, 0.62)  # the height of its top
    bar_stool: Metres = 0.85
    table: Metres = 1.15
    back: Metres = 0.2  # over a seat
    deepest_seat: Metres = 1.15
    deepest_table: Metres = 1.65
    lying: Metres = 1.75  # the least length of a bed
    top: Share = 0.28  # of the footprint, that a seat or a table top covers


SIZES = Sizes()
_SHAPE_KINDS: dict[str, Kind] = {"bed": "bed", "table": "surface"}
_BAND = 0.05  # metres: faces this near in height are one top
_TURNS = np.exp(1j * np.radians(np.arange(0, 90, 5)))


def kind_of(name: str, size: tuple[float, ...], shape: str | None) -> Kind:
    """`shape` is what `shape_of` calls it. Whether it is a door depends on the walls round it, and is not said here."""
    named = kind_named(name)
    if named == "structure" or not is_furniture_sized(size):
        return "structure"
    if shape == "chair" and named != "furniture":
        return "seat"
    if named == "surface" or (named in ("seat", "bed") and size[2] > SIZES.bulky):
        return named
    if shape and named != "furniture":
        return _SHAPE_KINDS.get(shape, "seat")
    if is_small(name, size):
        return "prop"
    return "furniture" if named in ("furniture", "prop", "seat", "bed") else "structure"


def is_furniture_sized(size: tuple[float, ...]) -> bool:
    return max(size[:2]) <= SIZES.furniture[0] and size[2] <= SIZES.furniture[1]


def is_small(name: str, size: tuple[float, ...]) -> bool:
    """Enough to be carried."""
    _, middling, longest = sorted(size)
    most = SIZES.named_prop if kind_named(name) == "prop" else SIZES.small
    return 0 < longest <= most[0] and middling <= most[1]


def has_a_shape(size: tuple[float, ...]) -> bool:
    return is_furniture_sized(size) and size[2] >= SIZES.seat[0] and min(size[:2]) >= 0.25


def likeness_of(triangles: np.ndarray, size: tuple[float, ...]) -> str | None:
    """What a director might call a piece that is only structure to us."""
    if max(size) > 10 or size[2] < 0.3:
        return None
    heights, areas = triangles[..., 2].mean(axis=1) - triangles[..., 2].min(), plan_areas(triangles).clip(0)
    levels = np.bincount(np.rint(heights / 0.02).astype(int), areas)
    rises = np.diff(np.flatnonzero(levels > 0.1) * 0.02)
    rises = rises[rises > 0.05]
    if len(rises) >= 2 and size[2] / len(rises) < 0.4:
        return "shelf" if levels.sum() > 1.8 * size[0] * size[1] else "stairs"
    if len(rises) >= 2 and min(size[:2]) < 0.6:
        return "shelf"
    is_counter = 0.8 <= size[2] <= 1.2 and 0.3 < min(size[:2]) < 1.2 < max(size[:2])
    return "counter" if is_counter else "wall" if size[2] > 2 and max(size[:2]) > 1.5 else None


def shape_of(triangles: np.ndarray, size: tuple[float, ...], open_areas: np.ndarray) -> str | None:
    """Chair, sofa, bed, stool, bench or table. A plain block is none of them: it may as well be a landing."""
    heights = triangles[..., 2].mean(axis=1) - triangles[..., 2].min()
    tops = open_areas * (heights > 0.08)
    bands = np.bincount((heights / _BAND).astype(int), tops)
    bands = np.convolve(bands, [1, 1, 1])[1:-1] + 1e-6 * bands
    band = int(np.flatnonzero(bands >= 0.8 * bands.max()).max())
    on_top = (abs(heights / _BAND - 0.5 - band) <= 1.5) & (tops > 0)
    if not on_top.any():
        return None
    top, flat = float(np.average(heights[on_top], weights=tops[on_top])), _squared(on_floor(triangles))
    depth, width = sorted((float(np.ptp(flat.real)), float(np.ptp(flat.imag))))
    if bands[band] < SIZES.top * depth * width or _is_stepped(heights, tops, depth * width):
        return None
    if size[2] > top + SIZES.back:
        if not SIZES.seat[0] <= top <= SIZES.bar_stool or size[2] > 1.7:
            return None
        is_deep, raised = depth > SIZES.deepest_seat, triangles[..., 2] > triangles[..., 2].min() + top + SIZES.back
        if width >= SIZES.lying and any(_rises_at_its_ends(flat * way, raised) for way in (1, 1j)[: 1 + is_deep]):
            return "bed" if width < 2.6 else None
        if width >= SIZES.lying and is_deep:  # It turns a corner.
            return "sofa" if top < SIZES.seat[1] and bands[band] < 0.9 * depth * width and size[2] < 1.15 else None
        is_seat = depth <= SIZES.deepest_seat and top <= (SIZES.seat[1] if width > 0.7 else SIZES.bar_stool)
        return ("sofa" if width > 1.2 else "chair") if is_seat else None
    if not SIZES.seat[0] <= top <= SIZES.table or depth > SIZES.deepest_table or not _is_on_legs(triangles, top, width):
        return None
    if depth <= 0.5 and top <= (SIZES.seat[1] if width > 0.5 else SIZES.bar_stool):
        return "bench" if width > 0.8 else "stool"
    return "table"


def _squared(flat: np.ndarray) -> np.ndarray:
    """Turned to lie along the axes, with its length along x."""
    some = flat.ravel()[:: 1 + flat.size // 600, None] * _TURNS
    flat = flat * _TURNS[(np.ptp(some.real, axis=0) * np.ptp(some.imag, axis=0)).argmin()]
    return flat if np.ptp(flat.real) >= np.ptp(flat.imag) else flat * 1j


def _is_stepped(heights: np.ndarray, tops: np.ndarray, footprint: float) -> bool:
    """Whether it has treads that lead up from its base."""
    treads = np.flatnonzero(np.bincount(np.rint(heights / 0.02).astype(int), tops) > 0.15 * footprint) * 0.02
    rises = np.diff(treads, prepend=0)
    return len(treads) > 1 and bool(((rises > 0.1) & (rises < CLEARANCE.stair)).all())


def _rises_at_its_ends(flat: np.ndarray, raised: np.ndarray) -> bool:
    """As a bed does, along x. A sofa's back runs from end to end."""
    along = (flat.real[raised.all(axis=1)] - flat.real.min()) / np.ptp(flat.real)
    return bool(along.size and ((along.max(axis=1) < 0.3) | (along.min(axis=1) > 0.7)).all())


def _is_on_legs(triangles: np.ndarray, top: float, width: float) -> bool:
    """Half way up, a cut through it is much smaller than its top."""
    z = triangles[..., 2].min() + 0.45 * top
    ends = np.roll(triangles, -1, axis=1)
    way = (ends[..., 2] > z).astype(int) - (triangles[..., 2] > z)
    share = (z - triangles[..., 2]) / np.where(way, ends[..., 2] - triangles[..., 2], 1)
    points = on_floor(triangles + (ends - triangles) * share[..., None]) - on_floor(triangles[0, 0])
    cut = abs((points[way > 0].conj() * points[way < 0]).imag.sum()) / 2
    return bool(way.any() and cut < 0.3 * plan_areas(triangles).clip(0).max() * 2 + 0.03 * width)
