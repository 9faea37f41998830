"""AnimHigh's words, and the library's verbs, as chains of our own directions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from ...base.errors import DirectorError
from ...direction.acts import (
    ActorAct,
    Attend,
    CameraAct,
    Control,
    Curve,
    Direction,
    Follow,
    Move,
    Perform,
    Say,
    Select,
    SetAct,
    Stop,
    Timed,
    Wait,
    Wander,
)
from ...direction.take import retimed
from ...direction.tokens import name_words, write_mark
from ...language.grammar.grammar import Grammar
from ...language.script import parse_script
from ...motion.library.library import Library
from ...motion.skeleton import JOINTS, MANNEQUIN
from ...planning.tuning import TIMING
from ..elements import Element
from .items import ENDLESS, Told

VISITOR = (-9999.125, -9999.375)  # A mark that stands for wherever the visitor turns out to be.
BOTH, EVERYONE = "\0both", "\0everyone"  # in the place of an actor's name
SEVERAL = "\0"  # between names; it is in whatever stands for more than one actor
LINE = "say"

_QUOTED = re.compile(r'("(?:\\.|[^"\\])*"|“[^”]*”|\[[^\]]*\])')
_USER = re.compile(r"\b(?:the )?(?:user|visitor)(?:\.(?:location|position))?\b", re.IGNORECASE)
_BEFORE_A_THING = re.compile(r"\b(?:to|towards?|at|on|in|up|face|grab)\s+(?!the\b|here\b)", re.IGNORECASE)
_AS_WE_SAY = {"idle": "wait", "stand": "wait", "clap": "applaud"}
_MOST_GUESSES = 6  # places at which a missing "the" is tried


def directions_in(element: Element, grammar: Grammar) -> tuple[Direction, ...]:
    text, failure = element.text.strip(), None
    if not text:
        raise element.error(f"{element.named} is empty; write a direction in it, such as Walk to café")
    for wording in dict.fromkeys(_wordings(text)):
        try:
            found = parse_script(wording, grammar).directions
        except DirectorError as error:
            failure = failure or error
            continue
        for direction in found:
            if direction.at is not None:
                raise element.error(f'an @ time has no place in {element.named}; give it start="…"')
            needless = direction.act in (Control("action"), Control("cut"))
            if not needless and not isinstance(direction.act, ActorAct | CameraAct | SetAct | Select):
                raise element.error(f'"{text[:80]}" is not for an actor, the camera or the set')
        return tuple(each for each in found if not isinstance(each.act, Control))
    assert failure
    raise element.error(failure.cause)


@lru_cache(maxsize=64)
def library_directions(name: str, grammar: Grammar, library: Library) -> tuple[Direction, ...]:
    """What plays a clip of that name, or nothing."""
    verb = " ".join(name_words(re.sub(r"(?i)\.bvh$", "", name[:200])))
    said = verb if verb in library.taught else next(iter(library.verb(verb).words.say), _AS_WE_SAY.get(verb, verb))
    acts = [phrase.act for phrase in grammar.parse_typed(said) if not phrase.marks or phrase.marks_optional]
    if not acts and library.has(verb) and _can_say(Perform(verb), grammar):
        acts = [Perform(verb)]
    return (Direction(acts[0]),) if len(acts) == 1 and isinstance(acts[0], ActorAct) else ()


def who_is(selection: Select) -> str:
    return SEVERAL.join(selection.named) or (EVERYONE if selection.everyone else BOTH)


def chains(directions: Sequence[Direction], actor: str, grammar: Grammar, library: Library) -> list[Told]:
    """To be played in turn. A selection holds for the rest of them."""
    found: list[tuple[str, list[Direction]]] = []
    for direction in directions:
        act = direction.act
        if isinstance(act, Select):
            actor = who_is(act)
        elif direction.link and found and found[-1][0] == actor and _are_for_actors(direction, found[-1][1][0]):
            found[-1][1].append(direction)
        else:
            found.append((actor, [replace(direction, link="")]))
    return [_told(who, chain, grammar, library) for who, chain in found]


def at_speed(told: Told, speed: float) -> tuple[Direction, ...]:
    """As near as directions can come: a gait has three paces, and a gesture can be given a time."""

    def hurried(direction: Direction) -> Direction:
        act = direction.act
        if isinstance(act, Move) and not 0.85 < speed < 1.15:
            act = replace(act, pace="fast" if speed > 1 else "slow")
            direction = replace(direction, act=act)
        if isinstance(act, Timed) and act.seconds:
            return replace(direction, act=replace(act, seconds=sayable(act.seconds / speed)))
        return (told.usual and retimed(direction, sayable(told.usual / speed))) or direction

    return told.directions if speed == 1 else tuple(map(hurried, told.directions))


def sayable(seconds: float) -> float:
    return min(max(round(seconds, 3), 0.1), 3600)


def _wordings(text: str) -> Iterator[str]:
    """As it is, and then with what the paper's commands leave out."""
    pieces = _QUOTED.split(text)
    pieces[::2] = (
        re.sub(r"(?i)\.(location|position)\b", "", _USER.sub(f"here {write_mark(VISITOR)}", each))
        for each in (re.sub(r"(?i)\b(walk|run|go|jump|turn|point|look)_?(to|at)\b", r"\1 \2", p) for p in pieces[::2])
    )
    pieces[::2] = (re.sub(r"(?i)\b(look) at (here)\b", r"\1 \2", each) for each in pieces[::2])
    named = re.sub(r"(?i)^go to\b", "walk to", "".join(pieces))
    yield named
    yield (named := " ".join(named.split()))
    yield text
    yield (named := re.sub(r"^[A-Za-z_]+", lambda word: " ".join(name_words(word[0])), named))
    bare = _QUOTED.sub(lambda quoted: '"' * len(quoted[0]), named)
    gaps = [match.end() for match in _BEFORE_A_THING.finditer(bare)][:_MOST_GUESSES]
    for chosen in sorted(range(1, 2 ** len(gaps)), key=int.bit_count):
        cuts = [0, *(gap for index, gap in enumerate(gaps) if chosen >> index & 1), len(named)]
        yield "the ".join(named[begin:end] for begin, end in pairwise(cuts))


def _are_for_actors(*directions: Direction) -> bool:
    return all(isinstance(each.act, ActorAct) for each in directions)


def _told(actor: str, chain: list[Direction], grammar: Grammar, library: Library) -> Told:
    act = chain[0].act
    if not _are_for_actors(*chain) or (isinstance(act, Stop) and not chain[1:] and act.verb):
        return Told(actor, tuple(chain), 0)
    layers = [_layer(each, library) for each in chain]
    layer = layers[0] if all(layers) else None
    if all(_goes_on(each, library) and each.link != "then" for each in chain):
        stoppable = all(_can_say(Stop(each.act.verb), grammar) for each in chain if isinstance(each.act, Perform))
        return Told(actor, tuple(chain), ENDLESS, layer, ends_itself=not stoppable or isinstance(act, Wait))
    stopped = {each.act.verb for each in chain if isinstance(each.act, Stop)}
    timed = [
        retimed(each, TIMING.unended) or each
        if _goes_on(each, library) and (name or "") not in stopped and (name or index == len(chain) - 1)
        else each
        for index, (each, name) in enumerate(zip(chain, layers, strict=True))
    ]
    if chain[1:]:
        return Told(actor, tuple(timed), None, layer)
    clip = library.clip(act.verb, MANNEQUIN) if isinstance(act, Perform) and library.has(act.verb) else None
    seconds = act.seconds if isinstance(act, Timed) and not _has_a_goal(chain[0]) else None
    return Told(actor, tuple(chain), seconds, layer, clip.duration if clip else None)


def _has_a_goal(direction: Direction) -> bool:
    act = direction.act
    return isinstance(act, Move) and act.has_destination(direction.marks)


def _goes_on(direction: Direction, library: Library) -> bool:
    act = direction.act
    if not isinstance(act, Timed) or act.seconds or act.until or getattr(act, "frame", None) is not None:
        return False
    if isinstance(act, Perform):
        alone = not library.verb(act.verb).partner_clip
        return alone and library.has(act.verb) and library.clip(act.verb, MANNEQUIN).loops
    return isinstance(act, Move | Wait | Wander | Curve | Follow) and not _has_a_goal(direction)


def _layer(direction: Direction, library: Library) -> str | None:
    match direction.act:
        case Say():
            return LINE
        case Attend("look"):
            return "look"
        case Perform(verb) if not library.verb(verb).partner_clip:
            if not library.has(verb):
                return verb  # one of the script's own clips
            clip = library.clip(verb, MANNEQUIN)
            return verb if clip.kind == "layer" or len(clip.joints) < len(JOINTS) else None
    return None


def _can_say(act: Perform | Stop, grammar: Grammar) -> bool:
    with suppress(DirectorError):
        return bool(grammar.wording(act))
    return False
