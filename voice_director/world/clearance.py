"""The room that a body needs, which decides what in a set is floor and what is in the way."""

from dataclasses import dataclass

from ..base.units import Metres, Share


@dataclass(frozen=True)
class Clearance:
    # From the middle of the body.
    roomy: Metres = 0.6  # to an obstacle, where there is the choice
    tight: Metres = 0.385  # the least: arms clear the sides, and an 80 cm doorway is open
    round_people: Metres = 0.9

    # Up from a level.
    step: Metres = 0.1  # A surface within this, up or down, is part of the level: a rug, a sill.
    overhead: Metres = 1.9  # What is higher is a ceiling or a lintel.
    headroom: Metres = 1.5  # Under less, a surface cannot be stood on.
    hollow: Metres = 2.2  # A closed shape lower than this is a solid. A higher one may be a room.
    perch: Metres = 0.45  # A small top that is higher than this is furniture, and not a platform.

    furniture: Metres = 2.5  # the longest side of such a top
    room: Metres = 1.5  # A closed shape that is narrower inside is a solid.
    gap: Metres = 0.1  # between boards or tiles, which is stepped over
    upright: Share = 0.7  # of a surface's normal that points up, if it can be stood on


CLEARANCE = Clearance()
