"""The beats on the timeline, as a lane for each actor."""

from typing import Any

import bpy
import gpu

from ...app.state.status import status
from ...app.take.listed import entries, sheet_shown
from ..widgets import canvas
from ..widgets.canvas import INK, WHITE, faded
from ..widgets.text_fitting import ui_scale
from .overlay import colour_of

_HEIGHT, _LEAST, _TEXT = 18, 3, 10  # pixels
_SCRUBBER, _MARKERS = 24, 26  # pixels that Blender covers, above and below

_handlers: list[Any] = []


def _draw() -> None:
    context, plan = bpy.context, status().plan
    if plan is None or context.space_data.mode != "TIMELINE":
        return
    region, scale, beats = context.region, ui_scale(), {each.place: each for each in sheet_shown().beats}
    actors = list(dict.fromkeys(name for each in beats.values() for name in each.actors))
    room = region.height - (_SCRUBBER + _MARKERS * bool(context.scene.timeline_markers)) * scale
    height = min(max(room / max(len(actors), 1), _LEAST * scale), _HEIGHT * scale)

    def x_of(seconds: float) -> float:
        return float(region.view2d.view_to_region(status().first_frame + seconds * plan.fps, 0, clip=False)[0])

    def bottom_of(actor: str) -> float:
        return float(region.height - _SCRUBBER * scale - (actors.index(actor) + 1) * height)

    for entry in (each for each in entries() if each.is_a_beat):
        left, right = x_of(entry.start), x_of(entry.end)
        for actor in beats[entry.place].actors if right > 0 and left < region.width else ():
            low, width = bottom_of(actor), max(right - left - 1, 3 * scale)
            corners = [(left, low + 1), (left + width, low + 1), (left + width, low + height), (left, low + height)]
            colour = colour_of(status().casting.get(actor, actor))
            canvas.fill([(x, y, 0) for x, y in corners], WHITE if entry.place == status().focus else colour)
            if height > _TEXT * scale:
                canvas.write(_fitted(entry.words, width - 6 * scale), left + 3 * scale, low + height / 2, _TEXT, INK)
    for actor in actors if height > _TEXT * scale else ():
        name, low = actor.removeprefix("Character "), bottom_of(actor)
        canvas.plate(0, low + 1, canvas.text_width(name, _TEXT) + 8 * scale, height - 1, faded(INK, 0.8))
        canvas.write(name, 4 * scale, low + height / 2, _TEXT, WHITE)
    gpu.state.blend_set("NONE")


def _fitted(words: str, room: float) -> str:
    share = room / max(canvas.text_width(words, _TEXT), 1)
    return words if share >= 1 else words[: int(share * len(words)) - 1] + "…" if share * len(words) > 4 else ""


def register() -> None:
    _handlers.append(bpy.types.SpaceDopeSheetEditor.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    while _handlers:
        bpy.types.SpaceDopeSheetEditor.draw_handler_remove(_handlers.pop(), "WINDOW")
