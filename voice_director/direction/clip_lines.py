"""Written clips as the lines of a header: a `clip`, then each `turn` and `shift` that belongs to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..base import limits
from ..base.errors import DirectorError
from ..base.typed_text import key_of, plain
from .tokens import quote, tokens, unquote, write_number
from .written_clip import JOINTS, SHIFT, TURN, Key, WrittenClip, check_amount, check_clip, check_heading, check_keys

CLIP = "clip"
CLIP_SETTINGS = (CLIP, TURN, SHIFT)
_KEYS_A_LINE = 4
_JOINTS = {joint.lower(): joint for joint in JOINTS}
_KEY = re.compile(r"([^()]+)\(([^()]*)\)[\s,;]*")

Setting = tuple[str, str, int]  # a header line's key, text and number


@dataclass
class _Draft:
    verb: str
    seconds: float
    line: int
    curves: dict[str, dict[str, list[Key]]] = field(default_factory=lambda: {TURN: {}, SHIFT: {}})

    def clip(self) -> WrittenClip:
        turns, shifts = (tuple((j, tuple(keys)) for j, keys in self.curves[each].items()) for each in (TURN, SHIFT))
        return WrittenClip(self.verb, self.seconds, turns, shifts)


def write_clips(clips: Iterable[WrittenClip]) -> Iterator[str]:
    for clip in clips:
        yield f"#! {CLIP}: {quote(clip.verb)} {write_number(clip.seconds)}"
        for setting, curves in ((TURN, clip.turns), (SHIFT, clip.shifts)):
            for joint, keys in curves:
                for first in range(0, len(keys), _KEYS_A_LINE):
                    yield f"#! {setting}: {joint} " + " ".join(map(_write_key, keys[first : first + _KEYS_A_LINE]))


def read_clips(settings: Sequence[Setting], file: object) -> tuple[WrittenClip, ...]:
    drafts: list[_Draft] = []
    count = line = 0
    try:
        for setting, text, line in settings:
            if len(text) >= limits.LINE_CHARACTERS:
                raise DirectorError(f"this line is longer than the limit of {limits.LINE_CHARACTERS} characters")
            if setting == CLIP:
                drafts.append(draft := _Draft(*read_heading(text), line))
                if any(other.verb == draft.verb for other in drafts[:-1]):
                    raise DirectorError(f'there is already a clip "{draft.verb}"; give this one another name')
            elif drafts:
                joint, keys = _read_keys(setting, text)
                curve = drafts[-1].curves[setting].setdefault(joint, [])
                check_keys(setting, joint, keys and curve[-1:] + keys)
                curve += keys
                count += len(keys)
            else:
                raise DirectorError(f'a {setting} must come after its clip, as in #! clip: "kick" 1.5')
            check_amount(len(drafts), count)
        for draft in drafts:
            line = draft.line
            check_clip(draft.clip())
    except DirectorError as error:
        raise DirectorError(error.cause, file, line) from None
    return tuple(draft.clip() for draft in drafts)


def read_heading(text: str) -> tuple[str, float]:
    """A clip's verb and seconds."""
    name = next(tokens(text), None)
    if name is None or name.kind != "quote":
        raise DirectorError('a clip needs its name in quotes and then its seconds, as in "kick" 1.5')
    verb, seconds = key_of(unquote(name.text)), _number(text.partition(name.text)[2].partition("#")[0])
    check_heading(verb, seconds)
    return verb, seconds


def _write_key(key: Key) -> str:
    return f"@{write_number(key[0])} ({', '.join(map(write_number, key[1:]))})"


def _read_keys(setting: str, text: str) -> tuple[str, list[Key]]:
    name, *pieces = plain(text).partition("#")[0].split("@")
    found = [match for piece in pieces if (match := _KEY.fullmatch(piece))]
    if len(found) < len(pieces) or "(" in name:
        example = "Head @0.5 (0.966, 0, 0, 0.259)" if setting == TURN else "Hips @0.5 (0, 0, -0.3)"
        raise DirectorError(f"a {setting} needs a joint, then the time and value of each key, as in {example}")
    keys = [(_number(match[1]), *map(_number, match[2].split(","))) for match in found]
    return _JOINTS.get("".join(name.lower().split()), name.strip()), keys


def _number(text: str) -> float:
    try:
        return float(plain(text))
    except ValueError:
        raise DirectorError(f'expected a number, not "{text.strip()[:80]}"') from None
