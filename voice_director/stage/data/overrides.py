"""Keeps our custom properties on library overrides. Loading a file drops any that the linked original lacks."""

import bpy

from .. import MARK

_COPIES = "voice_director_on_overrides"


def copy_properties() -> None:
    """Before saving: to each scene, from its overridden objects."""
    for scene in (scene for scene in bpy.data.scenes if not scene.library):
        found = (
            {"object": thing.name, "properties": _ours(thing)} for thing in scene.objects if thing.override_library
        )
        if copies := [each for each in found if each["properties"]]:
            scene[_COPIES] = copies
        else:
            scene.pop(_COPIES, None)


def restore_properties() -> None:
    """After loading."""
    for scene in bpy.data.scenes:
        for copy in scene.get(_COPIES, ()):
            if (thing := bpy.data.objects.get((copy["object"], None))) and thing.override_library:
                for key, value in copy["properties"].items():
                    thing[key] = value


def _ours(thing: bpy.types.Object) -> dict[str, object]:
    return {key: value for key, value in thing.items() if key.startswith(MARK)}
