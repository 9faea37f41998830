"""The figures by which actors are planned to move. Lengths that belong to a body are for a leg of 0.84 m."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import radians

from ..base.units import (
    Metres,
    MetresPerSecond,
    MetresPerSecondSquared,
    Radians,
    RadiansPerSecond,
    Seconds,
    Share,
)

GRAVITY: MetresPerSecondSquared = 9.81


@dataclass(frozen=True)
class Timing:
    unended: Seconds = 3  # how long a continuing action lasts when nothing ends it
    overrun: Seconds = 2  # planned past the end of one, so that nothing before the end anticipates a stop
    foresight: Seconds = 0.75  # how far ahead of the body its feet are aimed
    tail: Seconds = 1  # of a take, after its last action
    blend: Seconds = 0.25  # from one whole-body strip to the next
    layer_blend: Seconds = 0.4
    shortest_hold: Seconds = 0.2  # An arm that fell the moment it had risen would jerk.
    look: Seconds = 1.5  # as a beat of its own; the look itself lasts until the actor does something else
    mood: Seconds = 2  # A mood with nothing after it is held this long, so that it is seen.
    mood_change: Seconds = 0.6
    resumed: Seconds = 1.5  # of a gait, after a jump that is blocked in the middle of it
    breath: Seconds = 0.2  # between one line and the next
    letter: Seconds = 1 / 15  # of a line that has no sound
    shortest_line: Seconds = 1
    gesture_rates: tuple[Share, Share] = (0.5, 2)  # of its own pace, when it is told how long to take
    breathing: tuple[Share, ...] = (
        1,
        0.9,
        1.11,
        0.95,
        1.05,
    )  # the rates at which actors play the loops that they rest in
    shot: Seconds = 2  # A camera direction is given at least this long to show, even if everyone has stopped.
    meeting: Seconds = 4  # over which a shot's other actor is chosen


@dataclass(frozen=True)
class Spacing:
    """Between two actors' roots, unless it says otherwise."""

    personal: Metres = 0.68
    meeting: Metres = 0.55  # between two who are meeting
    collision: Metres = 0.52
    unplaced: Metres = 1.5  # between those who appear unplaced
    beside_actor: Metres = 1.1
    beside_thing: Metres = 0.5  # from its side
    from_a_wall: Metres = 0.27  # on a mark, which is where the director wants them
    following: Metres = 1.3
    storey: Metres = 1.2  # Two who are further apart in height cannot be in each other's way.
    reaction: Seconds = 1.2  # Nobody can be counted on to get out of the way sooner.
    patience: Seconds = 3  # for which a mark is waited for
    swept_from_set: Metres = 0.12  # from all that a gesture passes over
    swept_from_actor: Metres = 0.28


@dataclass(frozen=True)
class Pacing:
    slow: tuple[Share, Share] = (0.85, 0.8)  # of the clip's rate and stride, where the pace has no clip of its own
    fast: tuple[Share, Share] = (1.15, 1.1)
    rates: tuple[Share, Share] = (0.7, 1.3)  # how far a gait can be warped and still look like itself
    strides: tuple[Share, Share] = (0.55, 1.25)
    found_rates: tuple[Share, Share] = (0.8, 1.2)  # of the motion graph's clips
    least_clip_turn: Radians = radians(42)
    moving: MetresPerSecond = 0.3  # Any slower is as good as standing.
    arrived: Metres = 0.03
    side_steps: Metres = 0.45  # A way this short is taken without turning to face it.
    gait_change: Seconds = 0.4
    phase_leeway: Share = 0.15  # of a cycle, either side of the same phase: any further and the other foot is down
    halt: Seconds = 0.4  # and so much more for each metre a second:
    halt_by_speed: Seconds = 0.14


@dataclass(frozen=True)
class Cornering:
    turn_rate: RadiansPerSecond = 2.3
    least_turn: Seconds = 0.45
    sideways: MetresPerSecondSquared = 1.2
    sideways_by_speed: MetresPerSecondSquared = 0.9  # more for each metre a second: a runner corners harder
    roundings: tuple[Seconds, ...] = (0.22, 0.12, 0.06)  # the first that keeps clear of the set is taken
    lean: Share = 0.6  # of the angle at which a rigid body would balance
    steepest_lean: Radians = radians(11)
    wide_step: Share = 0.6  # how far the feet go outward, against staying in line with the trunk
    turning_stance: Metres = 0.05  # that each foot steps wider in a quick turn
    sharp: Metres = 1.5  # the radius of each kind of curve, at a walk
    normal: Metres = 3.0
    shallow: Metres = 6.0


@dataclass(frozen=True)
class Roaming:
    wander_radius: Metres = 2.0
    line_spacing: Metres = 0.2  # between the points of an ideal line
    swerve: Seconds = 1.3  # before and after something that stands on that line
    detour: Metres = 4  # the most that getting round a piece of the set adds to it
    trail_memory: Seconds = 4  # how old a trail a follower who is part-way along it looks at
    leader_pause: Seconds = 0.8  # A leader who stands this long is waited for.


@dataclass(frozen=True)
class Leaping:
    gather: Seconds = 0.3  # from the gait to taking off
    before_landing: Seconds = 0.15  # from the jump back to the gait
    after_landing: Seconds = 0.2
    slowest: MetresPerSecond = 0.7


@dataclass(frozen=True)
class Footfalls:
    remembered: Seconds = 0.6  # of the past, which new steps have to join
    settling: Seconds = 1.2  # planted after the body has come to rest
    shuffle: Seconds = 0.34
    shuffle_beyond: Metres = 0.08
    left_behind: Metres = 0.24  # from where the clip has the foot
    stretched: Metres = 0.42  # from the root
    instep: Metres = 0.1  # behind the ball
    passing_room: Metres = 0.11  # from one foot to the other as it swings by
    least_lift: Metres = 0.035
    briefest_step: Seconds = 0.2
    briefest_swing: Seconds = 0.11
    briefest_stance: Seconds = 0.07
    most_twist: Radians = 0.65  # Past this a planted foot pivots on its ball.
    longest_stride: Share = 1.25  # of the clip's own
    heeded_weight: Share = 0.4  # A step is taken, whole, if its strip weighs this much at some time during it.


@dataclass(frozen=True)
class Steps:
    """Stairs, kerbs and slopes."""

    edge: Metres = 0.04  # A smaller change of height is stood across.
    toe: Metres = 0.075  # ahead of the ball
    heel: Metres = 0.2  # behind it
    shift: Metres = 0.2  # of a print to get it onto a tread, and of one against the next, that each cost 1
    shift_aside: Metres = 0.06
    one_at_a_time: Metres = 0.27  # Feet that are further apart in height have skipped a step.
    lag_up: Share = 0.25  # of a swing, by which going forward comes after going up
    lag_down: Share = 0.22  # and going down after going forward
    toes_up: Radians = radians(32)  # the most that a foot tilts with the ground
    toes_down: Radians = radians(45)
    favour_lower: Share = 0.22  # of the height between the feet, by which the body is below half-way
    rise: Seconds = 0.13  # over which the body follows them
    longest_tread: Metres = 0.5  # of a flight. Longer ones are walked in the usual gait.
    round_a_flight: tuple[Metres, Metres] = (0.4, 0.2)  # before and after it, in its gait
    rates: tuple[Share, Share] = (0.8, 1.5)  # of that gait, from a stroll to a run
    at_a_kerb: Share = 0.7  # of the usual stride
    uphill: float = 2.5  # A stride shortens by this times the square of the grade,
    downhill: float = 2.0
    lean_uphill: Share = 0.45  # and the body leans by this share of its angle.
    lean_downhill: Share = 0.1


@dataclass(frozen=True)
class Knees:
    snap: Seconds = 0.055  # A knee that straightens and bends again in about this time has snapped.
    slight_dip: Radians = radians(7)
    highest_heel: Radians = 1.15
    deepest_sink: Metres = 0.2


@dataclass(frozen=True)
class Seating:
    clip_height: Metres = 0.45  # of the chair that the clips were made on
    clip_edge: Metres = 0.2  # how far behind the root its front edge was
    step_in: Metres = 0.25  # between walking up to a seat and standing against it
    at_hand: Metres = 0.9  # A seat this near is the one meant.
    clip_hips: Metres = 0.42  # and the hips
    beside: Metres = 2.0  # from somebody, to a seat that is next to them
    elbow_room: Metres = 0.55  # between two who sit
    to_lie_on: Metres = 1.45  # the least length
    lying: Metres = 1.9  # and that at which the legs are stretched out
    lying_in: Metres = 0.35  # from the edge to the middle of the body
    hips_to_crown: Metres = 0.85
    dangling: Share = 0.2  # of the leg, by which a seat is higher than that if the feet leave the floor
    heaviest: Metres = 0.8  # the longest side of a chair that is pulled out
    gaps: tuple[Metres, ...] = (0.55, 0.47, 0.4)  # from its seat to the table, to stand in
    beside_chair: Metres = 0.3  # from its side to the middle of the body
    from_table: Metres = 0.42  # from its edge to the hips, once drawn in
    pulling: Seconds = 1.2
    drawing_in: Seconds = 1.3
    reach: Metres = 0.24  # from where a seated clip has the hand, to which IK sends it
    end_room: Metres = 0.3  # of a bench, from the middle of the body
    places_apart: Metres = 0.15


@dataclass(frozen=True)
class Leaning:
    tops: tuple[Metres, Metres] = (0.6, 1.25)  # the heights of those that hands go on
    wall: Metres = 1.3  # the least height of one
    from_wall: Metres = 0.35  # to the root
    from_table: Metres = 0.27
    shoulders: Metres = 0.6  # of straight wall
    far: Metres = 8.0  # beyond which nothing is looked for


@dataclass(frozen=True)
class Doors:
    before: Metres = 0.45  # from a shut door to the middle of the body
    beside_the_arc: Metres = 0.28  # from its edge as that swings by
    grip: Metres = 0.11  # from the leaf at its handle to the wrist
    fingertips: Metres = 0.05  # past the arm's length, for which a hand still seems to be on it
    knuckles: Metres = 0.13
    latch: Seconds = 0.15  # with a hand on the handle, before it moves
    pushing: Seconds = 1.1
    pulling: Seconds = 1.3
    drawing: Seconds = 1.7  # it shut, while backing out
    rap: Seconds = 0.25
    enough: Radians = radians(80)  # room to be pushed open
    after_another: Seconds = 0.8  # has opened it, before coming near
    beyond: Metres = 2.0  # it, where an entrance or an exit ends
    doorway: Metres = 4  # by which a door may be further off than an open doorway, and still be the one meant
    furthest: Metres = 20  # that either may be
    wings: Metres = 7  # to the side, where there is neither


@dataclass(frozen=True)
class Reaching:
    near: Metres = 1.5  # A prop further off than this is not the one meant.
    on_a_prop: Metres = 0.35  # A mark this near one is for getting to it.
    highest_surface: Metres = 1.5  # that things are put on
    highest: Share = 1.05  # of the actor's height, that the hand gets to
    stoop: Metres = 0.25  # A grip lower than this needs room for the head.
    from_table: Metres = 0.29  # from its edge to the middle of the body
    from_edge: Metres = 0.17  # of a top, to what is put on it
    ik_reach: Metres = 0.1  # A hand this near is sent the rest of the way, without a step.
    lead: Seconds = 0.4  # over which IK takes a hand from the clip, and gives it back
    grip: Seconds = 0.12
    palms: Metres = 0.1  # by which the grips are nearer than the sides of what two hands hold
    ball_radius: Metres = 0.08
    wrists_out: Metres = 0.25  # from the middle of a person who stands at ease


@dataclass(frozen=True)
class Throwing:
    usual: Metres = 5.0  # when it is not said where
    underarm: Metres = 3.5  # A throw shorter than this is a toss.
    to_catcher: tuple[Metres, Metres] = (2.0, 9.0)
    hand_height: Metres = 1.3
    lobs: tuple[Share, ...] = (1, 1.3, 1.6)  # of the usual flight, to clear what is in the way
    # How long each takes, and its share of the way on after landing. The last is a roll.
    bounces: tuple[tuple[Seconds, Share], ...] = ((0.4, 0.65), (0.22, 0.23), (0.3, 0.12))


@dataclass(frozen=True)
class Pairing:
    talking: Metres = 1.2
    earshot: Metres = 2.5  # Two who are nearer than this only turn to talk.
    chest: Metres = 0.17  # from the root to a palm's wrist on it
    nearest_push: Metres = 0.6
    nearest_hands: Metres = 0.7
    from_set: Metres = 0.36
    from_bystanders: Metres = 0.7
    nearest_trunks: Metres = 0.5
    kneeling_to: Metres = 0.8  # Somebody who lies lower than this is knelt to.
    missed: Metres = 0.15
    from_a_seat: Metres = 1.15  # between the hips of two who can touch without either getting up
    twist: Radians = 1.0  # of somebody who sits, to one beside them
    furthest_shift: Metres = 0.5  # by which a hand is sent from its clip to its spot
    # How far apart in height the points that are to meet may be, before anybody bends.
    slack: Mapping[str, Metres] = field(default_factory=lambda: {"lips": 0.0, "trunk": 0.14, "palm": 0.2})
    helping: Metres = 0.8
    leading: Metres = 0.8


@dataclass(frozen=True)
class Going:
    """How far each goes, if there is room."""

    away: Metres = 2.2
    step: Metres = 0.68
    way: Metres = 2  # "Go left", with no distance.
    side_steps: Metres = 1.05  # No further than this is gone sideways.
    backing: Metres = 1.0
    pacing: Metres = 2.4
    crossing: Metres = 4.0
    widest_room: Metres = 12


@dataclass(frozen=True)
class Looking:
    over_the_shoulder: Radians = 1.25  # that the head turns without the body
    gesturing: Radians = 0.6  # and the same, for somebody who nods or waves to another
    eye_rise: Share = 0.046  # of the figure's height, from the head joint to the eyes
    earshot: Metres = 8.0
    reaction: Seconds = 0.15
    linger: Seconds = 0.4
    turn: Seconds = 0.7
    speeds: tuple[MetresPerSecond, MetresPerSecond] = (1.8, 3.0)  # from a walk to a run,
    widest: tuple[Radians, Radians] = (radians(70), radians(35))  # and how far a head turns at each
    lowest: Radians = radians(-50)
    highest: Radians = radians(35)
    out_of_mind: Radians = radians(115)  # A listener on the move does not look back further round than this.
    behind: Radians = radians(150)  # Beyond this, the head stays over the shoulder that it was over.
    stoop: Radians = radians(25)  # A clip that bends further takes the head with it.


@dataclass(frozen=True)
class KeyTolerance:
    """How far keys may stray from the samples, channel by channel, in metres or radians."""

    root: tuple[float, ...] = (0.006, 0.006, 0.012)
    planted_foot: tuple[float, ...] = (0.0004, 0.0004, 0.001, 0.005, 0.005, 0.005)
    swinging_foot: tuple[float, ...] = (0.004, 0.004, 0.002, 0.02, 0.04, 0.04)
    piece: Metres = 0.004  # or radians
    hand: tuple[float, ...] = (0.004, 0.004, 0.004, 0.005)
    height: Metres = 0.001
    lean: Radians = 0.003
    gaze: Radians = radians(1)


TIMING, SPACING, PACING, CORNERING, ROAMING = Timing(), Spacing(), Pacing(), Cornering(), Roaming()
LEAPING, FOOTFALLS, KNEES, SEATING, REACHING = Leaping(), Footfalls(), Knees(), Seating(), Reaching()
DOORS = Doors()
THROWING, PAIRING, LOOKING, STEPS, KEY_TOLERANCE = Throwing(), Pairing(), Looking(), Steps(), KeyTolerance()
LEANING, GOING = Leaning(), Going()
