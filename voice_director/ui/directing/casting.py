"""The Cast panel: who plays each role, and what works the selected armature's joints and face."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import StringProperty

from ...app.state.status import status
from ...base.errors import DirectorError
from ...stage.data import overrides
from ..widgets.jobs import Tab
from ..widgets.sidebar import Sidebar
from ..widgets.text_fitting import panel_width, paragraph

_FIRST_ROLES = ("Character One", "Character Two")


def _armature(context: bpy.types.Context, name: str = "") -> bpy.types.Object | None:
    """The one named; else the active one, or the one that the active mesh follows."""
    from ...stage.set.scene_names import owner_of

    thing = context.scene.objects.get(name) if name else context.view_layer.objects.active
    if thing and thing.type != "ARMATURE":
        thing = owner_of(context.scene, thing)
    return thing if thing and thing.type == "ARMATURE" else None


def _roles(self: Any, context: bpy.types.Context, typed: str) -> list[str]:
    from ...planning.casting import numbered_roles

    return list(dict.fromkeys([*numbered_roles()[: max(6, len(status().casting) + 1)], *status().casting.values()]))


def _bones(self: Any, context: bpy.types.Context, typed: str) -> list[str]:
    armature = _armature(context, self.armature)
    return armature.data.bones.keys() if armature else []


class _OnArmature:
    armature: StringProperty(name="Armature", description="Empty for the active one", options={"HIDDEN", "SKIP_SAVE"})
    report: Any

    def run(self, scene: bpy.types.Scene, armature: bpy.types.Object) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.output.rendering import renderer
        from ...app.take.follow_edits import catch_up

        try:
            if (armature := _armature(context, self.armature)) is None:
                raise DirectorError(
                    f'there is no armature "{self.armature}"' if self.armature else "select an armature"
                )
            if armature.library:
                raise DirectorError(f"{armature.name} is linked; make a library override of it")
            if armature.mode == "EDIT":
                raise DirectorError("leave Edit Mode first")
            renderer().require_idle()
            catch_up(context.scene)
            self.run(context.scene, armature)
        except DirectorError as error:
            status().tell("error", error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_cast(_OnArmature, bpy.types.Operator):
    """Have the selected armature play this role. The take is replayed on it"""

    bl_idname = "voice_director.cast"
    bl_label = "Cast"

    role: StringProperty(name="Role", default=_FIRST_ROLES[0], search=_roles, search_options={"SUGGESTION"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.properties.is_property_set("role", ghost=False):
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self, confirm_text="Cast")

    def run(self, scene: bpy.types.Scene, armature: bpy.types.Object) -> None:
        from ...app.directing import commands
        from ...app.take.open_take import open_take
        from ...direction.acts import Cast, Direction
        from ...stage.set.scene_names import name_of

        roles = {role.casefold(): role for role in open_take().grammar(scene).actors}
        if (role := roles.get(" ".join(self.role.split()).casefold())) is None:
            raise DirectorError(f'there is no role "{self.role}"; try "{_FIRST_ROLES[0]}"')
        commands.give(scene, Direction(Cast(name_of(armature), role)))


class VOICE_DIRECTOR_OT_map_bone(_OnArmature, bpy.types.Operator):
    """Choose the bone that plays this joint. Leave it empty for none"""

    bl_idname = "voice_director.map_bone"
    bl_label = "Choose Bone"
    bl_options = {"UNDO"}

    joint: StringProperty(name="Joint", options={"HIDDEN"})
    bone: StringProperty(name="Bone", search=_bones, search_options={"SUGGESTION"}, options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...motion.importing.humanoid import in_words
        from ...stage.rigs.bone_mapping import proposed

        if self.properties.is_property_set("bone") or (armature := _armature(context, self.armature)) is None:
            return self.execute(context)
        picked = context.active_pose_bone
        self.bone = picked.name if picked else proposed(armature).get(self.joint, "")
        return context.window_manager.invoke_props_dialog(self, title=in_words(self.joint).title())

    def run(self, scene: bpy.types.Scene, armature: bpy.types.Object) -> None:
        from ...app.directing.recasting import replay_remapped
        from ...motion.skeleton import JOINTS
        from ...stage.rigs.bone_mapping import correct

        if self.joint not in JOINTS:
            raise DirectorError(f'there is no joint "{self.joint}"; there are {", ".join(JOINTS)}')
        if self.bone and self.bone not in armature.data.bones:
            raise DirectorError(f'{armature.name} has no bone "{self.bone}"')
        correct(armature, self.joint, self.bone)
        replay_remapped(scene)


class VOICE_DIRECTOR_OT_reset_mapping(_OnArmature, bpy.types.Operator):
    """Forget the corrections, and use the bones and shape keys that were recognised"""

    bl_idname = "voice_director.reset_mapping"
    bl_label = "Reset Mapping"
    bl_options = {"UNDO"}

    def run(self, scene: bpy.types.Scene, armature: bpy.types.Object) -> None:
        from ...app.directing.recasting import replay_remapped
        from ...stage.faces import controls
        from ...stage.rigs.bone_mapping import forget_corrections

        forget_corrections(armature)
        controls.forget_corrections(armature)
        replay_remapped(scene)


def _face_parts(self: Any, context: bpy.types.Context, typed: str) -> list[str]:
    from ...stage.faces.controls import choices, control_names
    from ...stage.rigs.rig import Rig

    armature = _armature(context, self.armature)
    rig = Rig.of(armature) if armature and self.control in control_names() else None
    return choices(rig, self.control) if rig else []


class VOICE_DIRECTOR_OT_map_face(_OnArmature, bpy.types.Operator):
    """Choose the shape key or bone that does this. Its twin on the other side comes too. Leave it empty for none"""

    bl_idname = "voice_director.map_face"
    bl_label = "Choose Shape Key or Bone"
    bl_options = {"UNDO"}

    control: StringProperty(name="Control", options={"HIDDEN"})
    part: StringProperty(name="Name", search=_face_parts, search_options={"SUGGESTION"}, options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.properties.is_property_set("part"):
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self, title=self.control.capitalize())

    def run(self, scene: bpy.types.Scene, armature: bpy.types.Object) -> None:
        from ...app.directing.recasting import remap_face

        remap_face(scene, armature, self.control, self.part)


class _Panel(Sidebar):
    bl_options = {"DEFAULT_CLOSED"}


class VOICE_DIRECTOR_PT_cast(Tab, bpy.types.Panel):
    bl_label = tab = "Cast"
    bl_parent_id = "VOICE_DIRECTOR_PT_prepare"

    def draw(self, context: bpy.types.Context) -> None:
        from ...motion.importing.humanoid import BY_SHAPE
        from ...stage.data.making import is_the_takes
        from ...stage.rigs.bone_mapping import BY_HAND, family_of
        from ...stage.rigs.find_actors import why_unfit

        layout, room, armature = self.layout, panel_width(context), _armature(context)
        cause = why_unfit(armature) if armature else None
        castable = armature is not None and not cause and not is_the_takes(armature)
        column = layout.column(align=True)
        for role in dict.fromkeys([*_FIRST_ROLES, *status().casting]):
            player, row = status().casting.get(role, role), column.row(align=True)
            row.label(text=role, translate=False)
            unsettled = "Mannequin" if status().plan else "Not cast yet"
            row.label(text=unsettled if player == role else player, translate=False)
            button = row.row(align=True)
            button.enabled = castable and armature is not None and armature.name != player
            button.operator("voice_director.cast", text="", icon="EYEDROPPER").role = role
        if armature is None:
            paragraph(layout, "Select a character to cast it, or to see its bones.", room, dim=True)
        elif cause:
            paragraph(layout, f"{armature.name} cannot be directed: {cause}.", room, "ERROR")
        else:
            ways = {BY_SHAPE: "recognised by its shape", BY_HAND: "mapped by hand"}
            family = family_of(armature)
            paragraph(layout, f"{armature.name}: {ways.get(family, f'{family} names')}.", room, "CHECKMARK")
            if castable:
                layout.operator("voice_director.cast", text="Cast As…", icon="OUTLINER_OB_ARMATURE")


class VOICE_DIRECTOR_PT_bones(_Panel, bpy.types.Panel):
    bl_label = "Bones"
    bl_parent_id = "VOICE_DIRECTOR_PT_cast"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _armature(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        from ...motion.importing.humanoid import OPTIONAL, in_words
        from ...motion.skeleton import JOINTS
        from ...stage.rigs.bone_mapping import corrections, proposed

        if (armature := _armature(context)) is None:
            return
        bones, corrected, column = proposed(armature), corrections(armature), self.layout.column(align=True)
        for joint in JOINTS:
            if joint.endswith(("Shoulder", "UpLeg")):
                column.separator()
            row = column.split(factor=0.45, align=True)
            row.label(text=in_words(joint).capitalize())
            row.alert = joint not in bones and joint not in OPTIONAL
            text = bones.get(joint, "Choose…" if row.alert else "None")
            icon = "GREASEPENCIL" if joint in corrected else "NONE"
            row.operator("voice_director.map_bone", text=text, icon=icon, translate=False).joint = joint
        if corrected:
            self.layout.operator("voice_director.reset_mapping", icon="LOOP_BACK")


class VOICE_DIRECTOR_PT_face(_Panel, bpy.types.Panel):
    bl_label = "Face"
    bl_parent_id = "VOICE_DIRECTOR_PT_cast"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _armature(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        from ...stage.faces.controls import Face, control_names, corrections
        from ...stage.rigs.rig_cache import rig_of

        if (armature := _armature(context)) is None or (rig := rig_of(armature)) is None:
            return
        found, corrected, column = Face(rig).controls, corrections(armature), self.layout.column(align=True)
        for control in control_names():
            row = column.split(factor=0.45, align=True)
            row.label(text=control.capitalize())
            text = ", ".join(found[control].names) if control in found else "None"
            icon = "GREASEPENCIL" if control in corrected else "NONE"
            row.operator("voice_director.map_face", text=text, icon=icon, translate=False).control = control
        if corrected:
            self.layout.operator("voice_director.reset_mapping", icon="LOOP_BACK")


@persistent
def _before_save(*_: object) -> None:
    overrides.copy_properties()


@persistent
def _after_load(*_: object) -> None:
    overrides.restore_properties()


_register, _unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_cast,
        VOICE_DIRECTOR_OT_map_bone,
        VOICE_DIRECTOR_OT_map_face,
        VOICE_DIRECTOR_OT_reset_mapping,
        VOICE_DIRECTOR_PT_cast,
        VOICE_DIRECTOR_PT_bones,
        VOICE_DIRECTOR_PT_face,
    )
)


def register() -> None:
    _register()
    bpy.app.handlers.save_pre.append(_before_save)
    bpy.app.handlers.load_post.insert(0, _after_load)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_after_load)
    bpy.app.handlers.save_pre.remove(_before_save)
    _unregister()
