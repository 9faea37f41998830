"""Reads the catalogues, which say which file plays each verb, and how."""

from pathlib import Path
from typing import Any, get_args

from ...base import files, limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, read_toml
from ...direction.take import CLIP_SETS
from ..clip import Kind
from ..entry import Entry
from ..skeleton import JOINTS

FORMAT = 1
BUILT_IN = files.MOTION_LIBRARY / "built_in.toml"
CAPTURE = files.MOTION_LIBRARY / "capture.toml"
FOOTWORK = files.MOTION_LIBRARY / "footwork.toml"
_JOINTS = {joint.lower(): joint for joint in JOINTS}


def read_catalogue(path: Path) -> dict[str, Entry]:
    document = read_toml(path, FORMAT, "a catalogue")
    if not isinstance(clips := document.pop("clips", {}), dict) or document:
        raise DirectorError(f"a catalogue has “format = {FORMAT}”, then a [clips.VERB] table for each verb", path)
    return {verb: _entry(verb, fields, path) for verb, fields in clips.items()}


def _is_frame(value: Any) -> bool:
    return type(value) is int and 1 <= value <= limits.FRAMES


def _is_moment(value: Any) -> bool:
    return type(value) in (int, float) and 1 <= value <= limits.FRAMES


def _is_file_name(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable() and bool(value.strip(".")) and Path(value).name == value


_FIELDS = {
    "file": ("a file name", _is_file_name),
    "kind": (f"one of {', '.join(get_args(Kind))}", lambda value: value in get_args(Kind)),
    "events": (
        "a table of frame numbers",
        lambda value: isinstance(value, dict) and all(map(_is_moment, value.values())),
    ),
    "joints": ("a list of our joints", lambda value: isinstance(value, list) and all(j in JOINTS for j in value)),
    "frames": (
        "[first, last]",
        lambda value: (
            isinstance(value, list) and len(value) == 2 and all(map(_is_frame, value)) and value[0] < value[1]
        ),
    ),
    "total_frames": ("a number of frames", _is_frame),
    "anchored": ("true or false", lambda value: isinstance(value, bool)),
    "since": (f"one of {', '.join(CLIP_SETS[1:])}", lambda value: value in CLIP_SETS[1:]),
    "folder": ("a folder's name", _is_file_name),
    "sha1": ("a hash", lambda value: isinstance(value, str)),
}


def _entry(verb: str, fields: Any, path: Path) -> Entry:
    if not isinstance(fields, dict) or not {"file", "kind"} <= fields.keys():
        raise DirectorError(f"“{verb}” needs a file and a kind", path)
    fields = {name: _as_we_spell(name, value) for name, value in fields.items()}
    for name, value in fields.items():
        if name not in _FIELDS:
            raise DirectorError(f"“{verb}” has “{name}”, which is not one of {', '.join(_FIELDS)}", path)
        wanted, is_valid = _FIELDS[name]
        if not is_valid(value):
            raise DirectorError(f"in “{verb}”, {name} must be {wanted}", path)
    tupled: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    return Entry(verb, **tupled)


def _as_we_spell(name: str, value: Any) -> Any:
    if name == "joints" and isinstance(value, list):
        return [_JOINTS.get(key_of(joint), joint) if isinstance(joint, str) else joint for joint in value]
    return key_of(value) if name == "kind" and isinstance(value, str) else value
