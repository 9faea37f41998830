"""Giving a role to another armature, and replaying the take after a change to an armature's mapping."""

from dataclasses import replace

import bpy

from ...base.errors import DirectorError
from ...direction.acts import Cast, Direction
from ...direction.take import Take, casting_of, standing, with_casting
from ...language.script import parse_script, write_script
from ...planning.casting import Casting
from ...stage.data import take_texts
from ...stage.faces import controls
from ...stage.rigs.rig import Rig
from ...stage.set.survey import survey
from .. import viewports
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback
from .scene_recorder import ready_for_takes


def recast(scene: bpy.types.Scene, cast: Cast) -> None:
    """Works on the take's text, so it also mends a take whose player can no longer be directed."""
    playback().cut(scene)
    text, scenery, grammar = take_texts.current(scene), survey(scene), open_take().grammar(scene)
    if cast.actor not in (*scenery.roles, *scenery.unfit, cast.role):
        raise DirectorError(f"{cast.actor} is a role; cast one of the scene's own armatures")
    script = text.as_string() if text else ""
    take = parse_script(script, grammar, text.name if text else None, stored=True)
    fit = [(role, actor) for role, actor in casting_of(take) if actor not in scenery.unfit]
    casting = casting_of(Take((Direction(cast),), casting=tuple(Casting.of(scenery, fit).players.items())))
    if any(isinstance(each.act, Cast) for each in take.directions):  # They would have the last word.
        script = write_script(replace(take, directions=tuple(standing(take.directions))), grammar)
    open_take().rewrite(scene, with_casting(script, Casting.of(scenery, casting).players.items()), text)
    status().tell("done", f"{cast.actor if cast.actor in scenery.roles else 'A mannequin'} plays {cast.role}.")
    if text is None:
        ready_for_takes(scene)
    viewports.push_undo(scene, f"Cast {cast.actor}"[:60])


def remap_face(scene: bpy.types.Scene, armature: bpy.types.Object, control: str, name: str) -> None:
    if control not in controls.control_names():
        raise DirectorError(f'a face has no "{control}"; it has {"; ".join(controls.control_names())}')
    if (rig := Rig.of(armature)) is None:
        raise DirectorError(f"{armature.name} cannot be directed, so map its bones first")
    if name and name not in controls.choices(rig, control):
        raise DirectorError(
            f'{armature.name} has no shape key or bone of the head "{name}" that could be its {control}'
        )
    controls.correct(armature, control, name)
    replay_remapped(scene)


def replay_remapped(scene: bpy.types.Scene) -> None:
    """A mapping that is only half corrected leaves the animation as it is."""
    playback().cut(scene)
    if text := take_texts.current(scene):
        try:
            open_take().rewrite(scene, text.as_string(), text)
        except DirectorError as error:
            status().tell("note", error)
    else:
        open_take().drop_stale()
