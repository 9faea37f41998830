"""One actor's body through the take: a timeline that can be cut at any frame and carried on from there."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from operator import attrgetter

import numpy as np

from ..direction.written_clip import WrittenClip
from ..maths.curves import ease, on_floor, placed
from ..motion.clip import Clip
from ..motion.feet import LIFT, PITCH, ROLL, YAW, Y, balls_of
from ..motion.library.library import Library
from ..motion.skeleton import MANNEQUIN
from ..plan.frame_buffer import Reel
from ..plan.plan import Strip
from ..plan.track import Track, keyed
from ..world.scenery import Role
from .history import History
from .knees import within_reach
from .layers import Layers
from .leaning import lean_along
from .mixing import GRIP, HEAD, HIPS, WRISTS, Mix, clip_time, measures, sampled
from .orders import FOREVER, Cruise, Played
from .steps import plant
from .striding import free_pose
from .written_strips import written_strips

BLEND_SECONDS = 0.25
WRISTS_OUT = 0.25  # metres from the middle of a person who stands at ease
ROOT_TOLERANCE = (0.006, 0.006, 0.012)
PLANTED_TOLERANCE = (0.0004, 0.0004, 0.001, 0.005, 0.005, 0.005)
SWING_TOLERANCE = (0.004, 0.004, 0.002, 0.02, 0.04, 0.04)


class Figure:
    """Every attribute is replaced, never changed in place, so a shallow copy is a snapshot."""

    def __init__(self, name: str, role: Role, library: Library, fps: float, number: int) -> None:
        self.name, self.body, self.fps, self._library = name, role.body, fps, library
        self.size = role.body.leg_length / MANNEQUIN.leg_length
        self.root = Track.starting([role.x, role.y, role.heading])
        idle = self.clip("idle")
        span = float(abs(measures(idle).points[0, WRISTS, 0]).mean())
        self.broader = span - WRISTS_OUT if span > WRISTS_OUT + 0.1 else 0.0  # than a person, on each side
        # Offset, so that a cast does not breathe in unison.
        self.strips: tuple[Strip, ...] = (Strip(idle, 0, FOREVER, 0, idle.duration * (0.382 * number % 1)),)
        self.played, self._layers = History(name), Layers()
        self._written: tuple[History, tuple[Strip, ...]] = self.played, ()  # the strips, and what they are of
        self.locks: tuple[tuple[int, int], ...] = ()  # stretches that cannot be interrupted
        self.hands = (Track.starting([0, 0, 0, 0]),) * 2
        self.cruise: Cruise | None = None  # what is still under way at `now`
        self._cut_off = self.root.samples  # the root from `now`, as it was going to go on
        self._settled = FOREVER  # feet, sink and head are right up to this frame
        first = np.array([0])
        soles, points = free_pose(Mix(self.strips, first, fps), self.root, first, np.zeros(1), fps, self.size)
        soles[..., [LIFT, ROLL]] = 0
        self._soles, self._air = Reel.starting(soles.ravel()), Reel.starting([0, 0])
        self._shown, self.lean = self._soles, Track.starting([0])  # the soles once the knees are eased
        self.feet = tuple(Track.starting(row, apart=True) for row in self._targets(soles)[0])
        self.sink, self.head = Track.starting([0]), Track.starting(points[0, HEAD])
        self.rests_from = 0

    def clip(self, verb: str, manner: str | None = None) -> Clip:
        return self._library.clip(verb, self.body, manner)

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.fps), 1)

    @property
    def now(self) -> int:
        return self.root.last

    @property
    def place(self) -> complex:
        return complex(*self.root.final[:2].tolist())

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
    def seated(self) -> bool:
        return self.strips[-1].clip.verb.startswith(("sit ", "seated"))

    @property
    def manner(self) -> str | None:
        """That of the last gait or idle: whoever walks somewhere sadly stands there sadly."""
        return next(s.clip.manner for s in reversed(self.strips) if s.clip.kind == "gait" or s.clip.verb == "idle")

    @property
    def mood(self) -> str | None:
        """The manner of any gait that is not given one."""
        return self.played.mood

    def record(self, played: Played) -> None:
        self.played = self.played.added(played)

    def layers(self, horizon: int) -> Layers:
        self._layers = self._layers.updated(self, horizon)
        return self._layers

    def written(self, clips: Mapping[str, WrittenClip]) -> tuple[Strip, ...]:
        if clips and self._written[0] is not self.played:
            self._written = self.played, written_strips(self.played, clips, self.clip("idle"), self.fps)
        return self._written[1]

    def free_from(self, frame: int) -> int:
        """The first frame from `frame` on at which the body can be interrupted."""
        return next((end for start, end in reversed(self.locks) if start < frame < end), frame)

    def cut(self, frame: int) -> None:
        """Forgets all that follows `frame`. Past the end, the actor has stood waiting."""
        self._cut_off = self.root.at(np.arange(frame, max(self.now, frame) + 1))
        self._settled = min(self._settled, frame)
        self.root = self.root.until(frame)
        last = bisect_left(self.strips, frame, 1, key=attrgetter("start")) - 1
        if self.strips[last].end != FOREVER:
            self.strips = (*self.strips[:last], replace(self.strips[last], end=FOREVER))
        self.locks = self.locks[: bisect_left(self.locks, (frame,))]
        left, right = (hand.until(frame) if hand.last > frame else hand for hand in self.hands)
        self.hands = left, right

    def carry_on(self, under_way: Played | None) -> None:
        """After a cut: remembers the gait and the aim of what was cut short, for a turn or a jump to add to."""
        self.cruise = under_way.order.cruise if under_way else None
        if under_way and not self.cruise and under_way.gait and (abs(self.velocity) > 0.1 or under_way.gait.hops):
            self.cruise = Cruise(under_way.gait, self.heading)
        elif self.cruise and self.cruise.curvature:
            self.cruise = replace(self.cruise, heading=self.heading)

    def move(self, rows: np.ndarray) -> None:
        self._settled = min(self._settled, self.now)
        self.root = self.root.sketched(rows, ROOT_TOLERANCE)
        self._cut_off = self.root.final[None]

    def blend_to(self, clip: Clip, frame: int, seconds: float, offset: float = 0, rate: float = 1) -> Strip:
        """Starts a strip, as soon after `frame` as the one before has faded in: only two ever overlap."""
        last = self.strips[-1]
        start = max(frame, last.start + last.blend)
        strip = Strip(clip, start, FOREVER, self.frames(seconds), offset + (start - frame) / self.fps * rate, rate)
        self.strips = (*self.strips[:-1], replace(last, end=start + strip.blend), strip)
        self._settled = min(self._settled, start)
        return strip

    def phase(self, frame: float) -> float:
        """How far through its cycle the last strip is."""
        strip = self.strips[-1]
        return float(clip_time(strip, frame, self.fps) / strip.clip.duration % 1)

    def in_step_with(self, clip: Clip) -> float | None:
        """The time in a gait at which its feet are most like the figure's now; None if the figure is just standing."""
        lifted = self._air.at(self.now) > 0
        if self._settled < self.now or not (lifted.any() or abs(self.velocity) > 0.3):
            return None
        spread = (np.diff(on_floor(self._soles.at(self.now).reshape(2, 6))) * np.exp(-1j * self.heading)).imag
        unlike = abs(np.diff(measures(clip).soles[..., Y])[:, 0] - spread) + (clip.contacts == lifted).sum(axis=1)
        return float(unlike.argmin() / (len(unlike) - 1) * clip.duration)

    def rest(self, frame: int | None = None, seconds: float = BLEND_SECONDS) -> None:
        if self.strips[-1].clip.kind != "loop":
            clip = self.clip("seated") if self.seated else self.clip("idle", self.manner)
            self.blend_to(clip, self.now if frame is None else frame, seconds)

    def halt(self) -> None:
        """Comes to a stand, along the way that it was going, which is known to be clear."""
        self.cruise, speed = None, abs(self.velocity)
        if self.strips[-1].clip.kind == "gait" or abs(np.diff(self.past, axis=0)).max() * self.fps > 0.2:
            count, start = self.frames(0.4 + 0.14 * speed), self.now
            reached = np.cumsum(1 - ease(np.arange(1, count + 1) / count))
            planned = np.arange(len(self._cut_off))
            self.move(np.stack([np.interp(reached, planned, channel) for channel in self._cut_off.T], axis=1))
            self.rest(start + count // 4, 0.75 * count / self.fps)

    def wait_until(self, frame: int) -> None:
        self.halt()
        if frame > self.now:
            self.rest()
            self.cut(frame)

    def ready(self) -> int:
        """Halts, and gives the first frame on which a clip can start."""
        self.halt()
        last = self.strips[-1]
        self.cut(max(self.now, last.start + last.blend))
        return self.now

    def play(self, clip: Clip, rate: float = 1, rows: np.ndarray | None = None) -> Strip:
        """Plays a clip through, leaving its last moments for whatever follows to fade in over.

        The root goes as the clip's does, unless `rows` are given.
        """
        start, count = self.ready(), self.play_frames(clip, rate)
        strip = self.blend_to(clip, start, BLEND_SECONDS, 0, rate)
        if rows is None:
            travel = sampled(clip, clip.root, np.arange(1, count + 1) / self.fps * rate)
            travel += ease(np.arange(1, count + 1) / count)[:, None] * (clip.root[-1] - travel[-1]) * (not clip.loops)
            rows = placed(travel, self.root.final)
            rows[:, 2] += self.heading
        self.move(rows)
        self.locks += ((start, self.now),)
        return strip

    def play_frames(self, clip: Clip, rate: float = 1) -> int:
        return max(int(clip.duration / rate * self.fps) - self.frames(BLEND_SECONDS), self.frames(BLEND_SECONDS))

    def frame_of(self, strip: Strip, event: str) -> int:
        """A clip that does not name the event has it half-way."""
        seconds = strip.clip.events.get(event, strip.clip.duration / 2)
        return min(strip.start + round(seconds / strip.rate * self.fps), self.now - 1)

    def points(self, frames: np.ndarray) -> np.ndarray:
        """The points of `mixing`, in world space, as the strips alone have them."""
        return placed(Mix(self.strips, frames, self.fps).points(), self.root.at(frames)[:, None])

    def grip(self, frame: int) -> np.ndarray:
        return self.points(np.array([frame]))[0, GRIP]

    def reach(self, strip: Strip, first: int, last: int, shift: np.ndarray, side: int = 1) -> None:
        """From `first` to `last`, moves a hand by `shift` from where the clip has it. `shift` may be one a frame."""
        lead = self.frames(0.4)
        frames = np.arange(max(first - lead, strip.start + 1), min(last + lead, self.now) + 1)
        rise, fall = (frames - frames[0]) / max(first - frames[0], 1), (frames[-1] - frames) / max(frames[-1] - last, 1)
        pull = ease(np.minimum(rise, fall))
        shifts = np.broadcast_to(shift, (last - first + 1, 3)).take(frames - first, axis=0, mode="clip")
        rows = np.column_stack([self.points(frames)[:, WRISTS][:, side] + shifts, pull])
        hands = list(self.hands)
        hands[side] = hands[side].until(frames[0] - 1).extended(rows, (0.004, 0.004, 0.004, 0.005))
        self.hands = hands[0], hands[1]

    def settle(self) -> None:
        """Brings the body to rest, and plants the feet wherever it has changed."""
        self.halt()
        self.rest()
        cut, last = self._settled, self.strips[-1]
        self.rests_from = max(self.now, last.start + last.blend)
        seen = self.frames(0.6)
        frames = np.arange(cut - seen, max(self.rests_from, cut) + self.frames(1.2))
        past, new = frames[: seen + 1], slice(seen + 1, None)
        root = self.root.at(frames)
        lean = lean_along(root, self.lean.at(past)[:, 0], self.fps)
        mix = Mix(self.strips, frames, self.fps)
        free, points = free_pose(mix, self.root, frames, lean, self.fps, self.size)
        old, old_air = self._soles.at(frames).reshape(-1, 2, 6), self._air.at(frames) > 0
        soles, air = plant(free, mix.swings(), mix.flies(), old, old_air, on_floor(root), seen, self.fps, self.size)
        self._soles = self._soles.continued(cut, soles[new].reshape(-1, 12))
        self._air = self._air.continued(cut, air[new])
        shown, sunk = self._shown.at(past).reshape(-1, 2, 6), self.sink.at(past)[:, 0]
        soles, sink = within_reach(self.body, points[:, HIPS], soles, air, shown, sunk, self.fps)
        self._shown = self._shown.continued(cut, soles[new].reshape(-1, 12))
        targets = self._targets(soles[new])
        tolerance = np.where(air[new, :, None], SWING_TOLERANCE, PLANTED_TOLERANCE)
        self.feet = tuple(foot.until(cut).sketched(targets[:, f], tolerance[:, f]) for f, foot in enumerate(self.feet))
        self.sink = self.sink.until(cut).sketched(sink[new, None], 0.001)
        self.lean = self.lean.until(cut).sketched(lean[new, None], 0.003)
        self.head = self.head.continued(cut, points[new, HEAD] - sink[new, None] * [0, 0, 1])
        self._settled = FOREVER

    def _targets(self, soles: np.ndarray) -> np.ndarray:
        return np.concatenate([balls_of(self.body, soles), soles.take((PITCH, ROLL, YAW), axis=-1)], axis=-1)


def fit_keys(figures: Iterable[Figure]) -> None:
    """To all that has been planned since the last time. Until then it has only samples."""
    sketched = [figure for figure in figures if figure.sink.unkeyed is not None]
    tracks = iter(keyed([track for f in sketched for track in (f.root, f.sink, f.lean, *f.feet)]))
    for figure in sketched:
        figure.root, figure.sink, figure.lean = islice(tracks, 3)
        figure.feet = tuple(islice(tracks, 2))
