"""Choosing a pace so as to arrive on a frame."""

from dataclasses import replace

import numpy as np

from ...verbs.verb import RUN, WALK
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..tuning import PACING
from .going import go
from .journeys import Stop
from .space import Space


def on_time(
    body: Timeline, space: Space, stops: list[Stop], due: list[int | None], facing: float | None
) -> tuple[Timeline, list[Stop]]:
    """Paces that bring the actor to each stop on its frame. With time to spare even at a stroll, they set off later."""
    if all(frame is None for frame in due):
        return body, stops
    stops = [(place, replace(gait, is_exact=True)) for place, gait in stops]
    asked = [gait for _, gait in stops]
    for _ in range(6):
        ends = _arrivals(*go(body, space, stops, facing), stops[-1][0].flat, body.now)
        late = [0 if frame is None else end - frame for end, frame in zip(ends, due, strict=True)]
        if all(-2 <= frames <= 0 for frames in late):
            return body, stops
        before, wanted_before = body.now, body.now
        for index, (end, frame) in enumerate(zip(ends, due, strict=True)):
            wanted = wanted_before + end - before if frame is None else frame - 1
            if frame is not None:
                speed = stops[index][1].speed * (max(end - before, 1) / max(wanted - wanted_before, 1)) ** 1.1
                stops[index] = stops[index][0], _at_speed(body, asked[index], speed)
            before, wanted_before = end, wanted
    if max(late) > 1:
        body = body.noting(f"{body.name} cannot get there in time, and is {max(late) / body.fps:.1f} s late.")
    elif (spare := -max(frames for frames, frame in zip(late, due, strict=True) if frame is not None)) > 2:
        body = body.noting(f"{body.name} has time to spare, and waits before setting off.")
        body = body.waiting_until(body.now + spare - 1)
    return body, stops


def _arrivals(body: Timeline, ends: list[int], goal: complex, start: int) -> list[int]:
    away = np.flatnonzero(abs(body.spots(np.arange(start, body.now + 1)) - goal) > PACING.arrived)
    return [*ends[:-1], start + (int(away[-1]) + 1 if away.size else 0)]


def _at_speed(body: Timeline, asked: Gait, speed: float) -> Gait:
    """The gait nearest to a speed, warped the rest of the way in time and in stride. A walk may become a run."""
    verbs = (WALK, RUN) if asked.verb in (WALK, RUN) else (asked.verb,)
    gaits = [body.gait(verb, pace, asked.clip.manner) for verb in verbs for pace in ("slow", "normal", "fast")]
    gait = min(gaits, key=lambda gait: abs(np.log(speed / gait.speed)) + 0.2 * (gait.verb != asked.verb))
    share = speed / gait.clip.speed
    rate = float(np.clip(share if gait.hops else share**0.5, *PACING.rates))
    return replace(
        gait, is_exact=True, rate=rate, speed=gait.clip.speed * rate * float(np.clip(share / rate, *PACING.strides))
    )
