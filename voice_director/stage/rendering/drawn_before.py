"""Pictures that have been drawn already, known by all that is in them, so that after a note only changes are drawn."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...base import files
from ...base.errors import DirectorError
from ..data.evaluating import evaluated

MOST_BYTES = 500_000_000
_UNDRAWN = ("EMPTY", "CAMERA", "LIGHT", "ARMATURE", "SPEAKER", "LIGHT_PROBE", "LATTICE")
_AS_MESHES = ("CURVE", "SURFACE", "FONT", "META")  # Each is among the instances a second time, as a mesh.
_VALUES = {
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, bool),
}
_IN_PASSING = ("name", "filepath", "session_uid", "users", "tag", "select", "is_active", "execution_time")


class DrawnBefore:
    """For Workbench, which shows nothing but shapes, colours and images. It is asked while its settings are on."""

    def __init__(self) -> None:
        self._folder = files.downloads_folder() / "drawings"
        self._still: dict[object, bytes] = {}

    def file_for(self, scene: bpy.types.Scene) -> Path | None:
        """Of the scene's present frame. None if something in it could change unnoticed."""
        digest = hashlib.sha256()
        for part in self._all_in_the_picture(scene):
            if part is None:
                return None
            digest.update(part)
        return self._folder / f"{digest.hexdigest()[:32]}.png"

    def fetch(self, kept: Path, path: Path) -> bool:
        with suppress(OSError):
            shutil.copyfile(kept, path)
            os.utime(kept)
            return True
        return False

    def keep(self, kept: Path, path: Path) -> None:
        """A full disk costs only time."""
        with suppress(OSError, DirectorError), files.written_whole(kept) as draft:
            shutil.copyfile(path, draft)

    def prune(self) -> None:
        with suppress(OSError):
            held = 0
            for state, path in sorted(
                ((e.stat(), e) for e in self._folder.glob("*.png")), key=lambda e: -e[0].st_mtime
            ):
                if (held := held + state.st_size) > MOST_BYTES:
                    path.unlink()

    def _all_in_the_picture(self, scene: bpy.types.Scene) -> Iterator[bytes | None]:
        graph, render = evaluated(scene), scene.render
        camera = scene.camera.evaluated_get(graph)
        looks = (
            scene.display,
            scene.display.shading,
            scene.view_settings,
            scene.display_settings,
            render.image_settings,
        )
        yield repr(
            (bpy.app.version, render.resolution_x, render.resolution_y, scene.world and scene.world.color[:])
        ).encode()
        yield from (*map(_settings, (*looks, camera.data, camera.data.dof)), _numbers(camera.matrix_world))
        paints, seen = set[bpy.types.Material](), set[bpy.types.Object]()
        for instance in graph.object_instances:
            thing, own = instance.object, instance.object.original
            seen.add(own)
            if thing.type in (*_UNDRAWN, *_AS_MESHES) or (own.hide_render and not instance.is_instance):
                continue
            if thing.type != "MESH" or any(each.show_viewport != each.show_render for each in own.modifiers):
                yield None
            yield _numbers(instance.matrix_world) + _numbers([*thing.color, own.display.show_shadows])
            yield from map(_settings, own.modifiers)
            is_changing = own.type != "MESH" or own.modifiers or own.data.shape_keys or instance.is_instance
            mesh, key = thing.data, (own.session_uid, thing.data.name, len(thing.data.vertices))
            yield self._still.get(key) or self._still.setdefault(key, _surface(mesh, with_places=not is_changing))
            if is_changing:
                mesh.vertices.foreach_get("co", places := np.empty(3 * len(mesh.vertices), np.float32))
                yield _numbers(places)
            worn = [slot.material.original for slot in thing.material_slots if slot.material]
            paints.update(worn)
            yield repr([each.name for each in worn]).encode()
        for paint in sorted(paints, key=lambda each: each.name):
            yield from _painted(paint)
        # What is hidden only in the viewport is rendered, but is not worked out here.
        if any(
            not (each.hide_render or each in seen or each.type in _UNDRAWN) for each in scene.view_layers[0].objects
        ):
            yield None
        yield repr([each.name for each in (*bpy.data.objects, *bpy.data.collections) if each.hide_render]).encode()


def _numbers(values: Any) -> bytes:
    return (np.round(np.asarray(values, np.float32), 4) + 0.0).tobytes()


def _settings(owner: Any) -> bytes:
    plain = (each for each in owner.bl_rna.properties if each.type in ("BOOLEAN", "INT", "FLOAT", "ENUM"))
    named = (each for each in plain if not each.is_readonly and each.identifier not in _IN_PASSING)
    values = ((getattr(owner, each.identifier), getattr(each, "is_array", False)) for each in named)
    return repr(
        [np.round(value, 4).tolist() if is_array else value for value, is_array in values if not isinstance(value, set)]
    ).encode()


def _surface(mesh: bpy.types.Mesh, with_places: bool) -> bytes:
    digest = hashlib.sha256(str(mesh.color_attributes.active_color_name).encode())
    for each in sorted(mesh.attributes, key=lambda each: each.name):
        if (
            each.data_type in _VALUES
            and not each.name.startswith(".select")
            and (with_places or each.name != "position")
        ):
            name, width, kind = _VALUES[each.data_type]
            each.data.foreach_get(name, values := np.empty(width * len(each.data), kind))
            digest.update(values.tobytes())
    return digest.digest()


def _painted(paint: bpy.types.Material) -> Iterator[bytes | None]:
    yield _numbers([*paint.diffuse_color, paint.metallic, paint.roughness, paint.use_backface_culling])
    for image in (
        (each.image for each in paint.node_tree.nodes if getattr(each, "image", None)) if paint.node_tree else ()
    ):
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        if image.is_dirty or image.source not in ("FILE", "GENERATED"):
            yield None
        yield _settings(image)
        if image.packed_file:
            yield f"{image.name} {image.packed_file.size}".encode()
        elif path.is_file():
            yield f"{path} {path.stat().st_mtime_ns}".encode()
