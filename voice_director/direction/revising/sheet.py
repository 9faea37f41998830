"""A take as a director reads it: its beats and its shots, in seconds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...base.errors import DirectorError
from ..acts import BLOCKING, Act, Direction, Move, Say, Which, deed_of
from ..nouns import fit

FLASH = 0.5  # seconds: no shot is as brief


class BeatRow(NamedTuple):
    place: int  # its direction's index in the take
    direction: Direction
    actors: tuple[str, ...]
    start: float
    end: float


class ShotRow(NamedTuple):
    number: str  # such as "14A"
    start: float
    end: float
    subjects: tuple[str, ...]
    size: int
    description: str
    is_locked: bool


class Sheet(NamedTuple):
    """Both are by start."""

    beats: Sequence[BeatRow] = ()
    shots: Sequence[ShotRow] = ()

    def beat(self, place: int | None) -> BeatRow | None:
        return next((each for each in self.beats if each.place == place), None)

    def beat_at(self, seconds: float, actors: Sequence[str] = ()) -> BeatRow | None:
        """The one of theirs that is under way; or anybody's; or the last to have begun."""
        begun = [each for each in self.beats if each.start <= seconds + 1e-3]

        def claim(beat: BeatRow) -> tuple[object, ...]:
            is_on = beat.end > seconds
            return is_on, is_on and any(each in actors for each in beat.actors), not beat.direction.source, beat.start

        return max(begun, key=claim, default=None)

    def shot_at(self, seconds: float) -> ShotRow | None:
        return next((each for each in reversed(self.shots) if each.start <= seconds + 1e-3), None)

    def shot_meant(self, which: Which, playhead: float) -> ShotRow:
        if (here := self.shot_at(playhead)) is None:
            raise DirectorError("there are no shots yet")
        if which.shot:
            found = [each for each in self.shots if each.number == which.shot]
        elif which.nth:
            found = list(self.shots[which.nth - (which.nth > 0) :])
        elif which.actor:
            theirs = [each for each in self.shots if which.actor in each.subjects]
            found = sorted(theirs, key=lambda each: (each != here, each.start > playhead, abs(each.start - playhead)))
        else:
            found = [here]
        if found and which.step:
            found = list(self.shots[at:] if (at := self.shots.index(found[0]) + which.step) >= 0 else ())
        if not found:
            what = f"shot {which.shot}" if which.shot else f"shot of {which.actor}" if which.actor else "such shot"
            raise DirectorError(f"there is no {what}; they run from {self.shots[0].number} to {self.shots[-1].number}")
        return found[0]

    def beats_meant(self, which: Which, playhead: float, focus: BeatRow | None) -> list[BeatRow]:
        """Those that fit equally well, from the playhead on and then from the start."""
        own = [each for each in self.beats if each.direction.source != BLOCKING and which.actor in (None, *each.actors)]
        if which.deed is None:
            here = focus or self.beat_at(playhead)
            at = own.index(here) if here in own else sum(each.start <= playhead for each in own) - 1
            found = own[at + which.step :][:1] if at + which.step >= 0 else []
        else:
            best = max((_likeness(which.deed, each.direction.act) for each in own), default=0)
            found = [each for each in own if best and _likeness(which.deed, each.direction.act) == best]
            found = found[which.nth - (which.nth > 0) :][:1] if which.nth else found
        if not found and which.or_else:
            return self.beats_meant(replace(which, actor=which.or_else[0], or_else=which.or_else[1:]), playhead, focus)
        if not found:
            raise DirectorError("the take has no such beat")
        return sorted(found, key=lambda each: each == focus or each.start < playhead - 1e-3)


def _likeness(told: Act, act: Act) -> float:
    if isinstance(told, Say):
        words = _words(told.text)
        shared = len(words & _words(act.text)) / len(words) if words and isinstance(act, Say) else 1
        return shared * (isinstance(act, Say) and shared > 0.5)
    named, own = ([name for each in ("thing", "item", "whom") if (name := getattr(a, each, None))] for a in (told, act))
    is_same_aim = any(fit(mine.lower(), theirs) for mine in named for theirs in own)
    if own and not is_same_aim and (getattr(told, "thing", None) or getattr(told, "item", None)):
        return 0
    is_same_kind = type(told) is type(act)
    is_same_deed = is_same_kind and deed_of(told) == deed_of(act)
    return 2 * is_same_deed + is_same_kind * (3 * is_same_aim + 0.5 * isinstance(told, Move))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
