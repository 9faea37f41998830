"""The files of one script, each read once, and the items that they name with DEF."""

from collections.abc import Iterator
from pathlib import Path

from ...base import limits
from ...base.typed_text import key_of
from ..elements import Element
from .attributes import suggestion
from .document import locate, read_document


class Sources:
    def __init__(self, script: Path) -> None:
        self.script, self.root = script, read_document(script)
        self._roots = {script.resolve(): self.root}
        self._by_name = {script: self.root}
        self._found: dict[tuple[Path, str], Path] = {}
        self._definitions: dict[Path, dict[str, list[Element]]] = {}

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(self._roots)

    def find(self, address: str, asking: Element) -> Path:
        if (asking.file, address) not in self._found:
            self._found[asking.file, address] = locate(address, asking, self.script.parent)
        return self._found[asking.file, address]

    def read(self, address: str, asking: Element) -> Element:
        if (path := self.find(address, asking)) not in self._by_name:
            if not path.is_file():
                raise asking.error(f'there is no file "{address}" in {asking.file.absolute().parent}')
            if path.resolve() not in self._roots:
                if len(self._roots) == limits.XAML_FILES:
                    raise asking.error(f"the script reads more than the limit of {limits.XAML_FILES} files")
                self._roots[path.resolve()] = read_document(path)
            self._by_name[path] = self._roots[path.resolve()]
        return self._by_name[path]

    def definitions(self, file: Path) -> dict[str, list[Element]]:
        if file not in self._definitions:
            found = self._definitions[file] = {}
            for element in descendants(self._by_name[file]):
                if "def" in element.attributes:
                    found.setdefault(key_of(element.attributes["def"]), []).append(element)
        return self._definitions[file]

    def defined(self, name: str, file: Path, asking: Element) -> Element:
        known = self.definitions(file)
        if not (found := known.get(key_of(name))):
            names = [each[0].attributes["def"] for each in known.values()]
            raise asking.error(f'nothing in {file.name} has DEF="{name}"{suggestion(name, names)}')
        if found[1:]:
            raise asking.error(f'{file.name} has DEF="{name}" on both line {found[0].line} and line {found[1].line}')
        return found[0]


def descendants(element: Element) -> Iterator[Element]:
    """Itself first."""
    yield element
    for child in element.children:
        yield from descendants(child)
