"""Final Draft's XML, which is not trusted: it may have no entities and no document type."""

from pathlib import Path
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import too_large
from .document import Kind, Passage, Screenplay, cleaned, cue_of, screenplay_of

_KINDS: dict[str, Kind] = {
    "scene heading": "heading",
    "shot": "shot",
    "character": "cue",
    "dialogue": "dialogue",
    "lyrics": "dialogue",
    "parenthetical": "parenthetical",
    "transition": "transition",
    "action": "action",
    "general": "action",
}
_SCRIPT = ("FinalDraft", "Content", "Paragraph")
_PARAGRAPHS = (_SCRIPT, (*_SCRIPT, "DualDialogue", "Paragraph"), ("FinalDraft", "TitlePage", "Content", "Paragraph"))
_DEEPEST = 40


def read_final_draft(path: Path) -> Screenplay:
    parser = DefusedExpatParser(forbid_dtd=True)
    parser.setContentHandler(reader := _Reader(path, parser))
    try:
        with path.open("rb") as file:
            if len(data := file.read(limits.FDX_BYTES + 1)) > limits.FDX_BYTES:
                raise too_large(limits.FDX_BYTES, path)
        parser.feed(data)
        parser.close()
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None
    except SAXParseException as error:
        raise DirectorError(f"this is not well-formed XML: {error.getMessage()}", path, error.getLineNumber()) from None
    except DefusedXmlException:
        raise DirectorError(
            "a Final Draft file may have no DOCTYPE or entities", path, parser.getLineNumber()
        ) from None
    except (LookupError, ValueError):
        raise DirectorError("its encoding is not known; save it as UTF-8", path, 1) from None
    return screenplay_of(reader.title or path.stem, reader.passages, path)


class _Reader(ContentHandler):
    def __init__(self, path: Path, locator: Locator) -> None:
        super().__init__()
        self.title, self.passages = "", list[Passage]()
        self._path, self._place = path, locator
        self._within: tuple[str, ...] = ()
        self._open: list[tuple[AttributesImpl, int, list[str]]] = []
        self._cues_in_dual = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._within, line = (*self._within, name), self._place.getLineNumber() or 1
        if self._within[0] != "FinalDraft" or len(self._within) > _DEEPEST:
            raise DirectorError("this is XML, but not a Final Draft script", self._path, line)
        if self._within in _PARAGRAPHS:
            self._open.append((attrs.copy(), line, []))
        elif name == "DualDialogue":
            self._cues_in_dual = 0

    def characters(self, content: str) -> None:
        if self._within[-1] == "Text" and self._within[:-1] in _PARAGRAPHS:
            self._open[-1][2].append(content)

    def endElement(self, name: str) -> None:
        within, self._within = self._within, self._within[:-1]
        if within not in _PARAGRAPHS:
            return
        attributes, line, runs = self._open.pop()
        text = cleaned("".join(runs).replace("\n", " "))
        kind = _KINDS.get(attributes.get("Type", "action").lower().partition(" (")[0])
        if "TitlePage" in within:
            self.title = self.title or text
        elif kind == "cue":
            self._cues_in_dual += 1
            self.passages.append(cue_of(text, line, "DualDialogue" in within and self._cues_in_dual > 1))
        elif kind:
            number = attributes.get("Number", "").strip()[:12] if kind == "heading" else ""
            self.passages.append(Passage(kind, text.strip("()") if kind == "parenthetical" else text, line, number))
