"""A direction on its way through one actor: first an order, then a record of how it was played."""

from dataclasses import dataclass

from ..direction.acts import HIM, ActorAct, Direction, Move, Perform, Timed
from ..plan.plan import Line
from ..world.scenery import Point, Thing
from .course import Gait

UNENDED_SECONDS = 3  # How long a continuing action lasts when nothing ends it.
FOREVER = 2**40
# What takes two: the verb, and the partner's.
PAIRED = {"shake hands": "shake hands", "pass": "receive", "push": "pushed", "talk": "talk", "throw": "catch"}


@dataclass(frozen=True)
class Cruise:
    """Where an actor with no mark is headed. With no gait, they are turning on the spot."""

    gait: Gait | None
    heading: float
    curvature: float = 0  # radians a metre, to the left
    until: int | None = None  # if they were told for how long


@dataclass(frozen=True)
class Order:
    """The fields after `along` are filled in as it is played, so that it can be taken up again part-way."""

    act: ActorAct
    direction: Direction
    serial: int  # its place in the take
    issued: int  # frame
    live: bool
    along: tuple["Order", ...] = ()  # speech and gestures joined to it by "and"
    since: int | None = None
    until: int | None = None
    cruise: Cruise | None = None
    centre: complex | None = None  # of a wander; the end of so many steps; where a prop is to go
    seat: Thing | None = None
    stops: tuple[tuple[int, complex], ...] = ()  # where a wanderer is going, and the frame of getting there

    @property
    def verb(self) -> str | None:
        return self.act.verb if isinstance(self.act, Perform) else None

    @property
    def whom(self) -> str | None:
        """The other actor's name; None for the nearest."""
        whom = getattr(self.act, "whom", None)
        return None if whom == HIM else whom

    @property
    def names_actor(self) -> bool:
        return getattr(self.act, "whom", None) is not None

    @property
    def thing(self) -> str | None:
        return getattr(self.act, "thing", None)

    @property
    def is_timed(self) -> bool:
        return isinstance(self.act, Timed) and (self.act.seconds, self.act.until) != (None, None)

    @property
    def has_destination(self) -> bool:
        act = self.act
        return isinstance(act, Move) and bool(self.direction.marks or act.thing or act.whom or act.steps or act.metres)

    @property
    def mark(self) -> complex | None:
        return complex(*self.direction.marks[0]) if self.direction.marks else None


@dataclass(frozen=True)
class Played:
    order: Order
    start: int
    end: int
    moment: int
    acts: int | None = None  # when the action itself begins, after any approach; if None, at the start
    gait: Gait | None = None
    open: bool = False  # It goes on until interrupted; `end` is as far as it has been planned.
    overlay: bool = False  # It plays over whatever the body does.
    free: bool = False  # Given live on its own, it stays when the body is redirected.
    enlisted: bool = False  # The order is the partner's.
    partner: str | None = None
    line: Line | None = None
    looks_at: str | Point | None = None
    layer: tuple[str, int, int] | None = None  # a layered gesture that it starts: verb, start and latest end
    ends: tuple[str, ...] = ()  # the layered gestures that it ends; "*" is all but carrying

    @property
    def action(self) -> int:
        return self.start if self.acts is None else self.acts


def is_paired(order: Order) -> bool:
    return order.verb in PAIRED and (order.verb != "throw" or order.names_actor)
