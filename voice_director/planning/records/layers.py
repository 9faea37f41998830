"""The strips of the gestures that play over an actor's body, worked out from what began and ended each."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ...motion.clip import Clip
from ...plan.plan import Strip
from ...verbs.verb import CARRYING, TALK
from ..body.parts import Part, laid_over
from ..body.player import FOREVER, Player
from ..body.timeline import Timeline
from ..tuning import TIMING
from .history import History
from .orders import EVERY_GESTURE, Layer


class _Gesture(NamedTuple):
    """The last three fields sum up this gesture and all that began before it."""

    start: int = -FOREVER
    decided: int = -FOREVER  # Nothing that happens after this frame can change them.
    strips: int = 0
    end: int = 0  # of all but carrying


@dataclass(frozen=True, eq=False)
class Layers:
    """Each gesture lasts until something ends it. Failing that, carrying lasts for ever and others to the horizon."""

    strips: tuple[Strip, ...] = ()
    _gestures: tuple[_Gesture, ...] = (_Gesture(),)
    # What they were worked out from.
    _played: History = History("")  # noqa: RUF009
    _body: tuple[Strip, ...] = ()
    _horizon: int = 0

    @property
    def end(self) -> int:
        """Of all but carrying."""
        return self._gestures[-1].end

    @property
    def unended(self) -> tuple[Strip, ...]:
        """The strips from the first gesture that nothing has ended."""
        return self.strips[self._gestures[self._decided_before(FOREVER) - 1].strips :]

    def updated(self, body: Timeline, played: History, horizon: int) -> "Layers":
        """Works out again only what has changed, or was never decided."""
        unchanged = self._played is played and self._body is body.strips
        if unchanged and (horizon == self._horizon or not self.unended):
            return self
        changed = min(self._played.same_until(played), _same_until(self._body, body.strips))
        kept = self._decided_before(changed)
        since = min(changed, self._gestures[kept].start) if kept < len(self._gestures) else changed
        gestures = list(self._gestures[: bisect_left(self._gestures, since, 1, key=attrgetter("start"))])
        strips = list(self.strips[: gestures[-1].strips])
        blend, earlier = body.frames(TIMING.layer_blend), {strip: strip for strip in self.strips[len(strips) :]}
        for verb, start, decided, latest, clip in _spans(played, since):
            end, before = decided, gestures[-1]
            if end == FOREVER and verb not in CARRYING:
                end = max(horizon, start + body.frames(TIMING.unended))
            new = []
            if end > start and not any(s.clip.verb == verb and s.end >= end + blend for s in strips[-4:]):
                new = _played_out(body.who, clip or laid_over(body, body.who.clip(verb), start), start, end, latest)
            strips += [earlier.get(strip, strip) for strip in new]
            ends = [before.end, *(strip.end for strip in new if strip.clip.verb not in CARRYING)]
            gestures.append(_Gesture(start, max(before.decided, start, decided), len(strips), max(ends)))
        return Layers(tuple(strips), tuple(gestures), played, body.strips, horizon)

    def _decided_before(self, frame: int) -> int:
        return bisect_left(self._gestures, frame, 1, key=attrgetter("decided"))


def _spans(history: History, since: int) -> list[tuple[str, int, int, int, Clip | None]]:
    """The verb, start, end, latest end and own clip of each gesture that starts from that frame on."""
    played = history.since(since)
    layers = sorted((p.layer for p in played if p.layer and p.layer.start >= since), key=itemgetter(1))
    if not layers:
        return []
    endings = sorted(((p.action, p.ends) for p in played if p.ends), key=itemgetter(0))
    moves = sorted(p.start for p in played if not p.overlay and not p.order.is_paired)
    spans = []
    for verb, start, latest, clip in layers:
        enders = {verb} if verb in CARRYING else {verb, EVERY_GESTURE}
        later = endings[bisect_right(endings, start - (verb not in CARRYING), key=itemgetter(0)) :]
        ends = (frame for frame, ended in later if enders.intersection(ended) and (frame > start or verb in ended))
        next_move = moves[bisect_right(moves, start) :][:1] if verb == TALK else []
        spans.append((verb, start, min(next(ends, FOREVER), latest, *next_move), latest, clip))
    return spans


def _same_until(old: Sequence[Strip], new: Sequence[Strip]) -> int:
    """The first frame on which the body plays another clip than it did."""
    shared = min(len(old), len(new))
    while shared and old[shared - 1] is not new[shared - 1]:
        shared -= 1
    if old[shared:] and new[shared:] and (old[shared].clip, old[shared].start) == (new[shared].clip, new[shared].start):
        shared += 1  # Only its end has moved.
    return min((strips[shared].start for strips in (old, new) if shared < len(strips)), default=FOREVER)


def _played_out(who: Player, clip: Clip, start: int, end: int, latest: int) -> list[Strip]:
    """One that plays through is fitted to the time that it was given, and played again if need be."""
    blend = who.frames(TIMING.layer_blend)
    end = max(end, start + blend + who.frames(TIMING.shortest_hold)) + blend
    if clip.loops:
        return [Strip(clip, start, end, blend)]
    each = (latest - start) // max(round((latest + blend - start) / who.fps / clip.duration), 1)
    each = max(each, blend)
    rate = min(max(clip.duration * who.fps / (each + blend), 0.5), 2)
    starts = range(start, max(min(latest - each, end - 2 * blend), start) + 1, each)
    return [Strip(clip, begins, min(begins + each + blend, end), blend, 0, rate) for begins in starts]


def layer_of(part: Part) -> Layer:
    return Layer(part.clip.verb, part.start, part.body.now, part.clip)
