"""The Show button: the stage on the whole screen, at life size, until Esc."""

import math
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Euler

from ...app.reacting.shown import shown
from ...app.state import preferences
from ...app.state.status import status
from ...base.errors import DirectorError
from ...stage.data.units import units_in
from ..widgets.sidebar import Modal
from .operators import driver

if TYPE_CHECKING:
    from ...app.reacting.show import Show

_TICK = 0.25  # seconds
_ONLOOKER, _NEAREST = 4.0, 1.2  # metres: from the screen to the eye that it is drawn for, and from that to what shows
_HEADROOM, _FOOTROOM = 1.95, 0.15  # metres: the least that the screen's top is at, and the most that shows of the floor
_VIEW = "view_perspective", "view_location", "view_rotation", "view_distance"


def _show() -> "Show":
    from ...app.reacting.show import show

    return show()


class VOICE_DIRECTOR_OT_show(Modal, bpy.types.Operator):
    """Play the running behaviours, or else greet, on the whole screen at life size. Esc leaves"""

    bl_idname = "voice_director.show"
    bl_label = "Show"

    def run(self, context: bpy.types.Context) -> None:
        if not context.area or context.area.type != "VIEW_3D" or shown().leave_show:
            raise DirectorError("a show starts from a 3D viewport, one at a time")
        window, manager = context.window, context.window_manager
        with ExitStack() as back:
            window.scene = _show().begin(context.scene, driver())
            back.callback(_show().end)
            _fill_the_screen(window, context.area, back)
            back.callback(manager.event_timer_remove, manager.event_timer_add(_TICK, window=window))
            back.callback(setattr, shown(), "leave_show", None)
            self._back = back.pop_all()
        shown().leave_show = self._back.close
        _frame(window)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if (event.type, event.value) == ("ESC", "PRESS") or not shown().leave_show or not _show().name:
            self.cancel(context)
            return {"FINISHED"}
        if event.type == "TIMER":
            try:
                _show().tick(driver())
                _frame(context.window)
            except Exception as error:
                self.cancel(context)
                if not isinstance(error, DirectorError):
                    raise
                status().tell("error", error)
                return {"FINISHED"}
        # A visitor at the keyboard can do no harm.
        return {"PASS_THROUGH"} if event.type.startswith("TIMER") else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._back.close()


def _fill_the_screen(window: bpy.types.Window, area: bpy.types.Area, back: ExitStack) -> None:
    def toggle(operator: Any, **options: object) -> None:
        with (
            suppress(ReferenceError),
            bpy.context.temp_override(window=window, area=_viewport(window) if was_full else area),
        ):
            operator(**options)

    def borrow(owner: Any, **values: object) -> None:
        for name, value in values.items():
            old = getattr(owner, name)
            back.callback(setattr, owner, name, old.copy() if hasattr(old, "copy") else old)
            setattr(owner, name, value)

    space, was_full = area.spaces.active, window.screen.show_fullscreen
    borrow(space, lens=space.lens, clip_start=space.clip_start, show_gizmo=False)
    borrow(space.overlay, show_overlays=False)
    borrow(space.region_3d, use_clip_planes=False, **{name: getattr(space.region_3d, name) for name in _VIEW})
    if was_full:
        borrow(space, show_region_header=False, show_region_toolbar=False, show_region_ui=False)
    else:
        toggle(bpy.ops.screen.screen_full_area, use_hide_panels=True)
        back.callback(toggle, bpy.ops.screen.screen_full_area, use_hide_panels=True)
    was_full = True
    toggle(bpy.ops.wm.window_fullscreen_toggle)
    back.callback(toggle, bpy.ops.wm.window_fullscreen_toggle)
    window.cursor_modal_set("NONE")
    back.callback(window.cursor_modal_restore)


def _viewport(window: bpy.types.Window) -> bpy.types.Area:
    return max(window.screen.areas, key=lambda area: (area.type == "VIEW_3D", area.width))


def _frame(window: bpy.types.Window) -> None:
    """The screen is a window on the stage, in the plane where the actor began."""
    area, height, units = _viewport(window), preferences.get().screen_height, units_in(window.scene)
    space, viewpoint = area.spaces.active, _show().viewpoint
    view, region = space.region_3d, next(each for each in area.regions if each.type == "WINDOW")
    middle = _show().floor + max(_HEADROOM - height / 2, height / 2 - _FOOTROOM)
    view.view_perspective, view.view_rotation = "PERSP", Euler((math.pi / 2, 0, viewpoint.heading)).to_quaternion()
    view.view_location = [part * units for part in (*viewpoint.place, middle)]
    # A viewport shows distance * 72 / lens across its longer side, and no lens is over 250.
    span = height * max(region.width, region.height) / max(region.height, 1)
    distance = min(_ONLOOKER, 250 * span / 72)
    view.view_distance, space.lens, space.clip_start = (
        distance * units,
        72 * distance / span,
        min(_NEAREST, distance / 3) * units,
    )


register, _unregister = bpy.utils.register_classes_factory((VOICE_DIRECTOR_OT_show,))


def unregister() -> None:
    if leave := shown().leave_show:
        leave()
    _unregister()
