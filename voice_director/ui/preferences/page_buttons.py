"""The operators behind the buttons in the preferences."""

import os
from pathlib import Path
from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ...app.state.preferences import get, typed_path
from ...base import files
from ...base.errors import DirectorError

_STARTER = """\
# Your own phrases for Voice Director. Save this file, and they can be said.
# Each line is what you say, a colon, and the directions that it means.
leg it: run fast

# [Words] may be left out, (this|that) is a choice, and {actor} or {thing} is passed on. These need quotes.
"greet {actor}": "face {actor} then wave"
"(take a breather|have a [little] rest)": sit down then wait five seconds then stand up

# A synonym stands for a word wherever that can be said.
synonyms:
  amble: walk
"""


class _Setting:
    """An operator that changes the preferences. Blender saves them only if it is told that they have changed."""

    bl_options = {"INTERNAL"}
    report: Any

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return isinstance(get(), bpy.types.AddonPreferences)

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            self.change(get())
        except DirectorError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.preferences.is_dirty = True
        return {"FINISHED"}

    def change(self, preferences: Any) -> None:
        raise NotImplementedError


class VOICE_DIRECTOR_OT_choose_microphone(_Setting, bpy.types.Operator):
    """Use this microphone from the next time that you press Listen"""

    bl_idname = "voice_director.choose_microphone"
    bl_label = "Choose Microphone"

    name: StringProperty()

    def change(self, preferences: Any) -> None:
        preferences.microphone = self.name


class VOICE_DIRECTOR_OT_start_phrases(_Setting, bpy.types.Operator):
    """Create a file for your own phrases, with examples, and use it. A file that exists is used as it is"""

    bl_idname = "voice_director.start_phrases"
    bl_label = "Create Starter File"

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default="*.yaml;*.yml", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.filepath = str(Path.home() / "my-phrases.yaml")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def change(self, preferences: Any) -> None:
        path = typed_path(self.filepath)
        if path is None or os.path.isdir(path):  # noqa: PTH112
            raise DirectorError("give the file a name, such as my-phrases.yaml")
        if not os.path.exists(path):  # noqa: PTH110
            with files.written_whole(path) as draft:
                draft.write_text(_STARTER, encoding="utf-8")
        preferences.phrases_file = str(path)


class VOICE_DIRECTOR_OT_add_clip_folder(_Setting, bpy.types.Operator):
    """Add a folder of BVH files, each named after the verb that it plays"""

    bl_idname = "voice_director.add_clip_folder"
    bl_label = "Add Folder"

    directory: StringProperty(subtype="DIR_PATH", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def change(self, preferences: Any) -> None:
        preferences.clip_folders.add().path = self.directory


class VOICE_DIRECTOR_OT_raise_clip_folder(_Setting, bpy.types.Operator):
    """Move this folder up. Where two folders have the same verb, the higher one plays it"""

    bl_idname = "voice_director.raise_clip_folder"
    bl_label = "Move Up"

    index: IntProperty(min=1)

    def change(self, preferences: Any) -> None:
        preferences.clip_folders.move(self.index, self.index - 1)


class VOICE_DIRECTOR_OT_remove_clip_folder(_Setting, bpy.types.Operator):
    """Stop using this folder. Its files are kept"""

    bl_idname = "voice_director.remove_clip_folder"
    bl_label = "Remove Folder"

    index: IntProperty(min=0)

    def change(self, preferences: Any) -> None:
        preferences.clip_folders.remove(self.index)


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_choose_microphone,
        VOICE_DIRECTOR_OT_start_phrases,
        VOICE_DIRECTOR_OT_add_clip_folder,
        VOICE_DIRECTOR_OT_raise_clip_folder,
        VOICE_DIRECTOR_OT_remove_clip_folder,
    )
)
