"""How a prop turns: round with whoever has it, and with their hand while they drink from it or read it."""

from collections.abc import Mapping

import numpy as np

from ..maths.curves import runs
from ..verbs.records import all_verbs
from .plan import Performance, PropMotion
from .track import Track

_CHANGE = 0.6  # seconds


def heading_of_prop(motion: PropMotion, actors: Mapping[str, Performance]) -> Track:
    """From how it lay at first. It has its holders' own keys."""
    spans = sorted(
        (start, end if end < len(hold.samples) else max(actors[name].root.last, start + 1), name)
        for name, hold in motion.holds.items()
        for start, end in runs(hold.samples[:, 0] > 0.5)
    )
    keys = [np.zeros((1, 3))]
    for start, end, name in spans:
        root, start = actors[name].root, max(start, int(keys[-1][-1, 0]) + 1)
        inside = (root.key_frames > start) & (root.key_frames < end)
        own = np.column_stack([root.key_frames[inside], root.key_values[inside, 2], root.key_slopes[inside, 2]])
        if end > start:
            own = np.vstack([(start, root.at(start)[2], 0), own, (end, root.at(end)[2], 0)])
            keys.append(own + np.array([0, keys[-1][-1, 1] - own[0, 1], 0]))
    return Track.of_keys(np.vstack(keys))


def tilts_of(motion: PropMotion, actors: Mapping[str, Performance], fps: float) -> dict[tuple[str, str, str], Track]:
    """By the actor, their side, and "thumb", "palm" or "crown": how far the prop follows that, from 0 to 1."""
    found: dict[tuple[str, str, str], list[tuple[float, float, float]]] = {}
    for name, hold in motion.holds.items():
        for strip in actors[name].layers:
            verb, side = all_verbs().get(strip.clip.verb), "Left" if strip.clip.hand == "left" else "Right"
            is_in_use = hold.at((strip.start + strip.end) // 2)[1 + (side == "Left")] > 0.9
            if verb and verb.turns_prop and is_in_use and side + "Arm" in strip.clip.joints:
                keys = found.setdefault((name, side, verb.turns_prop), [(0, 0, 0)])
                change = min(_CHANGE * fps, (strip.end - strip.start) / 3)
                own = (strip.start, 0), (strip.start + change, 1), (strip.end - change, 1), (strip.end, 0)
                keys += [(frame, value, 0) for frame, value in own if frame > keys[-1][0]]
    return {key: Track.of_keys(np.array(keys)) for key, keys in found.items()} | {
        (name, "Head", "crown"): Track.of_keys(
            np.column_stack([hold.key_frames, hold.key_values[:, 3], hold.key_slopes[:, 3]])
        )
        for name, hold in motion.holds.items()
        if hold.key_values[:, 3].any()
    }
