"""The controls of a generated Rigify rig that play our joints: FK for the trunk and arms, and IK for the feet."""

import bpy

from ...motion.skeleton import SIDES

# What Rigify adds to a bone's name for its control, best first.
_LIMB_CONTROLS = {"Shoulder": ("",), "ToeBase": ("_ik", "")} | dict.fromkeys(
    ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"), ("_fk",)
)


def controls_of(armature: bpy.types.Object, originals: dict[str, str]) -> dict[str, str] | None:
    """From the ORG- bone of each joint. None if a control that cannot be done without is missing."""
    bones = armature.data.bones
    wanted = {"Hips": ["torso"], "Neck": ["neck"], "Head": ["head"]}
    for side in SIDES:
        for joint, kinds in _LIMB_CONTROLS.items():
            if original := originals.get(side + joint):
                wanted[side + joint] = [_named(original, kind) for kind in kinds]
    found = {joint: name for joint, names in wanted.items() for name in reversed(names) if name in bones}
    if any(joint not in found for joint in wanted if not joint.endswith(("Neck", "Shoulder", "ToeBase"))):
        return None
    # The spine bends both ways from a pivot. Only the controls above that carry the chest.
    spine = [bone.name for bone in reversed(bones["head"].parent_recursive) if "_fk" in bone.name] or ["chest"]
    found |= {"Spine2": spine[-1]} if len(spine) > 1 else {}
    return found | {"Spine": spine[0]} if spine[0] in bones else None


def ik_control(armature: bpy.types.Object, fk_control: str) -> bpy.types.PoseBone | None:
    return armature.pose.bones.get(fk_control.replace("_fk", "_ik")) if "_fk" in fk_control else None


def switches(armature: bpy.types.Object, controls: dict[str, str]) -> dict[str, float]:
    """By data path, the rig's settings under which those controls move the skin as plain bones would."""
    wanted = {"torso": {"neck_follow": 1, "head_follow": 1}}
    for side in SIDES:
        for joint, fk in (("Arm", 1), ("UpLeg", 0)):
            wanted[controls[side + joint].replace("_fk", "_parent")] = {"IK_FK": fk, "FK_limb_follow": 0}
    return {
        f'{bone.path_from_id()}["{setting}"]': value
        for name, settings in wanted.items()
        for setting, value in settings.items()
        if (bone := armature.pose.bones.get(name)) and setting in bone
    }


def is_control(bone: bpy.types.PoseBone) -> bool:
    return not bone.name.startswith(("ORG-", "MCH-", "DEF-", "VIS_"))


def offsets(armature: bpy.types.Object) -> list[bpy.types.PoseBone]:
    """The controls that move our joints without being parents of the controls that we key."""
    stems = ("root", "hips", "chest", "spine_fk", "foot_heel_ik", "foot_spin_ik")
    return [bone for bone in armature.pose.bones if bone.name.partition(".")[0] in stems]


def _named(original: str, kind: str) -> str:
    stem, dot, side = original.removeprefix("ORG-").partition(".")
    return stem + kind + dot + side
