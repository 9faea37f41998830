"""The Revise panel: the beat sheet and the shot list. Its rows are not stored in the file."""

import re
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty

from ...app.state.frames import take_frame
from ...app.state.status import redraw, status
from ...app.take.listed import Entry, clock, entries, sheet_shown
from ..widgets.buttons import give, phrase_button, run
from ..widgets.jobs import Tab, draw_tabs
from ..widgets.sidebar import Directing, Sidebar
from ..widgets.text_fitting import panel_width, paragraph
from .takes import draw_takes

_ROWS = 7


class VOICE_DIRECTOR_PG_row(bpy.types.PropertyGroup):
    """Only its place in the list matters."""


def match_rows() -> None:
    manager = bpy.context.window_manager
    for rows, count in _lists(manager):
        while len(rows) > count:
            rows.remove(len(rows) - 1)
        while len(rows) < count:
            rows.add()
    redraw()


def _lists(manager: Any) -> list[tuple[Any, int]]:
    return [(manager.voice_director_beats, len(entries())), (manager.voice_director_shots, len(sheet_shown().shots))]


def _playhead() -> float:
    return take_frame(bpy.context.scene) / plan.fps + 1e-3 if (plan := status().plan) else 0


def _chosen_beat(_: Any = None) -> int:
    """The one that was gone to, or else the last to have begun."""
    listed, now = entries(), _playhead()
    focused = (
        at
        for at, each in enumerate(listed)
        if each.place == status().focus and each.start - 0.1 <= now <= each.end + 0.1
    )
    return next(focused, max(sum(each.start <= now for each in listed) - 1, 0))


def _choose_beat(_: Any, row: int) -> None:
    if 0 <= row < len(entries()):
        run(bpy.ops.voice_director.go_to_direction, index=entries()[row].place)


def _chosen_shot(_: Any = None) -> int:
    return max(sum(each.start <= _playhead() for each in sheet_shown().shots) - 1, 0)


def _choose_shot(_: Any, row: int) -> None:
    if 0 <= row < len(sheet_shown().shots):
        give(f"go to shot {sheet_shown().shots[row].number}")


def _cells(layout: Any, *cells: tuple[str, float]) -> Any:
    """Each but the last has its share of what is left."""
    for text, share in cells:
        layout = layout.split(factor=share) if share < 1 else layout.row()
        layout.label(text=text, translate=False)
    return layout


class VOICE_DIRECTOR_UL_beats(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str, index: int
    ) -> None:
        for entry in entries()[index : index + 1]:
            layout.active = entry.is_a_beat
            _cells(layout, (clock(entry.start), 0.18), (entry.who, 0.27), (entry.words, 1))

    def filter_items(self, context: bpy.types.Context, data: Any, name: str) -> tuple[list[int], list[int]]:
        shown = [self.filter_name.casefold() in f"{each.who} {each.words}".casefold() for each in entries()]
        return [self.bitflag_filter_item * any(shown[at : at + 1]) for at in range(len(getattr(data, name)))], []

    def draw_filter(self, context: bpy.types.Context, layout: Any) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class VOICE_DIRECTOR_UL_shots(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, owner: Any, name: str, index: int
    ) -> None:
        for shot in sheet_shown().shots[index : index + 1]:
            who = " and ".join(each.removeprefix("Character ") for each in shot.subjects)
            kind = re.sub("^(Single|Master), ", "", shot.description).replace("Over the shoulder", "OTS")
            what = f"{who}: " * bool(who) + (kind if who else shot.description).removesuffix(" shot")
            row = _cells(layout, (shot.number, 0.14), (clock(shot.start), 0.22), (what, 1))
            phrase, icon_name = ("unlock", "LOCKED") if shot.is_locked else ("lock", "UNLOCKED")
            about = "A locked shot keeps its camera and its cuts, and only moves with its beat"
            phrase_button(row, f"{phrase} shot {shot.number}", "", about, icon=icon_name, emboss=False)

    def draw_filter(self, context: bpy.types.Context, layout: Any) -> None:
        """Their order is the cut's."""


class VOICE_DIRECTOR_OT_insert_beat(Directing, bpy.types.Operator):
    """Add a direction after this beat. Begin with a name if it is for somebody else"""

    bl_idname = "voice_director.insert_beat"
    bl_label = "Insert Beat"

    index: IntProperty(min=0, options={"HIDDEN"})
    text: StringProperty(name="Direction", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        return self.execute(context) if self.text else context.window_manager.invoke_props_dialog(self, width=500)

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import insert_beat

        insert_beat(context.scene, self.index, self.text)


class VOICE_DIRECTOR_OT_move_beat(Directing, bpy.types.Operator):
    """Change places with the beat before or after. Its shots and your fixes go with it"""

    bl_idname = "voice_director.move_beat"
    bl_label = "Move Beat"

    index: IntProperty(min=0, options={"HIDDEN"})
    way: IntProperty(min=-1, max=1, default=1, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        from ...app.directing.editing import move_beat

        move_beat(context.scene, self.index, self.way)


class VOICE_DIRECTOR_OT_remove_direction(bpy.types.Operator):
    """Remove this direction from the take"""

    bl_idname = "voice_director.remove_direction"
    bl_label = "Remove Direction"
    bl_options = {"INTERNAL"}

    index: IntProperty()

    def execute(self, context: bpy.types.Context) -> set[str]:
        return {"FINISHED" if run(bpy.ops.voice_director.edit_direction, index=self.index, text="") else "CANCELLED"}


class VOICE_DIRECTOR_PT_revise(Sidebar, bpy.types.Panel):
    bl_label = "Revise"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        if any(
            len(rows) != count for rows, count in _lists(context.window_manager)
        ) and not bpy.app.timers.is_registered(match_rows):
            bpy.app.timers.register(match_rows)  # Drawing may not write.
        draw_takes(self.layout, context)
        draw_tabs(self.layout, context, "revise")


class VOICE_DIRECTOR_PT_beats(Tab, bpy.types.Panel):
    bl_label = tab = "Beats"
    bl_parent_id = "VOICE_DIRECTOR_PT_revise"

    def draw(self, context: bpy.types.Context) -> None:
        if not entries():
            paragraph(self.layout, "The directions that you give are listed here.", panel_width(context), dim=True)
            return
        manager, column = context.window_manager, self.layout.column()
        column.template_list(
            "VOICE_DIRECTOR_UL_beats", "", manager, "voice_director_beats", manager, "voice_director_beat", rows=_ROWS
        )
        _draw_beat_tools(column.row(align=True), entries()[_chosen_beat()])


def _draw_beat_tools(row: Any, entry: Entry) -> None:
    row.operator("voice_director.edit_direction", text="Edit…", icon="GREASEPENCIL").index = entry.place
    of_a_beat = row.row(align=True)
    of_a_beat.enabled = entry.is_a_beat
    of_a_beat.operator("voice_director.insert_beat", text="", icon="ADD").index = entry.place
    of_a_beat.operator("voice_director.retime_direction", text="", icon="MOD_TIME").index = entry.place
    for way, icon in ((-1, "TRIA_UP"), (1, "TRIA_DOWN")):
        move = of_a_beat.operator("voice_director.move_beat", text="", icon=icon)
        move.index, move.way = entry.place, way
    again = row.row(align=True)
    again.enabled = entry.is_a_beat and entry.words.endswith('"')
    again.operator("voice_director.record_again", text="", icon="REC").index = entry.place
    row.operator("voice_director.remove_direction", text="", icon="X").index = entry.place


class VOICE_DIRECTOR_PT_shots(Tab, bpy.types.Panel):
    bl_label = tab = "Shots"
    bl_parent_id = "VOICE_DIRECTOR_PT_revise"

    def draw(self, context: bpy.types.Context) -> None:
        manager, shots, column = context.window_manager, sheet_shown().shots, self.layout.column()
        if shots:
            column.template_list(
                "VOICE_DIRECTOR_UL_shots",
                "",
                manager,
                "voice_director_shots",
                manager,
                "voice_director_shot",
                rows=_ROWS,
            )
            row, name = column.row(align=True), f"shot {shots[_chosen_shot()].number}"
            phrase_button(row, f"{name} tighter", "", "Tighter", icon="ZOOM_IN")
            phrase_button(row, f"{name} wider", "", "Wider", icon="ZOOM_OUT")
            phrase_button(row, f"trim {name}", "Trim", "Cut away a second sooner")
            phrase_button(row, f"hold {name} longer", "Hold", "Cut away a second later")
            phrase_button(row, f"lose {name}", "", "The shot before it runs on", icon="X")
        row = column.row(align=True)
        phrase_button(row, "cover this", "Cover", "Cut the whole take into shots", icon="CAMERA_DATA")
        is_locked = bool(shots) and all(each.is_locked for each in shots)
        phrase = "unlock the cut" if is_locked else "lock the cut"
        phrase_button(row, phrase, "Lock Cut", icon="LOCKED" if is_locked else "UNLOCKED", depress=is_locked)


_register, _unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_PG_row,
        VOICE_DIRECTOR_UL_beats,
        VOICE_DIRECTOR_UL_shots,
        VOICE_DIRECTOR_OT_insert_beat,
        VOICE_DIRECTOR_OT_move_beat,
        VOICE_DIRECTOR_OT_remove_direction,
        VOICE_DIRECTOR_PT_revise,
        VOICE_DIRECTOR_PT_beats,
        VOICE_DIRECTOR_PT_shots,
    )
)


def register() -> None:
    _register()
    manager = bpy.types.WindowManager
    manager.voice_director_beats = CollectionProperty(type=VOICE_DIRECTOR_PG_row)
    manager.voice_director_shots = CollectionProperty(type=VOICE_DIRECTOR_PG_row)
    manager.voice_director_beat = IntProperty(name="Go to this beat", get=_chosen_beat, set=_choose_beat)
    manager.voice_director_shot = IntProperty(name="Go to this shot", get=_chosen_shot, set=_choose_shot)


def unregister() -> None:
    if bpy.app.timers.is_registered(match_rows):
        bpy.app.timers.unregister(match_rows)
    for name in ("beats", "shots"):
        bpy.context.window_manager.property_unset(f"voice_director_{name}")
    for name in ("beats", "shots", "beat", "shot"):
        delattr(bpy.types.WindowManager, f"voice_director_{name}")
    _unregister()
