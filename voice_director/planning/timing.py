"""Directions about time: how long something goes on, waiting, and choosing a pace to arrive on a frame."""

from copy import copy
from dataclasses import replace

import numpy as np

from ..direction.acts import HIM, Mood, Move, Timed, Wait
from ..maths.curves import on_floor
from .actor_timeline import Figure
from .course import Gait
from .orders import UNENDED_SECONDS, Order, Played
from .stage_state import Company
from .travel import gait_of, through, travel

MOOD_SECONDS = 2  # A mood with nothing after it is held this long, so that it is seen.
RATES, STRIDES = (0.7, 1.3), (0.55, 1.25)  # how far a gait can be warped and still look like itself
ARRIVED = 0.03  # metres

Stop = tuple[complex, Gait]


def awaited(company: Company, figure: Figure, order: Order) -> Figure | None:
    """The actor of "until he gets there"."""
    until = order.act.until if isinstance(order.act, Timed) else None
    return company.partner_of(figure, None if until == HIM else until) if until else None


def arrival(other: Figure, after: int) -> int | None:
    """The frame on which an actor next comes to a stop on a mark."""
    found = None
    for played in other.played.since(after):
        if played.end > after and played.order.has_destination and not played.overlay and found in (None, played.start):
            found = played.end
    return found


def told_end(company: Company, figure: Figure, order: Order, start: int) -> int | None:
    """The frame on which an order was told to end, if it was told."""
    if other := awaited(company, figure, order):
        ends = [played.end for played in other.played.since(start) if played.end > start and not played.open]
        if not ends:
            company.note(f"{other.name} is not on the way anywhere, so {figure.name} gives it a few seconds.")
        return arrival(other, start) or max(ends, default=start + figure.frames(UNENDED_SECONDS))
    seconds = order.act.seconds if isinstance(order.act, Timed) else None
    return None if seconds is None else order.until or start + figure.frames(seconds)


def wait(company: Company, figure: Figure, order: Order) -> list[Played]:
    assert isinstance(order.act, Wait)
    start, other = figure.now, awaited(company, figure, order)
    end = told_end(company, figure, order, start) or order.until or start + figure.frames(UNENDED_SECONDS)
    if order.act.frame is not None:
        end = order.act.frame - company.scenery.first_frame
    figure.halt()
    if order.act.manner:
        _stand(figure, order.act.manner)
    figure.wait_until(end)
    played = Played(replace(order, until=end), start, max(end, start + 1), (start + end) // 2)
    return [replace(played, partner=other.name) if other else played]


def take_mood(company: Company, figure: Figure, order: Order) -> list[Played]:
    """Whatever the actor was doing goes on in the new manner."""
    assert isinstance(order.act, Mood)
    queue, start, manner = company.queues[figure.name], figure.now, order.act.manner
    figure.record(
        Played(
            order, start, start + 1, start + figure.frames(1), overlay=True, ends=() if manner == "sadly" else ("cry",)
        )
    )
    if queue and queue[0].serial < order.serial:
        aim, act = queue[0].cruise, queue[0].act
        if aim and aim.gait and not aim.gait.hops:
            aim = replace(aim, gait=gait_of(company, figure, aim.gait.verb, aim.gait.pace))
        queue[0] = replace(queue[0], cruise=aim, act=replace(act, manner=None) if isinstance(act, Move) else act)
    else:
        figure.halt()
        _stand(figure, manner)
        figure.wait_until(figure.now + figure.frames(0.6 if queue else MOOD_SECONDS))
    return []


def on_time(
    company: Company, figure: Figure, stops: list[Stop], due: list[int | None], facing: float | None
) -> list[Stop]:
    """Paces that bring the actor to each stop on its frame. With time to spare even at a stroll, they set off later."""
    if all(frame is None for frame in due):
        return stops
    asked, speeds = [gait for _, gait in stops], [gait.speed for _, gait in stops]
    for _ in range(6):
        trial = copy(figure)
        ends = _arrivals(trial, travel(company, trial, through(company, stops), facing), stops[-1][0], figure.now)
        late = [0 if frame is None else end - frame for end, frame in zip(ends, due, strict=True)]
        if all(-2 <= frames <= 0 for frames in late):
            return stops
        before, wanted_before = figure.now, figure.now
        for index, (end, frame) in enumerate(zip(ends, due, strict=True)):
            wanted = wanted_before + end - before if frame is None else frame - 1
            if frame is not None:
                speeds[index] = stops[index][1].speed * (max(end - before, 1) / max(wanted - wanted_before, 1)) ** 1.1
                stops[index] = stops[index][0], _at_speed(company, figure, asked[index], speeds[index])
            before, wanted_before = end, wanted
    if max(late) > 1:
        company.note(f"{figure.name} cannot get there in time, and is {max(late) / figure.fps:.1f} s late.")
    elif (spare := -max(frames for frames, frame in zip(late, due, strict=True) if frame is not None)) > 2:
        company.note(f"{figure.name} has time to spare, and waits before setting off.")
        figure.wait_until(figure.now + spare - 1)
    return stops


def _arrivals(figure: Figure, ends: list[int], goal: complex, start: int) -> list[int]:
    away = np.flatnonzero(abs(on_floor(figure.root.at(np.arange(start, figure.now + 1))) - goal) > ARRIVED)
    return [*ends[:-1], start + (int(away[-1]) + 1 if away.size else 0)]


def _at_speed(company: Company, figure: Figure, asked: Gait, speed: float) -> Gait:
    """The gait nearest to a speed, warped the rest of the way in time and in stride. A walk may become a run."""
    verbs = ("walk", "run") if asked.verb in ("walk", "run") else (asked.verb,)
    gaits = [
        gait_of(company, figure, verb, pace, asked.clip.manner) for verb in verbs for pace in ("slow", "normal", "fast")
    ]
    gait = min(gaits, key=lambda gait: abs(np.log(speed / gait.speed)) + 0.2 * (gait.verb != asked.verb))
    share = speed / gait.clip.speed
    rate = float(np.clip(share if gait.hops else share**0.5, *RATES))
    return replace(gait, rate=rate, speed=gait.clip.speed * rate * float(np.clip(share / rate, *STRIDES)))


def _stand(figure: Figure, manner: str | None) -> None:
    if not figure.seated and figure.strips[-1].clip is not (idle := figure.clip("idle", manner)):
        figure.blend_to(idle, figure.now, 0.6)
