"""What a direction is aimed at: a mark, a thing or a prop by its name, or another actor."""

import re
from typing import TypeGuard

import numpy as np

from ...base.errors import DirectorError
from ...direction.acts import Way
from ...direction.nouns import fit, noun_of, words_of
from ...maths.curves import ahead, on_floor
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ...world.place import Place
from ...world.scenery import Thing
from ..body.hands import grip_on
from ..body.timeline import Timeline
from ..records.orders import Order
from ..records.props import Handling, Props
from .bearings import COMPASS, bearing, heading_for
from .surroundings import Surroundings

_NAMES_LISTED = 12
_SIDES: dict[str, Way] = {
    "on your left": "left",
    "on your right": "right",
    "in front of you": "forward",
    "behind you": "back",
    **{f"to the {each}": each for each in COMPASS},
}
_WHICH = re.compile(
    rf"other (?P<other>.+)|(?P<noun>.+?) (?:by the (?P<near>.+)|other than (?P<but>.+)|(?P<side>{'|'.join(_SIDES)}))"
)


def named(words: str, spot: complex | Timeline, level: Level, props: Props) -> Thing | Handling:
    return all_named(words, spot, level, props)[0]


def all_named(words: str, spot: complex | Timeline, level: Level, props: Props) -> list[Thing | Handling]:
    """Those that the words fit best come first; of them those on this storey, and then the nearest to a spot."""
    heading, spot = (spot.heading, spot.spot) if isinstance(spot, Timeline) else (0, spot)
    everything: list[Thing | Handling] = [*props.latest, *level.things]
    if (which := _WHICH.fullmatch(words)) and not any(fit(words, each.name) > 3 for each in everything):
        return _those(which, spot, heading, level, props)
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


def _those(which: re.Match[str], spot: complex, heading: float, level: Level, props: Props) -> list[Thing | Handling]:
    """ "The other chair", "the chair by the window", "the door on your left"."""
    found = all_named(noun := which["other"] or which["noun"], spot, level, props)

    def middle(each: Thing | Handling) -> complex:
        return complex(on_floor(each.bounds.mean(axis=0)))

    if which["near"]:
        near = middle(named(which["near"], spot, level, props))
        return sorted(found, key=lambda each: abs(middle(each) - near))
    if which["side"]:
        return sorted(found, key=lambda each: astray(which["side"], heading, middle(each) - spot))
    not_that = which["but"] or found[0].name
    if not (others := [each for each in found if each.name != not_that]):
        raise DirectorError(f"there is only one {noun} in the set")
    return others


def with_side(words: str | None) -> tuple[str | None, str | None]:
    """ "The door on your left" is a door and a side, and so is "the other door"."""
    which = _WHICH.fullmatch(words or "")
    if which and (which["side"] or which["other"]):
        return which["noun"] or which["other"], which["side"] or "other"
    return words, None


def astray(side: str, heading: float, offset: complex) -> float:
    """In sixths of a turn, so that the nearest of those on that side comes first."""
    return float(abs(np.angle(offset / ahead(bearing(_SIDES[side], heading)))) // (np.pi / 3))


def is_fixed(each: Thing | Handling) -> TypeGuard[Thing]:
    return isinstance(each, Thing)


def named_thing(words: str, spot: complex | Timeline, level: Level, props: Props) -> Thing | None:
    """To put something on, or to lean on. A stool that could be carried is one too."""
    return next(filter(is_fixed, all_named(words, spot, level, props)), None)


def named_prop(words: str, spot: complex | Timeline, level: Level, props: Props) -> Handling:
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
    if way := getattr(order.act, "way", None):
        far = body.spot + 6 * ahead(heading_for(way, body.heading, order, body.spot))
        eye = (
            order.camera[0] if way == "camera" and order.camera else Place.at(far, body.z + 0.92 * body.who.body.height)
        )
        return np.array(eye)
    if order.thing:
        found = named(order.thing, body, around.level, around.props)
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
