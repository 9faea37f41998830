"""The buttons of the Behaviours panel, and File > Import and Export. Each imports its use case late."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ...app.state import companions
from ...base import files
from ...base.errors import DirectorError
from ..widgets.sidebar import Directing

if TYPE_CHECKING:
    from ...app.reacting.driver import Driver

_MENU_TEXT = "XAML (.xaml)"


def driver() -> "Driver":
    from ...app.reacting.driver import Driver

    companion = companions.get()
    assert isinstance(companion, Driver)
    return companion


class VOICE_DIRECTOR_OT_stop_behaviour(Directing, bpy.types.Operator):
    """Stop this actor. The others carry on"""

    bl_idname = "voice_director.stop_behaviour"
    bl_label = "Stop"
    bl_options = {"INTERNAL"}

    actor: StringProperty(options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        driver().halt(context.scene, self.actor)


class VOICE_DIRECTOR_OT_choose_visitor(Directing, bpy.types.Operator):
    """Choose whom behaviours and conversations react to"""

    bl_idname = "voice_director.choose_visitor"
    bl_label = "Choose Visitor"

    kind: EnumProperty(
        name="Visitor",
        items=(
            ("NEAREST", "The Nearest Actor", "Or the pointer, for an actor who is alone"),
            ("POINTER", "The Pointer", "Wherever it is over the floor"),
            ("OBJECT", "The Active Object", "An actor, or any object, which you can move while the take plays"),
            ("CAMERA", "The Camera", "Whoever it sees, as if it stood where the actor does. This turns it on"),
        ),
    )

    def run(self, context: bpy.types.Context) -> None:
        from ...app.reacting.visitor import played_by
        from ...reactions.troupe import Visitor

        if self.kind != "OBJECT":
            return driver().choose_visitor(Visitor(self.kind.lower()))
        if context.active_object is None:
            raise DirectorError("click the object that is to be the visitor first")
        driver().choose_visitor(played_by(context.active_object))


class VOICE_DIRECTOR_OT_import_xaml(Directing, ImportHelper, bpy.types.Operator):
    """Play a XAML animation or conversation as a new take"""

    bl_idname = "voice_director.import_xaml"
    bl_label = "Import XAML"

    filter_glob: StringProperty(default="*.xaml;*.xml", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.reacting.xaml_files import import_xaml

        import_xaml(context.scene, Path(bpy.path.abspath(self.filepath)), driver())


class VOICE_DIRECTOR_OT_play_receptionist(Directing, bpy.types.Operator):
    """Start a new take in which the selected actor walks up to the visitor, greets them and listens for an answer"""

    bl_idname = "voice_director.play_receptionist"
    bl_label = "Try the Receptionist"

    def run(self, context: bpy.types.Context) -> None:
        from ...app.reacting.xaml_files import import_xaml

        import_xaml(context.scene, files.EXAMPLES / "receptionist" / "receptionist.xaml", driver())


class VOICE_DIRECTOR_OT_export_xaml(Directing, ExportHelper, bpy.types.Operator):
    """Save the take as XAML, with its recorded lines beside it"""

    bl_idname = "voice_director.export_xaml"
    bl_label = "Export XAML"

    filename_ext = ".xaml"
    filter_glob: StringProperty(default="*.xaml", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.reacting.xaml_files import export_xaml

        export_xaml(context.scene, Path(bpy.path.abspath(self.filepath)))


def _in_import_menu(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.operator(VOICE_DIRECTOR_OT_import_xaml.bl_idname, text=_MENU_TEXT)


def _in_export_menu(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.operator(VOICE_DIRECTOR_OT_export_xaml.bl_idname, text=_MENU_TEXT)


_register, _unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_stop_behaviour,
        VOICE_DIRECTOR_OT_choose_visitor,
        VOICE_DIRECTOR_OT_import_xaml,
        VOICE_DIRECTOR_OT_play_receptionist,
        VOICE_DIRECTOR_OT_export_xaml,
    )
)


def register() -> None:
    _register()
    bpy.types.TOPBAR_MT_file_import.append(_in_import_menu)
    bpy.types.TOPBAR_MT_file_export.append(_in_export_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_in_export_menu)
    bpy.types.TOPBAR_MT_file_import.remove(_in_import_menu)
    _unregister()
