"""Operators that direct and edit the take. Each only calls a use case, and imports it late to keep enabling quick."""

from pathlib import Path

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ...app.input import microphone
from ...app.state.status import status
from ..widgets.sidebar import Directing


class VOICE_DIRECTOR_OT_direct(Directing, bpy.types.Operator):
    """Give a direction as if it had been spoken, or a whole script"""

    bl_idname = "voice_director.direct"
    bl_label = "Direct"

    text: StringProperty(name="Direction", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.execute(context) if self.text else context.window_manager.invoke_props_dialog(self, width=400)

    def run(self, context: bpy.types.Context) -> None:
        from ...app.input.pair_clicks import click_pairing
        from ...app.input.typed import give_typed

        give_typed(context.scene, self.text)
        if click_pairing().wants_pointer:
            microphone.follow_pointer()


class VOICE_DIRECTOR_OT_edit_direction(Directing, bpy.types.Operator):
    """Change this direction, or a line's caption. With no text, it is removed"""

    bl_idname = "voice_director.edit_direction"
    bl_label = "Edit Direction"

    index: IntProperty(min=0, options={"HIDDEN"})
    text: StringProperty(name="Direction", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.properties.is_property_set("text") or self.index >= len(status().wordings):
            return self.execute(context)
        self.text = status().wordings[self.index]
        return context.window_manager.invoke_props_dialog(self, width=500)

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import edit_direction

        edit_direction(context.scene, self.index, self.text)


class VOICE_DIRECTOR_OT_retime_direction(Directing, bpy.types.Operator):
    """Change how long this direction takes"""

    bl_idname = "voice_director.retime_direction"
    bl_label = "Retime Direction"

    index: IntProperty(min=0, options={"HIDDEN"})
    seconds: FloatProperty(name="Seconds", default=2, min=0.1, max=3600, precision=1, step=50, options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...app.directing.editing import seconds_of

        self.seconds = seconds_of(self.index) or self.seconds
        return context.window_manager.invoke_props_dialog(self, confirm_text="Retime")

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import retime_direction

        retime_direction(context.scene, self.index, round(self.seconds, 2))


class VOICE_DIRECTOR_OT_record_again(Directing, bpy.types.Operator):
    """Speak this line again"""

    bl_idname = "voice_director.record_again"
    bl_label = "Record Again"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import prepare_to_record

        prepare_to_record(context.scene, self.index)
        microphone.record_line(self.index)


class VOICE_DIRECTOR_OT_go_to_direction(Directing, bpy.types.Operator):
    """Move the playhead to where this direction takes effect"""

    bl_idname = "voice_director.go_to_direction"
    bl_label = "Go to Direction"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import go_to_direction

        go_to_direction(context.scene, self.index)


class VOICE_DIRECTOR_OT_export_take(Directing, ExportHelper, bpy.types.Operator):
    """Save the take as a script, with its recorded lines beside it"""

    bl_idname = "voice_director.export_take"
    bl_label = "Export Take"

    filename_ext = ".txt"
    filter_glob: StringProperty(default="*.txt", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.output.export import export_take

        export_take(context.scene, Path(self.filepath))


class VOICE_DIRECTOR_OT_import_take(Directing, ImportHelper, bpy.types.Operator):
    """Play a script as a new take, or stage a screenplay"""

    bl_idname = "voice_director.import_take"
    bl_label = "Import Take"

    filter_glob: StringProperty(default="*.txt;*.fountain;*.fdx", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.switching_takes import import_take
        from ...screenplay.files.opening import is_screenplay

        if is_screenplay(Path(self.filepath)):
            bpy.ops.voice_director.import_screenplay(filepath=self.filepath)
            return
        import_take(context.scene, Path(self.filepath))


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_direct,
        VOICE_DIRECTOR_OT_edit_direction,
        VOICE_DIRECTOR_OT_retime_direction,
        VOICE_DIRECTOR_OT_record_again,
        VOICE_DIRECTOR_OT_go_to_direction,
        VOICE_DIRECTOR_OT_export_take,
        VOICE_DIRECTOR_OT_import_take,
    )
)
