"""An OpenTimelineIO edit list: a clip for each shot, a track for each speaker, and a marker for each line."""

import math
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import aud
import bpy
import numpy as np
import opentimelineio as otio
import soundfile

from ...base.errors import DirectorError
from ...base.files import scratch_folder, writing
from ...plan.plan import Plan
from .. import MARK
from ..data import compat
from .scene_cut import Cut, captions_of, sounds_of, span_of

_SAMPLE_RATE = 48000


def write_edit_list(
    path: Path, scene: bpy.types.Scene, plan: Plan, shots: Sequence[tuple[Cut, Path]], media_url: str
) -> None:
    """Writes the sounds beside the shots' movies. The list looks for them all in `media_url`, relative to itself."""
    fps = _exact_rate(scene)
    timeline = otio.schema.Timeline(path.stem, global_start_time=otio.opentime.RationalTime(0, fps))
    picture = otio.schema.Track("Picture", kind=otio.schema.TrackKind.Video)
    timeline.tracks.append(picture)
    for cut, movie in shots:
        length = cut.end - cut.start
        clip = _clip(cut.name, f"{media_url}/{movie.name}", _range(0, length, fps), _range(0, length, fps))
        clip.metadata[MARK] = {"camera": cut.camera, "first_frame": scene.frame_start + cut.start}
        picture.append(clip)
    timeline.tracks.extend(_sound_tracks(scene, plan, shots[0][1].parent, media_url))
    for text, start, end in captions_of(scene):
        near = sorted(plan.lines, key=lambda line: (line.text != text, abs(line.start - start)))
        actor = near[0].actor if near else ""
        marker = otio.schema.Marker(f"{actor}: {text}" if actor else text, _range(start, end - start, fps))
        marker.metadata[MARK] = {"actor": actor, "line": text}
        timeline.tracks.markers.append(marker)
    path.write_text(otio.core.serialize_json_to_string(timeline), encoding="utf-8")


def _sound_tracks(scene: bpy.types.Scene, plan: Plan, media: Path, media_url: str) -> list[Any]:
    fps = _exact_rate(scene)
    tracks: list[Any] = []
    ends: list[int] = []
    for number, strip in enumerate(sounds_of(scene), 1):
        (start, end), file = span_of(scene, strip), media / f"sound-{number:02}.wav"
        skipped = scene.frame_start + start - compat.content_start(strip)
        length = _write_wav(strip.sound, file, (skipped + end - start) / fps) * fps
        name = next((actor for actor in plan.actors if strip.name.startswith(f"{actor}:")), "Sound")
        lane = next((n for n, track in enumerate(tracks) if track.name == name and ends[n] <= start), len(tracks))
        if lane == len(tracks):
            tracks.append(otio.schema.Track(name, kind=otio.schema.TrackKind.Audio))
            ends.append(0)
        if start > ends[lane]:
            tracks[lane].append(otio.schema.Gap(source_range=_range(0, start - ends[lane], fps)))
        whole, used = _range(0, round(length), fps), _range(skipped, end - start, fps)
        tracks[lane].append(_clip(strip.name, f"{media_url}/{file.name}", whole, used))
        ends[lane] = end
    return tracks


def _write_wav(sound: bpy.types.Sound, path: Path, least_seconds: float) -> float:
    """Any editor opens a WAV. Returns its length, which silence makes up to the least."""
    with scratch_folder() as folder:
        source = Path(bpy.path.abspath(sound.filepath, library=sound.library))
        if sound.packed_file:
            source = folder / "packed"
            source.write_bytes(sound.packed_file.data)
        try:
            samples = aud.Sound(str(source)).resample(_SAMPLE_RATE).data()
        except aud.error:
            raise DirectorError("this sound is missing, or cannot be read", source) from None
    padded = np.pad(samples, ((0, max(math.ceil(least_seconds * _SAMPLE_RATE) - len(samples), 0)), (0, 0)))
    # Through memory, since libsndfile does not say why a disk failed.
    soundfile.write(wav := BytesIO(), padded.clip(-1, 1), _SAMPLE_RATE, "PCM_16", format="WAV")
    with writing(path):
        path.write_bytes(wav.getvalue())
    return len(padded) / _SAMPLE_RATE


def _exact_rate(scene: bpy.types.Scene) -> float:
    """Blender keeps the base in single precision, and an editor knows 23.976 only as 24 / 1.001."""
    return scene.render.fps / round(scene.render.fps_base, 6)


def _clip(name: str, url: str, whole: Any, used: Any) -> Any:
    return otio.schema.Clip(name, otio.schema.ExternalReference(url, whole), used)


def _range(start: float, length: float, fps: float) -> Any:
    return otio.opentime.TimeRange(otio.opentime.RationalTime(start, fps), otio.opentime.RationalTime(length, fps))
