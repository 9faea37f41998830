"""What a camera has to keep out of and see past, on the storeys where the actors go."""

from collections.abc import Sequence
from functools import lru_cache

import shapely

from ..world.clearance import CLEARANCE
from ..world.openings import gaps_between
from ..world.pieces.prisms import Land, Lid, prisms_of
from ..world.scenery import Obstacle, Thing
from .sightlines import Doorway
from .tuning import ROOMS


@lru_cache(maxsize=8)
def obstacles_among(things: Sequence[Thing], storeys: tuple[float, ...]) -> tuple[Obstacle, ...]:
    """`storeys` are heights, from the lowest up."""
    low, high = storeys[0], storeys[-1] + ROOMS.highest
    near = (each for each in things if each.solid and each.bounds[1, 2] > low - 3 and each.bounds[0, 2] < high)
    found = [each for thing in near for each in prisms_of(thing) if _matters(each, low)]
    return *found, *(doorway for z in storeys for doorway in _doorways(_walls(found, z), z))


def _matters(prism: Obstacle, ground: float) -> bool:
    if isinstance(prism, Lid):
        return prism.base > ground + CLEARANCE.overhead
    if isinstance(prism, Land):  # One that is all overhead is a roof, or the ground over a cellar.
        return prism.base < ground + CLEARANCE.perch
    return prism.height > ground + CLEARANCE.step


def _walls(prisms: Sequence[Obstacle], z: float) -> tuple[shapely.Geometry, ...]:
    tops = {each.name: each.height for each in prisms if not isinstance(each, Lid | Land)}
    cut = (each for each in prisms if each.base < z + 1.4 < each.height and not isinstance(each, Lid | Land))
    return tuple(each.outline for each in cut if tops[each.name] > z + CLEARANCE.overhead)


@lru_cache(maxsize=16)
def _doorways(outlines: tuple[shapely.Geometry, ...], z: float) -> tuple[Doorway, ...]:
    """The narrow gaps between walls."""
    gaps = (gap for gap in gaps_between(outlines, ROOMS.doorway) if gap.area > 0.004)
    return tuple(Doorway("Doorway", gap, z + CLEARANCE.overhead + 0.2, base=z) for gap in gaps)
