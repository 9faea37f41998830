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
_TOP = 127  # of the sequencer's channels


def mix_sound(scene: bpy.types.Scene, path: Path) -> None:
    """All that playback of the scene's frame range would sound, as FLAC in an MP4 with no picture.

    A copy of the scene is rendered, since on 5.2.0 and 5.2.1 `sound.mixdown` returns before it has written anything,
    and without a window works only once.
    """
    with ExitStack() as cleanup:
        copy = scene.copy()
        cleanup.callback(bpy.data.scenes.remove, copy)
        _set_output(copy, path, (16, 16), (scene.render.fps, scene.render.fps_base))
        ffmpeg = copy.render.ffmpeg
        ffmpeg.codec, ffmpeg.audio_codec, ffmpeg.audio_mixrate, ffmpeg.audio_channels = "NONE", "FLAC", 48000, "STEREO"
        editor = copy.sequence_editor_create()
        cover = compat.new_effect_strip(editor, "Cover", "COLOR", _TOP, copy.frame_start, copy.frame_end + 1)
        cover.blend_type, editor.channels[_TOP].mute = "REPLACE", False  # so that no picture is drawn
        _render(copy, path, "the sound cannot be mixed")


def encode(
    path: Path,
    pictures: Sequence[Path],
    size: tuple[int, int],
    rate: tuple[int, float],
    sounds: Sequence[tuple[Path, int]] = (),
    captions: Sequence[Subtitle] = (),
    slates: Sequence[Subtitle] = (),
) -> None:
    """There is a picture for each frame, all in one folder. `rate` is Blender's fps and base. Frames count from 0.

    `slates` are shown at the top, with the frame's number.
    """
    with ExitStack() as cleanup:
        scene = bpy.data.scenes.new("Animatic")
        cleanup.callback(_remove, scene)
        _set_output(scene, path, size, rate)
        scene.frame_start, scene.frame_end = 1, len(pictures)
        editor = scene.sequence_editor_create()
        strip = compat.strips_of(editor).new_image("Pictures", str(pictures[0]), 1, 1)
        for picture in pictures[1:]:
            strip.elements.append(picture.name)
        for number, (sound, start) in enumerate(sounds):
            compat.strips_of(editor).new_sound("Sound", str(sound), 5 + number % 2, start + 1)
            ffmpeg = scene.render.ffmpeg
            ffmpeg.audio_codec, ffmpeg.audio_bitrate, ffmpeg.audio_mixrate = "AAC", 160, 48000
        _burn_in(editor, captions, size)
        _slate(scene, slates, size)
        _render(scene, path, "the movie cannot be made")


def _render(scene: bpy.types.Scene, path: Path, failure: str) -> None:
    try:
        bpy.ops.render.render(animation=True, scene=scene.name)
    except RuntimeError as error:
        if path.exists() and not shutil.disk_usage(path.parent).free:  # Blender would blame the codec.
            require_whole(path)
        raise DirectorError(f"{failure}: {cause_of(error)}") from None
    require_whole(path)


def _set_output(scene: bpy.types.Scene, path: Path, size: tuple[int, int], rate: tuple[int, float]) -> None:
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.fps, render.fps_base = rate
    render.filepath, render.dither_intensity, render.use_compositing = str(path), 0, False
    render.use_sequencer, render.use_border, render.use_multiview, scene.frame_step = True, False, False, 1
    render.engine, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "Standard"
    compat.save_renders(scene)
    for name, value in compat.movie_settings().items():
        setattr(render.image_settings, name, value)
    ffmpeg = render.ffmpeg
    ffmpeg.format, ffmpeg.codec, ffmpeg.audio_codec = "MPEG4", "H264", "NONE"
    ffmpeg.use_autosplit = False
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


def _slate(scene: bpy.types.Scene, slates: Sequence[Subtitle], size: tuple[int, int]) -> None:
    height, render = 0.7 * _LETTER_HEIGHT * min(size), scene.render
    for text, start, end in slates:
        strip = compat.new_text_strip(scene.sequence_editor, "Slate", 4, start + 1, end + 1)
        strip.text, strip.font_size, strip.location, strip.wrap_width = text, height, (0.5, 0.94), 1
        strip.blend_type, strip.use_box, strip.box_color, strip.box_margin = "ALPHA_OVER", True, (0, 0, 0, 0.7), 0.005
    for name in (each for each in dir(render) if each.startswith("use_stamp")):
        setattr(render, name, bool(slates) and name in ("use_stamp", "use_stamp_frame", "use_stamp_labels"))
    render.stamp_font_size = max(round(height), 8)
    render.stamp_foreground, render.stamp_background = (1, 1, 1, 1), (0, 0, 0, 0.7)


def _remove(scene: bpy.types.Scene) -> None:
    strips = compat.strips_of(scene.sequence_editor) if scene.sequence_editor else ()
    sounds = [strip.sound for strip in strips if strip.type == "SOUND"]
    bpy.data.scenes.remove(scene)
    for sound in sounds:
        bpy.data.sounds.remove(sound)
