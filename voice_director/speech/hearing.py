"""Sound to directions, as a stream: files and microphones take the same path."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..direction.acts import Act, Link, Say
from ..direction.grammar import Grammar
from .audio import RATE, Samples, mono, read_blocks, resampled
from .engine import Engine
from .pauses import PauseFinder, Utterance

GUESS_STANDS = 6.0  # Seconds for which "yes" accepts a guess.
_LINE_PAUSE = 0.75  # Seconds of quiet that end a line. A comma or a semicolon is shorter.
_LINE_WAIT = 3.0  # How long after "say" its line may start.
_BUTTON_WAIT = 6.0  # The same after a button, when the speaker has yet to draw breath.
_LONGEST_LINE = 60.0
_SHORTEST_LINE = 0.25  # Less than this after "say" is only that word dying away.
_LEAD, _TAIL = 0.25, 0.2  # Sound kept round an utterance, since the detector misses soft edges.
_LINE_MARGIN = 0.12
_FADE = 0.005
_SLICE = 0.1


@dataclass(frozen=True)
class Heard:
    """One direction. `marks` is how many clicks it needs; times are seconds from the start of the stream.

    A `Say` runs from the word "say" to the end of its line, and has the line's sound at the source's own rate.
    """

    act: Act
    link: Link
    marks: int
    text: str
    start: float
    end: float
    samples: Samples | None = field(default=None, compare=False, repr=False)
    rate: int | None = None


@dataclass(frozen=True)
class Guess:
    """What a doubtful phrase may have been, to be offered and not acted on. With none, it was no direction."""

    directions: tuple[Heard, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(f"{heard.link} {heard.text}".strip() for heard in self.directions)


@dataclass
class _Line:
    """A "say" whose line is awaited or under way. `parts` are the stretches of speech in it."""

    cue: Heard
    parts: list[Utterance]
    wait: float = _LINE_WAIT

    @property
    def deadline(self) -> float:
        """Speech that starts after this is no part of the line."""
        if not self.parts:
            return self.cue.end + self.wait
        return min(self.parts[-1].end + _LINE_PAUSE, self.cue.end + _LONGEST_LINE)


class Ear:
    """Hears one stream, in blocks of any size. It keeps only the sound of the phrase or line under way."""

    def __init__(self, engine: Engine, grammar: Grammar) -> None:
        self._engine, self._grammar = engine, grammar
        self._pauses = PauseFinder()
        self._rate = 0
        self._sound: Samples = np.zeros(0, np.float32)
        self._dropped = 0
        self._line: _Line | None = None
        self.lines_missed = 0

    @property
    def seconds(self) -> float:
        """How much sound has been heard, with the silence that `pause` adds."""
        return (self._dropped + len(self._sound)) / self._rate if self._rate else 0.0

    @property
    def speaking_since(self) -> float | None:
        return self._pauses.speaking_since

    @property
    def in_line(self) -> bool:
        """Whether a line is awaited or under way."""
        return self._line is not None

    def retune(self, engine: Engine, grammar: Grammar) -> None:
        self._engine, self._grammar = engine, grammar

    def await_line(self) -> None:
        """As if "say" had just been heard."""
        self._line = _Line(Heard(Say(""), "", 0, "", self.seconds, self.seconds), [], _BUTTON_WAIT)

    def feed(self, samples: Samples, rate: int) -> list[Heard]:
        """Takes floats in -1..1, mono or frames by channels, and returns the directions that they complete."""
        if not self._rate:
            import soxr

            self._rate, self._resampler = rate, soxr.ResampleStream(rate, RATE, 1)
        if rate != self._rate:
            raise ValueError("a stream keeps one rate; use a new Ear for another")
        samples, step = mono(samples), round(_SLICE * rate)
        return [heard for at in range(0, len(samples), step) for heard in self._advance(samples[at : at + step])]

    def finish(self) -> list[Heard]:
        """Ends whatever is being said, as a long pause would."""
        return self.pause() + self._close_line()

    def pause(self) -> list[Heard]:
        """Ends the phrase or line under way. A line that has not begun is still awaited."""
        if not self._rate:
            return []
        # Silence pushes out what the resampler and the detector still hold, and parts this phrase from the next.
        heard = self.feed(np.zeros(round(_LEAD * self._rate), np.float32), self._rate)
        for utterance in self._pauses.finish():
            heard += self._hear(utterance)
        return heard + self._close_line() if self._line and self._line.parts else heard

    def _advance(self, samples: Samples) -> list[Heard]:
        self._sound = np.concatenate([self._sound, samples])
        utterances = self._pauses.feed(self._resampler.resample_chunk(np.ascontiguousarray(samples)))
        heard = [one for utterance in utterances for one in self._hear(utterance)]
        since = self._pauses.speaking_since
        unheard = self._pauses.now if since is None else since
        if self._line and unheard > self._line.deadline:
            heard += self._close_line()
        needed = self._line.cue.end if self._line else unheard
        spare = max(0, int((needed - _LEAD) * self._rate) - self._dropped)
        self._sound, self._dropped = self._sound[spare:], self._dropped + spare
        return heard

    def _hear(self, utterance: Utterance) -> list[Heard]:
        if self._line and utterance.start <= self._line.deadline:
            self._line.parts.append(utterance)
            return []
        return self._close_line() + self._directions(utterance)

    def _directions(self, utterance: Utterance) -> list[Heard]:
        origin = max(0.0, utterance.start - _LEAD)
        words = self._engine.recognise(resampled(self._between(origin, utterance.end + _TAIL), self._rate)).words
        phrases = self._grammar.parse_spoken([word.text for word in words]) if words else None
        heard = [
            Heard(
                phrase.act,
                phrase.link,
                phrase.marks,
                self._grammar.wording(phrase.act, marked=phrase.marks > 0),
                round(origin + words[phrase.first_word].start, 3),
                round(origin + words[phrase.last_word].end, 3),
            )
            for phrase in phrases or ()
        ]
        if heard and isinstance(heard[-1].act, Say):
            cue = heard.pop()
            same_breath = utterance.end - cue.end >= _SHORTEST_LINE
            self._line = _Line(cue, [Utterance(cue.end, utterance.end)] if same_breath else [])
        return heard

    def _close_line(self) -> list[Heard]:
        line, self._line = self._line, None
        if line is None:
            return []
        if not line.parts:
            self.lines_missed += 1
            return []
        start, end = max(line.cue.end, line.parts[0].start - _LINE_MARGIN), line.parts[-1].end
        samples = self._between(start, end + _LINE_MARGIN).copy()
        fade = np.linspace(0, 1, round(_FADE * self._rate), dtype=np.float32)
        samples[: len(fade)] *= fade
        samples[-len(fade) :] *= fade[::-1]
        act = Say(self._engine.transcribe(resampled(samples, self._rate)))
        text = self._grammar.wording(act)
        return [replace(line.cue, act=act, text=text, end=round(end, 3), samples=samples, rate=self._rate)]

    def _between(self, start: float, end: float) -> Samples:
        first, last = (max(0, round(seconds * self._rate) - self._dropped) for seconds in (start, end))
        return self._sound[first:last]


def hear_file(path: Path, engine: Engine, grammar: Grammar) -> list[Heard]:
    ear = Ear(engine, grammar)
    return [heard for block, rate in read_blocks(path) for heard in ear.feed(block, rate)] + ear.finish()
