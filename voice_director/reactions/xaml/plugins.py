"""What an AnimPlugin's handler is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ...errors import DirectorError
from ..world import Reactor


@dataclass(frozen=True)
class Element:
    """Tags and attribute names are in lower case, without a namespace."""

    tag: str
    attributes: dict[str, str]
    content: tuple["Element | str", ...]  # children and text, in order
    file: Path
    line: int

    def error(self, cause: str) -> DirectorError:
        return DirectorError(cause, self.file, self.line)


class Host(Protocol):
    """The XAML player. Both methods raise for bad input, so a handler calls them all before anything plays."""

    actor: str

    def read(self, address: str, asking: Element) -> Element:
        """The root of another file in the script's folder, named relative to the file of `asking`."""

    def animation(self, items: Sequence[Element]) -> Reactor:
        """A fresh player of those XAML items, in parallel. It starts at its first step."""
