"""The sidebar's Clips section: teach a word from a file or an Action, correct it, or forget it."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...app.state import preferences
from ...app.state.status import status
from ...base.errors import DirectorError
from ..widgets.buttons import phrase_button
from ..widgets.jobs import Tab
from ..widgets.text_fitting import panel_width, paragraph

if TYPE_CHECKING:
    from ...motion.library.clip_settings import Settings

_ONCE: set[Any] = {"SKIP_SAVE"}
_UNSEEN: set[Any] = {"SKIP_SAVE", "HIDDEN"}
_KINDS = (
    ("AUTO", "Automatic", "Work it out from the motion"),
    ("GAIT", "Gait", "A stride that travels, even if it was made on the spot"),
    ("LOOP", "Loop", "A cycle in place"),
    ("ONCE", "Once", "Plays through"),
)


class _Teaching:
    report: Callable[[set[str], str], None]

    def jobs(self, scene: bpy.types.Scene) -> Iterable[Callable[[], str]]:
        """Each says what it did. One that fails does not stop the rest."""
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.take.follow_edits import catch_up

        catch_up(context.scene)
        done, faults = [], []
        try:
            for job in self.jobs(context.scene):
                try:
                    done.append(job())
                except DirectorError as error:
                    faults.append(str(error))
        except DirectorError as error:
            faults.append(str(error))
        status().messages.clear()
        for text in done:
            self.report({"INFO"}, text)
        for text in faults:
            status().tell("error", text)
            self.report({"WARNING" if done else "ERROR"}, text)
        if done:
            status().tell("done", f"Taught {len(done)} of {len(done + faults)} clips" if done[1:] else done[0])
        return {"FINISHED" if done else "CANCELLED"}


class _Corrected(_Teaching):
    layout: Any

    kind: EnumProperty(name="Kind", items=_KINDS, options=_ONCE)
    first: IntProperty(
        name="First Frame", description="The clip's own frames count from 1. 0 for its start", min=0, options=_ONCE
    )
    last: IntProperty(name="Last Frame", description="0 for the clip's end", min=0, options=_ONCE)
    fps: FloatProperty(
        name="True Frame Rate", description="Frames a second. 0 to believe the clip", min=0, max=1000, options=_ONCE
    )

    def settings(self) -> "Settings":
        from ...motion.library.clip_settings import Settings

        kind = None if self.kind == "AUTO" else self.kind.lower()
        return Settings(kind, self.first or None, self.last or None, round(self.fps, 3) or None)

    def draw_fields(self, *names: str) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in (*names, "kind", "first", "last", "fps"):
            self.layout.prop(self, name)


class _Named(_Corrected):
    word: StringProperty(name="Word", description="What to say. Empty to use its own name", options=_ONCE)
    replace: BoolProperty(
        name="Replace", description="Take a word that has a clip. Yours is kept, in “forgotten”", options=_ONCE
    )


class VOICE_DIRECTOR_OT_teach_bvh(_Named, bpy.types.Operator):
    """Teach a word from each chosen BVH, FBX or glTF file, or with none chosen from all in the folder"""

    bl_idname = "voice_director.teach_bvh"
    bl_label = "Teach File"

    filepath: StringProperty(subtype="FILE_PATH", options=_UNSEEN)
    directory: StringProperty(subtype="DIR_PATH", options=_UNSEEN)
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options=_UNSEEN)
    filter_glob: StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: bpy.types.Context) -> None:
        self.draw_fields("word", "replace")

    def jobs(self, scene: bpy.types.Scene) -> Iterable[Callable[[], str]]:
        from ...app.directing.teaching import clip_paths, teach_file

        names = [each.name for each in self.files if each.name]
        if (path := preferences.typed_path(self.directory if names else self.filepath or self.directory)) is None:
            raise DirectorError("choose a BVH, FBX or glTF file, or a folder of them")
        paths = clip_paths(path, names) if names or path.is_dir() else [path]
        if self.word.strip() and paths[1:]:
            raise DirectorError("one word cannot name several clips; leave it empty to use their files' names")
        return [partial(teach_file, scene, each, self.word, self.settings(), self.replace) for each in paths]


def _actions(_operator: object, _context: object, _typed: str) -> list[str]:
    from ...stage import MARK

    return [action.name for action in bpy.data.actions if MARK not in action]


def _armatures(_operator: object, _context: object, _typed: str) -> list[str]:
    return [each.name for each in bpy.data.objects if each.type == "ARMATURE"]


class VOICE_DIRECTOR_OT_teach_action(_Named, bpy.types.Operator):
    """Teach a word from an Action in this file, such as one that came with an FBX or a glTF"""

    bl_idname = "voice_director.teach_action"
    bl_label = "Teach Action"

    action: StringProperty(name="Action", search=_actions, options=_ONCE)
    armature: StringProperty(
        name="Armature", description="Whose action it is. Empty to find it", search=_armatures, options=_ONCE
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        active = context.view_layer.objects.active
        playing = active and active.animation_data and active.animation_data.action
        if not self.action and playing and playing.name in _actions(self, context, ""):
            self.action = playing.name
        return context.window_manager.invoke_props_dialog(self, width=360, confirm_text="Teach")

    def draw(self, context: bpy.types.Context) -> None:
        self.draw_fields("action", "armature", "word", "replace")

    def jobs(self, scene: bpy.types.Scene) -> Iterable[Callable[[], str]]:
        from ...app.directing.teaching import teach_action

        return [partial(teach_action, scene, self.action, self.armature, self.word, self.settings(), self.replace)]


class VOICE_DIRECTOR_OT_adjust_clip(_Corrected, bpy.types.Operator):
    """Trim this clip, or correct its kind or its frame rate"""

    bl_idname = "voice_director.adjust_clip"
    bl_label = "Adjust Clip"

    word: StringProperty(options=_UNSEEN)
    about: StringProperty(options=_UNSEEN)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...motion.importing.bvh import read_bvh

        try:
            bvh = read_bvh(self._fill_in())
        except DirectorError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.about = f"Its file has {len(bvh.values)} frames, at {1 / bvh.frame_time:.4g} a second"
        return context.window_manager.invoke_props_dialog(self, width=360, title=f"Adjust “{self.word}”")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text=self.about)
        self.draw_fields()

    def jobs(self, scene: bpy.types.Scene) -> Iterable[Callable[[], str]]:
        from ...app.directing.teaching import adjust

        self._fill_in()
        return [partial(adjust, scene, self.word, self.settings())]

    def _fill_in(self) -> Path:
        """Fields that were not given keep what the clip has. Returns its file."""
        from ...motion.library.clip_settings import read_settings
        from ...motion.library.teaching import file_of

        path = file_of(preferences.taught_folder(), self.word)
        for name, value in read_settings(path).given().items():
            if not self.properties.is_property_set(name):
                setattr(self, name, value.upper() if name == "kind" else min(value, 2**31 - 1))
        return path


class VOICE_DIRECTOR_OT_forget_clip(_Teaching, bpy.types.Operator):
    """Take this word out of your library. Its file is kept, in the library's “forgotten” folder"""

    bl_idname = "voice_director.forget_clip"
    bl_label = "Forget Clip"

    word: StringProperty(options=_UNSEEN)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = "Takes in other files that use it cannot be directed until it is taught again."
        return context.window_manager.invoke_confirm(
            self, event, title=f"Forget “{self.word}”?", message=message, confirm_text="Forget"
        )

    def jobs(self, scene: bpy.types.Scene) -> Iterable[Callable[[], str]]:
        from ...app.directing.teaching import forget

        return [partial(forget, scene, self.word)]


class VOICE_DIRECTOR_PT_clips(Tab, bpy.types.Panel):
    bl_label = tab = "Clips"
    bl_parent_id = "VOICE_DIRECTOR_PT_prepare"

    def draw(self, context: bpy.types.Context) -> None:
        from ...motion.library.own_files import bvh_files

        layout, folder, room = self.layout, preferences.taught_folder(), panel_width(context)
        row = layout.row(align=True)
        row.operator(VOICE_DIRECTOR_OT_teach_bvh.bl_idname, text="File…", icon="IMPORT")
        row.operator(VOICE_DIRECTOR_OT_teach_action.bl_idname, text="Action…", icon="ACTION")
        try:
            words = sorted(bvh_files(folder)) if folder.is_dir() else []
        except DirectorError as error:
            paragraph(layout, str(error), room, "ERROR", alert=True)
            return
        if not words:
            paragraph(layout, "Teach a clip a word, then say the word.", room, dim=True)
            return
        column = layout.column(align=True)
        for word in words:
            row = column.row(align=True)
            phrase_button(row, word, word, "Give this direction")
            row.operator(VOICE_DIRECTOR_OT_adjust_clip.bl_idname, text="", icon="PREFERENCES").word = word
            row.operator(VOICE_DIRECTOR_OT_forget_clip.bl_idname, text="", icon="X").word = word
        layout.operator("wm.path_open", text="Open Folder", icon="FILE_FOLDER").filepath = str(folder)


register, unregister = bpy.utils.register_classes_factory(
    (
        VOICE_DIRECTOR_OT_teach_bvh,
        VOICE_DIRECTOR_OT_teach_action,
        VOICE_DIRECTOR_OT_adjust_clip,
        VOICE_DIRECTOR_OT_forget_clip,
        VOICE_DIRECTOR_PT_clips,
    )
)
