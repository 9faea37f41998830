"""A jump in mid-stride: the root goes on as it was, and the flight of a jump clip is set into the gait."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...maths.curves import runs
from ...motion.clip import Clip
from ..body.mixing import clip_time, sampled
from ..body.timeline import Timeline
from ..tuning import LEAPING


class Leap(NamedTuple):
    body: Timeline
    highest: int  # frames
    end: int


def flight_of(clip: Clip) -> tuple[float, float] | None:
    """When the clip's longest flight starts and ends, in seconds."""
    flights = runs(~clip.contacts.any(axis=1))
    if not flights:
        return None
    start, end = np.array(max(flights, key=lambda run: run[1] - run[0])) * clip.duration / (len(clip.contacts) - 1)
    return float(start), float(end)


def leap(body: Timeline, clip: Clip, earliest: int) -> Leap | None:
    """Sets the jump into a gait that is already planned, off the first foot to push off in time after `earliest`.

    None if there is no such run-up.
    """
    gait, flight, fps = body.last_strip, flight_of(clip), body.fps
    if gait.clip.kind != "gait" or gait.clip.root[-1, 1] > 0 or flight is None:
        return None
    gather, aloft = body.frames(LEAPING.gather), body.frames(flight[1] - flight[0])
    before, after = body.frames(LEAPING.before_landing), body.frames(LEAPING.after_landing)
    frames = np.arange(max(earliest, gait.start + gait.blend) + gather, body.now - aloft - after)
    down = sampled(gait.clip, gait.clip.contacts.astype(float), clip_time(gait, frames, fps)) >= 0.5
    pushes = np.argwhere(down[:-1] & ~down[1:])
    if not pushes.size or aloft <= before:
        return None
    leaves, foot = int(frames[pushes[0, 0] + 1]), pushes[0, 1]
    start, lands = leaves - gather, leaves + aloft
    if abs(np.diff(body.spots(np.arange(start, lands + after)))).min() * fps < LEAPING.slowest:
        return None
    other = gait.clip.contacts[:-1, 1 - foot]
    touches = int(np.argmax(other & ~np.roll(other, 1))) / len(other) * gait.clip.duration
    body = body.blended_to(clip, start, LEAPING.gather, max(flight[0] - gather / fps, 0))
    offset = (touches - before / fps * gait.rate) % gait.clip.duration
    body = body.blended_to(gait.clip, lands - before, (before + after) / fps, offset, gait.rate)
    return Leap(replace(body, locks=(*body.locks, (start, lands + after))), leaves + aloft // 2, lands + after)
