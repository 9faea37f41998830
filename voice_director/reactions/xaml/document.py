"""XML files to elements that know their line. Nothing here can reach outside the script's folder."""

import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import too_large
from ..elements import Element

_ADDRESS_ATTRIBUTES = ("src", "next", "url", "uri", "href", "recording")
_NETWORK = re.compile(r"\s*(?!file:)([a-z][a-z0-9+.-]+:[/\\]|[/\\]{2}|(https?|ftp|data|mailto):|www\.)", re.IGNORECASE)
# The paper prints a comment above the declaration, where XML allows none.
_LATE_DECLARATION = re.compile(rb"(\xef\xbb\xbf)?((?:\s|<!--(?:[^-]|-[^-])*+-->)++)(<\?xml\s[^>]*\?>)")
_HINTS = {
    "no element found": "it is empty; a script is one <AnimItem>",
    "not well-formed (invalid token)": "a character is out of place; use straight quotes, &amp; for & and &lt; for <, "
    "and save it as UTF-8",
    "undefined entity": "it has an entity that XML does not define; type the character itself",
    "junk after document element": "there is more after the outermost element; put it all in one <AnimItem>",
}


def read_document(path: Path) -> Element:
    try:
        with path.open("rb") as file:
            data = file.read(limits.XAML_BYTES + 1)
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None
    if len(data) > limits.XAML_BYTES:
        raise too_large(limits.XAML_BYTES, path)
    if late := _LATE_DECLARATION.match(data):
        data = late[3] + late[2] + data[late.end() :]
    parser = DefusedExpatParser(forbid_dtd=True)
    parser.setContentHandler(tree := _Tree(path, parser))
    try:
        parser.feed(data)
        parser.close()
    except SAXParseException as error:
        raise DirectorError(f"malformed XML: {tree.explain(error.getMessage())}", path, error.getLineNumber()) from None
    except DefusedXmlException:
        cause = "a DOCTYPE is refused, as it can declare entities that expand or read other files; take it out"
        raise DirectorError(cause, path, parser.getLineNumber()) from None
    except (LookupError, ValueError):
        raise DirectorError("the encoding that it declares cannot be read; save it as UTF-8", path, 1) from None
    return tree.closed[0]


def locate(address: str, asking: Element, folder: Path) -> Path:
    """Where a file that `asking` names would be. `folder` is the script's, and it must lie inside."""
    _refuse_network(address, asking)
    name = unquote(address.strip()).replace("\\", "/")
    try:
        if not PureWindowsPath(name).anchor and not name.lower().startswith("file:"):
            path = asking.file.parent / name
            if path.resolve().is_relative_to(folder.resolve()):
                path.is_file()  # A name that the system cannot take fails here, once.
                return path
    except (OSError, RuntimeError, ValueError):
        raise asking.error(f'"{address[:80]}" is not the name of a file that can be read') from None
    raise asking.error(f'"{address}" is refused: it is outside the script\'s folder, or is not named relative to it')


def _refuse_network(address: str, asking: Element) -> None:
    if _NETWORK.match(address):
        raise asking.error(f'"{address}" is refused: it is a network address, and only the script\'s folder is read')


class _Tree(ContentHandler):
    def __init__(self, path: Path, parser: DefusedExpatParser) -> None:
        super().__init__()
        self._path, self._parser, self._count = path, parser, 0
        self._open: list[tuple[Element, list[Element | list[str]]]] = []
        self.closed: list[Element] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag = name.rpartition(":")[2].lower()
        element = Element(tag, {}, (), self._path, self._parser.getLineNumber(), {tag: name})
        for typed, value in attrs.items():
            prefix, _, key = typed.lower().rpartition(":")
            if prefix in ("xmlns", "xsi", "xml") or key == "xmlns":
                continue
            if key in element.attributes:
                raise element.error(f"{element.named} has the attribute {typed} twice")
            if key in _ADDRESS_ATTRIBUTES:
                _refuse_network(value, element)
            element.attributes[key] = value
            element.spellings.setdefault(key, typed)
        self._count += 1
        if len(self._open) == limits.XAML_DEPTH:
            raise element.error(f"elements are nested deeper than the limit of {limits.XAML_DEPTH}")
        if self._count > limits.XAML_ITEMS:
            raise element.error(f"there are more than the limit of {limits.XAML_ITEMS} elements")
        self._open.append((element, []))

    def characters(self, content: str) -> None:
        parts = self._open[-1][1]
        if parts and isinstance(parts[-1], list):
            parts[-1].append(content)
        else:
            parts.append([content])

    def endElement(self, name: str) -> None:
        element, parts = self._open.pop()
        whole = replace(element, content=tuple("".join(each) if isinstance(each, list) else each for each in parts))
        if self._open:
            self._open[-1][1].append(whole)
        else:
            self.closed.append(whole)

    def explain(self, message: str) -> str:
        if self._open and message in ("mismatched tag", "no element found"):
            unclosed = self._open[-1][0]
            return f"{message}; {unclosed.named} on line {unclosed.line} is not closed"
        return _HINTS.get(message, message)
