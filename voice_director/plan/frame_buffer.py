"""A row of numbers for each frame, stored so that changing the end costs the same however long the take is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

_BLOCK = 256  # rows


@dataclass(frozen=True, eq=False)
class FrameBuffer:
    """Starts at frame `first`, and holds its first and last rows for ever. Later buffers share its finished blocks."""

    first: int
    recent: np.ndarray  # (frames, channels), never empty
    blocks: tuple[np.ndarray, ...] = ()  # all that came before

    @classmethod
    def starting(cls, value: ArrayLike, frame: int = 0) -> "FrameBuffer":
        return cls(frame, np.array(value, dtype=float, ndmin=2))

    @property
    def last(self) -> int:
        return self.first + _BLOCK * len(self.blocks) + len(self.recent) - 1

    @cached_property
    def whole(self) -> np.ndarray:
        return np.concatenate([*self.blocks, self.recent]) if self.blocks else self.recent

    def at(self, frames: ArrayLike) -> np.ndarray:
        rows = np.asarray(frames) - (self.first + _BLOCK * len(self.blocks))
        if not self.blocks or not rows.size or (earliest := rows.flat[rows.argmin()]) >= 0:
            return self.recent.take(rows, axis=0, mode="clip")
        low, high = (max(len(self.blocks) + row // _BLOCK, 0) for row in (earliest, min(rows.max(), 0)))
        wanted = np.concatenate((*self.blocks, self.recent)[low : high + 1])
        return wanted.take(rows + _BLOCK * (len(self.blocks) - low), axis=0, mode="clip")

    def until(self, frame: int) -> "FrameBuffer":
        """The same up to and including `frame`, where it now ends."""
        if frame > self.last:
            return self.continued(self.last, self.recent[-1:].repeat(frame - self.last, axis=0))
        row = max(frame - self.first, 0)
        block = min(row // _BLOCK, len(self.blocks))
        rows = self.blocks[block] if block < len(self.blocks) else self.recent
        return FrameBuffer(self.first, rows[: row - _BLOCK * block + 1], self.blocks[:block])

    def continued(self, frame: int, rows: np.ndarray) -> "FrameBuffer":
        """`rows` take the place of whatever followed `frame`."""
        past = self if frame == self.last else self.until(frame)
        recent = np.concatenate([past.recent, rows])
        if len(recent) < 3 * _BLOCK:
            return FrameBuffer(self.first, recent, past.blocks)
        finished = _BLOCK * (len(recent) // _BLOCK - 2)
        blocks = (recent[start : start + _BLOCK].copy() for start in range(0, finished, _BLOCK))
        return FrameBuffer(self.first, recent[finished:], (*past.blocks, *blocks))
