"""Sitting on a chair whose seat is 0.45 m high, with its front edge 0.20 m behind the origin."""

from .keys import HANGING, STAND, Authored, Keys, both
from .puppet import PALM, Arm, Reach, Triple
from .resting import breathing

_ON_THE_THIGH = Reach((0.135, -0.1, 0.588), (-0.15, 1, -0.05), (-0.15, 0, -1), (0.5, -1, -0.3), PALM)
_BRACED = Reach((0.145, -0.04, 0.595), (-0.45, 1, -0.25), (-0.1, -0.2, -1), (0.7, -1, 0.1), PALM)
_PUSHING_OFF = _BRACED._replace(place=(0.15, 0.06, 0.615), fingers=(-0.35, 1, -0.6), palm=(-0.1, -0.5, -1))
ON_THE_CHAIR = STAND | {
    "hips": (0, -0.42, 0.57),
    "pelvis": (-8, 0, 0),
    "chest": (9, 0, 0),
    "head": (2, 0, 0),
    **both(knee=1, arm=_ON_THE_THIGH),
}


def seated() -> Authored:
    k = Keys(8, ON_THE_CHAIR)
    k.at(2.2, chest=(11, -1, -2), head=(4, 1, -7))
    k.at(3.5, head=(3, 1, -8))
    k.at(5.3, chest=(8, 1, 1.5), head=(0, -2, 5))
    k.at(6.6, head=(1, -1, 5))
    k.guide("left", 0, 8)
    k.guide("right", 0, 8)
    return Authored("loop", breathing(k, 2), anchored=True)


def sit() -> Authored:
    """The chest goes forward as the hips go back, so the weight stays over the feet until the seat takes it."""
    k = Keys(2.0, STAND, ON_THE_CHAIR)
    k.at(0.22, hips=(0, -0.012, 0.945), pelvis=(3, 0, 0), chest=(5, 0, -2), head=(12, 0, -8))
    k.at(0.66, hips=(0, -0.2, 0.77), pelvis=(25, 0, 0), chest=(38, 0, -2), head=(24, 0, -5))
    k.at(0.6, left_arm=Arm(22, 14, -18, 60, -45, 2), right_arm=Arm(18, 15, -18, 66, -45, 2))
    k.at(1.1, hips=(0, -0.405, 0.582), pelvis=(20, 0, 0), chest=(41, 0, 0), head=(20, 0, 0), **both(arm=_BRACED))
    k.at(1.3, hips=ON_THE_CHAIR["hips"])
    k.at(1.68, pelvis=(-9, 0, 0), chest=(8, 0, 0), head=(5, 0, 0))
    k.at(1.8, **both(arm=_ON_THE_THIGH))
    k.guide("left", 1.1, 2)
    k.guide("right", 1.1, 2)
    return Authored("once", k.controls(), anchored=True)


def stand() -> Authored:
    k = Keys(1.9, ON_THE_CHAIR, STAND)
    k.at(0.12, chest=(8, 0, 0), **both(arm=_ON_THE_THIGH))
    k.at(0.42, hips=ON_THE_CHAIR["hips"])
    k.at(0.62, hips=(0, -0.37, 0.585), pelvis=(26, 0, 0), head=(20, 0, 0), **both(arm=_BRACED))
    k.guide("left", 0, 0.83)
    k.guide("right", 0, 0.83)
    k.at(0.83, **both(arm=_PUSHING_OFF))
    k.at(0.74, chest=(50, 0, 0))
    k.at(1.0, hips=(0, -0.16, 0.75), pelvis=(27, 0, 0), head=(17, 0, 0))
    k.at(1.08, left_arm=Arm(18, 14, -18, 56, -40, 4), right_arm=Arm(22, 15, -18, 50, -40, 4))
    k.at(1.48, hips=(0, 0.006, 0.948), pelvis=(2, 0, 0), chest=(4, 0, 0), head=(3, 0, 0))
    k.at(1.62, chest=(0, 0, 0), **both(arm=HANGING._replace(forward=-5, elbow=16)))
    return Authored("once", k.controls(), anchored=True)


def reach(grip: Triple, pelvis: float, chest: float, dip: float) -> Authored:
    """The hand comes back and up before it goes out, to clear the edge of a table. `dip` points the fingers down."""
    k, (left, ahead, up) = Keys(2.6, ON_THE_CHAIR), grip
    held = Reach(grip, (0.25, 1, -dip), (1, 0, -0.5), (1, -0.3, -0.3))
    drawn_back = Arm(forward=-14, out=20, twist=-12, elbow=112, palm_up=-20, flex=0)
    k.at(0.38, right_arm=drawn_back, pelvis=(-5, 0, 0), chest=(8, 0, 0))
    k.at(0.88, right_arm=held._replace(place=(left - 0.02, ahead - 0.14, up + 0.11)))
    k.hold(1.25, 1.4, right_arm=held, pelvis=(pelvis, 0, 3), chest=(chest, 0, 12), head=(14 + chest / 3, 0, 0))
    k.at(1.75, right_arm=held._replace(place=(left - 0.02, ahead - 0.14, up + 0.12)))
    k.at(2.22, right_arm=drawn_back, pelvis=(-5, 0, 0), chest=(8, 0, 0))
    k.guide("right", 0.88, 1.75)
    if chest > 30 and up > 0.7:  # The other elbow would meet the table.
        k.hold(1.0, 1.6, left_arm=Arm(forward=-8, out=16, twist=-25, elbow=88, palm_up=-30, flex=0))
    else:
        k.guide("left", 0, 2.6)
    return Authored("once", k.controls(), {"grasp": 1.3, "release": 1.37}, anchored=True)


def clips() -> dict[str, Authored]:
    return {
        "sit on chair": sit(),
        "seated on chair": seated(),
        "stand from chair": stand(),
        "reach seated": reach((-0.12, 0.18, 0.82), 2, 18, 0.25),
        "reach seated far": reach((-0.1, 0.42, 0.82), 16, 36, 0.25),
        "reach seated low": reach((-0.12, 0.36, 0.48), 28, 56, 0.7),
    }
