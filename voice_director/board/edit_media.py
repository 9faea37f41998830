"""The folder of an edit list's media. The list holds a checksum of each file, so that only its own are replaced."""

import hashlib
import json
import re
import shutil
from itertools import count
from pathlib import Path

from ..base.delivering import is_ours, is_protected
from ..base.files import written_into

_RECORD = "voice_director"  # our key in the list's metadata

_MEDIA_NAME = re.compile(r"shot-\d+\.mp4|sound-\d+\.wav", re.IGNORECASE)


def media_folder(edit: Path) -> Path:
    """The list's last folder while it and its media are as we wrote them, or else one that does not exist yet."""
    # No space or sign, on whose escaping in a URL editors disagree.
    name = re.sub(r"[^\w.-]", "_", edit.stem) + "-media"
    try:
        record = json.loads(edit.read_bytes())["metadata"][_RECORD]
        if record["list"] == edit.name and re.fullmatch(rf"{re.escape(name)}(-\d+)?", record["folder"]):
            last = edit.with_name(record["folder"])
            is_unchanged = is_ours(edit) and _checksums(last).items() <= dict(record["sha256"]).items()
            if is_unchanged and not any(map(is_protected, _media_in(last))):
                return last
    except (OSError, ValueError, LookupError, TypeError):
        pass  # Without a record, nothing is known to be ours.
    taken = {path.name.casefold() for path in edit.parent.iterdir()}
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return edit.with_name(next(each for each in names if each.casefold() not in taken))


def publish_media(media: Path, folder: Path, draft: Path) -> None:
    """Moves `media`'s files into what `media_folder` gave, and records them in the `draft` of the list."""
    timeline, checksums = json.loads(draft.read_bytes()), _checksums(media)
    timeline["metadata"][_RECORD] = {"list": draft.name, "folder": folder.name, "sha256": checksums}
    draft.write_text(json.dumps(timeline, indent=4, ensure_ascii=False), encoding="utf-8")
    with written_into(folder) as drafts:
        for name in checksums:
            shutil.copyfile(media / name, drafts / name)
    for file in _media_in(folder):
        if file.name not in checksums:
            file.unlink()


def _media_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if _MEDIA_NAME.fullmatch(file.name))


def _checksums(folder: Path) -> dict[str, str]:
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in _media_in(folder)}
