"""Keeps the journal in step with saves, loads and undo, and offers back the takes of a Blender that crashed."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty, StringProperty

from ..app.journal.keeping import journal
from ..app.recovery.autosave import autosave
from ..app.recovery.offers import offers
from ..app.state.status import status
from ..base.errors import DirectorError
from .widgets.text_fitting import paragraph, sentence

if TYPE_CHECKING:
    from ..app.journal.journal_files import Orphan

POLL_SECONDS = 0.25
_POPOVER_UNITS, _UNIT = 15, 19  # pixels


def draw_offers(layout: Any, room: float) -> None:
    for orphan in offers().orphans:
        column, note = layout.box().column(), orphan.note
        paragraph(column, "Blender closed with unsaved work.", room, "ERROR", alert=True)
        what = ", ".join(entry.name for entry in note.takes) or "The set"
        where = Path(note.blend).name or "an unsaved file"
        when = time.strftime("%d %b, %H:%M", time.localtime(orphan.written))
        paragraph(column, sentence(orphan.fault) or f"{what} of {where}, {when}", room)
        row = column.row(align=True)
        if not orphan.fault:
            row.operator("voice_director.recover", text="Recover").journal = orphan.folder.name
        if note.takes:
            here = row.operator("voice_director.recover", text="Takes Only")
            here.journal, here.here = orphan.folder.name, True
        row.operator("voice_director.discard_recovery", text="", icon="TRASH").journal = orphan.folder.name


class _OnAnOffer:
    journal: StringProperty(name="Journal", description="Empty for the newest", options={"HIDDEN", "SKIP_SAVE"})

    def offer(self) -> "Orphan | None":
        offers().look()
        return next((orphan for orphan in offers().orphans if self.journal in ("", orphan.folder.name)), None)


class VOICE_DIRECTOR_OT_recover(_OnAnOffer, bpy.types.Operator):
    bl_idname = "voice_director.recover"
    bl_label = "Recover Takes"

    here: BoolProperty(name="Takes Only", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        if properties.here:
            return "Add the unsaved takes to the file that is open now, beside its own"
        return "Open the file as it was when Blender closed, with its takes. No saved file is changed"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ..app.recovery.restoring import file_to_open

        if self.here or not bpy.data.is_dirty or not (orphan := self.offer()) or not file_to_open(orphan):
            return self.execute(context)
        return context.window_manager.invoke_confirm(
            self,
            event,
            title="Close the open file without saving?",
            message="To keep its changes, save it first, or choose Takes Only.",
            confirm_text="Close and Recover",
            icon="WARNING",
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        if (orphan := self.offer()) is None:
            self.report({"ERROR"}, "There is nothing to recover")
            return {"CANCELLED"}
        try:
            offers().recover(orphan, self.here)
        except DirectorError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_discard_recovery(_OnAnOffer, bpy.types.Operator):
    """Delete this unsaved work for good"""

    bl_idname = "voice_director.discard_recovery"
    bl_label = "Discard Unsaved Takes"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        title = "Delete this unsaved work for good?"
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Discard", icon="WARNING")

    def execute(self, context: bpy.types.Context) -> set[str]:
        if orphan := self.offer():
            orphan.discard()
        offers().look()
        return {"FINISHED"}


class VOICE_DIRECTOR_PT_recovery(bpy.types.Panel):
    """Voice Director kept what was unsaved when Blender closed"""

    bl_space_type = "TOPBAR"
    bl_region_type = "HEADER"
    bl_label = "Recover Takes"
    bl_ui_units_x = _POPOVER_UNITS

    def draw(self, context: bpy.types.Context) -> None:
        draw_offers(self.layout, (_POPOVER_UNITS - 1) * _UNIT)


def _draw_notice(menus: Any, context: bpy.types.Context) -> None:
    """In the top bar, since the sidebar is shut in a Blender that has just started."""
    if offers().orphans:
        row = menus.layout.row()
        row.alert, row.emboss = True, "NORMAL"
        button = row.operator("wm.call_panel", text="Recover Takes", icon="ERROR")
        button.name, button.keep_open = "VOICE_DIRECTOR_PT_recovery", False


def _greet() -> None:
    offers().greet()


def _stand_in_for_autosave() -> float:
    autosave().poll()
    return POLL_SECONDS


@persistent
def _after_save(path: str, *_: object) -> None:
    from ..stage.data.file_endings import require_whole

    if path != bpy.data.filepath:  # It is a copy.
        return
    try:
        require_whole(Path(path))
    except DirectorError as error:
        status().tell("error", f"{error}. Save it elsewhere.")
    else:
        journal().start_afresh()


@persistent
def _after_load(*_: object) -> None:
    journal().start_afresh()


@persistent
def _after_undo(*_: object) -> None:
    journal().keep_all(bpy.context.scene)


_HANDLERS = {"save_post": _after_save, "load_post": _after_load, "undo_post": _after_undo, "redo_post": _after_undo}
_register, _unregister = bpy.utils.register_classes_factory(
    (VOICE_DIRECTOR_OT_recover, VOICE_DIRECTOR_OT_discard_recovery, VOICE_DIRECTOR_PT_recovery)
)


def register() -> None:
    _register()
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)
    bpy.types.TOPBAR_MT_editor_menus.append(_draw_notice)
    if not bpy.app.background:
        for timer in (_greet, _stand_in_for_autosave):
            bpy.app.timers.register(timer, first_interval=POLL_SECONDS, persistent=True)


def unregister() -> None:
    """Blender calls this as it quits, too."""
    for timer in filter(bpy.app.timers.is_registered, (_greet, _stand_in_for_autosave)):
        bpy.app.timers.unregister(timer)
    bpy.types.TOPBAR_MT_editor_menus.remove(_draw_notice)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    _unregister()
