"""What two actors do to each other, face to face."""

import numpy as np

from voice_director.maths.rotation import rotate
from voice_director.motion.skeleton import INDEX, MANNEQUIN

from .curves import FPS
from .keys import HANGING, STAND, Authored, Keys, both
from .puppet import PALM, SIGNS, Arm, Reach, solve


def shake_hands() -> Authored:
    def hand(height: float) -> Reach:
        # The palm lies on the centre line, where the other actor's meets it.
        return Reach((0, 0.45, height), (0.18, 1, -0.2 + 2 * (height - 1.05)), (1, -0.18, 0), point=PALM)

    k = Keys(2.7)
    k.at(0.15, hips=(0, -0.005, 0.953), chest=(0, 0, -2))
    k.at(0.38, right_arm=Arm(8, 9, -12, 58, 0, 6, -8), head=(9, 0, 0))
    k.at(0.75, hips=(-0.012, 0.03, 0.949), pelvis=(3, 1, 4), chest=(8, 0, 11), head=(1, 0, 1))
    k.at(0.9, left_arm=HANGING._replace(forward=0, out=10, elbow=23))
    for frame, height in ((21, 1.05), (25, 1.075), (30, 1.01), (35, 1.085), (40, 1.015), (45, 1.07), (50, 1.035)):
        k.at(frame / 30, right_arm=hand(height))
    k.at(1.85, right_arm=hand(1.05), hips=(-0.015, 0.026, 0.949), chest=(7, 0, 10))
    k.guide("right", 0.7, 1.85)
    k.at(1.1, head=(9, 1, 1), chest=(10, 0, 11))
    k.at(1.5, head=(-1, 1, 0))
    k.at(2.25, right_arm=Arm(6, 9, -13, 46, -5, 12))
    k.at(2.42, hips=(0, -0.004, 0.953), pelvis=(0, 0, 0), chest=(0, 0, -1))
    return Authored("once", k.controls(), {"clasp": 0.7, "unclasp": 55 / 30})


def _giving_way(frames: int) -> np.ndarray:
    """How far the pushed breastbone has gone back in each frame from the hit."""
    clip, chest = pushed(), INDEX["Spine2"]
    places, turns = MANNEQUIN.pose(*solve(clip.controls))
    back = (places[:, chest] + rotate(turns[:, chest], (0, -0.11, 0.05)))[round(clip.events["hit"] * FPS) :, 1]
    return back[:frames] - back[0]


def push() -> Authored:
    def palms(ahead: float) -> Reach:
        return Reach((0.13, ahead, 1.3), (-0.1, 0.45, 1), (0, 1, -0.4), (0.7, -0.2, -1), PALM)

    k = Keys(1.9)
    k.at(0.26, hips=(-0.04, -0.035, 0.93), pelvis=(0, 1, 0), chest=(-3, 0, 0), head=(4, 0, 0))
    k.at(0.36, **both(arm=Arm(0, 22, -8, 112, -70, -25)))
    k.step("left", 0.28, 0.58, (0.13, 0.47, 5), height=0.05)
    k.at(0.6, hips=(0, 0.14, 0.91), pelvis=(9, 0, -6), chest=(10, 0, 0))
    for frame, travel in enumerate(_giving_way(8)):
        k.at(0.6 + frame / FPS, **both(arm=palms(0.6 + travel)))
    for side in SIGNS:
        k.guide(side, 0.6, 25 / FPS)
    k.at(0.5, right_heel=0)
    k.at(0.8, hips=(0.025, 0.22, 0.9), pelvis=(13, 0, -6), right_heel=22)
    k.at(0.95, **both(arm=Arm(76, 14, -12, 32, -72, -44)))
    k.at(0.86, chest=(17, 0, 0), head=(5, 0, 0))
    k.at(1.16, **both(arm=Arm(46, 14, -14, 52, -55, -5)))
    k.at(1.24, hips=(-0.04, 0.08, 0.925), pelvis=(4, 1, -3), chest=(8, 0, 0), right_heel=0)
    k.step("left", 1.26, 1.6, STAND["left_foot"], leave=-10, land=12)
    k.at(
        1.56, hips=(-0.035, -0.006, 0.947), chest=(0, 0, 0), **both(arm=HANGING._replace(forward=-4, out=11, elbow=26))
    )
    return Authored("once", k.controls(), {"contact": 0.6, "release": 25 / 30})


def pushed() -> Authored:
    back, hit = 0.7, 0.1
    left, right = ((x, ahead - back, turn) for x, ahead, turn in (STAND["left_foot"], STAND["right_foot"]))
    k = Keys(1.9, STAND, STAND | {"hips": (0, -back, STAND["hips"][2]), "left_foot": left, "right_foot": right})
    k.at(hit, **STAND)
    k.at(0.22, chest=(-14, 0, -2))
    k.at(0.28, hips=(0.01, -0.13, 0.935), pelvis=(-8, 0, -3), head=(9, 0, 0))
    k.at(0.33, chest=(-18, 0, -5))
    k.step("right", 0.2, 0.46, (-0.14, -0.32, -14), height=0.05, leave=-6, land=20)
    k.at(0.26, **both(arm=Arm(16, 26, -6, 36, -20, 14)))
    k.at(0.44, head=(-9, 0, -3), left_arm=Arm(40, 36, 0, 66, -30, 20), right_arm=Arm(22, 50, 10, 62, -30, 20))
    k.at(0.52, hips=(-0.03, -0.36, 0.9), pelvis=(2, 0, -9), chest=(-6, -3, -9))
    k.step("left", 0.5, 0.8, left, height=0.06, leave=-18, land=22)
    k.at(0.84, hips=(0.02, -0.65, 0.885), pelvis=(13, 0, 5), chest=(17, 2, 5), head=(10, 0, 2))
    k.at(0.86, left_arm=Arm(28, 36, -10, 52, -30, -5), right_arm=Arm(42, 26, -15, 58, -30, -5))
    k.step("right", 0.9, 1.22, right, leave=-12, land=14)
    k.at(1.12, hips=(0.045, -0.745, 0.91), chest=(15, 1, 2), head=(0, 0, 0))
    k.at(1.55, hips=(0, -0.695, 0.949), pelvis=(1, 0, 0), chest=(2, 0, 0), **both(arm=Arm(-3, 11, -12, 24, -10, 10)))
    return Authored("once", k.controls(), {"hit": hit})


def clips() -> dict[str, Authored]:
    return {"shake hands": shake_hands(), "push": push(), "pushed": pushed()}
