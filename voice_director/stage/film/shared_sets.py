"""A set that several scenes play in. What stays put is the same object in all, so moving it moves it everywhere.

What a take can animate is copied for each scene, with its mesh shared.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from zlib import crc32

import bpy
import numpy as np

from ...screenplay.plain_set import Piece
from ...world.ground import Ground
from ...world.scenery import Scenery
from .. import MARK
from ..actors.held_props import free_copy_of_prop
from ..data import take_texts
from ..data.making import is_the_takes, material, mesh_of
from ..data.shapes import block
from ..edits.identity import KNOWN_AS, set_free
from ..set.moved_pieces import MOVED, pivot_of
from ..set.own_keys import give_to_physics

_LOCATION = "voice_director_set_for"
_PIECE, _AS_BUILT = "voice_director_piece", "voice_director_as_built"


def built_set(location: str) -> bpy.types.Collection | None:
    return next((each for each in bpy.data.collections if each.get(_LOCATION) == location), None)


def build_set(location: str, pieces: Iterable[Piece]) -> bpy.types.Collection:
    """Of plain objects, which are the user's from then on.

    One that is there already gains what it lacks. What the user has left untouched then makes room for that.
    """
    if (collection := built_set(location)) is None:
        collection = bpy.data.collections.new(location.title()[:48])
        collection[_LOCATION], collection.use_fake_user = location, True
    had, counts = set(collection.get("built", "").split("\n")), Counter[str]()
    wanted = {f"{location}/{each.name}/{counts.update([each.name]) or counts[each.name]}": each for each in pieces}
    if wanted.keys() <= had:
        return collection
    for key, piece in wanted.items():
        own = [each for each in bpy.data.objects if each.get(_PIECE) == key and each[_AS_BUILT] == _shape_of(each)]
        paint, ends = material(piece.name, piece.colour, 0.8), np.reshape(piece.boxes, (-1, 3, 2))
        mesh = mesh_of(piece.name, [(block(e.mean(axis=1), np.ptp(e, axis=1) / 2), paint) for e in ends], crease=30)
        if key not in had:
            collection.objects.link(thing := bpy.data.objects.new(piece.name, mesh))
            thing[_PIECE], thing.display.show_shadows = key, not piece.name.endswith("Walls")
            own.append(thing)
        for thing in own:
            thing.data, thing.location, thing.rotation_euler.z = mesh, (*piece.at, 0), np.radians(piece.turn)
            thing[_AS_BUILT] = _shape_of(thing)
    collection["built"] = "\n".join(sorted(had | wanted.keys()))
    return collection


def _shape_of(thing: bpy.types.Object) -> str:
    numbers = [*np.ravel(thing.matrix_basis), *(part for vertex in thing.data.vertices for part in vertex.co)]
    return str(crc32((np.round(numbers, 3) + 0.0).tobytes()))


def scene_like(model: bpy.types.Scene, name: str) -> bpy.types.Scene:
    """Empty, with the model's world, size, rate and look."""
    scene = model.copy()
    scene.name, scene.camera, scene.use_preview_range = name, None, False
    for key in [key for key in scene.keys() if key.startswith(f"{MARK}_") and key != f"{MARK}_kind"]:  # noqa: SIM118
        del scene[key]
    for collection in list(scene.collection.children):
        scene.collection.children.unlink(collection)
    for thing in list(scene.collection.objects):
        scene.collection.objects.unlink(thing)
    scene.timeline_markers.clear()
    scene.sequence_editor_clear()
    scene.animation_data_clear()
    assert take_texts.current(scene) is None
    return scene


def movable_in(scenery: Scenery) -> set[str]:
    things = [each for each in scenery.things if each.kind == "prop" or (each.kind == "seat" and max(each.size) < 1.1)]
    things += [part for door in Ground(scenery.things).doors.values() for part in (door.thing, *door.parts)]
    names = [*(name for each in things for name in (each.name, *each.inner)), *(each.name for each in scenery.props)]
    return {name.partition("/")[0] for name in names} | set(names)


def furnish(
    scene: bpy.types.Scene, source: bpy.types.Collection, movable: Collection[str], rigs: Mapping[str, bool]
) -> dict[str, str]:
    """`rigs` says of each character whether it is in this scene. Returns the names that the copies have."""
    copies: dict[bpy.types.Object, bpy.types.Object | None] = {}
    for thing in source.all_objects:
        owners = [each for each in (*_ancestry(thing), thing.find_armature()) if each]
        is_ours = MARK in thing and (
            thing[MARK] not in ("actor", "body", "prop", "obstacle") or any(map(is_the_takes, owners))
        )
        if is_ours or thing.type == "CAMERA" or not all(rigs.get(each.name, True) for each in owners):
            copies[thing] = None
        elif any(each.name in movable or each.name in rigs for each in owners):
            copies[thing] = _copy_of(thing)
    made = {thing: copy for thing, copy in copies.items() if copy}
    for copy in made.values():
        _repoint(copy, made)
    _link(source, scene.collection, copies)
    for thing, copy in made.items():
        if thing.type == "ARMATURE" and KNOWN_AS in thing:
            set_free(copy, thing)
    return {thing.name: copy.name for thing, copy in made.items()}


def _ancestry(thing: bpy.types.Object) -> list[bpy.types.Object]:
    return [thing, *(_ancestry(thing.parent) if thing.parent else ())]


def _copy_of(thing: bpy.types.Object) -> bpy.types.Object:
    copy = thing.copy()
    copy.pop(KNOWN_AS, None)
    if thing.type == "ARMATURE" or getattr(thing.data, "shape_keys", None):  # These are animated or added to.
        copy.data = thing.data.copy()
    free_copy_of_prop(copy)
    if pivot_of(copy):
        copy.constraints.remove(copy.constraints[MOVED])
        give_to_physics(copy)
    return copy


def _repoint(copy: bpy.types.Object, made: Mapping[bpy.types.Object, bpy.types.Object]) -> None:
    inverse = copy.matrix_parent_inverse.copy()
    if copy.parent in made:
        kind, bone = copy.parent_type, copy.parent_bone
        copy.parent = made[copy.parent]
        copy.parent_type, copy.parent_bone, copy.matrix_parent_inverse = kind, bone, inverse
    bones = copy.pose.bones if copy.pose else ()
    holders = [*copy.modifiers, *(each for part in (copy, *bones) for each in part.constraints)]
    holders += [target for each in holders for target in getattr(each, "targets", ())]
    animated = (copy, copy.data, getattr(copy.data, "shape_keys", None))
    drivers = (
        d for each in animated if each and each.animation_data and each.users < 2 for d in each.animation_data.drivers
    )
    holders += [target for curve in drivers for variable in curve.driver.variables for target in variable.targets]
    for holder in holders:
        for role in ("object", "target", "pole_target", "space_object", "id"):
            if isinstance(aim := getattr(holder, role, None), bpy.types.Object) and aim in made:
                setattr(holder, role, made[aim])


def _link(
    source: bpy.types.Collection, home: bpy.types.Collection, copies: Mapping[bpy.types.Object, bpy.types.Object | None]
) -> None:
    for thing in source.objects:
        if shown := copies.get(thing, thing):
            home.objects.link(shown)
    for child in source.children:
        if not any(each in copies for each in child.all_objects) and MARK not in child:
            home.children.link(child)
        elif any(copies.get(each, each) for each in child.all_objects):
            home.children.link(twin := bpy.data.collections.new(child.name))
            twin.hide_render, twin.hide_viewport = child.hide_render, child.hide_viewport
            _link(child, twin, copies)


def exclude_as_in(model: bpy.types.LayerCollection, layer: bpy.types.LayerCollection) -> None:
    """What the user has switched off stays off."""
    for own in layer.children:
        if theirs := model.children.get(own.name) or model.children.get(own.name.rpartition(".")[0]):
            exclude_as_in(theirs, own)
            own.hide_viewport = theirs.hide_viewport
            if theirs.exclude:
                own.exclude = True
