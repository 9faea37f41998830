"""Plays the queues of several actors at once, always going on with whoever is furthest behind."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base.errors import DirectorError, at_line
from ...base.sound_files import cut_short
from ...direction.acts import Attend, Follow, Perform, Say, Stop
from ..aiming.end_times import nobody_to_wait_for
from ..aiming.targets import named_prop
from ..kinds.attention import turned_to_see
from ..kinds.by_kind import play_alone, play_together
from ..kinds.outcome import Outcome
from ..kinds.overlays import as_meant, is_overlay, overlaid
from ..kinds.reach import enlisted, take
from ..records.orders import Order, Played
from . import plan_limits
from .rewinding import rewind
from .stage_state import StageState
from .turn_order import in_turn, is_other_half, line_before, waits, waits_to_speak


def run_queues(state: StageState) -> None:
    plan_limits.check_queues(state)
    while waiting := in_turn(state):
        plan_limits.check_actors(state)
        ready = [name for name in waiting if not waits(state, name)]
        # Someone who was told to wait for the other does so, even if their lines then change places.
        ready = [name for name in ready if not waits_to_speak(state, name)] or ready
        followers = [name for name in waiting if isinstance(state.queues[name][0].act, Follow)]
        if ready or not followers:
            _play_next(state, (ready or waiting)[0])
        else:
            _catch_up(state, followers[0])
    for actor in map(state.actors.__getitem__, state.queues):
        state.put(actor.with_body(actor.body.halted().resting()))
    state.queues = {}


def play_overlay(state: StageState, name: str, order: Order, frame: int, lasts: bool, free: bool = False) -> Played:
    actor, around = state.actors[name], state.around(name)
    state.note(nobody_to_wait_for(actor.body, order, around, frame))
    if earlier := line_before(state, order, frame):
        frame = earlier.end
    if isinstance(order.act, Say) and order.act.recording:
        state.note(cut_short(Path(order.act.recording)))
    history = overlaid(actor.body, order, around, frame, lasts, free)
    state.put(actor.with_history(history))
    return history[-1]


def _catch_up(state: StageState, follower: str) -> None:
    """The leader is waiting to do something with the follower, who comes along, joins in, and follows on."""
    order = state.queues[follower][0]
    leader = state.partner_of(follower, order.whom)
    _play_next(state, follower)
    if state.queues[leader][0].is_paired:
        _play_next(state, leader)
        state.queues[follower] = (order, *state.queues[follower])


def _play_next(state: StageState, name: str) -> None:
    order, state.queues[name] = state.queues[name][0], state.queues[name][1:]
    with at_line(order.direction.line):
        order = as_meant(order, bool(state.props.held_by(name)))
        (_play_stored if order.direction.stored else _play)(state, name, order)
    if not state.queues[name]:
        state.put(state.actors[name].with_body(state.actors[name].body.halted()))


def _play_stored(state: StageState, name: str, order: Order) -> None:
    """A saved take may be older than its set, or from when only barriers were solid. It still plays whole."""
    before = state.attempt()
    try:
        _play(state, name, order)
    except DirectorError as refusal:
        with suppress(DirectorError):
            attempt = replace(before, ground=before.ground.forgiving())
            _play(attempt, name, order)
            vars(state).update(vars(attempt), ground=attempt.ground.forgiving(False))
            return state.note(f"{refusal.cause}. As this is a saved take, {name} goes as near as can be.")
        raise


def _play(state: StageState, name: str, order: Order) -> None:
    body, around, item = state.actors[name].body, state.around(name), getattr(order.act, "item", None)
    wanted = named_prop(item, body.spot, around.level, around.props) if item else None
    around = around.with_props(around.props.meaning(wanted.name)) if wanted else around
    if wanted and wanted.holder != name:
        if wanted.holder:
            return state.note(f"{wanted.holder} has {wanted.name}, not {name}.")
        state.note(f"{name} picks up {wanted.name} first.")
        state.queues[name] = (order, *state.queues[name])
        _keep(state, enlisted(take(body, order, around, wanted)))
    elif is_overlay(order, body.who, state.written):
        _overlay_in_queue(state, name, order)
    elif order.is_paired:
        _play_pair(state, name, order, wanted.name if wanted else "")
    else:
        state.note(nobody_to_wait_for(body, order, around, body.now))
        _keep(state, play_alone(body, order, around))


def _play_pair(state: StageState, name: str, order: Order, item: str) -> None:
    partner, theirs = state.partner_of(name, order.whom), None
    if partner not in state.queues:
        rewind(state, partner, state.actors[name].body.now)
        state.queues[partner] = ()
    if (queue := state.queues[partner]) and is_other_half(queue[0], name, order):
        theirs, state.queues[partner] = queue[0], queue[1:]
    two = state.actors[name].body, state.actors[partner].body
    around = state.around(name)
    _keep(state, play_together(two, order, theirs, around.with_props(around.props.meaning(item)) if item else around))


def _keep(state: StageState, outcome: Outcome) -> None:
    """Also plays the speech and gestures that go along with it."""
    everyone = [outcome, *filter(None, [outcome.partner])]
    state.props = outcome.props or state.props
    for each in everyone:
        state.put(state.actors[each.body.name].with_body(each.body))
    if outcome.queue is not None:
        state.queues[outcome.body.name] = outcome.queue
    for each in everyone:
        name = each.body.name
        for played in each.played:
            actor, goes_on = state.actors[name], played.open and not state.queues[name]
            state.put(actor.with_history(actor.played.added(replace(played, open=goes_on))))
            for extra in () if played.enlisted else played.order.along:
                play_overlay(state, name, extra, played.action, _lasts(state, name, extra))


def _overlay_in_queue(state: StageState, name: str, order: Order) -> None:
    """On its own it is a beat like any other, unless what comes next is meant to go with it."""
    queue, body, lasts = state.queues[name], state.actors[name].body, _lasts(state, name, order)
    if earlier := line_before(state, order, body.now):
        state.put(state.actors[name].with_body(body := body.halted().waiting_until(earlier.end)))
    overlapped = bool(queue) and (queue[0].direction.link == "and" or (lasts and not _stops(queue[0], order)))
    start, holds_up = body.now, not overlapped and not isinstance(order.act, Stop)
    if holds_up:
        body = body.halted()
        body = turned_to_see(body, order, state.around(name)) if isinstance(order.act, Attend) else body
        state.put(state.actors[name].with_body(body))
    played = [play_overlay(state, name, each, start, _lasts(state, name, each)) for each in (order, *order.along)]
    if holds_up:
        state.put(state.actors[name].with_body(body.waiting_until(max(each.end for each in played))))


def _lasts(state: StageState, name: str, order: Order) -> bool:
    """A gesture goes on if a later order stops it, or if it is live and nothing waits for it to end."""
    queue, verb = state.queues[name], order.verb
    if (
        order.is_timed
        or not verb
        or verb.name in state.written
        or not state.actors[name].body.who.clip(verb.clip).loops
    ):
        return False
    stopped = any(_stops(later, order) for head in queue for later in (head, *head.along))
    return stopped or (order.live and not any(later.direction.link == "then" for later in queue))


def _stops(later: Order, order: Order) -> bool:
    return isinstance(order.act, Perform) and as_meant(later, holds_something=False).act == Stop(order.act.verb)
