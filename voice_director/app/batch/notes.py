"""A director's notes on a staged scene, from a text file or a recording."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from ...base.errors import DirectorError
from ...base.sound_files import is_recording
from ...base.typed_text import lines_of
from ...direction import live_and_block as rules
from ...direction.acts import Amend, CameraAct, Control, Direction, Retime, Revise
from ...direction.notes import revise
from ...direction.revising.changes import Changes, applied
from ...direction.revising.identity import carried
from ...direction.revising.revisions import Revisions
from ...direction.revising.sheet import Sheet
from ...language.grammar.grammar import Grammar
from ...language.reading.context import Context
from ...language.script import parse_script, read_script
from ...planning.planner import Planner
from ...stage.beats.following import lock_shots
from ...stage.beats.ledger import ledger_of
from ..production import Production
from .sources import engine_for, mention
from .staging import Job


class Noting:
    """A `Recorder` in which nothing plays. The playhead begins at the end, where a direction is added to the take."""

    is_playing = is_at_end = is_held = has_more_blocked = False
    mode: rules.Mode = "Live"

    def __init__(
        self, scene: bpy.types.Scene, production: Production, planned: Callable[[Sequence[Direction]], Production]
    ) -> None:
        """`production` has been staged. `planned` gives one that has had other directions."""
        self._scene, self._planned, self.revisions = scene, planned, Revisions()
        self.production, self.plan = production, production.stage(scene)
        self.focus: int | None = None
        self.playhead = production.planner.seconds

    def take(self, notes: Path, job: Job) -> None:
        grammar = self.production.grammar
        heard = _heard(notes, grammar, job) if is_recording(notes) else lines_of(read_script(notes))
        for number, words in enumerate(heard, 1):
            try:
                context = Context.of(grammar, self.directions).at(self.sheet, self.playhead, self.focus)
                for direction in parse_script(words, grammar, context=context).directions:
                    self._obey(replace(direction, line=None))
            except DirectorError as error:
                raise DirectorError(error.cause, notes, None if is_recording(notes) else number) from None
        if self.planner.awaits_action:
            self.add(Direction(Control("action")))

    def _obey(self, direction: Direction) -> None:
        match direction.act:
            case Revise() as note:
                revise(self, note)
            case Amend() as correction:
                rules.amend(self, correction)
            case Retime() as to:
                rules.retime(self, to)
            case Control("undo"):
                rules.undo(self)
            case act if isinstance(act, CameraAct) and self.playhead < self.planner.seconds - 0.1:
                rules.perform(self, direction)
            case _:
                self.add(direction)
                self.playhead, self.focus = self.planner.seconds, None

    @property
    def directions(self) -> Sequence[Direction]:
        return self.production.take.directions

    @property
    def planner(self) -> Planner:
        return self.production.planner

    @property
    def sheet(self) -> Sheet:
        return self.production.sheet(self.plan)

    def set_focus(self, place: int | None) -> None:
        self.focus = place

    def wording(self, direction: Direction) -> str:
        return self.production.grammar.wording(direction.act, len(direction.marks))

    def lock(self, shots: Sequence[str], is_locked: bool) -> None:
        lock_shots(self._scene, shots, is_locked)
        self.plan = self.production.stage(self._scene, afresh=True)

    def set_mode(self, mode: rules.Mode) -> None:
        """Nothing waits for "action" but the end of the notes."""

    def cut(self) -> None:
        """Nothing is playing."""

    def go_to(self, seconds: float) -> None:
        self.playhead = seconds

    def add(self, direction: Direction) -> None:
        self.edit({len(self.directions) - 1: [self.directions[-1], direction]}, is_undo=True)

    def edit(self, changes: Changes, is_undo: bool = False) -> None:
        before = self.directions
        numbers = carried(before, [number for number, _ in self.production.known], changes)
        self.production = self._planned(applied(before, changes))
        self.production.identify(self.directions, ledger_of(self._scene), numbers)
        self.plan = self.production.stage(self._scene)
        if not is_undo:
            self.revisions.add(before, self.directions)


def _heard(notes: Path, grammar: Grammar, job: Job) -> Iterator[str]:
    from ...speech.hearing import Guess, hear_file  # Typed notes need none of its libraries.

    for result in hear_file(notes, engine_for(grammar, job.model, job.note), grammar):
        if isinstance(result, Guess):
            mention(notes, result, job.note)
        else:
            job.report(f"Heard: {result.text}")
            yield f"{result.link} {result.text}"
