"""The set as plain data: what is in the scene before anyone is directed."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..motion.skeleton import Body
from .surfaces import level_faces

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
    barrier: bool = True  # The user made it one, by drawing it or by filing it under `Obstacles`.


@dataclass(frozen=True, eq=False)
class Thing:
    """Any part of the set that stays where it is. It can be named, and has surfaces."""

    name: str
    triangles: np.ndarray  # (triangles, 3, 3); an empty is one triangle with no size
    solid: bool = True  # If not, it only has a name: an empty, or what is filed under `Passable`.
    barrier: bool = False  # It is filed under `Obstacles`.

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.array([self.triangles.min(axis=(0, 1)), self.triangles.max(axis=(0, 1))])

    @cached_property
    def level_faces(self) -> np.ndarray:
        return level_faces(self.triangles)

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
