"""Each take on disk as it is directed, since a modal operator stops Blender's autosave."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import bpy

from ...base.errors import DirectorError
from ...stage.data import take_texts
from ..state.session import Part, part
from ..state.status import status

if TYPE_CHECKING:
    from .journal_files import Writer


class Journal(Part):
    """Holds what the open file has not saved. Takes are known by session_uid, which survives renaming and undo."""

    def __init__(self) -> None:
        self.is_on = not bpy.app.background  # A script can be run again, and must leave nothing behind.
        self.failing: set[str] = set()  # what could not be kept, which has been told once
        self._writer: Writer | None = None
        self._saved: dict[int, str] = {}
        self._kept: set[int] = set()

    def start_afresh(self) -> None:
        """When the file has just been saved or opened."""
        self.close()
        self._saved = {text.session_uid: text.as_string() for text in take_texts.all_takes()} if self.is_on else {}

    def close(self) -> None:
        if self._writer:
            self._writer.remove()
        self._writer, self._saved, self._kept, self.failing = None, {}, set(), set()

    def keep(self, scene: bpy.types.Scene, text: bpy.types.Text) -> None:
        if not self.is_on:
            return
        if "take" in self.failing:
            self.keep_all(scene)
        else:
            with self._told_once("take"):
                self._write(scene, text)

    def keep_all(self, scene: bpy.types.Scene) -> None:
        """After an undo, which may have changed or removed any take."""
        if not self.is_on:
            return
        with self._told_once("take"):
            texts = take_texts.all_takes()
            for text in texts:
                self._write(scene, text)
            for gone in self._kept - {text.session_uid for text in texts}:
                self._noted(scene).remove_script(gone)
                self._kept.remove(gone)

    def copy_file(self, scene: bpy.types.Scene) -> None:
        """The set and the rigs, which a take only names."""
        from ...stage.data.blend_file import save_copy
        from .journal_files import COPY

        self.keep_all(scene)
        with self._told_once("file"):
            save_copy(self._noted(scene).folder / COPY)

    def _write(self, scene: bpy.types.Scene, text: bpy.types.Text) -> None:
        number, script = text.session_uid, text.as_string()
        if number in self._kept or script != self._saved.get(number):
            self._kept.add(number)
            self._noted(scene).write_script(number, script)

    def _noted(self, scene: bpy.types.Scene) -> "Writer":
        from .journal_files import Entry, Note, Writer

        if self._writer and not self._writer.folder.is_dir():
            self._writer.remove()
            self._writer = None
        self._writer = self._writer or Writer()
        playing = [(each.name, take_texts.current(each)) for each in bpy.data.scenes]
        entries = (
            Entry(text.session_uid, text.name, tuple(name for name, played in playing if played == text))
            for text in bpy.data.texts
            if text.session_uid in self._kept
        )
        self._writer.write_note(Note(bpy.data.filepath, scene.name, tuple(entries)))
        return self._writer

    @contextmanager
    def _told_once(self, what: str) -> Iterator[None]:
        """Directing goes on, and the next change tries again."""
        try:
            yield
        except (OSError, DirectorError) as error:
            if what not in self.failing:
                cause = error.cause.removeprefix("cannot be written: ") if isinstance(error, DirectorError) else None
                status().tell("error", f"The {what} is not safe from a crash ({cause or error}). Save it soon.")
            self.failing.add(what)
        else:
            self.failing.discard(what)


journal = part(Journal)
