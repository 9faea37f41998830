"""Which of a scene's own armatures can be directed, in what order they are cast, and why the others cannot."""

import bpy

from ...base.errors import DirectorError
from ..data.making import is_the_takes
from .bone_mapping import bones_of, family_of, proposed
from .rig import Rig


def actors_in(scene: bpy.types.Scene) -> tuple[list[Rig], dict[str, str]]:
    """Those with a mesh come before bare skeletons, and otherwise they go by name."""
    dressed = {
        owner
        for thing in scene.objects
        if thing.type == "MESH" and not thing.hide_render
        for owner in (thing.find_armature(), thing.parent)
    }
    armatures = [thing for thing in scene.objects if thing.type == "ARMATURE" and not is_the_takes(thing)]
    generated = any(_rigify_hips(thing).startswith("ORG-") for thing in armatures)
    rigs, unfit = [], {}
    for thing in sorted(armatures, key=lambda thing: (thing not in dressed, thing.name.casefold(), thing.name)):
        if generated and thing not in dressed and _rigify_hips(thing) == "spine":
            unfit[thing.name] = "it is a metarig; direct the rig that was generated from it"
        elif not thing.library and (rig := Rig.of(thing)):
            rigs.append(rig)
        else:
            unfit[thing.name] = why_unfit(thing) or ""
    return rigs, unfit


def _rigify_hips(armature: bpy.types.Object) -> str:
    return proposed(armature).get("Hips", "") if family_of(armature) == "Rigify" else ""


def why_unfit(armature: bpy.types.Object) -> str | None:
    try:
        bones_of(armature)
    except DirectorError as error:
        return error.cause
    if armature.library:
        return "it is linked; make a library override of it"
    return None if Rig.of(armature) else "at rest it does not stand upright, or its scale is negative"
