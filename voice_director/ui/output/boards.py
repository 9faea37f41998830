"""The sidebar's Boards section: what to render and where, its progress, and Esc to cancel."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ...app.state.status import status
from ...stage.data.compat import RELATIVE_PATH_OPTIONS
from ...stage.film.film_scenes import entry_of
from ..widgets.buttons import phrase_button
from ..widgets.jobs import Tab


class VOICE_DIRECTOR_PG_boards(bpy.types.PropertyGroup):
    folder: StringProperty(
        name="Folder",
        description="Where boards and animatics go. If empty, beside the .blend",
        subtype="DIR_PATH",
        options=RELATIVE_PATH_OPTIONS,
    )
    renderer: EnumProperty(
        name="Renderer",
        items=(
            ("WORKBENCH", "Workbench", "Quick, plain and readable"),
            ("SCENE", "Scene's Own", "The scene's render engine, lights and colour"),
        ),
        options=set(),
    )
    quality: EnumProperty(
        name="Animatic",
        items=(
            ("DRAFT", "Draft", "Small, and drawn on twos"),
            ("FULL", "Full", "Every frame, at the scene's resolution"),
        ),
        options=set(),
    )
    whole_film: BoolProperty(
        name="Whole Film", description="Every scene of the screenplay", default=True, options=set()
    )
    burn_in: BoolProperty(name="Burn In", description="On the animatic, the shot, lens and frame", options=set())
    panels: BoolProperty(name="Panels (PNG)", description="With the board, a picture of each panel", options=set())
    shot_list: BoolProperty(name="Shot List (CSV)", description="With the board, a row for each shot", options=set())
    edit_list: BoolProperty(
        name="Edit List (OTIO)", description="With the animatic, a timeline and its media for an editor", options=set()
    )


class VOICE_DIRECTOR_PT_boards(Tab, bpy.types.Panel):
    bl_label = tab = "Boards"
    bl_parent_id = "VOICE_DIRECTOR_PT_hand_over"

    def draw(self, context: bpy.types.Context) -> None:
        layout, chosen = self.layout, context.scene.voice_director_boards
        row = layout.row(align=True)
        row.scale_y = 1.3
        phrase_button(row, "render the board", "Board", "Render the storyboard as a PDF", icon="RENDER_STILL")
        phrase_button(row, "render the animatic", "Animatic", "Render the take as an MP4", icon="RENDER_ANIMATION")
        if status().rendered and not status().rendering:
            row, path = layout.row(align=True), Path(status().rendered)
            row.operator("wm.path_open", text=path.name, translate=False, icon="FILE").filepath = str(path)
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(path.parent)
        settings = layout.column()
        settings.use_property_split, settings.use_property_decorate = True, False
        settings.prop(chosen, "folder", placeholder="Beside the .blend")
        if entry_of(context.scene):
            settings.prop(chosen, "whole_film")
        settings.prop(chosen, "renderer")
        settings.row().prop(chosen, "quality", expand=True)
        extras = settings.column(heading="Also", align=True)
        for name in ("panels", "shot_list", "edit_list", "burn_in"):
            extras.prop(chosen, name)


class VOICE_DIRECTOR_OT_watch_render(bpy.types.Operator):
    """Cancels the render at Esc, and lets every other event through"""

    bl_idname = "voice_director.watch_render"
    bl_label = "Watch Render"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not status().rendering:
            return {"CANCELLED", "PASS_THROUGH"}
        # While it plays, Esc is for stopping playback.
        if (event.type, event.value) == ("ESC", "PRESS") and not context.screen.is_animation_playing:
            from ...app.output.rendering import renderer

            renderer().cancel()
            return {"CANCELLED"}
        return {"PASS_THROUGH"}


_register, _unregister = bpy.utils.register_classes_factory(
    (VOICE_DIRECTOR_PG_boards, VOICE_DIRECTOR_PT_boards, VOICE_DIRECTOR_OT_watch_render)
)


def register() -> None:
    _register()
    bpy.types.Scene.voice_director_boards = PointerProperty(type=VOICE_DIRECTOR_PG_boards)


def unregister() -> None:
    del bpy.types.Scene.voice_director_boards
    _unregister()
