"""Keeps the animation following the animator's edits, and drops whatever an undo or a file load has made stale."""

import sys

import bpy
from bpy.app.handlers import persistent

from ..base.errors import DirectorError
from ..stage.data import take_texts
from . import companions, journal, viewports
from .aside import asides
from .boards import cancel_render
from .listening import session
from .status import redraw, status

POLL_SECONDS = 0.4
_last_seen: dict[str, object] = {}


def catch_up(scene: bpy.types.Scene) -> None:
    """Plays the take again if its text, its marks or the set have changed. A mistake in them is reported once."""
    take_texts.part_copied_scenes()
    if (text := take_texts.current(scene)) is None:
        return
    from ..stage.edits.handles import fingerprint
    from .book import STAGED, book
    from .editing import follow_edits

    now = fingerprint(scene)
    if now == _last_seen.get("failed"):
        return
    try:
        # A file from the command line has no fingerprint yet, and is taken to be as it was made.
        if (staged := scene.get(STAGED, now)) != now:
            follow_edits(scene, text_changed=staged.split()[0] != now.split()[0])
            if _last_seen.pop("failed", None):
                status.messages.clear()
        else:
            book.production(scene)
            if STAGED not in scene:
                scene[STAGED] = now
    except DirectorError as error:
        _last_seen["failed"] = now
        journal.keep(scene, text)  # What was typed is worth keeping, mistake and all.
        status.messages.clear()
        status.tell("error", error)


def _poll() -> float:
    windows = bpy.context.window_manager.windows
    scene = windows[0].scene if windows else None
    if scene and (status.names_wanted or session.hearing):
        from .speakable import speakable

        speakable.refresh(scene)
    if scene is None or take_texts.current(scene) is None:
        if status.plan:
            _forget()
        return POLL_SECONDS
    # Counted, not looked at: those of an add-on that was just disabled linger as dead references.
    busy = sum(len(window.modal_operators) for window in windows) > len(session.timers)
    if not busy and not windows[0].screen.is_animation_playing and not bpy.app.is_job_running("RENDER"):
        from ..stage.edits.handles import fingerprint

        # Only once it has stayed the same for a moment, so as not to chase a slider or half a word.
        now, before = fingerprint(scene), _last_seen.get("fingerprint")
        _last_seen["fingerprint"] = now
        if now == before and bpy.context.mode != "EDIT_MESH":
            catch_up(scene)
    return POLL_SECONDS


@persistent
def _forget(*_: object) -> None:
    _last_seen.clear()
    if f"{__package__}.transport" in sys.modules:
        from .book import book
        from .transport import transport

        transport.abandon()
        book.forget()
    if f"{__package__}.prompter" in sys.modules:
        from . import voicing
        from .prompter import prompter

        voicing.cancel()
        prompter.pointing.cancel()
    redraw()


@persistent
def _before_undo(*_: object) -> None:
    _before_save()  # The cut gives what was staged while rolling the undo step that it needs.
    _before_redo()


@persistent
def _before_redo(*_: object) -> None:
    cancel_render("The render was cancelled by the undo or redo.")
    if status.plan:
        viewports.set_playing(bpy.context.scene, False)
    asides.leaving(bpy.context.scene)


@persistent
def _after_undo(*_: object) -> None:
    _forget()
    asides.undone(bpy.context.scene)


@persistent
def _after_redo(*_: object) -> None:
    _forget()
    asides.redone(bpy.context.scene)


@persistent
def _before_load(*_: object) -> None:
    cancel_render()
    _forget()
    asides.clear()
    companions.dismiss()
    if f"{__package__}.speakable" in sys.modules:
        from .speakable import speakable

        speakable.close()
    if f"{__package__}.voicing" in sys.modules:
        from . import voicing

        voicing.cancel(for_good=True)
    status.heard, status.grammar, status.names_wanted = None, None, False
    status.rendered = ""
    status.messages.clear()


@persistent
def _before_save(*_: object) -> None:
    if status.plan:
        from .transport import transport

        transport.stop()


_HANDLERS = {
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
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)
