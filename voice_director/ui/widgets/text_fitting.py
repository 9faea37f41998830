"""Fitting words into a width, as Blender's labels do not wrap."""

from collections.abc import Callable, Iterable
from typing import Any

import blf
import bpy

_PANEL_MARGINS = 52  # The tabs and a panel's padding, in pixels at a scale of 1.
ICON_WIDTH = 22
LINE_HEIGHT = 0.85


def ui_scale() -> float:
    return bpy.context.preferences.system.ui_scale or 1  # It is 0 where there is no window.


def panel_width(context: bpy.types.Context) -> float:
    return context.region.width / ui_scale() - _PANEL_MARGINS


def label_width(text: str) -> float:
    blf.size(0, bpy.context.preferences.ui_styles[0].widget.points * ui_scale())
    return blf.dimensions(0, text)[0] / ui_scale()


def wrapped(pieces: Iterable[str], room: float, measure: Callable[[str], float], between: str = " ") -> list[str]:
    """Breaks between pieces, and within one only if it is too long for a line, as a path may be."""
    lines: list[str] = []
    for piece in pieces:
        if lines and measure(joined := lines[-1] + between + piece) <= room:
            lines[-1] = joined
        elif len(piece) > 1 and measure(piece) > room:
            lines += wrapped(piece.split(), room, measure) if " " in piece else wrapped(piece, room, measure, "")
        else:
            lines.append(piece)
    return lines


def paragraph(
    layout: Any, text: str, room: float, icon: str = "NONE", *, alert: bool = False, dim: bool = False
) -> int:
    """Returns how many lines it took."""
    column = layout.column(align=True)
    column.scale_y, column.alert, column.active = LINE_HEIGHT, alert, not dim
    lines = wrapped(text.split(), room - (icon != "NONE") * ICON_WIDTH, label_width)
    indent = "NONE" if icon == "NONE" else "BLANK1"
    for number, line in enumerate(lines):
        column.label(text=line, icon=indent if number else icon, translate=False)
    return len(lines)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
