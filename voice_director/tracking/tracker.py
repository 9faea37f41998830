"""From one picture after another to the people in them."""

import math

import cv2
import numpy as np

from .background import Background
from .camera_file import Camera
from .depth import Depth
from .figures import figures_in
from .people import People
from .pictures import halves, shrunk
from .seen import Seen

_PIXELS = 320 * 180  # that a view is worked on in
_BLIND = 6  # levels between the dark and the bright parts, under which a picture shows nothing
_BLINK = 5.0  # seconds of that for which people are taken to have stayed
_ELSEWHERE = 2.0  # seconds with most of the picture changed, after which the camera has been moved


class Tracker:
    """A stereo pair's views come side by side. `room` is what an earlier tracker learnt."""

    def __init__(self, camera: Camera, room: np.ndarray | None = None) -> None:
        self.camera, self.mount, self.people = camera, camera.mount, People()
        self.view: np.ndarray | None = None  # the last picture, as it was worked on
        self.background = None if room is None else Background(room)
        self._depth: Depth | None = None
        self._size = (0, 0)
        self._last = self._sighted = self._familiar = 0.0

    @property
    def is_blind(self) -> bool:
        return self._last - self._sighted > _BLINK

    def place(self, camera: Camera) -> None:
        """Takes new settings. The room is learnt again only if they change the picture."""
        if camera != self.camera:
            if (camera.is_stereo, camera.calibration) != (self.camera.is_stereo, self.camera.calibration):
                self.background, self.people.everyone = None, []
            self.camera, self.mount, self._size, self._depth = camera, camera.mount, (0, 0), None

    def see(self, picture: np.ndarray, now: float) -> tuple[Seen, ...]:
        """`picture` is BGR, and `now` is in seconds from the first."""
        views = self._views(picture)
        self.view, seconds, self._last = views[0], now - self._last, now
        if np.ptp(np.quantile(views[0][::8, ::8], (0.02, 0.98))) < _BLIND:
            return () if self.is_blind else self.people.seen
        self._sighted = now
        self.background = background = self.background or Background(views[0])
        difference = background.compare(views[0], seconds)
        if difference.changed.mean() < 0.6 or difference.rough.mean() < 0.15:
            self._familiar = now
        elif now - self._familiar > _ELSEWHERE:
            self.background = None
        points = self._depth.points(views[0], views[1], difference.changed) if self._depth else None
        figures = figures_in(difference, self.mount, points)
        for thing in self.people.update(figures, difference, now):
            background.take_in(cv2.dilate(thing.mask, np.ones((5, 5), np.uint8)))
        taken = np.zeros_like(difference.solid)  # Whole boxes, since some of a body may look like the room.
        for left, top, right, bottom in (box.clip(0).astype(int) for box in self.people.boxes(now)):
            taken[top:bottom, left:right] = 1
        background.learn(taken, seconds)
        return self.people.seen

    def _views(self, picture: np.ndarray) -> list[np.ndarray]:
        views = halves(picture) if self.camera.is_stereo else (picture,)
        if not any(self._size):
            height, width = views[0].shape[:2]
            scale = math.sqrt(_PIXELS / (height * width))
            self._size = max(round(width * scale), 32), max(round(height * scale), 32)
            if self.camera.is_stereo:
                self._depth = Depth(self.camera, views[0].shape, self._size)
                self.mount = self._depth.mount
        small = [shrunk(view, self._size) for view in views]
        return self._depth.lined_up(small) if self._depth else small
