"""Typed directions. Speech, scripts and buttons all end in these, so they cannot disagree.

An actor is named as its armature is ("Character Two"). Where an act needs a partner, `whom=None` means
the nearest other actor; where it need not have one, HIM says so. A thing is named as its object is
("Door.001"), or else by its kind, in lower-case words ("old chair").
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

HIM, FLOOR = "him", "floor"
BLOCKING = "blocking"  # the source of what was filled in round a screenplay's own directions
WALKED = "follow me"  # the source of a path that the director walked

Mark = tuple[float, ...]  # x, y, and perhaps z
Pace = Literal["slow", "normal", "fast"]
Relation = Literal["beside", "behind", "in front of", "between", "towards", "away from", "through", "round"]
Way = Literal[
    "forward", "back", "left", "right", "upstage", "downstage", "stage left", "stage right", "centre stage",
    "camera", "camera left", "camera right",
    "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest",
]  # fmt: skip
SPEAKS, HAS_SPOKEN = "speaks", "has spoken"  # cues
Size = Literal["extreme close", "close", "medium close", "medium", "medium long", "long", "very long", "extreme long"]


@dataclass(frozen=True, kw_only=True)
class Timed:
    """What can be told how long to go on: "for five seconds", or "until he gets there".

    `until` is an actor, or HIM. With a mark to go to, `seconds` is the time to get there in.
    """

    seconds: float | None = None
    until: str | None = None


@dataclass(frozen=True)
class Move(Timed):
    """Travel in a gait ("walk", "run", "jump", "backwards"): to a mark, thing, actor or storey, or else onward.

    `frame` is the scene's frame by which to arrive. A `relation` is to the thing or actor, and "between" has an
    `other` or an `other_thing` too.
    """

    gait: str
    pace: Pace = "normal"
    straight: bool = False
    manner: str | None = None
    steps: int | None = None
    metres: float | None = None
    frame: int | None = None
    thing: str | None = None
    whom: str | None = None
    storey: Literal["upstairs", "downstairs"] | None = None
    relation: Relation | None = None
    way: Way | None = None
    other: str | None = None
    other_thing: str | None = None

    def has_destination(self, marks: tuple[Mark, ...]) -> bool:
        return any((marks, self.thing, self.whom, self.storey, self.steps, self.metres, self.way))


@dataclass(frozen=True)
class Wait(Timed):
    """Stands. "Wait for character two" is `until`, and `frame` is the scene's frame to wait for.

    A `cue` is what that actor is to have done: SPEAKS, HAS_SPOKEN, or a `deed_of` some act.
    """

    manner: str | None = None
    frame: int | None = None
    cue: str | None = None


@dataclass(frozen=True)
class Mood:
    """A manner for standing and for every gait from now on. None is "act normally"."""

    manner: str | None = None


@dataclass(frozen=True)
class Attend:
    """Turns the body, turns the head, or points: at the direction's mark, a thing, or an actor.

    "Look" with none of them looks ahead again.
    """

    how: Literal["face", "look", "point"]
    thing: str | None = None
    whom: str | None = None
    manner: str | None = None
    way: Way | None = None


@dataclass(frozen=True)
class Amend:
    """A correction: a direction that equals `was` gets another act, or with none is taken out."""

    was: "Direction"
    act: "Act | None"
    later: int = 0  # how many others like it have been given since
    place: int | None = None  # its index in the take, if that is known


@dataclass(frozen=True)
class Which:
    """A shot or a beat: by its number, by who does what, or by so many steps from the one at the playhead."""

    is_a_shot: bool
    shot: str | None = None
    actor: str | None = None
    or_else: tuple[str, ...] = ()  # others whom "he" or "she" may be
    deed: "Act | None" = None
    nth: int = 0  # of those that fit, from 1; -1 is the last
    last_shot: str | None = None  # of a run that begins with `shot`
    step: int = 0
    is_every_shot: bool = False


@dataclass(frozen=True)
class Revise:
    """A note on what has been staged. It changes the take, and is no part of it."""

    how: Literal["go to", "lose", "longer", "shorter", "time", "lock", "unlock", "insert", "swap"]
    which: Which
    seconds: float | None = None
    way: int = 1  # to swap it: with the next, or the one before
    new: tuple["Direction", ...] = ()  # to insert after it


@dataclass(frozen=True)
class Worded:
    """Free wording that was heard, and has yet to be read in the light of the take."""

    text: str


@dataclass(frozen=True)
class Retime:
    """ "Make that four seconds": changes the last direction that can be timed. A `frame` is one to arrive by."""

    seconds: float | None = None
    frame: int | None = None


@dataclass(frozen=True)
class Turn:
    side: Literal["left", "right"]
    degrees: float = 90
    manner: str | None = None


@dataclass(frozen=True)
class Curve(Timed):
    side: Literal["left", "right"]
    bend: Literal["shallow", "normal", "sharp"] = "normal"
    manner: str | None = None


@dataclass(frozen=True)
class Wander(Timed):
    """Around the direction's mark, or else around where the actor is."""

    manner: str | None = None


@dataclass(frozen=True)
class Follow(Timed):
    whom: str | None = None
    manner: str | None = None


@dataclass(frozen=True)
class Stop:
    """Ends everything, or only "follow", or only the layered gesture with that verb ("wave")."""

    verb: str | None = None


@dataclass(frozen=True)
class Perform(Timed):
    """A verb of the motion catalogue, which says how it plays.

    "wave", "applaud", "jump" (once), "pick up", "put down", "throw", "sit down", "stand up", and with a partner
    "pass", "push", "shake hands" and "talk". `prop` is true where the words leave no doubt that one is meant.
    `thing` is what to pick up, to sit on or to put the prop on. "Put down" and "throw" may have a mark to aim for, and
    "throw" a `whom` to catch it. `item` is the prop to put down, throw or pass, if it is named. Sitting is `at`
    a table, or next to `whom`.
    """

    verb: str
    whom: str | None = None
    prop: bool = False
    thing: str | None = None
    item: str | None = None
    at: bool = False
    hand: Literal["left", "right", "both"] | None = None  # to pick it up with
    manner: str | None = None


@dataclass(frozen=True)
class Say:
    """`recording` is an audio file: a path relative to the script, or an absolute one.

    One that is said `at_once` does not wait for others to finish.
    """

    text: str
    recording: str | None = None
    manner: str | None = None
    at_once: bool = False


@dataclass(frozen=True)
class Note:
    """Words for the board, such as prose that could not be staged."""

    text: str


@dataclass(frozen=True)
class Select:
    """`actor=None` selects both, or everyone. `others` are selected along with `actor`."""

    actor: str | None
    everyone: bool = False
    others: tuple[str, ...] = ()

    @classmethod
    def of(cls, *actors: str) -> "Select":
        first, *others = dict.fromkeys(actors)
        return cls(first, others=tuple(others))

    @property
    def named(self) -> tuple[str, ...]:
        return (self.actor, *self.others) if self.actor else ()


@dataclass(frozen=True)
class PlaceActor:
    actor: str
    turned: float | None = None  # degrees to their left from facing -Y


@dataclass(frozen=True)
class PlaceProp:
    prop: str


@dataclass(frozen=True)
class DrawBox:
    """The direction's two marks are opposite corners."""


@dataclass(frozen=True, kw_only=True)
class Aimed:
    """A camera direction that may name its subject. `on=None` frames whoever is selected."""

    on: str | None = None


@dataclass(frozen=True)
class View(Aimed):
    angle: Literal["front", "side", "top"]


@dataclass(frozen=True)
class ShotSize(Aimed):
    size: Size


@dataclass(frozen=True)
class MovingShot(Aimed):
    kind: Literal["shoulder", "panning", "tracking"]
    pace: Pace = "normal"


@dataclass(frozen=True)
class SharedShot(Aimed):
    """The subject with the nearest other actor, with everyone, or over the other's shoulder; or their own view."""

    kind: Literal["two", "group", "over", "view"]
    other: str | None = None  # if it is not the nearest


@dataclass(frozen=True)
class CameraHeight(Aimed):
    height: Literal["low", "eye", "high"]


@dataclass(frozen=True)
class PlaceCamera(Aimed):
    """On the direction's first mark. It looks at the second, or else follows its subject."""

    looking: bool = False


@dataclass(frozen=True)
class Zoom:
    way: Literal["in", "out"]
    size: Size | None = None
    pace: Pace = "normal"


@dataclass(frozen=True)
class CameraMove:
    kind: Literal["pan", "tilt", "pedestal", "dolly", "truck", "arc", "crane"]
    way: Literal["left", "right", "up", "down", "in", "out"]
    pace: Pace = "normal"


@dataclass(frozen=True)
class Lens:
    millimetres: float


@dataclass(frozen=True)
class Insert:
    """A close view of a thing."""

    thing: str


@dataclass(frozen=True)
class Handheld:
    """The running shot is held in the hand, or else put back on its tripod."""

    shaking: bool = True


@dataclass(frozen=True)
class Reverse:
    """The answering shot: over the other shoulder, or from the opposite side."""


@dataclass(frozen=True)
class Recut:
    """The shot ends so many seconds later, or sooner. With none, it is dropped."""

    seconds: float | None = None
    is_sooner: bool = False


@dataclass(frozen=True)
class Cover:
    """Cuts the whole take by itself, up to the next camera direction."""


@dataclass(frozen=True)
class Control:
    command: Literal[
        "action",
        "cut",
        "undo",
        "box finished",
        "block it out",
        "go live",
        "start recording",
        "end recording",
        "replay",
        "back to one",
        "open the scene",
        "reset",
        "save file",
        "open file",
        "render board",
        "render animatic",
        "cancel render",
        "replant",
        "bake",
        "stop listening",
        "start listening",
        "yes",
    ]


# These are said to the listener, and are no part of any take.
TO_THE_LISTENER = (Control("stop listening"), Control("start listening"), Control("yes"))


@dataclass(frozen=True)
class TakeNumber:
    """Goes to that take, starting it if there is none."""

    number: int


@dataclass(frozen=True)
class Cast:
    """Has an armature play a role for the whole take, wherever it is said."""

    actor: str
    role: str


@dataclass(frozen=True)
class Called:
    """A `calls.Call` was said. It is for whoever added the phrase, and is no part of any take."""

    name: str
    whom: str | None = None
    thing: str | None = None


ActorAct = Move | Turn | Curve | Wander | Follow | Stop | Perform | Say | Wait | Mood | Attend
SetAct = PlaceActor | PlaceProp | DrawBox
CameraAct = (
    (
        View
        | ShotSize
        | MovingShot
        | SharedShot
        | CameraHeight
        | PlaceCamera
        | Zoom
        | CameraMove
        | Lens
        | Reverse
        | Cover
    )
    | Insert
    | Handheld
    | Recut
)
_Correction = Retime | Amend | Revise
Act = ActorAct | SetAct | CameraAct | Select | Control | Cast | TakeNumber | _Correction | Worded | Called | Note
Link = Literal["", "then", "and"]


class Hung(NamedTuple):
    """A camera direction that is a note on one shot. It hangs on the beat above it, so many seconds in."""

    number: int  # Notes are obeyed in the order in which they were given.
    is_a_cut: bool  # at that moment; or else it is about all of the shot that runs then
    seconds: float


@dataclass(frozen=True)
class Direction:
    """`at` is seconds from the take's start if live, None if blocked. A chained direction has its chain's `at`."""

    act: Act
    marks: tuple[Mark, ...] = ()
    at: float | None = None
    link: Link = ""
    line: int | None = field(default=None, compare=False)
    source: str = field(default="", compare=False)  # what gave it, if not the director
    written_on: int | None = field(default=None, compare=False)  # the line of the screenplay that it comes from
    stored: bool = field(default=False, compare=False)  # read from a saved take, so it has been played before
    hung: Hung | None = None

    @property
    def has_handle(self) -> bool:
        """Whether its mark is there to be dragged. A behaviour's are not: a patrol alone would leave hundreds."""
        return len(self.marks) == 1 and self.source in ("", WALKED)

    @property
    def is_a_note(self) -> bool:
        return self.hung is not None or isinstance(self.act, Recut)


def deed_of(act: Act) -> str | None:
    """What it is called as somebody else's cue."""
    match act:
        case Perform(name) | Move(name) | Attend(name):
            return name
        case Turn():
            return "face"
    return SPEAKS if isinstance(act, Say) else None
