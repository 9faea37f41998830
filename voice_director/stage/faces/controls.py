"""Which shape keys and bones work a face: those recognised, under the animator's own corrections."""

import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ...motion.skeleton import INDEX
from ..keying.posed_tracks import Effect, turning
from ..rigs import rigify
from ..rigs.rig import Rig
from ..rigs.skin import skins_of

_CORRECTION = "voice_director_face_"  # One plain text property for each corrected control. Empty means "has none".
_SIDES = {"l": "l", "left": "l", "r": "r", "right": "r"}
_HEAD = 0.19  # metres from an adult's head joint to the crown


class Found(NamedTuple):
    names: tuple[str, ...]
    are_bones: bool = False


class Face:
    """Holds Blender data, as its rig does."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self.shapes = rig, shape_keys_of(rig.object)
        blocks = (block.name for each in self.shapes for block in each.key_blocks[1:])
        chosen = tuple(corrections(rig.object).items())
        self.controls = _recognised(tuple(dict.fromkeys(blocks)), tuple(_bones_of_head(rig)), chosen)

    def effects(self, pose: str) -> list[Effect]:
        ways = _table()["poses"].get(pose, [{}])
        way = next((way for way in ways if next(iter(way), "").removesuffix(", up") in self.controls), ways[-1])
        return [each._replace(gain=each.gain * share) for name, share in way.items() for each in self._of(name)]

    def _of(self, name: str) -> Iterator[Effect]:
        control = name.removesuffix(", up")
        names, are_bones = self.controls.get(control, Found(()))
        for each in names:
            if are_bones:
                about = _table()["controls"][control]
                yield from _moved(
                    self._rig, self._rig.object.pose.bones[each], about if name == control else about["up"]
                )
                continue
            for shapes in self.shapes:
                if block := shapes.key_blocks.get(each):
                    yield Effect(shapes, block.path_from_id("value"), 0, 1)


def control_names() -> list[str]:
    return [*_table()["controls"]]


def choices(rig: Rig, control: str) -> list[str]:
    """The shape keys and bones that could work it."""
    about = _table()["controls"][control]
    blocks = [block.name for each in shape_keys_of(rig.object) for block in each.key_blocks[1:]]
    return [*dict.fromkeys(blocks * ("shapes" in about) + _bones_of_head(rig) * ("bones" in about))]


def meshes_of(actor: bpy.types.Object) -> list[bpy.types.Object]:
    """Those that it wears, and that have shape keys."""
    worn = dict.fromkeys([*actor.children_recursive, *skins_of(actor)])
    return [each for each in worn if each.type == "MESH" and each.data.shape_keys]


def shape_keys_of(actor: bpy.types.Object) -> list[bpy.types.Key]:
    return [*dict.fromkeys(each.data.shape_keys for each in meshes_of(actor))]


def corrections(actor: bpy.types.Object) -> dict[str, str]:
    stored = {name: actor.get(_CORRECTION + name) for name in control_names()}
    return {name: chosen for name, chosen in stored.items() if isinstance(chosen, str)}


def correct(actor: bpy.types.Object, control: str, name: str) -> None:
    """Its twin on the other side comes with it."""
    actor[_CORRECTION + control] = name


def forget_corrections(actor: bpy.types.Object) -> None:
    for name in control_names():
        actor.pop(_CORRECTION + name, None)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _bones_of_head(rig: Rig) -> list[str]:
    bones, head = rig.object.pose.bones, rig.own_bones.get("Head")
    if rig.is_rigify:
        return [each.name for each in bones if rigify.is_control(each) and each.name not in rig.bones.values()]
    return [each.name for each in bones[head].children_recursive] if head else []


@lru_cache(maxsize=32)
def _recognised(
    shapes: tuple[str, ...], bones: tuple[str, ...], chosen: tuple[tuple[str, str], ...]
) -> dict[str, Found]:
    found = {}
    for control, about in _table()["controls"].items():
        told = dict(chosen).get(control)
        for kind, names in (("shapes", shapes), ("bones", bones)):
            if told == "" or kind not in about:
                fitting = []
            elif told in (*shapes, *bones):
                fitting = _with_twin(told, names) if told in names else []
            else:
                fitting = next(filter(None, (_fitting(pattern, names) for pattern in about[kind])), [])
            if fitting and control not in found:
                found[control] = Found(tuple(fitting), kind == "bones")
    return found


def _with_twin(name: str, names: Sequence[str]) -> list[str]:
    cores, side = _read(name)
    return [each for each in names if _read(each)[0][0] == cores[0] and bool(_read(each)[1]) == bool(side)]


def _fitting(pattern: str, names: Sequence[str]) -> list[str]:
    """Of a key for both sides and one for each, the first alone, or it would all be done twice."""
    found: list[str] = []
    for part in pattern.split("+"):
        core, _, side = part.partition(".")
        fits = [each for each in names if any(re.fullmatch(core, word) for word in _read(each)[0])]
        whole = [each for each in fits if not _read(each)[1]] if "|" not in core else []
        found += [each for each in fits if _read(each)[1] == side] if side else whole or fits
    return found


@lru_cache(maxsize=4096)
def _read(name: str) -> tuple[tuple[str, ...], str]:
    """What it may be called, with less and less of its prefix; and its side."""
    words = [each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+", name)]
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    words, prefixes = [word for word in words if word not in _SIDES], _table()["prefixes"].split()
    kept = next((at for at, word in enumerate(words) if not (word in prefixes or word.isdigit())), len(words))
    return tuple("".join(words[at:]) for at in range(kept + 1)), side


def _moved(rig: Rig, bone: bpy.types.PoseBone, how: dict[str, Any]) -> list[Effect]:
    rest = rig.standing @ bone.bone.matrix_local
    if "turn" in how:
        down, left = map(math.radians, how["turn"])
        return turning(bone, rest.to_quaternion().inverted() @ Vector((down, 0, left)))
    out, forward, up = how.get("move") or how["slide"]
    aside = rest.translation.x - rig.places[INDEX["Head"], 0]
    out *= 1 if "slide" in how else math.copysign(abs(aside) > 0.004, aside)
    size = (rig.body.height - rig.body.rest[INDEX["Head"], 2]) / _HEAD / 1000
    move = rest.to_3x3().inverted() @ Vector((out, -forward, up)) * size
    return [Effect(rig.object, bone.path_from_id("location"), *each) for each in enumerate(move)]
