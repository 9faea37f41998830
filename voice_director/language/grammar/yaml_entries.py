"""A YAML file as entries that know their lines. Nothing is built from it but text, numbers and flags."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import INVISIBLE, key_of, lines_of, plain, straight

_TAG = "tag:yaml.org,2002:"
_QUOTE_IT = "put text that has brackets, a colon or a # in quotes"
# A quote that follows a word is an actor's line, and not YAML's own quoting.
_SPOKEN_LINE = re.compile(rf"""(?<=\w)((?:[^\S\n]|[{INVISIBLE}])+\\?)(["“„«][^"“”„«»\n]*["”“»])""")


@dataclass(frozen=True)
class Source:
    file: Path
    text: str


@dataclass(frozen=True)
class Entry:
    node: yaml.Node
    file: Path

    def error(self, cause: str) -> DirectorError:
        return DirectorError(cause, self.file, self.node.start_mark.line + 1)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_indented_mapping(self) -> bool:
        """And not one in braces, as "{actor}" without quotes is."""
        return isinstance(self.node, yaml.MappingNode) and not self.node.flow_style

    @property
    def is_empty(self) -> bool:
        return self.node.tag == _TAG + "null"

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"expected words; {_QUOTE_IT}")
        if self.node.tag == _TAG + "bool":
            raise self.error(f'YAML reads {self.node.value} as true or false; write it in quotes: "{self.node.value}"')
        if self.is_empty or not self.node.value.strip():
            raise self.error("expected words, and found none")
        if self.node.tag.removeprefix(_TAG) not in ("str", "int", "float"):
            raise self.error(f"expected words; write {self.node.value} in quotes, with no tag")
        return str(self.node.value)

    def value(self) -> str | float | bool | None:
        kind = self.node.tag.removeprefix(_TAG)
        if kind == "bool" and str(self.node.value).lower() in ("true", "false"):
            return self.flag()
        return None if self.is_empty else self.number() if kind in ("int", "float") else self.text()

    def flag(self) -> bool:
        if self.node.tag != _TAG + "bool":
            raise self.error("expected true or false")
        return str(self.node.value).lower() in ("true", "yes", "on")

    def number(self) -> float:
        try:
            number = float(self.node.value)
        except (TypeError, ValueError):
            number = math.nan
        if not abs(number) < 1e9:
            raise self.error("expected a number")
        return int(number) if number.is_integer() else number

    def whole(self, low: int, high: int) -> int:
        number = self.number()
        if not isinstance(number, int) or not low <= number <= high:
            raise self.error(f"expected a whole number from {low} to {high}")
        return number

    def items(self) -> list["Entry"]:
        """Of a list. Anything else is a list of one."""
        if isinstance(self.node, yaml.SequenceNode):
            return [Entry(node, self.file) for node in self.node.value]
        return [self]

    def pairs(self) -> list[tuple["Entry", "Entry"]]:
        if self.is_empty:
            return []
        if not self.is_mapping:
            raise self.error('expected lines of the form "name: value", with a space after the colon')
        pairs = [(Entry(key, self.file), Entry(value, self.file)) for key, value in self.node.value]
        lines: dict[str, int] = {}
        for key, _ in pairs:
            if key.text() in lines:
                raise key.error(f'"{key.text()}" is already on line {lines[key.text()]}')
            lines[key.text()] = key.node.start_mark.line + 1
        return pairs

    def keyed(self, needed: Collection[str] = (), optional: Collection[str] = ()) -> dict[str, "Entry"]:
        for key, _ in self.pairs():
            if key_of(key.text()) not in (*needed, *optional):
                raise key.error(f'unknown key "{key.text()}"; there are {", ".join((*needed, *optional))}')
        found = {key_of(key.text()): value for key, value in self.pairs()}
        for name in needed:
            if name not in found:
                raise self.error(f"an entry lacks its '{name}'")
        return found


class _ShallowLoader(yaml.SafeLoader):
    """YAML's scanner goes over every open bracket at each word."""

    def fetch_flow_collection_start(self, kind: type) -> None:
        if self.flow_level == limits.TEMPLATE_DEPTH:
            raise yaml.MarkedYAMLError(problem="too many brackets", problem_mark=self.get_mark())
        super().fetch_flow_collection_start(kind)


def read_entries(source: Source, has_lines: bool = False) -> Entry:
    """A file that `has_lines` for actors to say keeps them as they are, curly quotes and all."""
    text = "\n".join(lines_of(source.text))
    if has_lines:
        pieces = _SPOKEN_LINE.split(text)
        text = "".join(piece if index % 3 == 2 else plain(piece) for index, piece in enumerate(pieces))
    else:
        text = straight(plain(text))
    try:
        node = yaml.compose(text, _ShallowLoader)
    except yaml.MarkedYAMLError as error:
        # What is left open is noticed only further on, so its own line is the one to name.
        left_open = any(kind in (error.context or "") for kind in ("flow", "quoted", "simple key"))
        mark = error.context_mark if left_open and error.context_mark else error.problem_mark
        line = min(mark.line + 1 if mark else 1, text.rstrip().count("\n") + 1)
        hint = "indent with spaces" if "\\t" in str(error.problem) else f'write "name: value", and {_QUOTE_IT}'
        raise DirectorError(f"this is not YAML ({error.problem}); {hint}", source.file, line) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise DirectorError("this line holds a control character", source.file, line) from None
    except (RecursionError, ValueError, OverflowError):
        raise DirectorError("this is not YAML: too many brackets, or a bad escape", source.file, 1) from None
    start = yaml.Mark("", 0, 0, 0, None, 0)
    _check_size(top := Entry(node or yaml.ScalarNode(_TAG + "null", "", start), source.file))
    return top


def _check_size(top: Entry) -> None:
    """With its aliases written out, a file is held to the same limit as without."""
    ahead, size = [top.node], 0
    while ahead:
        node = ahead.pop()
        size += len(node.value)
        if size > limits.SETTINGS_BYTES:
            limit = f"{limits.SETTINGS_BYTES / 1e6:g} MB"
            raise Entry(node, top.file).error(f"the aliases of this make the file larger than the limit of {limit}")
        if isinstance(node, yaml.CollectionNode):
            ahead += _children(node)


def _children(node: yaml.Node) -> list[yaml.Node]:
    return [each for pair in node.value for each in pair] if isinstance(node, yaml.MappingNode) else list(node.value)
