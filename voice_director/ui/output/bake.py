"""The Export tab: exporting, baking the take to plain actions, and releasing the scene."""

import bpy
from bpy.props import FloatProperty

from ...app.state.status import status
from ...base.errors import DirectorError
from ..widgets.buttons import phrase_button
from ..widgets.jobs import Tab

# Only this mode samples the scene as it plays, strips and constraints included.
GLTF = {"export_animation_mode": "SCENE", "export_anim_scene_split_object": False, "export_cameras": True}


class VOICE_DIRECTOR_OT_release(bpy.types.Operator):
    """Detach this scene from Voice Director for good. It plays as before, but its take can no longer be changed"""

    bl_idname = "voice_director.release"
    bl_label = "Release"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_confirm(
            self,
            event,
            title="Release this scene for good?",
            message="It plays as before, but directions will no longer change it.",
            confirm_text="Release",
            icon="WARNING",
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.output.baking import release_scene

        try:
            release_scene(context.scene)
        except DirectorError as error:
            status().tell("error", error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class VOICE_DIRECTOR_PT_bake(Tab, bpy.types.Panel):
    bl_label = tab = "Export"
    bl_parent_id = "VOICE_DIRECTOR_PT_hand_over"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        _draw_exports(layout.row(align=True))
        layout.operator("voice_director.export_take", text="Take as Text…", icon="EXPORT")
        layout.separator()
        row = layout.row()
        phrase_button(row, "bake", "Bake", "Make one action for each actor, to polish or export", icon="ACTION")
        layout.prop(context.scene, "voice_director_tolerance")
        layout.separator()
        layout.operator(VOICE_DIRECTOR_OT_release.bl_idname, text="Release…", icon="UNLINKED")


def _draw_exports(row: bpy.types.UILayout) -> None:
    """Blender's own exporters, set to write what plays as one animation, where they would write one an action."""
    if hasattr(bpy.types, "EXPORT_SCENE_OT_gltf"):
        gltf = row.operator("export_scene.gltf", text="glTF…", icon="EXPORT")
        for setting, value in GLTF.items():
            setattr(gltf, setting, value)
    if hasattr(bpy.types, "EXPORT_SCENE_OT_fbx"):
        fbx = row.operator("export_scene.fbx", text="FBX…", icon="EXPORT")
        fbx.bake_anim_use_nla_strips = fbx.bake_anim_use_all_actions = fbx.add_leaf_bones = False
        fbx.bake_anim_simplify_factor = 0


_register, _unregister = bpy.utils.register_classes_factory((VOICE_DIRECTOR_OT_release, VOICE_DIRECTOR_PT_bake))


def register() -> None:
    _register()
    bpy.types.Scene.voice_director_tolerance = FloatProperty(
        name="Tolerance (cm)",
        description="How far a bake may move any joint. More gives fewer keys",
        default=1,
        min=0.01,
        soft_min=0.1,
        soft_max=5,
        max=100,
        step=10,
        options=set(),
    )


def unregister() -> None:
    del bpy.types.Scene.voice_director_tolerance
    _unregister()
