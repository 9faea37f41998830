"""Cumulative time against the steps of each script, with a line for each interface."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

STATEMENT = "A model with synthetic speech, not a user study"
Times = Mapping[str, Sequence[float]]  # cumulative seconds, by interface

_COLOURS = {"Voice": "#0072b2", "Panel": "#d55e00"}
_SCALE = 2  # Pillow does not smooth lines, so they are drawn large and shrunk.
_WIDTH, _HEIGHT = 520, 480  # of one chart
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 425, 85, 335
_GRID = 10  # seconds


def draw(charts: Mapping[str, tuple[Sequence[str], Times]], path: Path) -> None:
    """`charts` gives each title its steps and their times."""
    longest = max(line[-1] for _, times in charts.values() for line in times.values())
    image = Image.new("RGB", _scaled(_WIDTH * len(charts), _HEIGHT), "white")
    for number, (title, (steps, times)) in enumerate(charts.items()):
        image.paste(_chart(title, steps, times, math.ceil(longest / _GRID) * _GRID), _scaled(_WIDTH * number, 0))
    _write(image, _WIDTH * len(charts) / 2, 24, STATEMENT, "mm", size=19)
    image.reduce(_SCALE).quantize(64, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def _chart(title: str, steps: Sequence[str], times: Times, ceiling: int) -> Image.Image:
    def x_of(step: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (step + 0.5) / len(steps)

    def y_of(seconds: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * seconds / ceiling

    image = Image.new("RGB", _scaled(_WIDTH, _HEIGHT), "white")
    pen = ImageDraw.Draw(image)
    _write(image, _LEFT, _TOP - 22, f"{title} script: cumulative seconds", "lm", size=15)
    for seconds in range(0, ceiling + 1, _GRID):
        y = y_of(seconds)
        pen.line([_scaled(_LEFT, y), _scaled(_RIGHT, y)], "#dddddd" if seconds else "black", _SCALE)
        _write(image, _LEFT - 8, y, str(seconds), "rm")
    for number, step in enumerate(steps):
        _write_aslant(image, x_of(number), _BOTTOM + 10, step)
    for rank, name in enumerate(sorted(times, key=lambda name: times[name][-1])):
        points = [_scaled(x_of(number), y_of(seconds)) for number, seconds in enumerate(times[name])]
        pen.line(points, _COLOURS[name], 2 * _SCALE)
        radius = 4 * _SCALE
        for x, y in points:
            (pen.rectangle if name == "Panel" else pen.ellipse)(
                (x - radius, y - radius, x + radius, y + radius), _COLOURS[name]
            )
        total = times[name][-1]  # The slower is named above its end and the quicker below, so they never collide.
        _write(image, _RIGHT - 6, y_of(total), f"{name} {total:.1f} s", "ld" if rank else "la", _COLOURS[name], 14)
    return image


def _scaled(x: float, y: float) -> tuple[int, int]:
    return round(x * _SCALE), round(y * _SCALE)


def _write(image: Image.Image, x: float, y: float, text: str, anchor: str, ink: str = "black", size: int = 13) -> None:
    ImageDraw.Draw(image).text(_scaled(x, y), text, ink, ImageFont.load_default(size * _SCALE), anchor)


def _write_aslant(image: Image.Image, x: float, y: float, text: str) -> None:
    """Ending at that point."""
    mask = Image.new("L", image.size)
    _write(mask, x, y, text, "rm", "white")
    image.paste("black", mask=mask.rotate(45, Image.Resampling.BICUBIC, center=_scaled(x, y)))
