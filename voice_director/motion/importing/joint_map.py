"""Which joint of a file plays each joint of our skeleton."""

from dataclasses import dataclass

from ...base.errors import DirectorError
from ..skeleton import JOINTS, PARENTS
from . import humanoid
from .bvh import Bvh


@dataclass(frozen=True)
class Naming:
    sources: list[int]  # For each of our joints, the file's. One that the file lacks shares its parent's.
    uncalibrated: bool  # The head, chest and wrists are off by an angle that differs with the subject.


def recognise(bvh: Bvh) -> Naming:
    names, parents = [joint.name for joint in bvh.joints], [joint.parent for joint in bvh.joints]
    try:
        found = humanoid.recognise(names, parents, bvh.zero_pose(), at_rest=False)
    except DirectorError as error:
        raise DirectorError(f"this is not a humanoid: {error.cause}", bvh.path, bvh.joints[0].line) from None
    sources: list[int] = []
    for joint, parent in zip(JOINTS, PARENTS, strict=True):
        sources.append(found.joints[joint] if joint in found.joints else sources[parent])
    return Naming(sources, found.family == "CMU")
