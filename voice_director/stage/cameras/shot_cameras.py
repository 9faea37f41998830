"""Shots as ordinary cameras, bound to timeline markers. One that the animator has changed is theirs."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...camera.lenses import SENSOR
from ...plan.plan import Shot
from ...plan.track import Track
from .. import MARK
from ..data import compat
from ..data.keys import shift_keys, write_track
from ..data.timeline import keyed_at
from ..data.units import units_in, units_of
from .camera_edits import Shifts, built_on, moment_of, shots_for, state_of
from .markers import Cut, break_ties, camera_at, cameras_cut_to, cuts_in, our_cuts, stage_cuts
from .own_camera import own_camera


def stage_shots(scene: bpy.types.Scene, shots: Sequence[Shot], first_frame: int) -> list[str]:
    """Brings our cameras and markers into line with `shots`. Returns notes on what is newly left to the animator."""
    cuts = our_cuts(scene)
    made = _our_cameras(scene, cuts)
    own = own_camera(scene)
    for cut in cuts:
        name = cut.record["camera"]
        given = (own, scene.objects.get(name)) if cut.record.get("own") else (made.get(name),)
        cut.rebound = cut.marker.camera not in (None, *given)
    # Their camera needs a marker only if there is a cut, since Blender opens with the first marker's camera.
    left = _left_to(own, shots)
    has_cuts = left < len(shots) or any(marker not in [cut.marker for cut in cuts] for marker in cuts_in(scene))
    opening, shots = shots[: min(left, has_cuts)], shots[left:]
    used = built_on(list(made.values()))
    theirs = [c for c in made.values() if c in used or _is_changed(c)]
    spare = [camera for camera in made.values() if camera not in theirs]
    cameras, notes = _keep(theirs, shots)
    for shot in (shot for shot in shots if shot.name not in cameras):
        if camera := next((camera for camera in spare if camera[MARK]["shot"] == shot.name), None):
            spare.remove(camera)
        cameras[shot.name] = camera = camera or _new_camera(scene, shot.name)
        _key_shot(camera, shot, first_frame)
        camera[MARK].update(moment_of(shot, shots) | {"told": ""})
    notes += stage_cuts(scene, cuts, [*opening, *shots], cameras | {shot.name: own for shot in opening}, first_frame)
    bound = {marker.camera for marker in scene.timeline_markers}
    for camera in (camera for camera in spare if camera not in bound):
        _remove(camera)
    return notes


def shift_cameras(scene: bpy.types.Scene, shifts: Shifts) -> None:
    """The keys of those that are the animator's go with their shot's beat."""
    cameras = [each for each in scene.objects if each.type == "CAMERA" and MARK in each]
    cameras = [c for c in cameras if shifts.get(c[MARK].get("shot"), [None])[0] == c[MARK].get("start", 0)]
    used = built_on(cameras)
    for camera in (each for each in cameras if each in used or _is_changed(each)):
        _, frames, start = shifts[camera[MARK]["shot"]]
        was_ours = camera[MARK].get("state") == state_of(camera)
        for owner in (each for each in (camera, camera.data) if each.animation_data and frames):
            for curve in compat.curves_played(owner.animation_data):
                shift_keys(curve, frames)
        camera[MARK].update({"start": start, "keys": ""} | ({"state": state_of(camera)} if was_ours else {}))


def lock_cameras(cameras: Sequence[bpy.types.Object], is_locked: bool) -> None:
    for camera in cameras:
        camera[MARK].update({"locked": is_locked, "told": ""})


def _is_changed(camera: bpy.types.Object) -> bool:
    return bool(camera[MARK].get("locked")) or camera[MARK].get("state") not in (None, state_of(camera))


def follow_shots(scene: bpy.types.Scene, staged: Sequence[Shot], shots: Sequence[Shot], first_frame: int) -> bool:
    """The quick way, which looks only at the camera on show and those that change. Does nothing if more is needed."""
    if len(staged) != len(shots) or (names := cameras_cut_to(scene)) is None:
        return False
    own = own_camera(scene)
    if (left := _left_to(own, shots)) != _left_to(own, staged):
        return False
    if (left < len(shots) or bool(cuts_in(scene))) != bool(names):
        return False
    staged, shots, moved, shown = staged[left:], shots[left:], {}, scene.camera
    if (
        shown
        and shown.type == "CAMERA"
        and MARK in shown
        and not shown[MARK].get("told")
        and shown[MARK].get("state") != state_of(shown)
    ):
        return False
    for old, shot in zip(staged, shots, strict=True):
        if old is not shot and old != shot:
            camera = scene.objects.get(names.get(shot.name, ""))
            if not (camera and MARK in camera) or moment_of(old, staged) != moment_of(shot, shots):
                return False
            if camera[MARK]["name"] != camera.name or camera[MARK].get("told") or camera[MARK].get("locked"):
                return False
            if camera != shown and camera[MARK].get("state") != state_of(camera):
                return False
            moved[camera] = shot
    if built_on(list(moved)):
        return False
    for camera, shot in moved.items():
        _key_shot(camera, shot, first_frame)
    return True


def _key_shot(camera: bpy.types.Object, shot: Shot, first_frame: int) -> None:
    shot = shot if (units := units_of(camera)) == 1 else replace(shot, location=shot.location.scaled(units))
    if camera[MARK].get("keys") != (fingerprint := _fingerprint(shot, first_frame)):
        if camera.data.users > 1:  # The animator's linked duplicate keeps its lens.
            camera.data = camera.data.copy()
        _animate(camera, {"location": shot.location, "rotation_euler": shot.rotation}, first_frame)
        _animate(camera.data, {"lens": shot.lens}, first_frame)
        camera[MARK].update({"keys": fingerprint, "state": state_of(camera)})


def _keep(theirs: list[bpy.types.Object], shots: Sequence[Shot]) -> tuple[dict[str, bpy.types.Object], list[str]]:
    """Gives each changed camera the shot that now has its moment. One with none waits, unbound, for its return."""
    found = shots_for([camera[MARK].to_dict() for camera in theirs], shots)
    shot_of = {found[shot.name]: shot for shot in shots if shot.name in found}
    notes = []
    for index, camera in enumerate(theirs):
        if shot := shot_of.get(index):
            camera[MARK].update(moment_of(shot, shots))
            note = (
                f'Camera "{camera.name}" stays as you left it. Delete it to get the automatic shot: {shot.description}.'
            )
        else:
            note = f'Camera "{camera.name}" is kept as you left it, but no shot starts at its moment now.'
        if camera[MARK].get("told") != note:
            camera[MARK]["told"] = note
            notes += [] if shot and shot.is_locked else [note]
    return {name: theirs[index] for name, index in found.items()}, notes


def settle_cuts(scene: bpy.types.Scene, shots: Sequence[Shot]) -> list[str]:
    """Decides between our cuts and the animator's. Returns notes."""
    notes = break_ties(scene, {shot.name for shot in shots if shot.start or shot.setup.asked})
    now = camera_at(scene, keyed_at(scene, scene.frame_current)) if cuts_in(scene) else own_camera(scene)
    if now and now != scene.camera:
        scene.camera = now
    return notes


def _left_to(own: bpy.types.Object | None, shots: Sequence[Shot]) -> int:
    """How many of the first shots nobody asked for, if the animator's camera is there to film them."""
    return next((index for index, shot in enumerate(shots) if shot.setup.asked), len(shots)) if own else 0


def _our_cameras(scene: bpy.types.Scene, cuts: Sequence[Cut]) -> dict[str, bpy.types.Object]:
    """By the name that each had. A duplicate carries our property too; a renamed camera is known by its marker."""
    marked = [camera for camera in scene.objects if camera.type == "CAMERA" and MARK in camera]
    bound = {cut.marker.camera for cut in cuts}
    cameras = {camera[MARK]["name"]: camera for camera in marked if camera in bound}
    cameras |= {camera.name: camera for camera in marked if camera.name == camera[MARK]["name"]}
    for camera in cameras.values():
        camera[MARK]["name"] = camera.name
    return cameras


def _new_camera(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    collection = next((child for child in scene.collection.children_recursive if _holds_cameras(child)), None)
    if collection is None:
        collection = bpy.data.collections.new("Cameras")
        collection[MARK] = "cameras"
        scene.collection.children.link(collection)
    deleted = bpy.data.objects.get(name)
    if deleted and deleted.type == "CAMERA" and MARK in deleted and not deleted.users:
        _remove(deleted)
    data = bpy.data.cameras.new(name)
    data.sensor_width, data.passepartout_alpha, units = SENSOR, 0.8, units_in(scene)
    data.display_size, data.clip_start, data.clip_end = 0.4 * units, data.clip_start * units, data.clip_end * units
    camera = bpy.data.objects.new(name, data)
    camera[MARK] = {"shot": name, "name": camera.name}
    collection.objects.link(camera)
    return camera


def _holds_cameras(collection: bpy.types.Collection) -> bool:
    return collection.library is None and (collection.name == "Cameras" or collection.get(MARK) == "cameras")


def _animate(owner: bpy.types.Object | bpy.types.Camera, tracks: dict[str, Track], first_frame: int) -> None:
    """Keys only the channels that move, so that a still camera can simply be picked up."""
    action = _our_action(owner)
    if action and action.users > 1:  # The animator's duplicate plays it too.
        owner.animation_data.action = action = None
    # Curves are used again, since Blender works out all its dependencies anew for one that is added.
    spare = {(curve.data_path, curve.array_index): curve for curve in compat.curves_of(action)} if action else {}
    for path, track in tracks.items():
        value = track.key_values[0]
        setattr(owner, path, value if len(value) > 1 else value[0])
        for channel in np.flatnonzero(np.ptp(track.key_values, axis=0) > 1e-6).tolist():
            if action is None:
                action = compat.new_action(f"{owner.name} {'lens' if path == 'lens' else 'move'}", owner.id_type)
                action[MARK] = True
                compat.assign_action(owner, action)
            curve = spare.pop((path, channel), None) or compat.new_curve(action, path, channel)
            write_track(curve, track, channel, first_frame)
    for curve in spare.values():
        compat.curves_of(action).remove(curve)
    if action and not len(compat.curves_of(action)):
        bpy.data.actions.remove(action)


def _our_action(owner: bpy.types.Object | bpy.types.Camera) -> bpy.types.Action | None:
    action = owner.animation_data.action if owner.animation_data else None
    return action if action and MARK in action else None


def _remove(camera: bpy.types.Object) -> None:
    parts = camera.data, _our_action(camera), _our_action(camera.data)
    bpy.data.objects.remove(camera)
    for part in parts:
        if part and not part.users:
            (bpy.data.actions if isinstance(part, bpy.types.Action) else bpy.data.cameras).remove(part)


def _fingerprint(shot: Shot, first_frame: int) -> str:
    tracks = shot.location, shot.rotation, shot.lens
    keys = b"".join(array.tobytes() for t in tracks for array in (t.key_frames, t.key_values, t.key_slopes))
    return f"{first_frame} {zlib.crc32(keys):08x}"
