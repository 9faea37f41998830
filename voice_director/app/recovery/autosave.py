"""Copies the file into the journal while we listen, since a modal operator stops Blender's own autosave."""

import time

import bpy

from ..journal.keeping import journal
from ..state.session import Part, part
from ..state.status import status
from ..viewports import is_tool_in_use


class Autosave(Part):
    _copied_at: float | None = None  # during this spell of listening

    def poll(self) -> None:
        """As listening starts, and then as often as Blender would, but never during playback or a drag."""
        paths, windows = bpy.context.preferences.filepaths, bpy.context.window_manager.windows
        if status().microphone == "off":
            self._copied_at = None
        elif paths.use_auto_save_temporary_files and (bpy.data.is_dirty or not bpy.data.filepath):
            due = self._copied_at is None or time.monotonic() - self._copied_at > 60 * paths.auto_save_time
            busy = is_tool_in_use() or bpy.app.is_job_running("RENDER")
            busy |= any(window.screen.is_animation_playing for window in windows)
            if due and not busy and status().microphone != "line":
                self._copied_at = time.monotonic()
                journal().copy_file(windows[0].scene)

    def leave_file(self) -> None:
        self._copied_at = None


autosave = part(Autosave)
