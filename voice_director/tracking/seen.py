"""All that leaves the tracker: who stands where. No picture does."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture


class Seen(NamedTuple):
    """`right` and `ahead` are the camera's, in metres from the floor under it. A number is never used twice."""

    number: int
    right: float
    ahead: float
    box: Box = (0, 0, 0, 0)


@dataclass(frozen=True)
class Sightings:
    """Of a whole film."""

    times: tuple[float, ...]
    people: tuple[tuple[Seen, ...], ...]
    seconds: float

    def at(self, seconds: float) -> tuple[Seen, ...]:
        index = bisect_right(self.times, seconds + 1e-6) - 1
        return self.people[index] if index >= 0 and seconds <= self.seconds else ()
