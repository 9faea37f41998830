"""What a direction is aimed at: a mark, a thing or a prop by its name, or another actor."""

from typing import TypeGuard

import numpy as np

from ...base.errors import DirectorError
from ...direction.nouns import fit, noun_of, words_of
from ...maths.curves import on_floor
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ...world.place import Place
from ...world.scenery import Thing
from ..body.hands import grip_on
from ..body.timeline import Timeline
from ..records.orders import Order
from ..records.props import Handling, Props
from .surroundings import Surroundings

_NAMES_LISTED = 12


def named(words: str, spot: complex, level: Level, props: Props) -> Thing | Handling:
    return all_named(words, spot, level, props)[0]


def all_named(words: str, spot: complex, level: Level, props: Props) -> list[Thing | Handling]:
    """Those that the words fit best come first; of them those on this storey, and then the nearest to a spot."""
    everything: list[Thing | Handling] = [*props.latest, *level.things]
    fits = {id(each): max(fit(words, each.name), *(min(fit(words, n), 3) for n in each.names)) for each in everything}
    if not any(fits.values()) and (noun := noun_of(words)):  # "The coffee table" may be a table that has no name.
        fits = {id(each): not noun_of(each.name) and any(fit(noun, n) for n in each.names) for each in everything}
    if not (fitting := [each for each in everything if fits[id(each)]]):
        called = {next(filter(None, map(noun_of, each.names)), words_of(each.name)) for each in everything} - {""}
        known = sorted(called, key=lambda word: (not noun_of(word), word))
        listed = ", ".join(known[:_NAMES_LISTED]) + ", and more" * (len(known) > _NAMES_LISTED)
        there_is = f"there is: {listed}" if known else "the set is empty"
        raise DirectorError(f'nothing in the set is called "{words}"; {there_is}')

    def rank(each: Thing | Handling) -> tuple[int, bool, float]:
        elsewhere = not level.spans(*each.bounds[:, 2])
        return -fits[id(each)], elsewhere, abs(on_floor(each.bounds.mean(axis=0)) - spot) + 1e-3 * is_fixed(each)

    return sorted(fitting, key=rank)


def is_fixed(each: Thing | Handling) -> TypeGuard[Thing]:
    return isinstance(each, Thing)


def named_thing(words: str, spot: complex, level: Level, props: Props) -> Thing | None:
    """To put something on, or to lean on. A stool that could be carried is one too."""
    return next(filter(is_fixed, all_named(words, spot, level, props)), None)


def named_prop(words: str, spot: complex, level: Level, props: Props) -> Handling:
    found = all_named(words, spot, level, props)
    if prop := next((each for each in found if isinstance(each, Handling)), None):
        return prop
    raise DirectorError(f"{found[0].name} is fixed or too large to carry; if not, put it in the collection Props")


def marked(order: Order, level: Level) -> Place | None:
    """The surface that its mark means, to somebody on that level."""
    if not order.direction.marks:
        return None
    ground, mark = level.ground, order.direction.marks[0]
    place = ground.standing(mark, level.z)
    if len(mark) == 2 and abs(place.z - level.z) > CLEARANCE.overhead and not ground.ways.joins(level.centre, place):
        return ground.standing((*mark, level.z))  # It is in a chimney breast, say, and not on the roof.
    return place


def unreachable(name: str, what: str, ground: Ground, start: Place, goal: Place) -> DirectorError:
    return DirectorError(f"{name} cannot reach {what}: {ground.hindrance(start, goal)}")


def aim_of(body: Timeline, order: Order, around: Surroundings) -> Timeline | np.ndarray | None:
    """An actor, or a point in space. A prop in somebody else's hand means them."""
    if place := marked(order, around.level):
        given = order.direction.marks[0][2:]
        return np.array([place.x, place.y, *(given or [around.at(place).level.surface_at(place.flat)])])
    if order.thing:
        found = named(order.thing, body.spot, around.level, around.props)
        if isinstance(found, Thing):
            middle = found.bounds.mean(axis=0)
            return np.array([*middle[:2], max(middle[2], min(found.bounds[1, 2], body.z + 1.5))])
        if found.holder == body.name:
            return grip_on(body, body.now)
        return around.body_of(found.holder) if found.holder else found.resting_place
    return around.partner_of(body, order.whom) if order.names_actor else None


def point_of(aim: Timeline | np.ndarray, frame: int) -> np.ndarray:
    """An actor's is their head."""
    return np.add(aim.place_on(frame), (0, 0, 0.92 * aim.who.body.height)) if isinstance(aim, Timeline) else aim
