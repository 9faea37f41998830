"""Scratch voices for typed lines.

A line's sound is made once, and from then on the take names it like any recording, so its timing never depends on
which voices a machine has. The name tells who says what in which voice, which shows when an edit has outdated it.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..base.errors import DirectorError
from ..direction.acts import Direction, Say, Select
from ..speech.voices import Voice, fetched_folder, find_voices, speak
from ..stage.data.recordings import kept
from ..verbs.qualities import qualities_of

if TYPE_CHECKING:
    from .production import Production

_NAME = re.compile(r"scratch-(?P<actor>\w{4})(?P<words>\w{6})-(?P<part>\w{4}\d+)-\w{10}\.flac")


class Reading(NamedTuple):
    voice: Voice
    variation: int
    text: str
    pace: float = 1
    loudness: float = 1


@dataclass
class Dubbing:
    """Gives voices to directions that are about to be given to `production`. Their recordings must be located."""

    production: "Production"
    folders: Sequence[Path]  # where the voices are
    kept_in: Path

    @classmethod
    def with_voices(cls, production: "Production", own: Path | None, kept_in: Path) -> "Dubbing":
        return cls(production, [*filter(None, [own]), fetched_folder()], kept_in)

    def __post_init__(self) -> None:
        self.notes: list[tuple[int | None, str]] = []  # each with its line
        self._parts: dict[str, list[str]] = {}  # by actor, as in the names

    def voiced(self, directions: Sequence[Direction], is_new: Callable[[int], bool]) -> list[Direction]:
        """`is_new` tells, by index, which lines without sound may get it. What is left alone is the same object."""
        voiced = list(directions)
        for index, actor, reading in self._wanted(directions, is_new):
            direction, recording = directions[index], None
            assert isinstance(direction.act, Say)
            if reading:
                try:
                    sound = speak(*reading)
                except DirectorError as error:
                    self.notes.append((direction.line, f"The line stays a caption: {error}"))
                else:
                    stem = f"scratch-{_code(actor, 4)}{_words_code(direction.act)}-{_part(*reading[:2])}"
                    recording = str(kept(self.kept_in / f"{stem}.flac", sound))
            if recording != direction.act.recording:
                voiced[index] = replace(direction, act=replace(direction.act, recording=recording))
        return voiced

    def readings(self, directions: Sequence[Direction]) -> list[Reading]:
        """What `voiced` will have spoken if all are new, so that another thread can get it ready."""
        return [reading for _, _, reading in self._wanted(directions, lambda _: True) if reading]

    def _wanted(
        self, directions: Sequence[Direction], is_new: Callable[[int], bool]
    ) -> Iterator[tuple[int, str, Reading | None]]:
        """The lines whose sound must change, each with its speaker, and with no reading if it is to be a caption."""
        if not any(isinstance(each.act, Say) for each in directions):
            return
        for each in (*self.production.take.directions, *directions):
            if isinstance(each.act, Say) and (name := _NAME.fullmatch(Path(each.act.recording or "").name)):
                self._parts.setdefault(name["actor"], []).append(name["part"])
        planner = self.production.fork().planner
        for index, direction in enumerate(directions):
            if isinstance(act := direction.act, Select):
                planner.direct(replace(direction, at=None))
            if not isinstance(act, Say):
                continue
            actor, name = planner.selected[0], _NAME.fullmatch(Path(act.recording or "").name)
            if not name and (act.recording or not is_new(index)):
                continue
            right_words = name and name["words"] == _words_code(act) and Path(act.recording or "").is_file()
            if name and right_words and name["actor"] == _code(actor, 4):
                continue
            reading = self._cast(actor, act.text)
            if reading is None and right_words:
                continue  # Another's voice is better than none.
            if reading is None and (self._voices or name):
                why = "No voice here can say" if self._voices else "There are no voices here to say"
                self.notes.append((direction.line, f'{why} "{act.text}", so it is a caption.'))
            how = qualities_of(act.manner)
            yield index, actor, reading and reading._replace(pace=how.pace, loudness=how.loudness)

    def _cast(self, actor: str, text: str) -> Reading | None:
        """In the voice that the actor has in this take; else in one that nobody has, varied if it must be."""
        if not (able := [voice for voice in self._voices if voice.can_say(text)]):
            return None
        players = self.production.planner.casting.players
        if part := next((e for e in self.production.take.parts if players.get(e.name, e.name) == actor), None):
            variation, index = divmod(part.number - 1, len(able))
            return Reading(able[index], variation, text)
        own = self._parts.setdefault(_code(actor, 4), [])
        for code in own:
            if voice := next((voice for voice in able if _part(voice, int(code[4:])) == code), None):
                return Reading(voice, int(code[4:]), text)
        taken = {part for parts in self._parts.values() for part in parts}
        # By place in the cast, not by who speaks first, so that the next take sounds the same.
        cast = list(dict.fromkeys([*self.production.cast, actor]))
        offers = ((able[n % len(able)], n // len(able)) for n in count(cast.index(actor)))
        voice, variation = next(offer for offer in offers if _part(*offer) not in taken)
        own.append(_part(voice, variation))
        return Reading(voice, variation, text)

    @cached_property
    def _voices(self) -> list[Voice]:
        voices, faults = find_voices(self.folders)
        self.notes += [(None, f"A voice is left out: {fault}") for fault in faults]
        return voices


def _words_code(say: Say) -> str:
    return _code(say.text + (f"\n{say.manner}" if say.manner else ""), 6)


def _part(voice: Voice, variation: int) -> str:
    return f"{_code(f'{voice.model.name} {voice.speaker}', 4)}{variation}"


def _code(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]
