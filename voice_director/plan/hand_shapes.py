"""What each hand's fingers do through a take. Wherever nothing is said here, they are relaxed."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..maths.curves import runs
from ..motion.clip import Clip
from ..motion.skeleton import both
from ..verbs.records import all_verbs, posture_graph
from ..verbs.verb import HandShape
from .plan import Performance, PropMotion

_SMALL, _LARGE = 0.035, 0.07  # metres: the radii of props that are pinched, and that lie in an open hand
_FOR_EVER = 2**30


class Span(NamedTuple):
    start: int
    end: int
    shape: HandShape


def hand_shapes(name: str, actor: Performance, props: Iterable[PropMotion], last_frame: int) -> list[list[Span]]:
    """For the left hand and the right: in order, and none overlapping. A prop comes first, and then a gesture."""
    found = []
    for hand in (0, 1):
        spans: list[Span] = []
        for each in (*_held(name, props, hand), *_by_clips(actor, hand), *_by_touch(actor, hand)):
            spans += _left_of(each._replace(end=min(each.end, last_frame + 12)), spans)
        found.append(sorted(spans))
    return found


def _left_of(span: Span, taken: list[Span]) -> list[Span]:
    parts = [span]
    for other in (each for each in taken if each.start < span.end and each.end > span.start):
        cut = ((p._replace(end=min(p.end, other.start)), p._replace(start=max(p.start, other.end))) for p in parts)
        parts = [part for pair in cut for part in pair if part.end > part.start]
    return [part for part in parts if part.end - part.start > 5]


def _held(name: str, props: Iterable[PropMotion], hand: int) -> Iterator[Span]:
    for motion in (each for each in props if name in each.holds):
        hold, radius = motion.holds[name], motion.prop.radius
        shape: HandShape = "closed" if radius < _SMALL else "round" if radius < _LARGE else "cupped"
        for start, end in runs(hold.samples[:, 2 - hand] > 0.01):
            end = _FOR_EVER if end == len(hold.samples) else end
            yield Span(max(start - 3, 0), end + 3, "flat" if motion.prop.width else shape)


def _by_clips(actor: Performance, hand: int) -> Iterator[Span]:
    for strip in (*reversed(actor.layers), *actor.strips):
        clip = strip.clip
        shapes = _shapes().get(clip.verb) if not clip.hides_record else None
        shapes = ("flat", "flat") if clip.taught and _is_on_its_hands(clip) else shapes
        shapes = shapes or (("fist", "fist") if clip.manner == "angrily" else None)
        if shapes and (shape := shapes[1 - hand if clip.hand == "left" else hand]) != "relaxed":
            yield Span(strip.start, strip.end, shape)


@lru_cache(maxsize=64)
def _is_on_its_hands(clip: Clip) -> bool:
    return bool(clip.body.pose(clip.hips, clip.rotations)[0][:, both("Hand"), 2].min() < 0.1)


def _by_touch(actor: Performance, hand: int) -> Iterator[Span]:
    """On a handle or a chair's back, or knocking: where the hand is sent somewhere by no clip of its own."""
    if actor.hands[hand].last:
        for start, end in runs(actor.hands[hand].samples[:, 3] > 0.3):
            under = next(strip for strip in reversed(actor.strips) if strip.start <= start + 4 or not strip.start)
            if under.clip.loops:
                yield Span(start, end, "closed")


@cache
def _shapes() -> dict[str, tuple[HandShape, ...]]:
    """By clip."""
    found = {each.clip: each.hands for each in posture_graph().postures.values()}
    found |= {change.clip: change.end.hands or change.start.hands for change in posture_graph().changes}
    for verb in all_verbs().values():
        paces = [f"{verb.name} {pace}" for pace in ("fast", "slowly")]
        found |= dict.fromkeys((verb.name, verb.clip, *verb.clips, *paces), verb.hands)
        found |= {verb.aimed_clip: verb.hands} if verb.aimed_clip and verb.partner_clip else {}
    return found
