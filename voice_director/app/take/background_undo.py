"""Undo steps for what is staged unasked: a cut, or the animation following an edit.

Blender's undo keeps in memory whatever two steps have in common, so data that was replaced after the last step leaves
dangling pointers, and a crash. Every staging therefore needs a step. These ones are passed over, so that one Ctrl+Z
still takes back one thing that the animator did.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from .. import viewports
from ..state.scene_flags import STAGED
from ..state.session import Part, part


class BackgroundUndo(Part):
    def __init__(self) -> None:
        self._steps: set[tuple[str, str]] = set()  # the scene's fingerprint before and after each
        self._left = ""
        self._passed: set[str] = set()  # fingerprints since the last step, at any of which Blender may have pushed one

    @contextmanager
    def step(self, scene: bpy.types.Scene, message: str) -> Iterator[None]:
        before = _fingerprint(scene)
        yield
        viewports.push_undo(scene, message)
        after = _fingerprint(scene)
        self._steps |= {(each, after) for each in {before, *self._passed} if each != after}
        self._passed.clear()

    def owe(self, scene: bpy.types.Scene) -> None:
        """Before one of many stagings while playback rolls. They share a step, or they would fill the undo history."""
        self._passed.add(_fingerprint(scene))

    def pay(self, scene: bpy.types.Scene) -> None:
        """Before the director's next step, at a cut, and so before any undo."""
        if self._passed:
            with self.step(scene, "Play on"):
                pass

    def leaving(self, scene: bpy.types.Scene) -> None:
        self._left = _fingerprint(scene) if self._steps else ""

    def undone(self, scene: bpy.types.Scene) -> None:
        if self._steps and (_fingerprint(scene), self._left) in self._steps:
            bpy.app.timers.register(_undo_again)

    def redone(self, scene: bpy.types.Scene) -> None:
        if self._steps and (now := _fingerprint(scene)) != self._left and now in dict(self._steps):
            bpy.app.timers.register(_redo_again)

    def leave_file(self) -> None:
        self._steps.clear()
        self._passed.clear()


background_undo = part(BackgroundUndo)


def _fingerprint(scene: bpy.types.Scene) -> str:
    """Of the take and the set as they are, and as they were last staged."""
    from ...stage.edits.handles import fingerprint

    return f"{fingerprint(scene)} {scene.get(STAGED)}"


def _undo_again() -> None:
    viewports.step_history(bpy.ops.ed.undo)


def _redo_again() -> None:
    viewports.step_history(bpy.ops.ed.redo)
