"""The take as a list that can be edited. Its rows are on the window manager, so the file holds only the take's text."""

import re
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty

from ...app.state.status import redraw, status
from ..widgets.buttons import run
from ..widgets.text_fitting import panel_width, paragraph

_SPOKEN_LINE = re.compile(r'\bsay "')


def _wording(row: Any) -> str:
    return status().wordings[row.index] if row.index < len(status().wordings) else ""


def _reword(row: Any, text: str) -> None:
    if text != _wording(row):
        run(bpy.ops.voice_director.edit_direction, index=row.index, text=text)


class VOICE_DIRECTOR_PG_row(bpy.types.PropertyGroup):
    index: IntProperty()
    text: StringProperty(name="Direction", description="Double-click to edit", get=_wording, set=_reword)


def match_rows() -> None:
    """Gives the list a row for each direction, and keeps the newest in view."""
    manager = bpy.context.window_manager
    rows, before = manager.voice_director_rows, len(manager.voice_director_rows)
    while len(rows) > len(status().wordings):
        rows.remove(len(rows) - 1)
    for index in range(before, len(status().wordings)):
        rows.add().index = index
    if len(rows) > before or manager.voice_director_row >= len(rows):
        manager.voice_director_row = max(len(rows) - 1, 0)
    redraw()


class VOICE_DIRECTOR_UL_take(bpy.types.UIList):
    def draw_item(self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str) -> None:
        layout.prop(item, "text", text="", emboss=False)

    def filter_items(self, context: bpy.types.Context, data: Any, name: str) -> tuple[list[int], list[int]]:
        sought = self.filter_name.casefold()
        return [self.bitflag_filter_item * (sought in row.text.casefold()) for row in getattr(data, name)], []

    def draw_filter(self, context: bpy.types.Context, layout: Any) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class VOICE_DIRECTOR_OT_remove_direction(bpy.types.Operator):
    """Remove this direction from the take"""

    bl_idname = "voice_director.remove_direction"
    bl_label = "Remove Direction"
    bl_options = {"INTERNAL"}

    index: IntProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        return {"FINISHED" if run(bpy.ops.voice_director.edit_direction, index=self.index, text="") else "CANCELLED"}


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


def draw_take(layout: Any, context: bpy.types.Context) -> None:
    from ...stage.data import take_texts

    manager, text = context.window_manager, take_texts.current(context.scene)
    if len(manager.voice_director_rows) != len(status().wordings) and not bpy.app.timers.is_registered(match_rows):
        bpy.app.timers.register(match_rows)  # Drawing may not write.
    row = layout.row(align=True)
    row.menu("VOICE_DIRECTOR_MT_takes", text=text.name if text else "No Take Yet", icon="SEQUENCE", translate=False)
    row.operator("voice_director.choose_take", text="", icon="ADD")
    row.operator("voice_director.show_text", text="", icon="TEXT")
    if status().wordings:
        layout.template_list(
            "VOICE_DIRECTOR_UL_take", "", manager, "voice_director_rows", manager, "voice_director_row", rows=5
        )
        _draw_row_tools(layout.row(align=True), manager.voice_director_row)
    else:
        paragraph(layout, "The directions that you give are listed here.", panel_width(context), dim=True)
    row = layout.row(align=True)
    row.operator("voice_director.import_take", text="Import…", icon="IMPORT")
    row.operator("voice_director.export_take", text="Export…", icon="EXPORT")


def _draw_row_tools(row: Any, index: int) -> None:
    row.enabled = chosen = 0 <= index < len(status().wordings)
    row.operator("voice_director.go_to_direction", text="Go To", icon="TIME").index = index
    row.operator("voice_director.edit_direction", text="Edit…", icon="GREASEPENCIL").index = index
    row.operator("voice_director.retime_direction", text="", icon="MOD_TIME").index = index
    again = row.row(align=True)
    again.enabled = chosen and bool(_SPOKEN_LINE.search(status().wordings[index]))
    again.operator("voice_director.record_again", text="", icon="REC").index = index
    row.operator("voice_director.remove_direction", text="", icon="X").index = index


_register, _unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_PG_row,
        VOICE_DIRECTOR_UL_take,
        VOICE_DIRECTOR_OT_remove_direction,
        VOICE_DIRECTOR_OT_choose_take,
        VOICE_DIRECTOR_OT_show_text,
        VOICE_DIRECTOR_MT_takes,
    )
)


def register() -> None:
    _register()
    bpy.types.WindowManager.voice_director_rows = CollectionProperty(type=VOICE_DIRECTOR_PG_row)
    bpy.types.WindowManager.voice_director_row = IntProperty(name="Direction")


def unregister() -> None:
    if bpy.app.timers.is_registered(match_rows):
        bpy.app.timers.unregister(match_rows)
    for name in ("voice_director_rows", "voice_director_row"):
        bpy.context.window_manager.property_unset(name)
        delattr(bpy.types.WindowManager, name)
    _unregister()
