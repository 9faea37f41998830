"""The `voice-director` command. Blender and the speech engines are imported only by the commands that need them."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..base.errors import DirectorError
from . import fetching, reading, running, seeing


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A file or a pipe gets UTF-8, so that a printed script can be read.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    options = vars(command_parser().parse_args(arguments))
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


def command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("voice-director", description="Direct character animation in Blender by voice.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    shared = {
        "--scene": ("SET.blend", "a set to play in, with its own actors, obstacles and props"),
        "--library": (
            "DIR",
            "a folder of CMU capture, or of your own clips (BVH, FBX or glTF) and NAME.behaviour.yaml files",
        ),
        "--model": ("DIR", "a Vosk model, or Moonshine base, to hear with"),
        "--phrases": ("FILE", "your own phrases, synonyms and macros"),
        "--language": ("CODE_OR_FILE", "a language other than English; to be heard, it needs --model"),
    }

    def command(run: Callable[..., None], *flags: str) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(command=run)
        for flag in flags:
            kind = str if flag == "--language" else Path
            added.add_argument(flag, type=kind, metavar=shared[flag][0], help=shared[flag][1])
        return added

    demo = command(running.demo, "--library")
    demo.add_argument("--out", type=Path, default=Path("demo"), metavar="DIR", help="where to write (default: demo)")
    run = command(running.run, *shared)
    run.add_argument(
        "source", type=Path, metavar="INPUT", help="a screenplay, a script, XAML, or a recording with its NAME.clicks"
    )
    run.add_argument(
        "--answers", type=Path, metavar="FILE", help="text or a recording, for a conversation (default: NAME.answers)"
    )
    run.add_argument("--notes", type=Path, metavar="FILE", help="text or a recording, on a screenplay's first scene")
    run.add_argument("--visitor", type=Path, metavar="VIDEO", help="a film of the audience, for behaviours to react to")
    run.add_argument(
        "--camera", type=Path, metavar="FILE", help="what filmed it, and from where (default: its NAME.camera.json)"
    )
    run.add_argument("--blend", type=Path, metavar="OUT.blend", help="save the animation")
    run.add_argument("--xaml", type=Path, metavar="OUT.xaml", help="write the take as XAML")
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
    run.add_argument("--burn-in", action="store_true", help="show the shot, lens and frame on the animatic")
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
    check = command(reading.check, "--scene", "--library", "--phrases", "--language")
    check.add_argument("script", type=Path, metavar="SCRIPT", help="a screenplay, a script, or XAML")
    check.add_argument("--json", action="store_true", dest="as_json", help="print each direction as a line of JSON")
    for each in (run, check):
        each.add_argument("--scenes", default="", metavar="1,4-6", help="only these scenes of a screenplay")
    command(reading.hear, *shared).add_argument("audio", nargs="+", metavar="AUDIO")
    calibrate = command(seeing.calibrate)
    calibrate.add_argument(
        "pictures", type=Path, nargs="+", metavar="PICTURE", help='side by side, or named "left" and "right"'
    )
    calibrate.add_argument("--out", type=Path, metavar="OUT.camera.json", help="write a camera file, or update one")
    calibrate.add_argument(
        "--corners", type=int, nargs=2, default=[9, 6], metavar="N", help="inside the board, each way (default: 9 6)"
    )
    calibrate.add_argument("--square", type=float, default=25, metavar="MM", help="a square's side (default: 25)")
    command(fetching.fetch).add_argument(
        "only", nargs="?", choices=["capture", "moonshine", "vosk", "voices"], help="fetch just this"
    )
    return parser


def _centimetres(text: str) -> float:
    with suppress(ValueError):
        if 0.01 <= (value := float(text)) <= 100:
            return value
    raise argparse.ArgumentTypeError(
        f'"{text}" is not a number of centimetres from 0.01 to 100; INPUT goes before --bake'
    )
