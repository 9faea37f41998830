"""What can be told of a sound file without hearing it."""

import re
from contextlib import suppress
from pathlib import Path

# Also those that cannot be read, so that they are refused as sound and not as text.
_ENDINGS = (
    *(".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".caf", ".au", ".w64"),
    *(".m4a", ".aac", ".wma", ".amr", ".3gp", ".webm", ".weba", ".mka", ".mkv", ".mp4", ".m4v", ".mov", ".avi"),
)
NAMED_APART = re.compile(r"-[0-9a-f]{10}(\.\w+)?$")  # the ending of our copy of a recording
_NO_LENGTH = 0x7FFF0000  # bytes; a recorder that streams claims about the most that there can be


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in _ENDINGS


def cut_short(path: Path) -> str | None:
    """A note, if it holds less sound than its header says."""
    import soundfile

    with suppress(soundfile.SoundFileError, OSError), path.open("rb") as stream:  # Reading it says why.
        info = soundfile.info(stream)
        sizes = re.search(r"(?m)^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", info.extra_info)
        if sizes and int(sizes[2]) < int(sizes[1]) < _NO_LENGTH:
            name = NAMED_APART.sub(r"\1", path.name)
            return f"{name} is cut short: only its first {info.duration:.1f} s are there."
    return None
