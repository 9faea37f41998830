"""A motion graph. Each edge is one step of a clip, from one foot's lifting to the other's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...maths.curves import on_floor
from ...verbs.verb import RUN
from ..clip import Clip
from ..distances import Distance, Windows, point_cloud, windows_of
from ..skeleton import MANNEQUIN, Body, both

RATE = 30  # samples a second
BLEND = 6  # samples over which one run of steps takes over from another
_WINDOW = np.arange(-3, BLEND + 1)
_WAYS_ON = 96  # from each step
_STILL = 0.25  # metres a second
_GATHERING, _SETTLING = 9, 6  # samples before the first step from a stand, and after the last


@dataclass(frozen=True, eq=False)
class Graph:
    """Lengths are the mannequin's. Samples are numbered through all the clips, laid end to end."""

    firsts: np.ndarray  # for each clip, its first sample
    # For each sample:
    spot: np.ndarray  # of the root, complex
    heading: np.ndarray
    gone: np.ndarray  # along the root's path
    features: np.ndarray  # see `features_of`
    joins: np.ndarray  # the step that it leads into, or -1
    # For each step:
    clip: np.ndarray
    start: np.ndarray  # a sample
    end: np.ndarray
    runs: np.ndarray  # whether it is of a run
    stops: np.ndarray  # whether it ends at a stand
    following: np.ndarray  # (steps, ways on): steps that can come next
    unlike: np.ndarray  # the same: how unlike the two poses are, where 1 is usual, and 0 for the clip's own next step


def graph_of(clips: Sequence[Clip], distance: Distance = point_cloud) -> Graph:
    firsts = np.cumsum([0, *(len(clip.hips) for clip in clips)])
    root = np.concatenate([clip.root for clip in clips])
    spot = on_floor(root)
    moves = [abs(np.diff(on_floor(clip.root), prepend=0)) for clip in clips]
    rows = [(at, *step) for at, clip in enumerate(clips) if clip.goes for step in _steps(clip)]
    number, start, end, foot, stops = np.array(rows).T

    def around(samples: np.ndarray) -> Windows:
        own = (
            windows_of(clips[at], np.clip(sample + _WINDOW, 0, len(clips[at].hips) - 1))
            for at, sample in zip(number, samples, strict=True)
        )
        return Windows(*map(np.array, zip(*own, strict=True)))

    unlike = distance(around(end), around(start))
    unlike[foot[:, None] == foot] = np.inf
    following = np.argsort(unlike, axis=1)[:, :_WAYS_ON]
    unlike = np.take_along_axis(unlike, following, axis=1)
    is_own = (number[following] == number[:, None]) & (start[following] == end[:, None])
    unlike = np.where(is_own, 0, unlike / np.median(unlike[np.isfinite(unlike)]) + 1e-3)
    start, end, joins = start + firsts[number], end + firsts[number], np.full(len(root), -1)
    for step, (first, last) in enumerate(zip(np.maximum(start - BLEND, firsts[number]), end - BLEND, strict=True)):
        joins[first:last] = step
    features = np.concatenate([_features(clip, own * RATE) for clip, own in zip(clips, moves, strict=True)])
    gone = np.concatenate(moves).cumsum()
    samples, runs = (spot, root[:, 2], gone, features, joins), np.array([clips[at].verb == RUN for at in number])
    return Graph(firsts, *samples, number, start, end, runs, stops > 0, following, unlike)


def features_of(body: Body, places: np.ndarray, soon: np.ndarray, speed: np.ndarray | float) -> np.ndarray:
    """For joining a clip in mid-step: joints in root space, where they are a tenth of a second on, and the speed."""
    joints = [*both("Foot"), *both("Leg")]
    parts = (each[:, joints] - body.rest[joints] * (1, 0, 1) for each in (places, soon))
    flat = np.column_stack([*(each.reshape(len(places), -1) for each in parts), 0.6 * np.atleast_1d(speed)])
    return flat * MANNEQUIN.leg_length / body.leg_length


def _features(clip: Clip, speed: np.ndarray) -> np.ndarray:
    places = clip.body.pose(clip.hips, clip.rotations)[0]
    soon = places.take(np.arange(len(places)) + RATE // 10, axis=0, mode="clip")
    return features_of(clip.body, places, soon, np.append(speed[1], speed[1:]))


def _steps(clip: Clip) -> list[tuple[int, int, int, bool]]:
    """The start and end of each, the foot that lifts, and whether it stops."""
    down, speeds = clip.contacts, abs(np.diff(on_floor(clip.root))) * RATE
    is_missed = ~down.any(axis=1) & (clip.verb != RUN)  # A walker always has a foot down.
    lifts = [(int(at) + 1, int(foot)) for at, foot in np.argwhere(down[:-1] & ~down[1:])]
    found = [
        (start, end, foot, False)
        for (start, foot), (end, other) in pairwise(lifts)
        if other != foot and start + BLEND <= end < len(down) - BLEND and down[start:end, other].sum() > 2
        if is_missed[start : end + BLEND].sum() < 2
    ]
    if found and down[0].all() and speeds[0] < _STILL and found[0][0] == lifts[0][0]:
        found[0] = (max(found[0][0] - _GATHERING, 0), found[0][1], found[0][2], False)
    if lifts and down[-1].all() and speeds[-1] < _STILL:
        landed = int(np.flatnonzero(~down.all(axis=1))[-1])
        found.append((lifts[-1][0], min(landed + _SETTLING, len(down) - 1), lifts[-1][1], True))
    return found
