"""Which way "left", "north", "upstage" and "camera right" are."""

import numpy as np

from ...direction.acts import Way
from ...maths.curves import heading_of
from ..records.orders import Order

# Degrees to the left: of the actor's heading, of south (-Y), of the stage's front, and of the way back to the camera.
_OWN = {"forward": 0, "left": 90, "back": 180, "right": -90}
COMPASS: tuple[Way, ...] = ("south", "southeast", "east", "northeast", "north", "northwest", "west", "southwest")
_STAGE = {"downstage": 0, "stage left": 90, "upstage": 180, "stage right": -90}
_SCREEN = {"camera right": 90, "camera left": -90}


def bearing(way: Way, heading: float) -> float:
    """Of one that does not depend on the camera."""
    return float(heading + np.radians(_OWN[way]) if way in _OWN else np.radians(45 * COMPASS.index(way)))


def heading_for(way: Way, heading: float, order: Order, spot: complex) -> float:
    if way in _OWN or way in COMPASS:
        return bearing(way, heading)
    if way == "centre stage":
        return heading_of(-spot)
    assert order.camera
    if way == "camera":
        return heading_of(order.camera[0].flat - spot)
    return stage_front(order) + np.radians(_STAGE[way]) if way in _STAGE else order.camera[1] + np.radians(_SCREEN[way])


def stage_front(order: Order) -> float:
    """The audience is where the camera is, and a set is square to the world."""
    assert order.camera
    return round(order.camera[1] / (np.pi / 2)) * np.pi / 2
