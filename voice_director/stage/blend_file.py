"""Opening and saving .blend files for the command line."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from ..errors import DirectorError
from . import overrides


@contextmanager
def quietly() -> Iterator[None]:
    """Blender chatters straight to the terminal about every frame and file. Its failures are raised all the same."""
    sys.stdout.flush()
    terminal = {stream: os.dup(stream) for stream in (1, 2)}
    with Path(os.devnull).open("w") as nowhere:
        try:
            for stream in terminal:
                os.dup2(nowhere.fileno(), stream)
            yield
        finally:
            sys.stdout.flush()
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
            for stream, original in terminal.items():
                os.dup2(original, stream)
                os.close(original)


@quietly()
def open_scene(path: Path | None) -> bpy.types.Scene:
    """The user's set, or else an empty stage that opens looking through the camera."""
    if path is None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        scene = bpy.context.scene
        scene.view_settings.view_transform, scene.sync_mode = "Standard", "AUDIO_SYNC"
        for area in bpy.data.screens["Layout"].areas:
            if area.type == "VIEW_3D":
                area.spaces[0].region_3d.view_perspective = "CAMERA"
        return scene
    if not path.is_file():
        raise DirectorError("there is no such file", path)
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError:
        raise DirectorError(f"Blender {bpy.app.version_string} cannot open this as a .blend file", path) from None
    overrides.restore_properties()
    return bpy.context.scene


def save_scene(path: Path) -> None:
    """Blender itself writes beside the file and renames, so it is whole or absent."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_start)
    overrides.copy_properties()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), compress=True)
    except OSError as error:
        raise DirectorError(f"its folder cannot be made: {error.strerror}", path) from None
    except RuntimeError as error:
        raise DirectorError(f"cannot be written: {str(error).strip().splitlines()[0]}", path) from None
