"""A shot keeps its number, so that a new one between 14 and 15 is 14A. A locked one keeps its place too."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count

from ...base.sequences import shared_start
from ...direction.revising.sheet import FLASH
from ...plan.plan import Shot
from .ledger import ShotEntry

_NEAR = 12  # frames by which a cut may shift and still be the same


def numbered(
    shots: Sequence[Shot], earlier: Sequence[ShotEntry], earlier_end: int, end: int, fps: float, lost: Collection[str]
) -> list[Shot]:
    """`earlier` has been moved with its beats. All frames are the plan's, and each end is after the last."""
    ends = [*(each.start for each in earlier[1:]), earlier_end][: len(earlier)]
    if any(each.is_locked for each in earlier):
        locked = [(each, after) for each, after in zip(earlier, ends, strict=True) if each.is_locked]
        shots = _round_the_locked(shots, locked, end, round(FLASH * fps))
    starts, offers = [each.start for each in shots], []
    same = shared_start(
        [(each.start, each.description) for each in earlier], [(each.start, each.description) for each in shots]
    )
    numbers = {at: earlier[at].number for at in range(same)}
    for entry, after in zip(earlier[same:], ends[same:], strict=True):
        after = max(after, entry.start + 1)
        for at in range(max(bisect_right(starts, entry.start - _NEAR) - 1, same), bisect_right(starts, after + _NEAR)):
            shot = shots[at]
            shared = min(after, starts[at + 1] if starts[at + 1 :] else end) - max(entry.start, shot.start)
            is_alike = (entry.description, entry.subjects) == (shot.description, shot.setup.subjects)
            is_near = abs(shot.start - entry.start) <= _NEAR
            if (is_alike and shared > 0) or is_near:
                is_its_own = shot.is_locked and shot.number == entry.number
                offers.append((not is_its_own, not is_alike, not is_near, -shared, at, entry.number))
    for *_, at, number in sorted(offers):
        if at not in numbers and number not in numbers.values():
            numbers[at] = number
    names = filled_in([numbers.get(at) for at in range(len(shots))], lost)
    return [
        shot if shot.number == name else replace(shot, name=f"Shot {name}")
        for shot, name in zip(shots, names, strict=True)
    ]


def filled_in(numbers: list[str | None], lost: Collection[str] = ()) -> Iterator[str]:
    """With one for each shot that has none."""
    used, last = {*numbers, *lost}, "0"
    for at, number in enumerate(numbers):
        if number is None:
            following = next(filter(None, numbers[at:]), None)
            whole = _whole(last) + 1
            if str(whole) not in used and (following is None or whole < _whole(following)):
                number = str(whole)
            elif following is None:
                number = str(max(map(_whole, filter(None, used))) + 1)
            else:
                letters = (f"{whole - 1}{'Z' * (n // 26)}{chr(65 + n % 26)}" for n in count())
                number = next(each for each in letters if each not in used)
            used.add(number)
        yield (last := number)


def _whole(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def _round_the_locked(
    shots: Sequence[Shot], locked: Sequence[tuple[ShotEntry, int]], end: int, flash: int
) -> list[Shot]:
    kept = list(shots)
    for entry, after in locked:
        start, after = max(entry.start, 0), min(after, end)
        if after <= start:
            continue
        first, last = (max(bisect_right([each.start for each in kept], frame) - 1, 0) for frame in (start, after))
        own = next((each for each in kept[first : last + 1] if each.description == entry.description), kept[first])
        before, under, later = [each for each in kept if each.start < start], kept[last], kept[last + 1 :]
        if before and start - before[-1].start < flash and not before[-1].is_locked:
            start = start if before[1:] else 0
            del before[-1]
        if (later[0].start if later else end) - after >= flash:
            later.insert(0, replace(under, start=after))
        kept = [*before, replace(own, name=f"Shot {entry.number}", start=start, is_locked=True), *later]
    return kept
