"""Obeying "go to where she sits down", "lose shot nine" and "hold on him longer"."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..base.errors import DirectorError
from .acts import ActorAct, Direction, Recut, Revise, Which
from .live_and_block import Recorder, require_unlocked
from .revising.changes import Changes, applied, inserted, removed, shot_note, swapped
from .revising.revisions import Relock
from .revising.sheet import FLASH, BeatRow, ShotRow
from .take import retimed

_A_BEAT = 1.0  # seconds by which a shot is held longer
_LONGER = 1.5  # times


def revise(recorder: Recorder, note: Revise) -> str:
    """Returns what was done."""
    recorder.cut()
    sheet, which = recorder.sheet, note.which
    if not which.is_a_shot:
        return _of_a_beat(recorder, note, sheet.beats_meant(which, recorder.playhead, sheet.beat(recorder.focus)))
    shots = list(sheet.shots) if which.is_every_shot else [sheet.shot_meant(which, recorder.playhead)]
    if which.last_shot:
        last = sheet.shot_meant(replace(which, shot=which.last_shot), recorder.playhead)
        shots = [each for each in sheet.shots if shots[0].start <= each.start <= last.start] or shots
    if note.how not in ("lock", "unlock"):
        return " ".join(_of_a_shot(recorder, note, each.number) for each in shots)
    changed = [each.number for each in shots if each.is_locked != (note.how == "lock")]
    recorder.lock([each.number for each in shots], note.how == "lock")
    recorder.revisions.add(Relock(changed, note.how != "lock"), recorder.directions)
    what = (
        "The cut is"
        if which.is_every_shot
        else f"{len(shots)} shots are"
        if shots[1:]
        else f"Shot {shots[0].number} is"
    )
    return f"{what} {note.how}ed."


def _of_a_shot(recorder: Recorder, note: Revise, number: str) -> str:
    shots, name = recorder.sheet.shots, f"Shot {number}"
    shot = recorder.sheet.shot_meant(Which(True, number), 0 if not shots else shots[0].start)
    at, seconds = shots.index(shot), (note.seconds or _A_BEAT) * (-1 if note.how == "shorter" else 1)
    seconds = round(seconds - (shot.end - shot.start), 2) if note.how == "time" else seconds
    if note.how == "go to" or not seconds:
        recorder.set_mode("Live")
        recorder.go_to(shot.start)
        return f"{name}: {shot.description}."
    later = [each for each in shots[at + 1 :] if each.start < shot.end + max(seconds, 0) + FLASH]
    neighbours: Sequence[ShotRow] = (shots[:at][-1:] or shots[1:2]) if note.how == "lose" else later
    require_unlocked(shot, *neighbours)
    if note.how == "lose" and not neighbours:
        raise DirectorError("that is the only shot")
    if seconds < 0 and (not neighbours or shot.end - shot.start + seconds < FLASH):
        why = "would be a flash; lose it instead" if neighbours else "ends the take"
        raise DirectorError(f"{name.lower()} {why}")
    recut = Direction(Recut(None if note.how == "lose" else abs(seconds), seconds < 0))
    recorder.edit(shot_note(recut, recorder.directions, recorder.sheet, shot))
    recorder.go_to(shot.start)
    left = {each.number for each in recorder.sheet.shots}
    covered = ", ".join(each.number for each in later if each.number not in left)
    longer = f"{name} is {abs(seconds):g} s {'longer' if seconds > 0 else 'shorter'}"
    return (
        f"{name} is gone."
        if note.how == "lose"
        else longer + f", and takes the place of {covered}" * bool(covered) + "."
    )


def _of_a_beat(recorder: Recorder, note: Revise, beats: Sequence[BeatRow]) -> str:
    here = [each for each in beats if each.start - 1e-3 <= recorder.playhead < each.end]
    if note.how != "go to" and beats[1:] and not here:
        raise DirectorError(f"{len(beats)} beats fit that; go to the one that you mean first")
    beat = beats[0] if note.how == "go to" else [*here, *beats][0]
    directions = recorder.directions
    direction, changes = directions[beat.place], _changes(recorder, note, beat)
    if changes:
        recorder.edit(changes)
    recorder.set_mode("Live")
    if note.how == "lose":
        recorder.go_to(beat.start)
        recorder.set_focus(None)
        return f"Took out: {recorder.wording(direction)}"
    meant = next((each for each in note.new if isinstance(each.act, ActorAct)), direction).act
    places = (at for at, each in enumerate(applied(directions, changes)) if each.act is meant)
    place = next(places, beat.place) if note.how in ("insert", "swap") else beat.place
    recorder.go_to((recorder.sheet.beat(place) or beat).start)
    recorder.set_focus(place)
    return f"{'At' if note.how == 'go to' else 'Now'}: {recorder.wording(recorder.directions[place])}"


def _changes(recorder: Recorder, note: Revise, beat: BeatRow) -> Changes:
    directions = recorder.directions
    match note.how:
        case "go to":
            return {}
        case "lose":
            return removed(directions, beat.place)
        case "insert":
            return inserted(directions, beat, note.new)
        case "swap":
            (other,) = recorder.sheet.beats_meant(Which(False, step=note.way), beat.start, beat)
            return swapped(directions, beat.place, other.place)
    return {beat.place: [_stretched(directions[beat.place], beat.end - beat.start, note)]}


def _stretched(direction: Direction, lasts: float, note: Revise) -> Direction:
    """What cannot be timed is played slower or quicker."""
    lasts, way = getattr(direction.act, "seconds", None) or lasts, 1 if note.how == "longer" else -1
    seconds = round(lasts + way * note.seconds if note.seconds else lasts * _LONGER**way, 1)
    seconds = note.seconds or 0 if note.how == "time" else seconds
    if seconds <= 0:
        raise DirectorError(f"it lasts only {lasts:.1f} s")
    act: Any = direction.act
    if changed := retimed(direction, seconds):
        return changed
    if not hasattr(act, "manner") or note.seconds:
        raise DirectorError("only a move, a wait or a gesture can be retimed")
    return replace(direction, act=replace(act, manner="slowly" if way > 0 else "quickly"))
