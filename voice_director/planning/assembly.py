"""The parts of a plan, read off the company's timelines."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from operator import attrgetter

from ..plan.plan import Beat, Line, Performance, Strip
from ..plan.track import Track
from .stage_state import Company

TAIL_SECONDS = 1


def last_frame(company: Company) -> int:
    ends = [company.performance_ends, company.clock, *(handling.done for handling in company.props.latest)]
    ends += [max(figure.rests_from, figure.layers(company.horizon).end) for figure in company.figures.values()]
    return max(max(ends) + company.frame_at(TAIL_SECONDS), company.camera_until)


def performances(company: Company, last_frame: int, gazes: Mapping[str, Track]) -> dict[str, Performance]:
    def ended(strips: tuple[Strip, ...], endless: int) -> tuple[Strip, ...]:
        """Only so many at the end may go on past the take."""
        kept = len(strips) - endless
        cut = (replace(s, end=last_frame + s.blend + 1) if s.end > last_frame else s for s in strips[kept:])
        return (*strips[:kept], *cut)

    found = {}
    for f in company.on_stage:
        layers = f.layers(company.horizon)
        strips = ended(f.strips, 1), ended(layers.strips, len(layers.unended)) + f.written(company.written)
        found[f.name] = Performance(f.body, f.root, f.head, *strips, f.feet, f.sink, f.hands, gazes.get(f.name), f.lean)
    return found


def lines(company: Company) -> tuple[Line, ...]:
    return tuple(sorted(chain(*(f.played.lines for f in company.figures.values())), key=attrgetter("start")))


def beats(company: Company) -> tuple[Beat, ...]:
    return tuple(sorted(chain(*(f.played.beats for f in company.figures.values())), key=attrgetter("start")))
