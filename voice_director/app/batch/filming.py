"""A screenplay, staged for the command line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from ...direction.acts import Direction
from ...direction.take import standing
from ...language.script import parse_script
from ...motion.library.library import Library
from ...plan.plan import Plan
from ...stage.data import take_texts
from ...stage.data.blend_file import open_scene
from ...stage.data.recordings import located, owned
from ...stage.film.film_scenes import film_scenes
from ...stage.rendering.reels import Reel
from ...stage.rendering.stills import Progress
from ...stage.set.survey import survey
from ..converting import convert_clips
from ..film.importing import FilmImport, settle
from ..output.renders import reel_of
from ..production import Production, grammar_for
from .notes import Noting
from .sources import blamed_on
from .staging import Job


def filmed(job: Job, numbers: str, notes: Path | None, lines: Path, found: list[Reel]) -> Iterator[Progress]:
    """Adds the scenes that were asked for to `found`. Any that the file has from an earlier draft is played again.

    The `notes` are on the first of them.
    """
    for note in convert_clips([job.library] if job.library else []):
        job.note(note)
    library, home, reels = Library(job.library), open_scene(job.scene), dict[bpy.types.Scene, Reel]()

    def keep(scene: bpy.types.Scene, production: Production, plan: Plan) -> None:
        reels[scene] = reel_of(scene, production, plan)

    work = FilmImport(job.source, numbers, home, library, job.dubbing, lines, job.note, keep)
    yield from work.steps()
    scenes = [scene for scene, entry in film_scenes() if entry.number in work.wanted]
    for done, scene in enumerate(scenes):
        is_noted = notes and scene == scenes[0]
        if (is_noted or scene not in reels) and (text := take_texts.current(scene)):
            yield Progress(done, len(scenes), "Reading scene")
            with blamed_on(Path(text.name)):
                production = _played_again(scene, text, library, job, lines, notes if is_noted else None)
            settle(scene, production, plan := production.stage(scene))
            keep(scene, production, plan)
    for window in bpy.context.window_manager.windows:
        window.scene = scenes[0]
    if job.scene is None:
        bpy.data.scenes.remove(home)
    found += [reels[scene] for scene in scenes if scene in reels]


def _played_again(
    scene: bpy.types.Scene, text: bpy.types.Text, library: Library, job: Job, lines: Path, notes: Path | None
) -> Production:
    take = parse_script(text.as_string(), grammar_for(survey(scene), library), text.name, stored=True)
    clips = library.up_to(take.clips)
    made = [Production(survey(scene, take.first_frame), clips, take)]

    def planned(directions: Sequence[Direction]) -> Production:
        production = made[-1].rewound(replace(made[-1].take, directions=tuple(directions)), clips) or made[0].fork()
        rest = [located(each, lines) for each in directions[len(production.take.directions) :]]
        for direction in job.dubbing(production).voiced(rest, lambda at: not rest[at].stored):
            production.direct(owned(direction, lines))
        made[1:] = [production]
        return production

    production = planned(standing(take.directions))
    if notes:
        (noting := Noting(scene, production, planned)).take(notes, job)
        text.from_string((production := noting.production).script())
        take_texts.note_captions(text, production.take.directions)
    return production
