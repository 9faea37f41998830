"""Tracks as an action's F-curves. Where the animator has left the ends of the curves alone, only those are written."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import bpy
import numpy as np

from ...plan.track import Track
from ..data import memory
from ..data.keys import hermite_rows, track_rows
from .key_edits import Address, write_curves, write_endings


class Channel(NamedTuple):
    """One F-curve's worth of a track."""

    path: str
    axis: int
    track: Track
    channel: int
    scale: float = 1
    offset: float = 0


def location_channels(track: Track, units: float) -> list[Channel]:
    return [Channel("location", axis, track, axis, units) for axis in range(3)]


_written: dict[int, tuple[int, Sequence[Channel]]] = memory.shelf()


def write_channels(action: bpy.types.Action, channels: Sequence[Channel], first_frame: int) -> None:
    was_first, before = _written.pop(action.session_uid, (first_frame, ()))
    alike = was_first == first_frame and [*map(_all_but_track, before)] == [*map(_all_but_track, channels)]
    if not (alike and write_endings(action, _endings(before, channels, first_frame))):
        rows = {(c.path, c.axis): track_rows(c.track, c.channel, first_frame, c.scale, c.offset) for c in channels}
        write_curves(action, rows)
    _written[action.session_uid] = first_frame, channels


def _all_but_track(channel: Channel) -> tuple[object, ...]:
    return channel[:2] + channel[3:]


def _endings(
    before: Sequence[Channel], channels: Sequence[Channel], first_frame: int
) -> dict[Address, tuple[int, np.ndarray]]:
    """For each curve that changes, how many of its keys stay, and the rows that follow them."""
    endings, ending = {}, cache(_ending)
    for old, new in zip(before, channels, strict=True):
        if old.track is not new.track and (found := ending(old.track, new.track, first_frame)):
            staying, rows = found[new.channel]
            if (new.scale, new.offset) != (1, 0):
                rows = rows.copy()
                rows[:, 1:6:2] = rows[:, 1:6:2] * new.scale + new.offset
            endings[new.path, new.axis] = staying, rows
    return endings


def _ending(old: Track, new: Track, first_frame: int) -> list[tuple[int, np.ndarray]]:
    """The same for all of a track's channels at once."""
    alike = (old.needed is None) == (new.needed is None)
    shared = min(len(old.key_frames), len(new.key_frames)) * alike
    for name in ("key_frames", "key_values", "key_slopes", *(["needed"] if alike and new.needed is not None else [])):
        differs = getattr(old, name)[:shared] != getattr(new, name)[:shared]
        if differs.any():
            shared = int(differs.argmax()) // (differs.size // shared)
    if shared == len(old.key_frames) == len(new.key_frames):
        return []
    # A key's handles depend on its neighbours.
    if new.needed is not None:
        return [_channel_ending(new, *each, shared, first_frame) for each in enumerate(new.needed.T)]
    staying, start = max(shared - 1, 0), max(shared - 2, 0)
    rows = hermite_rows(new.key_frames[start:] + first_frame, new.key_values[start:].T, new.key_slopes[start:].T)
    return [(staying, each) for each in rows[:, staying - start :]]


def _channel_ending(
    track: Track, channel: int, needed: np.ndarray, shared: int, first_frame: int
) -> tuple[int, np.ndarray]:
    keys = needed.nonzero()[0]
    staying = max(int(keys.searchsorted(shared)) - 1, 0)
    keys = keys[(start := max(staying - 1, 0)) :]
    values, slopes = track.key_values[keys, channel], track.key_slopes[keys, channel]
    return staying, hermite_rows(track.key_frames[keys] + first_frame, values, slopes)[staying - start :]
