"""Stand-ins for props, shaped by their names. Each stands on z = -1, in units of a ball's radius."""

import re

import numpy as np

from ...maths.rotation import X
from ..data.making import Colour
from ..data.shapes import Shape, ball, block, loft, turned

Piece = tuple[Shape, str, Colour]

_CUP = ((0, -1), (0.62, -1), (0.85, 1), (0.76, 1), (0.56, -0.85), (0, -0.85))
_HANDLE = [(0, 0.72 + 0.55 * np.sin(a), 0.55 * np.cos(a), 0.12, 0.09) for a in np.radians(range(0, 211, 35))]
_BOTTLE = ((0, -1), (0.4, -1), (0.44, -0.9), (0.44, 0.7), (0.38, 0.95), (0.2, 1.25), (0.15, 1.5), (0.15, 2), (0, 2))
_HAT = ((0, -1), (2.6, -1), (2.6, -0.9), (1.6, -0.8), (1.45, 0.5), (1.1, 0.7), (0, 0.7))
_PLATE = ((0, -1), (1, -1), (1.8, -0.6), (1.75, -0.55), (1, -0.9), (0, -0.9))
_STICK = ((0, -1), (0.11, -0.7), (0.11, 1.3), (0, 1.3))
_WHITE, _DARK, _STEEL = (0.96, 0.95, 0.90), (0.12, 0.12, 0.14), (0.72, 0.74, 0.78)


def pieces_of(name: str) -> list[Piece]:
    """A ball, if the name says nothing."""
    words = re.findall("[a-z]+", name.lower())
    shapes = {noun: pieces for nouns, pieces in _shapes().items() for noun in nouns.split()}
    found = (shapes.get(word) or shapes.get(word.removesuffix("s")) for word in reversed(words))
    return next(filter(None, found), [(ball((0, 0, 0), 1, 24), "Ball", (0.90, 0.16, 0.16))])


def _shapes() -> dict[str, list[Piece]]:
    def painted(paint: str, colour: Colour, *shapes: Shape) -> list[Piece]:
        return [(shape, paint, colour) for shape in shapes]

    covers = [block((x, 0, 0), (0.02, 0.7, 1)) for x in (-0.18, 0.18)] + [block((0, 0.68, 0), (0.16, 0.02, 1))]
    return {
        "cup mug teacup coffee tea jug teapot kettle": painted(
            "Cup", _WHITE, turned(_CUP), loft(_HANDLE, X, None, sides=8)
        ),
        "glass tumbler vase drink": painted("Glass", (0.72, 0.86, 0.92), turned(np.multiply(_CUP, (0.7, 1)))),
        "bottle decanter": painted("Bottle", (0.16, 0.52, 0.32), turned(_BOTTLE)),
        "box cube block parcel package": painted("Box", (0.76, 0.56, 0.32), block((0, 0, 0), (0.8, 0.8, 1))),
        "book diary notebook": painted("Book", (0.62, 0.15, 0.18), *covers)
        + painted("Pages", (0.96, 0.94, 0.86), block((0, 0, 0), (0.16, 0.66, 0.95))),
        "letter envelope paper note card newspaper magazine map photo photograph ticket handkerchief cloth": painted(
            "Pages", (0.96, 0.94, 0.86), block((0, 0, -0.96), (1.2, 1.6, 0.04))
        ),
        "phone telephone cellphone tablet remote wallet": painted(
            "Phone", _DARK, block((0, 0, -0.9), (0.55, 1.1, 0.1))
        ),
        "laptop computer": painted(
            "Steel", _STEEL, block((0, 0, -0.9), (2.4, 1.7, 0.1)), block((0, 1.7, 0.6), (2.4, 0.06, 1.6))
        ),
        "pen pencil cigarette cigar candle key": painted("Pen", (0.15, 0.25, 0.6), turned(_STICK, 8)),
        "knife sword dagger": painted("Steel", _STEEL, block((0, 0, 1.7), (0.03, 0.25, 1.5)))
        + painted("Phone", _DARK, block((0, 0, -0.4), (0.16, 0.22, 0.6))),
        "gun pistol revolver": painted(
            "Phone", _DARK, block((0, 0, -0.3), (0.2, 0.3, 0.7)), block((0, -0.8, 0.55), (0.18, 1.2, 0.22))
        ),
        "hat cap helmet crown": painted("Hat", (0.25, 0.22, 0.2), turned(_HAT)),
        "bag handbag suitcase briefcase backpack coat jacket": painted(
            "Bag", (0.42, 0.27, 0.16), block((0, 0, 0), (0.6, 2, 1))
        ),
        "plate dish bowl tray": painted("Cup", _WHITE, turned(_PLATE)),
        "apple": painted("Apple", (0.5, 0.75, 0.2), ball((0, 0, -0.35), 0.65)),
    }
