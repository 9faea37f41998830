"""A camera's mount, from the four corners of a rectangle on the floor."""

import math
from dataclasses import replace

import cv2
import numpy as np

from ..base.errors import DirectorError
from .mount import Mount

_WORST_MISS = 0.02  # of the picture's longer side


def mount_from(corners: np.ndarray, width: float, depth: float, guess: Mount) -> Mount:
    """`corners` are points of the picture, in any order. The floor's grid then lines up with the rectangle."""
    far, near = np.split(corners[np.argsort(corners[:, 1])], 2)
    clicked = np.vstack([near[np.argsort(near[:, 0])], far[np.argsort(-far[:, 0])]])
    outline = clicked.astype(np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < 0.002:
        raise DirectorError("those four clicks are not the corners of a rectangle on the floor")
    floor = np.array([(0, 0, 0), (width, 0, 0), (width, depth, 0), (0, depth, 0)], float)
    tried = [_posed(floor, clicked, replace(guess, view=view)) for view in range(30, 121)]
    # Seen square on, a rectangle says little about the lens, so the stated one is preferred.
    miss, mount = min(tried, key=lambda each: each[0] + 2e-5 * abs(each[1].view - guess.view))
    if not miss < _WORST_MISS or not 0.1 <= mount.height <= 20:
        raise DirectorError(f"those four clicks do not fit a rectangle {width:g} m wide and {depth:g} m deep")
    return mount


def _posed(floor: np.ndarray, clicked: np.ndarray, mount: Mount) -> tuple[float, Mount]:
    lens = np.diag([mount.focal, mount.focal, 1])
    _, turn, shift = cv2.solvePnP(floor, clicked, lens, np.zeros(4))
    miss = np.linalg.norm(cv2.projectPoints(floor, turn, shift, lens, np.zeros(4))[0][:, 0] - clicked, axis=1).max()
    right, down, forward = axes = cv2.Rodrigues(turn)[0]
    angles = -math.asin(forward[2]), math.atan2(-right[2], -down[2]), math.atan2(-forward[0], forward[1])
    tilt, roll, pan = (round(math.degrees(angle), 2) for angle in angles)
    return float(miss), Mount(round(float(-(axes.T @ shift)[2, 0]), 3), tilt, mount.view, roll, pan)
