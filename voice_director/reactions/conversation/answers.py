"""Stands in for the person at the microphone, on the command line.

    answers = written_answers(path)                               # a text file
    answers = recorded_answers(path, grammar, open_engine)        # open_engine(grammar) -> speech Engine
    troupe.start(Answered(reactor, answers, report=print))

`Answered` is the reactor with its questions answered, so the driver only steps it. Once the answers run out, and with
none at all, there is silence. Afterwards, `.unused` is how many were never asked for.
"""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...base import limits
from ...base.typed_text import lines_of, plain, read_limited
from ...direction.acts import Called
from ...direction.calls import Call
from ...language.grammar.grammar import Grammar
from ..world import Cue, Reactor, Remark, World

if TYPE_CHECKING:
    from ...speech.engines.engine import Engine
    from ...speech.sound.audio import Samples

_SILENCE = re.compile(r"[-.…]+|[(\[<]\s*(silence|silent|no ?input|nothing|pause)\s*/?[)\]>]|silence\.?", re.IGNORECASE)
_THINKING = 0.4  # seconds between a question and its answer
_A_WORD = 0.3
_SAME_ANSWER = 0.8  # In a recording, a shorter pause than this is a hesitation,
_NO_ANSWER = 6.0  # and a longer one than this is a silence.
_MARGIN = 0.3


@dataclass(frozen=True)
class Answer:
    """`heard` is given what the question listens for. Silence has none."""

    heard: Callable[[Sequence[Call]], Remark] | None = None
    seconds: float = 0


def written_answers(path: Path) -> list[Answer]:
    """One a line. `(silence)` or `-` is none; blank lines and those that start with # are passed over."""

    def answer(text: str) -> Answer:
        if _SILENCE.fullmatch(text):
            return Answer()
        return Answer(lambda _: Remark(text), _A_WORD * min(len(text.split()), 20))

    lines = (plain(line).strip() for line in lines_of(read_limited(path, limits.SETTINGS_BYTES)))
    return [answer(line) for line in lines if line and not line.startswith("#")]


def recorded_answers(path: Path, grammar: Grammar, open_engine: Callable[[Grammar], "Engine"]) -> list[Answer]:
    """One an utterance, which is heard only when its question is known."""
    import numpy as np

    from ...speech.hearing import Ear, Heard
    from ...speech.pauses import PauseFinder
    from ...speech.sound.audio import RATE, mono, read_blocks, resampled

    def heard(samples: "Samples", calls: Sequence[Call]) -> Remark:
        only = grammar.only(calls)
        ear = Ear(open_engine(only), only)
        for each in ear.feed(samples, RATE) + ear.finish():
            if isinstance(each, Heard) and isinstance(each.act, Called):
                return Remark(each.text, each.act.name)
        return Remark("")

    blocks = [resampled(mono(block), rate) for block, rate in read_blocks(path)]
    sound, pauses = np.concatenate([*blocks, np.zeros(RATE, np.float32)]), PauseFinder()
    spans: list[tuple[float, float]] = []
    for utterance in (each for each in pauses.feed(sound) + pauses.finish() if each.over):
        goes_on = spans and utterance.start - spans[-1][1] < _SAME_ANSWER
        spans.append((spans.pop()[0] if goes_on else utterance.start, utterance.end))
    answers, quiet_since = [], 0.0
    for start, end in spans:
        answers += [Answer()] * (start - quiet_since > _NO_ANSWER)
        samples = sound[round(max(0, start - _MARGIN) * RATE) : round((end + _MARGIN) * RATE)]
        answers.append(Answer(partial(heard, samples), end - start))
        quiet_since = end
    return answers


class Answered:
    """A reactor whose every question takes the next answer. `report` is told of each, as a line to print."""

    def __init__(self, reactor: Reactor, answers: Sequence[Answer], report: Callable[[str], object] = len) -> None:
        self.name, self.actor, self.clips, self.lines = reactor.name, reactor.actor, reactor.clips, reactor.lines
        self._reactor, self._answers, self._report = reactor, deque(answers), report
        self._turn: tuple[Answer, float] | None = None  # with when it will have been said

    @property
    def calls(self) -> tuple[Call, ...]:
        return self._reactor.calls

    @property
    def asks(self) -> bool:
        return self._reactor.asks

    @property
    def done(self) -> bool:
        return self._reactor.done

    @property
    def unused(self) -> int:
        return len(self._answers)

    def step(self, world: World) -> Sequence[Cue]:
        if not self.asks:
            self._turn = None
        elif not self._turn and all(each.speaks_until <= world.seconds for each in world.actors.values()):
            answer = self._answers.popleft() if self._answers else Answer()
            self._turn = answer, world.seconds + _THINKING + answer.seconds
            if not answer.heard:
                self._report("Answer: (silence)")
        elif self._turn and (heard := self._turn[0].heard):
            if world.seconds < self._turn[1]:
                return self._reactor.step(replace(world, hearing=True))
            remark, self._turn = heard(self.calls), None
            self._report(f"Answer: {remark.text or '(not understood)'}")
            world = replace(world, said=(*world.said, remark))
        return self._reactor.step(world)
