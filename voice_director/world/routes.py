"""Shortest ways across a flat floor, round what a take has placed on it and round whoever is in the way."""

import heapq
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..maths.curves import on_floor
from .clearance import CLEARANCE
from .scenery import Obstacle

_OUTWARD = np.array([[-1], [-1], [1], [1]])


class Floor:
    """Seen from above, where a point is x + iy."""

    def __init__(self, obstacles: Sequence[Obstacle] = ()) -> None:
        self.obstacles = tuple(obstacles)
        self._outlines = np.array([obstacle.outline for obstacle in obstacles], dtype=object)
        self._tree, self._bounds = shapely.STRtree(self._outlines), shapely.bounds(self._outlines).reshape(-1, 4).T

    def crowded(self, points: np.ndarray, margin: float) -> np.ndarray:
        """For each point, whether an obstacle is within the margin."""
        near = np.zeros(len(points), dtype=bool)
        if not self._outlines.size or not len(points):
            return near
        # Making shapely's points is the dear part, so boxes rule out what they can.
        x, y, (left, front, right, back) = points.real, points.imag, self._bounds + margin * _OUTWARD
        about = ((left <= x.max()) & (right >= x.min()) & (front <= y.max()) & (back >= y.min())).nonzero()[0][:, None]
        if about.size:
            boxed = ((left[about] <= x) & (right[about] >= x) & (front[about] <= y) & (back[about] >= y)).any(axis=0)
            if (which := boxed.nonzero()[0]).size:
                near[which[self._tree.query(shapely.points(x[which], y[which]), "dwithin", margin)[0]]] = True
        return near

    def is_clear(self, point: complex, margin: float = CLEARANCE.tight) -> bool:
        return not self.crowded(np.array([point]), margin)[0]

    def under(self, point: complex) -> Obstacle | None:
        """The highest obstacle at a point."""
        there = (self.obstacles[index] for index in self._tree.query(_point(point), "dwithin", 0).tolist())
        return max(there, key=lambda each: each.height, default=None)

    def nearest_standing(self, point: complex, margin: float = CLEARANCE.tight) -> complex:
        if self.is_clear(point, margin):
            return point
        near = self._outlines[self._tree.query(_point(point), "dwithin", 5)]
        edge = shapely.union_all(shapely.buffer(near, margin + 0.01)).boundary
        return complex(*shapely.shortest_line(edge, _point(point)).coords[0])

    def route(
        self, start: complex, goal: complex, people: Sequence[BaseGeometry] = (), broader: float = 0
    ) -> np.ndarray | None:
        """The corners after `start`, ending with `goal`; None if there is no way.

        A figure that is `broader` than a person on each side keeps that much further off, but squeezes by if it must.
        """
        roomy = self._route(start, goal, people, CLEARANCE.roomy + broader)
        if roomy is not None and _length(roomy) < 1.1 * abs(goal - start) + 0.6:
            return roomy[1:]
        tight = self._route(start, goal, people, CLEARANCE.tight + broader)
        if tight is None:
            return self.route(start, goal, people) if broader else None
        return roomy[1:] if roomy is not None and _length(roomy) < 1.1 * _length(tight) + 1 else tight[1:]

    def _route(self, start: complex, goal: complex, people: Sequence[BaseGeometry], margin: float) -> np.ndarray | None:
        """Takes in obstacles only as the way runs into them, so that a large set costs no more than a small one."""
        if not self._outlines.size and not people:
            return np.array([start, goal])
        ends = shapely.multipoints([_point(start), _point(goal)])

        def widened(shape: BaseGeometry, by: float) -> BaseGeometry:
            return shape.buffer(max(min(by, shape.distance(ends) - 0.005), 0.01), quad_segs=3)

        walls = [widened(shape, CLEARANCE.round_people) for shape in people if not shape.intersects(ends)]
        known: set[int] = set()
        while True:
            way = _shortest(start, goal, shapely.union_all(walls)) if walls else np.array([start, goal])
            if way is None:
                return None
            met = set(self._tree.query(shapely.linestrings(way.real, way.imag), "dwithin", margin).tolist()) - known
            if not met:
                return way
            known |= met
            walls += [widened(self._outlines[index], margin) for index in sorted(met)]


def _shortest(start: complex, goal: complex, walls: BaseGeometry) -> np.ndarray | None:
    """A* over the corners that can see one another."""
    solid = walls.buffer(-1e-3, join_style="mitre")
    shapely.prepare(solid)
    nodes = np.concatenate([[start, goal], _convex_corners(walls)])
    cost, came_from = np.full(len(nodes), np.inf), np.zeros(len(nodes), dtype=int)
    cost[0] = 0
    frontier, done = [(0.0, 0)], set()
    while frontier:
        _, node = heapq.heappop(frontier)
        if node == 1:
            way = [1]
            while way[-1]:
                way.append(came_from[way[-1]])
            return nodes[way[::-1]]
        if node in done:
            continue
        done.add(node)
        through = cost[node] + abs(nodes - nodes[node])
        better = np.flatnonzero((through < cost) & (through + abs(goal - nodes) <= cost[1] + 1e-9))
        pairs = np.stack([np.full(len(better), nodes[node]), nodes[better]], axis=1)
        sight_lines = shapely.linestrings(np.stack([pairs.real, pairs.imag], axis=-1))
        for seen in better[~shapely.intersects(solid, sight_lines)].tolist():
            cost[seen], came_from[seen] = through[seen], node
            heapq.heappush(frontier, (through[seen] + abs(goal - nodes[seen]), seen))
    return None


def _convex_corners(walls: BaseGeometry) -> np.ndarray:
    corners = []
    for polygon in shapely.get_parts(walls):
        for number, ring in enumerate(shapely.get_rings(polygon)):
            points = on_floor(shapely.get_coordinates(ring))[:-1]
            bend = ((points - np.roll(points, 1)).conj() * (np.roll(points, -1) - points)).imag
            corners.append(points[(bend > 0) == (ring.is_ccw == (number == 0))])
    return np.concatenate(corners)


def _point(point: complex) -> shapely.Point:
    return shapely.Point(point.real, point.imag)


def _length(way: np.ndarray) -> float:
    return float(abs(np.diff(way)).sum())
