"""Moves footprints off the edges of steps, so that each foot is on a tread and clear of the risers."""

import numpy as np

from ...maths.curves import ahead, on_floor, runs
from ...motion.feet import YAW, X, Y
from ...world.underfoot import Underfoot
from ..tuning import STEPS

_SPACING = 0.025  # metres between the points at which the ground is felt
_SHIFTS = np.arange(-10, 11)  # forward, in those points
_ASIDE = 0.05 * np.arange(-2, 3)  # metres; a print may move to any but the outermost
_FELT = np.arange(-26, 22)
_MOVES = (_SPACING * _SHIFTS + 1j * _ASIDE[1:-1, None]).ravel()


def onto_treads(
    prints: np.ndarray, air: np.ndarray, near: np.ndarray, ground: Underfoot, seen: int, size: float
) -> None:
    """Changes the `prints` (frames, 2, 3) that begin after `seen`. `near` is the ground's z under the body.

    They are chosen together, or on a flight one foot might go forward and the next back, onto the same tread.
    """
    stances = sorted((start, end, foot) for foot in (0, 1) for start, end in runs(~air[:, foot]) if start > seen)
    if not stances:
        return
    starts, ends, feet = np.array(stances).T
    balls, forward = on_floor(prints[starts, feet]), ahead(prints[starts, feet, YAW])
    z = near[np.minimum((starts + ends) // 2, starts + 6)]
    if not (at_steps := ground.is_near_a_step(balls - 0.06 * forward, z)).any():
        return
    prices, heights = np.zeros((2, len(balls), len(_MOVES)))
    heights += z[:, None]
    felt = balls[at_steps, None, None] + forward[at_steps, None, None] * (_SPACING * _FELT + 1j * _ASIDE[:, None])
    prices[at_steps], heights[at_steps] = _judged(ground.heights(felt, z[at_steps, None, None]), size)
    prices[~at_steps] = 9 * (_MOVES != 0)
    prices += (_MOVES.real / STEPS.shift) ** 2 + (_MOVES.imag / STEPS.shift_aside) ** 2
    moves = _MOVES[_cheapest(prices, heights)] * forward
    for (start, end, foot), move in zip(stances, moves.tolist(), strict=True):
        prints[start:end, foot, X] += move.real
        prints[start:end, foot, Y] += move.imag


def _judged(felt: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """For (prints, aside, forward) heights: how badly a foot would stand after each move, and how high."""
    size, balls = min(size, 1.5), _SHIFTS - _FELT[0]
    own = felt[:, 1:-1, balls]

    def share(way: int, back: float, front: float, lines: slice = slice(1, -1)) -> np.ndarray:
        """Of the ground from so far behind the ball to so far ahead, that is a step up (1) or down (-1) from it."""
        stretch = np.arange(round(back * size / _SPACING), round(front * size / _SPACING) + 1)
        rises = felt[:, lines][..., balls[:, None] + stretch] - own[..., None]
        return (way * rises > STEPS.edge + 0.1 * abs(stretch) * _SPACING).mean(axis=-1)

    heel, toe = -STEPS.heel, STEPS.toe
    prices = 30 * (share(1, 0.8 * heel, toe) > 0) + 30 * (share(-1, -0.05, 0) > 0)
    prices = prices + 3 * share(1, heel, heel) + 2 * share(-1, 0.025, 0.025)
    prices += 10 * (share(1, heel, toe, slice(0, -2)) + share(1, heel, toe, slice(2, None)))
    # Room to lift the toes past the next riser matters more than a heel that hangs over.
    prices += 3 * share(1, toe, toe + 0.075) + 2 * share(1, heel - 0.05, heel) + 1.5 * share(-1, heel, toe)
    return prices.reshape(len(felt), -1), own.reshape(len(felt), -1)


def _cheapest(prices: np.ndarray, heights: np.ndarray) -> list[int]:
    uneven, totals, came_from = (abs(_MOVES[:, None] - _MOVES) / STEPS.shift) ** 2, prices[0], []
    for price, before, height in zip(prices[1:], heights, heights[1:], strict=False):
        ways = totals[:, None] + uneven + 12 * (abs(before[:, None] - height) > STEPS.one_at_a_time)
        came_from.append(ways.argmin(axis=0))
        totals = ways.min(axis=0) + price
    chosen = [int(totals.argmin())]
    for best in reversed(came_from):
        chosen.append(int(best[chosen[-1]]))
    return chosen[::-1]
