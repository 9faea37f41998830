"""The clips that can be downloaded: which a take plays, where their files are, and whether one is sound."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ...base import files
from ...base.errors import DirectorError
from ...direction.take import CLIP_SETS
from ..entry import Entry
from ..importing.biped_fbx import biped_as_bvh
from ..importing.bvh import Bvh, parse_bvh, read_bvh
from .catalogue import CAPTURE, FOOTWORK, read_catalogue
from .own_files import files_of


@cache
def catalogued() -> tuple[dict[str, Entry], dict[str, Entry]]:
    """Those that play verbs, and those of the motion graph. The name of one of these begins with its verb."""
    steps = read_catalogue(FOOTWORK).items()
    steps_of = {name: replace(each, verb=name.split()[0], label=name.partition(" ")[2]) for name, each in steps}
    return read_catalogue(CAPTURE), steps_of


def entries_by_file() -> dict[str, Entry]:
    """A file goes by the first set that has it."""
    every = [entry for catalogue in catalogued() for entry in catalogue.values()]
    return {each.file: each for each in sorted(every, key=lambda each: -CLIP_SETS.index(each.since))}


def fetched_path(entry: Entry) -> Path:
    return files.downloads_folder() / ("rocketbox" if entry.sha1 else "cmu") / entry.file


def found_files(folders: Sequence[Path]) -> dict[str, Path]:
    """By the catalogue's name. The user's folders come before what was fetched."""
    own = {path.name.lower(): path for folder in reversed(folders) for path in files_of(folder, (".bvh", ".fbx"))}
    fetched = _fetched(files.downloads_folder())
    paths = {name: path for name in entries_by_file() if (path := own.get(name.lower()) or fetched.get(name))}
    return {name: path for name, path in paths.items() if path.is_file()}


def _fetched(downloads: Path) -> dict[str, Path]:
    """It is asked at every direction, so each folder is listed once."""
    folders = (each for each in (downloads / "cmu", downloads / "rocketbox") if each.is_dir())
    return {path.name: path for folder in folders for path in folder.iterdir()}


def best_set(found: dict[str, Path]) -> str:
    has_any = any(entries_by_file()[name].since == CLIP_SETS[1] for name in found)
    return next((name for name in CLIP_SETS[:1:-1] if has_most_of(name, found)), CLIP_SETS[has_any])


def has_most_of(clip_set: str, found: dict[str, Path]) -> bool:
    """A few that somebody keeps to teach verbs with are not the set."""
    return len(missing_from(clip_set, found)) < len(missing_from(clip_set, {})) / 2


def missing_from(clip_set: str, found: dict[str, Path]) -> list[str]:
    """Of the files that it adds to the set before."""
    return sorted(name for name, each in entries_by_file().items() if each.since == clip_set and name not in found)


def check_capture(path: Path, entry: Entry) -> None:
    (_checked_bytes if entry.sha1 else read_capture)(path, entry)


def read_capture(path: Path, entry: Entry) -> Bvh:
    if entry.sha1:
        return parse_bvh(biped_as_bvh(_checked_bytes(path, entry)), path)
    bvh = read_bvh(path)
    if len(bvh.values) != entry.total_frames:
        cause = f"it has {len(bvh.values)} frames, but CMU's {entry.file} has {entry.total_frames}"
        raise DirectorError(cause, path)
    if abs(bvh.frame_time * 120 - 1) > 0.01:
        raise DirectorError("it is not at CMU's 120 frames a second", path)
    return bvh


def _checked_bytes(path: Path, entry: Entry) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None
    if hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest() != entry.sha1:
        raise DirectorError("its hash is not that of Rocketbox's file", path)
    return content
