"""One square of the grid: its surfaces, which of them join, and how near each is to whatever is in the way."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from ...maths.curves import clamp
from ..clearance import CLEARANCE
from ..scenery import Thing
from ..shapes.scanning import CELL, Posts, Square, counted_out, crossings, normals_of, posts
from ..shapes.surfaces import heights_over
from .layers import PLANE, STOREY_KEY, layers_of

WIDTH, APRON = 64, 8  # columns across a tile, and round it, so that it knows what is just outside
SIGHT = (APRON - 1) * CELL  # metres, beyond which nothing counts as near
ORIGIN = 0.0137 + 0.0213j  # the middle of a column, kept off the round numbers on which artists put edges
WAYS = np.array([1, -1, 1j, -1j])
SHUNNED = (
    0.3  # metres: how much further off a surface seems if it is furniture or has no room, when the nearest is sought
)
FAR = 1e3 + 1e3j

NODE = np.dtype(
    [
        ("key", "f8"),
        ("z", "f8"),
        ("slope", "c8"),
        # From the middle of its column: two corners of the box round the nearest obstacle, and the nearest step.
        ("low", "c8"),
        ("high", "c8"),
        ("step", "c8"),
        ("ceiling", "f4"),  # metres to the underside of what is in the way
        ("shunned", "f4"),
        ("owner", "i4"),
        ("blocker", "i4"),  # the thing that is in the way there, or -1
        ("roomy", "?"),  # A plumb line finds room over it.
        ("furniture", "?"),
        ("even", "?"),  # All round it, the ground is one plane.
    ],
    align=True,
)


def square_at(x: int, y: int) -> Square:
    return Square(ORIGIN + CELL * (complex(x, y) * WIDTH - APRON * (1 + 1j)), WIDTH + 2 * APRON)


def nearest(keys: np.ndarray, shunned: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index of the surface that is nearest in height to each of `wanted`, and whether its column has any."""
    above = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    below = np.maximum(above - 1, 0)
    up, down = (abs(keys[each] - wanted) + shunned[each] for each in (above, below))
    return np.where(up < down, above, below), np.minimum(up, down) < STOREY_KEY / 2


def to_box(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """From each point to the nearest of its box."""
    return clamp(points.real, low.real, high.real) + 1j * clamp(points.imag, low.imag, high.imag) - points


class Tile:
    """Arrays are by surface, the apron's included. No link between two of them rises more than `climb`."""

    def __init__(self, things: Sequence[Thing], x: int, y: int, climb: float, afloat: bool) -> None:
        self.x, self.y, self.square = x, y, square_at(x, y)
        low = self.square.first - CELL * (1 + 1j)
        parts = [thing.faces_within(low, low + CELL * (self.square.width + 1) * (1 + 1j)) for thing in things]
        triangles = np.concatenate([np.zeros((0, 3, 3)), *parts])
        owners, normals = np.arange(len(things)).repeat([len(part) for part in parts]), normals_of(triangles)
        met = crossings(triangles, normals, self.square)
        self.layers = layers = layers_of(things, owners, normals, met, self.square, afloat)
        self.keys = layers.column * STOREY_KEY + layers.z
        self.points = self.square.middles(layers.column)
        self._shunned = SHUNNED * (layers.furniture | (layers.over >= 0))
        self.links, self.rises, self._at_the_rim = self._linked(climb)

        sides, inside = posts(triangles, normals, self.square), met.inside
        tops = Posts(self.square.middles(met.column[inside]), met.z[inside], met.z[inside], met.face[inside])
        solid = Posts(*map(np.concatenate, zip(sides, tops, strict=True)))
        columns = self.square.columns(solid.point)
        solid, columns = Posts(*(each[columns >= 0] for each in solid)), columns[columns >= 0]
        self._spans = columns, solid.low, solid.high, owners[solid.face]
        self._low, self._high, self._blocker, self._ceiling = self._nearest_obstacles(solid, columns, owners)
        self.clearance = abs(to_box(self.points, self._low, self._high))
        underfoot = ~np.array([thing.is_furniture for thing in things], dtype=bool)[owners]
        self._underfoot = triangles[underfoot & (abs(normals[:, 2]) > CLEARANCE.upright)]

    @cached_property
    def nodes(self) -> np.ndarray:
        """Those inside the apron, keyed by their columns there."""
        layers, (y, x) = self.layers, np.subtract(np.divmod(self.layers.column, self.square.width), APRON)
        nodes = np.empty(len(x), NODE)
        nodes["key"], nodes["z"], nodes["slope"] = (y * WIDTH + x) * STOREY_KEY + layers.z, layers.z, layers.slope
        nodes["low"], nodes["high"] = self._low - self.points, self._high - self.points
        nodes["step"] = self._nearest_steps() - self.points
        nodes["ceiling"], nodes["shunned"] = self._ceiling - layers.z, self._shunned
        nodes["owner"], nodes["blocker"] = layers.owner, self._blocker
        nodes["roomy"], nodes["furniture"] = layers.over < 0, layers.furniture
        even = ((abs(self.rises) < 1e-3) & (self.links >= 0)).all(axis=0)
        even &= (abs(layers.slope[self.links] - layers.slope) < 0.01).all(axis=0)
        nodes["even"] = even & even[self.links[:2]].all(axis=0)
        return nodes[(np.minimum(x, y) >= 0) & (np.maximum(x, y) < WIDTH)]

    def exact_heights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of every level face, but those of furniture, that is over or under a point; and which point that is."""
        which, faces = self._faces.query(shapely.points(points.real, points.imag))
        return heights_over(self._underfoot[faces], points[which]), which

    def things_at(self, points: np.ndarray, z: np.ndarray, margin: float) -> np.ndarray:
        """For each point, a thing that has a face in its column within the margin of its z; or -1."""
        column, low, high, owner = self._spans_in_order
        wanted = self.square.columns(points)
        first = np.searchsorted(column, wanted)
        which, nth = counted_out(np.searchsorted(column, wanted, "right") - first)
        spans, found = first[which] + nth, np.full(len(points), -1)
        struck = (low[spans] - margin <= z[which]) & (z[which] <= high[spans] + margin)
        found[which[struck]] = owner[spans[struck]]
        return found

    @cached_property
    def _spans_in_order(self) -> tuple[np.ndarray, ...]:
        order = np.argsort(self._spans[0])
        return tuple(each[order] for each in self._spans)

    @cached_property
    def _faces(self) -> shapely.STRtree:
        low, high = self._underfoot.min(axis=1), self._underfoot.max(axis=1)
        return shapely.STRtree(shapely.box(low[:, 0], low[:, 1], high[:, 0], high[:, 1]))

    def _linked(self, climb: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each of WAYS: the surface stepped to, or -1; its rise over the slope; and whether it is outside."""
        layers, width = self.layers, self.square.width
        y, x = np.divmod(layers.column, width)
        outside = np.array([x == width - 1, x == 0, y == width - 1, y == 0])
        wanted = self.keys + STOREY_KEY * np.array([[1], [-1], [width], [-width]])
        to, found = nearest(self.keys, self._shunned, wanted)
        slope = (layers.slope + layers.slope[to]) / 2
        rises = layers.z[to] - layers.z - CELL * (WAYS[:, None] * slope.conj()).real
        piece = np.where(layers.furniture, layers.owner, PLANE)
        joined = found & ~outside & (abs(rises) <= climb) & (piece[to] == piece)
        return np.where(joined, to, -1), np.where(joined, rises, 0), outside

    def _nearest_obstacles(self, solid: Posts, columns: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, ...]:
        """Two corners of the nearest one's box; and what is in the way in the column itself, and from what z."""
        layers, count = self.layers, len(self.keys)
        # A riser, or a hillside, only leads up to the ground next to it.
        reach = layers.z
        for pair in (self.links[:2], self.links[2:]):
            reach = np.maximum(reach, np.where(pair >= 0, reach[pair], -np.inf).max(axis=0))
        first = np.searchsorted(self.keys, columns * STOREY_KEY + solid.low - CLEARANCE.headroom)
        last = np.searchsorted(self.keys, columns * STOREY_KEY + solid.high - CLEARANCE.step)
        post, nth = counted_out(np.maximum(last - first, 0))
        node = first[post] + nth
        post, node = (each[solid.high[post] > reach[node] + CLEARANCE.step] for each in (post, node))
        blocker, ceiling = layers.over.copy(), layers.ceiling.copy()
        blocker[node] = owners[solid.face[post]]
        np.minimum.at(ceiling, node, solid.low[post])

        cramped = np.flatnonzero(layers.over >= 0)
        node, point = np.concatenate([node, cramped]), np.concatenate([solid.point[post], self.points[cramped]])
        box = np.full((4, count), np.inf)
        for row, values in zip(box, (point.real, point.imag, -point.real, -point.imag), strict=True):
            np.minimum.at(row, node, values)
        blocked = np.flatnonzero(blocker >= 0)
        way, brink = np.nonzero((self.links < 0) & ~self._at_the_rim)
        beyond = self.points[brink] + CELL * WAYS[way]
        low = np.concatenate([box[0, blocked] + 1j * box[1, blocked], beyond])
        high = np.concatenate([-box[2, blocked] - 1j * box[3, blocked], beyond])
        return *self._spread(np.concatenate([blocked, brink]), low, high, APRON - 1), blocker, ceiling

    def _nearest_steps(self) -> np.ndarray:
        way, node = np.nonzero((abs(self.rises) > CLEARANCE.sill) & (self._blocker < 0))
        edges = self.points[node] + CELL / 2 * WAYS[way]
        return self._spread(node, edges, edges, 3)[0]

    def _spread(self, at: np.ndarray, low: np.ndarray, high: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
        """Hands boxes on along the links, so that each surface has the nearest, and none from another storey."""
        count, far = len(self.keys), self.square.first + FAR
        # The last of each stands for none, which is where a missing link leads.
        best, distance = np.full(count + 1, len(at)), np.full(count, np.inf)
        order = np.argsort(-(apart := abs(to_box(self.points[at], low, high))))
        best[at[order]], distance[at[order]] = order, apart[order]
        low, high = np.append(low, far), np.append(high, far)
        for links in [*self.links] * columns if len(at) else ():
            offered = best[links]
            new = np.flatnonzero((offered != best[:-1]) & (offered != len(at)))
            apart = abs(to_box(self.points[new], low[offered[new]], high[offered[new]]))
            nearer = new[apart < distance[new]]
            best[nearer], distance[nearer] = offered[nearer], apart[apart < distance[new]]
        return low[best[:-1]], high[best[:-1]]
