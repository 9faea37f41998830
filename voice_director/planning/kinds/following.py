"""A follower walks the leader's trail, a few steps behind, in the gait that the leader had there."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely

from ...direction.acts import Follow
from ...maths.curves import runs
from ...verbs.verb import WALK
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ...world.place import Place
from ..aiming.end_times import told_end
from ..aiming.spots import place_along
from ..aiming.surroundings import Surroundings
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..moving.going import go
from ..moving.journeys import Stop
from ..records.history import History
from ..records.orders import Order, Played
from ..tuning import PACING, ROAMING, SPACING
from .outcome import Outcome
from .posture import in_posture


def follow(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    assert isinstance(order.act, Follow)
    leader, start = around.partner_of(body, order.act.whom), body.now
    told, since = told_end(body, order, around, start), start if order.since is None else min(order.since, start)
    others = (history for name, history in around.histories.items() if name != body.name)
    gap = SPACING.following * (1 + sum(_follows_closer(history, leader.name, order, start) for history in others))
    body, gait = _along_trail(body, leader, since, gap, around)
    resolved, end = replace(order, act=Follow(leader.name), since=since), max(body.now, start + 1)
    played = Played(resolved, start, end, (start + end) // 2, gait=gait, open=order.live, partner=leader.name)
    if told is None:
        return Outcome(body, [played])
    body = (body.cut(body.free_from(told)) if told < body.now else body).waiting_until(told)
    return Outcome(body, [replace(played, order=replace(resolved, until=told), end=max(told, start + 1), open=False)])


def _along_trail(
    body: Timeline, leader: Timeline, since: int, gap: float, around: Surroundings
) -> tuple[Timeline, Gait | None]:
    """Also gives the gait that it sets off in, if it does."""
    start, ground, usual = body.now, around.space.ground, SPACING.following
    frames = np.arange(max(since, start - body.frames(ROAMING.trail_memory)), max(leader.now, start + 1) + 1)
    trail, z = leader.spots(frames), leader.heights.at(frames)[:, 0]
    gone = np.concatenate([[0], np.cumsum(abs(np.diff(trail)))])
    # Join where the trail comes nearest, so as to let a leader who comes this way go by.
    recent = gone <= gone[start - frames[0]] + 2 * usual
    reached = int(np.argmin(np.hypot(abs(trail - body.spot), 3 * (z - body.z))[recent]))
    gaits, gait = _gaits_by_frame(around.histories[leader.name], frames, leader.frames(1)), None
    for stop in _pauses(gone, body.frames(ROAMING.leader_pause), body.fps):
        behind = np.flatnonzero(np.hypot(abs(trail - trail[stop]), z - z[stop])[: stop + 1] >= gap)
        if behind.size and behind[-1] > reached:
            first = min(int(np.searchsorted(gone, gone[reached] + usual)), behind[-1])
            walked = slice(first, behind[-1] + 1)
            stops = _stops(body, ground, trail[walked], z[walked], gaits[walked])
            if abs(body.velocity) < PACING.moving or gone[min(body.now - frames[0], stop)] < gone[reached] + usual / 2:
                leads = (gone > gone[reached] + 0.3) & (abs(trail - body.spot) >= gap)
                body = body.waiting_until(int(frames[min(np.argmax(leads), stop)]))
            reached = behind[-1]
        elif near := _catching_up(body, ground, Place.at(trail[stop], z[stop]), gap):
            stops = [(near, body.gait(WALK))]
        else:
            continue
        body, _ = go(in_posture(body, around.space), around.space, stops, exactly=False)
        gait = gait or stops[0][1]
    return body.halted(), gait


def _follows_closer(history: History, leader: str, order: Order, frame: int) -> bool:
    """Several followers go in file, in the order that they were planned."""
    return any(
        isinstance(p.order.act, Follow)
        and p.partner == leader
        and (p.open or p.end > frame)
        and p.order.serial <= order.serial
        for p in history.since(frame)
    )


def _pauses(gone: np.ndarray, pause: int, fps: float) -> list[int]:
    """Where along the trail the leader stands for a while, and its end."""
    still = runs(np.diff(gone) * fps < 0.1)
    return [start for start, end in still if end - start >= pause and end < len(gone) - 1] + [len(gone) - 1]


def _gaits_by_frame(leader: History, frames: np.ndarray, second: int) -> list[Gait | None]:
    gaits: list[Gait | None] = [None] * len(frames)
    for played in leader.since(int(frames[0])):
        if played.gait and not played.gait.backwards and played.end >= frames[0]:
            first = min(max(played.start - frames[0], 0), len(frames))
            gaits[first:] = [played.gait] * (len(frames) - first)
        elif not played.overlay and played.start > frames[0] and played.end - played.start > second:
            gaits[played.start - frames[0] :] = [None] * max(frames[-1] + 1 - played.start, 0)
    return gaits


def _catching_up(body: Timeline, ground: Ground, leader: Place, gap: float) -> Place | None:
    """For a follower who has been left far behind, or was never on the trail."""
    is_far = np.hypot(abs(leader.flat - body.spot), 3 * (leader.z - body.z)) > gap + SPACING.following
    if not is_far or (corners := ground.route(body.place, leader)) is None:
        return None
    way = shapely.LineString([(corner.real, corner.imag) for corner in (body.spot, *corners)])
    return place_along(way, way.length - gap, ground, body.place)


def _with_room(level: Level, broader: float) -> Place:
    """A stout follower takes a slimmer leader's corners wider, where there is space."""
    spot = level.centre.flat
    wider = level.nearest_standing(spot, CLEARANCE.roomy + broader) if broader else spot
    return level.place(wider) if 0 < abs(wider - spot) <= 2 * broader + 0.05 else level.centre


def _stops(body: Timeline, ground: Ground, trail: np.ndarray, z: np.ndarray, gaits: list[Gait | None]) -> list[Stop]:
    stops: list[Stop] = []
    first, places = 0, np.column_stack([trail.real, trail.imag, z])
    for theirs, frames in groupby(gaits):
        stretch = places[max(first - 1, 0) : (first := first + len(list(frames)))]
        gait = body.gait(theirs.verb, theirs.pace) if theirs else body.gait(WALK)
        line = shapely.linestrings([*stretch, stretch[-1]]).simplify(0.06)
        corners = shapely.get_coordinates(line, include_z=True)[-1 if gait.hops else bool(stops) :].tolist()
        stops += [(_with_room(Level(ground, Place(*corner)), body.who.broader), gait) for corner in corners]
    return stops
