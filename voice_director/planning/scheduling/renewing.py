"""Keeps a continuing gait going. It is planned a few seconds at a time, each time with a stop after it.

Feet are aimed ahead of the body, so each stretch is renewed a little before it runs out, and no step that is seen was
aimed at that stop. Renewals fall on fixed frames, so a live take and its replay are the same.
"""

from collections.abc import Iterator
from dataclasses import replace

from ..body.player import FOREVER
from ..tuning import TIMING
from .queue_runner import run_queues
from .rewinding import rewind
from .stage_state import StageState


def open_until(state: StageState) -> dict[str, int]:
    """For each actor in a continuing gait, the frame up to which it is planned."""
    return {
        name: played.end
        for name, actor in state.actors.items()
        for played in actor.played.since(FOREVER)
        if played.open and played.order.until is not None
    }


def is_due(state: StageState, frame: int) -> bool:
    return any(until <= frame + _foresight(state) for until in open_until(state).values())


def renewals_ahead(state: StageState, frame: int) -> Iterator[None]:
    """As time goes on to a frame, pausing after each. The result is the same however often the playhead reports."""
    state.clock = max(state.clock, frame)
    while due := _next_due(state, frame + _foresight(state)):
        (until, name), before = due, dict(state.actors)
        renewed = renew(state, name, until, until + _stretch(state), max(until - _foresight(state), state.last_told))
        early = {each: was for each, was in state.renewed_early.items() if was[0] > frame}
        state.renewed_early = {each: (until, before[each]) for each in renewed} | early
        yield


def take_back_early_renewals(state: StageState, frame: int) -> None:
    """A direction finds everyone as if nothing had been renewed before its time, apart from the steps already seen."""
    for name, (until, was) in state.renewed_early.items():
        if until > state.clock:
            footing = state.actors[name].body.footing
            state.put(was.with_body(replace(was.body, footing=footing, changed_from=state.clock)))
            state.rewound[name] = until
    state.renewed_early, state.last_told = {}, frame


def catch_up(state: StageState, frame: int) -> None:
    """Renews all that runs out by a frame, while a later part of the take is being planned again."""
    state.clock = max(state.clock, frame)
    while due := _next_due(state, frame):
        renew(state, due[1], due[0], due[0] + _stretch(state), due[0])


def keep_going(state: StageState, frame: int) -> None:
    """Continuing actions last their full time from the latest direction."""
    for name, until in open_until(state).items():
        if until < frame + _stretch(state):
            renew(state, name, until, frame + _stretch(state), max(until - _foresight(state), frame))


def renew(state: StageState, name: str, frame: int, until: int, feet_from: int) -> list[str]:
    """Returns whom that has changed: the actor, and any followers."""
    rewind(state, name, frame)
    state.queues[name], changed = tuple(replace(order, until=until) for order in state.queues[name]), list(state.queues)
    run_queues(state)
    for actor in map(state.actors.__getitem__, changed):
        state.put(actor.with_body(replace(actor.body, changed_from=min(actor.body.changed_from, feet_from))))
    return changed


def _next_due(state: StageState, frame: int) -> tuple[int, str] | None:
    return min(((until, name) for name, until in open_until(state).items() if until <= frame), default=None)


def _stretch(state: StageState) -> int:
    return round(TIMING.unended * state.fps)


def _foresight(state: StageState) -> int:
    return round(TIMING.foresight * state.fps)
