"""Live and Block: gives each spoken direction its time in the take."""

from collections.abc import Callable, Container, Sequence
from typing import Literal

from .acts import (
    TO_THE_LISTENER,
    Act,
    ActorAct,
    Called,
    CameraAct,
    Control,
    Direction,
    Follow,
    Link,
    Mark,
    Move,
    Perform,
    Retime,
    Select,
    SetAct,
    Stop,
    TakeNumber,
    Wait,
    Wander,
)

LengthOf = Callable[[Sequence[Direction]], float]
_USUAL_LENGTH = 3.0
_OVER_THE_BODY = ("nod", "shake head", "shrug", "laugh", "cry")


def rough_length(directions: Sequence[Direction]) -> float:
    """For use without a planner: each performance lasts a few seconds, and only "and" overlaps them."""
    end = 0.0
    for direction in directions:
        if isinstance(direction.act, ActorAct) and direction.link != "and":
            waits = direction.at is None or direction.link == "then"
            end = max(end, (end if waits else direction.at or 0.0) + _USUAL_LENGTH)
    return end


class SpokenTake:
    """Collects directions as they are heard.

    A `moment` is seconds on any steady clock, such as a recording's. The take's own clock starts with the first
    performance and stands still while blocking. `length_of(directions)` is the take's time at which they are over.
    `lasting` names the calls that set an actor going until a cut, or another direction for that actor.
    """

    def __init__(self, length_of: LengthOf | None = None, lasting: Container[str] = ()) -> None:
        self._lasting = lasting
        self._said: list[tuple[Act, float, tuple[Mark, ...], Link]] = []
        self.directions: list[Direction] = []
        self.mode: Literal["Live", "Block"] = "Live"
        self._length_of = length_of or rough_length
        self._clock = 0.0  # The take's time at the moment `_since`, which is None while the clock stands.
        self._since: float | None = None
        self._queued = False
        self._action_needs_time = False
        self._chain: Direction | None = None
        self._selected: str | None = "Character One"
        self._unending: set[tuple[str | None, str]] = set()  # (actor, verb) that go on until interrupted
        self._last_begun: tuple[str | None, str] | None = None

    def time(self, moment: float) -> float:
        return self._clock if self._since is None else round(self._clock + max(0.0, moment - self._since), 2)

    def add(self, act: Act, moment: float, marks: tuple[Mark, ...] = (), link: Link = "") -> None:
        if act in TO_THE_LISTENER:
            return
        if act in (Control("undo"), Control("reset")) or isinstance(act, TakeNumber):
            return self._take_back(act)
        self._said.append((act, moment, marks, link))
        if act == Control("cut"):
            if self._unending:
                self.directions.append(Direction(act, at=self.time(moment)))
            self._unending, self._chain = set(), None
        elif act == Control("go live"):
            self.mode, self._chain = "Live", None
        elif act == Control("block it out"):
            self._block(moment)
        elif act == Control("action"):
            self._action(moment)
        elif isinstance(act, Retime):
            self.directions.append(Direction(act))
            self._unending -= {self._last_begun}
        else:
            if isinstance(act, Select):
                self._selected = act.actor
            if marks and self.mode == "Live" and not self._playing(moment):
                self._block(moment)
            direction = self._queue(act, marks, link) if self.mode == "Block" else self._live(act, moment, marks, link)
            self.directions.append(direction)
            if isinstance(act, Called) and act.name in self._lasting:
                self._unending.add((self._selected, "reacting"))
            self._chain = direction if isinstance(act, ActorAct | CameraAct | SetAct) else None

    def _take_back(self, act: Act) -> None:
        """Starts again from what still stands."""
        said = self._said[:-1] if act == Control("undo") else []
        said += [each for each in self._said if isinstance(act, TakeNumber) and isinstance(each[0], SetAct)]
        vars(self).update(vars(SpokenTake(self._length_of, self._lasting)))
        for each in said:
            self.add(*each)

    def _playing(self, moment: float) -> bool:
        return self._since is not None and (bool(self._unending) or self.time(moment) < self._length())

    def _length(self) -> float:
        return round(self._length_of(self.directions), 2) if self._since is not None else self._clock

    def _block(self, moment: float) -> None:
        """Stops the clock where the queue will start: when what was directed is over, or now if that has no end."""
        if self.mode == "Block":
            return
        length = self._length()
        latest = max((direction.at or 0.0 for direction in self.directions), default=0.0)
        self._clock = max(self.time(moment) if self._unending else length, latest)
        self._action_needs_time |= self._clock != length
        self.mode, self._since, self._chain = "Block", None, None

    def _action(self, moment: float) -> None:
        # With no time of its own, an Action starts where the last one ended. Live directions move that on.
        timed = self._queued and (self._action_needs_time or self._since is not None)
        self.directions.append(Direction(Control("action"), at=self.time(moment) if timed else None))
        if self._queued:
            self._clock, self._since = self.time(moment), moment
            self._queued = self._action_needs_time = False
        self.mode, self._chain = "Live", None

    def _queue(self, act: Act, marks: tuple[Mark, ...], link: Link) -> Direction:
        if isinstance(act, ActorAct | Called):
            self._queued = True
            self._note(act, marks, live=False)
        return Direction(act, marks, None, link if self._chain else "")

    def _live(self, act: Act, moment: float, marks: tuple[Mark, ...], link: Link) -> Direction:
        if isinstance(act, Select | Control):
            return Direction(act)
        at = self.time(moment)
        # A link reaches back only while something plays; later it would rewrite what has been seen.
        if link and self._playing(moment):
            if self._chain:
                at = self._chain.at or 0.0
            elif link == "then":
                at = max(at, self._length())
            link = link if self._chain else ""
        else:
            link = ""
        if isinstance(act, ActorAct) or (isinstance(act, Called) and act.name in self._lasting):
            self._action_needs_time = True
            self._note(act, marks, live=True)
            if self._since is None:
                self._since = moment
        return Direction(act, marks, at, link)

    def _note(self, act: ActorAct | Called, marks: tuple[Mark, ...], live: bool) -> None:
        """Keeps track of what has no end. A planner gives it a few seconds, but the director still sees it going."""
        if isinstance(act, Called):
            return
        self._unending -= {(self._selected, "reacting")}
        verb = None
        if isinstance(act, Stop):
            verb = "travel" if act.verb == "follow" else act.verb
        elif isinstance(act, Move | Wander | Follow | Wait):
            verb = "travel"
        elif isinstance(act, Perform) and act.verb in _OVER_THE_BODY:
            verb = act.verb
        elif isinstance(act, Perform) and act.verb not in ("jump", "talk"):
            verb = "wave" if act.verb in ("wave", "put down") else "travel"
        else:
            return
        self._unending = {
            (actor, doing)
            for actor, doing in self._unending
            if not (verb in (None, doing) and (actor == self._selected or None in (actor, self._selected)))
        }
        self._last_begun = (self._selected, verb) if verb else None
        if live and verb and has_no_end(act, marks):
            self._unending.add((self._selected, verb))


def has_no_end(act: ActorAct, marks: tuple[Mark, ...]) -> bool:
    if isinstance(act, Move):
        return not marks and act == Move(act.gait, act.pace, act.straight, act.manner)
    return act == Wander(act.manner) if isinstance(act, Wander) else act == Perform("wave")
