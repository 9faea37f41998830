"""A path reshaped by hand, as marks to go through. Planned again, it is timed and kept clear like any other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ..direction.acts import Curve, Direction, Follow, Mark, Move, Perform, Wander
from ..maths.curves import on_floor
from ..plan.plan import Beat, Performance
from ..verbs.verb import WALK
from ..world.ground import Ground
from ..world.level import Level
from ..world.place import Place

_MOVED = 0.08  # metres off the plan
_CLOSELY = 0.2  # metres within which the marks follow the path
_APART = 0.7  # metres between marks


def through_marks(
    performance: Performance, beats: Sequence[tuple[Beat, Direction]], shift: np.ndarray, ground: Ground
) -> dict[int, list[Direction]] | None:
    """By serial, what takes the place of the walks that were reshaped. `shift` is the root's x and y on each frame.

    None if it cannot all be said with marks, as when a walk is steered live or only a standing actor was moved.
    """
    planned = on_floor(performance.root.at(np.arange(len(shift))))
    path, is_moved = planned + on_floor(shift), abs(on_floor(shift)) > _MOVED
    found, is_bent = {}, is_moved & (abs(np.gradient(planned)) > 0.004)
    for beat, direction in beats:
        act, own = direction.act, slice(beat.start, beat.end + 1)
        has_a_goal = isinstance(act, Perform) or (isinstance(act, Move) and act.has_destination(direction.marks))
        goes = isinstance(act, Move | Wander | Follow | Curve) or (
            isinstance(act, Perform) and not _is_layered(performance, beat)
        )
        if not (goes and is_bent[own].any() and abs(np.diff(planned[own])).sum() > _APART):
            continue
        if not has_a_goal:
            return None
        last = min(beat.end, len(path) - 1)
        is_new_end = abs(path - planned)[last] > abs(path - planned)[own].max() / 2  # and not the tail of a bend
        if isinstance(act, Move):
            direction = replace(direction, act=replace(act, seconds=None, frame=None))
            if not (act.thing or act.whom or act.storey) and (is_new_end or not direction.marks):
                goal = Move(act.gait, act.pace, manner=act.manner)
                direction = replace(direction, act=goal, marks=(_mark(path[last], direction.marks),))
        gait = Move(act.gait, act.pace, manner=act.manner) if isinstance(act, Move) else Move(WALK)
        level = Level(
            ground,
            ground.standing((path[beat.start].real, path[beat.start].imag), performance.elevation.at(beat.start)[0]),
        )
        marks = [_mark(each, ()) for each in _corners(path[own], is_moved[own], level)]
        direction = replace(direction, act=replace(direction.act))  # The first leg is to be known as this beat.
        chain = [*(replace(direction, act=gait, marks=(mark,)) for mark in marks), direction]
        found[beat.serial] = [chain[0], *(replace(each, link="then") for each in chain[1:])]
    return found or None


def _is_layered(performance: Performance, beat: Beat) -> bool:
    """As a wave is, over somebody's walk."""
    verb = getattr(beat.direction.act, "verb", "")
    return any(
        each.clip.verb == verb and each.start <= beat.end and each.end >= beat.start for each in performance.layers
    )


def _corners(path: np.ndarray, is_moved: np.ndarray, level: Level) -> list[complex]:
    """Where it bends, less any bend that is in the furniture or as it was planned."""
    line = shapely.simplify(shapely.linestrings(path.real, path.imag), _CLOSELY, preserve_topology=False)
    kept = [complex(path[0])]
    for corner in on_floor(shapely.get_coordinates(line))[1:-1]:
        if is_moved[abs(path - corner).argmin()] and min(abs(corner - kept[-1]), abs(corner - path[-1])) > _APART:
            free = level.nearest_standing(complex(corner))
            kept += [free] if not level.is_walled_off(free, kept[-1]) or abs(free - corner) < _MOVED else []
    return kept[1:]


def _mark(spot: complex, was: Sequence[Mark]) -> Mark:
    x, y, _ = (round(float(each), 2) + 0.0 for each in Place.at(spot, 0))
    return (x, y, *(was[0][2:] if was else ()))
