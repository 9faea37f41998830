"""The clips in the user's folders. An FBX or a glTF is read from BVH that was made of it, and is kept for next time."""

import glob
import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...base import files
from ...base.errors import DirectorError

FOR_BLENDER = (".fbx", ".glb", ".gltf")  # Only its importers read these.
_CONVERTED = "converted 1"  # Numbered anew when clips come out differently.


class OwnFile(NamedTuple):
    bvh: Path
    named: Path  # as the user knows it, with its settings beside it


def verb_of(path: Path) -> str:
    return " ".join(path.stem.replace("_", " ").lower().split())


def word_of(path: Path) -> str:
    """3ds Max's exports are often called NAME.max.fbx."""
    return path.stem.removesuffix(".max").replace(".", " ")


def own_files(folders: Sequence[Path]) -> dict[str, OwnFile]:
    """By verb. The first folder wins, and in it a BVH, and then a file of one clip."""
    found = {}
    for folder in reversed(folders):
        made = {path: sorted(converted_folder(path).glob("*.bvh")) for path in files_of(folder, FOR_BLENDER)}
        for path, clips in sorted(made.items(), key=lambda pair: -len(pair[1])):
            for bvh in clips:
                named = path.with_name((bvh.stem if clips[1:] else word_of(path)) + path.suffix)
                found[verb_of(named)] = OwnFile(bvh, named)
        found |= {verb: OwnFile(path, path) for verb, path in bvh_files(folder).items()}
    return found


def bvh_files(folder: Path) -> dict[str, Path]:
    """By the verb that each names."""
    found: dict[str, Path] = {}
    for path in files_of(folder, (".bvh",)):
        if found.setdefault(verb := verb_of(path), path) != path:
            raise DirectorError(f"{found[verb].name} and {path.name} both name “{verb}”; keep one", folder)
    return found


def files_of(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise DirectorError(f"the library folder cannot be read: {error.strerror}", folder) from None
    # macOS leaves a hidden "._NAME" beside each file that it copies.
    return [path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith(".")]


def converted_folder(path: Path) -> Path:
    """Where the BVH of each of its clips is, or will be."""
    try:
        return files.downloads_folder() / _CONVERTED / _digest(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", path) from None


@lru_cache(maxsize=1024)
def _digest(path: Path, _modified: int) -> str:
    beside = sorted(path.parent.glob(glob.escape(path.stem) + "*.bin")) if path.suffix.lower() == ".gltf" else []
    return hashlib.sha256(b"".join(each.read_bytes() for each in (path, *beside))).hexdigest()[:24]
