"""Flat drawings on the floor. They are props that nobody handles, and that appear and are rubbed out on cue."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ..maths.curves import ease
from ..world.scenery import Prop
from .track import Track

# What can be drawn, and how far it reaches from its middle along each axis, in metres.
DRAWINGS = {"chalk grid": 1.5, "chalk cross": 0.3, "chalk nought": 0.34, "chalk spot": 0.15}
GRID = "chalk grid"
DRAWING_SECONDS = 0.25


@dataclass(frozen=True, kw_only=True)
class Drawing(Prop):
    """`size` is 0 while it is not there, and 1 while it is. It is no part of what the mesh is made from."""

    kind: str
    size: Track = field(repr=False, compare=False)

    def is_within(self, grid: "Drawing") -> bool:
        return max(abs(self.centre[axis] - grid.centre[axis]) for axis in (0, 1)) < grid.radius

    def resized(self, size: int, frame: int, frames: int) -> "Drawing":
        before = self.size.until(frame)
        sizes = before.final + (size - before.final) * ease(np.arange(1, frames + 1) / frames)[:, None]
        return replace(self, size=before.extended(sizes, 0.02))


def drawings_among(props: Iterable[Prop]) -> tuple[Drawing, ...]:
    return tuple(prop for prop in props if isinstance(prop, Drawing))
