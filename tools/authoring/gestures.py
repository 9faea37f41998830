"""Gestures on the spot, and the layers that play over any gait."""

import numpy as np

from .curves import FPS, columns
from .keys import HANGING, STAND, Authored, Keys, both
from .puppet import ARMS, HEAD, PALM, RIGHT_ARM, Arm, Reach


def applaud() -> Authored:
    together = Reach((0.008, 0.33, 1.24), (0.02, 0.8, 0.6), (-1, 0, 0), (0.6, -0.3, -1), PALM)
    apart = Reach((0.115, 0.32, 1.245), (0.12, 0.8, 0.6), (-1, 0.1, 0), (0.6, -0.3, -1), PALM)
    k = Keys(3.1)
    for frame in range(18, 75, 9):
        k.at((frame - 4) / FPS, **both(arm=apart), shrug=(2, 2))
        k.at(frame / FPS, **both(arm=together), shrug=(0.5, 0.5))
    k.at(2.6, **both(arm=apart._replace(place=(0.1, 0.32, 1.19))))
    k.at(0.6, chest=(-2, 0, 0), head=(-4, 0, 0))
    k.at(1.2, hips=(0.022, 0.008, 0.952), pelvis=(0, -1.6, -1), chest=(1, 1, 2), head=(3, -3, 2))
    k.at(2.2, hips=(-0.014, 0.004, 0.953), pelvis=(0, 1, 1), chest=(-1, -1, -1), head=(-3, 2, -1))
    return Authored("once", k.controls())


def point() -> Authored:
    level = Arm(forward=88, out=13, twist=-8, elbow=10, palm_up=-22, flex=-6, cock=-4)
    k = Keys(2.4)
    k.at(0.14, chest=(1, 0, -2), head=(-1, 0, -1))
    k.at(0.4, right_arm=Arm(34, 12, -10, 84, -10, 12))
    k.at(0.68, hips=(-0.014, 0.014, 0.951), pelvis=(0, 1, 3), chest=(3, 1, 10), head=(0, -2, -2))
    k.at(0.7, right_arm=level._replace(forward=90, elbow=7))
    k.at(0.95, right_arm=level)
    k.at(1.6, right_arm=level._replace(forward=86, elbow=12))
    k.at(0.85, left_arm=HANGING._replace(forward=-6, out=10, elbow=23))
    k.at(1.6, hips=(-0.018, 0.01, 0.951), pelvis=(0, 1.4, 3), chest=(2, 1, 9), head=(1, -1, -1))
    k.at(2.0, right_arm=Arm(22, 10, -12, 48, -15, 4))
    return Authored("once", k.controls(), {"raised": 0.7, "lowered": 1.6})


def bow() -> Authored:
    k = Keys(2.6)
    k.at(0.25, hips=(0, 0.004, 0.954), pelvis=(0, 0, 0), chest=(-2, 0, 0), head=(-3, 0, 0))
    k.at(0.95, hips=(0, -0.09, 0.942), pelvis=(30, 0, 0), chest=(47, 0, 0))
    k.at(1.05, head=(58, 0, 0), **both(arm=Arm(24, 10, -20, 22, -20, 6)))
    k.at(1.4, hips=(0, -0.094, 0.941), pelvis=(31, 0, 0), chest=(49, 0, 0))
    k.at(1.52, head=(59, 0, 0), **both(arm=Arm(25, 10, -20, 22, -20, 6)))
    k.at(2.2, hips=(0, 0.003, 0.953), pelvis=(0, 0, 0), chest=(0, 0, 0))
    k.at(2.32, head=(0, 0, 0), **both(arm=HANGING._replace(forward=-5)))
    return Authored("once", k.controls())


def _swaying(seconds: float, arm: Arm, swing: Arm, lag: Arm) -> Authored:
    """The right arm swinging once about a held pose. Each angle lags by its own share of the cycle."""
    k = Keys(seconds)
    swings = np.sin(2 * np.pi * (columns(k.times / seconds) - np.array(lag)))
    return Authored("layer", k.controls() | {"right_arm": arm + np.array(swing) * swings}, joints=RIGHT_ARM)


def wave() -> Authored:
    arm = Arm(forward=46, out=78, twist=66, elbow=84, palm_up=-62, flex=-8)
    return _swaying(0.6, arm, Arm(out=4, twist=6, elbow=19, cock=15), Arm(out=-0.06, cock=0.13))


def carry() -> Authored:
    arm = Arm(forward=2, out=12, twist=-6, elbow=80, palm_up=55, flex=-4)
    return _swaying(1.1, arm, Arm(forward=1.2, elbow=1.5, flex=1), Arm(elbow=0.15, flex=0.3))


def carry_in_both_hands() -> Authored:
    """The left arm is made from the right, for the width of what is carried."""
    arm = Arm(forward=20, out=6, twist=-8, elbow=66, palm_up=5)
    return _swaying(1.1, arm, Arm(forward=1, elbow=1), Arm(elbow=0.15))


def talk() -> Authored:
    ready = Arm(4, 11, -22, 72, 15, 8)
    low = HANGING._replace(forward=2, twist=-20, elbow=44, palm_up=5)
    k = Keys(4.2, STAND | {"right_arm": ready, "left_arm": low})
    # Each beat is a lift and a quicker stroke down, and the head marks it a moment before the hand.
    k.at(0.36, right_arm=Arm(11, 12, -18, 98, 25, 14, 6), head=(-3, 1, -2))
    k.at(0.62, right_arm=Arm(15, 14, 8, 72, 62, -14, -8))
    k.at(0.56, head=(5, 2, -3))
    k.at(0.92, right_arm=Arm(12, 13, 0, 86, 50, 2, 2), head=(0, 2, -2), left_arm=low._replace(elbow=50))
    k.at(1.16, right_arm=Arm(14, 14, 10, 71, 60, -12, -6), head=(4, 1, -1))
    k.at(1.7, right_arm=Arm(7, 11, -26, 90, 18, 14), left_arm=Arm(8, 11, -26, 86, 18, 14), head=(-3, -1, 2))
    k.at(2.1, right_arm=Arm(10, 16, 20, 77, 68, -16), head=(2, -4, 4), shrug=(4, 4))
    k.at(2.17, left_arm=Arm(9, 15, 16, 73, 64, -14))
    k.at(2.6, right_arm=Arm(7, 14, 13, 73, 58, -6), left_arm=Arm(7, 13, 10, 72, 55, -6), head=(0, -3, 3))
    k.hold(1.6, 3.0, shrug=(0, 0))
    k.at(3.0, left_arm=Arm(11, 11, -14, 92, 25, 10, 6), head=(-2, 0, 1))
    k.at(3.26, left_arm=Arm(13, 12, -6, 68, 38, -8, -8), head=(5, 1, 0), right_arm=ready._replace(elbow=60))
    k.at(3.7, head=(0, 0, -1))
    return Authored("layer", k.controls(), joints=(*HEAD, *ARMS))


def clips() -> dict[str, Authored]:
    return {
        "applaud": applaud(),
        "point": point(),
        "bow": bow(),
        "wave": wave(),
        "talk": talk(),
        "carry": carry(),
        "carry in both hands": carry_in_both_hands(),
    }
