"""Measures the speed targets and prints them as one table. Exits non-zero if one does not hold."""

import argparse
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path

from .rows import Row

PARTS = (
    "directing",
    "reading",
    "scaling",
    "screenplays",
    "sets",
    "revising",
    "playback",
    "enabling",
    "listening",
    "seeing",
)
SHARED = Path(__file__).resolve().parents[3] / "shared"
HOUSE = SHARED / "sets" / "small_house.glb"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--house", type=Path, default=HOUSE, metavar="GLB", help="RoboMaker's small house")
    parser.add_argument("--listen", type=int, default=12, metavar="MINUTES", help="of sound; 12 by default")
    asked = parser.parse_args()
    for name in set(asked.names) - set(PARTS):
        parser.error(f"no measurement is named {name}")

    if asked.listen < 2:
        parser.error("--listen takes at least 2 minutes")
    arguments = {"revising": [asked.house], "listening": [asked.listen], "sets": [asked.house]}

    rows: list[Row] = []
    failed = False
    for name in asked.names or PARTS:
        print(f"Measuring {name}", file=sys.stderr, flush=True)
        try:
            rows += import_module(f".{name}", __package__).measure(*arguments.get(name, ()))
        except Exception:  # the other rows are still worth having
            traceback.print_exc()
            failed = True
    print(_table(rows))  # at the end, since Blender prints as it works
    return int(failed or not all(row.holds for row in rows))


def _table(rows: list[Row]) -> str:
    lines = [["Work", "Ratio", "Target", "Holds", "Detail"], *map(_cells, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    widths[-1] = len("Detail")
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def _cells(row: Row) -> list[str]:
    bounds = ("at least", row.at_least), ("at most", row.at_most)
    target = ", ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None)
    return [row.work, f"{row.ratio:.2f}", target, ("yes" if row.holds else "NO") if target else "", row.detail]


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)  # the bpy wheel can hang at interpreter exit
