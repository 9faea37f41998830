"""Plays the queues of several actors at once, always going on with whoever is furthest behind."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...base.errors import DirectorError, at_line
from ...base.sound_files import cut_short
from ...direction.acts import Attend, Follow, Mood, Move, Perform, Say, Stop, Wait, Wander
from ...verbs.records import verb_with_effect
from ..aiming.end_times import nobody_to_wait_for
from ..aiming.surroundings import Surroundings
from ..aiming.targets import named_prop
from ..body.timeline import Timeline
from ..kinds.attention import turned_to_see
from ..kinds.by_kind import play_alone, play_together
from ..kinds.outcome import Outcome
from ..kinds.overlays import as_meant, goes_along, is_overlay, overlaid
from ..kinds.reach import enlisted
from ..records.orders import Order, Played
from ..records.props import Handling
from ..tuning import LOOKING
from . import plan_limits
from .getting_ready import is_ready, prop_for, readied, with_what_exists
from .rewinding import rewind
from .stage_state import StageState
from .turn_order import in_turn, is_other_half, line_before, waits, waits_to_speak

_OWN_MANNER = Move | Wander | Wait | Mood  # These give it to their gait or their stand.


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
        order = as_meant(order, state.actors[name].body, bool(state.props.held_by(name)))
        earlier = len(state.notes)
        (_play_stored if order.direction.stored else _play)(state, name, order)
    state.noted = {**state.noted, **dict.fromkeys(state.notes[earlier:], order.direction)}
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
    body, around = state.actors[name].body, state.around(name)
    order, note = with_what_exists(body, order, around)
    state.note(note)
    wanted = prop_for(body, order, around)
    if not is_overlay(order, body.who, state.written):
        body = replace(body, who=body.who.in_manner(None if isinstance(order.act, _OWN_MANNER) else order.manner))
    if wanted and wanted.holder not in (None, name):
        return state.note(f"{wanted.holder} has {wanted.name}, not {name}.")
    if wanted:
        state.props = state.props.meaning(wanted.name)
        around = around.with_props(state.props)
    if giver := _giver(body, order, around):
        _play_taking(state, name, order, giver)
    elif not is_ready(body, order, around):
        outcome, order = readied(body, order, around)
        state.queues[name] = (order, *state.queues[name])
        _keep(state, outcome)
    elif is_overlay(order, body.who, state.written):
        _overlay_in_queue(state, name, order)
    elif order.is_paired:
        _play_pair(state, body, order)
    else:
        state.note(nobody_to_wait_for(body, order, around, body.now))
        _keep(state, play_alone(body, order, around))
    state.props = state.props.meaning(None)


def _giver(body: Timeline, order: Order, around: Surroundings) -> Handling | None:
    """What somebody else holds, if it is that which is to be taken."""
    if order.effect == "takes" and order.verb and order.verb.anywhere and order.thing:
        wanted = named_prop(order.thing, body, around.level, around.props)
        return wanted if wanted.holder not in (None, body.name) and not wanted.is_worn else None
    return None


def _play_taking(state: StageState, name: str, order: Order, held: Handling) -> None:
    assert held.holder
    verb = verb_with_effect("gives")
    giving = replace(order, act=Perform(verb.name, name), verb=verb, along=())
    _join_in(state, held.holder, state.actors[name].body.now)
    if state.props.meaning(held.name).held_by(held.holder) is None:
        return state.note(f"{held.holder} does not have {held.name} yet.")
    two, around = (state.actors[held.holder].body, state.actors[name].body), state.around(name)
    given = play_together(two, giving, None, around.with_props(around.props.meaning(held.name)))
    assert given.partner
    own = [replace(each, order=order, enlisted=each.overlay) for each in given.partner.played]
    _keep(state, replace(enlisted(given), partner=replace(given.partner, played=own)))


def _join_in(state: StageState, partner: str, frame: int) -> None:
    if partner not in state.queues:
        rewind(state, partner, frame)
        state.queues[partner] = ()


def _play_pair(state: StageState, body: Timeline, order: Order) -> None:
    name, theirs = body.name, None
    _join_in(state, partner := state.partner_of(name, order.whom), body.now)
    if (queue := state.queues[partner]) and is_other_half(queue[0], name, order):
        theirs, state.queues[partner] = queue[0], queue[1:]
    other = state.actors[partner].body
    if order.verb and order.verb.contact and order.verb.contact.at != "spot":  # They have to keep time.
        other = replace(other, who=other.who.in_manner(body.who.manner))
    _keep(state, play_together((body, other), order, theirs, state.around(name)))


def _keep(state: StageState, outcome: Outcome) -> None:
    """Also plays the speech and gestures that go along with it."""
    everyone = [outcome, *filter(None, [outcome.partner])]
    state.props = outcome.props or state.props
    for each in everyone:
        state.put(
            state.actors[each.body.name].with_body(
                replace(each.body, who=each.body.who.in_manner(None)) if each.body.who.manner else each.body
            )
        )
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
    overlapped = bool(queue) and (
        (queue[0].direction.link == "and" and goes_along(queue[0], order))
        or (lasts and not _stops(body, queue[0], order))
    )
    start, holds_up = body.now, not overlapped and not isinstance(order.act, Stop)
    if holds_up:
        body = body.halted()
        if isinstance(order.act, Attend):
            body = turned_to_see(body, order, state.around(name))
        elif order.names_actor or (order.thing and not (order.mimed or state.props.held_by(name))):
            start = (body := turned_to_see(body, order, state.around(name), LOOKING.gesturing)).now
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
    stopped = any(_stops(state.actors[name].body, later, order) for head in queue for later in (head, *head.along))
    return stopped or (order.live and not any(later.direction.link == "then" for later in queue))


def _stops(body: Timeline, later: Order, order: Order) -> bool:
    return isinstance(order.act, Perform) and as_meant(later, body, holds_something=False).act == Stop(order.act.verb)
