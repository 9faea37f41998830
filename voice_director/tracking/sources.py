"""Where pictures come from: a film, or one or two cameras."""

import math
import os
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from ..base.errors import DirectorError

_LARGEST = 8192 * 4320  # pixels
_WANTED = 1280, 720  # of a camera, which gives the nearest that it has
_UNREADABLE = "this is not a film that can be read; save it as an MP4 with H.264"
_PERMISSIONS = {
    "darwin": "allow Blender in System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps in Settings > Privacy > Camera",
}
DEVICES = Path("/dev")


def _quietly() -> None:
    """Our messages say what is wrong, so the libraries' own stay out of the terminal."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    getattr(getattr(cv2.utils, "logging", cv2), "setLogLevel")(0)  # noqa: B009 (Its home differs by version.)


class Film:
    """`seconds` is the length that it claims, `now` the present frame's time, and `played` that frame's end."""

    def __init__(self, path: Path) -> None:
        _quietly()
        try:
            path.open("rb").close()
        except OSError as error:
            raise DirectorError(f"cannot be read: {error.strerror}", path) from None
        # An absolute path cannot be taken for a network address.
        self._capture = capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._path, rate = path, capture.get(cv2.CAP_PROP_FPS)
        width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        is_text = int(capture.get(cv2.CAP_PROP_FOURCC)) == cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg can play that.
        if not capture.isOpened() or not 0 < width * height <= _LARGEST or not 0 < rate < math.inf or is_text:
            capture.release()
            raise DirectorError(_UNREADABLE, path)
        self.aspect, self._frame_seconds = width / height, 1 / rate
        self.seconds = max(capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) / rate
        self.now = self.played = 0.0
        self._frames = 0

    def advance(self) -> bool:
        """Returns whether there was another frame."""
        if not self._capture.grab():
            if self._frames < 2:
                raise DirectorError("this is a single picture, not a film" if self._frames else _UNREADABLE, self._path)
            return False
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000  # A phone's frames come unevenly.
        self.now = stamp if stamp > self.now else self.played
        self.played, self._frames = self.now + self._frame_seconds, self._frames + 1
        return True

    def picture(self) -> np.ndarray | None:
        return self._capture.retrieve()[1]

    def close(self) -> None:
        self._capture.release()


class FilmAsCamera:
    """At its own pace, again and again."""

    def __init__(self, path: Path) -> None:
        self._path, self._film, self._began = path, Film(path), time.monotonic()

    def read(self) -> np.ndarray | None:
        time.sleep(min(max(self._film.played - (time.monotonic() - self._began), 0), 1))
        while self._film.advance():
            if self._film.played >= time.monotonic() - self._began - 0.05:
                return self._film.picture()
        self.close()
        self._film, self._began = Film(self._path), time.monotonic()
        return None

    def close(self) -> None:
        self._film.close()


class Webcams:
    """By the system's numbers, from 0. Two are a stereo pair, and their pictures come side by side."""

    def __init__(self, numbers: tuple[int, ...]) -> None:
        _quietly()
        self._captures: list[cv2.VideoCapture] = []
        for number in numbers:
            self._captures.append(capture := cv2.VideoCapture(number))
            if capture.isOpened():
                capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # Two uncompressed fill a USB port.
                capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED[0])
                capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED[1])
                capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
            if not capture.isOpened() or not any(capture.grab() for _ in range(3)):
                self.close()
                raise DirectorError(_why_not(number))

    def read(self) -> np.ndarray | None:
        if not all([capture.grab() for capture in self._captures]):  # noqa: C419 (All are grabbed at one moment.)
            time.sleep(0.1)
            return None
        views = [capture.retrieve()[1] for capture in self._captures]
        if any(view is None for view in views):
            return None
        if views[0].shape != views[-1].shape:
            raise DirectorError("the two cameras give pictures of different sizes; a pair must be alike")
        return views[0] if len(views) == 1 else np.hstack(views)

    def close(self) -> None:
        for capture in self._captures:
            capture.release()


def _why_not(number: int) -> str:
    """OpenCV gives no reason, and only Linux shows it another way."""
    busy = "close the other program that is using it"
    if advice := _PERMISSIONS.get(sys.platform):
        return f"camera {number} cannot be opened. Plug it in, {busy}, or {advice}"
    if not (device := DEVICES / f"video{number}").exists():
        return f"there is no camera {number}. Plug one in, or choose another number"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"camera {number} is denied to you: join the group that owns {device}"
    return f"camera {number} is busy: {busy}"
