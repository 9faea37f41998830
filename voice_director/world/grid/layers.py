"""The surfaces in each column of a square that a foot could be on, and whether a body has room over them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..clearance import CLEARANCE
from ..scenery import Thing
from ..shapes.scanning import Crossings, Square, slopes_of

PLANE = -1  # as an owner: the plane z = 0
STOREY_KEY = 1e5  # metres. A column's number times this, plus a z, sorts by column and then by height.
_TOUCHING = 1e-3  # metres


class Layers(NamedTuple):
    """By column, and then upward."""

    column: np.ndarray
    z: np.ndarray
    slope: np.ndarray
    owner: np.ndarray  # the number of a thing, or PLANE
    furniture: np.ndarray
    over: np.ndarray  # the thing that leaves no room, or -1
    ceiling: np.ndarray  # the z of whatever is next above

    def only(self, which: np.ndarray) -> "Layers":
        return Layers(*(each[which] for each in self))


def layers_of(
    things: Sequence[Thing], owners: np.ndarray, normals: np.ndarray, met: Crossings, square: Square, afloat: bool
) -> Layers:
    """`owners` and `normals` are by face. A set that is `afloat` has nothing that rests on the plane."""
    is_furniture = np.array([*(thing.is_furniture for thing in things), False])
    up, owner = normals[met.face, 2], owners[met.face]
    sure = np.flatnonzero(met.inside)
    sure = sure[np.argsort(met.column[sure] * STOREY_KEY + met.z[sure] + 1e-4 * up[sure])]
    column, z, way, whose = (np.append(each[sure], -1) for each in (met.column, met.z, up, owner))
    column[-1] = square.width**2
    keys = column * STOREY_KEY + z
    solid = np.flatnonzero(np.array([*map(_is_solid_however_tall, things), False])[whose])
    solid, windings = np.append(solid, len(z) - 1), np.cumsum(np.append(0, np.sign(way[solid])))

    def with_room(at: np.ndarray, height: np.ndarray, slope: np.ndarray, own: np.ndarray) -> Layers:
        """A face that looks up, met from below, is the top of something solid, unless a room's height is under it."""
        above = np.searchsorted(keys, at * STOREY_KEY + height + _TOUCHING)
        ceiling, top = np.where(column[above] == at, z[above], np.inf), way[above] > 0
        cramped = ceiling - height < np.where(top, CLEARANCE.hollow, CLEARANCE.headroom)
        # Inside a pillar there are more tops overhead than undersides, whatever ceiling it goes through.
        first, last = np.searchsorted(solid, above), np.searchsorted(column[solid], at, "right")
        within = np.where(windings[np.maximum(first, last)] > windings[first], whose[solid[first]], -1)
        return Layers(at, height, slope, own, is_furniture[own], np.where(cramped, whose[above], within), ceiling)

    level = np.flatnonzero(abs(up) > CLEARANCE.upright)
    found = with_room(met.column[level], met.z[level], slopes_of(normals[met.face[level]]), owner[level])
    # An artist's floor is often upside down, but an underside is no floor.
    sure_top = met.inside[level] & (up[level] > 0)
    kept = np.where(found.furniture, sure_top & (found.over < 0), (up[level] > 0) | (found.over < 0))
    kept &= met.inside[level] | (up[level] > 0) | np.array([*(thing.is_sheet for thing in things), False])[found.owner]
    is_land = np.array([*(_is_land(thing, afloat) for thing in things), (False, False)])
    grounds = kept & met.inside[level] & ((found.z <= 0) & (found.over < 0) | is_land[found.owner, sure_top * 1])
    bare = np.ones(square.width**2, dtype=bool)
    bare[found.column[grounds]] = False
    at = np.flatnonzero(bare)
    plane = with_room(at, np.zeros(len(at)), np.zeros(len(at), dtype=complex), np.full(len(at), PLANE))
    return _uncovered(Layers(*map(np.concatenate, zip(plane, found.only(kept), strict=True))))


def _uncovered(layers: Layers) -> Layers:
    """Of a floor and the rug or the step on it, only the upper is left."""
    keys = layers.column * STOREY_KEY + layers.z + 1e-4 * (layers.owner != PLANE)
    layers = layers.only(order := np.argsort(keys, kind="stable"))
    ground = np.flatnonzero(~layers.furniture)
    kept = np.append(np.diff(keys[order]) > _TOUCHING, True)
    kept[ground] = np.append(np.diff(keys[order][ground]) > CLEARANCE.climb, True)
    return layers.only(kept)


def _is_solid_however_tall(thing: Thing) -> bool:
    """Any other closed shape may be a room."""
    return not thing.is_sheet and (thing.barrier or min(thing.size[:2]) < CLEARANCE.room)


def _is_land(thing: Thing, afloat: bool) -> tuple[bool, bool]:
    """Whether its faces that look down, and those that look up, have nothing under them. A roof's and a table's do."""
    if min(thing.size[:2]) < CLEARANCE.room or thing.is_furniture:
        return False, False
    if afloat or (thing.is_sheet and min(thing.size[:2]) > 30):
        return True, True
    down, up = (lowest < CLEARANCE.climb for lowest in thing.lowest_level_faces)
    return down and thing.is_sheet, up and thing.is_sheet
