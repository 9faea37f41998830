"""The set as plain data: what is in the scene before anyone is directed."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..direction.nouns import kind_named, noun_of
from ..motion.skeleton import Body
from .clearance import CLEARANCE
from .shapes.kinds import Kind, has_a_shape, kind_of, likeness_of, shape_of
from .shapes.surfaces import plan_areas, uprightness
from .shapes.tops import Tops, tops_of

_PLAIN_NOUNS = {"seat": "chair", "bed": "bed", "surface": "table", "door": "door"}

Point = tuple[float, float, float]
Block = tuple[Point, Point]  # a middle, and half sizes


@dataclass(frozen=True)
class Obstacle:
    name: str
    outline: BaseGeometry  # seen from above
    height: float  # the z of its top
    drawn: bool = False  # by a direction, so the stage has to make it
    blocks: tuple[Block, ...] = ()  # what it is built of, if it is placed furniture
    base: float = 0  # the z of its bottom


@dataclass(frozen=True, eq=False)
class Thing:
    """Any part of the set that stays where it is. It can be named, and has surfaces."""

    name: str
    triangles: np.ndarray  # (triangles, 3, 3); an empty is one triangle with no size
    solid: bool = True  # If not, it only has a name: an empty, or what is filed under `Passable`.
    barrier: bool = False  # It is filed under `Obstacles`.
    told: Kind | None = None  # what it is, if that is known and not to be worked out
    origin: Point | None = None  # of its object, which an artist often puts on a door's hinge
    movable: bool = True  # by the take. It is not if the user has keyed it.
    moved_aside: tuple[tuple[int, int], ...] = ()  # the take's frames on which those keys have it out of its place
    inner: tuple[str, ...] = ()  # the names of the objects that it is made of

    @cached_property
    def bounds(self) -> np.ndarray:
        low, high = self._face_bounds
        return np.array([low.min(axis=1), high.max(axis=1)])

    @cached_property
    def size(self) -> Point:
        x, y, z = np.ptp(self.bounds, axis=0).tolist()
        return x, y, z

    @cached_property
    def shape(self) -> str | None:
        return shape_of(self.triangles, self.size, self.tops.areas) if self.solid and has_a_shape(self.size) else None

    @cached_property
    def tops(self) -> Tops:
        return tops_of(self.triangles)

    @cached_property
    def title(self) -> str:
        """Its name; or its only part's, if that says more, as under an importer's empty."""
        return next(
            (name for name in (self.name, *self.inner[-1:] * (len(self.inner) < 4)) if noun_of(name)), self.name
        )

    @cached_property
    def kind(self) -> Kind:
        return self.told or kind_of(self.title, self.size, self.shape)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """All that it answers to: a chair that is called `Cube.004` is a chair all the same."""
        if self.solid and self.kind == "structure" and not noun_of(self.title):
            return self.name, *self.inner, *filter(None, [likeness_of(self.triangles, self.size)])
        is_evident = kind_named(self.title) == self.kind or self.kind not in _PLAIN_NOUNS
        shape = self.shape if kind_named(self.shape or "") == self.kind else None
        return self.name, *self.inner, *([] if is_evident else [shape or _PLAIN_NOUNS[self.kind]])

    @property
    def is_furniture(self) -> bool:
        """Nobody walks onto it, however low it is."""
        return self.kind != "structure"

    @cached_property
    def is_sheet(self) -> bool:
        """Whether, from above, it is mostly a skin with no underside, as terrain is."""
        areas = plan_areas(self.triangles)
        return bool(abs(areas.sum()) > 0.5 * abs(areas).sum())

    @cached_property
    def lowest_level_faces(self) -> tuple[float, float]:
        """The z of the lowest that looks down, and of the lowest that looks up."""
        upright, low = uprightness(self.triangles), self._face_bounds[0][2]
        down, up = (float(low[way * upright > CLEARANCE.upright].min(initial=np.inf)) for way in (-1, 1))
        return down, up

    @cached_property
    def fingerprint(self) -> Hashable:
        """The same for two that stand in the same way in the same place."""
        return hash(self.triangles.tobytes()), self.barrier, self.is_furniture

    def faces_within(self, low: complex, high: complex) -> np.ndarray:
        """Those that reach into a rectangle, seen from above."""
        (x0, y0, _), (x1, y1, _) = self._face_bounds
        return self.triangles[(x1 >= low.real) & (x0 <= high.real) & (y1 >= low.imag) & (y0 <= high.imag)]

    @cached_property
    def _face_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """Each is (3, faces)."""
        a, b, c = self.triangles.transpose(1, 2, 0)
        return np.minimum(np.minimum(a, b, order="C"), c), np.maximum(np.maximum(a, b, order="C"), c)

    def covers(self, point: complex) -> bool:
        """Whether its bounds do, seen from above."""
        (x0, y0, _), (x1, y1, _) = self.bounds.tolist()
        return x0 <= point.real <= x1 and y0 <= point.imag <= y1


@dataclass(frozen=True)
class Prop:
    name: str
    centre: Point  # where it rests at the start
    radius: float
    made: bool = False  # by a direction, so the stage has to make it
    also_called: tuple[str, ...] = field(default=(), repr=False)
    width: float = field(default=0, repr=False)  # between the hands, if it takes both
    facing: float = field(default=0, repr=False)  # the heading of somebody who has its long side before them
    is_declared: bool = field(default=True, repr=False)  # by the user, and not only found to be small


@dataclass(frozen=True)
class Role:
    """An armature that can be directed, and where it stands."""

    body: Body
    x: float = 0
    y: float = 0
    heading: float = 0
    ours: bool = False  # A mannequin, which performs from the start. Others are left alone until directed.
    z: float = 0  # of its feet


@dataclass(frozen=True)
class Scenery:
    fps: float = 24
    aspect: float = 16 / 9
    roles: dict[str, Role] = field(default_factory=dict)  # in the order in which they are cast
    props: tuple[Prop, ...] = ()
    things: tuple[Thing, ...] = ()
    first_frame: int = 1
    mannequins: tuple[str, ...] = ()  # the roles for which the scene's take has made one
    unfit: dict[str, str] = field(default_factory=dict)  # the other armatures, each with why it cannot be directed
