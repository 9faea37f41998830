"""The timeline markers that cut to our shots. One that the animator has moved, renamed or rebound stays so."""

import json
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import bpy

from ...plan.plan import Shot
from .. import MARK
from ..data import compat
from .camera_edits import Shifts, moment_of, shots_for

_RECORDS = "voice_director_cuts"  # On the scene, as markers hold no properties from Blender 5.0.
_NAME_BYTES = 63
_ASIDE = " (kept)"


@dataclass
class Cut:
    """`record` has the shot's moment, and the "name", "frame" and "camera" that we gave the marker."""

    marker: bpy.types.TimelineMarker
    record: dict[str, Any]
    rebound: bool = False

    @property
    def moved(self) -> bool:
        return bool(self.marker.frame != self.record["frame"])

    @property
    def renamed(self) -> bool:
        return bool(self.marker.name != self.record["name"])


def our_cuts(scene: bpy.types.Scene) -> list[Cut]:
    records, markers, cuts = json.loads(scene.get(_RECORDS, "[]")), list(scene.timeline_markers), []
    names = {record["called"] for record in records}
    for record in records:
        # A duplicate has the same name, and a renamed marker has only its camera to go by.
        called = record["called"]
        found = [marker for marker in markers if marker.name == called] or [
            marker
            for marker in markers
            if marker.name not in names
            and marker.frame == record["at"]
            and (marker.camera and marker.camera.name) == record["camera"]
        ]
        if found:
            markers.remove(marker := min(found, key=lambda marker: abs(marker.frame - record["at"])))
            # A camera that was deleted lives on in its marker.
            if marker.camera and marker.camera.name not in scene.objects:
                marker.camera = None
            cuts.append(Cut(marker, record))
    return cuts


def their_markers(scene: bpy.types.Scene) -> list[bpy.types.TimelineMarker]:
    ours = [cut.marker for cut in our_cuts(scene)]
    return [each for each in scene.timeline_markers if each not in ours]


def lacks_a_camera(scene: bpy.types.Scene) -> bool:
    """Whether the camera of one of our cuts has been deleted. Changes nothing."""
    names, objects = _bound(scene.get(_RECORDS, "[]"))[0], set(scene.objects.keys())
    cameras = (marker.camera for name, marker in scene.timeline_markers.items() if name in names)
    return any(camera is None or camera.name not in objects for camera in cameras)


def cameras_cut_to(scene: bpy.types.Scene) -> Mapping[str, str] | None:
    """By shot, the name of the camera that it was given; or None if a marker has been deleted or renamed."""
    names, cameras = _bound(scene.get(_RECORDS, "[]"))
    return cameras if names.issubset(scene.timeline_markers.keys()) else None


@lru_cache(maxsize=1)
def _bound(records: str) -> tuple[set[str], dict[str, str]]:
    """The names of the markers that have cameras, and each shot's camera."""
    bound = [record for record in json.loads(records) if record["camera"]]
    return {record["called"] for record in bound}, {record["shot"]: record["camera"] for record in bound}


def stage_cuts(
    scene: bpy.types.Scene,
    cuts: Sequence[Cut],
    shots: Sequence[Shot],
    cameras: Mapping[str, bpy.types.Object],
    first_frame: int,
) -> list[str]:
    """Returns notes on what was newly found changed."""
    theirs = [cut for cut in cuts if cut.moved or cut.rebound or cut.renamed]
    spare = [cut.marker for cut in cuts if cut not in theirs]
    placed = {name: theirs[index] for name, index in shots_for([cut.record for cut in theirs], shots).items()}
    notes, staged = [], []
    for shot in shots:
        frame, camera = first_frame + shot.start, cameras[shot.name]
        name = _fitted(f"{shot.name}: {shot.description if MARK in camera else camera.name}")
        if cut := placed.get(shot.name):
            if (cut.moved or cut.rebound) and not cut.record.get("told"):
                notes.append(f"The marker of {shot.name} stays as you left it. Delete it to get the automatic one.")
                cut.record["told"] = True
        else:
            marker = spare.pop(0) if spare else scene.timeline_markers.new(name)
            marker.select = False
            cut = Cut(marker, {"name": marker.name, "frame": marker.frame})
        marker = cut.marker
        marker.name = marker.name if cut.renamed else name
        marker.frame = marker.frame if cut.moved else frame
        marker.camera = marker.camera if cut.rebound else camera
        cut.record |= moment_of(shot, shots) | {"name": name, "frame": frame, "camera": camera.name}
        cut.record["own"] = MARK not in camera
        staged.append(cut)
    for cut in (cut for cut in theirs if cut not in staged):
        if cut.record["camera"]:
            name = _fitted(cut.marker.name, _ASIDE)
            cut.marker.name = cut.marker.name if cut.renamed else name
            cut.marker.camera = cut.marker.camera if cut.rebound else None
            cut.record |= {"name": name, "camera": ""}
            notes.append(f'The cut that you changed is no longer in the take. Its marker is "{cut.marker.name}".')
        staged.append(cut)
    for marker in spare:
        scene.timeline_markers.remove(marker)
    _write(scene, staged)
    return notes


def shift_cuts(scene: bpy.types.Scene, shifts: Shifts) -> None:
    """One that the animator has moved stays as far from its beat."""
    cuts = our_cuts(scene)
    for cut in cuts:
        was, frames, start = shifts.get(cut.record["shot"], (None, 0, 0))
        if was == cut.record["start"]:
            cut.marker.frame += frames
            cut.record |= {"start": start, "frame": cut.record["frame"] + frames}
    _write(scene, cuts)


def _write(scene: bpy.types.Scene, cuts: Sequence[Cut]) -> None:
    scene[_RECORDS] = json.dumps([cut.record | {"called": cut.marker.name, "at": cut.marker.frame} for cut in cuts])


def cuts_in(scene: bpy.types.Scene) -> list[bpy.types.TimelineMarker]:
    """The markers that Blender cuts by, in order. Of those on one frame, it obeys the oldest."""
    bound = [marker for marker in scene.timeline_markers if marker.camera and not marker.camera.hide_render]
    return sorted({marker.frame: marker for marker in reversed(bound)}.values(), key=lambda marker: marker.frame)


def camera_at(scene: bpy.types.Scene, key_frame: int) -> bpy.types.Object | None:
    cuts = cuts_in(scene)
    made = [marker for marker in cuts if marker.frame <= key_frame] or cuts[:1]
    return made[-1].camera if made else scene.camera


def break_ties(scene: bpy.types.Scene, directed: Container[str]) -> list[str]:
    """On one frame, a directed shot wins over the animator's marker, and that over an opening that nobody asked for."""
    frames = Counter(marker.frame for marker in scene.timeline_markers if marker.camera)
    if max(frames.values(), default=0) < 2:
        return []
    notes, cuts = [], our_cuts(scene)
    ours = [cut.marker for cut in cuts]
    winners = {marker.frame: marker for marker in cuts_in(scene)}
    for cut in (cut for cut in cuts if frames[cut.marker.frame] > 1 and cut.marker.camera):
        frame, shot = cut.marker.frame, cut.record["shot"]
        theirs = [each for each in scene.timeline_markers if each.frame == frame and each.camera and each not in ours]
        if shot in directed and winners.get(frame) in theirs:
            notes.append(f'{shot} plays in place of your marker "{winners[frame].name}", which is still under it.')
            for marker in theirs:
                _make_newest(scene, marker)
        elif shot not in directed and theirs and winners.get(frame) == cut.marker:
            _make_newest(scene, cut.marker)
    return notes


def _make_newest(scene: bpy.types.Scene, marker: bpy.types.TimelineMarker) -> None:
    new = scene.timeline_markers.new(marker.name, frame=marker.frame)
    new.camera, new.select = marker.camera, marker.select
    compat.copy_marker_properties(marker, new)
    scene.timeline_markers.remove(marker)


def _fitted(name: str, ending: str = "") -> str:
    return name.encode()[: _NAME_BYTES - len(ending)].decode(errors="ignore") + ending
