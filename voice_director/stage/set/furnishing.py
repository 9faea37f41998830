"""The things of the set that we make: a lit floor, drawn boxes and props."""

from collections.abc import Iterable

import bmesh
import bpy
import numpy as np
import shapely
from mathutils.geometry import tessellate_polygon

from ...plan.drawings import Drawing
from ...plan.plan import Plan
from ...world.scenery import Obstacle, Prop, Thing
from .. import MARK
from ..data import compat
from ..data.making import STANDS_FOR, linear, material, mesh_of, new_object, put
from ..data.shapes import Shape, block
from ..keying.removing import remove_object
from .chalk import make_drawing
from .members import scenes_of
from .prop_shapes import pieces_of
from .survey import startup_cube

_TILES = 40  # Metres of tiles each way from the origin. Beyond them the floor is plain, out to the horizon.
_HORIZON = 2000
_FLOOR = {"Floor Light": (0.86, 0.85, 0.83), "Floor Dark": (0.79, 0.78, 0.765), "Floor Far": (0.825, 0.815, 0.80)}
_SKY = (0.78, 0.83, 0.89)
_LEAST_FLOOR = 6  # Square metres at or below z = 0 that make a mesh a floor.
_NEAR_ZERO = 0.05


def uses_the_plane(plan: Plan) -> bool:
    """Whether anyone is ever at z = 0, rather than everyone being on ground of the set's own."""
    heights = (actor.elevation.key_values for actor in plan.actors.values())
    return not plan.actors or any(each.min() < _NEAR_ZERO and each.max() > -_NEAR_ZERO for each in heights)


def ensure_floor_and_light(scene: bpy.types.Scene, plane_in_use: bool = True, things: Iterable[Thing] = ()) -> None:
    """Adds only what the set lacks, and takes our floor out of a set that has come to have its own."""
    ours = [thing for thing in scene.objects if thing.get(MARK) == "floor"]
    if not plane_in_use or _has_floor(things):
        for floor in ours:
            remove_object(floor)
    elif not ours:
        _make_floor(scene)
    if not any(thing.type == "LIGHT" for each in scenes_of(scene) for thing in each.objects):
        _make_light(scene)


def hide_startup_cube(scene: bpy.types.Scene) -> bool:
    if (cube := startup_cube(scene)) is None:
        return False
    cube.hide_render = True
    cube.hide_set(True)
    return True


def make_obstacle(scene: bpy.types.Scene, obstacle: Obstacle) -> bpy.types.Object:
    x, y = obstacle.outline.centroid.coords[0]
    mesh = _furniture(obstacle, x, y) if obstacle.blocks else _prism(obstacle, x, y)
    thing = new_object(scene, obstacle.name, mesh, "Obstacles", "obstacle")
    put(thing, (x, y, obstacle.base))
    thing[STANDS_FOR] = obstacle.name
    return thing


def _furniture(obstacle: Obstacle, x: float, y: float) -> bpy.types.Mesh:
    wood = material("Furniture", (0.62, 0.44, 0.28), 0.6)
    blocks = [(block((px - x, py - y, pz - obstacle.base), halves), wood) for (px, py, pz), halves in obstacle.blocks]
    return mesh_of(obstacle.name, blocks, crease=30)


def _prism(obstacle: Obstacle, x: float, y: float) -> bpy.types.Mesh:
    prism = bmesh.new()
    for part in shapely.get_parts(obstacle.outline):
        rings = [[(px - x, py - y, 0) for px, py in ring.coords[:-1]] for ring in shapely.get_rings(part)]
        corners = [prism.verts.new(corner) for ring in rings for corner in ring]
        for triangle in tessellate_polygon(rings):
            prism.faces.new([corners[index] for index in triangle])
    bmesh.ops.join_triangles(prism, faces=prism.faces, angle_face_threshold=np.pi, angle_shape_threshold=np.pi)
    top = bmesh.ops.extrude_face_region(prism, geom=[*prism.faces, *prism.edges])["geom"]
    rise = (0, 0, obstacle.height - obstacle.base)
    bmesh.ops.translate(prism, verts=[v for v in top if isinstance(v, bmesh.types.BMVert)], vec=rise)
    bmesh.ops.recalc_face_normals(prism, faces=prism.faces)
    mesh = bpy.data.meshes.new(obstacle.name)
    prism.to_mesh(mesh)
    prism.free()
    mesh.materials.append(material("Obstacle", (0.80, 0.70, 0.55), 0.8))
    return mesh


def make_prop(scene: bpy.types.Scene, prop: Prop) -> bpy.types.Object:
    """Shaped by its name, or else a ball. It reaches `radius` above and below its origin, as a ball does."""
    if isinstance(prop, Drawing):
        return make_drawing(scene, prop)
    pieces = [
        (Shape(shape.points * prop.radius, shape.faces), material(paint, colour))
        for shape, paint, colour in pieces_of(prop.name)
    ]
    thing = new_object(scene, prop.name, mesh_of(prop.name, pieces, crease=50), "Props", "prop")
    put(thing, prop.centre)
    thing[STANDS_FOR] = prop.name
    return thing


def _has_floor(things: Iterable[Thing]) -> bool:
    wide = (each for each in things if each.size[0] * each.size[1] > _LEAST_FLOOR and each.bounds[0, 2] < _NEAR_ZERO)
    return any(_floor_area(thing.triangles, thing.barrier) > _LEAST_FLOOR for thing in wide)


def _floor_area(triangles: np.ndarray, is_obstacle: bool) -> float:
    """Of the ground that ours would hide, or flicker through."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    level = abs(normals[:, 2]) >= 0.7 * np.linalg.norm(normals, axis=1)
    upward = normals[level & (triangles[..., 2].min(axis=1) < _NEAR_ZERO), 2] / 2
    if level.all():  # A sheet may face either way. Among the obstacles, it is a place to keep off.
        return 0 if is_obstacle else float(abs(upward).sum())
    return float(upward[upward > 0].sum())  # The underside of something that stands on the floor is no floor.


def _make_floor(scene: bpy.types.Scene) -> None:
    """The tiles are faces, not a texture, so that the solid view and Workbench show them too."""
    # Each is centred on whole metres, as the squares are that a visitor steps on.
    lines = np.array([-_HORIZON, -200, *np.arange(-_TILES, _TILES + 2) - 0.5, 200, _HORIZON])
    x, y = np.meshgrid(lines, lines)
    grid = np.arange(x.size).reshape(x.shape)
    faces = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1)
    paints = np.full(faces.shape[:2], 2, dtype=np.int32)
    paints[2:-2, 2:-2] = (x + y)[2:-3, 2:-3] % 2
    mesh = bpy.data.meshes.new("Floor")
    mesh.from_pydata(
        np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)]).tolist(), [], faces.reshape(-1, 4).tolist()
    )
    for name, colour in _FLOOR.items():
        mesh.materials.append(material(name, colour, 0.9))
    mesh.polygons.foreach_set("material_index", paints.ravel())
    floor = new_object(scene, "Floor", mesh, "Set", "floor")
    floor.display.show_shadows = False
    floor.hide_select = True  # Or every click that missed an actor would select it.


def _make_light(scene: bpy.types.Scene) -> None:
    light = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.angle, light.color = 2.8, np.radians(8), (1, 0.96, 0.9)
    sun = new_object(scene, "Sun", light, "Set", "sun")
    put(sun, (4, -6, 8))
    sun.rotation_euler = np.radians([42, 0, 32])
    if scene.world is None:
        scene.world = bpy.data.worlds.new("Sky")
        scene.world[MARK], scene.world.color = "sky", linear(_SKY)
        background = next(node for node in compat.use_nodes(scene.world).nodes if node.type == "BACKGROUND")
        background.inputs["Color"].default_value = (*linear(_SKY), 1)
        background.inputs["Strength"].default_value = 0.45  # Any more fills the shadows that give a figure its form.
