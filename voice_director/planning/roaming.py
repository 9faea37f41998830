"""Continuing actions with no mark to end them: a gait with its turns and curves, and wandering."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..direction.acts import Curve, Move, Turn, Wander
from ..maths.curves import ahead, runs
from ..world.routes import ROOMY, ROUND_PEOPLE, TIGHT
from .actor_timeline import Figure
from .course import Gait, Leg, turn_seconds
from .orders import UNENDED_SECONDS, Cruise, Order, Played
from .postures import stand_up
from .stage_state import Company
from .timing import told_end
from .travel import Router, gait_of, halt_for, run_on, shuffle, through, travel

CURVE_RADIUS = {"sharp": 1.5, "normal": 3.0, "shallow": 6.0}  # metres, at a walk
WANDER_RADIUS = 2.0
OVERRUN_SECONDS = 2  # planned past the end, so that nothing before the end anticipates a stop
SPACING = 0.2  # metres between the points of an ideal line


def cruise(company: Company, figure: Figure, order: Order) -> list[Played]:
    start = figure.now
    if order.until is not None and order.until <= start and (order.is_timed or not order.live):
        return []
    stand_up(company, figure)
    aim = order.cruise or _aim(company, figure, order)
    if aim.gait is None:
        shuffle(figure, figure.place, aim.heading)
        return [Played(replace(order, cruise=aim), start, figure.now, figure.now)]
    if order.is_timed and not order.cruise:
        aim = replace(aim, until=_time_to_pull_up(company, figure, order, aim.gait))
    seconds: float = UNENDED_SECONDS
    if isinstance(order.act, Turn) and not order.live:
        seconds = 1 + turn_seconds(aim.heading - figure.heading)
    until = max(aim.until or order.until or figure.now + figure.frames(seconds), figure.now + 1)
    keep_going(company, figure, aim, until)
    moment, goes_on = min(start + figure.frames(1.2), figure.now), order.live and aim.until is None
    return [Played(replace(order, cruise=aim, until=until), start, figure.now, moment, gait=aim.gait, open=goes_on)]


def _time_to_pull_up(company: Company, figure: Figure, order: Order, gait: Gait) -> int | None:
    """A little before the time is up, so as to be standing when it is, unless another gait takes over."""
    queue, end = company.queues[figure.name], told_end(company, figure, order, figure.now)
    flows_on = bool(queue) and isinstance(queue[0].act, Move | Curve | Wander)
    return end if end is None or flows_on else end - figure.frames(0.3 + 0.1 * gait.speed)


def keep_going(company: Company, figure: Figure, aim: Cruise, until: int) -> None:
    """Leaves the figure in motion on the frame `until`, for the next order to take over or to halt."""
    assert aim.gait
    if aim.gait.hops and aim.gait.clip.verb == "jump":
        shuffle(figure, figure.place, aim.heading)
        while figure.now < until - figure.frames(0.3):
            figure.play(aim.gait.clip, aim.gait.rate)
        figure.cut(max(until, figure.now))
    else:
        travel(company, figure, _onward(company, aim, (until - figure.now) / figure.fps + OVERRUN_SECONDS))
        _break_off(figure, until)
    figure.cruise = replace(aim, heading=figure.heading) if aim.curvature else aim


def wander(company: Company, figure: Figure, order: Order) -> list[Played]:
    start = figure.now
    stand_up(company, figure)
    gait = gait_of(company, figure, "walk", "slow", getattr(order.act, "manner", None))
    centre = next(point for point in (order.centre, order.mark, figure.place) if point is not None)
    getting_there = max(abs(centre - figure.place) - WANDER_RADIUS, 0) / gait.speed
    told = order.until or _time_to_pull_up(company, figure, order, gait)
    until = max(told or figure.now + figure.frames(getting_there + UNENDED_SECONDS), figure.now + 1)
    dice = np.random.default_rng([abs(company.seed), crc32(figure.name.encode()), figure.now])
    spots = [figure.place - ahead(figure.heading), figure.place]
    spots += [spot for frame, spot in order.stops if frame > figure.now + figure.frames(0.5)]
    while abs(np.diff(spots[1:])).sum() < gait.speed * ((until - figure.now) / figure.fps + OVERRUN_SECONDS):
        if (spot := _next_stroll(company, centre, spots[-2], spots[-1], dice)) is None:
            break
        spots.append(spot)
    ends = travel(company, figure, through(company, [(spot, gait) for spot in spots[2:]], exactly=False))
    _break_off(figure, until)
    figure.cruise = Cruise(gait, figure.heading, until=until if order.is_timed else None)
    resolved = replace(order, centre=centre, until=until, stops=tuple(zip(ends, spots[2:], strict=True)))
    return [
        Played(
            resolved, start, figure.now, (start + figure.now) // 2, gait=gait, open=order.live and not order.is_timed
        )
    ]


def _break_off(figure: Figure, until: int) -> None:
    figure.settle()
    figure.cut(figure.free_from(until))


def _next_stroll(
    company: Company, centre: complex, before: complex, last: complex, dice: np.random.Generator
) -> complex | None:
    """Of a handful of random spots, one that is a few steps on and needs no about-turn."""
    spots = centre + WANDER_RADIUS * np.sqrt(dice.random(10)) * np.exp(2j * np.pi * dice.random(10))
    spots = spots[~company.floor.crowded(spots, TIGHT + 0.05) & (abs(spots - last) > 0.5)]
    awkward = np.maximum(abs(np.angle((spots - last) / (last - before))) - 1.2, 0) + 2 * (abs(spots - last) < 1.3)
    for spot in spots[np.argsort(awkward, kind="stable")]:
        way = company.floor.route(last, spot)
        if way is not None and abs(np.diff([last, *way])).sum() < abs(spot - last) + 2 * WANDER_RADIUS:
            return complex(spot)
    return None


def _aim(company: Company, figure: Figure, order: Order) -> Cruise:
    """What the order makes of whatever the actor is doing."""
    act, now = order.act, figure.cruise or Cruise(None, figure.heading)
    if isinstance(act, Turn):
        heading = now.heading + np.radians(act.degrees) * (1 if act.side == "left" else -1)
        time_is_up = now.until is not None and now.until <= figure.now
        if time_is_up:
            figure.halt()
        return Cruise(None, heading) if time_is_up else Cruise(now.gait, heading, until=now.until)
    if isinstance(act, Curve):
        gait = now.gait if now.gait and now.gait.clip.verb != "jump" else gait_of(company, figure, "walk")
        radius = CURVE_RADIUS[act.bend] * max(gait.speed / 1.3, 1) ** 0.5
        return Cruise(gait, now.heading, (1 if act.side == "left" else -1) / radius)
    assert isinstance(act, Move)
    gait = gait_of(company, figure, act.gait, act.pace, act.manner)
    if gait.hops and not (now.gait and now.gait.clip.verb != "jump"):
        return Cruise(replace(gait, clip=figure.clip("jump")), now.heading)  # from a stand, on the spot
    return Cruise(gait, now.heading, 0 if act.straight else now.curvature)


def _onward(company: Company, aim: Cruise, seconds: float) -> Router:
    """The ideal line, with a detour wherever something stands on it."""
    gait = aim.gait
    assert gait

    def router(figure: Figure, people: Sequence[BaseGeometry]) -> list[Leg]:
        halt_for(figure, gait)
        wanted = int(gait.speed * seconds / SPACING) + 2
        gone = SPACING * np.arange(1, wanted + 100)  # with some to spare, for getting past an obstacle
        turn, radius = aim.heading - figure.heading, 0.25 + 0.13 * gait.speed**2
        turning = np.maximum(gone - run_on(figure), 0) / radius
        bend = aim.curvature * gone if aim.curvature else np.sign(turn) * np.minimum(turning, abs(turn))
        line = figure.place + np.cumsum(ahead(figure.heading + bend)) * SPACING * (-1 if gait.backwards else 1)
        margin = ROOMY if company.floor.is_clear(figure.place, ROOMY) else TIGHT
        blocked = company.floor.crowded(line, min(margin, TIGHT + 0.1) - 0.03)
        for shape in people:
            blocked |= shapely.dwithin(shape, shapely.points(line.real, line.imag), ROUND_PEOPLE - 0.15)
        corners, reached, swerve = [np.array([figure.place])], 0, round(gait.speed * 1.3 / SPACING)
        for first, after in runs(blocked):
            if first >= max(wanted, reached + swerve):
                break
            if after <= reached:
                continue
            leaves, rejoins = max(first - swerve, reached), after + swerve
            clear = rejoins + np.flatnonzero(~blocked[rejoins:])
            start = line[leaves - 1] if leaves else figure.place
            detour = company.floor.route(start, line[clear[0]], people) if clear.size else None
            if detour is None:
                company.note(f"{figure.name} stops, with no way on.")
                return [Leg(np.concatenate([*corners, line[reached : max(first - 1, reached)]]), gait)]
            corners += [line[reached:leaves], detour]
            reached = clear[0] + 1
        return [Leg(np.concatenate([*corners, line[reached : max(wanted, reached)]]), gait)]

    return router
