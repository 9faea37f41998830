"""Corrections to the upper body."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...maths import curves, filters, rotation
from ...maths.rotation import IDENTITY, X, Y, Z
from ..skeleton import INDEX, both
from ..world_motion import HIPS, SHINS, THIGHS, Performance

_ARMS, _FOREARMS, _HANDS = both("Arm"), both("ForeArm"), both("Hand")
_CHEST, _NECK, _HEAD = INDEX["Spine2"], INDEX["Neck"], INDEX["Head"]
# An adult's thigh and hand as capsules, in metres.
_THIGH_RADII, _HAND_RADIUS, _HAND_LENGTH = (0.095, 0.06), 0.03, 0.17
# CMU's hip joints sit towards the front of the pelvis, so a figure built on them seems to topple forwards.
_HIP_MARKER_LEAD = 0.035
_SHOULDER_DROOP = np.radians(6)  # Its collar bones never move, and would stay raised as in the T-pose.


def calibrated(performance: Performance) -> Performance:
    """For capture with no trustworthy rest pose: takes the usual carriage as square and level, and eases the wrists."""
    turns = performance.turns.copy()
    upright = rotation.rotate(turns[:, _CHEST], Z)[:, 2]
    usual = upright >= curves.middle(upright)
    facing = rotation.about(Z, rotation.heading(turns[:, HIPS]))
    trunk = slice(HIPS, _CHEST + 1)
    across = rotation.rotate(rotation.inverse(turns[usual, trunk]), rotation.rotate(facing[usual, None], X)).mean(
        axis=0
    )
    turns[:, trunk] = rotation.multiply(turns[:, trunk], rotation.between(X, across))
    droop = rotation.about(np.array([Y, -Y]), _SHOULDER_DROOP)
    turns[:, both("Shoulder")] = rotation.multiply(turns[:, [_CHEST]], droop)
    head = _mean(rotation.multiply(rotation.inverse(turns[:, _HEAD]), facing)[usual])
    turns[:, _HEAD] = rotation.multiply(turns[:, _HEAD], head)
    turns[:, _NECK] = rotation.mix(turns[:, _CHEST], turns[:, _HEAD], 0.5)
    wrists = rotation.multiply(rotation.inverse(turns[:, _FOREARMS]), turns[:, _HANDS])
    turns[:, _HANDS] = rotation.multiply(turns[:, _FOREARMS], rotation.mix(IDENTITY, wrists, 0.5))
    back = rotation.rotate(facing, Y * _HIP_MARKER_LEAD * performance.size)
    return replace(performance, hips=performance.hips + back, turns=turns)


def with_hands_clear(performance: Performance) -> Performance:
    """Swings each arm out from the shoulder just enough that its hand passes outside the hip and the thigh."""
    places, turns, size = performance.places(), performance.turns, performance.size
    outwards = np.array([X, -X])
    palm = rotation.rotate(turns[:, _HANDS], outwards * _HAND_LENGTH * size)
    hand = places[:, _HANDS] + np.array([0, 0.5, 1])[:, None, None, None] * palm - places[:, _ARMS]
    axis = rotation.rotate(rotation.about(Z, rotation.heading(turns[:, [_CHEST]])), np.array([-Y, Y]))
    top = places[:, THIGHS] + rotation.rotate(turns[:, [HIPS]], Z * 0.05 * size)
    thigh = places[:, SHINS] - top

    from_top, thigh_share = places[:, _ARMS] - top, thigh / rotation.dot(thigh, thigh)[..., None]

    def depth(hand: np.ndarray, where: Any) -> np.ndarray:
        points = from_top[where] + hand
        along = np.clip(rotation.dot(points, thigh_share[where]), 0, 1)
        radius = (_THIGH_RADII[0] + along * (_THIGH_RADII[1] - _THIGH_RADII[0]) + _HAND_RADIUS) * size
        return (radius - rotation.length(points - along[..., None] * thigh[where])).max(axis=0)

    angle = np.maximum(depth(hand, ...), 0) / (0.55 * size)
    if not (inside := angle > 0).any():
        return performance
    hand, pivot = hand[:, inside], axis[inside]
    level, across = rotation.dot(hand, pivot)[..., None] * pivot, rotation.cross(pivot, hand)
    for _ in range(7):
        so_far = angle[inside][:, None]
        swung = level + (hand - level) * np.cos(so_far) + across * np.sin(so_far)
        angle[inside] += np.maximum(depth(swung, inside), 0) / (0.55 * size)
    swing = rotation.about(axis, filters.envelope(np.minimum(angle, np.radians(20)), performance.rate * 0.2))
    arms = _ARMS + _FOREARMS + _HANDS
    return performance.with_turns(arms, rotation.multiply(np.tile(swing, (1, 3, 1)), turns[:, arms]))


def with_hands_above_floor(performance: Performance) -> Performance:
    """Bends each elbow until its wrist is up, and lays the hand along the floor."""
    places, turns, clear = performance.places(), performance.turns.copy(), _HAND_RADIUS * performance.size
    shoulder, elbow, wrist = places[:, _ARMS], places[:, _FOREARMS], places[:, _HANDS]
    fingers = rotation.rotate(turns[:, _HANDS], np.array([X, -X]))
    length = _HAND_LENGTH * performance.size
    if min(wrist[..., 2].min(), (wrist + length * fingers)[..., 2].min() + clear / 2) >= clear:
        return performance
    goal = wrist + np.maximum(clear - wrist[..., 2:], 0) * Z
    upper, lower, span = (
        rotation.length(a - b)[..., None] for a, b in ((elbow, shoulder), (wrist, elbow), (goal, shoulder))
    )
    line, along = (goal - shoulder) / span, np.clip((span**2 + upper**2 - lower**2) / (2 * span), -upper, upper)
    crook = elbow - (shoulder + wrist) / 2 + rotation.rotate(turns[:, _ARMS], 0.02 * Y)  # A straight arm bends back.
    crook = rotation.unit(crook - rotation.dot(crook, line)[..., None] * line)
    bent = np.where(
        goal[..., 2:] > wrist[..., 2:], shoulder + along * line + np.sqrt(upper**2 - along**2) * crook, elbow
    )
    rise = np.maximum(fingers[..., 2:], (clear / 2 - goal[..., 2:]) / length)
    ahead = rotation.unit((fingers + 0.02 * rotation.rotate(turns[:, [_CHEST]], Z - Y)) * (1, 1, 0))
    laid = np.where(rise > fingers[..., 2:], ahead * np.sqrt(np.maximum(1 - rise**2, 0)) + rise * Z, fingers)
    for joints, was, now in (
        (_ARMS, elbow - shoulder, bent - shoulder),
        (_FOREARMS, wrist - elbow, goal - bent),
        (_HANDS, fingers, laid),
    ):
        turns[:, joints] = rotation.multiply(rotation.between(was, now), turns[:, joints])
    return replace(performance, turns=turns)


def _mean(turns: np.ndarray) -> np.ndarray:
    return rotation.unit(rotation.continuous(turns).mean(axis=0))
