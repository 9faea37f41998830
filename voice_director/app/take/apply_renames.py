"""Brings takes into line with a scene whose actors or things were renamed, copied or deleted."""

from contextlib import suppress

import bpy

from ...base.errors import DirectorError
from ...direction.take import read_header, with_casting
from ...language.grammar.grammar import load_grammar
from ...language.renaming import renamed_script
from ...planning.casting import numbered_roles
from ...stage.data import take_texts
from ...stage.edits.identity import accept_renames, free_copies, sweep_leftovers
from ...stage.set.scene_names import names_in
from ..state import preferences


def mend(scene: bpy.types.Scene) -> list[str]:
    """Returns notes for the animator."""
    notes, renamed = free_copies(scene), accept_renames(scene)
    sweep_leftovers(scene)
    current = take_texts.current(scene)
    elsewhere = {take_texts.current(other) for other in bpy.data.scenes} - {current}
    in_other_scenes = {name for other in bpy.data.scenes if other != scene for name in other.objects.keys()}  # noqa: SIM118
    for text in take_texts.all_takes():
        if text not in elsewhere:
            with suppress(DirectorError):  # A mistake in it is reported when it is played.
                said = _mend_take(scene, text, renamed, set() if text == current else in_other_scenes)
                notes += said if text == current else []
    return notes


def _mend_take(
    scene: bpy.types.Scene, text: bpy.types.Text, renamed: dict[str, bpy.types.Object], others: set[str]
) -> list[str]:
    """The names in `others` still stand for something in another scene, whose take this may be."""
    script, roles = text.as_string(), numbered_roles()
    casting = dict(read_header(script.splitlines(), text.name).casting)
    new = {old: thing.name for old, thing in renamed.items() if old not in others}
    gone = {
        player: role
        for role, player in casting.items()
        if player != role and player not in new and player not in others and player not in scene.objects
    }
    if not (new or gone):
        return []
    actors = [old for old in new if renamed[old].type == "ARMATURE"]
    names = names_in(scene, preferences.library().taught)
    things = [*(old for old in new if old not in actors), *names.things]
    grammar = load_grammar([*actors, *gone, *names.actors], names.clips, things=things)
    # A role keeps its name whoever plays it.
    script = renamed_script(script, grammar, {old: name for old, name in (new | gone).items() if old not in roles})
    casting = {old: old for old in actors if old in roles and old not in casting.values()} | casting
    players = [(role, new.get(player, player)) for role, player in casting.items() if player not in gone]
    text.from_string(with_casting(script, players))
    return [f'{player} is gone. "Cast … as {role.lower()}" gives the part to another.' for player, role in gone.items()]
