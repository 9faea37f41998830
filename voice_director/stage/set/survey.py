"""The user's scene as plain data for the planner."""

from collections.abc import Container, Iterator

import bpy
import numpy as np

from ...world.scenery import Prop, Role, Scenery, Thing
from .. import MARK
from ..data import take_texts
from ..data.making import STANDS_FOR, is_the_takes, objects_in
from ..rigs.find_actors import actors_in
from ..rigs.rig import Rig

# Where an actor (x, y, heading, and z unless that is 0) or a prop (x, y, z) was before it was animated.
HOME = "voice_director_home"


def survey(scene: bpy.types.Scene) -> Scenery:
    """Leaves out what the take made, as it makes that again."""
    graph, render = evaluated(scene), scene.render
    rigs, unfit = actors_in(scene)
    return Scenery(
        fps=render.fps / render.fps_base,
        aspect=render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y),
        roles={rig.object.name: _role(rig) for rig in rigs},
        things=tuple(_things(scene, graph)),
        first_frame=scene.frame_start,
        props=tuple(_props(scene, graph)),
        mannequins=tuple(o[STANDS_FOR] for o in scene.objects if o.type == "ARMATURE" and is_the_takes(o)),
        unfit=unfit,
    )


def evaluated(scene: bpy.types.Scene) -> bpy.types.Depsgraph:
    """The scene with its latest changes applied, whether or not it is the one on screen."""
    layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
    layer.update()
    return layer.depsgraph


def triangles_of(thing: bpy.types.Object, graph: bpy.types.Depsgraph) -> np.ndarray:
    """(triangles, 3, 3) in the world, with modifiers applied."""
    shown = thing.evaluated_get(graph)
    mesh = shown.to_mesh()
    points, corners = np.empty(len(mesh.vertices) * 3, np.float32), np.empty(len(mesh.loop_triangles) * 3, np.int32)
    mesh.vertices.foreach_get("co", points)
    mesh.loop_triangles.foreach_get("vertices", corners)
    shown.to_mesh_clear()
    world = np.array(shown.matrix_world, dtype=float)
    return (points.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])[corners.reshape(-1, 3)]


def set_pieces(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The user's meshes and empties that are no prop and no part of an actor."""
    props = set(objects_in(scene, "Props"))
    poses = (thing.pose for thing in scene.objects if thing.pose)
    widgets = {bone.custom_shape for pose in poses for bone in pose.bones}
    return [
        thing
        for thing in scene.objects
        if thing not in widgets
        if thing.type in ("MESH", "EMPTY") and not (thing.hide_render or thing in props or is_the_takes(thing))
        if thing.get(MARK, "obstacle") == "obstacle" and not (thing.parent_bone or thing.find_armature())
    ]


def startup_cube(scene: bpy.types.Scene) -> bpy.types.Object | None:
    """Blender's untouched default cube stands exactly where the first actor does, so the first take hides it."""
    cube = scene.objects.get("Cube")
    if bpy.data.filepath or not cube or cube.type != "MESH" or cube.hide_render or cube.modifiers:
        return None
    is_untouched = cube.matrix_basis.is_identity and [abs(p) for v in cube.data.vertices for p in v.co] == [1] * 24
    return cube if is_untouched else None


def _things(scene: bpy.types.Scene, graph: bpy.types.Depsgraph) -> Iterator[Thing]:
    """What is filed under `Obstacles` counts even when it is hidden."""
    props, passable = set(objects_in(scene, "Props")), set(objects_in(scene, "Passable"))
    barriers = [thing for thing in objects_in(scene, "Obstacles") if thing.type == "MESH" and not is_the_takes(thing)]
    if take_texts.current(scene) is None and (cube := startup_cube(scene)) and cube not in barriers:
        passable.add(cube)
    for piece in dict.fromkeys([*set_pieces(scene), *barriers]):
        # An empty with parts stands for all of them, as in an imported chair.
        corners = _whole(piece, graph, props) if piece.type == "EMPTY" else triangles_of(piece, graph)
        solid = piece.type == "MESH" and len(corners) > 0 and piece not in passable and not _is_carried(piece, props)
        corners = corners if len(corners) else np.tile(piece.matrix_world.translation, (1, 3, 1))
        yield Thing(piece.name, corners, solid, piece in barriers, origin=piece.matrix_world.translation[:])


def _is_carried(piece: bpy.types.Object, props: Container[bpy.types.Object]) -> bool:
    """Whether it hangs under an actor or a prop, and so goes about with them."""
    parent = piece.parent
    return parent is not None and (parent.type == "ARMATURE" or parent in props or _is_carried(parent, props))


def _role(rig: Rig) -> Role:
    x, y, heading, z = [*(rig.object.get(HOME) or rig.place()), 0][:4]
    return Role(rig.body, x, y, heading, ours=rig.object.get(MARK) == "actor", z=z)


def _props(scene: bpy.types.Scene, graph: bpy.types.Depsgraph) -> Iterator[Prop]:
    """What hangs under another prop is part of it, as in an imported model."""
    members = objects_in(scene, "Props")
    for thing in members:
        if thing.parent not in members and not is_the_takes(thing) and len(corners := _whole(thing, graph)):
            low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
            x, y, z = (float(part) for part in thing.get(HOME) or (low + high) / 2)
            yield Prop(thing.name, (x, y, z), float(high[2] - low[2]) / 2)


def _whole(thing: bpy.types.Object, graph: bpy.types.Depsgraph, less: Container[bpy.types.Object] = ()) -> np.ndarray:
    parts = (part for part in (thing, *thing.children_recursive) if part.type == "MESH" and part not in less)
    return np.concatenate([np.zeros((0, 3, 3)), *(triangles_of(part, graph) for part in parts)])
