"""The modal operators: one that listens, and one in each window that follows the pointer. Both let events through."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty

from ..base.errors import DirectorError
from . import companions, heads_up, preferences, viewports
from .status import redraw, status

if TYPE_CHECKING:
    from .hearing import Hearing

POLL_SECONDS = 0.03


class _Session:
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


session = _Session()


def record_line(replacing: int | None = None) -> None:
    if session.hearing is None:
        bpy.ops.voice_director.listen("INVOKE_DEFAULT")
    if session.hearing:
        session.hearing.record_line(replacing)


def answer(scene: bpy.types.Scene, yes: bool) -> None:
    if session.hearing:
        session.hearing.answer(scene, yes)


def set_asleep(asleep: bool) -> None:
    """Waking turns the microphone on, if it is off."""
    if session.hearing:
        session.hearing.set_asleep(asleep)
    elif not asleep and not bpy.app.background:
        bpy.ops.voice_director.listen("INVOKE_DEFAULT")


def wake(scene: bpy.types.Scene) -> None:
    """From a timer. If there is no microphone, the panel says so."""
    if window := viewports.window_of(scene):
        with bpy.context.temp_override(window=window), suppress(RuntimeError):
            set_asleep(False)


def follow_pointer() -> None:
    for window in bpy.context.window_manager.windows:
        if window.as_pointer() not in session.pointed_windows and not bpy.app.background:
            with bpy.context.temp_override(window=window):
                bpy.ops.voice_director.point("INVOKE_DEFAULT")


class VOICE_DIRECTOR_OT_listen(bpy.types.Operator):
    """Turn the microphone on to hear directions, or turn it off"""

    bl_idname = "voice_director.listen"
    bl_label = "Listen"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        from .hearing import Hearing

        if session.hearing:
            session.stop_listening()
            return {"FINISHED"}
        status.messages.clear()
        try:
            if bpy.app.background or context.window is None:
                raise DirectorError("listening needs a Blender window")
            self._hearing = session.hearing = Hearing(context.scene)
        except DirectorError as error:
            status.tell("error", error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        status.microphone = "starting"
        session.timers[self._hearing] = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        follow_pointer()
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            if self._hearing is session.hearing and (event.type != "TIMER" or self._hearing.poll(context.scene)):
                return {"PASS_THROUGH"}
        except Exception:
            self.cancel(context)  # Blender ends the operator, and the thread must not outlive it.
            raise
        self.cancel(context)
        return {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        session.drop_timer(self._hearing)
        if self._hearing is session.hearing:
            session.stop_listening()


class VOICE_DIRECTOR_OT_point(bpy.types.Operator):
    """Follow the pointer for as long as a phrase may need it"""

    bl_idname = "voice_director.point"
    bl_label = "Point"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._window = context.window.as_pointer()
        session.pointed_windows.add(self._window)
        session.timers[self._window] = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from .prompter import prompter

        if session.hearing is None and not prompter.wants_pointer and not companions.present().watches_pointer:
            self.cancel(context)
            return {"FINISHED", "PASS_THROUGH"}
        if session.hearing and event.type == preferences.get().talk_key and event.value in ("PRESS", "RELEASE"):
            session.hearing.key_down = event.value == "PRESS"
            return {"RUNNING_MODAL"}
        if session.hearing and event.type == "WINDOW_DEACTIVATE":
            session.hearing.key_down = False
        if (event.type, event.value) == ("LEFTMOUSE", "PRESS") and (chosen := heads_up.answer_under(context, event)):
            answer(context.scene, chosen == "Yes")
            return {"RUNNING_MODAL"}
        if event.type == "TIMER":
            prompter.pump(context.scene)
            follow_pointer()  # into any window that has opened since
        return {"RUNNING_MODAL"} if prompter.see(context, event) else {"PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        session.pointed_windows.discard(self._window)
        session.drop_timer(self._window)
        if not session.pointed_windows:
            status.waiting, status.clicks, status.drag = "", [], None


class VOICE_DIRECTOR_OT_end_line(bpy.types.Operator):
    """End the line that is being recorded, without waiting for a pause"""

    bl_idname = "voice_director.end_line"
    bl_label = "End Line"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return status.microphone == "line"

    def execute(self, context: bpy.types.Context) -> set[str]:
        if session.hearing:
            session.hearing.end_line()
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_answer(bpy.types.Operator):
    bl_idname = "voice_director.answer"
    bl_label = "Answer Guess"
    bl_options = {"INTERNAL"}

    yes: BoolProperty(name="Yes", default=True, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return "Give this direction.\nSay “yes”" if properties.yes else "Dismiss the guess. It also lapses by itself"

    def execute(self, context: bpy.types.Context) -> set[str]:
        answer(context.scene, self.yes)
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_sleep(bpy.types.Operator):
    bl_idname = "voice_director.sleep"
    bl_label = "Stop or Start Listening"
    bl_options = {"INTERNAL"}

    asleep: BoolProperty(name="Asleep", default=True, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        if properties.asleep:
            return "Ignore everything but “start listening”. The microphone stays on.\nSay “stop listening”"
        return "Hear directions again.\nSay “start listening”"

    def execute(self, context: bpy.types.Context) -> set[str]:
        set_asleep(self.asleep)
        return {"FINISHED"}


register, _unregister_classes = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_listen,
        VOICE_DIRECTOR_OT_point,
        VOICE_DIRECTOR_OT_end_line,
        VOICE_DIRECTOR_OT_answer,
        VOICE_DIRECTOR_OT_sleep,
    )
)


def unregister() -> None:
    if session.hearing:
        session.stop_listening()
    if session.has_listened:  # A thread that was told to stop a moment ago may still be loading or decoding.
        from ..speech.listener import join_stopped

        join_stopped()
    for owner in list(session.timers):
        session.drop_timer(owner)
    session.pointed_windows.clear()
    _unregister_classes()
