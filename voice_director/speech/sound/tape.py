"""The last stretch of a stream, addressed by seconds from its start."""

import numpy as np

from .audio import Samples


class Tape:
    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._sound: Samples = np.zeros(0, np.float32)
        self._dropped = 0

    @property
    def seconds(self) -> float:
        return (self._dropped + len(self._sound)) / self.rate

    def add(self, samples: Samples) -> None:
        self._sound = np.concatenate([self._sound, samples])

    def forget_before(self, seconds: float) -> None:
        spare = max(0, int(seconds * self.rate) - self._dropped)
        self._sound, self._dropped = self._sound[spare:], self._dropped + spare

    def between(self, start: float, end: float) -> Samples:
        first, last = (max(0, round(seconds * self.rate) - self._dropped) for seconds in (start, end))
        return self._sound[first:last]
