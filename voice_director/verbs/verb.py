"""One thing that an actor can be told to do, as data. motion_library/verbs.toml holds the records."""

from dataclasses import dataclass
from typing import Literal

from .postures import STANDING
from .postures import HandShape as HandShape
from .words import Words

# Each is planned by one file of `planning/kinds`.
Kind = Literal["travel", "posture", "gesture", "reach", "throw", "pair", "door", "passage"]
# What it does to the world: with a prop, to the partner, or at a door.
Effect = Literal["takes", "leaves", "throws", "gives", "shoves", "opens", "closes", "knocks", "enters", "exits"]

# What actors do unasked: to get somewhere, to hurry, with a prop in hand, and while speaking.
WALK, RUN, CARRY, TALK = "walk", "run", "carry", "talk"
CARRY_LEFT, CARRY_BOTH = "carry in the left hand", "carry in both hands"
CARRYING = (CARRY, CARRY_LEFT, CARRY_BOTH)
UPSTAIRS, DOWNSTAIRS = "climbing stairs", "descending stairs"  # the clips of any gait on a flight


@dataclass(frozen=True)
class Contact:
    """When the hand meets something. `event`, `until` and `partner_event` name events of the clips."""

    event: str
    until: str | None = None  # if the hand stays there
    partner_event: str | None = None  # of the partner's clip, if it is not `event`
    at: Literal["grip", "palm", "chest"] = "grip"  # the right hands' grips or palms, or both hands on a chest


@dataclass(frozen=True)
class Verb:
    """A clip that the user teaches, or writes in a take, is a verb with nothing but a name."""

    name: str
    kind: Kind = "gesture"
    words: Words = Words()  # noqa: RUF009 (it is frozen)
    # For the board, marked where it takes an ending for one actor: "hand|s {item} to {partner}".
    caption: str = ""
    face: str | None = None  # the expression while its clip plays
    hands: tuple[HandShape, ...] = ()  # the shapes of the left and the right, meanwhile

    starts_in: tuple[str, ...] = (STANDING,)  # Postures. A gesture that moves only some joints plays in any.
    ends_in: tuple[str, ...] = ()  # For a change of posture. The one that suits what it is done on is chosen.

    clips: tuple[str, ...] = ()  # The plain one, and then others to choose among. None: that of its name.
    seated_clips: tuple[str, ...] = ()  # for doing it from a seat, where that is near enough
    travelling_clip: str | None = None  # for what is done on the move, or to get somewhere
    partner_clip: str | None = None
    contact: Contact | None = None
    effect: Effect | None = None

    # A taught clip of its name plays by this record. New records leave this false: a user may already have a clip, a
    # phrase or an actor of that name, which then hides the record and keeps its meaning.
    teachable: bool = False
    own_pace: bool = False  # It cannot be told how long to take.
    endless: bool = False  # Given live with no time, it lasts as long as any behaviour does.
    hops: bool = False  # Its clips take a manner, as a gait's do.
    absorbing: bool = False  # The head goes with the clip, whoever is speaking.
    interrupts: tuple[str, ...] = ()  # gestures that end when it begins
    mood: str | None = None  # Any other mood ends it.
    empty_handed_stops: str | None = None  # the gesture that its bare words stop, when no prop is held

    @property
    def clip(self) -> str:
        return self.clips[0] if self.clips else self.name

    @property
    def event(self) -> str:
        """Of its contact. With none it is no event of any clip, which then stands for the clip's middle."""
        return self.contact.event if self.contact else ""

    @property
    def partner_event(self) -> str:
        return (self.contact and self.contact.partner_event) or self.event

    @property
    def hands_over(self) -> bool:
        """Whether it can take a prop from one actor to another."""
        return self.effect in ("gives", "throws")
