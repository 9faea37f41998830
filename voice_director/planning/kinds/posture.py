"""Changes of posture, by way of whichever others lie between."""

from collections.abc import Collection
from dataclasses import replace

from ...maths.curves import ahead, heading_of
from ...verbs.postures import STANDING, Change
from ...verbs.records import posture_graph, takes_a_seat
from ...world.scenery import Thing
from ..aiming.end_times import told_end
from ..aiming.leaning import place_to_lean
from ..aiming.seats import SeatApproach, approach_to, check_way_to, is_on, seats_meant, why_not
from ..aiming.spots import beside_actor
from ..aiming.surroundings import Surroundings
from ..body.fitting import fitted, settled, support_of
from ..body.timeline import Timeline
from ..moving.chairs import drawn_in, pulled_out, stepped_out
from ..moving.going import step_to
from ..moving.locomotion import shuffled
from ..moving.making_room import with_room_for
from ..moving.space import Space
from ..records.orders import Order, Played
from ..tuning import SEATING
from .outcome import Outcome

_BARELY = 0.01  # metres drawn in, which only says that the chair is at a table


def change_posture(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """A verb that can end on a seat does so on the nearest free one that is meant."""
    assert order.verb
    graph, start, space = posture_graph(), body.now, around.space
    end = told_end(body, order, around, start)
    ends = [graph.postures[name] for name in order.verb.ends_in]
    seats = seats_meant(body, order, around) if takes_a_seat(order.verb) else []
    is_there = any(is_on(seat, body) for seat in seats) and not order.names_actor
    on_the_ground = next((each for each in ends if not each.on), None)
    if body.posture in ends and (is_there if seats else not (body.posture.on and order.thing)):
        if end is not None:
            return _stayed(body, Played(order, start, start + 1, start), end)
        return Outcome(body.noting(f"{body.name} is already {body.posture.name}{' there' * is_there}."))
    approach, goal = None, on_the_ground
    if is_there and body.posture.on == "bed" and ends[0].on == "seat":
        goal = ends[0]  # They have only to sit up.
    elif seats:
        body, approach, space = _to_a_seat(body, order, around, seats)
        if approach is None:
            return Outcome(body)
    elif on_the_ground is None and not takes_a_seat(order.verb):
        body = in_posture(body, space)
        approach, level = place_to_lean(body, order, replace(around, space=space.after(body)))
        space = space.after(body).at(level.centre)
    elif order.names_actor:
        body = _beside(in_posture(body, space), around.partner_of(body, order.whom), space)
    if (goal := approach.posture if approach else goal) is None:
        return Outcome(body.noting(f"There is no seat at hand, so {body.name} stays as they are."))
    begins = body.now
    way = graph.way(body.posture, [goal.name])
    if order.verb.clips and body.is_standing:  # It has a way of its own.
        way = (Change(body.posture, goal, order.verb.clip),)
    if len(way) > 1 and way[0].end.name == STANDING:
        body, way = in_posture(body, space), way[1:]
    if len(way) > 1 and not goal.on and body.is_standing:
        body = with_room_for(body, space, body.who.clip(way[-1].clip), may_turn=True)
    for change in way:
        body, begins = _changed(body, space, change, approach)
    moment = (begins + body.now) // 2 if goal.name == STANDING else body.now
    return _stayed(body, Played(order, start, body.now, moment, begins), end)


def _to_a_seat(
    body: Timeline, order: Order, around: Surroundings, seats: list[Thing]
) -> tuple[Timeline, SeatApproach | None, Space]:
    """On their feet, with the way to the first that is free. With none, they are left as they were."""
    assert order.verb
    standing = in_posture(body, around.space)
    for seat in seats:
        there = replace(around, space=around.space.after(standing)).beside(seat, body.place)
        seat = next((each for each in there.level.things if each.name == seat.name), seat)
        if approach := approach_to(seat, standing, order, there, standing.place):
            # Somebody who sits just there lies down from where they are.
            stays = body.posture.on == "seat" and approach.posture.on == "bed" and abs(approach.spot - body.spot) < 0.2
            return body if stays else standing, approach, there.space
    check_way_to(seats[0], body, around.beside(seats[0], body.place).level)
    why = why_not(seats[0], body, order, around.beside(seats[0], body.place))
    note = f"{seats[0].name} {why}, so {body.name} stays as they are."
    return body.noting(note), None, around.space


def _beside(body: Timeline, other: Timeline, space: Space) -> Timeline:
    space = space.after(body).at(other.place)
    return step_to(body, space, beside_actor(body, other, space.level), other.heading)


def _stayed(body: Timeline, played: Played, end: int | None) -> Outcome:
    """Told how long, the actor stays in the posture until then."""
    if end is None or end <= body.now:
        return Outcome(body, [played])
    return Outcome(body.waiting_until(end), [replace(played, order=replace(played.order, until=end), end=end)])


def postures_for(body: Timeline, order: Order) -> Collection[str]:
    """Those of its gait. A turn is made in whichever gait is under way."""
    under_way = body.cruise.gait.verb if body.cruise and body.cruise.gait else ""
    return body.who.library.verb(getattr(order.act, "gait", under_way)).starts_in


def in_posture(
    body: Timeline, space: Space, postures: Collection[str] = (STANDING,), quietly: bool = False, steps_off: bool = True
) -> Timeline:
    """For an order that can only be obeyed in one of those."""
    if body.posture.name in postures:
        return body
    way = posture_graph().way(body.posture, postures)
    for change in way:
        body, _ = _changed(body, space, change, None, steps_off)
    end = way[-1].end.name
    if quietly:
        return body
    return body.noting(f"{body.name} stands up first." if end == STANDING else f"{body.name} is {end} first.")


def _changed(
    body: Timeline, space: Space, change: Change, to: SeatApproach | None, steps_off: bool = True
) -> tuple[Timeline, int]:
    """Also gives the frame on which the change itself begins."""
    clip, start, end = body.who.clip(change.clip), change.start, change.end
    (height, drawn), chair = support_of(body), None
    if to and end.on and not start.on:
        body, height = step_to(body, space, to.walk_up, to.heading), to.height
        if to.pull:
            body, chair, drawn = pulled_out(body, to.pull, space, to.spot, to.heading), to.pull.chair, to.pull.draw_in
        body = shuffled(body, to.spot, heading_of(ahead(to.heading), body.heading))
    elif start.name == STANDING:
        body = with_room_for(body, space, clip, may_turn=True)
    elif start.on == "seat" and drawn:
        seats = (each for each in space.after(body).ground.things if each.kind == "seat")
        chair = next(
            (each for each in seats if is_on(each, body) and body.z > each.bounds[0, 2] - 0.3 > body.z - 0.6), None
        )
    tucked = to.tucked if to and end.on == "bed" else drawn * (start.on == "bed")
    first = (body := body.ready()).now
    if chair and start.on and drawn > _BARELY:
        body = drawn_in(body, chair, space, -drawn)
    body = body.playing(fitted(body, clip, end if end.on else start, height, tucked), posture=end.name)
    begins = body.last_strip.start
    if end.on:
        # The loop is part of what cannot be interrupted, or a cut would lose how high this seat is.
        drawn = max(drawn, _BARELY) if chair else 0
        body = settled(body, height, tucked if end.on == "bed" else drawn)
        body = drawn_in(body, chair, space, drawn) if chair and drawn > _BARELY else body
    elif chair:
        body = stepped_out(body, chair, space)
    elif start.on and end.name == STANDING and steps_off:
        clear = complex(body.spot + SEATING.step_in * ahead(body.heading) * (-1 if start.on == "surface" else 1))
        body = shuffled(body, clear, body.heading) if space.at(body.place).level.is_clear(clear, 0.3) else body
    return body.locked_from(first), begins
