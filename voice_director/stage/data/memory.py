"""What was last staged, so that a direction costs only what it changes.

It is only a shortcut: the scene's own records say the same. It holds no Blender data, and knows data-blocks by their
`session_uid`. An undo or a file load outdates it, so staging a plan afresh begins by forgetting it.
"""

from typing import Any

_shelves: list[dict[Any, Any]] = []


def shelf() -> dict[Any, Any]:
    _shelves.append({})
    return _shelves[-1]


def forget() -> None:
    for each in _shelves:
        each.clear()
