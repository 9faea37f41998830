"""Decides when a phrase is over: early if nothing can follow it, and late if something must."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..direction.acts import ActorAct, Control, Select, Stop
from ..language.grammar.grammar import Grammar, State
from .engines.engine import Engine, Recognition, Word
from .heard import Guess, Heard, directions_in
from .pauses import Utterance
from .sound.audio import RATE, resampled
from .sound.tape import Tape

LEAD, TAIL = 0.25, 0.15  # Sound kept round an utterance, since the detector misses soft edges.
_HASTY_TAIL = 0.03  # All that there is at a lull.
_JOIN = 0.08  # The same where a hesitation is cut out.
_HESITATION = 2.5  # Seconds for which half a direction waits for the rest.
_COMMA = 0.8  # Seconds after a name within which what follows is still said to that actor.
_LONGEST = 20.0  # Seconds of hesitant speech that are heard as one.
_TALK = 1.5  # This much speech that begins no direction is talk, and its lulls are not worth hearing.
_REMARK = 6.0  # Longer talk than this is not heard again at its end, nor answered with "no direction".


class Phrasing:
    """`begun` holds the stretches of a direction that still awaits its end."""

    def __init__(self, engine: Engine, grammar: Grammar) -> None:
        self.engine, self.grammar = engine, grammar
        self.begun: list[Utterance] = []
        self._stray: list[Utterance] = []  # Not understood, but half a direction is often clearer with its other half.
        self._begun_words: tuple[Word, ...] = ()
        self._talk_since: float | None = None
        self._called: Heard | None = None  # the last that was obeyed, which may be a name

    @property
    def deadline(self) -> float:
        """Speech that starts after this does not finish what was begun."""
        return self.begun[-1].end + _HESITATION

    def at_lull(self, utterance: Utterance, tape: Tape) -> list[Heard]:
        """The directions, if they are sure and the last of them cannot go on."""
        if utterance.start == self._talk_since:
            return []
        found = self._recognise([*self.begun, utterance], tape, hasty=True)
        if found == Recognition() and not self.begun and utterance.end - utterance.start > _TALK:
            self._talk_since = utterance.start
        state = self._after(found.words)
        if found.verdict != "sure" or not found.words or state is None or self.grammar.can_go_on(state):
            return []
        heard = self._directions(found.words)
        if not heard or isinstance(heard[-1].act, ActorAct):  # It may yet say who it is for: "stand up, Guard".
            return []
        self.begun, self._stray = [], []
        return self._obeyed(heard)

    def at_pause(self, utterance: Utterance, tape: Tape) -> list[Heard | Guess]:
        parts, stray, self._stray = [*self.begun, utterance], self._stray, []
        length = utterance.end - utterance.start
        if utterance.start == self._talk_since and length > _REMARK:
            return []
        found = self._recognise(parts, tape)
        if self.begun and self._interrupts(utterance, found, tape):
            return [*self.give_up(), *self.at_pause(utterance, tape)]
        if self.begun and not _is_sure(found):
            if _is_sure(self._recognise([utterance], tape)):
                return [*self.give_up(), *self.at_pause(utterance, tape)]
            if not found.words:  # A cough: the rest may still come.
                return []
        elif stray and not _is_sure(found) and length <= _TALK:
            joined = self._recognise([*stray, utterance], tape)
            parts, found = ([*stray, utterance], joined) if _is_sure(joined) else (parts, found)
        self.begun = []
        if found.verdict == "unfinished" and not self.grammar.hesitations.issuperset(one.text for one in found.words):
            self.begun, self._begun_words = parts, found.words
            return self.give_up() if utterance.end - parts[0].start > _LONGEST else []
        heard = self._directions(found.words)
        if heard and found.verdict == "sure":
            return [*self._obeyed(heard)]
        self._stray = [utterance] if length <= _TALK else []
        return [Guess(tuple(heard), tuple(self._directions(found.if_pointed)))] if heard or length <= _REMARK else []

    def needed_since(self, now: float) -> float:
        """The earliest speech that may yet be heard again."""
        self._stray = [one for one in self._stray if now <= one.end + _HESITATION]
        return min([now, *(one.start for one in self.begun + self._stray)])

    def give_up(self) -> list[Heard | Guess]:
        """Part of a sentence is never obeyed as if it were the whole: of "wave and walk to", the wave is offered."""
        words, self.begun = self._begun_words if self.begun else (), []
        parts = (words[:count] for count in range(len(words), 0, -1))
        wholes = (
            directions_in(each, self.grammar) for each in parts if self.grammar.parse_spoken([w.text for w in each])
        )
        return [Guess(tuple(next(filter(None, wholes), ())))] if words else []

    def _directions(self, words: Sequence[Word]) -> list[Heard]:
        called = self._called.act if words and self._called and words[0].start <= self._called.end + _COMMA else None
        return directions_in(words, self.grammar, called if isinstance(called, Select) else None)

    def _obeyed(self, heard: list[Heard]) -> list[Heard]:
        self._called = heard[-1]
        return heard

    def _interrupts(self, utterance: Utterance, joined: Recognition, tape: Tape) -> bool:
        """After "walk to", "stop" must not be bent into "steps"."""
        alone = self._recognise([utterance], tape, hasty=True)
        urgent = any(isinstance(one.act, Stop | Control) for one in directions_in(alone.words, self.grammar))
        return urgent and alone.verdict == "sure" and [w.text for w in joined.words[-1:]] != [alone.words[-1].text]

    def _after(self, words: Sequence[Word]) -> State | None:
        state: State | None = self.grammar.start
        for word in words:
            state = state and self.grammar.after(state, word.text)
        return state

    def _recognise(self, parts: list[Utterance], tape: Tape, hasty: bool = False) -> Recognition:
        """With the hesitations cut out, and the words' times on the stream's clock."""
        if not hasty:
            at_lull = self._recognise(parts, tape, hasty=True)
            if _is_sure(at_lull) or (at_lull == Recognition() and parts[-1].end - parts[-1].start > _REMARK):
                return at_lull
        ends = [*(part.end + _JOIN for part in parts[:-1]), parts[-1].end + (_HASTY_TAIL if hasty else TAIL)]
        starts = [max(0.0, parts[0].start - LEAD), *(part.start - _JOIN for part in parts[1:])]
        sounds = [resampled(tape.between(*span), tape.rate) for span in zip(starts, ends, strict=True)]
        found = self.engine.recognise(np.concatenate(sounds), hasty)
        joins = np.cumsum([0, *map(len, sounds[:-1])]) / RATE

        def on_the_clock(seconds: float) -> float:
            part = max(0, int(np.searchsorted(joins, seconds)) - 1)
            return float(starts[part] + seconds - joins[part])

        def timed(words: Sequence[Word]) -> tuple[Word, ...]:
            return tuple(Word(word.text, on_the_clock(word.start), on_the_clock(word.end)) for word in words)

        return replace(found, words=timed(found.words), if_pointed=timed(found.if_pointed))


def _is_sure(found: Recognition) -> bool:
    return bool(found.words) and found.verdict != "unsure"
