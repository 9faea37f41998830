"""Plays the queues of several actors at once, always going on with whoever is furthest behind."""

from copy import copy
from dataclasses import replace

import numpy as np

from ..base.errors import DirectorError
from ..direction.acts import Attend, Curve, Follow, Mood, Move, Perform, Stop, Turn, Wait, Wander
from ..maths.curves import ahead, on_floor
from ..world.routes import TIGHT
from . import bounds
from .actor_timeline import Figure
from .attention import attend, turn_to_see
from .following import follow
from .handling import named_prop, pick_up, put_down, where_to_put
from .leaping import leap
from .marks import go_to_marks
from .orders import Cruise, Order, Played, is_paired
from .overlays import as_meant, is_overlay, overlay
from .pairs import together
from .postures import gesture, get_up, sit_down
from .roaming import cruise, keep_going, wander
from .stage_state import Company
from .targets import note_trespass
from .throwing import throw
from .timing import take_mood, told_end, wait
from .travel import PERSONAL_SPACE
from .waiting import in_turn, is_other_half, waits

RESUMED_SECONDS = 1.5  # of a gait, after a jump that is blocked in the middle of it


def run_queues(company: Company) -> None:
    bounds.check_queues(company)
    while waiting := in_turn(company):
        bounds.check_company(company)
        ready = [figure for figure in waiting if not waits(company, figure)]
        followers = [figure for figure in waiting if isinstance(company.queues[figure.name][0].act, Follow)]
        if ready or not followers:
            _play_next(company, (ready or waiting)[0])
        else:
            _catch_up(company, followers[0])
    for name in company.queues:
        company.figures[name].settle()
    company.queues = {}


def _catch_up(company: Company, follower: Figure) -> None:
    """The leader is waiting to do something with the follower, who comes along, joins in, and follows on."""
    order = company.queues[follower.name][0]
    leader = company.partner_of(follower, order.whom)
    _play_next(company, follower)
    if is_paired(company.queues[leader.name][0]):
        _play_next(company, leader)
        company.queues[follower.name].appendleft(order)


def _play_next(company: Company, figure: Figure) -> None:
    order = company.queues[figure.name].popleft()
    try:
        _perform(company, figure, order)
    except DirectorError as error:
        if error.file:
            raise
        raise DirectorError(error.cause, line=error.line or order.direction.line) from None
    if not company.queues[figure.name]:
        figure.halt()


def _perform(company: Company, figure: Figure, order: Order) -> None:
    queue = company.queues[figure.name]
    order = as_meant(company, figure, order)
    item = getattr(order.act, "item", None)
    if item and (wanted := named_prop(company, figure, item)).holder != figure.name:
        if wanted.holder:
            return company.note(f"{wanted.holder} has {wanted.motion.prop.name}, not {figure.name}.")
        company.note(f"{figure.name} picks up {wanted.motion.prop.name} first.")
        queue.appendleft(order)
        for played in pick_up(company, figure, order, wanted):
            figure.record(replace(played, enlisted=True))
    elif is_overlay(company, figure, order):
        _overlay_in_queue(company, figure, order)
    elif is_paired(order):
        _pair(company, figure, order)
    else:
        for played in _move_body(company, figure, order):
            _record(company, figure, replace(played, open=played.open and not queue))
            if played.gait:
                note_trespass(company, figure, played.start)


def _move_body(company: Company, figure: Figure, order: Order) -> list[Played]:
    start = figure.now
    match order.act:
        case Move() if order.has_destination:
            return go_to_marks(company, figure, order)
        case Move() | Turn() | Curve():
            return cruise(company, figure, order)
        case Wander():
            return wander(company, figure, order)
        case Follow():
            return _follow(company, figure, order)
        case Wait():
            return wait(company, figure, order)
        case Mood():
            return take_mood(company, figure, order)
        case Attend():
            return attend(company, figure, order)
        case Stop(verb):
            figure.halt()
            return [Played(order, start, max(figure.now, start + 1), figure.now, ends=() if verb else ("*",))]
        case Perform("pick up"):
            return pick_up(company, figure, order, named_prop(company, figure, order.thing) if order.thing else None)
        case Perform("put down") if company.props.held_by(figure.name):
            return put_down(company, figure, order, where_to_put(company, figure, order, figure.place))
        case Perform("put down"):
            company.note(f"{figure.name} has nothing to put down.")
            return []
        case Perform("throw"):
            return throw(company, figure, order)
        case Perform("sit down"):
            return sit_down(company, figure, order)
        case Perform("stand up"):
            return get_up(company, figure, order)
        case Perform("jump") if figure.cruise and figure.cruise.gait:
            aim = figure.cruise
            if in_stride := _jump_in_stride(company, figure, order, aim):
                return [in_stride]
            played = gesture(company, figure, order, "jump forward" if _room_to_jump(company, figure) else "jump")
            if not order.live:
                keep_going(company, figure, aim, figure.now + figure.frames(RESUMED_SECONDS))
            figure.cruise = aim
            return [replace(played[0], order=replace(order, cruise=aim), end=figure.now, ends=())]
    assert isinstance(order.act, Perform)
    return gesture(company, figure, order, order.act.verb)


def _follow(company: Company, figure: Figure, order: Order) -> list[Played]:
    end = told_end(company, figure, order, figure.now)
    (played,) = follow(company, figure, order)
    if end is None:
        return [played]
    if end < figure.now:
        figure.cut(figure.free_from(end))
    figure.wait_until(end)
    return [replace(played, order=replace(played.order, until=end), end=max(end, played.start + 1), open=False)]


def _jump_in_stride(company: Company, figure: Figure, order: Order, aim: Cruise) -> Played | None:
    """Without breaking the gait, if there is the speed for it."""
    start, trial = figure.now, copy(figure)
    if not aim.gait or aim.gait.hops:
        return None
    keep_going(company, trial, aim, start + figure.frames(2 * RESUMED_SECONDS))
    if (leapt := leap(trial, figure.clip("jump forward"), start)) is None:
        return None
    highest, end = leapt
    trial.cut(end if order.live else min(end + figure.frames(RESUMED_SECONDS), trial.now))
    vars(figure).update(vars(trial))
    return Played(replace(order, cruise=aim), start, figure.now, highest, gait=aim.gait)


def _room_to_jump(company: Company, figure: Figure) -> bool:
    line = figure.place + ahead(figure.heading) * np.linspace(0.5, 1.6 + 0.4 * abs(figure.velocity), 5)
    theirs = np.array([on_floor(other.root.at(figure.now + figure.frames(1.5))) for other in company.others(figure)])
    return not company.floor.crowded(line, TIGHT).any() and bool((abs(line[:, None] - theirs) > PERSONAL_SPACE).all())


def _pair(company: Company, figure: Figure, order: Order) -> None:
    partner = company.partner_of(figure, order.whom)
    if partner.name not in company.queues:
        company.rewind(partner, figure.now)
        company.queues[partner.name].clear()
    queue = company.queues[partner.name]
    theirs = queue.popleft() if queue and is_other_half(queue[0], figure, order) else None
    for who, played in zip((figure, partner), together(company, figure, order, partner, theirs), strict=True):
        _record(company, who, played)


def _record(company: Company, figure: Figure, played: Played) -> None:
    figure.record(played)
    for extra in () if played.enlisted else played.order.along:
        figure.record(overlay(company, figure, extra, played.action, _lasts(company, figure, extra)))


def _overlay_in_queue(company: Company, figure: Figure, order: Order) -> None:
    """On its own it is a beat like any other, unless what comes next is meant to go with it."""
    queue, start = company.queues[figure.name], figure.now
    lasts = _lasts(company, figure, order)
    stopped_next = bool(queue) and isinstance(queue[0].act, Stop | Perform) and _stops(queue[0], order)
    overlapped = bool(queue) and (queue[0].direction.link == "and" or (lasts and not stopped_next))
    if not overlapped and not isinstance(order.act, Stop):
        figure.halt()
        if isinstance(order.act, Attend):
            turn_to_see(company, figure, order)
    played = [overlay(company, figure, order, start, lasts)]
    figure.record(played[0])
    for extra in order.along:
        played.append(overlay(company, figure, extra, start, _lasts(company, figure, extra)))
        figure.record(played[-1])
    if not overlapped and not isinstance(order.act, Stop):
        figure.wait_until(max(each.end for each in played))


def _lasts(company: Company, figure: Figure, order: Order) -> bool:
    """A gesture goes on if a later order stops it, or if it is live and nothing waits for it to end."""
    queue = company.queues[figure.name]
    if order.is_timed or not order.verb or order.verb in company.written or not figure.clip(order.verb).loops:
        return False
    stopped = any(_stops(later, order) for head in queue for later in (head, *head.along))
    return stopped or (order.live and not any(later.direction.link == "then" for later in queue))


def _stops(later: Order, order: Order) -> bool:
    if not isinstance(order.act, Perform):
        return False
    return later.act == Stop(order.act.verb) or (later.act == Perform("put down") and order.act.verb == "wave")
