"""When an order was told to end: after so many seconds, or when somebody gets there."""

from ...direction.acts import HAS_SPOKEN, HIM, SPEAKS, Timed, deed_of
from ..body.timeline import Timeline
from ..records.history import History
from ..records.orders import Order, Played
from ..tuning import TIMING
from .surroundings import Surroundings


def awaited(body: Timeline, order: Order, around: Surroundings) -> str | None:
    """The actor of "until he gets there"."""
    until = order.act.until if isinstance(order.act, Timed) else None
    return around.partner_of(body, None if until == HIM else until).name if until else None


def arrival(history: History, after: int) -> int | None:
    """The frame on which an actor next comes to a stop on a mark."""
    found = None
    for played in history.since(after):
        if played.end > after and played.order.has_destination and not played.overlay and found in (None, played.start):
            found = played.end
    return found


def is_cue(waiting: Order, other: Order) -> bool:
    cue = getattr(waiting.act, "cue", None)
    return cue is not None and deed_of(other.act) == (SPEAKS if cue == HAS_SPOKEN else cue)


def cue_in(history: History, order: Order, start: int) -> Played | None:
    """The last that was given before the order, unless that is over; then the first given after it."""
    found = [each for each in history if is_cue(order, each.order)] if getattr(order.act, "cue", None) else []
    before, after = ([e for e in found if (e.order.serial < order.serial) == earlier] for earlier in (True, False))
    return next(iter([*(each for each in before[-1:] if each.end > start), *after, *before[-1:]]), None)


def told_end(body: Timeline, order: Order, around: Surroundings, start: int) -> int | None:
    if other := awaited(body, order, around):
        history = around.histories[other]
        if cued := cue_in(history, order, start):
            return cued.start if getattr(order.act, "cue", None) == SPEAKS else cued.end
        return arrival(history, start) or max(_ends(history, start), default=start + body.frames(TIMING.unended))
    seconds = order.act.seconds if isinstance(order.act, Timed) else None
    return None if seconds is None else order.until or start + body.frames(seconds)


def nobody_to_wait_for(body: Timeline, order: Order, around: Surroundings, start: int) -> str | None:
    """A note, if the order is to last until somebody arrives who is going nowhere."""
    other = None if order.has_destination else awaited(body, order, around)
    if other and getattr(order.act, "cue", None):
        found = any(is_cue(order, each.order) for each in around.histories[other])
        return None if found else f"{other} has not been told to do that, so {body.name} gives it a few seconds."
    if other and not _ends(around.histories[other], start):
        return f"{other} is not on the way anywhere, so {body.name} gives it a few seconds."
    return None


def _ends(history: History, after: int) -> list[int]:
    return [played.end for played in history.since(after) if played.end > after and not played.open]
