"""Places that are given by a relation to something ("behind the table"), or by a way to go ("stage left")."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...direction.acts import Move
from ...maths.curves import ahead, heading_of, on_floor
from ...world.clearance import CLEARANCE
from ...world.level import Level
from ...world.pieces.seats import seat_of
from ...world.place import Place
from ...world.scenery import Thing
from ..body.timeline import Timeline
from ..records.orders import Order
from ..tuning import GOING, SPACING
from .bearings import heading_for, stage_front
from .exits import way_out
from .spots import Spot, beside_actor, beside_thing, freest_way, outline_in, place_along, up_to, way_to
from .surroundings import Surroundings
from .targets import named, unreachable

_Landmark = Timeline | Thing | Place


def by_relation(body: Timeline, order: Order, around: Surroundings, start: Spot) -> Spot:
    act = order.act
    assert isinstance(act, Move)
    metres = act.metres or (act.steps and (act.steps - 0.25) * GOING.step * body.who.size)
    if act.way == "centre stage":
        return Spot(around.level.place(middle_of_room(around.level, start.at)))
    if act.way:
        heading = heading_for(act.way, body.heading if start.facing is None else start.facing, order, start.at)
        spot = _along(body, around.level, start.at, heading, metres or GOING.way)
        is_aside = act.way in ("left", "right") and abs(spot.at - start.at) < GOING.side_steps
        return spot._replace(facing=start.facing if is_aside else None)
    if act.relation == "through":
        return Spot(way_out(body, order, around))
    target = _landmark(body, around, act.thing, act.whom)
    middle, level = (
        _middle(target),
        (around.at(target.place) if isinstance(target, Timeline) else around.beside(target, start.place)).level,
    )
    if act.relation == "away from":
        return _along(body, around.level, start.at, heading_of(start.at - middle), metres or GOING.away)
    if act.relation == "towards":
        return _part_of_the_way(body, target, level, start, metres)
    if act.relation == "between":
        other = _landmark(body, around, act.other_thing, act.other)
        gap = shapely.shortest_line(_outline(target, level), _outline(other, level)).centroid
        return Spot(level.place(level.nearest_standing(complex(gap.x, gap.y))))
    if act.relation == "beside" and isinstance(target, Timeline):
        return Spot(level.place(beside_actor(body, target, level)), target.heading)
    front = _front(target, level, start.at, order)
    if act.relation == "beside":
        return _on_side(body, target, level, start, [front * 1j, front * -1j])._replace(facing=heading_of(front))
    if act.relation == "round":
        coming = (start.at - middle) / (abs(start.at - middle) + 1e-9)
        side = _on_side(body, target, level, start, [coming * 1j, coming * -1j])
        return _on_side(body, target, level, side, [-coming])._replace(via=(side.place,), facing=None)
    return _on_side(body, target, level, start, [-front if act.relation == "behind" else front])


def middle_of_room(level: Level, start: complex) -> complex:
    """Halfway between the walls, both ways. Open ground has its middle at the origin."""
    middle, reaches = start, np.arange(0.25, GOING.widest_room, 0.25)
    for way in (1, 1j, 1, 1j):
        walls = [
            next((r for r in reaches if level.is_walled_off(middle + side * r * way, middle)), None) for side in (1, -1)
        ]
        middle += way * (
            (walls[0] - walls[1]) / 2 if walls[0] and walls[1] else 0 if any(walls) else -(middle / way).real
        )
    return level.nearest_standing(middle)


def _landmark(body: Timeline, around: Surroundings, thing: str | None, whom: str | None) -> _Landmark:
    if not thing:
        return around.partner_of(body, None if whom == "him" else whom)
    found = named(thing, body, around.level, around.props)
    if isinstance(found, Thing):
        return found
    return around.body_of(found.holder) if found.holder else Place(*found.resting_place)


def _outline(target: _Landmark, level: Level) -> BaseGeometry:
    if isinstance(target, Thing):
        return outline_in(level, target)
    spot = _middle(target)
    return shapely.Point(spot.real, spot.imag).buffer(SPACING.personal / 2 if isinstance(target, Timeline) else 0.1)


def _middle(target: _Landmark) -> complex:
    if isinstance(target, Thing):
        return complex(on_floor(target.bounds.mean(axis=0)))
    return target.spot if isinstance(target, Timeline) else target.flat


def _front(target: _Landmark, level: Level, coming_from: complex, order: Order) -> complex:
    """The way that a person or a seat faces. Anything else has its front to the camera."""
    if isinstance(target, Timeline):
        return complex(ahead(target.heading))
    if isinstance(target, Thing) and target.kind == "seat" and (seat := seat_of(target, level.z)) and seat.back:
        return -seat.back
    return complex(ahead(stage_front(order)))


def _on_side(body: Timeline, target: _Landmark, level: Level, start: Spot, ways: list[complex]) -> Spot:
    """As near one of those ways from it as there is room, and facing it."""
    outline, middle = _outline(target, level), _middle(target)
    ring = on_floor(shapely.get_coordinates(outline.convex_hull.buffer(SPACING.beside_thing).boundary.segmentize(0.1)))
    ring = ring[~level.crowded(ring, CLEARANCE.tight)]
    astray = np.min([abs(np.angle((ring - middle) / way)) for way in ways], axis=0)
    but = target if isinstance(target, Thing) else None
    for index in np.argsort(astray + 0.03 * abs(ring - start.at))[::2]:
        if not level.is_walled_off(ring[index], middle, but=but) and level.is_reached(start.place, ring[index]):
            note = f"There is no room just there, so {body.name} gets as near as can be." if astray[index] > 1 else None
            return Spot(level.place(ring[index]), heading_of(middle - ring[index]), note)
    raise unreachable(body.name, getattr(target, "name", "it"), level.ground, start.place, level.place(middle))


def _part_of_the_way(body: Timeline, target: _Landmark, level: Level, start: Spot, metres: float | None) -> Spot:
    ground, middle = level.ground, _middle(target)
    if isinstance(target, Timeline):
        way, short = way_to(target, body, ground, start.place), SPACING.personal + 0.03
        if not metres:
            return up_to(target, body, ground, start.place)
    else:
        goal = beside_thing(target, body, level, start.place).place if isinstance(target, Thing) else None
        corners = ground.route(start.place, goal or level.place(level.nearest_standing(middle)))
        line, short = np.append(start.at, start.at if corners is None else corners), 0
        way = shapely.linestrings(line.real, line.imag)
    place = place_along(way, min(metres or way.length, way.length - short), ground, start.place)
    note = f"{body.name} can get no closer." if abs(place.flat - start.at) < 0.05 else None
    return Spot(place, heading_of(middle - place.flat), note)


def _along(body: Timeline, level: Level, start: complex, heading: float, metres: float) -> Spot:
    end = freest_way(level, start, heading, metres, straight=True)
    is_short = abs(end - start) < metres - 0.15
    return Spot(level.place(end), note=f"Something is in the way, so {body.name} stops short." if is_short else None)
