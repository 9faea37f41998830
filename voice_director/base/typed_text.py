"""The files that people write, read the same however they were typed or saved."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import files, limits
from .errors import DirectorError

INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
DASHES = "‐‑‒–—−﹣－"
_SPACES = "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_PLAIN = str.maketrans(DASHES + _SPACES, "-" * len(DASHES) + " " * len(_SPACES), INVISIBLE)
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_LINE_END = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_MOST_DOTS = 100  # on a line of TOML, whose reader takes time and memory by the square of a dotted key's length


def read_limited(path: Path, most_bytes: int) -> str:
    """A file that is too large is refused unread."""
    with suppress(OSError):  # Reading says why.
        if path.stat().st_size > most_bytes:
            raise too_large(most_bytes, path)
    return files.read_text(path)


def too_large(most_bytes: int, file: object) -> DirectorError:
    return DirectorError(f"this is larger than the limit of {most_bytes / 1e6:g} MB; is it the right file?", file)


def lines_of(text: str) -> list[str]:
    return _LINE_END.split(text)


def plain(text: str) -> str:
    """With ordinary spaces and hyphens, and nothing invisible."""
    return text.translate(_PLAIN)


def straight(text: str) -> str:
    """With the quotes that a word processor curled."""
    return text.translate(_STRAIGHT)


def key_of(text: str) -> str:
    """A name, whatever its case, spacing and way of writing accents."""
    return " ".join(unicodedata.normalize("NFC", plain(text)).lower().split())


def read_toml(path: Path, newest: int, what: str) -> dict[str, Any]:
    """The rest of a document that states its `format`, with every key as `key_of` gives it."""
    refuse_newer(path, newest)
    lines = _toml_lines(path)
    for number, line in enumerate(lines, 1):
        if line.count(".") > _MOST_DOTS and not line.lstrip().startswith("#"):
            raise DirectorError(f"this line has more than the limit of {_MOST_DOTS} dots", path, number)
    text = re.sub(r"(?im)(= *)(true|false)(?= *(#|$))", lambda flag: flag[0].lower(), "\n".join(lines))
    try:
        document = _with_plain_keys(tomllib.loads(text), path)
    except ValueError as error:  # TOML's own, or Python's for a number of thousands of figures
        raise DirectorError(f"this is not valid TOML: {error}", path) from None
    except RecursionError:
        raise DirectorError("this is not valid TOML: too many brackets", path) from None
    if type(version := document.pop("format", None)) is not int or not 1 <= version <= newest:
        raise DirectorError(f"{what} must start with “format = {newest}”", path)
    return document


def refuse_newer(path: Path, newest: int) -> None:
    """Goes by the one line, since the rest of a newer format may be unreadable to us."""
    for number, line in enumerate(_toml_lines(path), 1):
        if (stated := re.match(r"(?i)\s*format\s*=\s*([0-9]{1,9})\b", line)) and int(stated[1]) > newest:
            cause = f"this is in format {stated[1]}, newer than format {newest}; update Voice Director"
            raise DirectorError(cause, path, number)


def _toml_lines(path: Path) -> list[str]:
    return lines_of(straight(plain(read_limited(path, limits.SETTINGS_BYTES))))


def _with_plain_keys(table: dict[str, Any], path: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key_of(key)) in found:
            raise DirectorError(f"“{name}” is given twice", path)
        found[name] = _with_plain_keys(value, path) if isinstance(value, dict) else value
    return found
