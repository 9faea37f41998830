"""Downloads behind Blender's back. Each is a thread, which never touches bpy."""

import threading
import traceback

import bpy

from ..base.errors import DirectorError
from .state.session import Part, part
from .state.status import redraw

_REDRAW = 0.2  # seconds
_LAST_WORD = 2  # seconds for which disabling waits on a silent server


class _Cancelled(Exception):
    pass


class Fetch(threading.Thread):
    def __init__(self, kind: str) -> None:
        # A daemon, so that a silent server cannot keep Blender from quitting.
        super().__init__(name=f"Voice Director fetch: {kind}", daemon=True)
        self.kind, self.fraction, self.failure, self.cancelled = kind, 0.0, "", False

    @property
    def busy(self) -> bool:
        return self.is_alive() and not self.cancelled

    def run(self) -> None:
        try:
            from ..downloads import fetch

            if self.kind == "CAPTURE":
                fetch.fetch_capture(self._progress)
            elif self.kind == "BASE":
                fetch.fetch_base(self._progress)
            elif self.kind == "VOICES":
                fetch.fetch_voices(self._progress)
            else:
                fetch.fetch_vosk(self._progress, again=True)
        except _Cancelled:
            pass
        except DirectorError as error:
            self.failure = f"{error.cause} ({error.file})"
        except Exception as error:  # Or the bar would just vanish.
            traceback.print_exc()
            self.failure = f"The fetch failed: {error}"

    def _progress(self, done: int, total: int) -> None:
        if self.cancelled:
            raise _Cancelled
        self.fraction = done / total if total else 0


class Fetches(Part):
    def __init__(self) -> None:
        self.begun: list[Fetch] = []

    def latest(self, kind: str) -> Fetch | None:
        return next((fetch for fetch in reversed(self.begun) if fetch.kind == kind), None)

    def start(self, kind: str) -> bool:
        """Returns False if it is under way already."""
        if (fetch := self.latest(kind)) and fetch.busy:
            return False
        self.begun.append(fetch := Fetch(kind))
        fetch.start()
        if not bpy.app.timers.is_registered(_follow):
            bpy.app.timers.register(_follow, persistent=True)
        return True

    def close(self) -> None:
        for fetch in self.begun:
            fetch.cancelled = True
        for fetch in self.begun:
            fetch.join(_LAST_WORD)
        if bpy.app.timers.is_registered(_follow):
            bpy.app.timers.unregister(_follow)


fetches = part(Fetches)


def _follow() -> float | None:
    running = [fetch for fetch in fetches().begun if fetch.busy]
    if not bpy.app.online_access:
        for fetch in running:
            fetch.cancelled = True
    redraw("PREFERENCES")
    return _REDRAW if running else None
