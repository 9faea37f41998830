"""The knight: a mannequin in scarlet, with a rigid plate on each bone."""

from collections.abc import Iterator
from functools import partial

import bpy
import numpy as np

from ...maths.rotation import X, Y, Z
from ...motion.skeleton import SIDES
from ..data import compat
from ..data.making import material, mesh_of, new_object
from ..data.shapes import Shape, ball, loft
from .mannequin import make_mannequin

_SCARLET = 10  # the mannequin's colour
_PAINTS = {"steel": (0.80, 0.82, 0.86), "brass": (0.88, 0.70, 0.32), "plume": (0.78, 0.08, 0.10)}

# Sections, as `loft` takes them: a centre, and two radii.
_HELM = (
    (0, 0.002, 1.535, 0.090, 0.112),
    (0, -0.002, 1.570, 0.088, 0.110),
    (0, -0.004, 1.640, 0.092, 0.112),
    (0, -0.004, 1.690, 0.089, 0.107),
    (0, -0.002, 1.735, 0.066, 0.080),
    (0, 0.002, 1.770, 0.022, 0.028),
)
_BAND = ((0, -0.004, 1.686, 0.0935, 0.1125), (0, -0.004, 1.695, 0.093, 0.112), (0, -0.004, 1.704, 0.088, 0.106))
_PLUME = (
    (0, -0.030, 1.765, 0.008, 0.010),
    (0, -0.005, 1.825, 0.018, 0.030),
    (0, 0.070, 1.850, 0.026, 0.040),
    (0, 0.150, 1.805, 0.022, 0.034),
    (0, 0.185, 1.715, 0.008, 0.012),
)
_GORGET = ((0, 0.012, 1.455, 0.115, 0.082), (0, 0.012, 1.485, 0.080, 0.070), (0, 0.010, 1.515, 0.060, 0.062))
_BREAST = (
    (0, -0.006, 1.185, 0.150, 0.112),
    (0, -0.012, 1.240, 0.162, 0.130),
    (0, -0.012, 1.310, 0.172, 0.136),
    (0, -0.002, 1.380, 0.176, 0.120),
    (0, 0.008, 1.430, 0.172, 0.094),
    (0, 0.012, 1.466, 0.135, 0.070),
)
_WAIST = ((0, -0.003, 1.085, 0.146, 0.103), (0, -0.006, 1.140, 0.145, 0.106), (0, -0.007, 1.205, 0.149, 0.111))
_BELT = ((0, 0, 1.050, 0.156, 0.108), (0, -0.001, 1.068, 0.156, 0.110), (0, -0.002, 1.086, 0.150, 0.106))
_SKIRT = ((0, 0.006, 0.935, 0.184, 0.124), (0, 0.005, 0.990, 0.172, 0.116), (0, 0.002, 1.052, 0.152, 0.104))
_PAULDRON = ((0.190, 0.01, 1.426, 0.074, 0.068), (0.235, 0.01, 1.426, 0.072, 0.067), (0.285, 0.01, 1.423, 0.062, 0.058))
_UPPER_ARM = ((0.275, 0.01, 1.42, 0.055, 0.052), (0.350, 0.009, 1.42, 0.053, 0.048), (0.420, 0.01, 1.42, 0.047, 0.045))
_FOREARM = ((0.515, 0.01, 1.42, 0.046, 0.044), (0.570, 0.01, 1.42, 0.046, 0.042), (0.690, 0.01, 1.42, 0.034, 0.029))
_GAUNTLET = ((0.700, 0.01, 1.42, 0.042, 0.037), (0.738, 0.01, 1.422, 0.033, 0.024), (0.800, 0.008, 1.424, 0.045, 0.017))
_THIGH = (
    (0.092, -0.004, 0.850, 0.087, 0.094),
    (0.092, -0.007, 0.720, 0.080, 0.087),
    (0.090, -0.004, 0.570, 0.063, 0.067),
)
_SHIN = (
    (0.090, 0.002, 0.445, 0.057, 0.061),
    (0.091, 0.009, 0.380, 0.061, 0.068),
    (0.091, 0.007, 0.290, 0.054, 0.060),
    (0.090, 0.002, 0.180, 0.044, 0.048),
    (0.090, -0.002, 0.110, 0.043, 0.049),
)
_INSTEP = (
    (0.090, 0.020, 0.052, 0.038, 0.040),
    (0.090, -0.030, 0.052, 0.043, 0.042),
    (0.092, -0.125, 0.030, 0.051, 0.024),
)
_TOE = (
    (0.092, -0.130, 0.027, 0.051, 0.023),
    (0.091, -0.170, 0.023, 0.046, 0.019),
    (0.089, -0.215, 0.016, 0.018, 0.010),
)

_Plate = tuple[str, Shape, str]  # its bone, and its paint


def make_knight(scene: bpy.types.Scene) -> bpy.types.Object:
    """At the origin. It is the user's from then on, like any character in the set."""
    knight = make_mannequin(scene, "Knight", _SCARLET)
    paints = {name: _paint(name) for name in _PAINTS}
    by_bone: dict[str, list[tuple[Shape, bpy.types.Material]]] = {}
    for bone, shape, paint in _plates():
        by_bone.setdefault(bone, []).append((shape, paints[paint]))
    for name, pieces in by_bone.items():
        mesh, bone = mesh_of(f"{knight.name} {name} Plate", pieces, crease=50), knight.data.bones[name]
        plate = new_object(scene, mesh.name, mesh, "Cast", "body")
        plate.parent, plate.parent_type, plate.parent_bone, plate.scale = knight, "BONE", name, (1, 1, 1)
        tail = bone.matrix_local.copy()
        tail.translation = bone.tail_local
        plate.matrix_parent_inverse = tail.inverted()
    return knight


def _paint(name: str) -> bpy.types.Material:
    paint = material(f"Knight {name.title()}", _PAINTS[name], 0.9 if name == "plume" else 0.22)
    shader = next(node for node in compat.use_nodes(paint).nodes if node.type == "BSDF_PRINCIPLED")
    paint.metallic = shader.inputs["Metallic"].default_value = float(name != "plume")
    return paint


def _plates() -> Iterator[_Plate]:
    hoop = partial(loft, sides=32, steps=3, domes=(0.03, 0.03), squareness=2.3)
    yield "Head", _open_faced(loft(_HELM, sides=40, steps=4, domes=(0.02, 0.8), squareness=2.2)), "steel"
    yield "Head", loft(_BAND, sides=40, steps=1, domes=(0.02, 0.02), squareness=2.2), "brass"
    yield "Head", loft(_PLUME, X, None, steps=4, domes=(1, 1)), "plume"
    yield "Spine2", hoop(_GORGET), "brass"
    yield "Spine2", hoop(_BREAST), "steel"
    yield "Spine1", hoop(_WAIST), "steel"
    yield "Spine", hoop(_BELT), "brass"
    yield "Hips", hoop(_SKIRT), "steel"
    for bone, shape, paint in _left_limbs():
        yield from ((side + bone, each, paint) for side, each in zip(SIDES, (shape, shape.mirrored()), strict=True))


def _left_limbs() -> Iterator[_Plate]:
    """A ball covers each joint, so that no gap opens as it bends."""
    yield "Arm", loft(_PAULDRON, Y, Z, sides=24, domes=(0.9, 0.1)), "steel"
    yield "Arm", loft(_UPPER_ARM, Y, Z, sides=20, domes=(0.1, 0.1)), "steel"
    yield "ForeArm", ball((0.47, 0.014, 1.42), 0.049, 20), "brass"
    yield "ForeArm", loft(_FOREARM, Y, Z, sides=20, domes=(0.1, 0.1)), "steel"
    yield "Hand", loft(_GAUNTLET, Y, Z, sides=20, domes=(0.1, 0.6), squareness=2.5), "steel"
    yield "UpLeg", loft(_THIGH, sides=24, domes=(0.1, 0.1)), "steel"
    yield "Leg", ball((0.09, -0.008, 0.502), (0.060, 0.064, 0.062), 20), "brass"
    yield "Leg", loft(_SHIN, sides=24, domes=(0.1, 0.1)), "steel"
    yield "Foot", loft(_INSTEP, X, Z, sides=20, domes=(0.9, 0.1), squareness=2.5), "steel"
    yield "ToeBase", loft(_TOE, X, Z, sides=20, domes=(0.1, 1), squareness=2.5), "steel"


def _open_faced(helm: Shape) -> Shape:
    """So that its eyes and lips still act."""
    x, y, z = np.array([helm.points[face].mean(axis=0) for face in helm.faces]).T
    is_open = ((y < -0.03) & (abs(x) < 0.062) & (z < 1.688)) | (z < 1.535)
    return Shape(helm.points, [face for face, gone in zip(helm.faces, is_open, strict=True) if not gone])
