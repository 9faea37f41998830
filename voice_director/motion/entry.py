"""Which file plays a verb, and how it is to be cleaned."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .clip import Kind
from .skeleton import JOINTS


@dataclass(frozen=True)
class Entry:
    """Frames are the file's, counted from 1."""

    verb: str
    file: str
    kind: Kind | None  # None: work it out from the motion
    events: Mapping[str, float] = field(default_factory=dict)
    joints: tuple[str, ...] = JOINTS
    frames: tuple[int, int] | None = None  # the first and the last that are used
    total_frames: int | None = None  # tells the right file from another of the same name
    anchored: bool = False  # Authored about an origin that it shares with other clips.
    since: str = "capture"  # the first set of clips that has it
    folder: str = ""  # Rocketbox's, and the file's hash in git
    sha1: str = ""
    label: str = ""  # Those of the motion graph have one.
