"""Plays a score: gives each direction just before it is due, with its exact time, and finds out when it ends."""

import math
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from ...direction.acts import ActorAct, Direction, Perform, Stop, Wait
from ...direction.calls import Call
from ...direction.take import retimed
from ...direction.written import WrittenClip
from ...planning.orders import UNENDED_SECONDS
from ..world import TICK_SECONDS, Cue, Reactor, World
from .commands import LINE, sayable
from .items import ENDLESS, Plugged, Told
from .score import EPSILON, Relay, Score
from .whereabouts import aimed, cast

_STILL_SECONDS = 0.6  # An actor who has not stirred for this long has arrived.
_Process = Generator[None, None, float]  # yields while it waits, and returns the time at which it ended


@dataclass
class _Bound:
    own: float
    outer: "_Bound | None" = None

    @property
    def at(self) -> float:
        return min(self.own, self.outer.at) if self.outer else self.own


@dataclass(eq=False)
class _Request:
    """To begin something, or with `stops` to end it. `before` and `after` are until when the actor was busy."""

    at: float
    told: Told
    stops: bool = False
    before: float | None = None
    after: float | None = None

    @property
    def channel(self) -> tuple[str, str | None]:
        return self.told.actor, self.told.layer

    @property
    def turn(self) -> tuple[float, int]:
        """The body goes before what plays over it, which would hide how long it takes."""
        return round(self.at, 4), 0 if self.stops or self.told.seconds == 0 else 2 if self.told.layer else 1


class Performance:
    """A `Reactor`. Its clock starts at its first step."""

    def __init__(
        self, score: Score, name: str, actor: str, clips: tuple[WrittenClip, ...], lines: tuple[Cue, ...]
    ) -> None:
        self.name, self.actor, self.clips, self.lines = name, actor, clips, lines
        self._score, self._world, self._origin = score, World(0, {}), 0.0
        self._main: _Process | None = None
        self._over = False
        self._asked: list[_Request] = []
        self._measured: _Request | None = None
        self._playing: dict[tuple[str, str | None], _Request] = {}
        self._plugins: list[Reactor] = []
        self._relayed: list[Cue] = []

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(call for plugin in self._plugins for call in plugin.calls)

    @property
    def asks(self) -> bool:
        return any(plugin.asks for plugin in self._plugins)

    @property
    def done(self) -> bool:
        return self._over and not self._asked

    def step(self, world: World) -> Sequence[Cue]:
        self._world, self._relayed = world, []
        if self._main is None:
            self._origin, self._main = world.seconds, self._play(self._score, world.seconds, _Bound(ENDLESS))
        if self._measured:
            self._measured.after, self._measured = self._busy_until(self._measured.told), None
        self._stepped: set[int] = set()
        self._over = self._over or _end_of(self._main) is not None
        return [*self._relayed, *self._cues()]

    def _is_due(self, seconds: float) -> bool:
        return seconds < self._world.seconds + TICK_SECONDS - EPSILON

    def _play(self, score: Score, begin: float, outer: _Bound) -> _Process:
        bound, end = _Bound(ENDLESS, outer), begin + score.seconds
        waiting, holding = deque(score.entries), sum(entry.holds for entry in score.entries)
        running: dict[_Process, bool] = {}
        while True:
            if not holding:
                bound.own = end
            while waiting and self._is_due(start := begin + waiting[0].start):
                entry = waiting.popleft()
                instant = isinstance(entry.what, Told) and entry.what.seconds == 0
                if start < bound.at + (EPSILON if instant else -EPSILON):
                    running[self._begun(entry.what, start, _Bound(begin + entry.until, bound))] = entry.holds
            for process, holds in list(running.items()):
                if (ended := _end_of(process)) is not None:
                    del running[process]
                    end, holding = max(end, ended) if holds else end, holding - holds
            if not holding and bound.own != end:
                continue
            if not running and self._is_due(bound.at):
                return bound.at
            yield

    def _begun(self, what: Told | Plugged | Relay, start: float, bound: _Bound) -> _Process:
        if isinstance(what, Told):
            return self._tell(what, start, bound)
        return self._relay(what, start, bound) if isinstance(what, Relay) else self._plug(what, start, bound)

    def _relay(self, relay: Relay, begin: float, bound: _Bound) -> _Process:
        now, passes = begin, 0
        while True:
            for leg in relay.legs:
                origin = self._origin if leg.absolute else begin
                start, own = max(now, origin + leg.start), _Bound(origin + leg.end, bound)
                while not self._is_due(min(start, own.at)):
                    yield
                if start < own.at + EPSILON:
                    now = yield from self._play(leg.score, start, own)
            passes += 1
            begin = now = max(now, begin + TICK_SECONDS) if passes < relay.passes else now
            if passes >= relay.passes or now > bound.at - EPSILON:
                return min(now, bound.at)

    def _plug(self, plugged: Plugged, start: float, bound: _Bound) -> _Process:
        while self._world.seconds < start - EPSILON:
            yield
        self._plugins.append(plugin := plugged.start())
        while not self._is_due(bound.at):
            if id(plugin) not in self._stepped:  # A step may come round to it twice.
                self._stepped.add(id(plugin))
                self._relayed += plugin.step(self._world)
            if plugin.done:
                break
            yield
        self._plugins.remove(plugin)
        return self._world.seconds if plugin.done else bound.at

    def _tell(self, told: Told, start: float, bound: _Bound) -> _Process:
        if told.ends_itself:
            seconds = sayable(bound.at - start if bound.at < ENDLESS else UNENDED_SECONDS)
            timed = tuple(retimed(each, seconds) or each for each in told.directions)
            told = replace(told, directions=timed, seconds=seconds)
        self._asked.append(request := _Request(start, told))
        end = ENDLESS if told.seconds is None else start + told.seconds
        if told.seconds is None:
            while request.after is None:
                yield
            end = yield from self._watch(request, bound)
        while not self._is_due(min(end, bound.at)):
            yield
        if end > bound.at + 0.002 and told.layer != LINE:
            self._asked.append(_Request(bound.at, told, stops=True))
        elif (playing := self._playing.get(request.channel)) and playing is request:
            del self._playing[request.channel]
        return min(end, bound.at)

    def _watch(self, request: _Request, bound: _Bound) -> _Process:
        """When it ends. If something else kept the actor busy for longer still, that has to be seen."""
        assert request.before is not None and request.after is not None
        told, after = request.told, max(request.after, request.at)
        if after < ENDLESS and (after != request.before or after == request.at):
            return after
        presences = [self._world.actors[name] for name in cast(told.actor, self._world) if name in self._world.actors]
        if told.layer == LINE:
            return max([request.at, *(each.speaks_until for each in presences)])
        if told.usual or told.layer or (after == ENDLESS == request.before and not told.directions[0].marks):
            return min(after, request.at + (told.usual or 1))
        stirred, last = request.at, None
        while not self._is_due(min(after, bound.at)):
            if (pose := self._stances(told)) != last:
                stirred, last = max(self._world.seconds, request.at), pose
            elif self._world.seconds > stirred + _STILL_SECONDS:
                return self._world.seconds
            yield
        return after

    def _stances(self, told: Told) -> list[tuple[float, ...]]:
        found = filter(None, map(self._world.actors.get, cast(told.actor, self._world)))
        return [tuple(round(value, 2) for value in (*each.place, each.heading)) for each in found]

    def _busy_until(self, told: Told) -> float:
        found = filter(None, map(self._world.actors.get, cast(told.actor, self._world)))
        return max((each.busy_until for each in found), default=-math.inf)

    def _cues(self) -> list[Cue]:
        """As far as the first direction whose length the next step is to show."""
        cues: list[Cue] = []
        self._asked.sort(key=lambda request: request.turn)
        while self._asked and not self._measured:
            request = self._asked.pop(0)
            told, directions = request.told, self._stop(request) if request.stops else self._begin(request)
            if told.seconds is None and not request.stops:
                request.before, self._measured = self._busy_until(told), request
            for actor in cast(told.actor, self._world)[: None if isinstance(told.directions[0].act, ActorAct) else 1]:
                given = aimed(directions, actor, self._world)
                cues += [Cue(actor, replace(each, at=round(request.at, 4))) for each in given]
        return cues

    def _begin(self, request: _Request) -> Sequence[Direction]:
        told, playing = request.told, self._playing.get(request.channel)
        if told.seconds and told.seconds < ENDLESS and self._is_due(request.at + told.seconds):
            self._playing.pop(request.channel, None)
        elif told.seconds != 0 and told.layer != LINE:
            self._playing[request.channel] = request
        # A gait that its loop starts again simply goes on.
        return () if told.seconds == ENDLESS and playing and playing.told == told else told.directions

    def _stop(self, request: _Request) -> Sequence[Direction]:
        told, playing = request.told, self._playing.get(request.channel)
        if not playing or playing.told is not told:
            return ()
        line, now = told.directions[0].line, [each for each in self._asked if each.turn[0] == request.turn[0]]
        following = next((each.told for each in now if each.channel == request.channel and each.turn[1]), None)
        if following == told and told.seconds == ENDLESS:
            return ()
        del self._playing[request.channel]
        if told.seconds == ENDLESS:
            verbs = [each.act.verb for each in told.directions if isinstance(each.act, Perform)]
            stops = [Direction(Stop(verb), line=line) for verb in verbs]
            if told.layer or following:
                return stops
        else:
            stops = []
        stopping = {each.channel for each in now if each.stops}
        if not any(actor == told.actor for actor, _ in self._playing.keys() - stopping):
            self._playing = {channel: each for channel, each in self._playing.items() if channel[0] != told.actor}
            return [Direction(Stop(), line=line)]
        # "Stop" would end the rest of what the actor is doing too.
        return stops if told.layer or following else [*stops, Direction(Wait(seconds=0.1), line=line)]


def _end_of(process: _Process) -> float | None:
    """Runs it as far as it can go for now."""
    try:
        next(process)
    except StopIteration as ended:
        return float(ended.value)
    return None
