"""All that the add-on holds in memory, in one object that is new at each registration.

Its parts are made on first use, so that enabling the add-on imports none of the heavy ones, and only those that were
made hear of an undo, a file load or the end.
"""

from collections.abc import Callable
from typing import TypeVar, cast


class Part:
    """A piece of the session's state. It is made with no arguments."""

    def drop_stale(self) -> None:
        """Blender's data is replaced, by an undo, a redo or a file load."""

    def leave_file(self) -> None:
        """Another file is about to open, or the add-on is being disabled."""

    def close(self) -> None:
        """The add-on is being disabled."""


_P = TypeVar("_P", bound=Part)


class Session:
    def __init__(self) -> None:
        self._parts: dict[type[Part], Part] = {}

    def get(self, kind: type[_P]) -> _P:
        if kind not in self._parts:
            self._parts[kind] = kind()
        return cast(_P, self._parts[kind])

    def drop_stale(self) -> None:
        for each in list(self._parts.values()):
            each.drop_stale()

    def leave_file(self) -> None:
        self.drop_stale()
        for each in list(self._parts.values()):
            each.leave_file()

    def close(self) -> None:
        self.leave_file()
        for each in list(self._parts.values()):
            each.close()


_current = Session()


def session() -> Session:
    return _current


def renew() -> None:
    global _current
    try:
        _current.close()
    finally:
        _current = Session()


def part(kind: type[_P]) -> Callable[[], _P]:
    """A function that gives the current session's part of that kind."""
    return lambda: _current.get(kind)
