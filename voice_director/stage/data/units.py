"""Plans are in metres, and a scene is in whatever its Unit Scale says."""

import bpy

from .. import HOME

_FOLLOWED = "voice_director_follows_units"


def units_in(scene: bpy.types.Scene) -> float:
    """Blender units to the metre. A scene that was first directed with one to the metre stays so."""
    settings = scene.unit_settings
    if settings.system == "NONE" or settings.scale_length == 1:
        return 1.0
    if _FOLLOWED not in scene and any(HOME in thing for thing in scene.objects):
        return 1.0
    return 1 / float(f"{settings.scale_length:.6g}")


def units_of(thing: bpy.types.Object) -> float:
    scenes = (bpy.context.scene, *bpy.data.scenes)
    if all(scene.unit_settings.scale_length == 1 for scene in scenes):
        return 1.0
    return next((units_in(scene) for scene in scenes if scene.objects.get(thing.name) == thing), 1.0)


def follow_units(scene: bpy.types.Scene) -> None:
    """Before anybody is staged."""
    if _FOLLOWED not in scene and not any(HOME in thing for thing in scene.objects):
        scene[_FOLLOWED] = True
