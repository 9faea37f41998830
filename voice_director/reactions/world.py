"""What every reactor reads, and what it gives back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from ..direction.acts import Direction, Mark
from ..direction.calls import Call
from ..direction.written_clip import WrittenClip

TICK_SECONDS = 0.1  # of the take's time, between two looks at the world
Square = tuple[int, int]  # of the 1 m grid. (0, 0) is centred on the origin.
_WELL_CROSSED = 0.15  # metres past a square's line


def square_of(place: Mark, before: Square | None = None) -> Square:
    x, y = (math.floor(along + 0.5) for along in place)
    if before is None:
        return x, y
    keeps_x, keeps_y = (abs(along - old) <= 0.5 + _WELL_CROSSED for along, old in zip(place, before, strict=True))
    return before[0] if keeps_x else x, before[1] if keeps_y else y


@dataclass(frozen=True)
class Presence:
    """An actor or the visitor, now. Times are the take's, and are infinite for what goes on until it is stopped."""

    place: Mark
    square: Square  # changes only once the line is well crossed
    heading: float = 0  # radians; 0 faces -Y, and left is positive
    busy_until: float = 0  # when all that it has been told is done, lines and gestures included
    speaks_until: float = 0
    moves_until: float = 0  # when its body is done, whatever plays over it
    is_near: bool = False  # to a camera that sees them, which counts as near to everyone


@dataclass(frozen=True)
class Remark:
    """`call` names the reactor's own call that it was, if any. With no text either, it was not understood."""

    text: str
    call: str | None = None
    actor: str | None = None  # who said it as a line; None is the person at the microphone


@dataclass(frozen=True)
class World:
    seconds: float
    actors: Mapping[str, Presence]  # by the name that directions use
    visitor: Presence | None = None
    visitor_actor: str | None = None  # if an actor plays the visitor
    said: Sequence[Remark] = ()  # since the last step
    hearing: bool = False  # whether the person at the microphone is in the middle of saying something
    things: Mapping[str, Mark] = field(default_factory=dict)  # where the set's named pieces are
    audience: Mapping[int, Presence] | None = None  # by number, if the visitor is the camera
    visitor_number: int | None = None  # if one of those is the visitor


@dataclass(frozen=True)
class Cue:
    """A direction for an actor. With no `at` it takes effect now; one that is linked chains on to the cue before."""

    actor: str
    direction: Direction


class Reactor(Protocol):
    """Plain Python with no clock of its own: the same worlds give the same cues."""

    name: str  # for the panel, and beside its directions in the take
    actor: str
    clips: tuple[WrittenClip, ...]  # all that it may play, for the take's header
    lines: tuple[Cue, ...]  # the lines that it may say, so that they can be voiced ahead

    @property
    def calls(self) -> tuple[Call, ...]:
        """What it listens for just now."""

    @property
    def asks(self) -> bool:
        """Whether it waits for an answer, so that speech is for it and not a direction."""

    @property
    def done(self) -> bool: ...

    def step(self, world: World) -> Sequence[Cue]:
        """Called at every tick, and again at the same time, with nothing `said`, for as long as it gives cues."""


@runtime_checkable
class Finishing(Protocol):
    """A reactor whose actor is not stopped short when it ends."""

    def last_cues(self) -> Sequence[Cue]: ...
