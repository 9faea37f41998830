"""Recorded lines. A take names them, the .blend holds them packed, and the planner and the sequencer need files."""

import hashlib
from collections import Counter
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import bpy

from ...base import files
from ...base.errors import DirectorError
from ...base.sound_files import NAMED_APART
from ...direction.acts import Direction, Say
from ...direction.tokens import write_file
from .. import MARK
from . import compat, take_texts


def located(direction: Direction, kept_in: Path) -> Direction:
    """With its recording as a file: the packed one of that name, else one in `kept_in`, else one beside the .blend."""
    act = direction.act
    if not isinstance(act, Say) or not act.recording:
        return direction
    path = kept_in / act.recording
    if packed := next((sound for sound in _packed() if _name(sound) == act.recording), None):
        data = packed.packed_file.data
        if not (path.is_file() and path.read_bytes() == data):
            path = _written(kept_in / _digest(data) / act.recording, data)
    elif not path.is_file():
        path = Path(bpy.path.abspath("//")) / act.recording
    return replace(direction, act=replace(act, recording=str(path)))


def owned(direction: Direction, kept_in: Path) -> Direction:
    """As `located`, but a file of the user's is taken in."""
    found = located(direction, kept_in)
    if isinstance(found.act, Say) and found.act.recording and not Path(found.act.recording).is_relative_to(kept_in):
        return located(taken_in(found, Path(), kept_in), kept_in)
    return found


def taken_in(direction: Direction, folder: Path, kept_in: Path) -> Direction:
    """With a recording from the user's own `folder` copied in, under a name that no other sound can have."""
    act = direction.act
    if not isinstance(act, Say) or not act.recording or not (source := folder / act.recording).is_file():
        return direction
    import soundfile

    try:
        data = source.read_bytes()
        soundfile.info(source)  # here, so that the message names the user's file and not our copy
    except OSError as error:
        raise DirectorError(f"cannot be read: {error.strerror}", source) from None
    except soundfile.SoundFileError:
        raise DirectorError(f"the recording {source} is not audio that can be read", line=direction.line) from None
    return replace(direction, act=replace(act, recording=kept(kept_in / source.name, data).name))


def inner_path(name: str) -> str:
    """Where Blender would unpack it. The .blend does not tell where the file came from."""
    return f"//sounds/{name}"


def pack(sound: bpy.types.Sound, file: Path) -> None:
    sound.filepath = str(file)
    sound.pack()
    sound[MARK] = "line"
    _name_as(sound, file.name)


def _name_as(sound: bpy.types.Sound, name: str) -> None:
    """Blender saves whatever a shorter path leaves of a longer one, so that is written over first."""
    sound.filepath = "_" * len(sound.filepath.encode(errors="replace"))
    sound.filepath = inner_path(name)


def file_name(path: str) -> str:
    """Either kind of slash divides a Windows path, so this reads files saved on any system."""
    return PureWindowsPath(path.rstrip("\0").lstrip("/")).name


def part_namesakes(scene: bpy.types.Scene) -> None:
    """0.1.0 could store different sounds under one name. The strips still tell which line has which."""
    names = Counter(map(_name, _packed()))
    if not (text := take_texts.current(scene)) or not scene.sequence_editor:
        return
    heard = [each for each in compat.strips_of(scene.sequence_editor) if MARK in each and each.type == "SOUND"]
    for name in (name for name, count in names.items() if count > 1 and not NAMED_APART.search(name)):
        strips = sorted(
            (each for each in heard if each.sound in _packed() and _name(each.sound) == name), key=compat.strip_span
        )
        if len({each.sound.packed_file.data for each in strips}) < 2:
            continue
        for strip in strips:
            strip[MARK] = _name_for(Path(name), strip.sound.packed_file.data)
            _name_as(strip.sound, strip[MARK])
        lines = text.as_string().split("\n")
        for index, line in enumerate(lines):
            if strips and write_file(name) in line:
                said = (each for each in strips if '"' + each.name.partition(": ")[2] + '"' in line)
                strips.remove(strip := next(said, strips[0]))
                lines[index] = line.replace(write_file(name), write_file(strip[MARK]))
        text.from_string("\n".join(lines))


def kept(path: Path, data: bytes) -> Path:
    """Writes a sound, with an ending to its name that no other sound can have."""
    return _written(path.with_name(_name_for(path, data)), data)


def pack_line(direction: Direction) -> None:
    """For a take that is not playing, and so has no strip to hold its sound."""
    if isinstance(act := direction.act, Say) and act.recording and Path(act.recording).is_file():
        pack(sound := bpy.data.sounds.load(act.recording), Path(act.recording))
        sound.use_fake_user = True


def tidy_sounds() -> None:
    """Keeps one copy of each line that some take names, whether or not that take is playing, and no other."""
    scripts = "".join(text.as_string() for text in take_texts.all_takes())
    seen = set()
    for sound in sorted(_packed(), key=lambda sound: sound.use_fake_user - sound.users):
        named = _name(sound) in scripts or write_file(_name(sound)) in scripts
        sound.use_fake_user = named and _name(sound) not in seen
        seen.add(_name(sound))
        if not sound.users:
            bpy.data.sounds.remove(sound)
        elif sound.filepath != inner_path(_name(sound)):
            _name_as(sound, _name(sound))


def _packed() -> list[bpy.types.Sound]:
    return [sound for sound in bpy.data.sounds if sound.get(MARK) == "line" and sound.packed_file]


def _name(sound: bpy.types.Sound) -> str:
    return file_name(sound.filepath)


def _name_for(path: Path, data: bytes) -> str:
    ending = f"-{_digest(data)}"
    return f"{path.stem.removesuffix(ending)}{ending}{path.suffix}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def _written(path: Path, data: bytes) -> Path:
    if not path.is_file():
        with files.written_whole(path) as draft:
            draft.write_bytes(data)
    return path
