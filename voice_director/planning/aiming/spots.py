"""Somewhere to stand: on a mark, beside a thing or an actor, or some way on."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...base.errors import DirectorError
from ...direction.acts import Move
from ...maths.curves import ahead, heading_of, on_floor
from ...world.clearance import CLEARANCE
from ...world.ground import Ground, obstacle_of
from ...world.level import Level
from ...world.pieces.things import outline_of
from ...world.place import Place
from ...world.scenery import Thing
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..moving.space import Space
from ..tuning import SPACING
from .targets import unreachable

_ROUND_A_MARK = np.outer(np.arange(0.1, 4, 0.1), np.exp(2j * np.pi * np.arange(24) / 24)).ravel()


class Spot(NamedTuple):
    place: Place
    facing: float | None = None  # if it matters
    note: str | None = None  # if it is not quite what was asked for
    via: tuple[Place, ...] = ()

    @property
    def at(self) -> complex:
        return self.place.flat


def on_mark(mark: Place, name: str, level: Level, previous: Place) -> Spot:
    said, ground = f"({mark.x:g}, {mark.y:g})", level.ground
    thing = level.in_the_way(mark.flat)
    if ground.is_forgiving and (thing or not ground.ways.joins(previous, mark)):
        return _beside_mark(mark, thing, name, level, previous)
    if thing and (thing.is_furniture or thing.barrier or mark.z < level.z + CLEARANCE.step):
        raise DirectorError(f"{name} cannot reach {said}: it is inside {thing.name}, or on top of it")
    if thing or abs(level.place(mark.flat).z - mark.z) > CLEARANCE.step:
        where = f"{said}, up on {thing.name}" if thing else said
        raise unreachable(name, where, ground, previous, mark)
    spot = level.place(level.nearest_standing(mark.flat, CLEARANCE.tight if ground.is_bare else SPACING.from_a_wall))
    if abs(spot.flat - mark.flat) > 1 or not ground.joins(previous, spot):
        raise unreachable(name, said, ground, previous, spot if abs(spot.flat - mark.flat) < 0.4 else mark)
    too_near = f"{said} is too near an obstacle, so {name} goes as near as there is room."
    return Spot(spot, note=too_near if abs(spot.flat - mark.flat) > 0.15 else None)


def _beside_mark(mark: Place, thing: Thing | None, name: str, level: Level, previous: Place) -> Spot:
    """On the side that can be walked to, if there is one. Open ground that is only shut off is gone to all the same."""
    if not thing and level.is_clear(mark.flat):
        return Spot(level.place(mark.flat))
    ring = mark.flat + _ROUND_A_MARK
    ring = ring[~level.crowded(ring, CLEARANCE.tight)][:60]
    places = [level.place(spot) for spot in ring[np.argsort(3 * abs(ring - mark.flat) + abs(ring - previous.flat))]]
    reached = (place for place in places if level.ground.ways.joins(previous, place))
    note = f"({mark.x:g}, {mark.y:g}) is in {thing.name if thing else 'the set'}, so {name} stops beside it."
    return Spot(next(reached, places[0] if places else previous), note=note)


def beside_thing(thing: Thing, body: Timeline, level: Level, previous: Place) -> Spot:
    """Facing it, and toward the middle of a side, not at a corner. An empty is a place, and is stood on."""
    outline = outline_in(level, thing)
    middle = complex(*outline.centroid.coords[0])
    if thing.size[2] < 0.08 and not level.thing_under(middle):
        return on_mark(level.place(middle), body.name, level, previous)
    around = level.in_the_way(middle) if thing.bounds[0, 2] > level.z + CLEARANCE.step else None
    nearest_spot = middle
    # Something on a table is come to at its edge.
    for shape in (outline, *([outline_in(level, around)] if around else [])):
        ring = on_floor(shapely.get_coordinates(shape.buffer(SPACING.beside_thing).boundary.segmentize(0.1)))
        ring = ring[~level.crowded(ring, CLEARANCE.tight)]
        for spot in ring[np.argsort(abs(ring - previous.flat) + 1.5 * abs(ring - middle))][::3]:
            nearest = complex(*shapely.shortest_line(outline, shapely.Point(spot.real, spot.imag)).coords[0])
            if not level.is_walled_off(spot, nearest, but=thing):
                if level.is_reached(previous, spot):
                    return Spot(level.place(spot), heading_of(nearest - spot))
                nearest_spot = spot
    raise unreachable(body.name, thing.name, level.ground, previous, level.place(nearest_spot))


def outline_in(level: Level, thing: Thing) -> BaseGeometry:
    """Of what is in the way there, or else of all of it."""
    obstacle = obstacle_of(thing, round(level.z, 2)) if thing.solid else None
    return obstacle.outline if obstacle else outline_of(thing)


def way_to(other: Timeline, body: Timeline, ground: Ground, start: Place) -> shapely.LineString:
    if (corners := ground.route(start, other.place)) is None:
        raise unreachable(body.name, other.name, ground, start, other.place)
    way = np.array([start.flat, *corners])
    return shapely.linestrings(way.real, way.imag)


def place_along(way: shapely.LineString, metres: float, ground: Ground, start: Place) -> Place:
    gone = [max(metres, 0)] if ground.is_bare else np.linspace(0, max(metres, 0), int(max(metres, 0) / 0.1) + 2)
    points = on_floor(shapely.get_coordinates(shapely.line_interpolate_point(way, gone)))
    return Place.at(points[-1], ground.underfoot.along(start.z, points)[-1])


def up_to(other: Timeline, body: Timeline, ground: Ground, previous: Place) -> Spot:
    way = way_to(other, body, ground, previous)
    place = place_along(way, way.length - SPACING.beside_actor, ground, previous)
    return Spot(place, heading_of(other.spot - place.flat))


def beside_actor(body: Timeline, other: Timeline, level: Level) -> complex:
    """Shoulder to shoulder, on the nearer side that has room."""
    spots = other.spot + ahead(other.heading) * np.array([1j, -1j]) * (SPACING.personal + 0.25)
    return level.nearest_standing(spots[(9 * level.crowded(spots, 0.45) + abs(spots - body.spot)).argmin()])


def freest_way(level: Level, start: complex, heading: float, metres: float, straight: bool = False) -> complex:
    """The end of a straight line that long, as near that heading as there is room for."""
    best = 0.0, start
    for turn in np.radians([0, 25, -25] if straight else [0, 25, -25, 50, -50, 90, -90, 135, -135, 180]):
        line = start + ahead(heading + turn) * np.linspace(min(0.25, metres), metres, int(metres / 0.1) + 2)
        clear = line[np.logical_and.accumulate(~level.crowded_along(line, CLEARANCE.tight, steps=False))]
        if len(clear) and (worth := abs(clear[-1] - start) * (1 - abs(turn) / 5)) > best[0]:
            best = worth, complex(clear[-1])
        if len(clear) == len(line):
            break
    return best[1]


def on_storey(storey: str, name: str, ground: Ground, previous: Place) -> Spot:
    if ground.is_bare or (place := ground.ways.next_storey(previous, 1 if storey == "upstairs" else -1)) is None:
        raise DirectorError(f"{name} cannot go {storey}: no stairs lead there from here")
    return Spot(place)


def onward(act: Move, gait: Gait, name: str, ground: Ground, start: Spot) -> Spot:
    """So many steps or metres from `start`, the way that it faces."""
    assert start.facing is not None
    step = gait.speed / gait.rate * gait.clip.duration / (1 if gait.hops else 2)
    # Setting off and pulling up shorten the first step and the last.
    metres = act.metres or step * ((act.steps or 1) - 0.35 * (not gait.hops))
    way = ahead(start.facing) * (-1 if gait.backwards else 1)
    line = start.at + way * np.linspace(0, metres, int(metres / 0.1) + 2)
    clear = np.flatnonzero(~Level(ground, start.place).crowded_along(line, CLEARANCE.tight, steps=False))[::-1]
    z = ground.underfoot.along(start.place.z, line)
    for index in clear[:: max(len(line) // (200 if ground.is_bare else 25), 1)]:
        corners = ground.route(start.place, place := Place.at(line[index], z[index]))
        if corners is not None and abs(np.diff([start.at, *corners])).sum() < 1.5 * metres + 1:
            short = f"Something is in the way, so {name} stops short." if index < len(line) - 1 else None
            return Spot(place, note=short)
    return Spot(start.place)


def out_of_the_way(spot: complex, body: Timeline, space: Space, coming_from: complex) -> Place:
    """The handiest place near a spot that is clear of everybody."""
    ring = spot + np.outer([1, 1.5, 2, 3], CLEARANCE.round_people * np.exp(2j * np.pi * np.arange(12) / 12)).ravel()
    theirs = np.concatenate([o.spots(np.arange(min(body.now, o.now), o.now + 1)) for o in space.others(body)])
    unfit = space.level.crowded(ring, CLEARANCE.tight)
    unfit |= abs(ring[:, None] - theirs).min(axis=1) < SPACING.personal + 0.1
    best_first = ring[np.argsort(100 * unfit + 2 * abs(ring - spot) + abs(ring - coming_from), kind="stable")]
    start = space.level.place(spot)
    return space.level.place(next((each for each in best_first if space.level.is_reached(start, each)), best_first[0]))
