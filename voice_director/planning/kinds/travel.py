"""Going to marks: through each in order, and to a stop on the last."""

from dataclasses import replace
from itertools import pairwise, takewhile

from ...base.errors import at_line
from ...direction.acts import Move
from ...maths.curves import heading_of
from ...verbs.postures import STANDING
from ..aiming.destinations import destination
from ..aiming.spots import Spot, out_of_the_way
from ..aiming.surroundings import Surroundings
from ..body.timeline import Timeline
from ..moving.going import go
from ..moving.journeys import Stop
from ..moving.locomotion import shuffled
from ..moving.pacing import on_time
from ..moving.space import Space
from ..records.orders import Order, Played
from ..tuning import SPACING
from .outcome import Outcome
from .posture import in_posture, postures_for


def go_to_marks(body: Timeline, first: Order, around: Surroundings) -> Outcome:
    """Takes from the queue every mark that follows without a break, so as to flow through them."""
    postures = postures_for(body, first)

    def flows(order: Order) -> bool:
        is_plain = not (order.names_actor or getattr(order.act, "way", None) in ("left", "right"))
        return order.has_destination and is_plain and postures_for(body, order) == postures

    orders = [first, *takewhile(flows, around.queue)]
    around, start, space = replace(around, queue=around.queue[len(orders) - 1 :]), body.now, around.space
    body = in_posture(body, space, postures, quietly=STANDING not in postures)
    stops, dues, reached = list[Stop](), list[int | None](), list[int]()
    previous = spot = Spot(body.place, body.cruise.heading if body.cruise else body.heading)
    body, arrives = body.cruising(None), body.now
    for index, order in enumerate(orders):
        act, last = order.act, index == len(orders) - 1
        assert isinstance(act, Move)
        gait = body.gait(act.gait, act.pace, act.manner)
        with at_line(order.direction.line):
            spot, around = destination(body, order, around, gait, previous, last)
        body, due = body.noting(spot.note), order.until
        if not due:
            body, due = _due(body, act, arrives if index else start, around.first_frame)
        arrives = due or arrives + body.frames(abs(spot.at - previous.at) / gait.speed + 0.3 * (not index))
        if last and (aside := _if_taken(spot, arrives, body, space.at(spot.place), previous.at)):
            body, spot = body.noting(aside.note), aside
        is_relative = (
            act.steps or act.metres or act.storey or act.way or act.relation in ("away from", "through", "round")
        )
        # Steps, metres and storeys are counted once, from where they began, however often the order is taken up again.
        orders[index] = replace(order, until=due, centre=spot.place if is_relative else None)
        stops += [(place, gait) for place in (*spot.via, spot.place)]
        dues += [*[None] * len(spot.via), due]
        reached.append(len(stops) - 1)
        way = (spot.at - previous.at) * (-1 if gait.backwards else 1)
        previous = Spot(spot.place, heading_of(way) if abs(way) > 0.05 else previous.facing)
    body, stops = on_time(body, space, stops, dues, spot.facing)
    if len(orders) == 1 and getattr(first.act, "way", None) and spot.facing is not None and not first.until:
        body = shuffled(body.halted(), spot.at, body.heading)
        return Outcome(body, [Played(orders[0], start, body.now, body.now)], around.props, around.queue)
    body, ends = go(body, space, stops, spot.facing)
    ends, stops = [ends[at] for at in reached], [stops[at] for at in reached]
    played = [
        Played(order, begins, end, (begins + end) // 2, gait=gait)
        for order, (begins, end), (_, gait) in zip(orders, pairwise([start, *ends]), stops, strict=True)
    ]
    return Outcome(body, played, around.props, around.queue)


def _if_taken(spot: Spot, arrives: int, body: Timeline, space: Space, previous: complex) -> Spot | None:
    if (abs(space.standing_about(body, arrives) - spot.at) < SPACING.personal).any():
        note = f"Somebody is standing on the mark, so {body.name} stops beside them."
    elif spot.facing is None and space.needed_later(body, spot.at, arrives):
        note = f"The mark is in another actor's way, so {body.name} stops beside it."
    else:
        return None
    return Spot(out_of_the_way(spot.at, body, space, previous), note=note)


def _due(body: Timeline, act: Move, sets_off: int, first_frame: int) -> tuple[Timeline, int | None]:
    if act.frame is None:
        return body, None if act.seconds is None else sets_off + body.frames(act.seconds)
    if act.frame <= (now := sets_off + first_frame):
        return body.noting(f"It is already frame {now}, so {body.name} cannot arrive by frame {act.frame}."), None
    return body, act.frame - first_frame
