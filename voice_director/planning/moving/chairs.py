"""A chair at a table: pulled out by hand, stepped in front of, and drawn in once it is sat on."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from ...maths.curves import ahead, ease, heading_of, on_floor
from ...world.level import Level
from ...world.pieces.seats import Edge
from ...world.pieces.things import outline_of
from ...world.place import Place
from ...world.scenery import Thing
from ..body.hands import holding, shoulders_on
from ..body.shifts import Shift
from ..body.timeline import Timeline
from ..tuning import REACHING, SEATING, SPACING
from .locomotion import shuffled
from .space import Space


class Pull(NamedTuple):
    chair: Thing
    beside: complex  # where to stand for it
    corner: complex  # of the way from there to its front
    out: float  # how far it is pulled
    draw_in: float  # and how far it comes back with its sitter


def table_before(chair: Thing, edge: Edge, level: Level) -> tuple[float, float] | None:
    """How far a table is in front of a light chair, which is negative if that is pushed under; and its height."""
    if not chair.movable or max(chair.size[:2]) > SEATING.heaviest:
        return None
    ends = edge.middle + edge.facing * np.array([-0.5, SEATING.at_hand])
    line, gaps = shapely.linestrings(ends.real, ends.imag), []
    for thing in level.things:
        top = thing.bounds[1, 2] - level.z
        is_near = abs(on_floor(thing.bounds.mean(axis=0)) - edge.middle) < max(thing.size[:2]) + 1
        if thing.solid and thing.kind == "surface" and 0.25 < top < 1.3 and is_near:
            met = on_floor(shapely.get_coordinates(line & outline_of(thing)))
            gaps += [(gap, float(top)) for gap in ((met - edge.middle) / edge.facing).real.tolist()]
    return min(gaps, default=None)


def pull_for(
    chair: Thing, edge: Edge, table: tuple[float, float], body: Timeline, space: Space, coming_from: Place
) -> Pull | None:
    """As far out as there is room behind it, and from the handier side. None if it is hemmed in."""
    size, way = body.who.size, edge.facing
    local = (on_floor(chair.triangles) - edge.middle) / way
    rear, half = float(local.real.min()), float(abs(local.imag).max())
    level = Level(space.ground.with_poses({**space.ground.poses, chair.name: None}), space.level.centre)
    standing = space.standing_about(body, body.now + body.frames(SPACING.patience))
    for gap in np.multiply(SEATING.gaps, size).tolist():
        out, gap = max(gap - table[0], 0), max(gap, table[0])
        behind = edge.middle + way * (rear - np.linspace(0.3, 1, 4)[:, None] * out + 0.1 + 1j * np.array([-0.1, 0.1]))
        if out and level.crowded(behind.ravel(), 0.1, steps=False).any():
            continue
        front = edge.middle - way * out
        for side in sorted((1j, -1j), key=lambda side: abs(front + side * way - coming_from.flat)):
            beside = front + way * side * (half + SEATING.beside_chair * size)
            corner = front + way * (side * (half + 0.1 * size) + SEATING.clip_edge * size + 0.02)
            is_free = level.is_clear(beside, 0.24) and (abs(beside - standing) > SEATING.elbow_room).all()
            if is_free and space.level.is_reached(coming_from, beside):
                hips = gap + (SEATING.clip_hips - SEATING.clip_edge) * size
                return Pull(chair, beside, corner, out, max(hips - SEATING.from_table * size, 0) * (table[1] > 0.6))
    return None


def pulled_out(body: Timeline, pull: Pull, space: Space, spot: complex, heading: float) -> Timeline:
    """From beside it, to stand on `spot` in front of it."""
    if pull.out > 0.02:
        lead, way = body.frames(REACHING.lead), complex(ahead(heading))
        body = body.ready()
        body = body.waiting_until(max([body.now, *(each.end for each in space.pieces.get(pull.chair.name, ()))]))
        begins, start = body.now, body.now + lead + 2
        slid = -way * pull.out * _shares(body, SEATING.pulling)
        body = _with_shift(body.waiting_until(start + len(slid) + lead), pull.chair, space, start, slid)
        body = _hand_on_its_back(body, pull, way, start, np.append(0, slid)).locked_from(begins)
    heading = heading_of(ahead(heading), body.heading)
    return shuffled(shuffled(body, pull.corner, heading), spot, heading)


def drawn_in(body: Timeline, chair: Thing, space: Space, metres: float) -> Timeline:
    """Sitter and chair together, forward or back. The feet find their own steps."""
    slid = complex(ahead(body.heading)) * metres * _shares(body, SEATING.drawing_in)
    body, spots = _with_shift(body, chair, space, body.now, slid), body.spot + slid
    return body.moved(np.column_stack([spots.real, spots.imag, np.full(len(spots), body.heading)]))


def stepped_out(body: Timeline, chair: Thing, space: Space) -> Timeline:
    """From between it and the table, to whichever side has more room."""
    level, way, size = space.after(body).at(body.place).level, complex(ahead(body.heading)), body.who.size
    half = float(np.ptp((on_floor(chair.triangles) / way).imag)) / 2
    sides = body.spot + way * (np.array([1j, -1j]) * (half + SEATING.beside_chair * size) - SEATING.clip_edge * size)
    taken = (abs(sides[:, None] - space.standing_about(body, body.now)) < SEATING.elbow_room).any(axis=1)
    crowding = np.sum([level.crowded(sides, margin) for margin in (0.2, 0.3, 0.45, 0.6)], axis=0) + 4 * taken
    if crowding.min() >= 4:
        return body
    corner = body.spot + way * (1j, -1j)[crowding.argmin()] * (half + 0.1 * size)
    return shuffled(shuffled(body, corner, body.heading), complex(sides[crowding.argmin()]), body.heading)


def _shares(body: Timeline, seconds: float) -> np.ndarray:
    return ease(np.arange(1, (count := body.frames(seconds)) + 1) / count)


def _with_shift(body: Timeline, chair: Thing, space: Space, start: int, slid: np.ndarray) -> Timeline:
    before = space.after(body).pieces.get(chair.name)
    pivot = before[0].pivot if before else complex(on_floor(chair.bounds.mean(axis=0)))
    slid = slid + (before[-1].pose.shift if before else 0)
    shift = Shift((chair.name,), pivot, start, np.column_stack([slid.real, slid.imag, np.zeros(len(slid))]))
    return replace(body, shifts=(*body.shifts, shift))


def _hand_on_its_back(body: Timeline, pull: Pull, way: complex, start: int, slid: np.ndarray) -> Timeline:
    """On the near corner, as far as the arm goes."""
    points = pull.chair.triangles.reshape(-1, 3)
    tops = points[points[:, 2] > pull.chair.bounds[1, 2] - 0.05]
    corner = tops[abs(((on_floor(tops) - body.spot) / way).imag).argmin()]
    hand = int(((on_floor(corner) - body.spot) / way).imag < 0)
    wrists = corner + np.column_stack([slid.real, slid.imag, np.full(len(slid), 0.09 * body.who.size)])
    shoulders = shoulders_on(body, start + np.arange(len(slid)), hand)
    stretch = np.linalg.norm(wrists - shoulders, axis=1, keepdims=True)
    wrists = shoulders + (wrists - shoulders) * np.minimum(0.98 * body.who.arm / stretch, 1)
    return holding(body, hand, start, wrists, body.frames(REACHING.lead))
