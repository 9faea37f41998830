"""Recorded lines. A take names them, the .blend holds them packed, and the planner and the sequencer need files."""

import hashlib
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import bpy

from ...base import files
from ...base.errors import DirectorError
from ...direction.acts import Direction, Say
from .. import MARK
from . import take_texts


def located(direction: Direction, kept_in: Path) -> Direction:
    """With its recording as a file: the packed one of that name, else one in `kept_in`, else one beside the .blend."""
    act = direction.act
    if not isinstance(act, Say) or not act.recording:
        return direction
    packed = next((sound for sound in _packed() if _name(sound) == act.recording), None)
    source = Path(bpy.path.abspath(packed.filepath)).resolve() if packed else None
    if packed and source and not source.is_file():
        data = packed.packed_file.data
        path = _written(kept_in / _digest(data) / act.recording, data)
    else:
        places = (kept_in / act.recording, Path(bpy.path.abspath("//")) / act.recording)
        path = source or next((place for place in places if place.is_file()), places[-1])
    return replace(direction, act=replace(act, recording=str(path)))


def taken_in(direction: Direction, folder: Path, kept_in: Path) -> Direction:
    """With a recording from the user's own `folder` copied in, under a name that no other sound can have."""
    act = direction.act
    if not isinstance(act, Say) or not act.recording or not (source := folder / act.recording).is_file():
        return direction
    try:
        data = source.read_bytes()
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", source) from None
    return replace(direction, act=replace(act, recording=kept(kept_in / source.name, data).name))


def kept(path: Path, data: bytes) -> Path:
    """Writes a sound, with an ending to its name that no other sound can have."""
    stem = path.stem.removesuffix(f"-{_digest(data)}")
    return _written(path.with_name(f"{stem}-{_digest(data)}{path.suffix}"), data)


def tidy_sounds() -> None:
    """Keeps one copy of each line that some take names, whether or not that take is playing, and no other."""
    scripts = "".join(text.as_string() for text in take_texts.all_takes())
    seen = set()
    for sound in sorted(_packed(), key=lambda sound: sound.use_fake_user - sound.users):
        sound.use_fake_user = _name(sound) in scripts and _name(sound) not in seen
        seen.add(_name(sound))
        if not sound.users:
            bpy.data.sounds.remove(sound)


def _packed() -> list[bpy.types.Sound]:
    return [sound for sound in bpy.data.sounds if sound.get(MARK) == "line" and sound.packed_file]


def _name(sound: bpy.types.Sound) -> str:
    """Either kind of slash divides a Windows path, so this reads files saved on any system."""
    return PureWindowsPath(sound.filepath.lstrip("/")).name


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def _written(path: Path, data: bytes) -> Path:
    if not path.is_file():
        with files.written_whole(path) as draft:
            draft.write_bytes(data)
    return path
