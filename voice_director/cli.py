"""The `voice-director` command. Blender and the speech engines are imported only by the commands that need them."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from . import files
from .dialect import Names, require_model
from .direction.acts import Direction, Say
from .direction.grammar import Grammar
from .direction.script import parse_script, read_script, write_direction
from .direction.take import Take, standing
from .errors import DirectorError
from .motion.library import Library
from .outputs import Outputs

if TYPE_CHECKING:
    from .speech.engine import Engine
    from .speech.hearing import Guess
    from .stage.production import Production

RECORDINGS = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".m4a"}


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    try:
        options.pop("command")(**options)
    except DirectorError as error:
        print(f"voice-director: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
        return 141
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("voice-director", description="Direct character animation in Blender by voice.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    shared = {
        "--scene": ("SET.blend", "a set to play in, with its own actors, obstacles and props"),
        "--library": ("DIR", "a folder of CMU capture, or of your own NAME.bvh clips"),
        "--model": ("DIR", "a Vosk model to hear with"),
        "--phrases": ("FILE", "your own phrases, synonyms and macros"),
        "--language": ("CODE_OR_FILE", "a language other than English; to be heard, it needs --model"),
    }

    def command(run: Callable[..., None], *flags: str) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__.lstrip("_"), help=run.__doc__, description=run.__doc__)
        added.set_defaults(command=run)
        for flag in flags:
            kind = str if flag == "--language" else Path
            added.add_argument(flag, type=kind, metavar=shared[flag][0], help=shared[flag][1])
        return added

    demo = command(_demo, "--library")
    demo.add_argument("--out", type=Path, default=Path("demo"), metavar="DIR", help="where to write (default: demo)")
    run = command(_run, *shared)
    run.add_argument("source", type=Path, metavar="INPUT", help="a script, or a recording with its NAME.clicks")
    run.add_argument("--blend", type=Path, metavar="OUT.blend", help="save the animation")
    run.add_argument("--board", type=Path, metavar="OUT.pdf", help="write the storyboard")
    run.add_argument("--panels", type=Path, metavar="DIR", help="write the storyboard's panels as PNG")
    run.add_argument("--shots", type=Path, metavar="OUT.csv", help="write the shot list")
    run.add_argument("--video", type=Path, metavar="OUT.mp4", help="write the animatic, with sound and captions")
    run.add_argument("--edit", type=Path, metavar="OUT.otio", help="write an edit list, with its media in OUT-media")
    run.add_argument(
        "--renderer", choices=["workbench", "scene"], default="workbench", help="draw in Workbench, or as the set does"
    )
    run.add_argument(
        "--quality", choices=["draft", "full"], default="draft", help="the animatic small and on twos, or in full"
    )
    run.add_argument("--voices", type=Path, metavar="DIR", help="your own Piper voices, for typed lines")
    run.add_argument(
        "--bake",
        type=_centimetres,
        nargs="?",
        const=1.0,
        metavar="CM",
        help="bake one action for each actor, moving no joint by more than this (default: 1)",
    )
    run.add_argument("--release", action="store_true", help="leave nothing of the add-on in the saved scene")
    check = command(_check, "--scene", "--library", "--phrases", "--language")
    check.add_argument("script", type=Path, metavar="SCRIPT")
    command(_hear, *shared).add_argument("audio", nargs="+", metavar="AUDIO")
    command(_fetch).add_argument("only", nargs="?", choices=["capture", "vosk", "voices"], help="fetch just this")
    return parser


def _centimetres(text: str) -> float:
    with suppress(ValueError):
        if 0.01 <= (value := float(text)) <= 100:
            return value
    raise argparse.ArgumentTypeError(
        f'"{text}" is not a number of centimetres from 0.01 to 100; INPUT goes before --bake'
    )


def _demo(out: Path, library: Path | None) -> None:
    """Hear the example recording, and write its animation, storyboard and animatic."""
    _run(
        files.EXAMPLES / "skit.ogg",
        library=library,
        blend=out / "skit.blend",
        board=out / "skit.pdf",
        video=out / "skit.mp4",
    )


def _run(
    source: Path,
    scene: Path | None = None,
    library: Path | None = None,
    model: Path | None = None,
    phrases: Path | None = None,
    language: str | None = None,
    voices: Path | None = None,
    bake: float | None = None,
    **wanted: Any,
) -> None:
    """Stage a script or a recording."""
    from .planning.rehearsal import Rehearsal
    from .stage.blend_file import open_scene
    from .stage.identity import free_copies
    from .stage.names import names_in
    from .stage.production import Production
    from .stage.staging import adopt_set
    from .stage.survey import survey

    if source.suffix.lower() == ".blend":
        raise DirectorError("INPUT is a script or a recording; give a set with --scene", source)
    outputs = Outputs(**wanted)
    clips, stage = Library(library), open_scene(scene)
    free_copies(stage)
    adopt_set(stage)
    scenery = survey(stage)
    grammar = names_in(stage, clips.taught).spoken_grammar(language, phrases)
    with ExitStack() as cleanup, _blamed_on(source):
        if source.suffix.lower() in RECORDINGS:
            from .speech.recording import take_from_recording

            lines = Path(cleanup.enter_context(TemporaryDirectory()))
            engine, warn = _engine(grammar, model), partial(_mention, source)
            take = take_from_recording(source, engine, grammar, lines, Rehearsal(scenery, clips), on_guess=warn)
            for direction in take.directions:
                print("Heard:", grammar.wording(direction.act, bool(direction.marks)))
        else:
            take = _read_script(source, grammar)
        if not take.directions:
            raise DirectorError("there are no directions in it")
        if take.clips == "built-in" and library is None:
            clips = Library(capture=False)
        elif take.clips == "capture" and not clips.uses_capture:
            print(
                "Note: this take was made with capture; the built-in clips play until you run `fetch`.", file=sys.stderr
            )
        production = Production(scenery, clips, take)
        for line, note in _played(production, take, voices):
            print(f"Note{f' (line {line})' if line else ''}: {note}", file=sys.stderr)
        plan = production.stage(stage)
        for note in production.staging_notes:
            print(f"Note: {note}", file=sys.stderr)
        production.store(stage)
        clip_set = "CMU capture" if clips.uses_capture else "the built-in clips"
        print(
            f"Staged {(plan.last_frame + 1) / plan.fps:.1f} s with {', '.join(plan.actors) or 'nobody'}, on {clip_set}."
        )
        if bake:
            from .stage.bake import bake as bake_scene

            print(*bake_scene(stage, bake / 100), sep="\n")
        outputs.write(stage, plan, source.stem, lambda each: grammar.wording(each.act, bool(each.marks)))


def _played(production: "Production", take: Take, voices: Path | None) -> list[tuple[int | None, str]]:
    """With scratch voices. Returns the notes, each with its line."""
    from .speech.voices import models_in
    from .stage.scratch import Dubbing, is_saved

    if voices and not models_in(voices):
        raise DirectorError("there is no Piper voice (NAME.onnx with NAME.onnx.json) in this folder", voices)
    dubbing = Dubbing.with_voices(production, voices, files.downloads_folder() / "lines")
    directions = dubbing.voiced(standing(take.directions), lambda _: not is_saved(take))
    return dubbing.notes + production.play(directions)


def _check(script: Path, scene: Path | None, library: Path | None, phrases: Path | None, language: str | None) -> None:
    """Print each direction of a script in standard wording."""
    grammar = _names(scene, library).spoken_grammar(language, phrases)
    for direction in parse_script(read_script(script), grammar, script).directions:
        print(write_direction(direction, grammar.standard))


def _hear(
    audio: list[str],
    scene: Path | None,
    library: Path | None,
    model: Path | None,
    phrases: Path | None,
    language: str | None,
) -> None:
    """Print the directions heard in recordings, as one JSON line a file."""
    from .speech.hearing import Guess, hear_file

    grammar = _names(scene, library).spoken_grammar(language, phrases)
    engine = _engine(grammar, model)
    for file in audio:
        heard = []
        for result in hear_file(Path(file), engine, grammar):
            if isinstance(result, Guess):
                _mention(file, result)
            else:
                heard.append({"text": result.text, "start": round(result.start, 2), "end": round(result.end, 2)})
        print(json.dumps({"file": file, "directions": heard}), flush=True)


def _names(scene: Path | None, library: Path | None) -> Names:
    clips = tuple(Library(library).taught)
    if scene is None:
        return Names(clips=clips)
    from .stage.blend_file import open_scene
    from .stage.names import names_in

    return names_in(open_scene(scene), clips)


def _engine(grammar: Grammar, model: Path | None) -> "Engine":
    from .speech.engine import open_engine, unsayable

    require_model(grammar, model, "unzip one, and give its folder with --model")
    engine = open_engine(grammar, model)
    if names := sorted(unsayable(engine, grammar)):
        listed = ", ".join(f'"{name}"' for name in names[:10]) + (f" and {len(names) - 10} more" if names[10:] else "")
        print(f"Note: cannot be said: {listed}. Rename each, or give an object a spoken alias.", file=sys.stderr)
    return engine


def _mention(file: object, guess: "Guess") -> None:
    if guess.directions:
        at = guess.directions[0].start
        print(f'Note: {file}: "{guess.text}" at {at:.1f} s is a guess, left out unless "yes" follows.', file=sys.stderr)


def _fetch(only: str | None) -> None:
    """Download the CMU motion capture, the English Vosk model and Piper voices, which are used from then on."""
    from tqdm import tqdm

    from .fetch import fetch_capture, fetch_voices, fetch_vosk

    for name, fetch in (("capture", fetch_capture), ("vosk", fetch_vosk), ("voices", fetch_voices)):
        if only in (None, name):
            with tqdm(desc=name, bar_format="{desc:8}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}", total=1) as bar:
                fetch(partial(_show_progress, bar))
    print("Kept in", files.downloads_folder())


def _show_progress(bar: Any, done: int, total: int) -> None:
    bar.update(done / max(total, done, 1) - bar.n)


def _read_script(path: Path, grammar: Grammar) -> Take:
    """With each recording found from the script's folder."""

    def located(direction: Direction) -> Direction:
        act = direction.act
        if isinstance(act, Say) and act.recording:
            return replace(direction, act=replace(act, recording=str(path.parent.absolute() / act.recording)))
        return direction

    take = parse_script(read_script(path), grammar, path)
    return replace(take, directions=tuple(map(located, take.directions)))


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """The planner knows a direction's line, but not its file."""
    try:
        yield
    except DirectorError as error:
        raise DirectorError(error.cause, error.file or path, error.line) from None
