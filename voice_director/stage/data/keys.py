"""Reading and writing whole F-curves at once, which is some 25 times faster than a key at a time."""

import bpy
import numpy as np

from ...plan.track import Track

# A key is a row: frame and value, the same for each handle, then `_CHOICES`, which foreach_set takes by number.
_POINTS = ("co", "handle_left", "handle_right")
_CHOICES = ("interpolation", "handle_left_type", "handle_right_type")
_BEZIER, _ALIGNED = 2, 3
COLUMNS = 9
_BULK_GAIN = 12  # about how many keys are read and written back in bulk in the time that one is set by itself


def write_track(
    curve: bpy.types.FCurve, track: Track, channel: int, first_frame: int, scale: float = 1.0, offset: float = 0.0
) -> None:
    write_rows(curve, track_rows(track, channel, first_frame, scale, offset))


def write_keys(curve: bpy.types.FCurve, frames: np.ndarray, values: np.ndarray, slopes: np.ndarray) -> None:
    write_rows(curve, hermite_rows(frames, values, slopes))


def track_rows(track: Track, channel: int, first_frame: int, scale: float = 1.0, offset: float = 0.0) -> np.ndarray:
    """The track's keys, with its frame 0 at `first_frame` and values `* scale + offset`."""
    keys = slice(None) if track.needed is None else track.needed[:, channel]
    values, slopes = track.key_values[keys, channel] * scale + offset, track.key_slopes[keys, channel] * scale
    return hermite_rows(track.key_frames[keys] + first_frame, values, slopes)


def hermite_rows(frames: np.ndarray, values: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """A cubic Hermite curve is a Bezier curve with handles at a third of each span. `values` may be several curves'."""
    thirds = np.ones(len(frames) + 1)
    if len(frames) > 1:
        thirds[1:-1] = (frames[1:] - frames[:-1]) / 3
        thirds[0], thirds[-1] = thirds[1], thirds[-2]
    rows = np.empty((*values.shape, COLUMNS), np.float32)
    rows[..., 0], rows[..., 1] = frames, values
    for column, reach in ((2, -thirds[:-1]), (4, thirds[1:])):
        rows[..., column], rows[..., column + 1] = frames + reach, values + slopes * reach
    rows[..., 6:] = _BEZIER, _ALIGNED, _ALIGNED
    return rows


def hermite_values(rows: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Only for rows that `hermite_rows` made."""
    at = np.interp(frames, rows[:, 0], np.arange(len(rows)))
    left, right, u = rows[np.floor(at).astype(int)], rows[np.ceil(at).astype(int)], at % 1
    return (1 - u) ** 3 * left[:, 1] + 3 * u * (1 - u) * ((1 - u) * left[:, 5] + u * right[:, 3]) + u**3 * right[:, 1]


def write_rows(curve: bpy.types.FCurve, rows: np.ndarray) -> None:
    """Replaces the curve's keys."""
    points = curve.keyframe_points
    points.clear()
    points.add(len(rows))
    for index, name in enumerate(_POINTS):
        points.foreach_set(name, rows[:, 2 * index : 2 * index + 2].astype(np.float32).ravel())
    for name, column in zip(_CHOICES, rows[:, 6:].T, strict=True):
        if name != "interpolation" or (column != _BEZIER).any():  # as new keys are
            points.foreach_set(name, column.astype(np.int32))
    curve.update()


def ends_with(curve: bpy.types.FCurve, rows: np.ndarray, slack: np.ndarray) -> bool:
    """Whether its last keys are those that `hermite_rows` made. A few keys are quicker to read one at a time."""
    if len(rows) <= len(curve.keyframe_points) < _BULK_GAIN * (len(rows) - 8):
        return bool((abs(read_rows(curve)[-len(rows) :] - rows) <= slack).all())
    keys = curve.keyframe_points[-len(rows) :]
    if len(keys) != len(rows) or not all(
        key.interpolation == "BEZIER" and key.handle_left_type == key.handle_right_type == "ALIGNED" for key in keys
    ):
        return False
    places = [part for key in keys for part in key.co[:] + key.handle_left[:] + key.handle_right[:]]
    return bool((abs(np.array(places).reshape(-1, 6) - rows[:, :6]) <= slack[:6]).all())


def replace_ending(curve: bpy.types.FCurve, count: int, rows: np.ndarray) -> None:
    """Puts rows that `hermite_rows` made in the place of the last `count` keys, which it made too."""
    points = curve.keyframe_points
    for _ in range(count - len(rows)):
        points.remove(points[-1], fast=True)
    added = max(len(rows) - count, 0)
    points.add(added)
    if len(points) < _BULK_GAIN * len(rows):
        places = np.empty((len(points), 2), np.float32)
        for index, name in enumerate(_POINTS):
            points.foreach_get(name, places.ravel())
            places[-len(rows) :] = rows[:, 2 * index : 2 * index + 2]
            points.foreach_set(name, places.ravel())
    else:
        # Zipped, not nested, as thousands of small lists would set off the garbage collector.
        x, y, left_x, left_y, right_x, right_y = rows[:, :6].T.tolist()
        pairs = (zip(*pair, strict=True) for pair in ((x, y), (left_x, left_y), (right_x, right_y)))
        for key, co, left, right in zip(points[-len(rows) :], *pairs, strict=True):
            key.co, key.handle_left, key.handle_right = co, left, right
    if len(points) < _BULK_GAIN * added:
        kinds = np.empty(len(points), np.int32)
        for name in _CHOICES[1:]:
            points.foreach_get(name, kinds)
            kinds[-added:] = _ALIGNED
            points.foreach_set(name, kinds)
    elif added:
        for key in points[-added:]:
            key.handle_left_type = key.handle_right_type = "ALIGNED"


def read_rows(curve: bpy.types.FCurve) -> np.ndarray:
    points = curve.keyframe_points
    places, choices = np.empty((3, len(points) * 2), np.float32), np.empty((3, len(points)), np.int32)
    for name, values in (*zip(_POINTS, places, strict=True), *zip(_CHOICES, choices, strict=True)):
        points.foreach_get(name, values)
    return np.hstack([*places.reshape(3, len(points), 2), choices.T.astype(np.float32)])


def shift_keys(curve: bpy.types.FCurve, frames: float) -> None:
    points = curve.keyframe_points
    for name in _POINTS:
        points.foreach_get(name, places := np.empty(2 * len(points), np.float32))
        places[::2] += frames
        points.foreach_set(name, places)
    curve.update()
