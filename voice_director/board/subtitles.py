"""Captions laid out as subtitles: a few short rows at a time, in any script."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import combining, east_asian_width, normalize

_NEVER_FIRST = "、。，．！？）」』ー"


class Subtitle(NamedTuple):
    text: str
    start: int
    end: int  # the frame after its last

    def later_by(self, frames: int) -> "Subtitle":
        return Subtitle(self.text, self.start + frames, self.end + frames)


def subtitles(captions: Iterable[Subtitle], columns: int, rows: int) -> list[Subtitle]:
    """In order, and never two at once: lines that overlap share the screen, each after a dash."""
    pages = [page for caption in captions for page in _pages(caption, columns, rows)]
    shown = []
    for start, end in pairwise(sorted({frame for page in pages for frame in (page.start, page.end)})):
        if texts := [page.text for page in pages if page.start <= start < page.end]:
            shown.append(Subtitle("\n".join(f"- {text}" for text in texts) if texts[1:] else texts[0], start, end))
    return shown


def _pages(caption: Subtitle, columns: int, rows: int) -> Iterator[Subtitle]:
    """A long line is shown a part at a time, each for its share of the line's length."""
    lines = _wrapped(" ".join(normalize("NFC", caption.text).split()), columns)
    texts = ["\n".join(lines[first : first + rows]) for first in range(0, len(lines), rows)]
    read = [0, *accumulate(map(_width, texts))]
    frames = [caption.start + (caption.end - caption.start) * part // max(read[-1], 1) for part in read]
    return (Subtitle(text, *span) for text, span in zip(texts, pairwise(frames), strict=True))


def _wrapped(text: str, columns: int) -> list[str]:
    """In rows of about one length. Blender breaks only at spaces, which Chinese and Japanese do not have."""
    lines = []
    while (width := _width(text)) > columns:
        even = width / -(-width // columns)
        reached = list(accumulate(map(_width, text)))
        fits = [n for n in range(1, len(text)) if reached[n - 1] <= columns]
        breaks = [n for n in fits if text[n] == " " or (_is_wide(text[n - 1]) and text[n] not in _NEVER_FIRST)]
        cut = min(breaks or fits[-1:], key=lambda n: abs(reached[n - 1] - even) + (text[n] != " ") * columns / 4)
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, text] if text else lines


def _width(text: str) -> int:
    return sum(2 if _is_wide(letter) else not combining(letter) for letter in text)


def _is_wide(letter: str) -> bool:
    return east_asian_width(letter) in "WF"
