"""When orders reach actors: what a live direction interrupts, what an Action starts, and what an overdub keeps."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..direction.acts import Follow, Mood, Perform, Say, Stop
from ..maths.curves import on_floor
from .actor_timeline import Figure
from .orders import FOREVER, UNENDED_SECONDS, Order, Played, is_paired
from .overlays import as_meant, is_overlay, overlay
from .runner import run_queues
from .stage_state import Company

COLLISION = 0.52  # metres between two actors' roots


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

    def live(self, company: Company, actors: Sequence[str], order: Order) -> None:
        cues: dict[tuple[int, bool], list[tuple[str, Order]]] = {}
        for name in actors:
            if timing := self._reaches(company, company.figures[name], order):
                cues.setdefault(timing, []).append((name, replace(order, issued=timing[0])))
            self.last_given = {**self.last_given, name: order.serial}
        going_until = _open_until(company)
        for (frame, chained), orders in cues.items():
            self._give(company, Cue(frame, tuple(orders), chained))
        # An overdub does not cut short what was still going.
        for name, until in _open_until(company).items():
            if until < going_until.get(name, 0):
                self._renew(company, name, until, going_until[name])
        self.keep_going(company, order.issued)

    def action(self, company: Company, orders: Iterable[tuple[str, Order]], frame: int) -> None:
        self._give(company, Cue(frame, tuple((name, replace(order, issued=frame)) for name, order in orders)))
        self.last_given = {}

    def reroute(self, company: Company, frame: int) -> None:
        """Everyone who is still to move takes account of a change in the set."""
        for figure in list(company.figures.values()):
            if figure.now > frame:
                company.rewind(figure, frame)
        run_queues(company)
        self._give_again(company, frame)

    def is_due(self, company: Company, frame: int) -> bool:
        return any(until <= frame for until in _open_until(company).values())

    def renewals(self, company: Company, frame: int) -> Iterator[None]:
        """Renews continuing actions as each runs out, up to a frame, pausing after each.

        The result is the same however often the playhead reports.
        """
        company.clock = max(company.clock, frame)
        while due := [(until, name) for name, until in _open_until(company).items() if until <= frame]:
            until, name = min(due)
            self._renew(company, name, until, until + round(UNENDED_SECONDS * company.fps))
            yield

    def keep_going(self, company: Company, frame: int) -> None:
        """Continuing actions last their full time from the latest direction."""
        wanted = frame + round(UNENDED_SECONDS * company.fps)
        for name, until in _open_until(company).items():
            if until < wanted:
                self._renew(company, name, until, wanted)

    def close(self, company: Company) -> None:
        """The live part is over: what nothing has ended ends where it is planned to."""
        horizon = company.clock + round(UNENDED_SECONDS * company.fps)
        for figure in company.figures.values():
            figure.played = figure.played.revised(lambda played: _closed(played, horizon))

    def _renew(self, company: Company, name: str, frame: int, until: int) -> None:
        company.rewind(company.figures[name], frame)
        company.queues[name] = deque(replace(order, until=until) for order in company.queues[name])
        run_queues(company)

    def _reaches(self, company: Company, figure: Figure, order: Order) -> tuple[int, bool] | None:
        """The frame on which a live order reaches the body, and whether it waits its turn; None if it never does."""
        frame, link = order.issued, order.direction.link
        previous = figure.played.last_of(self.last_given[figure.name]) if figure.name in self.last_given else None
        on_their_way = any(p.end > frame and not (p.overlay or p.open) for p in figure.played.since(frame))
        if link == "then" and (on_their_way or not (previous and previous.free)):
            return frame, True
        begun = previous and previous.start < frame and is_overlay(company, figure, order)
        if link == "and" and not (previous and previous.free) and not begun:
            return frame, True
        if link == "then" and previous:
            frame = max(frame, previous.end)
            figure.played = figure.played.revised(lambda p: _closed(p, frame) if p is previous else p, previous.start)
        order = as_meant(company, figure, order)
        if is_overlay(company, figure, order):
            figure.record(overlay(company, figure, order, frame, lasts=True, free=True))
            return None
        doing = [p.order for p in figure.played.since(frame) if p.start <= frame and (frame < p.end or p.open)]
        if order.act == Stop("follow") and not any(isinstance(each.act, Follow) for each in doing):
            company.note(f"{figure.name} is not following anyone.")
            return None
        if is_paired(order) and figure.free_from(frame) > frame and any(each.verb == order.verb for each in doing):
            return None
        return frame, False

    def _give(self, company: Company, cue: Cue) -> None:
        index = bisect_right(self.cues, cue.frame, key=lambda earlier: earlier.frame)
        self.cues = (*self.cues[:index], cue, *self.cues[index:])
        _play(company, cue)
        # A route may have counted on somebody leaving who now stays.
        for figure in _on_collision_course(company, cue.frame):
            company.rewind(figure, cue.frame)
        run_queues(company)
        self._give_again(company, cue.frame)

    def _give_again(self, company: Company, frame: int) -> None:
        """After an overdub, those it changed still get the directions that they had for later."""
        for cue in self.cues[bisect_right(self.cues, frame, key=lambda earlier: earlier.frame) :]:
            orders = tuple(
                (name, order) for name, order in cue.orders if company.rewound.get(name, FOREVER) < cue.frame
            )
            if orders:
                list(self.renewals(company, cue.frame))
                _play(company, replace(cue, orders=orders))


def unended(company: Company) -> list[tuple[str, Stop]]:
    """Who is doing something continuing, and what would stop just that."""
    going, stops = _open_until(company), []
    for name, figure in company.figures.items():
        stops += [(name, Stop())] * (name in going)
        layers = figure.layers(company.horizon).updated(figure, FOREVER).unended
        stops += [(name, Stop(s.clip.verb)) for s in layers if s.end >= FOREVER and s.clip.verb != "carry"]
    return stops


def _play(company: Company, cue: Cue) -> None:
    first_orders: dict[str, Order] = {}
    for name, order in cue.orders:
        first_orders.setdefault(name, order)
    for name in first_orders:
        company.rewind(company.figures[name], cue.frame)
    resumed = {} if cue.chained else {name: _interrupt(company, name, order) for name, order in first_orders.items()}
    for name, order in cue.orders:
        queue = company.queues[name]
        if queue and order.direction.link == "and" and is_overlay(company, company.figures[name], order):
            last = max(range(len(queue)), key=lambda index: queue[index].serial)
            queue[last] = replace(queue[last], along=(*queue[last].along, order))
        else:
            queue.append(order)
    for name, orders in resumed.items():
        company.queues[name].extend(orders)
    run_queues(company)


def _interrupt(company: Company, name: str, order: Order) -> list[Order]:
    """Drops what an order conflicts with, and returns what goes on after it."""
    queue = company.queues[name]
    if order.live and (order.act == Perform("jump") or isinstance(order.act, Mood)):
        company.queues[name] = deque()
        return list(queue)
    # Discrete actions that were called for live finish first.
    kept: deque[Order] = deque()
    while queue and order.act != Stop() and queue[0].live and queue[0].verb and not is_paired(queue[0]):
        kept.append(queue.popleft())
    company.queues[name] = kept
    figure = company.figures[name]
    for said in (extra for extra in (queue[0].along if queue else ()) if isinstance(extra.act, Say)):
        figure.record(overlay(company, figure, said, figure.now, lasts=False, free=True))
    for theirs in company.queues.values():
        if theirs and is_paired(theirs[0]) and theirs[0].whom == name and theirs[0].verb != order.verb:
            theirs.popleft()
    return []


def _on_collision_course(company: Company, frame: int) -> list[Figure]:
    """Those who were left as they were, and would now walk into somebody who has been changed."""
    changed = [company.figures[name] for name in company.rewound]
    found = []
    for figure in company.figures.values():
        if figure.name not in company.rewound and figure.now > frame:
            frames = np.arange(frame, figure.now + 1)
            way = on_floor(figure.root.at(frames))
            moving = np.append(abs(np.diff(way)) > 1e-4, False)
            if any((abs(way - on_floor(other.root.at(frames)))[moving] < COLLISION).any() for other in changed):
                found.append(figure)
    return found


def _open_until(company: Company) -> dict[str, int]:
    """For each actor in a continuing gait, the frame up to which it is planned."""
    return {
        name: played.end
        for name, figure in company.figures.items()
        for played in figure.played.since(FOREVER)
        if played.open and played.order.until is not None
    }


def _closed(played: Played, frame: int) -> Played:
    if played.layer and played.layer[0] != "carry" and played.layer[2] == FOREVER:
        end = max(frame, played.end)
        return replace(played, end=end, layer=(played.layer[0], played.layer[1], end))
    return replace(played, open=False) if played.open else played
