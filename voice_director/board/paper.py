"""The board's paper and type: A4 landscape, in millimetres."""

import unicodedata
from pathlib import Path
from typing import cast

from fpdf import FPDF
from fpdf.enums import TextMode

from .cards import Ink

MARGIN, TOP, BOTTOM = 12.0, 24.0, 201.0
WIDTH = 297 - 2 * MARGIN
INK, GREY, RULE, PAPER, CAMERA = (24, 26, 30), (98, 103, 112), (185, 188, 194), (255, 255, 255), (150, 32, 96)
MAIN_FONT, CJK_FONT = "Inter.woff2", "Noto Sans CJK Regular.woff2"
_WESTERN = "windows-1252"


class Paper(FPDF):
    def __init__(self, title: str, facts: str, text: str, fonts: Path) -> None:
        """`text` has every letter of the user's that will be printed. `fonts` is the folder of Blender's own."""
        super().__init__("landscape", "mm", "A4")
        self.set_title(title)
        self.set_creator("Voice Director")
        self.set_auto_page_break(False)
        self.alias_nb_pages(None)  # type: ignore[arg-type]  # Or "{nb}" in a line would print as a number.
        self.c_margin = 0
        self.core_fonts_encoding = _WESTERN
        self.heading, self.facts, self.scene = title, facts, ""
        letters = set(_printable(f"{title}{text}{text.upper()}"))
        # Every PDF reader has Helvetica, and reading a font can take longer than rendering the panels.
        self.embeds = not all(letter.encode(_WESTERN, "ignore") for letter in letters)
        if self.embeds:
            self._load_fonts(fonts, letters)

    def _load_fonts(self, folder: Path, letters: set[str]) -> None:
        self.add_font("main", fname=folder / MAIN_FONT)
        missing = {letter for letter in letters if ord(letter) not in self.fonts["main"].cmap}  # type: ignore[union-attr]
        files = sorted({_font_for(letter, folder) for letter in missing})
        for file in files:
            self.add_font(file.stem, fname=file)
        self.set_fallback_fonts([file.stem for file in files])

    def new_page(self, kind: str) -> None:
        self.add_page()
        if self.scene:
            self.put(MARGIN, 7, self.shortened(self.heading, 8, WIDTH - 100), 8, GREY, height=5)
            self.put(MARGIN, 11.5, self.shortened(self.scene, 14, WIDTH - 90), 14, height=7, bold=True)
        else:
            self.put(MARGIN, 10, self.shortened(self.heading, 17, WIDTH - 150), 17, height=8, bold=True)
        self.put(MARGIN, 12.2, f"{self.facts}   ·   Page {self.page}", 8, GREY, width=WIDTH, height=6, align="R")
        self.put(MARGIN, 8, kind, 8, width=WIDTH, height=5, align="R", bold=True)
        self.pen(INK, 0.6)
        self.line(MARGIN, 19.5, MARGIN + WIDTH, 19.5)

    def pen(self, ink: Ink, width: float, fill: Ink | None = None) -> None:
        self.set_draw_color(*ink)
        self.set_line_width(width)
        if fill:
            self.set_fill_color(*fill)

    def measure(self, words: str, points: float, bold: bool = False) -> float:
        self._choose(points, bold)
        return self.get_string_width(_printable(words))

    def wrapped(self, words: str, points: float, width: float, bold: bool = False) -> list[str]:
        if self.measure(words, points, bold) <= width:
            return [words] if words else []
        return cast(list[str], self.multi_cell(width, 1, _printable(words), align="L", dry_run=True, output="LINES"))

    def shortened(self, words: str, points: float, width: float) -> str:
        first, *rest = self.wrapped(words, points, width - 0.4 * points, bold=True) or [""]
        return first + "…" * bool(rest)

    def put(
        self,
        x: float,
        y: float,
        words: str,
        points: float,
        ink: Ink = INK,
        *,
        width: float = 1,
        height: float = 4,
        align: str = "L",
        bold: bool = False,
    ) -> None:
        self._choose(points, bold)
        self.set_text_color(*ink)
        self.pen(ink, 0.012 * points)
        self.text_mode = TextMode.FILL_STROKE if bold and self.embeds else TextMode.FILL  # Blender's have one weight.
        self.set_xy(x, y)
        self.cell(width, height, _printable(words), align=align)

    def _choose(self, points: float, bold: bool) -> None:
        self.set_font("main" if self.embeds else "helvetica", "B" if bold and not self.embeds else "", points)


def _printable(text: str) -> str:
    """Accents joined to their letters, and line ends and tabs as spaces."""
    return "".join(" " if unicodedata.category(c) == "Cc" else c for c in unicodedata.normalize("NFC", text))


def _font_for(letter: str, folder: Path) -> Path:
    """Blender names its fonts by script, as Unicode does its letters. The CJK font has most symbols too."""
    script = unicodedata.name(letter, "CJK").split()[0].capitalize()
    pattern = "NotoEmoji*" if "\U0001f300" <= letter <= "\U0001faff" else f"NotoSans{script}-*"
    return next(iter(sorted(folder.glob(pattern))), folder / CJK_FONT)
