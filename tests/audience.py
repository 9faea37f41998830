"""Painted people in a painted room, seen through a pinhole that shares no code with the tracker."""

import math
from functools import cache

import cv2
import numpy as np

SIZE = 480, 270
RED, BLUE, GREEN = (40, 50, 190), (170, 90, 30), (60, 150, 60)


def projected(points, height=2.0, tilt=20.0, view=70.0, aside=0.0, size=SIZE):
    """Pixels, and pixels a metre there, of points that are right, ahead and up."""
    x, y, z = (np.asarray(points, float) - (aside, 0, height)).T
    sin, cos, focal = (
        math.sin(math.radians(tilt)),
        math.cos(math.radians(tilt)),
        size[0] / 2 / math.tan(math.radians(view / 2)),
    )
    depth, down = y * cos - z * sin, -y * sin - z * cos
    return np.column_stack([x, down]) * focal / depth[:, None] + (np.array(size) - 1) / 2, focal / depth


@cache
def room(**lens):
    picture, random = np.zeros((SIZE[1], SIZE[0], 3), np.uint8), np.random.default_rng(0)
    picture[:] = 190, 185, 180
    for y in np.arange(0.75, 9, 0.25):
        for x in np.arange(-8, 8, 0.25):
            corners = projected([(x, y, 0), (x + 0.25, y, 0), (x + 0.25, y + 0.25, 0), (x, y + 0.25, 0)], **lens)[0]
            shade = np.array([110, 130, 150]) * random.uniform(0.8, 1.2)
            cv2.fillConvexPoly(picture, (corners * 16).astype(np.int32), shade.tolist(), cv2.LINE_AA, 4)
    return picture


def painted(people, **lens):
    """Each is (right, ahead, shirt), and a pile of balls of uneven shade."""
    picture = room(**lens).copy()
    for x, y, shirt in sorted(people, key=lambda each: -each[1]):
        random, trousers = np.random.default_rng(shirt), np.array(shirt) * 0.35
        balls = [(side, z, 0.07, trousers) for z in np.arange(0.07, 0.9, 0.05) for side in (-0.1, 0.1)]
        balls += [(side, z, 0.09, shirt) for z in np.arange(0.9, 1.42, 0.06) for side in (-0.15, 0.15, 0)]
        for side, z, radius, colour in [*balls, (0, 1.5, 0.05, (120, 150, 220)), (0, 1.6, 0.1, (120, 150, 220))]:
            (at,), (scale,) = projected([(x + side, y - 0.05, z)], **lens)
            shade = (np.array(colour) * random.uniform(0.7, 1.2)).tolist()
            cv2.circle(picture, (at * 16).astype(int).tolist(), int(radius * scale * 16), shade, -1, cv2.LINE_AA, 4)
    return picture


def pair(people, baseline=0.12):
    return np.hstack([painted(people, aside=side * baseline / 2) for side in (-1, 1)])


def walking(shirt, *stops):
    """`stops` are (seconds, right, ahead). Gives who is there at a time: nobody before the first or after the last."""
    times, rights, aheads = np.transpose(stops)
    return lambda t: (
        [(np.interp(t, times, rights), np.interp(t, times, aheads), shirt)] * int(times[0] <= t <= times[-1])
    )


def write_film(path, seconds, paint, rate=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, paint(0).shape[1::-1])
    for frame in range(round(seconds * rate)):
        writer.write(paint(frame / rate))
    writer.release()
    return path
