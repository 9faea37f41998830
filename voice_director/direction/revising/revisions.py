"""Changes to earlier directions, and locks, so that "undo" takes back the note and not the take's last direction."""

from collections.abc import Sequence
from typing import NamedTuple

from ...base.sequences import shared_start
from ..acts import Direction
from .changes import Changes
from .identity import keys_of

_REMEMBERED = 100


class Relock(NamedTuple):
    shots: Sequence[str]
    is_locked: bool


class Revisions:
    def __init__(self) -> None:
        self._made: list[tuple[Sequence[Direction] | Relock, Sequence[Direction]]] = []

    def add(self, before: Sequence[Direction] | Relock, after: Sequence[Direction]) -> None:
        self._made = [*self._made[1 - _REMEMBERED :], (before, after)]

    def taking_back(self, now: Sequence[Direction]) -> Changes | Relock | None:
        """Forgets the last, if the take is as that left it."""
        if not (self._made and now and _gist(self._made[-1][1]) == (said := _gist(now))):
            return None
        if isinstance(before := self._made.pop()[0], Relock):
            return before
        was = _gist(before)
        first = min(shared_start(was, said), len(now) - 1)
        kept = min(shared_start(was[first:][::-1], said[first:][::-1]), len(now) - first - 1)
        return {**dict.fromkeys(range(first, len(now) - kept), ()), first: before[first : len(before) - kept]}


def _gist(directions: Sequence[Direction]) -> list[object]:
    """Wherever their recordings are."""
    return [(key, each.at, each.link, each.hung) for key, each in zip(keys_of(directions), directions, strict=True)]
