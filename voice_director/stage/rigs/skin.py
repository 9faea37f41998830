"""The meshes that an armature wears: skinned ones, and rigid pieces parented to its bones."""

from collections.abc import Iterable

import bpy
import numpy as np
from mathutils import Matrix


def skins_of(armature: bpy.types.Object) -> list[bpy.types.Object]:
    return [
        thing
        for thing in bpy.data.objects
        if thing.type == "MESH"
        if any(each.type == "ARMATURE" and each.object == armature for each in thing.modifiers) and thing.users_scene
    ]


def points_of(armature: bpy.types.Object, ends: Iterable[str], space: Matrix) -> np.ndarray:
    """(n, 3) at rest: its skin and what is fixed to those bones, with `space` applied to the armature's."""
    bones = [armature.data.bones[name] for name in ends]
    fixed = {each.name for bone in bones for each in (bone, *bone.children_recursive)}
    pieces = [child for child in armature.children if child.type == "MESH" and child.parent_bone in fixed]
    found = [np.zeros((0, 3))]
    for thing in (*skins_of(armature), *pieces):
        if not thing.hide_render:
            points = np.empty(len(thing.data.vertices) * 3, np.float32)
            thing.data.vertices.foreach_get("co", points)
            moved = np.array(space @ _at_rest(thing, armature), dtype=float)
            found.append(points.reshape(-1, 3) @ moved[:3, :3].T + moved[:3, 3])
    return np.concatenate(found)


def _at_rest(thing: bpy.types.Object, armature: bpy.types.Object) -> Matrix:
    """From the thing's space to the armature's."""
    if thing.parent != armature:
        return armature.matrix_world.inverted_safe() @ thing.matrix_world
    local = thing.matrix_parent_inverse @ thing.matrix_basis
    if thing.parent_type == "BONE" and (bone := armature.data.bones.get(thing.parent_bone)):
        return bone.matrix_local @ Matrix.Translation((0, bone.length, 0)) @ local
    return local
