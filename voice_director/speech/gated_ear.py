"""An ear on a live microphone: it can be shut, and it tells the time by the clock on the wall."""

from bisect import bisect_right
from collections import deque
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..base.errors import DirectorError
from .hearing import Ear, Guess, Heard
from .sound.microphone import BLOCK, Block

_PRE_ROLL = 0.3  # Seconds kept from before the key went down,
_TAIL = 0.3  # and from after it came up.
_REMEMBERED = 120.0  # Longer than any phrase with its line.
_WITNESSES = 64  # Later blocks that are asked for the time.


class _Stamp(NamedTuple):
    position: float
    offset: float
    run: int


class _CaptureClock:
    """Turns seconds of sound heard into the moments at which it was captured.

    A block can arrive late but never early, and lost sound only makes later blocks seem later. So the least
    delay among the blocks that follow a sound is the best measure of its own, whatever the driver reports.
    """

    def __init__(self) -> None:
        self._stamps: deque[_Stamp] = deque(maxlen=round(_REMEMBERED / BLOCK))
        self._run = 0

    def note(self, position: float, arrived: float) -> None:
        self._stamps.append(_Stamp(position, arrived - position, self._run))

    def break_run(self) -> None:
        """Silence has been put in that took no time, so later blocks say nothing of earlier ones."""
        self._run += 1

    def start(self, seconds: float) -> float:
        """At a join, a start belongs to the sound after it, and an end to the sound before."""
        return seconds + self._offset(self._blocks_before(seconds + 2 * BLOCK))

    def end(self, seconds: float) -> float:
        return seconds + self._offset(self._blocks_before(seconds) - 1)

    def _blocks_before(self, seconds: float) -> int:
        return bisect_right(self._stamps, seconds, key=lambda stamp: stamp.position)

    def _offset(self, index: int) -> float:
        index = max(0, min(index, len(self._stamps) - 1))
        stamps = list(islice(self._stamps, index, index + _WITNESSES))
        return min(stamp.offset for stamp in stamps if stamp.run == stamps[0].run)


class GatedEar:
    """Adds what it hears to `results`, with times on `time.monotonic`'s clock."""

    def __init__(self, ear: Ear, rate: int, results: deque[Heard | Guess | DirectorError]) -> None:
        self.ear, self._rate, self._results = ear, rate, results
        self._clock = _CaptureClock()
        self._open = True
        self._tail = 0
        self._held: deque[Block] = deque()
        self._lines_missed = 0

    @property
    def speaking_since(self) -> float | None:
        since = self.ear.speaking_since
        return None if since is None else self._clock.start(since)

    def feed(self, block: Block) -> None:
        if self._open:
            self._hear(block)
        elif self._tail:
            self._hear(block)
            self._tail -= 1
            if not self._tail:
                self._end_phrase()
        else:
            self._held.append(block)
            if len(self._held) * BLOCK > _PRE_ROLL:
                unheard = self._held.popleft()
                if self.ear.in_line:  # The wait for a line runs on.
                    self._hear(replace(unheard, samples=np.zeros_like(unheard.samples)))

    def open(self, pre_roll: bool) -> None:
        for block in self._held if pre_roll else ():
            self._hear(block)
        self._held.clear()
        self._open, self._tail = True, 0

    def close(self) -> None:
        if not self._open:
            return
        self._open = False
        # With nobody speaking, a tail could only catch the start of what the gate is meant to keep out.
        if self.ear.speaking_since is None:
            self._end_phrase()
        else:
            self._tail = round(_TAIL / BLOCK)

    def record_line(self) -> None:
        if not self.ear.in_line:
            self._end_phrase()
            self.ear.await_line()

    def end_line(self) -> None:
        if self.ear.in_line:
            self._report(self.ear.finish())
            self._clock.break_run()

    def _end_phrase(self) -> None:
        self._report(self.ear.pause())
        self._clock.break_run()

    def _hear(self, block: Block) -> None:
        heard = self.ear.feed(block.samples, self._rate)
        self._clock.note(self.ear.seconds, block.arrived)
        self._report(heard)

    def _report(self, heard: list[Heard | Guess]) -> None:
        if self.ear.lines_missed > self._lines_missed:
            self._lines_missed = self.ear.lines_missed
            self._results.append(DirectorError('no line was heard; speak it straight after "say"'))
        # A chain goes in whole, so that a poll never finds half of it.
        self._results.extend(
            [
                Guess(*(tuple(map(self._on_the_clock, said)) for said in (one.directions, one.if_pointed)))
                if isinstance(one, Guess)
                else self._on_the_clock(one)
                for one in heard
            ]
        )

    def _on_the_clock(self, heard: Heard) -> Heard:
        end = self._clock.end(heard.end)
        return replace(heard, start=min(self._clock.start(heard.start), end), end=end)
