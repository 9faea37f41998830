"""Lying on the back: on the floor, and along a bed or a sofa from sitting on its edge, with the head to either side."""

from .chairs import ON_THE_CHAIR
from .keys import Authored, Keys, Pose, both
from .puppet import Arm
from .resting import SEATED, breathing

_ON_THE_BELLY = Arm(forward=11, out=13, twist=-62, elbow=78, palm_up=0, flex=8)
_AT_THE_SIDE = Arm(forward=0, out=9, twist=-20, elbow=24, palm_up=-30, flex=4)
_TOP, _IN = 0.45, -0.55  # the bed's height, and where the middle of the body lies
ON_THE_FLOOR: Pose = SEATED | {
    "hips": (0, -0.4, 0.125),
    "pelvis": (-84, 0, 0),
    "chest": (-88, 0, 0),
    "head": (-92, 0, 0),
    **both(arm=_ON_THE_BELLY),
}


def _on_the_bed(way: int) -> Pose:
    """`way` is 1 with the feet to the left."""
    turn, (near, far) = 89 * way, ("left", "right")[::way]
    return ON_THE_CHAIR | {
        "hips": (0, _IN, _TOP + 0.125),
        "pelvis": (-84, 0, turn),
        "chest": (-83, 0, turn),
        "head": (-72, 0, turn),
        f"{near}_foot": (0.83 * way, _IN - 0.1, turn + 6 * way),
        f"{far}_foot": (0.93 * way, _IN + 0.1, turn - 6 * way),
        f"{near}_heel": -8,
        f"{far}_heel": -36,
        **both(lift=_TOP, knee=2),
        f"{near}_arm": _ON_THE_BELLY,
        f"{far}_arm": _AT_THE_SIDE,
    }


def _resting(pose: Pose) -> Authored:
    k, (bow, lean, turn) = Keys(8, pose), pose["head"]
    k.hold(2.6, 4.4, head=(bow + 1.5, lean + 2, turn + 2))
    return Authored("loop", breathing(k, 2), anchored=True)


def _swinging_up(way: int) -> list[tuple[float, Pose]]:
    """The knees come up in front of the edge before the body turns, and the trunk goes down last."""
    near, far = ("left", "right")[::way]

    def feet(left: float, ahead: float, turn: float, lift: float) -> Pose:
        apart = {near: (0.1 - 0.001 * turn, -0.0011 * turn), far: (-0.1 + 0.001 * turn, 0.0011 * turn)}
        places = {f"{side}_foot": ((left + x) * way, ahead + y, turn * way) for side, (x, y) in apart.items()}
        return places | both(lift=lift, heel=0)

    def trunk(ahead: float, pelvis: float, chest: float, head: float, turn: float) -> Pose:
        turns = {"pelvis": pelvis, "chest": chest, "head": head}
        return {"hips": (0, ahead, 0.575)} | {name: (bow, 0, turn * way) for name, bow in turns.items()}

    propped = both(arm=Arm(forward=-6, out=11, twist=-22, elbow=78, palm_up=-30, flex=0))
    return [
        (0.3, {key: ON_THE_CHAIR[key] for key in ON_THE_CHAIR if key.endswith(("foot", "lift", "heel"))}),
        (0.45, trunk(-0.43, -14, 2, 8, 6) | both(arm=Arm(4, 20, -15, 75, -35, 4))),
        (1.0, trunk(-0.46, -34, -20, -2, 28) | feet(0.3, 0.2, 28, 0.43) | propped),
        (1.4, trunk(-0.51, -44, -30, -8, 58) | feet(0.66, -0.1, 58, 0.58)),
        (1.95, trunk(_IN, -52, -38, -14, 88) | feet(0.84, _IN + 0.02, 88, _TOP + 0.02) | propped),
        (2.75, {key: value for key, value in _on_the_bed(way).items() if key != "head" and not key.endswith("arm")}),
    ]


def onto_the_bed(way: int) -> Authored:
    k = Keys(3.2, ON_THE_CHAIR, _on_the_bed(way))
    for time, pose in _swinging_up(way):
        k.at(time, **pose)
    return Authored("once", k.controls(), anchored=True)


def lie_back() -> Authored:
    k = Keys(2.2, SEATED, ON_THE_FLOOR)
    k.at(0.5, pelvis=(-36, 0, 0), chest=(2, 0, 0), head=(10, 0, 0), **both(arm=Arm(34, 22, -20, 50, -40, 4)))
    k.at(1.2, pelvis=(-66, 0, 0), chest=(-46, 0, 0), head=(-24, 0, 0), **both(arm=Arm(16, 24, -25, 66, -30, 4)))
    k.at(1.8, pelvis=(-84, 0, 0), chest=(-86, 0, 0), head=(-78, 0, 0))
    return Authored("once", k.controls(), anchored=True)


def clips() -> dict[str, Authored]:
    found = {"lie back": lie_back(), "lying on the floor": _resting(ON_THE_FLOOR)}
    for way, side in ((1, "right"), (-1, "left")):
        found |= {f"lie to the {side}": onto_the_bed(way), f"lying to the {side}": _resting(_on_the_bed(way))}
    return found
