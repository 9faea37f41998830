"""The pointer on the floor: where it rests, and the clicks and drags that phrases have yet to claim."""

import time
from collections import deque
from dataclasses import dataclass

import bpy
from bpy_extras import view3d_utils
from mathutils import Vector

from ...direction.acts import Mark
from ...stage.data.making import STANDS_FOR, is_the_takes, objects_in
from ...stage.data.units import units_in
from ...stage.set.picking import FARTHEST, Picker, Ray, armature_of
from ...world.scenery import Point
from ..directing.set_view import standpoint
from ..state.status import redraw, status

DRAG_PIXELS = 12
_KNEE = 0.5  # metres
GIZMO_PIXELS = (95, 330)  # the navigation gizmo and its buttons, from the top right


@dataclass(frozen=True)
class Gesture:
    """A click has one mark, and a drag two."""

    moment: float
    marks: tuple[Mark, ...]
    actor: str | None = None


@dataclass
class Press:
    pixel: Vector
    gesture: Gesture
    operators: int  # the modal ones that were running at the time
    taken_over: bool = False  # by one more, such as Blender's box select


class Pointer:
    def __init__(self) -> None:
        self._trail: deque[tuple[float, Mark | None]] = deque(maxlen=2000)
        self._pressed: Press | None = None
        self._window = 0  # the one that the mouse was last in

    def see(self, context: bpy.types.Context, event: bpy.types.Event, drawing: bool) -> Gesture | None:
        """Follows one event, and returns the click or drag that it completes."""
        if event.type in ("MOUSEMOVE", "LEFTMOUSE"):
            self._window = context.window.as_pointer()
        elif event.type != "TIMER" or context.window.as_pointer() != self._window:
            return None  # Timers count, because the view can move under a mouse that keeps still.
        pixel = Vector((event.mouse_x, event.mouse_y))
        ray = _ray_under(context.window, pixel)
        floor = mark_under(context, ray) if ray else None
        if not self._trail or self._trail[-1][1] != floor:
            self._trail.append((time.monotonic(), floor))
        if event.type == "LEFTMOUSE" and event.value == "PRESS":
            plain = not (event.shift or event.ctrl or event.alt)
            gesture = pressed_on(context, ray) if ray and plain else None
            self._pressed = Press(pixel, gesture, len(context.window.modal_operators)) if gesture else None
            return None
        if (press := self._pressed) is None:
            return None
        is_drag = (pixel - press.pixel).length > DRAG_PIXELS * context.preferences.system.ui_scale
        if _released(press, context.window, event):
            self._pressed, status().drag = None, None
            redraw()
            if is_drag:
                return Gesture(time.monotonic(), (press.gesture.marks[0], floor)) if floor else None
            return press.gesture
        if drawing and is_drag and floor and status().drag != (corners := (press.gesture.marks[0], floor)):
            status().drag = corners
            redraw()
        return None

    @property
    def is_down(self) -> bool:
        return self._pressed is not None

    def rested(self, moment: float) -> Mark | None:
        """Where on the floor it was then, if it was on the floor."""
        return next((mark for seen, mark in reversed(self._trail) if seen <= moment), None)


def _released(press: Press, window: bpy.types.Window, event: bpy.types.Event) -> bool:
    """A tool that takes a drag over swallows the release, which then shows only in that the tool has ended."""
    busy = len(window.modal_operators) > press.operators
    press.taken_over |= busy
    if event.type == "MOUSEMOVE" and (event.type_prev, event.value_prev) == ("LEFTMOUSE", "RELEASE"):
        return True  # It began and ended between two timers.
    return (event.type, event.value) == ("LEFTMOUSE", "RELEASE") or (press.taken_over and not busy)


def _ray_under(window: bpy.types.Window, pixel: Vector) -> Ray | None:
    for area in window.screen.areas:
        under = [r for r in area.regions if 0 <= pixel.x - r.x < r.width and 0 <= pixel.y - r.y < r.height]
        if area.type == "VIEW_3D" and [region.type for region in under] == ["WINDOW"]:
            region, at = under[0], pixel - Vector((under[0].x, under[0].y))
            if _on_gizmo(area, region, at):
                return None
            units = units_in(window.scene)
            origin = view3d_utils.region_2d_to_origin_3d(region, region.data, at, clamp=FARTHEST * units) / units
            return Ray(
                origin, view3d_utils.region_2d_to_vector_3d(region, region.data, at), not region.data.is_perspective
            )
    return None


def _on_gizmo(area: bpy.types.Area, region: bpy.types.Region, at: Vector) -> bool:
    space, scale = area.spaces.active, bpy.context.preferences.system.ui_scale
    sidebar = next(r for r in area.regions if r.type == "UI")
    from_right, from_top = (
        min(sidebar.x - region.x if sidebar.width > 1 else region.width, region.width) - at.x,
        region.height - at.y,
    )
    wide, tall = GIZMO_PIXELS[0] * scale, GIZMO_PIXELS[1] * scale
    on_it = (from_right < wide and from_top < tall / 2) or (from_right < wide / 2.5 and from_top < tall)
    return bool(space.show_gizmo and space.show_gizmo_navigate and on_it)


def _picker(context: bpy.types.Context) -> Picker:
    return Picker(context.scene, context.evaluated_depsgraph_get(), standpoint().z)


def point_under(context: bpy.types.Context, event: bpy.types.Event) -> Point | None:
    """On the set or a prop, in metres."""
    ray = _ray_under(context.window, Vector((event.mouse_x, event.mouse_y)))
    hit = ray and _picker(context).hit(ray, set_only=False)
    return (hit.where.x, hit.where.y, hit.where.z) if hit else None


def mark_under(context: bpy.types.Context, ray: Ray) -> Mark | None:
    picker = _picker(context)
    if (mark := picker.mark(ray)) or not ray.parallel:
        return mark
    # Seen edge on, the floor has no depth to point at, so the selected actor's is used.
    actor = context.scene.objects.get(status().selected[0]) if status().selected else None
    along = ((actor.location / picker.units if actor else Vector()) - ray.origin).dot(ray.direction)
    return picker.beneath(Vector((*(ray.origin + along * ray.direction).xy, picker.ground + _KNEE)))


def pressed_on(context: bpy.types.Context, ray: Ray) -> Gesture | None:
    """An actor or a prop means where it is, not the floor or the sky behind it."""
    picker = _picker(context)
    hit = picker.hit(ray, set_only=False)
    if hit and (armature := armature_of(hit.thing)):
        name = armature[STANDS_FOR] if is_the_takes(armature) else armature.name
        place = Vector((*armature.matrix_world.translation.xy / picker.units, hit.where.z))
        return Gesture(time.monotonic(), (picker.beneath(place),), name)
    if hit and hit.thing in objects_in(context.scene, "Props"):
        corners = [hit.thing.matrix_world @ Vector(corner) for corner in hit.thing.bound_box]
        return Gesture(time.monotonic(), (picker.beneath(sum(corners, Vector()) / len(corners) / picker.units),))
    return Gesture(time.monotonic(), (mark,)) if (mark := mark_under(context, ray)) else None
