"""Stand-in actors for camera tests, and what a camera sees of them."""

import numpy as np

from voice_director.motion.skeleton import MANNEQUIN
from voice_director.plan.plan import Performance
from voice_director.plan.track import Track

FPS, WIDE = 24, 16 / 9


def actor(route):
    """Someone who goes from mark to mark, bobbing with each step."""
    marks = np.array(route, dtype=float)
    time = np.arange(-8, marks[-1, 0] * FPS + 9) / FPS
    x, y, z = (np.convolve(np.interp(time, marks[:, 0], c), np.ones(17) / 17, "valid") for c in marks.T[1:])
    speed = np.hypot(np.gradient(x), np.gradient(y)) * FPS
    heading, under_way = np.zeros(len(x)), np.flatnonzero(speed > 0.1)
    if under_way.size:
        bearing = np.unwrap(np.arctan2(np.gradient(x), -np.gradient(y))[under_way])
        heading = np.interp(np.arange(len(x)), under_way, bearing)
    z = z + 0.025 * np.minimum(speed, 1) * np.sin(np.arange(len(x)) * 4 * np.pi / FPS)
    root, head = (Track.starting(v[0]).extended(v[1:], 0.01) for v in (np.c_[x, y, heading], np.c_[x, y, z]))
    return Performance(MANNEQUIN, root, head, (), (), (root, root), root, (root, root))


def camera(shots, last):
    """Location, rotation and lens on every frame."""
    rows = np.zeros((last + 1, 7))
    for shot in shots:
        frames = np.arange(shot.start, last + 1)
        rows[shot.start :] = np.hstack([track.at(frames) for track in (shot.location, shot.rotation, shot.lens)])
    return rows


def seen(shots, points, aspect=WIDE):
    """Where a point a frame falls in the picture: -0.5 to 0.5 is inside."""
    rows = camera(shots, len(points) - 1)
    x, y, z = (points - rows[:, :3]).T
    tilt, pan = rows[:, 3], rows[:, 5]
    x, y = x * np.cos(pan) + y * np.sin(pan), y * np.cos(pan) - x * np.sin(pan)
    y, depth = y * np.cos(tilt) + z * np.sin(tilt), y * np.sin(tilt) - z * np.cos(tilt)
    assert depth.min() > 0.5
    height = depth * 36 / max(aspect, 1) / rows[:, 6]
    return np.c_[x / height / aspect, y / height]


def crown(performance):
    return performance.head.samples + np.array([0, 0, 0.19])


def feet(performance):
    return performance.head.samples * (1, 1, 0)


def fill(shots, performance, aspect=WIDE):
    return (seen(shots, crown(performance), aspect) - seen(shots, feet(performance), aspect))[:, 1]
