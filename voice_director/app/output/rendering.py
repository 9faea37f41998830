"""A board or an animatic rendered a step at a time, so that Blender goes on listening and drawing in between."""

import os
import re
from collections.abc import Callable, Generator, Iterator
from itertools import count
from pathlib import Path
from typing import Any, cast

import bpy

from ...base.errors import DirectorError
from ...stage.data import take_texts
from ...stage.edits.handles import fingerprint
from ...stage.film.film_scenes import entry_of
from ...stage.rendering.stills import Progress
from .. import viewports
from ..state.session import Part, part
from ..state.status import Rendering, redraw, status
from ..take.open_take import open_take
from ..take.playback import playback
from ..viewports import modal_operators
from .renders import Renders, reel_of
from .whole_film import all_reels

STEP_SECONDS = 0.02


class Renderer(Part):
    def __init__(self) -> None:
        self._jobs: list[tuple[Iterator[Progress], Path | None]] = []  # The first is under way.
        self._scene = 0  # its session_uid, which a new name does not change
        self._fingerprint = ""  # none for work that may change the take itself

    def render(self, scene: bpy.types.Scene, kind: str) -> None:
        """After any that is under way."""
        was_idle = not self._jobs
        self.queue(scene, kind)
        if was_idle:
            self._run(scene)

    def work(self, scene: bpy.types.Scene, steps: Iterator[Progress]) -> None:
        """Other long work, which shows its progress and is cancelled in the same way."""
        self.require_idle()
        playback().cut(scene)
        self._jobs, self._scene, self._fingerprint = [(steps, None)], scene.session_uid, ""
        status().rendering = Rendering("Staging", 0)
        self._run(scene)

    def queue(self, scene: bpy.types.Scene, kind: str) -> None:
        """For `step` to work through."""
        if self._jobs and self._scene != scene.session_uid:
            raise DirectorError('another scene is being rendered; wait, or say "cancel render"')
        playback().cut(scene)
        job = _job(scene, kind)
        if any(path and path.suffix == job[1].suffix for _, path in self._jobs):
            return status().tell("note", f"The {kind} is being rendered already.")
        self._jobs.append(job)
        if self._jobs[1:]:
            return status().tell("note", f"The {kind} is next.")
        self._scene, self._fingerprint = scene.session_uid, fingerprint(scene)
        status().rendering = Rendering("Starting", 0)

    def _run(self, scene: bpy.types.Scene) -> None:
        """With no window there are no timers, so it is done at once."""
        if window := viewports.window_of(scene):
            bpy.app.timers.register(_tick, first_interval=STEP_SECONDS)
            with bpy.context.temp_override(window=window):
                bpy.ops.voice_director.watch_render("INVOKE_DEFAULT")
        else:
            while self._jobs:
                self.step()

    def step(self) -> None:
        scene = next((scene for scene in bpy.data.scenes if scene.session_uid == self._scene), None)
        if scene is None or (self._fingerprint and fingerprint(scene) != self._fingerprint):
            return self.cancel("The render was cancelled, as the take or the set changed.")
        if viewports.is_playing(scene) or _is_in_use():
            return None
        steps, path = self._jobs[0]
        try:
            progress = next(steps, None)
        except BaseException:
            self._end()
            raise
        if progress:
            counted = f" {progress.done + 1} of {progress.total}" if progress.total > 1 else ""
            status().rendering = Rendering(progress.what + counted, progress.done / max(progress.total, 1))
            return redraw()
        del self._jobs[0]
        if path:
            status().rendered = str(path)
            status().tell("done", f"Wrote {path.name}.")
        return None if self._jobs else self._end()

    def cancel(self, why: str = "The render was cancelled.") -> None:
        if self._jobs:
            self._end()
            status().tell("note", why)

    def require_idle(self) -> None:
        """Or one misheard word would cost a long render."""
        if self._jobs:
            raise DirectorError('a render is under way; wait, or say "cancel render"')

    def _end(self) -> None:
        jobs, self._jobs, status().rendering = self._jobs, [], None
        for steps, _ in jobs:
            cast(Generator, steps).close()
        if bpy.app.timers.is_registered(_tick):
            bpy.app.timers.unregister(_tick)
        redraw()

    def leave_file(self) -> None:
        self._end()


renderer = part(Renderer)


def _tick() -> float | None:
    try:
        renderer().step()
    except DirectorError as error:
        status().tell("error", error)
    return STEP_SECONDS if status().rendering else None


def _is_in_use() -> bool:
    """Drawing a frame moves the playhead and back, which would fight a drag or a render of the animator's own."""
    windows = bpy.context.window_manager.windows
    dragging = any(each.bl_idname.startswith("TRANSFORM_") for each in modal_operators())
    return dragging or bpy.app.is_job_running("RENDER") or any(window.screen.is_scrubbing for window in windows)


def _job(scene: bpy.types.Scene, kind: str) -> tuple[Iterator[Progress], Path]:
    production, text, chosen = open_take().production(scene), take_texts.current(scene), scene.voice_director_boards
    if text is None or (plan := status().plan) is None or not production.take.directions:
        raise DirectorError("there is nothing to render yet; give some directions first")
    film = entry_of(scene) if chosen.whole_film else None
    title = film.title if film else f"{Path(bpy.data.filepath).stem} {text.name}".strip()
    stem = _unused(_folder(chosen), title, (".pdf", ".csv", "-panels") if kind == "board" else (".mp4", ".otio"))
    reel, own_renderer = reel_of(scene, production, plan), chosen.renderer == "SCENE"

    def steps(make: Callable[..., Iterator[Progress]], *arguments: object) -> Iterator[Progress]:
        reels = (yield from all_reels(scene)) if film else [reel]
        yield from make(Renders(reels, own_renderer), *arguments)

    def path(ending: str, wanted: bool) -> Path | None:
        return Path(f"{stem}{ending}") if wanted else None

    if kind == "animatic":
        video = Path(f"{stem}.mp4")
        return steps(
            Renders.animatic, video, path(".otio", chosen.edit_list), chosen.quality == "DRAFT", chosen.burn_in
        ), video
    pdf = Path(f"{stem}.pdf")
    return steps(Renders.board, title, pdf, path("-panels", chosen.panels), path(".csv", chosen.shot_list)), pdf


def _folder(chosen: Any) -> Path:
    folder = Path(bpy.path.abspath(chosen.folder or "//")).expanduser()
    if not folder.is_absolute():
        raise DirectorError("there is nowhere to put it; save the .blend, or choose a folder under Boards")
    return folder


def _unused(folder: Path, title: str, endings: tuple[str, ...]) -> Path:
    """Each render is a new version, since an earlier one may have been handed over or drawn on."""
    name = re.sub(r"\W+", "-", title).strip("-")
    stems = (folder / f"{name}-v{version:02}" for version in count(1))
    return next(stem for stem in stems if not any(os.path.lexists(f"{stem}{ending}") for ending in endings))
