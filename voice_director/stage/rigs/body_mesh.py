"""The mannequin's body in the T-pose, as plain arrays: a supple trunk, and carved limbs on ball joints.

A limb turns rigidly about its ball, so no pose can pinch or collapse a joint.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...maths.curves import ease_between
from ...maths.rotation import X, Y, Z
from ...motion.skeleton import INDEX, MANNEQUIN
from ..data.shapes import Shape, ball, loft
from . import face_mesh

Weights = dict[str, np.ndarray | float]  # By joint: for each point, or for all.

# Sections, as `loft` takes them: a centre, and two radii.
_PELVIS = (
    (0, 0.004, 0.845, 0.040, 0.050),
    (0, 0.008, 0.875, 0.096, 0.080),
    (0, 0.010, 0.920, 0.146, 0.098),
    (0, 0.008, 0.965, 0.154, 0.098),
    (0, 0.003, 1.020, 0.136, 0.086),
)
_TRUNK = (
    (0, 0.004, 1.000, 0.152, 0.099),
    (0, 0.002, 1.030, 0.146, 0.095),
    (0, -0.002, 1.090, 0.133, 0.089),
    (0, -0.005, 1.150, 0.132, 0.091),
    (0, -0.005, 1.230, 0.144, 0.103),
    (0, -0.004, 1.310, 0.157, 0.110),
    (0, 0.003, 1.375, 0.166, 0.101),
    (0, 0.009, 1.422, 0.182, 0.079),
    (0, 0.012, 1.456, 0.158, 0.060),
    (0, 0.014, 1.478, 0.100, 0.051),
    (0, 0.014, 1.490, 0.055, 0.044),
)
_COLLAR = ((0, 0.011, 1.478, 0.056, 0.052), (0, 0.011, 1.490, 0.052, 0.052), (0, 0.011, 1.501, 0.049, 0.050))
_NECK = ((0, 0.012, 1.45, 0.052, 0.048), (0, 0.010, 1.51, 0.042, 0.044), (0, 0.004, 1.59, 0.044, 0.047))
_UPPER_ARM = (
    (0.180, 0.01, 1.420, 0.053, 0.048),
    (0.232, 0.01, 1.420, 0.053, 0.050),
    (0.295, 0.01, 1.420, 0.047, 0.043),
    (0.360, 0.009, 1.420, 0.046, 0.041),
    (0.452, 0.01, 1.420, 0.038, 0.037),
)
_FOREARM = (
    (0.486, 0.01, 1.42, 0.037, 0.036),
    (0.545, 0.01, 1.42, 0.041, 0.038),
    (0.630, 0.01, 1.42, 0.032, 0.028),
    (0.705, 0.01, 1.42, 0.026, 0.021),
)
_PALM = ((0.738, 0.01, 1.42, 0.027, 0.017), (0.772, 0.008, 1.419, 0.039, 0.018), (0.810, 0.008, 1.418, 0.041, 0.013))
_THUMB = (
    (0.748, -0.006, 1.415, 0.016, 0.015),
    (0.772, -0.032, 1.404, 0.014, 0.013),
    (0.798, -0.047, 1.392, 0.011, 0.0105),
    (0.822, -0.049, 1.383, 0.0095, 0.009),
)
# Each one's y, and its length.
_FINGERS = (("Index", -0.023, 0.078), ("Middle", -0.002, 0.086), ("Ring", 0.019, 0.080), ("Pinky", 0.039, 0.064))
_THIGH = (
    (0.090, 0.002, 0.915, 0.079, 0.084),
    (0.092, -0.003, 0.830, 0.081, 0.087),
    (0.092, -0.006, 0.720, 0.072, 0.078),
    (0.090, -0.004, 0.610, 0.058, 0.062),
    (0.090, -0.001, 0.522, 0.051, 0.053),
)
_SHIN = (
    (0.090, 0.001, 0.478, 0.049, 0.051),
    (0.091, 0.011, 0.385, 0.054, 0.059),
    (0.091, 0.009, 0.300, 0.047, 0.051),
    (0.090, 0.003, 0.190, 0.037, 0.040),
    (0.090, 0.000, 0.108, 0.033, 0.036),
)
_FOOT = (
    (0.090, 0.027, 0.033, 0.031, 0.038),
    (0.090, -0.020, 0.039, 0.036, 0.046),
    (0.091, -0.075, 0.028, 0.042, 0.035),
    (0.092, -0.115, 0.021, 0.047, 0.027),
    (0.092, -0.150, 0.018, 0.047, 0.023),
    (0.088, -0.185, 0.015, 0.037, 0.018),
)
_BALLS = {"ForeArm": (0.037, "body"), "Hand": (0.0225, "skin"), "Leg": (0.052, "legs"), "Foot": (0.032, "shoes")}
# The heights between which each bone of the trunk takes over from the one below.
_SPINE = (("Spine", 1.0, 1.11), ("Spine1", 1.09, 1.22), ("Spine2", 1.20, 1.34))


@dataclass(frozen=True, eq=False)
class Part:
    shape: Shape
    paint: str
    weights: Weights


@cache
def parts() -> dict[str, Part]:
    found = dict(_middle())
    for name, part in _left():
        found["Left" + name] = Part(part.shape, part.paint, {"Left" + j: w for j, w in part.weights.items()})
        found["Right" + name] = Part(
            part.shape.mirrored(), part.paint, {"Right" + j: w for j, w in part.weights.items()}
        )
    return found | {name: Part(shape, paint, {"Head": 1}) for name, shape, paint in face_mesh.features()}


@cache
def expressions() -> dict[str, np.ndarray]:
    """For each of the face's shape keys, the points of all the parts in order."""
    found = {}
    for name, expression in face_mesh.EXPRESSIONS.items():
        moved = {feature: shape for feature, shape, _ in face_mesh.moving_features(expression)}
        found[name] = np.vstack([moved.get(key, part.shape).points for key, part in parts().items()], dtype=np.float32)
    return found


def _middle() -> Iterator[tuple[str, Part]]:
    pelvis = loft(_PELVIS, sides=28, domes=(0.25, 0.1), squareness=2.4)
    yield "Pelvis", Part(pelvis, "legs", _trunk_weights(pelvis))
    trunk = loft(_TRUNK, sides=28, domes=(0.06, 0.1), squareness=2.4)
    yield "Trunk", Part(trunk, "body", _trunk_weights(trunk))
    yield "Collar", Part(loft(_COLLAR, sides=20, steps=1, domes=(0.1, 0.1)), "body", {"Spine2": 0.6, "Neck": 0.4})
    neck = loft(_NECK, steps=3)
    z = neck.points[:, 2]
    weights = _handed_over({"Spine2": 1}, "Neck", ease_between(z, 1.46, 1.51))
    yield "Neck", Part(neck, "skin", _handed_over(weights, "Head", ease_between(z, 1.52, 1.58)))


def _trunk_weights(shape: Shape) -> Weights:
    x, _, z = shape.points.T
    weights: Weights = {"Hips": 1}
    for joint, low, high in _SPINE:
        weights = _handed_over(weights, joint, ease_between(z, low, high))
    for joint, outward in (("LeftShoulder", x), ("RightShoulder", -x)):
        weights = _handed_over(weights, joint, ease_between(outward, 0.03, 0.16) * ease_between(z, 1.26, 1.42))
    return weights


def _left() -> Iterator[tuple[str, Part]]:
    for joint, (radius, paint) in _BALLS.items():
        yield joint + "Ball", Part(ball(MANNEQUIN.rest[INDEX["Left" + joint]], radius), paint, {joint: 1})
    yield "Arm", Part(loft(_UPPER_ARM, Y, Z, domes=(1, 0.4)), "body", {"Arm": 1})
    yield "ForeArm", Part(loft(_FOREARM, Y, Z, domes=(0.4, 0.4)), "body", {"ForeArm": 1})
    yield "Palm", Part(loft(_PALM, Y, Z, domes=(0.8, 0.8), squareness=2.8), "skin", {"Hand": 1})
    for name, joints in digits().items():
        radii = np.array(_THUMB)[:, 3] if name == "Thumb" else np.array([0.0108, 0.0102, 0.0094, 0.0084])
        yield name, _digit(name, joints, radii, Z if name == "Thumb" else Y)
    yield "Thigh", Part(loft(_THIGH, sides=20, domes=(1, 0.4)), "legs", {"UpLeg": 1})
    yield "Shin", Part(loft(_SHIN, domes=(0.4, 0.4)), "legs", {"Leg": 1})
    foot = loft(_FOOT, X, Z, domes=(0.9, 1.2), squareness=2.6)
    foot.points[:, 1] = np.minimum(foot.points[:, 1], MANNEQUIN.heel)
    foot.points[:, 2] = np.maximum(foot.points[:, 2], 0)
    yield (
        "Foot",
        Part(foot, "shoes", _handed_over({"Foot": 1}, "ToeBase", ease_between(-foot.points[:, 1], 0.11, 0.155))),
    )


def _digit(name: str, joints: np.ndarray, radii: np.ndarray, up: np.ndarray) -> Part:
    shape = loft(np.column_stack([joints, radii, radii]), up, None, sides=8, domes=(1, 1))
    weights: Weights = {"Hand": 1}
    for number, (joint, way) in enumerate(zip(joints, np.diff(joints, axis=0), strict=False), start=1):
        beyond = (shape.points - joint) @ way / np.linalg.norm(way)
        weights = _handed_over(weights, f"Hand{name}{number}", ease_between(beyond, -0.007, 0.007))
    return Part(shape, "skin", weights)


@cache
def digits() -> dict[str, np.ndarray]:
    """The left hand's, each as its three joints and its tip."""
    shares = np.outer([0, 0.45, 0.75, 0.95], X)
    return {"Thumb": np.array(_THUMB)[:, :3]} | {name: (0.807, y, 1.419) + shares * long for name, y, long in _FINGERS}


def _handed_over(weights: Weights, joint: str, share: np.ndarray) -> Weights:
    return {other: weight * (1 - share) for other, weight in weights.items()} | {joint: share}
