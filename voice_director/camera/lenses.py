"""Which lens a shot takes. A spread is the tangent of half the vertical view."""

import numpy as np

from ..plan.shot_setup import LONG, Setup

SENSOR = 36.0  # millimetres across the frame's longer side, as on a new Blender camera
WIDEST_LENS = 14.0
LENSES = (135.0, 100.0, 75.0, 60.0, 50.0, 35.0, 35.0, 28.0)  # for each of SIZES
_NEARER = {"shoulder": (75.0, 60.0, 50.0, 35.0), "top": (50.0, 35.0)}  # from the tightest size; the last serves on
_EYES_LENS = 28.0


def spread_of(lens: float | np.ndarray, aspect: float) -> np.ndarray:
    """A lens's spread. The same sum gives a spread's lens."""
    return np.asarray(SENSOR / 2 / max(aspect, 1) / lens)


def lens_for(setup: Setup) -> float:
    if setup.lens or setup.angle == "view":
        return setup.lens or _EYES_LENS
    lenses = _NEARER.get(setup.angle, LENSES)
    # The floor stops a camera going lower, so to look up at a whole figure it must come nearer.
    nearer = 0.7 if setup.height == "low" and setup.size >= LONG - 1 else 1
    # From close above, a wide lens would give a big head on a tiny body.
    further = 1.5 if setup.height == "high" and setup.size < LONG - 1 else 1
    return round(lenses[min(setup.size, len(lenses) - 1)] * nearer * further)
