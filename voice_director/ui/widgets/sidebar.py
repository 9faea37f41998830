"""What the panels and operators of the Director tab have in common."""

from collections.abc import Callable
from typing import Any

import bpy

from ...app.state.status import status
from ...base.errors import DirectorError


class Sidebar:
    """The base of every panel in the Director tab."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Director"
    layout: Any


class Directing:
    report: Callable[[set[str], str], None]

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...app.take.follow_edits import catch_up
        from ...base.delivering import telling_what_is_kept

        try:
            catch_up(context.scene)
            with telling_what_is_kept(self._warn):
                self.run(context)
        except DirectorError as error:
            status().tell("error", error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def _warn(self, text: str) -> None:
        status().tell("note", text)
        self.report({"WARNING"}, text)


class Modal(Directing):
    """Goes on to take events, unless `run` was refused."""

    def execute(self, context: bpy.types.Context) -> set[str]:
        if "CANCELLED" in super().execute(context):
            return {"CANCELLED"}
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}
