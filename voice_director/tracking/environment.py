"""A picture as what lies in every direction, for armour to reflect.

The result is a panorama in the camera's own room: the middle column is straight ahead, and the top row straight up.
"""

from functools import lru_cache

import cv2
import numpy as np

from .mount import Mount

SIZE = 512, 256
_SPREAD = 1.5  # A plain lens's picture reaches a quarter turn over this, each way.


def environment_of(picture: np.ndarray, mount: Mount, in_mirror: bool) -> np.ndarray:
    """RGB. A convex mirror fills the picture's shorter side, and faces the room with the camera in front of it."""
    across, down, sharp = _looking_up(picture.shape[:2], mount, in_mirror)
    panorama = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    soft = cv2.resize(cv2.blur(cv2.resize(panorama, (64, 32), interpolation=cv2.INTER_AREA), (5, 3)), SIZE)
    return cv2.cvtColor(cv2.blendLinear(panorama, soft, sharp, 1 - sharp), cv2.COLOR_BGR2RGB)


@lru_cache(maxsize=2)
def _looking_up(shape: tuple[int, int], mount: Mount, in_mirror: bool) -> tuple[np.ndarray, ...]:
    """For each direction, the pixel that shows it, and how far that is seen and not made up."""
    turn, rise = np.meshgrid((np.arange(SIZE[0]) + 0.5) / SIZE[0] - 0.5, 0.5 - (np.arange(SIZE[1]) + 0.5) / SIZE[1])
    turn, rise = 2 * np.pi * turn, np.pi * rise
    right, ahead, up = np.sin(turn) * np.cos(rise), np.cos(turn) * np.cos(rise), np.sin(rise)
    if in_mirror:
        # The mirror faces half-way between the camera and what it shows. The camera looks back, so its right is left.
        radius = min(shape) / 2 / np.sqrt(2 + 2 * ahead + 1e-9)
        x, y, sharp = -right * radius, -up * radius, np.clip((ahead + 0.9) * 5, 0, 1)
    else:
        # A plain lens sees too little of the room, so its picture is stretched over the front, and repeated behind.
        x = np.arcsin(right) / (np.pi / 2) * shape[1] / 2 * _SPREAD
        y = -np.degrees(rise) / 90 * shape[0] / 2 * _SPREAD - np.tan(np.radians(mount.tilt)) * shape[0] / 4
        beyond = np.maximum(abs(x) / (shape[1] / 2), abs(y) / (shape[0] / 2))
        sharp = np.clip((1.1 - beyond) * 5, 0, 1) * np.clip(ahead * 3 + 0.5, 0, 1)
    return tuple(each.astype(np.float32) for each in (x + shape[1] / 2, y + shape[0] / 2, sharp))
