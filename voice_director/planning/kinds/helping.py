"""Two who move together: helping somebody up, leading them somewhere, and changing places."""

from dataclasses import replace

import numpy as np
import shapely

from ...maths.curves import ahead, ease, heading_of
from ...maths.filters import blurred
from ...motion.skeleton import INDEX
from ...verbs.postures import STANDING
from ...verbs.records import posture_graph
from ...verbs.verb import WALK, Verb
from ...world.level import Level
from ...world.place import Place
from ...world.scenery import Thing
from ..aiming.spots import beside_thing, freest_way, on_mark, place_along
from ..aiming.surroundings import Surroundings
from ..aiming.targets import marked, named, unreachable
from ..body.hands import holding
from ..body.parts import Part
from ..body.timeline import Timeline
from ..moving.going import go, step_to
from ..moving.locomotion import shuffled, turned_to
from ..moving.space import Space
from ..records.orders import Order
from ..records.props import Props
from ..tuning import PACING, PAIRING, REACHING
from .outcome import Outcome
from .pair import Acted, Two, together
from .posture import in_posture


def help_up(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    def approach(two: Two, verb: Verb, space: Space, props: Props) -> Two:
        one, other = in_posture(two[0], space), two[1]
        if len(way := posture_graph().way(other.posture, [STANDING])) > 1:
            other = in_posture(other, space, [way[-1].start.name], quietly=True)
        space, spots = space.at(other.place), other.spot + PAIRING.helping * ahead(other.heading + np.array([0, 1, -1]))
        spot = complex(spots[space.level.crowded(spots, 0.3).argmin()])
        return step_to(one, space, space.level.nearest_standing(spot), heading_of(other.spot - spot), other.name), other

    def act(two: Two, verb: Verb, level: Level, props: Props) -> Acted:
        assert verb.contact and verb.contact.until
        helper = Part.begun(two[0], two[0].who.clip(verb.clip))
        first, last = helper.frame_of(verb.event), helper.frame_of(verb.contact.until)
        other = in_posture(
            two[1].waiting_until(first - two[1].frames(0.4)), around.space, quietly=True, steps_off=False
        )
        other = other.waiting_until(max(other.now, helper.body.now))
        frames = np.arange(first, last + 1)
        poses = [each.pose(frames)[0] for each in (helper, Part(other, other.who.idle(), first))]
        return Acted(_hand_in_hand((helper.body, other), first, poses), props, (first + last) // 2)

    return together(two, order, theirs, around, approach, act)


def lead(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    """The one who is led keeps a little behind, on the same path."""
    order = order.with_centre(goal := order.centre or _goal(two, order, around))

    def approach(two: Two, verb: Verb, space: Space, props: Props) -> Two:
        one, other = two
        if (corners := space.ground.route(other.place, goal)) is None:
            raise unreachable(other.name, f"({goal.x:.3g}, {goal.y:.3g})", space.ground, other.place, goal)
        way = np.array([other.spot, *corners])
        start = place_along(shapely.linestrings(way.real, way.imag), PAIRING.leading, space.ground, other.place)
        one = step_to(one, space.at(start), start.flat, heading_of(start.flat - other.spot), other.name)
        return one, turned_to(other, one.spot)

    def act(two: Two, verb: Verb, level: Level, props: Props) -> Acted:
        start, gait = two[0].now + two[0].frames(0.5), two[0].gait(WALK, "slow")
        space = around.space.with_body(two[0]).with_body(two[1])
        one, other = go(two[0].waiting_until(start), space, [(goal, gait)], meeting=two[1].name)[0], two[1]
        if one.shifts != two[0].shifts:  # A door takes the leader's hand, and the other comes after.
            behind = level.ground.standing((*_xy(one.spot - 1.0 * ahead(one.heading)), one.z))
            other = go(other.waiting_until(start + one.frames(2)), space.with_body(one), [(behind, gait)])[0]
            return Acted((one, other), props, (start + one.now) // 2)
        other = _trailing(other.waiting_until(start), one, start)
        frames = np.arange(start, one.now - one.frames(REACHING.lead))
        poses = [Part(each, each.who.idle(), start).pose(frames)[0] for each in (one, other)] if len(frames) else None
        return Acted(
            _hand_in_hand((one, other), start, poses) if poses else (one, other), props, (start + one.now) // 2
        )

    return together(two, order, theirs, around, approach, act)


def swap(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    """Each keeps to the right of the other, and ends facing as the other did."""

    def act(two: Two, verb: Verb, level: Level, props: Props) -> Acted:
        gone = []
        for body, other in (two, two[::-1]):
            aside = (body.spot + other.spot) / 2 - 0.42j * (other.spot - body.spot) / abs(other.spot - body.spot)
            stops = [(place, body.gait(WALK)) for place in (level.place(level.nearest_standing(aside)), other.place)]
            people = {name: each for name, each in around.space.people.items() if name != other.name}
            gone.append(go(body, replace(around.space, people=people), stops, other.heading)[0])
        return Acted((gone[0], gone[1]), props, (two[0].now + gone[0].now) // 2)

    return together(two, order, theirs, around, lambda two, *_: two, act)


def _xy(spot: complex) -> tuple[float, float]:
    return spot.real, spot.imag


def _goal(two: Two, order: Order, around: Surroundings) -> Place:
    one, other = two
    if mark := marked(order, around.level):
        return on_mark(mark, one.name, around.beside(mark, one.place).level, one.place).place
    if order.thing:
        found = named(order.thing, one, around.level, around.props)
        level = around.beside(found, one.place).level
        if isinstance(found, Thing):
            return beside_thing(found, one, level, other.place).place
        return level.place(level.nearest_standing(found.spot))
    level = around.at(other.place).level
    return level.place(freest_way(level, other.spot, heading_of(one.spot - other.spot), 4))


def _trailing(body: Timeline, leader: Timeline, start: int) -> Timeline:
    path = np.append(body.spot, leader.spots(np.arange(start, leader.now + 1)))
    gone = np.append(0, np.cumsum(abs(np.diff(path)) + 1e-9))
    spots = np.interp(gone[2:] - gone[1], gone, path)
    facing = np.unwrap(np.append(body.heading, np.angle((path[2:] - spots) * 1j)))[1:]
    if len(spots) < body.frames(1.2):
        return shuffled(body, complex(spots[-1]), body.heading) if len(spots) else body
    facing = body.heading + (blurred(facing, 4) - body.heading) * ease(np.arange(len(spots)) / body.frames(0.5))
    gait, stopping = body.gait(WALK, "slow"), PACING.halt
    body = body.blended_to(gait.clip, body.now, PACING.gait_change, 0, gait.rate)
    body = body.moved(np.column_stack([spots.real, spots.imag, facing]))
    return body.resting(body.now - body.frames(stopping + 0.15), stopping)


def _hand_in_hand(two: Two, first: int, poses: list[np.ndarray]) -> Two:
    """Right hands, where both arms can get to, and as low as that allows."""
    shoulders, arms = [each[:, INDEX["RightArm"]] for each in poses], [0.92 * body.who.arm + 0.06 for body in two]
    span = shoulders[1] - shoulders[0]
    apart = np.linalg.norm(span, axis=1, keepdims=True)
    middle = shoulders[0] + span * arms[0] / sum(arms)
    middle[:, 2:] -= blurred(0.8 * np.sqrt(np.maximum(sum(arms) ** 2 - apart**2, 0)) / 2, 3)
    held = [
        holding(body, 1, first, middle + sign * 0.06 * span / apart, body.frames(REACHING.lead))
        for body, sign in zip(two, (-1, 1), strict=True)
    ]
    return held[0], held[1]
