"""Blender's handlers and our timer: tells the session of edits, undo, saves and file loads."""

import bpy
from bpy.app.handlers import persistent

from ..app import viewports
from ..app.camera_view import keep_clear
from ..app.input.microphone import listening
from ..app.state.scene_flags import mode
from ..app.state.session import session
from ..app.state.status import redraw, status
from ..app.take.background_undo import background_undo
from ..stage import MARK
from ..stage.data import take_texts

POLL_SECONDS = 0.4


def _poll() -> float:
    windows = bpy.context.window_manager.windows
    scene = windows[0].scene if windows else None
    if scene and (status().names_wanted or listening().hearing):
        from ..app.input.spoken_grammar import spoken_grammar

        spoken_grammar().refresh(scene)
    busy = viewports.is_tool_in_use()
    for window in () if busy else windows:
        keep_clear(window.screen, window.view_layer.objects.active, take_texts.current(window.scene) is not None)
    if not busy and status().dragged_route is not None:
        status().dragged_route = None
    if scene and not busy and (status().shows_set or status().set_shapes or mode(scene) == "Block"):
        from ..app.directing.set_view import set_view

        set_view().refresh(scene)
    if scene is None or take_texts.current(scene) is None:
        if status().plan:
            _forget()
        return POLL_SECONDS
    if not busy and not windows[0].screen.is_animation_playing and not bpy.app.is_job_running("RENDER"):
        from ..app.take.follow_edits import catch_up_once_still

        catch_up_once_still(scene)
    return POLL_SECONDS


@persistent
def _after_change(scene: bpy.types.Scene, *_: object) -> None:
    active = bpy.context.view_layer.objects.active if status().plan else None
    if active and active.get(MARK) == "mark" and viewports.is_tool_in_use():
        from ..app.directing.dragging import follow_drag

        follow_drag(scene)


@persistent
def _forget(*_: object) -> None:
    session().drop_stale()
    redraw()


@persistent
def _before_undo(*_: object) -> None:
    _before_save()  # The cut gives what was staged while rolling the undo step that it needs.
    _before_redo()


@persistent
def _before_redo(*_: object) -> None:
    if status().rendering:
        from ..app.output.rendering import renderer

        renderer().cancel("The render was cancelled by the undo or redo.")
    if status().plan:
        viewports.set_playing(bpy.context.scene, False)
    background_undo().leaving(bpy.context.scene)


@persistent
def _after_undo(*_: object) -> None:
    _forget()
    background_undo().undone(bpy.context.scene)


@persistent
def _after_redo(*_: object) -> None:
    _forget()
    background_undo().redone(bpy.context.scene)


@persistent
def _before_load(*_: object) -> None:
    session().leave_file()
    redraw()


@persistent
def _before_save(*_: object) -> None:
    if status().plan:
        from ..app.take.playback import playback
        from ..stage.keying.fix_layer import tend_fixes

        playback().stop()
        tend_fixes(bpy.context.scene)


_HANDLERS = {
    "depsgraph_update_post": _after_change,
    "undo_pre": _before_undo,
    "redo_pre": _before_redo,
    "undo_post": _after_undo,
    "redo_post": _after_redo,
    "load_pre": _before_load,
    "save_pre": _before_save,
}


def register() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)
    bpy.app.timers.register(_poll, first_interval=POLL_SECONDS, persistent=True)


def unregister() -> None:
    _before_save()
    _before_load()
    for screen in getattr(bpy.data, "screens", ()):
        keep_clear(screen, None, is_directed=False)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)
