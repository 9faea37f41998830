"""The scene's take, with its plan and its animation kept in step.

The take's text is the only truth. The production is a cache of it, made again whenever the text or the set is not what
it was made from, so undo, file loads and edits by hand need no special care.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...base.sequences import shared_start
from ...base.typed_text import lines_of
from ...direction.acts import Direction, Say
from ...direction.live_and_block import is_left_recording
from ...direction.revising.identity import carried
from ...direction.revising.revisions import Revisions
from ...direction.revising.sheet import Sheet
from ...direction.take import Take, standing
from ...direction.written_clip import WrittenClip
from ...language.grammar.grammar import Grammar
from ...language.renaming import THING_FIELDS, names_used
from ...language.script import edited_script, parse_script, write_direction, write_lines
from ...language.stored_lines import spelt_out
from ...plan.plan import Plan
from ...stage.beats.changing_takes import enter_take, leave_take
from ...stage.beats.ledger import change_ledgers, has_ledger, ledger_for, ledger_of
from ...stage.data import take_texts
from ...stage.data.recordings import located, tidy_sounds
from ...stage.data.timeline import drop_trims
from ...stage.edits.handles import fingerprints, layout, stage_marks
from ...stage.set.survey import survey
from ..journal.keeping import journal
from ..production import Production, grammar_for, portable
from ..state import preferences
from ..state.scene_flags import STAGED, is_recording, set_recording
from ..state.session import Part, part
from ..state.status import redraw, status
from ..voicing import dubbing_for
from .from_text import begun, played, with_voices
from .to_text import extended, rewrite_in_place, wordings_in

_Sources = tuple[str, str, object, str]  # the scene's name, its fingerprint, the library and the set's fingerprint


class OpenTake(Part):
    def __init__(self) -> None:
        self.cached: Production | None = None
        self._made_from: _Sources = ("", "", None, "")
        self._last: Production | None = None  # It outlives an undo, to be rewound.
        self.revisions = Revisions()
        self._sheet: tuple[Plan | None, Sheet] = None, Sheet()
        self._layout: list[object] = []
        self._vouched = False
        self._played_script: str | None = None
        self._added_to = False  # whether `cached` has been given a direction since it was made from the text
        self._foretold: list[str] = []  # notes on the blocked queue, which comes up with them at every direction

    def drop_stale(self) -> None:
        self.cached = self._played_script = None
        status().plan, status().selected, status().wordings = None, (), []
        status().casting = {}

    def leave_file(self) -> None:
        self._last, self.revisions = None, Revisions()

    def forget(self) -> None:
        """For when the set or the cast has changed in a way that no fingerprint shows."""
        self.cached = self._last = None

    def sheet(self) -> Sheet:
        """Of the plan that is shown."""
        if (plan := status().plan) is not self._sheet[0]:
            self._sheet = plan, self.cached.sheet(plan) if plan and self.cached else Sheet()
        return self._sheet[1]

    def _earlier(self, scene: bpy.types.Scene) -> Production | None:
        """The last production, if the set is still as that found it."""
        now, then = _sources(scene), self._made_from
        is_same = (now[0], *now[2:]) == (then[0], *then[2:]) and self._layout == layout(scene)
        return self._last if is_same else None

    def is_open(self, scene: bpy.types.Scene) -> bool:
        return self.cached is not None and (self._vouched or self._made_from == _sources(scene))

    @contextmanager
    def held(self, scene: bpy.types.Scene) -> Iterator[Production]:
        """For a while in which only this object changes the take or the set, so that they are looked over just once."""
        production, self._vouched = self.production(scene), True
        try:
            yield production
        finally:
            self._vouched = False

    @contextmanager
    def glanced_at(self, scene: bpy.types.Scene) -> Iterator[None]:
        """As `held`, for a while in which nothing changes. The take may have a mistake in it."""
        was, self._vouched = self._vouched, self.is_open(scene)
        try:
            yield
        finally:
            self._vouched = was

    def production(self, scene: bpy.types.Scene) -> Production:
        """Writes nothing to the scene."""
        if self.cached is None or not self.is_open(scene):
            text = take_texts.current(scene)
            production, take = begun(scene, text.as_string() if text else "", text, self._earlier(scene))
            production.forget_staging()
            plan, _ = self._played(scene, production, take, text)
            self._open(scene, production, production.following(scene, plan).plan if text else None, [], _sources(scene))
            return production
        return self.cached

    def grammar(self, scene: bpy.types.Scene) -> Grammar:
        """Even while the take's text has a mistake in it."""
        if self.cached and self.is_open(scene):
            return self.cached.grammar
        if earlier := self._earlier(scene):
            return earlier.set_grammar
        return grammar_for(survey(scene), preferences.library())

    def as_typed(self, scene: bpy.types.Scene, text: bpy.types.Text) -> str:
        """The take's script, with the lines that were typed into it since it last played spelt out."""
        if self._played_script is None or self._made_from[0] != scene.name:
            return text.as_string()
        return spelt_out(text.as_string(), self.grammar(scene), text.name, set(lines_of(self._played_script)))

    def add(
        self,
        scene: bpy.types.Scene,
        directions: Sequence[Direction],
        action_at: Callable[[Production], float | None],
        clips: Sequence[WrittenClip] = (),
    ) -> list[str]:
        """Returns the notes. `clips` join the header. If anything fails, the take and the scene stay as they were."""
        # A visitor that is being dragged would otherwise have the whole take played again at each reaction.
        reacts = all(each.source and not names_used(each, THING_FIELDS) for each in directions)
        if not reacts and self._layout != layout(scene):
            self.forget()
        before = self.production(scene)
        production = before.fork()
        production.learn(clips)
        dubbing = dubbing_for(before)
        directions = dubbing.voiced([located(each, preferences.lines_folder()) for each in directions], lambda _: True)
        notes = [note for _, note in dubbing.notes] + [note for each in directions for note in production.direct(each)]
        preview = production.preview(action_at(production))
        plan, earlier = preview.plan(), before.take.directions
        added = write_lines(map(portable, directions), production.grammar, earlier[-1]) if earlier else ""
        marked = any(each.has_handle for each in directions)
        plan = self._stage(scene, production, plan, marks=marked or not self._added_to)
        text = take_texts.current(scene) or take_texts.new()
        text.from_string(extended(text.as_string(), before, production, added, with_cast=not self._added_to))
        worded = status().wordings + wordings_in(added, directions)
        self._finish(scene, text, production, plan, worded, since=len(earlier) if self._added_to else 0)
        self._added_to = True
        told, self._foretold = self._foretold if before.planner.awaits_action else [], list(preview.notes)
        return [note for note in dict.fromkeys([*notes, *preview.notes]) if note not in told]

    def edit(self, scene: bpy.types.Scene, changes: Mapping[int, Sequence[Direction]], is_undo: bool = False) -> None:
        """Puts other directions, or none, in the place of those at some indices."""
        if (text := take_texts.current(scene)) is None:
            raise DirectorError("there is no take yet")
        portably = {index: [portable(each) for each in others] for index, others in changes.items()}
        first = min(changes, default=0)
        retyped = range(first, first + len(changes[first])) if len(changes) == 1 else ()
        grammar = self.grammar(scene)
        before = standing(parse_script(text.as_string(), grammar, text.name, stored=True).directions)
        numbers = [number for number, _ in ledger_of(scene).known]
        settled = carried(before, numbers, portably) if len(numbers) == len(before) else None
        script = edited_script(text.as_string(), portably, grammar)
        self.rewrite(scene, script, text, retyped=() if is_undo else retyped, settled=settled, is_an_edit=True)
        if not is_undo and self.cached:
            self.revisions.add(before, self.cached.take.directions)

    def rewrite(
        self,
        scene: bpy.types.Scene,
        script: str,
        text: bpy.types.Text | None,
        number: int | None = None,
        retyped: Container[int] = (),
        settled: Sequence[int | None] | None = None,
        is_an_edit: bool = False,
    ) -> None:
        """Makes `script` the scene's take, in `text` or else in a new one. Nothing changes if it fails.

        One that `is_an_edit` of the take is planned and staged only from where it differs. `settled` has the
        directions' lasting numbers, where those are known.
        """
        current = take_texts.current(scene)
        earlier = self._earlier(scene) if is_an_edit and text == current else None
        production, take = begun(scene, script, text, earlier)
        voiced, notes = with_voices(production, take, script, text, retyped)
        if voiced != script:
            production, take = begun(scene, script := voiced, text, earlier)
        if earlier is not self.cached:
            production.forget_staging()
        plan, told = self._played(scene, production, _with_new(take, retyped), text, settled)
        if text != current:
            drop_trims(scene)
            leave_take(scene, current, text)
        try:
            plan = self._stage(scene, production, plan)
        except Exception:
            if current and text != current:
                change_ledgers(scene, None, current)
                enter_take(scene, current)
            raise
        if text and text != current:
            enter_take(scene, text)
        notes += told
        text = text or take_texts.new(number)
        rewrite_in_place(text, script)
        for note in notes:
            status().tell("note", note)
        self._finish(scene, text, production, plan, [])
        self._foretold = []

    def meet(self, scene: bpy.types.Scene) -> None:
        """A scene from the command line or an earlier release may lack its marks and its beats."""
        production = self.production(scene)
        if (plan := status().plan) and not has_ledger(scene):
            production.following(scene, plan).apply()
        if plan and STAGED not in scene:
            stage_marks(scene, production.take.directions, plan)
            self._made_from = _sources(scene)
            scene[STAGED] = self._made_from[1]

    def run_until(self, scene: bpy.types.Scene, seconds: float) -> None:
        if self.cached and self.cached.planner.run_until(seconds):
            status().plan = self.cached.stage(scene)
            _tell_of_staging(self.cached)

    def _played(
        self,
        scene: bpy.types.Scene,
        production: Production,
        take: Take,
        text: bpy.types.Text | None,
        settled: Sequence[int | None] | None = None,
    ) -> tuple[Plan, list[str]]:
        found = played(production, take, text)
        self._layout, self._added_to, self._last = layout(scene), False, None
        production.known = ()
        production.identify(production.take.directions, ledger_for(scene, take_texts.current(scene), text), settled)
        return found

    def _stage(self, scene: bpy.types.Scene, production: Production, plan: Plan, marks: bool = True) -> Plan:
        tidy_sounds()
        production.check(scene, plan)
        try:
            plan = production.stage(scene, plan)
        except Exception:
            with suppress(DirectorError, KeyError):  # The earlier plan may need what has since been deleted.
                self._stage_again(scene, production, plan)
            raise
        _tell_of_staging(production)
        if marks:
            stage_marks(scene, production.take.directions, plan)
        return plan

    def _stage_again(self, scene: bpy.types.Scene, failed: Production, plan: Plan) -> None:
        """Puts back what was there before staging failed half way."""
        if self.cached and status().plan and self._made_from[0] == scene.name:
            self.cached.stage(scene, status().plan, afresh=True)
        elif take_texts.current(scene) is None:
            failed.stage(scene, replace(plan, actors={}, obstacles=(), props=(), lines=(), shots=()), afresh=True)

    def _finish(
        self,
        scene: bpy.types.Scene,
        text: bpy.types.Text,
        production: Production,
        plan: Plan,
        worded: list[str],
        since: int = 0,
    ) -> None:
        """`since` is the index of the first direction that is new to the scene."""
        if take_texts.current(scene) != text:
            take_texts.make_current(scene, text)
        new = production.take.directions[since:]
        if not since or any(isinstance(each.act, Say) for each in new):
            take_texts.note_captions(text, new)
            tidy_sounds()
        sources = _sources(scene, self._made_from[2] if self._vouched else None)
        self._open(scene, production, plan, worded, sources)
        set_recording(scene, is_left_recording(new, bool(since) and is_recording(scene)))
        scene[STAGED] = sources[1]
        journal().keep(scene, text)

    def _open(
        self, scene: bpy.types.Scene, production: Production, plan: Plan | None, worded: list[str], sources: _Sources
    ) -> None:
        take, grammar = production.take, production.grammar
        if not worded and self.cached and self.cached.grammar is grammar:
            worded = status().wordings[: shared_start(self.cached.take.directions, take.directions)]
        status().wordings = worded + [
            write_direction(portable(each), grammar) for each in take.directions[len(worded) :]
        ]
        status().plan, status().selected, status().grammar = plan, production.planner.selected, grammar
        status().first_frame = production.first_frame(scene)
        status().casting = production.planner.casting.players
        self.cached, self._last, self._made_from = production, production, sources
        self._played_script = text.as_string() if (text := take_texts.current(scene)) else None
        redraw("VIEW_3D", "DOPESHEET_EDITOR")


def _with_new(take: Take, retyped: Container[int]) -> Take:
    """What has just been changed has not been played before, so it gets no way through the set."""
    directions = enumerate(standing(take.directions))
    return replace(take, directions=tuple(replace(d, stored=False) if i in retyped else d for i, d in directions))


def _tell_of_staging(production: Production) -> None:
    for note in production.staging_notes:
        status().tell("note", note)


def _sources(scene: bpy.types.Scene, library: object = None) -> _Sources:
    whole, of_the_set = fingerprints(scene)
    return scene.name, whole, library or preferences.library(), of_the_set


open_take = part(OpenTake)
