"""How high the ground is, as far as a plan knows."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..world.clearance import CLEARANCE
from .plan import Performance, Plan


def ground_near(plan: Plan, points: ArrayLike) -> np.ndarray:
    """For each (x, y), the z of the nearest place where anyone stands."""
    points = np.reshape(points, (-1, 2))
    actors = plan.actors.values()
    if not any(actor.elevation.key_values.any() for actor in actors):
        return np.zeros(len(points))
    places = np.vstack([actor.root.key_values[:, :2] for actor in actors])
    heights = np.concatenate([actor.elevation.at(actor.root.key_frames)[:, 0] for actor in actors])
    return heights[np.linalg.norm(points[:, None] - places, axis=2).argmin(axis=1)]


def storeys_of(actors: Iterable[Performance]) -> tuple[float, ...]:
    """The heights at which they stay, a storey or more apart, from the lowest up."""
    levels = []
    for track in (actor.elevation for actor in actors):
        z = track.key_values[:, 0]
        levels += [z[0], track.final[0], *z[1:][(abs(np.diff(z)) < 0.02) & (np.diff(track.key_frames) > 12)]]
    storeys: list[float] = []
    for level in sorted({round(float(level), 1) + 0.0 for level in levels}):
        if not storeys or level > storeys[-1] + CLEARANCE.overhead:
            storeys.append(level)
    return tuple(storeys) or (0.0,)
