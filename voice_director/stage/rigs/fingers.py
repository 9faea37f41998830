"""Finds a rig's fingers by where their joints are, and bends them into a hand's shapes."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import bpy
from mathutils import Quaternion, Vector

from ...motion.skeleton import INDEX, SIDES
from ...verbs.verb import HandShape
from .bone_mapping import ADDED
from .rig import Rig

_Bends = tuple[float, float, float]  # degrees at each joint, from the hand outward


class _Shape(NamedTuple):
    thumb: _Bends  # from how it was built
    first: _Bends  # From straight, as are the next. Those between the two go by degrees.
    middle: _Bends
    little: _Bends


_SHAPES: dict[HandShape, _Shape] = {
    "relaxed": _Shape((2, 6, 8), (12, 20, 14), (15, 26, 16), (20, 34, 22)),
    "flat": _Shape((-8, -4, -4), (0, 2, 2), (0, 2, 2), (0, 3, 3)),
    "cupped": _Shape((10, 8, 14), (24, 30, 22), (27, 33, 24), (32, 36, 26)),
    "round": _Shape((16, 12, 20), (34, 46, 30), (38, 50, 32), (44, 52, 34)),
    "closed": _Shape((20, 16, 24), (48, 62, 36), (56, 72, 42), (64, 76, 46)),
    "fist": _Shape((20, 30, 48), (80, 100, 60), (84, 100, 62), (88, 100, 62)),
    "pointing": _Shape((20, 30, 44), (2, 3, 3), (80, 100, 60), (88, 100, 62)),
}
_NO_FINGER = re.compile(r"twist|roll|slot|socket|weapon|prop|attach|target|ik|pole|master|drv|mch|org", re.I)
_AN_END = re.compile(r"(leaf|end|nub|tip|_?4)([._ ]?[lr])?$|leaf|nub", re.I)
_A_PALM = re.compile(r"palm|carp", re.I)


def finger_turns(rig: Rig, hand: int, shape: HandShape) -> dict[str, Quaternion]:
    """Each bone's pose. `hand` is 0 for the left."""
    thumb, fingers = _digits(rig, hand)
    if not fingers:
        return {}
    wrist = rig.standing.inverted() @ Vector(rig.places[INDEX[SIDES[hand] + "Hand"]])
    along = (_heads(fingers[len(fingers) // 3])[0] - wrist).normalized()
    across = _across(rig, hand, fingers, along)
    axis, bends, turns = across * (1, -1)[hand], _SHAPES[shape], {}
    for number, finger in enumerate(fingers):
        share = (number - 1) / max(len(fingers) - 2, 1)
        wanted = [a + (b - a) * share for a, b in zip(bends.middle, bends.little, strict=True)]
        wanted = list(bends.first) if not number and len(fingers) > 1 else wanted if number else list(bends.middle)
        for bone, degrees, built in zip(finger, wanted, _built_bends(finger, along, axis), strict=False):
            turns[bone.name] = _about(bone, axis, math.radians(degrees) - built)
    if thumb:
        heads, palm = _heads(thumb), axis.cross(along)
        knuckle = _heads(fingers[-1])[0]
        toward = knuckle + 0.9 * (knuckle - wrist).length * palm - heads[0]
        for bone, degrees in zip(thumb, bends.thumb[-len(thumb) :], strict=True):
            turns[bone.name] = _about(bone, (heads[-1] - heads[0]).cross(toward), math.radians(degrees))
    return turns


def _digits(rig: Rig, hand: int) -> tuple[list[bpy.types.Bone], list[list[bpy.types.Bone]]]:
    """The thumb, and the fingers from the index outward."""
    bones, side = rig.object.data.bones, SIDES[hand]
    if rig.is_rigify:
        names = ("thumb", "f_index", "f_middle", "f_ring", "f_pinky")
        chains = [[*filter(None, (bones.get(f"{name}.0{n}.{side[0]}") for n in (1, 2, 3)))] for name in names]
        return chains[0], [chain for chain in chains[1:] if len(chain) > 1]
    found = map(_phalanges, _chains(bones[rig.own_bones.get(side + "Hand") or rig.own_bones[side + "ForeArm"]]))
    chains = [*{chain[0].name: chain for chain in found if len(chain) > 1}.values()]
    wrist = rig.standing.inverted() @ Vector(rig.places[INDEX[side + "Hand"]])
    thumb = next((chain for chain in chains if "thumb" in chain[-1].name.lower()), None)
    if thumb is None and len(chains) > 2:
        thumb = min(chains, key=lambda chain: (_heads(chain)[1] - wrist).length)
    others = [chain for chain in chains if chain is not thumb]
    front = _heads(thumb)[-1] if thumb else wrist + rig.standing.inverted().to_3x3() @ Vector((0, -1, 0))
    return thumb or [], sorted(others, key=lambda chain: (_heads(chain)[0] - front).length)


def _chains(bone: bpy.types.Bone) -> Iterator[list[bpy.types.Bone]]:
    for child in bone.children:
        if not child.name.startswith(ADDED) and not _NO_FINGER.search(child.name):
            yield from ([child, *chain] for chain in [*_chains(child)] or [[]])


def _phalanges(chain: list[bpy.types.Bone]) -> list[bpy.types.Bone]:
    """Not a bone of the palm, nor one that only marks the tip."""
    is_marker = _AN_END.search(chain[-1].name) and not re.search(r"finger4$", chain[-1].name, re.I)
    chain = chain[:-1] if is_marker else chain
    return [bone for bone in chain if not _A_PALM.search(bone.name) and len(bone.children) < 3][-3:]


def _heads(chain: list[bpy.types.Bone]) -> list[Vector]:
    return [bone.head_local for bone in chain]


def _across(rig: Rig, hand: int, fingers: list[list[bpy.types.Bone]], along: Vector) -> Vector:
    """From the index's knuckle to the little finger's. A mitten is taken to have its thumb forward."""
    across = _heads(fingers[-1])[0] - _heads(fingers[0])[0]
    across = across if across.length else rig.standing.inverted().to_3x3() @ Vector((0, 1, 0))
    return (across - across.project(along)).normalized()


def _built_bends(finger: list[bpy.types.Bone], along: Vector, axis: Vector) -> list[float]:
    """Radians, at rest. The last joint's cannot be seen, and is taken to go with the one before."""
    heads = _heads(finger)
    ways = [along, *(b - a for a, b in pairwise(heads))]
    bends = [math.atan2(a.cross(b).dot(axis), a.dot(b)) for a, b in pairwise(ways)]
    return [*bends, 0.7 * bends[-1] if len(bends) > 1 else 0]


def _about(bone: bpy.types.Bone, axis: Vector, angle: float) -> Quaternion:
    return Quaternion((bone.matrix_local.to_3x3().inverted() @ axis).normalized(), angle)
