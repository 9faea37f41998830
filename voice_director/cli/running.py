"""The commands that stage a take: `run` and `demo`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..app.batch.sources import is_xaml
from ..base import files
from ..base.delivering import telling_what_is_kept
from ..base.errors import DirectorError
from ..screenplay.files.opening import is_screenplay
from .notes import note
from .outputs import Outputs, follow, progress_bar
from .seeing import watched

if TYPE_CHECKING:
    from ..app.batch.staging import Job
    from ..stage.rendering.reels import Reel


def demo(out: Path, library: Path | None) -> None:
    """Stage the example screenplay, hear notes on it, and write its animation, storyboard and animatic."""
    run(
        files.EXAMPLES / "last-train.fountain",
        notes=files.EXAMPLES / "last-train-notes.ogg",
        library=library,
        blend=out / "last-train.blend",
        board=out / "last-train.pdf",
        video=out / "last-train.mp4",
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
    scenes: str = "",
    notes: Path | None = None,
    visitor: Path | None = None,
    camera: Path | None = None,
    **wanted: Any,
) -> None:
    """Stage a screenplay, a script, a recording or XAML."""
    from ..app.batch.staging import Job
    from ..app.output.renders import reel_of

    outputs = Outputs(**wanted)
    _check_inputs(source, answers, visitor, camera)
    outputs.refuse_writing_over([source], "INPUT")
    outputs.refuse_writing_over(filter(None, (answers, phrases, notes, visitor, camera)), "a file that is read")
    job = Job(source, note, print, scene, library, model, phrases, language, voices, answers)
    if is_screenplay(source):
        return _run_film(job, scenes, notes, bake, outputs)
    if scenes or notes:
        option = "--scenes" if scenes else "--notes"
        raise DirectorError(f"{option} is for a screenplay, and this is not Fountain or Final Draft", source)
    if visitor:
        job = replace(job, film=watched(visitor, camera))
    with job.staged() as staged:
        outputs.refuse_writing_over(staged.needs, "a file that the script or the set uses")
        plan, clips = staged.plan, _CLIPS.get(staged.production.take.clips, "CMU capture")
        print(f"Staged {(plan.last_frame + 1) / plan.fps:.1f} s with {', '.join(plan.actors) or 'nobody'}, on {clips}.")
        if bake:
            _bake(staged.scene, bake)
        with telling_what_is_kept(note):
            outputs.write([reel_of(staged.scene, staged.production, plan)], source.stem, staged)


def _run_film(job: "Job", scenes: str, notes: Path | None, bake: float | None, outputs: Outputs) -> None:
    from ..app.batch.filming import filmed
    from ..stage.film.film_scenes import film_scenes

    if outputs.xaml:
        raise DirectorError("--xaml holds one take; export a scene's from Blender", job.source)
    reels: list[Reel] = []
    told: list[tuple[str, int | None]] = []
    heard: list[str] = []
    job = replace(job, note=lambda text, line=None: told.append((text, line)), report=heard.append)
    with files.scratch_folder() as lines:
        follow("Screenplay", filmed(job, scenes, notes, lines, reels))
        for each in dict.fromkeys(told):
            note(*each)
        for text in heard:
            print(text)
        seconds = sum(reel.frames / reel.plan.fps for reel in reels)
        print(f"Staged {len(reels)} scene{'s' * (len(reels) > 1)}, {seconds:.1f} s in all.")
        for reel in reels if bake else ():
            _bake(reel.scene, bake or 1)
        with telling_what_is_kept(note):
            outputs.write(reels, film_scenes()[0][1].title)


def _bake(scene: Any, centimetres: float) -> None:
    from ..stage.baking.bake import bake

    with progress_bar("Baking") as bar:
        outcomes = bake(scene, centimetres / 100, lambda share: bar.update(share - bar.n))
    print(*outcomes, sep="\n")


def _check_inputs(source: Path, answers: Path | None, visitor: Path | None, camera: Path | None) -> None:
    if source.suffix.lower() == ".blend":
        raise DirectorError("INPUT is a screenplay, a script, a recording or XAML; give a set with --scene", source)
    if answers and not is_xaml(source):
        raise DirectorError("--answers is for a conversation, and this is not XAML", source)
    if visitor and is_screenplay(source):
        raise DirectorError("--visitor is for a script with a behaviour, and this is a screenplay", source)
    if camera and not visitor:
        raise DirectorError("--camera describes the camera of a film; give that with --visitor")
    if visitor and not source.is_file():  # before the film has been watched for nothing
        files.read_text(source)
