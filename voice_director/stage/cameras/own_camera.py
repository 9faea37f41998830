"""The camera that the animator set up, which films until a shot is directed."""

from math import dist

import bpy

from .. import MARK
from .markers import our_cuts

_OWN = "voice_director_own_camera"


def notice_own_camera(scene: bpy.types.Scene) -> bool:
    """Remembers the active camera if the animator chose it. Returns whether that is news."""
    camera = scene.camera
    if not camera or MARK in camera or camera == scene.get(_OWN) or _is_untouched(camera):
        return False
    if any(marker.camera == camera for marker in scene.timeline_markers) and our_cuts(scene):
        return False  # It is active only because the playhead has passed its marker.
    scene[_OWN] = camera
    return True


def own_camera(scene: bpy.types.Scene) -> bpy.types.Object | None:
    camera = scene.get(_OWN)
    return camera if camera and scene.objects.get(camera.name) == camera else None


def _is_untouched(camera: bpy.types.Object) -> bool:
    """Whether it is the one in Blender's factory scene."""
    return (
        camera.type == "CAMERA"
        and dist((*camera.location, *camera.rotation_euler), (7.3589, -6.9258, 4.9583, 1.1093, 0, 0.8149)) < 0.001
        and (camera.data.type, camera.data.lens) == ("PERSP", 50)
        and not (camera.parent or camera.constraints or camera.animation_data or camera.data.animation_data)
    )
