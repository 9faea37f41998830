import numpy as np
import pytest

from voice_director.base.errors import DirectorError
from voice_director.motion.importing import joint_map
from voice_director.motion.importing.bvh import read_bvh
from voice_director.motion.importing.humanoid import recognise
from voice_director.motion.skeleton import JOINTS, MANNEQUIN, PARENTS, SIDES

LIMBS = ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")


def skeleton(*without):
    bones = {
        name: [JOINTS[parent] if parent >= 0 else None, place.copy()]
        for name, parent, place in zip(JOINTS, PARENTS, MANNEQUIN.rest, strict=True)
    }
    for name in without:
        parent, _ = bones.pop(name)
        for bone in bones.values():
            bone[0] = parent if bone[0] == name else bone[0]
    return bones


def recognised(bones, rename=lambda name: "bone", axes=(0, 1, 2)):
    order = list(np.random.default_rng(1).permutation(list(bones)))
    parents = [order.index(bones[name][0]) if bones[name][0] else -1 for name in order]
    found = recognise(list(map(rename, order)), parents, 100 * np.array([bones[name][1] for name in order])[:, axes])
    return {joint: order[index] for joint, index in found.joints.items()}, found.family


@pytest.mark.parametrize(
    ("family", "sides", "pattern", "limbs"),
    [
        ("Mixamo", SIDES, "mixamorig1_{0}{1}", " ".join(LIMBS)),
        ("Unreal", "lr", "{1}_{0}", "upperarm lowerarm hand thigh calf foot ball"),
        ("VRM", SIDES, "{0}{1}", "UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes"),
        ("VRM (VRoid)", "LR", "J_Bip_{0}_{1}", "UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
        ("Daz or Poser", "lr", "{0}{1}", "ShldrBend ForearmBend Hand ThighBend Shin Foot Toe"),
        ("Biped", "LR", "Bip001 {0} {1}", "UpperArm Forearm Hand Thigh Calf Foot Toe0"),
    ],
)
def test_families_are_known_by_their_names(family, sides, pattern, limbs):
    names = {
        side + joint: pattern.format(theirs, limb)
        for side, theirs in zip(SIDES, sides, strict=True)
        for joint, limb in zip(LIMBS, limbs.split(), strict=True)
    }
    assert recognised(skeleton(), lambda name: names.get(name, name)) == ({joint: joint for joint in JOINTS}, family)


@pytest.mark.parametrize(
    "without", [(), ("Spine1", "Neck"), ("LeftToeBase", "RightToeBase", "LeftShoulder", "RightShoulder")]
)
def test_the_shape_is_enough(without):
    bones = skeleton(*without)
    assert recognised(bones) == ({joint: joint for joint in bones}, "Shape")


def test_twist_finger_helper_and_prop_bones_are_passed_over():
    bones = skeleton() | {"root": [None, np.zeros(3)], "sword": ["RightHand", np.array([-0.8, -0.9, 1.4])]}
    bones["Hips"][0] = "root"
    for side, sign in zip(SIDES, (1, -1), strict=True):
        for upper, lower in (("Arm", "ForeArm"), ("ForeArm", "Hand"), ("UpLeg", "Leg")):
            bones[side + upper + "Twist"] = [side + upper, (bones[side + upper][1] + bones[side + lower][1]) / 2]
            bones[side + lower][0] = side + upper + "Twist"
        for digit in range(5):
            for joint in range(3):
                place = bones[side + "Hand"][1] + (sign * (0.08 + 0.03 * joint), 0.02 * digit - 0.04, 0)
                bones[f"{side}{digit}{joint}"] = [f"{side}{digit}{joint - 1}" if joint else side + "Hand", place]
        for number, y in enumerate((0.06, -0.2, 0)):
            bones[f"{side}IK{number}"] = [f"{side}IK{number - 1}" if number else "root", np.array([sign * 0.09, y, 0])]
    assert recognised(bones, axes=(1, 2, 0))[0] == {joint: joint for joint in JOINTS}


def test_what_is_no_humanoid_is_refused_with_the_cause():
    with pytest.raises(DirectorError, match="it has no left upper arm"):
        recognised(skeleton("LeftArm", "LeftForeArm", "LeftHand"), str)
    with pytest.raises(DirectorError, match="no pair of arms or legs"):
        recognise([], [], np.zeros((0, 3)))
    beast = skeleton()
    for name, (_, place) in beast.items():
        if "Arm" in name or "Hand" in name:
            place[:] = np.sign(place[0]) * 0.18, -0.5, 1.1 - 1.3 * abs(place[0])
        elif place[2] > 0.96:
            place[1:] = 0.96 - place[2], 0.96
    for rename in (str, lambda name: "bone"):
        with pytest.raises(DirectorError, match="it stands on four legs"):
            recognised(beast, rename)


def test_foreign_capture_is_recognised(shared):
    for path in sorted((shared / "mocap" / "foreign").glob("*.bvh")):
        bvh = read_bvh(path)
        assert bvh.joints[joint_map.recognise(bvh).sources[JOINTS.index("Head")]].name.lower().endswith("head")
