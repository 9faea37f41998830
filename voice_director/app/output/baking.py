"""Baking the take to plain actions, and releasing the scene."""

import bpy

from ...stage.baking.bake import bake
from ...stage.baking.release import release
from .. import viewports
from ..state.status import status
from ..take.follow_edits import catch_up
from ..take.open_take import open_take
from ..take.playback import playback
from .rendering import renderer


def bake_scene(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    viewports.set_playing(scene, False)
    with viewports.showing_progress(scene, "Baking") as tell:
        outcomes = bake(scene, scene.voice_director_tolerance / 100, tell)
    for outcome in sorted(outcomes, key=lambda each: each.error):
        status().tell("note" if outcome.error > outcome.tolerance else "done", str(outcome))
    viewports.push_undo(scene, "Bake")


def release_scene(scene: bpy.types.Scene) -> None:
    renderer().require_idle()
    catch_up(scene)
    playback().cut(scene)
    release(scene)
    playback().abandon()
    open_take().drop_stale()
    status().tell("done", "The scene is released, and all in it is yours.")
    viewports.push_undo(scene, "Release")
