"""How long each look that an actor was told to give lasts."""

from collections.abc import Iterator

from ...direction.acts import Attend, Wait
from ...plan.plan import Look
from ..body.player import FOREVER
from .history import History
from .orders import Played


def looks_of(history: History, after: int) -> list[Look]:
    """Those that go on after a frame. A pointer's ends with the point, as does any gesture's."""
    looks = []
    for index, played in enumerate(history):
        if played.looks_at:
            lasts = played.overlay and not played.order.verb
            end = FOREVER if lasts else played.end
            for frame in _distractions(history, index) if lasts else ():
                if (end := min(end, frame)) <= after:
                    break
            if end > after:
                looks.append(Look(history.actor, played.looks_at, played.action, end))
    return looks


def _distractions(history: History, index: int) -> Iterator[int]:
    """A look lasts until another, or until the actor is told to do something else."""
    looking = history[index]
    for p in map(history.__getitem__, range(index + 1, len(history))):
        later = p.order.serial > looking.order.serial and p.start > looking.start
        if later and (isinstance(p.order.act, Attend) or not (p.overlay or _goes_with(p))):
            yield p.start


def _goes_with(played: Played) -> bool:
    return isinstance(played.order.act, Wait) or played.order.direction.link == "and"
