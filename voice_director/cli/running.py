"""The commands that stage a take: `run` and `demo`."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ..base import files
from ..base.errors import DirectorError
from ..direction.acts import Direction
from ..direction.take import Take, standing
from ..language.grammar.grammar import Grammar
from ..motion.library.library import Library
from .inputs import blamed_on, engine_for, is_recording, is_xaml, mention, note, script_at, troupe_for
from .outputs import Outputs

if TYPE_CHECKING:
    from ..app.production import Production
    from ..app.scratch_voices import Dubbing
    from ..reactions.conversation.answers import Answer
    from ..reactions.troupe import Troupe
    from ..reactions.xaml.player import Player
    from ..world.scenery import Scenery


def demo(out: Path, library: Path | None) -> None:
    """Hear the example recording, and write its animation, storyboard and animatic."""
    run(
        files.EXAMPLES / "skit.ogg",
        library=library,
        blend=out / "skit.blend",
        board=out / "skit.pdf",
        video=out / "skit.mp4",
    )


def run(
    source: Path,
    scene: Path | None = None,
    library: Path | None = None,
    model: Path | None = None,
    phrases: Path | None = None,
    language: str | None = None,
    voices: Path | None = None,
    bake: float | None = None,
    answers: Path | None = None,
    **wanted: Any,
) -> None:
    """Stage a script, a recording or XAML."""
    from ..app.production import Production
    from ..app.scratch_voices import is_saved
    from ..reactions.offline import perform, resolve
    from ..stage.data.blend_file import open_scene
    from ..stage.edits.identity import free_copies
    from ..stage.set.scene_names import names_in
    from ..stage.set.survey import survey
    from ..stage.staging import adopt_set

    outputs = Outputs(**wanted)
    _check_inputs(source, answers, outputs)
    clips, stage = Library(library), open_scene(scene)
    free_copies(stage)
    adopt_set(stage)
    scenery = survey(stage)
    grammar = names_in(stage, clips.taught).spoken_grammar(language, phrases)
    with ExitStack() as cleanup, blamed_on(source):
        document, is_script = None, not is_xaml(source) and not is_recording(source)
        troupe = troupe_for(grammar, library, source if is_script else None)
        if is_xaml(source):
            document = _document(source, grammar, clips)
            take = document.header  # An exported take has all its directions here.
        elif is_recording(source):
            take = _heard(source, troupe, model, Path(cleanup.enter_context(TemporaryDirectory())), scenery, clips)
        else:
            take = script_at(source, grammar.extended(troupe.calls))
        if not take.directions and not document:
            raise DirectorError("there are no directions in it")
        production = Production(scenery, clips := _clips_for(take, clips, library), take)
        dubbing = _dubbing(production, voices)
        voiced = partial(_voiced, dubbing, True)
        if document and not take.directions:
            said = _answers(source, answers, grammar, model) if answers or document.interactive else []
            take = perform(document, production.planner, grammar, voiced=voiced, answers=said, report=print, note=note)
        else:
            take = replace(take, directions=tuple(_voiced(dubbing, not is_saved(take), standing(take.directions))))
            take = resolve(take, production.planner, grammar, troupe.behaviours, voiced=voiced, note=note)
        for line, text in dict.fromkeys([*dubbing.notes, *production.play(take.directions)]):
            note(text, line)
        _deliver(production, stage, clips, bake, outputs, source.stem)


def _check_inputs(source: Path, answers: Path | None, outputs: Outputs) -> None:
    if source.suffix.lower() == ".blend":
        raise DirectorError("INPUT is a script, a recording or XAML; give a set with --scene", source)
    if answers and not is_xaml(source):
        raise DirectorError("--answers is for a conversation, and this is not XAML", source)
    if outputs.xaml and outputs.xaml.resolve() == source.resolve():
        raise DirectorError("--xaml would write over INPUT; give another name", source)


def _document(source: Path, grammar: Grammar, clips: Library) -> "Player":
    from ..planning.planner import FIRST_ACTOR
    from ..reactions.xaml.player import load_xaml

    document = load_xaml(source, grammar, clips, FIRST_ACTOR)
    for text in document.notes:
        note(text)
    return document


def _heard(source: Path, troupe: "Troupe", model: Path | None, lines: Path, scenery: "Scenery", clips: Library) -> Take:
    from ..planning.rehearsal import Rehearsal
    from ..speech.recording import take_from_recording

    grammar, starts = troupe.grammar.extended(troupe.calls), {each.call.name for each in troupe.behaviours.values()}
    engine, warn = engine_for(grammar, model), partial(mention, source)
    take = take_from_recording(source, engine, grammar, lines, Rehearsal(scenery, clips), lasting=starts, on_guess=warn)
    for direction in take.directions:
        print("Heard:", grammar.wording(direction.act, len(direction.marks)))
    return take


def _clips_for(take: Take, clips: Library, library: Path | None) -> Library:
    if take.clips == "built-in" and library is None:
        return Library(capture=False)
    if take.clips == "capture" and not clips.uses_capture:
        note("this take was made with capture; the built-in clips play until you run `fetch`.")
    return clips


def _answers(source: Path, given: Path | None, grammar: Grammar, model: Path | None) -> list["Answer"]:
    from ..reactions.conversation.answers import recorded_answers, written_answers

    path = given or source.with_suffix(".answers")
    if is_recording(path):
        return recorded_answers(path, grammar, lambda answering: engine_for(answering, model))
    return written_answers(path) if given or path.is_file() else []


def _dubbing(production: "Production", voices: Path | None) -> "Dubbing":
    from ..app.scratch_voices import Dubbing
    from ..speech.voices import models_in

    if voices and not models_in(voices):
        raise DirectorError("there is no Piper voice (NAME.onnx with NAME.onnx.json) in this folder", voices)
    return Dubbing.with_voices(production, voices, files.downloads_folder() / "lines")


def _voiced(dubbing: "Dubbing", is_new: bool, directions: Sequence[Direction]) -> list[Direction]:
    return dubbing.voiced(directions, lambda _: is_new)


def _deliver(
    production: "Production", stage: Any, clips: Library, bake: float | None, outputs: Outputs, title: str
) -> None:
    plan = production.stage(stage)
    for text in production.staging_notes:
        note(text)
    production.store(stage)
    clip_set = "CMU capture" if clips.uses_capture else "the built-in clips"
    print(f"Staged {(plan.last_frame + 1) / plan.fps:.1f} s with {', '.join(plan.actors) or 'nobody'}, on {clip_set}.")
    if bake:
        from ..stage.baking.bake import bake as bake_scene

        print(*bake_scene(stage, bake / 100), sep="\n")
    outputs.write(stage, plan, title, production.take, production.grammar)
