"""Notes on shots, each found again from the beat that it hangs on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..base.errors import at_line
from ..camera.shot_notes import ShotNote
from ..direction.acts import Aimed, CameraAct, Direction, Hung
from ..plan.plan import Beat
from ..plan.shot_setup import Cue
from .heads_and_cameras import nearest_to
from .inserts import aimed
from .scheduling.stage_state import StageState


class HungNote(NamedTuple):
    serial: int  # of the direction above it
    direction: Direction


def notes_among(directions: Sequence[Direction]) -> tuple[HungNote, ...]:
    places = [index for index, each in enumerate(directions) if each.is_a_note]
    return tuple(HungNote(index - before, directions[index]) for before, index in enumerate(places))


def on_their_frames(notes: Sequence[HungNote], beats: Sequence[Beat], state: StageState) -> Iterator[ShotNote]:
    """In the order in which they were given."""
    by_serial = {beat.serial: beat for beat in reversed(beats)} if notes else {}
    for serial, direction in sorted(notes, key=lambda each: each.direction.hung.number if each.direction.hung else 0):
        act, hung = direction.act, direction.hung or Hung(0, False, 0.3)
        beat = next((by_serial[each] for each in range(serial, 0, -1) if each in by_serial), None)
        if beat is None or not isinstance(act, CameraAct):
            continue
        frame, seen = beat.start + round(hung.seconds * state.fps), [each.name for each in state.on_stage]
        if frame >= beat.end and any(beat.end <= each.start <= frame for each in beats):  # Its beat has been shortened.
            frame = (beat.start + beat.end) // 2
        named = (act.on,) if isinstance(act, Aimed) and act.on in seen and act.on else ()
        who = named or (beat.actor if beat.actor in seen else seen[0],)
        other = getattr(act, "other", None) or nearest_to(state.on_stage, who, frame, state.fps)
        with at_line(direction.line):
            marks = tuple(state.ground.standing(mark, state.actors[who[0]].body.z) for mark in direction.marks)
            cue = aimed(Cue(act, who, marks, other if other in seen else None), state, frame)
        yield ShotNote(frame, cue._replace(subjects=named, fallback=who), hung.is_a_cut)
