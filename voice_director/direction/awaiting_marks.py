"""Speak and point: phrases wait here, in order, until they have the marks that they need."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from .acts import Control, Direction, DrawBox, Mark

BEFORE = 3.0  # seconds before a phrase in which a click still belongs to it
AFTER = 1.2  # how long a click is waited for, before the pointer itself is taken as "here"
PATIENCE = 12.0  # how long a spoken phrase waits when nothing is being pointed at
_CALLED_OFF_BY = (Control("box finished"), Control("undo"), Control("cut"))


@dataclass(frozen=True)
class Request:
    """A direction that lacks `wanted` marks. One from a button has no `end`: it waits for a click for ever."""

    direction: Direction
    wanted: int
    start: float
    end: float | None = None


class Pointing:
    """Moments are seconds on any one steady clock."""

    def __init__(self, rested: Callable[[float], Mark | None]) -> None:
        self._rested = rested
        self._gestures: list[tuple[float, tuple[Mark, ...]]] = []
        self.requests: deque[Request] = deque()
        self.drawing = False  # After "draw box", each drag is another box until something else is said.

    def ask(self, request: Request) -> bool:
        """Returns False if the request only called off the one that was waiting."""
        waiting = self.requests[0] if self.requests else None
        self.drawing = isinstance(request.direction.act, DrawBox)
        if waiting and request.direction.act in _CALLED_OFF_BY and not self._claimed(waiting):
            self.requests.clear()
            return False
        if waiting and waiting.end is None:
            self.requests.clear()
        self.requests.append(request)
        return True

    def point(self, moment: float, marks: tuple[Mark, ...]) -> None:
        """A click has one mark, and a drag two."""
        self._gestures = [*self._gestures[-15:], (moment, marks)]

    def box_drawn(self, marks: tuple[Mark, ...]) -> Direction | None:
        return Direction(DrawBox(), marks) if self.drawing and not self.requests and len(marks) == 2 else None

    def clicks(self, since: float) -> list[Mark]:
        return [marks[0] for moment, marks in self._gestures if moment >= since and len(marks) == 1]

    @property
    def click_moments(self) -> list[float]:
        """Of those that no phrase has taken."""
        return [moment for moment, marks in self._gestures if len(marks) == 1]

    def cancel(self) -> None:
        self.requests.clear()
        self._gestures, self.drawing = [], False

    def next_ready(self, now: float) -> Direction | None:
        """The first request once it is whole. If it has waited in vain, it comes out with no marks."""
        if not self.requests:
            return None
        request = self.requests[0]
        marks: tuple[Mark, ...] | None = request.direction.marks
        if claimed := self._claimed(request):
            marks = tuple(mark for index in claimed for mark in self._gestures[index][1])
            del self._gestures[: claimed[-1] + 1]
        elif request.wanted:
            if request.end is None or now < request.end + AFTER:
                return None
            rested = self._rested(request.end) if request.wanted == 1 else None
            if not rested and now < request.end + PATIENCE:
                return None
            marks = (rested,) if rested else ()
        self.requests.popleft()
        return replace(request.direction, marks=marks or ())

    def _claimed(self, request: Request) -> list[int]:
        """Of the gestures that could be meant, the last, leaving one for each "here" that follows."""
        since = request.start - (0 if request.end is None else BEFORE)
        recent = [(index, len(marks)) for index, (moment, marks) in enumerate(self._gestures) if moment >= since]
        drags, clicks = ([index for index, count in recent if count == size] for size in (2, 1))
        if request.wanted == 2:
            later = sum(each.wanted == 2 for each in self.requests) - 1
            return [drags[max(len(drags) - 1 - later, 0)]] if drags else clicks[-2:] if len(clicks) > 1 else []
        later = sum(each.wanted == 1 for each in self.requests) - 1
        if not request.wanted or not clicks:
            return []
        # A click that came well after this phrase belongs to the next.
        timely = [index for index in clicks if request.end is None or self._gestures[index][0] <= request.end + AFTER]
        return [clicks[min(max(len(clicks) - 1 - later, 0), max(len(timely) - 1, 0))]]
