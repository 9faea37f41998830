"""The Set panel: what has been understood of the set, and correcting it."""

import bpy
from bpy.props import EnumProperty, IntProperty

from ...app.state.status import status
from ...base.errors import DirectorError
from ..widgets.jobs import Tab
from ..widgets.sidebar import Directing

_KINDS = (
    ("STRUCTURE", "Floor or Wall", "Actors walk on it where it is level, and round it where it is not"),
    ("SEAT", "Seat", "Actors sit on it"),
    ("BED", "Bed", "Actors lie on it"),
    ("SURFACE", "Table", "Actors sit at it, lean on it and put things on it"),
    ("DOOR", "Door", "Actors open it"),
    ("PROP", "Prop", "Actors can pick it up"),
    ("OBSTACLE", "Obstacle", "Actors walk round it, even when it is hidden"),
    ("PASSABLE", "Passable", "Actors walk through it"),
    ("NEITHER", "Automatic", "It goes by its shape and its name"),
)


class VOICE_DIRECTOR_OT_make_set_piece(Directing, bpy.types.Operator):
    """Say what the selected objects are. With nothing selected, click on a piece next"""

    bl_idname = "voice_director.make_set_piece"
    bl_label = "Correct Set Piece"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Kind", items=_KINDS, default="OBSTACLE")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Go to Object Mode")
        return bool(context.mode == "OBJECT")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.selected_objects or self.kind in ("OBSTACLE", "PASSABLE"):
            return self.execute(context)
        context.window.cursor_modal_set("EYEDROPPER")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...app.directing.set_view import correct_at
        from ...app.input.pointer import point_under
        from ...stage.set.sorting import KINDS

        if event.value != "PRESS" or event.type not in ("LEFTMOUSE", "RIGHTMOUSE", "ESC"):
            return {"PASS_THROUGH"}
        context.window.cursor_modal_restore()
        if event.type != "LEFTMOUSE" or (point := point_under(context, event)) is None:
            return {"CANCELLED"}
        try:
            self._tell([correct_at(context.scene, point, KINDS.get(self.kind))])
        except DirectorError as error:
            status().tell("error", error)
            return {"CANCELLED"}
        return {"FINISHED"}

    def run(self, context: bpy.types.Context) -> None:
        from ...stage.set.sorting import correct

        self._tell(correct(context.scene, context.selected_objects, self.kind))

    def _tell(self, names: list[str]) -> None:
        label = next(label for kind, label, _ in _KINDS if kind == self.kind)
        status().begin(f"{names[0] if len(names) == 1 else f'{len(names)} objects'}: {label}")


class VOICE_DIRECTOR_OT_show_set(Directing, bpy.types.Operator):
    """Colour the floors, steps and slopes, and label the seats, beds, tables, doors and props"""

    bl_idname = "voice_director.show_set"
    bl_label = "Show What Is Understood"

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.set_view import set_view

        status().shows_set = not status().shows_set
        set_view().refresh(context.scene)


class VOICE_DIRECTOR_OT_change_storey(Directing, bpy.types.Operator):
    """Cut the view away above another storey, and click on that one"""

    bl_idname = "voice_director.change_storey"
    bl_label = "Change Storey"

    way: IntProperty(min=-1, max=1, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.set_view import change_storey

        change_storey(context.scene, self.way)


class VOICE_DIRECTOR_PT_set(Tab, bpy.types.Panel):
    bl_label = tab = "Set"
    bl_parent_id = "VOICE_DIRECTOR_PT_prepare"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("voice_director.show_set", icon="OVERLAY", depress=status().shows_set)
        row, storey = self.layout.row(align=True), status().storey
        title = "Actor's Storey" if storey is None else f"Storey at {storey:.1f} m"
        for way, text, icon in ((-1, "", "TRIA_DOWN"), (0, title, "NONE"), (1, "", "TRIA_UP")):
            row.operator("voice_director.change_storey", text=text, icon=icon).way = way
        self.layout.label(text="The Selection Is" if context.selected_objects else "Choose, Then Click a Piece")
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind, label, _ in _KINDS:
            grid.operator("voice_director.make_set_piece", text=label).kind = kind


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_make_set_piece,
        VOICE_DIRECTOR_OT_show_set,
        VOICE_DIRECTOR_OT_change_storey,
        VOICE_DIRECTOR_PT_set,
    )
)
