"""Lays items out in time. What can be known ahead is, with loops written out; the rest is left as a `Relay`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...base import limits
from ...direction.acts import Direction, Perform
from ...direction.written_clip import WrittenClip, check_amount
from ..elements import Element
from .commands import at_speed
from .flattening import Span, flatten
from .items import ENDLESS, Bridge, Group, Item, Keyed, Plugged, Timing, Told

EPSILON = 1e-6
_STRETCH_SECONDS = 1  # of a cycle that are laid out at a time, when it is not known how long it will go on


@dataclass(frozen=True)
class Leg:
    """It starts after the one before, but not before `start`. If `absolute`, its times are the script's."""

    score: "Score"
    start: float = 0
    end: float = ENDLESS
    absolute: bool = False


@dataclass(frozen=True)
class Relay:
    legs: tuple[Leg, ...]
    passes: float = 1


@dataclass(frozen=True)
class Entry:
    """It is cut off at `until`. If it `holds`, its score is not over until it is."""

    start: float
    until: float
    what: Told | Plugged | Relay
    holds: bool = False


@dataclass(frozen=True)
class Score:
    entries: tuple[Entry, ...]  # by start
    seconds: float  # at the least


@dataclass
class _Draft:
    """`weight` is how many times it will be played."""

    weight: float
    entries: list[Entry] = field(default_factory=list)
    spans: dict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    bridges: list[tuple[float, float]] = field(default_factory=list)
    seconds: float = 0


class Arranger:
    """One for a whole script, whose clips it gathers and whose size it limits."""

    def __init__(self) -> None:
        self.clips: dict[str, WrittenClip] = {}
        self._starts = self._keys = self._directions = 0.0

    def score(self, item: Item) -> Score:
        return self._score(_sequence(item.element, [item]) if item.length is None else item, 1, 1, once=False)

    def _score(self, item: Item, rate: float, weight: float, once: bool = True) -> Score:
        draft, start, length = _Draft(weight), item.timing.start / rate, item.unbounded(once)
        if length is None:
            self._pass(draft, item, start, ENDLESS, rate * item.timing.speed, holds=True)
        else:
            draft.seconds = start + length / rate
            self._lay(draft, item, start, draft.seconds, rate)
        if draft.seconds * weight > limits.TAKE_SECONDS + EPSILON:
            raise item.element.error(f"this would go on past {limits.TAKE_SECONDS} s, the limit of a take")
        for actor, spans in draft.spans.items():
            for begin, clip in flatten(spans, draft.bridges):
                while self.clips.setdefault(clip.verb, clip) != clip:
                    clip = replace(clip, verb=f"{clip.verb}1")
                told = Told(actor, (Direction(Perform(clip.verb), line=item.element.line),), clip.seconds, clip.verb)
                draft.entries.append(Entry(begin, ENDLESS, replace(told, written=True)))
            self._check_clips(item.element)
        return Score(tuple(sorted(draft.entries, key=lambda entry: entry.start)), draft.seconds)

    def _lay(self, draft: _Draft, item: Item, begin: float, until: float, rate: float, holds: bool = False) -> None:
        """`rate` is how fast the parent's clock runs. With `holds`, the draft's end is not known, and waits on this."""
        timing, length = item.timing, item.length
        if timing.absolute:
            inner = replace(
                item,
                timing=replace(
                    timing, start=0, end=None if timing.end is None else timing.end - timing.start, absolute=False
                ),
            )
            score = self._score(
                _sequence(item.element, [inner]) if inner.length is None else inner, 1, draft.weight, once=False
            )
            leg = Leg(score, timing.start, ENDLESS if timing.end is None else timing.end, absolute=True)
            return self._add(draft, item, Entry(begin, until, Relay((leg,)), holds))
        if length is not None and length < ENDLESS:
            until = min(until, begin + length / rate)
            draft.seconds = max(draft.seconds, until) if holds else draft.seconds
        holds = holds and length is None
        if begin > until + EPSILON or (begin > until - EPSILON and item.body.seconds != 0):
            return None
        if item.passes == 1 and not timing.cycle and not (holds and isinstance(item.body, Group)):
            return self._pass(draft, item, begin, until, rate * timing.speed, holds)
        if item.period is None or until == ENDLESS:
            return self._add(draft, item, Entry(begin, until, self._repeated(draft, item, rate), holds))
        period = item.period / rate
        passes = min(item.passes, math.ceil((until - begin) / period - EPSILON)) if period else 1
        self._check(item, passes * draft.weight)
        for start in (begin + index * period for index in range(int(passes))):
            self._pass(draft, item, start, min(start + period, until), rate * timing.speed)
        return None

    def _repeated(self, draft: _Draft, item: Item, rate: float) -> Relay:
        loops = math.ceil(_STRETCH_SECONDS * rate / item.period) if item.period else 1
        stretch = replace(item, timing=Timing(cycle=item.timing.cycle, loops=loops, speed=item.timing.speed))
        weight = draft.weight * (item.passes if item.passes < ENDLESS else 1)
        return Relay((Leg(self._score(stretch, rate, weight)),), item.passes)

    def _pass(self, draft: _Draft, item: Item, begin: float, until: float, rate: float, holds: bool = False) -> None:
        """Once through its body. `rate` is how fast its own clock runs."""
        self._starts += draft.weight
        self._check(item, 0)
        match body := item.body:
            case Keyed():
                self._keys += sum(len(curve.keys) for curve in body.curves)
                self._check(item, 0)
                seconds = body.seconds / rate
                end = until if until < ENDLESS else begin + seconds
                draft.spans[body.actor] += [Span(curve, body.name, begin, seconds, begin, end) for curve in body.curves]
            case Bridge():
                draft.bridges.append((begin, until))
            case Told():
                told = replace(body, directions=at_speed(body, rate), seconds=body.seconds and body.seconds / rate)
                self._add(
                    draft, item, Entry(begin, until, replace(told, usual=body.usual and body.usual / rate), holds)
                )
            case Plugged():
                self._add(draft, item, Entry(begin, until, body, holds))
            case Group(in_turn=True):
                self._in_turn(draft, item, body.children, begin, until, rate, holds)
            case Group():
                for child in body.children:
                    start = 0 if child.timing.absolute else child.timing.start
                    self._lay(draft, child, begin + start / rate, until, rate, holds)

    def _in_turn(
        self, draft: _Draft, item: Item, children: Sequence[Item], begin: float, until: float, rate: float, holds: bool
    ) -> None:
        now = begin
        for index, child in enumerate(children):
            if (length := child.unbounded(once=True)) is None:
                legs = self._legs(draft, children[index:], rate, now - begin)
                return self._add(draft, item, Entry(now, until, Relay(legs), holds))
            start = max(now, begin + child.timing.start / rate)
            now = start + length / rate
            fills = child is children[-1] and child.length == ENDLESS and until < ENDLESS
            end = until if fills else now
            if lingers := _lingering(children[index : index + 3]):
                child, end = replace(child, timing=replace(child.timing, end=None)), now + lingers / rate
            self._lay(draft, child, start, min(end, until), rate)
            draft.seconds = max(draft.seconds, now) if holds else draft.seconds
        return None

    def _legs(self, draft: _Draft, children: Sequence[Item], rate: float, gone: float) -> tuple[Leg, ...]:
        """Neighbours of known length stay together, so that their keys are joined."""
        stretches: list[list[Item]] = []
        for child in children:
            joins = stretches and not child.timing.start and None not in (child.length, stretches[-1][-1].length)
            stretches += [] if joins else [[]]
            stretches[-1].append(child)
        legs = []
        for first, *others in stretches:
            timing = first.timing
            start = 0 if timing.absolute else timing.start
            moved = replace(timing, start=timing.start - start, end=timing.end and timing.end - start)
            first = replace(first, timing=moved)
            # In a group of its own, it is laid with its loops and its clock, and is waited for.
            whole = (
                _sequence(first.element, [first, *others])
                if first.length is not None
                else Item(first.element, Group((first,)))
            )
            legs.append(Leg(self._score(whole, rate, draft.weight), start / rate - gone))
        return tuple(legs)

    def _add(self, draft: _Draft, item: Item, entry: Entry) -> None:
        self._directions += draft.weight * isinstance(entry.what, Told)
        self._check(item, 0)
        draft.entries.append(entry)

    def _check_clips(self, element: Element) -> None:
        with element.blamed():
            check_amount(len(self.clips), sum(clip.key_count for clip in self.clips.values()))

    def _check(self, item: Item, more: float) -> None:
        for count, limit, what in (
            (self._starts + more, limits.XAML_ITEMS, "items"),
            (self._keys, limits.WRITTEN_KEYS, "keys"),
            (self._directions, limits.DIRECTIONS, "directions"),
        ):
            if count > limit:
                raise item.element.error(f"with its loops written out, this is more than the limit of {limit} {what}")


def _sequence(element: Element, children: Sequence[Item]) -> Item:
    return Item(element, Group(tuple(children), in_turn=True))


def _lingering(items: Sequence[Item]) -> float:
    """A gait goes on through a transition to another direction, which the planner blends into."""
    match [item.body for item in items]:
        case [Told(seconds=math.inf), Bridge(), Told()] if items[0].passes == 1:
            return items[1].unbounded(once=True) or 0
    return 0
