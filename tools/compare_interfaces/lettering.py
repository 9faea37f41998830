"""Runs inside the windowed Blender, and draws a label as its interface does."""

import blf
import bpy
import gpu
from mathutils import Matrix

HEIGHT, BASELINE = 16, 4
MARGIN = 7  # wider than a space, so that "Walk" does not look like the start of "Walk to Here"


def lettering(label: str) -> list[list[int]]:
    """Rows of brightness, from the top."""
    preferences = bpy.context.preferences
    blf.size(0, preferences.ui_styles[0].widget.points * preferences.system.ui_scale)
    width = round(blf.dimensions(0, label)[0]) + 2 * MARGIN
    canvas = gpu.types.GPUOffScreen(width, HEIGHT)
    with canvas.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        frame = gpu.state.active_framebuffer_get()
        frame.clear(color=(0, 0, 0, 1))
        gpu.matrix.load_identity()
        gpu.matrix.load_projection_matrix(
            Matrix.Translation((-1, -1, 0)) @ Matrix.Diagonal((2 / width, 2 / HEIGHT, 1, 1))
        )
        blf.color(0, 1, 1, 1, 1)
        blf.position(0, MARGIN, BASELINE, 0)
        blf.draw(0, label)
        rows = frame.read_color(0, 0, width, HEIGHT, 4, 0, "UBYTE").to_list()
    canvas.free()
    return [[pixel[0] for pixel in row] for row in reversed(rows)]
