"""The modal operators: one that listens, and one in each window that follows the pointer. Both let events through."""

from typing import Any

import bpy
from bpy.props import BoolProperty

from ...app.input.microphone import answer, follow_pointer, listening, set_asleep
from ...app.state import companions, preferences
from ...app.state.status import status
from ...base.errors import DirectorError
from . import heads_up

POLL_SECONDS = 0.03


class VOICE_DIRECTOR_OT_listen(bpy.types.Operator):
    """Turn the microphone on to hear directions, or turn it off"""

    bl_idname = "voice_director.listen"
    bl_label = "Listen"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.input.hearing import Hearing

        if listening().hearing:
            listening().stop_listening()
            return {"FINISHED"}
        status().messages.clear()
        try:
            if bpy.app.background or context.window is None:
                raise DirectorError("listening needs a Blender window")
            self._hearing = listening().hearing = Hearing(context.scene)
        except DirectorError as error:
            status().tell("error", error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        status().microphone = "starting"
        listening().timers[self._hearing] = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        follow_pointer()
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            if self._hearing is listening().hearing and (event.type != "TIMER" or self._hearing.poll(context.scene)):
                return {"PASS_THROUGH"}
        except Exception:
            self.cancel(context)  # Blender ends the operator, and the thread must not outlive it.
            raise
        self.cancel(context)
        return {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        listening().drop_timer(self._hearing)
        if self._hearing is listening().hearing:
            listening().stop_listening()


class VOICE_DIRECTOR_OT_point(bpy.types.Operator):
    """Follow the pointer for as long as a phrase may need it"""

    bl_idname = "voice_director.point"
    bl_label = "Point"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self._window = context.window.as_pointer()
        listening().pointed_windows.add(self._window)
        listening().timers[self._window] = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...app.input.pair_clicks import click_pairing

        if (
            (hearing := listening().hearing) is None
            and not click_pairing().wants_pointer
            and not companions.present().watches_pointer
        ):
            self.cancel(context)
            return {"FINISHED", "PASS_THROUGH"}
        if hearing and is_talk_key(event, hearing.key_down):
            hearing.key_down = event.value == "PRESS"
            return {"RUNNING_MODAL"}
        if hearing and event.type == "WINDOW_DEACTIVATE":
            hearing.key_down = False
        if (event.type, event.value) == ("LEFTMOUSE", "PRESS") and (chosen := heads_up.answer_under(context, event)):
            answer(context.scene, chosen == "Yes")
            return {"RUNNING_MODAL"}
        if event.type == "TIMER":
            click_pairing().pump(context.scene)
            follow_pointer()  # into any window that has opened since
        return {"RUNNING_MODAL"} if click_pairing().see(context, event) else {"PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        listening().pointed_windows.discard(self._window)
        listening().drop_timer(self._window)
        if not listening().pointed_windows:
            status().waiting, status().clicks, status().drag = "", [], None


def is_talk_key(event: bpy.types.Event, already_down: bool) -> bool:
    """With a modifier it is Blender's: Shift+F8 opens the sequencer."""
    plain = already_down or not (event.shift or event.ctrl or event.alt or event.oskey)
    return plain and event.type == preferences.get().talk_key and event.value in ("PRESS", "RELEASE")


class VOICE_DIRECTOR_OT_end_line(bpy.types.Operator):
    """End the line that is being recorded, without waiting for a pause"""

    bl_idname = "voice_director.end_line"
    bl_label = "End Line"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return status().microphone == "line"

    def execute(self, context: bpy.types.Context) -> set[str]:
        if hearing := listening().hearing:
            hearing.end_line()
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


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_listen,
        VOICE_DIRECTOR_OT_point,
        VOICE_DIRECTOR_OT_end_line,
        VOICE_DIRECTOR_OT_answer,
        VOICE_DIRECTOR_OT_sleep,
    )
)
