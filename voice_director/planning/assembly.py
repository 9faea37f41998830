"""The parts of a plan, read off the actors' timelines."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from operator import attrgetter

from ..direction.written_clip import WrittenClip
from ..plan.plan import Beat, Line, Performance, Strip
from ..plan.track import Track
from .records.actor import Actor


def performance(
    actor: Actor, horizon: int, last_frame: int, written: Mapping[str, WrittenClip], gaze: Track | None, seed: int
) -> Performance:
    def ended(strips: tuple[Strip, ...], endless: int) -> tuple[Strip, ...]:
        """Only so many at the end may go on past the take."""
        kept = len(strips) - endless
        cut = (replace(s, end=last_frame + s.blend + 1) if s.end > last_frame else s for s in strips[kept:])
        return (*strips[:kept], *cut)

    body, footing, layers = actor.body, actor.body.footing, actor.layers(horizon)
    return Performance(
        body=body.who.body,
        root=body.root,
        head=footing.head,
        strips=ended(body.strips, 1),
        layers=ended(layers.strips, len(layers.unended)) + actor.written(written),
        feet=footing.feet,
        sink=footing.sink,
        hands=body.hands,
        gaze=gaze,
        lean=footing.lean,
        elevation=footing.elevation,
        ground=footing.ground,
        away=actor.played.away,
        seed=seed,
    )


def lines(actors: Iterable[Actor]) -> tuple[Line, ...]:
    return tuple(sorted(chain(*(actor.played.lines for actor in actors)), key=attrgetter("start")))


def beats(actors: Iterable[Actor]) -> tuple[Beat, ...]:
    return tuple(sorted(chain(*(actor.played.beats for actor in actors)), key=attrgetter("start")))
