"""Who each direction of a sentence is for, typed or spoken. What comes out has every name before its directions."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ...direction.acts import ActorAct, Aimed, Called, CameraAct, Lens, Move, Select, Zoom
from .phrase import Phrase


def as_meant(phrases: Sequence[Phrase], stops: Container[int] = ()) -> list[Phrase]:
    """`stops` holds the indices of typed words that follow "!" or "?"."""
    return [phrase for clause in _clauses(_without_asides(phrases), stops) for phrase in _names_first(clause)]


def camera_told_to_actor(meant: Sequence[Phrase]) -> Phrase | None:
    """The first that would move the camera though it is said to an actor. A shot after a name is of that actor."""
    name, is_first = None, False
    for phrase in meant:
        act = phrase.act
        if isinstance(act, Select):
            name, is_first = phrase, True
            continue
        # The directions of a macro share their words, and their writer meant them.
        if (
            name
            and isinstance(name.act, Select)
            and isinstance(act, CameraAct)
            and name.first_word != phrase.first_word
        ):
            if isinstance(act, Aimed):
                if is_first and act.on and act.on not in name.act.named:
                    return phrase
                name = None
            elif is_first or not isinstance(act, Zoom | Lens):
                return phrase
        is_first = False
    return None


def _without_asides(phrases: Sequence[Phrase]) -> list[Phrase]:
    """The "right" of "right, sit down" is no turn. It is one alone, when linked, and where it steers a walk."""
    if not any(phrase.is_aside for phrase in phrases):
        return list(phrases)
    kind = next(type(phrase.act) for phrase in phrases if phrase.is_aside)
    others = [each for each in phrases if not isinstance(each.act, Select)]
    only_turns = all(isinstance(each.act, kind) and each.first_word == each.last_word for each in others)
    if only_turns and not (phrases[0].is_aside and isinstance(phrases[-1].act, Select)):
        return list(phrases)
    kept: list[Phrase] = []
    opened = False
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=True):
        before = kept[-1] if kept and not isinstance(kept[-1].act, Select) else None
        joined = phrase.link or (not before and following and following.link == "and" and _goes_onward(following))
        if phrase.is_aside and not joined and not (before and _goes_onward(before)):
            opened = not before
        else:
            kept.append(replace(phrase, link="") if opened else phrase)  # as in "right then, sit down"
            opened = False
    return kept


def _goes_onward(phrase: Phrase) -> bool:
    act = phrase.act
    return isinstance(act, Move) and not (phrase.marks or act.thing or act.whom)


def _clauses(phrases: Sequence[Phrase], stops: Container[int]) -> Iterator[list[Phrase]]:
    """A name that is called out, as in "Queen! Sit down", stays with what follows."""
    clause: list[Phrase] = []
    for phrase in phrases:
        begun = any(not isinstance(each.act, Select) for each in clause)
        if begun and any(index in stops for index in range(clause[-1].last_word + 1, phrase.first_word + 1)):
            yield clause
            clause = []
        clause.append(phrase)
    yield clause


def _names_first(clause: list[Phrase]) -> list[Phrase]:
    runs = [list(run) for _, run in groupby(clause, key=lambda phrase: isinstance(phrase.act, Select))]
    # "Sit down, Queen, stand up, Guard" has every name after its direction.
    names_follow = len(runs) > 1 and isinstance(runs[-1][0].act, Select) and not isinstance(runs[0][0].act, Select)
    found: list[Phrase] = []
    has_name = False  # whether one came before the latest directions
    for index, run in enumerate(runs):
        if not isinstance(run[0].act, Select):
            found += run
            continue
        before, after = runs[index - 1] if index else [], runs[index + 1] if index + 1 < len(runs) else []
        closing = 0
        if run[0].link:
            pass
        elif names_follow or not after or (after[0].link and not has_name):
            closing = next((at for at, each in enumerate(run) if each.link == "then"), len(run))
        elif before and not has_name and isinstance(before[-1].act, ActorAct):
            closing = next((at for at, each in enumerate(run) if each.link), 0)  # "…, Queen, and Guard, stand up"
        if not closing or not (count := _addressed(before, has_name)):
            closing = 0
        else:
            found[-count:-count] = _together(run[:closing])
        found += _together(run[closing:])
        has_name = closing < len(run)
    return found


def _addressed(before: Sequence[Phrase], has_name: bool) -> int:
    """How many of the directions before a name are for it. A name before them keeps at least the first."""
    first = len(before)
    while first and isinstance(before[first - 1].act, ActorAct | CameraAct | Called):
        first -= 1
    if has_name and not first:
        first = max((at for at, each in enumerate(before) if not each.link), default=0) or len(before) - 1
        return len(before) - first if first else 0
    return len(before) - first


def _together(names: Iterable[Phrase]) -> list[Phrase]:
    found: list[Phrase] = []
    for name in names:
        if found and name.link != "then" and isinstance(one := found[-1].act, Select) and isinstance(name.act, Select):
            found[-1] = replace(found[-1], act=_joined(one, name.act), last_word=name.last_word)
        else:
            found.append(name)
    return found


def _joined(one: Select, other: Select) -> Select:
    if one.named and other.named:
        return Select.of(*one.named, *other.named)
    return one if one.everyone else other
