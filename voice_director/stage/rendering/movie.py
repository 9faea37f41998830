"""Stills, sound and subtitles made into an MP4 by Blender's own FFmpeg, in a scene that lasts only that long."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from ...base.errors import DirectorError
from ...board.subtitles import Subtitle, subtitles
from ..data import compat
from ..data.file_endings import require_whole
from .stills import cause_of

_LETTER_HEIGHT = 0.052  # of the frame's shorter side
_LETTER_WIDTH = 0.62  # of its height, which is the monospaced font's
_LONGEST_ROW = 42


def mix_sound(scene: bpy.types.Scene, path: Path) -> None:
    """All that playback of the scene's frame range would sound, as a FLAC.

    Blender opens the file again for each frame that it encodes, which takes over ten times as long with a WAV.
    """
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        with bpy.context.temp_override(scene=scene):
            bpy.ops.sound.mixdown(filepath=str(path), relative_path=False, container="FLAC", codec="FLAC", format="S16")
    except RuntimeError as error:
        raise DirectorError(f"the sound cannot be mixed: {cause_of(error)}") from None
    finally:
        scene.frame_set(frame, subframe=subframe)
    require_whole(path)


def encode(
    path: Path,
    pictures: Sequence[Path],
    size: tuple[int, int],
    rate: tuple[int, float],
    sound: Path | None = None,
    captions: Sequence[Subtitle] = (),
) -> None:
    """There is a picture for each frame, all in one folder. `rate` is Blender's fps and base. Captions count from 0."""
    with ExitStack() as cleanup:
        scene = bpy.data.scenes.new("Animatic")
        cleanup.callback(_remove, scene)
        _set_output(scene, path, size, rate)
        scene.frame_start, scene.frame_end = 1, len(pictures)
        editor = scene.sequence_editor_create()
        strip = compat.strips_of(editor).new_image("Pictures", str(pictures[0]), 1, 1)
        for picture in pictures[1:]:
            strip.elements.append(picture.name)
        if sound:
            compat.strips_of(editor).new_sound("Sound", str(sound), 2, 1)
            ffmpeg = scene.render.ffmpeg
            ffmpeg.audio_codec, ffmpeg.audio_bitrate, ffmpeg.audio_mixrate = "AAC", 160, 48000
        _burn_in(editor, captions, size)
        try:
            bpy.ops.render.render(animation=True, scene=scene.name)
        except RuntimeError as error:
            if path.exists() and not shutil.disk_usage(path.parent).free:  # Blender would blame the codec.
                require_whole(path)
            raise DirectorError(f"the movie cannot be made: {cause_of(error)}") from None
    require_whole(path)


def _set_output(scene: bpy.types.Scene, path: Path, size: tuple[int, int], rate: tuple[int, float]) -> None:
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.fps, render.fps_base = rate
    render.filepath, render.dither_intensity, render.use_compositing = str(path), 0, False
    render.engine, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "Standard"
    for name, value in compat.movie_settings().items():
        setattr(render.image_settings, name, value)
    ffmpeg = render.ffmpeg
    ffmpeg.format, ffmpeg.codec, ffmpeg.audio_codec = "MPEG4", "H264", "NONE"
    ffmpeg.constant_rate_factor, ffmpeg.ffmpeg_preset, ffmpeg.gopsize = "HIGH", "GOOD", 12
    ffmpeg.use_max_b_frames, ffmpeg.max_b_frames = True, 0  # so that players step through it frame by frame


def _burn_in(editor: Any, captions: Sequence[Subtitle], size: tuple[int, int]) -> None:
    height = _LETTER_HEIGHT * min(size)
    columns = min(int(0.86 * size[0] / (_LETTER_WIDTH * height)), _LONGEST_ROW)
    for text, start, end in subtitles(captions, columns, rows=2 if size[0] > size[1] else 3):
        strip = compat.new_text_strip(editor, "Subtitle", 3, start + 1, end + 1)
        strip.text, strip.font_size, strip.location, strip.wrap_width = text, height, (0.5, 0.06), 1
        strip.blend_type, strip.color = "ALPHA_OVER", (1, 1, 1, 1)
        strip.use_box, strip.box_color, strip.box_margin = True, (0, 0, 0, 0.7), 0.3 * height / size[0]


def _remove(scene: bpy.types.Scene) -> None:
    strips = compat.strips_of(scene.sequence_editor) if scene.sequence_editor else ()
    sounds = [strip.sound for strip in strips if strip.type == "SOUND"]
    bpy.data.scenes.remove(scene)
    for sound in sounds:
        bpy.data.sounds.remove(sound)
