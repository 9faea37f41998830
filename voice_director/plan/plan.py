"""A take, planned: all that the stage needs, with no Blender in it. Frames count from 0, at the scene's rate."""

from dataclasses import dataclass, field

from ..direction.acts import Direction
from ..direction.take import Part
from ..motion.clip import Clip
from ..motion.skeleton import Body
from ..verbs.postures import STANDING
from ..verbs.records import verb_named
from ..verbs.verb import Verb
from ..world.scenery import Obstacle, Point, Prop, Thing
from ..world.underfoot import BARE_FLOOR, Underfoot
from .shot_setup import Setup
from .track import Track

_MASTER = Setup(0)
_AT_ZERO = Track.starting([0])


@dataclass(frozen=True)
class Strip:
    """A clip playing from `start` to `end`. It fades in over `blend` frames."""

    clip: Clip
    start: int
    end: int
    blend: int
    offset: float = 0  # seconds into the clip at `start`
    rate: float = 1
    blend_out: int | None = None  # of a layer, if it is not `blend`
    posture: str = STANDING  # that a whole-body strip leaves the body in
    label: str = ""  # if it is not named after its clip


@dataclass(frozen=True)
class Performance:
    body: Body
    root: Track  # x, y, heading (radians, unwrapped; 0 faces -Y and left is positive)
    head: Track  # x, y, z of the head joint; samples only, as it is never keyed
    strips: tuple[Strip, ...]  # whole-body, in order; each lasts until the next has faded in
    layers: tuple[Strip, ...]  # gestures above them, and then written clips
    feet: tuple[Track, ...]  # left and right: the ball's x, y, z, and the foot's pitch, roll and yaw
    sink: Track  # how far the body is lowered so that the legs reach the feet
    hands: tuple[Track, Track]  # left and right: the wrist's target x, y, z, and how much it pulls
    gaze: Track | None = None  # x, y, z of what the head turns to, and how much
    lean: Track | None = None  # radians that the body rolls to its left about the hips, and that it leans forward
    steering: Track | None = None  # radians added to the heading, to face along a path that was reshaped by hand
    elevation: Track = _AT_ZERO  # the root's z: the height of the ground that the actor stands on
    ground: Underfoot = BARE_FLOOR  # for planting the feet again
    away: tuple[tuple[int, int, int], ...] = ()  # for each exit, the frames that cameras let go, turn back and catch up
    seed: int = 0  # for whatever is left to chance, such as blinks
    part: Part | None = None  # in a screenplay

    @property
    def is_seen(self) -> bool:
        return not (self.part and self.part.is_unseen)

    def verb(self, name: str) -> Verb:
        """The record by which that verb was played."""
        hidden = any(each.clip.verb == name and each.clip.hides_record for each in (*self.strips, *self.layers))
        return Verb(name) if hidden else verb_named(name)


@dataclass(frozen=True)
class PropMotion:
    prop: Prop
    place: Track  # x, y, z while nobody holds it
    # By actor, from 0 to 1: how firmly they have it, and how far it goes to their right hand, their left hand,
    # their head and their back, in turn.
    holds: dict[str, Track]


@dataclass(frozen=True)
class PieceMotion:
    """Of a door or a chair."""

    names: tuple[str, ...]  # of the piece, and of whatever goes with it
    pivot: complex
    pose: Track  # x and y from where it was built, and its turn about the pivot


@dataclass(frozen=True)
class Line:
    actor: str
    text: str
    start: int
    end: int
    recording: str | None = None  # an absolute path
    manner: str | None = None
    listener: str | None = field(default=None, compare=False)  # if the speaker has just turned to one


@dataclass(frozen=True)
class Remark:
    """For the board."""

    frame: int
    text: str


@dataclass(frozen=True)
class Look:
    """An actor was told to look at another, by name, or at a point."""

    actor: str
    at: str | Point
    start: int
    end: int


@dataclass(frozen=True)
class Beat:
    """One direction as one actor played it. `moment` is its most telling frame."""

    actor: str
    direction: Direction
    start: int
    end: int
    moment: int
    serial: int = field(default=0, compare=False)  # its direction's place in the take, from 1


@dataclass(frozen=True)
class Shot:
    """Runs from `start` until the next shot's."""

    name: str
    start: int
    location: Track  # x, y, z
    rotation: Track  # Blender's XYZ Euler angles, unwrapped
    lens: Track  # millimetres, on a sensor 36 mm across the frame's longer side
    setup: Setup = _MASTER
    is_locked: bool = False

    @property
    def number(self) -> str:
        return self.name.removeprefix("Shot ")

    @property
    def description(self) -> str:
        return self.setup.description


@dataclass(frozen=True)
class Plan:
    fps: float
    last_frame: int
    actors: dict[str, Performance]
    obstacles: tuple[Obstacle, ...]  # that the take has placed
    props: tuple[PropMotion, ...]
    lines: tuple[Line, ...]
    beats: tuple[Beat, ...]  # by start
    shots: tuple[Shot, ...]
    pieces: tuple[PieceMotion, ...] = ()
    things: tuple[Thing, ...] = ()  # the set, as it was built
    remarks: tuple[Remark, ...] = ()
    opens: int = 0  # the first frame that is shown

    def number_of(self, actor: str) -> int:
        """From 1. It gives them their colour."""
        own = self.actors.get(actor)
        return 1 if own is None else own.part.number if own.part else [*self.actors].index(actor) + 1
