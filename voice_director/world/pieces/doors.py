"""Which pieces of a set are doors, and how each hangs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import radians

import numpy as np
import shapely

from ...base.units import Metres, Radians
from ...direction.nouns import words_of
from ...maths.curves import on_floor
from ..grid.grid import Grid
from ..scenery import Thing


@dataclass(frozen=True)
class Joinery:
    named: tuple[tuple[Metres, Metres], ...] = ((0.45, 1.7), (0, 0.3), (0.8, 3.6))  # width, thickness and height
    unnamed: tuple[tuple[Metres, Metres], ...] = ((0.6, 1.15), (0, 0.2), (1.85, 2.35))
    thickest_leaf: Metres = 0.085  # of one with no name to go by, without its handles
    fitting: Metres = 0.35  # the largest handle, knocker or number
    handle_in: Metres = 0.08  # from the edge
    handle_up: Metres = 1.0
    ajar: Radians = radians(25)  # Opened no further than this, it is still in the way.
    wide: Radians = radians(100)
    least: Radians = radians(70)  # that lets somebody through


JOINERY = Joinery()
_NAMED = re.compile(r"(door|gate)s?\b|\b(tur|tuer|porte|puerta|porta|deur)\b")
_OTHERWISE = re.compile(r"\b(wall|window|mirror|curtain|screen|frame|jamb|way|fridge|wardrobe|cabinet|cupboard)s?\b")
_TURNS = np.radians(sorted(range(-130, 131, 5), key=abs))


@dataclass(frozen=True, eq=False)
class Door:
    """Turns count anticlockwise from how it was built."""

    thing: Thing
    hinge: complex
    leaf: complex  # from the hinge to the other edge
    thickness: float
    parts: tuple[Thing, ...] = ()  # fittings that go with it
    shut: float | None = None  # the turn at which it closes a doorway, if it has one
    widest: tuple[float, float] = (-JOINERY.wide, JOINERY.wide)  # how far it can turn from shut, each way

    @property
    def name(self) -> str:
        return self.thing.name

    @property
    def z(self) -> float:
        return float(self.thing.bounds[0, 2])

    @property
    def width(self) -> float:
        return abs(self.leaf)

    @property
    def along(self) -> complex:
        """The way that it lies when shut, as a unit vector."""
        return complex(self.leaf / self.width * np.exp(1j * (self.shut or 0)))

    @property
    def middle(self) -> complex:
        """Of its doorway."""
        return self.hinge + self.along * self.width / 2

    def is_shut(self, turn: float) -> bool:
        return self.shut is not None and abs(turn - self.shut) <= JOINERY.ajar

    def side_of(self, point: complex) -> int:
        """1 on the side that it opens to anticlockwise, and -1 on the other."""
        return 1 if ((point - self.hinge) / self.along).imag > 0 else -1

    def outline(self, turn: float) -> shapely.Polygon:
        edge = self.hinge + self.leaf * np.exp(1j * turn)
        line = shapely.LineString([(self.hinge.real, self.hinge.imag), (edge.real, edge.imag)])
        return line.buffer(max(self.thickness / 2, 0.02), cap_style="flat")

    def handle(self, turns: np.ndarray) -> np.ndarray:
        flat = self.hinge + self.leaf * (1 - JOINERY.handle_in / self.width) * np.exp(1j * turns)
        z = self.z + min(JOINERY.handle_up, self.thing.size[2] - 0.05)
        return np.column_stack([flat.real, flat.imag, np.full(len(flat), z)])


def leaves_among(things: Sequence[Thing]) -> list[Door]:
    """What could be a door by its own shape. Only `hung` knows."""
    leaves = [leaf for thing in things if thing.solid and (leaf := _leaf_of(thing))]
    if not leaves:
        return []
    small = [thing for thing in things if (thing.solid or thing.told == "prop") and max(thing.size) < JOINERY.fitting]
    return [_hinged(leaf, tuple(thing for thing in small if _is_fitted_to(leaf, thing))) for leaf in leaves]


def hung(leaves: Sequence[Door], walls: Grid) -> Iterator[Door]:
    """`walls` has all the set but those. One with no name to go by must hang in a doorway, under a lintel."""
    for leaf in leaves:
        edges = [other.hinge + other.leaf for other in leaves if other is not leaf and abs(other.z - leaf.z) < 0.3]
        shut = _turn_that_shuts(leaf, walls, edges)
        door = replace(leaf, shut=shut)
        if _is_called_a_door(leaf.thing) or (shut is not None and _has_a_lintel(door, walls)):
            yield replace(door, widest=(-_room_to_swing(door, walls, -1), _room_to_swing(door, walls, 1)))


def _is_called_a_door(thing: Thing) -> bool:
    own, words = words_of(thing.title.rpartition("/")[2]), words_of(" ".join(thing.title.split("/")[-2:]))
    return thing.told == "door" or bool(_NAMED.search(words) and not _OTHERWISE.search(own))


@lru_cache(maxsize=4096)
def _leaf_of(thing: Thing) -> Door | None:
    is_named = _is_called_a_door(thing)
    widths, thicknesses, heights = JOINERY.named if is_named else JOINERY.unnamed
    if thing.told not in (None, "door") or (not is_named and _OTHERWISE.search(words_of(thing.title))):
        return None
    if not thing.told and not (heights[0] <= thing.size[2] <= heights[1] and max(thing.size[:2]) <= widths[1] + 0.1):
        return None
    points = on_floor(thing.triangles).ravel()
    # The faces of the leaf outweigh its edges and handles, and say which way it lies.
    normals = on_floor(np.cross(*(thing.triangles[:, corner] - thing.triangles[:, 0] for corner in (1, 2))))
    along = 1j * np.exp(0.5j * np.angle((normals * normals / (abs(normals) + 1e-12)).sum()))
    local = points / along
    width, thickness = float(np.ptp(local.real)), float(np.ptp(local.imag))
    faces = abs((normals / along).imag)
    if not thing.told and not (widths[0] <= width <= widths[1] and thickness <= thicknesses[1]):
        return None
    depths = local.imag.reshape(-1, 3).mean(axis=1)
    plane = np.average(depths, weights=faces + 1e-12)
    leaf_thickness = 2 * float(np.average(abs(depths - plane), weights=faces + 1e-12))
    is_filled = faces.sum() / 2 > (0.25 if is_named else 0.9) * width * thing.size[2]
    if not thing.told and not (is_filled and (is_named or leaf_thickness <= JOINERY.thickest_leaf)):
        return None
    return Door(thing, complex((local.real.min() + 1j * plane) * along), complex(width * along), leaf_thickness)


def _is_fitted_to(leaf: Door, thing: Thing) -> bool:
    middle = thing.bounds.mean(axis=0)
    local = (on_floor(middle) - leaf.hinge) / leaf.along
    is_up = leaf.z + 0.15 < middle[2] < leaf.thing.bounds[1, 2]
    return bool(is_up and -0.02 < local.real < leaf.width + 0.02 and abs(local.imag) < leaf.thickness / 2 + 0.09)


def _hinged(leaf: Door, parts: tuple[Thing, ...]) -> Door:
    """At the edge where the artist put its origin, or else at the one away from its handle."""
    points = np.concatenate([thing.triangles.reshape(-1, 3) for thing in (leaf.thing, *parts)])
    local = (on_floor(points) - leaf.hinge) / leaf.along
    proud = local.real[(abs(local.imag) > leaf.thickness / 2 + 0.015) & (abs(points[:, 2] - leaf.z - 1) < 0.3)]
    origin = (complex(*leaf.thing.origin[:2]) - leaf.hinge) / leaf.along if leaf.thing.origin else np.inf
    if min(abs(origin), abs(origin - leaf.width)) < 0.12:
        is_reversed = abs(origin) > leaf.width / 2
    else:
        is_reversed = bool(proud.size) and np.median(proud) < leaf.width / 2
    hinge, across = (leaf.hinge + leaf.leaf, -leaf.leaf) if is_reversed else (leaf.hinge, leaf.leaf)
    return replace(leaf, hinge=hinge, leaf=across, parts=parts)


def _struck(walls: Grid, points: np.ndarray, z: float) -> np.ndarray:
    return (walls.things_at(points.ravel(), np.full(points.size, z)) >= 0).reshape(points.shape)


def _turn_that_shuts(door: Door, walls: Grid, other_edges: list[complex]) -> float | None:
    """It then meets a jamb or its twin at each edge, and has a way through on both sides."""
    along, z = door.leaf / door.width * np.exp(1j * _TURNS)[:, None], door.z + min(1.3, 0.7 * door.thing.size[2])
    jambs = np.arange(-0.03, 0.25, 0.05)[:, None] + 1j * np.array([-0.05, 0, 0.05])
    is_met = _struck(walls, door.hinge + along * (door.width + jambs.ravel()), z).any(axis=1)
    is_met |= (abs(door.hinge + along * door.width - np.array(other_edges)) < 0.15).any(axis=1)
    is_met &= _struck(walls, door.hinge - along * jambs.ravel(), z).any(axis=1)
    through = door.width * np.array([0.4, 0.5, 0.6])[:, None] + 1j * np.arange(-0.4, 0.45, 0.05)
    closes = is_met & ~_struck(walls, door.hinge + along * through.ravel(), z).any(axis=1)
    if not closes.any():
        return None
    first = int(closes.argmax())
    return 0.0 if first == 0 else float(np.median(_TURNS[closes & (abs(_TURNS - _TURNS[first]) < 0.7)]))


def _has_a_lintel(door: Door, walls: Grid) -> bool:
    points = door.middle + 1j * door.along * np.arange(-0.15, 0.2, 0.05)
    return any(_struck(walls, points, door.thing.bounds[1, 2] + up).any() for up in (0.05, 0.15))


def _room_to_swing(door: Door, walls: Grid, way: int) -> float:
    turns = np.arange(radians(20), JOINERY.wide + 0.2, radians(5))
    points = door.hinge + door.along * door.width * np.exp(1j * way * turns)[:, None] * np.array(
        [0.55, 0.7, 0.85, 0.95]
    )
    struck = np.any([_struck(walls, points, door.z + up).any(axis=1) for up in (0.15, 0.45, 0.75, 1.4)], axis=0)
    return float(min(turns[struck.argmax()] - radians(8), JOINERY.wide)) if struck.any() else JOINERY.wide
