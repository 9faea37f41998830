"""Quick, readable stills of the scene, which leave the user's settings as they were.

Whatever renders is a generator, so that the viewport can run it a step at a time, and cancel it by closing it. Settings
are borrowed within a step only: a save, an autosave or an undo between two steps never sees ours.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import bpy

from ...base.errors import DirectorError
from ..cameras.markers import camera_at
from ..data import compat
from ..data.file_endings import require_whole
from ..data.playhead import playhead_kept
from ..data.timeline import keyed_at
from ..faces.face_tracks import blink_tracks
from .drawn_before import DrawnBefore
from .materials import readable_materials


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
    blinking: bool = True,
    prefix: str = "",
) -> Generator[Progress, None, list[Path]]:
    """A PNG of each frame, through the camera of that frame. A `draft` in Workbench has no shadows, and is quicker."""
    paths = [folder / f"{prefix}{frame}.png" for frame in frames]
    wanted, size = dict(zip(frames, paths, strict=True)), size_of(scene, longer_side)
    drawn = DrawnBefore()
    for done, (frame, path) in enumerate(wanted.items()):
        yield Progress(done, len(wanted), "Drawing")
        with _framed(scene, size), ExitStack() as look:
            if not own_renderer:
                look.enter_context(_workbench(scene, draft))
            for track in () if blinking else blink_tracks(scene):
                _borrow(look, track, mute=True)
            scene.frame_set(frame)
            scene.camera, scene.render.filepath = camera_at(scene, keyed_at(scene, frame)), str(path)
            kept = None if own_renderer or not scene.camera else drawn.file_for(scene)
            if kept and drawn.fetch(kept, path):
                continue
            try:
                # Given by name, a scene would be rendered at the frame of whichever is on screen.
                with bpy.context.temp_override(scene=scene):
                    bpy.ops.render.render(write_still=True)
            except RuntimeError as error:
                raise DirectorError(f"frame {frame} cannot be rendered: {cause_of(error)}") from None
        require_whole(path)
        if kept:
            drawn.keep(kept, path)
    drawn.prune()
    return paths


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
        undo.callback(_set, owner, name, value[:] if isinstance(settings[name], tuple) else value)
    for name, value in settings.items():
        _set(owner, name, value)


def _set(owner: object, name: str, value: object) -> None:
    """Even an unchanged value has side effects."""
    if getattr(owner, name) != value:
        setattr(owner, name, value)


@contextmanager
def _framed(scene: bpy.types.Scene, size: tuple[int, int]) -> Iterator[None]:
    with ExitStack() as undo:
        undo.enter_context(playhead_kept(scene))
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
            use_compositing=False,  # Its File Output nodes would write over the animator's renders.
            use_multiview=False,
            use_sequencer=False,
            use_stamp=False,
        )
        colour_space = scene.render.image_settings.linear_colorspace_settings  # A new file format resets it.
        _borrow(undo, colour_space, name=colour_space.name)
        _borrow(undo, scene.render.image_settings, **compat.still_image_settings())
        yield


@contextmanager
def _workbench(scene: bpy.types.Scene, draft: bool) -> Iterator[None]:
    with ExitStack() as undo:
        _borrow(undo, scene.render, engine="BLENDER_WORKBENCH", dither_intensity=0)
        # An override is not switched off, since switching it on again would wipe it.
        output = scene.render.image_settings
        colour = output if output.color_management == "OVERRIDE" else scene
        _borrow(undo, colour.view_settings, view_transform="Standard", look="None", exposure=0.42, gamma=1)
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
            color_type="TEXTURE",
            show_shadows=not draft,
            shadow_intensity=0.35,
            show_object_outline=True,
            object_outline_color=(0.02, 0.02, 0.03),
            show_xray=False,
        )
        _borrow(undo, scene.display.shading, studio_light="paint.sl", use_world_space_lighting=False)
        for owner, settings in readable_materials():
            _borrow(undo, owner, **settings)
        yield
