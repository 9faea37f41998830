"""Going to marks: through each in order, and to a stop on the last."""

from dataclasses import replace
from itertools import pairwise

from ..base.errors import DirectorError
from ..direction.acts import Move
from ..maths.curves import heading_of
from .actor_timeline import Figure
from .destinations import Spot, beside, destination
from .orders import Order, Played
from .postures import stand_up
from .stage_state import Company
from .timing import Stop, on_time
from .travel import PERSONAL_SPACE, gait_of, needed_later, standing_about, through, travel


def go_to_marks(company: Company, figure: Figure, first: Order) -> list[Played]:
    """Takes from the queue every mark that follows without a break, so as to flow through them."""
    queue, orders, start = company.queues[figure.name], [first], figure.now
    while queue and queue[0].has_destination and not queue[0].names_actor:
        orders.append(queue.popleft())
    stand_up(company, figure)
    stops: list[Stop] = []
    previous: Spot = figure.place, figure.cruise.heading if figure.cruise else figure.heading
    figure.cruise, arrives, facing = None, figure.now, None
    for index, order in enumerate(orders):
        act, last = order.act, order is orders[-1]
        assert isinstance(act, Move)
        gait = gait_of(company, figure, act.gait, act.pace, act.manner)
        try:
            spot, facing = destination(company, figure, order, gait, previous, last)
        except DirectorError as error:
            raise DirectorError(error.cause, error.file, error.line or order.direction.line) from None
        due = order.until or _due(company, figure, act, start if not index else arrives)
        arrives = due or arrives + figure.frames(abs(spot - previous[0]) / gait.speed + 0.3 * (not index))
        if last and any(abs(taken - spot) < PERSONAL_SPACE for taken in standing_about(company, figure, arrives)):
            company.note(f"Somebody is standing on the mark, so {figure.name} stops beside them.")
            spot, facing = beside(company, figure, spot, previous[0]), None
        elif last and facing is None and needed_later(company, figure, spot, arrives):
            company.note(f"The mark is in another actor's way, so {figure.name} stops beside it.")
            spot = beside(company, figure, spot, previous[0])
        # Steps and metres are counted once, from where they began, however often the order is taken up again.
        orders[index] = replace(order, until=due, centre=spot if act.steps or act.metres else None)
        stops.append((spot, gait))
        way = (spot - previous[0]) * (-1 if gait.backwards else 1)
        previous = spot, heading_of(way) if abs(way) > 0.05 else previous[1]
    stops = on_time(company, figure, stops, [order.until for order in orders], facing)
    ends = travel(company, figure, through(company, stops), facing)
    return [
        Played(order, begins, end, (begins + end) // 2, gait=gait)
        for order, (begins, end), (_, gait) in zip(orders, pairwise([start, *ends]), stops, strict=True)
    ]


def _due(company: Company, figure: Figure, act: Move, sets_off: int) -> int | None:
    if act.frame is None:
        return None if act.seconds is None else sets_off + figure.frames(act.seconds)
    if (frame := act.frame - company.scenery.first_frame) <= sets_off:
        now = sets_off + company.scenery.first_frame
        company.note(f"It is already frame {now}, so {figure.name} cannot arrive by frame {act.frame}.")
        return None
    return frame
