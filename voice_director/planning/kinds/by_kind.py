"""Which function plays an order."""

from collections.abc import Callable

from ...direction.acts import Attend, Curve, Follow, Mood, Move, Stop, Turn, Wait, Wander
from ...verbs.verb import Kind
from ..aiming.surroundings import Surroundings
from ..body.timeline import Timeline
from ..records.orders import Order
from .attention import attend
from .door import come_or_go, work_door
from .following import follow
from .gesture import gesture
from .outcome import Outcome
from .pair import Two, pair
from .posture import change_posture
from .reach import reach
from .roaming import cruise, wander
from .standing_by import stop, take_mood, wait
from .throw import throw, throw_to
from .travel import go_to_marks

_Alone = Callable[[Timeline, Order, Surroundings], Outcome]

# A gait that is named like a gesture is played as one, for a few seconds.
_BY_KIND: dict[Kind, _Alone] = {
    "travel": gesture,
    "gesture": gesture,
    "posture": change_posture,
    "reach": reach,
    "throw": throw,
    "door": work_door,
    "passage": come_or_go,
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


def play_alone(body: Timeline, order: Order, around: Surroundings) -> Outcome:
    if order.has_destination:
        return go_to_marks(body, order, around)
    return (_BY_KIND[order.verb.kind] if order.verb else _BY_ACT[type(order.act)])(body, order, around)


def play_together(two: Two, order: Order, theirs: Order | None, around: Surroundings) -> Outcome:
    return (throw_to if order.verb and order.verb.kind == "throw" else pair)(two, order, theirs, around)
