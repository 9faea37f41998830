"""The animator's edits to the animation: replanting the feet on a reshaped path, and discarding edits."""

import bpy

from ...base.errors import DirectorError
from ...stage.data import take_texts
from ...stage.edits.discarding import discard_edits
from ...stage.edits.replanting import ask_to_replant
from .. import viewports
from ..output.rendering import renderer
from ..state.status import status
from ..take.open_take import open_take
from ..take.playback import playback


def replant(scene: bpy.types.Scene) -> None:
    _prepare(scene)
    if not (names := ask_to_replant(scene)):
        raise DirectorError("no root path has been reshaped; edit its keys, or move the actor on a frame, first")
    _stage_again(scene, "Replant Feet")
    status().tell("done", f"Replanted the feet of {' and '.join(names)}.")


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
