"""Bends a performance's legs to reach its ankles."""

from dataclasses import replace

import numpy as np

from ..maths import curves, filters, rotation
from ..maths.curves import ease_between
from ..maths.rotation import X, Z
from .skeleton import Body
from .world_motion import FEET, SHINS, THIGHS, TOES, Performance

# A straighter knee snaps: the last degrees of bend change the leg's length by almost nothing.
_KNEE_DOWN = 0.07, 0.3  # metres up, on an adult: on the floor, and clear of it
LEAST_BEND = np.radians(8)
_STANDING_BEND = np.radians(11)


def standing_tall(performance: Performance, contacts: np.ndarray) -> Performance:
    """Takes out the slight constant crouch of a skeleton whose legs were measured too long."""
    slack = _slack(performance, _STANDING_BEND)[contacts]
    # A walker's knee is nearly straight for much of each step; anyone else's only at moments.
    walking = contacts.any(axis=-1).all() and contacts.mean() < 0.75
    rise = np.clip(np.percentile(slack, 45 if walking else 15), 0, 0.025 * performance.size) if slack.size else 0
    return replace(performance, hips=performance.hips + rise * Z)


def within_reach(performance: Performance, contacts: np.ndarray) -> Performance:
    """Lowers the hips wherever, and only as far as, a planted foot is out of reach."""
    excess = (np.maximum(-_slack(performance, LEAST_BEND), 0) * contacts).max(axis=-1)
    return replace(performance, hips=performance.hips - filters.envelope(excess, performance.rate * 0.12)[:, None] * Z)


def with_legs(performance: Performance) -> Performance:
    """Two-bone IK. Each knee is a hinge about X, and points the way that the source's did."""
    rest = performance.body.rest
    thigh, shin = rest[SHINS] - rest[THIGHS], rest[FEET] - rest[SHINS]
    sockets = performance.sockets()
    reach = performance.ankles - sockets
    # In the hinge's plane the bones are shorter by any sideways slant, and may be bent at rest.
    upper, lower = (np.linalg.norm(bone[:, 1:], axis=-1) for bone in (thigh, shin))
    rest_bend = np.arctan2(shin[:, 1], -shin[:, 2]) - np.arctan2(thigh[:, 1], -thigh[:, 2])
    cosine = ((reach**2).sum(axis=-1) - (thigh + shin)[:, 0] ** 2 - upper**2 - lower**2) / (2 * upper * lower)
    knee = rotation.about(X, np.arccos(np.clip(cosine, -0.95, np.cos(LEAST_BEND))) - rest_bend)
    leg = thigh + rotation.rotate(knee, shin)
    hinge = rotation.rotate(performance.turns[:, THIGHS], X) + rotation.rotate(performance.turns[:, SHINS], X)
    thighs = rotation.multiply(rotation.from_axes(hinge, -reach), rotation.inverse(rotation.from_axes(X, -leg)))
    solved = performance.with_turns(THIGHS + SHINS, np.concatenate([thighs, rotation.multiply(thighs, knee)], axis=1))
    return replace(solved, ankles=sockets + rotation.rotate(thighs, leg))


def with_knees_down(performance: Performance, heights: np.ndarray) -> Performance:
    """Moves the hips up or down wherever the lower knee should be on the floor. `heights` are that knee's.

    Hips are placed by the whole leg's length, but in kneeling only the thigh holds them up.
    """
    if not (down := 1 - ease_between(heights / performance.size, *_KNEE_DOWN)).any():
        return performance
    fitted = performance
    for _ in range(4):
        miss = heights - with_legs(fitted).places()[:, SHINS, 2].min(axis=1)
        fitted = replace(fitted, hips=fitted.hips + (miss * (down > 0))[:, None] * Z)
    return with_legs(replace(performance, hips=performance.hips + (fitted.hips - performance.hips) * down[:, None]))


def with_toes(performance: Performance) -> Performance:
    """Toes lie along the floor while the heel is up, and straighten as the foot leaves it. Captured ones twitch."""
    feet = performance.turns[:, FEET]
    up = rotation.rotate(rotation.inverse(feet), Z)
    pitch = np.arctan2(up[..., 1], up[..., 2])
    near = 1 - curves.ease_between(performance.soles()[:, :, 1, 2], 0.005, 0.09 * performance.size)
    bend = np.clip(pitch, 0, np.radians(70)) * near
    return performance.with_turns(TOES, rotation.multiply(feet, rotation.about(X, -bend)))


def _slack(performance: Performance, bend: float) -> np.ndarray:
    """(samples, 2): how far the hips could rise before each knee straightened to `bend`."""
    reach = performance.sockets() - performance.ankles
    rise = _length(performance.body, bend) ** 2 - (reach[..., :2] ** 2).sum(axis=-1)
    return np.sqrt(np.maximum(rise, 0)) - reach[..., 2]


def _length(body: Body, bend: float) -> np.ndarray:
    thigh, shin = body.rest[SHINS] - body.rest[THIGHS], body.rest[FEET] - body.rest[SHINS]
    upper, lower = (np.linalg.norm(bone[:, 1:], axis=-1) for bone in (thigh, shin))
    return np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(bend) + (thigh + shin)[:, 0] ** 2)
