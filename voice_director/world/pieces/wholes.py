"""Which of an artist's objects make one thing, and which of those things can be carried."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import filterfalse
from typing import Literal

import numpy as np
import shapely

from ...direction.nouns import kind_named, nouns_for
from ..scenery import Prop, Thing
from ..shapes.kinds import SIZES, is_furniture_sized, is_small
from .things import box

Filing = Literal["Obstacles", "Props", "Passable"]
_MASONRY = 8  # small things of one size that touch, and so are tiles or bricks
_TOUCHING = 0.025  # metres


@dataclass(frozen=True, eq=False)
class Piece:
    """An object, and those that hang under it. If it has no faces, its thing is a point that is not solid."""

    thing: Thing
    children: tuple["Piece", ...] = ()
    filing: Filing | None = None
    home: tuple[float, float, float] | None = None  # of a prop's middle, if a take has moved it

    @cached_property
    def all(self) -> list["Piece"]:
        return [self, *(each for child in self.children for each in child.all)]

    @cached_property
    def solids(self) -> tuple[Thing, ...]:
        return tuple(each.thing for each in self.all if each.thing.solid)

    @cached_property
    def bounds(self) -> np.ndarray:
        corners = np.concatenate([each.bounds for each in self.solids or [self.thing]])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @cached_property
    def size(self) -> tuple[float, ...]:
        return tuple(np.ptp(self.bounds, axis=0).tolist())

    @cached_property
    def tops(self) -> np.ndarray:
        """(solids, 2): the z of the top of each, and its narrower side."""
        return np.array([(each.bounds[1, 2], min(each.size[:2])) for each in self.solids]).reshape(-1, 2)

    @cached_property
    def furniture(self) -> int:
        """How many pieces of it there are here, by their shapes."""
        within = bool(self.thing.shape) + sum(child.furniture for child in self.children)
        return within or bool(self.children and self.solids and is_furniture_sized(self.size) and self.whole.shape)

    @cached_property
    def whole(self) -> Thing:
        return _joined(self.thing, self.solids, tuple(each.thing.name for each in self.all[1:]))


def sorted_out(pieces: Sequence[Piece]) -> tuple[tuple[Thing, ...], tuple[Prop, ...]]:
    """A prop is among the things too, but is solid only if it is bulky."""
    found = [each for piece in pieces for each in _wholes(piece)]
    built_in = _masonry(
        [thing for thing, piece in found if _is_loose(thing, piece) and not _is_called_a_prop(thing, piece)]
    )
    things, props = [], []
    for thing, piece in found:
        if thing in built_in:
            thing = _changed(thing, told="structure")
        elif _is_loose(thing, piece):
            x, y, z = piece.home or thing.bounds.mean(axis=0).tolist()
            declared = piece.filing == "Props" or bool(thing.told)
            props.append(
                Prop(
                    thing.name,
                    (x, y, z),
                    thing.size[2] / 2,
                    False,
                    thing.names[1:],
                    _width(thing),
                    _facing(thing),
                    declared,
                )
            )
            if thing.size[2] <= SIZES.bulky and is_small(thing.name, thing.size):
                thing = _changed(thing, solid=False, told="prop", inner=thing.names[1:])
        things.append(_changed(thing, solid=False) if piece.filing == "Passable" else thing)
    return tuple(things), tuple(props)


def _wholes(piece: Piece) -> Iterator[tuple[Thing, Piece]]:
    if not piece.children:
        yield piece.thing, piece
        return
    apart = [] if piece.filing == "Props" else [child for child in piece.children if _stands_apart(child, piece)]
    rest = replace(piece, children=tuple(filterfalse(set(apart).__contains__, piece.children)))
    if _is_one_thing(rest):
        yield rest.whole, piece
    else:
        (x0, y0, z0), (x1, y1, z1) = piece.bounds.tolist()
        yield piece.thing if piece.thing.solid else _group(piece.thing.name, x0, y0, x1, y1, z0, z1), piece
        apart = list(piece.children)
    for child in apart:
        yield from _wholes(child)


def _stands_apart(child: Piece, parent: Piece) -> bool:
    """As a mug does, that the artist has parented to its table."""
    if any(each.thing.told or each.filing != parent.filing for each in child.all):
        return True
    if not child.solids:
        return True
    if not is_small(child.thing.name, child.size) or is_small(parent.thing.name, parent.size):
        return False
    top, side = parent.tops.T
    is_on_top = bool(((abs(top - child.bounds[0, 2]) < _TOUCHING) & (side > 1.5 * max(child.size[:2]))).any())
    return is_on_top or kind_named(child.thing.name) == "prop"


def _is_one_thing(piece: Piece) -> bool:
    if not piece.solids:
        return False
    if len(piece.solids) == 1 or piece.filing == "Props" or piece.thing.told or is_small(piece.thing.name, piece.size):
        return True
    if not is_furniture_sized(piece.size) or piece.whole.kind not in ("seat", "bed", "surface"):
        return False
    return piece.furniture < 2  # A table with its chairs is several.


def _is_called_a_prop(thing: Thing, piece: Piece) -> bool:
    return piece.filing == "Props" or thing.told == "prop" or kind_named(thing.name) == "prop"


def _is_loose(thing: Thing, piece: Piece) -> bool:
    if not thing.solid or thing.barrier or thing.told not in (None, "prop"):
        return False
    if piece.filing == "Props" or thing.told:
        return True
    return (
        (thing.movable or "/" not in thing.name) and thing.kind in ("prop", "seat") and is_small(thing.name, thing.size)
    )


def _width(thing: Thing) -> float:
    """A bag has a handle, however large it is."""
    thinnest, middling, _ = sorted(thing.size)
    is_large = (thinnest > 0.2 or middling > 0.33) and middling > 0.24 and "bag" not in nouns_for(thing.title)
    return min(max(thing.size[:2]), 0.7) if is_large and "bucket" not in nouns_for(thing.title) else 0


def _facing(thing: Thing) -> float:
    if not _width(thing):
        return 0
    points = shapely.linestrings(thing.triangles[..., :2].reshape(-1, 2))
    sides = np.diff(shapely.get_coordinates(shapely.oriented_envelope(points)), axis=0) @ (1, 1j)
    return round(float(np.angle(sides[abs(sides).argmax()])), 3)


def _masonry(small: Sequence[Thing]) -> set[Thing]:
    alike: dict[tuple[float, ...], list[Thing]] = {}
    for thing in small:
        alike.setdefault(tuple(sorted(round(side, 2) for side in thing.size)), []).append(thing)
    found = set()
    for things in (each for each in alike.values() if len(each) >= _MASONRY):
        low, high = np.array([thing.bounds for thing in things[:200]]).swapaxes(0, 1)
        touch = (np.maximum(low[:, None] - high, low - high[:, None]) < _TOUCHING).all(axis=2)
        if (touch.sum(axis=1) > 1).mean() > 0.8:
            found |= set(things)
    return found


# The same thing comes back for the same parts, with all that has been worked out about it.
@lru_cache(maxsize=16384)
def _joined(top: Thing, solids: tuple[Thing, ...], names: tuple[str, ...]) -> Thing:
    if not names:
        return top
    triangles = solids[0].triangles if len(solids) == 1 else np.concatenate([each.triangles for each in solids])
    origin = solids[0].origin if len(solids) == 1 else top.origin
    movable, aside = all(each.movable for each in (top, *solids)), top.moved_aside or solids[0].moved_aside
    return replace(top, triangles=triangles, solid=True, inner=names, origin=origin, movable=movable, moved_aside=aside)


@lru_cache(maxsize=16384)
def _group(name: str, *bounds: float) -> Thing:
    return replace(box(name, *bounds), solid=False)


_changed = lru_cache(maxsize=16384)(replace)
