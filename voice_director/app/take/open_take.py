"""The scene's take, with its plan and its animation kept in step.

The take's text is the only truth. The production is a cache of it, made again whenever the text or the set is not what
it was made from, so undo, file loads and edits by hand need no special care.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...base.typed_text import lines_of
from ...direction.acts import Direction, Say
from ...direction.live_and_block import is_left_recording
from ...direction.take import Take, standing
from ...direction.written_clip import WrittenClip
from ...language.grammar.grammar import Grammar
from ...language.renaming import THING_FIELDS, names_used
from ...language.script import edited_script, write_direction, write_lines
from ...language.stored_lines import spelt_out
from ...plan.plan import Plan
from ...stage.data import take_texts
from ...stage.data.recordings import located, tidy_sounds
from ...stage.data.timeline import drop_trims
from ...stage.edits.handles import fingerprint, layout, stage_marks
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

_Sources = tuple[str, str, object]  # the scene's name, its fingerprint and the library


class OpenTake(Part):
    def __init__(self) -> None:
        self.cached: Production | None = None
        self._made_from: _Sources = ("", "", None)
        self._layout: list[object] = []
        self._vouched = False
        self._played_script: str | None = None
        self._added_to = False  # whether `cached` has been given a direction since it was made from the text
        self._foretold: list[str] = []  # notes on the blocked queue, which comes up with them at every direction

    def drop_stale(self) -> None:
        self.cached = self._played_script = None
        status().plan, status().selected, status().wordings = None, (), []
        status().casting = {}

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

    def production(self, scene: bpy.types.Scene) -> Production:
        """Writes nothing to the scene."""
        if self.cached is None or not self.is_open(scene):
            text = take_texts.current(scene)
            production, take = begun(scene, text.as_string() if text else "", text)
            plan = self._played(scene, production, take, text)
            self._open(scene, production, plan if text else None, [], _sources(scene))
            return production
        return self.cached

    def grammar(self, scene: bpy.types.Scene) -> Grammar:
        """Even while the take's text has a mistake in it."""
        if self.cached and self.is_open(scene):
            return self.cached.grammar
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
            self.cached = None
        before = self.production(scene)
        production = before.fork()
        production.learn(clips)
        dubbing = dubbing_for(before)
        directions = dubbing.voiced([located(each, preferences.lines_folder()) for each in directions], lambda _: True)
        notes = [note for _, note in dubbing.notes] + [note for each in directions for note in production.direct(each)]
        preview = production.preview(action_at(production))
        plan, earlier = preview.plan(), before.take.directions
        added = write_lines(map(portable, directions), production.grammar, earlier[-1]) if earlier else ""
        marked = any(each.marks and not each.source for each in directions)
        self._stage(scene, production, plan, marks=marked or not self._added_to)
        text = take_texts.current(scene) or take_texts.new()
        text.from_string(extended(text.as_string(), before, production, added, with_cast=not self._added_to))
        worded = status().wordings + wordings_in(added, directions)
        self._finish(scene, text, production, plan, worded, since=len(earlier) if self._added_to else 0)
        self._added_to = True
        told, self._foretold = self._foretold if before.planner.awaits_action else [], list(preview.notes)
        return [note for note in dict.fromkeys([*notes, *preview.notes]) if note not in told]

    def edit(self, scene: bpy.types.Scene, changes: Mapping[int, Sequence[Direction]]) -> None:
        """Puts other directions, or none, in the place of those at some indices."""
        if (text := take_texts.current(scene)) is None:
            raise DirectorError("there is no take yet")
        portably = {index: [portable(each) for each in others] for index, others in changes.items()}
        first = min(changes, default=0)
        retyped = range(first, first + len(changes[first])) if len(changes) == 1 else ()
        self.rewrite(scene, edited_script(text.as_string(), portably, self.grammar(scene)), text, retyped=retyped)

    def rewrite(
        self,
        scene: bpy.types.Scene,
        script: str,
        text: bpy.types.Text | None,
        number: int | None = None,
        retyped: Container[int] = (),
    ) -> None:
        """Makes `script` the scene's take, in `text` or else in a new one. Nothing changes if it fails."""
        production, take = begun(scene, script, text)
        voiced, notes = with_voices(production, take, script, text, retyped)
        if voiced != script:
            production, take = begun(scene, script := voiced, text)
        plan = self._played(scene, production, _with_new(take, retyped), text)
        if text != take_texts.current(scene):
            drop_trims(scene)
        self._stage(scene, production, plan)
        text = text or take_texts.new(number)
        rewrite_in_place(text, script)
        for note in notes:
            status().tell("note", note)
        self._finish(scene, text, production, plan, [])
        self._foretold = []

    def run_until(self, scene: bpy.types.Scene, seconds: float) -> None:
        if self.cached and self.cached.planner.run_until(seconds):
            status().plan = self.cached.stage(scene)
            _tell_of_staging(self.cached)

    def _played(self, scene: bpy.types.Scene, production: Production, take: Take, text: bpy.types.Text | None) -> Plan:
        self._layout, self._added_to = layout(scene), False
        return played(production, take, text)

    def _stage(self, scene: bpy.types.Scene, production: Production, plan: Plan, marks: bool = True) -> None:
        tidy_sounds()
        production.check(scene, plan)
        try:
            production.stage(scene, plan)
        except Exception:
            with suppress(DirectorError, KeyError):  # The earlier plan may need what has since been deleted.
                self._stage_again(scene, production, plan)
            raise
        _tell_of_staging(production)
        if marks:
            stage_marks(scene, production.take.directions, plan)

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
        sources = (scene.name, fingerprint(scene), self._made_from[2]) if self._vouched else _sources(scene)
        self._open(scene, production, plan, worded, sources)
        set_recording(scene, is_left_recording(new, bool(since) and is_recording(scene)))
        scene[STAGED] = sources[1]
        journal().keep(scene, text)

    def _open(
        self, scene: bpy.types.Scene, production: Production, plan: Plan | None, worded: list[str], sources: _Sources
    ) -> None:
        take, grammar = production.take, production.grammar
        status().wordings = worded + [
            write_direction(portable(each), grammar) for each in take.directions[len(worded) :]
        ]
        status().plan, status().selected, status().grammar = plan, production.planner.selected, grammar
        status().first_frame = production.first_frame(scene)
        status().casting = production.planner.casting.players
        self.cached, self._made_from = production, sources
        self._played_script = text.as_string() if (text := take_texts.current(scene)) else None
        redraw()


def _with_new(take: Take, retyped: Container[int]) -> Take:
    """What has just been changed has not been played before, so it gets no way through the set."""
    directions = enumerate(standing(take.directions))
    return replace(take, directions=tuple(replace(d, stored=False) if i in retyped else d for i, d in directions))


def _tell_of_staging(production: Production) -> None:
    for note in production.staging_notes:
        status().tell("note", note)


def _sources(scene: bpy.types.Scene) -> _Sources:
    return scene.name, fingerprint(scene), preferences.library()


open_take = part(OpenTake)
