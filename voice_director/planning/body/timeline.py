"""One actor's body through the take, which can be cut at any frame and carried on from there."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter

import numpy as np

from ...direction.acts import Pace
from ...maths.curves import ease, on_floor, placed
from ...motion.clip import Clip
from ...plan.frame_buffer import FrameBuffer
from ...plan.plan import Strip
from ...plan.track import Track, keyed
from ...verbs.postures import STANDING, Posture
from ...verbs.qualities import qualities_of
from ...verbs.records import posture_graph
from ...world.place import Place
from ...world.underfoot import Underfoot
from ..tuning import KEY_TOLERANCE, PACING, TIMING
from .footing import Footing
from .gait import Cruise, Gait, gait_of
from .mixing import Mix, clip_time, sampled
from .player import FOREVER, Player
from .shifts import Shift

_EMPTY_HAND = Track.starting([0, 0, 0, 0])


@dataclass(frozen=True, eq=False)
class Timeline:
    """Never changed: each method gives another, so that a way of doing something can be tried and dropped."""

    who: Player
    root: Track
    heights: FrameBuffer  # of the ground under it
    strips: tuple[Strip, ...]
    footing: Footing
    cut_off: np.ndarray  # the root from `now`, as it was going to go on
    changed_from: int = FOREVER  # The footing is right up to this frame.
    locks: tuple[tuple[int, int], ...] = ()  # stretches that cannot be interrupted
    hands: tuple[Track, Track] = (_EMPTY_HAND, _EMPTY_HAND)
    shifts: tuple[Shift, ...] = ()  # of pieces of the set
    cruise: Cruise | None = None  # what is still under way at `now`
    mood: str | None = None  # the manner of any gait that is not given one
    notes: tuple[str, ...] = ()  # where the order being played is not obeyed to the letter

    @classmethod
    def standing(cls, who: Player, place: Place, heading: float, ground: Underfoot) -> "Timeline":
        root, idle = Track.starting([place.x, place.y, heading]), who.idle()
        strips = (Strip(idle, 0, FOREVER, 0, *_out_of_step(who, idle, 0)),)
        footing = Footing.standing(who.body, who.fps, ground, root, place.z, strips)
        return cls(who, root, FrameBuffer.starting([place.z]), strips, footing, root.samples)

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def fps(self) -> float:
        return self.who.fps

    @property
    def now(self) -> int:
        return self.root.last

    @property
    def spot(self) -> complex:
        return complex(*self.root.final[:2].tolist())

    @property
    def z(self) -> float:
        """Of the ground that it is on."""
        return float(self.heights.recent[-1, 0])

    @property
    def place(self) -> Place:
        return Place.at(self.spot, self.z)

    @property
    def heading(self) -> float:
        return float(self.root.final[2])

    @property
    def past(self) -> np.ndarray:
        return self.root.at([self.now - 1, self.now])

    @property
    def velocity(self) -> complex:
        (x0, y0, _), (x1, y1, _) = self.past.tolist()
        return complex(x1 - x0, y1 - y0) * self.fps

    @property
    def last_strip(self) -> Strip:
        return self.strips[-1]

    @property
    def posture(self) -> Posture:
        return posture_graph().postures[self.last_strip.posture]

    @property
    def is_standing(self) -> bool:
        return self.last_strip.posture == STANDING

    @property
    def rests_from(self) -> int:
        return max(self.now, self.last_strip.start + self.last_strip.blend)

    def place_on(self, frame: int) -> Place:
        x, y, _ = self.root.at(frame).tolist()
        return Place(x, y, float(self.heights.at(frame)[0]))

    def frames(self, seconds: float) -> int:
        return self.who.frames(seconds)

    def gait(self, verb: str, pace: Pace = "normal", manner: str | None = None) -> Gait:
        return gait_of(self.who, verb, pace, manner or self.who.manner or self.mood)

    def spots(self, frames: np.ndarray) -> np.ndarray:
        return on_floor(self.root.at(frames))

    def points(self, frames: np.ndarray) -> np.ndarray:
        """The points of `mixing`, in world space, as the strips alone have them."""
        root = self.root.at(frames)
        points = placed(Mix(self.strips, frames, self.fps).points(), root[:, None])
        points[..., 2] += self.heights.at(frames)
        return points

    def phase(self, frame: float) -> float:
        """How far through its cycle the last strip is."""
        return float(clip_time(self.last_strip, frame, self.fps) / self.last_strip.clip.duration % 1)

    def frame_of(self, event: str) -> int:
        """In the last strip. A clip that does not name the event has it half-way."""
        strip = self.last_strip
        return min(strip.start + round(event_seconds(strip.clip, event) / strip.rate * self.fps), self.now - 1)

    def free_from(self, frame: int) -> int:
        """The first frame from `frame` on at which the body can be interrupted."""
        return next((end for start, end in reversed(self.locks) if start < frame < end), frame)

    def noting(self, text: str | None) -> "Timeline":
        return replace(self, notes=(*self.notes, text)) if text else self

    def cruising(self, cruise: Cruise | None) -> "Timeline":
        return self if cruise is self.cruise else replace(self, cruise=cruise)

    def locked_from(self, start: int) -> "Timeline":
        """All from there to `now` is one action, which cannot be interrupted."""
        return replace(self, locks=(*self.locks[: bisect_left(self.locks, (start,))], (start, self.now)))

    def cut(self, frame: int) -> "Timeline":
        """Without all that follows `frame`. Past the end, the actor has stood waiting."""
        strips, last = self.strips, bisect_left(self.strips, frame, 1, key=attrgetter("start")) - 1
        if strips[last].end != FOREVER:
            strips = (*strips[:last], replace(strips[last], end=FOREVER))
        left, right = (hand.until(frame) if hand.last > frame else hand for hand in self.hands)
        return replace(
            self,
            root=self.root.until(frame),
            heights=self.heights.until(frame) if frame < self.heights.last else self.heights,
            strips=strips,
            cut_off=self.root.at(np.arange(frame, max(self.now, frame) + 1)),
            changed_from=min(self.changed_from, frame),
            locks=self.locks[: bisect_left(self.locks, (frame,))],
            hands=(left, right),
            shifts=self.shifts[: bisect_left(self.shifts, frame, key=attrgetter("start"))],
        )

    def moved(self, rows: np.ndarray) -> "Timeline":
        root = self.root.sketched(rows, KEY_TOLERANCE.root)
        heights, ground = self.heights, self.footing.ground
        if not ground.is_bare and len(rows):
            heights = heights.continued(self.now, ground.along(self.z, on_floor(rows))[:, None])
        changed_from = min(self.changed_from, self.now)
        return replace(self, root=root, heights=heights, cut_off=root.final[None], changed_from=changed_from)

    def blended_to(
        self, clip: Clip, frame: int, seconds: float, offset: float = 0, rate: float = 1, posture: str | None = None
    ) -> "Timeline":
        """With a new strip, as soon after `frame` as the one before has faded in: only two ever overlap."""
        last = self.last_strip
        start, blend = max(frame, last.start + last.blend), self.frames(seconds)
        offset += (start - frame) / self.fps * rate
        strip = Strip(clip, start, FOREVER, blend, offset, rate, posture=posture or last.posture)
        strips = (*self.strips[:-1], replace(last, end=start + blend), strip)
        return replace(self, strips=strips, changed_from=min(self.changed_from, start))

    def resting(self, frame: int | None = None, seconds: float = TIMING.blend) -> "Timeline":
        """In its posture's loop. Whoever walks somewhere sadly stands there sadly."""
        if self.last_strip.clip.kind == "loop":
            return self
        idle = self.who.idle().verb
        manner = next(s.clip.manner for s in reversed(self.strips) if s.clip.goes or s.clip.verb == idle)
        manner = manner if qualities_of(manner).mood else self.mood
        clip = self.who.idle(manner) if self.is_standing else self.who.clip(self.posture.clip, self.mood)
        return self.in_loop(clip, self.now if frame is None else frame, seconds)

    def in_loop(self, clip: Clip, frame: int, seconds: float) -> "Timeline":
        return self.blended_to(clip, frame, seconds, *_out_of_step(self.who, clip, len(self.strips)))

    def halted(self) -> "Timeline":
        """Come to a stand, along the way that it was going, which is known to be clear."""
        if not self.last_strip.clip.goes and abs(np.diff(self.past, axis=0)).max() * self.fps <= 0.2:
            return self.cruising(None)
        count = self.frames(PACING.halt + PACING.halt_by_speed * abs(self.velocity))
        reached, planned = np.cumsum(1 - ease(np.arange(1, count + 1) / count)), np.arange(len(self.cut_off))
        rows = np.stack([np.interp(reached, planned, channel) for channel in self.cut_off.T], axis=1)
        return self.cruising(None).moved(rows).resting(self.now + count // 4, 0.75 * count / self.fps)

    def waiting_until(self, frame: int) -> "Timeline":
        still = self.halted()
        return still.resting().cut(frame) if frame > still.now else still

    def ready(self) -> "Timeline":
        """Halted, and on the first frame on which a clip can start."""
        still = self.halted()
        return still.cut(still.rests_from)

    def playing(
        self, clip: Clip, rate: float = 1, rows: np.ndarray | None = None, posture: str | None = None
    ) -> "Timeline":
        """With a clip played through, as its last strip. The root goes as the clip's does, unless `rows` are given."""
        ready, count = self.ready(), self.who.play_frames(clip, rate)
        if rows is None:
            travel = sampled(clip, clip.root, np.arange(1, count + 1) / self.fps * rate)
            travel += ease(np.arange(1, count + 1) / count)[:, None] * (clip.root[-1] - travel[-1]) * (not clip.loops)
            rows = placed(travel, ready.root.final)
            rows[:, 2] += ready.heading
        return ready.blended_to(clip, ready.now, TIMING.blend, 0, rate, posture).moved(rows).locked_from(ready.now)


def _out_of_step(who: Player, loop: Clip, strips: int) -> tuple[float, float]:
    """Where in it they begin, and their rate, so that no two breathe together and no two rests are alike."""
    return loop.duration * (0.382 * (who.seed + 3 * strips) % 1), TIMING.breathing[who.seed % len(TIMING.breathing)]


def event_seconds(clip: Clip, event: str) -> float:
    return clip.events.get(event, clip.duration / 2)


def finished(timelines: Sequence[Timeline]) -> list[Timeline]:
    """Those that have changed, with their feet planted and keys fitted. Both are dear, so are done once a direction."""
    timelines = [
        replace(
            t,
            footing=t.footing.planted(t.root, t.heights, t.strips, t.changed_from, t.rests_from),
            changed_from=FOREVER,
        )
        for t in timelines
        if t.changed_from != FOREVER
    ]
    each_own = [(t.root, t.footing.elevation, t.footing.sink, t.footing.lean, *t.footing.feet) for t in timelines]
    tracks, result = iter(keyed([track for own in each_own for track in own])), []
    for timeline, own in zip(timelines, each_own, strict=True):
        root, elevation, sink, lean, *feet = islice(tracks, len(own))
        footing = replace(timeline.footing, elevation=elevation, sink=sink, lean=lean, feet=tuple(feet))
        result.append(replace(timeline, root=root, footing=footing))
    return result
