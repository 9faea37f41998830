"""A short way to write a gesture of the upper body. It is written for the right hand, on a figure that stands."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from voice_director.maths import rotation
from voice_director.motion.skeleton import INDEX, JOINTS, MANNEQUIN

from .curves import through
from .keys import STAND, Authored, Keys
from .puppet import HEAD, PALM, SIGNS, SPINE, TO_WORLD, Arm, Reach, Triple, reached, solve

UP, DOWN, AHEAD, BACK, INWARD, OUTWARD = (0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0)
GRIP, TIPS = (0.09, 0.0, -0.05), (0.15, 0.0, -0.02)
# Arms begin and end bent, and the fade lifts them. Hanging ones would drop through a seated actor's thighs.
LIFTED = Arm(4, 12, -12, 80, -8, 8)
# Seconds. The head leads, the trunk follows, and the left arm is behind the right.
_LAG = {"head": -0.06, "chest": 0.03, "left_arm": 0.066}
_ELBOWS = [(np.sin(swing), -0.25, -np.cos(swing)) for swing in np.radians(range(10, 111, 10))]

Key = tuple[float, dict[str, Any]]


def at(time: float, **pose: Any) -> list[Key]:
    """`right`, `left` and `both` are arms. A `Reach` is always written for the right, and mirrored for the left."""
    return [(time, pose)]


def hold(start: float, end: float, **pose: Any) -> list[Key]:
    return [(start, pose), (end, pose)]


def to_and_fro(start: float, end: float, half: float, part: str, one: Any, other: Any) -> list[Key]:
    """Each swing takes a little more or less than `half` seconds."""
    times = np.arange(start, end + 1e-6, half)
    times += 0.08 * half * np.sin(2.4 * np.arange(len(times)))
    return [(time, {part: (one, other)[number % 2]}) for number, time in enumerate(times.tolist())]


@cache
def hand(place: Triple, palm: Triple, fingers: Triple | None = None, point: Triple = PALM) -> Reach:
    """The elbow goes where the wrist is easiest, and with no `fingers`, those follow the forearm."""
    goals = np.array([Reach(place, fingers or (0.3, 1, 0.3), palm, elbow, point) for elbow in _ELBOWS], dtype=float)
    body = {name: np.repeat(values[:1], len(goals), axis=0) for name, values in _standing().items()}
    for _ in range(4):
        angles = reached(body, "right", goals)
        places = MANNEQUIN.pose(*solve(body | {"right_arm": angles}))[0]
        elbows = places[:, INDEX["RightForeArm"]]
        if fingers is None:
            along, facing = rotation.unit(places[:, INDEX["RightHand"]] - elbows) * TO_WORLD, rotation.unit(goals[:, 2])
            goals[:, 1] = along - 0.8 * rotation.dot(along, facing)[:, None] * facing
    cramped = np.maximum(1.25 - np.hypot(elbows[:, 0] / 0.19, elbows[:, 1] / 0.14), 0)
    strain = np.hypot(angles[:, 5], 1.5 * angles[:, 6]) + np.maximum(abs(angles[:, 4]) - 75, 0) + 400 * cramped
    return Reach(*map(tuple, goals[(strain + 4.5 * np.arange(len(goals))).argmin()]))


def mirrored(arm: Arm | Reach) -> Arm | Reach:
    if isinstance(arm, Arm):
        return arm
    place, fingers, palm = ((-left, ahead, up) for left, ahead, up in arm[:3])
    return Reach(place, fingers, palm, arm.elbow, arm.point)


def keyed(keys: Keys, script: tuple[list[Key], ...], on: str | None, together: bool = False) -> set[str]:
    """Gives the controls that were set. A hand keeps to its path from each `Reach` to the next."""
    used: dict[str, list[tuple[float, Any]]] = {}
    for time, pose in (key for part in script for key in part):
        named = {name: value for name, value in pose.items() if name not in ("right", "left", "both")}
        for side in SIGNS:
            if arm := pose.get(side) or pose.get("both"):
                named[f"{side}_arm"] = arm if side == "right" else mirrored(arm)
        for name, value in named.items():
            lag = 0 if together or not 0 < time < keys.times[-1] else _LAG.get(name, 0)
            own = round((time + lag) * 30) / 30
            keys.at(own, **{name: (value, value - 1) if name == "shrug" and isinstance(value, int | float) else value})
            used.setdefault(name, []).append((own, value))
    for side in SIGNS:
        for (start, one), (end, other) in pairwise(sorted(used.get(f"{side}_arm", ()), key=lambda key: key[0])):
            if isinstance(one, Reach) and isinstance(other, Reach):
                keys.guide(side, start, end)
    keys.carrier = on
    return set(used)


def gesture(
    seconds: float,
    *script: list[Key],
    on: str = "Spine2",
    loops: bool = False,
    together: bool = False,
    tremor: float = 0,
    **events: float,
) -> Authored:
    """The hands' places are carried by the joint `on`. `together` is for hands that must meet on time."""
    used = keyed(Keys(seconds), script, on)
    keys = Keys(seconds, STAND | {name: LIFTED for name in used if name.endswith("_arm")})
    keyed(keys, script, on, together or loops)
    controls = keys.controls()
    shaking = tremor * through((0, 0.5, seconds - 0.5, seconds), (0, 1, 1, 0), keys.times)
    for name, part, hertz in (("chest", 2, 5.5), ("head", 1, 4.7), ("shrug", 0, 6), ("shrug", 1, 5.2)) * bool(tremor):
        controls[name][:, part] += shaking * np.sin(2 * np.pi * hertz * keys.times) * (2 if name == "shrug" else 1)
    joints = {*HEAD} if used & {"head", "chest"} or on == "Head" else set()
    joints |= {*SPINE} if "chest" in used else set()
    for side in SIGNS:
        moved = ("Shoulder", "Arm", "ForeArm", "Hand") if f"{side}_arm" in used else ("Shoulder",) * ("shrug" in used)
        joints |= {side.title() + joint for joint in moved}
    return Authored("layer" if loops else "once", controls, events, tuple(each for each in JOINTS if each in joints))


def action(seconds: float, *script: list[Key], steps: tuple[tuple[Any, ...], ...] = (), **events: float) -> Authored:
    """Of the whole body, from standing to standing. Each step is a side, its times and its print."""
    keys = Keys(seconds)
    keyed(keys, script, None, together=True)
    for step in steps:
        keys.step(*step)
    return Authored("once", keys.controls(), events)


def backwards(clip: Authored, **events: float) -> Authored:
    return Authored(clip.kind, {name: values[::-1] for name, values in clip.controls.items()}, events, clip.joints)


@cache
def _standing() -> dict[str, np.ndarray]:
    return Keys(0.1).controls()
