"""Standing, sitting on the floor, and getting between the two."""

from typing import Any

import numpy as np

from .curves import columns
from .keys import HANGING, STAND, Authored, Keys, both
from .puppet import PALM, Arm, Controls, Reach

# One knee is up, with a wrist on it. The other leg lies out, and that hand rests on its thigh.
SEATED: dict[str, Any] = STAND | {
    "hips": (0, -0.38, 0.135),
    "pelvis": (-24, 0, 0),
    "chest": (10, 0, 0),
    "head": (3, 0, 0),
    "left_foot": (0.2, 0.34, 12),
    "right_foot": (-0.22, 0.55, -16),
    "right_heel": -38,
    "left_arm": Reach((0.17, 0.1, 0.425), (-0.35, 1, -0.45), (-0.2, 0, -1), (0.7, -0.2, -1), PALM),
    "right_arm": Reach((-0.13, -0.08, 0.27), (0.2, 1, -0.2), (0.1, 0, -1), (0.6, -0.8, -0.3), PALM),
    **both(knee=6),
}
# On spread fingers: a flat palm under a straight arm would bend the wrist square.
_ON_THE_FLOOR = Reach((-0.41, -0.15, 0.06), (-0.75, 0.65, -0.38), (0, 0, -1), (0.1, -1, 0), PALM)
_OVER_THE_FLOOR = Reach((-0.4, -0.13, 0.18), (-0.55, 0.6, -0.8), (0, 0, -1), (0.25, -1, 0), PALM)
_OVER_THE_KNEE = Arm(62, 12, -40, 62, -35, 16)


def breathing(keys: Keys, breaths: int) -> Controls:
    controls = keys.controls()
    turn = 2 * np.pi * breaths * keys.times / keys.times[-1]
    air = (1 - np.cos(turn + 0.3 * (1 - np.cos(turn)))) / 2  # In faster than out.
    controls["chest"] += columns(-1.6 * air, 0, 0)
    controls["shrug"] += columns(1.8 * air, 1.8 * air)
    return controls


def idle() -> Authored:
    k = Keys(8)
    k.at(1.5, hips=(0.019, 0.004, 0.953), pelvis=(0, -2.2, -1.3), chest=(1, 1.2, 0.5))
    k.at(3.1, hips=(0.022, -0.003, 0.952), pelvis=(0, -2.6, -1.6), chest=(1.5, 1.5, 1.5))
    k.at(5.0, hips=(-0.018, 0.006, 0.953), pelvis=(0, 2, 1.3), chest=(1, -1, -0.5))
    k.at(6.5, hips=(-0.021, 0, 0.952), pelvis=(0, 2.3, 1.5), chest=(1.3, -1.3, -1.5))
    k.at(1.9, left_arm=HANGING._replace(out=9, elbow=19), right_arm=HANGING._replace(forward=-1, out=8.5))
    k.at(5.5, right_arm=HANGING._replace(out=9, elbow=20), left_arm=HANGING._replace(forward=-1, out=8.5))
    for time, head in ((1.2, (1, 0, 1)), (1.9, (0, -1, 6)), (3.5, (1, -1, 7)), (4.4, (3, 0, -2)), (6.4, (1, 1.5, -5))):
        k.at(time, head=head)
    return Authored("loop", breathing(k, 2))


def seated() -> Authored:
    k = Keys(8, SEATED)
    k.at(2.4, chest=(12, 1.5, 2), head=(6, -1, 8))
    k.at(3.6, head=(5, -1, 9))
    k.at(5.4, chest=(9, -1, -2), head=(1, 2, -7))
    k.at(6.6, head=(2, 1, -6))
    k.guide("left", 0, 8)
    k.guide("right", 0, 8)
    return Authored("loop", breathing(k, 2), anchored=True)


def sit_down() -> Authored:
    k = Keys(3.0, STAND, SEATED)
    k.at(0.25, hips=(0, -0.015, 0.94), pelvis=(3, 0, 0), chest=(5, 0, -3), head=(16, 0, -16), **both(knee=0))
    k.at(0.7, hips=(0, -0.18, 0.66), pelvis=(24, 0, -3), chest=(42, -5, -8), head=(34, -4, -32))
    k.at(0.7, left_arm=Arm(36, 14, -25, 52, -30, 10), right_arm=Arm(22, 26, -10, 25, -30, 0))
    k.at(1.2, hips=(-0.04, -0.21, 0.35), pelvis=(12, -8, -4), chest=(46, -23, -8), head=(28, -8, -24), **both(knee=11))
    k.at(1.13, right_arm=_OVER_THE_FLOOR)
    k.at(1.35, left_arm=Arm(70, 16, -45, 66, -40, 12))
    k.hold(1.4, 1.97, right_arm=_ON_THE_FLOOR)
    k.at(2.2, right_arm=_OVER_THE_FLOOR._replace(place=(-0.39, -0.08, 0.18)))
    k.guide("right", 1.13, 2.2)
    k.at(1.7, hips=(-0.01, -0.37, 0.14), pelvis=(-19, -2, 0), chest=(24, -14, -6), head=(15, -4, -8))
    k.at(1.95, hips=SEATED["hips"], pelvis=(-26, -1, 0), chest=(17, -14, -6))
    k.step("left", 1.75, 2.15, SEATED["left_foot"], leave=0, land=-14)
    k.at(2.05, right_foot=STAND["right_foot"], right_heel=0, right_lift=0)
    k.at(2.35, right_lift=0.04)
    k.at(2.7, right_foot=SEATED["right_foot"], right_heel=SEATED["right_heel"], right_lift=0)
    k.at(2.1, left_arm=_OVER_THE_KNEE)
    k.at(2.6, chest=(12, 1, 0), head=(6, 0, 0), right_arm=Arm(20, 24, -25, 58, -45, 8))
    return Authored("once", k.controls(), anchored=True)


def stand_up() -> Authored:
    k = Keys(2.8, SEATED, STAND)
    k.at(0.3, right_arm=Arm(20, 30, -20, 52, -45, 8), left_arm=_OVER_THE_KNEE)
    k.at(0.05, right_foot=SEATED["right_foot"], right_heel=SEATED["right_heel"], right_lift=0)
    k.at(0.3, right_lift=0.04)
    k.at(0.6, right_foot=STAND["right_foot"], right_heel=0, right_lift=0)
    k.step("left", 0.55, 0.9, STAND["left_foot"], leave=0, land=0)
    k.at(0.6, pelvis=(-26, 0, 0), chest=(11, -12, -5), head=(14, -3, -14), right_arm=_OVER_THE_FLOOR)
    k.hold(0.8, 1.23, right_arm=_ON_THE_FLOOR)
    k.at(1.5, right_arm=_OVER_THE_FLOOR._replace(place=(-0.38, -0.06, 0.22)))
    k.guide("right", 0.6, 1.5)
    k.at(0.9, hips=SEATED["hips"], pelvis=(-18, -1, 0), chest=(26, -15, -6), head=(16, -5, -4))
    k.at(1.2, left_arm=Arm(72, 16, -42, 64, -35, 8))
    k.at(1.42, hips=(-0.04, -0.2, 0.35), pelvis=(14, -8, -3), chest=(49, -22, -7), head=(24, -6, 0), **both(knee=11))
    k.at(1.9, hips=(0, -0.15, 0.68), pelvis=(25, 0, 0), chest=(40, -3, -2), head=(18, 0, 0))
    k.at(1.9, left_arm=Arm(42, 13, -15, 36, -20, 10), right_arm=Arm(30, 20, -12, 28, -20, 10))
    k.at(2.35, hips=(0, 0.008, 0.948), pelvis=(2, 0, 0), chest=(3, 0, 0), head=(3, 0, 0), **both(knee=0))
    k.at(2.5, chest=(-0.5, 0, 0), **both(arm=HANGING._replace(forward=-6, elbow=15)))
    return Authored("once", k.controls(), anchored=True)


def clips() -> dict[str, Authored]:
    return {"idle": idle(), "seated": seated(), "sit down": sit_down(), "stand up": stand_up()}
