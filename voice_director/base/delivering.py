"""Writing among the user's own files. Only what we wrote, and is still as we wrote it, is ever replaced.

A list in the user's data folder has the checksum of each output. Without that list, nothing counts as ours.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from . import files

_notes: ContextVar[list[str]] = ContextVar("notes")


@contextmanager
def delivered(
    path: Path, *, is_sealed: Callable[[Path], bool] = lambda _: False, backup_ending: str = ""
) -> Iterator[Path]:
    """As `written_whole`, but a file that is not ours is kept as NAME-kept.

    `is_sealed` tells one of ours by what is in it. One of ours becomes the backup, if that is ours too.
    """
    with files.writing(path), ExitStack() as undo:
        kept = None
        with files.written_whole(path) as draft:
            yield draft
            files.flush(draft)
            checksum, old = _checksum(draft), files.writable_target(path)
            if old.exists() and _checksum(old) != checksum:
                if not (is_ours(old) or is_sealed(old)):
                    undo.callback((kept := old.rename(_kept_name(old))).rename, old)
                elif backup_ending and _is_free(backup := old.with_name(old.name + backup_ending)):
                    undo.callback(old.replace(backup).rename, old)
        undo.pop_all()
    _record(checksum)
    if kept:
        _notes.get([]).append(f"The earlier {path} may hold work of yours, so it is kept as {kept}.")


@contextmanager
def telling_what_is_kept(tell: Callable[[str], None]) -> Iterator[None]:
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield
    finally:
        _notes.reset(token)
        for text in notes:
            tell(text)


def is_ours(path: Path) -> bool:
    try:
        return _checksum(path) in _list().read_bytes()
    except OSError:
        return False


def is_protected(path: Path) -> bool:
    """Where we choose the names, a link or a read-only file is the user's doing, whatever is in it."""
    return path.is_symlink() or files.is_read_only(path)


def _is_free(path: Path) -> bool:
    return not os.path.lexists(path) or (not is_protected(path) and is_ours(path))


def _kept_name(path: Path) -> Path:
    """In the same folder, so that its relative paths hold."""
    names = (path.with_stem(f"{path.stem}-kept{f'-{n}' * (n > 1)}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _record(checksum: bytes) -> None:
    with suppress(OSError):  # The output is then merely kept the next time.
        _list().parent.mkdir(parents=True, exist_ok=True)
        with _list().open("ab") as file:
            file.write(checksum + b"\n")


def _list() -> Path:
    return files.downloads_folder() / "outputs.sha256"


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
