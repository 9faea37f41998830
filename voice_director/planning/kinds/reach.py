"""Picking up and putting down."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...direction.acts import FLOOR
from ...maths.curves import ahead, on_floor
from ...motion.clip import Clip, Hand
from ...verbs.records import verb_with_effect
from ...verbs.verb import CARRY, CARRY_BOTH, CARRYING, Effect, Verb
from ...world.level import Level
from ...world.pieces.things import top_of
from ...world.scenery import Prop
from ..aiming.resting_places import ball_for, resting_at, spot_on
from ..aiming.stances import from_the_seat, reached_from_here, stance_for
from ..aiming.surroundings import Surroundings
from ..aiming.targets import marked, named_prop, named_thing
from ..aiming.which_hand import CARRIED_BY, hand_for, handed, in_the_hand
from ..body.fitting import settled, support_of
from ..body.hands import grip_on, reaching
from ..body.player import FOREVER, Player
from ..body.timeline import Timeline
from ..moving.going import step_to
from ..moving.space import Space
from ..records.orders import EVERY_GESTURE, Layer, Order, Played
from ..records.props import Handling, Props, with_hold, with_path
from ..tuning import REACHING, SPACING
from .outcome import Outcome
from .posture import in_posture


def reach(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    assert order.verb
    if order.verb.effect == "takes":
        wanted = named_prop(order.thing, body, around.level, around.props) if order.thing else None
        return take(body, order, around, wanted)
    if not around.props.held_by(body.name):
        return Outcome(body.noting(f"{body.name} has nothing to {order.verb.name}."))
    body = body.halted() if order.thing == FLOOR else body
    return leave(body, order, *_where_to_put(body, order, around))


def carrying(body: Timeline, held: Handling) -> Layer:
    verb = CARRIED_BY[held.hand]
    clip = None if held.hand == "right" else _carry_clip(body.who, held.hand, held.motion.prop)
    return Layer(verb, body.now - body.frames(0.3), FOREVER, clip)


@lru_cache(maxsize=64)
def _carry_clip(who: Player, hand: Hand, prop: Prop) -> Clip:
    return replace(handed(who.clip(CARRY_BOTH if hand == "both" else CARRY), hand, prop), verb=CARRIED_BY[hand])


def hands_busy(hand: Hand) -> tuple[str, ...]:
    """The layers that end when that hand is wanted."""
    return EVERY_GESTURE, *(CARRYING if hand == "both" else (CARRIED_BY[hand], CARRY_BOTH))


def with_free(hand: Hand, body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """They put down whatever is in it."""
    played: list[Played] = []
    for held in in_the_hand(hand, body.name, around.props):
        around, body = (
            around.with_props(around.props.meaning(held.name)),
            body.noting(f"{body.name} puts down {held.name} first."),
        )
        freed = leave(body, order, around, None)
        body, played, around = freed.body, [*played, *freed.played], around.with_props(freed.props or around.props)
    return Outcome(body, played, around.props)


def take(body: Timeline, order: Order, around: Surroundings, wanted: Handling | None) -> Outcome:
    """With nothing named: what is near, or else what the actor has just thrown."""
    verb, level, props = _verb_that("takes", order), around.level, around.props
    start, held, told = body.now, props.held_by(body.name), getattr(order.act, "hand", None)
    if holding := (wanted if wanted and wanted.holder else None if wanted or told else held):
        return Outcome(body.noting(f"{holding.holder} is already holding {holding.name}."))
    body = body if wanted else body.halted()
    lying = wanted or props.lying_near(body.spot, REACHING.near, level)
    if lying is None and (taken := props.taken_from(body.spot, REACHING.near, order.issued)):
        return Outcome(body.noting(f"{taken.holder} gets to {taken.name} first."))
    last = next((each.order.verb for each in reversed(around.histories[body.name]) if not each.overlay), None)
    if lying is None and last and last.effect == "throws":
        thrown = (each for each in props.latest if each.by == (body.name,) and not each.holder)
        lying = max(thrown, key=lambda each: each.began, default=None)
    if lying is None:
        body = in_posture(body, around.space, verb.starts_in)
        body, props = ball_for(body, reached_from_here(body, verb), level, props)
        lying = props.latest[-1]
    hand = hand_for(lying.motion.prop, body.name, props, told)
    freed = with_free(hand, body, order, around.with_props(props))
    body, before, props = freed.body, freed.played, freed.props or props
    start = body.now if before else start
    body, clip = _in_stance(body, around.beside(lying, body.place).space, verb, lying.resting_place, hand, lying)
    support, body = support_of(body), body.waiting_until(lying.done).playing(clip)
    began, grasp, closing = body.last_strip.start, body.frame_of(verb.event), body.frames(REACHING.grip)
    body = reaching(body, grasp, grasp + 1, lying.resting_place - grip_on(body, grasp))
    body = _back_at_rest(body, began, *support)
    motion = with_hold(lying.motion, body.name, grasp - 1, closing, taking=hand)
    held = Handling(motion, body.name, (body.name,), began, grasp + closing, hand)
    played = Played(order, start, body.now, grasp, began, layer=carrying(body, held), ends=hands_busy(hand))
    return Outcome(body, [*before, played], props.after(held))


def leave(body: Timeline, order: Order, around: Surroundings, point: complex | None) -> Outcome:
    """With no point, on whatever is in front of the actor."""
    verb, level, start, held = _verb_that("leaves", order), around.level, body.now, around.props.held_by(body.name)
    assert held
    if point is None and (at_hand := _table_at_hand(body, verb, level, around.props)) is not None:
        point = at_hand
    elif point is None:
        body = in_posture(body, around.space, verb.starts_in)
        body = body.halted()
        level = (around := around.at(body.place)).level
        point = _in_front(body, verb, level, around.props)
    is_told = order.effect == "leaves" and order.thing not in (None, FLOOR)
    on = named_thing(order.thing or "", point, level, around.props) if is_told else None
    centre = resting_at(held, point, level, around.props, on)
    body, clip = _in_stance(body, around.space, verb, centre, held.hand, held)
    support, body = support_of(body), body.playing(clip)
    began, release, opening = body.last_strip.start, body.frame_of(verb.event), body.frames(REACHING.grip)
    body = reaching(body, release - 1, release, centre - grip_on(body, release))
    body = _back_at_rest(body, began, *support)
    motion = with_path(held.motion, release - opening + 1, centre[None])
    motion = with_hold(motion, body.name, release - opening + 1, opening, taking=None)
    props = around.props.after(Handling(motion, None, (body.name,), began, release + 1))
    return Outcome(body, [Played(order, start, body.now, release, began, ends=hands_busy(held.hand))], props)


def enlisted(outcome: Outcome) -> Outcome:
    """Done in aid of another order, and no beat of its own."""
    return replace(outcome, played=[replace(played, enlisted=True) for played in outcome.played])


def _verb_that(effect: Effect, order: Order) -> Verb:
    """The order's own, unless this is being done to get ready for it."""
    return order.verb if order.verb and order.verb.effect == effect else verb_with_effect(effect)


def _where_to_put(body: Timeline, order: Order, around: Surroundings) -> tuple[Surroundings, complex | None]:
    """The spot that an order names, if it names one, and what is round that."""
    level = around.level
    if order.thing == FLOOR:
        reached = reached_from_here(body, _verb_that("leaves", order))
        spots = body.spot + (reached - body.spot) * np.array([1, 1j, -1j, -1])
        return around, complex(spots[level.crowded(spots, 0.15).argmin()])
    if order.thing and (thing := named_thing(order.thing, body, level, around.props)):
        around = around.beside(thing, body.place)
        at_hand = _table_at_hand(body, _verb_that("leaves", order), around.level, around.props)
        if at_hand is not None and around.level.thing_under(at_hand) is thing:
            return around, at_hand
        return around, spot_on(thing, body.spot, around.level, around.props)
    if order.centre:
        return around.at(order.centre), order.centre.flat
    place = marked(order, level)
    return (around.beside(place, body.place), place.flat) if place else (around, None)


def _table_at_hand(body: Timeline, verb: Verb, level: Level, props: Props) -> complex | None:
    """A free place on a top that is within reach of their seat."""
    if body.posture.on != "seat":
        return None
    hand = held.hand if (held := props.held_by(body.name)) else "right"
    aside = np.array([-0.2j, 0, -0.35j, 0.15j]) * (-1 if hand == "left" else 1)
    spots = body.spot + ahead(body.heading) * body.who.size * np.add.outer([0.2, 0.35, 0.5], aside)
    for spot in spots.ravel().tolist():
        tops = [level.surface_at(each, REACHING.highest_surface) for each in spot + 0.08 * 1j ** np.arange(4)]
        is_top = min(tops) > level.z + 0.25 and np.ptp(tops) < 0.02 and not props.lying_near(spot, 0.17, level)
        if is_top and from_the_seat(body, verb, np.array([spot.real, spot.imag, tops[0] + 0.05]), hand):
            return complex(spot)
    return None


def _back_at_rest(body: Timeline, began: int, height: float, drawn_in: float) -> Timeline:
    return settled(body, height, drawn_in).locked_from(began) if body.posture.on else body


def _in_front(body: Timeline, verb: Verb, level: Level, props: Props) -> complex:
    """On a table if there is one, and at their feet if there is a wall."""
    table = level.thing_under(complex(body.spot + 0.7 * ahead(body.heading)))
    if table and top_of(table, level.z, REACHING.highest_surface):
        return spot_on(table, body.spot, level, props)
    point = reached_from_here(body, verb)
    return point if level.is_clear(point, 0.15) else body.spot - 0.1 * ahead(body.heading)


def _in_stance(
    body: Timeline, space: Space, verb: Verb, target: np.ndarray, hand: Hand, item: Handling
) -> tuple[Timeline, Clip]:
    if clip := from_the_seat(body, verb, target, hand, item.motion.prop):
        return body, clip
    body = in_posture(body, space, verb.starts_in).halted()
    space = space.after(body)
    stance = stance_for(body, space, verb, target, body.place, hand, item.motion.prop)
    elsewhere = abs(space.level.z - body.z) > SPACING.storey
    if elsewhere or abs(reached_from_here(body, verb, stance.clip) - on_floor(target)) > REACHING.ik_reach:
        body = step_to(body, space, stance.spot, stance.heading)
    return body, stance.clip
