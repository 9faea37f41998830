"""The sidebar's Director tab. Drawing only reads `status`: it never writes, surveys or plans."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ...app.state import preferences
from ...app.state.scene_flags import is_recording, mode
from ...app.state.status import status
from ...base.errors import DirectorError
from .. import recovery
from ..viewport.heads_up import last_phrase, microphone_state, question
from ..widgets.buttons import current_forms, current_grammar, draw_forms, give, phrase_button
from ..widgets.jobs import Tab
from ..widgets.sidebar import Sidebar
from ..widgets.text_fitting import LINE_HEIGHT, label_width, panel_width, paragraph, sentence, wrapped
from . import naming

_TONE_ICONS = {"quiet": "BLANK1", "done": "CHECKMARK", "note": "INFO", "error": "ERROR"}
_GROUP_ICONS = {
    "Travel": "CON_FOLLOWPATH",
    "Gestures": "POSE_HLT",
    "Mood and Attention": "HIDE_OFF",
    "Props": "MESH_UVSPHERE",
    "Partner": "COMMUNITY",
    "Camera": "CAMERA_DATA",
    "Camera Moves": "VIEW_CAMERA",
    "Doors": "HOME",
    "Take": "SEQUENCE",
    "Set and Cast": "SCENE_DATA",
}
_BOX_PADDING = 10
_OUTCOME_LINES = 3  # Always kept, so that the buttons below do not move under the pointer.


class VOICE_DIRECTOR_PT_director(Sidebar, bpy.types.Panel):
    bl_label = "Direct"
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        status().names_wanted = True  # so that the grammar is ready by the time that Listen is pressed
        recovery.draw_offers(layout, panel_width(context) - _BOX_PADDING)
        _draw_microphone(layout)
        layout.separator(factor=0.4)
        _draw_transport(layout, context.scene)
        layout.separator(factor=0.4)
        names = status().selected or ("Character One",)
        who = {1: names[0], 2: "Both"}.get(len(names), "Everyone")
        _labelled(layout, "Actor").menu("VOICE_DIRECTOR_MT_actors", text=who, icon="OUTLINER_OB_ARMATURE")
        row = layout.row()
        row.use_property_split = False
        row.prop(
            context.window_manager, "voice_director_typed", text="", icon="CONSOLE", placeholder="Type a direction"
        )
        _draw_outcome(layout.box(), panel_width(context) - _BOX_PADDING)
        if unsayable := naming.unsayable():
            layout.label(text=f"{len(unsayable)} cannot be said: see Names", icon="ERROR")
        if working := status().rendering:
            (row := layout.row(align=True)).progress(factor=working.fraction, text=working.step)
            phrase_button(row, "cancel render", "", "Stop (Esc)", icon="X")
        if status().grammar_fault and all(message.text != status().grammar_fault for message in status().messages):
            paragraph(layout, status().grammar_fault, panel_width(context), "ERROR", alert=True)


def _labelled(layout: Any, label: str) -> Any:
    """A property split, for what is not a property."""
    split = layout.split(factor=0.22)
    left = split.row()
    left.alignment = "RIGHT"
    left.label(text=label)
    right = split.row(align=True)
    right.use_property_split = False
    return right


def _draw_microphone(layout: Any) -> None:
    on = status().microphone != "off"
    column = layout.column(align=True)
    row = column.row(align=True)
    row.scale_y = 1.8
    if status().microphone == "asleep":
        row.operator("voice_director.sleep", text="Start Listening", icon="REC").asleep = False
        row.operator("voice_director.listen", text="", icon="X")
    else:
        row.operator("voice_director.listen", text="Stop Listening" if on else "Listen", icon="REC", depress=on)
    meter = column.row()
    meter.active = on
    meter.progress(factor=status().level if on else 0, text=microphone_state())
    if status().microphone == "line":
        row = layout.row()
        row.scale_y, row.alert = 1.4, True
        row.operator("voice_director.end_line", text="End Line", icon="SNAP_FACE")
    if on and isinstance(settings := preferences.get(), bpy.types.AddonPreferences):
        row = layout.row()
        row.use_property_split = False
        row.prop(settings, "talk_mode", expand=True)


def _draw_transport(layout: Any, scene: bpy.types.Scene) -> None:
    live, recording = mode(scene) == "Live", is_recording(scene)
    row = _labelled(layout, "Mode")
    phrase_button(row, "go live", "Live", "Directions take effect at once", depress=live)
    phrase_button(row, "block it out", "Block", "Directions queue until Action", depress=not live)
    record = row.row(align=True)
    record.alert = recording
    phrase = "end recording" if recording else "start recording"
    phrase_button(record, phrase, "", sentence(phrase), icon="RECORD_ON" if recording else "RECORD_OFF")
    column = layout.column(align=True)
    row = column.row(align=True)
    row.scale_y = 1.3
    phrase_button(row, "action", "Action", "Play what has been blocked out", icon="PLAY")
    phrase_button(row, "cut", "Cut", "Stop playing", icon="PAUSE")
    row = column.row(align=True)
    phrase_button(row, "undo", "Undo", "Take back the last direction", icon="LOOP_BACK")
    phrase_button(row, "replay", "Replay", "Play the take from its start", icon="FILE_REFRESH")


def _draw_outcome(box: Any, room: float) -> None:
    column, lines = box.column(align=True), 0
    if status().guess:
        lines += paragraph(column, question(), room, "QUESTION") + 1
        row = column.row(align=True)
        row.scale_y = LINE_HEIGHT
        row.operator("voice_director.answer", text="Yes", icon="CHECKMARK").yes = True
        row.operator("voice_director.answer", text="No", icon="X").yes = False
    if status().heard:
        lines += paragraph(column, last_phrase(), room, "OUTLINER_OB_SPEAKER")
    for message in status().messages:
        tone = message.tone
        lines += paragraph(
            column, sentence(message.text), room, _TONE_ICONS[tone], alert=tone == "error", dim=tone == "quiet"
        )
    for word, choice in zip(("first", "second", "third"), status().choices, strict=False):
        phrase_button(column, f"the {word} one", sentence(choice), "Give this direction")
    if chosen := status().chosen:
        phrase_button(column, "remember that", "Remember This", f"Always read “{chosen[0]}” as “{chosen[1]}”")
    lines += len(status().choices) + bool(chosen)
    if status().waiting:
        lines += paragraph(column, sentence(status().waiting), room, "RESTRICT_SELECT_OFF")
    if not lines:
        hints = {"off": "Press Listen and say “walk”.", "asleep": "Say “start listening”."}
        hint = hints.get(status().microphone, "Say “walk”.")
        lines += paragraph(column, hint, room, "INFO")
    for _ in range(lines, _OUTCOME_LINES):
        blank = column.row()
        blank.scale_y = LINE_HEIGHT
        blank.label()


class VOICE_DIRECTOR_MT_actors(bpy.types.Menu):
    """Who is being directed. Say a name, or click on an actor"""

    bl_label = "Actor"

    def draw(self, context: bpy.types.Context) -> None:
        from ...direction.acts import Select

        grammar = current_grammar()
        built_in = grammar.book.built_in_actors
        cast = plan.actors if (plan := status().plan) else built_in[:1]
        newcomers = [name for name in built_in if name not in cast][:1]
        for name in grammar.actors:
            if name in cast or name not in built_in or name in newcomers:
                icon = "ADD" if name in newcomers else "OUTLINER_OB_ARMATURE"
                phrase_button(self.layout, grammar.wording(Select(name)), name, icon=icon)
        self.layout.separator()
        phrase_button(self.layout, grammar.wording(Select(None)), "Both", icon="COMMUNITY")
        phrase_button(self.layout, grammar.wording(Select(None, everyone=True)), "Everyone", icon="COMMUNITY")


class VOICE_DIRECTOR_PT_directions(Sidebar, bpy.types.Panel):
    bl_label = "Buttons"
    bl_parent_id = "VOICE_DIRECTOR_PT_director"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        if not _has_grammar(self.layout, context):
            return
        forms = current_forms()
        for number, group in enumerate(dict.fromkeys(form.rule.group for form in forms)):
            header, body = self.layout.panel(f"voice_director_{group}", default_closed=number > 0)
            header.label(text=group, icon=_GROUP_ICONS.get(group, "DOT"))
            if body:
                draw_forms(body, [form for form in forms if form.rule.group == group], panel_width(context))


class VOICE_DIRECTOR_PT_names(Tab, bpy.types.Panel):
    bl_label = tab = "Names"
    bl_parent_id = "VOICE_DIRECTOR_PT_prepare"

    def draw(self, context: bpy.types.Context) -> None:
        naming.draw_names(self.layout, context, panel_width(context) - _BOX_PADDING)


class VOICE_DIRECTOR_PT_phrases(Sidebar, bpy.types.Panel):
    bl_label = "What Can I Say?"
    bl_parent_id = "VOICE_DIRECTOR_PT_director"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from ...language.phrasebook import phrasebook

        layout, manager, room = self.layout, context.window_manager, panel_width(context)
        status().names_wanted = status().list_wanted = True
        if status().listed is None:
            paragraph(layout, "Listing the phrases…", room, dim=True)
            return
        layout.prop(manager, "voice_director_search", text="", icon="VIEWZOOM", placeholder="Search for more")
        found = phrasebook(status().listed, manager.voice_director_search)
        for group, phrases in found.items():
            column = layout.box().column(align=True)
            column.label(text=group, icon=_GROUP_ICONS.get(group, "DOT"))
            lines = column.column(align=True)
            lines.scale_y = LINE_HEIGHT
            for line in wrapped(phrases, room - _BOX_PADDING, label_width, "  ·  "):
                lines.label(text=line, translate=False)
        hint = "Chain directions with “then” or “and”. For “here”, click on the floor or point at it."
        paragraph(layout, hint if found else "No phrase has those words.", room, "INFO")


def _has_grammar(layout: Any, context: bpy.types.Context) -> bool:
    """A slip in the grammar file is shown in place of the buttons."""
    try:
        current_forms()
    except DirectorError as error:
        paragraph(layout, str(error), panel_width(context), "ERROR", alert=True)
        return False
    return True


def _give_typed(manager: Any, context: bpy.types.Context) -> None:
    if manager.voice_director_typed.strip() and give(manager.voice_director_typed):
        manager.voice_director_typed = ""


_register, _unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_MT_actors,
        VOICE_DIRECTOR_PT_director,
        VOICE_DIRECTOR_PT_directions,
        VOICE_DIRECTOR_PT_names,
        VOICE_DIRECTOR_PT_phrases,
    )
)


def register() -> None:
    bpy.types.WindowManager.voice_director_typed = StringProperty(
        name="Direction", description="Type anything that you could say, and press Enter", update=_give_typed
    )
    bpy.types.WindowManager.voice_director_search = StringProperty(
        name="Search", description="Show every phrase with these words", options={"TEXTEDIT_UPDATE"}
    )
    _register()


def unregister() -> None:
    _unregister()
    for name in ("voice_director_typed", "voice_director_search"):
        bpy.context.window_manager.property_unset(name)
        delattr(bpy.types.WindowManager, name)
