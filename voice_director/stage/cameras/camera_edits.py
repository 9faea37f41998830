"""Noticing what the animator has done to a shot's camera or marker, and finding its shot again after a re-cut."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ...plan.plan import Shot
from ..data import compat

# By a shot's name: its start as it was staged, the frames by which its beat has moved, and its start now.
Shifts = Mapping[str, tuple[int, int, int]]

_NEAR = 12  # frames by which a cut may shift and still be the same moment
_PLACING = ("location", "rotation_euler", "rotation_quaternion", "scale", "delta_location", "delta_rotation_euler")
_OPTICS = ("lens", "sensor_width", "sensor_height", "shift_x", "shift_y", "ortho_scale")
_FOCUS = ("focus_distance", "aperture_fstop", "aperture_blades", "aperture_rotation", "aperture_ratio")
# Scenes, collections and windows are left out: they refer to every camera.
_DEPENDENTS: set[Any] = {"OBJECT", "ARMATURE", "CAMERA", "LIGHT", "KEY", "MATERIAL", "NODETREE", "WORLD"}


def built_on(cameras: Sequence[bpy.types.Object]) -> set[bpy.types.Object]:
    """Those that something hangs from or aims at, and those with a setting that we never make."""
    users = bpy.data.user_map(subset=cameras, value_types=_DEPENDENTS) if cameras else {}
    return {camera for camera in cameras if any(user.users for user in users[camera]) or _is_set_up(camera.data)}


def _is_set_up(data: bpy.types.Camera) -> bool:
    settings = [(data, "clip_start"), (data, "clip_end"), *((data.dof, name) for name in _FOCUS)]
    changed = any(getattr(owner, name) != owner.bl_rna.properties[name].default for owner, name in settings)
    return changed or bool(data.dof.focus_object or len(data.background_images))


def state_of(camera: bpy.types.Object) -> str:
    """Changes with whatever changes the picture, but not with the frame."""
    data = camera.data
    settings = camera.rotation_mode, bool(camera.parent), len(camera.constraints), data.type, data.sensor_fit
    parts = [repr((*settings, data.dof.use_dof)).encode(), *_values(camera, _PLACING), *_values(data, _OPTICS)]
    return f"{zlib.crc32(b''.join(parts)):08x}"


def _values(owner: Any, paths: Sequence[str]) -> Iterator[bytes]:
    keyed, animation = set(), owner.animation_data
    if animation and (animation.nla_tracks or animation.drivers):
        yield b"layered"
    for curve in compat.curves_of(animation.action) if animation and _has_curves(animation.action) else ():
        keyed.add((curve.data_path, curve.array_index))
        points = curve.keyframe_points
        yield repr((curve.data_path, curve.array_index, curve.mute, len(curve.modifiers))).encode()
        for name, size, kind in (
            *((name, 2, np.float32) for name in ("co", "handle_left", "handle_right")),
            ("interpolation", 1, np.int32),
        ):
            points.foreach_get(name, values := np.empty(size * len(points), kind))
            # Blender aligns handles anew when it likes, which moves their last digits.
            yield (values if name == "co" else values.round(2) + 0).tobytes()
    for path in paths:
        channels = enumerate(np.atleast_1d(getattr(owner, path)).tolist())
        yield repr([value for index, value in channels if (path, index) not in keyed]).encode()


def _has_curves(action: bpy.types.Action | None) -> bool:
    return action is not None and not getattr(action, "is_empty", False)


def moment_of(shot: Shot, shots: Sequence[Shot]) -> dict[str, Any]:
    return {"shot": shot.name, "start": shot.start, "shows": shot.description, "of": len(shots)}


def shots_for(moments: Sequence[Mapping[str, Any]], shots: Sequence[Shot]) -> dict[str, int]:
    """For each shot that is one of those moments, which. It goes by time, as numbers shift in a new cut."""
    offers = []
    for index, moment in enumerate(moments):
        for shot in shots:
            gap = abs(shot.start - moment["start"])
            only_retimed = moment_of(shot, shots).items() - {("start", shot.start)} <= dict(moment).items()
            if gap <= _NEAR or only_retimed:
                offers.append((not only_retimed, gap, index, shot.name))
    found: dict[str, int] = {}
    for *_, index, name in sorted(offers):
        if name not in found and index not in found.values():
            found[name] = index
    return found
