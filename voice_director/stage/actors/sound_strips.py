"""Spoken lines as sound strips and captions in the scene's sequencer."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import bpy

from ...base.errors import DirectorError
from ...plan.plan import Line
from .. import MARK
from ..data import compat

_BYPASSED = "voice_director_bypassed_sequencer"
_TOP_CHANNEL = 128
_CAPTION_SIZE = 0.048  # of the frame's shorter side


def stage_lines(scene: bpy.types.Scene, lines: Sequence[Line], first_frame: int) -> None:
    """Brings our strips into line with `lines`. Those that are still right stay as they are."""
    if not lines and scene.sequence_editor is None:
        return
    editor = scene.sequence_editor or scene.sequence_editor_create()
    check_recordings(scene, lines)
    lines = sorted(lines, key=lambda line: line.start)
    theirs = [strip for strip in compat.strips_of(editor) if MARK not in strip]
    used = {strip.channel for strip in theirs}
    # Channels above theirs come first, so that captions lie over their pictures.
    channels = sorted(set(range(1, _TOP_CHANNEL)) - used, key=lambda channel: channel < max(used, default=0))
    grouped = _grouped(theirs)
    captions = {key: line for line in lines if (key := _caption_key(line, first_frame)) not in grouped}
    heard = []
    for line in lines:
        if line.recording in grouped:
            grouped.remove(line.recording)
        elif line.recording:
            heard.append(line)
    for strip in _ours(editor, "TEXT"):
        if strip[MARK] not in captions:
            compat.strips_of(editor).remove(strip)
    sounds = _sounds(editor, heard, first_frame)
    texts = _captions(scene, captions, first_frame)
    sound_lanes, text_lanes = _lanes(sounds), _lanes(texts)
    above = max(sound_lanes, default=0) + 1
    _arrange(sounds + texts, [channels[lane] for lane in sound_lanes] + [channels[above + n] for n in text_lanes])
    for (strip, _), lane in zip(texts, text_lanes, strict=True):
        if abs(strip.location[1] - (height := 0.06 + 0.15 * lane)) + abs(strip.location[0] - 0.5) > 1e-5:
            strip.location = 0.5, height
    alone = all(strip.type == "SOUND" or strip.mute for strip in theirs)
    _keep_rendering_the_scene(scene, [strip for strip, _ in texts], alone=alone)
    compat.show_in_sequencer(scene)


def check_recordings(scene: bpy.types.Scene, lines: Sequence[Line]) -> None:
    for recording in {line.recording for line in lines if line.recording and not Path(line.recording).is_file()}:
        strips = compat.strips_of(scene.sequence_editor) if scene.sequence_editor else ()
        if recording not in [*_grouped(strips), *(strip.get(MARK) for strip in strips)]:
            raise DirectorError("this recording is missing", recording)


def _grouped(strips: Iterable[Any]) -> list[str]:
    """The marks of our strips that the animator has put inside meta strips, where they are left alone."""
    inside = [part for strip in strips if strip.type == "META" for part in compat.strips_of(strip)]
    return [part[MARK] for part in inside if MARK in part] + _grouped(inside) if inside else []


def _ours(editor: bpy.types.SequenceEditor, kind: str) -> list[Any]:
    strips = [strip for strip in compat.strips_of(editor) if strip.type == kind and MARK in strip]
    return sorted(strips, key=compat.strip_span)


def _sounds(editor: bpy.types.SequenceEditor, lines: list[Line], first_frame: int) -> list[tuple[Any, int]]:
    """Each line's strip, and where it belongs. A strip is moved rather than made again, as its file may be gone."""
    spare, placed = _ours(editor, "SOUND"), []
    for line in lines:
        strip = next((strip for strip in spare if strip[MARK] == line.recording), None)
        if strip:
            spare.remove(strip)
        else:
            strip = _new_sound(editor, line)
        if not strip.name.startswith(name := _strip_name(f"{line.actor}: {line.text}")):
            strip.name = name
        placed.append((strip, first_frame + line.start))
    for strip in spare:
        sound = strip.sound
        compat.strips_of(editor).remove(strip)
        if sound and not sound.users:
            bpy.data.sounds.remove(sound)
    return placed


def _new_sound(editor: bpy.types.SequenceEditor, line: Line) -> Any:
    try:
        strip = compat.strips_of(editor).new_sound("Line", line.recording, _TOP_CHANNEL, _parking(editor))
    except RuntimeError as error:
        cause = str(error).removeprefix("Error: ").strip()
        raise DirectorError(f"this recording cannot be played: {cause}", line.recording) from None
    strip[MARK], strip.show_waveform, strip.select = line.recording, True, False
    strip.sound.pack()
    strip.sound[MARK] = "line"
    return strip


def _captions(scene: bpy.types.Scene, lines: dict[str, Line], first_frame: int) -> list[tuple[Any, int]]:
    editor = scene.sequence_editor
    made = {strip[MARK]: strip for strip in _ours(editor, "TEXT")}
    for key, line in lines.items():
        if key not in made:
            start = _parking(editor)
            end = start + max(line.end - line.start, 1)
            made[key] = strip = compat.new_text_strip(editor, _strip_name(line.text), _TOP_CHANNEL, start, end)
            strip[MARK], strip.text, strip.select = key, line.text, False
            strip.font_size = _CAPTION_SIZE * min(scene.render.resolution_x, scene.render.resolution_y)
            strip.wrap_width, strip.blend_type, strip.color = 0.84, "ALPHA_OVER", (1, 1, 1, 1)
            strip.use_box, strip.box_color = True, (0, 0, 0, 0.65)
    return [(made[key], first_frame + line.start) for key, line in lines.items()]


def _caption_key(line: Line, first_frame: int) -> str:
    return f"{first_frame + line.start} {first_frame + line.end} {line.actor}: {line.text}"


def _strip_name(text: str) -> str:
    """Blender allows 63 bytes, and may need four of them to tell twins apart."""
    return text.encode()[:58].decode(errors="ignore")


def _lanes(placed: list[tuple[Any, int]]) -> list[int]:
    """For strips in order of start, the lowest lane in which each overlaps no other."""
    ends: dict[int, int] = {}
    lanes = []
    for strip, start in placed:
        lanes.append(next(lane for lane in count() if ends.get(lane, start) <= start))
        first, end = compat.strip_span(strip)
        ends[lanes[-1]] = start + end - first
    return lanes


def _arrange(placed: list[tuple[Any, int]], channels: list[int]) -> None:
    """Blender bumps a strip that lands on another, so all that must move are first taken out of the way."""
    moves = [
        (strip, start, channel)
        for (strip, start), channel in zip(placed, channels, strict=True)
        if (compat.strip_span(strip)[0], strip.channel) != (start, channel)
    ]
    for strip, _, _ in moves:
        compat.move_strip(strip, _parking(strip.id_data.sequence_editor))
        strip.channel = _TOP_CHANNEL
    for strip, start, channel in moves:
        compat.move_strip(strip, start)
        strip.channel = channel


def _parking(editor: bpy.types.SequenceEditor) -> int:
    """A frame after every strip and beyond any take."""
    return max([900_000, *(compat.strip_span(strip)[1] for strip in compat.strips_of(editor))])


def _keep_rendering_the_scene(scene: bpy.types.Scene, captions: list[Any], *, alone: bool) -> None:
    """Given any picture strip, Blender renders the sequencer instead of the scene: captions alone would be on black.

    A scene cannot be a strip in its own sequencer, so they are muted until there is a picture to lie over. Turning the
    sequencer off would silence a rendered movie, so that is done only where muting is not enough.
    """
    for caption in (caption for caption in captions if caption.mute != alone):
        caption.mute = alone
    if alone and captions and compat.MUTED_STRIPS_HIDE_THE_SCENE:
        if scene.render.use_sequencer:
            scene.render.use_sequencer, scene[_BYPASSED] = False, True
    elif scene.pop(_BYPASSED, False):
        scene.render.use_sequencer = True
