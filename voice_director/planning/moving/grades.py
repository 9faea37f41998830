"""Splits a route where the ground calls for another gait: on a flight of steps, at a kerb, and on a hill."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from ...maths.curves import slope
from ...maths.filters import blurred, greatest
from ...verbs.verb import DOWNSTAIRS, UPSTAIRS
from ..body.gait import Gait
from ..body.timeline import Timeline
from ..tuning import STEPS
from .course import Leg

_SPACING = 0.04  # metres between the points at which the ground is felt
_PACES = 0.15  # A slope's effect on the stride is rounded to this share.


def graded(body: Timeline, legs: list[Leg]) -> list[list[Leg]]:
    """The parts of each leg."""
    corners = np.concatenate([[body.spot], *(leg.corners for leg in legs)])
    reached = np.concatenate([[0], np.cumsum(abs(np.diff(corners)))])
    if body.footing.ground.is_bare or reached[-1] < 0.3:
        return [[leg] for leg in legs]
    gone = np.arange(0, reached[-1], _SPACING)
    going = _going(body.footing.ground.along(body.z, np.interp(gone, reached, corners)))
    ends, parts = reached[np.cumsum([len(leg.corners) for leg in legs])], []
    for leg, begins, end in zip(legs, [0, *ends], ends, strict=False):
        own = (gone >= begins) & (gone < end)
        stretches = [(kind, len(list(run))) for kind, run in groupby(going[own].tolist())] or [(1, 0)]
        cuts = gone[own][np.cumsum([count for _, count in stretches[:-1]], dtype=int)]
        at = begins + np.cumsum(abs(np.diff(leg.corners, prepend=np.interp(begins, reached, corners))))
        pieces = np.split(leg.corners, np.searchsorted(at, cuts))
        pieces = [*map(np.append, pieces, np.interp(cuts, reached, corners)), pieces[-1]]
        own_parts = [
            Leg(piece, _gait_for(body, leg.gait, kind)) for piece, (kind, _) in zip(pieces, stretches, strict=True)
        ]
        own_parts[0] = replace(own_parts[0], lead_speed=leg.lead_speed * (len(pieces[0]) > 1 or len(pieces) == 1))
        parts.append([*own_parts[:-1], replace(own_parts[-1], to_mark=leg.to_mark)])
    return parts


def _going(z: np.ndarray) -> np.ndarray:
    """For each point, the share of its usual stride that a body takes, or on a flight the tread times i or -i."""
    if np.ptp(z) < STEPS.edge:
        return np.ones(len(z), dtype=complex)
    rises = np.diff(z, append=z[-1])
    is_step = abs(rises) > STEPS.edge + 0.025
    grade = slope(blurred(np.cumsum(rises * ~is_step), 0.5 / _SPACING)) / _SPACING
    share = 1 / (1 + np.where(grade > 0, STEPS.uphill, STEPS.downhill) * grade**2)
    share = np.where(greatest(is_step, round(0.7 / _SPACING)), np.minimum(share, STEPS.at_a_kerb), share)
    going = (1 - _PACES * np.minimum(np.rint((1 - share) / _PACES), 3)).astype(complex)
    risers = np.flatnonzero(is_step)
    breaks = (np.diff(risers) * _SPACING > STEPS.longest_tread) | (np.diff(np.sign(rises[risers])) != 0)
    before, after = (round(each / _SPACING) for each in STEPS.round_a_flight)
    for flight in np.split(risers, np.flatnonzero(breaks) + 1):
        if len(flight) > 1 and (tread := np.ptp(flight) * _SPACING / (len(flight) - 1)) > 0.15:
            going[max(flight[0] - before, 0) : flight[-1] + after] = 1j * tread * np.sign(rises[flight[0]])
    return going


def _gait_for(body: Timeline, gait: Gait, going: complex) -> Gait:
    if not going.imag:
        return gait if going == 1 or gait.hops else replace(gait, speed=gait.speed * going.real)
    clip = gait.clip if gait.backwards else body.who.clip(UPSTAIRS if going.imag > 0 else DOWNSTAIRS, gait.clip.manner)
    rate = 1 if gait.backwards else round(float(np.clip((gait.speed / 1.3 / body.who.size) ** 0.5, *STEPS.rates)), 1)
    return replace(gait, clip=clip, rate=rate, speed=abs(going.imag) * 2 * rate / clip.duration)
