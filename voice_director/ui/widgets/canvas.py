"""Smooth flat shapes and text, in a viewport's pixels. Sizes that are named as such are at an interface scale of 1."""

import math
from collections.abc import Sequence
from typing import Any

import blf
import gpu
from gpu_extras.batch import batch_for_shader

from .text_fitting import ui_scale

Colour = tuple[float, float, float, float]
Point = tuple[float, float]

WHITE: Colour = (1, 1, 1, 1)
INK: Colour = (0.08, 0.08, 0.08, 1)


def faded(colour: Sequence[float], alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], colour[3] * alpha


def line_batch(points: Any, kind: str = "LINE_STRIP") -> Any:
    return batch_for_shader(gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR"), kind, {"pos": points})


def stroke(batch: Any, colour: Colour, size: float) -> None:
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", size * ui_scale())
    shader.uniform_float("color", colour)
    batch.draw(shader)


def fill(outline: Sequence[Sequence[float]], colour: Colour) -> None:
    """The outline must be convex."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    shader.bind()
    shader.uniform_float("color", colour)
    fan = [(0, corner, corner + 1) for corner in range(1, len(outline) - 1)]
    batch_for_shader(shader, "TRIS", {"pos": outline}, indices=fan).draw(shader)


def circle(x: float, y: float, radius: float, z: float = 0) -> list[tuple[float, float, float]]:
    """Closed: its last point is its first."""
    return [(x + radius * math.cos(a), y + radius * math.sin(a), z) for a in (n * math.tau / 40 for n in range(41))]


def disc(centre: Point, size: float, colour: Colour, rim: Colour) -> None:
    outline = circle(*centre, size * ui_scale())
    fill(outline, colour)
    stroke(line_batch(outline), rim, 1.5)


def plate(x: float, y: float, width: float, height: float, colour: Colour) -> None:
    """A rounded rectangle, from its lower left corner."""
    radius = 4 * ui_scale()
    left, right, low, high = x + radius, x + width - radius, y + radius, y + height - radius
    outline = [
        (cx + radius * math.cos(angle), cy + radius * math.sin(angle), 0)
        for quarter, (cx, cy) in enumerate(((right, high), (left, high), (left, low), (right, low)))
        for angle in ((quarter + step / 4) * math.pi / 2 for step in range(5))
    ]
    fill(outline, colour)


class Picture:
    """The texture of a picture that is replaced, and never changed."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._pixels: Any = None
        self._texture: Any = None

    def of(self, pixels: Any, is_bgr: bool = False) -> Any:
        """Its first row is at 0."""
        import numpy as np

        if pixels is not self._pixels:
            values = np.ones((*pixels.shape[:2], 4), np.float32)
            np.divide(pixels[..., ::-1] if is_bgr else pixels, np.float32(255), out=values[..., :3])
            data = gpu.types.Buffer("FLOAT", values.size, values.ravel())
            self._pixels, self._texture = (
                pixels,
                gpu.types.GPUTexture(pixels.shape[1::-1], format="SRGB8_A8", data=data),
            )
        return self._texture


def picture(texture: Any, x: float, y: float, width: float, height: float) -> None:
    """From its lower left corner, with its first row at the top."""
    shader, corners = gpu.shader.from_builtin("IMAGE"), ((0, 0), (1, 0), (0, 1), (1, 1))
    content = {
        "pos": [(x + u * width, y + v * height) for u, v in corners],
        "texCoord": [(u, 1 - v) for u, v in corners],
    }
    shader.bind()
    shader.uniform_sampler("image", texture)
    batch_for_shader(shader, "TRI_STRIP", content).draw(shader)


def text_width(text: str, size: float) -> float:
    blf.size(0, size * ui_scale())
    return blf.dimensions(0, text)[0]


def write(text: str, x: float, middle: float, size: float, colour: Colour) -> None:
    """From `x`, with its capitals centred on the height `middle`."""
    blf.size(0, size * ui_scale())
    blf.position(0, round(x), round(middle - 0.36 * size * ui_scale()), 0)
    blf.color(0, *colour)
    blf.draw(0, text)
