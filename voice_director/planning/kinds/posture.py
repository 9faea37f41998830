"""Changes of posture, by way of whichever others lie between."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...maths.curves import ahead, heading_of
from ...motion.clip import Clip
from ...verbs.postures import STANDING, Change
from ...verbs.records import posture_graph, takes_a_seat
from ..aiming.end_times import told_end
from ..aiming.seats import SeatApproach, approach_to, check_way_to, distance_to, seats_meant
from ..aiming.surroundings import Surroundings
from ..body.timeline import Timeline
from ..moving.going import step_to
from ..moving.locomotion import shuffled
from ..moving.making_room import with_room_for
from ..moving.space import Space
from ..records.orders import Order, Played
from ..tuning import SEATING, TIMING
from .outcome import Outcome

_RAISED = "raised"  # Among a clip's events: by how much it was raised for its seat.


def change_posture(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    """A verb that can end on a seat does so on the nearest free one that is meant."""
    assert order.verb
    graph, start, space = posture_graph(), body.now, around.space
    end = told_end(body, order, around, start)
    ends = [graph.postures[name] for name in order.verb.ends_in]
    seats = seats_meant(body, order, around) if takes_a_seat(order.verb) else []
    goal = next((each for each in ends if each.on_seat == bool(seats)), None)
    if goal is None:
        return Outcome(body.noting(f"There is no seat at hand, so {body.name} stays as they are."))
    if body.posture == goal and (not seats or any(distance_to(seat, body) < SEATING.sat_on for seat in seats)):
        if end is not None:
            return _stayed(body, Played(order, start, start + 1, start), end)
        return Outcome(body.noting(f"{body.name} is already {goal.name}{' there' * goal.on_seat}."))
    by_seat = ((seat, around.beside(seat, body.place).space) for seat in seats)
    free, space = next(((s, there) for s, there in by_seat if approach_to(s, body, there, body.place)), (None, space))
    if seats and free is None:
        check_way_to(seats[0], body, around.beside(seats[0], body.place).level)
        why = f"{seats[0].name} is taken, or has no room to stand in front of it"
        return Outcome(body.noting(f"{why}, so {body.name} does not sit on it."))
    approach = None
    if free:
        body = in_posture(body, space)
        approach = approach_to(free, body, space, body.place)
        assert approach
    *first, last = graph.way(body.posture, [goal.name])
    if first:
        body = in_posture(body, space, [last.start.name])
    body, begins = _changed(body, space, last, approach)
    moment = (begins + body.now) // 2 if goal.name == STANDING else body.now
    return _stayed(body, Played(order, start, body.now, moment, begins), end)


def _stayed(body: Timeline, played: Played, end: int | None) -> Outcome:
    """Told how long, the actor stays in the posture until then."""
    if end is None or end <= body.now:
        return Outcome(body, [played])
    return Outcome(body.waiting_until(end), [replace(played, order=replace(played.order, until=end), end=end)])


def in_posture(body: Timeline, space: Space, postures: Collection[str] = (STANDING,)) -> Timeline:
    """For an order that can only be obeyed in one of those."""
    if body.posture.name in postures:
        return body
    way = posture_graph().way(body.posture, postures)
    for change in way:
        body, _ = _changed(body, space, change, None)
    end = way[-1].end.name
    return body.noting(f"{body.name} stands up first." if end == STANDING else f"{body.name} is {end} first.")


def _changed(body: Timeline, space: Space, change: Change, seat: SeatApproach | None) -> tuple[Timeline, int]:
    """Also gives the frame on which the change itself begins."""
    clip, end, raised = body.who.clip(change.clip), change.end, body.last_strip.clip.events.get(_RAISED, 0)
    if seat and not change.start.on_seat:
        body = step_to(body, space, seat.walk_up, seat.heading)
        body = shuffled(body, seat.spot, heading_of(ahead(seat.heading), body.heading))
        raised = round(seat.height - SEATING.clip_height * body.who.size, 2)
    elif change.start.name == STANDING:
        body = with_room_for(body, space, clip)
    on_a_seat = end.on_seat or change.start.on_seat
    body = body.playing(_raised(clip, raised) if on_a_seat else clip, posture=end.name)
    begins = body.last_strip.start
    if end.on_seat:
        # The loop is part of what cannot be interrupted, or a cut would lose how high this seat is.
        body = body.blended_to(_raised(body.who.clip(end.clip), raised), body.now, TIMING.blend).cut(body.now + 1)
    elif on_a_seat and end.name == STANDING:
        clear = complex(body.spot + SEATING.step_in * ahead(body.heading))
        body = shuffled(body, clear, body.heading) if space.at(body.place).level.is_clear(clear, 0.3) else body
    return body.locked_from(begins), begins


@lru_cache(maxsize=64)
def _raised(clip: Clip, by: float) -> Clip:
    """For a seat that much higher. The legs' IK keeps the feet on the floor."""
    standing, heights = clip.body.rest[0, 2] - 0.02, clip.hips[:, 2]
    seated = np.clip((standing - heights) / max(standing - heights.min(), 0.1), 0, 1)
    return replace(clip, hips=clip.hips + np.outer(seated, [0, 0, by]), events={**clip.events, _RAISED: by})
