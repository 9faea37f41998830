"""What comes of playing an order."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..body.timeline import Timeline
from ..records.orders import Order, Played
from ..records.props import Props


@dataclass(frozen=True)
class Outcome:
    body: Timeline
    played: Sequence[Played] = ()
    props: Props | None = None  # if they have changed
    queue: tuple[Order, ...] | None = None  # what the actor has still to do, if that has changed
    partner: "Outcome | None" = None
