"""A scene's steps as directions that are known to play, with what the writer left unsaid filled in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..base.errors import DirectorError
from ..direction.acts import (
    BLOCKING,
    Act,
    Attend,
    Control,
    Cover,
    Direction,
    Insert,
    Move,
    Note,
    Perform,
    Select,
    ShotSize,
    Wait,
)
from ..direction.nouns import fit, kind_named, words_of
from ..language.reading.context import Said
from ..language.reading.prose import Deed
from ..language.renaming import THING_FIELDS, renamed
from ..maths.curves import heading_of
from ..planning.aiming.exits import off_stage, outer_door
from ..planning.planner import Planner
from ..verbs.records import takes_a_seat, verb_named
from ..verbs.verb import WALK
from ..world.level import Level
from ..world.openings import opening_of
from .opening_places import at_the_feet, brought_along, in_an_arc, mark_of, middle_for, placed_props, placing
from .steps import Reading, Speech, Step, voice_over

_ACTION = Direction(Control("action"))
_FAR, _NEAR = 3.6, 1.6  # metres from which a speaker comes closer, and to which
_TURNED = np.radians(55)  # from whoever they talk with, beyond which somebody turns to them
_HOLD = 2.0  # seconds on an insert, or on prose that is not staged
_DOOR_ROOM = 1.8  # metres that somebody needs to come in
_KNOCK = re.compile(r"(?i)(there(.s| is) )?(a|another|someone|somebody)\b[\w ]{0,16}\bknock")
_STUDIED = ("read", "examine", "write")


def blocked(reading: Reading, planner: Planner, is_plain_set: bool) -> Iterator[list[Direction]]:
    """A step's worth at a time. `planner` has the scene's parts, and no directions yet."""
    blocker = _Blocker(reading, planner)
    yield blocker.opening(is_plain_set)
    for index in range(len(reading.steps)):
        yield blocker.step(index)
    yield [Direction(Cover())]


class _Blocker:
    def __init__(self, reading: Reading, planner: Planner) -> None:
        self._reading, self._planner = reading, planner
        self._given: list[Direction] = []
        self._shot: list[Direction] = []  # It waits for something to film.
        self._selected: tuple[str, ...] = ()
        self._has_begun = False
        self._away: set[str] = set()
        self._posed: set[str] = set()  # The writer has placed or turned them since they last spoke.
        self._objects: dict[str, str] = {}
        self._settled: list[tuple[str, Act]] = []
        self._spoke: list[str] = []
        self._read_in_an_insert: set[int] = set()  # steps
        self._inserted = {act.thing for step in reading.steps for act in step.shot if isinstance(act, Insert)}

    def opening(self, is_plain_set: bool) -> list[Direction]:
        reading, ground = self._reading, self._planner.ground
        middle = ground.standing((0, 0)) if is_plain_set else middle_for(reading, ground)
        firsts = {name: self._first_deed(name) for name in reading.present}
        self._away = {name for name, (act, _) in firsts.items() if _effect(act) == "enters"}
        places = {n: (p, h) for n, p, h in in_an_arc([n for n in firsts if n not in self._away], middle, ground)}
        for name in (each for each in firsts if each in self._away):
            door, others = getattr(firsts[name][0], "thing", None), [each for each, _ in places.values()]
            for words in dict.fromkeys((door or outer_door(ground), None)):
                with suppress(DirectorError):
                    places[name] = off_stage(ground, words, [middle], others)
                    break
        objects = {*(each.name for each in self._planner.things), *self._planner.prop_names}
        brought = {prop: name for prop, name in brought_along(reading).items() if name in places}
        brought = {p: n for p, n in brought.items() if not any(fit(p, each) > 1 for each in objects)}
        props = [*placed_props(reading, ground, but=brought)] if is_plain_set else []
        props += [at_the_feet(prop, *places[name]) for prop, name in brought.items()]
        for direction in (*props, *(placing(name, *each) for name, each in places.items())):
            with suppress(DirectorError):
                self._planner.direct(direction)
                self._given.append(direction)
        names = [each.name for each in self._planner.things] + self._planner.prop_names
        counts = Counter(map(words_of, names))
        self._objects = {words_of(name): name for name in names if counts[words_of(name)] == 1 and name in objects}
        for prop, name in brought.items():
            self._play([((name,), [Direction(Perform("pick up", thing=prop), source=BLOCKING)])])
        self._settle(firsts)
        if not reading.present:
            self._shot = [Direction(ShotSize("very long"), source=BLOCKING, written_on=reading.scene.line)]
        return self._taken()

    def step(self, index: int) -> list[Direction]:
        step = self._reading.steps[index]
        if step.speech and step.speech.say.at_once and self._spoke:  # It was given with the line beside it.
            step = replace(step, speech=None)
        if index in self._read_in_an_insert:
            return []
        if step.unstaged and _KNOCK.match(step.text) and (caller := self._about_to_enter(index)):
            step = replace(step, deeds=(Deed((caller,), [Said(Perform("knock"))]),), unstaged="")
        self._shot += [Direction(act, written_on=step.line) for act in step.shot]
        is_whole, groups = (
            not step.unstaged,
            _at_one_time([each for deed in step.deeds for each in self._still_to_do(deed)]),
        )
        if any(isinstance(act, Insert) for act in step.shot) and not step.speech and not groups:
            for after in self._reading.steps[index + 1 : index + 2]:
                if after.unstaged and not (after.deeds or after.speech or after.shot):  # It is what the insert shows.
                    self._given.append(Direction(Note(after.text), written_on=after.line))
                    self._read_in_an_insert.add(index + 1)
            is_whole &= self._hold(step, next(act.thing for act in step.shot if isinstance(act, Insert)))
        with_the_line = groups.pop() if groups and step.speech else []
        before = len(self._given)
        for deeds in groups:
            is_whole &= self._do(deeds, step)
        if step.speech:
            is_whole &= self._speak(index, step.speech, with_the_line)
        if not is_whole:
            note = Direction(Note(step.text), written_on=step.line)
            self._given.insert(before, note)
            if len(self._given) == before + 1 and not (self._has_more(index) and self._has_begun):
                self._hold(step)
        self._has_begun |= bool(self._given)
        return self._taken()

    def _taken(self) -> list[Direction]:
        given, self._given = self._given, []
        return given

    def _about_to_enter(self, index: int) -> str | None:
        deeds = (deed for step in self._reading.steps[index:][:8] for deed in step.deeds)
        return next(
            (d.actors[0] for d in deeds if d.actors[0] in self._away and _effect(d.said[0].act) == "enters"), None
        )

    def _clear_the_door(self, comers: Sequence[str]) -> None:
        """Whoever has opened it stands back, and turns to it."""
        outside, ground = self._planner.body_of(comers[0]), self._planner.ground
        doors = sorted(map(opening_of, ground.doors.values()), key=lambda each: abs(each.middle.flat - outside.spot))
        for door, name in product(doors[:1], (each for each in self._reading.present if each not in self._away)):
            body, inward = self._planner.body_of(name), -door.side_of(outside.spot) * door.through
            if abs(body.spot - door.middle.flat) < _DOOR_ROOM and abs(body.z - door.middle.z) < 1:
                level = Level(ground, body.place)
                spots = door.middle.flat + inward * (_DOOR_ROOM + 0.7) * np.exp([0.35j, -0.35j, 0.7j, -0.7j])
                spot = level.place(level.nearest_standing(spots[level.crowded(spots, 0.4).argmin()]))
                aside = Direction(Move(WALK), (mark_of(spot),), source=BLOCKING)
                self._play(
                    [((name,), [aside, Direction(Attend("face", whom=comers[0]), link="then", source=BLOCKING)])]
                )

    def _has_more(self, index: int) -> bool:
        return any(each.deeds or each.speech for each in self._reading.steps[index + 1 :])

    def _first_deed(self, name: str) -> tuple[Act | None, bool]:
        """Also whether it comes before anybody speaks, and so describes how the scene opens."""
        is_opening = True
        for step in self._reading.steps:
            acts = [each.act for deed in step.deeds if name in deed.actors for each in deed.said]
            if (acts := [act for act in acts if _effect(act) != "knocks"] or acts) and _effect(acts[0]) == "knocks":
                return Perform("enter"), False
            if acts:
                return acts[0], is_opening and not re.search(r"(?i)\b(sits?|lies?|kneels?) down\b", step.text)
            if step.speech and step.speech.speaker == name and not step.speech.is_off_screen:
                break
            is_opening &= not step.speech
        return None, False

    def _settle(self, firsts: dict[str, tuple[Act | None, bool]]) -> None:
        """Those who are found sitting, say, get there before the scene opens."""
        reading = self._reading
        in_heading = next(
            (e for e in reading.scene.location.lower().split() if kind_named(e) in ("seat", "surface")), None
        )
        for name, (act, is_described) in firsts.items():
            usual = reading.seated.get(name)
            if in_heading and not (isinstance(act, Perform) and _is_a_place_to_be(act)):
                usual = usual or Perform("sit down", thing=in_heading, at=kind_named(in_heading) == "surface")
            is_found = act is not None and is_described and _is_a_place_to_be(act)
            if (wanted := act if is_found else usual) and name not in self._away:
                step = next(
                    (s for s in reading.steps if any(e.act is wanted for d in s.deeds for e in d.said)), Step(0)
                )
                if self._do([Deed((name,), [Said(wanted)])], step) and is_found:
                    self._settled.append((name, wanted))
        if self._planner.seconds:
            self._planner.direct(opening := Direction(Control("open the scene")))
            self._given.append(opening)

    def _still_to_do(self, deed: Deed) -> Iterator[Deed]:
        done = {name for name, act in self._settled if act is deed.said[0].act}
        if others := tuple(name for name in deed.actors if name not in done):
            yield deed._replace(actors=others)
        if done and deed.said[1:]:
            yield Deed(tuple(name for name in deed.actors if name in done), deed.said[1:])

    def _play(self, parts: Sequence[tuple[tuple[str, ...], Sequence[Direction]]]) -> bool:
        """All of them at once, or else none. The shot that waits is tried with them first."""
        for shot in [self._shot, []] if self._shot else [[]]:
            twin, selected, given = copy(self._planner), self._selected, list[Direction]()
            for actors, directions in parts:
                given += [Direction(Select.of(*actors))] * (actors != selected and bool(directions))
                is_first = actors != selected or not given
                given += [replace(each, link="") if is_first and not at else each for at, each in enumerate(directions)]
                selected = actors if directions else selected
            try:
                for direction in (given := [*map(self._named, (*given, *shot)), _ACTION]):
                    twin.direct(direction)
            except DirectorError:
                continue
            if twin.prop_names == self._planner.prop_names:  # Or else something was made up, to be picked up.
                lost = [] if shot else self._shot[:1]
                self._given += [
                    *(Direction(Note(self._text_on(each)), written_on=each.written_on) for each in lost),
                    *given,
                ]
                self._planner, self._selected, self._shot = twin, selected, []
                return True
        return False

    def _named(self, direction: Direction) -> Direction:
        """By this scene's own object, where only one is called so."""
        return renamed(direction, self._objects, THING_FIELDS)

    def _text_on(self, direction: Direction) -> str:
        return next((each.text for each in self._reading.steps if each.line == direction.written_on and each.shot), "")

    def _hold(self, step: Step, shown: str | None = None) -> bool:
        """Whoever has the thing that is shown holds it up."""
        if shown and (holder := self._planner.holder_of(shown)):
            act = Perform("examine", thing=shown, seconds=_HOLD + 0.5)
            if self._play([((holder,), [Direction(act, source=BLOCKING, written_on=step.line)])]):
                return True
        who = self._selected or tuple(self._reading.present[:1] or self._planner.selected)
        return self._play([(who, [Direction(Wait(seconds=_HOLD), source=BLOCKING, written_on=step.line)])])

    def _do(self, deeds: Sequence[Deed], step: Step) -> bool:
        """What cannot be played is left out, and the rest still is."""
        for deed in (each for each in deeds if _effect(each.said[0].act) == "enters" and each.actors[0] in self._away):
            self._clear_the_door(deed.actors)
        if deeds[1:] and deeds[0].said[-1].act == Perform("return") and getattr(deeds[1].said[0].act, "whom", None):
            deeds = deeds[1:]  # To come back and hand it over is one walk.
        insert = self._insert_for(deeds[-1])
        if insert and _effect(deeds[-1].said[-1].act) == "takes" and len(deeds) > 1:
            return self._do(deeds[:-1], step) & self._do(deeds[-1:], step)
        if insert and self._is_in_reach(deeds[-1], insert.thing) and not self._shot:
            self._shot, insert = [Direction(insert, source=BLOCKING, written_on=step.line)], None
        for tried in ([*map(_on_a_seat, deeds)], deeds, [*map(_at_its_door, deeds)]):
            if self._play([(deed.actors, _directions(deed, step)) for deed in tried]):
                self._notice(deeds)
                if insert and getattr(deeds[-1].said[-1].act, "verb", "") in _STUDIED:
                    self._shot = [Direction(insert, source=BLOCKING, written_on=step.line)]
                    self._play([(deeds[-1].actors, [Direction(replace(deeds[-1].said[-1].act), source=BLOCKING)])])
                    self._shot = []
                return True
        self._shot = [each for each in self._shot if not each.source]
        return len(deeds) > 1 and all([self._do([deed], step) for deed in deeds])  # noqa: C419 (Each has to be tried.)

    def _insert_for(self, deed: Deed) -> Insert | None:
        """A prop is shown once, when it is first taken or studied."""
        act = deed.said[-1].act
        thing = getattr(act, "thing", None)
        if not thing or thing in self._inserted or kind_named(thing) != "prop":
            return None
        return Insert(thing) if _effect(act) == "takes" or getattr(act, "verb", "") in _STUDIED else None

    def _is_in_reach(self, deed: Deed, thing: str) -> bool:
        is_taken = _effect(deed.said[-1].act) == "takes" and len(deed.said) == 1
        return is_taken and self._planner.distance_to(deed.actors[0], thing) < 1.2

    def _notice(self, deeds: Sequence[Deed]) -> None:
        for deed in deeds:
            for act in (each.act for each in deed.said):
                if _effect(act) in ("enters", "exits"):
                    (self._away.update if _effect(act) == "exits" else self._away.difference_update)(deed.actors)
                if (
                    isinstance(act, Move | Attend)
                    or _effect(act) in ("turns away", "retreats")
                    or _is_a_place_to_be(act)
                ):
                    self._posed.update(deed.actors)
        self._inserted |= {each.act.thing for each in self._given if isinstance(each.act, Insert)}

    def _speak(self, index: int, speech: Speech, deeds: Sequence[Deed]) -> bool:
        step, speaker = self._reading.steps[index], speech.speaker
        listener = self._listener(index, speech)
        line = Direction(speech.say, link="and", written_on=step.speech_line)
        others: list[tuple[tuple[str, ...], Sequence[Direction]]] = []
        own: list[Direction] = []
        if listener and speech.is_off_screen and not self._shot and speaker != voice_over(speaker.partition(" (")[0]):
            self._shot = [Direction(ShotSize("medium", on=listener), source=BLOCKING, written_on=step.line)]
        elif listener and not speech.is_off_screen:
            own = [] if deeds else self._addressing(speaker, listener)
            if listener not in self._posed and self._is_turned_from(listener, speaker):
                others.append(((listener,), [Direction(Attend("face", whom=speaker), source=BLOCKING)]))
        self._posed.discard(speaker)
        self._spoke.append(speaker)
        for after in self._reading.steps[index + 1 : index + 2]:
            if after.speech and after.speech.say.at_once:
                others.append(((after.speech.speaker,), [Direction(after.speech.say, written_on=after.speech_line)]))
        deeds = [*map(_on_a_seat, deeds)] if any(each.kind == "seat" for each in self._planner.things) else deeds
        theirs = [(deed.actors, _directions(deed, step)) for deed in deeds if deed.actors != (speaker,)]
        own += [each for deed in deeds if deed.actors == (speaker,) for each in _directions(deed, step)]
        if self._play([((speaker,), [*own, line]), *theirs, *others]):
            self._notice(deeds)
            return True
        is_whole = not deeds or self._do(deeds, step)
        if not self._play([((speaker,), [line]), *(each for each in others if not each[1][0].source)]):
            self._planner.direct(replace(line, link="", line=step.speech_line))  # It says why.
            self._planner.direct(replace(_ACTION, line=step.speech_line))
        return is_whole

    def _listener(self, index: int, speech: Speech) -> str | None:
        """Whoever is named; or else who spoke last, or who answers."""
        there = [name for name in self._reading.present if name != speech.speaker and name not in self._away]
        called = (
            n for n in there if re.search(rf"(^|[,.!?] ){re.escape(n)}([,.!?]|$)", speech.say.text, re.IGNORECASE)
        )
        later = (step.speech.speaker for step in self._reading.steps[index + 1 : index + 6] if step.speech)
        likely = (speech.listener, *called, *reversed(self._spoke[-3:]), *later, *there)
        return next((name for name in likely if name in there), None)

    def _addressing(self, speaker: str, listener: str) -> list[Direction]:
        mine, theirs = map(self._planner.body_of, (speaker, listener))
        look = [Attend("look", whom=listener)] * (
            len(self._reading.present) - len(self._away) > 2 or not mine.is_standing
        )
        gap = abs(mine.spot - theirs.spot)
        is_free = mine.is_standing and speaker not in self._posed
        acts: Sequence[Act] = look
        if is_free and gap > _FAR and abs(mine.z - theirs.z) < 0.5:
            acts = [Move(WALK, metres=round(gap - _NEAR, 1), relation="towards", whom=listener)]
        elif self._is_turned_from(speaker, listener):
            acts = [Attend("face", whom=listener)] if is_free or len(self._spoke[-1:]) == 0 else look
        return [Direction(act, source=BLOCKING) for act in acts]

    def _is_turned_from(self, name: str, other: str) -> bool:
        mine, theirs = map(self._planner.body_of, (name, other))
        return mine.is_standing and abs(heading_of(theirs.spot - mine.spot, mine.heading) - mine.heading) > _TURNED


def _at_one_time(deeds: Sequence[Deed]) -> list[list[Deed]]:
    """Each group waits for the one before. One actor's deeds follow on without a stop."""
    groups: list[list[Deed]] = []
    for deed in deeds:
        if groups and (deed.is_meanwhile or deed.actors == groups[-1][-1].actors):
            link = "and" if deed.is_meanwhile else "then"
            groups[-1].append(deed._replace(said=[deed.said[0]._replace(link=link), *deed.said[1:]]))  # type: ignore[arg-type]
        else:
            groups.append([deed])
    return groups


def _directions(deed: Deed, step: Step) -> list[Direction]:
    return [Direction(each.act, link=each.link, written_on=step.line) for each in deed.said]


def _at_its_door(deed: Deed) -> Deed:
    """A set seldom has an object called "house"."""

    def changed(said: Said) -> Said:
        act: Any = said.act
        thing = getattr(act, "thing", None)
        is_a_building = thing in ("house", "building", "shop", "store") or (thing and thing.endswith(" door"))
        return said._replace(act=replace(act, thing="door")) if is_a_building else said

    return deed._replace(said=[*map(changed, deed.said)])


def _on_a_seat(deed: Deed) -> Deed:
    """Nobody in a screenplay sits on the floor unless it says so."""

    def changed(said: Said) -> Said:
        act = said.act
        if isinstance(act, Perform) and takes_a_seat(verb_named(act.verb)) and not (act.thing or act.whom):
            return said._replace(act=replace(act, thing="seat"))
        return said

    return deed._replace(said=[*map(changed, deed.said)])


def _effect(act: Act | None) -> str | None:
    return verb_named(act.verb).effect if isinstance(act, Perform) else None


def _is_a_place_to_be(act: Act) -> bool:
    return (
        isinstance(act, Perform)
        and (bool(verb_named(act.verb).ends_in) or _effect(act) == "stands")
        and act.verb != "stand up"
    )
