"""Looking at other frames without costing the animator a change that is not keyed yet."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from . import compat

_TRANSFORM = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_ANIMATED = ("objects", "shape_keys", "cameras", "lights", "materials", "worlds", "armatures", "node_groups")


@contextmanager
def playhead_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """Puts back the frame, the active camera, and every value that a change of frame takes from the keys."""
    frame, subframe, camera = scene.frame_current, scene.frame_subframe, scene.camera
    held = [(owner, name, _value(owner, name)) for owner, name in _keyable()]
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        scene.camera = camera
        for owner, name, value in held:
            if _value(owner, name) != value:
                if name.startswith("["):
                    owner[bpy.utils.unescape_identifier(name[2:-2])] = value
                else:
                    setattr(owner, name, value)


def _keyable() -> Iterator[tuple[Any, str]]:
    blocks = [block for kind in _ANIMATED for block in getattr(bpy.data, kind)]
    blocks += filter(None, [getattr(block, "node_tree", None) for block in blocks])
    for block in blocks:
        if block.library or not (animation := block.animation_data):
            continue
        # Taken whole, since reading the curves of every strip would be slow.
        if isinstance(block, bpy.types.Object):
            posed = [block, *(block.pose.bones if block.pose else ())]
            yield from ((each, name) for each in posed for name in _TRANSFORM)
        elif isinstance(block, bpy.types.Key):
            yield from ((shape, "value") for shape in block.key_blocks)
        for path in {curve.data_path for curve in compat.curves_played(animation)} if animation.action else ():
            cut = path.rfind('["') if path.endswith('"]') else path.rfind(".") + 1
            with suppress(ValueError):  # The curve of something that is gone.
                block.path_resolve(path)
                yield block.path_resolve(path[:cut].removesuffix(".")) if cut else block, path[cut:]


def _value(owner: Any, name: str) -> Any:
    value = owner.path_resolve(name)
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value
