"""A script, a recording or XAML, staged in a set."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import bpy

from ...base import files
from ...base.errors import DirectorError
from ...base.sound_files import cut_short, is_recording
from ...direction.acts import Direction, SetAct
from ...direction.take import Take, is_saved, standing, with_last_take
from ...language.grammar.grammar import Grammar
from ...motion.library.library import Library
from ...plan.plan import Plan
from ...planning.planner import FIRST_ACTOR
from ...planning.rehearsal import Rehearsal
from ...reactions.conversation.answers import Answer, recorded_answers, written_answers
from ...reactions.offline import perform, resolve
from ...reactions.troupe import Troupe
from ...reactions.xaml.player import Player, load_xaml
from ...speech.voices import models_in
from ...stage.data.blend_file import open_scene
from ...stage.data.recordings import owned
from ...stage.edits.handles import stage_marks
from ...stage.edits.identity import free_copies
from ...stage.set.linked_characters import bring_in_characters
from ...stage.set.scene_names import names_in
from ...stage.set.survey import survey
from ...stage.staging import adopt_set, made_earlier, reclaim
from ...tracking.seen import Sightings
from ...world.scenery import Scenery
from ..converting import convert_clips
from ..production import Production
from ..scratch_voices import Dubbing
from .sources import Note, blamed_on, engine_for, is_xaml, mention, script_at, troupe_for


@dataclass(frozen=True)
class Staged:
    scene: bpy.types.Scene
    production: Production
    plan: Plan
    needs: tuple[Path, ...]  # the files that the script imports, and that the set links


@dataclass(frozen=True)
class Job:
    """`report` is told what was heard or answered."""

    source: Path
    note: Note
    report: Callable[[str], None]
    scene: Path | None = None
    library: Path | None = None
    model: Path | None = None
    phrases: Path | None = None
    language: str | None = None
    voices: Path | None = None
    answers: Path | None = None
    film: Sightings | None = None  # of the audience

    @contextmanager
    def staged(self) -> Iterator[Staged]:
        """Recorded lines are files only within the block."""
        source, note = self.source, self.note
        for text in convert_clips([self.library] if self.library else []):
            note(text)
        clips, scene = Library(self.library), open_scene(self.scene)
        for text in bring_in_characters(scene):
            note(text)
        free_copies(scene)
        adopt_set(scene)
        scenery = survey(scene)
        grammar = names_in(scene, clips.taught).spoken_grammar(self.language, self.phrases)
        with ExitStack() as cleanup, blamed_on(source):
            lines = cleanup.enter_context(files.scratch_folder())
            document, is_script = None, not is_xaml(source) and not is_recording(source)
            troupe = troupe_for(grammar, self.library, note, source if is_script else None)
            if is_xaml(source):
                document = self._document(grammar, clips)
                take = document.header  # An exported take has all its directions here.
            elif is_recording(source):
                take = self._heard(troupe, lines, Rehearsal(scenery, clips))
            else:
                take = script_at(source, grammar.extended(troupe.calls))
            if not (take.directions or take.set_aside or document):
                raise DirectorError("there are no directions in it")
            take, clips = with_last_take(take), self._clips_for(take, clips)
            scenery = scenery if take.first_frame in (None, scenery.first_frame) else survey(scene, take.first_frame)
            production = Production(_set_for(take, scene, scenery, clips), clips, take)
            resolved = self._resolved(production, take, troupe, document, lines)
            if document and not take.directions:  # Only now is it known what the document makes.
                production = Production(_set_for(resolved, scene, scenery, clips), clips, take)
            for line, text in dict.fromkeys(production.play(resolved.directions)):
                note(text, line)
            plan = production.stage(scene)
            for text in production.staging_notes:
                note(text)
            for directions in take.set_aside:
                kept = [owned(each, lines) for each in directions]
                name = production.store_other(kept, grammar.extended(troupe.calls).standard)
                note(f'only one take plays. An earlier one is kept as "{name}" in the scene, which --blend saves.')
            production.store(scene)
            stage_marks(scene, production.take.directions, plan)
            linked = (Path(bpy.path.abspath(each.filepath)) for each in bpy.data.libraries)
            yield Staged(scene, production, plan, (*(document.files if document else ()), *linked))

    def _resolved(
        self, production: Production, take: Take, troupe: Troupe, document: Player | None, lines: Path
    ) -> Take:
        """As plain directions, with their recordings copied to `lines` under names that tell them apart."""
        planner, grammar, note, dubbing = production.planner, troupe.grammar, self.note, self.dubbing(production)

        def voiced(directions: Sequence[Direction], is_new: bool = True) -> list[Direction]:
            return dubbing.voiced([owned(each, lines) for each in directions], lambda _: is_new)

        if document and not take.directions:
            said = self._answers(grammar) if self.answers or document.interactive else []
            take = perform(
                document, planner, grammar, voiced=voiced, answers=said, film=self.film, report=self.report, note=note
            )
        else:
            take = replace(take, directions=tuple(voiced(standing(take.directions), is_new=not is_saved(take))))
            take = resolve(take, planner, grammar, troupe.behaviours, voiced=voiced, film=self.film, note=note)
        for line, text in dict.fromkeys(dubbing.notes):
            note(text, line)
        return replace(take, directions=tuple(owned(each, lines) for each in take.directions))

    def _document(self, grammar: Grammar, clips: Library) -> Player:
        document = load_xaml(self.source, grammar, clips, FIRST_ACTOR)
        for text in document.notes:
            self.note(text)
        return document

    def _heard(self, troupe: Troupe, lines: Path, rehearsal: Rehearsal) -> Take:
        from ...speech.recording import take_from_recording  # A script needs none of its libraries.

        grammar, starts = troupe.grammar.extended(troupe.calls), {each.call.name for each in troupe.behaviours.values()}
        engine, warn = engine_for(grammar, self.model, self.note), partial(mention, self.source, note=self.note)
        if damage := cut_short(self.source):
            self.note(damage)
        take = take_from_recording(self.source, engine, grammar, lines, rehearsal, lasting=starts, on_guess=warn)
        for direction in take.directions:
            self.report(f"Heard: {grammar.wording(direction.act, len(direction.marks))}")
        return take

    def _clips_for(self, take: Take, clips: Library) -> Library:
        return clips if take.clips == "built-in" and self.library else clips.up_to(take.clips)

    def _answers(self, grammar: Grammar) -> list[Answer]:
        path = self.answers or self.source.with_suffix(".answers")
        if is_recording(path):
            return recorded_answers(path, grammar, lambda answering: engine_for(answering, self.model, self.note))
        return written_answers(path) if self.answers or path.is_file() else []

    def dubbing(self, production: Production) -> Dubbing:
        if self.voices and not models_in(self.voices):
            raise DirectorError("there is no Piper voice (NAME.onnx with NAME.onnx.json) in this folder", self.voices)
        return Dubbing.with_voices(production, self.voices, files.downloads_folder() / "lines")


def _set_for(take: Take, scene: bpy.types.Scene, scenery: Scenery, clips: Library) -> Scenery:
    """Without what the take makes again, so that running it on its own output does not stack a second box."""
    if not (made := {thing.name for thing in made_earlier(scene)}):
        return scenery
    things = tuple(each for each in scenery.things if each.name not in made)
    props = tuple(each for each in scenery.props if each.name not in made)
    trial = Production(replace(scenery, things=things, props=props), clips, take)
    for direction in standing(take.directions):
        if isinstance(direction.act, SetAct):
            with suppress(DirectorError):  # It is told when the take is played.
                trial.direct(direction)
    return survey(scene, take.first_frame) if reclaim(scene, trial.preview().plan()) else scenery
