"""What the Behaviours panel and the overlay show. Plain data, as in `status`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..state.session import Part, part


class Offered(NamedTuple):
    name: str
    phrase: str


class Going(NamedTuple):
    actor: str
    name: str
    state: str


@dataclass
class Shown(Part):
    offered: tuple[Offered, ...] = ()
    faults: tuple[str, ...] = ()  # in the user's behaviour files
    going: tuple[Going, ...] = ()
    answers: tuple[str, ...] = ()  # to the question that is being asked
    visitor: str = ""  # who has been chosen, if anybody
    square: tuple[int, int] | None = None  # the visitor's, while anything reacts
    audience: tuple[tuple[float, ...], ...] = ()  # where everyone is whom the camera sees, or else the visitor
    heading: float = 0  # of the camera on the stage
    leave_show: Callable[[], None] | None = None  # while one is on


shown = part(Shown)
