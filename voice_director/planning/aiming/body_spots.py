"""The places on a body that another may touch."""

import numpy as np

from ...maths import rotation
from ...motion.skeleton import INDEX, MANNEQUIN, SIDES, Body
from ..body.parts import Pose

# The joint that each is measured from, the joint that it turns with, and where it is on the mannequin's left.
_SPOTS = {
    "shoulder": ("Arm", "Spine2", (-0.02, 0, 0.075)),
    "arm": ("Arm", "Arm", (0.13, 0, 0.062)),
    "cheek": ("Head", "Head", (0.095, -0.04, 0.04)),
    "lips": ("Head", "Head", (0, -0.102, 0.01)),
    "trunk": ("Spine2", "Spine2", (0, -0.125, 0.03)),
    "back": ("Spine2", "Spine2", (0.09, 0.14, 0.08)),
    "waist": ("Spine1", "Spine1", (0.09, 0.135, 0.01)),
    "palm": ("Hand", "Hand", (0.0765, 0, -0.018)),
    "grip": ("Hand", "Hand", (0.09, 0, -0.06)),
}


def spot_on_body(body: Body, pose: Pose, name: str, side: int) -> np.ndarray:
    """(frames, 3). `side` is 0 for the left."""
    joint, turning, offset = _SPOTS[name]
    at, by = (INDEX.get(each) or INDEX[SIDES[side] + each] for each in (joint, turning))
    size = _measure(body, joint) / _measure(MANNEQUIN, joint)
    return pose[0][:, at] + rotation.rotate(pose[1][:, by], size * np.multiply(offset, (1 - 2 * side, 1, 1)))


def _measure(body: Body, joint: str) -> float:
    if joint == "Head":
        return float(body.height - body.rest[INDEX["Head"], 2])
    return -body.grip[0] if joint == "Hand" else float(body.rest[INDEX["LeftArm"], 0])
