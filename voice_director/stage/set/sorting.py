"""Sorts the user's meshes into the collections that make them obstacles or props."""

import re
from collections.abc import Iterable

import bpy

from ...base.errors import DirectorError
from .. import MARK
from ..data.making import collection_in, is_the_takes

_COLLECTIONS = ("Obstacles", "Props")


def sort_into(scene: bpy.types.Scene, things: Iterable[bpy.types.Object], collection: str | None) -> list[str]:
    """Puts the meshes in that collection, or neither, and returns their names. They stay in the user's own."""
    meshes = [thing for thing in things if _is_users_mesh(thing)]
    if not meshes:
        raise DirectorError("select a mesh of your own first: actors, and what the take made, stay as they are")
    others = [each for name in _COLLECTIONS if name != collection for each in _with_inner(scene, name)]
    links = [(holder, mesh) for holder in dict.fromkeys(others) for mesh in meshes if holder in mesh.users_collection]
    home = _home(scene, collection) if collection else scene.collection
    if linked := next((holder for holder in (home, *dict(links)) if holder.library or holder.override_library), None):
        raise DirectorError(f"the collection {linked.name} is linked from another file, so it cannot be changed here")
    for holder, mesh in links:
        holder.objects.unlink(mesh)
    for mesh in meshes:
        if mesh not in set(home.all_objects):
            home.objects.link(mesh)
    return [mesh.name for mesh in meshes]


def _home(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    if (home := collection_in(scene, name)) is None:
        home = bpy.data.collections.new(name)
        home[MARK] = name.lower()
        scene.collection.children.link(home)
    return home


def _is_users_mesh(thing: bpy.types.Object) -> bool:
    return thing.type == "MESH" and not (is_the_takes(thing) or thing.parent_bone or thing.find_armature())


def _with_inner(scene: bpy.types.Scene, name: str) -> list[bpy.types.Collection]:
    named = (
        each
        for each in scene.collection.children_recursive
        if re.fullmatch(rf"{name}\s*(\.\d+)?", each.name.strip(), re.I)
    )
    return [each for outer in named for each in (outer, *outer.children_recursive)]
