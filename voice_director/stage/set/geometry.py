"""The set's faces, as Blender evaluates them. A mesh is read once, and again only when it has changed."""

import zlib
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import bpy
import numpy as np

from ..data.playhead import playhead_kept
from .members import CARRIED, instanced, layers_of, scenes_of

_DENSE = 20_000  # triangles, above which a mesh is thinned
_FINEST = 0.015  # metres: the detail that thinning keeps


@dataclass(eq=False)
class Mesh:
    points: np.ndarray  # (points, 3)
    corners: np.ndarray  # (triangles, 3)
    _thinned: dict[int, "Mesh"] = field(default_factory=dict)

    def thinned(self, scale: float, coarser: float = 1) -> "Mesh":
        """For where it is `scale` metres to the unit. Points that share a cube become their mean."""
        if len(self.corners) < _DENSE and coarser == 1:
            return self
        if (power := round(2 * np.log2(coarser * _FINEST / max(scale, 1e-9)))) not in self._thinned:
            cells = np.floor((self.points - self.points.min(axis=0)) / 2 ** (power / 2)).astype(np.int64)
            cubes = np.unique(cells @ (1, 1 << 21, 1 << 42), return_inverse=True)[1]
            points = np.column_stack([np.bincount(cubes, axis) for axis in self.points.T]) / np.bincount(cubes)[:, None]
            a, b, c = cubes[self.corners].T
            kept = np.column_stack([a, b, c])[(a != b) & (b != c) & (c != a)]
            self._thinned[power] = Mesh(points, kept) if 0 < len(kept) < 0.8 * len(self.corners) else self
        return self._thinned[power]

    @cached_property
    def size(self) -> np.ndarray:
        return np.ptp(self.points, axis=0)

    @cached_property
    def is_wispy(self) -> bool:
        """As a tuft of grass is: it takes up room, and has next to no inside."""
        a, b, c = (self.points - self.points.mean(axis=0))[self.corners].swapaxes(0, 1)
        return bool(abs((np.cross(a, b) * c).sum()) / 6 < 0.03 * self.size.prod())

    def placed(self, matrices: np.ndarray) -> np.ndarray:
        """(triangles, 3, 3) for all of (copies, 4, 4). A mirrored copy still faces outward."""
        points = self.points @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]
        triangles, mirrored = points[:, self.corners], np.linalg.det(matrices[:, :3, :3]) < 0
        triangles[mirrored] = triangles[mirrored, :, ::-1]
        return triangles.reshape(-1, 3, 3)


class Meshes:
    """Those of one reading. Any that the last reading had too is the same object."""

    def __init__(self, earlier: "Meshes | None" = None) -> None:
        self._by_content: dict[Hashable, Mesh] = {}
        self._earlier = earlier._by_content if earlier else {}
        self._by_address: dict[int, Mesh | None] = {}

    def of(self, shown: bpy.types.Object) -> Mesh | None:
        """Of an evaluated object. None if it has no faces."""
        if (address := shown.data.as_pointer()) not in self._by_address:
            self._by_address[address] = self._read(shown.to_mesh())
            shown.to_mesh_clear()
        return self._by_address[address]

    def _read(self, data: bpy.types.Mesh | None) -> Mesh | None:
        if data is None or not len(data.polygons):
            return None
        points, loops = np.empty(len(data.vertices) * 3, np.float32), np.empty(len(data.loops), np.int32)
        data.attributes["position"].data.foreach_get("vector", points)
        data.attributes[".corner_vert"].data.foreach_get("value", loops)
        key = len(points), len(data.polygons), zlib.crc32(points.data), zlib.crc32(loops.data)
        if (mesh := self._by_content.get(key) or self._earlier.get(key)) is None:
            data.loop_triangles.foreach_get("vertices", corners := np.empty(len(data.loop_triangles) * 3, np.int32))
            mesh = Mesh(np.nan_to_num(points, posinf=0, neginf=0).reshape(-1, 3).astype(float), corners.reshape(-1, 3))
        self._by_content[key] = mesh
        return mesh


@contextmanager
def as_rendered(scene: bpy.types.Scene, pieces: Sequence[bpy.types.Object], frame: int | None) -> Iterator[None]:
    """Blender evaluates only what the viewport shows, so for a while that is made the same as a render of `frame`."""
    with ExitStack() as undoing:

        def change(owner: object, setting: str, value: object) -> None:
            if (was := getattr(owner, setting)) != value:
                undoing.callback(setattr, owner, setting, was)
                setattr(owner, setting, value)

        def show(collection: bpy.types.LayerCollection) -> None:
            if any(thing in wanted for thing in collection.collection.all_objects):
                change(collection, "hide_viewport", False)
                change(collection.collection, "hide_viewport", False)
                for child in collection.children:
                    show(child)

        if frame is not None and (frame, 0) != (scene.frame_current, scene.frame_subframe):
            undoing.enter_context(playhead_kept(scene))
            scene.frame_set(frame)
        wanted = set(pieces)
        change(scene, "background_set", [*scenes_of(scene), None][1])
        for layer in layers_of(scene):
            for child in layer.layer_collection.children:
                show(child)
            for thing in wanted.intersection(layer.objects):
                if thing.hide_get(view_layer=layer):
                    undoing.callback(thing.hide_set, True, view_layer=layer)
                    thing.hide_set(False, view_layer=layer)
        for thing in pieces:
            change(thing, "hide_viewport", False)
            if whole := instanced(thing):
                change(thing, "instance_collection", whole)
            if carried := thing.constraints.get(CARRIED):
                change(carried, "mute", True)
            for modifier in thing.modifiers:
                # Smoothing and hair change nothing that matters, and are off in the viewport for being slow.
                if modifier.type not in ("SUBSURF", "MULTIRES", "PARTICLE_SYSTEM") and not (
                    modifier.show_viewport and thing.hide_render
                ):
                    change(modifier, "show_viewport", modifier.show_render)
        yield
