"""Choosing a take, and opening its text."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ...app.state.status import status


class VOICE_DIRECTOR_OT_choose_take(bpy.types.Operator):
    bl_idname = "voice_director.choose_take"
    bl_label = "Choose Take"
    bl_options = {"INTERNAL"}

    take: StringProperty(description="The name of its text. With none, a new take is started", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        what = "Go to this take" if properties.take else "Start another take, and keep this one"
        return f"{what}.\nSay, for example, “take two”"

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.directing.switching_takes import choose_take
        from ...app.input.pair_clicks import reported

        with reported():
            choose_take(context.scene, self.take)
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_show_text(bpy.types.Operator):
    """Open the take in a Text Editor beside the viewport. The animation follows as you edit it"""

    bl_idname = "voice_director.show_text"
    bl_label = "Open in Text Editor"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        from ...stage.data import take_texts

        return bpy.ops.screen.area_split.poll() and take_texts.current(context.scene) is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...stage.data import take_texts

        text, windows = take_texts.current(context.scene), context.window_manager.windows
        area = next((area for window in windows for area in window.screen.areas if area.type == "TEXT_EDITOR"), None)
        if area is None:
            before = list(context.screen.areas)
            if "FINISHED" not in bpy.ops.screen.area_split(direction="VERTICAL", factor=0.3):
                status().tell("error", "there is no room for a Text Editor here; widen the viewport")
                return {"CANCELLED"}
            area = next(area for area in context.screen.areas if area not in before)
            area.type = "TEXT_EDITOR"
        space = area.spaces.active
        space.text, space.top = text, 0
        return {"FINISHED"}


class VOICE_DIRECTOR_MT_takes(bpy.types.Menu):
    """Choose the take that this scene plays"""

    bl_label = "Takes"

    def draw(self, context: bpy.types.Context) -> None:
        from ...stage.data import take_texts

        for text in take_texts.all_takes():
            icon = "RADIOBUT_ON" if text == take_texts.current(context.scene) else "RADIOBUT_OFF"
            self.layout.operator("voice_director.choose_take", text=text.name, icon=icon).take = text.name


def draw_takes(layout: Any, context: bpy.types.Context) -> None:
    from ...stage.data import take_texts

    text, row = take_texts.current(context.scene), layout.row(align=True)
    row.menu("VOICE_DIRECTOR_MT_takes", text=text.name if text else "No Take Yet", icon="SEQUENCE", translate=False)
    row.operator("voice_director.choose_take", text="", icon="ADD")
    row.operator("voice_director.import_take", text="", icon="IMPORT")
    row.operator("voice_director.show_text", text="", icon="TEXT")


register, unregister = bpy.utils.register_classes_factory(
    (VOICE_DIRECTOR_OT_choose_take, VOICE_DIRECTOR_OT_show_text, VOICE_DIRECTOR_MT_takes)
)
