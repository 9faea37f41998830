"""Actions of the whole body, and the postures near the floor."""

from dataclasses import replace

import numpy as np

from .curves import columns, ease
from .gaits import WALK_SLOWLY, cycle
from .keys import HANGING, STAND, Authored, Keys, Pose, both
from .kneeling import KNEELING
from .lying import ON_THE_FLOOR
from .miming import action, at, hold
from .puppet import PALM, SIGNS, Arm, Controls, Reach, reached
from .resting import breathing

_CROUCHED: Pose = STAND | {
    "hips": (0, -0.1, 0.43),
    "pelvis": (14, 0, 0),
    "chest": (32, 0, 0),
    "head": (4, 0, 0),
    "left_heel": 26,
    "right_heel": 36,
    **both(knee=14),
    "left_arm": Arm(58, 12, -42, 52, -30, 14),
    "right_arm": Arm(54, 14, -36, 46, -30, 18),
}
_HANDS_AHEAD = 0.4
_ON_ALL_FOURS: Pose = KNEELING | {
    "hips": (0, -0.2, 0.47),
    "pelvis": (78, 0, 0),
    "chest": (86, 0, 0),
    "head": (38, 0, 0),
    **both(arm=Reach((0.19, _HANDS_AHEAD, 0.03), (0, 1, -0.3), (0, 0, -1), (0.4, -1, 0), PALM)),
}


def stamp() -> Authored:
    k = Keys(1.8)
    k.at(0.35, hips=(0.06, 0, 0.945), right_lift=0, right_heel=0, right_foot=STAND["right_foot"])
    k.at(
        0.72,
        right_lift=0.27,
        right_heel=10,
        chest=(-4, 2, 0),
        head=(0, 0, 0),
        shrug=(11, 12),
        **both(arm=Arm(6, 16, -10, 84, 0, 10)),
    )
    k.at(0.72, hips=(0.075, 0, 0.95))
    k.at(0.96, right_lift=0, right_heel=0, hips=(0.01, 0, 0.905), chest=(13, 0, 0), head=(14, 0, 0), shrug=(2, 2))
    k.hold(1.02, 1.25, **both(arm=Arm(-12, 15, -10, 14, 0, -10)))
    k.at(1.3, hips=(0, 0, 0.94), chest=(7, 0, 0), head=(6, 0, 0))
    return Authored("once", k.controls())


def kick() -> Authored:
    k, home = Keys(2.0), STAND["right_foot"]
    k.at(0.3, hips=(0.065, 0, 0.94), right_lift=0, right_heel=12, right_foot=home)
    k.at(0.6, right_foot=(-0.1, -0.2, -7), right_lift=0.13, right_heel=62, chest=(9, 2, -6), hips=(0.08, 0.01, 0.935))
    k.at(0.6, left_arm=Arm(-14, 26, 0, 30, 0, 5), right_arm=Arm(24, 18, -10, 46, 0, 5))
    k.at(
        1.0,
        right_foot=(-0.07, 0.74, 0),
        right_lift=0.5,
        right_heel=-38,
        chest=(-12, 3, -10),
        pelvis=(-16, 0, 8),
        head=(10, 0, 0),
    )
    k.at(1.0, hips=(0.08, 0.02, 0.93), left_arm=Arm(44, 34, -10, 44, 0, 5), right_arm=Arm(-30, 30, 0, 26, 0, 5))
    k.at(1.32, right_foot=(-0.1, 0.3, -4), right_lift=0.17, right_heel=8, hips=(0.07, 0.01, 0.94))
    k.at(1.6, right_foot=home, right_lift=0, right_heel=0, chest=(3, 0, 0), pelvis=(0, 0, 0))
    return Authored("once", k.controls())


def dance() -> Authored:
    """Step and touch to either side, with the arms up."""
    beat, (left, right) = 0.55, ((sign * 0.19, 0.11, sign * 14) for sign in (1, -1))
    k = Keys(8 * beat, STAND | {"left_foot": left, "right_foot": right})
    turn = 2 * np.pi * k.times / (2 * beat)
    sway, bounce, flourish = np.sin(turn), np.cos(2 * turn), ease(1.5 * np.sin(turn / 8) ** 2)
    controls = k.controls()
    controls["hips"] = columns(0.085 * sway, 0, 0.895 - 0.02 * bounce)
    controls["pelvis"] = columns(3, -7 * sway, 13 * sway)
    controls["chest"] = columns(1 + 2 * bounce, 7 * np.sin(turn - 0.5), -12 * np.sin(turn - 0.3))
    controls["head"] = columns(-4 + 4 * np.cos(2 * turn - 0.8), 7 * np.sin(turn - 0.9), 6 * sway)
    for side, sign in SIGNS.items():
        own = sign * np.sin(turn - 0.4)
        controls[f"{side}_heel"] = 34 * ease(-sign * sway)
        low = columns(16 + 24 * own, 24, -5, 98 + 14 * own, 0, 10 * own, 0)
        high = columns(46 + 10 * own, 84 + 22 * own, 60, 70 - 26 * own, -20, 12 * own, 0)
        controls[f"{side}_arm"] = low + (high - low) * flourish[:, None]
    return Authored("loop", controls)


def crouch() -> Authored:
    k = Keys(1.6, STAND, _CROUCHED)
    k.at(0.25, hips=(0, -0.01, 0.94), chest=(5, 0, 0), head=(8, 0, 0), **both(heel=0, knee=0))
    k.at(
        0.7,
        hips=(0, -0.14, 0.68),
        pelvis=(22, 0, 0),
        chest=(36, 0, 2),
        head=(16, 0, 0),
        **both(heel=4, arm=Arm(40, 18, -15, 36, -20, 10)),
    )
    k.at(1.25, hips=(0, -0.1, 0.42), chest=(36, 0, 0))
    return Authored("once", k.controls(), anchored=True)


def _staying(pose: Pose) -> Authored:
    k, (bow, *_) = Keys(8, pose), pose["head"]
    k.hold(2.2, 3.3, head=(bow + 2, 1, 9))
    k.hold(5.4, 6.4, head=(bow - 2, -1, -8))
    for side in SIGNS:
        if isinstance(pose[f"{side}_arm"], Reach):
            k.guide(side, 0, 8)
    return Authored("loop", breathing(k, 2), anchored=True)


def onto_all_fours() -> Authored:
    k = Keys(1.6, KNEELING, _ON_ALL_FOURS)
    k.at(
        0.65,
        hips=(0, -0.3, 0.485),
        pelvis=(42, 0, 0),
        chest=(56, 0, 0),
        head=(40, 0, 0),
        **both(arm=Arm(70, 12, -10, 34, -60, -20)),
    )
    k.at(1.2, **both(arm=_ON_ALL_FOURS["left_arm"]))
    for side in SIGNS:
        k.guide(side, 1.2, 1.6)
    return Authored("once", k.controls(), anchored=True)


def crawl() -> Authored:
    """Each hand goes with the other side's knee. It starts as the left knee is under the hips."""
    frames, stride, stance = 36, 0.46, 0.62
    phase = np.arange(frames + 1) / frames
    controls: Controls = {
        name: np.repeat(values[:1], frames + 1, axis=0) for name, values in Keys(0.1, _ON_ALL_FOURS).controls().items()
    }
    wave = np.cos(2 * np.pi * phase)
    controls["hips"] += columns(0.022 * wave, stride * phase, 0)
    controls["pelvis"] += columns(0, 0, 5 * np.sin(2 * np.pi * phase))
    controls["head"] += columns(2 * np.cos(4 * np.pi * phase), 0, 3 * wave)

    def stepping(late: float) -> tuple[np.ndarray, np.ndarray]:
        laps, own = np.divmod(phase - late + stance / 2, 1)
        swung = np.clip((own - stance) / (1 - stance), 0, 1)
        return stride * (laps + late + ease(swung)), np.sin(np.pi * swung) ** 2

    for side, late in (("left", 0), ("right", 0.5)):
        gone, lift = stepping(late)
        controls[f"{side}_foot"] += columns(0, gone, 0)
        controls[f"{side}_lift"] = 0.035 * lift
        gone, lift = stepping(late + 0.5)
        goals = np.repeat(np.array([_ON_ALL_FOURS[f"{side}_arm"]], dtype=float), frames + 1, axis=0)
        goals[:, 0] += columns(0, gone, 0.07 * lift)
        controls[f"{side}_arm"] = reached(controls, side, goals)
    return Authored("gait", controls)


def fall() -> Authored:
    """The knees give, the seat lands, and the back follows with the arms flung out."""
    k = Keys(2.3, STAND, ON_THE_FLOOR)
    k.at(0.3, hips=(0, -0.04, 0.94), pelvis=(-4, 0, 0), chest=(-14, 4, 0), head=(-16, 5, 0))
    k.at(0.45, left_arm=Arm(64, 50, 10, 40, -20, -10), right_arm=Arm(84, 34, 0, 52, -20, -10))
    k.at(0.7, hips=(0, -0.24, 0.6), pelvis=(-6, 0, 0), chest=(4, 5, 4), head=(-4, 0, 0))
    k.at(1.1, hips=(0, -0.39, 0.15), pelvis=(-40, 0, 0), chest=(-16, 2, 0), head=(8, 0, 0))
    k.at(1.1, left_arm=Arm(60, 56, 0, 40, -20, 0), right_arm=Arm(74, 44, 0, 34, -20, 0))
    k.at(1.55, hips=ON_THE_FLOOR["hips"], pelvis=(-84, 0, 0), chest=(-87, 0, 0), head=(-66, 0, 0))
    k.at(1.7, left_arm=Arm(14, 52, 10, 44, -10, 0), right_arm=Arm(16, 60, 20, 50, -10, 0), head=(-92, 0, 0))
    for side, start in (("right", 0.9), ("left", 1.2)):
        k.at(start, **{f"{side}_foot": STAND[f"{side}_foot"], f"{side}_lift": 0, f"{side}_heel": 0})
        k.at(start + 0.25, **{f"{side}_lift": 0.14})
        k.at(start + 0.6, **{name: ON_THE_FLOOR[name] for name in (f"{side}_foot", f"{side}_lift", f"{side}_heel")})
    return Authored("once", k.controls(), anchored=True)


def stagger() -> Authored:
    """One long lurching step and one short, on a wide base, with the arms out for balance."""
    gait = replace(
        WALK_SLOWLY, speed=0.7, frames=42, reach=0.37, width=0.3, toe_out=14, straightest=26, sway=0.085, lean=9
    )
    controls = cycle(
        replace(gait, arm=HANGING._replace(forward=8, out=26, elbow=36), swing=Arm(forward=14, out=9, elbow=10))
    )
    turn = 2 * np.pi * np.arange(gait.frames + 1) / gait.frames
    controls["chest"] += columns(7 + 8 * np.sin(turn), 15 * np.cos(turn - 0.9), 7 * np.sin(turn))
    controls["head"] += columns(12 + 8 * np.sin(turn - 0.7), 16 * np.cos(turn - 1.5), 0)
    return Authored("gait", controls)


def clips() -> dict[str, Authored]:
    stooping = {"hips": (0, -0.13, 0.9), "pelvis": (40, 0, 0), "chest": (66, 0, 0), "head": (52, 5, 0)}
    on_the_knee = Reach((-0.13, 0.14, 0.6), (0.3, 0.5, -1), (0, -1, -0.4), (0.8, -0.6, 0), PALM)
    return {
        "bend": action(
            3.4, hold(1.0, 2.3, **stooping, both=on_the_knee), at(1.7, head=(54, -5, 10)), at(3.0, chest=(2, 0, 0))
        ),
        "stamp": stamp(),
        "kick": kick(),
        "dance": dance(),
        "crouch": crouch(),
        "crouching": _staying(_CROUCHED),
        "onto all fours": onto_all_fours(),
        "on all fours": _staying(_ON_ALL_FOURS),
        "crawl": crawl(),
        "fall": fall(),
        "stagger": stagger(),
    }
