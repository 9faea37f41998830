"""What a scene's text asks for, a sentence or a speech at a time. Nothing here knows the set's layout."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from ..base import limits
from ..direction.acts import Act, CameraAct, Direction, Move, Note, Perform, Say, Select
from ..direction.nouns import words_of
from ..language.grammar.grammar import Grammar
from ..language.grammar.manners import in_manner
from ..language.reading.context import Context, Said
from ..language.reading.lexicon import listed
from ..language.reading.prose import Deed, read_prose, read_shot
from ..language.renaming import ACTOR_FIELDS, THING_FIELDS
from ..verbs.records import takes_a_seat, verb_named
from .cast_list import part_named
from .files.document import Passage, Scene
from .sexes import sexes_of

_ON_FOOT = ("posture", "going", "passage", "door")
_SENTENCE = re.compile(r"\S.*?(?:(?<=[.!?…])[\"”')]*(?=\s+[^a-z])|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Speech:
    speaker: str
    say: Say
    listener: str | None = None
    is_off_screen: bool = False


@dataclass(frozen=True)
class Step:
    """`unstaged` is prose of which all or part cannot be staged."""

    line: int
    text: str = ""
    deeds: tuple[Deed, ...] = ()
    shot: tuple[Act, ...] = ()
    speech: Speech | None = None
    speech_line: int = 0
    unstaged: str = ""


@dataclass
class Reading:
    """A scene, read. Its `voices` are heard and never seen."""

    scene: Scene
    steps: list[Step] = field(default_factory=list)
    present: list[str] = field(default_factory=list)
    voices: list[str] = field(default_factory=list)
    seated: dict[str, Perform] = field(default_factory=dict)  # as they were last left at this location

    def directions(self) -> Iterator[Direction]:
        """As the text gives them, with no blocking."""
        for step in self.steps:
            yield from (Direction(act, line=step.line) for act in step.shot)
            for deed in step.deeds:
                yield Direction(Select.of(*deed.actors))
                yield from (Direction(each.act, link=each.link, line=step.line) for each in deed.said)
            yield from [Direction(Note(step.unstaged), line=step.line)] * bool(step.unstaged)
            if step.speech:
                yield from (Direction(Select(step.speech.speaker)), Direction(step.speech.say, line=step.speech_line))


def voice_over(part: str) -> str:
    return f"{part} (V.O.)"


def read_scenes(scenes: Sequence[Scene], grammar: Grammar) -> Iterator[Reading]:
    """`grammar` has every part, and the set's things."""
    parts = {words_of(name): name for name in grammar.actors}
    context = Context(grammar, sexes=sexes_of(grammar.actors, scenes))
    sitters: dict[str, dict[str, Perform]] = {}
    for scene in scenes:
        cues = (each for each in scene.passages if each.kind == "cue" and not each.note)
        speakers = tuple(dict.fromkeys(_part(each, parts) for each in cues))
        reader = _Reader(Reading(scene), Context(grammar, meant=speakers, sexes=context.sexes, present=speakers), parts)
        reading, seated = reader.read(), sitters.setdefault(scene.location, {})
        reading.seated, context = {name: act for name, act in seated.items() if name in reading.present}, reader.context
        for deed in (deed for step in reading.steps for deed in step.deeds):
            for name, act in product(deed.actors, (each.act for each in deed.said)):
                if isinstance(act, Perform) and takes_a_seat(verb_named(act.verb)):
                    seated[name] = act
                elif isinstance(act, Move) or (isinstance(act, Perform) and verb_named(act.verb).kind in _ON_FOOT):
                    seated.pop(name, None)
        yield reading


def _part(cue: Passage, parts: dict[str, str]) -> str:
    return parts.get(words_of(name := part_named(cue.text)), name)


class _Reader:
    def __init__(self, reading: Reading, context: Context, parts: dict[str, str]) -> None:
        self.context, self._reading, self._parts = context, reading, parts

    def read(self) -> Reading:
        reading, cue, aside = self._reading, None, Step(0)
        manner = listener = None
        for passage in reading.scene.passages:
            if passage.kind == "cue":
                cue, manner, listener = passage, None, None
            elif passage.kind == "parenthetical" and cue:
                reading.steps += [aside] if aside.line else []
                aside, manner, listener = self._prose(passage.text, passage.line, _part(cue, self._parts), cue.note)
                continue
            elif passage.kind == "dialogue" and cue:
                for speech in self._speeches(cue, passage, manner, listener):
                    reading.steps.append(
                        replace(aside, line=aside.line or passage.line, speech=speech, speech_line=passage.line)
                    )
                    aside, cue = Step(0), replace(cue, is_dual=False)
            reading.steps += [aside] if aside.line else []
            aside = Step(0)
            if passage.kind in ("action", "shot") or not cue:
                reading.steps += [self._action(*each, passage.kind == "shot") for each in _sentences(passage)]
        reading.steps += [aside] if aside.line else []
        reading.steps, reading.present = _with_arrivals(reading), list(self.context.present)
        speakers = dict.fromkeys(step.speech.speaker for step in reading.steps if step.speech)
        reading.voices = [each for each in speakers if each not in reading.present]
        return reading

    def _action(self, sentence: str, line: int, is_shot: bool) -> Step:
        shot, rest = read_shot(sentence, self.context, is_shot)
        if shot is None:
            return Step(line, sentence, unstaged=sentence) if is_shot else self._prose(sentence, line)[0]
        self.context = self.context.after_all(map(Direction, shot))
        self._meet(getattr(act, each, None) for act in shot for each in ACTOR_FIELDS)
        step = self._prose(rest, line)[0] if rest else Step(line)
        return replace(
            step, text=sentence, shot=tuple(map(_in_plain_words, shot)), unstaged=sentence * bool(step.unstaged)
        )

    def _prose(
        self, text: str, line: int, speaker: str | None = None, note: str = ""
    ) -> tuple[Step, str | None, str | None]:
        text = " ".join(text.split())[: limits.SPEECH_CHARACTERS]
        prose = read_prose(text if speaker else _undescribed(text), self.context, speaker)
        if note == "V.O." or (note and speaker not in self.context.present):  # There is no body to do it.
            return Step(line, text, unstaged=text * (not prose.manner)), prose.manner, None
        self.context, deeds = prose.context, []
        for deed in prose.deeds:
            deeds.append(deed._replace(said=[Said(_in_plain_words(each.act), each.link) for each in deed.said]))
            self._meet([*deed.actors, *(getattr(each.act, name, None) for each in deed.said for name in ACTOR_FIELDS)])
        self._meet(prose.described)
        return Step(line, text, tuple(deeds), unstaged=text * (not prose.is_whole)), prose.manner, prose.listener

    def _speeches(self, cue: Passage, passage: Passage, manner: str | None, listener: str | None) -> Iterator[Speech]:
        speaker, is_dual = _part(cue, self._parts), cue.is_dual
        if not cue.note:
            self.context = self.context.after(Direction(Select(speaker)))
        for text in _in_breaths(" ".join(passage.text.split())):
            say: Any = Say(text, at_once=is_dual)
            say = in_manner(say, manner) if manner and not is_dual else say
            name = voice_over(speaker) if cue.note == "V.O." else speaker
            yield Speech(name, say, listener, bool(cue.note))
            is_dual = False

    def _meet(self, names: Iterable[str | None]) -> None:
        known = (name for name in names if name in self._parts.values())
        self.context = replace(
            self.context, present=tuple(dict.fromkeys([*self.context.present, *filter(None, known)]))
        )


def _undescribed(sentence: str) -> str:
    """ "Her brother, THEO (20s, smokes too much), sits" is "THEO sits"."""
    sentence = re.sub(r"(?<=[A-Z]{2}) ?\([^()]*\)(,(?= [a-z]+s\b))?", "", sentence)
    return re.sub(r"^(?:His|Her|Their|An?|The) (?:[a-z-]+ ){0,2}[a-z-]+, ([A-Z][A-Z.' -]+\b),?", r"\1", sentence)


def _with_arrivals(reading: Reading) -> list[Step]:
    """ "Runs out" and "walks into the shop" bring on somebody who has not been seen yet, and has more to do."""
    steps, seen = list(reading.steps), set[str]()
    for at, step in enumerate(steps):
        for n, deed in enumerate(step.deeds):
            act, later = deed.said[0].act, (name for each in steps[at + 1 :] for name in _on_screen(each))
            if isinstance(act, Perform) and verb_named(act.verb).effect == "exits" and seen.isdisjoint(deed.actors):
                is_out = reading.scene.is_outdoors and re.search(r"(?i)\bout(side)?\b", step.text)
                if is_out or (re.search(r"(?i)\binto\b", step.text) and deed.actors[0] in later):
                    said = [Said(replace(act, verb="enter")), *deed.said[1:]]
                    steps[at] = replace(step, deeds=(*step.deeds[:n], deed._replace(said=said), *step.deeds[n + 1 :]))
            seen.update(deed.actors)
        seen.update(_on_screen(step))
    return steps


def _on_screen(step: Step) -> list[str]:
    speakers = [step.speech.speaker] if step.speech and not step.speech.is_off_screen else []
    return [*speakers, *(name for deed in step.deeds for name in deed.actors)]


def _sentences(passage: Passage) -> Iterator[tuple[str, int]]:
    titles = "|".join(listed("titles") - {"sir", "lady", "lord", "aunt", "uncle", "miss"})
    text = re.sub(rf"(?i)\b({titles}|[a-z](?=\.[a-z]\.)|(?<=\.)[a-z])\.", "\\1\0", passage.text)  # These end none.
    for found in _SENTENCE.finditer(text):
        yield " ".join(found[0].replace("\0", ".").split()), passage.line + text.count("\n", 0, found.start())


def _in_breaths(text: str, most: int = 400) -> Sequence[str]:
    """A long speech is several lines, cut at the ends of sentences."""
    parts = [""]
    for piece in re.findall(rf".{{1,{most}}}?(?:[.!?…]+ |\Z)|.{{1,{most}}} |.{{1,{most}}}", text):
        parts[-1:] = [parts[-1] + piece] if len(parts[-1] + piece) <= most else [parts[-1], piece]
    return [each.strip() for each in parts if each.strip()]


def _in_plain_words(act: Any) -> Any:
    """Each scene has its own copy of a prop, under a name of its own."""
    named = {each: words_of(name) for each in THING_FIELDS if (name := getattr(act, each, None))}
    return replace(act, **named) if named or isinstance(act, CameraAct) else act
