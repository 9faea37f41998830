"""The side from which a shot opens: faces seen, nothing in the way, and the line between two actors not crossed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..maths.curves import lengths
from ..plan.shot_setup import LONG, Setup
from ..world.scenery import Obstacle
from . import framing, sightlines
from .framing import Cast
from .lenses import lens_for, spread_of
from .tuning import FRAMING

_ALL_ROUND = np.radians(sorted(range(-175, 180, 10), key=lambda degrees: (abs(degrees), -degrees)))
_NAMED = {"front": np.zeros(1), "side": np.radians([90, -90])}


class Earlier(NamedTuple):
    """The last shot that showed which way round everyone stands, and where its camera ended."""

    setup: Setup
    eye: np.ndarray
    azimuth: float


def opening_azimuth(
    setup: Setup, cast: Cast, obstacles: Sequence[Obstacle], aspect: float, earlier: Earlier | None, indoors: bool
) -> float:
    """`cast` is sampled over the shot. Over a shoulder, it counts from the line, and only its sign matters."""
    subjects, turn = cast.indices(setup.subjects), np.pi * setup.opposite
    if setup.angle in ("top", "shoulder", "view", "placed"):
        return 0.0
    if earlier and _answers(setup, earlier.setup):
        return earlier.azimuth + np.pi
    if setup.angle == "panning":
        return float(cast.headings[:4, subjects[0]].mean() - np.radians(30) + turn)
    partner = partner_of(setup, cast)
    line = np.zeros(3) if partner is None else cast.feet[0, partner] - cast.feet[0, subjects[0]]
    from_line = np.arctan2(line[0], -line[1]) if setup.angle == "over" else 0
    choices = np.radians([20, -20]) if setup.angle == "over" else _NAMED.get(setup.angle, _ALL_ROUND) + turn
    toward = -framing.axes_from(choices + from_line, 0 * choices)[:, 2]
    off_face = np.arccos(np.cos(cast.headings[:, subjects, None] - choices - from_line + turn))
    best_turn = FRAMING.alongside if setup.angle == "tracking" else FRAMING.three_quarters
    score = np.cos(off_face - best_turn).mean(axis=(0, 1))
    # An open set is built to be seen from the front.
    score += (0.1 if setup.subjects or indoors else 0.5) * np.cos(choices - turn)
    score -= 3 * _hidden(setup, cast, subjects, toward, obstacles, aspect)
    if setup.angle != "over":
        score -= _crowding(setup, cast, subjects, toward, aspect)
    here = cast.feet[0, subjects[0]]
    if partner is None and setup.angle == "tracking" and (partner := partner_of(setup, cast, -1)) is not None:
        # It sets the side for the talk that it walks up to, which must not be left to chance.
        here = cast.feet[-1, subjects[0]]
        line = cast.feet[-1, partner] - here
    if earlier and partner is not None:
        side = np.sign(sightlines.cross(line, earlier.eye - here))
        score -= 10 * (side * sightlines.cross(line, toward) < 0.25 * abs(side) * np.linalg.norm(line))
    return float(choices[np.argmax(np.round(score, 2))])


def partner_of(setup: Setup, cast: Cast, frame: int = 0) -> int | None:
    """Whoever is at the other end of the line from the first subject, on one of the cast's frames."""
    subject = cast.indices(setup.subjects)[0]
    for name in (setup.other, *setup.subjects[1:2]):
        if name in cast.names:
            return cast.names.index(name)
    apart = lengths(cast.feet[frame] - cast.feet[frame, subject])
    apart[subject] = np.inf
    return int(apart.argmin()) if apart.min() < FRAMING.line_reach else None


def _answers(setup: Setup, before: Setup) -> bool:
    return setup.opposite != before.opposite and (setup.angle, setup.subjects) == (before.angle, before.subjects)


def _hidden(
    setup: Setup, cast: Cast, subjects: list[int], toward: np.ndarray, obstacles: Sequence[Obstacle], aspect: float
) -> np.ndarray:
    distance = framing.span_of(cast, subjects, setup, setup.size, aspect) / 2 / spread_of(lens_for(setup), aspect)
    eyes = cast.faces[:, subjects].mean(axis=1)[:, None] + distance * toward
    hidden = [sightlines.walled_off(cast.heads[:, subject], eyes, obstacles) for subject in subjects]
    if setup.angle != "over":
        # With only two sides to choose from, a step round somebody is better than the back of a head.
        weight = 0.2 if setup.angle == "side" else 1
        hidden += [weight * sightlines.upstaged(cast, subject, eyes) for subject in subjects]
    return np.max(hidden, axis=0).mean(axis=0)


def _crowding(setup: Setup, cast: Cast, subjects: list[int], toward: np.ndarray, aspect: float) -> np.ndarray:
    if setup.size < LONG and len(subjects) == 1:
        # Somebody half in the foreground of a single is a blot at the edge of the picture.
        offsets = np.delete(cast.feet - cast.feet[:, subjects], subjects, axis=1)
        aside = abs(sightlines.cross(offsets[:, :, None], toward))
        blot = np.interp(aside, (0.3, 0.3 + 0.2 * aspect), (1, 0)) * (offsets @ toward.T > 0.2)
        return blot.max(axis=1, initial=0).mean(axis=0)
    nearness = cast.feet @ toward.T
    if aspect < 1 and setup.size < LONG:  # An upright frame has room for two only if one is nearly behind the other.
        width = np.ptp(sightlines.cross(cast.feet[:, subjects, None], toward), axis=1)
        return 2 * abs(width - 0.45).mean(axis=0).clip(max=3)
    # Whoever stands nearer to the camera than a subject looms.
    looming = (nearness.max(axis=1) - nearness[:, subjects].min(axis=1)).clip(max=4).mean(axis=0)
    return (1.5 if setup.angle == "two" else 0.3 if setup.angle == "tracking" else 0.6) * looming
