"""What one actor has played, kept so that asking about the present does not mean reading the whole past."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ...direction.acts import Control, Mood
from ...plan.plan import Beat, Line
from ..body.player import FOREVER
from .orders import Played


class _Entry(NamedTuple):
    """The last four fields sum up this entry and all before it."""

    played: Played | None = None
    beat: tuple[int, Beat] | None = None  # its order's serial, and that order as played so far
    reach: int = -1  # the last frame that anything bears on
    end: int = 0
    serial: int = -1
    mood: str | None = None


@dataclass(frozen=True, eq=False)
class History:
    """In the order of planning, which is only roughly that of time."""

    actor: str
    _played: tuple[Played, ...] = ()
    _entries: tuple[_Entry, ...] = (_Entry(),)  # a blank, and then one for each

    def __iter__(self) -> Iterator[Played]:
        return iter(self._played)

    def __reversed__(self) -> Iterator[Played]:
        return reversed(self._played)

    def __len__(self) -> int:
        return len(self._played)

    def __getitem__(self, index: int) -> Played:
        return self._played[index]

    @property
    def end(self) -> int:
        return self._entries[-1].end

    @property
    def mood(self) -> str | None:
        return self._entries[-1].mood

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return tuple(filter(None, map(attrgetter("line"), self._played)))

    @cached_property
    def beats(self) -> tuple[Beat, ...]:
        return tuple(dict(filter(None, map(attrgetter("beat"), self._entries))).values())

    @cached_property
    def away(self) -> tuple[tuple[int, int, int], ...]:
        """For each exit: when they are let go, when they are wanted again, and by when the camera has them."""
        found = []
        for played, following in pairwise([*(each for each in self._played if not each.overlay), None]):
            if played and played.order.effect == "exits" and played.moment < played.end:
                if following is None or following.order.effect == "enters":
                    found.append((played.moment, *[following.moment if following else FOREVER] * 2))
                else:
                    found.append((played.moment, following.start, following.start + played.end - played.moment))
        return tuple((left, back, caught) for left, back, caught in found)

    def since(self, frame: int) -> tuple[Played, ...]:
        """All that is still open, or not over before that frame. A few that are over may be among them."""
        return self._played[self._first_since(frame) :]

    def last_of(self, serial: int) -> Played | None:
        return next((entry.played for entry in self._back_to(serial)), None)

    def added(self, played: Played) -> "History":
        before, order = self._entries[-1], played.order
        reach = FOREVER if played.open else max(played.start, played.action, played.end)
        entry = _Entry(
            played,
            self._beat(played),
            max(before.reach, reach, played.layer.start if played.layer else 0),
            max(before.end, played.end),
            max(before.serial, order.serial),
            order.act.manner if isinstance(order.act, Mood) else before.mood,
        )
        return History(self.actor, (*self._played, played), (*self._entries, entry))

    def revised(self, change: Callable[[Played], Played | None], since: int = 0) -> "History":
        """`change` gives what takes the place of each, if anything does."""
        first = self._first_since(since)
        changed = [change(played) for played in self._played[first:]]
        same = next((i for i, played in enumerate(changed) if played is not self._played[first + i]), None)
        if same is None:
            return self
        history = History(self.actor, self._played[: first + same], self._entries[: first + same + 1])
        for played in filter(None, changed[same:]):
            history = history.added(played)
        return history

    def same_until(self, other: "History") -> int:
        """The first frame on which anything begins that the two do not share."""
        shared = min(len(self), len(other))
        while shared and self._entries[shared] is not other._entries[shared]:
            shared -= 1
        unshared = self._played[shared:] + other._played[shared:]
        return min((min(p.start, p.action, p.layer.start if p.layer else FOREVER) for p in unshared), default=FOREVER)

    def _first_since(self, frame: int) -> int:
        return bisect_left(self._entries, frame, 1, key=attrgetter("reach")) - 1

    def _back_to(self, serial: int) -> Iterator[_Entry]:
        """That order's entries, latest first."""
        for entry in reversed(self._entries):
            if entry.serial < serial:
                return
            if entry.played and entry.played.order.serial == serial:
                yield entry

    def _beat(self, played: Played) -> tuple[int, Beat] | None:
        """An order that was taken up again is still one beat."""
        serial, direction = played.order.serial, played.order.direction
        if earlier := next((entry.beat[1] for entry in self._back_to(serial) if entry.beat), None):
            was_seen = earlier.moment < earlier.end and played.acts is None
            return serial, replace(earlier, end=played.end, moment=earlier.moment if was_seen else played.moment)
        if played.enlisted or isinstance(direction.act, Control):
            return None
        return serial, Beat(self.actor, direction, played.start, played.end, played.moment, serial)
