"""A script as a tree of timed items, and how long each lasts. Times are seconds."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...direction.acts import Direction
from ...planning.tuning import TIMING
from ..elements import Element
from ..world import Reactor

ENDLESS = math.inf
Length = float | None  # None is known only once it plays


@dataclass(frozen=True)
class Timing:
    """`start` and `end` are on the parent's clock, or the script's if `absolute`. `cycle` is on the item's own."""

    start: float = 0
    end: float | None = None
    cycle: float | None = None
    loops: float | None = None
    speed: float = 1
    absolute: bool = False


@dataclass(frozen=True, eq=False)
class Curve:
    """An interpolator, in H-Anim's space. Its values are quaternions if it `turns`, and else metres."""

    joint: str
    turns: bool
    keys: np.ndarray  # shares of the node's time, rising
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Keyed:
    actor: str
    name: str
    curves: tuple[Curve, ...]
    seconds: float


@dataclass(frozen=True)
class Told:
    """One chain of directions. `layer` names the gesture or line, if it leaves the body free."""

    actor: str
    directions: tuple[Direction, ...]
    seconds: Length
    layer: str | None = None
    usual: Length = None  # how long it takes, should something else keep the actor busy for longer
    ends_itself: bool = False  # No words stop it, so it is told how long to go on.
    written: bool = False  # It plays a clip of the script's own, which is stopped only by name.


@dataclass(frozen=True)
class Bridge:
    seconds: float


@dataclass(frozen=True, eq=False)
class Plugged:
    start: Callable[[], Reactor]
    seconds: Length = None


@dataclass(frozen=True, eq=False)
class Group:
    children: tuple["Item", ...]
    in_turn: bool = False

    @cached_property
    def seconds(self) -> Length:
        if self.in_turn:
            return self._in_turn()
        lengths = [(child.timing.start, child.length) for child in self.children]
        if any(length is None for _, length in lengths):
            return None
        ending = max((start + length for start, length in lengths if length and length < ENDLESS), default=0)
        if not ending and any(length == ENDLESS for _, length in lengths):
            return ENDLESS
        # What goes on for ever ends with the others, unless they are over before it begins.
        late = (child for child in self.children if child.timing.start >= ending)
        return max([ending, *(child.timing.start + (child.unbounded(once=False) or 0) for child in late)])

    def _in_turn(self) -> Length:
        end = 0.0
        for child in self.children:
            if (length := child.unbounded(once=True)) is None:
                return None
            end = max(end, child.timing.start) + length
        return end


@dataclass(frozen=True, eq=False)
class Item:
    element: Element
    body: Group | Keyed | Told | Bridge | Plugged
    timing: Timing = Timing()

    @property
    def passes(self) -> float:
        return self.timing.loops or (ENDLESS if self.timing.cycle else 1)

    @cached_property
    def period(self) -> Length:
        """Of one pass, on the parent's clock."""
        seconds = self.timing.cycle or self.body.seconds
        if seconds == ENDLESS and self.passes > 1:
            return self._body_unbounded(once=True)
        return seconds and seconds / self.timing.speed

    @cached_property
    def length(self) -> Length:
        """From its own start, on the parent's clock."""
        if self.timing.absolute:
            return None
        if self.timing.end is not None:
            return self.timing.end - self.timing.start
        return ENDLESS if self.passes == ENDLESS else self.period and self.period * self.passes

    def unbounded(self, once: bool) -> Length:
        """Its length where nothing gives it an end. `once` is for a sequence, in which a cycle is not repeated."""
        if self.length != ENDLESS:
            return self.length
        if self.period == ENDLESS:
            return self._body_unbounded(once)
        if once and self.timing.loops is None:
            return self.period
        return math.ceil(TIMING.unended / self.period - 1e-9) * self.period if self.period else TIMING.unended

    def _body_unbounded(self, once: bool) -> float:
        if not isinstance(self.body, Group):
            return TIMING.unended / self.timing.speed
        ends = [child.timing.start + (child.unbounded(once) or 0) for child in self.body.children]
        return max(ends) / self.timing.speed
