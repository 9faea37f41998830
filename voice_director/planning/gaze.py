"""Where each head turns: to whoever speaks, and to what its actor was told to look at."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import pairwise
from operator import attrgetter

import numpy as np

from ..maths import rotation
from ..maths.curves import ahead, clamp, lengths, on_floor
from ..maths.filters import bell
from ..motion.clip import WRITTEN, Clip
from ..motion.skeleton import INDEX
from ..plan.frame_buffer import FrameBuffer
from ..plan.plan import Line, Look, Performance
from ..plan.track import Track, keyed
from ..verbs.records import all_verbs, posture_graph
from ..world.scenery import Point
from .tuning import KEY_TOLERANCE, LOOKING, PACING

# A wish is what the head would do if it could move at once. All four are 0 where it has none.
_YAW, _PITCH, _DISTANCE, _WEIGHT = range(4)


class Gazes:
    """Keeps the gazes up to date as a take grows. What has been seen is never changed."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._bell = bell(round(LOOKING.turn * fps))
        self._wishes: dict[str, FrameBuffer] = {}
        self.tracks: dict[str, Track] = {}  # x, y, z of the point looked at, and the influence

    def snapshot(self) -> "Gazes":
        twin = copy(self)
        twin._wishes, twin.tracks = dict(self._wishes), dict(self.tracks)
        return twin

    def update(
        self,
        changed_from: int,
        last_frame: int,
        actors: Mapping[str, Performance],
        lines: Sequence[Line],
        looks: Sequence[Look],
    ) -> None:
        """Plans again from `changed_from`."""
        cut = max(changed_from - 1, 0)
        frames = np.arange(cut + 1, max(last_frame, cut) + round((LOOKING.linger + LOOKING.turn) * self._fps) + 2)
        heard = [line for line in lines if line.actor in actors and line.end + LOOKING.linger * self._fps > cut]
        heard.sort(key=lambda line: line.start)
        told = sorted((look for look in looks if look.end > cut), key=lambda look: look.start)
        self.tracks = {name: track for name, track in self.tracks.items() if name in actors}
        for name, actor in actors.items():
            own = [look for look in told if look.actor == name]
            track = self.tracks.get(name)
            if own or (heard and len(actors) > 1) or (track and (track.last > cut or track.final[3])):
                past = self._wishes[name] if name in self.tracks else FrameBuffer.starting(np.zeros(4))
                # Smoothing delays the head by half a turn, so it is steered by where things will be by then.
                soon = frames + len(self._bell) // 2
                attention = _Attention(actors, name, frames, soon, self._fps)
                attention.listen(heard)
                attention.obey(own, last_frame)
                self._wishes[name] = past.continued(cut, attention.wishes(past.at(cut)[_YAW]))
                self._sketch(name, actor, frames)
        self.tracks = dict(zip(self.tracks, keyed(list(self.tracks.values())), strict=True))

    def _sketch(self, name: str, actor: Performance, frames: np.ndarray) -> None:
        cut, old = int(frames[0]) - 1, self.tracks.get(name)
        wishes = self._wishes[name].at(np.arange(frames[0] - len(self._bell) + 1, frames[-1] + 1))
        eased = np.array([np.correlate(channel, self._bell) for channel in wishes.T]).T
        weight = eased[:, _WEIGHT].round(9)
        looking = weight.nonzero()[0]
        if not looking.size and (old is None or not (old.at(cut)[3] or old.key_values[old.key_frames <= cut, 3].any())):
            self.tracks.pop(name, None)
            return
        yaw, pitch, distance = (eased[:, :_WEIGHT] / np.maximum(weight, 1e-9)[:, None]).T
        flat = ahead(actor.root.at(frames)[:, 2] + yaw) * np.cos(pitch)
        points = _eyes(actor, frames) + distance[:, None] * np.column_stack([flat.real, flat.imag, np.sin(pitch)])
        before = old or Track.starting([*points[looking[0]], 0])
        # While nobody heeds the point, it stays where it was.
        latest = np.maximum.accumulate(np.where(weight > 0, np.arange(1, len(frames) + 1), 0))
        rows = np.column_stack([np.vstack([before.at(cut)[:3], points])[latest], weight])
        if old and old.last <= frames[-1] and abs(old.at(frames) - rows).max() <= 1e-6:
            return
        slack = KEY_TOLERANCE.gaze * np.maximum(distance, 0.5) / np.maximum(weight, 0.05)
        tolerance = np.column_stack([slack, slack, slack, np.full(len(frames), 0.006)])
        used = looking[-1] + 3 if looking.size else 2
        # Piece by piece, so that the influence has a key wherever it comes to rest or sets off.
        edges = np.flatnonzero(np.diff(np.diff(weight[:used]) == 0)) + 2
        track = before.until(cut)
        for start, end in pairwise([0, *edges, used]):
            track = track.sketched(rows[start:end], tolerance[start:end])
        self.tracks[name] = track


class _Attention:
    """What one actor attends to on each of `frames`. A later claim on a frame wins."""

    def __init__(
        self, actors: Mapping[str, Performance], name: str, frames: np.ndarray, soon: np.ndarray, fps: float
    ) -> None:
        self._actors, self._name, self._frames, self._soon, self._fps = actors, name, frames, soon, fps
        self._actor = actors[name]
        self._eyes, root = _eyes(self._actor, soon), self._actor.root.at(soon)
        self._facing = ahead(root[:, 2])
        self._speed = abs(on_floor(root - self._actor.root.at(soon - 1))) * fps
        self._sight, self._wanted = np.zeros((len(frames), 3)), np.zeros(len(frames), dtype=bool)

    def listen(self, lines: Sequence[Line]) -> None:
        for line in lines:
            end = line.end + round(LOOKING.linger * self._fps)
            if line.actor != self._name:
                span = self._span(line.start + round(LOOKING.reaction * self._fps), end)
                sight = self._sight_of(line.actor, span)
                in_view = abs(np.angle(on_floor(sight) / self._facing[span])) < LOOKING.out_of_mind
                able = in_view | (self._speed[span] < PACING.moving)
            elif listener := self._nearest(line.start):
                span = self._span(line.start, end)
                sight, able = self._sight_of(listener, span), self._speed[span] < PACING.moving
            else:
                continue
            able &= abs(on_floor(sight)) < LOOKING.earshot
            self._sight[span][able], self._wanted[span][able] = sight[able], True

    def obey(self, looks: Sequence[Look], last_frame: int) -> None:
        for look in looks:
            if not isinstance(look.at, str) or (look.at in self._actors and look.at != self._name):
                span = self._span(look.start, look.end if look.end <= last_frame else int(self._frames[-1]) + 1)
                self._sight[span], self._wanted[span] = self._sight_of(look.at, span), True

    def wishes(self, yaw_before: float) -> np.ndarray:
        for start, end in _absorbed(self._actor, int(self._frames[0])):
            lead = int(self._soon[0] - self._frames[0])
            self._wanted[self._span(start - lead, end - lead)] = False
        flat = on_floor(self._sight)
        yaw, widest = np.angle(flat / self._facing), np.interp(self._speed, LOOKING.speeds, LOOKING.widest)
        # Which shoulder to look over is chosen when a look begins, and changes only for something well to one side.
        chooses = (abs(yaw) < LOOKING.behind) | ~np.append(yaw_before != 0, self._wanted[:-1])
        chosen = np.maximum.accumulate(np.where(chooses, np.arange(1, len(yaw) + 1), 0))
        yaw = np.copysign(np.minimum(abs(yaw), widest), np.append(yaw_before, yaw)[chosen])
        pitch = clamp(np.arctan2(self._sight[:, 2], abs(flat)), LOOKING.lowest, LOOKING.highest)
        distance = np.maximum(lengths(self._sight), 0.5)
        return np.column_stack([yaw, pitch, distance, np.ones(len(yaw))]) * self._wanted[:, None]

    def _span(self, start: int, end: int) -> slice:
        first = int(self._frames[0])
        return slice(max(start - first, 0), max(end - first, 0))

    def _sight_of(self, target: str | Point, span: slice) -> np.ndarray:
        seen = _eyes(self._actors[target], self._soon[span]) if isinstance(target, str) else np.array(target)
        return seen - self._eyes[span]

    def _nearest(self, frame: int) -> str | None:
        here = self._actor.root.at(frame)
        gaps = {name: abs(on_floor(other.root.at(frame) - here)) for name, other in self._actors.items()}
        return min((name for name in gaps if name != self._name), key=gaps.__getitem__, default=None)


def _eyes(actor: Performance, frames: np.ndarray) -> np.ndarray:
    return actor.head.at(frames) + LOOKING.eye_rise * actor.body.height * rotation.Z


def _absorbed(actor: Performance, since: int) -> Iterator[tuple[int, int]]:
    """The stretches in which the head belongs to what the body is doing."""
    for strip in (*actor.strips[bisect_right(actor.strips, since, key=attrgetter("end")) :], *actor.layers):
        if strip.end > since and _absorbs(strip.clip):
            yield strip.start, strip.end


@cache
def _absorbing_clips() -> set[str]:
    of_verbs = (clip for verb in all_verbs().values() if verb.absorbing for clip in verb.clips or [verb.name])
    of_pairs = (
        clip for verb in all_verbs().values() if verb.absorbing for clip in (verb.aimed_clip, verb.partner_clip)
    )
    return {*of_verbs, *filter(None, of_pairs), *(change.clip for change in posture_graph().changes)}


@lru_cache(maxsize=512)
def _absorbs(clip: Clip) -> bool:
    if clip.source == WRITTEN:
        return "Head" in clip.joints or "Neck" in clip.joints
    if clip.verb in _absorbing_clips() and not clip.hides_record:
        return True
    if clip.kind != "once" or clip.manner:
        return False
    chest = clip.body.pose(clip.hips, clip.rotations)[1][:, INDEX["Spine2"]]
    return bool(rotation.rotate(chest, rotation.Z)[:, 2].min() < np.cos(LOOKING.stoop))
