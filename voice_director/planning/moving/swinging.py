"""Working a door by hand: where to stand, how it swings, and how long the hand goes with it."""

from dataclasses import replace

import numpy as np

from ...base.errors import DirectorError
from ...maths.curves import ease, heading_of, on_floor
from ...world.doors import JOINERY, Door
from ...world.level import Level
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


def swung(body: Timeline, door: Door, space: Space, side: int, turn: float) -> Timeline:
    """From its stance. The body is free once the hand has let go, which may be before the door comes to rest."""
    was, shut = turn_of(door, space), door.shut or 0
    closing = abs(turn - shut) < abs(was - shut)
    if not closing and abs(turn - shut) < JOINERY.least:
        raise DirectorError(f"{body.name} cannot open {door.name}: something stands in its way")
    lead, is_swept = body.frames(REACHING.lead), side == np.sign(max(was - shut, turn - shut, key=abs))
    # The hand goes out during the last step, once nobody else needs the door.
    reaches = max(body.now - lead // 2, space.people[body.name].body.now + 1, *(end for _, end in body.locks[-1:]))
    reaches = max([reaches, *(shift.end for shift in space.pieces.get(door.name, ()))])
    reaches = max(
        [
            reaches,
            *(_last_near(each.body, door) for name, each in space.people.items() if closing and name != body.name),
        ]
    )
    seconds = DOORS.drawing if closing and not is_swept else DOORS.pulling if is_swept else DOORS.pushing
    start, count = reaches + lead + body.frames(DOORS.latch), body.frames(seconds)
    body, shares = body.waiting_until(start), ease(np.arange(1, count + 1) / count)
    turns = was + (turn - was) * shares
    if closing and not is_swept:
        body = _backing_out(body, door, side, shares)
    handle, frames = door.handle(np.append(was, turns)), np.arange(start, start + count + 1)
    hand = nearer_hand(body, handle[0], start)
    shoulders = shoulders_on(body, frames, hand)
    to_body = on_floor(shoulders - handle) / abs(on_floor(shoulders - handle)) * DOORS.grip * body.who.size
    wrists = handle + np.column_stack([to_body.real, to_body.imag, np.full(len(handle), 0.03)])
    stretch = np.linalg.norm(wrists - shoulders, axis=1)
    # Whoever pushes it wide lets it go on by itself.
    held = (stretch <= max(body.who.arm, stretch[0] + 0.02)) & (closing | is_swept | (np.append(0, shares) < 0.4))
    last = start + (len(held) if held.all() else int(held.argmin())) - 1
    wrists = np.vstack([np.tile(wrists[0], (start - reaches - lead, 1)), wrists[: last - start + 1]])
    free = max(last + lead, start + count if closing or is_swept else 0)
    body = holding(body.waiting_until(free), hand, reaches + lead, wrists, lead)
    rows = np.column_stack([0 * turns, 0 * turns, turns])
    shift = Shift((door.name, *(part.name for part in door.parts)), door.hinge, start, rows)
    return replace(body, shifts=(*body.shifts, shift)).locked_from(reaches)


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
