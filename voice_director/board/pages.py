"""The storyboard's pages of panels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO

from .cards import Card, Ink
from .paper import BOTTOM, CAMERA, GREY, INK, MARGIN, PAPER, RULE, TOP, WIDTH, Paper

GUTTER, BAR, PADDING = 5.0, 6.0, 2.0  # between cards; the strip above a picture; round a caption
LEAST_CAPTION = 18.0
_NAME_POINTS = 8


@dataclass(frozen=True)
class _Text:
    """One printed line of a caption. A speaker's name stands in its indent."""

    words: str
    points: float
    ink: Ink = INK
    bold: bool = False
    indent: float = 0
    before: float = 0
    speaker: tuple[str, Ink] | None = None

    @property
    def height(self) -> float:
        return self.before + 0.42 * self.points


def add_panels(paper: Paper, cards: Sequence[tuple[Card, bytes]], aspect: float) -> None:
    """Each card comes with its picture as a JPEG file, which goes into the PDF as it is."""
    grid = _Grid(paper, aspect)
    for first in range(0, len(cards), grid.columns):
        grid.add_row(cards[first : first + grid.columns])


class _Grid:
    def __init__(self, paper: Paper, aspect: float) -> None:
        self.paper = paper
        self.columns = 2 if aspect > 2 else 3 if aspect > 1.5 else 4
        self.width = (WIDTH - GUTTER * (self.columns - 1)) / self.columns
        self.picture_height = min(self.width / aspect, 120)
        self.picture_width = self.picture_height * aspect
        self.top = TOP
        self._new_page()

    def add_row(self, cards: Sequence[tuple[Card, bytes]]) -> None:
        captions = [self._caption(card) for card, _ in cards]
        above = BAR + self.picture_height
        needed = max(LEAST_CAPTION, *map(_height, captions))
        if self.top > TOP and self.top + above + needed > BOTTOM:
            self._new_page()
        # Rows are of one height wherever their captions allow it.
        rows = max(1, (BOTTOM - TOP + GUTTER) // (above + LEAST_CAPTION + GUTTER))
        even = (BOTTOM - TOP + GUTTER) / rows - GUTTER - above
        for column, (card, picture) in enumerate(cards):
            self._picture(self._left(column), card, picture)
        top = self.top + above
        while True:
            height = min(max(needed, even), BOTTOM - top)
            captions = [
                self._box(self._left(n), top, height, c) if c or top > TOP else c for n, c in enumerate(captions)
            ]
            if not any(captions):
                break
            self._new_page()
            captions = [
                rest and [_Text(f"{card.label} continued", 7, GREY, bold=True), *rest]
                for (card, _), rest in zip(cards, captions, strict=True)
            ]
            top, needed = TOP, max(map(_height, captions))
        self.top = top + height + GUTTER

    def _new_page(self) -> None:
        self.paper.new_page("STORYBOARD")
        self.top = TOP

    def _left(self, column: int) -> float:
        return MARGIN + column * (self.width + GUTTER)

    def _picture(self, left: float, card: Card, picture: bytes) -> None:
        """A black bar marks a cut, and a grey one the same shot going on."""
        paper, top, width = self.paper, self.top, self.width
        ground, ink = (INK, PAPER) if card.number == 1 else ((226, 228, 232), INK)
        paper.pen(INK, 0.3, ground)
        paper.rect(left, top, width, BAR + self.picture_height, "F")
        inset = (width - self.picture_width) / 2
        paper.image(BytesIO(picture), left + inset, top + BAR, self.picture_width, self.picture_height)
        paper.rect(left, top, width, BAR)
        paper.rect(left, top + BAR, width, self.picture_height)
        label, points = (f"SHOT {card.label}", 7.5) if width > 80 else (card.label, 7)
        paper.put(left + PADDING, top, label, points + 1.5, ink, height=BAR, bold=True)
        after = left + PADDING + paper.measure(label, points + 1.5, bold=True) + width / 25
        paper.put(after, top, "  ".join(filter(None, (card.size, card.lens))), points, ink, height=BAR)
        paper.put(left, top, card.timecode, points, ink, width=width - PADDING, height=BAR, align="R")

    def _box(self, left: float, top: float, height: float, caption: list[_Text]) -> list[_Text]:
        """Prints as much of the caption as fits, and returns the rest."""
        self.paper.pen(RULE, 0.2)
        self.paper.rect(left, top + 0.15, self.width, height)
        x, y = left + PADDING, top + PADDING
        for index, text in enumerate(caption):
            if y + text.height > top + height - PADDING + 1e-6:
                return caption[index:]
            line, room = y + text.before, text.height - text.before
            if text.speaker:
                self.paper.put(x, line + 0.1, text.speaker[0], _NAME_POINTS, text.speaker[1], height=room, bold=True)
            self.paper.put(x + text.indent, line, text.words, text.points, text.ink, height=room, bold=text.bold)
            y += text.height
        return []

    def _caption(self, card: Card) -> list[_Text]:
        room = self.width - 2 * PADDING
        texts = [_Text(card.angle.upper(), 6.5, GREY, bold=True), _Text(card.move, 8, CAMERA, bold=True)]
        texts += [_Text(f"[{each}]", 9, GREY, before=0.5) for each in card.remarks]
        texts.append(_Text(card.action, 9.5, before=0.5))
        names = max((self.paper.measure(who, _NAME_POINTS, bold=True) for who, _, _ in card.lines), default=0) + 2.5
        for who, ink, said in card.lines:
            if names < room / 3:
                texts.append(_Text(f"“{said}”", 9.5, indent=names, before=1.2, speaker=(who, ink)))
            else:
                texts += [_Text(who, _NAME_POINTS, ink, bold=True, before=1.2), _Text(f"“{said}”", 9.5, indent=3)]
        return [
            replace(text, words=words, before=0, speaker=None) if index else replace(text, words=words)
            for text in texts
            for index, words in enumerate(self.paper.wrapped(text.words, text.points, room - text.indent, text.bold))
        ]


def _height(caption: list[_Text]) -> float:
    return sum(text.height for text in caption) + 2 * PADDING
