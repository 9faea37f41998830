"""Passes a direction to its use case, however it was given."""

import bpy

from ...direction.acts import (
    Amend,
    Called,
    Cast,
    Control,
    Direction,
    Retime,
    Revise,
    TakeNumber,
)
from .. import viewports
from ..output.baking import bake_scene
from ..output.rendering import renderer
from ..state import companions
from ..state.status import status
from ..take.background_undo import background_undo
from ..take.playback import playback
from . import performing
from .hand_edits import replant
from .recasting import recast
from .switching_takes import go_to_take, reset

_WHILE_RENDERING = ("cut", "replay", "save file", "open file", "render board", "render animatic", "cancel render")


def give(scene: bpy.types.Scene, direction: Direction) -> None:
    """One direction with no time of its own: it gets one from the mode."""
    act = direction.act
    if status().is_showing and not isinstance(act, Called):
        return
    if not (isinstance(act, Control) and act.command in _WHILE_RENDERING):
        renderer().require_idle()
    playback().settle(scene)
    if not isinstance(act, Called):
        background_undo().pay(scene)
    if isinstance(act, Called):
        companions.get().called(scene, direction)
    elif isinstance(act, TakeNumber):
        go_to_take(scene, act.number)
    elif isinstance(act, Cast):
        recast(scene, act)
    elif isinstance(act, Retime):
        performing.retime(scene, act)
    elif isinstance(act, Amend):
        performing.amend(scene, act)
    elif isinstance(act, Revise):
        performing.revise(scene, act)
    elif isinstance(act, Control):
        _COMMANDS[act.command](scene)
    else:
        performing.perform(scene, direction)
    playback().keep_range(scene)


def _save_file(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    if bpy.data.filepath:
        viewports.call(scene, bpy.ops.wm.save_mainfile, "EXEC_DEFAULT")
        status().tell("done", f"Saved {bpy.path.basename(bpy.data.filepath)}.")
    else:
        viewports.call(scene, bpy.ops.wm.save_as_mainfile, "INVOKE_DEFAULT")


def _open_file(scene: bpy.types.Scene) -> None:
    playback().cut(scene)
    viewports.call(scene, bpy.ops.wm.open_mainfile, "INVOKE_DEFAULT")


_COMMANDS = {
    "action": performing.action,
    "cut": lambda scene: playback().cut(scene),
    "undo": performing.undo,
    "box finished": lambda scene: None,  # The pointer stops drawing boxes at any phrase.
    "block it out": performing.block_it_out,
    "go live": performing.go_live,
    "start recording": performing.start_recording,
    "end recording": performing.end_recording,
    "replay": performing.replay,
    "back to one": performing.back_to_one,
    "open the scene": lambda scene: performing.perform(scene, Direction(Control("open the scene"))),
    "reset": reset,
    "replant": replant,
    "save file": _save_file,
    "open file": _open_file,
    "bake": bake_scene,
    "render board": lambda scene: renderer().render(scene, "board"),
    "render animatic": lambda scene: renderer().render(scene, "animatic"),
    "cancel render": lambda scene: (
        renderer().cancel() if status().rendering else status().tell("note", "Nothing is rendering.")
    ),
}
