"""The buttons that fetch capture, the Vosk model and voices. Each fetch is a thread, which never touches bpy."""

import threading
import traceback
from typing import Any

import bpy
from bpy.props import EnumProperty

from ...base.errors import DirectorError
from ..widgets.text_fitting import paragraph, sentence

_KINDS = [
    ("CAPTURE", "Motion Capture", "Walks, runs and jumps from the CMU Graphics Lab, mocap.cs.cmu.edu"),
    ("VOSK", "Vosk Model", "Alpha Cephei's small English model, 40 MB"),
    ("VOICES", "Piper Voices", "Three synthetic English voices for typed lines, 241 MB"),
]
_OFFLINE = "Online access is off. To fetch, allow it in Preferences > System > Network"
_REDRAW = 0.2  # seconds
_LAST_WORD = 2  # seconds for which disabling waits on a silent server


class _Cancelled(Exception):
    pass


class Fetch(threading.Thread):
    def __init__(self, kind: str) -> None:
        # A daemon, so that a silent server cannot keep Blender from quitting.
        super().__init__(name=f"Voice Director fetch: {kind}", daemon=True)
        self.kind, self.fraction, self.failure, self.cancelled = kind, 0.0, "", False

    @property
    def busy(self) -> bool:
        return self.is_alive() and not self.cancelled

    def run(self) -> None:
        try:
            from ...downloads import fetch

            if self.kind == "CAPTURE":
                fetch.fetch_capture(self._progress)
            elif self.kind == "VOICES":
                fetch.fetch_voices(self._progress)
            else:
                fetch.fetch_vosk(self._progress, again=True)
        except _Cancelled:
            pass
        except DirectorError as error:
            self.failure = f"{sentence(error.cause)} ({error.file})"
        except Exception as error:  # Or the bar would just vanish.
            traceback.print_exc()
            self.failure = f"The fetch failed: {error}"

    def _progress(self, done: int, total: int) -> None:
        if self.cancelled:
            raise _Cancelled
        self.fraction = done / total if total else 0


_fetches: list[Fetch] = []


def latest(kind: str) -> Fetch | None:
    return next((fetch for fetch in reversed(_fetches) if fetch.kind == kind), None)


class VOICE_DIRECTOR_OT_fetch(bpy.types.Operator):
    bl_idname = "voice_director.fetch"
    bl_label = "Fetch"
    bl_options = {"INTERNAL"}

    kind: EnumProperty(items=_KINDS)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(f"Download: {about}" for kind, _, about in _KINDS if kind == properties.kind)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set(_OFFLINE)
        return bpy.app.online_access

    def execute(self, context: bpy.types.Context) -> set[str]:
        if (fetch := latest(self.kind)) and fetch.busy:
            return {"CANCELLED"}
        _fetches.append(fetch := Fetch(self.kind))
        fetch.start()
        if not bpy.app.timers.is_registered(_follow):
            bpy.app.timers.register(_follow, persistent=True)
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_cancel_fetch(bpy.types.Operator):
    """Stop this download, and keep none of it"""

    bl_idname = "voice_director.cancel_fetch"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    kind: EnumProperty(items=_KINDS)

    def execute(self, context: bpy.types.Context) -> set[str]:
        if fetch := latest(self.kind):
            fetch.cancelled = True
        return {"FINISHED"}


def _follow() -> float | None:
    running = [fetch for fetch in _fetches if fetch.busy]
    if not bpy.app.online_access:
        for fetch in running:
            fetch.cancelled = True
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "PREFERENCES":
                area.tag_redraw()
    return _REDRAW if running else None


def labelled(layout: Any, text: str) -> Any:
    """A row that lines up with the properties."""
    split = layout.split(factor=0.4)
    split.use_property_split = False
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return split.row(align=True)


def draw(layout: Any, room: float) -> None:
    from ...downloads.fetch import has_capture, has_voices, has_vosk

    for (kind, label, _), present in zip(_KINDS, (has_capture(), has_vosk(), has_voices()), strict=True):
        row, fetch = labelled(layout, label), latest(kind)
        if fetch and fetch.busy:
            row.progress(factor=fetch.fraction, text=f"{fetch.fraction:.0%}" if fetch.fraction else "Connecting")
            row.operator("voice_director.cancel_fetch", text="", icon="X").kind = kind
            continue
        if present:
            row.label(text="Fetched", icon="CHECKMARK")
        row.operator("voice_director.fetch", text="Fetch Again" if present else "Fetch", icon="IMPORT").kind = kind
        if fetch and fetch.failure and not fetch.cancelled:
            paragraph(layout, fetch.failure, room, "ERROR")
    if not bpy.app.online_access:
        paragraph(layout, _OFFLINE, room, "INFO")


_CLASSES = (VOICE_DIRECTOR_OT_fetch, VOICE_DIRECTOR_OT_cancel_fetch)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)


def unregister() -> None:
    for fetch in _fetches:
        fetch.cancelled = True
    for fetch in _fetches:
        fetch.join(_LAST_WORD)
    _fetches.clear()
    if bpy.app.timers.is_registered(_follow):
        bpy.app.timers.unregister(_follow)
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
