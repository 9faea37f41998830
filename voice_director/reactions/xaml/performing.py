"""Plays a score: gives each direction just before it is due, with its exact time, and finds out when it ends."""

import math
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

from ...direction.acts import ActorAct, Direction, Mood, Perform, PlaceActor, Stop, Turn, Wait
from ...direction.calls import Call
from ...direction.take import retimed
from ...direction.written_clip import WrittenClip
from ...planning.tuning import TIMING
from ...verbs.records import all_verbs
from ..cutting_off import SHORTEST_SECONDS, stops_for
from ..world import TICK_SECONDS, Cue, Presence, Reactor, World
from .commands import LINE, VISITOR, sayable
from .items import ENDLESS, Plugged, Told
from .score import EPSILON, Relay, Score
from .whereabouts import aimed, cast

# Yields while it waits, with the time at which it will end if that is known yet. Returns the time at which it did.
_Process = Generator[float | None, None, float]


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
    ended: float = ENDLESS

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
        self._stepped: set[int] = set()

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
        self._stepped = set()
        self._over = self._over or _advance(self._main)[1]
        return [*self._relayed, *self._cues()]

    def _is_due(self, seconds: float) -> bool:
        return seconds < self._world.seconds + TICK_SECONDS - EPSILON

    def _play(self, score: Score, begin: float, outer: _Bound) -> _Process:
        bound, end = _Bound(ENDLESS, outer), begin + score.seconds
        waiting, unknown = deque(score.entries), sum(entry.holds for entry in score.entries)
        running: dict[_Process, bool] = {}  # whether the end waits to hear from it
        while True:
            if not unknown:
                bound.own = end
            while waiting and self._is_due(start := begin + waiting[0].start):
                entry = waiting.popleft()
                instant = isinstance(entry.what, Told) and entry.what.seconds == 0
                if start < bound.at + (EPSILON if instant else -EPSILON):
                    running[self._begun(entry.what, start, _Bound(begin + entry.until, bound))] = entry.holds
            for process, holds in list(running.items()):
                ends, is_over = _advance(process)
                if holds and ends is not None:
                    end, unknown, running[process] = max(end, ends), unknown - 1, False
                if is_over:
                    del running[process]
            if not unknown and bound.own != end:
                continue
            if not running and self._is_due(bound.at):
                return bound.at
            yield None if unknown else bound.at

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
                    yield None
                if start < own.at + EPSILON:
                    played, last = (
                        self._play(leg.score, start, own),
                        leg is relay.legs[-1] and passes + 1 == relay.passes,
                    )
                    now = yield from played if last else _unforeseen(played)
            passes += 1
            begin = now = max(now, begin + TICK_SECONDS) if passes < relay.passes else now
            if passes >= relay.passes or now > bound.at - EPSILON:
                return min(now, bound.at)

    def _plug(self, plugged: Plugged, start: float, bound: _Bound) -> _Process:
        while self._world.seconds < start - EPSILON:
            yield None
        self._plugins.append(plugin := plugged.start())
        given: list[Cue] = []
        while not self._is_due(bound.at):
            if id(plugin) not in self._stepped:  # A step may come round to it twice.
                self._stepped.add(id(plugin))
                self._relayed += (cues := plugin.step(self._world))
                given += cues
            if plugin.done:
                break
            yield None
        self._plugins.remove(plugin)
        if plugin.done:
            return self._world.seconds
        self._relayed += stops_for(given, plugin.clips, bound.at)
        return bound.at

    def _tell(self, told: Told, start: float, bound: _Bound) -> _Process:
        if told.ends_itself or bound.at - start < _fitted_seconds(told) - 0.002:
            seconds = sayable(bound.at - start if bound.at < ENDLESS else TIMING.unended)
            timed = tuple(retimed(each, seconds) or each for each in told.directions)
            told = replace(told, directions=timed, seconds=seconds)
        self._asked.append(request := _Request(start, told))
        end = ENDLESS if told.seconds is None else start + told.seconds
        if told.seconds is None:
            while request.after is None:
                yield None
            end = self._end_of(request)
        while not self._is_due(min(end, bound.at)):
            yield min(end, bound.at)
        if end > bound.at + 0.002 and told.layer != LINE:
            soonest = start + (SHORTEST_SECONDS if told.written else 0.001)
            if end > soonest + 0.002:
                self._asked.append(_Request(max(bound.at, soonest), told, stops=True))
        else:
            request.ended = end
        return min(end, bound.at)

    def _end_of(self, request: _Request) -> float:
        """Read off the plan, in which something else may keep the actor busy for longer still."""
        assert request.before is not None and request.after is not None
        told, after = request.told, max(request.after, request.at)
        shows = after < ENDLESS and (after != request.before or after == request.at)
        moves = max([request.at, *(each.moves_until for each in self._presences(told))])
        if not told.layer and moves < ENDLESS and not (shows and told.directions[1:]):
            return moves
        if shows:
            return after
        if told.layer == LINE:
            return max([request.at, *(each.speaks_until for each in self._presences(told))])
        if told.usual or told.layer or (request.before == ENDLESS and not told.directions[0].marks):
            return min(after, request.at + (_fitted_seconds(told) or told.usual or 1))
        return after

    def _presences(self, told: Told) -> list[Presence]:
        return [self._world.actors[name] for name in cast(told.actor, self._world) if name in self._world.actors]

    def _busy_until(self, told: Told) -> float:
        return max((each.busy_until for each in self._presences(told)), default=-math.inf)

    def _cues(self) -> list[Cue]:
        """As far as the first direction whose length the next step is to show."""
        cues: list[Cue] = []
        # A wave is stopped by name before the body is: "stop" waits for a bow or a jump to finish.
        self._asked.sort(
            key=lambda each: (each.turn, not (each.stops and each.told.layer and each.told.seconds == ENDLESS))
        )
        while self._asked and not self._measured:
            needs_visitor = any(VISITOR in each.marks for each in self._asked[0].told.directions)
            if needs_visitor and any(isinstance(cue.direction.act, PlaceActor) for cue in cues):
                break  # The next step shows where everybody has been put.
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
        if told.written:
            return told.directions
        keeps_going = playing and playing.told.seconds == ENDLESS and _is_in_stride(told)
        if told.seconds != 0 and told.layer != LINE and not keeps_going:
            self._playing[request.channel] = request
        # A gait that its loop starts again simply goes on.
        return () if told.seconds == ENDLESS and playing and playing.told == told else told.directions

    def _over_by(self, seconds: float) -> set[tuple[str, str | None]]:
        return {channel for channel, each in self._playing.items() if each.ended < seconds + 0.002}

    def _stop(self, request: _Request) -> Sequence[Direction]:
        told, playing = request.told, self._playing.get(request.channel)
        if told.written:
            return [Direction(Stop(told.layer), line=told.directions[0].line)]
        if not playing or playing.told is not told:
            return ()
        line, now = told.directions[0].line, [each for each in self._asked if each.turn[0] == request.turn[0]]
        following = next((each.told for each in now if each.channel == request.channel and each.turn[1]), None)
        if following == told and told.seconds == ENDLESS:
            return ()
        del self._playing[request.channel]
        following = None if following and _is_in_stride(following) else following
        if told.seconds == ENDLESS:
            verbs = [each.act.verb for each in told.directions if isinstance(each.act, Perform)]
            stops = [Direction(Stop(verb), line=line) for verb in verbs]
            if told.layer or following:
                return stops
        else:
            stops = []
        stopping = {each.channel for each in now if each.stops}
        if not any(actor == told.actor for actor, _ in self._playing.keys() - stopping - self._over_by(request.at)):
            self._playing = {channel: each for channel, each in self._playing.items() if channel[0] != told.actor}
            return [Direction(Stop(), line=line)]
        # "Stop" would end the rest of what the actor is doing too.
        return stops if told.layer or following else [*stops, Direction(Wait(seconds=0.1), line=line)]


def _fitted_seconds(told: Told) -> float:
    """How long a written clip or a gesture such as a nod takes, unless it is given less. Anything else has 0."""
    act = told.directions[0].act
    if told.written:
        return told.seconds or 0
    if not (told.layer and told.usual and isinstance(act, Perform)) or told.seconds == ENDLESS:
        return 0
    return act.seconds or told.usual - TIMING.layer_blend


def _is_in_stride(told: Told) -> bool:
    """Whether a gait goes on after it."""
    on_the_move = [Perform(verb.name) for verb in all_verbs().values() if verb.travelling_clip]
    return all(isinstance(each.act, Turn | Mood) or each.act in on_the_move for each in told.directions)


def _advance(process: _Process) -> tuple[float | None, bool]:
    """Runs it as far as it can go for now. Returns its end, and whether it has got there."""
    try:
        return next(process), False
    except StopIteration as ended:
        return ended.value, True


def _unforeseen(process: _Process) -> _Process:
    """For what has more to follow, so that its end is not taken for the last."""
    while not (state := _advance(process))[1]:
        yield None
    return state[0] or 0
