"""Somewhere to stand: on a mark, beside a thing or an actor, or some way on."""

from typing import NamedTuple

import numpy as np
import shapely

from ...base.errors import DirectorError
from ...direction.acts import Move
from ...maths.curves import ahead, heading_of, on_floor
from ...world.clearance import CLEARANCE
from ...world.level import Level
from ...world.routes import Floor
from ...world.scenery import Thing
from ...world.things import outline_of
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..moving.space import Space
from ..tuning import SPACING
from .targets import ONE_LEVEL, check_level


class Spot(NamedTuple):
    at: complex
    facing: float | None = None  # if it matters
    note: str | None = None  # if it is not quite what was asked for


def on_mark(mark: complex, name: str, level: Level, previous: complex) -> Spot:
    said = f"({mark.real:g}, {mark.imag:g})"
    if (obstacle := level.under(mark)) and obstacle.barrier:
        raise DirectorError(f"{name} cannot reach {said}: it is inside {obstacle.name}, or on top of it")
    if thing := level.thing_under(mark):
        raise DirectorError(f"{name} cannot reach {said}: it is up on {thing.name}, and {ONE_LEVEL}")
    if not obstacle and not level.has_ground(mark):
        raise DirectorError(f"{name} cannot reach {said}: the ground there is at another height, and {ONE_LEVEL}")
    spot = level.nearest_standing(mark)
    if abs(spot - mark) > 1 or level.route(previous, spot) is None:
        raise DirectorError(f"{name} cannot reach {said}: obstacles close it off")
    too_near = f"{said} is too near an obstacle, so {name} goes as near as there is room."
    return Spot(spot, note=too_near if abs(spot - mark) > 0.15 else None)


def beside_thing(thing: Thing, body: Timeline, level: Level, previous: complex) -> Spot:
    """Facing it, and toward the middle of a side, not at a corner. An empty is a place, and is stood on."""
    check_level(body, level, thing)
    outline = next((each.outline for each in level.obstacles if each.name == thing.name), None) or outline_of(thing)
    middle = complex(*outline.centroid.coords[0])
    if thing.bounds[1, 2] - thing.bounds[0, 2] < 0.08 and not level.thing_under(middle):
        return on_mark(middle, body.name, level, previous)
    around = level.under(middle) if thing.bounds[0, 2] > level.z + CLEARANCE.step else None
    for shape in (outline, *([around.outline] if around else [])):  # Something on a table is come to at its edge.
        ring = on_floor(shapely.get_coordinates(shape.buffer(SPACING.beside_thing).boundary.segmentize(0.1)))
        ring = ring[~level.crowded(ring, CLEARANCE.tight)]
        for spot in ring[np.argsort(abs(ring - previous) + 1.5 * abs(ring - middle))][::3]:
            if level.route(previous, spot) is not None:
                nearest = complex(*shapely.shortest_line(outline, shapely.Point(spot.real, spot.imag)).coords[0])
                return Spot(complex(spot), heading_of(nearest - spot))
    raise DirectorError(f"{body.name} cannot reach {thing.name}: obstacles close it off")


def up_to(other: Timeline, body: Timeline, level: Level, previous: complex) -> Spot:
    check_level(body, level, other)
    if (way := level.route(previous, other.spot)) is None:
        raise DirectorError(f"{body.name} cannot reach {other.name}: obstacles close the way")
    corners = np.array([previous, *way])
    line = shapely.linestrings(corners.real, corners.imag)
    spot = complex(*line.interpolate(max(line.length - SPACING.beside_actor, 0)).coords[0])
    return Spot(spot, heading_of(other.spot - spot))


def onward(act: Move, gait: Gait, name: str, floor: Floor, start: Spot) -> Spot:
    """So many steps or metres from `start`, the way that it faces."""
    assert start.facing is not None
    step = gait.speed / gait.rate * gait.clip.duration / (1 if gait.hops else 2)
    # Setting off and pulling up shorten the first step and the last.
    metres = act.metres or step * ((act.steps or 1) - 0.35 * (not gait.hops))
    way = ahead(start.facing) * (-1 if gait.backwards else 1)
    line = start.at + way * np.linspace(metres, 0, int(metres / 0.1) + 2)
    for spot in line[~floor.crowded(line, CLEARANCE.tight)][:: max(len(line) // 200, 1)]:
        corners = floor.route(start.at, spot)
        if corners is not None and abs(np.diff([start.at, *corners])).sum() < 1.5 * metres + 1:
            short = f"Something is in the way, so {name} stops short." if spot != line[0] else None
            return Spot(complex(spot), note=short)
    return Spot(start.at)


def out_of_the_way(spot: complex, body: Timeline, space: Space, coming_from: complex) -> complex:
    """The handiest place near a spot that is clear of everybody."""
    ring = spot + np.outer([1, 1.5, 2, 3], CLEARANCE.round_people * np.exp(2j * np.pi * np.arange(12) / 12)).ravel()
    theirs = np.concatenate([o.spots(np.arange(min(body.now, o.now), o.now + 1)) for o in space.others(body)])
    unfit = space.level.crowded(ring, CLEARANCE.tight)
    unfit |= abs(ring[:, None] - theirs).min(axis=1) < SPACING.personal + 0.1
    best_first = ring[np.argsort(100 * unfit + 2 * abs(ring - spot) + abs(ring - coming_from), kind="stable")]
    return complex(next((each for each in best_first if space.level.route(spot, each) is not None), best_first[0]))
