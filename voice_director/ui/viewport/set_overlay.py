"""Draws what has been understood of the set, and the walls where the view is cut away."""

from typing import TYPE_CHECKING, Any

import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ...app.state.status import SetShapes
from ..widgets import canvas
from ..widgets.canvas import INK, WHITE, Colour, faded
from ..widgets.text_fitting import ui_scale

if TYPE_CHECKING:
    import numpy as np

_COLOURS: dict[str, Colour] = {
    "floor": (0.25, 0.8, 0.4, 1),
    "steps": (1, 0.8, 0.15, 1),
    "slope": (0.25, 0.65, 1, 1),
    "low ceiling": (1, 0.25, 0.2, 1),
    "seat": (1, 0.55, 0.15, 1),
    "bed": (0.8, 0.5, 1, 1),
    "surface": (0.3, 0.85, 0.9, 1),
    "door": (1, 0.4, 0.55, 1),
    "prop": (1, 0.95, 0.4, 1),
    "furniture": (0.75, 0.75, 0.75, 1),
}
_CELL = [(0.04 * x, 0.04 * y, 0.03) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1))]
_EDGES = [corner for a in range(8) for bit in (1, 2, 4) if not a & bit for corner in (a, a | bit)]
_MOST_LABELS = 150


def draw_shapes(shapes: SetShapes) -> None:
    """In metres."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    if not shapes.batches:
        for name, cells in shapes.cells.items():
            corners = (cells[:, None] + _CELL).reshape(-1, 3).astype("f4")
            shapes.batches[name] = batch_for_shader(shader, "TRIS", {"pos": corners}) if len(cells) else None
    gpu.state.blend_set("ALPHA")
    for name, batch in shapes.batches.items():
        if batch:
            shader.bind()
            shader.uniform_float("color", faded(_COLOURS[name], 0.5))
            batch.draw(shader)
    for label in shapes.labels[:_MOST_LABELS]:
        canvas.stroke(_box(label.bounds), _COLOURS[label.kind], 1.5)
    if len(shapes.walls):
        canvas.stroke(canvas.line_batch(shapes.walls.astype("f4"), "LINES"), INK, 3)


def draw_labels(context: bpy.types.Context, shapes: SetShapes, units: float) -> None:
    taken: list[tuple[float, float, float]] = []
    height = 16 * ui_scale()
    for label in shapes.labels[:_MOST_LABELS]:
        top = [*label.bounds.mean(axis=0)[:2], label.bounds[1, 2]]
        if spot := location_3d_to_region_2d(context.region, context.region_data, [p * units for p in top]):
            width = canvas.text_width(label.text, 11) + height / 2
            if all(abs(spot.x - x) > (width + other) / 2 or abs(spot.y - y) > height for x, y, other in taken):
                taken.append((spot.x, spot.y, width))
                canvas.plate(spot.x - width / 2, spot.y - height / 2, width, height, faded(_COLOURS[label.kind], 0.9))
                canvas.write(label.text, spot.x - width / 2 + height / 4, spot.y, 11, INK)
    for row, name in enumerate(name for name, cells in shapes.cells.items() if len(cells)):
        x, y = 4 * height, (1.5 + 1.2 * row) * height
        canvas.plate(x - height / 2, y - height / 2, 6.5 * height, height, faded(INK, 0.6))
        canvas.disc((x, y), 5, _COLOURS[name], INK)
        canvas.write(name.capitalize(), x + 0.7 * height, y, 11, WHITE)


def _box(bounds: "np.ndarray") -> Any:
    return canvas.line_batch([[bounds[corner >> axis & 1, axis] for axis in range(3)] for corner in _EDGES], "LINES")
