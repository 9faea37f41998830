"""Fountain, through `screenplay-tools`. That keeps no line numbers, so it is given a line at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from screenplay_tools.fountain.parser import Parser

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import lines_of, read_limited
from .document import Kind, Passage, Screenplay, cleaned, cue_of, screenplay_of

_KINDS: dict[str, Kind] = {
    "HEADING": "heading",
    "ACTION": "action",
    "DIALOGUE": "dialogue",
    "LYRIC": "dialogue",
    "PARENTHETICAL": "parenthetical",
    "TRANSITION": "transition",
}
_GOES_ON = "  "  # a line that is blank within a speech
_LONGEST_CUE = 200  # characters, past which the library's patterns are too slow to be tried
_CUE = re.compile(r"[^(]+(\([^()]*\)\s*)*\^?")
_UNSEEN = re.compile(r"/\*|\*/|\[\[|\]\]")
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3}|_)(?=\S)([^*_]{1,400}?)(?<=[^\s\\])\1")
_TITLE_KEY = re.compile(
    r"\s*(title|credit|authors?|source|(draft )?date|contact|copyright|notes|revision|format)\s*:", re.I
)


def read_fountain(path: Path) -> Screenplay:
    lines = _seen_lines(read_limited(path, limits.SCRIPT_BYTES), path)
    parser = Parser()
    parser.mergeActions = parser.mergeDialogue = False
    passages = [*_paragraphs(_passages(parser, lines))]
    title = next((each.text for each in parser.script.titleEntries if each.key.strip().lower() == "title"), "")
    return screenplay_of(_unmarked(title) or path.stem, passages, path)


def _seen_lines(text: str, path: Path) -> list[tuple[int, str]]:
    """Without notes and the boneyard, which the library leaves traces of, and cannot nest."""
    found, opened = list[tuple[int, str]](), list[tuple[str, int]]()
    for number, line in enumerate(lines_of(text), 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise DirectorError(
                f"this line is longer than the limit of {limits.LINE_CHARACTERS} characters", path, number
            )
        seen, start, was_open = "", 0, bool(opened)
        for sign in _UNSEEN.finditer(line):
            if sign[0] in ("/*", "[[") and (not opened or opened[-1][0] == sign[0] == "/*"):
                seen += "" if opened else line[start : sign.start()]
                opened.append((sign[0], number))
            elif opened and sign[0] == {"/*": "*/", "[[": "]]"}[opened[-1][0]]:
                opened.pop()
                start = sign.end()
        seen += "" if opened else line[start:]
        if seen.strip() or not (was_open or line.strip()):
            found.append((number, _GOES_ON if seen == _GOES_ON else re.sub(r"(?<=\S)\s+", " ", seen.rstrip())))
    if opened:
        what, end = ("boneyard", "*/") if opened[0][0] == "/*" else ("note", "]]")
        raise DirectorError(f"this {what} is never closed with {end}", path, opened[0][1])
    return found


def _passages(parser: Any, lines: list[tuple[int, str]]) -> Iterator[Passage]:
    lines = [*_with_speeches_whole(lines)]
    lines = lines[next((at for at, (_, line) in enumerate(lines) if line), 0) :]
    if not (lines and _TITLE_KEY.match(lines[0][1])):
        parser.add_line("")  # Or "FADE IN:" would be a title page.
    padded, made = [(0, ""), *lines, (0, "")], 0
    for (earlier, before), (number, line), (_, after) in zip(padded, padded[1:], [*padded[2:], (0, "")], strict=False):
        is_accented_cue = (
            not (before or line.strip()[:1].isascii())
            and after
            and _CUE.fullmatch(line)
            and line.partition("(")[0].isupper()
        )
        is_prose = not before and len(line) > _LONGEST_CUE and not re.match(r"(?i)\s*([!.>~=#]|int|ext)", line)
        parser.add_line("!" + line if is_prose else "@" + line.strip() if is_accented_cue else line)
        new, made = parser.script.elements[made:], len(parser.script.elements)
        for element in new:
            name = element.type.name
            text = element.name if name == "CHARACTER" else element.text_raw.strip()
            # A cue or a transition is known for one only by the line after it.
            at = earlier if element is not new[-1] or text not in line.replace("\t", "    ") else number
            if name == "CHARACTER":
                yield cue_of(f"{_unmarked(text)} ({element.extension})", at, element.is_dual_dialogue)
            elif name in _KINDS:
                yield Passage(_KINDS[name], _unmarked(text), at, getattr(element, "scene_number", None) or "")


def _with_speeches_whole(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Two spaces are a blank line like any other, unless a speech goes on after them."""
    opening, is_meant = "", any(not line for _, line in lines[:-1])
    for (number, line), (_, after) in pairwise([*lines, (0, "")]):
        goes_on = is_meant and opening.partition("(")[0].isupper() and not after.partition("(")[0].isupper()
        if line != _GOES_ON or not (goes_on and after.strip() and not re.match(r"(?i)\.|int|ext", opening)):
            opening = (opening or line.strip()) if line.strip() else ""
            yield number, line.rstrip()


def _paragraphs(passages: Iterator[Passage]) -> Iterator[Passage]:
    """Lines that follow one another are one passage."""
    held = None
    for passage in (each for each in passages if each.text):
        follows = held and passage.line == held.line + held.text.count("\n") + 1
        if held and follows and passage.kind == held.kind and held.kind in ("action", "dialogue"):
            held = replace(held, text=f"{held.text}\n{passage.text}")
        else:
            yield from [held] if held else []
            held = passage
    yield from [held] if held else []


def _unmarked(text: str) -> str:
    for _ in range(3):  # Bold, italic and underlined, at most.
        text = _EMPHASIS.sub(r"\2", text)
    return cleaned(re.sub(r"\\([*_])", r"\1", text)).strip()
