"""The strips that play a take's written clips.

Keys must show at their own times, so a strip fades in before its first frame and out after its last. Where one clip
follows another on a joint, there is no fade between them: the second's strip begins in the pose that the first left.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...direction.written_clip import WrittenClip
from ...maths import rotation
from ...maths.curves import ease, lengths
from ...maths.keyframes import places_at, turns_at
from ...motion.clip import HIPS_PLACE, WRITTEN, Clip
from ...motion.skeleton import INDEX
from ...plan.plan import Strip
from .orders import Played

FADE_SPEED = 1.8  # metres a second, of whatever part of the body has furthest to go
FADE_SECONDS = (0.08, 0.6)
_SAME_POSE = 0.01  # metres
_REMEMBERED = 4096
_NAME_BYTES = 56  # that Blender holds of a strip's name, with room for a number

_Pose = tuple[np.ndarray, np.ndarray]  # hips and rotations, as a clip has them


@dataclass(frozen=True, eq=False)
class _Keys:
    """A written clip for one body. What it has no keys for is as the body stands."""

    written: WrittenClip
    standing: Clip
    fps: float

    @property
    def parts(self) -> tuple[str, ...]:
        return (*dict(self.written.turns), *(HIPS_PLACE for _ in self.written.shifts))

    def at(self, frames: np.ndarray) -> _Pose:
        seconds = np.clip(frames / self.fps, 0, self.written.seconds)
        hips, rotations = _stood(self.standing, len(frames))
        for joint, keys in self.written.turns:
            rotations[:, INDEX[joint]] = turns_at(keys, seconds)
        for _, keys in self.written.shifts:
            hips = self.standing.body.rest[INDEX["Hips"]] + places_at(keys, seconds)
        return hips, rotations


class _Moment(NamedTuple):
    keys: _Keys
    frame: int

    def pose(self) -> _Pose:
        return self.keys.at(np.array([self.frame]))


@dataclass
class _Span:
    """One playing of a clip, on one part of the body. Frames are the take's."""

    keys: _Keys
    start: int
    end: int
    lead: int  # frames before `start` in which it fades in, or comes from the pose that it takes over
    tail: int
    takes_over: _Moment | None = None


def written_strips(
    played: Iterable[Played], written: Mapping[str, WrittenClip], standing: Clip, fps: float
) -> tuple[Strip, ...]:
    """In order of precedence: a later one plays over an earlier."""
    playings: list[dict[str, _Span]] = []
    latest: dict[str, _Span] = {}
    keys_of = cache(lambda verb: _keys(written[verb], standing, fps))  # A long clip is slow to hash.
    for each in sorted(
        (each for each in played if each.order.verb and each.order.verb.name in written), key=attrgetter("start")
    ):
        assert each.order.verb
        keys = keys_of(each.order.verb.name)
        lead, tail = _fade(_Moment(keys, 0)), _fade(_Moment(keys, each.end - each.start))
        playings.append(spans := {part: _Span(keys, each.start, each.end, lead, tail) for part in keys.parts})
        for part, span in spans.items():
            before = latest.setdefault(part, span)
            if span.end >= before.end:  # Otherwise it plays over the other, which shows again afterwards.
                latest[part] = span
                if before.start < span.start < before.end + before.tail + span.lead:
                    _hand_over(before, span)
    return tuple(strip for spans in playings for strip in _strips(spans))


def weight_of(strip: Strip, frames: np.ndarray) -> np.ndarray:
    """How much one of them counts for, as the NLA fades it."""
    weight = ((strip.start <= frames) & (frames <= strip.end)).astype(float)
    for fade, within in ((strip.blend, frames - strip.start), (strip.blend_out, strip.end - frames)):
        weight = np.minimum(weight, np.maximum(within, 0) / fade) if fade else weight
    return weight


def _hand_over(before: _Span, after: _Span) -> None:
    frame = before.end if before.end <= after.start else max(after.start - after.lead, before.start + 1)
    before.end, before.tail = frame, 0
    after.lead, after.takes_over = after.start - frame, _Moment(before.keys, frame - before.start)


def _strips(spans: Mapping[str, _Span]) -> Iterable[Strip]:
    """One for all the parts that begin and end alike, which as a rule is all of them."""
    alike: dict[tuple[int, int, int, _Moment | None], list[str]] = {}
    for part, span in spans.items():
        alike.setdefault((span.lead, span.end - span.start, span.tail, span.takes_over), []).append(part)
    for (lead, frames, tail, takes_over), parts in alike.items():
        span = spans[parts[0]]
        clip = _clip(span.keys, tuple(parts), lead, frames, tail, takes_over)
        yield Strip(clip, span.start - lead, span.end + tail, 0 if takes_over else lead, blend_out=tail)


@lru_cache(maxsize=_REMEMBERED)
def _keys(written: WrittenClip, standing: Clip, fps: float) -> _Keys:
    return _Keys(written, standing, fps)


@lru_cache(maxsize=_REMEMBERED)
def _fade(moment: _Moment) -> int:
    """How many frames it takes to get between that pose and standing."""
    keys = moment.keys
    return _frames_for(_apart(keys.standing, moment.pose(), _stood(keys.standing, 1), keys.parts), keys.fps)


@lru_cache(maxsize=_REMEMBERED)
def _clip(keys: _Keys, parts: tuple[str, ...], lead: int, frames: int, tail: int, takes_over: _Moment | None) -> Clip:
    """With a sample on each frame of its strip."""
    steps = np.arange(lead + frames + tail + 1)
    hips, rotations = keys.at(np.minimum(steps - lead, frames))
    if takes_over:
        left_hips, left_rotations = left = takes_over.pose()
        jump = _apart(keys.standing, left, (hips[:1], rotations[:1]), parts)
        # With too little time between the two, the rest of the way is made up as the keys play.
        needed = _frames_for(jump, keys.fps) if jump > _SAME_POSE else 1
        share = ease(steps / max(lead, min(needed, lead + frames // 2), 1))[:, None]
        hips, rotations = left_hips + (hips - left_hips) * share, rotation.mix(left_rotations, rotations, share)
    return Clip(
        keys.written.verb.encode()[:_NAME_BYTES].decode(errors="ignore").strip(),
        "once",
        WRITTEN,
        keys.standing.body,
        (len(steps) - 1) / keys.fps,
        rotations,
        hips,
        root=np.zeros((len(steps), 3)),
        contacts=np.ones((len(steps), 2), dtype=bool),
        events={"last key": (lead + frames) / keys.fps},
        joints=parts,
    )


def _stood(standing: Clip, count: int) -> _Pose:
    return standing.hips[:1].repeat(count, axis=0), standing.rotations[:1].repeat(count, axis=0)


def _apart(standing: Clip, one: _Pose, other: _Pose, parts: tuple[str, ...]) -> float:
    """The furthest that anything moves between two poses of those parts."""
    hips, rotations = _stood(standing, 2)
    joints = [INDEX[part] for part in parts if part != HIPS_PLACE]
    rotations[:, joints] = np.concatenate([one[1], other[1]])[:, joints]
    places, turns = standing.body.pose(np.concatenate([one[0], other[0]]) if HIPS_PLACE in parts else hips, rotations)
    # A head or a hand moves no joint as it turns, so each joint has a point a hand's breadth along each axis.
    points = places[:, :, None] + rotation.rotate(turns[:, :, None], 0.1 * np.eye(3))
    return float(lengths(points[1] - points[0]).max())


def _frames_for(metres: float, fps: float) -> int:
    return ceil(float(np.clip(metres / FADE_SPEED, *FADE_SECONDS)) * fps)
