"""H-Anim's joints, space and rest pose, in terms of ours.

H-Anim has Y up and faces +Z, and at rest its arms hang with the palms inward.
"""

import numpy as np

from ...maths import rotation
from ...motion.skeleton import INDEX, JOINTS, PARENTS, SIDES


def _vertebrae(region: str, lowest: int, highest: int) -> tuple[str, ...]:
    return tuple(f"v{region}{number}" for number in range(lowest, highest - 1, -1))


# Each of our joints, the name under which it is written, and all that fold into it, from the root outward.
_TRUNK = (
    ("Hips", "HumanoidRoot", ("humanoidroot", "humanoid_root", "sacroiliac")),
    ("Spine", "vl5", _vertebrae("l", 5, 3)),
    ("Spine1", "vl1", (*_vertebrae("l", 2, 1), *_vertebrae("t", 12, 10))),
    ("Spine2", "vt6", _vertebrae("t", 9, 1)),
    ("Neck", "vc4", _vertebrae("c", 7, 3)),
    ("Head", "skullbase", (*_vertebrae("c", 2, 1), "skullbase")),
)
_LIMBS = (
    ("Shoulder", "sternoclavicular", ("sternoclavicular", "acromioclavicular")),
    ("Arm", "shoulder", ("shoulder",)),
    ("ForeArm", "elbow", ("elbow",)),
    ("Hand", "wrist", ("wrist", "radiocarpal")),
    ("UpLeg", "hip", ("hip",)),
    ("Leg", "knee", ("knee",)),
    ("Foot", "ankle", ("ankle", "talocrural", "subtalar", "talocalcaneonavicular", "transversetarsal")),
    (
        "ToeBase",
        "midtarsal",
        ("midtarsal", "tarsometatarsal_2", "tarsometatarsal", "metatarsal", "metatarsophalangeal_2"),
    ),
)
_ALL = _TRUNK + tuple(
    (side + ours, prefix + written, tuple(prefix + name for name in folded))
    for side, prefix in zip(SIDES, ("l_", "r_"), strict=True)
    for ours, written, folded in _LIMBS
)
_DIGIT_JOINTS = [
    f"{bone}{joint}"
    for bone in ("metacarpo", "metatarso", "carpal_", "tarsal_")
    for joint in (("phalangeal",) if bone.endswith("o") else ("interphalangeal", "proximal_interphalangeal"))
] + ["carpal_distal_interphalangeal", "tarsal_distal_interphalangeal", "carpometacarpal", "tarsometatarsal"]
_SMALL = (
    *(f"{finger}{number}" for finger in ("thumb", "index", "middle", "ring", "pinky") for number in range(4)),
    *(f"{joint}{digit}" for joint in (*_DIGIT_JOINTS, "midcarpal") for digit in ("", "_1", "_2", "_3", "_4", "_5")),
    *("midcarpal_4_5", "cuneonavicular_1", "cuneonavicular_2", "cuneonavicular_3", "calcaneocuboid"),
    *("eyeball_joint", "eyelid_joint", "eyebrow_joint"),
)

WRITTEN = {ours: written for ours, written, _ in _ALL}
OURS = {name: ours for ours, _, folded in _ALL for name in folded}  # in the order in which they compose
PASSED_OVER = frozenset({"temporomandibular", *(side + name for side in ("l_", "r_") for name in _SMALL)} - {*OURS})

_HANGING = {
    side + part: rotation.about(rotation.Y, sign * np.pi / 2)
    for side, sign in zip(SIDES, (1, -1), strict=True)
    for part in ("Arm", "ForeArm", "Hand")
}
_UPRIGHT = rotation.about(rotation.X, np.pi / 2)  # takes their axes to ours


def turns_to_ours(joint: str, turns: np.ndarray) -> np.ndarray:
    before, after = _frames(joint)
    return rotation.multiply(rotation.multiply(before, turns), after)


def turns_to_theirs(joint: str, turns: np.ndarray) -> np.ndarray:
    before, after = map(rotation.inverse, _frames(joint))
    return rotation.multiply(rotation.multiply(before, turns), after)


def shifts_to_ours(joint: str, shifts: np.ndarray) -> np.ndarray:
    return rotation.rotate(_frames(joint)[0], shifts)


def shifts_to_theirs(joint: str, shifts: np.ndarray) -> np.ndarray:
    return rotation.rotate(rotation.inverse(_frames(joint)[0]), shifts)


def _frames(joint: str) -> tuple[np.ndarray, np.ndarray]:
    """From their axes to those of our joint's parent, and from our joint's to theirs."""
    parent = JOINTS[max(PARENTS[INDEX[joint]], 0)]
    above, own = (_HANGING.get(name, rotation.IDENTITY) for name in (parent, joint))
    return rotation.multiply(rotation.inverse(above), _UPRIGHT), rotation.multiply(rotation.inverse(_UPRIGHT), own)
