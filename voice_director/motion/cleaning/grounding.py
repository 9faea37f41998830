"""Puts captured feet on the floor: level, flat and still while they bear weight, and never through it."""

from dataclasses import replace

import numpy as np

from ...maths import curves, filters, rotation
from ...maths.rotation import X, Y, Z
from ..skeleton import both
from ..world_motion import FEET, SHINS, UPPER_BODY, Performance

_FLAT, _ROLLING = np.radians([3, 14])  # A planted foot's pitch is zeroed below the first, and kept above the second.
_LONGEST_FLIGHT = 1.2  # seconds
_SEATED = 0.135  # metres from the floor to an adult's hips
_PIVOT = np.radians(20)  # A planted foot that turns less is only wobbling.


def with_true_soles(performance: Performance) -> Performance:
    """Takes out each foot's constant tilt, which comes from where its markers sat: a low, still foot is flat."""
    feet = performance.turns[:, FEET]
    speeds = np.linalg.norm(np.gradient(performance.ankles, axis=0), axis=-1) * performance.rate
    for side in (0, 1):
        heights = performance.ankles[:, side, 2]
        low = heights < np.percentile(heights, 5) + 0.025 * performance.size
        flat = low & (speeds[:, side] <= curves.middle(speeds[low, side]))
        up = curves.middle(rotation.rotate(rotation.inverse(feet[flat, side]), Z))
        if up[2] > np.cos(np.radians(35)):
            feet[:, side] = rotation.multiply(feet[:, side], rotation.between(Z, up))
    return performance.with_turns(FEET, feet)


def levelled(performance: Performance, contacts: np.ndarray) -> Performance:
    """Moves the whole body up or down, slowly, so that the floor under its planted feet is at 0."""
    heights = performance.soles()[..., 2].min(axis=-1)
    floor = np.full(len(performance), heights.min())
    known = np.zeros(len(performance), dtype=bool)
    for side in (0, 1):
        for span in curves.spans(contacts[:, side]):
            middle = (span.start + span.stop) // 2
            floor[middle], known[middle] = curves.middle(heights[span, side]), True
    # Capture from video drifts and plants no foot, but nobody flies for long: there, each low point is a landing.
    lowest = heights.min(axis=-1)
    dips = lowest == -filters.greatest(-lowest, round(performance.rate * _LONGEST_FLIGHT / 2))
    for span in curves.spans(~contacts.any(axis=-1)):
        if span.stop - span.start > _LONGEST_FLIGHT * performance.rate:
            lowest_above_legs = performance[span].places()[:, UPPER_BODY, 2].min(axis=-1)
            is_up = lowest[span] + 0.2 * performance.size < lowest_above_legs  # not lying down
            floor[span], known[span] = lowest[span], dips[span] & is_up
    if known.any():
        floor = filters.smoothed(curves.bridge(floor, known), performance.rate / 2, "odd")
    return performance.moved(-floor[:, None] * Z)


def on_its_seat(performance: Performance) -> Performance:
    """A stout figure sits on the floor with its hips well up. With nothing else to hold them there, ours come down."""
    places, size = performance.places(), performance.size
    props = places[:, [*SHINS, *both("Hand")], 2].min(axis=1)
    legs_out = np.linalg.norm((performance.ankles - performance.hips[:, None])[..., :2], axis=-1).min(axis=1)
    share = curves.ease_between(legs_out / size, 0.4, 0.55) * curves.ease_between(
        -performance.hips[:, 2] / size, -0.5, -0.4
    )
    faces_up = rotation.rotate(performance.turns[:, 0], -Y)[:, 2] > 0
    drop = share * (faces_up & (props > 0.1 * size)) * np.maximum(performance.hips[:, 2] - _SEATED * size, 0)
    return replace(performance, hips=performance.hips - filters.smoothed(drop, performance.rate / 2)[:, None] * Z)


def planted(performance: Performance, contacts: np.ndarray) -> Performance:
    """Each planted foot rolls from heel to ball about a point that stays put. The swing takes up the difference."""
    performance = _flattened(performance, contacts)
    soles, ankles = performance.soles(), performance.ankles.copy()
    for side in (0, 1):
        sole, down = soles[:, side], contacts[:, side]
        heights = sole[..., 2].min(axis=-1)
        pivots = (sole[1:, :, 2] + sole[:-1, :, 2]).argmin(axis=-1)
        steps = np.diff(sole, axis=0)[np.arange(len(pivots)), pivots]
        slid = np.concatenate([np.zeros((1, 3)), steps.cumsum(axis=0)])
        for span in curves.spans(down):
            slid[span] -= curves.middle(slid[span])
        slid[:, 2] = heights
        ankles[:, side] -= curves.bridge(slid, down)
    return above_floor(replace(performance, ankles=ankles), contacts, clearance=0.012 * performance.size)


def above_floor(performance: Performance, contacts: np.ndarray, clearance: float = 0) -> Performance:
    """Sets planted soles at height 0, and lifts swinging ones that would scuff."""
    heights = performance.soles()[..., 2].min(axis=-1)
    swinging = 1 - filters.envelope(contacts.astype(float), performance.rate * 0.04)
    lacking = np.maximum(clearance * swinging - heights, 0) * ~contacts
    lift = np.maximum(filters.envelope(lacking, performance.rate * 0.04) * swinging, lacking)
    return replace(performance, ankles=performance.ankles + np.where(contacts, -heights, lift)[..., None] * Z)


def _flattened(performance: Performance, contacts: np.ndarray) -> Performance:
    feet = performance.turns[:, FEET]
    yaw = rotation.heading(feet)
    up = rotation.rotate(rotation.inverse(feet), Z)
    roll, pitch = -np.arcsin(np.clip(up[..., 0], -1, 1)), np.arctan2(up[..., 1], up[..., 2])
    weight = filters.envelope(contacts.astype(float), performance.rate * 0.06)
    roll *= 1 - weight
    pitch *= 1 - weight * (1 - curves.ease_between(np.abs(pitch), _FLAT, _ROLLING))
    for side in (0, 1):
        wobble = np.zeros(len(yaw))
        for span in curves.spans(contacts[:, side]):
            off = yaw[span, side] - curves.middle(yaw[span, side])
            wobble[span] = off * np.exp(-((off / _PIVOT) ** 4))
        yaw[:, side] -= curves.bridge(wobble, contacts[:, side])
    tilt = rotation.multiply(rotation.about(Y, roll), rotation.about(X, pitch))
    return performance.with_turns(FEET, rotation.multiply(rotation.about(Z, yaw), tilt))
