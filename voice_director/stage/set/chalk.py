"""Drawings on the floor, as flat meshes whose scale is keyed."""

import bpy
import numpy as np

from ...plan.drawings import GRID, Drawing
from ..data.making import STANDS_FOR, material, mesh_of, new_object, put
from ..data.shapes import Shape
from ..data.units import units_of
from ..keying.nla import Channel, clear_tracks, keyed_strip, lay_tracks

_COLOURS = {
    GRID: (0.20, 0.22, 0.27),
    "chalk cross": (0.86, 0.20, 0.16),
    "chalk nought": (0.12, 0.40, 0.85),
    "chalk spot": (0.95, 0.70, 0.10),
}
_LIFT = 0.004  # metres: clear of the floor in a long shot, and still under a sole
_STROKE = 0.1


def make_drawing(scene: bpy.types.Scene, drawing: Drawing) -> bpy.types.Object:
    """It is kept out of the Props collection, where it would be something to pick up in a later take."""
    paint = material(drawing.kind.capitalize(), _COLOURS[drawing.kind], 0.9)
    mesh = mesh_of(drawing.name, [(shape, paint) for shape in _shapes(drawing.kind, drawing.radius)])
    thing = new_object(scene, drawing.name, mesh, "Chalk", "prop")
    put(thing, drawing.centre)
    thing[STANDS_FOR] = drawing.name
    thing.display.show_shadows = thing.visible_shadow = False
    return thing


def stage_drawing(thing: bpy.types.Object, drawing: Drawing, first_frame: int) -> None:
    if drawing.size.last:
        channels = [Channel("scale", axis, drawing.size, 0, units_of(thing)) for axis in range(3)]
        lay_tracks(thing, {"Drawing": [keyed_strip(thing, "Drawing", channels, first_frame)]})
    elif thing.animation_data and thing.animation_data.nla_tracks:
        clear_tracks(thing)
        thing.scale = (units_of(thing),) * 3


def _shapes(kind: str, reach: float) -> list[Shape]:
    """Strokes that cross lie at different heights, since faces in one plane shade each other black."""
    if kind == GRID:
        lines, width = np.linspace(-reach, reach, 4), _STROKE / 2
        return [
            _stroke(way * complex(-reach - width / 2, at), way * complex(reach + width / 2, at), width, height)
            for way, height in ((1, _LIFT), (1j, _LIFT * 1.1))
            for at in lines
        ]
    if kind == "chalk cross":
        ends = ((reach * (1 + 1j), _LIFT * 1.2), (reach * (1 - 1j), _LIFT * 1.3))
        return [_stroke(-end, end, _STROKE, height) for end, height in ends]
    circle = np.exp(2j * np.pi * np.arange(sides := 48) / sides)
    if kind == "chalk spot":
        return [_flat(circle * reach, [list(range(sides))], _LIFT * 1.5)]
    quads = [[side, (side + 1) % sides, sides + (side + 1) % sides, sides + side] for side in range(sides)]
    return [_flat(np.concatenate([circle * reach, circle * (reach - _STROKE)]), quads, _LIFT * 1.4)]


def _stroke(start: complex, end: complex, width: float, height: float) -> Shape:
    left = 0.5j * width * (end - start) / abs(end - start)
    return _flat(np.array([start - left, end - left, end + left, start + left]), [[0, 1, 2, 3]], height)


def _flat(corners: np.ndarray, faces: list[list[int]], height: float) -> Shape:
    return Shape(np.column_stack([corners.real, corners.imag, np.full(len(corners), height)]), faces)
