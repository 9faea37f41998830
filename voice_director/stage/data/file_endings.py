"""Whether a file that Blender wrote has its ending. On a full disk, Blender cuts them short and reports success."""

import os
import struct
from pathlib import Path

from ...base.errors import DirectorError

_PNG_END = b"IEND\xaeB`\x82"
_ZSTD_START, _ZSTD_SEEK_TABLE_END = b"\x28\xb5\x2f\xfd", b"\xb1\xea\x92\x8f"


def require_whole(path: Path, known_as: Path | None = None) -> None:
    """For a .blend, PNG or MP4 file. The message names `known_as`, if `path` is only its draft."""
    try:
        is_whole = {".png": _png, ".mp4": _mp4}.get(path.suffix, _blend)(path)
    except OSError:
        is_whole = False
    if not is_whole:
        raise DirectorError("cannot be written: it was cut short, so the disk is probably full", known_as or path)


def _read(path: Path, start: int, length: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start, os.SEEK_END if start < 0 else os.SEEK_SET)
        return file.read(length)


def _blend(path: Path) -> bool:
    tail = _read(path, -32, 32)
    return tail.endswith(_ZSTD_SEEK_TABLE_END) if _read(path, 0, 4) == _ZSTD_START else b"ENDB" in tail


def _png(path: Path) -> bool:
    return _read(path, -8, 8) == _PNG_END


def _mp4(path: Path) -> bool:
    """Its boxes fill the file exactly, and one is the index."""
    at, kinds, size = 0, set(), path.stat().st_size
    while at < size:
        length, kind, long_length = struct.unpack(">I4sQ", _read(path, at, 16).ljust(16, b"\0"))
        length = long_length if length == 1 else length
        if length < 8:
            return False
        at += length
        kinds.add(kind)
    return at == size and b"moov" in kinds
