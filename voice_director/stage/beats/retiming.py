"""Where a frame of the take as it was staged has gone, going by the beat that it hangs on."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from ...base.sequences import shared_start
from .ledger import Ledger, Span


class Retiming:
    def __init__(self, before: Ledger, after: Ledger, fps: float) -> None:
        self._before, self._after, self.fps, self._lead = before, after, fps, round(0.6 * fps)
        self._old = (*before.spans, *before.parked)
        same = shared_start(before.spans, after.spans)
        new = {(each.number, each.actor): each for each in after.spans[same:]}
        changed = [(each, new.get((each.number, each.actor))) for each in (*before.spans[same:], *before.parked)]
        # What a live direction cuts short, or lets go on, has not moved.
        self.moved = {
            old: now
            for old, now in changed
            if (now and (old.start != now.start or (old.end != now.end and not old.is_live)))
            or (now is None and old not in before.parked)
        }
        self.first_moved = min((each.start for each in self.moved), default=np.inf)

    def beat_at(self, frame: float, actors: Collection[str] = (), leads: bool = False) -> Span | None:
        """A cut `leads` into the beat that is about to begin."""
        if not self._old:
            return None
        starts, ends = self._frames
        theirs = np.array([each.actor in actors for each in self._old]) if actors else np.zeros(len(starts), bool)
        is_on, is_about_to = (starts <= frame) & (frame < ends), (starts >= frame) & (starts <= frame + self._lead)
        rank = np.select([leads & is_about_to & (theirs | (not actors)), is_on & theirs, is_on], [3, 2, 1], 0)
        best = int(
            np.argmax(1e7 * rank + np.select([rank == 3, rank > 0, starts <= frame], [-starts, starts, ends], -1e7))
        )
        found = self._old[best]
        return found if rank[best] or (found.start <= frame and found not in self._before.parked) else None

    def frame(self, frame: float, actors: Collection[str] = (), leads: bool = False) -> float:
        """One whose beat has gone is where that would have been."""
        if (
            not self.first_moved - self._lead <= frame <= self._before.last_frame
            or (old := self.beat_at(frame, actors, leads)) is None
        ):
            return frame
        if old not in self.moved:
            return frame
        if (new := self.moved[old]) is None:
            return self._gap_left_by(old) if self.closes_up(old) else frame
        if frame >= old.end:
            return frame + (new.start - old.start if old.is_live else new.end - old.end)
        is_reworded = self._keys[0].get(old.number) != self._keys[1].get(new.number)
        share = (new.end - new.start) / max(old.end - old.start, 1)
        return new.start + (frame - old.start) * (share if frame > old.start and (is_reworded or share < 1) else 1)

    def is_gone(self, span: Span) -> bool:
        return span in self.moved and self.moved[span] is None

    def closes_up(self, gone: Span) -> bool:
        """Whether what came after a beat that has gone now comes sooner."""
        return any(new and gone.end <= old.start > new.start for old, new in self.moved.items())

    def _gap_left_by(self, span: Span) -> float:
        earlier = (self.moved.get(each, each) for each in self._before.spans if each.end <= span.start)
        return max((each.end for each in earlier if each), default=span.start)

    @cached_property
    def _frames(self) -> Sequence[np.ndarray]:
        return list(np.array([(each.start, each.end) for each in self._old]).T)

    @cached_property
    def _keys(self) -> list[dict[int, str]]:
        return [dict((*each.gone, *each.known)) for each in (self._before, self._after)]
