"""What Workbench must be told to show a material as it renders. Importers set neither its colour nor its image."""

import colorsys
import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import bpy
import numpy as np

_COLOUR_INPUTS = ("Base Color", "Color")
_UNSET = 0.8  # each part of the viewport colour of a new material
# For a texture that is missing: by a word in the material's name, and otherwise a hue of its own.
_STAND_INS = {"hair|opacity|lash|brow|beard": (0.13, 0.08, 0.05), "head|skin|face": (0.75, 0.5, 0.36)}
_SAMPLES = 500  # of a mesh's colours


def readable_materials() -> Iterator[tuple[object, dict[str, object]]]:
    """Each owner, with the settings to borrow while drawing."""
    for material in bpy.data.materials:
        if not (material.users and material.node_tree):
            continue
        nodes = material.node_tree.nodes
        output = material.node_tree.get_output_node("ALL") or material.node_tree.get_output_node("CYCLES")
        socket = _colour_socket(output.inputs["Surface"]) if output else None
        wanted = [each for each in _upstream(socket) if each.type == "TEX_IMAGE"] if socket else []
        shown = next((each for each in wanted if _has_pixels(each.image)), None)
        # Workbench draws one image of a material, whatever that image is for.
        for node in (each for each in nodes if each.type == "TEX_IMAGE" and each != shown and each.image):
            yield node, {"image": None}
        if shown:
            yield nodes, {"active": shown}
        elif wanted and (max(material.diffuse_color[:3]) < 0.1 or _is_unset(material)):
            yield material, {"diffuse_color": (*_stand_in(material.name), 1), "metallic": 0}
        elif socket and _is_unset(material):
            yield material, {"diffuse_color": (*_plain_colour(socket, material), material.diffuse_color[3])}


def _stand_in(name: str) -> tuple[float, float, float]:
    own = colorsys.hsv_to_rgb(crc32(name.encode()) % 100 / 100, 0.45, 0.5)
    return next((colour for words, colour in _STAND_INS.items() if re.search(words, name, re.I)), own)


def _plain_colour(socket: bpy.types.NodeSocket, material: bpy.types.Material) -> np.ndarray:
    """One colour for whatever its nodes make."""
    node = socket.links[0].from_node if socket.links else None
    if node is None or node.type == "RGB":
        return np.array((node.outputs[0] if node else socket).default_value[:3])
    if node.type == "VALTORGB":
        return np.array(node.color_ramp.evaluate(0.5)[:3])
    if node.type in ("VERTEX_COLOR", "ATTRIBUTE"):
        return _painted(material)
    parts = [_plain_colour(each, material) for each in node.inputs if each.type == "RGBA" and each.enabled]
    blend = np.prod if getattr(node, "blend_type", "") == "MULTIPLY" else np.mean
    return blend(parts, axis=0) if parts else np.full(3, _UNSET)


def _painted(material: bpy.types.Material) -> np.ndarray:
    meshes = (mesh for mesh in bpy.data.meshes if mesh.color_attributes and material.name in mesh.materials)
    painted = next((mesh.color_attributes[0].data for mesh in meshes), ())
    colours = [painted[at].color[:3] for at in range(0, len(painted), len(painted) // _SAMPLES + 1)]
    return np.mean(colours or [(1, 1, 1)], axis=0)


def _is_unset(material: bpy.types.Material) -> bool:
    return all(abs(part - _UNSET) < 1e-4 for part in material.diffuse_color[:3])


def _colour_socket(surface: bpy.types.NodeSocket) -> bpy.types.NodeSocket | None:
    shaders = (node for node in _upstream(surface) if node.type != "BSDF_TRANSPARENT")
    return next((node.inputs[name] for node in shaders for name in _COLOUR_INPUTS if name in node.inputs), None)


def _upstream(socket: bpy.types.NodeSocket) -> list[bpy.types.Node]:
    """The nearest first."""
    found = [link.from_node for link in socket.links]
    for node in found:
        found += [link.from_node for each in node.inputs for link in each.links if link.from_node not in found]
    return found


def _has_pixels(image: bpy.types.Image | None) -> bool:
    if image is None or image.packed_file or image.source not in ("FILE", "SEQUENCE", "MOVIE"):
        return image is not None
    return Path(bpy.path.abspath(image.filepath, library=image.library)).is_file()
