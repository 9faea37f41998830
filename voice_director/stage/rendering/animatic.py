"""The animatic: each scene's frame range as one movie with sound and captions, and as an edit list with its media."""

import shutil
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from itertools import accumulate
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.errors import DirectorError
from ...base.files import scratch_folder, writing
from ...board.edit_media import media_folder, publish_media
from ...board.subtitles import Subtitle
from ..data.playhead import playhead_kept
from .movie import encode, mix_sound
from .reels import Reel
from .scene_cut import Cut, captions_of, cuts_of, sounds_of
from .stills import Progress, size_of, stills

DRAFT_PIXELS = 640
DRAFT_DRAWINGS_A_SECOND = 12


def animatic(
    reels: Sequence[Reel],
    *,
    video: Path | None,
    edit: Path | None,
    own_renderer: bool = False,
    draft: bool = True,
    burn_in: bool = False,
) -> Generator[Progress, None, None]:
    """A draft is small and holds each drawing, as on twos. Otherwise every frame is drawn, at the scene's size."""
    render, cuts = reels[0].scene.render, [cuts_of(reel.scene) for reel in reels]
    rate = render.fps, render.fps_base
    pixels = max(render.resolution_x, render.resolution_y) * render.resolution_percentage // 100
    pixels = DRAFT_PIXELS if draft else pixels
    size, starts = size_of(reels[0].scene, pixels), [0, *accumulate(reel.frames for reel in reels[:-1])]
    for reel in reels:
        if (reel.scene.render.fps, reel.scene.render.fps_base, size_of(reel.scene, pixels)) != (*rate, size):
            raise DirectorError(f'"{reel.scene.name}" has another frame rate or shape than the first scene')
    # Blender reads "#" and braces in an output path as patterns, so it is given only names of our own.
    with scratch_folder() as work, ExitStack() as outputs:
        video_draft, edit_draft = (path and outputs.enter_context(delivered(path)) for path in (video, edit))
        pictures: list[Path] = []
        for reel, own in zip(reels, cuts, strict=True):
            frames, prefix = _held(reel.scene, own, draft), f"{len(pictures)}_"
            yield from reel.told(stills(reel.scene, frames, work, pixels, own_renderer, draft=draft, prefix=prefix))
            pictures += [work / f"{prefix}{frame}.png" for frame in frames]
        if video and video_draft:
            yield Progress(0, 1, "Encoding")
            sounds, captions, slates = [], list[Subtitle](), list[Subtitle]()
            for reel, own, start in zip(reels, cuts, starts, strict=True):
                if sounds_of(reel.scene):
                    mix_sound(reel.scene, sound := work / f"sound-{start}.mp4")
                    sounds.append((sound, start))
                captions += [each.later_by(start) for each in captions_of(reel.scene)]
                slates += [each.later_by(start) for each in _slates(reel, own)] if burn_in else []
            encode(work / "animatic.mp4", pictures, size, rate, sounds, captions, slates)
            with writing(video):
                shutil.copyfile(work / "animatic.mp4", video_draft)
        if edit and edit_draft:
            from .edit_list import write_edit_list

            media, folder = work / "media", media_folder(edit)
            spans = [
                (start + cut.start, start + cut.end) for own, start in zip(cuts, starts, strict=True) for cut in own
            ]
            for done, span in enumerate(spans):
                yield Progress(done, len(spans), "Encoding shots")
                encode(media / f"shot-{done + 1:02}.mp4", pictures[slice(*span)], size, rate)
            write_edit_list(edit_draft, list(zip(reels, cuts, starts, strict=True)), media, folder.name)
            publish_media(media, folder, edit_draft)


def _held(scene: bpy.types.Scene, cuts: list[Cut], draft: bool) -> list[int]:
    """The frame that is drawn for each frame. Holds start afresh at a cut, so that it falls on its very frame."""
    hold = max(round(scene.render.fps / scene.render.fps_base / DRAFT_DRAWINGS_A_SECOND), 1) if draft else 1
    return [scene.frame_start + n - (n - cut.start) % hold for cut in cuts for n in range(cut.start, cut.end)]


def _slates(reel: Reel, cuts: list[Cut]) -> Iterator[Subtitle]:
    scene = reel.scene
    for cut in cuts:
        camera, lenses = scene.objects[cut.camera].data, []
        with playhead_kept(scene):
            for frame in (cut.start, cut.end - 1):
                scene.frame_set(scene.frame_start + frame)
                lenses.append(f"{getattr(camera, 'lens', 0):.0f}")
        words = f"Scene {reel.number}" * bool(reel.number), cut.name, f"{' to '.join(dict.fromkeys(lenses))} mm"
        yield Subtitle("   ".join(filter(None, words)), cut.start, cut.end)
