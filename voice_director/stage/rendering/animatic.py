"""The animatic: the scene's frame range as a movie with sound and captions, and as an edit list with its media."""

import shutil
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.files import scratch_folder, writing
from ...board.edit_media import media_folder, publish_media
from ...plan.plan import Plan
from .movie import encode, mix_sound
from .scene_cut import Cut, captions_of, cuts_of, sounds_of
from .stills import Progress, size_of, stills

DRAFT_PIXELS = 640
DRAFT_DRAWINGS_A_SECOND = 12


def animatic(
    scene: bpy.types.Scene,
    plan: Plan,
    *,
    video: Path | None,
    edit: Path | None,
    own_renderer: bool = False,
    draft: bool = True,
) -> Generator[Progress, None, None]:
    """A draft is small and holds each drawing, as on twos. Otherwise every frame is drawn, at the scene's size."""
    render, cuts = scene.render, cuts_of(scene)
    rate = render.fps, render.fps_base
    pixels = max(render.resolution_x, render.resolution_y) * render.resolution_percentage // 100
    pixels = DRAFT_PIXELS if draft else pixels
    size = size_of(scene, pixels)
    # Blender reads "#" and braces in an output path as patterns, so it is given only names of our own.
    with scratch_folder() as work, ExitStack() as outputs:
        video_draft, edit_draft = (path and outputs.enter_context(delivered(path)) for path in (video, edit))
        pictures = yield from _drawn(scene, cuts, work, pixels, own_renderer, draft)
        if video and video_draft:
            yield Progress(0, 1, "Encoding")
            sound = work / "sound.mp4" if sounds_of(scene) else None
            if sound:
                mix_sound(scene, sound)
            encode(work / "animatic.mp4", pictures, size, rate, sound, captions_of(scene))
            with writing(video):
                shutil.copyfile(work / "animatic.mp4", video_draft)
        if edit and edit_draft:
            from .edit_list import write_edit_list

            media = work / "media"
            movies = [media / f"shot-{number:02}.mp4" for number in range(1, len(cuts) + 1)]
            for done, (cut, movie) in enumerate(zip(cuts, movies, strict=True)):
                yield Progress(done, len(cuts), "Encoding shots")
                encode(movie, pictures[cut.start : cut.end], size, rate)
            folder = media_folder(edit)
            write_edit_list(edit_draft, scene, plan, list(zip(cuts, movies, strict=True)), folder.name)
            publish_media(media, folder, edit_draft)


def _drawn(
    scene: bpy.types.Scene, cuts: list[Cut], folder: Path, pixels: int, own_renderer: bool, draft: bool
) -> Generator[Progress, None, list[Path]]:
    """A picture for each frame. Holds start afresh at a cut, so that it falls on its very frame."""
    hold = max(round(scene.render.fps / scene.render.fps_base / DRAFT_DRAWINGS_A_SECOND), 1) if draft else 1
    frames = [scene.frame_start + n - (n - cut.start) % hold for cut in cuts for n in range(cut.start, cut.end)]
    return stills(scene, frames, folder, pixels, own_renderer, draft=draft)
