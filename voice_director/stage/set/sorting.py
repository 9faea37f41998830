"""Corrects what a piece of the set is taken for: by filing it in a collection, or by a note on it."""

import re
from collections.abc import Iterable
from typing import get_args

import bpy

from ...base.errors import DirectorError
from ...direction.nouns import Kind
from .. import MARK
from ..data.making import collection_in, is_the_takes
from .members import TOLD, is_scenery, short_name

KINDS: dict[str, Kind] = {kind.upper(): kind for kind in get_args(Kind)}
_COLLECTIONS = {"OBSTACLE": "Obstacles", "PROP": "Props", "PASSABLE": "Passable"}


def correct(scene: bpy.types.Scene, things: Iterable[bpy.types.Object], choice: str) -> list[str]:
    """`choice` is one of `KINDS`, or names a collection, or else takes every correction back. Returns the names."""
    things = [thing for thing in things if is_scenery(thing) and not is_the_takes(thing)]
    if not (things := [thing for thing in things if thing.get(MARK, "prop") in ("prop", "obstacle")]):
        raise DirectorError("select a piece of your set first: actors, and what the take made, stay as they are")
    _sort_into(scene, things, _COLLECTIONS.get(choice))
    for thing in things:
        declare(scene, thing.name, None if choice in _COLLECTIONS else KINDS.get(choice))
    return [thing.name for thing in things]


def declare(scene: bpy.types.Scene, name: str, kind: Kind | None) -> None:
    """On the object, so that it goes with a copy or a new name; on the scene, for one that cannot be changed here."""
    others = {each: told for each, told in scene.get(TOLD, {}).items() if each != short_name(name)}
    if (thing := scene.objects.get(name)) and not thing.library:
        thing.pop(TOLD, None)
        if kind:
            thing[TOLD] = kind
    elif kind:
        others[short_name(name)] = kind
    scene[TOLD] = others


def _sort_into(scene: bpy.types.Scene, meshes: list[bpy.types.Object], collection: str | None) -> None:
    """They stay in the user's own collections."""
    others = [each for name in _COLLECTIONS.values() if name != collection for each in _with_inner(scene, name)]
    links = [(holder, mesh) for holder in dict.fromkeys(others) for mesh in meshes if holder in mesh.users_collection]
    home = _home(scene, collection) if collection else scene.collection
    if linked := next((holder for holder in (home, *dict(links)) if holder.library or holder.override_library), None):
        raise DirectorError(f"the collection {linked.name} is linked from another file, so it cannot be changed here")
    for holder, mesh in links:
        holder.objects.unlink(mesh)
    for mesh in meshes:
        if mesh not in set(home.all_objects):
            home.objects.link(mesh)


def _home(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    if (home := collection_in(scene, name)) is None:
        home = bpy.data.collections.new(name)
        home[MARK] = name.lower()
        scene.collection.children.link(home)
    return home


def _with_inner(scene: bpy.types.Scene, name: str) -> list[bpy.types.Collection]:
    named = (
        each
        for each in scene.collection.children_recursive
        if re.fullmatch(rf"{name}\s*(\.\d+)?", each.name.strip(), re.I)
    )
    return [each for outer in named for each in (outer, *outer.children_recursive)]
