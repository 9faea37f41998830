"""The scene's names and their spoken aliases, found without reading any geometry."""

from collections.abc import Iterable

import bpy

from ...base.errors import DirectorError
from ...direction.take import read_header
from ...language.dialect import Names
from .. import ALIAS, MARK
from ..data import take_texts
from ..data.making import STANDS_FOR, is_the_takes, objects_in
from ..rigs.bone_mapping import corrections
from ..rigs.rig import Rig
from .members import parts_of, set_pieces


def names_in(scene: bpy.types.Scene, clips: Iterable[str] = ()) -> Names:
    named = _named(scene)
    actors = [thing for thing in named if thing.type == "ARMATURE"]
    others = [thing for thing in named if thing.type != "ARMATURE"]
    theirs = {thing.name: thing for thing in others if not is_the_takes(thing)}
    aliases = {name_of(thing): alias for thing in named if (alias := str(thing.get(ALIAS, "")).strip())}
    return Names(
        actors=tuple(sorted(thing.name for thing in actors if not is_the_takes(thing)) + _parts_in(scene)),
        things=tuple(sorted([*theirs, *(part for name, each in theirs.items() for part, _ in parts_of(each, name))])),
        placed=tuple(sorted(name_of(thing) for thing in others if is_the_takes(thing))),
        aliases=tuple(sorted(aliases.items())),
        clips=tuple(sorted(clips)),
    )


def _parts_in(scene: bpy.types.Scene) -> list[str]:
    """Of a screenplay, which its take's header lists."""
    text = take_texts.current(scene)
    try:
        lines = [line for line in text.as_string().splitlines() if line.startswith("#! part:")] if text else []
        return [each.name for each in read_header(lines, None).parts]
    except DirectorError:  # Playing the take says so.
        return []


def name_of(thing: bpy.types.Object) -> str:
    return str(thing[STANDS_FOR]) if is_the_takes(thing) else thing.name


def owner_of(scene: bpy.types.Scene, thing: bpy.types.Object) -> bpy.types.Object:
    """What a direction means by this object: the actor or the prop that it is part of, or else itself."""
    if armature := thing.find_armature() or (thing.parent_bone and thing.parent):
        return armature
    props = objects_in(scene, "Props")
    while thing in props and thing.parent in props:
        thing = thing.parent
    return thing


def outline(scene: bpy.types.Scene) -> list[object]:
    """Changes whenever the names may have. Cheap enough to poll."""
    props = set(objects_in(scene, "Props"))
    return [
        (o.name, str(o.get(ALIAS)), o.hide_render, o.parent and o.parent.name, o in props, _bones(o))
        for o in scene.objects
        if o.type not in ("CAMERA", "LIGHT") and o.get(MARK) != "mark"
    ]


def _bones(thing: bpy.types.Object) -> list[str]:
    return [*thing.data.bones.keys(), *corrections(thing).values()] if thing.type == "ARMATURE" else []


def _named(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """What hangs under a prop is part of it."""
    props = objects_in(scene, "Props")
    things = dict.fromkeys([*set_pieces(scene), *filter(is_the_takes, props)])
    return [*filter(Rig.of, scene.objects), *(each for each in things if each not in props or each.parent not in props)]
