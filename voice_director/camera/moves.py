"""Pans, tilts, pedestals, dollies, trucks, arcs and cranes: each is eased, and added to where the shot would be."""

import numpy as np

from ..maths import filters
from ..maths.curves import clamp, lengths
from ..plan.shot_setup import LONG, Setup
from . import framing
from .framing import AIM, EYE, SPREAD, UP
from .tuning import FRAMING, MOVES


def progress(setup: Setup, kind: str, frames: np.ndarray, fps: float) -> np.ndarray:
    """How many moves of that kind have been made by each frame. Right, up and out count as positive."""
    total = np.zeros(len(frames))
    for each in setup.moves:
        if each.move.kind == kind:
            u = clamp((frames - each.frame) / (MOVES.seconds[each.move.pace] * fps), 0, 1)
            total += u * u * (3 - 2 * u) * (1 if each.move.way in ("right", "up", "out") else -1)
            # There is little room above a head, so a shot that opens by tilting down starts high and lands on it.
            total += (kind, each.move.way, each.frame) == ("tilt", "down", setup.start)
    return total


def moved(
    poses: np.ndarray,
    setup: Setup,
    frames: np.ndarray,
    kept: np.ndarray | None,
    ground: np.ndarray,
    fps: float,
    aspect: float,
) -> np.ndarray:
    """After every move but a pan. The points `kept`, (frames, points, 3), stay in the picture."""
    kinds = ("tilt", "pedestal", "dolly", "truck", "arc", "crane")
    tilt, pedestal, dolly, truck, arc, crane = made = np.array([progress(setup, kind, frames, fps) for kind in kinds])
    if setup.angle == "view":  # It cannot leave the eyes.
        made[1:] = 0
    elif setup.angle == "top":  # Up is away.
        dolly, pedestal, crane = dolly + pedestal + crane.clip(0), 0 * pedestal, crane.clip(max=0)
    elif setup.size < LONG:  # From far below, a near face soon leaves the frame.
        pedestal, crane = (np.where(each < 0, MOVES.tight_descent * each, each) for each in (pedestal, crane))
    if not made.any():
        return poses
    before = lengths(poses[:, AIM] - poses[:, EYE])
    share = np.maximum(MOVES.dolly**dolly, np.minimum(FRAMING.nearest / before, 1))
    poses = framing.orbited(poses, MOVES.arc * arc, MOVES.crane * crane, share, ground)
    distance, axes = before * share, framing.axes_looking(poses[:, AIM] - poses[:, EYE])
    half = distance * poses[:, SPREAD]
    if setup.size < LONG and setup.angle != "top":  # A dolly keeps its headroom.
        lift = ((1 - 2 * FRAMING.headroom) * (before - distance) * poses[:, SPREAD])[:, None] * UP
        poses[:, :6] += np.hstack([lift, lift])
    across, rise = MOVES.truck * truck * distance, MOVES.pedestal * pedestal * np.maximum(distance, 2.5)
    rise = np.maximum(rise, ground + FRAMING.lowest - poses[:, 2])
    turn = [across / half / aspect, rise / half + 2 * MOVES.tilt * tilt]
    if kept is not None:
        under_way = np.maximum.accumulate(abs(made).max(axis=0)).clip(max=1)
        places = framing.on_screen(kept, poses, aspect)[:2]
        turn = [_within(wish, place, under_way, fps) for wish, place in zip(turn, places, strict=True)]
    shift = (turn[0] * half * aspect)[:, None] * axes[:, 0] + (turn[1] * half)[:, None] * axes[:, 1]
    poses[:, EYE] += shift if setup.angle == "top" else across[:, None] * axes[:, 0] + rise[:, None] * UP
    poses[:, AIM] += shift
    return poses


def panned(poses: np.ndarray, setup: Setup, frames: np.ndarray, fps: float, aspect: float) -> np.ndarray:
    """A pan comes last, as nothing is to bring the subject back."""
    pan = progress(setup, "pan", frames, fps)
    if not pan.any():
        return poses
    sight, poses = poses[:, AIM] - poses[:, EYE], poses.copy()
    angle = pan * MOVES.pan * 2 * np.arctan(poses[:, SPREAD] * aspect)
    if setup.angle == "top":
        slide = (angle * lengths(sight))[:, None] * framing.axes_looking(sight)[:, 0]
        poses[:, :6] += np.hstack([slide, slide])
    else:
        turned = (sight[:, 0] + 1j * sight[:, 1]) * np.exp(-1j * angle)
        poses[:, 3:5] = poses[:, :2] + np.column_stack([turned.real, turned.imag])
    return poses


def _within(wish: np.ndarray, places: np.ndarray, under_way: np.ndarray, fps: float) -> np.ndarray:
    """As much of a shift of the picture, in half frames, as leaves the places inside it."""
    room = MOVES.safe - filters.envelope(
        np.column_stack([-places.min(axis=1), places.max(axis=1)]).clip(-3, 3), 0.6 * fps
    )
    limit = np.maximum(np.where(wish > 0, *room.T), 1e-3)
    return limit * np.tanh(wish / limit) + under_way * (room.clip(max=0) @ (1, -1))
