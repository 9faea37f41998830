"""The cut as the scene now has it: its shots, sounds and captions, in frames from the start of its range."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import bpy

from ...base.errors import DirectorError
from ...board.subtitles import Subtitle
from .. import MARK
from ..actors.line_edits import is_hidden
from ..cameras.markers import camera_at, cuts_in
from ..data import compat
from ..data.timeline import keyed_at, played_at


class Cut(NamedTuple):
    name: str
    camera: str
    start: int
    end: int  # the frame after its last


def cuts_of(scene: bpy.types.Scene) -> list[Cut]:
    first, after = scene.frame_start, scene.frame_end + 1
    markers = [(played_at(scene, marker.frame), marker.name) for marker in cuts_in(scene)]
    cuts = []
    for start, end in pairwise(sorted({first, after, *(at for at, _ in markers[1:] if first < at < after)})):
        if (camera := camera_at(scene, keyed_at(scene, start))) is None:
            raise DirectorError("the scene has no camera to render through")
        names = [name for at, name in markers if at <= start] or [name for _, name in markers[:1]]
        cuts.append(Cut(names[-1] if names else camera.name, camera.name, start - first, end - first))
    return cuts


def captions_of(scene: bpy.types.Scene) -> list[Subtitle]:
    """All but those that the animator has muted, or put in a muted meta strip."""
    ours = [strip for strip in _strips(scene, "TEXT") if MARK in strip and not is_hidden(strip)]
    return [Subtitle(strip.text, *span_of(scene, strip)) for strip in ours]


def sounds_of(scene: bpy.types.Scene) -> list[Any]:
    """The strips that are heard, the animator's own among them."""
    return [strip for strip in _strips(scene, "SOUND") if strip.sound and not _is_muted(scene, strip)]


def span_of(scene: bpy.types.Scene, strip: Any) -> tuple[int, int]:
    """Of the part that lies within the range, and within any meta strips round it."""
    start, end = compat.strip_span(strip)
    while strip := strip.parent_meta():
        first, after = compat.strip_span(strip)
        start, end = max(start, first), min(end, after)
    return max(start, scene.frame_start) - scene.frame_start, min(end, scene.frame_end + 1) - scene.frame_start


def _strips(scene: bpy.types.Scene, kind: str) -> list[Any]:
    strips = _within(scene, scene.sequence_editor) if scene.sequence_editor else ()
    spans = [(strip, *span_of(scene, strip)) for strip in strips if strip.type == kind]
    return [strip for strip, start, end in sorted(spans, key=lambda each: each[1]) if start < end]


def _within(scene: bpy.types.Scene, holder: Any) -> Iterator[Any]:
    for strip in compat.strips_of(holder):
        if strip.type != "META":
            yield strip
        elif not _is_muted(scene, strip):
            yield from _within(scene, strip)


def _is_muted(scene: bpy.types.Scene, strip: Any) -> bool:
    return bool(strip.mute or (strip.parent_meta() or scene.sequence_editor).channels[strip.channel].mute)
