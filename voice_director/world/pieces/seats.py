"""How a thing is sat or lain on: its top, and the edges that have no back over them."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...maths.curves import on_floor
from ..scenery import Thing
from .things import top_between

_HEIGHTS = (0.22, 0.82)  # metres above the ground
_BACK, _ARM = 0.25, 0.13  # metres above the seat
_OVERHANG = 0.15


class Edge(NamedTuple):
    middle: complex
    facing: complex  # a unit vector, outward
    length: float


@dataclass(frozen=True, eq=False)
class Seat:
    top: BaseGeometry
    height: float  # above the ground
    edges: tuple[Edge, ...]
    back: complex | None  # the way to its back or its headboard, as a unit vector
    outline: BaseGeometry  # of all that is no higher than the seat, such as a quilt that hangs over
    raised: np.ndarray  # points of its back and arms

    def front_of(self, edge: Edge) -> complex:
        """Where the edge's middle is, for a shin."""
        ends = edge.middle + edge.facing * np.array([0, _OVERHANG])
        met = on_floor(shapely.get_coordinates(shapely.linestrings(ends.real, ends.imag) & self.outline))
        return edge.middle + edge.facing * float(abs(met - edge.middle).max(initial=0))

    def length_behind(self, edge: Edge, depth: float) -> tuple[float, float]:
        """How far to the right and to the left of an edge's middle there is room to lie, so far in from it."""
        middle, left = edge.middle - depth * edge.facing, 1j * edge.facing
        ends = middle + left * np.array([-3, 3])
        room = self.top.convex_hull & shapely.linestrings(ends.real, ends.imag)
        along, raised = ((on_floor(shapely.get_coordinates(room)) - middle) / left).real, (self.raised - middle) / left
        raised = raised.real[abs(raised.imag) < 0.12]
        right = raised[raised < 0].max(initial=along.min(initial=0))
        return float(right), float(raised[raised > 0].min(initial=along.max(initial=0)))


@lru_cache(maxsize=256)
def seat_of(thing: Thing, ground: float) -> Seat | None:
    found = top_between(thing, ground + _HEIGHTS[0], ground + _HEIGHTS[1])
    if thing.kind == "surface" and (bench := bench_of(thing, ground)):
        found = bench
    if found is None:
        return None
    top, height = found
    # A long back has corners only at its ends, so points along its sides are taken too.
    faces = thing.triangles[thing.triangles[..., 2].max(axis=1) > height + _ARM]
    shares = np.linspace(0, 1, 9 if len(faces) < 500 else 1)[:, None, None, None]
    points = (faces + shares * (np.roll(faces, 1, axis=1) - faces)).reshape(-1, 3)
    above, sides = on_floor(points[points[:, 2] > height + _BACK]), _edges(top.oriented_envelope)
    back = _back(above, sides, complex(*top.oriented_envelope.centroid.coords[0]))
    if is_cornered := top.area < 0.75 * top.oriented_envelope.area and top.area > 1:
        edges = [edge for edge in _edges(top.simplify(0.15)) if edge.length > 0.4 and _is_backed(edge, above)]
    elif back is None:
        edges = [edge for edge in sides if edge.length > 0.6 * max(each.length for each in sides)]
    else:
        edges = [edge for edge in sides if (edge.facing / back).real < (0.5 if thing.kind == "bed" else -0.5)]
    low = on_floor(thing.triangles[thing.triangles[..., 2] < height])
    hull = shapely.linestrings(low.real, low.imag).convex_hull if low.size > 1 and not is_cornered else top
    # Whoever lies on a bed has their head on its pillows.
    raised = on_floor(points[points[:, 2] > height + (_ARM, 1.5 * _BACK)[thing.kind == "bed"]])
    return Seat(top, height - ground, tuple(edges or sides), back, hull, raised)


def bench_of(table: Thing, ground: float) -> tuple[BaseGeometry, float] | None:
    """One that is part of it, as a picnic table's are."""
    found = top_between(table, ground + 0.35, ground + 0.55) if table.bounds[1, 2] > ground + 0.65 else None
    return found if found and found[0].area > 0.2 else None


def _edges(outline: BaseGeometry) -> list[Edge]:
    corners = on_floor(shapely.get_coordinates(shapely.get_exterior_ring(outline)))
    corners = corners if shapely.is_ccw(shapely.get_exterior_ring(outline)) else corners[::-1]
    return [Edge((a + b) / 2, (b - a) / abs(b - a) * -1j, abs(b - a)) for a, b in pairwise(corners.tolist()) if a != b]


def _back(above: np.ndarray, sides: list[Edge], middle: complex) -> complex | None:
    if not above.size:
        return None
    along = ((above[:, None] - middle) / [edge.facing for edge in sides]).real
    out = (along.max(axis=0) + along.min(axis=0)) / 2
    return sides[int(out.argmax())].facing if out.max() > 0.06 else None


def _is_backed(edge: Edge, above: np.ndarray) -> bool:
    local = (above - edge.middle) / edge.facing
    behind = -local.real[(abs(local.imag) < 0.25 * edge.length) & (abs(local.real + 0.4) < 0.8)]
    return bool(behind.size and behind.min() > 0.2)
