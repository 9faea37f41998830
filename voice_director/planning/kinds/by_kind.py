"""Which function plays an order."""

from collections.abc import Callable

from ...direction.acts import Attend, Curve, Follow, Mood, Move, Stop, Turn, Wait, Wander
from ...verbs.verb import Effect, Kind
from ..aiming.surroundings import Surroundings
from ..body.timeline import Timeline
from ..records.orders import Order
from .attention import attend
from .door import come_or_go, work_door
from .following import follow
from .gesture import gesture
from .going_about import go_about
from .helping import help_up, lead, swap
from .outcome import Outcome
from .pair import Two, pair
from .posture import change_posture
from .reach import reach
from .roaming import cruise, wander
from .standing_by import stop, take_mood, wait
from .throw import throw, throw_to
from .touching import touch
from .travel import go_to_marks
from .wearing import wear_or_drop

_Alone = Callable[[Timeline, Order, Surroundings], Outcome]
_Together = Callable[[Two, Order, Order | None, Surroundings], Outcome]

# A gait that is named like a gesture is played as one, for a few seconds.
_BY_KIND: dict[Kind, _Alone] = {
    "travel": gesture,
    "gesture": gesture,
    "posture": change_posture,
    "reach": reach,
    "throw": throw,
    "door": work_door,
    "passage": come_or_go,
    "going": go_about,
    "wearing": wear_or_drop,
}
_BY_ACT: dict[type, _Alone] = {
    **dict.fromkeys((Move, Turn, Curve), cruise),
    Wander: wander,
    Follow: follow,
    Wait: wait,
    Mood: take_mood,
    Attend: attend,
    Stop: stop,
}
_BY_EFFECT: dict[Effect | None, _Together] = {"throws": throw_to, "raises": help_up, "leads": lead, "swaps": swap}


def play_alone(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    if order.has_destination:
        return go_to_marks(body, order, around)
    return (_BY_KIND[order.verb.kind] if order.verb else _BY_ACT[type(order.act)])(body, order, around)


def play_together(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    assert order.verb
    usual = touch if order.verb.contact and order.verb.contact.at != "chest" else pair
    return _BY_EFFECT.get(order.effect, usual)(two, order, theirs, around)
