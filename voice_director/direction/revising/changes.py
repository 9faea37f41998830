"""What a note does to the take: other directions, or none, for those at some indices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from ...base.errors import DirectorError
from ..acts import (
    ActorAct,
    Aimed,
    CameraHeight,
    Control,
    Cover,
    Direction,
    Handheld,
    Hung,
    Lens,
    Select,
    SharedShot,
    ShotSize,
)
from .sheet import FLASH, BeatRow, Sheet, ShotRow

Changes = Mapping[int, Sequence[Direction]]
_ACTION = Direction(Control("action"))
_WELL_IN = 0.3  # seconds from a cut, so that a note still finds its shot if the cut shifts a little


def applied(directions: Sequence[Direction], changes: Changes) -> tuple[Direction, ...]:
    return tuple(new for index, old in enumerate(directions) for new in changes.get(index, [old]))


def camera_note(
    direction: Direction,
    directions: Sequence[Direction],
    sheet: Sheet,
    seconds: float,
    selected: Sequence[str],
    is_playing: bool,
) -> Changes | None:
    """None if it is no note on what has been staged, but a live direction like any other."""
    beat, shot, act = sheet.beat_at(seconds), sheet.shot_at(seconds), direction.act
    if not (beat and shot) or isinstance(act, Cover):
        return None
    if seconds >= max(each.end for each in sheet.beats) and not any(each.is_a_note for each in directions):
        return None
    is_covered = any(isinstance(each.act, Cover) for each in directions)
    who = shot.subjects if is_covered and len(shot.subjects) == 1 else selected
    if not is_covered and (
        beat.direction.at is not None or len(who) > 1 or not (isinstance(act, Aimed) or shot.subjects)
    ):
        return None
    if isinstance(act, Aimed) and not act.on and not (isinstance(act, SharedShot) and act.kind == "group"):
        direction = replace(direction, act=replace(act, on=who[0]))
    # A cut to the same subject from the same side would jump.
    adjusts = (
        isinstance(act, ShotSize | CameraHeight | Lens | Handheld)
        and (getattr(act, "on", None) or who[0],) == shot.subjects
    )
    if min(seconds - shot.start, shot.end - seconds) < FLASH or (adjusts and is_covered and not is_playing):
        return shot_note(direction, directions, sheet, shot)
    return _hung(direction, directions, sheet.beat_at(seconds, shot.subjects) or beat, seconds, is_a_cut=True)


def shot_note(direction: Direction, directions: Sequence[Direction], sheet: Sheet, shot: ShotRow) -> Changes:
    """It hangs on the beat that the shot is of."""
    if not sheet.beats:
        raise DirectorError("nobody has been directed yet, so there is nothing for a shot to hang on")

    def claim(beat: BeatRow) -> tuple[object, ...]:
        seen = min(beat.end, shot.end) - max(beat.start, shot.start)
        return (
            seen > 0,
            seen > 0 and any(each in shot.subjects for each in beat.actors),
            not beat.direction.source,
            seen,
        )

    beat = max(sheet.beats, key=claim)
    inset = min(_WELL_IN, (shot.end - shot.start) / 2)
    return _hung(direction, directions, beat, min(max(beat.start, shot.start) + inset, shot.end - inset), False)


def _hung(
    direction: Direction, directions: Sequence[Direction], beat: BeatRow, seconds: float, is_a_cut: bool
) -> Changes:
    number = max((each.hung.number for each in directions if each.hung), default=0) + 1
    note = replace(direction, at=None, link="", hung=Hung(number, is_a_cut, round(seconds - beat.start, 2)))
    last = _with_its_notes(directions, beat.place)[-1]
    return {last: [directions[last], note]}


def removed(directions: Sequence[Direction], index: int) -> Changes:
    """What was joined to it by "and" takes its place in the chain."""
    own = _with_its_notes(directions, index)
    joined = [each for each in directions[own.stop : own.stop + 1] if each.link == "and"]
    heir = {own.stop: [replace(joined[0], link=directions[index].link)]} if joined else {}
    return {**dict.fromkeys(own, ()), **heir}


def joined_to(directions: Sequence[Direction], index: int) -> int:
    """The index of the last direction that goes with that one: its notes, and whatever "and" joins to it."""
    return index + sum(1 for _ in takewhile(lambda each: each.link == "and" or each.hung, directions[index + 1 :]))


def inserted(directions: Sequence[Direction], beat: BeatRow, new: Sequence[Direction]) -> Changes:
    """After a beat. Somebody else's is an Action of its own, so that it waits for that beat."""
    last, who = _with_its_notes(directions, beat.place)[-1], Direction(Select.of(*beat.actors))
    is_another = any(isinstance(each.act, Select) and each.act != who.act for each in new)
    new = [each for each in new if is_another or not isinstance(each.act, Select)]
    if beat.direction.at is not None:
        at = round(beat.end, 2)
        timed = [each if isinstance(each.act, Select) else replace(each, at=at) for each in new]
        last = max((i for i, each in enumerate(directions) if each.at is not None and each.at <= at), default=last)
        return {last: [directions[last], who, *timed, Direction(_selection(directions, last))]}
    following = directions[(last := joined_to(directions, last)) + 1 :]
    if not is_another:
        return {last: [directions[last], *(replace(each, link=each.link or "then") for each in new)]}
    ending = [who] if following and following[0] == _ACTION else [_ACTION, who]
    unchained = {last + 1: [replace(following[0], link="")]} if following and following[0].link else {}
    return {last: [directions[last], _ACTION, *new, *ending], **unchained}


def swapped(directions: Sequence[Direction], one: int, other: int) -> Changes:
    """Each takes the other's place and time, with its own actors and its notes."""
    changes: dict[int, Sequence[Direction]] = {}
    for place, source in ((one, other), (other, one)):
        old, (moved, *notes) = directions[place], (directions[at] for at in _with_its_notes(directions, source))
        here, theirs = _selection(directions, place), _selection(directions, source)
        changes |= dict.fromkeys(_with_its_notes(directions, place), ())
        new = [replace(moved, at=old.at, link=old.link if here == theirs else ""), *notes]
        changes[place] = new if here == theirs else [Direction(theirs), *new, Direction(here)]
    return changes


def _with_its_notes(directions: Sequence[Direction], index: int) -> range:
    notes = takewhile(
        lambda each: each.hung, directions[index + 1 :] if isinstance(directions[index].act, ActorAct) else ()
    )
    return range(index, index + 1 + sum(1 for _ in notes))


def _selection(directions: Sequence[Direction], index: int) -> Select:
    earlier = (each.act for each in reversed(directions[: index + 1]))
    return next((act for act in earlier if isinstance(act, Select)), Select("Character One"))
