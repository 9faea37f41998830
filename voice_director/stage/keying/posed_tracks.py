"""Small poses, each turned up and down by keys of its own, as one strip of whatever channels they move."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...maths.key_fitting import between_keys
from ...plan.track import Track
from .. import MARK
from ..data import compat
from .key_edits import CYCLIC
from .nla import Channel, Placing, keyed_strip, own_action

Address = tuple[str, int]
Parts = dict[Address, list[tuple[np.ndarray, float]]]  # poses' keys, each with its gain


class Effect(NamedTuple):
    """One number that a pose changes, by `gain` when it is fully on."""

    owner: bpy.types.ID
    path: str
    axis: int
    gain: float


def turning(bone: bpy.types.PoseBone, turn: Vector) -> list[Effect]:
    """`turn` is an axis in the bone's space, times radians. It is small, so the channels go with the angle."""
    if bone.rotation_mode == "QUATERNION":
        name, parts = "rotation_quaternion", [0, *(turn / 2)]
    else:
        name, parts = "rotation_euler", [*turn] * (bone.rotation_mode != "AXIS_ANGLE")
    return [Effect(bone.id_data, bone.path_from_id(name), *each) for each in enumerate(parts)]


def parts_of(effects: Callable[[str], Iterable[Effect]], poses: Mapping[str, np.ndarray]) -> dict[bpy.types.ID, Parts]:
    """Each pose has (keys, 3): the frame, the value and the slope."""
    found: dict[bpy.types.ID, Parts] = {}
    for pose, keys in poses.items():
        for owner, path, axis, gain in effects(pose):
            found.setdefault(owner, {}).setdefault((path, axis), []).append((keys, gain))
    return found


def posed_strip(
    owner: bpy.types.ID, name: str, parts: Parts, frames: tuple[int, int], rest: Mapping[Address, float] | None = None
) -> Placing:
    """With no `rest`, it adds to the tracks below. A cyclic one repeats through all the `frames`."""
    channels = [
        Channel(
            *each,
            _summed(tuple((keys.astype(float).tobytes(), gain) for keys, gain in own)),
            0,
            offset=(rest or {}).get(each, _unposed(*each)),
        )
        for each, own in parts.items()
    ]
    placing = keyed_strip(owner, name, channels, frames[0])
    if name in CYCLIC:
        placing = replace(placing, end=frames[1])
        for curve in (each for each in compat.curves_of(bpy.data.actions[placing.action]) if not each.modifiers):
            curve.modifiers.new("CYCLES")
    return replace(placing, blend_type="COMBINE") if rest is None else placing


def _unposed(path: str, axis: int) -> float:
    return float(path.endswith("quaternion") and not axis)


def let_go(owner: bpy.types.ID, track: str, wanted: Parts, rest: Mapping[Address, float]) -> None:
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


@lru_cache(maxsize=256)  # Most are as they were at the last direction, and the same track is not written again.
def _summed(packed: tuple[tuple[bytes, float], ...]) -> Track:
    """Cubics add up exactly, given a key wherever any of them has one."""
    parts = [(np.frombuffer(keys).reshape(-1, 3), gain) for keys, gain in packed]
    frames = np.unique(np.concatenate([keys[:, 0] for keys, _ in parts] or [np.zeros(1)]))
    total = np.zeros((2, len(frames)))
    for keys, gain in parts:
        left = np.clip(keys[:, 0].searchsorted(frames, "right") - 1, 0, len(keys) - 2)
        (start, low, leaving), (end, high, arriving) = keys[left].T, keys[left + 1].T
        total += gain * np.array(
            between_keys(low, high, leaving, arriving, end - start, frames.clip(start, end) - start)
        )
    return Track.of_keys(np.column_stack([frames, *total]))
