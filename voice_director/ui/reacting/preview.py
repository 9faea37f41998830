"""In a corner of the viewport: that the camera is on, what it sees, and the grid on the floor."""

from typing import TYPE_CHECKING

import bpy

from ...app.reacting.eye import eye
from ...app.state.session import Part, part
from ..viewport.heads_up import free_room
from ..widgets import canvas
from ..widgets.canvas import INK, WHITE, Colour, faded
from ..widgets.text_fitting import ui_scale

if TYPE_CHECKING:
    from ...tracking.watcher import Look

_RED: Colour = (0.8, 0.17, 0.17, 1)
_AMBER: Colour = (1, 0.78, 0.25, 1)
_GRID: Colour = (0.4, 0.95, 1, 0.55)
_WIDTH, _CHIP = 240, 24
_ABOVE = 60  # The mode and the microphone are shown below.


class _Preview(Part):
    def __init__(self) -> None:
        self.picture = canvas.Picture()


_preview = part(_Preview)


def frame_in(context: bpy.types.Context, look: "Look") -> tuple[float, float, float, float]:
    """Left, bottom, width and height. It is large while the camera is being set up."""
    room, aspect = free_room(context), look.view.shape[1] / look.view.shape[0]
    bottom = room.bottom + _ABOVE * ui_scale()
    most = min(room.right - room.left, (context.region.height - bottom - 100 * ui_scale()) * aspect)
    width = most if eye().clicks is not None or eye().chessboard else min(_WIDTH * ui_scale(), most)
    return room.left, bottom, width, width / aspect


def draw(is_showing: bool) -> None:
    """A show has only the sign."""
    context = bpy.context
    if not eye().is_on:
        return _preview().picture.forget()
    room = free_room(context)
    x, y = room.left, room.bottom + _ABOVE * ui_scale() * (not is_showing)
    if (look := eye().look) and not is_showing and context.space_data.overlay.show_overlays:
        left, bottom, width, height = frame_in(context, look)
        canvas.picture(_preview().picture.of(look.view, is_bgr=True), left, bottom, width, height)
        _draw_over(look, left, bottom, width, height)
        y += height
    words = _sign()
    canvas.plate(x, y, canvas.text_width(words, 12) + 18 * ui_scale(), _CHIP * ui_scale(), _RED)
    canvas.write(words, x + 9 * ui_scale(), y + _CHIP * ui_scale() / 2, 12, WHITE)


def _sign() -> str:
    if (clicks := eye().clicks) is not None:
        return f"CAMERA ON. Click corner {len(clicks) + 1} of the rectangle on the floor. Esc cancels."
    if board := eye().chessboard:
        from ...tracking.chessboard import ENOUGH_VIEWS

        return f"CAMERA ON. Hold the board still, then move and tilt it: {len(board.views)} of {ENOUGH_VIEWS} views."
    return "CAMERA ON"


def _draw_over(look: "Look", left: float, bottom: float, width: float, height: float) -> None:
    import numpy as np

    def at(x: float, y: float) -> tuple[float, float, float]:
        return left + x * width, bottom + (1 - y) * height, 0

    if look.mount and eye().clicks is None:
        lines, along = np.arange(-3.5, 4), np.linspace(-3.5, 3.5, 57)
        grid = np.stack(np.meshgrid(along, lines), axis=-1)
        floor = np.concatenate([grid, grid[..., ::-1]]) + np.array([0, 4])
        shares = 0.5 + look.mount.shown_at(np.pad(floor, ((0, 0), (0, 0), (0, 1)))) * max(width, height) / (
            width,
            height,
        )
        pieces = np.stack([shares[:, :-1], shares[:, 1:]], axis=2).reshape(-1, 2, 2)
        if len(ends := pieces[((pieces >= 0) & (pieces <= 1)).all(axis=(1, 2))].reshape(-1, 2)):
            canvas.stroke(canvas.line_batch([at(*each) for each in ends.tolist()], "LINES"), _GRID, 1)
    for person in look.people:
        x0, y0, x1, y1 = np.clip(person.box, 0, 1).tolist()
        canvas.stroke(canvas.line_batch([at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1), at(x0, y0)]), _AMBER, 2)
        canvas.write(str(person.number), at(x0, y0)[0] + 4 * ui_scale(), at(x0, y0)[1] - 10 * ui_scale(), 12, _AMBER)
    for click in eye().clicks or ():
        canvas.disc(at(*click)[:2], 4, _AMBER, faded(INK, 0.8))
