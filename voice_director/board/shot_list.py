"""The shot list, as a CSV file for a spreadsheet."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .cards import BoardScene, Slate
from .timecode import timecode

_HEADINGS = "Shot,Size,Lens,Angle,Move,In,Out,Frames,Seconds,Cast,Action,Dialogue,Camera,Panels".split(",")  # noqa: SIM905


def write_shot_list(path: Path, scenes: Sequence[BoardScene]) -> None:
    is_a_film = any(each.number for each in scenes)
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8.
        rows = csv.writer(file)
        rows.writerow(["Scene", "Heading"] * is_a_film + _HEADINGS)
        for scene in scenes:
            cells = ([scene.number, scene.heading] * is_a_film + _row(slate, scene) for slate in scene.slates)
            rows.writerows([_as_text(str(cell)) for cell in row] for row in cells)


def _row(slate: Slate, scene: BoardScene) -> list[Any]:
    cut, cards, fps = slate.cut, slate.cards, scene.footage.plan.fps
    frames = cut.end + 1 - cut.start
    spoken = [*dict.fromkeys(card.action for card in cards if card.lines and card.action)]
    actions = [card.action for card in cards if card.is_beat] or spoken or [cards[0].action]
    return [
        *(cut.number, slate.size, slate.lens, slate.angle, slate.move),
        *(
            timecode(scene.starts + cut.start, fps),
            timecode(scene.starts + cut.end + 1, fps),
            frames,
            f"{frames / fps:.2f}",
        ),
        ", ".join(slate.cast),
        "\n".join([*(f"[{each}]" for card in cards for each in card.remarks), *actions]),
        "\n".join(f"{who}: {said}" for card in cards for who, _, said in card.lines),
        *(cut.camera, len(cards)),
    ]


def _as_text(cell: str) -> str:
    """A spreadsheet would run it as a formula, were it not for the apostrophe."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return "'" * risky + cell
