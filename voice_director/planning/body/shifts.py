"""A piece of the set, as an actor moves it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import attrgetter

import numpy as np

from ...plan.plan import PieceMotion
from ...plan.track import Track
from ...world.pieces.poses import Pose
from ..tuning import KEY_TOLERANCE


@dataclass(frozen=True, eq=False)
class Shift:
    """It is part of an actor's timeline, so it is taken back when they are."""

    names: tuple[str, ...]  # of the piece, and of whatever goes with it
    pivot: complex  # the same for every shift of a piece
    start: int
    rows: np.ndarray  # for each frame after that: x and y from where it was built, and the turn

    @property
    def end(self) -> int:
        return self.start + len(self.rows)

    @property
    def pose(self) -> Pose:
        x, y, turn = self.rows[-1].tolist()
        return Pose(self.pivot, complex(x, y), turn)


def by_piece(each_actors: Iterable[tuple[Shift, ...]]) -> dict[str, tuple[Shift, ...]]:
    found: dict[str, tuple[Shift, ...]] = {}
    for shift in sorted(chain(*each_actors), key=attrgetter("start")):
        found[shift.names[0]] = (*found.get(shift.names[0], ()), shift)
    return found


def last_poses(pieces: dict[str, tuple[Shift, ...]]) -> dict[str, Pose]:
    return {name: shifts[-1].pose for shifts in pieces.values() for name in shifts[-1].names}


@lru_cache(maxsize=64)
def motion_of(shifts: tuple[Shift, ...]) -> PieceMotion:
    track = Track.starting([0, 0, 0])
    for shift in shifts:
        track = track.until(shift.start).extended(shift.rows, KEY_TOLERANCE.piece)
    return PieceMotion(shifts[0].names, shifts[0].pivot, track)
