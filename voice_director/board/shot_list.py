"""The shot list, as a CSV file for a spreadsheet."""

import csv
from collections.abc import Sequence
from pathlib import Path

from .cards import Slate
from .timecode import timecode

_HEADINGS = "Shot,Size,Lens,Angle,Move,In,Out,Frames,Seconds,Cast,Action,Dialogue,Camera,Panels".split(",")  # noqa: SIM905


def write_shot_list(path: Path, slates: Sequence[Slate], fps: float) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8.
        rows = csv.writer(file)
        rows.writerow(_HEADINGS)
        rows.writerows([_as_text(str(cell)) for cell in _row(slate, fps)] for slate in slates)


def _row(slate: Slate, fps: float) -> list[object]:
    cut, cards = slate.cut, slate.cards
    frames = cut.end + 1 - cut.start
    spoken = [*dict.fromkeys(card.action for card in cards if card.lines and card.action)]
    actions = [card.action for card in cards if card.is_beat] or spoken or [cards[0].action]
    return [
        *(cut.number, slate.size, slate.lens, slate.angle, slate.move),
        *(timecode(cut.start, fps), timecode(cut.end + 1, fps), frames, f"{frames / fps:.2f}"),
        ", ".join(slate.cast),
        "\n".join(actions),
        "\n".join(f"{who}: {said}" for card in cards for who, _, said in card.lines),
        *(cut.camera, len(cards)),
    ]


def _as_text(cell: str) -> str:
    """A spreadsheet would run it as a formula, were it not for the apostrophe."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return "'" * risky + cell
