"""A follower walks the leader's trail, a few steps behind, in the gait that the leader had there."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely

from ..direction.acts import Follow
from ..maths.curves import on_floor, runs
from ..world.routes import ROOMY
from .actor_timeline import Figure
from .course import Gait
from .orders import Order, Played
from .postures import stand_up
from .stage_state import Company
from .travel import gait_of, through, travel

GAP = 1.3  # metres
MEMORY_SECONDS = 4  # How old a trail a follower who is part-way along it looks at.
PAUSE_SECONDS = 0.8  # A leader who stands this long is waited for.


def follow(company: Company, figure: Figure, order: Order) -> list[Played]:
    assert isinstance(order.act, Follow)
    leader, start = company.partner_of(figure, order.act.whom), figure.now
    gap = GAP * (1 + sum(_follows_closer(other, leader, order, start) for other in company.others(figure)))
    since = start if order.since is None else order.since
    frames = np.arange(max(since, start - figure.frames(MEMORY_SECONDS)), max(leader.now, start + 1) + 1)
    trail = on_floor(leader.root.at(frames))
    gone = np.concatenate([[0], np.cumsum(abs(np.diff(trail)))])
    # Join where the trail comes nearest, so as to let a leader who comes this way go by.
    recent = gone <= gone[start - frames[0]] + 2 * GAP
    reached = int(np.argmin(abs(trail[recent] - figure.place)))
    gaits, gait = _gaits_by_frame(leader, frames), None
    for stop in _stops(gone, figure.frames(PAUSE_SECONDS), figure.fps):
        behind = np.flatnonzero(abs(trail[: stop + 1] - trail[stop]) >= gap)
        if behind.size and behind[-1] > reached:
            first = min(int(np.searchsorted(gone, gone[reached] + GAP)), behind[-1])
            spots = _spots(company, figure, trail[first : behind[-1] + 1], gaits[first : behind[-1] + 1])
            if abs(figure.velocity) < 0.3 or gone[min(figure.now - frames[0], stop)] < gone[reached] + GAP / 2:
                leads = (gone > gone[reached] + 0.3) & (abs(trail - figure.place) >= gap)
                figure.wait_until(int(frames[min(np.argmax(leads), stop)]))
            reached = behind[-1]
        elif (
            abs(trail[stop] - figure.place) > gap + GAP
            and (way := company.floor.route(figure.place, trail[stop])) is not None
        ):
            last_stretch = trail[stop] - [figure.place, *way][-2]
            spot = company.floor.nearest_standing(trail[stop] - gap * last_stretch / abs(last_stretch))
            spots = [(spot, gait_of(company, figure, "walk"))]
        else:
            continue
        stand_up(company, figure)
        travel(company, figure, through(company, spots, exactly=False))
        gait = gait or spots[0][1]
    figure.halt()
    resolved = replace(order, act=Follow(leader.name), since=since)
    end = max(figure.now, start + 1)
    return [Played(resolved, start, end, (start + end) // 2, gait=gait, open=order.live, partner=leader.name)]


def _follows_closer(other: Figure, leader: Figure, order: Order, frame: int) -> bool:
    """Several followers go in file, in the order that they were planned."""
    return any(
        isinstance(p.order.act, Follow)
        and p.partner == leader.name
        and (p.open or p.end > frame)
        and p.order.serial <= order.serial
        for p in other.played.since(frame)
    )


def _stops(gone: np.ndarray, pause: int, fps: float) -> list[int]:
    """Where along the trail the leader stands for a while, and its end."""
    still = runs(np.diff(gone) * fps < 0.1)
    return [start for start, end in still if end - start >= pause and end < len(gone) - 1] + [len(gone) - 1]


def _gaits_by_frame(leader: Figure, frames: np.ndarray) -> list[Gait | None]:
    gaits: list[Gait | None] = [None] * len(frames)
    for played in leader.played.since(int(frames[0])):
        if played.gait and not played.gait.backwards and played.end >= frames[0]:
            first = min(max(played.start - frames[0], 0), len(frames))
            gaits[first:] = [played.gait] * (len(frames) - first)
        elif not played.overlay and played.start > frames[0] and played.end - played.start > leader.frames(1):
            gaits[played.start - frames[0] :] = [None] * max(frames[-1] + 1 - played.start, 0)
    return gaits


def _with_room(company: Company, figure: Figure, spot: complex) -> complex:
    """A stout follower takes a slimmer leader's corners wider, where there is space."""
    wider = company.floor.nearest_standing(spot, ROOMY + figure.broader) if figure.broader else spot
    return wider if abs(wider - spot) <= 2 * figure.broader + 0.05 else spot


def _spots(company: Company, figure: Figure, trail: np.ndarray, gaits: list[Gait | None]) -> list[tuple[complex, Gait]]:
    spots: list[tuple[complex, Gait]] = []
    first = 0
    for theirs, frames in groupby(gaits):
        stretch = trail[max(first - 1, 0) : (first := first + len(list(frames)))]
        gait = gait_of(company, figure, theirs.verb, theirs.pace) if theirs else gait_of(company, figure, "walk")
        line = shapely.linestrings(np.append(stretch, stretch[-1]).real, np.append(stretch, stretch[-1]).imag)
        corners = on_floor(shapely.get_coordinates(line.simplify(0.06)))
        spots += [
            (_with_room(company, figure, complex(corner)), gait)
            for corner in corners[-1 if gait.hops else bool(spots) :]
        ]
    return spots
