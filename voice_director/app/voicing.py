"""Scratch voices in the viewport. A typed line waits for its sound while that is made aside, and playback goes on."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

import bpy

from ..base.errors import DirectorError
from ..speech.voices import speak, stop_speaking
from .production import Production
from .scratch_voices import Dubbing, Reading
from .state import preferences
from .state.session import Part, part
from .state.status import redraw, status

_POLL = 0.05  # seconds
_BUSY = "Voicing the line…"


class _Queue(Part):
    def __init__(self) -> None:
        self.waiting: deque[tuple[threading.Thread | None, Callable[[], None]]] = deque()

    def drop_stale(self) -> None:
        cancel()

    def leave_file(self) -> None:
        cancel(for_good=True)


_queue = part(_Queue)


def dubbing_for(production: Production) -> Dubbing:
    _queue()  # so that the voices are freed with the file
    if preferences.get().scratch_voices:
        return Dubbing.with_voices(production, preferences.voices_folder(), preferences.lines_folder())
    return Dubbing(production, (), preferences.lines_folder())


def is_busy() -> bool:
    return bool(_queue().waiting)


def when_spoken(readings: Sequence[Reading], then: Callable[[], None]) -> None:
    """Calls `then` before anything that is waiting, once those sounds can be had at once."""
    thread = threading.Thread(target=_rehearse, args=(readings,), name="Voice Director voice", daemon=True)
    thread.start()
    _queue().waiting.appendleft((thread, then))
    status().tell("quiet", _BUSY)
    if not bpy.app.timers.is_registered(_follow):
        bpy.app.timers.register(_follow, first_interval=_POLL)


def afterwards(then: Callable[[], None]) -> None:
    """While busy, keeps what is typed in order."""
    _queue().waiting.append((None, then))


def cancel(for_good: bool = False) -> None:
    """Drops what is waiting. `for_good` also frees the voices."""
    threads = [thread for thread, _ in _queue().waiting if thread]
    _queue().waiting.clear()
    if threads or for_good:
        stop_speaking()
    for thread in threads:
        thread.join()
    status().forget(_BUSY)
    if bpy.app.timers.is_registered(_follow):
        bpy.app.timers.unregister(_follow)


def _rehearse(readings: Sequence[Reading]) -> None:
    with suppress(DirectorError):  # It is met again, and told, when the line is given.
        for reading in readings:
            speak(*reading)


def _follow() -> float | None:
    try:
        while _queue().waiting and not ((thread := _queue().waiting[0][0]) and thread.is_alive()):
            status().forget(_BUSY)
            redraw()
            _queue().waiting.popleft()[1]()
    except Exception:  # Blender drops a timer that fails, and all that is typed later would wait for ever.
        _queue().waiting.clear()
        raise
    return _POLL if _queue().waiting else None
