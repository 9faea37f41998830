"""A 3ds Max Biped clip in a binary FBX, as Rocketbox's are, to BVH text.

Blender's importer cannot run beside a download, and takes a clip's first pose for its rest. A Biped's bones always
have the same axes, so its T-pose is known. Only files whose hash has been checked come here.
"""

import struct
import zlib
from typing import Any, NamedTuple

import numpy as np

from ...maths import rotation
from ...maths.rotation import X, Y, Z
from ..skeleton import PARENTS, SIDES
from .bvh_writing import bvh_text

_TICKS, _FPS = 46_186_158_000, 30
_NUMBERS = {"Y": "<i2", "C": "?", "I": "<i4", "F": "<f4", "D": "<f8", "L": "<i8", "B": "?"}
# For each of our joints, its bone, and where that bone's X and Z point in a T-pose.
_TRUNK = {"Hips": "Pelvis", "Spine": "Spine", "Spine1": "Spine1", "Spine2": "Spine2", "Neck": "Neck", "Head": "Head"}
_ARM = {"Shoulder": "Clavicle", "Arm": "UpperArm", "ForeArm": "Forearm", "Hand": "Hand"}
_LEG = {"UpLeg": "Thigh", "Leg": "Calf", "Foot": "Foot", "ToeBase": "Toe0"}
_LEANS = {"Neck": -0.3 * Y, "Head": -0.12 * Y, "Shoulder": -0.2 * Z}
_BONES = {joint: (bone, Z + _LEANS.get(joint, 0), X) for joint, bone in _TRUNK.items()}
for _side, _out in zip(SIDES, (1, -1), strict=True):
    _BONES |= {
        _side + j: (f"{_side[0]} {b}", _out * X + _LEANS.get(j, 0), _out * (Y if j == "Hand" else Z))
        for j, b in _ARM.items()
    }
for _side in SIDES:
    _BONES |= {_side + j: (f"{_side[0]} {b}", -Y if j == "ToeBase" else -Z, -X) for j, b in _LEG.items()}


class _Node(NamedTuple):
    name: str
    values: list[Any]
    children: list["_Node"]

    def part(self, name: str) -> "_Node":
        return next(each for each in self.children if each.name == name)


def biped_as_bvh(content: bytes) -> str:
    width = 8 if struct.unpack_from("<I", content, 23)[0] >= 7500 else 4
    top = _Node("", [], _nodes(content, 27, len(content), width))
    objects = {each.values[0]: each for each in top.part("Objects").children}
    inside: dict[int, list[tuple[_Node, str]]] = {}
    for link in top.part("Connections").children:
        if child := objects.get(link.values[1]):
            inside.setdefault(link.values[2], []).append((child, link.values[-1]))
    curves = [each.part("KeyTime").values[0] for each in objects.values() if each.name == "AnimationCurve"]
    longest = max(curves, key=len)
    times = np.arange(longest[0], longest[-1] + 1, _TICKS // _FPS)

    def channel(model: _Node, name: str) -> np.ndarray:
        given = next(
            (each.values[-3:] for each in model.part("Properties70").children if each.values[0] == name), (0, 0, 0)
        )
        values = np.tile(np.array(given, dtype=float), (len(times), 1))
        for group in (each for each, target in inside.get(model.values[0], ()) if target == name):
            for curve, axis in inside.get(group.values[0], ()):
                keys = curve.part("KeyTime").values[0], curve.part("KeyValueFloat").values[0]
                values[:, "XYZ".index(axis[-1])] = np.interp(times, *keys)
        return values

    posed: dict[str, tuple[np.ndarray, np.ndarray]] = {}
    below = [(0, np.zeros(3), rotation.about(X, np.pi / 2))]
    for parent, place, turn in below:
        for model in (each for each, _ in inside.get(parent, ()) if each.name == "Model"):
            own = rotation.multiply(_turn(channel(model, "PreRotation")), _turn(channel(model, "Lcl Rotation")))
            pose = place + rotation.rotate(turn, channel(model, "Lcl Translation") / 100), rotation.multiply(turn, own)
            posed[model.values[1].partition("\0")[0].partition(" ")[2]] = pose
            below.append((model.values[0], *pose))
    places, turns = (np.stack([posed[bone][part] for bone, _, _ in _BONES.values()], axis=1) for part in (0, 1))
    at_rest = np.array(
        [
            rotation.multiply(rotation.between(np.trunc(x), x), rotation.from_axes(np.trunc(x), z))
            for _, x, z in _BONES.values()
        ]
    )
    turns = rotation.multiply(turns, rotation.inverse(at_rest))
    return bvh_text([*_BONES], _rest(places, turns), places, turns, 1 / _FPS)


def _rest(places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    rest = np.zeros(places.shape[1:])
    for joint, parent in enumerate(PARENTS[1:], start=1):
        offsets = rotation.rotate(rotation.inverse(turns[:, parent]), places[:, joint] - places[:, parent])
        rest[joint] = rest[parent] + np.median(offsets, axis=0)
    return rest


def _turn(degrees: np.ndarray) -> np.ndarray:
    x, y, z = (rotation.about(axis, np.radians(degrees[:, at])) for at, axis in enumerate((X, Y, Z)))
    return rotation.multiply(z, rotation.multiply(y, x))


def _nodes(content: bytes, at: int, end: int, width: int) -> list[_Node]:
    found = []
    while at < end:
        following, count, _, letters = struct.unpack_from("<3QB" if width == 8 else "<3IB", content, at)
        if not following:
            break
        at += 3 * width + 1 + letters
        name, values = content[at - letters : at].decode(), []
        for _ in range(count):
            value, at = _value(content, chr(content[at]), at + 1)
            values.append(value)
        found.append(_Node(name, values, _nodes(content, at, following, width)))
        at = following
    return found


def _value(content: bytes, kind: str, at: int) -> tuple[Any, int]:
    if kind in _NUMBERS:
        number = np.frombuffer(content, _NUMBERS[kind], 1, at)
        return number.item(), at + number.itemsize
    if kind in "SR":
        end = at + 4 + struct.unpack_from("<I", content, at)[0]
        return content[at + 4 : end].decode("latin-1"), end
    _, is_packed, size = struct.unpack_from("<3I", content, at)
    data = content[at + 12 : at + 12 + size]
    return np.frombuffer(zlib.decompress(data) if is_packed else data, _NUMBERS[kind.upper()]), at + 12 + size
