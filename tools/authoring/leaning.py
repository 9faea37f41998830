"""Leaning with the back on a wall 0.33 m behind the origin, and with both hands on a top 0.85 m high."""

from .keys import STAND, Authored, Keys, Pose, both
from .puppet import PALM, Arm, Reach
from .resting import breathing

_ON_THE_WALL: Pose = STAND | {
    "hips": (0.02, -0.17, 0.93),
    "pelvis": (-6, -2, 0),
    "chest": (-3, 2, 0),
    "head": (7, 0, 0),
    "left_arm": Arm(forward=14, out=10, twist=-58, elbow=58, palm_up=0, flex=8),
    "right_arm": Arm(forward=17, out=10, twist=-60, elbow=64, palm_up=0, flex=8),
}
_ON_THE_TOP: Pose = STAND | {
    "hips": (0, -0.05, 0.945),
    "pelvis": (20, 0, 0),
    "chest": (36, 0, 0),
    "head": (12, 0, 0),
    "shrug": (7, 7),
    **both(arm=Reach((0.27, 0.46, 0.865), (0.2, 1, -0.22), (0, 0, -1), (0.6, -1, -0.2), PALM)),
}


def _settling(pose: Pose, lifted: Pose) -> Authored:
    k = Keys(1.5, STAND, pose)
    k.at(1.15, hips=pose["hips"], pelvis=pose["pelvis"])
    for time, arms in lifted.items():
        k.at(float(time), **arms)
    return Authored("once", k.controls(), anchored=True)


def _staying(pose: Pose) -> Authored:
    k, (bow, _, _) = Keys(8, pose), pose["head"]
    k.hold(2.1, 3.4, head=(bow + 2, 1, -8))
    k.hold(5.2, 6.4, head=(bow - 2, -1, 6))
    for side in ("left", "right") if isinstance(pose["left_arm"], Reach) else ():
        k.guide(side, 0, 8)
    return Authored("loop", breathing(k, 2), anchored=True)


def clips() -> dict[str, Authored]:
    over = {"0.5": both(arm=Arm(-4, 14, -10, 80, -60, -5)), "0.95": both(arm=Arm(28, 15, -10, 68, -70, -15))}
    return {
        "lean back": _settling(_ON_THE_WALL, {}),
        "leaning back": _staying(_ON_THE_WALL),
        "lean forward": _settling(_ON_THE_TOP, over),
        "leaning forward": _staying(_ON_THE_TOP),
    }
