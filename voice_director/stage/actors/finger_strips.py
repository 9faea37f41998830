"""Fingers as NLA strips: relaxed all through, with each hand's other shapes on a track above."""

import hashlib
from collections.abc import Sequence

import bpy
import numpy as np

from ...motion.skeleton import SIDES
from ...plan.hand_shapes import Span
from ...verbs.verb import HandShape
from .. import MARK
from ..data import memory
from ..keying.nla import Placing
from ..rigs.clip_actions import RECIPE, still_action
from ..rigs.fingers import finger_turns
from ..rigs.rig import Rig

_CHANGE = 0.17  # seconds
_made: dict[tuple[object, ...], str | None] = memory.shelf()


def finger_tracks(rig: Rig, spans: Sequence[Sequence[Span]], fps: float, first_frame: int) -> dict[str, list[Placing]]:
    """None for a rig that has no fingers."""
    if (relaxed := _action(rig, (0, 1), "relaxed")) is None:
        return {}
    tracks = {"Fingers": [Placing(relaxed, "Relaxed", first_frame, first_frame + 1, 0, extrapolation="HOLD")]}
    for hand, own in enumerate(spans):
        for start, end, shape in own:
            if action := _action(rig, (hand,), shape):
                blend = min(round(_CHANGE * fps), (end - start) // 2)
                placing = Placing(action, shape.title(), first_frame + start, first_frame + end, 0, 1, blend, blend)
                tracks.setdefault(f"{SIDES[hand]} Hand", []).append(placing)
    return tracks


def _action(rig: Rig, hands: tuple[int, ...], shape: HandShape) -> str | None:
    """Its name. It is made once for all equal rigs in the file."""
    key = rig.object.session_uid, rig.body, hands, shape
    if key in _made and ((name := _made[key]) is None or name in bpy.data.actions):
        return name
    turns = {name: turn for hand in hands for name, turn in finger_turns(rig, hand, shape).items()}
    bones = [rig.object.pose.bones[name] for name in turns]
    numbers = np.rint(np.array([*turns.values()]) * 1e3).astype(int).tolist()
    modes = [(each.name, each.rotation_mode) for each in bones]
    recipe = hashlib.sha256(f"{modes} {numbers}".encode()).hexdigest()[:24]
    action = next((each for each in bpy.data.actions if each.get(RECIPE) == recipe), None)
    if action is None and turns:
        action = still_action(f"{'Hands' if len(hands) > 1 else SIDES[hands[0]] + ' hand'} {shape}", bones, turns)
        action[MARK], action[RECIPE] = "clip", recipe
    _made[key] = action.name if action else None
    return _made[key]
