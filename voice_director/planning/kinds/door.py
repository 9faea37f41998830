"""Opening, closing and knocking on doors, and entrances and exits."""

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import ahead, on_floor
from ...verbs.verb import WALK
from ...world.openings import opening_of
from ...world.pieces.doors import JOINERY, Door
from ..aiming.exits import door_meant, entrance, side_come_to, way_out
from ..aiming.spots import out_of_the_way
from ..aiming.surroundings import Surroundings
from ..body.hands import holding
from ..body.timeline import Timeline
from ..moving.going import go, step_to
from ..moving.swinging import by_hand, opened_to, stance_at, swinging, turn_of, way_of
from ..records.orders import EVERY_GESTURE, Order, Played
from ..tuning import DOORS, REACHING, SPACING
from .outcome import Outcome
from .posture import in_posture


def work_door(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    start, door, space = body.now, door_meant(body, order, around), around.space
    was, knocks = turn_of(door, space), order.effect == "knocks"
    if not (knocks or door.thing.movable):
        raise DirectorError(f"{door.name} has keys of your own, so {body.name} leaves it alone")
    shut, side = door.shut or 0, side_come_to(opening_of(door), body.place, space.ground)
    if not knocks and (abs(was - shut) < 0.03 if order.effect == "closes" else abs(was - shut) > JOINERY.least):
        return Outcome(body.noting(f"{door.name} is already {'shut' if order.effect == 'closes' else 'open'}."))
    turn = was if knocks else shut if order.effect == "closes" else opened_to(door, way_of(door, space, side))
    place, heading = stance_at(door, space, body.who.size, side, turn)
    body = step_to(in_posture(body, space), space.at(place), place.flat, heading)
    begins = body.now
    body = _knocking(body, door, was) if knocks else by_hand(*swinging(body, door, space.after(body), side, turn))
    ends = body.now if knocks else body.shifts[-1].end
    body, moment = body.waiting_until(ends), (begins + ends) // 2
    return Outcome(body, [Played(order, start, body.now, moment, begins, ends=(EVERY_GESTURE,))])


def come_or_go(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    start, gait = body.now, body.gait(WALK)
    goal = order.centre or (entrance if order.effect == "enters" else way_out)(body, order, around)
    space = around.space.at(goal)
    if (abs(space.standing_about(body, start) - goal.flat) < SPACING.personal).any():
        goal = out_of_the_way(goal.flat, body, space, 2 * goal.flat - body.spot)
    body, _ = go(in_posture(body, space), space, [(goal, gait)])
    moment = max(body.now - body.frames(1.5), start)
    if order.effect == "exits":  # The last that is seen of them: short of the doorway, or a few steps toward the wings.
        left = abs(body.spots(np.arange(start, body.now + 1)) - goal.flat)
        short = 0.75 * left[0] if abs(left[0] - DOORS.wings) < 0.3 else min(DOORS.beyond + 0.9, left[0])
        moment = start + int(np.flatnonzero(left >= short)[-1])
    return Outcome(body, [Played(order.with_centre(goal), start, body.now, moment, gait=gait)])


def _knocking(body: Timeline, door: Door, turn: float) -> Timeline:
    """Three raps at the height of the chest; on the frame, if it stands open."""
    lead, body = body.frames(REACHING.lead), body.halted()
    start, count = body.now, body.frames(3 * DOORS.rap)
    forward, local = ahead(body.heading), (body.spot - door.hinge) / door.along
    wood = body.spot + forward * (abs(local.imag) - door.thickness / 2) - 0.14j * forward
    wood = wood if door.is_shut(turn) or door.shut is None else complex(on_floor(door.handle(np.array([door.shut])))[0])
    drawn_back = DOORS.knuckles * body.who.size + 0.06 * np.sin(np.pi * np.linspace(-0.5, 3, count + 1)) ** 2
    wrists = wood - forward * drawn_back
    wrists = np.column_stack([wrists.real, wrists.imag, np.full(count + 1, body.z + 0.76 * body.who.body.height)])
    body = body.waiting_until(start + count + 2 * lead + 1)
    return holding(body, 1, start + lead, wrists, lead).locked_from(start)
