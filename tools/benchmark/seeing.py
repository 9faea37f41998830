"""Vision on one core, from a camera's picture to who stands where."""

import time
from collections.abc import Iterator
from statistics import median, quantiles

import cv2

from tests.audience import BLUE, GREEN, RED, painted, pair, walking
from voice_director.tracking.camera_file import Camera
from voice_director.tracking.environment import environment_of
from voice_director.tracking.tracker import Tracker

from .rows import Row

FPS, RATE = 24, 15
_PEOPLE = (
    walking(RED, (0.5, -3, 3), (3, -1, 3), (7, 1, 3), (12, -1, 3)),
    walking(BLUE, (0.5, 4.5, 5), (3, 1.5, 5), (8, -2, 5), (12, 2, 5)),
    walking(GREEN, (1, 3.5, 4), (4, 2, 4), (12, 1, 4)),
)


def measure() -> Iterator[Row]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    for work, camera, paint in (("One camera", Camera(), painted), ("A stereo pair", Camera(baseline=0.12), pair)):
        tracker, times = Tracker(camera), []
        for frame in range(12 * RATE):
            small = paint([each for person in _PEOPLE for each in person(frame / RATE)])
            picture = cv2.resize(small, None, fx=8 / 3, fy=8 / 3)  # to 720p
            began = time.process_time()
            tracker.see(picture, frame / RATE)
            times.append(time.process_time() - began)
        middle, slow = median(times[3 * RATE :]), quantiles(times, n=20)[-1]
        detail = f"{middle * 1000:.1f} ms; {slow * 1000:.1f} ms at the 95th percentile"
        yield Row(f"{work}, with three people in 720p, median, in frames", middle * FPS, detail, at_most=0.5)
    view, began = cv2.resize(painted([]), (640, 360)), time.process_time()
    for _ in range(100):
        environment_of(view, Camera().mount, False)
    took = (time.process_time() - began) / 100
    yield Row("The environment for reflections, in frames", took * FPS, f"{took * 1000:.1f} ms")
    cv2.setNumThreads(threads)
