"""Which of a scene's objects are the set, found without reading any geometry."""

import hashlib
from collections.abc import Iterator
from itertools import count

import bpy

from .. import MARK
from ..data.evaluating import layer_of
from ..data.making import is_the_takes, objects_in

# For pieces that the take moves, and that were not the scene's own. See `unpacking`.
COPY = "voice_director_copy"  # On our copy of one: its own name, which the animator's duplicate does not have.
WHOLE = "voice_director_whole"  # On a stand-in: the collection or the scene that it stands in for.
CALLED = "voice_director_called"  # On an override that Blender had to number: the piece's name.
CARRIED = "Carried"  # the constraint by which a prop follows the take, where its own transform cannot
TOLD = "voice_director_kind"  # On an object, the kind that the user says it is. On a scene, those of others, by name.
_SHAPED = ("MESH", "EMPTY", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD")


def scenes_of(scene: bpy.types.Scene) -> list[bpy.types.Scene]:
    """Itself, and its background sets."""
    behind = scene.background_set
    return [scene, *(scenes_of(behind.get(WHOLE) or behind) if behind else ())]


def set_pieces(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """All that renders or is filed under `Obstacles`, but for the actors, what they wear and what the take made."""
    scenes = scenes_of(scene)
    rendered = {thing for layer in layers_of(scene) for thing in _rendered(layer.layer_collection)}
    solid = {thing for each in scenes for thing in objects_in(each, "Obstacles")}
    everything = dict.fromkeys(thing for each in scenes for thing in each.objects)
    widgets = {bone.custom_shape for thing in everything if thing.pose for bone in thing.pose.bones}
    return [
        thing
        for thing in everything
        if thing in rendered or thing in solid
        if thing.get(MARK, "prop") in ("obstacle", "prop") and not (is_the_takes(thing) or is_our_copy(thing))
        if is_scenery(thing) and thing not in widgets
    ]


def layers_of(scene: bpy.types.Scene) -> list[bpy.types.ViewLayer]:
    """Its own, and those of its background sets."""
    layers = [layer_of(scene), *(each.view_layers[0] for each in scenes_of(scene)[1:])]
    for layer in layers:
        if layer.layer_collection is None:  # Blender 5.3 fills it in only when it is first evaluated.
            layer.update()
    return layers


def is_scenery(thing: bpy.types.Object) -> bool:
    return thing.type in _SHAPED and not _is_figure(thing.find_armature()) and not _is_worn(thing)


def is_our_copy(thing: bpy.types.Object) -> bool:
    return bool(thing.get(COPY) == thing.name)


def named_pieces(scene: bpy.types.Scene) -> dict[str, bpy.types.Object]:
    """Objects of different files may have one name. A linked one is then numbered."""
    found: dict[str, bpy.types.Object] = {}
    for thing in sorted(set_pieces(scene), key=lambda each: bool(each.library)):
        names = (f"{thing.name}.{number}" for number in count(901))
        name = str(thing.get(CALLED, thing.name))
        found[name if name not in found else next(each for each in names if each not in found)] = thing
    return found


def short_name(name: str) -> str:
    """Blender takes no more than 63 bytes for a property's."""
    return name if len(name.encode()) < 64 else hashlib.sha256(name.encode()).hexdigest()[:32]


def instanced(thing: bpy.types.Object) -> bpy.types.Collection | None:
    shown = thing.instance_collection if thing.instance_type == "COLLECTION" else None
    return shown and (shown.get(WHOLE) or shown)


def parts_of(thing: bpy.types.Object, name: str) -> Iterator[tuple[str, tuple[bpy.types.Object, ...]]]:
    """All that is inside an instance, by a name such as `Kitchen/Mug`, with the objects on the way to it."""
    for member in collection.all_objects if (collection := instanced(thing)) else ():
        if not member.hide_render and is_scenery(member):
            yield (inner := f"{name}/{member.name}"), (thing, member)
            yield from ((each, (thing, *path)) for each, path in parts_of(member, inner))


def _rendered(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.Object]:
    if not layer.collection.hide_render:
        yield from () if layer.exclude else (thing for thing in layer.collection.objects if not thing.hide_render)
        for child in layer.children:
            yield from _rendered(child)


def _is_worn(thing: bpy.types.Object) -> bool:
    return thing.parent is not None and (_is_figure(thing.parent) or _is_worn(thing.parent))


def _is_figure(thing: bpy.types.Object | None) -> bool:
    """What a few bones move, such as a rigged door, is set like the rest."""
    return thing is not None and thing.type == "ARMATURE" and len(thing.data.bones) > 10
