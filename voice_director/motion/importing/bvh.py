"""Reads BVH files, in their own units, axes and joint names."""

import itertools
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...base import files, limits
from ...base.errors import DirectorError
from ...maths import rotation
from ..skeleton import generations

_AXES = "xyz"
_POSITIONS = {axis + "position" for axis in _AXES}
_CHANNELS = _POSITIONS | {axis + "rotation" for axis in _AXES}
_LARGEST = 1e9  # No real length or angle comes near it, and squares of it stay finite.
_MOST_BYTES = 200_000_000
_MOST_POSES = 5_000_000  # joints times frames
_MOST_LINES = 4 * limits.FRAMES
_LONGEST_LINE = 200 * limits.JOINTS
_LONGEST_NAME = 256
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Joint:
    name: str
    parent: int  # -1 for a root; parents come first
    offset: tuple[float, ...]
    channels: tuple[str, ...]  # in lower case
    line: int


@dataclass(frozen=True, eq=False)
class Bvh:
    path: Path
    joints: tuple[Joint, ...]
    frame_time: float
    values: np.ndarray  # (frames, channels)

    def pose(self, frames: slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Every joint's world position (frames, joints, 3) and rotation (frames, joints, 4)."""
        values = self.values[frames]
        # Joints come first here, so that a generation of them is picked out by copying whole blocks.
        places = np.array([joint.offset for joint in self.joints])[:, None].repeat(len(values), axis=1)
        turned: dict[str, list[tuple[int, list[int]]]] = defaultdict(list)  # by order of axes: joints, their columns
        columns = itertools.count()
        for index, joint in enumerate(self.joints):
            own = dict(zip(joint.channels, columns, strict=False))
            for name in own.keys() & _POSITIONS:
                places[index, :, _AXES.index(name[0])] = values[:, own.pop(name)]
            turned["".join(name[0] for name in own)].append((index, list(own.values())))
        turns = np.empty((*places.shape[:2], 4))
        for order, members in turned.items():
            joints, picked = (np.array(part, dtype=int) for part in zip(*members, strict=True))
            turns[joints] = _from_euler(order, values.T[picked.T])
        for joints, parents in generations([joint.parent for joint in self.joints]):
            above = turns[parents]
            places[joints] = places[parents] + rotation.rotate(above, places[joints])
            turns[joints] = rotation.multiply(above, turns[joints])
        return places.swapaxes(0, 1), turns.swapaxes(0, 1)

    def zero_pose(self) -> np.ndarray:
        """Every joint's position when nothing is rotated."""
        places = np.array([joint.offset for joint in self.joints])
        for index, joint in enumerate(self.joints):
            if joint.parent >= 0:
                places[index] += places[joint.parent]
        return places


def _from_euler(order: str, degrees: np.ndarray) -> np.ndarray:
    """Quaternions from angles about those axes, outermost first, along the first axis of `degrees`."""
    halves = degrees * (np.pi / 360)
    q: list[Any] = [1.0, 0.0, 0.0, 0.0]
    for axis, cos, sin in zip(map(_AXES.index, order), np.cos(halves), np.sin(halves), strict=True):
        i, j, k = (1 + (axis + step) % 3 for step in range(3))
        q[0], q[i] = q[0] * cos - q[i] * sin, q[i] * cos + q[0] * sin
        q[j], q[k] = q[j] * cos + q[k] * sin, q[k] * cos - q[j] * sin
    return np.stack(q, axis=-1)


def read_bvh(path: Path) -> Bvh:
    return parse_bvh(bvh_text(path), path)


def bvh_text(path: Path) -> str:
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise DirectorError(f"a BVH file may be at most {_MOST_BYTES // 10**6} MB; export a shorter range", path)
    return files.read_text(path)


def parse_bvh(text: str, path: Path) -> Bvh:
    """`path` names it in messages."""
    lines = text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-").split("\n", _MOST_LINES)
    if max(map(len, lines)) > _LONGEST_LINE or len(lines) > _MOST_LINES:
        line = next((number for number, row in enumerate(lines, 1) if len(row) > _LONGEST_LINE), len(lines))
        cause = f"it runs past the limit of {limits.FRAMES:,} frames" if line > _MOST_LINES else "this line is too long"
        raise DirectorError(f"{cause} for a BVH file", path, line)
    words = _Words(path, lines)
    joints = _hierarchy(words)
    words.expect("Frames")
    count, count_line = words.number("the number of frames", largest=sys.float_info.max), words.line
    if count > (most := min(limits.FRAMES, _MOST_POSES // len(joints))):
        raise words.error(f"it declares {count:,.15g} frames, and the limit for {len(joints)} joints is {most:,}")
    words.expect("Frame")
    words.expect("Time")
    frame_time = words.number("the frame time", largest=sys.float_info.max)
    if not 1e-3 <= frame_time <= 1:
        raise words.error(f"the frame time is {frame_time:g}, but must be the seconds a frame lasts, such as 0.0333")
    rows = [(number, row) for number, row in enumerate(lines[words.line :], words.line + 1) if row.strip()]
    width = sum(len(joint.channels) for joint in joints)
    # First, since a broken row says more than a wrong count does.
    blocks = [_values(path, rows, at, width) for at in range(0, min(len(rows), int(count) + 1), _ROWS_AT_ONCE)]
    if len(rows) not in (count, count + 1):  # Some programs count the steps between the frames.
        cut = "; it may be cut short" if len(rows) < count else ""
        raise DirectorError(f"it declares {count:g} frames but holds {len(rows)}{cut}", path, count_line)
    if not rows:
        raise DirectorError("it holds no frames", path, count_line)
    return Bvh(path, joints, frame_time, np.concatenate(blocks))


class _Words:
    """The header, a word at a time."""

    def __init__(self, path: Path, lines: list[str]) -> None:
        self.path, self.line = path, 1
        self._words = self._split(lines)

    def _split(self, lines: list[str]) -> Iterator[str]:
        for self.line, text in enumerate(lines, 1):
            if len(parts := text.split(None, 1)) == 2 and parts[0].lower() in ("root", "joint"):
                name, brace, rest = parts[1].partition("{")  # A name may hold spaces and colons.
                yield from filter(None, (parts[0], " ".join(name.split())))
                text = brace + rest
            yield from text.replace("{", " { ").replace("}", " } ").replace(":", " ").split()

    def error(self, cause: str) -> DirectorError:
        return DirectorError(cause, self.path, self.line)

    def take(self, wanted: str) -> str:
        word = next(self._words, None)
        if word is None:
            raise self.error(f"the file ends where {wanted} should be; it is cut short or is not BVH")
        return word

    def expect(self, *choices: str) -> str:
        wanted = " or ".join(choices)
        word = self.take(wanted)
        for choice in choices:
            if word == choice or word.lower() == choice.lower():
                return choice
        raise self.error(f"a BVH file has {wanted} here, not “{word[:40]}”")

    def number(self, wanted: str, largest: float = _LARGEST) -> float:
        word = self.take(wanted)
        if not _is_number(word, largest):
            raise self.error(f"{wanted} is “{word[:40]}”, which is not a usable number")
        return float(word)


def _is_number(word: str, largest: float = _LARGEST) -> bool:
    try:
        return math.fabs(float(word)) <= largest
    except ValueError:
        return False


def _hierarchy(words: _Words) -> tuple[Joint, ...]:
    words.expect("HIERARCHY")
    joints: list[Joint] = []
    inside: list[int] = []
    ends = 0
    while True:
        choices = ("JOINT", "End", "}") if inside else ("ROOT", "MOTION") if joints else ("ROOT",)
        word = words.expect(*choices)
        if word == "MOTION":
            return tuple(joints)
        if word == "}":
            inside.pop()
            continue
        name, line = words.take("a joint's name"), words.line
        ends += word == "End"
        if max(ends, len(joints) + (word != "End")) > limits.JOINTS:
            raise words.error(f"it has more than {limits.JOINTS:,} joints, which is the limit")
        if len(name) > _LONGEST_NAME:
            raise words.error(f"a joint's name may have at most {_LONGEST_NAME} letters")
        words.expect("{")
        words.expect("OFFSET")
        offset = tuple(words.number("an offset") for _ in range(3))
        if word == "End":
            words.expect("}")
            continue
        words.expect("CHANNELS")
        channels = tuple(words.take("a channel").lower() for _ in range(int(words.expect(*"0123456"))))
        if len(_CHANNELS.intersection(channels)) != len(channels):
            raise words.error("channels must each be one of Xposition to Zrotation, with none repeated")
        joints.append(Joint(name, inside[-1] if inside else -1, offset, channels, line))
        inside.append(len(joints) - 1)


def _values(path: Path, every_row: list[tuple[int, str]], first: int, width: int) -> np.ndarray:
    """Of one block of rows."""
    rows = every_row[first : first + _ROWS_AT_ONCE]
    with suppress(ValueError):
        if len(rows[0][1].split()) == width:
            values = np.loadtxt([row for _, row in rows], comments=None, ndmin=2)
            if (np.abs(values) <= _LARGEST).all():
                return values
    # Only a broken file pays for finding the line.
    for number, row in rows:
        words = row.split()
        if len(words) != width:
            cut = "; the file is cut short" if number == every_row[-1][0] and len(words) < width else ""
            raise DirectorError(f"this frame has {len(words)} values for {width} channels{cut}", path, number)
        for word in words:
            if not _is_number(word):
                raise DirectorError(f"“{word[:40]}” is not a usable number", path, number)
    raise DirectorError("its frames are not plain decimal numbers", path, rows[0][0])
