"""Values over frames, held both as a sample a frame and as the few keys that an animator gets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..maths.key_fitting import STILL, between_keys, fit_keys, played, slopes_of
from .frame_buffer import FrameBuffer


@dataclass(frozen=True, eq=False)
class Track:
    """Starts at frame `first` and holds its last value for ever. Between keys it is a cubic Hermite curve.

    Keys are fitted once and are only ever cut short, never fitted again, so that the curve that was seen before a frame
    stays exactly as it was. Fitting is the dear part, so frames may be `sketched` and then `keyed` all together.
    """

    buffer: FrameBuffer
    key_frames: np.ndarray  # (keys,)
    key_values: np.ndarray  # (keys, channels)
    key_slopes: np.ndarray  # (keys, channels), per frame
    unkeyed: np.ndarray | None = None  # the tolerance of each sketched frame and channel; 0 asks for a key
    # (keys, channels), if each channel is fitted apart. A key that one does not need lies on its curve all the same.
    needed: np.ndarray | None = None

    @classmethod
    def starting(cls, value: ArrayLike, frame: int = 0, apart: bool = False) -> "Track":
        buffer = FrameBuffer.starting(value, frame)
        needed = np.ones(buffer.recent.shape, dtype=bool) if apart else None
        return cls(buffer, np.array([frame]), buffer.recent, np.zeros_like(buffer.recent), needed=needed)

    @classmethod
    def of_keys(cls, keys: np.ndarray) -> "Track":
        """From (keys, 3): the frame, the value and the slope. It is for writing, and has no samples."""
        return cls(
            FrameBuffer.starting(keys[-1, 1:2], int(np.ceil(keys[-1, 0]))), keys[:, 0], keys[:, 1:2], keys[:, 2:]
        )

    @property
    def first(self) -> int:
        return self.buffer.first

    @property
    def last(self) -> int:
        return self.buffer.last

    @property
    def samples(self) -> np.ndarray:
        """(frames, channels). It costs as much as the take is long, which `at` and `final` do not."""
        return self.buffer.whole

    @property
    def final(self) -> np.ndarray:
        return self.buffer.recent[-1]

    def at(self, frames: ArrayLike) -> np.ndarray:
        return self.buffer.at(frames)

    def scaled(self, by: float) -> "Track":
        """Only its keys are, for writing them."""
        return replace(self, key_values=self.key_values * by, key_slopes=self.key_slopes * by)

    def until(self, frame: int) -> "Track":
        """The same up to and including `frame`, where it now ends."""
        frame, last = max(frame, self.first), self.last
        if frame == last:
            return self
        buffer = self.buffer.until(frame)
        if self.unkeyed is not None and (count := frame - int(self.key_frames[-1])) > 0:
            unkeyed = np.concatenate([self.unkeyed[:count], np.full((max(frame - last, 0), len(self.final)), 1e-5)])
            unkeyed[-1] = 0
            return Track(buffer, self.key_frames, self.key_values, self.key_slopes, unkeyed, self.needed)
        if frame > last:
            at_rest = max(abs(self.key_values[-1] - self.final).max(), abs(self.key_slopes[-1]).max()) < STILL
            frames = [frame] if at_rest else sorted({last + 1, frame})
            values = self.final[None].repeat(len(frames), axis=0)
            return self._with_keys(buffer, len(self.key_frames), frames, values, np.zeros_like(values))
        kept = int(self.key_frames.searchsorted(frame))
        if self.key_frames[kept] == frame:
            return self._with_keys(buffer, kept, [frame], self.key_values[kept, None], self.key_slopes[kept, None])
        pair = slice(kept - 1, kept + 1)
        start, end = self.key_frames[pair].tolist()
        (before, after), (leaving, arriving) = self.key_values[pair], self.key_slopes[pair]
        value, slope = between_keys(before, after, leaving, arriving, end - start, frame - start)
        return self._with_keys(buffer, kept, [frame], value[None], slope[None])

    def sketched(self, samples: np.ndarray, tolerance: ArrayLike) -> "Track":
        """Adds the frames after the last. `tolerance` is for all values, per channel, or per frame and channel."""
        if not len(samples):
            return self
        unkeyed = np.empty(samples.shape)
        unkeyed[:], unkeyed[-1] = tolerance, 0
        if self.unkeyed is not None:
            unkeyed = np.concatenate([self.unkeyed, unkeyed])
        buffer = self.buffer.continued(self.last, samples)
        return Track(buffer, self.key_frames, self.key_values, self.key_slopes, unkeyed, self.needed)

    def extended(self, samples: np.ndarray, tolerance: ArrayLike) -> "Track":
        """Sketched and keyed."""
        return keyed([self.sketched(samples, tolerance)])[0]

    def continued(self, frame: int, samples: np.ndarray) -> "Track":
        """For a track that is never keyed: `samples` take the place of whatever followed `frame`."""
        return replace(self, buffer=self.buffer.continued(frame, samples))

    def _with_keys(
        self,
        buffer: FrameBuffer,
        kept: int,
        frames: ArrayLike,
        values: np.ndarray,
        slopes: np.ndarray,
        needed: ArrayLike = True,
    ) -> "Track":
        flags = None if self.needed is None else np.concatenate([self.needed[:kept], np.full(values.shape, needed)])
        return Track(
            buffer,
            np.concatenate([self.key_frames[:kept], frames]),
            np.concatenate([self.key_values[:kept], values]),
            np.concatenate([self.key_slopes[:kept], slopes]),
            needed=flags,
        )


def keyed(tracks: Sequence[Track]) -> list[Track]:
    """With keys on whatever was sketched. The tracks are laid end to end, as one long fit is quicker than several."""
    return _fitted(_fitted(tracks, apart=False), apart=True)


def _fitted(tracks: Sequence[Track], apart: bool) -> list[Track]:
    sketches = [
        (index, track, track.unkeyed)
        for index, track in enumerate(tracks)
        if track.unkeyed is not None and apart == (track.needed is not None)
    ]
    if not sketches:
        return list(tracks)
    shape = max(unkeyed.shape[1] for *_, unkeyed in sketches), sum(len(unkeyed) + 1 for *_, unkeyed in sketches)
    values, tolerance, spans, end = np.zeros(shape), np.ones(shape), [], 0
    for _, track, unkeyed in sketches:
        start, end, channels = end, end + len(unkeyed) + 1, unkeyed.shape[1]
        values[:channels, start], tolerance[0, start] = track.key_values[-1], 0
        values[:channels, start + 1 : end] = track.at(np.arange(track.last - len(unkeyed), track.last) + 1).T
        tolerance[:channels, start + 1 : end] = unkeyed.T
        spans.append((start, end, channels))
    steps = values[:, 1:] - values[:, :-1]
    slopes = slopes_of(values)
    for (_, track, _), (start, end, channels) in zip(sketches, spans, strict=True):
        slopes[:, start], slopes[:, end - 1] = 0, steps[:, end - 2] * (abs(steps[:, end - 2]) >= STILL)
        slopes[:channels, start] = track.key_slopes[-1]
    still = (abs(steps) if apart else abs(steps).max(axis=0, keepdims=True)) < STILL
    needed = (tolerance[:1] == 0).repeat(len(still), axis=0)
    needed[:, 1:-1] |= still[:, 1:] != still[:, :-1]
    needed = fit_keys(values, slopes, tolerance, needed)
    is_key = needed.any(axis=0)
    if apart:
        values, slopes = played(values, slopes, needed, where=is_key)
    result = list(tracks)
    for (index, track, _), (start, end, channels) in zip(sketches, spans, strict=True):
        keys = is_key[start + 1 : end].nonzero()[0] + (start + 1)
        frames, new = keys + (track.last - end + 1), (values[:channels, keys].T, slopes[:channels, keys].T)
        result[index] = track._with_keys(track.buffer, len(track.key_frames), frames, *new, needed[:channels, keys].T)
    return result
