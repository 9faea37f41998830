"""The built-in actor: an armature on our own skeleton, and a figure skinned to it."""

import colorsys
from functools import cache
from itertools import pairwise, product

import bpy
import numpy as np

from ...motion.skeleton import INDEX, JOINTS, MANNEQUIN, PARENTS, SIDES
from ...plan.colours import COLOURS
from ..data.making import Colour, material, mesh_of, new_object
from . import body_mesh
from .editing import editing

_COMMON = {
    "skin": (1.0, 0.83, 0.68),  # pale wood
    "hair": (0.33, 0.22, 0.16),
    "lines": (0.13, 0.09, 0.08),
    "eyes": (1.0, 1.0, 1.0),
    "tears": (0.35, 0.68, 1.0),
    "shoes": (0.27, 0.24, 0.23),
}
_HAND, _TOES = 0.16, 0.07  # The lengths of the bones that end a limb.


def make_mannequin(scene: bpy.types.Scene, name: str, number: int) -> bpy.types.Object:
    """Stands at the origin in the collection "Cast". `number`, from 1, chooses its colour."""
    armature = new_object(scene, name, bpy.data.armatures.new(name), "Cast", "actor")
    _add_bones(armature)
    parts = list(body_mesh.parts().values())
    paints = _paints(name, number)
    mesh = mesh_of(f"{name} Body", [(part.shape, paints[part.paint]) for part in parts])
    body = new_object(scene, mesh.name, mesh, "Cast", "body")
    _add_weights(body)
    _add_expressions(body)
    body.parent, body.scale = armature, (1, 1, 1)
    body.modifiers.new("Armature", "ARMATURE").object = armature
    return armature


def _add_bones(armature: bpy.types.Object) -> None:
    """Rolled so that a knee, an elbow or the spine bends by turning positively about its own X."""
    with editing(armature) as bones:
        for index, joint in enumerate(JOINTS):
            bone = bones.new(joint)
            bone.head, bone.tail = MANNEQUIN.rest[index], _tail(index)
            bone.align_roll(
                (0, 1, 0) if "Leg" in joint else (0, 0, 1) if joint.endswith(("Foot", "Base")) else (0, -1, 0)
            )
            if index:
                bone.parent = bones[JOINTS[PARENTS[index]]]
                bone.use_connect = (bone.parent.tail - bone.head).length < 1e-6
        for (side, sign), (name, joints) in product(zip(SIDES, (1, -1), strict=True), body_mesh.digits().items()):
            parent = bones[side + "Hand"]
            for number, (head, tail) in enumerate(pairwise(joints * (sign, 1, 1)), start=1):
                bone = bones.new(f"{side}Hand{name}{number}")
                bone.head, bone.tail, bone.parent, parent = head, tail, parent, bone
                bone.align_roll((0, 0, -1))
    armature.data.display_type = "WIRE"
    for side in SIDES:
        for hinge in ("Leg", "ForeArm"):
            bone = armature.pose.bones[side + hinge]
            bone.lock_ik_y = bone.lock_ik_z = True


def _tail(index: int) -> np.ndarray:
    x, y, z = MANNEQUIN.rest[index]
    if index in PARENTS:
        return MANNEQUIN.rest[PARENTS.index(index)]
    if index == INDEX["Head"]:
        return np.array([x, y, MANNEQUIN.height])
    return np.array([x + np.sign(x) * _HAND, y, z] if JOINTS[index].endswith("Hand") else [x, y - _TOES, z])


def _paints(name: str, number: int) -> dict[str, bpy.types.Material]:
    laps, index = divmod(number - 1, len(COLOURS))
    hue, saturation, value = colorsys.rgb_to_hsv(*COLOURS[index])
    hue = (hue + laps * 0.382) % 1
    colours: dict[str, Colour] = {
        "body": colorsys.hsv_to_rgb(hue, saturation, min(value * 1.12, 1)),
        "legs": colorsys.hsv_to_rgb(hue, saturation * 0.75, value * 0.62),
    }
    own = {paint: material(f"{name} {paint.title()}", colour) for paint, colour in colours.items()}
    return own | {paint: material(f"Mannequin {paint.title()}", colour, 0.7) for paint, colour in _COMMON.items()}


def _add_weights(body: bpy.types.Object) -> None:
    for joint in dict.fromkeys([*JOINTS, *(name for part in body_mesh.parts().values() for name in part.weights)]):
        group = body.vertex_groups.new(name=joint)
        for weight, points in _weights(joint):
            group.add(points, weight, "REPLACE")


@cache
def _weights(joint: str) -> list[tuple[float, list[int]]]:
    """Each weight, with the points that have it."""
    parts = body_mesh.parts().values()
    weights = np.concatenate([np.full(len(p.shape.points), p.weights.get(joint, 0), float) for p in parts]).round(3)
    return [(float(each), np.flatnonzero(weights == each).tolist()) for each in np.unique(weights[weights > 0])]


def _add_expressions(body: bpy.types.Object) -> None:
    body.shape_key_add(name="Basis")
    body.data.shape_keys.name = f"{body.name} Face"
    for name, points in body_mesh.expressions().items():
        key = body.shape_key_add(name=name, from_mix=False)
        key.data.foreach_set("co", points.ravel())
        key.value = 0
