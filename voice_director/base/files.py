"""Where our data lives, and how files are read and written."""

import os
import shutil
import stat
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
MODELS = _DATA / "models"  # only in the extension

_EXTENSIONS_OWN = ".user/*/voice_director"  # where 0.1.0 kept the data, and advised pointing VOICE_DIRECTOR_HOME
_DRAFTS = ".writing-"
_ABANDONED_AFTER = 3600  # seconds


def downloads_folder() -> Path:
    """The user's data: downloads, taught clips, recorded lines and journals. It outlives the extension."""
    from platformdirs import user_data_path

    chosen = os.environ.get("VOICE_DIRECTOR_HOME")
    if chosen and not Path(chosen).match(_EXTENSIONS_OWN):
        return Path(chosen)
    return user_data_path("voice-director", appauthor=False)


def as_moved(path: Path) -> Path:
    """Where that now is, if it was in the extension's own folder."""
    old = next((folder for folder in path.parents if folder.match(_EXTENSIONS_OWN)), None)
    return downloads_folder() / path.relative_to(old) if old and not os.path.lexists(path) else path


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


def is_read_only(path: Path) -> bool:
    """Also to an administrator, whom the system would let through."""
    return path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def writable_target(path: Path) -> Path:
    """The file that writing to `path` changes, at the end of any links. A rename would ask none of this."""
    with writing(path):
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(path.stat().st_mode):
                raise DirectorError("cannot be written: it is not an ordinary file", path)
        if is_read_only(path):
            raise DirectorError("cannot be written: it is read-only", path)
        return path.resolve() if path.is_symlink() else path


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields a path at which to write a file or a folder. It becomes `path` only if the block succeeds."""
    with writing(path):
        target = path if path.is_dir() else writable_target(path)
        mode = stat.S_IMODE(target.stat().st_mode) if target.is_file() else None
    with _drafts_in(target.parent, path) as folder:
        yield (draft := folder / path.name)
        flush(draft)
        if mode:
            with suppress(OSError):  # Some disks have no permissions to set.
                draft.chmod(mode)
        with ExitStack() as undo:
            if draft.is_dir() and target.is_dir():  # No system renames one folder over another.
                undo.callback(target.rename(folder / f"{path.name}.old").rename, target)
            draft.replace(target)
            undo.pop_all()


@contextmanager
def written_into(folder: Path) -> Iterator[Path]:
    """Yields an empty folder. Its files join those of `folder` only if the block succeeds."""
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise DirectorError("this is a file; give a folder", folder)
        target = Path(os.path.realpath(folder))
        beside = target if target.is_dir() else target.parent
    with _drafts_in(beside, folder) as holder:
        (drafts := holder / "files").mkdir()
        yield drafts
        flush(drafts)
        if target.is_dir():
            for draft in sorted(drafts.iterdir()):
                draft.replace(target / draft.name)
        else:
            drafts.rename(target)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For work in progress, maybe on another disk. Copy out of it: on Windows, a moved file would stay private."""
    with writing(Path(tempfile.tempdir or "the temporary folder")), tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def flush(path: Path) -> None:
    """Some disks own up to being full only now, and a power cut must not find the name there before the bytes."""
    for each in filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]):
        if not (each.is_symlink() or is_read_only(each)):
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
        # Not `tempfile`'s. On Windows it retries a denied folder almost for ever, and makes what is in it private.
        (drafts := folder / f"{_DRAFTS}{os.urandom(6).hex()}").mkdir()
        try:
            yield drafts
        finally:
            shutil.rmtree(drafts, ignore_errors=True)
