"""Keeps legs from snapping straight, once the feet are pinned.

Near full stretch a centimetre of reach is twenty degrees of knee, so what is smoothed is the knee's bend. The slack for
it comes from lifting a trailing heel, then from lowering the body, and for a swinging foot from drawing it in.
"""

import numpy as np

from ...maths.curves import ahead, clamp, ease, lengths, on_floor, rejoin
from ...maths.filters import despiked, envelope
from ...maths.rotation import Z
from ...motion.feet import LIFT, PITCH, YAW, X, Y
from ...motion.legs import LEAST_BEND
from ...motion.skeleton import Body, both
from ..tuning import KNEES
from .terrain import balls_and_angles

_TRIAL_PITCH = 0.2  # radians, to find how much reach a lifted heel gives
_ANKLES, _BALLS = np.array(both("Foot")), np.array(both("ToeBase"))


def within_reach(
    body: Body,
    hips: np.ndarray,
    soles: np.ndarray,
    air: np.ndarray,
    past: np.ndarray,
    past_sink: np.ndarray,
    fps: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The soles, as they are laid, and how far to lower the hips (frames, 2, 3). Both begin as the past has them."""
    seen, soles = len(past) - 1, soles.copy()
    tipped = np.array([soles, soles])
    tipped[1, ..., PITCH] += _TRIAL_PITCH
    leg, tipped_leg = hips - _ankles(body, tipped)
    longest = _longest(body, leg, fps)
    raised = envelope(_heel_lift(body, soles, leg, tipped_leg, longest) * ~air, 0.1 * fps)
    for foot in (0, 1):
        before = (past[-2:, foot] - soles[seen - 1 : seen + 1, foot])[:, PITCH]
        soles[seen:, foot, PITCH] += rejoin(raised[seen:, foot], before, 0.2 * fps)
    soles[: seen + 1] = past

    leg = hips - _ankles(body, soles)
    sink = envelope(_shortfall(leg, longest, air), 0.13 * fps)
    # Sinking bends the knee on either side of its straightest moment, which can leave that as sharp as before.
    lowered = leg - sink[:, None, None] * Z
    sink += envelope(_shortfall(lowered, _longest(body, lowered, fps), air), 0.07 * fps)
    sink = np.concatenate([past_sink[:-1], rejoin(sink[seen:], past_sink[-2:], 0.2 * fps)])

    leg[..., 2] -= sink[:, None]
    swinging = air & (np.arange(len(air)) > seen)[:, None]
    reach = lengths(leg)
    excess = np.maximum(reach - _length(body, _unsnapped(_bend(body, leg), swinging, fps)), 0) * swinging
    soles[..., [X, Y, LIFT]] += leg * (excess / reach)[..., None]
    return soles, sink


def _ankles(body: Body, soles: np.ndarray) -> np.ndarray:
    """Each of the foot's three turns is one in a plane, which is far quicker than their quaternions."""
    x, y, z = (body.rest.take(_ANKLES, axis=0) - body.rest.take(_BALLS, axis=0)).T
    ankles, angles = balls_and_angles(body, soles)
    pitch, roll, yaw = np.moveaxis(np.exp(1j * angles), -1, 0)
    pitched = (y + 1j * z) * pitch
    rolled = (pitched.imag + 1j * x) * roll
    flat = (rolled.imag + 1j * pitched.real) * yaw
    for axis, offset in enumerate((flat.real, flat.imag, rolled.real)):
        ankles[..., axis] += offset
    return ankles


def _longest(body: Body, leg: np.ndarray, fps: float) -> np.ndarray:
    """For a planted leg. Its slack costs height, so it keeps a slight dip."""
    bend = _unsnapped(_bend(body, leg), True, fps)
    return _length(body, np.maximum(bend - KNEES.slight_dip, LEAST_BEND))


def _shortfall(leg: np.ndarray, longest: np.ndarray, air: np.ndarray) -> np.ndarray:
    """How far the hips must drop for no planted leg to be longer than `longest`."""
    short = leg[..., 2] - np.sqrt(np.maximum(longest**2 - leg[..., 0] ** 2 - leg[..., 1] ** 2, 0.01))
    return clamp(np.maximum(*(short * ~air).T), 0, KNEES.deepest_sink)


def _bend(body: Body, leg: np.ndarray) -> np.ndarray:
    return 2 * np.arccos(np.minimum(lengths(leg) / body.leg_length, 1))


def _length(body: Body, bend: np.ndarray) -> np.ndarray:
    return body.leg_length * np.cos(bend / 2)


def _unsnapped(bend: np.ndarray, free: np.ndarray | bool, fps: float) -> np.ndarray:
    """Fills sharp dips, on the `free` frames, and leaves rounded ones as they are."""

    least = filled = np.maximum(bend, LEAST_BEND)
    for _ in range(4):
        filled = np.maximum(despiked(filled, KNEES.snap * fps) * free, least)
    return filled


def _heel_lift(body: Body, soles: np.ndarray, leg: np.ndarray, tipped: np.ndarray, longest: np.ndarray) -> np.ndarray:
    """The pitch to add to a foot that is behind the hips, for its leg to be no longer than `longest`."""
    reach = lengths(leg)
    gain = (reach - lengths(tipped)) / _TRIAL_PITCH
    trailing = ease((on_floor(leg) / ahead(soles[..., YAW])).real / (0.25 * body.leg_length))
    room = clamp(KNEES.highest_heel - soles[..., PITCH], 0, 0.5)
    return clamp((reach - longest) / np.maximum(gain, 0.02), 0, room) * trailing * (gain > 0)
