"""A screenplay as its writer laid it out."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...base import limits
from ...base.errors import DirectorError
from ...base.typed_text import key_of, plain

Kind = Literal["heading", "action", "shot", "cue", "parenthetical", "dialogue", "transition"]
_TIMES = "day|night|morning|evening|afternoon|dawn|dusk|noon|midnight|sunset|sunrise|later|continuous|same|moments"
_TIME = re.compile(rf"\s*(-+|,|\()\s*(\w+ )?({_TIMES})\b.*", re.IGNORECASE)
_ENDS_IN_A_TIME = re.compile(rf"(-|,|\()\s*(\w+ )?({_TIMES})( later| time)?\)?$")
_LONGEST_HEADING = 200  # characters
_IN_OR_OUT = re.compile(r"(int\.?/ext|i/e|int|ext|est)\b\.?\s*", re.IGNORECASE)
_TRANSITION = re.compile(
    r"(fade|cut|dissolve|smash cut|wipe|iris) (in|out|to)\b[\w ]{0,20}[.:]?|(the end|end|scene)\.?"
)
_SHOT_WORDS = re.compile(
    r"\b(close|angle|insert|shot|pov|wide|wider|back to|on|super|title|montage|face|eyes|hands?|feet)\b"
)


@dataclass(frozen=True)
class Passage:
    """An action's `text` has a line break wherever the file has one. A cue's is the name, and `note` is as "V.O."."""

    kind: Kind
    text: str
    line: int
    note: str = ""  # or a heading's number
    is_dual: bool = False


@dataclass(frozen=True)
class Scene:
    number: str
    heading: str
    line: int
    passages: tuple[Passage, ...]

    @property
    def location(self) -> str:
        return _TIME.sub("", _IN_OR_OUT.sub("", self.heading, count=1)).strip(" .-").upper() or "SCENE"

    @property
    def is_outdoors(self) -> bool:
        return self.heading.lower().startswith(("ext", "est"))

    @property
    def digest(self) -> str:
        """Changes with its words, and not with its place or its layout."""
        words = [(each.kind, key_of(each.text), key_of(each.note), each.is_dual) for each in self.passages]
        return hashlib.sha256(repr((key_of(self.heading), words)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Screenplay:
    title: str
    scenes: tuple[Scene, ...]


def cleaned(text: str) -> str:
    lines = unicodedata.normalize("NFC", plain(text.replace("—", " -- "))).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines)


def cue_of(text: str, line: int, is_dual: bool = False) -> Passage:
    name, _, notes = text.partition("(")
    note = next(
        (each for each in ("V.O.", "O.S.", "O.C.") if each.replace(".", "") in re.sub(r"\W", "", notes.upper())), ""
    )
    return Passage("cue", name.strip(" ^"), line, note, is_dual)


def screenplay_of(title: str, passages: Iterable[Passage], file: object) -> Screenplay:
    scenes: list[tuple[Passage, list[Passage]]] = []
    before: Passage | None = None
    for passage in (each for whole in passages for each in _with_asides_apart(whole) if each.text.strip()):
        before = passage = _as_meant(passage, before)
        if passage.kind == "heading":
            scenes.append((replace(passage, text=passage.text[:_LONGEST_HEADING]), []))
        elif passage.kind != "transition":
            scenes = scenes or [(Passage("heading", "OPENING", passage.line), [])]
            scenes[-1][1].append(passage)
        if len(scenes) > limits.SCENES:
            raise DirectorError(f"there are more than the limit of {limits.SCENES} scenes", file, passage.line)
    if not scenes:
        raise DirectorError("there is no scene in it", file)
    numbers = _numbers([heading.note for heading, _ in scenes])
    made = (Scene(n, head.text, head.line, tuple(own)) for n, (head, own) in zip(numbers, scenes, strict=True))
    return Screenplay(" ".join(title.split()), tuple(made))


def _with_asides_apart(passage: Passage) -> Iterator[Passage]:
    """A parenthetical may run over two lines, or share one with the speech."""
    line = passage.line
    for at, text in enumerate(
        re.split(r"\(([^()]*)\)", passage.text) if passage.kind == "dialogue" else [passage.text]
    ):
        own = line + text.count("\n", 0, len(text) - len(text.lstrip()))
        yield replace(passage, kind="parenthetical" if at % 2 else passage.kind, text=text.strip(), line=own)
        line += text.count("\n")


def _as_meant(passage: Passage, before: Passage | None) -> Passage:
    """Writers leave out "INT.", and end a transition as they please."""
    words = passage.text.lower()
    is_alone = passage.kind in ("action", "heading") and "\n" not in words and not passage.note
    if is_alone and _TRANSITION.fullmatch(words):
        return replace(passage, kind="transition")
    if (
        is_alone
        and passage.text.isupper()
        and len(words) < 50
        and not (_SHOT_WORDS.search(words) or words[-1] in ".!?")
    ):
        follows_a_cut = before is None or before.kind == "transition"
        if follows_a_cut or _ENDS_IN_A_TIME.search(words) or re.match(r"scene \w+$", words):
            return replace(passage, kind="heading")
    return passage


def _numbers(given: Sequence[str]) -> list[str]:
    """The writer's own where there are any. One between 4 and 5 is 4A."""
    found: list[str] = []
    for own in given:
        last = int(match[0]) if found and (match := re.match(r"\d{1,9}", found[-1])) else 0
        offers = (own, str(last + 1), *(f"{last}{'Z' * (n // 26)}{chr(65 + n % 26)}" for n in range(len(given))))
        found.append(next(each for each in offers if each and each not in found and (each == own or each not in given)))
    return found


def chosen(screenplay: Screenplay, numbers: str) -> list[Scene]:
    """As in "1,4-6". With none, all."""
    order, wanted = [scene.number.upper() for scene in screenplay.scenes], set[int]()
    for part in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*-\s*", "-", plain(numbers).upper()))):
        ends = [part] if part in order else part.split("-", 1)
        if missing := [each for each in ends if each not in order]:
            raise DirectorError(f'there is no scene "{missing[0]}"; they run from {order[0]} to {order[-1]}')
        places = sorted(map(order.index, ends))
        wanted.update(range(places[0], places[-1] + 1))
    return [scene for at, scene in enumerate(screenplay.scenes) if at in wanted or not wanted]
