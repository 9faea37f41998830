""" "Follow me": the actor takes the visitor's path, as a mark at each corner and each stop."""

from collections.abc import Sequence

import numpy as np

from ...direction.acts import WALKED, Direction, Move, Wait
from ...direction.calls import Call
from ...direction.written_clip import WrittenClip
from ...language.grammar.grammar import Grammar
from ..world import Cue, World

_BEND = 0.25  # metres by which the path may stray from a straight leg
_SHORTEST_LEG, _LONGEST_LEG = 0.5, 4.0  # metres
_FIDGET, _STOPPED = 0.2, 0.8  # metres within which, for so many seconds, somebody is standing
_SETTING_OFF = 0.7  # seconds of a walk before it is plainly one
_STEADYING = 3  # ticks that a place is the median of
_RUNNING = 2.4  # metres a second


class Following:
    name = WALKED
    call = Call(WALKED, ("follow me",), "Behaviours")
    stop_call = Call("stop following me", ("stop following me",), "Behaviours")

    def start(self, actor: str, direction: Direction, grammar: Grammar) -> "Follower":
        return Follower(actor)


class Follower:
    name = WALKED
    clips: tuple[WrittenClip, ...] = ()
    lines: tuple[Cue, ...] = ()
    calls: tuple[Call, ...] = ()
    asks = done = False

    def __init__(self, actor: str) -> None:
        self.actor = actor
        self._mark: complex | None = None  # the last one given
        self._trail: list[tuple[float, complex]] = []  # since then: when the visitor came to each place
        self._recent: list[Sequence[float]] = []
        self._leader: object = None
        self._seconds = -1.0
        self._stood_since: float | None = None  # at the last mark

    def step(self, world: World) -> Sequence[Cue]:
        if world.seconds == self._seconds:
            return ()
        self._seconds, leader = world.seconds, (world.visitor_actor, world.visitor_number)
        if world.visitor is None or (leader != self._leader and self._trail):
            self._recent, self._stood_since = [], None
            return self.last_cues()
        self._leader, self._recent = leader, [*self._recent, world.visitor.place][-_STEADYING:]
        place = complex(*np.median(self._recent, axis=0))
        if not self._trail or abs(place - self._trail[-1][1]) > _FIDGET:
            self._trail.append((world.seconds, place))
            if self._stood_since is not None and self._mark is not None and abs(place - self._mark) > _SHORTEST_LEG:
                return self._pause(world)
        elif world.seconds - self._trail[-1][0] >= _STOPPED:
            since = self._trail[-1][0]
            self._trail[-1], is_first = (since, place), self._mark is None
            if (cues := self.last_cues()) and not is_first:
                self._stood_since = since
            return cues
        if self._mark is None:  # Where they set off from.
            return self._as_far_as(0) if len(self._trail) > 1 else ()
        strays = [_off(point, self._mark, place) for _, point in self._trail]
        if max(strays) > _BEND:
            return self._as_far_as(int(np.argmax(strays)))
        return self._as_far_as(len(self._trail) - 1) if abs(place - self._mark) > _LONGEST_LEG else ()

    def last_cues(self) -> list[Cue]:
        return self._as_far_as(len(self._trail) - 1)

    def _pause(self, world: World) -> list[Cue]:
        """As long as the visitor's, less what the actor has stood already. One who lags has not got there yet."""
        stood = max(world.seconds - world.actors[self.actor].busy_until, 0)
        seconds, self._stood_since = round(world.seconds - _SETTING_OFF - (self._stood_since or 0) - stood, 1), None
        return [Cue(self.actor, Direction(Wait(seconds=seconds), link="then"))] if seconds >= _STOPPED / 2 else []

    def _as_far_as(self, index: int) -> list[Cue]:
        leg, self._trail = self._trail[: index + 1], self._trail[index + 1 :]
        if not leg or (self._mark is not None and abs(leg[-1][1] - self._mark) < _SHORTEST_LEG):
            return []
        (began, start), (ended, end) = leg[0], leg[-1]
        gait = "run" if len(leg) > 3 and abs(end - start) > _RUNNING * (ended - began) else "walk"
        self._mark = end
        return [Cue(self.actor, Direction(Move(gait), ((round(end.real, 2), round(end.imag, 2)),), link="then"))]


def _off(point: complex, start: complex, end: complex) -> float:
    """From the leg itself and not its line, so that turning straight back is a corner."""
    along = min(max(((point - start) / (end - start)).real, 0), 1) if end != start else 0
    return abs(point - start - along * (end - start))
