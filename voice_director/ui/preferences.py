"""The add-on's preferences, and what follows from them: the clip library and the folder that may be written."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, StringProperty

from ..base import files
from . import downloads
from .downloads import labelled
from .fitting import panel_width, paragraph
from .status import status

if TYPE_CHECKING:
    from ..motion.library.library import Library

ADD_ON = __name__.removesuffix(".ui.preferences")

_DEFAULT_MICROPHONE = "System Default"
_BOX_MARGINS = 20  # pixels
_ENGINES = [
    ("AUTO", "Automatic", "Vosk if you have named or fetched a model, otherwise the built-in engine"),
    ("BUILT_IN", "Built-in", "Moonshine, which comes with the add-on"),
    ("VOSK", "Vosk", "Needs a model: fetch one, or name its folder"),
]
_TALK_MODES = [
    ("HANDS_FREE", "Hands-Free", "Hear every phrase while listening"),
    ("HOLD", "Hold to Talk", "Hear only while the talk key is down"),
]
# Blender's own keymap leaves these free. The preferences store the place in this list, so add only at its end.
_TALK_KEYS = [
    *((key, key, "") for key in ("F5", "F6", "F7", "F8", "F10", "F13", "F14", "F15")),
    ("INSERT", "Insert", ""),
    ("PAUSE", "Pause", ""),
    ("BUTTON4MOUSE", "Mouse Button 4", ""),
    ("BUTTON5MOUSE", "Mouse Button 5", ""),
]
_DEFAULTS = SimpleNamespace(
    microphone="",
    engine="AUTO",
    model_folder="",
    language="",
    phrases_file="",
    clip_folders=(),
    talk_mode="HANDS_FREE",
    talk_key="F8",
    headphones=False,
    scratch_voices=True,
    voices_folder="",
)


class VOICE_DIRECTOR_PG_clip_folder(bpy.types.PropertyGroup):
    path: StringProperty(name="Folder", description="BVH files, each named after its verb", subtype="DIR_PATH")


def _languages(_preferences: object, _context: object, _typed: str) -> list[str]:
    from ..language.grammar.grammar import languages

    return sorted(languages())


class VoiceDirectorPreferences(bpy.types.AddonPreferences):
    bl_idname = ADD_ON

    microphone: StringProperty(name="Microphone", description="Its name. Empty for the system's default")
    engine: EnumProperty(name="Engine", items=_ENGINES, default=_DEFAULTS.engine)
    model_folder: StringProperty(
        name="Model Folder", description="An unzipped Vosk model. Empty for the fetched one", subtype="DIR_PATH"
    )
    language: StringProperty(
        name="Language",
        description="A code, or the path of a grammar file. Any language but English needs a Vosk model of its own",
        search=_languages,
    )
    phrases_file: StringProperty(
        name="Own Phrases", description="Your phrases, synonyms and macros. Read again when saved", subtype="FILE_PATH"
    )
    clip_folders: CollectionProperty(name="Clip Folders", type=VOICE_DIRECTOR_PG_clip_folder)
    talk_mode: EnumProperty(name="Talk", items=_TALK_MODES, default=_DEFAULTS.talk_mode)
    talk_key: EnumProperty(
        name="Talk Key", description="Hold this while you speak", items=_TALK_KEYS, default=_DEFAULTS.talk_key
    )
    headphones: BoolProperty(
        name="Headphones", description="The microphone cannot hear Blender's sound, so keep listening while lines play"
    )
    scratch_voices: BoolProperty(
        name="Scratch Voices", description="Speak newly typed lines, if there are voices to do it", default=True
    )
    voices_folder: StringProperty(
        name="Voices Folder", description="Your own Piper voices, cast before the fetched ones", subtype="DIR_PATH"
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout, room = self.layout, panel_width(context) - _BOX_MARGINS
        layout.use_property_split, layout.use_property_decorate = True, False
        microphone = labelled(layout, "Microphone")
        microphone.menu("VOICE_DIRECTOR_MT_microphones", text=self.microphone or _DEFAULT_MICROPHONE, translate=False)
        layout.row().prop(self, "talk_mode", expand=True)
        row = layout.row()
        row.active = self.talk_mode == "HOLD"
        row.prop(self, "talk_key")
        layout.prop(self, "headphones")

        layout.separator()
        layout.prop(self, "engine")
        row = layout.row()
        row.active = self.engine != "BUILT_IN"
        row.alert = _is_missing(self.model_folder)
        row.prop(self, "model_folder")
        self._draw_wording(layout, room)

        layout.separator()
        column = labelled(layout, "Clip Folders").column(align=True)
        for index, folder in enumerate(self.clip_folders):
            row = column.row(align=True)
            row.alert = _is_missing(folder.path)
            row.prop(folder, "path", text="")
            row.alert = False
            if index:
                row.operator("voice_director.raise_clip_folder", text="", icon="TRIA_UP").index = index
            row.operator("voice_director.remove_clip_folder", text="", icon="X").index = index
        column.operator("voice_director.add_clip_folder", icon="ADD")
        for typed in (self.model_folder, *(folder.path for folder in self.clip_folders)):
            if _is_missing(typed):
                paragraph(layout, f"There is no folder {typed}", room, "ERROR")

        layout.separator()
        self._draw_voices(layout, room)

        layout.separator()
        downloads.draw(layout, room)

    def _draw_voices(self, layout: Any, room: float) -> None:
        from ..speech.voices import models_in

        layout.prop(self, "scratch_voices")
        folder, row = voices_folder(), layout.row()
        row.active = self.scratch_voices
        row.alert = empty = folder is not None and (_is_missing(self.voices_folder) or not models_in(folder))
        row.prop(self, "voices_folder")
        if empty:
            paragraph(layout, f"There is no voice (NAME.onnx with NAME.onnx.json) in {folder}", room, "ERROR")

    def _draw_wording(self, layout: Any, room: float) -> None:
        layout.prop(self, "language", placeholder="en")
        layout.prop(self, "phrases_file")
        if not self.phrases_file.strip():
            labelled(layout, "").operator("voice_director.start_phrases", icon="FILE_NEW")
        status.names_wanted |= bool(self.language or self.phrases_file)
        if status.grammar_fault:
            paragraph(layout, status.grammar_fault, room, "ERROR", alert=True)
        elif status.spoken and status.spoken.language != "en" and (self.engine == "BUILT_IN" or not model_folder()):
            paragraph(layout, "This language needs Vosk, and the Model Folder of a model for it.", room, "ERROR")


class VOICE_DIRECTOR_MT_microphones(bpy.types.Menu):
    """The microphone that hears your directions"""

    bl_label = "Microphone"

    def draw(self, context: bpy.types.Context) -> None:
        from ..speech.sound.microphone import input_names

        names = input_names()
        for name in ("", *names):
            icon = "RADIOBUT_ON" if name == get().microphone else "RADIOBUT_OFF"
            text = name or _DEFAULT_MICROPHONE
            self.layout.operator("voice_director.choose_microphone", text=text, icon=icon, translate=False).name = name
        if not names:
            self.layout.label(text="No microphone was found. Press Listen to learn why", icon="ERROR")


def get() -> Any:
    """The preferences; or their defaults, if the package was registered without being enabled as an add-on."""
    add_on = bpy.context.preferences.addons.get(ADD_ON)
    return add_on.preferences if add_on and add_on.preferences else _DEFAULTS


def model_folder() -> Path | None:
    return typed_path(get().model_folder)


def voices_folder() -> Path | None:
    return typed_path(get().voices_folder)


def language() -> str:
    """A code, or the whole path of a grammar file. Empty for English."""
    typed = get().language.strip()
    return str(typed_path(typed)) if "." in typed else str(typed)


def phrases_file() -> Path | None:
    return typed_path(get().phrases_file)


def clip_folders() -> tuple[Path, ...]:
    return tuple(folder for row in get().clip_folders if (folder := typed_path(row.path)))


def taught_folder() -> Path:
    """Where clips taught in the viewport are kept. They come before those of the clip folders."""
    return files.downloads_folder() / "clips"


def lines_folder() -> Path:
    """Where recorded lines are written."""
    folder = files.downloads_folder() / "lines"
    with suppress(OSError):  # A full disk must not stop directions that record nothing.
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def library(capture: bool) -> "Library":
    """The same object, with the clips that it has read, until the folders or their files change."""
    from ..motion.library.library import fingerprint

    folders = (taught_folder(), *clip_folders()) if taught_folder().is_dir() else clip_folders()
    return _library(folders, capture, fingerprint(folders, capture))


@lru_cache(maxsize=2)
def _library(folders: tuple[Path, ...], capture: bool, _fingerprint: object) -> "Library":
    from ..motion.library.library import Library

    return Library(folders, capture)


def typed_path(typed: str) -> Path | None:
    # Windows's "Copy as path" adds the quotes.
    text = typed.strip().strip('"')
    return Path(os.path.expanduser(bpy.path.abspath(text))) if text else None  # noqa: PTH111 (Path's raises on ~typo)


def _is_missing(typed: str) -> bool:
    folder = typed_path(typed)
    return folder is not None and not os.path.isdir(folder)  # noqa: PTH112 (Path's raises on a name that is too long)


_CLASSES = (
    VOICE_DIRECTOR_PG_clip_folder,
    VoiceDirectorPreferences,
    VOICE_DIRECTOR_MT_microphones,
)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    if ADD_ON.startswith("bl_ext."):
        files.keep_downloads_in(Path(bpy.utils.extension_path_user(ADD_ON)))


def unregister() -> None:
    files.keep_downloads_in(None)
    _library.cache_clear()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
