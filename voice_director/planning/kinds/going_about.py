"""Ways of going that find their own marks: up to somebody, away from them, past them, to and fro, and back."""

from dataclasses import replace

import numpy as np

from ...maths.curves import ahead, heading_of, on_floor
from ...verbs.verb import BACKWARDS, WALK
from ...world.place import Place
from ...world.scenery import Thing
from ..aiming.end_times import told_end
from ..aiming.spots import Spot, beside_actor, beside_thing, freest_way, on_mark, on_storey, up_to
from ..aiming.surroundings import Surroundings
from ..aiming.targets import marked, named
from ..body.parts import Part, laid_over
from ..body.timeline import Timeline
from ..moving.going import go
from ..moving.locomotion import shuffled
from ..records.layers import layer_of
from ..records.orders import Order, Played
from ..records.props import Handling
from ..tuning import GOING, SPACING
from .outcome import Outcome
from .posture import in_posture

_Target = Timeline | Thing | Place


def go_about(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    verb, start = order.verb, body.now
    assert verb
    target = _target(body, order, around)
    if verb.effect == "turns away" and not body.is_standing:
        part = Part.begun(body, laid_over(body, body.who.clip(verb.clip)))
        return Outcome(
            part.body, [Played(order, start, part.body.now, (start + part.body.now) // 2, layer=layer_of(part))]
        )
    body = in_posture(body, around.space)
    if verb.effect in ("turns away", "backs") and not order.stops:
        body = body.halted()
        away = heading_of(body.spot - _spot_of(target), body.heading) if target else body.heading + np.pi
        facing = heading_of(-ahead(away), body.heading) if verb.effect == "backs" else away
        body = shuffled(body, body.spot, facing)
    left = [Spot(place) for frame, place in order.stops if frame > start]
    spots = left or _spots(body, order, around, target)
    gait = body.gait(BACKWARDS if verb.effect == "backs" else WALK, "slow" if verb.effect == "strolls" else "normal")
    ends: list[int] = []
    if spots:
        body, ends = go(body.noting(spots[-1].note), around.space, [(s.place, gait) for s in spots], spots[-1].facing)
    moment = body.now if verb.effect in ("turns away", "joins", "stands") else (start + body.now) // 2
    # Marks that were found from where the actor stood are kept, in case the order is taken up again.
    stops = tuple((end, spot.place) for end, spot in zip(ends, spots, strict=True))
    resolved = replace(order, stops=stops if spots and spots[-1].facing is None else ())
    if verb.effect == "blocks":
        part = Part.begun(body, body.who.clip(verb.clip))
        played = Played(resolved, start, part.body.now, part.start + body.frames(1.2), part.start, layer=layer_of(part))
        return Outcome(part.body, [played])
    return Outcome(body, [Played(resolved, start, max(body.now, start + 1), moment, gait=gait if spots else None)])


def _target(body: Timeline, order: Order, around: Surroundings) -> _Target | None:
    """What is named; or else the nearest actor, for a verb that needs something."""
    assert order.verb
    if mark := marked(order, around.level):
        return mark
    if order.thing:
        found = named(order.thing, body, around.level, around.props)
        if isinstance(found, Handling) and found.holder:
            return around.body_of(found.holder) if found.holder != body.name else None
        return found if isinstance(found, Thing) else Place(*found.resting_place)
    needs_one = order.verb.effect not in ("paces", "crosses", "strolls", "returns", "climbs", "carries")
    has_company = len(around.space.people) > 1
    return around.partner_of(body, order.whom) if order.names_actor or (needs_one and has_company) else None


def _spot_of(target: _Target) -> complex:
    if isinstance(target, Thing):
        return complex(on_floor(target.bounds.mean(axis=0)))
    return target.spot if isinstance(target, Timeline) else target.flat


def _spots(body: Timeline, order: Order, around: Surroundings, target: _Target | None) -> list[Spot]:
    assert order.verb
    effect, level = order.verb.effect, around.at(body.place).level

    def towards(heading: float, metres: float, start: complex = body.spot) -> Spot:
        return Spot(level.place(freest_way(level, start, heading, metres * body.who.size)))

    if effect == "turns away":
        return []
    if effect == "climbs":
        return [on_storey("upstairs", body.name, level.ground, body.place)]
    if effect == "backs":
        return [towards(body.heading + np.pi, GOING.backing)]
    if effect == "retreats":
        return [towards(heading_of(body.spot - _spot_of(target)) if target else body.heading, GOING.away)]
    if effect == "paces":
        ends = towards(body.heading + np.pi / 2, GOING.pacing), Spot(body.place)
        end, lap = told_end(body, order, around, body.now), 2 + 2 * abs(ends[0].at - body.spot) / body.gait(WALK).speed
        return [*ends] * (max(round((end - body.now) / body.fps / lap), 1) if end else 2)
    if target is None:
        if effect == "returns":
            return _where_they_were(body, around)
        if effect == "strolls":
            return [first := towards(body.heading + 0.4, GOING.away), towards(body.heading - 0.5, GOING.away, first.at)]
        return [towards(body.heading + np.pi / 2, GOING.crossing) if effect == "crosses" else towards(body.heading, 2)]
    onward = heading_of(_spot_of(target) - body.spot)
    if effect == "passes":
        half = np.ptp(target.bounds[:, :2], axis=0).max() / 2 if isinstance(target, Thing) else 0
        sides = _spot_of(target) + (half + SPACING.beside_actor) * ahead(onward + np.array([1, -1]) * np.pi / 2)
        beside = level.nearest_standing(complex(sides[level.crowded(sides, 0.3).argmin()]))
        return [Spot(level.place(beside)), towards(onward, GOING.away, beside)]
    if isinstance(target, Timeline):
        there = around.at(target.place)
        if effect in ("joins", "stands"):
            return [Spot(there.level.place(beside_actor(body, target, there.level)), target.heading)]
        if effect == "blocks":
            spot = there.level.nearest_standing(target.spot + SPACING.beside_actor * ahead(target.heading))
            return [Spot(there.level.place(spot), heading_of(target.spot - spot))]
        return [up_to(target, body, level.ground, body.place)]
    there = around.beside(target, body.place)
    if isinstance(target, Place):
        mark = there.level.place(there.level.nearest_standing(target.flat)) if order.thing else target
        return [on_mark(mark, body.name, there.level, body.place)]
    by = beside_thing(target, body, there.level, body.place)
    return [by._replace(facing=(by.facing or 0) + np.pi) if effect == "blocks" else by]


def _where_they_were(body: Timeline, around: Surroundings) -> list[Spot]:
    starts = (each.start for each in reversed(around.histories[body.name]) if not each.overlay)
    frame = next((each for each in starts if abs(body.place_on(each).flat - body.spot) > 0.7), None)
    if frame is None:
        return [Spot(body.place, note=f"{body.name} has not been anywhere else.")]
    return [Spot(body.place_on(frame), float(body.root.at(frame)[2]))]
