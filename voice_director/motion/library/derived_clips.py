"""Clips made from another, so that one clip is enough for a new posture."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...maths import rotation
from ...maths.curves import on_floor
from ...verbs.postures import HELD, REVERSED
from ..clip import Clip
from ..skeleton import INDEX

_BREATH_SECONDS = 4.0
_BREATH_SAMPLES = 121
_BREATH_DEGREES = {"Spine1": -0.8, "Spine2": -0.8, "Neck": 1.6}  # The chest lifts, and the head stays level.


def held(clip: Clip) -> Clip:
    """Its last pose as a loop, breathing."""
    rotations, hips, contacts = (
        np.repeat(each[-1:], _BREATH_SAMPLES, axis=0) for each in (clip.rotations, clip.hips, clip.contacts)
    )
    air = (1 - np.cos(np.linspace(0, 2 * np.pi, _BREATH_SAMPLES))) / 2
    for joint, degrees in _BREATH_DEGREES.items():
        breath = rotation.about(rotation.X, np.radians(degrees) * air)
        rotations[:, INDEX[joint]] = rotation.multiply(rotations[:, INDEX[joint]], breath)
    return replace(
        clip,
        verb=clip.verb + HELD,
        kind="loop",
        duration=_BREATH_SECONDS,
        rotations=rotations,
        hips=hips,
        root=np.zeros((_BREATH_SAMPLES, 3)),
        contacts=contacts,
        events={},
    )


def played_backwards(clip: Clip) -> Clip:
    root = clip.root[::-1] - clip.root[-1]
    places = on_floor(root[:, :2]) * np.exp(-1j * clip.root[-1, 2])
    return replace(
        clip,
        verb=clip.verb + REVERSED,
        rotations=clip.rotations[::-1].copy(),
        hips=clip.hips[::-1].copy(),
        root=np.column_stack([places.real, places.imag, root[:, 2]]),
        contacts=clip.contacts[::-1].copy(),
        events={name: clip.duration - seconds for name, seconds in clip.events.items()},
    )


def derivation(name: str) -> tuple[str, Callable[[Clip], Clip]] | None:
    """The clip from which one of that name is made, and how."""
    ways = {HELD: held, REVERSED: played_backwards}
    return next(((name.removesuffix(ending), ways[ending]) for ending in ways if name.endswith(ending)), None)
