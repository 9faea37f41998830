"""Between the scene's frames and the open take's, which count from 0 and are not remapped."""

import bpy

from ...stage.data.timeline import keyed_at, played_at
from .status import status


def take_frame(scene: bpy.types.Scene, frame: int | None = None) -> int:
    """By default, at the playhead."""
    return keyed_at(scene, scene.frame_current if frame is None else frame) - status().first_frame


def scene_frame(scene: bpy.types.Scene, frame: int) -> int:
    return played_at(scene, status().first_frame + frame)
