"""The square that the visitor is taken to be on, drawn while anything reacts, and all that the camera adds."""

from typing import Any

import bpy
import gpu

from ...app.reacting.shown import shown
from ...app.state.status import status
from ...stage.data.units import units_in
from ..widgets import canvas
from ..widgets.canvas import INK, Colour, faded
from . import preview, reflections, show_overlay

_COLOUR: Colour = (1, 0.78, 0.25, 1)
_LIFT = 0.03  # metres, to clear a board on the floor
_CORNERS = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5))

_handlers: list[Any] = []


def _draw_square() -> None:
    if (square := shown().square) is None or not bpy.context.space_data.overlay.show_overlays:
        return
    from ...plan.heights import ground_near

    ground = float(ground_near(plan, square)[0]) if (plan := status().plan) else 0
    units = units_in(bpy.context.scene)
    outline = [((square[0] + x) * units, (square[1] + y) * units, (ground + _LIFT) * units) for x, y in _CORNERS]
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(False)
    canvas.fill(outline, faded(_COLOUR, 0.25))
    batch = canvas.line_batch(outline)
    canvas.stroke(batch, faded(INK, 0.3), 5)
    canvas.stroke(batch, _COLOUR, 3)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _draw_flat() -> None:
    preview.draw(is_showing := bool(shown().leave_show))
    if is_showing:
        show_overlay.draw()
    gpu.state.blend_set("NONE")


def register() -> None:
    for draw, stage in ((reflections.draw, "POST_VIEW"), (_draw_square, "POST_VIEW"), (_draw_flat, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
