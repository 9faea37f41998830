"""What a show draws over the stage: its captions, the board of a game, and what has gone wrong."""

import time

import bpy

from ...app.reacting.shown import shown
from ...app.state.frames import take_frame
from ...app.state.status import status
from ..viewport.heads_up import opacity
from ..widgets import canvas
from ..widgets.canvas import INK, WHITE, Colour, faded
from ..widgets.text_fitting import sentence, ui_scale, wrapped

_CHALK: dict[str, Colour] = {"chalk cross": (1, 0.35, 0.3, 1), "chalk nought": (0.35, 0.65, 1, 1)}
_AMBER: Colour = (1, 0.78, 0.25, 1)


def draw() -> None:
    _draw_board()
    plan, region, frame = status().plan, bpy.context.region, take_frame(bpy.context.scene)
    words = " ".join(line.text for line in plan.lines if line.start <= frame < line.end).split() if plan else []
    size = region.height / 28 / ui_scale()
    for number, line in enumerate(wrapped(words, 0.3 * region.width, lambda text: canvas.text_width(text, size))):
        canvas.write(line, 0.66 * region.width, region.height * (0.85 - number / 20), size, WHITE)
    told = (
        e.text
        for e in reversed(status().messages)
        if e.tone == "error" or (e.tone == "note" and opacity(e, time.monotonic()))
    )
    if fault := next(told, ""):
        canvas.write(sentence(fault), 12 * ui_scale(), region.height - 18 * ui_scale(), 13, _AMBER)


def _draw_board() -> None:
    """The floor is below the screen, so chalk is shown from above, as the audience faces it, with where they stand."""
    from ...app.reacting.show import show
    from ...plan.drawings import GRID, drawings_among

    plan, region, frame = status().plan, bpy.context.region, take_frame(bpy.context.scene)
    drawn = [e for e in drawings_among(each.prop for each in plan.props) if e.size.at(frame)[0] > 0.5] if plan else []
    if (grid := next((each for each in drawn if each.kind == GRID), None)) is None:
        return
    metre, facing = min(region.width, region.height) / 14, 1j / -show().viewpoint.ahead
    middle = complex(region.width - 3 * metre, 3 * metre)

    def at(*places: complex) -> list[tuple[float, float, float]]:
        points = (middle + (place - complex(*grid.centre[:2])) * facing * metre for place in places)
        return [(point.real, point.imag, 0) for point in points]

    canvas.plate(middle.real - 2.5 * metre, middle.imag - 2.5 * metre, 5 * metre, 5 * metre, faded(INK, 0.6))
    for each in drawn:
        centre, reach = complex(*each.centre[:2]), each.radius
        if each.kind == GRID:
            ends = [
                way * complex(end, line) for way in (1, 1j) for line in (-1.5, -0.5, 0.5, 1.5) for end in (-1.5, 1.5)
            ]
        elif each.kind == "chalk cross":
            ends = [reach * corner for corner in (1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j)]
        else:
            ends = [reach * 1j ** ((step + half) / 8) for step in range(32) for half in (0, 1)]
        batch = canvas.line_batch(at(*(centre + end for end in ends)), "LINES")
        canvas.stroke(batch, _CHALK.get(each.kind, WHITE), 2 if each.kind == GRID else 4)
    for x, y, _ in at(*(complex(*place) for place in shown().audience)):
        if max(abs(x - middle.real), abs(y - middle.imag)) < 2.4 * metre:
            canvas.disc((x, y), 8, _AMBER, INK)
