"""The controls that clips are authored on, and the joint rotations that they give.

Places are (left, ahead, up) in metres, and angles are degrees. Each control holds one row a frame.

hips                 place
pelvis, chest, head  (bow, lean left, turn left), each against the world, so a head that is left alone stays steady
shrug                (left, right) shoulder lift
*_arm                see `Arm`
*_foot               (left, ahead, turn left) of the ball of the foot, as it would lie flat
*_heel               heel up about the ball if positive; toes up about the heel if negative
*_lift               height of that pivot over the floor
*_knee               how far the knee points outside the foot
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from voice_director.maths import rotation
from voice_director.maths.rotation import X, Y, Z, inverse, multiply, rotate, unit
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN

from .curves import columns, draped, ease

Controls = dict[str, np.ndarray]
Triple = tuple[float, float, float]

SIGNS = {"left": 1, "right": -1}
TO_WORLD = np.array([1, -1, 1])
STRAIGHTEST_KNEE = 9.0
TOE_LENGTH = 0.075


def _bone(start: str, end: str) -> np.ndarray:
    return MANNEQUIN.rest[INDEX[end]] - MANNEQUIN.rest[INDEX[start]]


THIGH = float(np.linalg.norm(_bone("LeftUpLeg", "LeftLeg")))  # The shin is as long.
BALL_HEIGHT = float(MANNEQUIN.rest[INDEX["LeftToeBase"], 2])
_ANKLE_TO_BALL = _bone("LeftFoot", "LeftToeBase")
_ANKLE_TO_HEEL = np.array([0, MANNEQUIN.heel, -MANNEQUIN.rest[INDEX["LeftFoot"], 2]])

SPINE = ("Spine", "Spine1", "Spine2")
HEAD = ("Neck", "Head")
RIGHT_ARM = ("RightShoulder", "RightArm", "RightForeArm", "RightHand")
ARMS = ("LeftShoulder", "LeftArm", "LeftForeArm", "LeftHand", *RIGHT_ARM)


class Arm(NamedTuple):
    """Angles against the chest, the same for either side. All zero hangs straight, with the palm to the thigh."""

    forward: float = 0
    out: float = 0
    twist: float = 0  # Outwards.
    elbow: float = 0
    palm_up: float = 0
    flex: float = 0  # The wrist, towards the palm.
    cock: float = 0  # The wrist, towards the thumb.


class Reach(NamedTuple):
    """An arm given by where its hand is in the world."""

    place: Triple
    fingers: Triple
    palm: Triple
    elbow: Triple = (0.5, -0.4, -1)  # Which way it points: (outwards, ahead, up).
    point: Triple = (-MANNEQUIN.grip[0], MANNEQUIN.grip[1], MANNEQUIN.grip[2])  # What is at `place`, on a left hand.


PALM = (0.07, 0.0, -0.02)


def _about(axis: ArrayLike, degrees: ArrayLike) -> np.ndarray:
    return rotation.about(axis, np.radians(degrees))


def _chain(*turns: np.ndarray) -> np.ndarray:
    return turns[0] if len(turns) == 1 else multiply(turns[0], _chain(*turns[1:]))


def _attitude(angles: np.ndarray) -> np.ndarray:
    return _chain(_about(Z, angles[..., 2]), _about(Y, angles[..., 1]), _about(X, angles[..., 0]))


def _mirrored(turn: np.ndarray, sign: int) -> np.ndarray:
    return turn * [1, 1, sign, sign]


def _aimed(axis: np.ndarray, to: np.ndarray, other_axis: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """The rotation that takes `axis` along `to`, and the perpendicular `other_axis` as near `towards` as it goes."""
    to = unit(to)
    swing = rotation.between(axis, to)
    other = rotate(swing, other_axis)
    twist = np.arctan2((np.cross(other, towards) * to).sum(-1), (other * towards).sum(-1))
    return multiply(rotation.about(to, twist), swing)


def leg_span(knee: ArrayLike) -> np.ndarray:
    return 2 * THIGH * np.cos(np.radians(knee) / 2)


def hip_socket(controls: Controls, side: str) -> np.ndarray:
    return controls["hips"] * TO_WORLD + rotate(_attitude(controls["pelvis"]), _bone("Hips", f"{side.title()}UpLeg"))


def ankle(controls: Controls, side: str) -> np.ndarray:
    foot, heel = controls[f"{side}_foot"], controls[f"{side}_heel"]
    pivot = np.where(heel[:, None] > 0, _ANKLE_TO_BALL, _ANKLE_TO_HEEL)
    from_ball = pivot - _ANKLE_TO_BALL - rotate(_about(X, heel), pivot)
    ball = columns(foot[:, 0], -foot[:, 1], BALL_HEIGHT + controls[f"{side}_lift"])
    return ball + rotate(_about(Z, foot[:, 2]), from_ball)


def headroom(controls: Controls, side: str, knee: float = STRAIGHTEST_KNEE) -> np.ndarray:
    """How far the hips could rise before this knee is that straight."""
    leg = hip_socket(controls, side) - ankle(controls, side)
    return np.sqrt(leg_span(knee) ** 2 - leg[:, 0] ** 2 - leg[:, 1] ** 2) - leg[:, 2]


def within_reach(controls: Controls) -> Controls:
    """Lowers the hips, smoothly, wherever a leg could not reach its foot."""
    short = np.maximum(0, -np.minimum(headroom(controls, "left"), headroom(controls, "right")))
    return controls | {"hips": controls["hips"] - draped(short, 12)[:, None] * Z}


def _leg(controls: Controls, side: str) -> dict[str, np.ndarray]:
    heading, heel = controls[f"{side}_foot"][:, 2], controls[f"{side}_heel"]
    line = ankle(controls, side) - hip_socket(controls, side)
    half_bend = np.degrees(np.arccos(np.minimum(np.linalg.norm(line, axis=-1) / (2 * THIGH), 1)))
    hinge = rotate(_about(Z, heading + SIGNS[side] * controls[f"{side}_knee"]), X)
    thigh = multiply(_aimed(-Z, line, X, hinge), _about(X, -half_bend))
    knee = _about(X, 2 * half_bend)
    foot = multiply(_about(Z, heading), _about(X, heel))
    toes_flat = 1 - ease(controls[f"{side}_lift"] / (1.6 * TOE_LENGTH))
    return {
        "UpLeg": multiply(inverse(_attitude(controls["pelvis"])), thigh),
        "Leg": knee,
        "Foot": multiply(inverse(multiply(thigh, knee)), foot),
        "ToeBase": _about(X, -np.maximum(heel, 0) * toes_flat),
    }


def _trunk(controls: Controls) -> dict[str, np.ndarray]:
    pelvis, chest, head = (_attitude(controls[name]) for name in ("pelvis", "chest", "head"))
    turns = [pelvis, rotation.mix(pelvis, chest, 0.35), rotation.mix(pelvis, chest, 0.7), chest]
    turns += [rotation.mix(chest, head, 0.5), head]
    parents = [rotation.IDENTITY, *turns[:-1]]
    names = ("Hips", *SPINE, "Neck", "Head")
    return {name: multiply(inverse(parent), turn) for name, parent, turn in zip(names, parents, turns, strict=True)}


def _upper_arm(angles: np.ndarray) -> np.ndarray:
    swing = columns(-angles[:, 0], -angles[:, 1], 0)
    return _chain(_about(unit(swing), np.linalg.norm(swing, axis=-1)), _about(Z, angles[:, 2]), _about(Y, 90))


def _collar(angles: np.ndarray, shrug: np.ndarray) -> np.ndarray:
    """The shoulder follows the arm: up as it rises, and round as it goes forward."""
    lift = 22 * ease((np.hypot(angles[:, 0], angles[:, 1]) - 25) / 130) - 4 + shrug
    return multiply(_about(Z, -12 * np.sin(np.radians(angles[:, 0]))), _about(Y, -lift))


def _arm(controls: Controls, side: str) -> dict[str, np.ndarray]:
    angles = controls[f"{side}_arm"]
    collar = _collar(angles, controls["shrug"][:, int(side == "right")])
    half_roll = _about(X, -angles[:, 4] / 2)  # Shared, so that neither elbow nor wrist wrings the skin.
    left = {
        "Shoulder": collar,
        "Arm": multiply(inverse(collar), _upper_arm(angles)),
        "ForeArm": multiply(_about(Z, -angles[:, 3]), half_roll),
        "Hand": _chain(half_roll, _about(Z, -angles[:, 6]), _about(Y, angles[:, 5])),
    }
    return {name: _mirrored(turn, SIGNS[side]) for name, turn in left.items()}


def _hand_angles(hand: np.ndarray) -> np.ndarray:
    x, y, z = (rotate(hand, axis) for axis in (X, Y, Z))
    return np.degrees(columns(-np.arctan2(y[:, 2], y[:, 1]), np.arctan2(z[:, 0], x[:, 0]), np.arcsin(y[:, 0])))


def carried(controls: Controls, joint: str, goals: np.ndarray) -> np.ndarray:
    """Each frame's `Reach`, moved as that joint of the trunk has moved from standing upright."""
    rotations = np.tile(rotation.IDENTITY, (len(goals), len(JOINTS), 1))
    for name, turn in _trunk(controls).items():
        rotations[:, INDEX[name]] = turn
    place, turn = (each[:, INDEX[joint]] for each in MANNEQUIN.pose(controls["hips"] * TO_WORLD, rotations))
    ways = goals[:, :3] * TO_WORLD
    ways[:, 0] -= MANNEQUIN.rest[INDEX[joint]] - 0.006 * Z
    ways = rotate(turn[:, None], ways)
    ways[:, 0] += place
    return np.concatenate([ways * TO_WORLD, goals[:, 3:]], axis=1)


def reached(controls: Controls, side: str, goals: np.ndarray) -> np.ndarray:
    """The arm's angles for one `Reach` a frame. A goal too far away leaves the elbow soft and the hand short."""
    sign, trunk = SIGNS[side], _trunk(controls)
    origin, chest = controls["hips"] * TO_WORLD, trunk["Hips"]
    for parent, joint in zip(("Hips", *SPINE[:-1]), SPINE, strict=True):
        origin, chest = origin + rotate(chest, _bone(parent, joint)), multiply(chest, trunk[joint])

    def local(vectors: np.ndarray) -> np.ndarray:
        """Into the chest's space, mirrored so that the arm is a left one."""
        return rotate(inverse(chest), vectors) * [sign, 1, 1]

    place, fingers, palm, elbow = (goals[:, part] * TO_WORLD for part in range(4))
    hand = _aimed(X, local(fingers), -Z, local(palm))
    wrist = local(place - origin) - rotate(hand, goals[:, 4])
    upper, lower = _bone("LeftArm", "LeftForeArm")[0], _bone("LeftForeArm", "LeftHand")[0]
    angles = np.zeros((len(goals), len(Arm._fields)))
    for _ in range(8):  # The shoulder moves with the answer.
        collar = _collar(angles, controls["shrug"][:, int(side == "right")])
        line = wrist - _bone("Spine2", "LeftShoulder") - rotate(collar, _bone("LeftShoulder", "LeftArm"))
        span = np.clip(np.linalg.norm(line, axis=-1), 0.29 * (upper + lower), 0.993 * (upper + lower))
        bend = np.arccos((span**2 - upper**2 - lower**2) / (2 * upper * lower))
        opening = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
        arm = multiply(_aimed(X, line, Y, local(elbow * [sign, 1, 1])), rotation.about(Z, opening))
        along = rotate(arm, X)
        swing = unit(columns(-along[:, 1], along[:, 0])) * np.degrees(np.arccos(-along[:, 2:]))
        untwisted = _upper_arm(columns(swing[:, 0], swing[:, 1], 0))
        crook = rotate(multiply(inverse(untwisted), arm), Y)
        twist = -np.degrees(np.arctan2(crook[:, 2], crook[:, 1]))
        forearm = multiply(arm, rotation.about(Z, -bend))
        angles = np.column_stack([swing, twist, np.degrees(bend), _hand_angles(multiply(inverse(forearm), hand))])
    return angles


def solve(controls: Controls) -> tuple[np.ndarray, np.ndarray]:
    """The hips' places and every joint's rotations, as `Body.pose` takes them."""
    turns = _trunk(controls)
    for side in SIGNS:
        turns |= {side.title() + name: turn for name, turn in (_leg(controls, side) | _arm(controls, side)).items()}
    return controls["hips"] * TO_WORLD, np.stack([turns[joint] for joint in JOINTS], axis=1)
