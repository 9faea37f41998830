"""The pieces of a script's line: words, quotes, marks, times and file names. Reads them and writes them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from ..base import limits
from ..base.errors import DirectorError
from ..base.typed_text import INVISIBLE, plain
from .acts import Mark

# Quoted text travels among the words as one word: this character, then the exact text.
QUOTED = '"'

Kind = Literal["word", "number", "quote", "mark", "time", "file", "pause", "end"]

_TOKEN = re.compile(
    r"""
      (?P<comment>\#.*)
    | (?P<quote>"(?:\\.|[^"\\])*" | [“”](?:\\.|[^”\\])*” | „(?:\\.|[^“”\\])*[“”] | «(?:\\.|[^»\\])*»
        | ["“”](?:\\.|[^"“”\\])*["“”])
    | (?P<mark>\([^()]*\))
    | (?P<file>\[[^\]]*\])
    | (?P<time>@[\s\ufeff\u200b]*(?:[^\s.,;:\#!?"“]|[.,:](?=\d))*)
    | (?P<number>(?:(?<!\w)[-‐‑‒–−﹣－])?\d+(?:\.\d+)? | (?<!\S)\.\d+)
    | (?P<space>[\s\ufeff\u200b\u200e\u200f\u2060_°\-‐‑‒−﹣－] | \u00ad(?!\w)
        | (?:(?<=[^\W\d])|(?<=[\u0300-\u036f]))\.(?=\d))  # The dot is the one in Door.001.
    | (?P<end>[.;…])
    | (?P<pause>[,!?:–—])
    | (?P<word>[^\s\d\ufeff\u200b\u200e\u200f\u2060_°\-‐‑‒−﹣－–—.;…,!?:\#@()\[\]"“”„«»]+)
    | (?P<stray>.)
    """,
    re.VERBOSE,
)
_APOSTROPHE = str.maketrans("’‘ʼ`´", "'''''", INVISIBLE)
_UNWRITABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff"
_CODE = r"\\u([0-9a-fA-F]{4})"


class Token(NamedTuple):
    kind: Kind
    text: str

    @property
    def word(self) -> str:
        """A word, number or quote as the grammar reads it."""
        if self.kind == "quote":
            return QUOTED + unquote(self.text)
        return write_number(float(plain(self.text))) if self.kind == "number" else fold(self.text)


def tokens(line: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(line):
        kind, text = match.lastgroup, match[0]
        if kind == "stray":
            if text in "()[]":
                raise DirectorError(f'the bracket "{text}" has no partner')
            raise DirectorError(f"unclosed quote: {line[match.start() :].strip()[:80]}")
        if kind not in ("space", "comment"):
            yield Token(cast(Kind, kind), text)


def with_file(line: str, number: int, path: str | None) -> str:
    """With that file, or none, after the line's quote of that number, from 0. All else stays as typed."""
    found = [match for match in _TOKEN.finditer(line) if match.lastgroup != "space"]
    index = [index for index, match in enumerate(found) if match.lastgroup == "quote"][number]
    following = next((match for match in found[index + 1 :] if match.lastgroup != "pause"), None)
    old = following if following and following.lastgroup == "file" else found[index]
    return line[: found[index].end()] + (f" {write_file(path)}" if path else "") + line[old.end() :]


def fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word.translate(_APOSTROPHE)).casefold()


def name_words(name: str) -> list[str]:
    """`Door.001` is "door", "1". Whatever cannot be said is left out."""
    bare = re.sub(r'[#@()\[\]"“”„«»|<>{}.\\-]', " ", unicodedata.normalize("NFC", name))
    bare = "".join(f" {letter}" if _begins_word(bare, index) else letter for index, letter in enumerate(bare))
    return [token.word for token in tokens(bare) if token.kind in ("word", "number")]


def _begins_word(name: str, index: int) -> bool:
    """As the C does in `OldChair` and the S in `TVStand`."""
    before, after = name[index - 1 : index], name[index + 1 : index + 3]
    return name[index].isupper() and (
        before.islower() or (before.isupper() and len(after) == 2 and after.isalpha() and after.islower())
    )


def thing_words(name: str) -> list[str]:
    """`Old_Chair.001` is "old", "chair": the suffix is only Blender's way to tell copies apart."""
    return name_words(re.sub(r"\.\d{3,}$", "", name))


def number_in(word: str) -> float | None:
    return float(word) if re.fullmatch(r"-?\d+(\.\d+)?", word) else None


def write_number(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(number) + 0.0).removesuffix(".0")


def quote(text: str) -> str:
    return '"' + re.sub(f"[{_UNWRITABLE}]", _code, re.sub(r'["\\]', r"\\\g<0>", text)) + '"'


def unquote(text: str) -> str:
    # Any other backslash is the writer's own, and stays.
    return re.sub(rf'{_CODE}|\\(["“”\\])', lambda escape: escape[2] or chr(int(escape[1], 16)), text[1:-1])


def write_file(path: str) -> str:
    return "[" + re.sub(rf"[\]{_UNWRITABLE}]|(?={_CODE})\\|^\s|\s\Z", _code, path) + "]"


def read_file(text: str) -> str:
    path = re.sub(_CODE, lambda escape: chr(int(escape[1], 16)), text[1:-1].strip())
    if not path:
        raise DirectorError("the square brackets name no recording")
    return path


def write_mark(mark: Mark) -> str:
    return f"({', '.join(map(write_number, mark))})"


def read_mark(text: str) -> Mark:
    try:
        mark = tuple(float(part) for part in plain(text[1:-1]).split(","))
    except ValueError:
        mark = ()
    # (3,5, 2) is more likely to have a decimal comma than a z.
    commas = {bool(gap) for gap in re.findall(r"\d,(\s*)", plain(text))}
    if len(mark) not in (2, 3) or len(commas) > 1:
        raise DirectorError(
            f"{text} is not a mark; write x, y and perhaps z in metres, as in (3, -2.5) or (3, -2.5, 1)"
        )
    if not all(abs(part) <= limits.METRES for part in mark):
        raise DirectorError(f"the mark {text} must be finite numbers within {limits.METRES // 1000} km")
    return mark


def read_time(text: str) -> float | None:
    """`@-` is no time: it keeps a linked direction blocked when the chain before it is live."""
    figures = plain(text[1:]).strip()
    if figures == "-":
        return None
    try:
        seconds = float(figures.lower().removesuffix("s"))
    except ValueError:
        raise DirectorError(f'"{text.strip()}" is not a time; write seconds, as in @2.5') from None
    if not 0 <= seconds <= limits.TAKE_SECONDS:
        raise DirectorError(f"the time {text} must be from 0 to {limits.TAKE_SECONDS} seconds, the limit of a take")
    return seconds


def _code(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
