"""A piece of the set, moved over the floor from where it was built: a door swung, or a chair pulled out."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...maths.curves import on_floor
from ..scenery import Thing


class Pose(NamedTuple):
    """Turned about a pivot, and then shifted."""

    pivot: complex
    shift: complex = 0j
    turn: float = 0.0

    def of(self, points: np.ndarray) -> np.ndarray:
        return (points - self.pivot) * np.exp(1j * self.turn) + self.pivot + self.shift


@lru_cache(maxsize=64)
def posed(thing: Thing, pose: Pose | None) -> Thing:
    """With no pose it has been carried off."""
    if pose is None:
        return replace(thing, name="", solid=False, told="prop", inner=())
    flat = pose.of(on_floor(thing.triangles))
    triangles = np.stack([flat.real, flat.imag, thing.triangles[..., 2]], axis=-1)
    return replace(thing, triangles=triangles, told=thing.kind, inner=thing.names[1:])
