"""Sound to directions, as a stream: files and microphones take the same path."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..direction.acts import Control, Say
from ..language.grammar.grammar import Grammar
from .clicks import read_clicks
from .engines.engine import Engine
from .heard import GUESS_STANDS, Guess, Heard
from .pauses import PauseFinder, Utterance
from .phrasing import LEAD, Phrasing
from .sound.audio import RATE, Samples, mono, read_blocks, resampled
from .sound.tape import Tape

__all__ = ["GUESS_STANDS", "Ear", "Guess", "Heard", "hear_file"]

_LINE_PAUSE = 0.85  # Seconds of quiet that end a line. A comma or a semicolon is shorter.
_LINE_WAIT = 3.0  # How long after "say" its line may start.
_BUTTON_WAIT = 6.0  # The same after a button, when the speaker has yet to draw breath.
_LONGEST_LINE = 60.0
_SHORTEST_LINE = 0.25  # Less than this after "say" is only that word dying away.
_LINE_MARGIN = 0.12
_FADE = 0.005
_SLICE = 0.03  # Seconds. Shorter than the detector's step, so that a lull is dealt with before any more is heard.
_SLEEP, _WAKE, _YES = Control("stop listening"), Control("start listening"), Control("yes")


@dataclass
class _Line:
    """A "say" whose line is awaited or under way. `parts` are the stretches of speech in it."""

    cue: Heard
    parts: list[Utterance]
    wait: float = _LINE_WAIT
    doubtful: bool = False
    earlier: tuple[Heard, ...] = ()  # The rest of a doubtful phrase, which is offered with the line.

    @property
    def deadline(self) -> float:
        """Speech that starts after this is no part of the line."""
        if not self.parts:
            return self.cue.end + self.wait
        return min(self.parts[-1].end + _LINE_PAUSE, self.cue.end + _LONGEST_LINE)


class Ear:
    """Hears one stream, in blocks of any size. It keeps only the sound of the phrase or line under way.

    While `asleep` it hears nothing but "start listening". `guess` is what "yes" would accept.
    """

    def __init__(self, engine: Engine, grammar: Grammar, clicks: Sequence[float] = ()) -> None:
        """`clicks` are the moments of a recording's, which may settle a guess."""
        self._clicks = clicks
        self._phrasing = Phrasing(engine, grammar)
        self._pauses = PauseFinder()
        self._tape = Tape(RATE)
        self._line: _Line | None = None
        self.lines_missed = 0
        self.asleep = False
        self.guess: tuple[Heard, ...] = ()
        self._offered = 0.0

    @property
    def seconds(self) -> float:
        """How much sound has been heard, with the silence that `pause` adds."""
        return self._tape.seconds

    @property
    def speaking_since(self) -> float | None:
        """When the phrase under way began, which lasts through a hesitation."""
        return self._phrasing.begun[0].start if self._phrasing.begun else self._pauses.speaking_since

    @property
    def in_line(self) -> bool:
        """Whether a line is awaited or under way."""
        return self._line is not None

    def retune(self, engine: Engine, grammar: Grammar) -> None:
        self._phrasing = Phrasing(engine, grammar)

    def await_line(self) -> None:
        """As if "say" had just been heard."""
        self._line = _Line(Heard(Say(""), "", 0, "", self.seconds, self.seconds), [], _BUTTON_WAIT)

    def feed(self, samples: Samples, rate: int) -> list[Heard | Guess]:
        """Takes floats in -1..1, mono or frames by channels, and returns the directions that they complete."""
        if not self.seconds:
            import soxr

            self._tape, self._resampler = Tape(rate), soxr.ResampleStream(rate, RATE, 1, quality="LQ")
        if rate != self._tape.rate:
            raise ValueError("a stream keeps one rate; use a new Ear for another")
        samples, step = mono(samples), round(_SLICE * rate)
        return [heard for at in range(0, len(samples), step) for heard in self._advance(samples[at : at + step])]

    def finish(self) -> list[Heard | Guess]:
        """Ends whatever is being said, as a long pause would."""
        return self.pause() + self._close_line()

    def pause(self) -> list[Heard | Guess]:
        """Ends the phrase or line under way. A line that has not begun is still awaited."""
        if not self.seconds:
            return []
        # Silence pushes out what the resampler and the detector still hold, and parts this phrase from the next.
        heard = self.feed(np.zeros(round(LEAD * self._tape.rate), np.float32), self._tape.rate)
        for utterance in self._pauses.finish():
            heard += self._hear(utterance)
        heard += self._heeded(self._phrasing.give_up())
        return heard + self._close_line() if self._line and self._line.parts else heard

    def _advance(self, samples: Samples) -> list[Heard | Guess]:
        self._tape.add(samples)
        utterances = self._pauses.feed(self._resampler.resample_chunk(np.ascontiguousarray(samples)))
        heard = [one for utterance in utterances for one in self._hear(utterance)]
        since = self._pauses.speaking_since
        unheard = self._pauses.now if since is None else since
        if self._line and unheard > self._line.deadline:
            heard += self._close_line()
        if self._phrasing.begun and unheard > self._phrasing.deadline:
            heard += self._heeded(self._phrasing.give_up())
        self._tape.forget_before((self._line.cue.end if self._line else self._phrasing.needed_since(unheard)) - LEAD)
        return heard

    def _hear(self, utterance: Utterance) -> list[Heard | Guess]:
        if self._line and utterance.start <= self._line.deadline:
            self._line.parts += [utterance] if utterance.over else []
            return []
        before = self._close_line()
        if not utterance.over:
            if early := self._phrasing.at_lull(utterance, self._tape):
                self._pauses.finish()
            return before + self._heeded([*early])
        heard = self._heeded(self._phrasing.at_pause(utterance, self._tape))
        # A doubtful "say" opens a line too, or the line would be taken for a direction. It is then only offered.
        last = heard[-1] if heard else Guess()
        said = last.directions if isinstance(last, Guess) else (last,)
        if said and isinstance((cue := said[-1]).act, Say):
            same_breath = utterance.end - cue.end >= _SHORTEST_LINE
            parts = [Utterance(cue.end, utterance.end)] if same_breath else []
            self._line, self.guess = _Line(cue, parts, doubtful=isinstance(last, Guess), earlier=said[:-1]), ()
            heard.pop()
        return before + heard

    def _heeded(self, results: list[Heard | Guess]) -> list[Heard | Guess]:
        """Less what is slept through. "Yes" stands for the guess that it accepts, and anything else dismisses it."""
        heeded: list[Heard | Guess] = []
        for result in results:
            if self.asleep and (isinstance(result, Guess) or result.act != _WAKE):
                continue
            said = result.directions if isinstance(result, Guess) else (result,)
            standing, self.guess = self.guess, ()
            if [one.act for one in said] == [_YES]:
                in_time = said[0].start <= self._offered + GUESS_STANDS
                meant = [replace(one, end=said[0].end) for one in standing if in_time]
            elif isinstance(result, Guess) and (settled := result.settled_by(self._clicks)):
                meant = list(settled)
            elif isinstance(result, Guess):
                self.guess, self._offered = said, self.seconds
                heeded.append(result)
                continue
            else:
                meant = [result]
            self.asleep = any(one.act == _SLEEP for one in meant)
            heeded += meant
        return heeded

    def _close_line(self) -> list[Heard | Guess]:
        line, self._line = self._line, None
        if line is None:
            return []
        if not line.parts:
            self.lines_missed += not line.doubtful
            return []
        start, end = max(line.cue.end, line.parts[0].start - _LINE_MARGIN), line.parts[-1].end
        samples, rate = self._tape.between(start, end + _LINE_MARGIN).copy(), self._tape.rate
        fade = np.linspace(0, 1, round(_FADE * rate), dtype=np.float32)
        samples[: len(fade)] *= fade
        samples[-len(fade) :] *= fade[::-1]
        assert isinstance(line.cue.act, Say)
        act = replace(line.cue.act, text=self._phrasing.engine.transcribe(resampled(samples, rate)))
        text = self._phrasing.grammar.wording(act)
        heard = replace(line.cue, act=act, text=text, end=round(end, 3), samples=samples, rate=rate)
        return self._heeded([Guess((*line.earlier, heard))]) if line.doubtful else [heard]


def hear_file(path: Path, engine: Engine, grammar: Grammar) -> list[Heard | Guess]:
    clicks = path.parent / f"{path.stem}.clicks"
    has_clicks = os.path.isfile(clicks)  # noqa: PTH113 (Path's raises on a name that is too long)
    ear = Ear(engine, grammar, [click.seconds for click in read_clicks(clicks)] if has_clicks else ())
    return [heard for block, rate in read_blocks(path) for heard in ear.feed(block, rate)] + ear.finish()
