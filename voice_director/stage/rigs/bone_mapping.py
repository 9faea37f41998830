"""Which of an armature's bones play our joints: those recognised, under the animator's own corrections."""

from functools import lru_cache
from itertools import compress

import bpy
import numpy as np

from ...base.errors import DirectorError
from ...motion.importing.humanoid import OPTIONAL, in_words, recognise
from ...motion.skeleton import INDEX, JOINTS, PARENTS

BY_HAND = "By hand"
ADDED = "Director "  # begins the name of each bone that we add
# One plain text property for each corrected joint. Empty means "has no such bone".
_CORRECTION = "voice_director_bone_"


def bones_of(armature: bpy.types.Object) -> dict[str, str]:
    """Our joint -> the bone that has its place. Raises DirectorError with the cause if it cannot be directed."""
    _, recognised, cause = _recognition(armature)
    bones, corrected = proposed(armature), corrections(armature)
    if cause and not corrected:
        raise DirectorError(cause)
    if missing := [joint for joint in JOINTS if joint not in bones and joint not in OPTIONAL]:
        raise DirectorError(f"no bone is chosen for its {in_words(missing[0])}")
    if bones != recognised:
        _check(armature, bones, recognised)
    return bones


def added_name(joint: str) -> str:
    return ADDED + in_words(joint)


def family_of(armature: bpy.types.Object) -> str:
    """The naming that was recognised, such as "Rigify"."""
    return _recognition(armature)[0]


def proposed(armature: bpy.types.Object) -> dict[str, str]:
    """The mapping as it stands, whole or not."""
    bones = _recognition(armature)[1] | corrections(armature)
    return {joint: bones[joint] for joint in JOINTS if bones.get(joint)}


def corrections(armature: bpy.types.Object) -> dict[str, str]:
    """Less any whose bone has since been renamed or deleted."""
    stored = {joint: armature.get(_CORRECTION + joint) for joint in JOINTS}
    return {
        j: name for j, name in stored.items() if isinstance(name, str) and (not name or name in armature.data.bones)
    }


def correct(armature: bpy.types.Object, joint: str, bone: str) -> None:
    """`bone` is empty for a joint that is to have none."""
    armature[_CORRECTION + joint] = bone


def forget_corrections(armature: bpy.types.Object) -> None:
    for joint in JOINTS:
        armature.pop(_CORRECTION + joint, None)


def _check(armature: bpy.types.Object, bones: dict[str, str], recognised: dict[str, str]) -> None:
    owners: dict[str, str] = {}
    for joint, name in bones.items():
        if owners.setdefault(name, joint) != joint:
            raise DirectorError(f'"{name}" is both its {in_words(owners[name])} and its {in_words(joint)}')
    if family_of(armature) == "Rigify":  # Constraints hold it together, not parents.
        return
    for joint, name in bones.items():
        if joint.endswith(("Hand", "Foot")):  # One that is made for IK hangs from the root.
            continue
        parent = PARENTS[INDEX[joint]]
        while parent >= 0 and JOINTS[parent] not in bones:
            parent = PARENTS[parent]
        if parent < 0 or all(bones[each] == recognised.get(each) for each in (joint, JOINTS[parent])):
            continue
        if (above := bones[JOINTS[parent]]) not in [bone.name for bone in armature.data.bones[name].parent_recursive]:
            lower, upper = in_words(joint), in_words(JOINTS[parent])
            raise DirectorError(f'its {lower}, "{name}", does not hang from its {upper}, "{above}"')


def _recognition(armature: bpy.types.Object) -> tuple[str, dict[str, str], str]:
    """The family and the bones, or else the cause."""
    if armature.type != "ARMATURE":
        raise DirectorError("it is not an armature")
    bones = armature.data.bones
    heads = np.empty(len(bones) * 3, np.float32)
    bones.foreach_get("head_local", heads)
    links = [(bone.name, bone.parent and bone.parent.name) for bone in bones]
    own = [not name.startswith(ADDED) for name, _ in links]
    return _recognised(tuple(compress(links, own)), heads.reshape(-1, 3)[own].tobytes())


@lru_cache(maxsize=64)
def _recognised(links: tuple[tuple[str, str | None], ...], heads: bytes) -> tuple[str, dict[str, str], str]:
    names = [name for name, _ in links]
    index: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    parents = [index.get(parent, -1) for _, parent in links]
    try:
        found = recognise(names, parents, np.frombuffer(heads, np.float32).reshape(-1, 3))
    except DirectorError as error:
        return BY_HAND, {}, error.cause
    return found.family, {joint: names[number] for joint, number in found.joints.items()}, ""
