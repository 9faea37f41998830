"""The root's motion and the strips that take a body along a route."""

from itertools import accumulate, groupby

import numpy as np

from ...maths.curves import ahead, ease, heading_of, on_floor, rejoin
from ...world.clearance import CLEARANCE
from ...world.ground import Ground
from ...world.level import Level
from ..body.gait import Gait
from ..body.mixing import sampled
from ..body.timeline import Timeline
from ..tuning import CORNERING, FOOTFALLS, PACING
from .course import Course, Leg, lay_course, pace_along, root_along, turn_seconds
from .footwork import by_footwork, turned_by_a_clip
from .grades import graded
from .transitions import matching_phase


def along(body: Timeline, legs: list[Leg], ground: Ground, facing: float | None) -> tuple[Timeline, list[int]]:
    """Also gives the frame on which each leg ends. Gaits that flow into one another make one course."""
    ends: list[int] = []
    parts = graded(body, legs)
    legs = [part for each in parts for part in each]
    for _, group in groupby(legs, key=lambda leg: leg if leg.gait.hops else leg.gait.backwards):
        part = list(group)
        last = facing if len(ends) + len(part) == len(legs) else None
        length = abs(np.diff(np.concatenate([[body.spot], *(leg.corners for leg in part)]))).sum()
        if length < PACING.side_steps * body.who.size:
            heading = body.heading if last is None else heading_of(ahead(last), body.heading)
            body = shuffled(body, part[-1].corners[-1], heading)
            ends += [body.now] * len(part)
        elif part[0].gait.hops:
            body = _hop(body, _clear_course(body, ground, part), part[0].gait, last)
            ends.append(body.now)
        else:
            body, strode = _stride(body, ground, part, last)
            ends += strode
    return body, [ends[count - 1] for count in accumulate(map(len, parts))]


def shuffled(body: Timeline, spot: complex, heading: float) -> Timeline:
    """Turns and shifts in the idle; the feet find their own steps."""
    shift, turn = spot - body.spot, heading - body.heading
    if abs(shift) < 0.02 and abs(turn) < 0.02:
        return body.halted()
    if abs(shift) < 0.02 and (turned := turned_by_a_clip(body, turn)):
        return turned
    count = body.frames(max(0.35 + 2.2 * abs(shift), 1.15 * turn_seconds(turn) - 0.15))
    share = ease(np.arange(count + 1) / count)
    spots = rejoin(body.spot + shift * share, on_floor(body.past), PACING.halt * body.fps)
    headings = rejoin(body.heading + turn * share, body.past[:, 2], PACING.halt * body.fps)
    return body.resting().moved(np.stack([spots.real, spots.imag, headings], axis=1)[1:])


def turned_to(body: Timeline, point: complex) -> Timeline:
    return shuffled(body, body.spot, heading_of(point - body.spot, body.heading))


def _clear_course(body: Timeline, ground: Ground, legs: list[Leg]) -> Course:
    """As round as it can be without cutting into an obstacle's margin."""
    for rounding in CORNERING.roundings:
        course = lay_course(body.spot, body.heading, legs, rounding)
        places, margin = course.places[::2], CLEARANCE.tight + body.who.broader - 0.025
        crowded = Level(ground, body.place).crowded_along(places, margin, steps=False)
        if not (crowded & (abs(places - body.spot) > 0.5)).any():
            break
    return course


def _stride(body: Timeline, ground: Ground, legs: list[Leg], facing: float | None) -> tuple[Timeline, list[int]]:
    course = _clear_course(body, ground, legs)
    start, easy = body.now, pace_along(course, body.past, legs, body.fps)
    if found := by_footwork(body, course, easy, legs, facing, ground):
        return found
    ends = (start + np.searchsorted(easy, np.minimum(course.leg_ends, easy[-1] - 0.01))).tolist()
    rows = root_along(course, easy, body.past, body.fps, facing)
    stopping = 0.35 + 0.08 * legs[-1].gait.speed
    stops = max(ends[-1] - body.frames(stopping), start + 1)
    speeds = abs(np.diff(on_floor(rows))) * body.fps
    for leg, begins in zip(legs, [start, *(end - body.frames(0.2) for end in ends)], strict=False):
        begins = max(begins, start)
        # A slower gait takes over only as the body slows to what its stride can cover.
        coming = speeds[begins - start + body.frames(0.3) :][: body.frames(0.6)]
        begins += int(np.argmax(np.append(coming < FOOTFALLS.longest_stride * leg.gait.speed, True)))
        if begins < stops:
            body = _take_up(body, leg.gait, begins, rows[min(len(rows) - 1, body.frames(0.5)), 2])
    body = body.moved(rows).resting(stops, stopping)
    return body, [*ends[:-1], body.now]


def _take_up(body: Timeline, gait: Gait, frame: int, heading_soon: float) -> Timeline:
    """Changes gait in step with the one before, or sets off from a stand with the inside foot."""
    last, clip, seconds = body.last_strip, gait.clip, PACING.gait_change
    if last.clip is clip and last.rate == gait.rate:
        return body
    if last.clip.kind == "gait" and bool(last.clip.root[-1, 1] > 0) == gait.backwards:
        half = body.frames(seconds) / 2
        old_cycles, new_cycles = seconds * last.rate / last.clip.duration, seconds * gait.rate / clip.duration
        phase = matching_phase(last.clip, body.phase(frame + half), old_cycles, clip, new_cycles)
        offset = phase * clip.duration - half / body.fps * gait.rate
    elif body.changed_from >= body.now and (body.footing.is_stepping(body.now) or abs(body.velocity) > PACING.moving):
        offset = body.footing.likest_moment(clip, body.now, body.heading)
    else:
        planted = clip.contacts[:-1, int(heading_soon < body.heading + 0.1)]
        lifts = np.flatnonzero(planted & ~np.roll(planted, -1))
        offset = lifts[0] / len(planted) * clip.duration if lifts.size else 0
    return body.blended_to(clip, frame, seconds, offset % clip.duration, gait.rate)


def _hop(body: Timeline, course: Course, gait: Gait, facing: float | None) -> Timeline:
    """Whole jumps, all a little longer or shorter so that the last lands on the mark."""
    if abs(course.headings[0] - body.heading) > 0.5:
        body = shuffled(body, body.spot, course.headings[0])
    count = body.who.play_frames(gait.clip, gait.rate)
    gone = abs(on_floor(sampled(gait.clip, gait.clip.root, np.arange(count + 1) / body.fps * gait.rate)))
    hops = max(int(np.ceil(course.easy[-1] * gait.speed / gone[-1] - 0.15)), 1)
    easy = np.concatenate([[0], *(hop + gone[1:] / gone[-1] for hop in range(hops))]) / hops * course.easy[-1]
    rows = root_along(course, easy, body.past, body.fps)
    for hop in range(hops):
        body = body.playing(gait.clip, gait.rate, rows[hop * count : (hop + 1) * count])
    return body if facing is None else shuffled(body, body.spot, heading_of(ahead(facing), body.heading))
