"""Writes a figure's sampled motion as BVH text under our joint names: centimetres, Y up."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...maths import rotation
from ...maths.rotation import X, Y, Z
from ..skeleton import INDEX, JOINTS, PARENTS

_TO_FILE = np.array([X, Z, -Y]).T
_CHANNELS = "CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation"


def bvh_text(joints: Sequence[str], rest: np.ndarray, places: np.ndarray, turns: np.ndarray, frame_time: float) -> str:
    """`joints` are some of ours, in our order, and `rest` is where they stand, in any axes.

    `places` (frames, joints, 3) are in the world, Z up, and `turns` are world rotations away from `rest`.
    """
    parents = [_parent(joint, joints) for joint in joints]
    at = dict(zip(joints, rest, strict=True))
    rise = (at["LeftArm"] + at["RightArm"]) / 2 - (at["LeftFoot"] + at["RightFoot"]) / 2
    up = np.eye(3)[np.abs(rise).argmax()]
    across = at["LeftUpLeg"] - at["RightUpLeg"]
    is_figure = np.linalg.norm(np.cross(across, up)) > 1e-6 and rise.any()  # Empties with nothing turned may be a heap.
    stance = rotation.from_axes(across, up * np.sign(rise @ up)) if is_figure else rotation.IDENTITY
    rest, turns = rotation.rotate(rotation.inverse(stance), rest), rotation.multiply(turns, stance)

    back = rotation.inverse(turns[:, parents])
    offsets, shifts = rest - rest[parents], rotation.rotate(back, places - places[:, parents])
    local = rotation.multiply(back, turns)
    offsets[0], shifts[:, 0], local[:, 0] = 0, places[:, 0], turns[:, 0]
    rows = np.concatenate([100 * shifts @ _TO_FILE, file_degrees(local)], axis=-1).reshape(len(places), -1)

    def block(joint: int) -> Iterator[str]:
        inside = [f"OFFSET {_numbers(100 * offsets[joint] @ _TO_FILE)}", _CHANNELS]
        below = [line for child, above in enumerate(parents) if above == joint for line in block(child)]
        inside += below or ["End Site", "{", f"\tOFFSET {_numbers(30 * offsets[joint] @ _TO_FILE)}", "}"]
        yield from (f"{'JOINT' if joint else 'ROOT'} {joints[joint]}", "{", *(f"\t{line}" for line in inside), "}")

    motion = ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {frame_time:.8f}", *map(_numbers, rows)]
    return "\n".join(["HIERARCHY", *block(0), *motion, ""])


def _parent(joint: str, present: Sequence[str]) -> int:
    above = PARENTS[INDEX[joint]]
    while above >= 0 and JOINTS[above] not in present:
        above = PARENTS[above]
    return present.index(JOINTS[above]) if above >= 0 else -1


def file_degrees(turns: np.ndarray) -> np.ndarray:
    """About Z, Y and X. The last is read with the first undone, so a quarter turn about Y loses nothing."""
    x, y, z = (rotation.rotate(turns, axis) @ _TO_FILE for axis in _TO_FILE.T)
    first = np.arctan2(x[..., 1], x[..., 0])
    across = np.stack([-np.sin(first), np.cos(first), 0 * first], axis=-1)
    second = np.arctan2(-x[..., 2], np.hypot(x[..., 0], x[..., 1]))
    third = np.arctan2(-(z * across).sum(axis=-1), (y * across).sum(axis=-1))
    return np.degrees(np.stack([first, second, third], axis=-1))


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{round(value, 4) + 0.0:.9g}" for value in values)
