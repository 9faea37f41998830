"""A take made from phrases and the moments at which they were said, with a clock in the place of the viewport."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from . import live_and_block as rules
from .acts import (
    TO_THE_LISTENER,
    ActorAct,
    Amend,
    Called,
    Cast,
    Control,
    Direction,
    Retime,
    Revise,
    TakeNumber,
    deed_of,
)
from .live_and_block import Mode, Planned, Play
from .notes import revise
from .revising.changes import Changes, applied
from .revising.revisions import Revisions
from .revising.sheet import Sheet
from .take import Take, set_of

_LEAVE_PLAYBACK_ALONE = (*TO_THE_LISTENER, Control("box finished"), Control("cancel render"))


class Rehearsing(Protocol):
    """Plans a take without staging it."""

    @property
    def fps(self) -> float: ...
    def planned(self, take: Take) -> Planned: ...
    def sheet(self, take: Take) -> Sheet: ...
    def last_frame(self, take: Take, action_at: float | None) -> int:
        """With whatever is still blocked played at `action_at`."""


class SpokenTake:
    """A `Recorder` whose playhead moves as the viewport's would have.

    A `moment` is seconds on any steady clock, such as a recording's. `lasting` names the calls that set an actor going
    until a cut, or another direction for that actor.
    """

    def __init__(self, rehearsal: Rehearsing, lasting: Container[str] = ()) -> None:
        self._rehearsal, self._lasting = rehearsal, lasting
        self.directions: tuple[Direction, ...] = ()
        self.mode: Mode = "Live"
        self._casts: tuple[Direction, ...] = ()
        self._number = 1
        self._other_takes: dict[int, tuple[Direction, ...]] = {}
        self._before_reset: dict[int, tuple[Direction, ...]] = {}
        self._frame, self._moment = 0, 0.0
        self._began: tuple[int, float] | None = None  # the frame and the moment, while it plays
        self._stop: float | None = None
        self._action_at: float | None = None  # of the queue, as it was last previewed
        self._reacting: set[str] = set()
        self.revisions, self._locked = Revisions(), set[str]()
        self.focus: int | None = None

    @property
    def take(self) -> Take:
        return Take((*self._casts, *self.directions))

    @property
    def other_takes(self) -> tuple[tuple[Direction, ...], ...]:
        return tuple(directions for number, directions in self._other_takes.items() if number != self._number)

    def hear(self, direction: Direction, moment: float) -> None:
        """`direction` has its marks, and no time yet."""
        self._play_until(moment)
        with suppress(rules.NothingToDo):
            if play := self._obey(direction):
                if play.start is not None:
                    self.go_to(play.start)
                if play.start is not None or not self._began:
                    self._began = self._frame, self._moment
                self._stop = play.stop

    @property
    def planner(self) -> Planned:
        return self._rehearsal.planned(self.take)

    @property
    def playhead(self) -> float:
        return rules.seconds_at(self._frame, self._rehearsal.fps)

    @property
    def is_playing(self) -> bool:
        return self._began is not None

    @property
    def is_at_end(self) -> bool:
        return not self.is_playing and self._frame >= self._last_frame()

    @property
    def is_held(self) -> bool:
        return bool(self._reacting)

    @property
    def has_more_blocked(self) -> bool:
        return bool(self._blocked_calls())

    @property
    def sheet(self) -> Sheet:
        sheet = self._rehearsal.sheet(self.take)
        return sheet._replace(shots=[each._replace(is_locked=each.number in self._locked) for each in sheet.shots])

    def set_focus(self, place: int | None) -> None:
        self.focus = place

    def wording(self, direction: Direction) -> str:
        return deed_of(direction.act) or ""

    def lock(self, shots: Sequence[str], is_locked: bool) -> None:
        (self._locked.update if is_locked else self._locked.difference_update)(shots)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode

    def go_to(self, seconds: float) -> None:
        self._frame = rules.frames_to(seconds, self._rehearsal.fps)

    def add(self, direction: Direction) -> None:
        if isinstance(direction.act, ActorAct):
            self._reacting -= set(self.planner.selected)
        elif direction.act == Control("action"):
            for index in filter(self._lasts, self._blocked_calls()):
                self._reacting |= set(self._selected_at(index))
        self.directions += (direction,)
        self._action_at = rules.action_time(self.planner, self.directions, self.playhead)

    def edit(self, changes: Changes, is_undo: bool = False) -> None:
        before, self.directions = self.directions, applied(self.directions, changes)
        if not is_undo:
            self.revisions.add(before, self.directions)
        self._action_at = None

    def cut(self) -> None:
        playing, held = self.is_playing, self.is_held
        self._began, self._reacting = None, set()
        if cut := rules.closing_cut(self.planner, self.directions, self.playhead, was_playing=playing, was_held=held):
            self.directions, self._action_at = (*self.directions, cut), None

    def _obey(self, direction: Direction) -> Play | None:
        match direction.act:
            case act if act in _LEAVE_PLAYBACK_ALONE:
                pass
            case Control("action"):
                return rules.action(self)
            case Control("replay"):
                return rules.replay(self)
            case Control("back to one"):
                rules.back_to_one(self)
            case Amend() as correction:
                return rules.amend(self, correction)
            case Revise() as note:
                revise(self, note)
            case Control("block it out"):
                rules.block(self)
            case Control("go live"):
                self.set_mode("Live")
            case Control("start recording"):
                rules.start_recording(self)
            case Control("end recording"):
                rules.end_recording(self)
            case Control("undo") if not self.directions and self._number in self._before_reset:
                self.directions = self._before_reset.pop(self._number)
            case Control("undo"):
                rules.undo(self)
            case Control("reset"):
                self._reset()
            case Control():  # Saving, rendering and baking are for the viewport, where they cut first.
                self.cut()
            case Retime() as to:
                rules.retime(self, to)
            case TakeNumber(number):
                self._go_to_take(number)
            case Cast():
                self.cut()
                self._casts += (direction,)
            case Called():
                return self._call(direction)
            case _:
                return rules.perform(self, direction)
        return None

    def _call(self, direction: Direction) -> Play | None:
        """It stays in the take, for whoever added the phrase to play out."""
        self.add(replace(direction, at=self.playhead if self.mode == "Live" else None))
        if self.mode == "Block" or not self._lasts(len(self.directions) - 1):
            return None
        self._reacting |= set(self.planner.selected)
        return Play()

    def _lasts(self, index: int) -> bool:
        return isinstance(act := self.directions[index].act, Called) and act.name in self._lasting

    def _selected_at(self, index: int) -> tuple[str, ...]:
        return self._rehearsal.planned(Take((*self._casts, *self.directions[:index]))).selected

    def _blocked_calls(self) -> list[int]:
        """Their indices."""
        found: list[int] = []
        for index, each in enumerate(self.directions):
            if each.act == Control("action"):
                found = []
            elif isinstance(each.act, Called) and each.at is None:
                found.append(index)
        return found

    def _reset(self) -> None:
        self.cut()
        if self.directions:
            self._before_reset[self._number] = self.directions
        self._open(())

    def _go_to_take(self, number: int) -> None:
        self.cut()
        self._other_takes[self._number], self._number = self.directions, number
        self._open(self._other_takes.get(number, tuple(set_of(self.directions))))

    def _open(self, directions: tuple[Direction, ...]) -> None:
        self.directions, self._action_at = directions, None
        rules.begin(self)

    def _play_until(self, moment: float) -> None:
        self._moment = max(self._moment, moment)
        if self._began is None:
            return
        fps, (frame, since) = self._rehearsal.fps, self._began
        self._frame = frame + int((self._moment - since) * fps + 1e-6)
        if not (self.planner.goes_on or self.is_held):
            end = self._last_frame() if self._stop is None else rules.frames_to(self._stop, fps)
            if self._frame >= end:
                self._frame, self._began = end, None

    def _last_frame(self) -> int:
        return self._rehearsal.last_frame(self.take, self._action_at)
