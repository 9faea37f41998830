"""Plans are in metres, and a scene is in whatever its Unit Scale says."""

import bpy

from .. import HOME, MARK

_FOLLOWED = "voice_director_units"  # to the metre, when the scene was last staged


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
    """Before anybody is staged. If the Unit Scale has changed, what we made keeps its size in metres."""
    if _FOLLOWED not in scene and any(HOME in thing for thing in scene.objects):
        return
    if (was := scene.get(_FOLLOWED, units := units_in(scene))) != units:
        for thing in scene.objects:
            if MARK in thing and not thing.parent and thing.type != "CAMERA":
                thing.location, thing.scale = thing.location * units / was, thing.scale * units / was
        scene.view_layers[0].update()
    if scene.get(_FOLLOWED) != units:
        scene[_FOLLOWED] = units
