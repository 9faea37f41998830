"""A jump in mid-stride: the root goes on as it was, and the flight of a jump clip is set into the gait."""

import numpy as np

from ..maths.curves import on_floor, runs
from ..motion.clip import Clip
from .actor_timeline import Figure
from .mixing import clip_time, sampled

GATHER_SECONDS = 0.3  # from the gait to taking off
LANDING_SECONDS = 0.15, 0.2  # from the jump to the gait, before and after touching down
SLOWEST = 0.7  # m/s


def flight_of(clip: Clip) -> tuple[float, float] | None:
    """When the clip's longest flight starts and ends, in seconds."""
    flights = runs(~clip.contacts.any(axis=1))
    if not flights:
        return None
    start, end = np.array(max(flights, key=lambda run: run[1] - run[0])) * clip.duration / (len(clip.contacts) - 1)
    return float(start), float(end)


def leap(figure: Figure, clip: Clip, earliest: int) -> tuple[int, int] | None:
    """Sets the jump into a gait that is already planned, off the first foot to push off in time after `earliest`.

    Returns the frames of its highest point and of its end; None, with nothing changed, if there is no such run-up.
    """
    gait, flight, fps = figure.strips[-1], flight_of(clip), figure.fps
    if gait.clip.kind != "gait" or gait.clip.root[-1, 1] > 0 or flight is None:
        return None
    gather, aloft = figure.frames(GATHER_SECONDS), figure.frames(flight[1] - flight[0])
    before, after = (figure.frames(seconds) for seconds in LANDING_SECONDS)
    frames = np.arange(max(earliest, gait.start + gait.blend) + gather, figure.now - aloft - after)
    down = sampled(gait.clip, gait.clip.contacts.astype(float), clip_time(gait, frames, fps)) >= 0.5
    pushes = np.argwhere(down[:-1] & ~down[1:])
    if not pushes.size or aloft <= before:
        return None
    leaves, foot = int(frames[pushes[0, 0] + 1]), pushes[0, 1]
    start, lands = leaves - gather, leaves + aloft
    if abs(np.diff(on_floor(figure.root.at(np.arange(start, lands + after))))).min() * fps < SLOWEST:
        return None
    other = gait.clip.contacts[:-1, 1 - foot]
    touches = int(np.argmax(other & ~np.roll(other, 1))) / len(other) * gait.clip.duration
    figure.blend_to(clip, start, GATHER_SECONDS, max(flight[0] - gather / fps, 0))
    offset = (touches - before / fps * gait.rate) % gait.clip.duration
    figure.blend_to(gait.clip, lands - before, (before + after) / fps, offset, gait.rate)
    figure.locks += ((start, lands + after),)
    return leaves + aloft // 2, lands + after
