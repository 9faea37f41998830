"""An actor's rig and clip actions, and its strips as placings, worked out again only when the armature changes."""

from collections.abc import Container, Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...base.sequences import shared_start
from ...motion.clip import Clip
from ...plan.plan import Plan, Strip
from .. import MARK
from ..data import memory
from ..data.units import units_of
from ..keying.key_edits import is_edited
from ..keying.strip_edits import Placing
from .bone_mapping import corrections
from .clip_actions import clip_action
from .rig import Rig

BODY = "Body"


class RigCache:
    def __init__(self) -> None:
        self._actions: dict[Clip, tuple[str, int, float]] = {}  # the name, the session_uid and the length
        self._tracks: dict[str, tuple[Sequence[Strip], list[Placing]]] = {}

    def is_in_file(self) -> bool:
        """Whether no action has been renamed or deleted."""
        find = bpy.data.actions.get
        return all((action := find(name)) and action.session_uid == uid for name, uid, _ in self._actions.values())

    def keep_only(self, clips: Container[Clip]) -> set[str]:
        """Returns the names of their actions."""
        self._actions = {clip: action for clip, action in self._actions.items() if clip in clips}
        self._tracks = {name: laid for name, laid in self._tracks.items() if all(s.clip in clips for s in laid[0])}
        return {name for name, _, _ in self._actions.values()}

    def placings(self, rig: Rig, track: str, strips: Sequence[Strip], fps: float, first_frame: int) -> list[Placing]:
        """For the track `BODY`, neighbours overlap and every second one does the fading. Others fade by themselves."""
        before, placings = self._tracks.get(track, ((), []))
        placings = placings[: max(shared_start(before, strips) - 1, 0)]
        for index in range(len(placings), len(strips)):
            strip, last = strips[index], index == len(strips) - 1
            blends, holds = (strip.blend, strip.blend if strip.blend_out is None else strip.blend_out), "NOTHING"
            if track == BODY:
                holds = "HOLD" if not index else "HOLD_FORWARD" if last else "NOTHING"
                blends = (strip.blend, 0 if last else strips[index + 1].blend) if index % 2 else (0, 0)
            if strip.clip not in self._actions:
                action = clip_action(strip.clip, rig, fps)
                self._actions[strip.clip] = action.name, action.session_uid, action.frame_end
            name, _, length = self._actions[strip.clip]
            frames_a_second = length / strip.clip.duration
            start, end, offset = first_frame + strip.start, first_frame + strip.end, strip.offset * frames_a_second
            scale = fps / frames_a_second / strip.rate
            placings.append(Placing(name, strip.label or strip.clip.name, start, end, offset, scale, *blends, holds))
        self._tracks[track] = strips, placings
        return placings


_rigs: dict[int, tuple[object, Rig]] = memory.shelf()
_caches: dict[int, RigCache] = memory.shelf()


def rig_of(actor: bpy.types.Object) -> Rig | None:
    if actor.type != "ARMATURE" or actor.pose is None:
        return Rig.of(actor)
    build, known = _build(actor), _rigs.get(actor.session_uid)
    if known and known[0] == build:
        return replace(known[1], object=actor)
    _caches.pop(actor.session_uid, None)
    if rig := Rig.of(actor):
        _rigs[actor.session_uid] = build, replace(rig, object=None)
    return rig


def cache_of(rig: Rig) -> RigCache:
    known = _caches.get(rig.object.session_uid)
    if known and not known.is_in_file():
        memory.forget()  # Earlier strips may have lost their action too.
        known = None
    if known is None:
        known = _caches[rig.object.session_uid] = RigCache()
    return known


def drop_unplayed(plan: Plan) -> None:
    """Removes the library actions that an undo or an interruption has left with no strip."""
    if unused := [a for a in bpy.data.actions if not a.users and a.get(MARK) == "clip" and not is_edited(a)]:
        clips = {strip.clip for actor in plan.actors.values() for strip in (*actor.strips, *actor.layers)}
        planned = {name for cache in _caches.values() for name in cache.keep_only(clips)}
        bpy.data.batch_remove([action for action in unused if action.name not in planned])


def _build(actor: bpy.types.Object) -> object:
    """All that a rig and its actions depend on, but for the skin, which the plan was made with too."""
    bones = actor.data.bones
    bones.foreach_get("matrix_local", rest := np.empty(16 * len(bones), np.float32))
    actor.pose.bones.foreach_get("rotation_mode", modes := np.empty(len(actor.pose.bones), np.int32))
    stance = [round(part, 4) for part in (*actor.matrix_world[2][:3], *actor.matrix_world.to_scale())]
    return bones.keys(), rest.tobytes(), modes.tobytes(), stance, corrections(actor), actor.get(MARK), units_of(actor)
