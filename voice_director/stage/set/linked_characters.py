"""A character that is linked from another file cannot be animated here until it has a library override."""

import bpy
from mathutils import Matrix

from ...base.errors import DirectorError
from ..data.evaluating import evaluated, layer_of
from ..rigs.rig import Rig
from .members import instanced
from .unpacking import overridden

_CROWD = 4  # More instances of one character than this are scenery.


def bring_in_characters(scene: bpy.types.Scene) -> list[str]:
    """Returns notes."""
    notes = []
    instances = [
        each for each in scene.objects if not each.library and _is_a_character(each) and _is_shown(scene, each)
    ]
    for holder in instances:
        if sum(other.instance_collection == holder.instance_collection for other in instances) <= _CROWD:
            notes.append(_made_real(scene, holder))
    for name in [each.name for each in scene.objects if each.library and Rig.of(each)]:
        if thing := next((each for each in scene.objects if each.library and each.name == name), None):
            try:
                notes.append(f"{overridden(scene, thing).name} is linked, and has been given a library override.")
            except DirectorError as error:
                notes.append(f"{error.cause}.")
    for holder in [each for each in instances if each.instance_type == "NONE"]:
        if not any(isinstance(user, bpy.types.Object) for user in bpy.data.user_map(subset=[holder])[holder]):
            bpy.data.objects.remove(holder)
    return notes


def _is_shown(scene: bpy.types.Scene, holder: bpy.types.Object) -> bool:
    evaluated(scene)
    homes = (each for each in scene.collection.children_recursive if holder.name in each.all_objects)
    return holder.name in layer_of(scene).objects and not any(each.hide_render for each in (holder, *homes))


def _is_a_character(holder: bpy.types.Object) -> bool:
    """And not a set with somebody in it."""
    members = collection.all_objects[:] if (collection := instanced(holder)) else []
    rigs = [each for each in members if each.type == "ARMATURE" and Rig.of(each)]
    worn = {each for rig in rigs for each in rig.children_recursive}
    meshes = [each for each in members if each.type == "MESH" and not each.hide_render]
    return bool(rigs) and sum(each in worn or bool(each.find_armature()) for each in meshes) >= len(meshes) / 4


def _made_real(scene: bpy.types.Scene, holder: bpy.types.Object) -> str:
    evaluated(scene)
    whole, before = holder.instance_collection, set(scene.objects)
    moves = bool(holder.animation_data or holder.constraints or holder.parent)  # It then goes on carrying them.
    place = (Matrix() if moves else holder.matrix_world) @ Matrix.Translation(-whole.instance_offset)
    if whole.library:
        whole.override_hierarchy_create(scene, layer_of(scene), do_fully_editable=True)
    else:
        _copy(whole, holder.users_collection[0])
    evaluated(scene)
    new = set(scene.objects) - before
    for thing in new:
        if thing.parent not in new and not thing.library:
            thing.parent = holder if moves else None
            thing.matrix_basis = place @ thing.matrix_basis
    holder.instance_type = "NONE"
    evaluated(scene)
    rig = next(each for each in new if each.type == "ARMATURE" and Rig.of(each))
    is_named = holder.name.partition(".")[0] != whole.name.partition(".")[0]  # by the animator
    if is_named or rig.name.partition(".")[0].lower() in ("armature", "rig", "root", "skeleton"):
        name, holder.name = holder.name, f"{holder.name} instance"
        rig.name = name
    how = "given a library override" if whole.library else "made real"
    return f"{rig.name} was a collection instance, and has been {how} in order to act."


def _copy(whole: bpy.types.Collection, home: bpy.types.Collection) -> None:
    copies = {each: each.copy() for each in whole.all_objects if not each.hide_render or each.type == "ARMATURE"}
    for original, copy in copies.items():
        home.objects.link(copy)
        copy.parent, copy.matrix_parent_inverse = copies.get(original.parent), original.matrix_parent_inverse
        copy.data = copy.data.copy() if copy.type == "MESH" and copy.data.shape_keys else copy.data
        holders = (copy, *(copy.pose.bones if copy.pose else ()))
        played = (getattr(each, "animation_data", None) for each in (copy, getattr(copy.data, "shape_keys", None)))
        variables = (v for each in filter(None, played) for curve in each.drivers for v in curve.driver.variables)
        targets = [target for each in variables for target in each.targets]
        for part in (*copy.modifiers, *(c for each in holders for c in each.constraints), *targets):
            for name in ("object", "target", "pole_target", "id"):
                if (aim := getattr(part, name, None)) in copies:
                    setattr(part, name, copies[aim])
