"""The comment that ends a script's line to say what gave it, if not the director."""

import re
from contextlib import suppress

from ..base.errors import DirectorError
from ..base.typed_text import plain
from ..direction.tokens import quote, tokens, unquote

_OPENING = re.compile(r"#![\s\u200b]*from\s*:", re.IGNORECASE)


def write_source(source: str) -> str:
    return f"  #! from: {quote(source)}" if source else ""


def read_source(line: str) -> str:
    """Of a line whose directions have been read. A name that is typed needs no quotes."""
    if not (found := [*_OPENING.finditer(line)]):
        return ""
    said, searched = [token.text for token in tokens(line)], 0
    for text in said:  # The same signs may be within a spoken line.
        searched = line.index(text, searched) + len(text)
    if not (opening := next((each for each in found if each.start() >= searched), None)):
        return ""
    name = line[opening.end() :]
    with suppress(DirectorError):
        if (first := next(tokens(name), None)) and first.kind == "quote":
            return unquote(first.text)
    return plain(name).partition("#")[0].strip()
