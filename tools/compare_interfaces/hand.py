"""Real clicks, scrolls and keys, each noted as the model's operators as it is made."""

from tests.viewport.studio import Studio

from . import model
from .scripts import Click, Drag


class Hand:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._made = studio, ""
        self.at = (0, 0)

    def point(self, x: int, y: int) -> None:
        self._move(x, y)
        self._made += "P"

    def click(self, x: int, y: int) -> None:
        self._move(x, y)
        self._studio.xdotool("click", 1)
        self._made += model.CLICK

    def scroll(self, notches: int, up: bool) -> None:
        self._studio.xdotool("click", "--repeat", notches, "--delay", 10, 4 if up else 5)
        self._made += "W" * notches

    def type(self, *keys: str) -> None:
        self._studio.keys(*keys)
        self._made += model.typing(len(keys))

    def mark(self, move: Click | Drag) -> None:
        if isinstance(move, Click):
            self.click(*self._studio.ask(f"pixel{move.place}"))
        else:
            self.at = self._studio.ask(f"pixel{move.opposite}")
            self._studio.drag(move.corner, move.opposite)
            self._made += model.DRAG

    def operators(self) -> str:
        """Those made since it was last asked."""
        made, self._made = self._made, ""
        return made

    def _move(self, x: int, y: int) -> None:
        self._studio.xdotool("mousemove", x, y)
        self.at = (x, y)
