"""Draws the room on the actors' metal, over what the viewport has drawn.

The picture goes straight to the graphics card. As one of Blender's images, it could be saved or packed.
"""

import math
from typing import TYPE_CHECKING, Any

import bpy
import gpu
from gpu_extras.batch import batch_for_shader

from ...app.reacting.eye import eye
from ...app.reacting.shown import shown
from ...app.state.session import Part, part
from ..widgets import canvas

if TYPE_CHECKING:
    import numpy as np

_VERTEX = """
void main() {
    vec4 place = to_view * vec4(point, 1.0);
    seen_at = is_flat > 0.5 ? vec3(0.0, 0.0, -1.0) : place.xyz;
    facing = mat3(to_view) * normal;
    paint = tint;
    /* A little nearer than the plate itself, which is already drawn. */
    place.xyz += normalize(-seen_at) * 0.002 * length(to_view[0].xyz);
    gl_Position = frame.to_screen * place;
}
"""
_FRAGMENT = """
void main() {
    vec3 back = normalize(seen_at), across = normalize(facing);
    vec3 way = mat3(frame.to_room) * reflect(back, across);
    vec2 at = vec2(0.5 + atan(way.x, way.y) / 6.2831853, 0.5 - asin(clamp(way.z, -1.0, 1.0)) / 3.1415927);
    vec3 room = texture(environment, at).rgb;
    float grazing = pow(1.0 - abs(dot(back, across)), 5.0);
    /* A sheen from above keeps the form readable in a dark or an even room. */
    float glint = pow(max(dot(way, vec3(-0.4, 0.5, 0.768)), 0.0), 60.0);
    float sheen = 0.012 + 0.10 * smoothstep(0.2, 1.0, way.z) + 0.6 * glint;
    colour = vec4((room + sheen) * mix(paint, vec3(1.0), grazing), 1.0);
}
"""


class _Drawing(Part):
    def __init__(self) -> None:
        self.shader: Any = None
        self.batches: dict[tuple[int, int], Any] = {}
        self.picture = canvas.Picture()

    def drop_stale(self) -> None:
        self.batches, self.picture = {}, canvas.Picture()


_drawing = part(_Drawing)


def draw() -> None:
    context, drawing = bpy.context, _drawing()
    if (environment := eye().environment) is None or context.space_data.shading.type == "WIREFRAME":
        return drawing.drop_stale() if drawing.batches else None
    import numpy as np
    from mathutils import Matrix

    shader, view = drawing.shader or _shader(), context.region_data
    drawing.shader, graph, before = shader, context.evaluated_depsgraph_get(), drawing.batches
    # The camera looks the way that the actor faces, which at a heading of 0 is along -Y.
    to_room = Matrix.Rotation(math.pi - shown().heading, 4, "Z") @ view.view_matrix.inverted()
    frame = gpu.types.GPUUniformBuf(
        np.array([view.window_matrix.transposed(), to_room.transposed()], np.float32).tobytes()
    )
    gpu.state.depth_test_set("LESS_EQUAL")
    shader.bind()
    shader.uniform_block("frame", frame)
    shader.uniform_sampler("environment", drawing.picture.of(environment))
    shader.uniform_float("is_flat", float(not view.is_perspective))
    drawing.batches = {}
    for thing in filter(_is_armour, context.visible_objects):
        key = thing.session_uid, len(thing.data.vertices)
        is_rigid = not thing.modifiers and not thing.data.shape_keys and thing.mode == "OBJECT"
        batch = (is_rigid and before.get(key)) or batch_for_shader(shader, "TRIS", _metal_of(thing, graph))
        drawing.batches[key] = batch
        shader.uniform_float("to_view", view.view_matrix @ thing.matrix_world)
        batch.draw(shader)
    gpu.state.depth_test_set("NONE")


def _is_armour(thing: bpy.types.Object) -> bool:
    is_worn = thing.type == "MESH" and (thing.find_armature() or (thing.parent and thing.parent.type == "ARMATURE"))
    return bool(is_worn) and any(_tint(slot.material) for slot in thing.material_slots)


def _tint(material: bpy.types.Material | None) -> tuple[float, ...] | None:
    """Of metal."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    metallic = (node.inputs["Metallic"] for node in nodes if node.type == "BSDF_PRINCIPLED")
    is_metal = material and (
        material.metallic >= 0.5 or any(e.default_value >= 0.5 and not e.is_linked for e in metallic)
    )
    return tuple(material.diffuse_color[:3]) if material and is_metal else None


def _metal_of(thing: bpy.types.Object, graph: bpy.types.Depsgraph) -> dict[str, "np.ndarray"]:
    import numpy as np

    def read(items: Any, name: str, kind: type, width: int) -> np.ndarray:
        values: np.ndarray = np.empty(len(items) * width, kind)
        items.foreach_get(name, values)
        return values.reshape(-1, width)

    mesh, tints = thing.evaluated_get(graph).data, [_tint(slot.material) for slot in thing.material_slots]
    slots = read(mesh.loop_triangles, "material_index", np.int32, 1)[:, 0].clip(0, len(tints) - 1)
    is_metal = np.array([each is not None for each in tints])[slots]
    corners, points = (read(mesh.loop_triangles, name, np.int32, 3)[is_metal].ravel() for name in ("loops", "vertices"))
    return {
        "point": read(mesh.vertices, "co", np.float32, 3)[points],
        "normal": read(mesh.corner_normals, "vector", np.float32, 3)[corners],
        "tint": np.array([each or (0, 0, 0) for each in tints], np.float32)[slots[is_metal].repeat(3)],
    }


def _shader() -> Any:
    passed = gpu.types.GPUStageInterfaceInfo("voice_director_reflection")
    info = gpu.types.GPUShaderCreateInfo()
    for slot, (given, name) in enumerate((("point", "seen_at"), ("normal", "facing"), ("tint", "paint"))):
        info.vertex_in(slot, "VEC3", given)
        passed.smooth("VEC3", name)
    info.typedef_source("struct Frame { mat4 to_screen; mat4 to_room; };")
    info.uniform_buf(0, "Frame", "frame")
    info.push_constant("MAT4", "to_view")
    info.push_constant("FLOAT", "is_flat")
    info.sampler(0, "FLOAT_2D", "environment")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "colour")
    info.vertex_source(_VERTEX)
    info.fragment_source(_FRAGMENT)
    return gpu.shader.create_from_info(info)
