"""What the scene remembers of its take as last staged: which direction is which, their frames, and the shots."""

import json
from functools import lru_cache
from typing import NamedTuple

import bpy

from ...base.errors import DirectorError

FORMAT = 1
_LEDGER = "voice_director_beats"


class Span(NamedTuple):
    """One actor's beat, in the scene's frames."""

    number: int  # its direction's
    actor: str
    start: int
    end: int
    is_live: bool


class ShotEntry(NamedTuple):
    number: str
    start: int  # in the scene's frames
    description: str
    subjects: tuple[str, ...]
    is_locked: bool = False


class Ledger(NamedTuple):
    known: tuple[tuple[int, str], ...] = ()  # each direction's lasting number, and its key
    gone: tuple[tuple[int, str], ...] = ()  # those of the `parked`
    spans: tuple[Span, ...] = ()
    parked: tuple[Span, ...] = ()  # beats that were taken out with fixes on them, and where those wait
    shots: tuple[ShotEntry, ...] = ()
    last_frame: int = 0
    coverings: int = 0  # how often "cover this" has been said
    lost: tuple[str, ...] = ()  # the numbers of shots that have gone, which no other is given


_latest: tuple[str, Ledger] = ("", Ledger())  # so that what was just written need not be read back


def has_ledger(scene: bpy.types.Scene) -> bool:
    return _LEDGER in scene


def ledger_of(scene: bpy.types.Scene) -> Ledger:
    stored = scene.get(_LEDGER, "")
    return _latest[1] if stored == _latest[0] else _read(stored)


def write_ledger(scene: bpy.types.Scene, ledger: Ledger) -> None:
    global _latest
    _latest = json.dumps([FORMAT, *ledger], separators=(",", ":")), ledger
    scene[_LEDGER] = _latest[0]


def change_ledgers(scene: bpy.types.Scene, leaving: bpy.types.Text | None, coming: bpy.types.Text | None) -> None:
    """Each take has its own, so nothing moves when another is chosen."""
    if leaving and _LEDGER in scene:
        leaving[_LEDGER] = scene[_LEDGER]
    scene.pop(_LEDGER, None)
    if coming and _LEDGER in coming:
        scene[_LEDGER] = coming[_LEDGER]


def ledger_for(scene: bpy.types.Scene, current: bpy.types.Text | None, text: bpy.types.Text | None) -> Ledger:
    """Of a take that need not be the scene's yet."""
    return ledger_of(scene) if text == current else _read(text.get(_LEDGER, "") if text else "")


@lru_cache(maxsize=2)
def _read(stored: str) -> Ledger:
    if not stored:
        return Ledger()
    version, *fields = json.loads(stored)
    if version > FORMAT:
        raise DirectorError(f"this scene's beats are in format {version}, newer than {FORMAT}; update Voice Director")
    known, gone, spans, parked, shots, last_frame, coverings, lost = fields
    return Ledger(
        tuple(map(tuple, known)),
        tuple(map(tuple, gone)),
        tuple(map(Span._make, spans)),
        tuple(map(Span._make, parked)),
        tuple(ShotEntry(number, start, shows, tuple(who), is_locked) for number, start, shows, who, is_locked in shots),
        last_frame,
        coverings,
        tuple(lost),
    )
