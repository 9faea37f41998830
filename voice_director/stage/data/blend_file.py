"""Opening and saving .blend files."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import bpy

from ...base.delivering import delivered
from ...base.errors import DirectorError
from ...base.files import written_whole
from . import overrides
from .file_endings import require_whole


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
    """Keeps our earlier output as NAME.blend1, as Blender does."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_start)
    overrides.copy_properties()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DirectorError(f"its folder cannot be made: {error.strerror}", path) from None
    _save_copy(path, delivered(path, backup_ending="1"), compress=True)


def save_copy(path: Path) -> None:
    """Into a folder of our own."""
    _save_copy(path, written_whole(path), compress=False)


def _save_copy(path: Path, output: AbstractContextManager[Path], compress: bool) -> None:
    """Blender would put a compressed file that was cut short in place of the old one, so it is given only a draft."""
    saved = path.absolute().with_name(f".writing-{os.getpid()}.blend")  # In the same folder, for relative paths.
    with output as draft:
        try:
            _save(saved, path, copy=True, compress=compress)
            shutil.move(saved, draft)
        finally:
            saved.unlink(missing_ok=True)


def save_as_new(path: Path) -> None:
    """Makes `path`, which must not exist yet, the open file. Uncompressed, since Blender notices when that fails."""
    _save(path, path, compress=False)


def _save(path: Path, known_as: Path, **options: bool) -> None:
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), **options)
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[0].rpartition(": ")[2]
        cause = "the disk is probably full" if cause == "Failed to write blendfile" else cause
        raise DirectorError(f"cannot be written: {cause}", known_as) from None
    require_whole(path, known_as)
