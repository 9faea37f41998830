"""The journals of crashed Blenders that are on offer, and the recovery that is under way."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import bpy

from ...base.errors import DirectorError
from ..state.session import Part, part
from ..state.status import status

if TYPE_CHECKING:
    from ..journal.journal_files import Orphan

STEP_SECONDS = 0.25
_GREETING = "Blender closed with unsaved takes. Press Recover Takes, in the top bar."


class Offers(Part):
    def __init__(self) -> None:
        self.orphans: list[Orphan] = []
        self.steps: Iterator[None] = iter(())

    def look(self) -> None:
        from ..journal.journal_files import orphans

        before, self.orphans = self.orphans, orphans()
        if not self.orphans:
            status().forget(_GREETING)
        if self.orphans != before and not bpy.app.background:
            # The top bar is in no screen's areas, and setting this to itself redraws every window.
            view = bpy.context.preferences.view
            was_dirty, view.show_splash = bpy.context.preferences.is_dirty, view.show_splash
            bpy.context.preferences.is_dirty = was_dirty

    def greet(self) -> None:
        self.look()
        if self.orphans:
            status().tell("error", _GREETING)

    def recover(self, orphan: "Orphan", here: bool) -> None:
        """With no window there are no timers, so it is done at once."""
        from .restoring import recovering

        self.steps = recovering(orphan, here)
        if not bpy.app.background:
            return bpy.app.timers.register(_tick, persistent=True)
        try:
            list(self.steps)
        finally:
            self.look()

    def close(self) -> None:
        if bpy.app.timers.is_registered(_tick):
            bpy.app.timers.unregister(_tick)


offers = part(Offers)


def _tick() -> float | None:
    try:
        for _ in offers().steps:
            return STEP_SECONDS
    except DirectorError as error:
        status().tell("error", error)
    offers().look()
    return None
