"""Where our data lives, and how files are read and written."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .errors import DirectorError

_PACKAGE = Path(__file__).parents[1]
# A wheel and the extension carry the data folders inside the package; a checkout has them beside it.
_DATA = _PACKAGE if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent
GRAMMARS = _DATA / "grammars"
MOTION_LIBRARY = _DATA / "motion_library"
BEHAVIOURS = _DATA / "behaviours"
EXAMPLES = _DATA / "examples"

_DRAFTS = ".writing-"
_ABANDONED_AFTER = 3600  # seconds

_downloads: Path | None = None


def keep_downloads_in(folder: Path | None) -> None:
    """An extension may write only in the folder that Blender gives it. None returns to the usual place."""
    global _downloads
    _downloads = folder


def downloads_folder() -> Path:
    """Where fetched capture and speech models are kept."""
    if _downloads:
        return _downloads
    from platformdirs import user_data_path

    return Path(os.environ.get("VOICE_DIRECTOR_HOME") or user_data_path("voice-director", appauthor=False))


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DirectorError("this is not UTF-8 text; save it as UTF-8", path) from None
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Words a failure of the disk as one to write `path`."""
    try:
        yield
    except OSError as error:
        raise DirectorError(f"cannot be written: {error.strerror or error}", path) from None


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields a path at which to write a file or a folder. It becomes `path` only if the block succeeds."""
    with _drafts_in(path.parent, path) as folder:
        yield (draft := folder / path.name)
        flush(draft)
        with ExitStack() as undo:
            if draft.is_dir() and path.is_dir():  # No system renames one folder over another.
                undo.callback(path.rename(folder / f"{path.name}.old").rename, path)
            draft.replace(path)
            undo.pop_all()


@contextmanager
def written_into(folder: Path) -> Iterator[Path]:
    """Yields an empty folder. Its files join those of `folder` only if the block succeeds."""
    with writing(folder):
        is_new = not folder.is_dir()
    with written_whole(folder) if is_new else _drafts_in(folder, folder) as drafts:
        drafts.mkdir(exist_ok=True)
        yield drafts
        if not is_new:
            flush(drafts)
            for draft in sorted(drafts.iterdir()):
                draft.replace(folder / draft.name)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For work in progress. The system's temporary folder may be on another disk, which can fill by itself."""
    with writing(Path(tempfile.tempdir or "the temporary folder")), tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def flush(path: Path) -> None:
    """Some disks own up to being full only now, and a power cut must not find the name there before the bytes."""
    for each in filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]):
        with each.open("r+b") as file:
            os.fsync(file.fileno())


def remove_abandoned_drafts(folder: Path) -> None:
    """Those that a killed process left in a folder of our own. A recent one may be another Blender's."""
    for drafts in folder.glob(f"{_DRAFTS}*"):
        with suppress(OSError):
            if time.time() - drafts.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(drafts)


@contextmanager
def _drafts_in(folder: Path, target: Path) -> Iterator[Path]:
    """On the target's own disk, where a rename is all or nothing."""
    with writing(target):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=_DRAFTS) as drafts:
            yield Path(drafts)
