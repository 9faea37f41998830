"""Quick, readable stills of the scene, which leave the user's settings as they were.

Whatever renders is a generator, so that the viewport can run it a step at a time, and cancel it by closing it. Settings
are borrowed within a step only: a save, an autosave or an undo between two steps never sees ours.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import bpy

from ..errors import DirectorError
from . import compat
from .cameras import camera_at


class Progress(NamedTuple):
    done: int
    total: int
    what: str


def stills(
    scene: bpy.types.Scene,
    frames: Sequence[int],
    folder: Path,
    longer_side: int,
    own_renderer: bool = False,
    *,
    draft: bool = False,
) -> Generator[Progress, None, list[Path]]:
    """A PNG of each frame, through the camera of that frame. A `draft` in Workbench has no shadows, and is quicker."""
    paths = [folder / f"{frame}.png" for frame in frames]
    wanted, size = dict(zip(frames, paths, strict=True)), size_of(scene, longer_side)
    for done, (frame, path) in enumerate(wanted.items()):
        yield Progress(done, len(wanted), "Drawing")
        with _framed(scene, size), ExitStack() as look:
            if not own_renderer:
                look.enter_context(_workbench(scene, draft))
            scene.frame_set(frame)
            scene.camera, scene.render.filepath = camera_at(scene, frame), str(path)
            try:
                bpy.ops.render.render(write_still=True, scene=scene.name)
            except RuntimeError as error:
                raise DirectorError(f"frame {frame} cannot be rendered: {cause_of(error)}") from None
    return paths


def timecode(frame: int, fps: float) -> str:
    """Hours, minutes, seconds and frames from the take's start, with no dropped frames."""
    seconds, frames = divmod(frame, max(round(fps), 1))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"


def aspect_of(scene: bpy.types.Scene) -> float:
    render = scene.render
    return render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)


def size_of(scene: bpy.types.Scene, longer_side: int) -> tuple[int, int]:
    """In square pixels. Both are even, as H.264 requires."""
    aspect = aspect_of(scene)
    width, height = longer_side * min(aspect, 1), longer_side / max(aspect, 1)
    return max(2 * round(width / 2), 4), max(2 * round(height / 2), 4)


def cause_of(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()


def _borrow(undo: ExitStack, owner: object, **settings: object) -> None:
    """Setting one can change another, so all are read first, and put back in the order in which they were set."""
    before = {name: getattr(owner, name) for name in settings}
    for name, value in reversed(before.items()):
        undo.callback(setattr, owner, name, value[:] if isinstance(settings[name], tuple) else value)
    for name, value in settings.items():
        setattr(owner, name, value)


@contextmanager
def _framed(scene: bpy.types.Scene, size: tuple[int, int]) -> Iterator[None]:
    with ExitStack() as undo:
        _borrow(undo, scene, camera=scene.camera)
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        _borrow(
            undo,
            scene.render,
            filepath="",
            resolution_x=size[0],
            resolution_y=size[1],
            resolution_percentage=100,
            pixel_aspect_x=1,
            pixel_aspect_y=1,
            film_transparent=False,
            use_border=False,
            use_multiview=False,
            use_sequencer=False,
            use_stamp=False,
        )
        _borrow(undo, scene.render.image_settings, **compat.still_image_settings(), color_management="FOLLOW_SCENE")
        yield


@contextmanager
def _workbench(scene: bpy.types.Scene, draft: bool) -> Iterator[None]:
    with ExitStack() as undo:
        _borrow(undo, scene.render, engine="BLENDER_WORKBENCH", dither_intensity=0, use_compositing=False)
        _borrow(undo, scene.view_settings, view_transform="Standard", look="None", exposure=0.42, gamma=1)
        _borrow(
            undo,
            scene.display,
            render_aa="FXAA" if draft else "5",
            light_direction=(0.45, 0.8, 0.4),
            shadow_shift=0.1,
            shadow_focus=0,
        )
        _borrow(
            undo,
            scene.display.shading,
            light="STUDIO",
            color_type="MATERIAL",
            show_shadows=not draft,
            shadow_intensity=0.35,
            show_object_outline=True,
            object_outline_color=(0.02, 0.02, 0.03),
            show_xray=False,
        )
        _borrow(undo, scene.display.shading, studio_light="paint.sl", use_world_space_lighting=False)
        yield


def render_stills(scene: bpy.types.Scene, frames: Sequence[int], folder: Path, longer_side: int) -> list[Path]:
    list(stills(scene, frames, folder, longer_side))
    return [folder / f"{frame}.png" for frame in frames]
