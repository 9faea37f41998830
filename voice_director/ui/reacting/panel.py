"""The Behaviours panel. Drawing only reads `shown`."""

import bpy

from ...app.reacting.shown import shown
from ...app.state.status import status
from ..widgets.buttons import phrase_button
from ..widgets.sidebar import Sidebar
from ..widgets.text_fitting import ICON_WIDTH, panel_width, paragraph, sentence

_BOX_PADDING = 10


class VOICE_DIRECTOR_PT_behaviours(Sidebar, bpy.types.Panel):
    bl_label = "Behaviours"
    bl_parent_id = "VOICE_DIRECTOR_PT_director"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if shown().faults:
            self.layout.label(text="", icon="ERROR")
        if shown().going:
            self.layout.label(text=f"{len(shown().going)} ", icon="PLAY")

    def draw(self, context: bpy.types.Context) -> None:
        layout, room = self.layout, panel_width(context)
        status().names_wanted = True  # The behaviours are read along with the grammar.
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for name, phrase in shown().offered:
            about = "Click on the floor to show where" if "here" in phrase.split() else ""
            phrase_button(grid, phrase, sentence(name), about)
        row = layout.split(factor=0.25)
        row.label(text="Visitor")
        row.operator_menu_enum("voice_director.choose_visitor", "kind", text=sentence(shown().visitor), translate=False)
        layout.operator("voice_director.play_receptionist", icon="COMMUNITY")
        for actor, name, state in shown().going:
            row = layout.box().row()
            words = f"{actor}: {name}" + (f" ({state})" if state else "")
            paragraph(row, words, room - _BOX_PADDING - 2 * ICON_WIDTH)
            row.operator("voice_director.stop_behaviour", text="", icon="SNAP_FACE").actor = actor
        for fault in shown().faults:
            paragraph(layout, fault, room, "ERROR", alert=True)


class VOICE_DIRECTOR_PT_answers(Sidebar, bpy.types.Panel):
    """Apart from Behaviours, which may be closed when a question comes."""

    bl_label = "Say, Type or Click an Answer"
    bl_parent_id = "VOICE_DIRECTOR_PT_director"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(shown().answers)

    def draw(self, context: bpy.types.Context) -> None:
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for answer in shown().answers:
            phrase_button(grid, answer, sentence(answer))


register, unregister = bpy.utils.register_classes_factory((VOICE_DIRECTOR_PT_answers, VOICE_DIRECTOR_PT_behaviours))
