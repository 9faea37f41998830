"""The nearest storey above or below: ground with room to stand about on, at the end of stairs or a ramp."""

import heapq
from math import inf

import numpy as np

from ..clearance import CLEARANCE
from ..place import Place
from .grid import Grid
from .patches import Name

_MOST_PATCHES = 12_000  # that are looked at: those within about 25 m
_FULL, _LEAST = 2.0, 0.25  # metres: a storey, and a few steps, which serve where there is none
_ABOUT = np.append(0, 0.35 * np.exp(2j * np.pi * np.arange(8) / 8))
_OUT = 0.9  # metres from the last step


def next_storey(grid: Grid, start: Name, way: int) -> Place | None:
    """`way` is 1 for up and -1 for down. A hillside is no storey, and neither is the landing half-way up a flight."""
    first = grid.patch(start)
    assert first
    # With each patch: how far it is from the last change of height, and how much of its height was gained by steps.
    frontier, walked, furthest = [(0.0, start, inf, 0.0)], {start: 0.0}, None
    for _ in range(_MOST_PATCHES):
        if not frontier:
            break
        gone, name, level_for, stepped = heapq.heappop(frontier)
        if gone > walked[name] or (patch := grid.patch(name)) is None:
            continue
        rise, here = way * (patch.z - first.z), Place.at(patch.middle, patch.z)
        is_further = rise > (way * (furthest.z - first.z) + 0.1 if furthest else _LEAST)
        if is_further and level_for >= _OUT and (rise >= _FULL or stepped > _LEAST) and _has_room(grid, here):
            if rise >= _FULL:
                return here
            furthest = here
        for each in patch.ways:
            run, change = abs(each.through - patch.middle) + 0.15, way * (each.z - patch.z)
            if gone + run < walked.get(each.to, inf):
                walked[each.to], is_step = gone + run, abs(change) > CLEARANCE.sill + 0.25 * run
                out = 0 if abs(change) > 0.02 else level_for + run
                heapq.heappush(frontier, (gone + run, each.to, out, stepped + change * is_step))
    return furthest


def _has_room(grid: Grid, place: Place) -> bool:
    room = grid.room(np.array([place.flat]), place.z)
    is_level = np.ptp(grid.surfaces(place.flat + _ABOUT, place.z)["z"]) < CLEARANCE.sill
    return bool(abs(room.to_obstacle[0]) >= CLEARANCE.tight and is_level)
