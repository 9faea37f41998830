"""How high the ground is, as far as a plan knows."""

import numpy as np
from numpy.typing import ArrayLike

from .plan import Plan


def ground_near(plan: Plan, points: ArrayLike) -> np.ndarray:
    """For each (x, y), the z of the nearest place where anyone stands."""
    points = np.reshape(points, (-1, 2))
    actors = plan.actors.values()
    if not any(actor.elevation.key_values.any() for actor in actors):
        return np.zeros(len(points))
    places = np.vstack([actor.root.key_values[:, :2] for actor in actors])
    heights = np.concatenate([actor.elevation.at(actor.root.key_frames)[:, 0] for actor in actors])
    return heights[np.linalg.norm(points[:, None] - places, axis=2).argmin(axis=1)]
