"""Tells a board that is as we wrote it, on any machine and in any release."""

import hashlib
import re
from pathlib import Path

_ABOUT = re.compile(rb"/CreationDate \(D:(\d{14})[^)]*\)\n/Creator \(Voice Director\)")
_ENDING = re.compile(rb"\n/ID \[<(\w{32})><\1>\]\n>>\nstartxref\n(\d+)\n%%EOF\n\Z")


def is_sealed(path: Path) -> bool:
    """fpdf2 makes a file's ID the checksum of its objects and its date."""
    data = path.read_bytes()
    if not ((about := _ABOUT.search(data)) and (ending := _ENDING.search(data))):
        return False
    checksum = hashlib.md5(data[: int(ending[2])] + about[1], usedforsecurity=False)
    return checksum.hexdigest().upper().encode() == ending[1]
