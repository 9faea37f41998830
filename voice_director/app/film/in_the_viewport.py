"""A screenplay imported into the open file."""

from collections.abc import Iterator
from pathlib import Path

import bpy

from ...stage.film.film_scenes import film_scenes
from ...stage.rendering.stills import Progress
from .. import viewports
from ..state import preferences
from ..state.status import status
from ..take.follow_edits import catch_up
from ..voicing import dubbing_for
from .importing import FilmImport


def imported(scene: bpy.types.Scene, path: Path, numbers: str) -> Iterator[Progress]:
    notes: list[str] = []
    library, lines = preferences.library(), preferences.lines_folder()
    job = FilmImport(path, numbers, scene, library, dubbing_for, lines, lambda text, line: notes.append(text))
    yield from job.steps()
    scenes = film_scenes()
    show(scene, next((each for each, entry in scenes if entry.number in job.staged), scenes[0][0]))
    unstaged = sum(each.startswith("not staged") for each in notes)
    for text in [each for each in dict.fromkeys(notes) if not each.startswith("not staged")][:3]:
        status().tell("note", text)
    counts = (len(job.staged), "staged"), (len(job.kept), "kept as they were")
    status().tell("done", f"Scenes: {', '.join(f'{count} {what}' for count, what in counts if count)}.")
    if unstaged:
        status().tell("note", f"Sentences that could not be staged: {unstaged}. They are listed under Set and Cast.")
    viewports.push_undo(bpy.context.scene, "Import screenplay")


def show(earlier: bpy.types.Scene, scene: bpy.types.Scene) -> None:
    for window in bpy.context.window_manager.windows:
        if window.scene == earlier:
            window.scene = scene
    catch_up(scene)
    viewports.show_camera(scene)
    viewports.show_whole_range(scene)
