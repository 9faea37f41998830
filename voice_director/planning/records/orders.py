"""A direction on its way through one actor: first an order, then a record of how it was played."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ...direction.acts import HIM, ActorAct, Direction, Move, Timed
from ...motion.clip import Clip
from ...plan.plan import Line
from ...verbs.verb import Effect, Verb
from ...world.place import Place
from ...world.scenery import Point, Thing
from ..body.gait import Cruise, Gait

EVERY_GESTURE = "*"  # Among what an order ends: all but carrying.


class Layer(NamedTuple):
    """A gesture that plays over the body."""

    verb: str
    start: int
    latest_end: int
    clip: Clip | None = None  # if it is not the verb's own


@dataclass(frozen=True)
class Order:
    """The fields after `along` are filled in as it is played, so that it can be taken up again part-way."""

    act: ActorAct
    direction: Direction
    serial: int  # its place in the take
    issued: int  # frame
    live: bool
    verb: Verb | None = None  # the record, if the act is a `Perform`
    along: tuple["Order", ...] = ()  # speech and gestures joined to it by "and"
    camera: tuple[Place, float] | None = None  # as it was given: the eye, and the heading back toward it
    over: bool = False  # A gesture of the whole body is played from the waist up.
    mimed: bool = False  # What it names is not in the set.
    there: bool = False  # The actor has gone up to what it names.
    since: int | None = None
    until: int | None = None
    cruise: Cruise | None = None
    centre: Place | None = None  # of a wander; the end of so many steps; where a prop is to go
    seat: Thing | None = None
    stops: tuple[tuple[int, Place], ...] = ()  # where a wanderer is going, and the frame of getting there

    def with_centre(self, centre: Place) -> "Order":
        return replace(self, centre=centre)

    @property
    def effect(self) -> Effect | None:
        return self.verb.effect if self.verb else None

    @property
    def manner(self) -> str | None:
        return getattr(self.act, "manner", None) or (self.verb.manner if self.verb else None)

    @property
    def is_paired(self) -> bool:
        return bool(self.verb and (self.verb.kind == "pair" or (self.verb.partner_clip and self.names_actor)))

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
        return isinstance(self.act, Move) and self.act.has_destination(self.direction.marks)

    @property
    def mark(self) -> complex | None:
        return complex(*self.direction.marks[0][:2]) if self.direction.marks else None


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
    layer: Layer | None = None  # that it starts
    ends: tuple[str, ...] = ()  # the layered gestures that it ends

    @property
    def action(self) -> int:
        return self.start if self.acts is None else self.acts
