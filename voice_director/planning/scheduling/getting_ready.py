"""What must be done before an order can be: fetching its prop, or going up to what it is done to."""

from dataclasses import replace

import shapely

from ...base.errors import DirectorError
from ...direction.acts import Move, Perform
from ...direction.nouns import fit, noun_of
from ...verbs.records import all_verbs, takes_a_seat, verb_named, verb_with_effect
from ...verbs.verb import WALK
from ...world.pieces.things import outline_of
from ...world.scenery import Thing
from ..aiming.seats import is_on
from ..aiming.surroundings import Surroundings
from ..aiming.targets import named, named_prop
from ..aiming.which_hand import suits
from ..body.timeline import Timeline
from ..kinds.outcome import Outcome
from ..kinds.posture import change_posture
from ..kinds.reach import enlisted, take
from ..kinds.travel import go_to_marks
from ..kinds.wearing import wear_or_drop
from ..records.orders import Order
from ..records.props import Handling
from ..tuning import REACHING

_OPENED_IN_HAND, _HANDLING = ("letter", "envelope", "book", "bag", "box", "bottle", "laptop"), "fiddle"


def with_what_exists(body: Timeline, order: Order, around: Surroundings) -> tuple[Order, str | None]:
    """A verb that uses a prop is mimed where the set has none by that name. Also gives a note."""
    if order.effect in ("opens", "closes") and order.thing and noun_of(order.thing) in _OPENED_IN_HAND:
        order = replace(order, verb=verb_named(_HANDLING))
    if order.verb and order.verb.props and order.thing and not order.mimed:
        try:
            named(order.thing, body, around.level, around.props)
        except DirectorError:
            return replace(order, mimed=True), f"There is no {order.thing}, so {body.name} mimes it."
    return order, None


def prop_for(body: Timeline, order: Order, around: Surroundings) -> Handling | None:
    """That which is named; or with none named and none in hand, one of the right kind that is near."""
    verb, level, props = order.verb, around.level, around.props
    if item := getattr(order.act, "item", None):
        return named_prop(item, body, level, props)
    if not (verb and verb.props) or order.mimed:
        return None
    if order.thing:
        found = named(order.thing, body, level, props)
        if isinstance(found, Thing):
            found = next((each for each in props.latest if each.name == found.name), found)
        return found if isinstance(found, Handling) else None
    fitting = [each for each in props.latest if any(fit(noun, name) for noun in verb.props for name in each.names)]
    if own := next((each for each in fitting if each.holder == body.name and not each.is_worn), None):
        return own
    has_one = (held := props.held_by(body.name)) and suits(held, verb)
    near = [] if has_one or verb.effect == "doffs" else [each for each in fitting if not each.holder]
    near = [e for e in near if abs(e.spot - body.spot) < REACHING.near and level.spans(*e.bounds[:, 2])]
    return min(near, key=lambda each: abs(each.spot - body.spot), default=None)


def is_ready(body: Timeline, order: Order, around: Surroundings) -> bool:
    if order.effect in ("doffs", "drops"):
        return True
    wanted = prop_for(body, order, around)
    return _is_in_hand(wanted, body, order) if wanted else _to_go_up_to(body, order, around) is None


def readied(body: Timeline, order: Order, around: Surroundings) -> tuple[Outcome, Order]:
    """For one that is not ready. Also gives the order to go on with."""
    if wanted := prop_for(body, order, around):
        if wanted.is_worn:
            verb = verb_with_effect("doffs")
            off = replace(order, act=Perform(verb.name), verb=verb, along=())
            done = wear_or_drop(body, off, around.with_props(around.props.meaning(wanted.name)))
            return enlisted(replace(done, played=[replace(each, order=order) for each in done.played])), order
        taken = take(body.noting(f"{body.name} picks up {wanted.name} first."), order, around, wanted)
        return enlisted(_seated_again(body, taken, order, around)), order
    going = replace(order, act=Move(WALK, thing=order.thing), verb=None, along=())
    gone = go_to_marks(body, going, replace(around, queue=()))
    return enlisted(Outcome(gone.body, [replace(each, order=order) for each in gone.played])), replace(
        order, there=True
    )


def _seated_again(before: Timeline, taken: Outcome, order: Order, around: Surroundings) -> Outcome:
    """Somebody who got up only to fetch it goes back to their seat."""
    seats = (each for each in around.level.things if each.kind == "seat" and is_on(each, before))
    if before.posture.on != "seat" or not taken.body.is_standing or (seat := next(seats, None)) is None:
        return taken
    verb = next(each for each in all_verbs().values() if takes_a_seat(each))
    sitting = replace(order, act=Perform(verb.name, thing=seat.name), verb=verb, along=())
    sat = change_posture(taken.body, sitting, around.with_props(taken.props or around.props))
    return replace(taken, body=sat.body, played=[*taken.played, *(replace(each, order=order) for each in sat.played)])


def _is_in_hand(wanted: Handling, body: Timeline, order: Order) -> bool:
    return wanted.holder == body.name and (not wanted.is_worn or order.effect in ("doffs", "wears"))


def _to_go_up_to(body: Timeline, order: Order, around: Surroundings) -> Thing | None:
    if not (order.verb and order.verb.nearby and order.thing) or order.mimed or order.there:
        return None
    found = named(order.thing, body, around.level, around.props)
    if not isinstance(found, Thing):
        return None
    is_far = outline_of(found).distance(shapely.Point(body.spot.real, body.spot.imag)) > 0.7
    return found if is_far or not around.level.spans(*found.bounds[:, 2]) else None
