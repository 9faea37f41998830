"""Gives the take an object of its own to move, for a piece that is linked, instanced or in a background set.

A linked one gets a library override. Otherwise the scene shows a list of all the rest, and a copy of the piece, until
nothing in there is moved any more.
"""

from collections.abc import Container

import bpy
from mathutils import Matrix

from ...base.errors import DirectorError
from ..data.making import collection_in
from ..keying import displaced_edits
from ..keying.removing import remove_object
from .geometry import evaluated
from .members import PART, instanced, layer_of, piece_name

_WHOLE = "voice_director_whole"  # On the list of the rest: the collection or the scene that it stands in for.
_FROM = "voice_director_taken_from"  # on a copy: that list


def movable_object(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    if thing := next((each for each in scene.objects if piece_name(each) == name), None):
        return _overridden(scene, thing) if thing.library else thing
    if scene.background_set and (thing := scene.background_set.objects.get(name)):
        return _out_of_background(scene, thing)
    outer, _, own = name.rpartition("/")
    holder = movable_object(scene, outer) if outer else None
    if not (holder and (whole := instanced(holder)) and (thing := whole.all_objects.get(own))):
        raise DirectorError(f"{name} cannot be moved: it is not an object of this scene")
    if _WHOLE not in whole:
        holder.instance_collection = _list_of(whole, list(whole.all_objects))
        holder.instance_collection.instance_offset = whole.instance_offset
    evaluated(scene)
    place = holder.matrix_world @ Matrix.Translation(-whole.instance_offset)
    return _taken_out(scene, thing, holder.instance_collection, place, f"{outer}/")


def pack_again(scene: bpy.types.Scene, moved: Container[str]) -> None:
    """Puts back each whole of which no piece is among those named."""
    copies = [thing for thing in scene.objects if PART in thing]
    needed = {each.get(_FROM) for each in copies if any(_is_within(other[PART], each[PART], moved) for other in copies)}
    for rest in {each.get(_FROM) for each in copies} - needed - {None}:
        for copy in [each for each in scene.objects if each.get(_FROM) == rest]:
            remove_object(copy)
        if isinstance(whole := rest[_WHOLE], bpy.types.Scene):
            stand_in, scene.background_set = scene.background_set, whole
            if stand_in and stand_in.collection.children[:] == [rest]:
                bpy.data.scenes.remove(stand_in)
        elif whole:
            rest.user_remap(whole)
        bpy.data.collections.remove(rest)


def _is_within(name: str, outer: str, moved: Container[str]) -> bool:
    return name in moved and f"{name}/".startswith(f"{outer}/")


def _overridden(scene: bpy.types.Scene, thing: bpy.types.Object) -> bpy.types.Object:
    name, linked = thing.name, [each for each in scene.collection.children_recursive if each.library]
    if outermost := next((each for each in linked if thing in each.all_objects[:]), None):
        override = outermost.override_hierarchy_create(scene, layer_of(scene), do_fully_editable=True)
        for parent in (scene.collection, *scene.collection.children_recursive):
            if not parent.library and parent != override and outermost in parent.children[:]:
                parent.children.unlink(outermost)
    else:
        for each in (thing, *thing.children_recursive):
            each.override_create(remap_local_usages=True)
    displaced_edits.tell(f"{name} is linked, so it has been given a library override in order to move.")
    evaluated(scene)
    return next(each for each in scene.objects if each.override_library and each.override_library.reference == thing)


def _out_of_background(scene: bpy.types.Scene, thing: bpy.types.Object) -> bpy.types.Object:
    whole = scene.background_set
    if (rest := next((each for each in whole.collection.children if _WHOLE in each), None)) is None:
        rest = _list_of(whole, list(whole.view_layers[0].objects))
        scene.background_set = stand_in = bpy.data.scenes.new(rest.name)
        stand_in.collection.children.link(rest)
        stand_in.background_set = whole.background_set
    return _taken_out(scene, thing, rest, Matrix(), "")


def _list_of(whole: bpy.types.ID, things: list[bpy.types.Object]) -> bpy.types.Collection:
    rest = bpy.data.collections.new(f"{whole.name} less what moves")
    rest[_WHOLE] = whole
    for thing in things:
        if not all(each.hide_render for each in thing.users_collection):
            rest.objects.link(thing)
    return rest


def _taken_out(
    scene: bpy.types.Scene, thing: bpy.types.Object, rest: bpy.types.Collection, place: Matrix, prefix: str
) -> bpy.types.Object:
    world, members = thing.evaluated_get(evaluated(scene)).matrix_world.copy(), set(rest.objects)
    copies = {each: each.copy() for each in (thing, *thing.children_recursive) if each in members}
    for original, copy in copies.items():
        copy[PART], copy[_FROM], copy.parent = prefix + original.name, rest, copies.get(original.parent)
        copy.matrix_parent_inverse = original.matrix_parent_inverse
        (collection_in(scene, "Set") or scene.collection).objects.link(copy)
        rest.objects.unlink(original)
    copies[thing].matrix_world = place @ world
    evaluated(scene)
    return copies[thing]
