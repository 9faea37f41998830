"""What Workbench must be told to show a material as it renders. Importers set neither its colour nor its image."""

from collections.abc import Iterator
from pathlib import Path

import bpy

_COLOUR_INPUTS = ("Base Color", "Color")
_UNSET = 0.8  # each part of the viewport colour of a new material
_STAND_IN = (0.62, 0.52, 0.44, 1)  # for a texture that is missing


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
        elif wanted:
            is_telling = max(material.diffuse_color[:3]) > 0.1 and not _is_unset(material)
            yield (
                material,
                {"diffuse_color": (*material.diffuse_color[:3], 1) if is_telling else _STAND_IN, "metallic": 0},
            )
        elif socket and not socket.is_linked and _is_unset(material):
            yield material, {"diffuse_color": (*socket.default_value[:3], material.diffuse_color[3])}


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
