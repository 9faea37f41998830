"""Whose order is played next, when several actors have queues, and who has to wait for whom."""

from collections.abc import Iterator

from ..direction.acts import Attend, Follow, Move, Say, Wander
from .actor_timeline import Figure
from .orders import Order, is_paired
from .overlays import turn_to_speak
from .stage_state import Company
from .timing import arrival, awaited


def in_turn(company: Company) -> list[Figure]:
    """Those with something to do: whoever is furthest behind first, and then whoever was directed first."""

    def turn(figure: Figure) -> tuple[int, int]:
        order = company.queues[figure.name][0]
        return turn_to_speak(company, figure.now, 1) if isinstance(order.act, Say) else figure.now, order.serial

    return sorted((company.figures[name] for name, queue in company.queues.items() if queue), key=turn)


def waits(company: Company, figure: Figure) -> bool:
    queue = company.queues[figure.name]
    order = queue[0]
    if figure.name in (order.whom, *(getattr(each.act, "until", None) for each in (order, *order.along))):
        return False
    for other in filter(None, (awaited(company, figure, each) for each in (order, *order.along))):
        if company.queues.get(other.name) and arrival(other, figure.now) is None:
            return True
    if order.names_actor and isinstance(order.act, Move | Attend):
        ahead = company.queues.get(company.partner_of(figure, order.whom).name, ())
        return any(each.serial < order.serial and each.has_destination for each in ahead)
    if isinstance(order.act, Follow):
        return bool(company.queues.get(company.partner_of(figure, order.act.whom).name))
    # A prop has to have been handed over, or let go of, by whoever was told to first.
    wanted = next((each for each in queue if not each.has_destination), order)
    if not company.props.held_by(figure.name):
        sources: tuple[str, ...] = ("throw", "put down") if wanted.verb == "pick up" else ()
        sources = ("pass", "throw") if order.verb in ("throw", "put down", "pass") else sources
        if any(each.verb in sources and each.serial < order.serial for each in _of_others(company, figure)):
            return True
    if not is_paired(order):
        return False
    partner = company.partner_of(figure, order.whom)
    theirs = company.queues.get(partner.name, ())
    if not theirs or is_other_half(theirs[0], figure, order):
        return False
    return any(
        each.serial < order.serial
        or (isinstance(each.act, Move | Wander | Follow) and order.verb not in ("pass", "throw"))
        or is_other_half(each, figure, order)
        for each in theirs
    )


def is_other_half(theirs: Order, figure: Figure, order: Order) -> bool:
    """Whether two actors' orders are one and the same pair action."""
    if theirs.verb != order.verb or (order.verb in ("pass", "throw") and theirs.serial != order.serial):
        return False
    return theirs.whom in (None, figure.name)


def _of_others(company: Company, figure: Figure) -> Iterator[Order]:
    return (order for name, queue in company.queues.items() if name != figure.name for order in queue)
