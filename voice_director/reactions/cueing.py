"""Turns a reactor's cues into the ordinary timed directions that a take holds."""

from collections.abc import Sequence
from dataclasses import replace

from ..direction.acts import Direction, Select
from ..planning.planner import Planner
from .lookout import role_of
from .world import Cue

_PLACES = 3  # Millimetres and milliseconds keep a take readable.


def directions_for(cues: Sequence[Cue], seconds: float, source: str, planner: Planner) -> list[Direction]:
    """They select each cue's actor, and leave the director's selection as it was."""
    directions, selected, at = [], planner.selected, seconds
    for cue in cues:
        direction, player = cue.direction, planner.casting.player(cue.actor)
        if isinstance(direction.act, Select) or selected != (player,):
            directions.append(selecting([player], planner, source))
            selected = (player,)
        if not isinstance(direction.act, Select):
            at = direction.at if direction.at is not None else at if direction.link else seconds
            marks = tuple(tuple(round(float(part), _PLACES) for part in mark) for mark in direction.marks)
            directions.append(replace(direction, marks=marks, at=round(at, _PLACES), source=source))
    if selected != planner.selected:
        directions.append(selecting(planner.selected, planner, source))
    return directions


def selecting(actors: Sequence[str], planner: Planner, source: str = "") -> Direction:
    return Direction(Select.of(*(role_of(actor, planner.casting) for actor in actors)), source=source)
