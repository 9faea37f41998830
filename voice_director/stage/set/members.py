"""Which of a scene's objects are the set, found without reading any geometry."""

import hashlib
from collections.abc import Iterator

import bpy

from .. import MARK
from ..data.making import is_the_takes, objects_in

PART = "voice_director_part"  # On a copy that stands in for a part of an instance: the name of that part.
TOLD = "voice_director_kind"  # On an object, the kind that the user says it is. On a scene, those of others, by name.
_SHAPED = ("MESH", "EMPTY", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD")


def scenes_of(scene: bpy.types.Scene) -> list[bpy.types.Scene]:
    """Itself, and its background sets."""
    return [scene, *(scenes_of(scene.background_set) if scene.background_set else ())]


def set_pieces(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """All that renders or is filed under `Obstacles`, but for the actors, what they wear and what the take made."""
    scenes = scenes_of(scene)
    layers = [layer_of(scene), *(each.view_layers[0] for each in scenes[1:])]
    rendered = {thing for layer in layers for thing in _rendered(layer.layer_collection)}
    solid = {thing for each in scenes for thing in objects_in(each, "Obstacles")}
    everything = dict.fromkeys(thing for each in scenes for thing in each.objects)
    widgets = {bone.custom_shape for thing in everything if thing.pose for bone in thing.pose.bones}
    return [
        thing
        for thing in everything
        if thing in rendered or thing in solid
        if thing.get(MARK, "prop") in ("obstacle", "prop") and not is_the_takes(thing)
        if is_scenery(thing) and thing not in widgets
    ]


def layer_of(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    return bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]


def is_scenery(thing: bpy.types.Object) -> bool:
    return thing.type in _SHAPED and not thing.find_armature() and not _is_worn(thing)


def piece_name(thing: bpy.types.Object) -> str:
    return str(thing.get(PART, thing.name))


def short_name(name: str) -> str:
    """Blender takes no more than 63 bytes for a property's."""
    return name if len(name.encode()) < 64 else hashlib.sha256(name.encode()).hexdigest()[:32]


def instanced(thing: bpy.types.Object) -> bpy.types.Collection | None:
    return thing.instance_collection if thing.instance_type == "COLLECTION" else None


def part_names(thing: bpy.types.Object, name: str) -> Iterator[str]:
    """Of all that is inside an instance: `Kitchen/Mug`."""
    for member in collection.all_objects if (collection := instanced(thing)) else ():
        if not member.hide_render and is_scenery(member):
            yield f"{name}/{member.name}"
            yield from part_names(member, f"{name}/{member.name}")


def _rendered(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.Object]:
    if not layer.collection.hide_render:
        yield from () if layer.exclude else (thing for thing in layer.collection.objects if not thing.hide_render)
        for child in layer.children:
            yield from _rendered(child)


def _is_worn(thing: bpy.types.Object) -> bool:
    """What hangs under an armature that is no figure, such as a rigged door, is set like the rest."""
    parent = thing.parent
    return parent is not None and (len(parent.data.bones) > 10 if parent.type == "ARMATURE" else _is_worn(parent))
