"""A face as NLA tracks, on whichever shape keys and bones it has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...maths.key_fitting import between_keys
from ...plan.frame_buffer import FrameBuffer
from ...plan.plan import Line, Performance
from ...plan.track import Track
from .. import MARK
from ..baking.baked import animated_in
from ..data import compat
from ..keying.key_edits import BLINKS
from ..keying.nla import PREFIX, Channel, Placing, keyed_strip, lay_tracks, own_action
from ..rigs.rig import Rig
from .controls import Face
from .expression import mood_keys, speech_keys
from .eyes import blink_keys, glance_keys
from .own_shapes import borrow_shapes, give_back_shapes, make_own

FACE, EYES = "Face", "Eyes"
_Parts = dict[tuple[str, int], list[tuple[np.ndarray, float]]]  # by channel: poses' keys, each with its gain


def stage_face(
    rig: Rig, performance: Performance, lines: Sequence[Line], fps: float, first_frame: int
) -> dict[str, list[Placing]]:
    """`lines` are this actor's. Lays the shape keys' tracks, and gives the armature's."""
    face = Face(rig)
    face = Face(rig) if make_own(rig.object, face) else face
    poses = {
        FACE: mood_keys(performance, fps) | speech_keys(lines, fps),
        BLINKS: {"Blink": blink_keys(performance.seed, fps)},
        EYES: glance_keys(performance, fps) if face.controls else {},
    }
    parts = {track: _parts(face, keys) for track, keys in poses.items()}
    names = {name for each in face.controls.values() for name in each.names}
    laid: dict[str, list[Placing]] = {}
    for owner in (*(each for each in face.shapes if not each.library), rig.object):
        own, rest = {track: by_owner.get(owner, {}) for track, by_owner in parts.items()}, {}
        if owner != rig.object:
            paths = {block.path_from_id("value") for block in owner.key_blocks if block.name in names}
            if not (paths or own_action(owner, FACE) or own_action(owner, BLINKS)):
                continue
            rest = {(path, 0): value for path, value in borrow_shapes(rig.object, owner, paths).items() if value}
            own[FACE] = {each: [] for track in own.values() for each in track if each in rest} | own[FACE]
        laid = {}
        for track, wanted in own.items():
            _let_go(owner, track, wanted, rest)
            if wanted:
                laid[track] = [_strip(owner, track, wanted, rest if track == FACE else {}, first_frame)]
        if BLINKS in laid:
            laid[BLINKS] = [replace(laid[BLINKS][0], end=first_frame + performance.strips[-1].end)]
        if owner != rig.object:
            lay_tracks(owner, laid)
    return laid


def clear_face(rig: Rig) -> None:
    """The armature's tracks go with its others."""
    for shapes in Face(rig).shapes:
        if not shapes.library:
            for track in (FACE, BLINKS, EYES):
                _let_go(shapes, track, {}, {})
            give_back_shapes(shapes)
    for track in (FACE, BLINKS, EYES):
        _let_go(rig.object, track, {}, {})


def blink_tracks(scene: bpy.types.Scene) -> list[bpy.types.NlaTrack]:
    played = filter(None, (owner.animation_data for owner in animated_in(scene)))
    return [*filter(None, (each.nla_tracks.get(PREFIX + BLINKS) for each in played))]


def _parts(face: Face, poses: Mapping[str, np.ndarray]) -> dict[bpy.types.ID, _Parts]:
    found: dict[bpy.types.ID, _Parts] = {}
    for pose, keys in poses.items():
        for owner, path, axis, gain in face.effects(pose):
            found.setdefault(owner, {}).setdefault((path, axis), []).append((keys, gain))
    return found


def _strip(
    owner: bpy.types.ID, name: str, parts: _Parts, rest: Mapping[tuple[str, int], float], first_frame: int
) -> Placing:
    channels = [Channel(*each, _summed(own), 0, offset=rest.get(each, _unposed(*each))) for each, own in parts.items()]
    placing = keyed_strip(owner, name, channels, first_frame)
    for curve in compat.curves_of(bpy.data.actions[placing.action]) if name == BLINKS else ():
        if not curve.modifiers:
            curve.modifiers.new("CYCLES")
    return placing if name == FACE else replace(placing, blend_type="COMBINE")


def _unposed(path: str, axis: int) -> float:
    return float(path.endswith("quaternion") and not axis)


def _let_go(owner: bpy.types.ID, track: str, wanted: _Parts, rest: Mapping[tuple[str, int], float]) -> None:
    """A channel would keep whatever its curve last gave it."""
    action = own_action(owner, track)
    for curve in compat.curves_of(action) if action and MARK in action else ():
        if (address := (curve.data_path, curve.array_index)) not in wanted:
            holder, _, name = curve.data_path.rpartition(".")
            try:
                part, value = owner.path_resolve(holder), rest.get(address, _unposed(*address))
            except ValueError:  # The animator has since removed it.
                continue
            if name == "value":
                part.value = value
            elif name.startswith(("location", "rotation")):
                getattr(part, name)[curve.array_index] = value


def _summed(parts: Sequence[tuple[np.ndarray, float]]) -> Track:
    """Cubics add up exactly, given a key wherever any of them has one."""
    frames = np.unique(np.concatenate([keys[:, 0] for keys, _ in parts] or [np.zeros(1)]))
    total = np.zeros((2, len(frames)))
    for keys, gain in parts:
        left = np.clip(keys[:, 0].searchsorted(frames, "right") - 1, 0, len(keys) - 2)
        (start, low, leaving), (end, high, arriving) = keys[left].T, keys[left + 1].T
        total += gain * np.array(
            between_keys(low, high, leaving, arriving, end - start, frames.clip(start, end) - start)
        )
    return Track(FrameBuffer.starting(total[:1, -1], int(np.ceil(frames[-1]))), frames, *total[:, :, None])
