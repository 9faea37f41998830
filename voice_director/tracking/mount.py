"""Where a camera is and how it looks at the floor.

A point of the picture is measured from its middle, right and down, in lengths of its longer side. A point of the room
is right, ahead and up, in metres from the floor under the camera.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

STATURE = 1.7  # metres
FARTHEST = 15.0  # metres, for whatever is on or above the horizon


@dataclass(frozen=True)
class Mount:
    """Angles are degrees. `tilt` is downwards, `view` spans the longer side, and `pan` turns the camera to its left."""

    height: float = 2.0
    tilt: float = 20.0
    view: float = 70.0
    roll: float = 0.0
    pan: float = 0.0

    @property
    def focal(self) -> float:
        return 0.5 / math.tan(math.radians(self.view) / 2)

    @cached_property
    def axes(self) -> np.ndarray:
        """Its right, down and forward, as rows."""
        tilt, roll, pan = np.radians([self.tilt, self.roll, self.pan])
        right = np.array([np.cos(pan), np.sin(pan), 0])
        forward = np.array([-np.sin(pan) * np.cos(tilt), np.cos(pan) * np.cos(tilt), -np.sin(tilt)])
        down = np.cross(forward, right)
        return np.array(
            [right * np.cos(roll) + down * np.sin(roll), down * np.cos(roll) - right * np.sin(roll), forward]
        )

    def rays(self, points: ArrayLike) -> np.ndarray:
        """Each goes one metre along the lens's axis."""
        return np.asarray(points) / self.focal @ self.axes[:2] + self.axes[2]

    def reach(self, points: ArrayLike) -> np.ndarray:
        """How far away the floor is at those points, measured along it."""
        rays = self.rays(points)
        return np.minimum(
            self.height * np.hypot(rays[..., 0], rays[..., 1]) / np.maximum(-rays[..., 2], 1e-6), FARTHEST
        )

    def height_at(self, points: ArrayLike, reach: ArrayLike) -> np.ndarray:
        """Of what shows at those points, if it is that far away."""
        rays = self.rays(points)
        return self.height + np.asarray(reach) * rays[..., 2] / np.hypot(rays[..., 0], rays[..., 1])

    def shown_at(self, places: ArrayLike) -> np.ndarray:
        """Where points of the room come in the picture. Those behind the camera are NaN."""
        seen = (np.asarray(places) - (0, 0, self.height)) @ self.axes.T
        return self.focal * seen[..., :2] / np.where(seen[..., 2:] > 0.05, seen[..., 2:], np.nan)


ON_A_SCREEN = Mount()
LAPTOP = Mount(height=1.0, tilt=0.0)


def in_lengths(pixels: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """Pixels (x, y) of a picture of that shape, as its points."""
    return (np.asarray(pixels, float) - (np.array(shape[1::-1]) - 1) / 2) / max(shape[:2])


def fitted_to(heads: np.ndarray, feet: np.ndarray, guess: Mount) -> Mount:
    """The height and tilt at which people seen whole come nearest to an adult's stature. `guess` settles a tie."""

    def misfit(mount: Mount) -> float:
        errors = mount.height_at(heads, mount.reach(feet)) / STATURE - 1
        unlike = math.log(mount.height / guess.height) ** 2 + ((mount.tilt - guess.tilt) / 25) ** 2
        return float(np.minimum(abs(errors), 0.3).mean()) + 0.02 * unlike

    tried = product(np.arange(0.5, 4.01, 0.05).tolist(), range(-10, 61))
    return min((replace(guess, height=height, tilt=tilt) for height, tilt in tried), key=misfit)
