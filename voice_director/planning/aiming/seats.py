"""Which seat is meant, and where to stand in order to sit or lie on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ...base.errors import DirectorError
from ...direction.acts import FLOOR
from ...maths.curves import ahead, heading_of
from ...verbs.postures import Posture
from ...verbs.records import posture_graph
from ...world.level import Level
from ...world.pieces.seats import Edge, Seat, bench_of, seat_of
from ...world.pieces.things import outline_of
from ...world.place import Place
from ...world.scenery import Thing
from ..body.mixing import HEAD, measures
from ..body.timeline import Timeline
from ..moving.chairs import Pull, pull_for, table_before
from ..moving.space import Space
from ..records.orders import Order
from ..tuning import SEATING, SPACING
from .surroundings import Surroundings
from .targets import all_named, is_fixed, unreachable

_SHINS = 0.15  # metres of room to stand in, against a seat


class SeatApproach(NamedTuple):
    walk_up: complex
    spot: complex  # to stand on, against the seat
    heading: float
    height: float  # of the seat, above the ground
    posture: Posture
    pull: Pull | None = None  # of a chair that is at a table
    tucked: float = 0  # how far the feet are drawn in, on a sofa that is too short


def seats_meant(body: Timeline, order: Order, around: Surroundings) -> list[Thing]:
    """Best first. None for the floor."""
    level, kinds = around.level, ("seat", "bed")
    if order.seat or order.thing == FLOOR:
        return [order.seat] if order.seat else []
    if order.names_actor:
        other = around.partner_of(body, order.whom)
        is_down = not other.is_standing and not other.posture.on
        return [] if is_down else _near(hips_of(other), SEATING.beside, around.at(other.place).level, kinds)
    if not order.thing:
        return [each for each in _near(body.spot, SEATING.at_hand, level, kinds) if _suits(each, order)]
    found = list(filter(is_fixed, all_named(order.thing, body, level, around.props)))
    if not getattr(order.act, "at", False):
        if seats := [each for each in found if seat_of(each, around.beside(each, body.place).level.z)]:
            return seats
        raise DirectorError(f"the {order.thing} has no seat: nothing level and fixed, at a height to sit on")
    for table in found:
        there, outline = around.beside(table, body.place).level, outline_of(table)
        near = [each for each in _near(body.spot, np.inf, there, ("seat",)) if each is not table]
        if chairs := [each for each in near if outline_of(each).distance(outline) < SEATING.at_hand]:
            return sorted(chairs, key=lambda chair: not _has_something_before_it(chair, there, around))
        if bench_of(table, there.z):
            return [table]
    raise DirectorError(f"there is no chair at the {order.thing}")


def _near(spot: complex, within: float, level: Level, kinds: tuple[str, ...]) -> list[Thing]:
    seats = (each for each in level.things if each.solid and each.kind in kinds and level.spans(*each.bounds[:, 2]))
    apart = {each: outline_of(each).distance(shapely.Point(spot.real, spot.imag)) for each in seats}
    return sorted((each for each in apart if apart[each] < within and seat_of(each, level.z)), key=apart.__getitem__)


def _suits(thing: Thing, order: Order) -> bool:
    """Nobody lies on a chair for being near it."""
    assert order.verb
    lies = any(posture_graph().postures[name].on == "bed" for name in order.verb.ends_in)
    return not lies or max(thing.size[:2]) > SEATING.to_lie_on


def _has_something_before_it(chair: Thing, level: Level, around: Surroundings) -> bool:
    """A place that is laid, or has a prop at it, is the one meant."""
    seat = seat_of(chair, level.z)
    if seat is None or (table := table_before(chair, edge := seat.edges[0], level)) is None:
        return False
    return bool(around.props.lying_near(edge.middle + (table[0] + 0.2) * edge.facing, 0.28, level))


def hips_of(body: Timeline) -> complex:
    return complex(body.spot - bool(body.posture.on) * SEATING.clip_hips * body.who.size * ahead(body.heading))


def check_way_to(seat: Thing, body: Timeline, level: Level) -> None:
    """Refuses a seat that the set closes off."""
    if not level.ground.is_bare and not level.ground.joins(body.place, level.centre):
        raise unreachable(body.name, seat.name, level.ground, body.place, level.centre)


def why_not(thing: Thing, body: Timeline, order: Order, around: Surroundings) -> str:
    """Why it has no approach."""
    assert order.verb
    seat, lying = seat_of(thing, around.level.z), [posture_graph().postures[name] for name in order.verb.ends_in]
    lying = [each for each in lying if each.on == "bed"]
    if seat is None or (lying and not any(_to_lie(seat, thing, body, lying))):
        return "is too short to lie on" if seat else "has no seat"
    taken = (shapely.Point(each.real, each.imag) for each in _taken(body, around.space))
    return "is taken" if any(seat.top.distance(each) < 0.1 for each in taken) else "has no room to stand in front of it"


def is_on(thing: Thing, body: Timeline) -> bool:
    hips = hips_of(body)
    return bool(body.posture.on) and outline_of(thing).distance(shapely.Point(hips.real, hips.imag)) < 0.05


def approach_to(
    thing: Thing, body: Timeline, order: Order, around: Surroundings, coming_from: Place
) -> SeatApproach | None:
    """None if it is no seat, or is taken, or has no room before it. `around` is on its level."""
    space, size = around.space, body.who.size
    if (seat := seat_of(thing, space.level.z)) is None:
        return None
    assert order.verb
    ends = [posture_graph().postures[name] for name in order.verb.ends_in]
    lying, sitting = [each for each in ends if each.on == "bed"], [each for each in ends if each.on == "seat"]
    places = _to_lie(seat, thing, body, lying) if lying else _to_sit(seat, sitting[0], size)
    taken = _taken(body, space)
    near = hips_of(around.partner_of(body, order.whom)) if order.names_actor else coming_from.flat

    def rank(place: tuple[Edge, Posture]) -> tuple[float, float]:
        """A stool is sat on facing its table."""
        table = table_before(thing, place[0], space.level) if len(seat.edges) > 1 else None
        return round(table[0], 1) if table else np.inf, abs(place[0].middle - near)

    for edge, posture in sorted(places, key=rank):
        reach = np.linspace(-0.5, 0.5, 7) * edge.length * 1j
        covered = edge.middle + edge.facing * (reach - (SEATING.clip_hips - SEATING.clip_edge) * size)
        if (abs(covered[:, None] - taken) < SEATING.elbow_room).any():
            continue
        edge = edge._replace(middle=seat.front_of(edge)) if max(thing.size[:2]) > SEATING.heaviest else edge
        tucked = max(SEATING.lying * size - edge.length, 0) if lying and thing.kind != "bed" else 0
        if found := _way_in(thing, edge, body, space, coming_from, getattr(order.act, "at", False)):
            return SeatApproach(found[0], found[1], heading_of(edge.facing), seat.height, posture, found[2], tucked)
    return None


def _taken(body: Timeline, space: Space) -> np.ndarray:
    """Where the others' hips end up, and all along whoever is lying."""
    soon, spots = body.now + body.frames(SPACING.patience), []
    for other in (each.body for each in space.neighbours(body) if each.known_until >= soon):
        along = np.linspace(-0.7, 0.7, 5) * (other.posture.on == "bed")
        spots += list(hips_of(other) + along * 1j * ahead(other.heading))
    return np.array(spots)


def _to_sit(seat: Seat, posture: Posture, size: float) -> Iterator[tuple[Edge, Posture]]:
    """A bench has several places."""
    for edge in seat.edges:
        room = max(edge.length / 2 - SEATING.end_room * size, 0)
        either_side = int(room / SEATING.places_apart)
        for aside in np.linspace(-room, room, 2 * either_side + 1) if either_side else [0]:
            yield Edge(edge.middle + 1j * edge.facing * aside, edge.facing, 0), posture


def _to_lie(seat: Seat, thing: Thing, body: Timeline, postures: list[Posture]) -> Iterator[tuple[Edge, Posture]]:
    """With the head to a bed's headboard, and a little way from it."""
    size = body.who.size
    for edge in seat.edges:
        right, left = seat.length_behind(edge, SEATING.lying_in * size)
        for posture in postures if left - right >= SEATING.to_lie_on * size else ():
            way = int(np.sign(measures(body.who.clip(posture.clip)).points[0, HEAD, 0]))
            if thing.kind != "bed" or seat.back is None or (way * 1j * edge.facing / seat.back).real > 0.5:
                spare = np.clip((left - right) / 2 - SEATING.hips_to_crown * size, 0, 0.2)
                hips = (left if way > 0 else right) - way * (SEATING.hips_to_crown * size + spare)
                if abs(hips) < edge.length / 2 - 0.15:
                    yield Edge(edge.middle + 1j * edge.facing * hips, edge.facing, left - right), posture


def _way_in(
    thing: Thing, edge: Edge, body: Timeline, space: Space, coming_from: Place, at_table: bool
) -> tuple[complex, complex, Pull | None] | None:
    level, size = space.level, body.who.size
    spot = edge.middle + edge.facing * SEATING.clip_edge * size
    has_room = level.is_clear(spot, _SHINS * size)
    table = table_before(thing, edge, level) if at_table or not has_room else None
    if table is not None and (pull := pull_for(thing, edge, table, body, space, coming_from)):
        return pull.beside, spot - edge.facing * pull.out, pull
    standing = space.standing_about(body, body.now + body.frames(SPACING.patience))
    if not has_room or (abs(spot - standing) < SPACING.personal - 0.05).any():
        return None
    walk_up = spot + edge.facing * SEATING.step_in
    walk_up = walk_up if level.is_clear(walk_up, 0.3) else spot
    return (walk_up, spot, None) if level.is_reached(coming_from, walk_up) else None
