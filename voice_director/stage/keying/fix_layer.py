"""Hand keys on an actor. They add to the motion, and fade in and out round themselves."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import bpy
import numpy as np

from .. import HOME, MARK
from ..data import compat
from .nla import PREFIX

FADE = 0.5  # seconds
FADE_KEY = "JITTER"  # the type of key, which Blender draws small and green
FIXES = "voice_director_fixes"
_APART = 2.0  # seconds between two keys, beyond which they are two fixes
_PLACING = re.compile(r"(location|rotation_euler|rotation_quaternion|scale)$")

Curves = list[bpy.types.FCurve]  # those of one property


def tend_fixes(scene: bpy.types.Scene) -> None:
    """Makes each actor ready for hand keys, and gives new ones their fades."""
    for actor in directed_actors(scene):
        played = actor.animation_data
        if played.use_tweak_mode or all(each.mute for each in played.nla_tracks if each.name.startswith(PREFIX)):
            continue
        action = played.action
        if action is None and played.action_blend_type == "REPLACE":
            played.action_blend_type = "COMBINE"  # Blender then keys the difference from what plays beneath.
            actor[FIXES] = True
        elif action and FIXES in actor and FIXES not in action:
            # One that Blender made for a key is named after its object.
            if re.fullmatch(rf"{re.escape(actor.name)}[^\W_]+(\.\d+)?", action.name) and action.users == 1:
                action[FIXES] = True
            else:
                end_fixes(actor)
        if has_fixes(actor):
            for curves in by_property(actor):
                _fade(curves, scene.render.fps / scene.render.fps_base)


def end_fixes(actor: bpy.types.Object) -> None:
    """Unless there are some. An action of the animator's own replaces the motion, as is usual in Blender."""
    if not has_fixes(actor) and actor.pop(FIXES, None) and actor.animation_data:
        actor.animation_data.action_blend_type = "REPLACE"


def has_fixes(actor: bpy.types.Object) -> bool:
    played = actor.animation_data
    return bool(played and played.action and FIXES in played.action and played.action_blend_type == "COMBINE")


def directed_actors(scene: bpy.types.Scene) -> Iterator[bpy.types.Object]:
    rigs = (each for each in scene.objects if each.type == "ARMATURE" and (HOME in each or MARK in each))
    return (each for each in rigs if each.animation_data and each.animation_data.nla_tracks and not each.library)


def by_property(actor: bpy.types.Object) -> Iterator[Curves]:
    curves = sorted(compat.curves_played(actor.animation_data), key=lambda each: each.data_path)
    return (list(own) for _, own in groupby((e for e in curves if e.keyframe_points), lambda each: each.data_path))


def _neutral(curve: bpy.types.FCurve) -> float | None:
    if not (kind := _PLACING.search(curve.data_path)):
        return None
    return float(kind[0] == "scale" or (kind[0] == "rotation_quaternion" and not curve.array_index))


def keys_of(curves: Curves) -> tuple[np.ndarray, np.ndarray]:
    """The frames that have a key, and whether each changes anything."""
    changes: dict[float, bool] = {}
    for curve in curves:
        neutral = _neutral(curve)
        for frame, value in (key.co for key in curve.keyframe_points):
            changes[frame] = changes.get(frame, False) or neutral is None or abs(value - neutral) > 1e-4
    times = sorted(changes)
    return np.array(times), np.array([changes[each] for each in times])


def _fade(curves: Curves, fps: float) -> None:
    """A key of no change goes on either side, unless one is near. The animator may move those."""
    if _neutral(curves[0]) is None:
        return
    times, is_own = keys_of(curves)
    joined = [
        (a, b)
        for a, b in pairwise(times[is_own].tolist())
        if b - a <= _APART * fps and ((times > a) & (times < b)).any()
    ]
    for curve in curves if joined else ():
        for key in reversed(curve.keyframe_points):
            is_a_fade = key.type == FADE_KEY and key.co.x not in times[is_own]
            if is_a_fade and any(a < key.co.x < b for a, b in joined):
                curve.keyframe_points.remove(key)
    keys = [(-np.inf, False), *zip(times.tolist(), is_own, strict=True), (np.inf, False)]
    for (before, fades_out), (after, fades_in) in pairwise(keys):
        if after - before > _APART * fps:
            for frame in [before + round(FADE * fps)] * bool(fades_out) + [after - round(FADE * fps)] * bool(fades_in):
                for curve in curves:
                    curve.keyframe_points.insert(frame, _neutral(curve), keyframe_type=FADE_KEY)
