"""Whether we listen and follow the pointer. Both need events, and so a modal operator, which is started from here."""

from contextlib import suppress
from typing import TYPE_CHECKING

import bpy

from .. import viewports
from ..state.session import Part, part
from ..state.status import redraw

if TYPE_CHECKING:
    from .hearing import Hearing


class Listening(Part):
    """Outside the operators, because Blender drops those without a word when the add-on is disabled."""

    def __init__(self) -> None:
        self.hearing: Hearing | None = None
        self.has_listened = False
        self.timers: dict[object, bpy.types.Timer] = {}
        self.pointed_windows: set[int] = set()

    def stop_listening(self) -> None:
        if self.hearing:
            self.hearing.stop()
            self.has_listened = True
        self.hearing = None
        redraw()

    def drop_timer(self, owner: object) -> None:
        if timer := self.timers.pop(owner, None):
            bpy.context.window_manager.event_timer_remove(timer)

    def close(self) -> None:
        if self.hearing:
            self.stop_listening()
        if self.has_listened:  # A thread that was told to stop a moment ago may still be loading or decoding.
            from ...speech.listener import join_stopped

            join_stopped()
        for owner in list(self.timers):
            self.drop_timer(owner)


listening = part(Listening)


def record_line(replacing: int | None = None) -> None:
    if listening().hearing is None:
        bpy.ops.voice_director.listen("INVOKE_DEFAULT")
    if hearing := listening().hearing:
        hearing.record_line(replacing)


def answer(scene: bpy.types.Scene, yes: bool) -> None:
    if hearing := listening().hearing:
        hearing.answer(scene, yes)


def set_asleep(asleep: bool) -> None:
    """Waking turns the microphone on, if it is off."""
    if hearing := listening().hearing:
        hearing.set_asleep(asleep)
    elif not asleep and not bpy.app.background:
        bpy.ops.voice_director.listen("INVOKE_DEFAULT")


def wake(scene: bpy.types.Scene) -> None:
    """From a timer. If there is no microphone, the panel says so."""
    if window := viewports.window_of(scene):
        with bpy.context.temp_override(window=window), suppress(RuntimeError):
            set_asleep(False)


def follow_pointer() -> None:
    for window in bpy.context.window_manager.windows:
        if window.as_pointer() not in listening().pointed_windows and not bpy.app.background:
            with bpy.context.temp_override(window=window):
                bpy.ops.voice_director.point("INVOKE_DEFAULT")
