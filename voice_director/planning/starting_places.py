"""Where actors stand when the take begins."""

from collections.abc import Sequence

import numpy as np

from ..base.errors import DirectorError
from ..direction.acts import Mark
from ..world.clearance import CLEARANCE
from ..world.ground import Ground
from ..world.level import Level
from ..world.place import Place
from .tuning import SPACING

_IN_A_ROW = SPACING.unplaced * np.arange(200)
_IN_RINGS = np.outer(_IN_A_ROW[1:4], np.exp(2j * np.pi * np.arange(12) / 12)).ravel()


def placed_at(ground: Ground, name: str, mark: Mark) -> tuple[Place, str | None]:
    """Also gives a note, if that is inside a piece of the set and they have to stand beside it."""
    place = ground.standing(mark)
    level, said = Level(ground, place), f"({place.x:g}, {place.y:g})"
    if (obstacle := level.in_the_way(place.flat)) is None:
        return place, None
    if obstacle.barrier:
        raise DirectorError(f"{name} cannot be placed at {said}: it is inside {obstacle.name}")
    return level.place(
        level.nearest_standing(place.flat)
    ), f"{said} is inside {obstacle.name}, so {name} stands beside it."


def vacant_place(ground: Ground, taken: Sequence[Place]) -> Place:
    """In a row from the origin; or, where that is cut off from whoever came first, round them."""
    in_the_row = (ground.standing((x, 0)) for x in _IN_A_ROW[:4].tolist())
    level = Level(ground, taken[0] if taken else min(in_the_row, key=lambda place: round(place.z, 1)))

    def is_vacant(spot: complex) -> bool:
        return all(abs(spot - each.flat) > 1 for each in taken) and level.is_clear(spot)

    def joins(spot: complex) -> bool:
        way = level.route(taken[0], spot)
        return way is not None and abs(np.diff([taken[0].flat, *way])).sum() < 2 * abs(spot - taken[0].flat) + 3

    spot = next((x for x in map(complex, _IN_A_ROW[: None if ground.is_bare else 20]) if is_vacant(x)), None)
    if taken and (spot is None or (level.things and not joins(spot))):
        spot = next((each for each in taken[0].flat + _IN_RINGS if is_vacant(each) and joins(each)), spot)
    return level.place(complex(level.nearest_standing(0j, CLEARANCE.tight) if spot is None else spot))
