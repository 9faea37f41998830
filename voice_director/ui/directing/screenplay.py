"""Importing a screenplay, by button or by a drop, and the panel that lists its scenes and what was not staged."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ImportHelper

from ...app.state.status import status
from ..widgets.jobs import Tab
from ..widgets.sidebar import Directing
from ..widgets.text_fitting import panel_width, paragraph

_MOST_LISTED = 12


class VOICE_DIRECTOR_OT_import_screenplay(Directing, ImportHelper, bpy.types.Operator):
    """Stage a Fountain or Final Draft file. Of a new draft, only the scenes that have changed"""

    bl_idname = "voice_director.import_screenplay"
    bl_label = "Import Screenplay"

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    filter_glob: StringProperty(default="*.fountain;*.fdx;*.spmd", options={"HIDDEN"})
    scenes: StringProperty(
        name="Scenes", description="Their numbers, as in 1,4-6. If empty, all", options={"SKIP_SAVE"}
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        return self.invoke_popup(context, confirm_text="Stage")

    def run(self, context: bpy.types.Context) -> None:
        from ...app.film.in_the_viewport import imported
        from ...app.output.rendering import renderer

        status().begin(Path(self.filepath).name)
        renderer().work(context.scene, imported(context.scene, Path(self.filepath), self.scenes))


class VOICE_DIRECTOR_FH_screenplay(bpy.types.FileHandler):
    bl_label = "Screenplay"
    bl_import_operator = "voice_director.import_screenplay"
    bl_file_extensions = ".fountain;.fdx;.spmd;.pdf"

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


class VOICE_DIRECTOR_OT_go_to_scene(Directing, bpy.types.Operator):
    """Go to this scene of the film"""

    bl_idname = "voice_director.go_to_scene"
    bl_label = "Go to Scene"
    bl_options = {"INTERNAL"}

    scene: StringProperty()

    def run(self, context: bpy.types.Context) -> None:
        from ...app.film.in_the_viewport import show
        from ...app.take.playback import playback

        playback().cut(context.scene)
        show(context.scene, bpy.data.scenes.get(self.scene, context.scene))


class VOICE_DIRECTOR_MT_scenes(bpy.types.Menu):
    """Choose a scene of the film"""

    bl_label = "Scenes"

    def draw(self, context: bpy.types.Context) -> None:
        from ...stage.film.film_scenes import film_scenes

        for scene, entry in film_scenes():
            icon, text = "RADIOBUT_ON" if scene == context.scene else "RADIOBUT_OFF", f"{entry.number}  {entry.heading}"
            self.layout.operator("voice_director.go_to_scene", text=text, icon=icon, translate=False).scene = scene.name


class VOICE_DIRECTOR_PT_screenplay(Tab, bpy.types.Panel):
    bl_label = tab = "Script"
    bl_parent_id = "VOICE_DIRECTOR_PT_prepare"

    def draw(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import unstaged
        from ...stage.film.film_scenes import entry_of, film_scenes

        layout, entry, is_a_film = self.layout, entry_of(context.scene), bool(film_scenes())
        if is_a_film:
            text = f"{entry.number}  {entry.heading}" if entry else "Go to a Scene"
            layout.menu("VOICE_DIRECTOR_MT_scenes", text=text, icon="SCENE_DATA", translate=False)
        layout.operator(
            "voice_director.import_screenplay", text="New Draft…" if is_a_film else "Import…", icon="IMPORT"
        )
        if listed := unstaged():
            layout.label(text="Not staged, for you to direct:")
        for index, text in listed[:_MOST_LISTED]:
            row = layout.row()
            row.operator("voice_director.go_to_direction", text="", icon="TIME").index = index
            paragraph(row.column(align=True), text, panel_width(context) - 70)
            row.operator("voice_director.edit_direction", text="", icon="GREASEPENCIL").index = index
        if more := listed[_MOST_LISTED:]:
            layout.label(text=f"And {len(more)} more.")


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_import_screenplay,
        VOICE_DIRECTOR_FH_screenplay,
        VOICE_DIRECTOR_OT_go_to_scene,
        VOICE_DIRECTOR_MT_scenes,
        VOICE_DIRECTOR_PT_screenplay,
    )
)
