"""Whose order is played next, when several actors have queues, and who has to wait for whom."""

from collections.abc import Iterator

from ...direction.acts import HIM, Attend, Follow, Move, Say, Wander
from ...plan.plan import Line
from ...verbs.verb import Effect
from ..aiming.end_times import arrival, cue_in, is_cue
from ..kinds.overlays import turn_to_speak
from ..records.orders import Order
from .stage_state import Queue, StageState

# What has to have been done with a prop, by whoever has it, before somebody else can do each of these.
_SOURCES: dict[Effect | None, tuple[Effect, ...]] = {
    "takes": ("throws", "leaves"),
    **dict.fromkeys(("throws", "leaves", "gives"), ("gives", "throws")),
}


def in_turn(state: StageState) -> list[str]:
    """Those with something to do: whoever is furthest behind first, and then whoever was directed first."""

    def turn(name: str) -> tuple[int, int]:
        order, frame = state.queues[name][0], state.actors[name].body.now
        if isinstance(order.act, Say):
            frame = turn_to_speak((actor.played for actor in state.actors.values()), frame, 1, state.fps)
        return frame, order.serial

    return sorted((name for name, queue in state.queues.items() if queue), key=turn)


def waits(state: StageState, name: str) -> bool:
    order, now = state.queues[name][0], state.actors[name].body.now
    awaited = [until for each in (order, *order.along) if (until := getattr(each.act, "until", None))]
    if name in (order.whom, *awaited):
        return False
    for other in (state.partner_of(name, None if until == HIM else until) for until in awaited):
        if getattr(order.act, "cue", None):
            coming = [e for head in state.queues.get(other, ()) for e in (head, *head.along) if is_cue(order, e)]
            done = cue_in(state.actors[other].played, order, now)
            return bool(coming) and (coming[0].serial < order.serial or not done or done.end <= now)
        if state.queues.get(other) and arrival(state.actors[other].played, now) is None:
            return True
    if order.names_actor and isinstance(order.act, Move | Attend):
        ahead = state.queues.get(state.partner_of(name, order.whom), ())
        return any(each.serial < order.serial and each.has_destination for each in ahead)
    if order.names_actor and order.verb and order.verb.ends_in:  # Where they sit has to be known.
        ahead = state.queues.get(state.partner_of(name, order.whom), ())
        return any(each.serial < order.serial and not isinstance(each.act, Say) for each in ahead)
    if isinstance(order.act, Follow):
        return bool(state.queues.get(state.partner_of(name, order.act.whom)))
    return _waits_for_prop(state, name) or (order.is_paired and _waits_for_partner(state, name))


def waits_to_speak(state: StageState, name: str) -> bool:
    """Whether somebody has still to say a blocked line that was given before this order's."""
    if (serial := min(_blocked_lines(state.queues[name][:1]), default=None)) is None:
        return False
    return any(
        each < serial for other, queue in state.queues.items() if other != name for each in _blocked_lines(queue)
    )


def line_before(state: StageState, order: Order, frame: int) -> Line | None:
    """For a blocked line: the last of those given before it that has yet to begin on that frame."""
    if order.live or not isinstance(order.act, Say) or order.act.at_once:
        return None
    played = (each for actor in state.actors.values() for each in actor.played.since(frame))
    lines = (p.line for p in played if p.line and not p.order.live and p.order.serial < order.serial)
    return max((line for line in lines if line.start > frame), key=lambda line: line.start, default=None)


def _blocked_lines(queue: Queue) -> Iterator[int]:
    """Their serials."""
    orders = (each for order in queue for each in (order, *order.along))
    return (each.serial for each in orders if isinstance(each.act, Say) and not each.live)


def is_other_half(theirs: Order, name: str, order: Order) -> bool:
    """Whether two actors' orders are one and the same pair action."""
    if theirs.verb != order.verb or (order.verb and order.verb.hands_over and theirs.serial != order.serial):
        return False
    return theirs.whom in (None, name)


def _waits_for_prop(state: StageState, name: str) -> bool:
    if state.props.held_by(name):
        return False
    order = state.queues[name][0]
    wanted = next((each for each in state.queues[name] if not each.has_destination), order)
    sources = _SOURCES.get("takes" if wanted.effect == "takes" else order.effect, ())
    if not sources and order.verb and order.verb.props:
        sources = ("gives",)
    others = (each for other, queue in state.queues.items() if other != name for each in queue)
    return any(each.effect in sources and each.serial < order.serial for each in others)


def _waits_for_partner(state: StageState, name: str) -> bool:
    order = state.queues[name][0]
    theirs = state.queues.get(state.partner_of(name, order.whom), ())
    if not theirs or is_other_half(theirs[0], name, order):
        return False
    return any(
        each.serial < order.serial
        or (isinstance(each.act, Move | Wander | Follow) and not (order.verb and order.verb.hands_over))
        or is_other_half(each, name, order)
        for each in theirs
    )
