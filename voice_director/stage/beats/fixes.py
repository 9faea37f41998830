"""Fixes follow their beats, and belong to their take."""

from collections.abc import Sequence

import bpy
import numpy as np

from ..data import compat
from ..keying import displaced_edits
from ..keying.fix_layer import FIXES, Curves, by_property, directed_actors, has_fixes, keys_of
from ..set.members import short_name
from .ledger import Span
from .retiming import Retiming

_PARKING, _BAY = -20_000, 5_000  # frames: where the fixes of a beat that was taken out wait, before any take


def put_fixes_by(scene: bpy.types.Scene, take: bpy.types.Text) -> None:
    """They are that take's, which is being left."""
    for actor in filter(has_fixes, directed_actors(scene)):
        if FIXES not in take:
            take[FIXES] = {}
        take[FIXES][short_name(actor.name)] = {"actor": actor.name, "action": actor.animation_data.action}
        actor.animation_data.action = None


def bring_fixes_out(scene: bpy.types.Scene, take: bpy.types.Text) -> None:
    kept = take.get(FIXES, {})
    for key, own in list(kept.items()):
        actor = scene.objects.get(own["actor"])
        if actor and own.get("action") and actor.animation_data and not actor.animation_data.action:
            compat.assign_action(actor, own["action"])
            actor.animation_data.action_blend_type = "COMBINE"
            del kept[key]


def move_fixes(scene: bpy.types.Scene, retiming: Retiming, names: dict[str, str], parked: Sequence[Span]) -> list[Span]:
    """`names` has each armature's name in the plan. Returns the beats whose fixes are newly put by."""
    bays: dict[Span, int] = {}
    for actor in filter(has_fixes, directed_actors(scene)):
        who = [names.get(actor.name, actor.name)]
        for curves in by_property(actor):
            times, is_own = keys_of(curves)
            shifts = []
            for frame in times[is_own].tolist():
                beat = retiming.beat_at(frame, who)
                if (
                    beat
                    and retiming.is_gone(beat)
                    and frame < beat.end
                    and (beat.actor in who or retiming.closes_up(beat))
                ):
                    lowest = min([_PARKING, *(each.start for each in parked), *bays.values()])
                    shifts.append(bays.setdefault(beat, lowest - _BAY) - beat.start)
                else:
                    shifts.append(retiming.frame(frame, who) - frame)
            if any(shifts):
                _shift(curves, times[is_own], np.array(shifts))
    if bays:
        displaced_edits.tell("A fix of yours went with its beat. It comes back if that does.")
    return [beat._replace(start=start, end=start + beat.end - beat.start) for beat, start in bays.items()]


def _shift(curves: Curves, times: np.ndarray, shifts: np.ndarray) -> None:
    """A fade goes with the nearest key, unless that would put it among others."""
    shifts = shifts.round() if len(set(times + shifts.round())) == len(times) else shifts
    order = np.sort(times + shifts)
    for curve in curves:
        keys = curve.keyframe_points
        for index in reversed(range(len(keys))):
            key = keys[index]
            nearest = int(abs(times - key.co.x).argmin())
            low, high = sorted((key.co.x + shifts[nearest], times[nearest] + shifts[nearest]))
            if low < high and ((order >= low) & (order <= high)).sum() > 1:
                keys.remove(key, fast=True)
                continue
            for point in (key.co, key.handle_left, key.handle_right):
                point.x += shifts[nearest]
        curve.update()
