"""The keystroke-level model of Card, Moran and Newell: a practised user, who makes no mistakes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

SECONDS = {
    "M": 1.35,  # thinking of what comes next
    "P": 1.1,  # pointing
    "B": 0.1,  # pressing or releasing a mouse button
    "W": 0.1,  # a notch of the wheel, which the model lacks: taken to be a B
    "K": 0.2,  # a key
    "H": 0.4,  # moving the hand between mouse and keyboard
}
CLICK, DRAG = "PBB", "PBPB"


@dataclass(frozen=True)
class Cost:
    """Of one step."""

    operators: str  # a letter each, in the order that they were made
    speaking: float = 0  # measured, from the start of the speech until it took effect

    @property
    def seconds(self) -> float:
        return sum(SECONDS[letter] for letter in self.operators) + self.speaking


def typing(keys: int) -> str:
    """The hand comes from the mouse, and goes back to it."""
    return "H" + "K" * keys + "H"


def cumulative(costs: Iterable[Cost]) -> list[float]:
    return list(accumulate(cost.seconds for cost in costs))


def tally(costs: Iterable[Cost]) -> str:
    counts = Counter("".join(cost.operators for cost in costs))
    return " ".join(f"{counts[letter]}{letter}" for letter in SECONDS if counts[letter])
