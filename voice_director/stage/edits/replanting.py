"""Reading a root path that the animator has reshaped, so that the feet can be planted on it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import bpy
import numpy as np

from ...base.errors import DirectorError
from ...plan.plan import Plan
from ...planning.reshaped_path import MOVED, on_path, strains, watching
from ..actors.performer import STEERING, stage_root
from ..baking.baked import is_baked
from ..data import compat
from ..data.keys import hermite_values, read_rows, write_rows
from ..data.units import units_of
from ..keying import displaced_edits
from ..keying.fix_layer import FADE_KEY, has_fixes
from ..keying.key_edits import ROOT_PATH, written
from ..keying.nla import PREFIX, own_action
from ..rigs.rig import Rig

REPLANTED = "voice_director_replanted"  # on an actor whose feet follow the root path as it is, not as planned
_TOLD = "voice_director_told_to_replant"
_CHANNELS = (("location", 0), ("location", 1), ("rotation_euler", 2))
_PLACING = ("location", "rotation_euler", "scale")
_EASE_SECONDS, _SECONDS_A_METRE = 1.0, 1.5  # how long before and after a move of the armature the path gives way


def replanted(plan: Plan, rigs: Mapping[str, Rig], first_frame: int) -> Plan:
    """The plan, with those of these actors who are marked `REPLANTED` on their paths as the scene has them."""
    actors, heads = dict(plan.actors), {}
    for name, rig in rigs.items():
        actor, performance = rig.object, plan.actors[name]
        if REPLANTED in actor:
            stage_root(rig, performance, first_frame)
            shift = shift_of(actor, first_frame, first_frame + plan.last_frame)
            actors[name] = on_path(performance, shift, plan.fps)
            heads[performance.head] = actors[name].head
            if actor[REPLANTED] == "asked":
                for frame, strain in strains(performance, shift, plan.fps):
                    displaced_edits.tell(f"On the new path, at frame {first_frame + frame}, {name} {strain}.")
                actor[REPLANTED] = "done"
        elif _TOLD not in actor and is_reshaped(actor):
            actor[_TOLD] = True
            displaced_edits.tell(
                f'{name} keeps the path that you reshaped. Say "replant the feet" for the steps to follow it.'
            )
    return replace(plan, actors={name: watching(each, heads) for name, each in actors.items()}) if heads else plan


def ask_to_replant(scene: bpy.types.Scene) -> list[str]:
    """Marks every actor whose path is not as planned, for the next staging. Returns their names."""
    actors = [thing for thing in scene.objects if thing.type == "ARMATURE" and own_action(thing, ROOT_PATH)]
    if any(map(is_baked, actors)):
        raise DirectorError("the animation is baked; undo the bake, or give a direction, before reshaping a path")
    for layer in scene.view_layers:
        layer.update()  # or a place left over from another frame would look like a move
    for actor in actors:
        displaced_edits.leave_tweak_mode(actor)
        _take_in_moves(scene, actor)
    reshaped = [actor for actor in actors if is_reshaped(actor) or REPLANTED in actor]
    for actor in reshaped:
        actor[REPLANTED] = "asked"
    return [actor.name for actor in reshaped]


@contextmanager
def path_as_planned(actors: Sequence[bpy.types.Object]) -> Iterator[None]:
    """For a staging that takes the place of the animator's keys. They are put back if it fails."""
    actions = [action for each in actors if (action := own_action(each, ROOT_PATH))]
    pairs = [
        (curve, written(each, address))
        for each in actions
        for curve, address in zip(_curves(each), _CHANNELS, strict=True)
    ]
    theirs = [(curve, read_rows(curve)) for curve, _ in pairs if curve]
    for actor in actors:
        forget_replanting(actor)
    for curve, ours in pairs:
        if curve and len(ours):
            write_rows(curve, ours)
    try:
        yield
    except BaseException:
        for curve, rows in theirs:
            write_rows(curve, rows)
        raise


def forget_replanting(actor: bpy.types.Object) -> None:
    for key in (REPLANTED, _TOLD):
        actor.pop(key, None)


def is_reshaped(actor: bpy.types.Object) -> bool:
    if (action := own_action(actor, ROOT_PATH)) is None:
        return False
    for address, curve in zip(_CHANNELS, _curves(action), strict=True):
        ours = written(action, address)
        if curve and len(ours):
            theirs = read_rows(curve)
            if theirs.shape != ours.shape or abs(theirs - ours)[:, :7].max() > MOVED:
                return True
    return False


def _curves(action: bpy.types.Action) -> list[bpy.types.FCurve | None]:
    return [compat.curves_of(action).find(path, index=index) for path, index in _CHANNELS]


def shift_of(actor: bpy.types.Object, first: int, last: int) -> np.ndarray:
    """Per frame, how far x, y and heading are from ours."""
    frames = np.arange(first, max(last, first + 2) + 1)
    shift = np.zeros((len(frames), 3))
    if action := own_action(actor, ROOT_PATH):
        times = _action_times(actor, action, frames)
        for index, (address, curve) in enumerate(zip(_CHANNELS, _curves(action), strict=True)):
            if curve and len(ours := written(action, address)):
                shift[:, index] = [curve.evaluate(time) for time in times.tolist()] - hermite_values(ours, frames)
    shift[:, :2] /= units_of(actor)
    return shift


def _action_times(actor: bpy.types.Object, action: bpy.types.Action, frames: np.ndarray) -> np.ndarray:
    """The strip may have been moved or stretched. Its end is ignored, as it has yet to grow with the take."""
    track = actor.animation_data.nla_tracks.get(PREFIX + ROOT_PATH)
    for strip in track.strips if track else ():
        if strip.action == action:
            return strip.action_frame_start + np.maximum(frames - strip.frame_start, 0) / strip.scale
    return frames.astype(float)


def _take_in_moves(scene: bpy.types.Scene, actor: bpy.types.Object) -> None:
    """Bends the path through where the armature has been dragged to, whether or not it was keyed there.

    Blender puts such keys in a new active action, which hides the whole path.
    """
    action, active = own_action(actor, ROOT_PATH), actor.animation_data.action
    track = actor.animation_data.nla_tracks.get(PREFIX + ROOT_PATH)
    if action is None or track is None or track.mute or all(strip.mute for strip in track.strips):
        return
    pins: dict[float, dict[int, float]] = {}
    keyed = [] if active is None or getattr(active, "is_empty", False) else list(compat.curves_of(active))
    placing = [curve for curve in keyed if curve.data_path in _PLACING]
    if placing and has_fixes(actor):  # Its keys are differences from the path.
        for index, (fix, path) in enumerate(zip(_curves(active), _curves(action), strict=True)):
            for key in (each for each in fix.keyframe_points if each.type != FADE_KEY) if fix and path else ():
                pins.setdefault(key.co.x, {})[index] = path.evaluate(key.co.x) + key.co.y if path else 0
        for curve in (each for each in _curves(active) if each):
            compat.curves_of(active).remove(curve)
    elif placing:
        for index, curve in enumerate(_curves(active)):
            for key in curve.keyframe_points if curve else ():
                pins.setdefault(key.co.x, {})[index] = key.co.y
        if not pins:
            return
        displaced_edits.tell(
            f'The keys that placed {actor.name} are now in its root path. "{active.name}" is kept, unassigned.'
        )
        active.use_fake_user, actor.animation_data.action = True, None
        if len(placing) < len(keyed):
            compat.assign_action(actor, rest := active.copy())
            for curve in [curve for curve in compat.curves_of(rest) if curve.data_path in _PLACING]:
                compat.curves_of(rest).remove(curve)
    else:
        pins = _dragged(scene, actor, action)
    for frame, values in sorted(pins.items()):
        time = float(_action_times(actor, action, np.array([frame]))[0])
        curves = [(curve, values[index]) for index, curve in enumerate(_curves(action)) if curve and index in values]
        gaps = [value - curve.evaluate(time) for curve, value in curves]
        reach = (_EASE_SECONDS + _SECONDS_A_METRE * float(np.linalg.norm(gaps))) * scene.render.fps
        earlier = max((each for each in pins if each < frame), default=-np.inf)
        for (curve, _), gap in zip(curves, gaps, strict=True):
            if abs(gap) > MOVED:
                _bend(curve, time, gap, min(reach, frame - earlier), reach)


def _dragged(
    scene: bpy.types.Scene, actor: bpy.types.Object, action: bpy.types.Action
) -> dict[float, dict[int, float]]:
    """Where it stands now, if that is neither on the path nor on ours, which it shows until an edit is evaluated."""
    time = _action_times(actor, action, np.array([scene.frame_current_final]))
    steered, values = own_action(actor, STEERING), {}
    turn = _curves(steered)[2] if steered else None
    for index, ((path, axis), curve) in enumerate(zip(_CHANNELS, _curves(action), strict=True)):
        held = getattr(actor, path)[axis] - (turn.evaluate(scene.frame_current_final) if turn and index == 2 else 0)
        if curve and len(ours := written(action, (path, axis))):
            expected = curve.evaluate(float(time[0])), hermite_values(ours, time)[0]
            if min(abs(held - each) for each in expected) > MOVED:
                values[index] = held
    return {scene.frame_current_final: values}


def _bend(curve: bpy.types.FCurve, frame: float, gap: float, before: float, after: float) -> None:
    """Adds a smooth bump, which is `gap` high at `frame`."""
    first, last = curve.range()
    for at in (frame - before, frame, frame + after):
        if (at == frame or first < at < last) and all(abs(key.co.x - at) > 0.6 for key in curve.keyframe_points):
            curve.keyframe_points.insert(round(at), curve.evaluate(round(at)))
    rows = read_rows(curve)
    reach = np.where(rows[:, :1] < frame, before, after)
    u = np.clip((rows[:, :1] - frame) / reach, -1, 1)
    height, slope = gap * (1 + np.cos(np.pi * u)) / 2, -gap * np.pi * np.sin(np.pi * u) / 2 / reach
    rows[:, 1:6:2] += height + slope * (rows[:, 0:6:2] - rows[:, :1])
    write_rows(curve, rows)
