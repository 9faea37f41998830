"""The camera that watches the audience. It is off until asked for, and no picture reaches Blender's data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from ...base import files
from ...base.errors import DirectorError
from ...tracking import require_opencv
from ..state import preferences
from ..state.session import Part, part
from ..state.status import redraw, status

if TYPE_CHECKING:
    import numpy as np

    from ...tracking.camera_file import Calibration, Camera
    from ...tracking.chessboard import Chessboard
    from ...tracking.mount import Mount
    from ...tracking.seen import Seen
    from ...tracking.watcher import Look, Source, Watcher

_POLL = 1 / 30  # seconds
_LAST_WORD = 2  # seconds for which turning off waits on a driver
_BLIND = "The camera shows nothing. Uncover it, light the room, or allow Blender to use it."


class Eye(Part):
    """`clicks` are the corners clicked so far, while the floor is being clicked."""

    def __init__(self) -> None:
        self._watchers: list[Watcher] = []  # The first tracks, and the last is for reflections.
        self._camera: Camera | None = None
        self._drawn: Look | None = None
        self.clicks: list[tuple[float, float]] | None = None

    @property
    def is_on(self) -> bool:
        return bool(self._watchers)

    @property
    def look(self) -> "Look | None":
        return self._watchers[0].latest if self._watchers else None

    @property
    def people(self) -> "Sequence[Seen]":
        return look.people if (look := self.look) and self._watchers[0].is_current else ()

    @property
    def environment(self) -> "np.ndarray | None":
        return look.environment if self._watchers and (look := self._watchers[-1].latest) else None

    @property
    def chessboard(self) -> "Chessboard | None":
        return self._watchers[0].chessboard if self._watchers else None

    @property
    def camera(self) -> "Camera":
        """As last set up. One that cannot be read is an error, and is left as it is."""
        from ...tracking.camera_file import Camera, read_camera

        if self._camera is None:
            self._camera = read_camera(camera_file()) if camera_file().exists() else Camera()
        return self._camera

    def turn_on(self) -> None:
        if self.is_on:
            return
        require_opencv()
        from ...tracking.sources import Webcams
        from ...tracking.watcher import Watcher

        chosen, self._camera = preferences.get(), None
        source, numbers = _source()
        in_mirror = chosen.reflections == "MIRROR"
        is_shared = in_mirror and chosen.mirror_camera in numbers
        watchers = [Watcher(source, self._in_use(), tracks=not is_shared)]
        if in_mirror and not is_shared:
            watchers.append(
                Watcher(
                    partial(Webcams, (chosen.mirror_camera,)),
                    self.camera.as_one(),
                    tracks=False,
                )
            )
        watchers[-1].mirror = None if chosen.reflections == "OFF" else in_mirror
        if is_shared:
            status().tell(
                "note", "This camera looks into the mirror, so it sees nobody's place. That takes a second one."
            )
        elif chosen.camera_source in ("PAIR", "TWO") and not self.camera.is_stereo:
            status().tell("note", "The pair is not calibrated yet, so only its left view is used.")
        self._watchers = watchers
        for watcher in watchers:
            watcher.start()
        bpy.app.timers.register(_poll, persistent=True)
        _redraw_signs()

    def turn_off(self) -> None:
        watchers, self._watchers, self._drawn, self.clicks = self._watchers, [], None, None
        for watcher in watchers:
            watcher.stop()
        for watcher in watchers:
            watcher.join(_LAST_WORD)
        if bpy.app.timers.is_registered(_poll):
            bpy.app.timers.unregister(_poll)
        if watchers:
            _redraw_signs()

    leave_file = turn_off

    def restart(self) -> None:
        """For another choice of camera."""
        if self.is_on:
            self.turn_off()
            try:
                self.turn_on()
            except DirectorError as error:
                status().tell("error", error)

    def place(self, mount: "Mount") -> None:
        self._keep(replace(self.camera, mount=mount, is_placed=True))

    def place_by(self, clicks: Sequence[tuple[float, float]], aspect: float, width: float, depth: float) -> None:
        """`clicks` are shares of the picture, at the corners of a rectangle of that many metres."""
        import numpy as np

        from ...tracking.floor_clicks import mount_from

        corners = (np.array(clicks) - 0.5) * (aspect, 1) / max(aspect, 1)
        self.place(mount := mount_from(corners, width, depth, (self.look and self.look.mount) or self.camera.mount))
        status().tell("done", f"The camera is {mount.height:.2f} m up, and tilts {mount.tilt:.0f}° down.")

    def calibrate(self, calibration: "Calibration") -> None:
        self._keep(replace(self.camera, baseline=None, calibration=calibration))
        status().tell("done", f"Calibrated: {calibration}.")

    def show_board(self, board: "Chessboard | None") -> None:
        """The pair is calibrated as soon as it has been shown the board in enough places. None calls that off."""
        if self._watchers:
            self._watchers[0].chessboard = board

    def poll(self) -> None:
        from ...tracking.chessboard import ENOUGH_VIEWS
        from ...tracking.watcher import GONE

        failures = (each.failure or GONE * (each.latest is not None and not each.is_current) for each in self._watchers)
        if failure := next(filter(None, failures), ""):
            self.turn_off()
            return status().tell("error", failure)
        if (board := self.chessboard) and len(board.views) >= ENOUGH_VIEWS:
            self.show_board(None)
            try:
                self.calibrate(board.calibration())
            except DirectorError as error:
                status().tell("error", error)
        if (look := self.look) is not self._drawn:
            if look and look.is_blind and not (self._drawn and self._drawn.is_blind):
                status().tell("note", _BLIND)
            self._drawn = look
            redraw()

    def _keep(self, camera: "Camera") -> None:
        from ...tracking.camera_file import written

        with files.written_whole(camera_file()) as draft:
            draft.write_text(written(camera), encoding="utf-8")
        self._camera = camera
        if self._watchers:
            self._watchers[0].camera = self._in_use()

    def _in_use(self) -> "Camera":
        """A calibration is kept while one camera is used alone. A film has its own camera file, if any."""
        from ...tracking.camera_file import file_beside, read_camera

        kind, film = preferences.get().camera_source, preferences.typed_path(preferences.get().camera_film)
        if kind == "FILM" and film and (own := file_beside(film)):
            return read_camera(own)
        return self.camera.as_one() if kind == "ONE" else self.camera


eye = part(Eye)


def camera_file() -> Path:
    return files.downloads_folder() / "audience.camera.json"


def _source() -> "tuple[Callable[[], Source], tuple[int, ...]]":
    """With the numbers of the cameras that it uses."""
    from ...tracking.sources import FilmAsCamera, Webcams

    chosen = preferences.get()
    if chosen.camera_source == "FILM":
        if (film := preferences.typed_path(chosen.camera_film)) is None:
            raise DirectorError("choose the film first")
        return partial(FilmAsCamera, film), ()
    numbers = (chosen.camera_number, chosen.second_camera)[: 1 + (chosen.camera_source == "TWO")]
    if len(set(numbers)) < len(numbers):
        raise DirectorError("the two cameras of a pair need different numbers")
    return partial(Webcams, numbers), numbers


def _redraw_signs() -> None:
    """No area holds the status bar, but clearing its text redraws it."""
    for window in bpy.context.window_manager.windows:
        with bpy.context.temp_override(window=window):
            window.workspace.status_text_set_internal(None)
    redraw()


def _poll() -> float | None:
    eye().poll()
    return _POLL if eye().is_on else None
