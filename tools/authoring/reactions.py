"""Reactions that play over anything, so each names only the joints that it moves, and never the hips or legs."""

import numpy as np

from .curves import columns, through
from .keys import STAND, Authored, Keys, both
from .miming import LIFTED
from .puppet import ARMS, HEAD, PALM, SPINE, Arm, Reach

_LIFTED = STAND | both(arm=LIFTED)


def nod() -> Authored:
    k = Keys(1.6)
    for time, bow in ((0.18, 1), (0.36, -6), (0.58, 19), (0.8, -2), (1.02, 14), (1.28, 0)):
        k.at(time, head=(bow, 0, 0))
    return Authored("once", k.controls(), joints=HEAD)


def shake_head() -> Authored:
    k = Keys(1.9)
    for time, bow, turn in ((0.2, 1, 0), (0.44, 4, 19), (0.7, 6, -24), (0.96, 7, 21), (1.22, 6, -15), (1.5, 3, 4)):
        k.at(time, head=(bow, -0.08 * turn, turn))
    return Authored("once", k.controls(), joints=HEAD)


def shrug() -> Authored:
    k = Keys(2.0, _LIFTED)
    k.at(0.25, shrug=(-1, -1), head=(3, 0, 0))
    k.at(0.7, shrug=(22, 24), right_arm=Arm(-3, 13, 36, 90, 72, -22))
    k.at(0.76, head=(-3, 11, -4), left_arm=Arm(-4, 12, 32, 85, 70, -20))
    k.at(1.08, shrug=(20, 22), right_arm=Arm(-2, 13, 40, 86, 75, -26))
    k.at(1.16, head=(-1, 13, -5), left_arm=Arm(-3, 12, 36, 81, 73, -24))
    k.at(1.45, shrug=(-2, -2))
    k.at(1.65, head=(3, 1, 0))
    return Authored("once", k.controls(), joints=(*HEAD, *ARMS))


def laugh() -> Authored:
    """Thrown back, then doubled over with a hand on the belly, and shaking four times a second throughout."""
    k = Keys(3.2, _LIFTED)
    belly = Reach((-0.02, 0.135, 1.09), (1, 0.2, -0.05), (0.2, -1, 0), (0.8, 0, -0.8), PALM)
    k.at(0.25, chest=(4, 0, 0), head=(6, 0, 0))
    k.at(0.7, chest=(-12, 1, 3), head=(-27, 4, 5), left_arm=Arm(-14, 14, -20, 82, 5, 22))
    k.at(0.4, right_arm=Arm(4, 17, -24, 84, 0, 8))
    k.hold(0.8, 2.3, right_arm=belly)
    k.guide("right", 0.8, 2.3)
    k.at(1.2, chest=(-10, 2, 4), head=(-22, 6, 7))
    k.at(1.85, chest=(19, -2, -5), left_arm=Arm(8, 14, -22, 88, -20, 20))
    k.at(1.95, head=(24, -4, -9))
    k.at(2.35, chest=(10, -1, -2), head=(6, -3, -2))
    k.at(2.75, right_arm=Arm(2, 15, -24, 82, -4, 10))
    k.at(2.85, chest=(-1, 0, 0), head=(-2, 0, 0))
    controls = k.controls()
    shake = through((0.3, 0.7, 1.9, 2.9), (0, 1, 0.9, 0), k.times) * np.sin(2 * np.pi * 4 * k.times)
    controls["chest"] += columns(1.5 * shake, 0, 0)
    controls["head"] += columns(2.2 * np.roll(shake, 1), 0, 0)
    controls["shrug"] += columns(3.5 * shake, 3.5 * shake)
    return Authored("once", controls, joints=(*SPINE, *HEAD, *ARMS))


def cry() -> Authored:
    """Three catches of breath and a long sob. The hand is at one cheek, and leaves the face in view."""
    cheek = Reach((-0.088, 0.225, 1.46), (0.1, 0, 1), (0.8, -0.6, 0), (0.3, 0.3, -1), PALM)
    hugging = Arm(13, 10, -62, 84, 0, 12)
    bowed = {"chest": (13, 0, 0), "head": (26, -4, -3), "shrug": (5, 5), "right_arm": cheek, "left_arm": hugging}
    k = Keys(3.0, STAND | bowed)
    for time, air in ((0.2, 0.5), (0.36, 0.2), (0.54, 0.8), (0.7, 0.45), (0.95, 1.2), (1.5, -0.2), (1.68, 0.3)):
        k.at(time, chest=(13 - 4 * air, 0, 0), shrug=(5 + 9 * air, 5 + 9 * air))
    for time, air in ((1.88, -0.4), (2.06, 0.1), (2.28, -0.5), (2.46, -0.1), (2.7, -0.4)):
        k.at(time, chest=(13 - 4 * air, 0, 0), shrug=(5 + 9 * air, 5 + 9 * air))
    k.at(1.0, head=(18, -5, -1), right_arm=cheek._replace(place=(-0.088, 0.19, 1.485)))
    k.at(2.2, head=(30, -3, -6), right_arm=cheek._replace(place=(-0.092, 0.24, 1.445)))
    k.guide("right", 0, 3)
    return Authored("layer", k.controls(), joints=(*SPINE, *HEAD, *ARMS))


def clips() -> dict[str, Authored]:
    return {"nod": nod(), "shake head": shake_head(), "shrug": shrug(), "laugh": laugh(), "cry": cry()}
