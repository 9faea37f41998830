"""From a run of patches to the line that a person would take: straight in the open, and mid-way through a doorway."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from ...maths.curves import clamp, on_floor
from ...maths.filters import greatest
from ..clearance import CLEARANCE
from .grid import Grid

SPACING = 0.12  # metres between the points of a line
_SHORT_CUTS = np.array([3, 5, 8, 12, 17, 24, 33, 45, 60, 80, 110, 150, 220, 320])  # in points
_NUDGES = np.linspace(0.3, 0.08, 10)  # Each round moves a point by this share of the room that it lacks.

Shunning = Callable[[np.ndarray], np.ndarray]  # for points: how far, and which way, each should move from people


class Line(NamedTuple):
    points: np.ndarray
    z: np.ndarray

    def evenly(self, spacing: float = SPACING) -> "Line":
        gone = np.concatenate([[0], np.cumsum(abs(np.diff(self.points)) + 1e-9)])
        at = np.linspace(0, gone[-1], int(gone[-1] / spacing) + 2)
        return Line(np.interp(at, gone, self.points), np.interp(at, gone, self.z))


def straightened(grid: Grid, rough: Line, wanted: float, shun: Shunning | None) -> np.ndarray:
    """Its corners after the first. It keeps `wanted` metres from obstacles where it can."""
    rough = rough.evenly()
    taut = _taut(grid, rough, wanted, shun).evenly()
    line = next((each for each in (_eased(grid, taut, wanted, shun), taut) if _holds(grid, each)), rough)
    kept = shapely.linestrings(line.points.real, line.points.imag).simplify(0.012, preserve_topology=False)
    return on_floor(shapely.get_coordinates(kept))[1:] if not kept.is_empty else line.points[-1:]


def _on_steps(grid: Grid, line: Line) -> np.ndarray:
    """Which points are at or near a step that the line takes."""
    nodes = grid.surfaces(line.points, line.z)
    z = np.where(np.isinf(nodes["z"]), line.z, nodes["z"])
    rises = np.diff(z) - (np.diff(line.points) * (nodes["slope"][1:] + nodes["slope"][:-1]).conj() / 2).real
    return greatest(np.append(abs(rises) > CLEARANCE.sill, False), 3)


def _taut(grid: Grid, line: Line, wanted: float, shun: Shunning | None) -> Line:
    """Takes each short cut that is nowhere tighter than the stretch that it replaces. Steps are left as they are."""
    points, last = line.points, len(line.points) - 1
    room, on_steps = grid.room(*line), _on_steps(grid, line)
    needed = -greatest(-np.minimum(abs(room.to_obstacle), wanted - 0.1), 2) - 0.03
    from_steps = -greatest(-np.minimum(abs(room.to_step), CLEARANCE.from_a_step), 2) - 0.03
    crowding = greatest(abs(shun(points)), 2) + 0.05 if shun else None
    stops, kept = np.append(np.flatnonzero(on_steps), last), [0]
    while (here := kept[-1]) < last:
        furthest = int(stops[np.searchsorted(stops, here, "right")])
        ends = np.unique(np.minimum(here + _SHORT_CUTS, furthest))
        if furthest - here < 2:
            kept.append(furthest)
            continue
        cut = np.arange(len(ends)).repeat(ends - here)
        beside = np.concatenate([np.arange(here + 1, end + 1) for end in ends])
        tried = points[here] + (points[ends] - points[here])[cut] * (beside - here) / (ends - here)[cut]
        z = grid.surfaces(tried, line.z[beside])["z"]
        z = np.where(np.isinf(z), line.z[beside], z)
        room = grid.room(tried, z)
        fails = (abs(room.to_obstacle) < needed[beside]) | (abs(room.to_step) < from_steps[beside])
        fails |= abs(z - np.where(beside == here + 1, line.z[here], np.roll(z, 1))) > 1.5 * SPACING
        if shun and crowding is not None:
            fails |= abs(shun(tried)) > crowding[beside]
        kept.append(int(ends[np.bincount(cut, fails) == 0].max(initial=here + 1)))
    return Line(points[kept], line.z[kept])


def _eased(grid: Grid, line: Line, wanted: float, shun: Shunning | None) -> Line:
    """Like an elastic band, which obstacles push away. Its ends may be as near to them as they like."""
    if len(line.points) < 4:
        return line
    points, z = line.points.copy(), grid.followed(line.z[0], line.points)[0]
    on_steps, gone = _on_steps(grid, Line(points, z)), SPACING * np.arange(len(points))
    at_ends = abs(grid.room(points[[0, -1]], z[[0, -1]]).to_obstacle)
    room_wanted = np.minimum(wanted, np.minimum(at_ends[0] + 0.4 * gone, at_ends[1] + 0.4 * gone[::-1]))
    for nudge in _NUDGES:
        room = grid.room(points, z)
        push = _away(room.to_obstacle, room_wanted) + _away(room.to_step, CLEARANCE.from_a_step) * ~on_steps
        if shun:
            push += clamp(abs(room.to_obstacle) - CLEARANCE.tight, 0, 0.15) / 0.3 * shun(points)
        points[1:-1] += nudge * push[1:-1]
        for _ in range(3):
            points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
    return Line(points, z)


def _away(to: np.ndarray, wanted: np.ndarray | float) -> np.ndarray:
    return -to / (abs(to) + 1e-9) * clamp(wanted - abs(to), 0, 0.15)


def _holds(grid: Grid, line: Line) -> bool:
    """Whether it is still on the ground all the way, and clear but for its ends."""
    z, lost = grid.followed(line.z[0], line.points)
    blocked = lost | (abs(grid.room(line.points, z).to_obstacle) < CLEARANCE.squeeze - 0.06)
    return abs(z[-1] - line.z[-1]) < CLEARANCE.climb and not blocked[3:-3].any()
