"""Which seat is meant, and where to stand in order to sit on it."""

from typing import NamedTuple

import numpy as np
import shapely

from ...base.errors import DirectorError
from ...direction.acts import FLOOR
from ...maths.curves import heading_of, on_floor
from ...world.level import Level
from ...world.place import Place
from ...world.scenery import Thing
from ...world.things import fit, outline_of, seat_of
from ..body.timeline import Timeline
from ..moving.space import Space
from ..records.orders import Order
from ..tuning import SEATING, SPACING
from .surroundings import Surroundings
from .targets import all_named, unreachable

SEATS = ("chair", "armchair", "seat", "stool", "bench", "sofa", "couch", "throne")
_SHINS = 0.15  # metres of room to stand in, against a seat


class SeatApproach(NamedTuple):
    walk_up: complex
    spot: complex  # to stand on, against the seat
    heading: float
    height: float  # of the seat, above the ground


def seats_meant(body: Timeline, order: Order, around: Surroundings) -> list[Thing]:
    """Best first. None for the floor."""
    level = around.level
    if order.thing and order.thing != FLOOR:
        found = [each for each in all_named(order.thing, body.spot, level, around.props) if isinstance(each, Thing)]
        if seats := [each for each in found if seat_of(each, around.beside(each, body.place).level.z)]:
            return seats
        raise DirectorError(f"the {order.thing} has no seat: nothing level and fixed, at a height to sit on")
    if order.seat or order.thing:
        return [order.seat] if order.seat else []
    # By its name something to sit on: a table is as high as some stools.
    named = (thing for thing in level.things if any(fit(word, thing.name) for word in SEATS))
    near = [thing for thing in named if distance_to(thing, body) < SEATING.at_hand and seat_of(thing, level.z)]
    return sorted(near, key=lambda thing: distance_to(thing, body))


def check_way_to(seat: Thing, body: Timeline, level: Level) -> None:
    """Refuses a seat that the set closes off."""
    if not level.ground.is_bare and not level.ground.joins(body.place, level.centre):
        raise unreachable(body.name, seat.name, level.ground, body.place, level.centre)


def distance_to(thing: Thing, body: Timeline) -> float:
    return float(outline_of(thing).distance(shapely.Point(body.root.final[:2])))


def approach_to(thing: Thing, body: Timeline, space: Space, coming_from: Place) -> SeatApproach | None:
    """None if it is no seat, or is taken, or has no room before it."""
    floor, size = space.level, body.who.size
    if (seat := seat_of(thing, floor.z)) is None:
        return None
    middle, corners = complex(*seat.top.centroid.coords[0]), on_floor(shapely.get_coordinates(seat.top))
    taken, places = space.standing_about(body, body.now + body.frames(SPACING.patience)), []
    for facing in seat.facings:
        local = (corners - middle) / facing
        room = max(min(local.imag.max(), -local.imag.min()) - SEATING.end_room, 0)  # A bench has several places.
        either_side = int(room / SEATING.places_apart)
        for aside in np.linspace(-room, room, 2 * either_side + 1) if either_side else [0]:
            spot = middle + facing * (local.real.max() + SEATING.clip_edge * size + 1j * aside)
            if floor.is_clear(spot, _SHINS * size) and (abs(spot - taken) > SPACING.personal).all():
                places.append((spot, facing))
    for spot, facing in sorted(places, key=lambda place: abs(place[0] - coming_from.flat)):
        walk_up = spot + facing * SEATING.step_in
        walk_up = walk_up if floor.is_clear(walk_up, 0.3) else spot
        if floor.is_reached(coming_from, walk_up):
            return SeatApproach(complex(walk_up), complex(spot), heading_of(facing), seat.height)
    return None
