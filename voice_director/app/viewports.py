"""Playback and the 3D viewports, from wherever we are called: an operator, a timer, or a Blender with no window."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..base.errors import DirectorError
from ..direction.acts import Mark
from ..stage.data.units import units_in
from .camera_view import keep_clear
from .state.status import Rendering, status

LEAST_SPAN = 26  # metres of floor in view while blocking


def window_of(scene: bpy.types.Scene) -> bpy.types.Window | None:
    windows = [] if bpy.app.background else [bpy.context.window, *bpy.context.window_manager.windows]
    return next((window for window in windows if window and window.scene == scene), None)


def is_playing(scene: bpy.types.Scene) -> bool:
    window = window_of(scene)
    return bool(window and window.screen.is_animation_playing and not window.screen.is_scrubbing)


def set_playing(scene: bpy.types.Scene, playing: bool) -> None:
    if (window := window_of(scene)) and window.screen.is_animation_playing != playing:
        with bpy.context.temp_override(window=window):
            if playing:
                bpy.ops.screen.animation_play()
            else:
                bpy.ops.screen.animation_cancel(restore_frame=False)


def push_undo(scene: bpy.types.Scene, message: str) -> None:
    if (window := window_of(scene)) and not status().is_showing:
        with bpy.context.temp_override(window=window):
            bpy.ops.ed.undo_push(message=message)


def step_history(operator: Any) -> None:
    """Undo or redo, if there is a step to go to."""
    if window := window_of(bpy.context.scene):
        with bpy.context.temp_override(window=window):
            if operator.poll():
                operator()


def call(scene: bpy.types.Scene, operator: Callable[..., object], how: str) -> None:
    """Runs one of Blender's own file operators."""
    window = window_of(scene)
    if how == "INVOKE_DEFAULT" and window is None:
        raise DirectorError("that needs Blender's file browser, and this Blender has no window")
    try:
        with bpy.context.temp_override(window=window or bpy.context.window):
            operator(how)
    except RuntimeError as error:
        raise DirectorError(str(error).removeprefix("Error: ").strip()) from None


@contextmanager
def showing_progress(scene: bpy.types.Scene, what: str) -> Iterator[Callable[[float], None]]:
    """For work that cannot let Blender run in between: on the pointer, and in the panel twice a second."""
    window, manager, shown = window_of(scene), bpy.context.window_manager, [time.monotonic()]
    area = _main_viewport(scene) if isinstance(window, bpy.types.Window) else None

    def tell(share: float) -> None:
        manager.progress_update(int(100 * share))
        status().rendering = Rendering(f"{what} {share:.0%}", share)
        if area and time.monotonic() > shown[0] + 0.5:
            with bpy.context.temp_override(
                window=window, area=area, region=next(e for e in area.regions if e.type == "UI")
            ):
                bpy.ops.wm.redraw_timer(type="DRAW_SWAP", iterations=1)
            shown[0] = time.monotonic()

    manager.progress_begin(0, 100)
    try:
        yield tell
    finally:
        manager.progress_end()
        status().rendering = None


def show_camera(scene: bpy.types.Scene) -> None:
    """Filling the part of the viewport that the toolbar and the sidebar leave free."""
    area = _main_viewport(scene)
    if area is None or scene.camera is None or area.spaces.active.region_3d.view_perspective == "CAMERA":
        return
    view, (left, right), render = area.spaces.active.region_3d, _covered(area), scene.render
    aspect = render.resolution_x / render.resolution_y
    width = 0.97 * min(area.width - left - right, 0.85 * area.height * aspect)
    # The camera's frame spans (√2 + zoom / 50)² / 4 of the viewport, each by its longer side.
    share = width / min(aspect, 1) / max(area.width, area.height)
    view.view_perspective, view.view_camera_zoom = "CAMERA", 50 * (2 * share**0.5 - 2**0.5)
    view.view_camera_offset = (right - left) / (4 * share * area.width), 0
    keep_clear(area.id_data, bpy.context.view_layer.objects.active, is_directed=True)


def show_whole_range(scene: bpy.types.Scene) -> None:
    """In the timelines."""
    window = window_of(scene)
    for area in window.screen.areas if isinstance(window, bpy.types.Window) else ():
        if area.ui_type == "TIMELINE":
            with bpy.context.temp_override(
                window=window, area=area, region=next(e for e in area.regions if e.type == "WINDOW")
            ):
                if "scene_range_frame" in dir(bpy.ops.anim):  # from Blender 4.3
                    bpy.ops.anim.scene_range_frame()


def show_from_above(scene: bpy.types.Scene, points: Iterable[Mark]) -> None:
    if (area := _main_viewport(scene)) is None:
        return
    xs, ys = zip(*(list(points) or [(0, 0)]), strict=True)
    span = max(LEAST_SPAN, 1.4 * (max(xs) - min(xs)), 1.4 * (max(ys) - min(ys)))
    space = area.spaces.active
    view = space.region_3d
    view.view_perspective, view.view_rotation = "ORTHO", (1, 0, 0, 0)
    left, right = _covered(area)
    aside = (right - left) / 2 * span / min(area.width, area.height)
    units = units_in(scene)
    view.view_location = ((min(xs) + max(xs)) / 2 + aside) * units, (min(ys) + max(ys)) / 2 * units, 0
    # An orthographic viewport shows distance * 72 / lens across its longer side.
    view.view_distance = units * span * space.lens / 72 * max(area.width, area.height) / min(area.width, area.height)


def is_through_camera(scene: bpy.types.Scene) -> bool:
    area = _main_viewport(scene)
    return bool(area and area.spaces.active.region_3d.view_perspective == "CAMERA")


def cut_away(scene: bpy.types.Scene, z: float | None) -> None:
    """Hides all that is above a height, as Blender's Clipping Region does. None shows it again."""
    if (area := _main_viewport(scene)) is None:
        return
    view, region = area.spaces.active.region_3d, next(each for each in area.regions if each.type == "WINDOW")
    if z is not None:
        if not view.use_clip_planes:  # Only the operator makes the box that Blender expects to find with the planes.
            with bpy.context.temp_override(window=window_of(scene), area=area, region=region):
                bpy.ops.view3d.clip_border(xmin=0, xmax=1, ymin=0, ymax=1)
        view.clip_planes = [(0, 0, -1, z)] * 6
    view.use_clip_planes = z is not None
    area.tag_redraw()


def _covered(area: bpy.types.Area) -> tuple[int, int]:
    """The widths of the toolbar and the sidebar, which lie over the viewport."""
    widths = {region.type: region.width for region in area.regions}
    return widths["TOOLS"], widths["UI"]


def _main_viewport(scene: bpy.types.Scene) -> bpy.types.Area | None:
    """The largest. Any others stay as the animator has them."""
    window = window_of(scene)
    areas = [area for area in window.screen.areas if area.type == "VIEW_3D"] if window else []
    return max(areas, key=lambda area: area.width * area.height, default=None)


def modal_operators() -> list[bpy.types.Operator]:
    """One whose add-on was just disabled lingers as None."""
    return [each for window in bpy.context.window_manager.windows for each in window.modal_operators if each]


def is_tool_in_use() -> bool:
    """One of Blender's own, or an add-on's that holds the pointer. Other add-ons keep an operator running all day."""
    return any(not hasattr(each, "modal") or "BLOCKING" in each.bl_options for each in modal_operators())
