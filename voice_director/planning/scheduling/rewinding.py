"""Taking actors back to a frame, so that they can be planned on from there."""

from dataclasses import replace

from ..body.gait import Cruise
from ..body.timeline import Timeline
from ..records.history import History
from ..records.orders import Order, Played
from .stage_state import Queue, StageState


def rewind(state: StageState, name: str, frame: int) -> None:
    """Queues again whatever the actor had been told by then and not finished.

    Those whose performance hangs on theirs (a partner, a follower, the next to hold a prop) go back as well.
    """
    if name in state.queues:
        return
    actor = state.actors[name]
    state.rewound[name] = min(frame, state.rewound.get(name, frame))
    cut = actor.body.free_from(frame)
    undone = [p for p in actor.played.since(cut) if _is_undone(p, cut)]
    orders = {p.order.serial: p.order for p in undone if p.order.issued <= frame and not p.enlisted}
    state.queues[name] = _requeued(orders, undone)
    played = actor.played.revised(lambda p: _cut_short(p, cut) if p.start < cut or p.free else None, cut)
    under_way = next((p for p in undone if p.start < cut and not p.overlay), None)
    just_ended = (p for p in reversed(played.since(cut)) if p.end == cut and not p.overlay)
    body = _carrying_on(actor.body.cut(cut), under_way or next(just_ended, None))
    state.put(actor.with_body(body).with_history(played))
    state.props, entangled = state.props.rewound(name, cut)
    entangled |= {p.partner for p in undone if p.partner and p.order.verb}
    if len(body.shifts) < len(actor.body.shifts):  # Others may have counted on a door that is not now opened.
        entangled |= {other for other, each in state.actors.items() if each.body.now > cut}
    for other in list(state.actors):
        if other in entangled or _follows(state.actors[other].played, name, cut):
            rewind(state, other, frame)


def _carrying_on(body: Timeline, under_way: Played | None) -> Timeline:
    """Remembers the gait and the aim of what was cut short, for a turn or a jump to add to."""
    cruise = under_way.order.cruise if under_way else None
    if under_way and not cruise and under_way.gait and (abs(body.velocity) > 0.1 or under_way.gait.hops):
        return body.cruising(Cruise(under_way.gait, body.heading))
    return body.cruising(replace(cruise, heading=body.heading) if cruise and cruise.curvature else cruise)


def _is_undone(played: Played, cut: int) -> bool:
    if played.overlay:
        return played.start >= cut and not played.free
    return played.end > cut or played.open


def _cut_short(played: Played, cut: int) -> Played:
    if played.overlay or not _is_undone(played, cut):
        return played
    if played.action >= cut:
        played = replace(played, ends=(), layer=None)
    end = min(played.end, cut)
    return replace(played, end=end, moment=min(played.moment, end), open=False)


def _requeued(orders: dict[int, Order], undone: list[Played]) -> Queue:
    """Speech and gestures that have not begun go back with the order that they were joined to, if it is going back."""
    waiting = {p.order.serial for p in undone if p.overlay}
    joined = {extra.serial for order in orders.values() for extra in order.along}
    return tuple(
        replace(order, along=tuple(extra for extra in order.along if extra.serial in waiting))
        for serial, order in orders.items()
        if serial not in joined
    )


def _follows(history: History, leader: str, frame: int) -> bool:
    return any(p.partner == leader and (p.open or p.end > frame) for p in history.since(frame))
