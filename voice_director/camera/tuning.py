"""The figures by which shots are framed, moved and cut."""

from dataclasses import dataclass, field
from math import radians

from ..base.units import Metres, MetresPerSecond, Radians, RadiansPerSecond, Seconds, Share
from ..direction.acts import Pace


@dataclass(frozen=True)
class Framing:
    # For each of SIZES: how many frame heights a standing figure spans, and the frame's least height in skulls.
    fills: tuple[Share, ...] = (7.5, 3.5, 2.3, 1.65, 1.05, 0.6, 0.38, 0.24)
    skulls: tuple[Share, ...] = (1.2, 2.0, 2.3, 2.6, 2.8, 0, 0, 0)
    lowest: Metres = 0.25  # from the lens to the floor
    nearest: Metres = 0.5  # from the lens to its aim
    overhead: Share = 3  # From above the floor is what matters, so the picture takes in this much more.
    headroom: Share = 0.11  # of the frame's height
    composed: Share = 0.82  # of the frame, in which a composition keeps its subjects
    company: tuple[Metres, Metres] = (4.2, 5.0)  # within which another actor belongs in a long shot, and beyond not
    line_reach: Metres = 5.0  # within which two actors have a line between them
    three_quarters: Radians = radians(25)  # from straight at the face: the best side
    alongside: Radians = radians(55)  # and that of a tracking shot
    behind: Radians = radians(200)  # of a shoulder cam: off to the right, or the subject would hide whoever they face
    elbow_room: Metres = 0.35  # between the lens and anything solid
    head_room: Metres = 0.15  # and between it and what is overhead
    tripods: dict[str, Metres] = field(default_factory=lambda: {"low": 0.4, "high": 3.2})
    key_error: Share = 0.008  # of the picture's height, by which keys may move it from what was planned


@dataclass(frozen=True)
class Following:
    at_rest: MetresPerSecond = 0.04
    anticipation: Seconds = 1.25  # before the framing would fail, at which a move begins
    catch_up: Seconds = 1.75  # in which a move reaches the ideal framing
    looseness: dict[Pace, Share] = field(default_factory=lambda: {"slow": 1.5, "normal": 1.0, "fast": 0.6})


@dataclass(frozen=True)
class Moves:
    seconds: dict[Pace, Seconds] = field(default_factory=lambda: {"fast": 1.0, "normal": 2.0, "slow": 4.0})
    orbits: dict[Pace, RadiansPerSecond] = field(
        default_factory=lambda: {"slow": radians(6), "normal": radians(12), "fast": radians(24)}
    )
    pan: Share = 0.6  # of the view's width
    tilt: Share = 0.3  # of its height
    pedestal: Share = 0.18  # of the distance to the subject
    truck: Share = 0.3  # of the same
    dolly: Share = 1.4  # times nearer
    arc: Radians = radians(45)
    crane: Radians = radians(22)
    tight_descent: Share = 0.6  # of a move down, in a tight shot
    safe: Share = 0.92  # of the frame, in which a move keeps a head
    handheld: float = 0.035  # of half the frame's height
    handheld_waves: tuple[tuple[float, ...], ...] = (
        (1.3, 3.1, 7.9),
        (1.1, 3.7, 6.7),
        (1.7, 4.3, 9.1),
    )  # radians a second


@dataclass(frozen=True)
class Inserts:
    fill: float = 0.5  # of the frame's height
    least: Metres = 0.16
    distances: tuple[Metres, Metres] = (0.75, 2.6)
    rises: tuple[float, float] = (0.7, 0.15)  # radians above something small and low, and above anything else


@dataclass(frozen=True)
class Dodging:
    step: Seconds = 1 / 3
    notice: int = 18  # steps from any trouble, beyond which the camera is where it was meant to be
    # Prices for each step.
    inside: float = 150
    walled_off: float = 70
    upstaged: float = 14
    cropped: float = 6
    over_the_line: float = 2
    from_behind: float = 0.6


@dataclass(frozen=True)
class Cutting:
    opening: Seconds = 2.0
    shortest: Seconds = 1.4
    lead: Seconds = 0.25  # A cut comes just before the first word.
    speaking: Metres = 3.5  # within which two are in conversation
    company: Metres = 5.0  # within which those on the move share a shot
    facing: Radians = radians(60)
    travel: MetresPerSecond = 0.4
    look_back: Seconds = 20  # at a time
    long_line: Seconds = 7.5  # In one that is longer, the listener is shown
    reaction: Seconds = 1.9  # for this long.
    tighter_after: int = 4  # lines of one exchange
    wider_after: int = 11


@dataclass(frozen=True)
class Rooms:
    highest: Metres = 8.0  # above the ground, that a surface may stop a camera
    room_reach: Metres = 8.0  # within which walls make a room
    walled_share: Share = 0.7  # of the ways out from somebody's head that end in a wall, if they are in a room
    doorway: Metres = 1.4  # the widest
    tripod_step: Metres = 0.4  # between the places that are tried
    tripod_reach: Metres = 7.0  # from the subject
    shortlist: int = 150  # of those places, whose pictures are judged
    nearest: Metres = 1.3  # from a tripod to an actor
    too_near: Metres = 0.9  # at which it cuts away
    lenses: tuple[float, float] = (18.0, 24.0)  # millimetres: the widest on a tripod, and a moving long shot's
    foresight: Seconds = 20.0  # for which a tripod is chosen
    lost: Seconds = 0.4  # out of sight, that calls for a cut
    next_door: Seconds = 1.5  # and seen only through a doorway
    lead: Seconds = 0.25  # by which the cut comes before that
    shortest: Seconds = 1.0  # in a shot that ends so


FRAMING, FOLLOWING, MOVES, DODGING, CUTTING, ROOMS = Framing(), Following(), Moves(), Dodging(), Cutting(), Rooms()
INSERTS = Inserts()
