"""A performance moved onto a path that the animator has reshaped. The strips and their timing stay as they are."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..maths.curves import ahead, ease, on_floor, runs
from ..maths.filters import blurred
from ..plan.frame_buffer import FrameBuffer
from ..plan.plan import Performance
from ..plan.track import Track, keyed
from .body.footing import Footing
from .body.player import FOREVER
from .tuning import KEY_TOLERANCE, TIMING
from .written_targets import with_written_legs

MOVED = 0.002  # metres or radians from the plan
SPARE_REACH = 0.2  # metres by which the body may be off its place, with a hand still going to where it went
HURRIED = 1.5  # times the planned pace
_TRAVELLING = 0.25  # metres a second
_WIDEST_LOOK = np.radians(70)
_IN_THE_FACE = 0.4  # metres from a head within which a gaze is at it


def on_path(performance: Performance, shift: np.ndarray, fps: float) -> Performance:
    """`shift` is what to add to the root's x, y and heading on each frame from 0, and holds after its last."""
    moved = np.flatnonzero((abs(shift) > MOVED).any(axis=1))
    if not moved.size:
        return performance
    planned = performance.root.at(np.arange(len(shift)))
    steering = _steering(planned, shift, fps)
    root = _keyed(planned + shift + steering[:, None] * [0, 0, 1], KEY_TOLERANCE.root)
    footing = _planted(performance, root, fps)
    # A step is aimed at where the root is going to be.
    first, last = int(moved[0] - TIMING.foresight * fps), int(moved[-1] + TIMING.foresight * fps)
    left, right = (_hand(hand, performance.root, root) for hand in performance.hands)
    new = with_written_legs(
        replace(performance, root=root, feet=footing.feet, sink=footing.sink, head=footing.head), fps
    )
    return replace(
        performance,
        feet=tuple(_spliced(*feet, first, last) for feet in zip(performance.feet, new.feet, strict=True)),
        sink=new.sink,
        lean=footing.lean,
        head=new.head,
        hands=(left, right),
        gaze=performance.gaze and _gaze(performance.gaze, root, new.head),
        steering=_keyed(steering[:, None], 0.004) if abs(steering).max() > MOVED else None,
    )


def watching(performance: Performance, heads: Mapping[Track, Track]) -> Performance:
    """With a gaze that was at one of those heads going to where that head is now."""
    if (gaze := performance.gaze) is None:
        return performance
    frames = np.arange(max(each.last for each in (gaze, *heads.values())) + 1)
    rows = gaze.at(frames)
    for old, new in heads.items():
        near = 1 - ease(np.clip(np.linalg.norm(rows[:, :3] - old.at(frames), axis=1) / _IN_THE_FACE - 1, 0, 1))
        rows[:, :3] += (new.at(frames) - old.at(frames)) * near[:, None]
    return performance if abs(rows - gaze.at(frames)).max() < 0.01 else replace(performance, gaze=_keyed(rows, 0.006))


def strains(performance: Performance, shift: np.ndarray, fps: float) -> Iterator[tuple[int, str]]:
    """What the new path asks that the performance cannot give, each with its frame."""
    frames = np.arange(len(shift))
    planned = on_floor(performance.root.at(frames))
    was, now = (abs(np.gradient(path)) * fps for path in (planned, planned + on_floor(shift)))
    if (excess := now - np.maximum(was * HURRIED, was + 0.4)).max() > 0:
        yield int(excess.argmax()), "has to go much faster than the strip does"
    pull = np.max([hand.at(frames)[:, 3] for hand in performance.hands], axis=0)
    if (missed := np.flatnonzero((pull > 0.9) & (abs(on_floor(shift)) > SPARE_REACH))).size:
        yield int(missed[0]), "is too far away for the hand to meet what it reaches for"


def _planted(performance: Performance, root: Track, fps: float) -> Footing:
    """The root keeps the height that it was keyed at, so the body sinks or rises to meet the ground."""
    last = performance.strips[-1]
    strips = (*performance.strips[:-1], replace(last, end=FOREVER))
    z = performance.ground.along(float(performance.elevation.at(0)[0]), on_floor(root.samples))
    footing = Footing.standing(performance.body, fps, performance.ground, root, z[0], strips[:1])
    footing = footing.planted(root, FrameBuffer(0, z[:, None]), strips, 0, max(root.last, last.start + last.blend))
    frames = np.arange(footing.sink.last + 1)
    sink = footing.sink.at(frames) + performance.elevation.at(frames) - footing.elevation.at(frames)
    lean, *feet = keyed([footing.lean, *footing.feet])
    return replace(footing, feet=tuple(feet), lean=lean, sink=_keyed(sink, KEY_TOLERANCE.height))


def _steering(planned: np.ndarray, shift: np.ndarray, fps: float) -> np.ndarray:
    """The turn that faces the body along the new path, less as much of it as the animator has keyed."""
    was, now = (np.gradient(on_floor(path)) * fps for path in (planned, planned + shift))
    going = ease(np.clip(np.minimum(abs(was), abs(now)) / _TRAVELLING - 0.5, 0, 1))
    bend = blurred(np.angle(now * was.conj()) * going, 0.12 * fps, "even")
    return bend - np.clip(shift[:, 2], np.minimum(bend, 0), np.maximum(bend, 0))


def _hand(hand: Track, old: Track, new: Track) -> Track:
    """Each reach goes to where it did if the body is near enough, and otherwise goes along with the body."""
    frames = np.arange(hand.last + 1)
    rows, was, now = hand.at(frames), old.at(frames), new.at(frames)
    carried = on_floor(now) + (on_floor(rows) - on_floor(was)) * np.exp(1j * (now - was)[:, 2])
    away = abs(carried - on_floor(rows)) * (rows[:, 3] > 0.9)
    far = [slice(start, end) for start, end in runs(rows[:, 3] > 0) if away[start:end].max() > SPARE_REACH]
    for span in far:
        rows[span, 0], rows[span, 1] = carried[span].real, carried[span].imag
    return _keyed(rows, 0.004) if far else hand


def _gaze(gaze: Track, root: Track, head: Track) -> Track:
    """At the same things, as far as a neck turns."""
    frames = np.arange(gaze.last + 1)
    rows, eyes, facing = gaze.at(frames), on_floor(head.at(frames)), ahead(root.at(frames)[:, 2])
    sight = (on_floor(rows) - eyes) / facing
    if not (abs(np.angle(sight)) * (rows[:, 3] > 0) > _WIDEST_LOOK + 0.1).any():
        return gaze
    point = eyes + facing * abs(sight) * np.exp(1j * np.clip(np.unwrap(np.angle(sight)), -_WIDEST_LOOK, _WIDEST_LOOK))
    rows[:, 0], rows[:, 1] = point.real, point.imag
    return _keyed(rows, (0.02, 0.02, 0.02, 0.006))


def _spliced(old: Track, new: Track, first: int, last: int) -> Track:
    """The old footfalls before `first` and after `last`, changing over in mid-swing or where the two agree."""
    frames = np.arange(max(old.last, new.last) + 1)
    was, now = old.at(frames), new.at(frames)
    moving = [abs(np.gradient(on_floor(rows))) > 0.01 for rows in (was, now)]
    swinging = moving[0] & moving[1] & (abs(was - now).max(axis=1) < 0.03)
    free = frames[swinging | (abs(was - now).max(axis=1) < 5e-4)]
    start, end = free[free <= first].max(initial=-1), free[free >= last].min(initial=len(frames))
    rows = np.where(((frames > start) & (frames < end))[:, None], now, was)
    tolerance = np.where(
        (abs(np.gradient(on_floor(rows))) > 0.002)[:, None], KEY_TOLERANCE.swinging_foot, KEY_TOLERANCE.planted_foot
    )
    kept = old.until(int(start)) if start >= 0 else Track.starting(rows[0])
    return kept.extended(rows[kept.last + 1 :], tolerance[kept.last + 1 :])


def _keyed(rows: np.ndarray, tolerance: float | tuple[float, ...]) -> Track:
    return Track.starting(rows[0]).extended(rows[1:], tolerance)
