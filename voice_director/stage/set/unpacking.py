"""Gives the take an object of its own to move, for a piece that is linked, instanced or in a background set.

A linked one gets a library override. Otherwise the scene shows a copy of the piece, and a stand-in for the whole that
lacks it. The set is always read from the whole.
"""

from collections.abc import Collection, Iterator, Sequence

import bpy
from mathutils import Matrix

from ...base.errors import DirectorError
from .. import MARK
from ..data.evaluating import evaluated, layer_of
from ..data.making import collection_in
from ..keying import displaced_edits
from ..keying.removing import remove_object
from .geometry import as_rendered
from .members import CALLED, COPY, WHOLE, instanced, is_our_copy, named_pieces, parts_of, scenes_of

_PLACED = "voice_director_placed"  # on a copy: where its original stood
_Path = tuple[bpy.types.Object, ...]  # each is a member of the instance before it


def movable_objects(scene: bpy.types.Scene, names: Collection[str]) -> dict[str, bpy.types.Object]:
    """For pieces of the set, by name. Whatever was taken out for others is put back."""
    _put_back(scene)
    pieces, own = named_pieces(scene) if names else {}, set(scene.objects)
    paths = {name: _path_to(name, pieces) for name in names}
    for name, (first, *_) in paths.items():
        if first in own and first.library:
            _override(scene, first, next(key for key in pieces if pieces[key] == first))
            displaced_edits.tell(f"{name} is linked, so it has been given a library override in order to move.")
            return movable_objects(scene, names)
    found = {name: path[0] for name, path in paths.items() if len(path) == 1 and path[0] in own}
    inside = {name: path for name, path in paths.items() if name not in found}
    # What hangs under another goes with its copy.
    outermost = {n: p for n, p in inside.items() if not any(p[-1] in o[-1].children_recursive for o in inside.values())}
    found |= _copies(scene, outermost)
    for holder in {path[0] for path in outermost.values() if path[0] in own}:
        holder.instance_collection = _less(instanced(holder), [p[1:] for p in outermost.values() if p[0] == holder])
    if behind := [path for path in outermost.values() if path[0] not in own]:
        scene.background_set = _scene_less(scene.background_set, behind)
    return found


def _path_to(name: str, pieces: dict[str, bpy.types.Object]) -> _Path:
    if name in pieces:
        return (pieces[name],)
    holders = (outer for outer in pieces if name.startswith(outer + "/"))
    if path := next((p for outer in holders for each, p in parts_of(pieces[outer], outer) if each == name), None):
        return path
    raise DirectorError(f"{name} cannot be moved: it is no longer in the set")


def _override(scene: bpy.types.Scene, thing: bpy.types.Object, name: str) -> None:
    override = overridden(scene, thing)
    if override.name != name:
        override[CALLED] = name


def overridden(scene: bpy.types.Scene, thing: bpy.types.Object) -> bpy.types.Object:
    """With all else in its linked collection, as Blender's own command does it."""
    linked = (each for each in scene.collection.children_recursive if each.library)
    if outermost := next((each for each in linked if thing in each.all_objects[:]), None):
        override = outermost.override_hierarchy_create(scene, layer_of(scene), do_fully_editable=True)
        for parent in (scene.collection, *scene.collection.children_recursive):
            if not parent.library and parent != override and outermost in parent.children[:]:
                parent.children.unlink(outermost)
    else:
        for each in (thing, *thing.children_recursive):
            each.override_create(remap_local_usages=True)
    evaluated(scene)
    found = (each for each in scene.objects if each.override_library and each.override_library.reference == thing)
    if (override := next(found, None)) is None or thing in scene.objects[:]:
        raise DirectorError(f"{thing.name} is linked, and Blender cannot give it a library override")
    return override


def _put_back(scene: bpy.types.Scene) -> None:
    for holder in scene.objects:
        if holder.instance_collection and WHOLE in holder.instance_collection:
            holder.instance_collection = holder.instance_collection[WHOLE]
    if scene.background_set and WHOLE in scene.background_set:
        scene.background_set = scene.background_set[WHOLE]
    shown = {each for other in bpy.data.scenes if WHOLE not in other for each in _backgrounds(other)}
    bpy.data.batch_remove([each for each in bpy.data.scenes if WHOLE in each and each not in shown])
    while spare := [e for e in (*bpy.data.collections, *bpy.data.objects) if WHOLE in e and not e.users]:
        bpy.data.batch_remove(spare)


def _backgrounds(scene: bpy.types.Scene) -> Iterator[bpy.types.Scene]:
    while scene := scene.background_set:
        yield scene


def _copies(scene: bpy.types.Scene, paths: dict[str, _Path]) -> dict[str, bpy.types.Object]:
    """One that would be made the same again is kept, with the animator's edits."""
    places = {}
    with as_rendered(scene, [path[0] for path in paths.values()], None):
        graph = evaluated(scene) if paths else None
        for name, path in paths.items():
            places[name] = Matrix()
            for holder, each in zip((None, *path), path, strict=False):
                offset = Matrix.Translation(-holder.instance_collection.instance_offset) if holder else Matrix()
                places[name] = places[name] @ offset @ each.evaluated_get(graph).matrix_world
    recipes = {name: f"{name} {[round(part, 4) for row in place for part in row]}" for name, place in places.items()}
    ours = list(filter(is_our_copy, scene.objects))
    kept = {name: each for name in paths for each in ours if each.get(_PLACED) == recipes[name]}
    staying = {part for each in kept.values() for part in (each, *each.children_recursive)}
    for each in set(ours) - staying:
        remove_object(each)
    for name in paths.keys() - kept.keys():
        kept[name] = _copy(scene, paths[name][-1], None)
        kept[name].matrix_world, kept[name][_PLACED] = places[name], recipes[name]
    return kept


def _copy(scene: bpy.types.Scene, thing: bpy.types.Object, parent: bpy.types.Object | None) -> bpy.types.Object:
    copy = thing.copy()
    copy[COPY], copy.parent, copy.matrix_parent_inverse = copy.name, parent, thing.matrix_parent_inverse
    copy.pop(CALLED, None)
    (collection_in(scene, "Set") or scene.collection).objects.link(copy)
    for child in thing.children:
        if child.users_collection and not is_our_copy(child):
            _copy(scene, child, copy)
    return copy


def _less(whole: bpy.types.Collection, paths: Sequence[_Path]) -> bpy.types.Collection:
    rest = whole.copy()
    rest.name, rest[WHOLE], rest.use_fake_user = f"{whole.name} less what moves", whole, False
    _take_out(rest, paths)
    return rest


def _scene_less(whole: bpy.types.Scene, paths: Sequence[_Path]) -> bpy.types.Scene:
    rest = whole.copy()
    for key in [key for key in rest.keys() if key.startswith(MARK)]:  # noqa: SIM118
        del rest[key]
    rest.name, rest[WHOLE] = f"{whole.name} less what moves", whole
    _take_out(rest.collection, paths)
    if any(path[0] in each.objects[:] for each in scenes_of(whole)[1:] for path in paths):
        rest.background_set = _scene_less(whole.background_set, paths)
    return rest


def _take_out(rest: bpy.types.Collection, paths: Sequence[_Path]) -> None:
    gone = {each for path in paths if len(path) == 1 for each in (path[0], *path[0].children_recursive)}
    holders = {path[0] for path in paths if len(path) > 1} - gone
    for each in (gone | holders).intersection(rest.objects):
        rest.objects.unlink(each)
        if each in holders:
            rest.objects.link(stand_in := each.copy())
            stand_in[WHOLE] = each
            stand_in.instance_collection = _less(instanced(each), [p[1:] for p in paths if p[0] == each])
    for child in [child for child in rest.children if (gone | holders).intersection(child.all_objects)]:
        rest.children.unlink(child)
        rest.children.link(_less(child, paths))
