"""The planner as it stood after earlier directions, so that a change is planned only from there on."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..direction.acts import Direction
from ..planning.planner import Planner

_DENSE = 8  # The further back, the fewer are kept: this many for each doubling of the distance.


class Checkpoint(NamedTuple):
    played: int  # directions, less the notes on shots
    number: int
    planner: Planner


def with_checkpoint(earlier: Sequence[Checkpoint], played: int, planner: Planner) -> tuple[Checkpoint, ...]:
    number = earlier[-1].number + 1 if earlier else 0
    kept = (
        each for each in earlier if not each.number or number - each.number < 2 * _DENSE * (each.number & -each.number)
    )
    return (*kept, Checkpoint(played, number, copy(planner)))


def still_good(
    checkpoints: Sequence[Checkpoint], old: Sequence[Direction], new: Sequence[Direction]
) -> tuple[Checkpoint, ...]:
    same = sum(takewhile(bool, map(_is_same, _played(old), _played(new))))
    return tuple(each for each in checkpoints if each.played <= same)


def _played(directions: Sequence[Direction]) -> Iterator[Direction]:
    return (each for each in directions if not each.is_a_note)


def _is_same(one: Direction, other: Direction) -> bool:
    if (one.source, bool(one.written_on)) != (other.source, bool(other.written_on)):
        return False
    if one == other:
        return True
    # A recording is in another folder once it has been packed.
    said, again = (
        vars(each.act) | {"recording": Path(getattr(each.act, "recording", "") or "").name} for each in (one, other)
    )
    return bool(said["recording"]) and (said, one.at, one.link) == (again, other.at, other.link)
