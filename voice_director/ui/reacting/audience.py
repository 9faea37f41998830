"""The Audience panel, and its buttons for the camera."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import CollectionProperty, EnumProperty, FloatProperty, IntVectorProperty, StringProperty

from ...app.reacting.eye import eye
from ...app.state import preferences
from ...app.state.status import redraw, status
from ...base.errors import DirectorError
from ...tracking import require_opencv
from ..widgets.buttons import phrase_button
from ..widgets.sidebar import Directing, Modal, Sidebar
from . import preview
from .operators import driver

if TYPE_CHECKING:
    from ...tracking.chessboard import Chessboard

_held: list[str] = []  # the kind of thumbnail that is wanted, during a save that gets none


class VOICE_DIRECTOR_OT_camera(Directing, bpy.types.Operator):
    """Turn on the camera that watches the audience, and make it the visitor; or turn it off. No picture is stored"""

    bl_idname = "voice_director.camera"
    bl_label = "Camera"

    def run(self, context: bpy.types.Context) -> None:
        if eye().is_on:
            eye().turn_off()
        else:
            _turn_on()


def _turn_on() -> None:
    from ...reactions.troupe import Visitor

    driver().choose_visitor(Visitor("camera"))


def _in_status_bar(bar: Any, context: bpy.types.Context) -> None:
    """For workspaces that have no viewport."""
    if eye().is_on:
        row = bar.layout.row()
        row.alert = True
        row.label(text="CAMERA ON", icon="VIEW_CAMERA")


def _take_preset(self: Any, _context: object) -> None:
    from ...tracking.mount import LAPTOP, ON_A_SCREEN

    if mount := {"LAPTOP": LAPTOP, "SCREEN": ON_A_SCREEN}.get(self.preset):
        self.height, self.tilt = mount.height, mount.tilt


class VOICE_DIRECTOR_OT_place_camera(Directing, bpy.types.Operator):
    """Say how high the camera is, and how far it tilts. The grid in its picture should lie on the floor"""

    bl_idname = "voice_director.place_camera"
    bl_label = "Height and Tilt"

    preset: EnumProperty(
        name="Like",
        items=(("OWN", "As Below", ""), ("LAPTOP", "A Laptop", ""), ("SCREEN", "On a Screen", "")),
        update=_take_preset,
        options={"SKIP_SAVE"},
    )
    height: FloatProperty(name="Height (m)", default=2, min=0.1, max=20)
    tilt: FloatProperty(name="Tilt Down (°)", default=20, min=-45, max=89, step=100, precision=0)
    view: FloatProperty(
        name="View (°)",
        description="Across the picture's longer side",
        default=70,
        min=20,
        max=140,
        step=100,
        precision=0,
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            mount = eye().camera.mount
        except DirectorError:
            return self.execute(context)  # which says so
        self.height, self.tilt, self.view = mount.height, mount.tilt, mount.view
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        from ...tracking.mount import Mount

        eye().place(Mount(*(round(each, 2) for each in (self.height, self.tilt, self.view))))


class VOICE_DIRECTOR_OT_click_floor(Modal, bpy.types.Operator):
    """Turn the camera on, and place it by clicking the corners of a rectangle on the floor, such as a rug"""

    bl_idname = "voice_director.click_floor"
    bl_label = "Click the Floor"

    width: FloatProperty(name="Across (m)", description="As the camera sees it", default=2, min=0.2, max=30)
    depth: FloatProperty(name="Away (m)", default=2, min=0.2, max=30)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, title="A Rectangle on the Floor")

    def run(self, context: bpy.types.Context) -> None:
        if not context.area or context.area.type != "VIEW_3D":
            raise DirectorError("the floor is clicked in a 3D viewport")
        _turn_on()
        eye().clicks, context.space_data.overlay.show_overlays = [], True

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        clicks, look = eye().clicks, eye().look
        if clicks is None or event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if (event.type, event.value) != ("LEFTMOUSE", "PRESS") or look is None:
            return {"PASS_THROUGH"} if event.type.startswith("TIMER") else {"RUNNING_MODAL"}
        region = next(each for each in context.area.regions if each.type == "WINDOW")
        with context.temp_override(region=region):
            left, bottom, width, height = preview.frame_in(bpy.context, look)
        x, y = (event.mouse_x - region.x - left) / width, 1 - (event.mouse_y - region.y - bottom) / height
        clicks += [(x, y)] * (0 <= x <= 1 and 0 <= y <= 1)
        if len(clicks) < 4:
            return {"RUNNING_MODAL"}
        self.cancel(context)
        try:
            eye().place_by(clicks, width / height, self.width, self.depth)
        except DirectorError as error:
            status().tell("error", error)
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        eye().clicks = None
        redraw()


class _WithBoard(Directing):
    corners: IntVectorProperty(name="Inner Corners", size=2, default=(9, 6), min=3, max=50)
    square: FloatProperty(name="Square (mm)", description="Measure it on the print", default=25, min=1, max=1000)

    def board(self) -> "Chessboard":
        require_opencv()
        from ...tracking.chessboard import Chessboard

        return Chessboard((self.corners[0], self.corners[1]), self.square / 1000)


class VOICE_DIRECTOR_OT_calibrate(_WithBoard, bpy.types.Operator):
    """Turn the stereo camera on, and calibrate it by showing it a chessboard; or stop doing so"""

    bl_idname = "voice_director.calibrate"
    bl_label = "Calibrate"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.execute(context) if eye().chessboard else context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:
        if preferences.get().camera_source == "ONE":
            raise DirectorError("one camera needs no chessboard; give its height and tilt, or click the floor")
        if board := None if eye().chessboard else self.board():
            _turn_on()
        eye().show_board(board)


class VOICE_DIRECTOR_OT_calibrate_from_files(_WithBoard, bpy.types.Operator):
    """Calibrate the stereo camera from pictures of a chessboard: side by side, or named “left” and “right”"""

    bl_idname = "voice_director.calibrate_from_files"
    bl_label = "Calibrate from Pictures"

    directory: StringProperty(subtype="DIR_PATH")
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        folder, board = Path(bpy.path.abspath(self.directory)), self.board()
        chosen = [folder / each.name for each in self.files if each.name]
        unused = board.add_files(chosen or [folder])
        eye().calibrate(board.calibration())
        if unused:
            status().tell("note", f"The whole board does not show in {', '.join(each.name for each in unused)}.")


class VOICE_DIRECTOR_OT_add_knight(Directing, bpy.types.Operator):
    """Add a knight in plate armour at the 3D cursor, and select him. He takes the place of a selected mannequin"""

    bl_idname = "voice_director.add_knight"
    bl_label = "Add Knight"

    def run(self, context: bpy.types.Context) -> None:
        from ...app.reacting.knight import add_knight

        add_knight(context.scene)


class VOICE_DIRECTOR_PT_audience(Sidebar, bpy.types.Panel):
    bl_label = "Audience"
    bl_parent_id = "VOICE_DIRECTOR_PT_director"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if eye().is_on:
            self.layout.label(text="On ", icon="OUTLINER_OB_CAMERA")

    def draw(self, context: bpy.types.Context) -> None:
        layout, chosen, is_on = self.layout, preferences.get(), eye().is_on
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        grid.operator(
            "voice_director.camera", text="Turn Off" if is_on else "Turn On", icon="VIEW_CAMERA", depress=is_on
        )
        phrase_button(grid, "follow me", "Follow Me", "The selected actor takes your path")
        grid.operator("voice_director.add_knight", icon="USER")
        grid.operator("voice_director.show", icon="FULLSCREEN_ENTER")
        if chosen is preferences.DEFAULTS:
            return
        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        numbers = {"FILM": ["camera_film"], "TWO": ["camera_number", "second_camera"]}
        mirror = ["mirror_camera"] * (chosen.reflections == "MIRROR")
        for name in ("camera_source", *numbers.get(chosen.camera_source, ["camera_number"]), "reflections", *mirror):
            column.prop(chosen, name)
        column.prop(chosen, "screen_height")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        grid.operator("voice_director.place_camera", text="Height, Tilt…")
        grid.operator("voice_director.click_floor", text="Click Floor…")
        if chosen.camera_source != "ONE":
            grid.operator("voice_director.calibrate", text="Stop" if eye().chessboard else "Calibrate…")
            grid.operator("voice_director.calibrate_from_files", text="From Pictures…")


@persistent
def _before_save(*_: object) -> None:
    """A file's thumbnail may be a screenshot, with the audience in it."""
    if eye().is_on:
        paths = bpy.context.preferences.filepaths
        _held.append(paths.file_preview_type)
        paths.file_preview_type = "NONE"


@persistent
def _after_save(*_: object) -> None:
    while _held:
        bpy.context.preferences.filepaths.file_preview_type = _held.pop()


_HANDLERS = {"save_pre": _before_save, "save_post": _after_save, "save_post_fail": _after_save}
_register, _unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_camera,
        VOICE_DIRECTOR_OT_place_camera,
        VOICE_DIRECTOR_OT_click_floor,
        VOICE_DIRECTOR_OT_calibrate,
        VOICE_DIRECTOR_OT_calibrate_from_files,
        VOICE_DIRECTOR_OT_add_knight,
        VOICE_DIRECTOR_PT_audience,
    )
)


def register() -> None:
    _register()
    bpy.types.STATUSBAR_HT_header.prepend(_in_status_bar)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)


def unregister() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    bpy.types.STATUSBAR_HT_header.remove(_in_status_bar)
    _unregister()
