"""Objects, meshes and materials, each marked as ours so that it can be told from the user's."""

from collections.abc import Sequence

import bpy
import numpy as np

from .. import MARK
from . import compat
from .shapes import Shape
from .units import units_in

STANDS_FOR = "voice_director_name"  # On what a take made: its name in the plan, which Blender may have had to number.
Colour = tuple[float, float, float]  # As on screen, in sRGB.


def collection_in(scene: bpy.types.Scene, name: str) -> bpy.types.Collection | None:
    """The scene's collection of that name, in any letter case, and with any number that Blender added to it."""
    return next((c for c in scene.collection.children_recursive if _plain(c.name) == name.lower()), None)


def objects_in(scene: bpy.types.Scene, name: str) -> list[bpy.types.Object]:
    """The objects of all such collections and of those inside them, by name."""
    found = {o for c in scene.collection.children_recursive if _plain(c.name) == name.lower() for o in c.all_objects}
    return sorted(found, key=lambda thing: thing.name)


def is_the_takes(thing: bpy.types.Object) -> bool:
    """Whether a take made it, and makes it again. Once renamed it is the user's, and part of the set."""
    return STANDS_FOR in thing and _plain(thing.name) == _plain(thing[STANDS_FOR])


def new_object(
    scene: bpy.types.Scene, name: str, data: bpy.types.ID | None, collection: str, kind: str
) -> bpy.types.Object:
    """It is scaled, so that its data and its children are in metres."""
    home = collection_in(scene, collection)
    if home is None:
        home = bpy.data.collections.new(collection)
        home[MARK] = collection.lower()
        scene.collection.children.link(home)
    thing = bpy.data.objects.new(name, data)
    thing[MARK], thing.scale = kind, (units_in(scene),) * 3
    if data:
        data[MARK] = kind
    home.objects.link(thing)
    return thing


def put(thing: bpy.types.Object, place: Sequence[float]) -> None:
    """One that `new_object` has just made, at a place in metres."""
    thing.location = [part * thing.scale.x for part in place]


def mesh_of(name: str, pieces: Sequence[tuple[Shape, bpy.types.Material]], crease: float = 180) -> bpy.types.Mesh:
    """Shaded smooth, but for edges that bend by more than `crease` degrees."""
    mesh = bpy.data.meshes.new(name)
    materials = list(dict.fromkeys(paint for _, paint in pieces))
    faces: list[list[int]] = []
    paints: list[int] = []
    start = 0
    for shape, paint in pieces:
        faces += [[start + corner for corner in face] for face in shape.faces]
        paints += [materials.index(paint)] * len(shape.faces)
        start += len(shape.points)
    mesh.from_pydata(np.vstack([shape.points for shape, _ in pieces]).tolist(), [], faces, shade_flat=False)
    for paint in materials:
        mesh.materials.append(paint)
    mesh.polygons.foreach_set("material_index", paints)
    if crease < 180:
        mesh.set_sharp_from_angle(angle=np.radians(crease))
    return mesh


def material(name: str, colour: Colour, roughness: float = 0.55) -> bpy.types.Material:
    """The same in the solid view and in renders. One that we made before is used again, as the user left it."""
    key = f"{name} {np.round(colour, 2).tolist()}"
    for made in bpy.data.materials:
        if made.get(MARK) == key:
            return made
    made = bpy.data.materials.new(name)
    made[MARK] = key
    made.diffuse_color, made.roughness = (*linear(colour), 1), roughness
    shader = next(node for node in compat.use_nodes(made).nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = made.diffuse_color
    shader.inputs["Roughness"].default_value = roughness
    return made


def linear(colour: Colour) -> list[float]:
    return [part / 12.92 if part < 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour]


def _plain(name: str) -> str:
    stem, _, number = name.rpartition(".")
    return (stem if number.isdigit() else name).strip().lower()
