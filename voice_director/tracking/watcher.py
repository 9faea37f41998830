"""Captures and tracks on a thread. Only the latest picture is held, and only in memory."""

import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..base.errors import DirectorError
from .camera_file import Camera
from .chessboard import ENOUGH_VIEWS, Chessboard
from .environment import environment_of
from .mount import Mount
from .pictures import halves, is_side_by_side, shrunk
from .seen import Seen
from .tracker import Tracker

RATE = 15  # looks a second
SILENCE = 3.0  # seconds without a picture, after which a camera has gone
GONE = "the camera has stopped giving pictures. Plug it in, and turn it on again"
_PREVIEW_WIDTH = 640


class Source(Protocol):
    def read(self) -> np.ndarray | None:
        """Waits for the next picture. None if there is none just now."""

    def close(self) -> None: ...


@dataclass(frozen=True, eq=False)
class Look:
    """`view` is BGR, and is the picture that the boxes are in."""

    moment: float
    view: np.ndarray
    people: tuple[Seen, ...] = ()
    mount: Mount | None = None  # with the lens that the view has
    environment: np.ndarray | None = None
    is_blind: bool = False


class Watcher(threading.Thread):
    """Other threads read `latest` and `failure`, and may replace `camera`, `mirror` and `chessboard` at any time.

    `mirror` is whether the environment is in a convex mirror, or None if none is wanted.
    """

    def __init__(self, source: Callable[[], Source], camera: Camera, tracks: bool = True) -> None:
        # A daemon, so that a driver that hangs cannot keep Blender from quitting.
        super().__init__(name="Voice Director camera", daemon=True)
        self.camera, self._source, self._tracks = camera, source, tracks
        self.mirror: bool | None = None
        self.chessboard: Chessboard | None = None
        self.latest: Look | None = None
        self.failure = ""
        self._ending = threading.Event()
        self._tracker: Tracker | None = None
        self._began = 0.0

    @property
    def is_current(self) -> bool:
        """A camera that is unplugged may just keep its reader waiting."""
        return self.latest is not None and time.monotonic() - self.latest.moment < SILENCE

    def stop(self) -> None:
        self._ending.set()

    def run(self) -> None:
        try:
            with closing(self._source()) as source:
                self._watch(source)
        except DirectorError as error:
            self.failure = str(error)
        except Exception as error:  # Or the camera would seem to be on.
            traceback.print_exc()
            self.failure = f"the camera failed: {error}"
        finally:
            self.latest = self._tracker = None

    def _watch(self, source: Source) -> None:
        due = heard = time.monotonic()
        while not self._ending.is_set():
            picture, now = source.read(), time.monotonic()
            if picture is None:
                if now - heard > SILENCE:
                    raise DirectorError(GONE)
                continue
            heard = now
            if now >= due - 0.25 / RATE:
                due, self.latest = max(due + 1 / RATE, now), self._look(picture, now)

    def _look(self, picture: np.ndarray, now: float) -> Look:
        camera, board, mirror = self.camera, self.chessboard, self.mirror
        is_pair = is_side_by_side(picture.shape[1] / picture.shape[0])
        if (board or camera.is_stereo) and picture.shape[1] < 2 * picture.shape[0]:
            if board:
                raise DirectorError("this camera does not give two views side by side")
            camera = camera.as_one()
        view = halves(picture)[0] if camera.is_stereo or board or is_pair else picture
        picture = picture if camera.is_stereo or board else view
        view = shrunk(view, (_PREVIEW_WIDTH, max(_PREVIEW_WIDTH * view.shape[0] // view.shape[1], 1)))
        if board:
            if len(board.views) < ENOUGH_VIEWS:
                board.offer(*halves(picture))
            self._tracker = None
            return Look(now, view)
        environment = None if mirror is None else environment_of(view, camera.mount, mirror)
        if not self._tracks:
            return Look(now, view, environment=environment)
        if self._tracker is None:
            self._tracker, self._began = Tracker(camera), now
        self._tracker.place(camera)
        people = self._tracker.see(picture, now - self._began)
        if camera.calibration and self._tracker.view is not None:
            view = self._tracker.view
        return Look(now, view, people, self._tracker.mount, environment, self._tracker.is_blind)
