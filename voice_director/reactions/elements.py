"""The XML elements that XAML and conversations are read from, and what a conversation is given by its script."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ..base.errors import DirectorError
from .world import Reactor


@dataclass(frozen=True)
class Element:
    """Tags and attribute names are in lower case, without a namespace."""

    tag: str
    attributes: dict[str, str]
    content: tuple["Element | str", ...]  # children and text, in order
    file: Path
    line: int
    spellings: dict[str, str] = field(default_factory=dict, compare=False)  # of the tag and attributes, as typed

    @property
    def children(self) -> tuple["Element", ...]:
        return tuple(each for each in self.content if isinstance(each, Element))

    @property
    def text(self) -> str:
        """Its own, without its children's."""
        return "".join(each for each in self.content if isinstance(each, str))

    @property
    def named(self) -> str:
        """The tag as typed, in its brackets."""
        return f"<{self.spellings.get(self.tag, self.tag)}>"

    def error(self, cause: str) -> DirectorError:
        return DirectorError(cause, self.file, self.line)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """For what raises without knowing where."""
        try:
            yield
        except DirectorError as error:
            raise self.error(error.cause) from None


class Host(Protocol):
    """The XAML player. Both methods raise for bad input, so a handler calls them all before anything plays."""

    actor: str

    def read(self, address: str, asking: Element) -> Element:
        """The root of another file in the script's folder, named relative to the file of `asking`."""

    def animation(self, items: Sequence[Element]) -> Reactor:
        """A fresh player of those XAML items, in parallel. It starts at its first step."""
