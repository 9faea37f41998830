"""The sidebar's Your Edits section: replanting the feet on a reshaped path, and discarding edits."""

import bpy

from ..base.errors import DirectorError
from ..stage.data import take_texts
from . import viewports
from .panel import Sidebar
from .status import status


def replant(scene: bpy.types.Scene) -> None:
    from ..stage.edits.replanting import ask_to_replant

    _prepare(scene)
    if not (names := ask_to_replant(scene)):
        raise DirectorError("no root path has been reshaped; edit its keys, or move the actor on a frame, first")
    _stage_again(scene, "Replant Feet")
    status.tell("done", f"Replanted the feet of {' and '.join(names)}.")


def discard(scene: bpy.types.Scene) -> None:
    from ..stage.edits.discarding import discard_edits

    _prepare(scene)
    count = discard_edits(scene)
    _stage_again(scene, "Discard Edits")
    status.tell("done", "The animation is as directed." + ' Your versions are named "Kept: …".' * bool(count))


def _prepare(scene: bpy.types.Scene) -> None:
    """Fails, if the take has a mistake in it, before anything is changed."""
    from .book import book
    from .rendering import renderer
    from .transport import transport

    if take_texts.current(scene) is None:
        raise DirectorError("there is no take yet")
    renderer.require_idle()
    if viewports.is_playing(scene):
        transport.cut(scene)
    book.production(scene)


def _stage_again(scene: bpy.types.Scene, message: str) -> None:
    from .book import book

    if text := take_texts.current(scene):
        book.rewrite(scene, text.as_string(), text)
    scene.frame_set(scene.frame_current)
    viewports.push_undo(scene, message)


class _OnTheTake(bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return take_texts.current(context.scene) is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            (replant if isinstance(self, VOICE_DIRECTOR_OT_replant_feet) else discard)(context.scene)
        except DirectorError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class VOICE_DIRECTOR_OT_replant_feet(_OnTheTake):
    bl_idname = "voice_director.replant_feet"
    bl_label = "Replant Feet"
    bl_description = "Plan the steps again for a root path whose keys you edited, or an actor that you moved on a frame"


class VOICE_DIRECTOR_OT_discard_edits(_OnTheTake):
    bl_idname = "voice_director.discard_edits"
    bl_label = "Discard Edits"
    bl_description = "Put the director's strips, keys and constraints back as directed. Your own tracks and keys stay"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = 'Your versions are put by, named "Kept: …".'
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Discard")


class VOICE_DIRECTOR_PT_cleanup(Sidebar, bpy.types.Panel):
    bl_label = "Your Edits"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text="After reshaping a root path:")
        self.layout.operator(VOICE_DIRECTOR_OT_replant_feet.bl_idname, icon="MOD_DYNAMICPAINT")
        self.layout.label(text="To go back to what was directed:")
        self.layout.operator(VOICE_DIRECTOR_OT_discard_edits.bl_idname, icon="LOOP_BACK")


register, unregister = bpy.utils.register_classes_factory(
    (VOICE_DIRECTOR_OT_replant_feet, VOICE_DIRECTOR_OT_discard_edits, VOICE_DIRECTOR_PT_cleanup)
)
