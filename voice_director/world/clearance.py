"""The room that a body needs, which decides what in a set is floor and what is in the way."""

from dataclasses import dataclass

from ..base.units import Metres, Share


@dataclass(frozen=True)
class Clearance:
    # From the middle of the body.
    roomy: Metres = 0.6  # to an obstacle, where there is the choice
    tight: Metres = 0.385  # Arms clear the sides, and an 80 cm doorway is open.
    squeeze: Metres = 0.2  # The least in a set, which is taken only where there is no other way.
    round_people: Metres = 0.9
    from_a_step: Metres = 0.25  # that is not being taken

    # Up from the ground.
    sill: Metres = 0.06  # A change of height up to this is no step: a rug, a threshold.
    step: Metres = 0.1  # What is lower is not in the way.
    stair: Metres = 0.245  # the highest step that is taken where there is the choice
    climb: Metres = 0.36  # and where there is none
    headroom: Metres = 1.7  # Under less, nobody walks.
    overhead: Metres = 1.9  # What is higher is a ceiling or a lintel.
    hollow: Metres = 2.2  # A closed shape lower than this is a solid. A higher one may be a room.
    perch: Metres = 0.45  # A small top that is higher than this is furniture, and not a platform.

    furniture: Metres = 2.5  # the longest side of such a top
    room: Metres = 1.5  # A closed shape that is narrower inside is a solid.
    gap: Metres = 0.05  # between boards or tiles, which is stepped over
    upright: Share = 0.7  # of a surface's normal that points up, if it can be stood on


CLEARANCE = Clearance()
