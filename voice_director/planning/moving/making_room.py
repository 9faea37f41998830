"""Stepping aside from whatever a clip would sweep through."""

from functools import lru_cache
from itertools import product

import numpy as np
import shapely

from ...maths.curves import on_floor, placed
from ...motion.clip import Clip
from ..body.timeline import Timeline
from ..tuning import SPACING
from .locomotion import shuffled
from .space import Space

_TURNS = np.radians([0, 90, -90, 45, -45, 180]).tolist()
_SHIFTS = (0, *np.outer([0.15, 0.3, 0.5, 0.75, 1.0], np.exp(2j * np.pi * np.arange(8) / 8)).ravel())


def with_room_for(body: Timeline, space: Space, clip: Clip, may_turn: bool = False) -> Timeline:
    """Halted, and moved as little as need be. They turn only where no step aside will do."""
    body = body.halted()
    floor = (space := space.at(body.place)).level
    others = space.standing_about(body, body.now + body.frames(clip.duration))
    for turn, shift in product(_TURNS if may_turn else [0], _SHIFTS):
        spot, swept = complex(body.spot + shift), _swept(clip) * np.exp(1j * (body.heading + turn))
        if floor.crowded(spot + swept, SPACING.swept_from_set, steps=False).any():
            continue
        if (abs(spot + swept[:, None] - others) < SPACING.swept_from_actor).any():
            continue
        if not (shift or turn):
            return body
        if not floor.crowded(body.spot + shift * np.linspace(0.3, 1, 4), 0.25).any():
            return shuffled(body, spot, body.heading + turn)
    return body


@lru_cache(maxsize=128)
def _swept(clip: Clip) -> np.ndarray:
    """Points round and within all that the joints pass over, from the root at the start."""
    places = placed(clip.body.pose(clip.hips, clip.rotations)[0], clip.root[:, None])
    hull = shapely.multipoints(places[..., :2].reshape(-1, 2)).convex_hull
    rim = on_floor(shapely.get_coordinates(hull.segmentize(0.1)))
    return np.concatenate([rim, rim / 2])
