"""The comments that end a script's line, to say where its direction came from, or what it hangs on."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..base.errors import DirectorError
from ..base.typed_text import plain
from ..direction.acts import CameraAct, Direction, Hung
from ..direction.tokens import quote, tokens, unquote, write_number

_SOURCE = re.compile(r"#![\s\u200b]*from\s*:", re.IGNORECASE)
_LINE = re.compile(r"(#![\s\u200b]*line\s*:\s*)(\d{1,9})", re.IGNORECASE)
_NOTE = re.compile(r"#![\s\u200b]*note\s*:\s*(\d{1,9})\s+(cut|shot)\s+(-?\d{1,6}(?:\.\d+)?)", re.IGNORECASE)


def write_comments(direction: Direction) -> str:
    line, source = direction.written_on, direction.source
    return write_hanging(direction) + f"  #! line: {line}" * bool(line) + f"  #! from: {quote(source)}" * bool(source)


def write_hanging(direction: Direction) -> str:
    hung = direction.hung
    return f"  #! note: {hung.number} {'cut' if hung.is_a_cut else 'shot'} {write_number(hung.seconds)}" if hung else ""


def with_comments(direction: Direction, line: str) -> Direction:
    """`line` has been read, and gave the direction."""
    if "#" not in line:
        return direction
    comment = line[_comment_starts(line) :]
    written = _LINE.search(comment)
    if (note := _NOTE.search(comment)) and isinstance(direction.act, CameraAct):
        direction = replace(direction, hung=Hung(int(note[1]), note[2].lower() == "cut", float(note[3])))
    return replace(direction, source=_source_in(comment), written_on=int(written[2]) if written else None)


def with_lines_moved(script: str, moved: Mapping[int, int]) -> str:
    """After a new draft has moved some lines. Those between them move with the one before."""

    def renumbered(found: re.Match[str]) -> str:
        before = max((each for each in moved if each <= int(found[2])), default=0)
        return f"{found[1]}{int(found[2]) - before + moved.get(before, 0)}"

    def with_it_moved(line: str) -> str:
        with suppress(DirectorError):
            return line[: (start := _comment_starts(line))] + _LINE.sub(renumbered, line[start:])
        return line

    return "\n".join(map(with_it_moved, script.split("\n")))


def _comment_starts(line: str) -> int:
    """The same signs may be within a spoken line."""
    searched = 0
    for token in tokens(line):
        searched = line.index(token.text, searched) + len(token.text)
    return searched


def _source_in(comment: str) -> str:
    """A name that is typed needs no quotes."""
    if not (opening := _SOURCE.search(comment)):
        return ""
    name = comment[opening.end() :]
    with suppress(DirectorError):
        if (first := next(tokens(name), None)) and first.kind == "quote":
            return unquote(first.text)
    return plain(name).partition("#")[0].strip()
