"""The scene's take, with its plan and its animation kept in step.

The take's text is the only truth. The production is a cache of it, made again whenever the text or the set is not what
it was made from, so undo, file loads and edits by hand need no special care.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path

import bpy

from ..direction.acts import Control, Direction, Say
from ..direction.grammar import Grammar
from ..direction.script import edited_script, parse_script, with_recordings, write_direction, write_lines
from ..direction.take import Take, standing, with_casting
from ..errors import DirectorError
from ..planning.plan import Plan
from ..stage import takes
from ..stage.handles import fingerprint, layout, stage_marks
from ..stage.production import Production, grammar_for, portable
from ..stage.recordings import located, tidy_sounds
from ..stage.scratch import is_saved
from ..stage.survey import survey
from . import preferences
from .mode import set_recording
from .status import redraw, status
from .voicing import dubbing_for

STAGED = "voice_director_staged"  # the fingerprint of what the scene's animation was made from


class Book:
    def __init__(self) -> None:
        self.cached: Production | None = None
        self._made_from: object = None
        self._layout: list[object] = []
        self._foretold: list[str] = []  # notes on the blocked queue, which comes up with them at every direction

    def forget(self) -> None:
        self.cached = None
        status.plan, status.selected, status.wordings = None, (), []
        status.casting = {}

    def is_open(self, scene: bpy.types.Scene) -> bool:
        return self.cached is not None and self._made_from == _sources(scene)

    def production(self, scene: bpy.types.Scene) -> Production:
        """Writes nothing to the scene."""
        if self.cached is None or not self.is_open(scene):
            text = takes.current(scene)
            production, plan = self._made(scene, text.as_string() if text else "", text)
            self._open(scene, production, plan if text else None, [])
            return production
        return self.cached

    def grammar(self, scene: bpy.types.Scene) -> Grammar:
        """Even while the take's text has a mistake in it."""
        if self.cached and self.is_open(scene):
            return self.cached.grammar
        return grammar_for(survey(scene), preferences.library(capture=True))

    def add(
        self, scene: bpy.types.Scene, directions: Sequence[Direction], action_at: Callable[[Production], float | None]
    ) -> list[str]:
        """Returns the notes. If any direction fails, the take and the scene stay as they were."""
        if self._layout != layout(scene):
            self.cached = None
        before = self.production(scene)
        production = before.fork()
        dubbing = dubbing_for(before)
        directions = dubbing.voiced([located(each, preferences.lines_folder()) for each in directions], lambda _: True)
        notes = [note for _, note in dubbing.notes] + [note for each in directions for note in production.direct(each)]
        preview = production.preview(action_at(production))
        plan = self._stage(scene, production, preview.plan())
        text = takes.current(scene) or takes.new()
        if before.take.directions:
            added = write_lines(map(portable, directions), production.grammar, before.take.directions[-1])
            script = with_casting(text.as_string(), production.take.casting)  # so that a newcomer takes nobody's role
            text.from_string(f"{script.rstrip()}\n{added}")
        else:
            comments = [
                line for line in text.as_string().splitlines(keepends=True) if line.strip()[:2] not in ("#!", "")
            ]
            text.from_string("".join(line for line in comments if line.lstrip().startswith("#")) + production.script())
        self._finish(scene, text, production, plan, status.wordings)
        told, self._foretold = self._foretold if before.planner.awaits_action else [], list(preview.notes)
        return [note for note in dict.fromkeys([*notes, *preview.notes]) if note not in told]

    def edit(self, scene: bpy.types.Scene, changes: Mapping[int, Sequence[Direction]]) -> None:
        """Puts other directions, or none, in the place of those at some indices."""
        if (text := takes.current(scene)) is None:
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
        script, notes = _voiced(scene, script, text, retyped)
        production, plan = self._made(scene, script, text)
        self._stage(scene, production, plan)
        text = text or takes.new(number)
        if text.as_string() != script:
            line, column = text.current_line_index, text.current_character
            text.from_string(script)
            text.cursor_set(line, character=column)  # It may be being typed in.
        for note in notes:
            status.tell("note", note)
        self._finish(scene, text, production, plan, [])
        self._foretold = []

    def run_until(self, scene: bpy.types.Scene, seconds: float) -> None:
        if self.cached and self.cached.planner.run_until(seconds):
            status.plan = self.cached.stage(scene)
            _tell_of_staging(self.cached)

    def _stage(self, scene: bpy.types.Scene, production: Production, plan: Plan) -> Plan:
        tidy_sounds()
        production.stage(scene, plan)
        _tell_of_staging(production)
        stage_marks(scene, production.take.directions)
        return plan

    def _finish(
        self, scene: bpy.types.Scene, text: bpy.types.Text, production: Production, plan: Plan, worded: list[str]
    ) -> None:
        takes.make_current(scene, text)
        takes.note_captions(text, production.take.directions)
        tidy_sounds()
        self._open(scene, production, plan, worded)
        set_recording(scene, _is_left_recording(production.take.directions))
        scene[STAGED] = fingerprint(scene)

    def _open(self, scene: bpy.types.Scene, production: Production, plan: Plan | None, worded: list[str]) -> None:
        take, grammar = production.take, production.grammar
        status.wordings = worded + [write_direction(portable(each), grammar) for each in take.directions[len(worded) :]]
        status.plan, status.selected, status.grammar = plan, production.planner.selected, grammar
        status.first_frame = scene.frame_start if take.first_frame is None else take.first_frame
        status.casting = production.planner.casting.players
        self.cached, self._made_from = production, _sources(scene)
        redraw()

    def _made(self, scene: bpy.types.Scene, script: str, text: bpy.types.Text | None) -> tuple[Production, Plan]:
        self._layout = layout(scene)
        production, take = _begun(scene, script, text)
        try:
            for direction in standing(take.directions):
                production.direct(located(direction, preferences.lines_folder()))
            return production, production.preview().plan()
        except DirectorError as error:
            raise DirectorError(error.cause, error.file or (text.name if text else None), error.line) from None


def _begun(scene: bpy.types.Scene, script: str, text: bpy.types.Text | None) -> tuple[Production, Take]:
    """A production that has been given none of the take's directions yet."""
    scenery, library = survey(scene), preferences.library(capture=True)
    take = parse_script(script, grammar_for(scenery, library), text.name if text else None)
    if take.clips == "built-in" and take.directions:
        library = preferences.library(capture=False)
    return Production(scenery, library, take), take


def _voiced(
    scene: bpy.types.Scene, script: str, text: bpy.types.Text | None, retyped: Container[int]
) -> tuple[str, list[str]]:
    """The script with sound for the lines that are new or changed, and the notes."""
    production, take = _begun(scene, script, text)
    old = [located(each, preferences.lines_folder()) for each in standing(take.directions)]
    said = {index: each.act.text for index, each in enumerate(old) if isinstance(each.act, Say)}
    if (captions := takes.captions(text) if text else None) is None:
        captions = set(said.values() if is_saved(take) else ())
    dubbing = dubbing_for(production)
    new = dubbing.voiced(old, lambda index: index in retyped or said[index] not in captions)
    changed = {
        index: each.act.recording and Path(each.act.recording).name
        for index, each in enumerate(new)
        if each is not old[index] and isinstance(each.act, Say)
    }
    return with_recordings(script, take.directions, changed), [note for _, note in dubbing.notes]


def _tell_of_staging(production: Production) -> None:
    for note in production.staging_notes:
        status.tell("note", note)


def _sources(scene: bpy.types.Scene) -> object:
    return scene.name, fingerprint(scene), preferences.library(capture=True)


def _is_left_recording(directions: Sequence[Direction]) -> bool:
    start, end = Control("start recording"), Control("end recording")
    return next((each.act == start for each in reversed(directions) if each.act in (start, end)), False)


book = Book()
