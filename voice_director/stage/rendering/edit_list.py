"""An OpenTimelineIO edit list: a clip for each shot, a track for each speaker, and a marker for each line.

Its JSON is written here, since the library's Windows binary crashes Blender 4.2 to 5.0.
"""

import json
import math
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import aud
import bpy
import numpy as np
import soundfile

from ...base.errors import DirectorError
from ...base.files import scratch_folder, writing
from .. import MARK
from ..data import compat
from .reels import Reel
from .scene_cut import Cut, captions_of, sounds_of, span_of

_SAMPLE_RATE = 48000

Node = dict[str, Any]


def write_edit_list(path: Path, scenes: Sequence[tuple[Reel, Sequence[Cut], int]], media: Path, media_url: str) -> None:
    """Each scene has its cuts and its first frame in the film. The shots' movies are in `media`, where sounds are put.

    The list looks for them all in `media_url`, relative to itself.
    """
    fps, picture, markers = _exact_rate(scenes[0][0].scene), _track("Picture", "Video"), list[Node]()
    for reel, cuts, starts in scenes:
        if reel.number:
            name, span = f"{reel.number} {reel.heading}", _range(starts, 0, fps)
            markers.append(_node("Marker.2", name, color="BLUE", marked_range=span, comment=""))
        for cut in cuts:
            whole, name = _range(0, cut.end - cut.start, fps), f"Scene {reel.number}, " * bool(reel.number) + cut.name
            clip = _clip(name, f"{media_url}/shot-{len(picture['children']) + 1:02}.mp4", whole, whole)
            clip["metadata"][MARK] = {"camera": cut.camera, "first_frame": reel.scene.frame_start + cut.start}
            picture["children"].append(clip)
        for text, start, end in captions_of(reel.scene):
            near = sorted(reel.plan.lines, key=lambda line: (line.text != text, abs(line.start - start)))
            actor = near[0].actor if near else ""
            name, span = f"{actor}: {text}" if actor else text, _range(starts + start, end - start, fps)
            markers.append(_node("Marker.2", name, color="RED", marked_range=span, comment=""))
            markers[-1]["metadata"][MARK] = {"actor": actor, "line": text}
    heard = [(reel, strip, starts) for reel, _, starts in scenes for strip in sounds_of(reel.scene)]
    stack = _item(
        "Stack.1", "tracks", children=[picture, *_sound_tracks(heard, fps, media, media_url)], markers=markers
    )
    timeline = _node("Timeline.1", path.stem, global_start_time=_time(0, fps), tracks=stack)
    path.write_text(json.dumps(timeline, indent=4, ensure_ascii=False), encoding="utf-8")


def _sound_tracks(heard: Sequence[tuple[Reel, Any, int]], fps: float, media: Path, media_url: str) -> list[Node]:
    tracks: list[Node] = []
    ends: list[int] = []
    for number, (reel, strip, starts) in enumerate(heard, 1):
        (start, end), file = span_of(reel.scene, strip), media / f"sound-{number:02}.wav"
        skipped = reel.scene.frame_start + start - compat.content_start(strip)
        length, start, end = _write_wav(strip, file, (skipped + end - start) / fps) * fps, starts + start, starts + end
        name = next((line.actor for line in reel.plan.lines if strip.name.startswith(f"{line.actor}:")), "Sound")
        lane = next((n for n, track in enumerate(tracks) if track["name"] == name and ends[n] <= start), len(tracks))
        if lane == len(tracks):
            tracks.append(_track(name, "Audio"))
            ends.append(0)
        if start > ends[lane]:
            tracks[lane]["children"].append(_item("Gap.1", "", source_range=_range(0, start - ends[lane], fps)))
        whole, used = _range(0, round(length), fps), _range(skipped, end - start, fps)
        tracks[lane]["children"].append(_clip(strip.name, f"{media_url}/{file.name}", whole, used))
        ends[lane] = end
    return tracks


def _write_wav(strip: Any, path: Path, least_seconds: float) -> float:
    """Any editor opens a WAV. Returns its length, which silence makes up to the least."""
    sound = strip.sound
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
    padded *= _gains(strip, len(padded))[:, None]
    # Through memory, since libsndfile does not say why a disk failed.
    soundfile.write(wav := BytesIO(), padded.clip(-1, 1), _SAMPLE_RATE, "PCM_16", format="WAV")
    with writing(path):
        path.write_bytes(wav.getvalue())
    return len(padded) / _SAMPLE_RATE


def _gains(strip: Any, samples: int) -> np.ndarray:
    """The strip's volume at each sample, with its fades."""
    scene, path = strip.id_data, strip.path_from_id("volume")
    curves = compat.curves_played(scene.animation_data) if scene.animation_data else ()
    fade = next((curve for curve in curves if curve.data_path == path and not curve.mute), None)
    at = compat.content_start(strip) + np.arange(samples) * _exact_rate(scene) / _SAMPLE_RATE
    frames = range(compat.content_start(strip), math.ceil(at.max(initial=compat.content_start(strip))) + 1)
    return np.interp(at, frames, [fade.evaluate(frame) if fade else strip.volume for frame in frames])


def _exact_rate(scene: bpy.types.Scene) -> float:
    """Blender keeps the base in single precision, and an editor knows 23.976 only as 24 / 1.001."""
    return scene.render.fps / round(scene.render.fps_base, 6)


def _node(schema: str, name: str, **fields: Any) -> Node:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name, **fields}


def _item(schema: str, name: str, **fields: Any) -> Node:
    return _node(schema, name, source_range=None, effects=[], markers=[], enabled=True) | fields


def _track(name: str, kind: str) -> Node:
    return _item("Track.1", name, children=[], kind=kind)


def _clip(name: str, url: str, whole: Node, used: Node) -> Node:
    media = _node("ExternalReference.1", "", available_range=whole, available_image_bounds=None, target_url=url)
    key = "DEFAULT_MEDIA"
    return _item("Clip.2", name, source_range=used, media_references={key: media}, active_media_reference_key=key)


def _range(start: float, length: float, fps: float) -> Node:
    return {"OTIO_SCHEMA": "TimeRange.1", "duration": _time(length, fps), "start_time": _time(start, fps)}


def _time(frames: float, fps: float) -> Node:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": fps, "value": float(frames)}
