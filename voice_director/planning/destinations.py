"""Where a move ends: on a mark, beside a thing or an actor, or some way on; and placed for whatever is done there."""

from dataclasses import replace

import numpy as np
import shapely

from ..base.errors import DirectorError
from ..direction.acts import FLOOR, Move
from ..maths.curves import ahead, heading_of, on_floor
from ..world.routes import ROUND_PEOPLE, TIGHT
from ..world.scenery import Thing
from ..world.things import outline_of, seat_of, top_of
from .actor_timeline import Figure
from .course import Gait
from .handling import make_prop, named_prop, resting_at, spot_on
from .orders import Order
from .postures import before_seat
from .props import Handling, resting_place
from .reaching import stance_for
from .stage_state import Company
from .targets import keep_off, named, thing_under
from .travel import PERSONAL_SPACE

ON_A_PROP = 0.35  # metres
BESIDE_A_THING, BESIDE_AN_ACTOR = 0.5, 1.1

Spot = tuple[complex, float | None]  # where to stand, and which way to face if it matters


def destination(company: Company, figure: Figure, order: Order, gait: Gait, start: Spot, last: bool) -> Spot:
    """`start` is where the move begins, and which way the actor is going there."""
    previous, queue = start[0], company.queues[figure.name]
    if order.centre is not None:
        return order.centre, None
    if order.names_actor:
        return _up_to(company, figure, company.partner_of(figure, order.whom), previous)
    if order.mark is None and not order.thing:
        return _onward(company, figure, order, gait, start), None
    found = named(company, figure, order.thing) if order.thing else None
    if isinstance(found, Handling) and found.holder:
        return (
            (previous, None)
            if found.holder == figure.name
            else _up_to(company, figure, company.figures[found.holder], previous)
        )
    mark = complex(on_floor(resting_place(found))) if isinstance(found, Handling) else order.mark
    thing = found if isinstance(found, Thing) else thing_under(company, mark) if mark is not None else None
    if last and queue and (spot := _ready_for_next(company, figure, order, mark, thing, previous)):
        return spot
    if mark is None:
        assert thing
        return _beside_thing(company, figure, thing, previous)
    lying = company.props.lying_near(mark, ON_A_PROP)
    if lying and (last or not company.floor.is_clear(mark)):
        return _within_reach(company, figure, "pick up", resting_place(lying), previous)
    return _on_mark(company, figure, mark, thing, previous), None


def beside(company: Company, figure: Figure, spot: complex, coming_from: complex) -> complex:
    """The handiest place near a spot that is out of everybody's way."""
    ring = spot + np.outer([1, 1.5, 2, 3], ROUND_PEOPLE * np.exp(2j * np.pi * np.arange(12) / 12)).ravel()
    theirs = np.concatenate(
        [on_floor(o.root.at(np.arange(min(figure.now, o.now), o.now + 1))) for o in company.others(figure)]
    )
    unfit = company.floor.crowded(ring, TIGHT) | (abs(ring[:, None] - theirs).min(axis=1) < PERSONAL_SPACE + 0.1)
    return complex(ring[np.argmin(100 * unfit + 2 * abs(ring - spot) + abs(ring - coming_from))])


def _ready_for_next(
    company: Company, figure: Figure, order: Order, mark: complex | None, thing: Thing | None, previous: complex
) -> Spot | None:
    """ "Walk to the table and put it down" means on the table, so the next order is told where."""
    queue, held = company.queues[figure.name], company.props.held_by(figure.name)
    following = queue[0]
    if following.verb == "pick up" and not held:
        if following.thing:
            lying: Handling | None = named_prop(company, figure, following.thing)
        elif mark is None:
            assert thing
            middle = complex(on_floor(thing.bounds.mean(axis=0)))
            lying = company.props.lying_near(middle, abs(on_floor(thing.bounds[1]) - middle))
        else:
            lying = company.props.lying_near(mark, 2 * ON_A_PROP)
            if not lying and not company.props.taken_from(mark, ON_A_PROP, order.issued):
                lying = make_prop(company, figure, mark)
        point = complex(on_floor(resting_place(lying))) if lying and not lying.holder else None
        if (
            lying
            and point is not None
            and (abs(point - mark) < 2 * ON_A_PROP if mark is not None else thing is thing_under(company, point))
        ):
            return _within_reach(company, figure, "pick up", resting_place(lying), previous)
    if (
        thing is None
        or following.mark is not None
        or following.thing == FLOOR
        or (following.thing and named(company, figure, following.thing) is not thing)
    ):
        return None
    if following.verb == "put down" and held and top_of(thing):
        point = spot_on(company, thing, previous) if mark is None else mark
        queue[0] = replace(following, centre=point)
        return _within_reach(company, figure, "put down", resting_at(company, held, point), previous)
    if following.verb == "sit down" and seat_of(thing):
        queue[0] = replace(following, seat=thing)
        if place := before_seat(company, figure, thing, previous):
            return place[0], place[2]
        return _beside_thing(company, figure, thing, previous)
    return None


def _within_reach(company: Company, figure: Figure, verb: str, target: np.ndarray, previous: complex) -> Spot:
    stance = stance_for(company, figure, verb, target, previous)
    return stance.spot, stance.heading


def _on_mark(company: Company, figure: Figure, mark: complex, thing: Thing | None, previous: complex) -> complex:
    cannot = f"{figure.name} cannot reach ({mark.real:g}, {mark.imag:g})"
    if obstacle := company.floor.under(mark):
        raise DirectorError(
            f"{cannot}: it is inside {obstacle.name}, or on top of it, and actors keep to the flat floor"
        )
    if thing:
        raise DirectorError(f"{cannot}: it is up on {thing.name}, and actors keep to the flat floor")
    spot = company.floor.nearest_standing(mark)
    if abs(spot - mark) > 1 or company.floor.route(previous, spot) is None:
        raise DirectorError(f"{cannot}: obstacles close it off")
    if abs(spot - mark) > 0.15:
        company.note(
            f"({mark.real:g}, {mark.imag:g}) is too near an obstacle, so {figure.name} goes as near as there is room."
        )
    return spot


def _beside_thing(company: Company, figure: Figure, thing: Thing, previous: complex) -> Spot:
    """Facing it, and toward the middle of a side, not at a corner. An empty is a place, and is stood on."""
    keep_off(company, thing)
    outline = next((each.outline for each in company.floor.obstacles if each.name == thing.name), outline_of(thing))
    middle = complex(*outline.centroid.coords[0])
    if thing.bounds[1, 2] - thing.bounds[0, 2] < 0.08:
        return _on_mark(company, figure, middle, None, previous), None
    ring = on_floor(shapely.get_coordinates(outline.buffer(BESIDE_A_THING).boundary.segmentize(0.1)))
    ring = ring[~company.floor.crowded(ring, TIGHT)]
    for spot in ring[np.argsort(abs(ring - previous) + 1.5 * abs(ring - middle))][::3]:
        if company.floor.route(previous, spot) is not None:
            nearest = complex(*shapely.shortest_line(outline, shapely.Point(spot.real, spot.imag)).coords[0])
            return complex(spot), heading_of(nearest - spot)
    raise DirectorError(f"{figure.name} cannot reach {thing.name}: obstacles close it off")


def _up_to(company: Company, figure: Figure, other: Figure, previous: complex) -> Spot:
    if (way := company.floor.route(previous, other.place)) is None:
        raise DirectorError(f"{figure.name} cannot reach {other.name}: obstacles close the way")
    corners = np.array([previous, *way])
    line = shapely.linestrings(corners.real, corners.imag)
    spot = complex(*line.interpolate(max(line.length - BESIDE_AN_ACTOR, 0)).coords[0])
    return spot, heading_of(other.place - spot)


def _onward(company: Company, figure: Figure, order: Order, gait: Gait, start: Spot) -> complex:
    assert isinstance(order.act, Move) and start[1] is not None
    step = gait.speed / gait.rate * gait.clip.duration / (1 if gait.hops else 2)
    # Setting off and pulling up shorten the first step and the last.
    metres = order.act.metres or step * ((order.act.steps or 1) - 0.35 * (not gait.hops))
    line = start[0] + ahead(start[1]) * (-1 if gait.backwards else 1) * np.linspace(metres, 0, int(metres / 0.1) + 2)
    for spot in line[~company.floor.crowded(line, TIGHT)][:: max(len(line) // 200, 1)]:
        way = company.floor.route(start[0], spot)
        if (
            way is not None
            and not thing_under(company, spot)
            and abs(np.diff([start[0], *way])).sum() < 1.5 * metres + 1
        ):
            if spot != line[0]:
                company.note(f"Something is in the way, so {figure.name} stops short.")
            return complex(spot)
    return start[0]
