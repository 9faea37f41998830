"""Walks and runs from gait figures. Phase 0 is the left foot's contact, and 1 its next."""

from dataclasses import dataclass, replace

import numpy as np

from .curves import FPS, columns, draped, through
from .keys import HANGING, Authored
from .puppet import SIGNS, THIGH, Arm, Controls, ankle, headroom, hip_socket

Profile = tuple[tuple[float, float], ...]
_SAMPLES_A_FRAME = 8
_ELBOW_ODDS = 2  # Degrees by which the left elbow is straighter than the mean, and the right more bent.


@dataclass(frozen=True)
class Gait:
    """Metres and degrees. An oscillation is given as its amplitude, and a lag as a share of the cycle."""

    speed: float
    frames: int  # Of one stride, which is two steps. Even.
    stance: float  # The share of the cycle for which heel or ball is on the floor.
    reach: float  # How far ahead of the hips the ball of the foot comes down.
    roll: Profile  # The heel's angle through the stance.
    thigh: Profile  # Forward of vertical, through the swing.
    knee: Profile  # Through the swing.
    point: Profile  # The ankle's extension, through the swing.
    bob: float  # The hips' rise and fall.
    lowest: float  # The phase at which the hips are lowest.
    straightest: float = 10  # The stance knee's least bend, which sets the hips' height.
    width: float = 0.12  # Between the balls of the feet.
    toe_out: float = 6
    clearance: float = 0.014  # Of the swinging foot.
    sway: float = 0.02
    surge: float = 0.01  # The hips slow as they climb over the foot.
    pelvis_turn: float = 5
    pelvis_list: float = 3.5
    chest_turn: float = 4
    lean: float = 3
    head_bow: float = 2
    uneven: float = 0.13  # The left arm swings this share wider and a little sooner, and the right the reverse.
    arm: Arm = HANGING._replace(forward=-5, out=9, elbow=29)  # noqa: RUF009
    swing: Arm = Arm(forward=16, out=-1, twist=-3, elbow=15, cock=5)  # noqa: RUF009
    arm_lag: Arm = Arm(forward=0.01, elbow=0.06, flex=0.16, cock=0.16)  # noqa: RUF009


WALK = Gait(
    speed=1.3,
    frames=32,
    stance=0.58,
    reach=0.475,
    roll=((0, -19), (0.18, 0), (0.5, 0), (0.72, 7), (0.87, 22), (1, 52)),
    thigh=((0.35, 13), (0.7, 31)),
    knee=((0.33, 65), (0.62, 50)),
    point=((0.16, 14), (0.52, -5), (0.8, -6)),
    straightest=12,
    bob=0.016,
    lowest=0.015,
)
WALK_FAST = replace(
    WALK,
    speed=1.75,
    frames=28,
    stance=0.56,
    reach=0.485,
    roll=((0, -23), (0.18, 0), (0.42, 0), (0.68, 11), (0.86, 32), (1, 64)),
    thigh=((0.35, 14), (0.68, 30)),
    knee=((0.3, 67), (0.62, 45)),
    bob=0.02,
    sway=0.016,
    pelvis_turn=8,
    pelvis_list=4,
    chest_turn=5,
    lean=5,
    arm=HANGING._replace(forward=-7, out=10, elbow=40),
    swing=Arm(forward=23, out=-1, twist=-6, elbow=19, cock=6),
)
WALK_SLOWLY = replace(
    WALK,
    speed=0.85,
    frames=40,
    stance=0.61,
    reach=0.405,
    roll=((0, -14), (0.17, 0), (0.52, 0), (0.72, 5), (0.87, 18), (1, 45)),
    thigh=((0.35, 14), (0.68, 24)),
    knee=((0.3, 58), (0.62, 40)),
    bob=0.011,
    width=0.15,
    sway=0.027,
    pelvis_turn=4,
    pelvis_list=3,
    chest_turn=3,
    lean=2,
    arm=HANGING._replace(elbow=21),
    swing=Arm(forward=10, twist=-3, elbow=8, cock=4),
)
# For treads of 28 cm, laid flat: the planner raises each print. The foot is put down level, and the knee stays bent.
UPSTAIRS = replace(
    WALK_SLOWLY,
    speed=0.47,
    frames=36,
    stance=0.6,
    reach=0.3,
    roll=((0, 2), (0.15, 0), (0.6, 0), (0.8, 8), (1, 30)),
    thigh=((0.35, 14), (0.68, 19)),
    knee=((0.35, 42), (0.65, 36)),
    point=((0.2, 6), (0.52, -4), (0.8, -2)),
    bob=0.006,
    straightest=14,
    width=0.17,
    sway=0.03,
    pelvis_turn=2,
    pelvis_list=4,
    lean=11,
    head_bow=12,
    arm=HANGING._replace(forward=6, out=7, elbow=36),
    swing=Arm(forward=9, twist=-3, elbow=7, cock=4),
    arm_lag=Arm(forward=-0.04, elbow=0.01, flex=0.11, cock=0.11),
)
# The toes reach for the tread and the heel follows, under an upright trunk and eyes on the stairs.
DOWNSTAIRS = replace(
    UPSTAIRS,
    speed=0.53,
    frames=32,
    reach=0.27,
    roll=((0, 22), (0.22, 2), (0.55, 2), (0.8, 16), (1, 38)),
    thigh=((0.35, 13), (0.68, 16)),
    knee=((0.35, 40), (0.65, 30)),
    point=((0.2, 2), (0.52, 8), (0.8, 16)),
    sway=0.024,
    pelvis_list=3,
    lean=2,
    head_bow=20,
    arm=HANGING._replace(forward=2, out=8, elbow=30),
    swing=Arm(forward=6, twist=-2, elbow=5, cock=4),
)
# Played in reverse: walking backwards is close to walking forwards with time turned round.
BACKWARDS = replace(
    WALK_SLOWLY,
    speed=0.8,
    frames=36,
    reach=0.35,
    roll=((0, -10), (0.17, 0), (0.58, 0), (0.85, 13), (1, 32)),
    thigh=((0.35, 13), (0.68, 21)),
    knee=((0.3, 50), (0.62, 38)),
    point=((0.2, 3), (0.52, -6), (0.8, -3)),
    bob=0.008,
    straightest=12,
    width=0.17,
    lean=5,
    arm=HANGING._replace(forward=2, out=10, elbow=27),
    arm_lag=Arm(elbow=-0.05, cock=-0.15),
)
RUN = Gait(
    speed=3.1,
    frames=22,
    stance=0.32,
    reach=0.39,
    roll=((0, -9), (0.2, 0), (0.38, 0), (0.7, 17), (1, 50)),
    thigh=((0.45, 14), (0.71, 39)),
    knee=((0.43, 98), (0.7, 70)),
    point=((0.14, 24), (0.5, 6), (0.8, -3)),
    bob=0.034,
    lowest=0.14,
    straightest=17,
    width=0.09,
    toe_out=4,
    clearance=0.03,
    sway=0.01,
    surge=0.006,
    pelvis_turn=-3,
    pelvis_list=4,
    chest_turn=11,
    lean=9,
    head_bow=4,
    uneven=0.07,
    arm=Arm(forward=-12, out=13, twist=-12, elbow=98, palm_up=-5, flex=6),
    swing=Arm(forward=27, out=-3, twist=-5, elbow=12, cock=6),
    arm_lag=Arm(forward=-0.08, out=-0.08, twist=-0.08, elbow=-0.03, cock=0.06),
)
RUN_FAST = replace(
    RUN,
    speed=4.3,
    frames=20,
    stance=0.27,
    reach=0.405,
    roll=((0, -5), (0.18, 0), (0.35, 0), (0.68, 20), (1, 54)),
    thigh=((0.45, 16), (0.73, 50)),
    knee=((0.44, 108), (0.7, 78)),
    bob=0.03,
    lowest=0.12,
    straightest=25,
    chest_turn=13,
    lean=12,
    arm=RUN.arm._replace(out=15, elbow=101),
    swing=Arm(forward=39, out=-3, twist=-4, elbow=14, cock=7),
)
RUN_SLOWLY = replace(
    RUN,
    speed=2.3,
    frames=24,
    stance=0.36,
    reach=0.35,
    roll=((0, -9), (0.2, 0), (0.42, 0), (0.72, 15), (1, 47)),
    thigh=((0.45, 14), (0.72, 32)),
    knee=((0.42, 80), (0.7, 55)),
    bob=0.033,
    lowest=0.16,
    width=0.11,
    chest_turn=9,
    lean=7,
    swing=Arm(forward=19, out=-2, twist=-5, elbow=9, cock=6),
)


def _wave(phase: np.ndarray, peak: float | np.ndarray) -> np.ndarray:
    return np.cos(2 * np.pi * (phase - peak))


def _stride(gait: Gait) -> float:
    return gait.speed * gait.frames / FPS


def _trunk(gait: Gait, phase: np.ndarray) -> Controls:
    over_left = _wave(phase, gait.stance / 2)
    dip = _wave(2 * phase, 2 * gait.lowest)
    ahead = _stride(gait) * phase + gait.surge * _wave(2 * phase, 0.25)
    swing_side_drop = _wave(phase, 0.16) + 0.2 * _wave(3 * phase, 0.36)
    chest_turn = gait.chest_turn * _wave(phase, gait.arm_lag.forward)
    nod = _wave(2 * phase, 2 * gait.lowest + 0.15)
    return {
        "hips": columns(gait.sway * over_left, ahead, 0.9 - gait.bob * dip),
        "pelvis": columns(
            gait.lean + 0.7 * dip, -gait.pelvis_list * swing_side_drop / 1.2, -gait.pelvis_turn * _wave(phase, 0.02)
        ),
        "chest": columns(gait.lean + 35 * gait.bob * nod, 0.4 * gait.pelvis_list * _wave(phase, 0.2), chest_turn),
        "head": columns(
            gait.head_bow - 20 * gait.bob * dip + 0.5 * over_left, 0.3 * over_left - 0.6, 0.15 * chest_turn
        ),
        "shrug": columns(0.6 - 30 * gait.bob * nod, -0.6 - 30 * gait.bob * nod),
    }


def _planted(gait: Gait, phase: np.ndarray) -> Controls:
    """The left foot on the floor."""
    shares, angles = np.transpose(gait.roll)
    chords = np.diff(angles) / np.diff(shares)
    still = np.zeros_like(phase)
    return {
        "left_foot": columns(gait.width / 2 + still, gait.reach, gait.toe_out),
        "left_heel": through(shares, angles, phase / gait.stance, (chords[0], 1.1 * chords[-1])),
        "left_lift": still,
        "left_knee": still - gait.toe_out / 2,
    }


def _leg_angles(gait: Gait, phase: np.ndarray, rise: float) -> np.ndarray:
    """The planted leg seen from the side, as thigh, knee and ankle angles, and how far left its ankle is."""
    controls = _trunk(gait, phase) | _planted(gait, phase)
    foot = ankle(controls, "left")
    line = foot - hip_socket(controls, "left") - [0, 0, rise]
    knee = 2 * np.degrees(np.arccos(np.hypot(line[:, 1], line[:, 2]) / (2 * THIGH)))
    thigh = np.degrees(np.arctan2(-line[:, 1], -line[:, 2])) + knee / 2
    return columns(thigh, knee, controls["left_heel"] - (knee - thigh), foot[:, 0])


def _swinging(gait: Gait, phase: np.ndarray, rise: float) -> Controls:
    """The left foot in the air. It is swung by its joints, from the speed at which it left to that of its landing."""
    share = (phase - gait.stance) / (1 - gait.stance)
    moment = 0.005
    before, leaving, landing, after = _leg_angles(gait, np.array([gait.stance - moment, gait.stance, 0, moment]), rise)
    slopes = np.array([leaving - before, after - landing]) * (1 - gait.stance) / moment
    # The knee gives only once it bears weight. The leg as a whole already sweeps back, so the foot lands softly.
    slopes[1, :3] = slopes[1, 0] - 0.45 * slopes[1, 1], 0.1 * slopes[1, 1], 0
    passing = ((0.5, leaving[3] + 0.018),)
    curves = []
    for part, profile in enumerate((gait.thigh, gait.knee, gait.point, passing)):
        shares, values = np.transpose([(0, leaving[part]), *profile, (1, landing[part])])
        curves.append(through(shares, values, share, (slopes[0, part], slopes[1, part])))
    thigh, knee, point, left = curves
    bones = np.radians([thigh, thigh - knee])
    socket = hip_socket(_trunk(gait, phase), "left")
    leg = _planted(gait, phase) | {"left_heel": point + knee - thigh}
    lying = ankle(leg, "left")
    leg["left_foot"] += columns(left - lying[:, 0], lying[:, 1] - socket[:, 1] + THIGH * np.sin(bones).sum(0), 0)
    lift = socket[:, 2] + rise - THIGH * np.cos(bones).sum(0) - lying[:, 2]
    scuff = np.maximum(gait.clearance * np.sin(np.pi * share) - lift, 0)
    return leg | {"left_lift": lift + draped(scuff, 150)}


def cycle(gait: Gait) -> Controls:
    """One stride, from the moment when the hips pass over the left foot."""
    count = gait.frames * _SAMPLES_A_FRAME
    phase = np.arange(count) / count
    down, up = phase[phase <= gait.stance], phase[phase > gait.stance]
    planted = _planted(gait, down)
    rise = float(headroom(_trunk(gait, down) | planted, "left", gait.straightest).min())
    swinging = _swinging(gait, up, rise)
    leg = {name.removeprefix("left_"): np.concatenate([planted[name], swinging[name]]) for name in planted}

    samples = round(gait.stance / 2 * count) + np.arange(gait.frames + 1) * _SAMPLES_A_FRAME
    controls = _trunk(gait, samples / count)
    start = controls["hips"][0, 1]
    controls["hips"] += [0, -start, rise]
    for side, sign in SIGNS.items():
        late = 0 if side == "left" else count // 2
        strides, own = np.divmod(samples - late, count)
        controls |= {f"{side}_{part}": values[own] for part, values in leg.items()}
        travel = (strides + late / count) * _stride(gait) - start
        controls[f"{side}_foot"] = controls[f"{side}_foot"] * [sign, 1, sign] + columns(0, travel, 0)
        swing = _wave(phase[own, None], 0.5 + np.array(gait.arm_lag) - sign * gait.uneven / 12)
        wider = 1 + sign * gait.uneven
        controls[f"{side}_arm"] = np.array(gait.arm) + np.array(gait.swing) * wider * swing
        controls[f"{side}_arm"][:, Arm._fields.index("elbow")] -= sign * _ELBOW_ODDS
    return controls


def _reversed(controls: Controls) -> Controls:
    back = {name: values[::-1].copy() for name, values in controls.items()}
    for name in ("hips", "left_foot", "right_foot"):
        back[name][:, 1] -= controls["hips"][-1, 1]
    return back


def clips() -> dict[str, Authored]:
    return {
        "walk": Authored("gait", cycle(WALK)),
        "walk fast": Authored("gait", cycle(WALK_FAST)),
        "walk slowly": Authored("gait", cycle(WALK_SLOWLY)),
        "climbing stairs": Authored("gait", cycle(UPSTAIRS)),
        "descending stairs": Authored("gait", cycle(DOWNSTAIRS)),
        "backwards": Authored("gait", _reversed(cycle(BACKWARDS))),
        "run": Authored("gait", cycle(RUN)),
        "run fast": Authored("gait", cycle(RUN_FAST)),
        "run slowly": Authored("gait", cycle(RUN_SLOWLY)),
    }
