"""From the corners of a route to the root's place and heading on every frame.

The route is first laid out against *easy time*, the seconds that it would take at full speed throughout, and rounded
there, so a run takes wider corners than a walk. Real time then runs slower wherever it starts, stops or turns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...maths.curves import clamp, ease, heading_of, on_floor, rejoin, slope
from ...maths.filters import blurred, envelope
from ..body.gait import Gait
from ..tuning import CORNERING

STEP = 0.025  # seconds of easy time between samples


@dataclass(frozen=True, eq=False)
class Leg:
    corners: np.ndarray  # complex, after the end of the leg before
    gait: Gait
    to_mark: bool = False  # Its end is passed through exactly, not cut.
    lead_speed: float = 0  # If not 0, the way to its first corner only carries on the motion that it starts with.


@dataclass(frozen=True, eq=False)
class Course:
    easy: np.ndarray
    places: np.ndarray
    headings: np.ndarray
    leg_ends: np.ndarray  # in easy time

    def at(self, easy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.interp(easy, self.easy, self.places), np.interp(easy, self.easy, self.headings)


def lay_course(start: complex, heading: float, legs: Sequence[Leg], rounding: float) -> Course:
    """`rounding` is in seconds."""
    corners = np.concatenate([[start], *(leg.corners for leg in legs)])
    counts = [len(leg.corners) for leg in legs]
    speeds = np.repeat([leg.gait.speed for leg in legs], counts)
    speeds[0] = legs[0].lead_speed or speeds[0]
    reached = np.concatenate([[0], np.cumsum(abs(np.diff(corners)) / speeds + 1e-9)])
    easy = np.linspace(0, reached[-1], int(reached[-1] / STEP) + 5)
    sigma = min(rounding, reached[-1] / 4) / easy[1]
    angular = np.interp(easy, reached, corners)
    places = blurred(angular, sigma)
    places += blurred(angular - places, sigma)  # gives back most of what a blur cuts off a bend
    leg_ends = reached[np.cumsum(counts)]
    marks = [(end, leg.corners[-1]) for end, leg in zip(leg_ends[:-1], legs, strict=False) if leg.to_mark]
    for end, mark in marks * 2:
        width = max(min(4 * rounding, end, easy[-1] - end), 1e-6)
        near = slice(*np.searchsorted(easy, [end - width, end + width]))
        places[near] += (mark - np.interp(end, easy, places)) * ease(1 - abs(easy[near] - end) / width)
    along = slope(angular) * (-1 if legs[0].gait.backwards else 1)
    headings = np.unwrap(np.angle(along * 1j))
    headings += heading_of(along[0], heading) - headings[0]
    return Course(easy, places, blurred(headings, 1.2 * sigma, "even"), leg_ends)


def pace_along(course: Course, past: np.ndarray, legs: Sequence[Leg], fps: float) -> np.ndarray:
    """Easy time on each frame, from the last row of `past` (the root's last two) until at rest at the end."""
    easy, step = course.easy, course.easy[1]
    velocity = slope(course.places) / step
    sideways = abs(((slope(velocity) / step) * np.exp(-1j * np.angle(velocity))).imag)
    moving = on_floor(past[1] - past[0]) * fps
    entry = max((moving * np.exp(-1j * np.angle(velocity[0]))).real, 0) / max(abs(velocity[0]), 0.3)
    # On the move, coming round from the present heading is part of the first bend.
    behind = (past[1, 2] - course.headings[0]) * (entry >= 0.3)
    headings = course.headings + behind * (1 - ease(easy / turn_seconds(behind)))
    most_sideways = CORNERING.sideways + CORNERING.sideways_by_speed * abs(velocity)
    limit = np.minimum(
        CORNERING.turn_rate / (abs(slope(headings) / step) + 1e-9), np.sqrt(most_sideways / (sideways + 1e-9))
    )
    # Swinging wide to pass through a mark makes the way longer, and must not make the stride so.
    own = np.array([max(leg.gait.speed, leg.lead_speed) for leg in legs])
    own = blurred(own[np.minimum(np.searchsorted(course.leg_ends, easy), len(legs) - 1)], 0.2 / step, "even")
    limit = clamp(np.minimum(limit, 1.01 * own / (abs(velocity) + 1e-9)), 0.25, 1)
    squared = (1 - envelope(1 - limit, 0.1 / step)) ** 2  # The step into a corner is already shorter.
    gain, loss = (2 / (0.35 + 0.17 * leg.gait.speed) for leg in (legs[0], legs[-1]))
    squared[0], squared[-1] = min(entry**2, 1), 0
    squared = np.minimum.accumulate(squared - gain * easy) + gain * easy
    squared = np.minimum.accumulate((squared + loss * easy)[::-1])[::-1] - loss * easy
    # Arriving too fast, brake as hard as a person can, and harder only if the end is nearer than that.
    squared = np.maximum(squared, entry**2 * (1 - easy / min(easy[-1], 0.3 * entry + 1e-9)))
    rate = np.sqrt(np.maximum(squared, 0))
    seconds = np.concatenate([[0], np.cumsum(2 * step / np.maximum(rate[1:] + rate[:-1], 0.02))])
    if entry < 0.3:
        seconds += (
            max(abs(course.headings[0] - past[1, 2]) - 1.0, 0) / CORNERING.turn_rate
        )  # to come round before setting off
    frames = np.arange(int((seconds[-1] + 0.15) * fps) + 2)
    return blurred(np.interp(frames / fps, seconds, easy), 0.07 * fps)


def root_along(
    course: Course, easy: np.ndarray, past: np.ndarray, fps: float, facing: float | None = None
) -> np.ndarray:
    """Root rows for the frames after `past`, leaving it smoothly, and ending with the heading `facing` if given."""
    return root_through(*course.at(easy), past, fps, facing)


def root_through(
    places: np.ndarray, headings: np.ndarray, past: np.ndarray, fps: float, facing: float | None
) -> np.ndarray:
    places = rejoin(places, on_floor(past), 0.5 * fps)
    headings = rejoin(headings, past[:, 2], turn_seconds(headings[0] - past[1, 2]) * fps)
    if facing is not None:
        turn = heading_of(-1j * np.exp(1j * facing), headings[-1]) - headings[-1]
        begins, frames = max(len(places) - 1 - round(0.7 * fps), 0), round(turn_seconds(turn) * fps)
        more = max(begins + frames + 1 - len(places), 0)
        places, headings = np.pad(places, (0, more), "edge"), np.pad(headings, (0, more), "edge")
        headings += turn * ease((np.arange(len(headings)) - begins) / frames)
    return np.stack([places.real, places.imag, headings], axis=1)[1:]


def turn_seconds(radians: float) -> float:
    return CORNERING.least_turn + abs(radians) / CORNERING.turn_rate
