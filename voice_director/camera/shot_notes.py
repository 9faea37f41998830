"""A director's notes on finished shots. Each changes its own shot, and at most the cut to its neighbour."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..direction.acts import Recut
from ..direction.revising.sheet import FLASH
from ..plan.shot_setup import Cue, Setup, setups_for
from . import rooms
from .camera_crew import Worked

# Given the shots before it, a setup or a shot to go on with, and its last frame. A wall may force a cut in it.
Shoot = Callable[[Sequence[Worked], Setup | Worked, int], Sequence[Worked]]


class ShotNote(NamedTuple):
    frame: int
    cue: Cue
    is_a_cut: bool  # at that frame; or else it is about all of the shot that runs there


class _Piece(NamedTuple):
    """From `start` until the next. It is as it was `worked`, unless that is None."""

    start: int
    setup: Setup
    worked: Worked | None
    until: int  # the frame after the last that was worked
    runs_on: bool = False  # It is the shot before again, so the cut to it must not show.


def with_notes(
    shots: Sequence[Worked], notes: Sequence[ShotNote], last_frame: int, fps: float, shoot: Shoot
) -> tuple[list[Worked], int]:
    """Also the take's last frame, which is later if its last shot is held."""
    ends = [*(each.shot.start for each in shots[1:]), last_frame + 1]
    pieces = [_Piece(each.shot.start, each.shot.setup, each, end) for each, end in zip(shots, ends, strict=True)]
    end, flash = last_frame + 1, round(FLASH * fps)
    for note in notes:
        at = max(bisect_right(pieces, note.frame, key=lambda each: each.start) - 1, 0)
        act = note.cue.act
        if not isinstance(act, Recut):
            following = pieces[at + 1].start if pieces[at + 1 :] else end
            pieces[at : at + 1] = _reshot(pieces[at], note, following, flash)
        elif act.seconds is None:
            _lose(pieces, at)
        elif pieces[at + 1 :]:
            later = round(act.seconds * fps) * (-1 if act.is_sooner else 1)
            _move_cut(pieces, at, max(pieces[at + 1].start + later, pieces[at].start + flash), end, flash)
        else:
            end += round(act.seconds * fps) * (not act.is_sooner)
    done: list[Worked] = []
    for at, piece in enumerate(pieces):
        after = next((each.start for each in pieces[at + 1 :] if not each.runs_on), end)
        own = piece.worked if piece.worked and piece.worked.shot.start <= piece.start else None
        if piece.runs_on and done:
            sooner = [each for each in done if each.shot.start <= piece.start]
            twin = [_from(sooner[-1], piece.start)] if sooner[-1].shot.start < piece.start else []
            done[len(sooner) : len(sooner)] = twin
        elif own is None:
            done += shoot(done, replace(piece.setup, start=piece.start), after - 1)
        else:
            first, *rest = [own] if after <= piece.until else shoot(done, own, after - 1)
            done += [_from(first, piece.start), *(each for each in rest if each.shot.start > piece.start)]
    return done, end - 1


def _from(worked: Worked, start: int) -> Worked:
    return worked if worked.shot.start == start else replace(worked, shot=replace(worked.shot, start=start))


def _reshot(piece: _Piece, note: ShotNote, end: int, flash: int) -> list[_Piece]:
    cue = note.cue._replace(subjects=note.cue.subjects or piece.setup.subjects or note.cue.fallback)
    is_a_cut = note.is_a_cut and piece.start + flash <= note.frame <= end - flash
    frame, running = note.frame if is_a_cut else piece.start, replace(piece.setup, start=piece.start)
    setups = setups_for({frame: [cue]}, [running])
    if setups == [running]:
        return [piece]
    return [*[piece] * (len(setups) - 1), _Piece(setups[-1].start, setups[-1], None, 0)]


def _lose(pieces: list[_Piece], at: int) -> None:
    """The shot before runs on. If the next is the same again, it runs on through that too."""
    if len(pieces) > 1:
        lost = pieces.pop(at)
        if not at:
            pieces[0] = pieces[0]._replace(start=lost.start)
        elif pieces[at:] and replace(pieces[at].setup, start=0) == replace(pieces[at - 1].setup, start=0):
            pieces[at] = pieces[at]._replace(runs_on=True)


def _move_cut(pieces: list[_Piece], at: int, frame: int, end: int, flash: int) -> None:
    while pieces[at + 1 :] and (pieces[at + 2].start if pieces[at + 2 :] else end) - frame < flash:
        del pieces[at + 1]
        frame = max(frame, pieces[at + 1].start if pieces[at + 1 :] else end)
    if pieces[at + 1 :]:
        following = pieces[at + 1]
        setup = rooms.resumed(following.setup, frame) if frame > following.start else following.setup
        pieces[at + 1] = following._replace(start=frame, setup=setup)
