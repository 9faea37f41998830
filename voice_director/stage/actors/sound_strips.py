"""Spoken lines as sound strips and captions in the scene's sequencer."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import bpy

from ...base.errors import DirectorError
from ...plan.plan import Line
from .. import MARK
from ..data import compat, recordings
from ..data.timeline import played_at
from . import line_edits
from .line_edits import GIVEN, Want, fitted, give, is_theirs

_BYPASSED = "voice_director_bypassed_sequencer"
_TOP_CHANNEL = 128
_CAPTION_SIZE = 0.048  # of the frame's shorter side

_Placed = list[tuple[Any, int]]  # strips, each with the frames by which it is to move


def stage_lines(scene: bpy.types.Scene, lines: Sequence[Line], first_frame: int) -> list[str]:
    """Brings our strips into line with `lines`, and keeps what the animator has done to them. Returns notes."""
    if not lines and scene.sequence_editor is None:
        return []
    editor = scene.sequence_editor or scene.sequence_editor_create()
    check_recordings(scene, lines)
    line_edits.record_older(line_edits.ours_in(editor))
    heard, read = [], []
    for line in sorted(lines, key=lambda line: line.start):
        start, end = (played_at(scene, first_frame + frame) for frame in (line.start, line.end))
        read.append(Want(line.text, f"{line.actor}: {line.text}", start, max(end - start, 1)))
        if line.recording:
            heard.append(read[-1]._replace(key=Path(line.recording).name, file=line.recording))
    (sounds, notes), (texts, more) = _strips_for(scene, "SOUND", heard), _strips_for(scene, "TEXT", read)
    theirs = [strip for strip in compat.strips_of(editor) if MARK not in strip]
    used = {strip.channel for strip in theirs}
    ours = [strip for strip in compat.strips_of(editor) if GIVEN in strip]
    taken = used | {strip.channel for strip in ours if line_edits.is_put_by(strip) or is_theirs(strip, "channel")}
    # Channels above theirs come first, so that captions lie over their pictures.
    channels = sorted(set(range(1, _TOP_CHANNEL)) - taken, key=lambda channel: channel < max(used, default=0))
    sound_lanes, text_lanes = _lanes(sounds), _lanes(texts)
    above = max(sound_lanes, default=0) + 1
    _arrange(sounds + texts, [channels[lane] for lane in sound_lanes] + [channels[above + n] for n in text_lanes])
    for (strip, _), lane in zip(texts, text_lanes, strict=True):
        give(strip, "location", (0.5, 0.06 + 0.15 * lane))
    alone = all(strip.type == "SOUND" or strip.mute for strip in theirs)
    _keep_rendering_the_scene(scene, [strip for strip in ours if strip.type == "TEXT"], alone=alone)
    compat.show_in_sequencer(scene)
    return notes + more


def check_recordings(scene: bpy.types.Scene, lines: Sequence[Line]) -> None:
    for recording in {line.recording for line in lines if line.recording and not Path(line.recording).is_file()}:
        strips = line_edits.ours_in(scene.sequence_editor) if scene.sequence_editor else ()
        if Path(recording).name not in [recordings.file_name(strip[MARK]) for strip in strips]:
            raise DirectorError("this recording is missing", recording)


def _strips_for(scene: bpy.types.Scene, kind: str, wants: Sequence[Want]) -> tuple[_Placed, list[str]]:
    """A strip is moved rather than made again. One that the animator has put in a meta strip is left alone."""
    editor, placed, notes = scene.sequence_editor, [], []
    ours = [strip for strip in line_edits.ours_in(editor) if strip.type == kind]
    loose = set(compat.strips_of(editor))
    found, spare = line_edits.matched(ours, wants)
    mixes = {}  # for a line that has been recorded again
    for pieces in filter(None, ([strip for strip in each if strip in loose] for each in spare)):
        if kind == "SOUND" and not line_edits.is_put_by(old := pieces[0]):
            mixes[old[GIVEN]["said"]] = old.volume, old.pan, old.mute
        if line_edits.is_put_by(pieces[0]) or line_edits.is_edited(pieces):
            notes += line_edits.put_by(pieces)
        else:
            loose.remove(pieces[0])
            line_edits.remove(editor, pieces[0])
    for index, want in enumerate(wants):
        if index not in found:
            found[index] = [new := _new_sound(editor, want) if want.file else _new_caption(scene, want)]
            if want.said in mixes:
                new.volume, new.pan, new.mute = mixes[want.said]
            loose.add(new)
        pieces = [strip for strip in found[index] if strip in loose]
        for strip in pieces:
            line_edits.bring_back(strip)
            given = strip[GIVEN]
            if want.file and given["said"] != want.said and strip.name.startswith(fitted(given["said"])):
                strip.name = fitted(want.said)
            if not want.file and given["length"] != want.length:
                if strip == max(pieces, key=compat.strip_span):
                    start, end = compat.strip_span(strip)
                    compat.end_strip(strip, max(end + want.length - given["length"], start + 1))
                given["length"] = want.length
            placed.append((strip, want.start - given["start"]))
            given.update({"said": want.said, "start": want.start})
    return sorted(placed, key=lambda each: compat.strip_span(each[0])[0] + each[1]), notes


def _new_sound(editor: bpy.types.SequenceEditor, want: Want) -> Any:
    """A strip keeps for good the path that it was made with, so it is given its sound afterwards."""
    start = _parking(editor)
    strip = compat.strips_of(editor).new_sound(fitted(want.said), recordings.inner_path(want.key), _TOP_CHANNEL, start)
    recordings.pack(strip.sound, Path(want.file))
    compat.fit_to_sound(strip)
    length = compat.strip_span(strip)[1] - start
    strip[MARK], strip[GIVEN] = want.key, {"said": want.said, "start": start, "length": length}
    strip.show_waveform, strip.select = True, False
    return strip


def _new_caption(scene: bpy.types.Scene, want: Want) -> Any:
    start = _parking(editor := scene.sequence_editor)
    strip = compat.new_text_strip(editor, fitted(want.key), _TOP_CHANNEL, start, start + want.length)
    strip[MARK], strip[GIVEN] = want.key, {"said": want.said, "start": start, "length": want.length}
    strip.text, strip.select, strip.blend_type = want.key, False, "ALPHA_OVER"
    give(strip, "font_size", _CAPTION_SIZE * min(scene.render.resolution_x, scene.render.resolution_y))
    for setting, value in line_edits.LOOK.items():
        setattr(strip, setting, value)
    return strip


def _lanes(placed: _Placed) -> list[int]:
    """For strips in order of start, the lowest lane in which each overlaps no other."""
    ends: dict[int, int] = {}
    lanes = []
    for strip, shift in placed:
        start, end = (frame + shift for frame in compat.strip_span(strip))
        lanes.append(next(lane for lane in count() if ends.get(lane, start) <= start))
        ends[lanes[-1]] = end
    return lanes


def _arrange(placed: _Placed, channels: list[int]) -> None:
    """Blender bumps a strip that lands on another, so all that must move are first taken out of the way."""
    moves = []
    for (strip, shift), offered in zip(placed, channels, strict=True):
        if not is_theirs(strip, "channel"):
            channel = strip[GIVEN]["channel"] = offered
        else:
            channel = strip.channel
        if shift or channel != strip.channel:
            moves.append((strip, compat.content_start(strip) + shift, channel))
    for strip, _, _ in moves:
        lead = compat.strip_span(strip)[0] - compat.content_start(strip)
        compat.move_strip(strip, _parking(strip.id_data.sequence_editor) - lead)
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
    for caption in (caption for caption in captions if not line_edits.is_put_by(caption)):
        give(caption, "mute", alone)
    if alone and captions and compat.MUTED_STRIPS_HIDE_THE_SCENE:
        if scene.render.use_sequencer and _BYPASSED not in scene:
            scene.render.use_sequencer, scene[_BYPASSED] = False, True
    elif scene.pop(_BYPASSED, False):
        scene.render.use_sequencer = True
