"""The one seam for something that directs alongside the director. The rest of the interface knows no more of it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import bpy

from .session import Part, part

if TYPE_CHECKING:
    from ...direction.acts import Direction
    from ...direction.calls import Call


class Companion:
    """This one adds nothing and does nothing."""

    @property
    def keeps_rolling(self) -> bool:
        """Whether playback must go on, though nothing may be left to play."""
        return False

    @property
    def watches_pointer(self) -> bool:
        return False

    @property
    def awaits_action(self) -> bool:
        return False

    @property
    def answers(self) -> tuple["Call", ...] | None:
        """While it waits for an answer, all that is to be listened for."""
        return None

    def calls(self, wait: bool = True) -> tuple["Call", ...]:
        """Its phrases, for the typed and the spoken grammar. Unless it may `wait`, those that are ready."""
        return ()

    def called(self, scene: bpy.types.Scene, direction: "Direction") -> None:
        """One of its phrases was said, and has its marks."""

    def misheard(self, text: str) -> None:
        """What came in place of an answer."""

    def directed(self, direction: "Direction") -> None:
        """The director's own direction has just gone into the take."""

    def played_out(self, scene: bpy.types.Scene, script: Sequence["Direction"]) -> Sequence["Direction"]:
        """The script with ordinary directions in the place of its phrases."""
        return script

    def action(self, scene: bpy.types.Scene) -> None:
        """Starts, from the playhead, what has waited for "action"."""

    def advance(self, scene: bpy.types.Scene, seconds: float) -> None:
        """Playback has reached that time of the take."""

    def finish(self, scene: bpy.types.Scene, seconds: float) -> None:
        """Playback is about to be cut at that time."""

    def cut(self) -> None:
        """Playback has ended, or its data is gone. Nothing may be written to the scene."""


class _Slot(Part):
    make: Callable[[], Companion] = Companion
    made: Companion | None = None

    def leave_file(self) -> None:
        """The next use makes a new one."""
        present().cut()
        self.made = None


_slot = part(_Slot)


def join(make: Callable[[], Companion]) -> None:
    """It is made on first use, so that enabling the add-on imports nothing of it."""
    _slot().make = make
    _slot().leave_file()


def get() -> Companion:
    made = _slot().made = _slot().made or _slot().make()
    return made


def present() -> Companion:
    """For what is no reason to make one."""
    return _slot().made or Companion()
