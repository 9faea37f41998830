"""The add-on's page in Blender's preferences."""

import os
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...app.state.preferences import ADD_ON, DEFAULTS, get, model_folder, typed_path, voices_folder
from ...app.state.status import status
from ..widgets.text_fitting import panel_width, paragraph
from . import downloads
from .downloads import labelled

_DEFAULT_MICROPHONE = "System Default"
_BOX_MARGINS = 20  # pixels
_ENGINES = [
    ("AUTO", "Automatic", "The built-in engine, or Vosk if you name a Model Folder"),
    ("BUILT_IN", "Built-in", "Moonshine, which comes with the add-on"),
    ("VOSK", "Vosk", "Needs a model: fetch one, or name its folder"),
    ("BASE", "Moonshine Base", "A larger model, for noisy rooms. Fetch it first"),
]
_TALK_MODES = [
    ("HANDS_FREE", "Hands-Free", "Hear every phrase while listening"),
    ("HOLD", "Hold to Talk", "Hear only while the talk key is down"),
]
_CAMERA_SOURCES = [
    ("ONE", "One Camera", ""),
    ("PAIR", "Stereo Camera", "One that gives its two views side by side"),
    ("TWO", "Two Cameras", "Two alike, fixed side by side"),
    ("FILM", "A Film", "Played again and again, in place of a camera"),
]
_REFLECTIONS = [
    ("OFF", "None", ""),
    ("PLAIN", "What It Sees", "The actors' metal reflects what the camera sees"),
    ("MIRROR", "Convex Mirror", "A camera is aimed at a convex mirror, which fills its picture and faces the room"),
]
# The preferences store the place in this list, so add only at its end.
_TALK_KEYS = [
    *((key, key, "") for key in ("F5", "F6", "F7", "F8", "F10", "F13", "F14", "F15")),
    ("INSERT", "Insert", ""),
    ("PAUSE", "Pause", ""),
    ("BUTTON4MOUSE", "Mouse Button 4", ""),
    ("BUTTON5MOUSE", "Mouse Button 5", ""),
]
# Only those that Blender's own keymap leaves free. From 5.3, Mouse Button 4 frames the selection.
OFFERED_TALK_KEYS = [key for key, *_ in _TALK_KEYS if key != "BUTTON4MOUSE" or bpy.app.version < (5, 3)]


class VOICE_DIRECTOR_PG_clip_folder(bpy.types.PropertyGroup):
    path: StringProperty(name="Folder", description="BVH files, each named after its verb", subtype="DIR_PATH")


def _languages(_preferences: object, _context: object, _typed: str) -> list[str]:
    from ...language.grammar.grammar import languages

    return sorted(languages())


def _camera_chosen(_preferences: object, _context: object) -> None:
    from ...app.reacting.eye import eye

    eye().restart()


def _camera_number(name: str, default: int) -> Any:
    about = "The system's number for the camera. The first is 0"
    return IntProperty(name=name, description=about, default=default, min=0, max=63, update=_camera_chosen)


class VoiceDirectorPreferences(bpy.types.AddonPreferences):
    bl_idname = ADD_ON

    microphone: StringProperty(name="Microphone", description="Its name. Empty for the system's default")
    engine: EnumProperty(name="Engine", items=_ENGINES, default=DEFAULTS.engine)
    model_folder: StringProperty(
        name="Model Folder", description="An unzipped Vosk model, in place of the fetched one", subtype="DIR_PATH"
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
    talk_mode: EnumProperty(name="Talk", items=_TALK_MODES, default=DEFAULTS.talk_mode)
    talk_key: EnumProperty(
        name="Talk Key", description="Hold this while you speak", items=_TALK_KEYS, default=DEFAULTS.talk_key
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
    # These are shown in the Audience panel.
    camera_source: EnumProperty(name="Source", items=_CAMERA_SOURCES, update=_camera_chosen)
    camera_number: _camera_number("Number", DEFAULTS.camera_number)
    second_camera: _camera_number("Second", DEFAULTS.second_camera)
    camera_film: StringProperty(name="Film", subtype="FILE_PATH", update=_camera_chosen)
    reflections: EnumProperty(
        name="Reflections", items=_REFLECTIONS, default=DEFAULTS.reflections, update=_camera_chosen
    )
    mirror_camera: _camera_number("Its Camera", DEFAULTS.mirror_camera)
    screen_height: FloatProperty(
        name="Screen (m)",
        description="The height of the picture on the screen that a show plays on",
        default=DEFAULTS.screen_height,
        min=0.15,
        max=20,
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout, room = self.layout, panel_width(context) - _BOX_MARGINS
        layout.use_property_split, layout.use_property_decorate = True, False
        microphone = labelled(layout, "Microphone")
        microphone.menu("VOICE_DIRECTOR_MT_microphones", text=self.microphone or _DEFAULT_MICROPHONE, translate=False)
        layout.row().prop(self, "talk_mode", expand=True)
        row = labelled(layout, "Talk Key")
        row.active = self.talk_mode == "HOLD"
        row.menu("VOICE_DIRECTOR_MT_talk_keys", text=next(name for key, name, _ in _TALK_KEYS if key == self.talk_key))
        layout.prop(self, "headphones")

        layout.separator()
        layout.prop(self, "engine")
        row = layout.row()
        row.active = self.engine in ("AUTO", "VOSK")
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
        from ...speech.voices import models_in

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
        status().names_wanted |= bool(self.language or self.phrases_file)
        if status().grammar_fault:
            paragraph(layout, status().grammar_fault, room, "ERROR", alert=True)
        elif (
            (spoken := status().spoken)
            and spoken.language != "en"
            and (self.engine in ("BUILT_IN", "BASE") or not model_folder())
        ):
            paragraph(layout, "This language needs Vosk, and the Model Folder of a model for it.", room, "ERROR")


class VOICE_DIRECTOR_MT_microphones(bpy.types.Menu):
    """The microphone that hears your directions"""

    bl_label = "Microphone"

    def draw(self, context: bpy.types.Context) -> None:
        from ...speech.sound.microphone import input_names

        names = input_names()
        for name in ("", *names):
            icon = "RADIOBUT_ON" if name == get().microphone else "RADIOBUT_OFF"
            text = name or _DEFAULT_MICROPHONE
            self.layout.operator("voice_director.choose_microphone", text=text, icon=icon, translate=False).name = name
        if not names:
            self.layout.label(text="No microphone was found. Press Listen to learn why", icon="ERROR")


class VOICE_DIRECTOR_MT_talk_keys(bpy.types.Menu):
    """Hold this while you speak"""

    bl_label = "Talk Key"

    def draw(self, context: bpy.types.Context) -> None:
        for key in OFFERED_TALK_KEYS:
            self.layout.prop_enum(get(), "talk_key", key)


def _is_missing(typed: str) -> bool:
    folder = typed_path(typed)
    return folder is not None and not os.path.isdir(folder)  # noqa: PTH112 (Path's raises on a name that is too long)


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_PG_clip_folder,
        VoiceDirectorPreferences,
        VOICE_DIRECTOR_MT_microphones,
        VOICE_DIRECTOR_MT_talk_keys,
    )
)
