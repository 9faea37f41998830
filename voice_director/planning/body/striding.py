"""Lays the clips' steps along the root's path, before any foot is pinned."""

import numpy as np

from ...maths.curves import ease, on_floor, placed
from ...motion.feet import YAW, X
from ...plan.track import Track
from ..tuning import CORNERING, FOOTFALLS
from .leaning import leaned
from .mixing import HIPS, Mix


def free_pose(
    mix: Mix, root: Track, frames: np.ndarray, lean: np.ndarray, fps: float, size: float
) -> tuple[np.ndarray, np.ndarray]:
    """Soles, and the points of `mixing`, in world space.

    A foot that its gait puts ahead goes where the root will be by the time the gait would have caught up with it. So
    steps follow the path round a bend, and lengthen and shorten with the pace.
    """
    now, points = root.at(frames), mix.points()
    soles, lead, natural = mix.soles(abs(on_floor(now - root.at(frames - 1))) * fps)
    earlier, later = _between(root, frames + np.array([[-0.15], [0.15]]) * fps)[..., 2]
    turning = abs(later - earlier) / 0.3 * (1 - mix.recorded())
    pelvis = (points[:, HIPS.start] + points[:, HIPS.start + 1]) / 2
    soles[..., X] += np.outer(ease(turning / 2.5), (CORNERING.turning_stance, -CORNERING.turning_stance)) * size
    soles[..., X] -= (pelvis[:, 2] * np.tan(lean[:, 0]) * CORNERING.wide_step)[:, None]
    later = lead / natural[:, None] * fps
    stride = abs(on_floor(_between(root, frames[:, None] + later) - now[:, None])) / (abs(lead) + 1e-9)
    soles = placed(soles, _between(root, frames[:, None] + later / np.maximum(stride / FOOTFALLS.longest_stride, 1)))
    soles[..., YAW] += now[:, 2:]
    return soles, placed(leaned(points, pelvis, lean), now[:, None])


def _between(root: Track, frames: np.ndarray) -> np.ndarray:
    whole = np.floor(frames)
    share, (before, after) = (frames - whole)[..., None], root.at(np.add.outer((0, 1), whole.astype(int)))
    return before + (after - before) * share
