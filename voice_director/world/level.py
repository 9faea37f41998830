"""One storey of the set: what is underfoot there, what is in the way, and where it ends."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Point
from shapely.geometry.base import BaseGeometry

from .clearance import CLEARANCE
from .footprint import footprint
from .place import Place
from .routes import Floor
from .scenery import Obstacle, Thing
from .surfaces import Underfoot
from .things import height_at

_MARGIN = 2.0  # metres of empty air that are drawn round a raised level


class Level(Floor):
    is_open = False  # Only barriers hold an actor back: neither the rest of the set nor a change of level does.

    def __init__(
        self, underfoot: Underfoot, things: Sequence[Thing], obstacles: Sequence[Obstacle], drops: BaseGeometry
    ) -> None:
        super().__init__(obstacles, drops)
        self._reach = drops.envelope
        self.underfoot, self.z, self.things = underfoot, underfoot.z, tuple(things)

    @classmethod
    def of(cls, things: Sequence[Thing], z: float) -> "Level":
        low, high = z - CLEARANCE.step, z + CLEARANCE.step
        solids = [thing for thing in things if thing.solid]
        faces = _faces_between(solids, low, high)
        obstacles = [obstacle for thing in solids if (obstacle := _obstacle(thing, z))]
        drops = _drops(solids, faces, low, high)
        if low <= 0 <= high and not drops.is_empty:  # The underside of something half sunk in the plane is no pit.
            drops = drops.difference(shapely.union_all([each.outline for each in obstacles]))
        return cls(Underfoot(faces, z), things, obstacles, drops)

    def with_piece(self, obstacle: Obstacle, thing: Thing) -> "Level":
        in_the_way = obstacle.height > self.z + CLEARANCE.step and obstacle.base < self.z + CLEARANCE.overhead
        return Level(self.underfoot, (*self.things, thing), (*self.obstacles, *[obstacle] * in_the_way), self.drops)

    def opened(self) -> "Level":
        level = Level(self.underfoot, self.things, [each for each in self.obstacles if each.barrier], shapely.Polygon())
        level.is_open = True
        return level

    def ways_through(self) -> Iterator["Level"]:
        """With ever less in the way: without its doors, then its walls too, and at last all but its barriers."""
        count = len(self.obstacles)
        for longest in (CLEARANCE.furniture, np.inf):
            kept = [
                each
                for each in self.obstacles
                if each.barrier
                or each.height < self.z + CLEARANCE.overhead
                or 2 * shapely.minimum_bounding_radius(each.outline) > longest
            ]
            if len(kept) < count:
                count = len(kept)
                yield Level(self.underfoot, self.things, kept, self.drops)
        yield self.opened()

    def has_ground(self, point: complex) -> bool:
        return self.is_open or (
            super().has_ground(point)
            and (abs(self.z) <= CLEARANCE.step or self._reach.intersects(Point(point.real, point.imag)))
        )

    def spans(self, low: float, high: float) -> bool:
        """Whether something between those heights is on this storey, and not the one above or below."""
        return high > self.z - CLEARANCE.step and low < self.z + CLEARANCE.hollow + CLEARANCE.step

    def place(self, point: complex) -> Place:
        return Place(point.real, point.imag, self.underfoot.height(point))

    def surface_at(self, point: complex, within: float = CLEARANCE.overhead) -> float:
        """The z of the ground at a point, or of the highest top there that is `within` so much above it."""
        tops = (height_at(thing, point, self.z + within) for thing in self.things if thing.solid)
        return max([self.underfoot.height(point), *tops])

    def thing_under(self, point: complex) -> Thing | None:
        """The one with the highest top at a point, if that is off the ground."""
        tops = {thing: height_at(thing, point, self.z + CLEARANCE.overhead) for thing in self.things}
        highest = max((z for thing, z in tops.items() if thing.solid), default=self.z)
        ground = max(self.z, 0) if self.is_open else self.z
        return next((thing for thing, z in tops.items() if z == highest > ground + CLEARANCE.step), None)


def _faces_between(things: Sequence[Thing], low: float, high: float) -> np.ndarray:
    faces = [thing.level_faces for thing in things if thing.bounds[0, 2] <= high and thing.bounds[1, 2] >= low]
    every = np.concatenate([np.zeros((0, 3, 3)), *faces])
    return every[(every[..., 2].max(axis=1) >= low) & (every[..., 2].min(axis=1) <= high)]


def _obstacle(thing: Thing, z: float) -> Obstacle | None:
    """Even a flat patch on the ground is one, if the user has made it a barrier."""
    base, top = thing.bounds[:, 2].tolist()
    low = z + CLEARANCE.step if top > z + CLEARANCE.step or not thing.barrier else z - CLEARANCE.step
    if top <= low or base >= z + CLEARANCE.overhead:
        return None
    outline = footprint(thing.triangles, low, z + CLEARANCE.overhead, np.inf if thing.barrier else CLEARANCE.room)
    return None if outline.is_empty else Obstacle(thing.name, outline, top, base=base, barrier=thing.barrier)


def _drops(things: Sequence[Thing], faces: np.ndarray, low: float, high: float) -> BaseGeometry:
    """Where the level has no ground. At z = 0 that is only where the set has some that is lower."""
    on_the_plane = low <= 0 <= high
    lower = _faces_between(things, -np.inf, low - 1e-6) if on_the_plane else faces[:0]
    if on_the_plane and not len(lower):
        return shapely.Polygon()
    reach = CLEARANCE.gap / 2
    ground = footprint(faces, low, high, 0).buffer(reach, join_style="mitre").buffer(-reach, join_style="mitre")
    if on_the_plane:
        return footprint(lower, float(lower[..., 2].min()) - 1, low, 0).difference(ground)
    return ground.envelope.buffer(_MARGIN, join_style="mitre").difference(ground)
