"""Key poses to a clip. A key names only the controls that it sets, so each part of the body keeps its own timing."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .curves import FPS, through
from .puppet import SIGNS, Arm, Controls, Reach, carried, reached, within_reach

Pose = dict[str, Any]

_WRIST = 69  # degrees
HANGING = Arm(forward=-3, out=8, twist=-12, elbow=17, palm_up=-8, flex=8)
STAND: Pose = {
    "hips": (0, 0, 0.954),
    "pelvis": (0, 0, 0),
    "chest": (1, 0, 0),
    "head": (1, 0, 0),
    "shrug": (0, 0),
    **{
        f"{side}_{part}": value
        for side, sign in SIGNS.items()
        for part, value in {
            "arm": HANGING,
            "foot": (sign * 0.115, 0.11, sign * 7),
            "heel": 0,
            "lift": 0,
            "knee": 0,
        }.items()
    },
}


@dataclass(frozen=True)
class Authored:
    kind: str
    controls: Controls
    events: dict[str, float] = field(default_factory=dict)  # Seconds.
    joints: tuple[str, ...] = ()
    anchored: bool = False


def both(**parts: Any) -> Pose:
    """The same value for the left and the right. A `Reach` is given for the left, and mirrored."""
    pose = {f"{side}_{part}": value for side in SIGNS for part, value in parts.items()}
    if isinstance(reach := parts.get("arm"), Reach):
        place, fingers, palm = ((-left, ahead, up) for left, ahead, up in reach[:3])
        pose["right_arm"] = Reach(place, fingers, palm, reach.elbow, reach.point)
    return pose


class Keys:
    def __init__(self, seconds: float, start: Pose = STAND, end: Pose | None = None) -> None:
        self.times = np.arange(round(seconds * FPS) + 1) / FPS
        self._keys: dict[str, dict[float, Any]] = {name: {} for name in STAND}
        self._guided: list[tuple[str, float, float]] = []
        self.carrier: str | None = None  # a joint that carries each `Reach` with it, from where it is when standing
        self.at(0, **start)
        self.at(self.times[-1], **(end or start))

    def at(self, time: float, **pose: Any) -> None:
        for name, value in pose.items():
            self._keys[name][round(time, 6)] = value

    def hold(self, start: float, end: float, **pose: Any) -> None:
        self.at(start, **pose)
        self.at(end, **pose)

    def guide(self, side: str, start: float, end: float) -> None:
        """Between these `Reach` keys the hand keeps to its path in the world, instead of swinging from the shoulder."""
        self._guided.append((side, start, end))

    def step(
        self,
        side: str,
        start: float,
        end: float,
        to: tuple[float, float, float],
        *,
        height: float = 0.035,
        leave: float = 18,
        land: float = -10,
    ) -> None:
        """One step, in the air from `start` to `end`. `leave` and `land` are the heel's angle at those moments."""
        foot, heel, lift = (f"{side}_{part}" for part in ("foot", "heel", "lift"))
        planted = self._keys[foot][max(time for time in self._keys[foot] if time <= start)]
        self.at(start, **{foot: planted, heel: leave, lift: 0})
        self.at(0.55 * start + 0.45 * end, **{lift: height})
        self.at(end, **{foot: to, heel: land, lift: 0})
        self.at(max(start - 0.16, 0), **{heel: 0})
        self.at(end + 0.14, **{heel: 0})

    def controls(self) -> Controls:
        arms = [f"{side}_arm" for side in SIGNS]
        body = within_reach({name: self._curve(keys) for name, keys in self._keys.items() if name not in arms})
        return body | {f"{side}_arm": self._arm(side, body) for side in SIGNS}

    def _curve(self, keys: dict[float, Any]) -> np.ndarray:
        times = sorted(keys)
        return through(times, [keys[time] for time in times], self.times)

    def _arm(self, side: str, body: Controls) -> np.ndarray:
        keys = self._keys[f"{side}_arm"]
        angles = {time: key for time, key in keys.items() if not isinstance(key, Reach)}
        goals = {time: key for time, key in keys.items() if isinstance(key, Reach)}
        if goals:
            path = self._curve({-1: goals[min(goals)], **goals})
            solved = _eased(reached(body, side, carried(body, self.carrier, path) if self.carrier else path))
            spans = [(time, time) for time in goals] + [(a, b) for guided, a, b in self._guided if guided == side]
            for start, end in spans:
                for frame in range(round(start * FPS), round(end * FPS) + 1):
                    angles[self.times[frame]] = solved[frame]
        return self._curve(angles)


def _eased(angles: np.ndarray) -> np.ndarray:
    """No wrist bends further than it comfortably can."""
    angles[:, 5:] *= np.minimum(1, _WRIST / np.maximum(np.hypot(*angles[:, 5:].T), 1e-9))[:, None]
    return angles
