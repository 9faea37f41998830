"""Travel with no mark to end it: a gait with its turns and curves, and wandering."""

from dataclasses import replace
from zlib import crc32

import numpy as np

from ...direction.acts import Curve, Move, Turn, Wander
from ...maths.curves import ahead
from ...verbs.postures import STANDING
from ...verbs.verb import WALK
from ...world.clearance import CLEARANCE
from ...world.level import Level
from ...world.place import Place
from ..aiming.end_times import told_end
from ..aiming.surroundings import Surroundings
from ..aiming.targets import marked
from ..body.gait import Cruise, Gait
from ..body.timeline import Timeline
from ..moving.course import turn_seconds
from ..moving.cruising import broken_off, keep_going
from ..moving.going import go
from ..moving.locomotion import shuffled
from ..records.orders import Order, Played
from ..tuning import CORNERING, ROAMING, SPACING, TIMING
from .outcome import Outcome
from .posture import in_posture, postures_for


def cruise(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    start = body.now
    if order.until is not None and order.until <= start and (order.is_timed or not order.live):
        return Outcome(body)
    postures = postures_for(body, order)
    body = in_posture(body, around.space, postures, quietly=STANDING not in postures)
    body, aim = (body, order.cruise) if order.cruise else _aim(body, order)
    if aim.gait is None:
        body = shuffled(body, body.spot, aim.heading)
        return Outcome(body, [Played(replace(order, cruise=aim), start, body.now, body.now)])
    if order.is_timed and not order.cruise:
        aim = replace(aim, until=_time_to_pull_up(body, order, around, aim.gait))
    seconds = TIMING.unended
    if isinstance(order.act, Turn) and not order.live:
        seconds = 1 + turn_seconds(aim.heading - body.heading)
    until = max(aim.until or order.until or body.now + body.frames(seconds), body.now + 1)
    body = keep_going(body, around.space, aim, until)
    resolved, moment = replace(order, cruise=aim, until=until), min(start + body.frames(1.2), body.now)
    return Outcome(body, [Played(resolved, start, body.now, moment, gait=aim.gait, open=order.live and not aim.until)])


def wander(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    assert isinstance(order.act, Wander)
    start, body = body.now, in_posture(body, around.space)
    gait = body.gait(WALK, "slow", order.act.manner)
    mark = None if order.centre else marked(order, around.level)
    centre = order.centre or (around.beside(mark, body.place).level.place(mark.flat) if mark else body.place)
    getting_there = max(abs(centre.flat - body.spot) - ROAMING.wander_radius, 0) / gait.speed
    told = order.until or _time_to_pull_up(body, order, around, gait)
    until = max(told or body.now + body.frames(getting_there + TIMING.unended), body.now + 1)
    dice = np.random.default_rng([abs(around.seed), crc32(body.name.encode()), body.now])
    spots = [Place.at(body.spot - ahead(body.heading), body.z), body.place]
    spots += [spot for frame, spot in order.stops if frame > body.now + body.frames(0.5)]
    while abs(np.diff([spot.flat for spot in spots[1:]])).sum() < gait.speed * (
        (until - body.now) / body.fps + TIMING.overrun
    ):
        if (spot := _next_stroll(around.at(centre).level, spots[-2].flat, spots[-1], dice)) is None:
            break
        spots.append(spot)
    body, ends = go(body, around.space, [(spot, gait) for spot in spots[2:]], exactly=False)
    body = broken_off(body, until)
    body = body.cruising(Cruise(gait, body.heading, until=until if order.is_timed else None))
    resolved = replace(order, centre=centre, until=until, stops=tuple(zip(ends, spots[2:], strict=True)))
    goes_on = order.live and not order.is_timed
    return Outcome(body, [Played(resolved, start, body.now, (start + body.now) // 2, gait=gait, open=goes_on)])


def _time_to_pull_up(body: Timeline, order: Order, around: Surroundings, gait: Gait) -> int | None:
    """A little before the time is up, so as to be standing when it is, unless another gait takes over."""
    end = told_end(body, order, around, body.now)
    flows_on = bool(around.queue) and isinstance(around.queue[0].act, Move | Curve | Wander)
    return end if end is None or flows_on else end - body.frames(0.3 + 0.1 * gait.speed)


def _next_stroll(floor: Level, before: complex, start: Place, dice: np.random.Generator) -> Place | None:
    """Of a handful of random spots, one that is a few steps on and needs no about-turn."""
    centre, last = floor.centre.flat, start.flat
    spots = centre + ROAMING.wander_radius * np.sqrt(dice.random(10)) * np.exp(2j * np.pi * dice.random(10))
    spots = spots[~floor.crowded(spots, CLEARANCE.tight + 0.05) & (abs(spots - last) > 0.5)]
    awkward = np.maximum(abs(np.angle((spots - last) / (last - before))) - 1.2, 0) + 2 * (abs(spots - last) < 1.3)
    for spot in spots[np.argsort(awkward, kind="stable")]:
        way = floor.route(start, spot)
        arriving = abs(last - centre) > ROAMING.wander_radius + 0.5 or abs(start.z - floor.z) > SPACING.storey
        longest = np.inf if arriving and not floor.ground.is_bare else abs(spot - last) + 2 * ROAMING.wander_radius
        if way is not None and abs(np.diff([last, *way])).sum() < longest:
            return floor.place(spot)
    return None


def _aim(body: Timeline, order: Order) -> tuple[Timeline, Cruise]:
    """What the order makes of whatever the actor is doing."""
    act, now = order.act, body.cruise or Cruise(None, body.heading)
    travelling = now.gait if now.gait and not now.gait.on_the_spot else None
    if isinstance(act, Turn):
        heading = now.heading + np.radians(act.degrees) * (1 if act.side == "left" else -1)
        if now.until is not None and now.until <= body.now:
            return body.halted(), Cruise(None, heading)
        return body, Cruise(now.gait, heading, until=now.until)
    if isinstance(act, Curve):
        gait = travelling or body.gait(WALK)
        radius = getattr(CORNERING, act.bend) * max(gait.speed / 1.3, 1) ** 0.5
        return body, Cruise(gait, now.heading, (1 if act.side == "left" else -1) / radius)
    assert isinstance(act, Move)
    gait = body.gait(act.gait, act.pace, act.manner)
    if gait.hops and not travelling:
        return body, Cruise(replace(gait, clip=body.who.clip(gait.verb)), now.heading)  # from a stand, on the spot
    return body, Cruise(gait, now.heading, 0 if act.straight else now.curvature)
