"""Moves what 0.1.0 kept in the extension's own folder, which an uninstall deletes, to the user's data folder."""

import filecmp
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..base import files
from ..base.errors import DirectorError
from .journal.journal_files import is_in_use
from .state.status import status


def move_in(old: Path) -> None:
    """Nothing is replaced, and what cannot be moved now waits for the next start."""
    if not old.is_dir():
        return
    try:
        _merge(old, files.downloads_folder(), levels=1)
    except (OSError, DirectorError) as error:
        status().tell("error", f"Not all could be moved out of {old}, which an uninstall deletes: {error}")


def _merge(old: Path, new: Path, levels: int) -> None:
    """`levels` of folders are joined to their namesakes. Below that, a journal or a model moves whole."""
    if old.resolve() == new.resolve():
        return
    together = defaultdict(list)  # a clip with its settings, or a voice with its own
    for path in sorted(old.iterdir()):
        if levels and path.is_dir() and not path.is_symlink():
            _merge(path, new / path.name, levels - 1)
        elif not is_in_use(path):
            together[path.name.partition(".")[0]].append(path)
    for name, paths in together.items():
        if (folder := _folder_for(name, paths, new)) != new:
            status().tell("note", f"Another “{name}” is in {new}, so this Blender's is kept in {folder}.")
        for path in paths:
            _move(path, folder / path.name)
    with suppress(OSError):
        old.rmdir()


def _folder_for(name: str, paths: Sequence[Path], new: Path) -> Path:
    """The first where they neither replace nor change what another Blender or the command line has left."""

    def fits(folder: Path) -> bool:
        if not any(os.path.lexists(folder / path.name) for path in paths):
            return True
        there = [path.name for path in sorted(folder.iterdir()) if path.name.partition(".")[0] == name]
        return there == [path.name for path in paths] and all(_is_same(path, folder / path.name) for path in paths)

    return next(filter(fits, (new / f"kept-{n}" if n else new for n in count())))


def _is_same(one: Path, other: Path) -> bool:
    if other.is_symlink():  # It may lead to the very file that is about to go.
        return False
    if one.is_dir() and other.is_dir():
        return all(_is_same(path, other / path.name) for path in one.iterdir())
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def _move(path: Path, to: Path) -> None:
    """By way of a whole copy, since the two may be on different disks."""
    is_folder = path.is_dir() and not path.is_symlink()
    if not os.path.lexists(to):
        with files.written_whole(to) as draft:
            if path.is_symlink():
                draft.symlink_to(path.resolve(), path.is_dir())
            else:
                (shutil.copytree if is_folder else shutil.copy2)(path, draft)
    (shutil.rmtree if is_folder else Path.unlink)(path)
