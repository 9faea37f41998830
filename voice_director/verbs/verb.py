"""One thing that an actor can be told to do, as data. motion_library/verbs.toml holds the records."""

from dataclasses import dataclass
from typing import Literal

from .postures import STANDING
from .postures import HandShape as HandShape
from .words import Words

# Each is planned by one file of `planning/kinds`.
Kind = Literal["travel", "posture", "gesture", "reach", "throw", "pair", "door", "passage", "going", "wearing"]
# What it does to the world: with a prop, to the partner, or at a door; or where a verb of going leads.
Effect = Literal[
    "takes", "leaves", "throws", "gives", "wears", "doffs", "drops",
    "shoves", "pulls", "leads", "raises", "swaps",
    "opens", "closes", "knocks", "enters", "exits",
    "approaches", "joins", "stands", "returns", "retreats", "backs", "paces", "crosses", "passes", "blocks", "strolls",
    "turns away", "climbs", "carries",
]  # fmt: skip
BodySpot = Literal["none", "shoulder", "arm", "cheek", "back", "waist"]

# What actors do unasked: to get somewhere, to hurry, with a prop in hand, and while speaking.
WALK, RUN, CARRY, TALK = "walk", "run", "carry", "talk"
BACKWARDS, SPEAKING = "backwards", ("speaking", "speaking with both hands", "speaking earnestly")
CARRY_LEFT, CARRY_BOTH = "carry in the left hand", "carry in both hands"
CARRYING = (CARRY, CARRY_LEFT, CARRY_BOTH)
UPSTAIRS, DOWNSTAIRS = "climbing stairs", "descending stairs"  # the clips of any gait on a flight


@dataclass(frozen=True)
class Contact:
    """When the hand meets something. `event`, `until` and `partner_event` name events of the clips."""

    event: str
    until: str | None = None  # if the hand stays there
    partner_event: str | None = None  # of the partner's clip, if it is not `event`
    # What meets: the right hands' grips or palms, both hands and a chest, lips, trunks, or a hand and its spot.
    at: Literal["grip", "palm", "chest", "lips", "trunk", "spot"] = "grip"
    hands: tuple[BodySpot, ...] = ()  # where on the partner the left and the right go


@dataclass(frozen=True)
class Verb:
    """A clip that the user teaches, or writes in a take, is a verb with nothing but a name."""

    name: str
    kind: Kind = "gesture"
    words: Words = Words()  # noqa: RUF009 (it is frozen)
    # For the board, marked where it takes an ending for one actor: "hand|s {item} to {partner}".
    caption: str = ""
    concept: str = ""  # what `check --json` calls it, if not its name
    face: str | None = None  # the expression while its clip plays
    partner_face: str | None = None  # if it is not the same
    hands: tuple[HandShape, ...] = ()  # the shapes of the left and the right, meanwhile

    starts_in: tuple[str, ...] = (STANDING,)  # Postures. A gesture that moves only some joints plays in any.
    ends_in: tuple[str, ...] = ()  # For a change of posture. The one that suits what it is done on is chosen.

    clips: tuple[str, ...] = ()  # The plain one, and then others to choose among. None: that of its name.
    seated_clips: tuple[str, ...] = ()  # for doing it from a seat, where that is near enough
    travelling_clip: str | None = None  # for what is done on the move, or to get somewhere
    aimed_clip: str | None = None  # for doing it to somebody
    partner_clip: str | None = None
    contact: Contact | None = None
    effect: Effect | None = None

    manner: str | None = None  # if it is told none
    anywhere: bool = False  # Somebody who sits, kneels or lies does it from the waist up, though it has whole clips.
    props: tuple[str, ...] = ()  # It uses whatever is in hand, or one of these that is near, or is mimed.
    turns_prop: Literal["thumb", "palm"] | None = None  # The prop's top goes the thumb's way, or its face the palm's.
    nearby: bool = False  # The actor first goes up to a piece of the set that it is done to.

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
