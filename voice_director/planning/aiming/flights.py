"""The ballistic arcs of thrown props."""

import numpy as np

from ...maths.curves import on_floor
from ...world.clearance import CLEARANCE
from ...world.level import Level
from ...world.place import Place
from ..body.player import Player
from ..tuning import GRAVITY, THROWING


def arc(start: np.ndarray, end: np.ndarray, frames: int, fps: float) -> np.ndarray:
    u = np.linspace(0, 1, max(frames, 1) + 1)
    path = start + (end - start) * u[:, None]
    path[:, 2] += GRAVITY / 2 * (frames / fps) ** 2 * u * (1 - u)
    return path


def flight_between(here: Place, there: Place, level: Level, who: Player) -> int | None:
    """The frames that the lowest clear throw from one person to another takes; None if a wall is between them."""
    start, end = (np.add(place, (0, 0, THROWING.hand_height)) for place in (here, there))
    counts = (who.frames(lob * _flight_seconds(max(abs(there.flat - here.flat) - 1, 0))) for lob in THROWING.lobs)
    return next((count for count in counts if _clears(level, arc(start, end, count, who.fps), 0.1)), None)


def flight_to_rest(
    hand: np.ndarray, goal: complex, radius: float, level: Level, who: Player
) -> tuple[np.ndarray, bool]:
    """Higher where something is in the way, and short of the goal if that will not do. Also gives whether it is."""
    start = complex(on_floor(hand))
    distance, toward = abs(goal - start), (goal - start) / (abs(goal - start) + 1e-9)
    for short in np.arange(0, distance + 0.4, 0.4):
        rest = goal - toward * min(short, distance)
        z = level.surface_at(rest)
        if short < distance and z <= level.place(rest).z + CLEARANCE.step and not level.is_clear(rest, radius):
            continue
        # It bounces on for as far as the surface that it comes to rest on allows.
        runs_on = (min(0.18 * abs(rest - start), 1.2), 0.15, 0)
        run_on = next(r for r in runs_on if not r or abs(level.surface_at(rest - toward * r) - z) < 1e-3)
        for lob in THROWING.lobs:
            landing = rest - toward * run_on
            count = who.frames(lob * _flight_seconds(abs(landing - start)))
            path = arc(hand, np.array([landing.real, landing.imag, z + radius]), count, who.fps)
            path = _bounced(path, toward * run_on, who)
            if _clears(level, path, radius):
                return path, bool(short)
    return path, False


def _flight_seconds(distance: float) -> float:
    """Flat for a short throw, and never faster than a person throws."""
    return max(0.45 + 0.1 * min(distance, 8), (2 * distance / GRAVITY) ** 0.5 * 0.8)


def _bounced(path: np.ndarray, onward: complex, who: Player) -> np.ndarray:
    for bounce in THROWING.bounces:
        count, end = who.frames(bounce[0]), path[-1] + bounce[1] * np.array([onward.real, onward.imag, 0])
        u = np.arange(1, count + 1)[:, None] / count
        rolls = bounce is THROWING.bounces[-1]
        more = path[-1] + (end - path[-1]) * u * (2 - u) if rolls else arc(path[-1], end, count, who.fps)[1:]
        path = np.vstack([path, more])
    return path


def _clears(level: Level, path: np.ndarray, radius: float) -> bool:
    """Looks between the frames too, or a thin wall could fall between two."""
    between = np.linspace(0, len(path) - 1, 6 * len(path))
    fine = np.column_stack([np.interp(between, range(len(path)), axis) for axis in path.T])
    flat = on_floor(fine)
    for index in np.flatnonzero(level.ground.floor(level.z, with_doors=True).crowded(flat, 0.03)):
        if fine[index, 2] < level.surface_at(flat[index]) + radius - 1e-3:
            return False
    # What it lands on and bounces along is not in its way.
    flying = fine[:, 2] > fine[-1, 2] + 0.1
    flying |= abs(flat - flat[-1]) > 1.5
    return (
        level.ground.is_bare or not (level.ground.grid.things_at(flat[flying], fine[flying, 2], radius / 2) >= 0).any()
    )
