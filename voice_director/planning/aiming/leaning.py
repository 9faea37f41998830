"""What to lean on, and where to stand for it."""

from collections.abc import Iterator

import numpy as np
import shapely

from ...base.errors import DirectorError
from ...direction.nouns import noun_of
from ...maths.curves import heading_of, on_floor
from ...verbs.records import posture_graph
from ...world.level import Level
from ...world.pieces.prisms import Land, Lid, prisms_of
from ...world.pieces.things import top_between
from ...world.scenery import Thing
from ..body.fitting import bent
from ..body.mixing import WRISTS, measures
from ..body.timeline import Timeline
from ..records.orders import Order
from ..tuning import LEANING, SPACING
from .seats import SeatApproach
from .surroundings import Surroundings
from .targets import all_named, is_fixed


def place_to_lean(body: Timeline, order: Order, around: Surroundings) -> tuple[SeatApproach, Level]:
    """The nearest. Any wall is "the wall", whatever it is called."""
    level = around.level
    if order.thing and noun_of(order.thing) != "wall":
        named = list(filter(is_fixed, all_named(order.thing, body, level, around.props)))[:3]
        offered = [(thing, around.beside(thing, body.place).level) for thing in named]
    else:
        here = (each for each in level.things if each.solid and level.spans(*each.bounds[:, 2]))
        here = (each for each in here if each.name not in level.ground.doors and _apart(each, body.spot) < LEANING.far)
        offered = [(each, level) for each in here if not (order.thing and each.is_furniture)]
    places = [(place, there) for thing, there in offered for place in _places(thing, body, order, there)]
    others = around.space.standing_about(body, body.now + body.frames(SPACING.patience))
    for place, there in sorted(places, key=lambda each: abs(each[0].spot - body.spot)):
        is_free = (abs(place.spot - others) > SPACING.personal).all() and there.is_clear(place.spot, 0.23)
        if is_free and there.is_reached(body.place, place.spot):
            return place, there
    what = f"the {order.thing} has nothing" if order.thing else "there is nothing near"
    raise DirectorError(f"{what} for {body.name} to lean on: no wall or waist-high top with room beside it")


def _apart(thing: Thing, spot: complex) -> float:
    return float(np.linalg.norm(np.clip((spot.real, spot.imag), *thing.bounds[:, :2]) - (spot.real, spot.imag)))


def _places(thing: Thing, body: Timeline, order: Order, level: Level) -> Iterator[SeatApproach]:
    assert order.verb
    size, postures = body.who.size, {(each := posture_graph().postures[n]).on: each for n in order.verb.ends_in}
    low, high = (level.z + each * size for each in LEANING.tops)
    if thing.bounds[1, 2] > level.z + LEANING.wall * size:
        shoulders = level.z + LEANING.wall * size
        walls = [each for each in prisms_of(thing) if each.base < shoulders < each.height]
        for edge, out in _sides([each.outline for each in walls if not isinstance(each, Lid | Land)], body.spot):
            spot = edge + out * LEANING.from_wall * size
            yield SeatApproach(spot, spot, heading_of(out), 0, postures["wall"])
    elif not (order.thing and noun_of(order.thing) == "wall") and (top := top_between(thing, low, high)):
        height = top[1] - level.z
        hands = measures(bent(body.who.clip(postures["surface"].clip), height)).points[0, WRISTS]
        for edge, out in _sides([top[0].convex_hull], body.spot):
            spot = edge + out * max(-hands[:, 1].mean() - 0.05, LEANING.from_table * size)
            yield SeatApproach(spot, spot, heading_of(-out), height, postures["surface"])


def _sides(outlines: list[shapely.Geometry], near: complex) -> Iterator[tuple[complex, complex]]:
    """Points along the straight stretches, each with the way out from it. A round top has only short ones."""
    for part in shapely.get_parts(shapely.simplify(outlines, 0.04)) if outlines else ():
        for number, ring in enumerate(shapely.get_rings(part)):
            corners = on_floor(shapely.get_coordinates(ring))[:: 1 if shapely.is_ccw(ring) != bool(number) else -1]
            sides = np.diff(corners)
            for start, side in zip(corners[:-1].tolist(), sides.tolist(), strict=True):
                if (length := abs(side)) >= min(LEANING.shoulders, 0.9 * abs(sides).max()):
                    along = ((near - start) / side).real * length + np.array([0, -0.7, 0.7, -1.4, 1.4])
                    margin = min(LEANING.shoulders, length) / 2
                    for each in np.unique(along.clip(margin, length - margin)).tolist():
                        yield start + side * each / length, -1j * side / length
