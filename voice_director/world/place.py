"""A point that can be stood on."""

from typing import NamedTuple


class Place(NamedTuple):
    x: float
    y: float
    z: float

    @classmethod
    def at(cls, point: complex, z: float) -> "Place":
        return cls(float(point.real), float(point.imag), float(z))

    @property
    def flat(self) -> complex:
        """Seen from above. A path is worked out as points x + iy, and takes its height from the ground."""
        return complex(self.x, self.y)
