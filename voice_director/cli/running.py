"""The commands that stage a take: `run` and `demo`."""

from pathlib import Path
from typing import Any

from ..app.batch.sources import is_xaml
from ..base import files
from ..base.delivering import telling_what_is_kept
from ..base.errors import DirectorError
from .notes import note
from .outputs import Outputs


def demo(out: Path, library: Path | None) -> None:
    """Hear the example recording, and write its animation, storyboard and animatic."""
    run(
        files.EXAMPLES / "skit.ogg",
        library=library,
        blend=out / "skit.blend",
        board=out / "skit.pdf",
        video=out / "skit.mp4",
    )


_CLIPS: dict[str | None, str] = {
    "built-in": "the built-in clips",
    "cmu and rocketbox": "CMU capture and Rocketbox clips",
}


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
    from ..app.batch.staging import Job
    from ..stage.baking.bake import bake as bake_scene

    outputs = Outputs(**wanted)
    _check_inputs(source, answers)
    outputs.refuse_writing_over([source], "INPUT")
    outputs.refuse_writing_over(filter(None, (answers, phrases)), "a file that is read")
    with Job(source, note, print, scene, library, model, phrases, language, voices, answers).staged() as staged:
        outputs.refuse_writing_over(staged.needs, "a file that the script or the set uses")
        plan, clips = staged.plan, _CLIPS.get(staged.production.take.clips, "CMU capture")
        print(f"Staged {(plan.last_frame + 1) / plan.fps:.1f} s with {', '.join(plan.actors) or 'nobody'}, on {clips}.")
        if bake:
            print(*bake_scene(staged.scene, bake / 100), sep="\n")
        with telling_what_is_kept(note):
            outputs.write(staged, source.stem)


def _check_inputs(source: Path, answers: Path | None) -> None:
    if source.suffix.lower() == ".blend":
        raise DirectorError("INPUT is a script, a recording or XAML; give a set with --scene", source)
    if answers and not is_xaml(source):
        raise DirectorError("--answers is for a conversation, and this is not XAML", source)
