"""The rules of Live and Block: when a direction takes effect, and what it does to the playhead.

They work on a `Recorder`, which is a scene in the viewport and a clock for a recording, so both give the same take.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Literal, NamedTuple, Protocol

from ..base.errors import DirectorError
from .acts import (
    ActorAct,
    Amend,
    CameraAct,
    CameraMove,
    Control,
    Direction,
    MovingShot,
    Recut,
    Retime,
    Select,
    SetAct,
    Zoom,
)
from .revising.changes import Changes, camera_note, removed
from .revising.revisions import Relock, Revisions
from .revising.sheet import Sheet, ShotRow
from .take import amended, last_given, last_retimed

Mode = Literal["Live", "Block"]
_START, _END = Control("start recording"), Control("end recording")
_AT_THE_END = 0.1  # seconds before the end within which the playhead has not been taken back


class NothingToDo(DirectorError):
    """A command had nothing to work on, and has changed nothing."""


class Planned(Protocol):
    """What the rules ask of the planner."""

    @property
    def seconds(self) -> float: ...
    @property
    def goes_on(self) -> bool: ...
    @property
    def awaits_action(self) -> bool: ...
    @property
    def selected(self) -> tuple[str, ...]: ...
    def queue_is_free_from(self, seconds: float) -> bool: ...


class Recorder(Protocol):
    """A take with a playhead. Times are seconds from the take's start."""

    @property
    def directions(self) -> Sequence[Direction]: ...
    @property
    def planner(self) -> Planned: ...
    @property
    def mode(self) -> Mode: ...
    @property
    def playhead(self) -> float: ...
    @property
    def is_playing(self) -> bool: ...
    @property
    def is_at_end(self) -> bool: ...
    @property
    def is_held(self) -> bool:
        """Whether something besides the take, such as a behaviour, keeps playback going."""

    @property
    def has_more_blocked(self) -> bool:
        """Whether something besides the take waits for "action"."""

    @property
    def sheet(self) -> Sheet: ...
    @property
    def focus(self) -> int | None:
        """The index of the beat that has been gone to."""

    def set_focus(self, place: int | None) -> None: ...
    def wording(self, direction: Direction) -> str: ...
    def lock(self, shots: Sequence[str], is_locked: bool) -> None: ...
    @property
    def revisions(self) -> Revisions: ...
    def set_mode(self, mode: Mode) -> None: ...
    def go_to(self, seconds: float) -> None: ...
    def add(self, direction: Direction) -> None: ...
    def edit(self, changes: Changes, is_undo: bool = False) -> None:
        """Puts other directions, or none, in the place of those at some indices."""

    def cut(self) -> None:
        """Stops playback, and adds the `closing_cut`."""


class Play(NamedTuple):
    """Playback that is to follow. By default, from the playhead until nothing is happening."""

    start: float | None = None
    stop: float | None = None


def seconds_at(frames: int, fps: float) -> float:
    """With the fewest decimals that still name that frame."""
    places = 100 if fps <= 90 else 1000
    return int(max(frames, 0) / fps * places + 1e-6) / places


def frames_to(seconds: float, fps: float) -> int:
    return ceil(seconds * fps - 1e-6)


def closing_cut(
    planner: Planned, directions: Sequence[Direction], playhead: float, *, was_playing: bool, was_held: bool
) -> Direction | None:
    """Ends what was still going on, where it was last seen, so that a replay shows just what was seen."""
    if not (planner.goes_on or was_held):
        return None
    return Direction(Control("cut"), at=playhead if was_playing else max(playhead, _latest(directions)))


def action_time(planner: Planned, directions: Sequence[Direction], playhead: float) -> float | None:
    """After all that there is; or at the playhead, if it has been taken back to where those in the queue are free."""
    if playhead < planner.seconds - _AT_THE_END and planner.queue_is_free_from(playhead):
        return playhead
    return latest if (latest := _latest(directions)) > planner.seconds else None


def is_left_recording(directions: Sequence[Direction], was_recording: bool = False) -> bool:
    return next((each.act == _START for each in reversed(directions) if each.act in (_START, _END)), was_recording)


def perform(recorder: Recorder, direction: Direction) -> Play | None:
    """For an actor, the camera or the set. A mark that is given while nothing plays begins a Block."""
    act, playing = direction.act, recorder.is_playing
    blocks = recorder.mode == "Block" or (bool(direction.marks) and not playing)
    timed = not blocks and isinstance(act, ActorAct | CameraAct | SetAct)
    if not (timed and _is_taken_as_a_note(recorder, direction)):
        recorder.add(replace(direction, at=recorder.playhead if timed else None))
        recorder.set_focus(recorder.focus if isinstance(act, Select) else None)
    if blocks:
        _block_before_the_queue(recorder)
    moves = isinstance(act, ActorAct | Zoom | CameraMove) or (isinstance(act, MovingShot) and act.kind == "panning")
    return Play() if timed and (moves or playing) else None


def _is_taken_as_a_note(recorder: Recorder, direction: Direction) -> bool:
    """A camera direction about what has been staged hangs on its beat, and changes only its own shot."""
    planner, playhead = recorder.planner, recorder.playhead
    if not isinstance(direction.act, CameraAct) or planner.goes_on or recorder.is_held:
        return False
    if playhead >= planner.seconds and not any(isinstance(each.act, Recut) for each in recorder.directions):
        return False  # Only a last shot that is held goes on after the actors.
    if changes := camera_note(
        direction, recorder.directions, recorder.sheet, playhead, planner.selected, recorder.is_playing
    ):
        require_unlocked(recorder.sheet.shot_at(playhead))
        recorder.set_focus(None)
        recorder.edit(changes)
    return bool(changes)


def require_unlocked(*shots: ShotRow | None) -> None:
    if locked := next((each for each in shots if each and each.is_locked), None):
        raise DirectorError(f'shot {locked.number} is locked; say "unlock shot {locked.number}", or "unlock the cut"')


def block(recorder: Recorder) -> None:
    if recorder.mode == "Live":
        recorder.cut()
        recorder.set_mode("Block")


def action(recorder: Recorder) -> Play | None:
    """Plays the queue from its start; or with none, what is left of the take."""
    if not recorder.planner.awaits_action and not recorder.has_more_blocked:
        recorder.set_mode("Live")
        return Play() if recorder.planner.seconds and not recorder.is_at_end else None
    if recorder.planner.goes_on or recorder.is_held:
        recorder.cut()
    start = _queue_starts(recorder)
    recorder.add(Direction(Control("action"), at=action_time(recorder.planner, recorder.directions, recorder.playhead)))
    recorder.set_mode("Live")
    return Play(start)


def undo(recorder: Recorder) -> tuple[int, Direction] | None:
    """Returns the index from which directions were dropped, and the one that stands for them; or None for a note."""
    recorder.cut()
    if note := recorder.revisions.taking_back(recorder.directions):
        recorder.lock(*note) if isinstance(note, Relock) else recorder.edit(note, is_undo=True)
        return None
    if not (directions := recorder.directions):
        raise NothingToDo("there is nothing to take back")
    undone = directions[first := last_given(directions)]
    if isinstance(undone.act, Select):  # It may stand for the phrase that set a behaviour going.
        undone = next((each for each in directions[first:] if each.source and each.at is not None), undone)
    recorder.edit(dict.fromkeys(range(first, len(directions)), ()), is_undo=True)
    if undone.at is not None:
        recorder.go_to(undone.at)
    if recorder.planner.awaits_action:
        _block_before_the_queue(recorder)
    return first, undone


def retime(recorder: Recorder, to: Retime) -> int:
    """Returns the index of the direction that was changed."""
    recorder.cut()
    first, directions = recorder.focus or 0, recorder.directions
    index, changed = last_retimed(directions if recorder.focus is None else directions[first : first + 1], to)
    index += first
    recorder.edit({index: [changed]})
    return index


def amend(recorder: Recorder, to: Amend) -> Play | None:
    """What has been played is played again, as it now is."""
    recorder.cut()
    index, others = amended(recorder.directions, to)
    was_live = recorder.directions[index].at
    recorder.edit({index: others} if others else removed(recorder.directions, index))
    if to.place is not None and (beat := recorder.sheet.beat(index if others else None)):
        recorder.go_to(beat.start)
        return None
    return None if was_live is None else Play(was_live)


def back_to_one(recorder: Recorder) -> None:
    recorder.cut()
    recorder.go_to(0)


def replay(recorder: Recorder) -> Play:
    """The last recorded stretch, or else the whole take."""
    recorder.cut()
    if not recorder.directions:
        raise NothingToDo("there is nothing to replay yet")
    play = Play(0)
    for direction in recorder.directions:
        if direction.act == _START:
            play = Play(direction.at or 0)
        elif direction.act == _END:
            play = Play(play.start, direction.at)
    return play


def start_recording(recorder: Recorder) -> None:
    recorder.add(Direction(_START, at=recorder.playhead))


def end_recording(recorder: Recorder) -> None:
    if not is_left_recording(recorder.directions):
        raise NothingToDo('nothing is being recorded; say "start recording" first')
    recorder.cut()
    recorder.add(Direction(_END, at=recorder.playhead))


def begin(recorder: Recorder) -> None:
    """Goes to the start of a take that has just been opened or emptied."""
    recorder.set_mode("Live")
    if recorder.planner.awaits_action:
        block(recorder)
    recorder.go_to(0)


def _block_before_the_queue(recorder: Recorder) -> None:
    block(recorder)
    if recorder.playhead > (start := _queue_starts(recorder)):
        if recorder.is_playing:  # a replay
            recorder.cut()
        recorder.go_to(start)


def _queue_starts(recorder: Recorder) -> float:
    planner = recorder.planner
    at = action_time(planner, recorder.directions, recorder.playhead)
    return planner.seconds if at is None else at


def _latest(directions: Sequence[Direction]) -> float:
    return max((direction.at or 0 for direction in directions), default=0)
