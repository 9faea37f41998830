"""The buttons that fetch capture, speech models and voices."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...app.fetching import fetches
from ..widgets.text_fitting import paragraph, sentence

_KINDS = [
    (
        "CAPTURE",
        "Motion Capture",
        "Footwork from the CMU Graphics Lab (mocap.cs.cmu.edu), and Microsoft Rocketbox's gestures",
    ),
    ("VOSK", "Vosk Model", "Alpha Cephei's small English model, 40 MB. Used when Engine is Vosk"),
    ("VOICES", "Piper Voices", "Three synthetic English voices for typed lines, 241 MB"),
    ("BASE", "Moonshine Base", "A larger speech model for noisy rooms, 63 MB. Used when Engine names it"),
]
_OFFLINE = "Online access is off. To fetch, allow it in Preferences > System > Network"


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
        return {"FINISHED" if fetches().start(self.kind) else "CANCELLED"}


class VOICE_DIRECTOR_OT_cancel_fetch(bpy.types.Operator):
    """Stop this download"""

    bl_idname = "voice_director.cancel_fetch"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    kind: EnumProperty(items=_KINDS)

    def execute(self, context: bpy.types.Context) -> set[str]:
        if fetch := fetches().latest(self.kind):
            fetch.cancelled = True
        return {"FINISHED"}


def labelled(layout: Any, text: str) -> Any:
    """A row that lines up with the properties."""
    split = layout.split(factor=0.4)
    split.use_property_split = False
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return split.row(align=True)


def draw(layout: Any, room: float) -> None:
    from ...downloads.fetch import has_base, has_capture, has_voices, has_vosk

    for (kind, label, _), present in zip(_KINDS, (has_capture(), has_vosk(), has_voices(), has_base()), strict=True):
        row, fetch = labelled(layout, label), fetches().latest(kind)
        if fetch and fetch.busy:
            row.progress(factor=fetch.fraction, text=f"{fetch.fraction:.0%}" if fetch.fraction else "Connecting")
            row.operator("voice_director.cancel_fetch", text="", icon="X").kind = kind
            continue
        if present:
            row.label(text="Fetched", icon="CHECKMARK")
        row.operator("voice_director.fetch", text="Fetch Again" if present else "Fetch", icon="IMPORT").kind = kind
        if fetch and fetch.failure and not fetch.cancelled:
            paragraph(layout, sentence(fetch.failure), room, "ERROR")
    if not bpy.app.online_access:
        paragraph(layout, _OFFLINE, room, "INFO")


register, unregister = bpy.utils.register_classes_factory((VOICE_DIRECTOR_OT_fetch, VOICE_DIRECTOR_OT_cancel_fetch))
