"""Where a move ends, placed for whatever is to be done there."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...direction.acts import FLOOR, Move
from ...maths.curves import on_floor
from ...verbs.records import takes_a_seat, verb_with_effect
from ...verbs.verb import Verb
from ...world.pieces.seats import seat_of
from ...world.pieces.things import outline_of, top_of
from ...world.place import Place
from ...world.scenery import Thing
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..records.orders import Order
from ..records.props import Handling
from ..tuning import REACHING
from .relations import by_relation
from .resting_places import ball_for, resting_at, spot_on
from .seats import approach_to
from .spots import Spot, beside_thing, on_mark, on_storey, onward, up_to
from .stances import stance_for
from .surroundings import Surroundings
from .targets import marked, named, named_prop, named_thing
from .which_hand import hand_for


class Arrival(NamedTuple):
    """Getting ready for the next order may tell it where, or put a ball there for it, so both are given back."""

    spot: Spot
    around: Surroundings


def destination(body: Timeline, order: Order, around: Surroundings, gait: Gait, start: Spot, last: bool) -> Arrival:
    """`start` is where the move begins, and which way the actor is going there."""
    assert isinstance(order.act, Move)
    previous, around = start.place, around.at(start.place)
    ground, mark = around.space.ground, marked(order, around.level)
    if order.centre is not None:
        return Arrival(Spot(order.centre), around)
    if order.act.storey:
        return Arrival(on_storey(order.act.storey, body.name, ground, previous), around)
    if order.act.relation or order.act.way:
        return Arrival(by_relation(body, order, around, start), around)
    if order.names_actor:
        return Arrival(up_to(around.partner_of(body, order.whom), body, ground, previous), around)
    if mark is None and not order.thing:
        return Arrival(onward(order.act, gait, body.name, ground, start), around)
    found = named(order.thing, body, around.level, around.props) if order.thing else None
    if isinstance(found, Handling) and found.holder:
        theirs = found.holder != body.name
        return Arrival(
            up_to(around.body_of(found.holder), body, ground, previous) if theirs else Spot(previous), around
        )
    if isinstance(found, Handling) and not _is_to_be_taken(found, around):
        found = next((each for each in around.level.things if each.name == found.name), found)
    target = found or mark
    assert target
    around = around.beside(target, previous)
    level = around.level
    mark = level.place(found.spot) if isinstance(found, Handling) else mark
    thing = found if isinstance(found, Thing) else level.thing_under(mark.flat) if mark else None
    if last and around.queue and (ready := _ready_for_next(body, order, around, mark and mark.flat, thing, previous)):
        return ready
    if mark is None:
        assert thing
        return Arrival(beside_thing(thing, body, level, previous), around)
    lying = around.props.lying_near(mark.flat, REACHING.on_a_prop, level)
    if lying and _is_to_be_taken(lying, around) and (last or not level.is_clear(mark.flat)):
        return _within_reach(body, around, verb_with_effect("takes"), lying.resting_place, previous, lying)
    return Arrival(on_mark(mark, body.name, level, previous), around)


def _is_to_be_taken(prop: Handling, around: Surroundings) -> bool:
    """Anything else that is merely small is walked up to, however high it hangs."""
    return prop.motion.prop.is_declared or bool(prop.by) or any(each.effect == "takes" for each in around.queue[:1])


def _ready_for_next(
    body: Timeline, order: Order, around: Surroundings, mark: complex | None, thing: Thing | None, previous: Place
) -> Arrival | None:
    """ "Walk to the table and put it down" means on the table, so the next order is told where."""
    following, level, held = around.queue[0], around.level, around.props.held_by(body.name)
    if (verb := following.verb) is None:
        return None
    if verb.effect == "takes":
        return None if held and not following.thing else _ready_to_take(body, order, around, mark, thing, previous)
    if thing is None or following.mark is not None or following.thing == FLOOR:
        return None
    if following.thing and named_thing(following.thing, body, level, around.props) is not thing:
        return None
    if verb.effect == "leaves" and held and top_of(thing, level.z):
        point = spot_on(thing, previous.flat, level, around.props) if mark is None else mark
        told = replace(around, queue=(replace(following, centre=level.place(point)), *around.queue[1:]))
        return _within_reach(body, told, verb, resting_at(held, point, level, around.props), previous, held)
    if takes_a_seat(verb) and not following.names_actor and not _is_sat_at(thing, following, around):
        if not seat_of(thing, level.z):
            return None
        told = replace(around, queue=(replace(following, seat=thing), *around.queue[1:]))
        way = approach_to(thing, body, following, around, previous)
        return Arrival(
            Spot(level.place(way.walk_up), way.heading) if way else beside_thing(thing, body, level, previous), told
        )
    return None


def _is_sat_at(thing: Thing, order: Order, around: Surroundings) -> bool:
    """After "walk to the table", "sit down" means on a chair there, if there is one."""
    near = (each for each in around.level.things if each.kind == "seat")
    has_chairs = thing.kind == "surface" and any(outline_of(each).distance(outline_of(thing)) < 0.5 for each in near)
    return getattr(order.act, "at", False) or (has_chairs and not order.thing)


def _ready_to_take(
    body: Timeline, order: Order, around: Surroundings, mark: complex | None, thing: Thing | None, previous: Place
) -> Arrival | None:
    following, level, props, near = around.queue[0], around.level, around.props, 2 * REACHING.on_a_prop
    assert following.verb
    lying: Handling | None
    if following.thing:
        lying = named_prop(following.thing, body, level, props)
    elif mark is None:
        assert thing
        middle = complex(on_floor(thing.bounds.mean(axis=0)))
        lying = props.lying_near(middle, abs(on_floor(thing.bounds[1]) - middle), level)
    else:
        lying = props.lying_near(mark, near, level)
        if not lying and not props.taken_from(mark, REACHING.on_a_prop, order.issued):
            noted, props = ball_for(body, mark, level, props)
            spot = _within_reach(
                body, around, following.verb, (ball := props.latest[-1]).resting_place, previous, ball
            ).spot
            return Arrival(spot._replace(note=noted.notes[-1]), around.with_props(props))
    if not lying or lying.holder or not level.spans(*lying.bounds[:, 2]):
        return None
    is_there = abs(lying.spot - mark) < near if mark is not None else thing is level.thing_under(lying.spot)
    return _within_reach(body, around, following.verb, lying.resting_place, previous, lying) if is_there else None


def _within_reach(
    body: Timeline, around: Surroundings, verb: Verb, target: np.ndarray, previous: Place, item: Handling
) -> Arrival:
    told, prop = getattr(around.queue[0].act, "hand", None) if around.queue else None, item.motion.prop
    hand = item.hand if item.holder else hand_for(prop, body.name, around.props, told)
    stance = stance_for(body, around.space, verb, target, previous, hand, prop)
    return Arrival(Spot(around.level.place(stance.spot), stance.heading), around)
