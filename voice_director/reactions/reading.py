"""Plays a script that starts behaviours: when each starts and ends, among the script's own directions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..base import limits
from ..base.errors import DirectorError
from ..direction.acts import (
    ActorAct,
    Called,
    Control,
    Direction,
    Follow,
    Mark,
    Move,
    Perform,
    Select,
    SetAct,
    Wait,
    Wander,
)
from ..verbs.records import verb_named
from .cueing import directions_for
from .lookout import Sight, place_of, role_of
from .playhead import Playhead
from .world import TICK_SECONDS, Cue

ALONE_SECONDS = 20  # that a behaviour plays for, if it keeps moving or nothing of the script's outlasts its start
AFTER_SECONDS = 1  # that it has to react to the last of them
_LONGEST_ANSWER = 10  # seconds
_ACTION, _CUT = Control("action"), Control("cut")

Note = Callable[[str], object]


class Reading:
    """Gives a script's directions as the playhead comes to them."""

    def __init__(self, playhead: Playhead, note: Note) -> None:
        self._playhead, self._troupe, self._note = playhead, playhead.troupe, note
        self._blocked: list[tuple[Direction, tuple[str, ...]]] = []  # each with who was selected
        self._due: list[tuple[float, Direction, tuple[str, ...]]] = []  # behaviours that are yet to start
        self._last_start = self._last_timed = 0.0
        self._starts = {each.call.name for each in self._troupe.behaviours.values()}

    def play(self, directions: Sequence[Direction]) -> None:
        first = role_of(self._playhead.planner.selected[0], self._playhead.planner.casting)
        for direction in _in_time_order(directions, first):
            self._give(direction)
        if self._blocked or self._playhead.planner.awaits_action:
            self._action(Direction(_ACTION))
        if film := self._playhead.film:
            self._play_film(film.seconds)
        elif self._is_alone():
            self._note(f'Behaviours play for {ALONE_SECONDS} s, as nothing else lasts; a timed "cut" sets how long.')
            self._play_to(self._end(alone=True))
        else:
            self._play_out(self._reactions_end)
        self._playhead.finish()
        if self._troupe.running and self._playhead.planner.goes_on:
            self._playhead.give([Direction(_CUT, at=self._playhead.seconds)])

    def _play_film(self, seconds: float) -> None:
        """Whoever still reacts at its end has stood there until then, so that the take is as long as the film."""
        self._play_to(seconds + TICK_SECONDS)  # The last tick sees that everyone has gone.
        planner = self._playhead.planner
        if self._troupe.running and not planner.goes_on and planner.seconds < seconds:
            reactor, rest = (
                self._troupe.running[0],
                Direction(Wait(seconds=TICK_SECONDS), at=round(seconds, 3), link="then"),
            )
            self._playhead.give(directions_for([Cue(reactor.actor, rest)], seconds, reactor.name, planner))

    def _give(self, direction: Direction) -> None:
        act, at = direction.act, direction.at
        if act == _ACTION:
            return self._action(direction)
        if at is not None:
            self._play_to(at)
            self._last_timed = max(self._last_timed, at)
        selected = self._playhead.planner.selected
        if at is None and isinstance(act, ActorAct | Called):
            self._blocked.append((direction, selected))
        elif isinstance(act, Called):
            self._call(direction, selected, at or 0, waits=bool(direction.link))
        elif act == _CUT and at is not None:
            self._playhead.finish()
            self._troupe.stop()
            self._due = []
        else:
            self._take_over(direction, selected)
        if not isinstance(act, Called):
            self._playhead.give([direction])

    def _action(self, action: Direction) -> None:
        blocked, self._blocked, at = self._blocked, [], action.at
        reacting = bool(self._troupe.running or self._due) or any(each.source for each in self._playhead.directions)
        if at is None and reacting:
            # Left to itself it would wait for the behaviours too, which never end.
            alone = any(self._ends_a_behaviour(*each) for each in blocked)
            at = self._play_out(lambda: self._end(alone))
            if self._playhead.planner.goes_on and not self._troupe.running:
                self._playhead.give([Direction(_CUT, at=at)])
        elif at is not None:
            self._play_to(at)
        start = self._playhead.planner.seconds if at is None else at
        self._last_timed = max(self._last_timed, start)
        if self._playhead.planner.awaits_action:
            self._playhead.give([replace(action, at=at)])
        for direction, selected in blocked:
            if isinstance(direction.act, Called):
                self._call(direction, selected, start, waits=True)
            else:
                self._take_over(direction, selected)

    def _call(self, direction: Direction, selected: tuple[str, ...], at: float, waits: bool) -> None:
        if self._is_start(direction):
            at = max(at, self._own_end(selected)) if waits else at
            self._last_start = max(self._last_start, at)
            self._due.append((at, direction, selected))
            return
        self._play_to(at)
        stops, running, visitor = self._is_stop(direction), self._troupe.running, self._troupe.visitor
        if stops and self._call_off(selected):
            return
        message = self._troupe.called(direction, selected)
        if stops and self._troupe.running == running:
            self._note(message)
        elif self._troupe.visitor != visitor:
            self._check_visitor(direction.line)

    def _check_visitor(self, line: int | None) -> None:
        visitor, planner = self._troupe.visitor, self._playhead.planner
        if visitor.kind == "pointer":
            self._note("There is no pointer here, so there is no visitor.")
        elif visitor.kind == "camera" and not self._playhead.film:
            self._note("There is no camera here, so there is no visitor. Give a film with --visitor.")
        elif visitor.kind == "thing":
            place_of(visitor.name, Sight(self._playhead.seconds, planner, planner.plan(), {}).things, line)

    def _take_over(self, direction: Direction, selected: tuple[str, ...]) -> None:
        if isinstance(direction.act, ActorAct):
            self._troupe.directed(replace(direction, source=""), selected)
            self._call_off(selected)

    def _call_off(self, actors: tuple[str, ...]) -> bool:
        """What they have yet to start. Returns whether there was any."""
        ended = [each for each in self._due if not set(each[2]).isdisjoint(actors)]
        left = ((at, call, tuple(name for name in names if name not in actors)) for at, call, names in self._due)
        self._due = [each for each in left if each[2]]
        for _, call, _ in ended:
            self._note(f'"{self._wording(call)}" never plays: the next direction for that actor ends it at once.')
        return bool(ended)

    def _ends_a_behaviour(self, direction: Direction, selected: tuple[str, ...]) -> bool:
        if isinstance(direction.act, Called) and not self._is_start(direction):
            return self._is_stop(direction)
        reacting = {self._troupe.casting.player(each.actor) for each in self._troupe.running}
        reacting.update(name for _, _, names in self._due for name in names)
        return not reacting.isdisjoint(selected)

    def _play_out(self, end: Callable[[], float]) -> float:
        """The end may move: an actor gives way to one who reacts."""
        while (until := min(end(), limits.TAKE_SECONDS)) > self._playhead.seconds:
            self._play_to(until)
        return round(until, 3)

    def _play_to(self, seconds: float) -> None:
        while self._playhead.seconds < min(seconds, limits.TAKE_SECONDS):
            now = self._playhead.seconds
            due, self._due = [each for each in self._due if each[0] <= now], [e for e in self._due if e[0] > now]
            for _, direction, selected in due:
                try:
                    self._troupe.called(direction, selected)
                except DirectorError as error:
                    raise error if error.file else DirectorError(error.cause, line=direction.line) from None
            self._playhead.tick()

    def _end(self, alone: bool) -> float:
        """When the script so far is over. `alone` gives behaviours time of their own, if they would have none."""
        own = max(self._own_end(), self._last_timed, self._last_start)
        return own + ALONE_SECONDS * (alone and self._is_alone())

    def _is_alone(self) -> bool:
        return bool(self._troupe.running or self._due) and max(self._own_end(), self._last_timed) <= self._last_start

    def _reactions_end(self) -> float:
        """The script's last move gets its answer. Going to and fro would never end, so it has a time of its own."""
        end, plan = self._end(alone=False), self._playhead.planner.plan()
        beats = [each for each in plan.beats if each.direction.source]
        busy = [each.end / plan.fps for each in beats if not isinstance(each.direction.act, Move | Wait)]
        placed = [each.at or 0 for each in self._playhead.directions if each.source and isinstance(each.act, SetAct)]
        answered = min(max([end, *busy, *placed]) + AFTER_SECONDS, end + _LONGEST_ANSWER)
        going = [each.end / plan.fps for each in beats if isinstance(each.direction.act, Move | Wait)]
        if not going or not self._troupe.running:
            return answered
        return max(answered, min(max(going) + AFTER_SECONDS, self._last_start + ALONE_SECONDS))

    def _own_end(self, actors: Sequence[str] = ()) -> float:
        """Of the script's directions, but for those that would last as long as any behaviour does."""
        plan = self._playhead.planner.plan()
        beats = (each for each in plan.beats if not each.direction.source and (not actors or each.actor in actors))
        ends = (each.start if _is_endless(each.direction) else each.end for each in beats)
        return max(ends, default=0) / plan.fps

    def _is_start(self, direction: Direction) -> bool:
        return isinstance(direction.act, Called) and direction.act.name in self._starts

    def _is_stop(self, direction: Direction) -> bool:
        return any(direction.act == Called(each.stop_call.name) for each in self._troupe.behaviours.values())

    def _wording(self, direction: Direction) -> str:
        return self._troupe.grammar.extended(self._troupe.calls).wording(direction.act, len(direction.marks))


def _is_endless(direction: Direction) -> bool:
    act = direction.act
    if isinstance(act, Follow):
        return act == Follow(act.whom)
    return direction.at is not None and isinstance(act, ActorAct) and _has_no_end(act, direction.marks)


def _has_no_end(act: ActorAct, marks: tuple[Mark, ...]) -> bool:
    if isinstance(act, Move):
        return not marks and act == Move(act.gait, act.pace, act.straight, act.manner)
    if isinstance(act, Perform):
        return verb_named(act.verb).endless and act == Perform(act.verb)
    return isinstance(act, Wander) and act == Wander(act.manner)


def _in_time_order(directions: Sequence[Direction], first: str) -> Iterator[Direction]:
    """Between Actions, what has no time comes first and the rest by time, each still for the actor that it was for.

    A script often tells one actor's part and then the next's, but a behaviour must see them as they happen.
    """
    selection = Select(first)
    timed: list[tuple[Direction, Select]] = []
    for direction in (*directions, None):
        if direction and direction.act != _ACTION:
            if isinstance(direction.act, Select):
                selection, direction = direction.act, replace(direction, at=None)
            if direction.at is None:
                yield direction
            else:
                timed.append((direction, selection))
            continue
        now = selection
        for each, wanted in sorted(timed, key=lambda pair: pair[0].at or 0):
            yield from [Direction(wanted), each] if wanted != now else [each]
            now = wanted
        yield from [Direction(selection)] * (now != selection) + ([direction] if direction else [])
        timed = []
