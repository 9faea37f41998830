"""Kneeling upright on both knees, and getting down and up by way of one."""

from typing import Any

import numpy as np

from voice_director.motion.skeleton import INDEX, MANNEQUIN

from .curves import ease
from .keys import HANGING, STAND, Authored, Keys, both
from .puppet import PALM, SIGNS, Arm, Controls, Reach, solve
from .resting import breathing

_TUCKED = 78  # The heel's angle, with the toes bent under.
_SETTLING = 0.2  # seconds
KNEELING: dict[str, Any] = STAND | {
    "hips": (0, -0.22, 0.513),
    "pelvis": (3, 0, 0),
    "chest": (2, 0, 0),
    "head": (4, 0, 0),
    "left_foot": (0.1, -0.61, 2),
    "right_foot": (-0.1, -0.62, -2),
    **both(heel=_TUCKED, knee=2, arm=Arm(forward=3, out=9, twist=-22, elbow=26, palm_up=-25, flex=6)),
}
_ON_THE_KNEE = Reach((0.13, 0.13, 0.535), (-0.45, 1, -0.2), (-0.1, -0.1, -1), (0.8, -1, -0.1), PALM)
_PUSHING_OFF = _ON_THE_KNEE._replace(place=(0.135, 0.15, 0.57), fingers=(-0.4, 1, -0.5), palm=(-0.1, -0.4, -1))


def _knee(controls: Controls, side: str) -> np.ndarray:
    return MANNEQUIN.pose(*solve(controls))[0][:, INDEX[f"{side.title()}Leg"]]


def _on_its_knees(keys: Keys, controls: Controls, **spans: tuple[float, float]) -> Controls:
    """Corrects the hips' height and the knees' aim, so that each knee stays on its spot for its span of seconds."""
    resting, times = Keys(0.1, KNEELING).controls(), keys.times
    holds = {side: ease(1 + np.minimum(times - a, b - times) / _SETTLING) for side, (a, b) in spans.items()}
    spots = {side: _knee(resting, side)[0] for side in spans}
    fixed = {name: values.copy() for name, values in controls.items()}
    for _ in range(12):
        misses = {side: spots[side] - _knee(fixed, side) for side in spans}
        down = {side: holds[side] == 1 for side in spans}
        rise = sum(misses[side][:, 2] * down[side] for side in spans) / np.maximum(sum(down.values()), 1)
        fixed["hips"][:, 2] += _spread(rise, np.any(list(down.values()), axis=0), np.max(list(holds.values()), axis=0))
        for side in spans:
            fixed[f"{side}_knee"] += _spread(150 * SIGNS[side] * misses[side][:, 0], down[side], holds[side])
    return fixed


def _spread(values: np.ndarray, known: np.ndarray, hold: np.ndarray) -> np.ndarray:
    """The first and last that are known fade out on either side."""
    frames = np.arange(len(values))
    return np.interp(frames, frames[known], values[known]) * hold


def kneeling() -> Authored:
    k = Keys(8, KNEELING)
    k.at(2.3, hips=(0.008, -0.232, 0.513), chest=(4, -1, 2), head=(8, -1, 6))
    k.at(3.5, head=(7, -1, 7))
    k.at(5.4, hips=(-0.007, -0.215, 0.513), chest=(1.5, 1, -1.5), head=(2, 1.5, -5))
    k.at(6.6, head=(3, 1, -4))
    k.at(2.8, left_arm=KNEELING["left_arm"]._replace(forward=6, elbow=29))
    k.at(5.9, right_arm=KNEELING["right_arm"]._replace(forward=1, elbow=29))
    return Authored("loop", _on_its_knees(k, breathing(k, 2), left=(0, 8), right=(0, 8)), anchored=True)


def kneel() -> Authored:
    """The weight goes on to the left foot, the right knee goes down behind it, and then takes the weight in turn."""
    k = Keys(3.0, STAND, KNEELING)
    k.at(0.3, hips=(0.05, 0, 0.94), pelvis=(4, -2, 0), chest=(6, 2, 0), head=(14, 0, 0))
    k.at(0.12, right_heel=0)
    k.at(0.3, right_foot=STAND["right_foot"], right_heel=20, right_lift=0)
    k.at(0.55, right_lift=0.05)
    k.at(0.9, right_foot=KNEELING["right_foot"], right_heel=48, right_lift=0)
    k.at(0.9, hips=(0.05, -0.13, 0.78), pelvis=(15, 0, -6), chest=(24, 1, -2), head=(26, 0, 0))
    k.at(0.75, left_arm=Arm(20, 12, -15, 42, -35, 6), right_arm=Arm(26, 14, -12, 30, -15, 8))
    k.at(1.5, hips=(0.015, -0.2, 0.515), pelvis=(9, 0, -4), chest=(25, 0, 0), head=(22, 0, 0), right_heel=_TUCKED)
    k.hold(1.27, 1.65, left_arm=_ON_THE_KNEE)
    k.guide("left", 1.27, 1.65)
    k.at(1.5, right_arm=Arm(22, 13, -14, 26, -15, 8))
    k.at(1.6, left_heel=0, left_knee=3)
    k.at(1.85, hips=(-0.055, -0.23, 0.513), pelvis=(10, -5, -2), chest=(17, -7, 0), head=(17, -2, 0))
    k.at(1.85, left_foot=STAND["left_foot"], left_heel=24, left_lift=0)
    k.at(
        2.15,
        left_lift=0.03,
        left_heel=58,
        left_arm=Arm(16, 17, -18, 44, -25, 8),
        right_arm=Arm(12, 18, -14, 24, -15, 8),
    )
    k.at(2.2, hips=(-0.055, -0.22, 0.513), pelvis=(12, -6, 0), chest=(15, -6, 1))
    k.at(2.5, left_foot=KNEELING["left_foot"], left_heel=_TUCKED, left_lift=0, left_knee=2)
    k.at(2.62, hips=(-0.005, -0.24, 0.513), pelvis=(7, 0, 0), chest=(6, 0, 0), head=(11, 0, 0))
    return Authored("once", _on_its_knees(k, k.controls(), right=(1.5, 3), left=(2.62, 3)), anchored=True)


def rise() -> Authored:
    """The left foot comes through, and the chest goes over it before a hand on that knee helps to push up."""
    k = Keys(2.8, KNEELING, STAND)
    k.at(0.32, hips=(-0.05, -0.22, 0.513), pelvis=(8, -4, 0), chest=(10, -6, 0), head=(10, -1, 0))
    k.at(0.3, left_foot=KNEELING["left_foot"], left_heel=_TUCKED, left_lift=0)
    k.at(0.6, hips=(-0.055, -0.22, 0.513), pelvis=(9, -6, -2), chest=(14, -7, -1), left_lift=0.03, left_heel=58)
    k.at(0.6, left_arm=Arm(12, 18, -18, 52, -25, 8), right_arm=Arm(10, 18, -14, 24, -15, 8))
    k.at(0.92, left_foot=STAND["left_foot"], left_heel=16, left_lift=0, left_knee=3)
    k.at(1.08, left_heel=0)
    k.at(1.25, hips=(0.02, -0.16, 0.513), pelvis=(17, 0, -4), chest=(36, 1, 0), head=(22, 0, 0), right_heel=_TUCKED)
    k.at(1.1, left_arm=_ON_THE_KNEE)
    k.at(1.55, left_arm=_PUSHING_OFF)
    k.guide("left", 1.1, 1.55)
    k.at(1.35, right_arm=Arm(34, 13, -14, 30, -15, 8))
    k.at(1.5, chest=(41, 2, 0))
    k.at(1.8, hips=(0.055, -0.08, 0.8), pelvis=(20, 0, -5), chest=(28, 2, -1), head=(15, 0, 0))
    k.at(1.78, right_foot=KNEELING["right_foot"], right_heel=60, right_lift=0)
    k.at(1.95, left_arm=Arm(16, 12, -15, 38, -25, 8), right_arm=Arm(10, 12, -12, 22, -10, 8))
    k.at(2.05, right_lift=0.05)
    k.at(2.35, right_foot=STAND["right_foot"], right_heel=0, right_lift=0, left_knee=0, right_knee=0)
    k.at(2.3, hips=(0.04, 0.008, 0.945), pelvis=(3, -1, 0), chest=(4, 1, 0), head=(4, 0, 0))
    k.at(2.52, chest=(0, 0, 0), **both(arm=HANGING._replace(forward=-6, elbow=15)))
    return Authored("once", _on_its_knees(k, k.controls(), right=(0, 1.25)), anchored=True)


def clips() -> dict[str, Authored]:
    return {"kneel from standing": kneel(), "kneeling upright": kneeling(), "stand from kneeling": rise()}
