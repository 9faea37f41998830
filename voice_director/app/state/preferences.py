"""The preferences as values, and what follows from them: the clip library and the folders that may be written."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import bpy

from ...base import files
from .session import Part, part

if TYPE_CHECKING:
    from ...motion.library.library import Library

ADD_ON = __name__[: __name__.rindex(".app.")]  # An extension's name begins with its repository's.
DEFAULTS = SimpleNamespace(
    microphone="",
    engine="AUTO",
    model_folder="",
    language="",
    phrases_file="",
    clip_folders=(),
    talk_mode="HANDS_FREE",
    talk_key="F8",
    headphones=False,
    scratch_voices=True,
    voices_folder="",
    camera_source="ONE",
    camera_number=0,
    second_camera=1,
    camera_film="",
    reflections="PLAIN",
    mirror_camera=1,
    screen_height=2.25,
)


def get() -> Any:
    """The preferences; or their defaults, if the package was registered without being enabled as an add-on."""
    add_on = bpy.context.preferences.addons.get(ADD_ON)
    return add_on.preferences if add_on and add_on.preferences else DEFAULTS


def model_folder() -> Path | None:
    return typed_path(get().model_folder)


def voices_folder() -> Path | None:
    return typed_path(get().voices_folder)


def language() -> str:
    """A code, or the whole path of a grammar file. Empty for English."""
    typed = get().language.strip()
    return str(typed_path(typed)) if "." in typed else str(typed)


def phrases_file() -> Path | None:
    return typed_path(get().phrases_file)


def clip_folders() -> tuple[Path, ...]:
    return tuple(folder for row in get().clip_folders if (folder := typed_path(row.path)))


def taught_folder() -> Path:
    """Where clips taught in the viewport are kept. They come before those of the clip folders."""
    return files.downloads_folder() / "clips"


def lines_folder() -> Path:
    """Where recorded lines are written."""
    folder = files.downloads_folder() / "lines"
    with suppress(OSError):  # A full disk must not stop directions that record nothing.
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def library() -> "Library":
    """The same object, with the clips that it has read, until the folders or their files change."""
    from ...motion.library.library import fingerprint

    folders = (taught_folder(), *clip_folders()) if taught_folder().is_dir() else clip_folders()
    return _libraries().get(folders, fingerprint(folders))


def _library(folders: tuple[Path, ...], _fingerprint: object) -> "Library":
    from ...motion.library.library import Library

    return Library(folders)


def typed_path(typed: str) -> Path | None:
    # Windows's "Copy as path" adds the quotes.
    text = typed.strip().strip('"')
    if not text:
        return None
    return files.as_moved(Path(os.path.expanduser(bpy.path.abspath(text))))  # noqa: PTH111 (Path's raises on ~typo)


class _Libraries(Part):
    def __init__(self) -> None:
        self.get = lru_cache(maxsize=2)(_library)


_libraries = part(_Libraries)
