"""The animator's edits to the animation: replanting the feet on a reshaped path, and discarding edits."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...base.errors import DirectorError
from ...direction.revising.changes import joined_to
from ...plan.sheets import places_of
from ...planning.waypoints import through_marks
from ...stage.data import take_texts
from ...stage.edits.discarding import discard_edits
from ...stage.edits.replanting import ask_to_replant, path_as_planned, shift_of
from ...stage.set.scene_names import name_of
from .. import viewports
from ..output.rendering import renderer
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback


def replant(scene: bpy.types.Scene) -> None:
    _prepare(scene)
    if not (names := ask_to_replant(scene)):
        raise DirectorError("no root path has been reshaped; edit its keys, or move the actor on a frame, first")
    if marked := _as_marks(scene, names):
        status().tell("done", f"The path of {' and '.join(marked)} now goes by marks, which you can drag.")
    _stage_again(scene, "Replant Feet")
    if others := [each for each in names if each not in marked]:
        status().tell("done", f"Replanted the feet of {' and '.join(others)}.")


def _as_marks(scene: bpy.types.Scene, names: Sequence[str]) -> list[str]:
    """Those whose path could be put into the take."""
    production, plan = open_take().production(scene), status().plan
    assert plan
    directions, first, changes, done = production.take.directions, status().first_frame, dict[int, Any](), []
    places = places_of(directions)
    for actor in (scene.objects[each] for each in names):
        own = [(each, directions[places[each.serial - 1]]) for each in plan.beats if each.actor == name_of(actor)]
        is_shared = {each.serial for each in plan.beats if each.actor != name_of(actor)}
        shift = shift_of(actor, first, first + plan.last_frame)
        found = through_marks(plan.actors[name_of(actor)], own, shift, production.planner.ground)
        if found and is_shared.isdisjoint(found):
            for serial, (first_leg, *others) in found.items():  # What goes with the walk still begins with it.
                place, last = places[serial - 1], joined_to(directions, places[serial - 1])
                changes |= {place: [first_leg], last: [directions[last] if last > place else first_leg, *others]}
            done.append(actor)
    if changes:
        with path_as_planned(done):
            open_take().forget()
            open_take().edit(scene, changes)
    return [each.name for each in done]


def discard(scene: bpy.types.Scene) -> None:
    _prepare(scene)
    count = discard_edits(scene)
    _stage_again(scene, "Discard Edits")
    status().tell("done", "The animation is as directed." + ' Your versions are named "Kept: …".' * bool(count))


def _prepare(scene: bpy.types.Scene) -> None:
    """Fails, if the take has a mistake in it, before anything is changed."""
    if take_texts.current(scene) is None:
        raise DirectorError("there is no take yet")
    renderer().require_idle()
    if viewports.is_playing(scene):
        playback().cut(scene)
    open_take().production(scene)


def _stage_again(scene: bpy.types.Scene, message: str) -> None:
    if text := take_texts.current(scene):
        open_take().rewrite(scene, text.as_string(), text)
    scene.frame_set(scene.frame_current)
    viewports.push_undo(scene, message)
