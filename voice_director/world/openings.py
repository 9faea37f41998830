"""The ways out of a room: its doors, and the gaps between its walls."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from ..maths.curves import on_floor
from .clearance import CLEARANCE
from .ground import Ground
from .pieces.doors import Door
from .place import Place

_WIDTHS = 0.55, 1.7  # metres
_RAYS = np.exp(2j * np.pi * (np.arange(12) + 0.3) / 12)[:, None] * np.arange(0.2, 9, 0.05)


class Opening(NamedTuple):
    middle: Place
    through: complex  # a unit vector, either way
    door: Door | None = None

    def side_of(self, point: complex) -> int:
        return 1 if ((point - self.middle.flat) / self.through).real > 0 else -1


def opening_of(door: Door) -> Opening:
    return Opening(Place.at(door.middle, door.z), 1j * door.along, door)


def openings(ground: Ground, z: float) -> list[Opening]:
    """Every door that has a doorway, and the open doorways at about that height."""
    found = [opening_of(door) for door in ground.doors.values() if door.shut is not None]
    tall = (each for each in ground.obstacles(z) if each.height > z + CLEARANCE.overhead + 0.1)
    for gap in gaps_between([each.outline for each in tall if each.name not in ground.doors], _WIDTHS[1]):
        corners = on_floor(shapely.get_coordinates(gap.oriented_envelope))
        if len(corners) < 4:
            continue
        depth, across = sorted(np.diff(corners[:3]), key=abs)
        middle = Place.at(corners[:4].mean(), z)
        is_new = all(abs(each.middle.flat - middle.flat) > 0.7 or abs(each.middle.z - z) > 1 for each in found)
        if _WIDTHS[0] < abs(across) < _WIDTHS[1] and abs(depth) < 0.6 and is_new:
            found.append(Opening(middle, complex(1j * across / abs(across))))
    return found


def gaps_between(outlines: Sequence[shapely.Geometry], widest: float) -> list[shapely.Geometry]:
    walls = shapely.union_all(outlines)
    closed = walls.buffer(widest / 2, join_style="mitre").buffer(-widest / 2, join_style="mitre")
    return list(shapely.get_parts(shapely.make_valid(closed).difference(walls.buffer(0.005, join_style="mitre"))))


def walled_share(ground: Ground, place: Place) -> float:
    """Of the ways out from somebody's head there, those that end in a wall."""
    points = (place.flat + _RAYS).ravel()
    struck = ground.grid.things_at(points, np.full(len(points), place.z + CLEARANCE.headroom)) >= 0
    return float(struck.reshape(_RAYS.shape).any(axis=1).mean())
