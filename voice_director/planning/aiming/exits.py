"""Which door is meant, and where an entrance or an exit begins and ends."""

from collections.abc import Sequence

import numpy as np

from ...base.errors import DirectorError
from ...direction.nouns import fit
from ...maths.curves import heading_of
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ...world.openings import Opening, opening_of, openings, walled_share
from ...world.pieces.doors import Door
from ...world.place import Place
from ..body.timeline import Timeline
from ..records.orders import Order
from ..tuning import DOORS, SPACING
from .surroundings import Surroundings
from .targets import all_named, astray, with_side

_BEYOND = np.outer(np.linspace(1, 0.4, 4), np.exp(1j * np.radians([0, 25, -25, 50, -50, 70, -70]))).ravel()
_ANY = ("door", "doorway", "opening", "entrance", "exit", "room")  # Said of a set, these need be no object's name.


def door_meant(body: Timeline, order: Order, around: Surroundings) -> Door:
    """Of those that the words fit best, the nearest."""
    words, side = with_side(order.thing)
    doors = _doors_called(words, around.space.ground)
    if not doors and order.thing and words not in _ANY:
        thing = all_named(order.thing, body, around.level, around.props)[0]
        raise DirectorError(f"{thing.name} is not a door: nothing thin and upright, of a door's size")
    if not doors:
        raise DirectorError("the set has no door")
    nearest = sorted(map(opening_of, doors), key=lambda each: _apart(each, body.place))
    door = _on_side(nearest, side, body.place, body.heading)[0].door
    assert door
    return door


def way_out(body: Timeline, order: Order, around: Surroundings) -> Place:
    """Beyond the nearest door or doorway, or else off to the side."""
    ground = around.space.ground
    return _through_one(order.thing, body, ground) or wings(ground, body.place, body.spot.real >= 0)


def entrance(body: Timeline, order: Order, around: Surroundings) -> Place:
    """Just inside the nearest door or doorway, or else toward the others."""
    ground, others = (
        around.space.ground,
        [each.body.place for name, each in around.space.people.items() if name != body.name],
    )
    if place := _through_one(order.thing, body, ground):
        return place
    centre = min(others, key=lambda each: abs(each.flat - body.spot), default=ground.standing((0, 0), body.z))
    apart, level = 2 * SPACING.beside_actor * bool(others), Level(ground, centre)
    back = (body.spot - centre.flat) * min(apart / (abs(body.spot - centre.flat) + 1e-9), 1)
    return level.place(level.nearest_standing(centre.flat + back))


def outer_door(ground: Ground) -> str | None:
    """The one that has most room on one side, for the walls on its other."""

    def contrast(door: Door) -> float:
        places = [_beyond(opening_of(door), side, ground) for side in (1, -1)]
        return abs(walled_share(ground, places[0]) - walled_share(ground, places[1])) if places[0] and places[1] else 0

    return max(ground.doors.values(), key=contrast).name if ground.doors else None


def off_stage(
    ground: Ground, words: str | None, inside: Sequence[Place], others: Sequence[Place]
) -> tuple[Place, float]:
    """Where somebody waits whose first direction is to enter, and which way they face."""
    here = inside[0] if inside else ground.standing((0, 0))
    for opening in _ways(with_side(words)[0], here, ground):
        sides = [(side, place) for side in (1, -1) if (place := _beyond(opening, side, ground))]
        if len(sides) == 2:
            side = opening.side_of(here.flat) if inside else max(sides, key=lambda s: walled_share(ground, s[1]))[0]
            place = dict(sides)[-side]
            return _clear_of(others, place, ground), heading_of(opening.middle.flat - place.flat)
    place = _clear_of(others, wings(ground, here, False), ground)
    return place, heading_of(here.flat - place.flat)


def wings(ground: Ground, start: Place, right: bool) -> Place:
    """Far enough to one side to be out of a long shot."""
    for way in (1, -1, 1j, -1j):
        line = start.flat + (way if right else -way) * np.arange(0, DOORS.wings, 0.1)
        crowded, z = Level(ground, start).crowded_along(line, CLEARANCE.tight), ground.underfoot.along(start.z, line)
        if not crowded[-1] and ground.joins(start, place := Place.at(line[-1], z[-1])):
            return place
    raise DirectorError("there is no door, doorway or open ground to go out by")


def side_come_to(opening: Opening, start: Place, ground: Ground) -> int:
    """The one that is got to without going through it."""
    middle = ground.standing(opening.middle)
    is_far = abs(start.flat - middle.flat) > 0.9 or abs(start.z - middle.z) > 1
    if not is_far or (corners := ground.route(start, middle)) is None:
        return opening.side_of(start.flat)
    way = np.append(start.flat, corners)
    return opening.side_of(way[np.flatnonzero(abs(way - middle.flat) > 0.3).max(initial=0)])


def _on_side(nearest: list[Opening], side: str | None, start: Place, heading: float) -> list[Opening]:
    if side != "other":
        return sorted(nearest, key=lambda each: astray(side, heading, each.middle.flat - start.flat) if side else 0)
    if len(nearest) < 2:
        raise DirectorError("there is no other door in the set")
    return nearest[1:]


def _through_one(which: str | None, body: Timeline, ground: Ground) -> Place | None:
    (words, side), start = with_side(which), body.place
    ways = _on_side(_ways(words, start, ground), side, start, body.heading)
    places = (_beyond(each, -side_come_to(each, start, ground), ground) for each in ways)
    return next((place for place in places if place and ground.joins(start, place)), None)


def _doors_called(words: str | None, ground: Ground) -> list[Door]:
    fits = {door: max(fit(words or "", name) for name in door.thing.names) for door in ground.doors.values()}
    best = max(fits.values(), default=0)
    return list(fits) if words is None or words in _ANY else [door for door in fits if fits[door] == best > 0]


def _ways(words: str | None, start: Place, ground: Ground) -> list[Opening]:
    """Nearest first, and doors before open doorways."""
    if words and words not in _ANY:
        if not (found := [opening_of(door) for door in _doors_called(words, ground)]):
            raise DirectorError(f'the set has no door called "{words}"')
    else:
        found = [] if ground.is_bare else openings(ground, start.z)
    shunned = 0 if words == "room" else -DOORS.doorway if words == "doorway" else DOORS.doorway
    found = [each for each in found if words or _apart(each, start) < DOORS.furthest]
    return sorted(found, key=lambda each: _apart(each, start) + shunned * (each.door is None))


def _apart(opening: Opening, place: Place) -> float:
    return abs(opening.middle.flat - place.flat) + 3 * abs(opening.middle.z - place.z)


def _beyond(opening: Opening, side: int, ground: Ground) -> Place | None:
    """A few steps from it, on level ground with room to stand."""
    sill = ground.standing(opening.middle)
    first = sill.flat + 0.45 * side * opening.through
    for offset in _BEYOND:
        line = np.append(
            np.linspace(sill.flat, first, 5),
            np.linspace(first, sill.flat + DOORS.beyond * offset * side * opening.through, 20),
        )
        z, lost = ground.grid.followed(sill.z, line)
        place = Place.at(line[-1], ground.underfoot.heights(line[-1:], z[-1])[0])
        if (
            not lost.any()
            and Level(ground, place).is_clear(place.flat)
            and not Level(ground, sill).is_walled_off(first, place.flat)
        ):
            return place
    return None


def _clear_of(others: Sequence[Place], place: Place, ground: Ground) -> Place:
    level, spots = (
        Level(ground, place),
        place.flat + np.append(0, np.outer([1, 2], np.exp(2j * np.pi * np.arange(8) / 8))),
    )
    taken = (abs(spots[:, None] - np.array([each.flat for each in others])) < SPACING.personal + 0.2).any(axis=1)
    walled = np.array([level.is_walled_off(spot, place.flat) for spot in spots])
    return level.place(spots[(taken | walled | level.crowded(spots, CLEARANCE.tight)).argmin()])
