"""The mannequin's head. Dark hair behind a pale face shows where it looks from far away, and the features from near.

Each feature is drawn flat and then laid on the face, so an expression is the same drawing with other numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...maths.rotation import X, Y, Z
from ..data.shapes import Shape, ball, loft, section, skin, smoothed

_JAW = (
    (0, -0.056, 1.524, 0.018, 0.020),
    (0, -0.043, 1.535, 0.039, 0.044),
    (0, -0.024, 1.562, 0.060, 0.069),
    (0, -0.010, 1.600, 0.072, 0.086),
)
_SKULL = tuple(
    (0, -0.003, 1.648 + 0.092 * np.sin(rise), 0.078 * np.cos(rise), 0.094 * np.cos(rise))
    for rise in np.radians([0, 22, 44, 64, 82])
)
_SECTIONS = smoothed(_JAW + _SKULL, 8)
_SQUARENESS = 2.2
# Degrees round from the brow, and the height at which the hair begins there.
_HAIRLINE = ((0, 1.706), (30, 1.704), (52, 1.688), (66, 1.650), (76, 1.628), (86, 1.650), (102, 1.648), (125, 1.596),
             (180, 1.578))  # fmt: skip
_NOSE = ((0, 0.006, 1.644, 0.007, 0.006), (0, 0.002, 1.622, 0.009, 0.013), (0, -0.002, 1.607, 0.014, 0.017))
_BROW = ((0.016, 0, 1.6675, 0.002, 0.0036), (0.035, 0, 1.6725, 0.002, 0.0038), (0.053, 0, 1.667, 0.002, 0.002))
_LID = (
    (0.0165, 0, 1.641, 0.001, 0.0008),
    (0.0225, -0.001, 1.6485, 0.002, 0.0015),
    (0.033, -0.001, 1.651, 0.0025, 0.0019),
    (0.0435, -0.001, 1.6485, 0.002, 0.0018),
    (0.0505, 0, 1.641, 0.001, 0.001),
)
_EYE_X, _EYE_Z, _EYE_WIDTH, _EYE_HEIGHT = 0.033, 1.641, 0.016, 0.0105
_MM = 0.001


@dataclass(frozen=True)
class Expression:
    """Lengths are millimetres from the face at rest."""

    brows: tuple[float, float, float] = (0, 0, 0)  # raised, from the nose outwards
    knit: float = 0  # the brows drawn together
    cocked: float = 0  # the left brow raised further
    lids: tuple[float, float] = (0, 0)  # the upper lids lowered, at the nose and at the temple
    cheeks: float = 0  # the lower lids raised
    glance: tuple[float, float] = (0, 0)  # the pupils moved to the left, and up
    corners: float = 0  # of the mouth, raised
    lips: tuple[float, float] = (0, 0)  # the upper raised, and the lower dropped
    wide: float = 0  # each corner drawn outwards
    skew: float = 0  # the left corner raised and the right lowered
    teeth: float = 0  # the share of the open mouth that they fill
    tears: float = 0  # how far down the cheeks they run


EXPRESSIONS = {
    "Mouth Open": Expression(lips=(4, 13), wide=-3, corners=-3),
    "Mouth Wide": Expression(lips=(1.5, 0), wide=7, corners=-1),
    "Mouth Round": Expression(lips=(2.5, 0), wide=-12, corners=-5),
    "Mouth Pressed": Expression(lips=(-1.6, -1.6), wide=3, corners=-5.5),
    "Mouth Bite": Expression(lips=(4, 0), wide=-2, corners=-5.5, teeth=0.95),
    "Mouth Teeth": Expression(lips=(3.5, 3), wide=3, corners=-5, teeth=0.9),
    "Blink": Expression(lids=(18, 18), cheeks=3),
    "Look Left": Expression(glance=(7, 0)),
    "Look Right": Expression(glance=(-7, 0)),
    "Look Up": Expression(glance=(0, 5)),
    "Look Down": Expression(glance=(0, -5), lids=(3, 3)),
    "Surprised": Expression((11, 13, 10), lids=(-3, -3), lips=(6, 10), wide=-10, corners=-6),
    "Afraid": Expression((13, 6, 1), 4, lids=(-3, -2), corners=-12, lips=(5, 5), wide=4, teeth=0.6),
    "Sad": Expression((10, 0, -7), 2, lids=(1, 6), glance=(0, -2), corners=-15, lips=(3, -3), wide=-2),
    "Happy": Expression((4, 6, 4), cheeks=4, corners=6, lips=(3, 7), wide=8, teeth=0.45),
    "Angry": Expression((-13, -5, 5), 5, lids=(9, 1), cheeks=2, corners=-11, lips=(5, 1), wide=1, teeth=0.75),
    "Tired": Expression((2, -2, -6), lids=(8, 10), glance=(0, -2), corners=-9, lips=(2, 2), wide=-7),
    "Wary": Expression((-6, -5, -1), 2, 10, (6, 5), 4, (7, 0), corners=-6, wide=-10, skew=2.5),
    "Pained": Expression((6, -5, -6), 5, lids=(7, 8), cheeks=8, corners=-9, lips=(5, 3), wide=6, skew=3, teeth=0.8),
    "Laughing": Expression((7, 9, 5), lids=(4, 4), cheeks=22, corners=8, lips=(7, 16), wide=9, teeth=0.28),
    "Crying": Expression((11, -2, -8), 4, lids=(9, 12), cheeks=12, corners=-18, lips=(9, 5), wide=4, tears=48),
}


def features() -> Iterator[tuple[str, Shape, str]]:
    """The name, shape and paint of each."""
    yield "Head", loft(_JAW + _SKULL, sides=32, domes=(0.15, 0.08), squareness=_SQUARENESS), "skin"
    yield "Hair", _hair(), "hair"
    yield "Nose", _on_face(loft(_NOSE, sides=12, domes=(1, 0.6))), "skin"
    ear = ball((0.077, 0.004, 1.628), (0.009, 0.014, 0.022), 12)
    yield "LeftEar", ear, "skin"
    yield "RightEar", ear.mirrored(), "skin"
    yield from moving_features(Expression())


def moving_features(expression: Expression) -> Iterator[tuple[str, Shape, str]]:
    """Each has the same points, in the same order, in every expression."""
    for name, shape, paint in _mouth(expression):
        yield name, _on_face(shape), paint
    for side, outward in (("Left", 1), ("Right", -1)):
        for name, shape, paint in _eye(expression, outward):
            yield side + name, _on_face(shape if outward > 0 else shape.mirrored()), paint


@cache
def _drawings() -> dict[str, Shape]:
    """The left half of the face at rest. The mouth is a unit lozenge, and a tear a unit long."""
    across = np.linspace(-1, 1, 13)
    lozenge = loft([(x, 0, 0, 1, 1) for x in across], Y, Z, sides=12, steps=1, domes=(0.03, 0.03))
    trail = ((0, 0.5, 0.6), (0.15, 0.8, 0.8), (0.4, 0.55, 0.8), (0.62, 0.5, 0.8), (0.8, 0.85, 1), (0.92, 1, 1.2))
    return {
        "Lozenge": lozenge,
        "Tear": loft([(0, 0, -down, wide, deep) for down, wide, deep in trail], X, Y, sides=8, domes=(0.02, 0.1)),
        "Eye": ball((_EYE_X, 0, _EYE_Z), (_EYE_WIDTH, 0.002, _EYE_HEIGHT)),
        "Pupil": ball((0.032, -0.0014, 1.642), (0.0092, 0.0018, 0.0096), 12),
        "Glint": ball((0.035, -0.003, 1.645), (0.002, 0.0006, 0.002), 8),
        "Lid": loft(_LID, Y, None, sides=8, domes=(1, 1)),
        "Brow": loft(_BROW, Y, None, sides=8, steps=3, domes=(1, 1)),
    }


def _mouth(face: Expression) -> Iterator[tuple[str, Shape, str]]:
    lozenge = _drawings()["Lozenge"]
    across, depth, up = lozenge.points.T
    # Closed, the teeth lie behind the line of the lips.
    for name, reach, paint in (("Mouth", 1.0, "lines"), ("Teeth", 0.84, "eyes")):
        u = across * reach
        middle, full = np.maximum(1 - u**2, 0), np.sqrt(np.maximum(1 - u**2, 0))
        line = 1569 + (6.5 + face.corners) * u**2 + face.skew * u
        top = line + 1.1 + 1.7 * middle + face.lips[0] * full
        bottom = line - 1.1 - 1.7 * middle - face.lips[1] * full
        y = 1.5 * depth
        if name == "Teeth":
            top = top - 1.4
            bottom = top - np.maximum(top - bottom - 0.6, 0) * face.teeth
            y = 0.6 * depth - (1.8 if face.teeth else 0.2)
        points = np.column_stack([u * (23 + face.wide), y, bottom + (top - bottom) * (up + 1) / 2])
        yield name, Shape(points * _MM, lozenge.faces), paint


def _eye(face: Expression, outward: int) -> Iterator[tuple[str, Shape, str]]:
    drawn = _drawings()

    def arch(x: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(1 - ((x - _EYE_X) / _EYE_WIDTH) ** 2, 0))

    def lowered(x: np.ndarray) -> np.ndarray:
        drop = np.interp(x, (_EYE_X - _EYE_WIDTH, _EYE_X + _EYE_WIDTH), face.lids)
        return (drop - min(face.lids) * (1 - arch(x)) * 0.85) * _MM

    for name, paint in (("Eye", "eyes"), ("Pupil", "lines"), ("Glint", "eyes")):
        x, y, z = drawn[name].points.T
        if name != "Eye":
            x, z = x + outward * face.glance[0] * _MM, z + face.glance[1] * _MM
        upper = _EYE_Z + _EYE_HEIGHT * arch(x) - lowered(x)
        lower = _EYE_Z - (_EYE_HEIGHT - face.cheeks * _MM) * arch(x)
        yield name, Shape(np.column_stack([x, y, np.minimum(np.maximum(z, lower), upper)]), drawn[name].faces), paint

    x, y, z = drawn["Lid"].points.T
    shut = min(max(face.lids) / 4, 1)  # A lowered lid comes forward, over the pupil.
    yield "Lid", Shape(np.column_stack([x, y - shut * _MM, z - lowered(x)]), drawn["Lid"].faces), "lines"

    x, y, z = drawn["Brow"].points.T
    stations = [row[0] for row in _BROW]
    rise = np.polyval(np.polyfit(stations, face.brows, 2), x) + (outward > 0) * face.cocked
    inward = np.interp(x, stations, (face.knit, face.knit / 2, 0))
    yield "Brow", Shape(np.column_stack([x - inward * _MM, y, z + rise * _MM]), drawn["Brow"].faces), "hair"

    # With no tears to shed, one is a speck under the skin.
    x, y, z = drawn["Tear"].points.T
    size = 5 if face.tears else 0.1
    points = np.column_stack([41 + size * x + z * face.tears * 0.06, 0.3 * size * y, 1638 + z * max(face.tears, 0.1)])
    points[:, 1] += -0.6 if face.tears else 1
    yield "Tear", Shape(points * _MM, drawn["Tear"].faces), "tears"


def _section_at(z: np.ndarray) -> tuple[np.ndarray, ...]:
    """The head's middle in y, its half width and its half depth."""
    return tuple(np.interp(z, _SECTIONS[:, 2], _SECTIONS[:, column]) for column in (1, 3, 4))


def _on_face(flat: Shape) -> Shape:
    x, y, z = flat.points.T
    middle, width, depth = _section_at(z)
    front = middle - depth * (1 - abs(x / width) ** _SQUARENESS) ** (1 / _SQUARENESS)
    return Shape(np.column_stack([x, y + front, z]), flat.faces)


def _hair() -> Shape:
    degrees = np.linspace(-180, 180, 48, endpoint=False)
    hairline = np.interp(abs(degrees), *np.transpose(_HAIRLINE))
    parting = np.interp(degrees, (-70, -35, 25, 32, 55), (0, -0.011, 0.007, 0.011, 0))
    hairline += parting
    rise = np.sin(np.radians([0, 0, 3, 10, 20, 30, 40, 50, 60, 70, 80, 90]))[:, None]
    z = hairline + (_SECTIONS[-1, 2] - hairline) * rise
    middle, width, depth = _section_at(z)
    ahead, aside = section(np.radians(degrees), _SQUARENESS).T
    scalp = np.stack([width * aside, middle - depth * ahead, z], axis=-1)
    centre = np.array([0, 0, 1.64])
    puff = np.array([0.5, 0.98, 1.05, 1.08, *np.linspace(1.09, 1.105, 8)])[:, None, None]
    quiff = np.interp(degrees, (-100, -25, 20, 32, 42, 90), (0, 1, 0.9, 0, 0.4, 0))[:, None]
    puff = puff + quiff * np.array([0, 0, 0.04, 0.07, 0.08, 0.07, 0.05, 0.03, 0.015, 0.005, 0, 0])[:, None, None]
    return skin(centre + (scalp - centre) * puff)
