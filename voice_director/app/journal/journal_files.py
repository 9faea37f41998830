"""A journal on disk: a folder with the script of each unsaved take, a note of where they belong, and maybe a .blend.

The Blender that writes it holds a lock, which the system frees however that Blender ends. So a journal whose lock is
free was left by a crash.
"""

import json
import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...base import files
from ...base.errors import DirectorError

FORMAT = 1
COPY = "copy.blend"
_NOTE, _LOCK = "journal.json", "lock"
_BEING_MADE = 60  # seconds for which an empty journal may be one whose lock is about to be taken


class Entry(NamedTuple):
    number: int  # of its file
    name: str
    scenes: tuple[str, ...]  # that play it


class Note(NamedTuple):
    blend: str = ""  # empty if it was never saved
    scene: str = ""  # the one last directed
    takes: tuple[Entry, ...] = ()


class Orphan(NamedTuple):
    """The journal of a Blender that is gone."""

    folder: Path
    written: float
    note: Note
    fault: str = ""  # why it cannot be recovered

    def script(self, entry: Entry) -> str:
        """Without a last line that was cut short, which might mean something else."""
        path = _script_file(self.folder, entry.number)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise DirectorError(f"cannot be read: {error.strerror}", path) from None
        return data[: data.rfind(b"\n") + 1].decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class Writer:
    """Raises OSError or DirectorError where the disk fails. What it had written before is then still good."""

    def __init__(self) -> None:
        self.folder = _journals() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}-{os.urandom(2).hex()}"
        self.folder.mkdir(parents=True)
        try:
            self._lock = _locked(self.folder)
        except OSError:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise
        self._note: Note | None = None
        self._scripts: dict[int, str] = {}

    def write_note(self, note: Note) -> None:
        if note != self._note:
            fields = {"format": FORMAT, **note._asdict(), "takes": [entry._asdict() for entry in note.takes]}
            with files.written_whole(self.folder / _NOTE) as draft:
                draft.write_text(json.dumps(fields, indent=1), encoding="utf-8")
            self._note = note

    def write_script(self, number: int, script: str) -> None:
        """A new direction is appended, so that its cost does not grow with the take."""
        path, script = _script_file(self.folder, number), script.rstrip() + "\n"
        if (before := self._scripts.pop(number, None)) is None or not script.startswith(before):
            with files.written_whole(path) as draft:
                draft.write_bytes(script.encode())
        elif script != before:
            with path.open("r+b") as file:
                file.seek(0, os.SEEK_END)
                file.write(script[len(before) :].encode())
        self._scripts[number] = script

    def remove_script(self, number: int) -> None:
        self._scripts.pop(number, None)
        _script_file(self.folder, number).unlink(missing_ok=True)

    def remove(self) -> None:
        self._lock.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def orphans() -> list[Orphan]:
    """The newest first. Removes only those that hold nothing: any other may be the one copy of a take."""
    found: list[Orphan] = []
    for folder in _journals().glob("*"):
        with suppress(OSError):  # Its Blender is alive, or it is no journal.
            age = time.time() - folder.stat().st_mtime
            if kept := [*folder.glob("take-*.txt"), *folder.glob(COPY)]:
                _locked(folder).close()
                found.append(_read(folder, kept))
            elif age > _BEING_MADE:
                _locked(folder).close()
                shutil.rmtree(folder)
    return sorted(found, key=lambda orphan: -orphan.written)


def is_in_use(folder: Path) -> bool:
    """Whether it is the journal of a Blender that is running."""
    try:
        if (folder / _LOCK).is_file():
            _locked(folder).close()
    except OSError:
        return True
    return False


def _read(folder: Path, kept: Sequence[Path]) -> Orphan:
    written = max(path.stat().st_mtime for path in kept)
    try:
        fields = json.loads(files.read_text(folder / _NOTE))
        if fields["format"] > FORMAT:
            fault = f"this is journal format {fields['format']}, and we read up to {FORMAT}; update Voice Director"
            return Orphan(folder, written, Note(), fault)
        listed = (Entry(int(e["number"]), str(e["name"]), tuple(map(str, e["scenes"]))) for e in fields["takes"])
        note = Note(str(fields["blend"]), str(fields["scene"]), tuple(listed))
    except (DirectorError, ValueError, LookupError, TypeError):
        note = Note()  # The scripts are worth having without it.
    entries = {entry.number: entry for entry in note.takes}
    numbers = sorted(int(digits) for path in kept if (digits := path.stem.removeprefix("take-")).isdecimal())
    takes = tuple(entries.get(number, Entry(number, "Recovered Take", ())) for number in numbers)
    return Orphan(folder, written, note._replace(takes=takes))


def _journals() -> Path:
    return files.downloads_folder() / "recovery"


def _script_file(folder: Path, number: int) -> Path:
    return folder / f"take-{number}.txt"


def _locked(folder: Path) -> BinaryIO:
    """Until the file is closed. Raises OSError if it is locked already."""
    file = (folder / _LOCK).open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise
    return file
