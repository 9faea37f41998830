"""What shuts a pocket of ground off from the rest, in words."""

import numpy as np

from ...maths.curves import runs
from ..clearance import CLEARANCE
from ..place import Place
from ..shapes.scanning import CELL
from .grid import Grid
from .search import Pocket

_PROBES = np.exp(2j * np.pi * np.arange(8) / 8)[:, None] * CELL * np.arange(31)
_MOST_PATCHES = 150  # that are probed from
_DUCKING = 0.9  # metres, over which an underside is a low ceiling
_SCRAMBLING = 1.3  # metres, under which a rise is a step


def hindrance(grid: Grid, pocket: Pocket, start: Place, goal: Place) -> str:
    """Looks out from its rim for open ground, and names what came nearest to letting a body through."""
    rim = [patch for patch in map(grid.patch, pocket.inside) if patch and len(patch.ways) < 8]
    rim.sort(key=lambda patch: (abs(patch.middle - start.flat) + abs(patch.middle - goal.flat), patch.middle.real))
    half = _MOST_PATCHES // 2
    found = [
        (*cause, order)
        for order, patch in enumerate([*rim[:half], *rim[half :: len(rim) // half + 1]] if pocket.whole else ())
        for probe in _PROBES
        if (cause := _cause(grid, pocket, patch.middle + probe, patch.z))
    ]
    return min(found, key=lambda each: (each[0], each[2]))[1] if found else "no way there could be found"


def _cause(grid: Grid, pocket: Pocket, points: np.ndarray, z: float) -> tuple[float, str] | None:
    """With how hopeless it is."""
    heights, lost = grid.followed(z, points)
    nodes = grid.surfaces(points, heights)
    own = np.where(np.isinf(nodes["z"]), heights, nodes["z"])
    room = abs(grid.room(points, own).to_obstacle)
    if not (stuck := runs(lost | (room < CLEARANCE.squeeze))):
        return None
    begins, level = stuck[0][0], heights[stuck[0][0]]
    is_open = (room >= CLEARANCE.squeeze + CELL / 2) & np.isfinite(nodes["z"]) & ~nodes["furniture"]
    beyond = begins + np.flatnonzero(is_open[begins:])
    beyond = beyond[np.argsort(abs(own[beyond] - level) > CLEARANCE.climb, kind="stable")]
    if not beyond.size:
        return None
    ends = int(beyond[0])
    if grid.patch_at(Place(points[ends].real, points[ends].imag, own[ends])) in pocket.inside:
        return None
    between, rise = slice(begins, ends + 1), abs(own[ends] - level)
    blocked = nodes[between][(nodes["blocker"][between] >= 0) & ~lost[between]]
    upright = grid.things_at(points[between], np.full(ends + 1 - begins, max(level, own[ends]) + 0.6))
    if (upright >= 0).any():
        thing = max((grid.things[each] for each in upright[upright >= 0]), key=lambda each: max(each.size))
        if len(blocked) or lost[between].any() or room[between].min() < CELL:
            # A wall is the least likely to be what the director overlooked.
            return 4 + min(max(thing.size[:2]), 20) / 10, f"{thing.name} is in the way"
    if rise > CLEARANCE.climb:
        if rise > _SCRAMBLING:
            return 5.5, f"there is a drop of {rise:.1f} m, and no stairs or ramp"
        return 1 + rise, f"a step of {rise:.2f} m is too high"
    if len(blocked):
        thing, ceiling = grid.things[blocked["blocker"][0]], blocked["ceiling"].min()
        if ceiling > _DUCKING:
            return 0, f"the ceiling is too low, at {ceiling:.2f} m under {thing.name}"
        return 4, f"{thing.name} is in the way"
    if missing := int(lost[between].sum()):
        if (nodes["z"][between][lost[between]] > level).all():
            return 3.5, "the ground is too steep or too high"
        return 1 + missing * CELL, f"there is a gap of {missing * CELL:.1f} m"
    return 3 - room[between].min(), "the way is too narrow"
