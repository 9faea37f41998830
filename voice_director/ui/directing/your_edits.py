"""The sidebar's Your Edits section: replanting the feet on a reshaped path, and discarding edits."""

import bpy

from ...base.errors import DirectorError
from ...stage.data import take_texts
from ..widgets.jobs import Tab


class _OnTheTake(bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return take_texts.current(context.scene) is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.directing.hand_edits import discard, replant

        try:
            (replant if isinstance(self, VOICE_DIRECTOR_OT_replant_feet) else discard)(context.scene)
        except DirectorError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_replant_feet(_OnTheTake):
    bl_idname = "voice_director.replant_feet"
    bl_label = "Replant Feet"
    bl_description = "Plan the steps again for a root path whose keys you edited, or an actor that you moved on a frame"


class VOICE_DIRECTOR_OT_discard_edits(_OnTheTake):
    bl_idname = "voice_director.discard_edits"
    bl_label = "Discard Edits"
    bl_description = "Put the director's strips, keys and constraints back as directed. Your own tracks and keys stay"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = 'Your versions are put by, named "Kept: …".'
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Discard")


class VOICE_DIRECTOR_PT_cleanup(Tab, bpy.types.Panel):
    bl_label = tab = "Your Edits"
    bl_parent_id = "VOICE_DIRECTOR_PT_revise"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text="After reshaping a root path:")
        self.layout.operator(VOICE_DIRECTOR_OT_replant_feet.bl_idname, icon="MOD_DYNAMICPAINT")
        self.layout.label(text="To go back to what was directed:")
        self.layout.operator(VOICE_DIRECTOR_OT_discard_edits.bl_idname, icon="LOOP_BACK")


register, unregister = bpy.utils.register_classes_factory(
    (VOICE_DIRECTOR_OT_replant_feet, VOICE_DIRECTOR_OT_discard_edits, VOICE_DIRECTOR_PT_cleanup)
)
