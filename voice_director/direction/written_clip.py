"""Clips that are written out, key by key, in a take's own header."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

from ..base import limits
from ..base.errors import DirectorError
from ..base.typed_text import key_of

Key = tuple[float, ...]  # seconds, then the value

TURN, SHIFT, HIPS = "turn", "shift", "Hips"
_LIMBS = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")
# These names are part of the take's format.
JOINTS = (HIPS, "Spine", "Spine1", "Spine2", "Neck", "Head", *(s + limb for s in ("Left", "Right") for limb in _LIMBS))


@dataclass(frozen=True)
class WrittenClip:
    """`Perform(verb)` plays it once. Joints that have no keys go on with whatever else plays.

    Joints and space are those of `motion/skeleton.py`. Keys are joined linearly, and hold before and after.
    """

    verb: str  # lower-case words
    seconds: float
    turns: tuple[tuple[str, tuple[Key, ...]], ...] = ()  # by joint: w, x, y, z, relative to its parent
    shifts: tuple[
        tuple[str, tuple[Key, ...]], ...
    ] = ()  # for the hips alone: x, y, z in metres from their place at rest

    @property
    def key_count(self) -> int:
        return sum(len(keys) for _, keys in (*self.turns, *self.shifts))


def check_clip(clip: WrittenClip) -> None:
    """That it can be played, and reads back from a header as it is."""
    check_heading(clip.verb, clip.seconds)
    if not clip.turns and not clip.shifts:
        raise DirectorError(f'the clip "{clip.verb}" has no keys')
    for setting, curves in ((TURN, clip.turns), (SHIFT, clip.shifts)):
        if len(dict(curves)) < len(curves):
            raise DirectorError(f'the clip "{clip.verb}" has two lists of keys to {setting} one joint')
        for joint, keys in curves:
            check_keys(setting, joint, keys)


def check_heading(verb: str, seconds: float) -> None:
    if not verb or verb != key_of(verb) or not verb.isprintable():
        raise DirectorError(f'a clip\'s name must be lower-case words, not "{verb[:80]}"')
    if len(verb) > limits.VERB_CHARACTERS:
        raise DirectorError(f'the name "{verb[:80]}" is longer than the limit of {limits.VERB_CHARACTERS} characters')
    if not 0 < seconds <= limits.TAKE_SECONDS:
        raise DirectorError(f'the clip "{verb}" must last more than 0 and at most {limits.TAKE_SECONDS} seconds')


def check_keys(setting: str, joint: str, keys: Sequence[Key]) -> None:
    if joint not in JOINTS:
        raise DirectorError(f'there is no joint "{joint[:80]}"; there are {", ".join(JOINTS)}')
    if setting == SHIFT and joint != HIPS:
        raise DirectorError(f"{joint} cannot be shifted, as that would pull the skeleton apart; only {HIPS} can")
    if not keys:
        raise DirectorError(f"{joint} has no keys")
    parts, before = "w, x, y, z" if setting == TURN else "x, y, z", 0.0
    for seconds, *value in keys:
        if not before <= seconds <= limits.TAKE_SECONDS:
            raise DirectorError(f"the keys of {joint} must be in order, from 0 to {limits.TAKE_SECONDS} seconds")
        if len(value) != len(parts.split()) or not all(abs(part) <= limits.METRES for part in value):
            raise DirectorError(f"the {setting} of {joint} at {seconds:g} s must be ({parts}), within {limits.METRES}")
        if setting == TURN and hypot(*value) < 1e-6:
            raise DirectorError(f"the turn of {joint} at {seconds:g} s is all zeros; no turn is (1, 0, 0, 0)")
        before = seconds


def check_amount(clips: int, keys: int) -> None:
    for count, most, what in ((clips, limits.WRITTEN_CLIPS, "written clips"), (keys, limits.WRITTEN_KEYS, "keys")):
        if count > most:
            raise DirectorError(f"there are more than the limit of {most} {what} in the take")
