"""Feet that were planted on a flat floor, laid on the real ground: up and down steps, and along slopes.

What is added to a sole is its *lie*: a shift in x, y and z, and the pitch and roll of the ground under it.
"""

import numpy as np

from ...maths.curves import ahead, clamp, ease, on_floor, rejoin, runs
from ...maths.filters import blurred, envelope
from ...motion.feet import LIFT, PITCH, ROLL, YAW, X, Y, balls_of
from ...motion.skeleton import Body
from ...world.underfoot import Underfoot
from ..tuning import STEPS

LIE = 5  # numbers
_Z, _TILT = 2, slice(3, 5)
TILT = slice(6, 8)  # of a sole that has been laid: the ground's pitch and roll


def lie_of(ground: Underfoot, soles: np.ndarray, air: np.ndarray, near: np.ndarray, size: float) -> np.ndarray:
    """(frames, 2, LIE + 1). The last is the height that bears the body, which a swing carries from print to print."""
    lie = np.zeros((len(soles), 2, LIE + 1))
    if ground.is_bare:
        lie[..., [_Z, LIE]] = near[:, None, None]
        return lie
    stances = [(start, end, foot) for foot in (0, 1) for start, end in runs(~air[:, foot])]
    starts, ends, feet = np.array(stances).T
    middles = np.minimum((starts + ends) // 2, starts + 6)
    z, slopes = _at_rest(ground, soles[starts, feet], near[middles], size)
    if np.ptp(z) < 1e-5 and not slopes.any() and np.ptp(near) < STEPS.edge:
        lie[..., [_Z, LIE]] = z[0]
        return lie
    slope = np.zeros(air.shape, dtype=complex)
    for (start, end, foot), height, own in zip(stances, z, slopes, strict=True):
        first = 0 if start == starts[feet == foot][0] else start  # It may be coming down as the frames begin.
        lie[first:end, foot, _Z], slope[first:end, foot] = height, own
    lie[..., LIE] = lie[..., _Z]
    swings = [(start - 1, end, foot) for foot in (0, 1) for start, end in runs(air[:, foot]) if start]
    for leaves, lands, foot in swings:
        span = slice(leaves, lands + 1)
        _carry_over(lie[span, foot], slope[span, foot], soles[span, foot])
    along = slope / ahead(soles[..., YAW])
    lie[..., _TILT] = np.stack([-np.arctan(along.real), -np.arctan(along.imag)], axis=-1)
    lie[..., _TILT] = clamp(lie[..., _TILT], -STEPS.toes_up, STEPS.toes_down)
    lacking = np.zeros(air.shape)
    lacking[air] = _lacking(ground, soles[air], lie[air], slope[air], size)
    for leaves, lands, foot in swings:
        if (short := lacking[leaves : lands + 1, foot]).max() > 1e-3:
            from_an_end = np.minimum(np.arange(len(short)), np.arange(len(short))[::-1])
            lie[leaves : lands + 1, foot, _Z] += envelope(short, len(short) / 7) * ease(from_an_end * 4.5 / len(short))
    return lie


def continued(lie: np.ndarray, past: np.ndarray, air: np.ndarray) -> np.ndarray:
    """A foot that is in the air as the `past` ends goes on from where it was."""
    seen, lie = len(past) - 1, lie[..., :LIE].copy()
    for foot in np.flatnonzero(air[seen]):
        left = int(np.argmin(air[seen:, foot]))
        for channel in np.flatnonzero(abs(lie[seen, foot] - past[-1, foot]) > 1e-6):
            lie[seen:, foot, channel] = rejoin(lie[seen:, foot, channel], past[-2:, foot, channel], left)
    lie[: seen + 1] = past
    return lie


def laid(soles: np.ndarray, lie: np.ndarray) -> np.ndarray:
    """With the tilt as two more numbers."""
    result = np.concatenate([soles, lie[..., _TILT]], axis=-1)
    result[..., [X, Y, LIFT]] += lie[..., :3]
    return result


def balls_and_angles(body: Body, soles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of soles that have been laid: the ball's place, and the foot's pitch, roll and yaw."""
    balls, angles = balls_of(body, soles), soles.take((PITCH, ROLL, YAW), axis=-1)
    if (tilt := soles[..., TILT]).any():
        # The foot rolls over its print as it did, but in the plane of the ground.
        forward = ahead(soles[..., YAW])
        over = (on_floor(balls - soles[..., :3]) / forward).real + 1j * (balls[..., 2] - soles[..., LIFT])
        shift = over * (np.exp(-1j * tilt[..., 0]) - 1)
        balls += np.stack([(shift.real * forward).real, (shift.real * forward).imag, shift.imag], axis=-1)
        angles[..., :2] += tilt
    return balls, angles


def body_height(bearing: np.ndarray, fps: float) -> np.ndarray:
    """The root's z, from the (frames, 2) heights that bear it. The lower counts for more, as its leg must reach."""
    if not np.ptp(bearing):
        return bearing[:, 0]
    height = bearing.mean(axis=1) - STEPS.favour_lower * abs(bearing[:, 0] - bearing[:, 1])
    return blurred(height, STEPS.rise * fps, "held")


def _at_rest(ground: Underfoot, soles: np.ndarray, near: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """The z under each ball, and the slope. A foot that is half on a rug or a sill rests on that."""
    offsets = size * ahead(soles[:, YAW, None]) * np.array([0, 0.05, -0.15])
    points = on_floor(soles)[:, None] + offsets
    heights = ground.heights(points, near[:, None])
    slopes = ground.slopes(points[:, 0] + offsets[:, 2] / 3, heights[:, 0])
    rises = heights - heights[:, :1] - (offsets * slopes[:, None].conj()).real
    return heights[:, 0] + np.where(rises < STEPS.edge + 0.02, rises, 0).max(axis=1), slopes


def _carry_over(lie: np.ndarray, slope: np.ndarray, soles: np.ndarray) -> None:
    """Fills in one swing. Onto a step, the foot goes up and then forward; off one, forward and then down."""
    share, way = np.linspace(0, 1, len(lie)), on_floor(soles) - on_floor(soles[0])
    rise, gone = lie[-1, _Z] - lie[0, _Z], clamp((way / (way[-1] + 1e-9)).real, 0, 1)
    stepped = rise - (way[-1] * (slope[0] + slope[-1]).conj()).real / 2
    slope[:] = slope[0] + (slope[-1] - slope[0]) * ease(share)
    lie[:, LIE] = lie[0, _Z] + rise * share
    lag = STEPS.lag_up if stepped > 0 else STEPS.lag_down
    early, late = ease(share / (1 - lag)), ease((share - lag) / (1 - lag))
    onto = ease(abs(stepped) / STEPS.edge - 1)
    shift = onto * ((late if stepped > 0 else early) - gone) * way[-1]
    gone = gone + onto * ((late if stepped > 0 else early) - gone)
    lie[:, _Z] = lie[0, _Z] + (rise - stepped) * gone + stepped * (early if stepped > 0 else late)
    lie[:, 0], lie[:, 1] = shift.real, shift.imag


def _lacking(ground: Underfoot, soles: np.ndarray, lie: np.ndarray, slope: np.ndarray, size: float) -> np.ndarray:
    """How much higher each swinging foot must be for its toes and heel to clear the ground."""
    along = size * np.array([STEPS.toe + 0.02, 0, -STEPS.heel / 2, -STEPS.heel])
    offsets = ahead(soles[:, YAW, None]) * along * np.cos(soles[:, PITCH, None])
    sole = (lie[:, _Z] + soles[:, LIFT])[:, None] + (offsets * slope[:, None].conj()).real
    sole += np.maximum(np.sin(soles[:, PITCH, None]), 0) * np.maximum(-along, 0)
    points = (on_floor(soles) + on_floor(lie))[:, None] + offsets
    return np.maximum((ground.heights(points, lie[:, LIE, None]) - sole).max(axis=1, initial=0), 0)
