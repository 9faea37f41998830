"""A point that can be stood on."""

from typing import NamedTuple


class Place(NamedTuple):
    x: float
    y: float
    z: float

    @property
    def flat(self) -> complex:
        """Seen from above. Routes and steps are worked out on one level at a time, where a point is x + iy."""
        return complex(self.x, self.y)
