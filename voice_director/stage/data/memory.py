"""What was last staged, so that a direction costs only what it changes.

It is only a shortcut: the scene's own records say the same. It holds no Blender data, and knows data-blocks by their
`session_uid`. An undo or a file load outdates it, so staging a plan afresh begins by forgetting it.
"""

from collections.abc import Sequence
from itertools import compress, count
from operator import is_not
from typing import Any

_shelves: list[dict[Any, Any]] = []


def shelf() -> dict[Any, Any]:
    _shelves.append({})
    return _shelves[-1]


def forget() -> None:
    for each in _shelves:
        each.clear()


def shared_start(a: Sequence[object], b: Sequence[object]) -> int:
    """How many items they begin with in common. What has not changed is mostly the same object, which is quick."""
    suspects = compress(count(), map(is_not, a, b))
    return next((index for index in suspects if a[index] != b[index]), min(len(a), len(b)))
