"""Working a door by hand: where to stand, how it swings, and how long the hand goes with it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import ahead, ease, heading_of, on_floor
from ...world.level import Level
from ...world.pieces.doors import JOINERY, Door
from ...world.place import Place
from ..body.hands import holding, nearer_hand, shoulders_on
from ..body.shifts import Shift
from ..body.timeline import Timeline
from ..tuning import DOORS, REACHING
from .space import Space


def turn_of(door: Door, space: Space) -> float:
    """As it is left by all that has been planned."""
    return shifts[-1].pose.turn if (shifts := space.pieces.get(door.name)) else 0.0


def way_of(door: Door, space: Space, side: int) -> int:
    """The side that it opens to: as it has before, or else away from whoever is on `side`, if there is room."""
    turns = [0.0, *(shift.pose.turn for shift in space.pieces.get(door.name, ()))]
    if (furthest := max((turn - (door.shut or 0) for turn in turns), key=abs)) and abs(furthest) > 0.05:
        return int(np.sign(furthest))
    room = {-1: -door.widest[0], 1: door.widest[1]}
    return -side if room[-side] >= min(room[side], DOORS.enough) else side


def opened_to(door: Door, way: int) -> float:
    return (door.shut or 0) + door.widest[way > 0]


def stance_at(door: Door, space: Space, size: float, side: int, turn: float) -> tuple[Place, float]:
    """Where to stand on one side, and which way to face, to take hold of it as it is and swing it to `turn`."""
    was, shut, width = turn_of(door, space), door.shut or 0, door.width
    way = int(np.sign(max(was - shut, turn - shut, key=abs))) or -side
    closing = abs(turn - shut) < abs(was - shut)
    level = Level(space.ground, space.ground.standing(Place.at(door.middle, door.z)))
    if side == way and turn != was:  # It sweeps this side, so they keep outside its arc.
        angles = np.radians([62, 52, 42, 72] if closing else [28, 36, 20, 45, 55])
        offered = (width + DOORS.beside_the_arc * size) * np.exp(1j * angles)
    elif closing:  # It has to be fetched from the far side.
        offered = np.array([max(0.55 * width, width - 0.42) + 0.3j])
    else:
        offered = (max(0.58 * width, width - 0.4) + np.array([0, 0.12, -0.12])) - 1j * DOORS.before * size
    spots = door.hinge + door.along * (offered.real + 1j * offered.imag * (way if turn != was else -side))
    room = [~level.crowded(spots, margin, steps=False) for margin in (0.3, 0.2)]
    spot = complex(spots[np.sum(room, axis=0).argmax()])
    facing = on_floor(door.handle(np.array([(was + turn) / 2 if side == way and closing else was])))[0] - spot
    return level.place(spot), heading_of(facing if side == way or closing else -1j * side * door.along)


class Swing(NamedTuple):
    """A door that is on its way, and still lacks the hand, since that depends on where the body goes meanwhile."""

    door: Door
    reaches: int  # the frame on which the hand sets out
    start: int
    turns: np.ndarray  # from that frame on


def swinging(body: Timeline, door: Door, space: Space, side: int, turn: float) -> tuple[Timeline, Swing]:
    """From its stance. Whoever pushes it open may follow it at once, and anyone else waits for it."""
    was, shut = turn_of(door, space), door.shut or 0
    closing = abs(turn - shut) < abs(was - shut)
    if not closing and abs(turn - shut) < JOINERY.least:
        raise DirectorError(f"{body.name} cannot open {door.name}: something stands in its way")
    lead, is_swept = body.frames(REACHING.lead), side == np.sign(max(was - shut, turn - shut, key=abs))
    # The hand goes out during the last step, once nobody else needs the door.
    others = [each.body for name, each in space.people.items() if closing and name != body.name]
    reaches = max(
        body.now - lead // 2,
        space.people[body.name].body.now + 1,
        *(end for _, end in body.locks[-1:]),
        *(shift.end for shift in space.pieces.get(door.name, ())),
        *(_last_near(other, door) for other in others),
    )
    seconds = DOORS.pulling if is_swept else DOORS.drawing if closing else DOORS.pushing
    start, count = reaches + lead + body.frames(DOORS.latch), body.frames(seconds)
    shares = ease(np.arange(count + 1) / count)
    turns = was + (turn - was) * shares
    if closing and not is_swept:
        body = _backing_out(body.waiting_until(start), door, side, shares[1:])
    body = body.waiting_until(start + (count if closing or is_swept else body.frames(DOORS.latch)))
    rows = np.column_stack([0 * turns, 0 * turns, turns])[1:]
    shift = Shift((door.name, *(part.name for part in door.parts)), door.hinge, start, rows)
    return replace(body, shifts=(*body.shifts, shift)), Swing(door, reaches, start, turns)


def by_hand(body: Timeline, swing: Swing) -> Timeline:
    """The hand goes with the handle for as long as that is within reach, and in front."""
    door, reaches, start, turns = swing
    handle, frames, lead = door.handle(turns), np.arange(start, start + len(turns)), body.frames(REACHING.lead)
    hand = nearer_hand(body, handle[0], start)
    shoulders = shoulders_on(body, frames, hand)
    to_body = on_floor(shoulders - handle) / abs(on_floor(shoulders - handle)) * DOORS.grip * body.who.size
    wrists = handle + np.column_stack([to_body.real, to_body.imag, np.full(len(handle), 0.03)])
    stretch = np.linalg.norm(wrists - shoulders, axis=1)
    held = stretch <= max(body.who.arm, stretch[0]) + DOORS.fingertips
    held &= (on_floor(wrists - shoulders) / ahead(body.root.at(frames)[:, 2])).real > 0
    count = len(held) if held.all() else max(int(held.argmin()), 1)
    wrists = np.vstack([np.tile(wrists[0], (start - reaches - lead, 1)), wrists[:count]])
    free = start + count + lead
    body = holding(body.waiting_until(free) if free > body.now else body, hand, reaches + lead, wrists, lead)
    return replace(body, locks=tuple(sorted([*body.locks, (reaches, free)])))


def _last_near(body: Timeline, door: Door) -> int:
    frames = np.arange(max(body.now - body.frames(120), 0), body.now + 1)
    near = (abs(body.spots(frames) - door.middle) < 1.5 * door.width) & (
        abs(body.heights.at(frames)[:, 0] - door.z) < 1
    )
    return int(frames[near].max(initial=0))


def _backing_out(body: Timeline, door: Door, side: int, shares: np.ndarray) -> Timeline:
    outside = door.hinge + door.along * (
        max(0.62 * door.width, door.width - 0.35) + 1j * side * DOORS.before * body.who.size
    )
    spots = body.spot + (outside - body.spot) * shares
    headings = body.heading + (heading_of(-1j * side * door.along, body.heading) - body.heading) * shares
    start, gait = body.now, body.gait("backwards")
    body = body.blended_to(gait.clip, start, 0.3).moved(np.column_stack([spots.real, spots.imag, headings]))
    return body.resting(body.now - body.frames(0.5), 0.4)
