"""Postures, and the clips that lead from one to another."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

HandShape = Literal["relaxed", "flat", "cupped", "round", "closed", "fist", "pointing"]

STANDING = "standing"
# After a clip's name, these name clips that the library makes from it: its last pose, and itself played backwards.
HELD, REVERSED = " held", " reversed"


@dataclass(frozen=True)
class Posture:
    name: str
    clip: str  # the loop that is played while staying in it
    on: Literal["seat", "bed", "surface", "wall"] | None = None  # what in the set it rests on, if not the ground
    hands: tuple[HandShape, ...] = ()  # the left and the right
    stiff: bool = False  # The trunk is held up by something, so a gesture moves only the head and the arms.

    @property
    def on_seat(self) -> bool:
        return self.on in ("seat", "bed")


@dataclass(frozen=True)
class Change:
    start: Posture
    end: Posture
    clip: str


@dataclass(frozen=True)
class PostureGraph:
    postures: Mapping[str, Posture]
    changes: tuple[Change, ...]

    @cached_property
    def clips(self) -> Collection[str]:
        return {each.clip for each in self.postures.values()} | {each.clip for each in self.changes}

    def way(self, start: Posture, ends: Collection[str]) -> tuple[Change, ...]:
        """The fewest changes to any of `ends`. Every posture leads to and from standing, so there is always a way."""
        ways = deque[tuple[Posture, tuple[Change, ...]]]([(start, ())])
        seen = {start}
        while True:
            here, way = ways.popleft()
            if here.name in ends:
                return way
            for change in self.changes:
                if change.start == here and change.end not in seen:
                    seen.add(change.end)
                    ways.append((change.end, (*way, change)))
