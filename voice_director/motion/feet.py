"""A foot's pose as a footprint and a roll over it, so that pinning the print leaves the heel-to-toe roll alone.

A sole is six numbers: the print's x and y (where the ball would be with the foot flat), its yaw, the lift of the
lowest part, the pitch (toes down is positive) and the roll. The foot's rotation is Euler XYZ of pitch, roll and yaw.
"""

import numpy as np

from ..maths import rotation
from .skeleton import INDEX, Body, both

X, Y, YAW, LIFT, PITCH, ROLL = range(6)


def soles_of(body: Body, places: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """(samples, 2, 6), from what `Body.pose` gives."""
    turn = turns[:, both("Foot")]
    across = rotation.rotate(turn, rotation.X)
    yaw = np.unwrap(np.arctan2(across[..., 1], across[..., 0]), axis=0)
    roll = -np.arcsin(np.clip(across[..., 2], -1, 1))
    rest = rotation.multiply(rotation.inverse(_turn(0 * yaw, roll, yaw)), turn)
    pitch = np.unwrap(2 * np.arctan(rest[..., 1] / (rest[..., 0] + 1e-12)), axis=0)
    x, y, lift = np.moveaxis(places[:, both("ToeBase")] - _ball_over_print(body, pitch, yaw), -1, 0)
    return np.stack([x, y, yaw, lift, pitch, roll], axis=-1)


def balls_of(body: Body, soles: np.ndarray) -> np.ndarray:
    return soles[..., [X, Y, LIFT]] + _ball_over_print(body, soles[..., PITCH], soles[..., YAW])


def ankles_of(body: Body, soles: np.ndarray) -> np.ndarray:
    turn = _turn(soles[..., PITCH], soles[..., ROLL], soles[..., YAW])
    return balls_of(body, soles) + rotation.rotate(turn, body.rest[both("Foot")] - body.rest[both("ToeBase")])


def _turn(pitch: np.ndarray, roll: np.ndarray, yaw: np.ndarray) -> np.ndarray:
    tilt = rotation.multiply(rotation.about(rotation.Y, roll), rotation.about(rotation.X, pitch))
    return rotation.multiply(rotation.about(rotation.Z, yaw), tilt)


def _ball_over_print(body: Body, pitch: np.ndarray, yaw: np.ndarray) -> np.ndarray:
    """With the toes up the foot hinges on its heel, which takes the ball up and back."""
    ball, ankle = body.rest[INDEX["LeftToeBase"]], body.rest[INDEX["LeftFoot"]]
    length, height = ankle[1] - ball[1] + body.heel, ball[2]
    raised = np.maximum(-pitch, 0)
    back = length * (1 - np.cos(raised)) + height * np.sin(raised)
    up = length * np.sin(raised) + height * np.cos(raised)
    return np.stack([-back * np.sin(yaw), back * np.cos(yaw), up], axis=-1)
