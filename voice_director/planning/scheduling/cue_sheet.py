"""When orders reach actors: what a live direction interrupts, what an Action starts, and what an overdub keeps."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from ...direction.acts import Follow, Mood, Perform, Say, Stop
from ...verbs.verb import CARRYING
from ..body.player import FOREVER
from ..kinds.overlays import STOP_FOLLOWING, as_meant, goes_along, is_overlay
from ..moving.space import gaps_between
from ..records.orders import Order, Played
from ..tuning import SPACING, TIMING
from .getting_ready import is_ready, with_what_exists
from .queue_runner import play_overlay, run_queues
from .renewing import catch_up, keep_going, open_until, renew
from .rewinding import rewind
from .stage_state import Queue, StageState


@dataclass(frozen=True)
class Cue:
    """Orders that reach actors together. They interrupt, unless they are `chained` to what came before."""

    frame: int
    orders: tuple[tuple[str, Order], ...]
    chained: bool = False


@dataclass
class CueSheet:
    """Every field is replaced, never changed in place, so a shallow copy is a snapshot."""

    cues: tuple[Cue, ...] = ()  # by frame
    last_given: dict[str, int] = field(default_factory=dict)  # actor -> serial of their last live order

    def live(self, state: StageState, actors: Sequence[str], order: Order) -> None:
        cues: dict[tuple[int, bool], list[tuple[str, Order]]] = {}
        for name in actors:
            if timing := self._reaches(state, name, own := _as_things_stand(state, name, order)):
                cues.setdefault(timing, []).append((name, replace(own, issued=timing[0])))
            self.last_given = {**self.last_given, name: order.serial}
        going_until = open_until(state)
        for (frame, chained), orders in cues.items():
            self._give(state, Cue(frame, tuple(orders), chained))
        # An overdub does not cut short what was still going.
        for name, until in open_until(state).items():
            if until < going_until.get(name, 0):
                renew(state, name, until, going_until[name], until)
        keep_going(state, order.issued)

    def action(self, state: StageState, orders: Iterable[tuple[str, Order]], frame: int) -> None:
        self._give(state, Cue(frame, tuple((name, replace(order, issued=frame)) for name, order in orders)))
        self.last_given = {}

    def reroute(self, state: StageState, frame: int) -> None:
        """Everyone who is still to move takes account of a change in the set."""
        for name in list(state.actors):
            if state.actors[name].body.now > frame:
                rewind(state, name, frame)
        run_queues(state)
        self._give_again(state, frame)

    def _reaches(self, state: StageState, name: str, order: Order) -> tuple[int, bool] | None:
        """The frame on which a live order reaches the body, and whether it waits its turn; None if it never does."""
        frame, link, actor = order.issued, order.direction.link, state.actors[name]
        previous = actor.played.last_of(self.last_given[name]) if name in self.last_given else None
        on_their_way = any(p.end > frame and not (p.overlay or p.open) for p in actor.played.since(frame))
        if link == "then" and (on_their_way or not (previous and previous.free)):
            return frame, True
        begun = previous and previous.start < frame and is_overlay(order, actor.body.who, state.written)
        if link == "and" and not (previous and previous.free) and not begun:
            return frame, True
        if link == "then" and previous:
            frame = max(frame, previous.end)
            closed = actor.played.revised(lambda p: _closed(p, frame) if p is previous else p, previous.start)
            state.put(actor := actor.with_history(closed))
        order = as_meant(order, actor.body.cut(frame) if order.verb else actor.body, bool(state.props.held_by(name)))
        if order.verb and order.verb.props and any(name in h.by and h.done > frame for h in state.props.latest):
            return frame, True
        if is_overlay(order, actor.body.who, state.written) and _needs_nothing(state, name, order):
            play_overlay(state, name, order, frame, lasts=True, free=True)
            return None
        doing = [p.order for p in actor.played.since(frame) if p.start <= frame and (frame < p.end or p.open)]
        if order.act == STOP_FOLLOWING and not any(isinstance(each.act, Follow) for each in doing):
            state.note(f"{name} is not following anyone.")
            return None
        if order.is_paired and actor.body.free_from(frame) > frame and any(each.verb == order.verb for each in doing):
            return None
        return frame, False

    def _give(self, state: StageState, cue: Cue) -> None:
        index = bisect_right(self.cues, cue.frame, key=lambda earlier: earlier.frame)
        self.cues = (*self.cues[:index], cue, *self.cues[index:])
        _play(state, cue)
        # A route may have counted on somebody leaving who now stays.
        for name in _on_collision_course(state, cue.frame):
            rewind(state, name, cue.frame)
        run_queues(state)
        self._give_again(state, cue.frame)

    def _give_again(self, state: StageState, frame: int) -> None:
        """After an overdub, those it changed still get the directions that they had for later."""
        for cue in self.cues[bisect_right(self.cues, frame, key=lambda earlier: earlier.frame) :]:
            orders = tuple((name, order) for name, order in cue.orders if state.rewound.get(name, FOREVER) < cue.frame)
            if orders:
                catch_up(state, cue.frame)
                _play(state, replace(cue, orders=orders))


def close(state: StageState) -> None:
    """The live part is over: what nothing has ended ends where it is planned to."""
    horizon = state.clock + round(TIMING.unended * state.fps)
    for actor in list(state.actors.values()):
        state.put(actor.with_history(actor.played.revised(lambda played: _closed(played, horizon))))


def unended(state: StageState) -> list[tuple[str, Stop]]:
    """Who is doing something continuing, and what would stop just that."""
    going, stops = open_until(state), []
    for name, actor in state.actors.items():
        stops += [(name, Stop())] * (name in going)
        layers = actor.layers(state.horizon).updated(actor.body, actor.played, FOREVER).unended
        stops += [(name, Stop(s.clip.verb)) for s in layers if s.end >= FOREVER and s.clip.verb not in CARRYING]
    return stops


def _play(state: StageState, cue: Cue) -> None:
    first_orders: dict[str, Order] = {}
    for name, order in cue.orders:
        first_orders.setdefault(name, order)
    for name in first_orders:
        rewind(state, name, cue.frame)
    resumed = {} if cue.chained else {name: _interrupt(state, name, order) for name, order in first_orders.items()}
    for name, order in cue.orders:
        queue = list(state.queues[name])
        last = max(range(len(queue)), key=lambda index: queue[index].serial, default=0)
        joined = queue and order.direction.link == "and" and goes_along(order, queue[last])
        if joined and is_overlay(order, state.actors[name].body.who, state.written):
            queue[last] = replace(queue[last], along=(*queue[last].along, order))
        else:
            queue.append(order)
        state.queues[name] = tuple(queue)
    for name, orders in resumed.items():
        state.queues[name] += orders
    run_queues(state)


def _needs_nothing(state: StageState, name: str, order: Order) -> bool:
    if not (order.verb and (order.verb.props or order.verb.nearby)):
        return True
    return is_ready(state.actors[name].body, order, state.around(name))


def _as_things_stand(state: StageState, name: str, order: Order) -> Order:
    """What is not in the set is mimed, and to stop a dance is to stop."""
    if isinstance(order.act, Stop) and order.act.verb:
        doing = (
            p.order.verb
            for p in state.actors[name].played.since(order.issued)
            if not p.overlay and p.end > order.issued
        )
        if any(verb and verb.name == order.act.verb and not verb.teachable for verb in doing):
            return replace(order, act=Stop())
    if order.verb and order.verb.props and order.thing:
        order, note = with_what_exists(state.actors[name].body, order, state.around(name))
        state.note(note)
    return order


def _interrupt(state: StageState, name: str, order: Order) -> Queue:
    """Drops what an order conflicts with, and returns what goes on after it."""
    queue, verb = state.queues[name], order.verb
    in_stride = verb and verb.travelling_clip and order.act == Perform(verb.name)
    if order.live and (in_stride or isinstance(order.act, Mood)):
        state.queues[name] = ()
        return queue
    # Discrete actions that were called for live finish first.
    kept = tuple(takewhile(lambda each: order.act != Stop() and each.live and each.verb and not each.is_paired, queue))
    state.queues[name] = kept
    for said in (extra for dropped in queue[len(kept) :][:1] for extra in dropped.along if isinstance(extra.act, Say)):
        play_overlay(state, name, said, state.actors[name].body.now, lasts=False, free=True)
    for other, theirs in state.queues.items():
        if theirs and theirs[0].is_paired and theirs[0].whom == name and theirs[0].verb != verb:
            state.queues[other] = theirs[1:]
    return ()


def _on_collision_course(state: StageState, frame: int) -> list[str]:
    """Those who were left as they were, and would now walk into somebody who has been changed."""
    changed, found = [state.actors[name].body for name in state.rewound], []
    for body in (actor.body for actor in state.actors.values()):
        if body.name not in state.rewound and body.now > frame:
            frames = np.arange(frame, body.now + 1)
            way = body.spots(frames)
            moving = np.append(abs(np.diff(way)) > 1e-4, False)
            gaps = (gaps_between(body, other, frames)[moving] for other in changed)
            if any((gap < SPACING.collision).any() for gap in gaps):
                found.append(body.name)
    return found


def _closed(played: Played, frame: int) -> Played:
    if played.layer and played.layer.verb not in CARRYING and played.layer.latest_end == FOREVER:
        end = max(frame, played.end)
        return replace(played, end=end, layer=played.layer._replace(latest_end=end))
    return replace(played, open=False) if played.open else played
