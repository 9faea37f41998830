"""What is drawn in the 3D viewports: routes, marks, clicks, the box being dragged and who is selected."""

import time
from typing import TYPE_CHECKING, Any

import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ...app.state.frames import take_frame
from ...app.state.session import Part, part
from ...app.state.status import redraw, status
from ...stage.data.units import units_in
from ..widgets import canvas
from ..widgets.canvas import INK, WHITE, Colour, faded
from . import heads_up, set_overlay

if TYPE_CHECKING:
    import numpy as np

    from ...plan.plan import Performance, Plan

_LIFT = 0.02  # metres, so that the floor does not hide what lies on it
_RING_RADIUS = 0.6
_ROUTE_STEP = 0.08
_POINTER: Colour = (0.6, 0.82, 1, 1)
_FADE_TICK = 0.05

_handlers: list[Any] = []


class Routes(Part):
    """Each actor's way over the floor, worked out once for a plan."""

    def __init__(self) -> None:
        self._plan: Plan | None = None
        self._routes: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def of(self, plan: "Plan | None") -> dict[str, tuple["np.ndarray", "np.ndarray"]]:
        """By actor: points a short step apart, and the plan's frame at each."""
        if plan is not self._plan:
            self._plan = plan
            self._routes = {name: _route(actor) for name, actor in plan.actors.items()} if plan else {}
        return self._routes


def _route(actor: "Performance") -> tuple["np.ndarray", "np.ndarray"]:
    import numpy as np

    root = actor.root
    places = root.samples[:, :2]
    covered = np.append(0, np.linalg.norm(np.diff(places, axis=0), axis=1).cumsum())
    kept = np.union1d(np.unique(covered // _ROUTE_STEP, return_index=True)[1], covered.argmax())
    frames = kept + root.first
    return np.column_stack([places[kept], actor.elevation.at(frames) + _LIFT]).astype(np.float32), frames


routes = part(Routes)


def colour_of(actor: str) -> Colour:
    from ...plan.colours import COLOURS

    return *COLOURS[(plan.number_of(actor) - 1) % len(COLOURS) if (plan := status().plan) else 0], 1


def _draw_floor() -> None:
    context = bpy.context
    if not context.space_data.overlay.show_overlays:
        return
    with gpu.matrix.push_pop():
        gpu.matrix.scale((units_in(context.scene),) * 3)
        _draw_in_metres(context)


def _draw_in_metres(context: bpy.types.Context) -> None:
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(False)
    if shapes := status().set_shapes:
        set_overlay.draw_shapes(shapes)
    frame = take_frame(context.scene)
    for actor, (points, frames) in routes().of(status().plan).items():
        reached, colour = int(frames.searchsorted(frame, "right")), colour_of(actor)
        if len(played := points[:reached]) > 1:
            canvas.stroke(canvas.line_batch(played), faded(colour, 0.5), 2.5)
        if len(ahead := points[max(reached - 1, 0) :]) > 1:
            batch = canvas.line_batch(ahead)
            canvas.stroke(batch, faded(INK, 0.3), 5)
            canvas.stroke(batch, colour, 3)
    for actor in status().selected:
        if thing := context.scene.objects.get(actor):
            x, y, _ = thing.matrix_world.translation / units_in(context.scene)
            performance = plan.actors.get(actor) if (plan := status().plan) else None
            ring = canvas.circle(x, y, _RING_RADIUS, _LIFT + (performance.elevation.at(frame)[0] if performance else 0))
            canvas.fill(ring, faded(colour_of(actor), 0.22))
            batch = canvas.line_batch(ring)
            canvas.stroke(batch, faded(INK, 0.3), 5)
            canvas.stroke(batch, colour_of(actor), 3)
    gpu.state.depth_test_set("NONE")
    if (route := status().dragged_route) is not None and len(route) > 1:
        canvas.stroke(canvas.line_batch([(x, y, z + _LIFT) for x, y, z in route.tolist()]), _POINTER, 3)
    if drag := status().drag:
        (x0, y0, z), (x1, y1, _) = ((*mark, 0)[:3] for mark in drag)
        corners = [(x, y, z + _LIFT) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0))]
        canvas.fill(corners, faded(_POINTER, 0.25))
        canvas.stroke(canvas.line_batch(corners), _POINTER, 2)
    gpu.state.blend_set("NONE")


def _draw_labels() -> None:
    context = bpy.context
    if not context.space_data.overlay.show_overlays:
        return
    units = units_in(context.scene)
    if shapes := status().set_shapes:
        set_overlay.draw_labels(context, shapes, units)
    for place in tuple(status().clicks):
        if centre := location_3d_to_region_2d(context.region, context.region_data, Vector((*place, 0)[:3]) * units):
            canvas.disc(centre, 8, faded(INK, 0.35), _POINTER)
            canvas.disc(centre, 2, _POINTER, _POINTER)
    for number, mark in _marks(context.scene) if status().plan else ():
        if centre := location_3d_to_region_2d(context.region, context.region_data, mark.matrix_world.translation):
            label, (red, green, blue) = str(number), context.preferences.themes[0].view_3d.object_active[:3]
            canvas.disc(centre, 10, (red, green, blue, 1) if mark.select_get() else WHITE, INK)
            canvas.write(label, centre[0] - canvas.text_width(label, 12) / 2, centre[1], 12, INK)
    heads_up.draw(context)
    gpu.state.blend_set("NONE")
    if not bpy.app.timers.is_registered(_fade) and (wait := heads_up.next_change(time.monotonic())) is not None:
        bpy.app.timers.register(_fade, first_interval=min(max(wait, _FADE_TICK), 1))


def _marks(scene: bpy.types.Scene) -> list[tuple[int, bpy.types.Object]]:
    from ...stage.data.making import objects_in
    from ...stage.edits.handles import NUMBER

    return [(thing[NUMBER], thing) for thing in objects_in(scene, "Marks") if NUMBER in thing and thing.visible_get()]


def _fade() -> None:
    """Each drawing asks for the next, for as long as there are words to fade."""
    redraw()


def register() -> None:
    for draw, stage in ((_draw_floor, "POST_VIEW"), (_draw_labels, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    if bpy.app.timers.is_registered(_fade):
        bpy.app.timers.unregister(_fade)
