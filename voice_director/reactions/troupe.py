"""The reactors that are running, stepped together. The viewport and the command line both drive one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from ..base.errors import DirectorError
from ..direction.acts import ActorAct, Called, Direction, Mark, Select, Stop
from ..direction.calls import Call
from ..direction.written_clip import WrittenClip
from ..language.grammar.grammar import Grammar
from ..plan.plan import Plan
from ..planning.casting import Casting
from ..planning.planner import Planner
from ..tracking.seen import Seen
from .audience import Audience, Viewpoint
from .cueing import directions_for
from .lookout import Lookout, Sight, Visitor, role_of
from .world import Cue, Finishing, Reactor, Remark

__all__ = ["Behaviour", "Give", "Look", "Troupe", "Visitor"]

Give = Callable[[Sequence[Direction]], object]  # If it raises, it must have changed nothing.
Look = Callable[[], tuple[Planner, Plan]]

_GROUP = "Behaviours"
_POINTER = Call("the visitor is the pointer", ("the visitor is the (pointer|mouse|cursor)",), _GROUP)
_NEAREST = Call("the visitor is the nearest", ("the visitor is (the nearest actor|whoever is nearest)",), _GROUP)
_CAMERA = Call("the visitor is the camera", ("the visitor is the (camera|webcam|audience)",), _GROUP)
_KINDS = {_POINTER.name: Visitor("pointer"), _NEAREST.name: Visitor("nearest"), _CAMERA.name: Visitor("camera")}
_NAMED = Call("the visitor is", ("the visitor is [the] {actor}", "the visitor is the {thing}"), _GROUP)
_ROUNDS = 100  # of cues from one reactor, with no time passing


class Behaviour(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def call(self) -> Call: ...

    @property
    def stop_call(self) -> Call: ...

    def start(self, actor: str, direction: Direction, grammar: Grammar) -> Reactor: ...


class Troupe:
    """An actor has one reactor at a time. `selected` is always a planner's.

    `grammar` may be replaced as the scene's names change. `casting` is as of the last step, and `failure` is the last
    that stopped a reactor.
    """

    def __init__(self, behaviours: Mapping[str, Behaviour], grammar: Grammar) -> None:
        self.behaviours, self.grammar = behaviours, grammar
        self.visitor = Visitor()
        self.viewpoint: Viewpoint | None = None  # the camera's; if None, where the first actor to react stands
        self.running: tuple[Reactor, ...] = ()
        self.failure: DirectorError | None = None
        self._started_as: dict[int, tuple[Behaviour, Direction]] = {}  # by the reactor's id
        self._halted: list[Reactor] = []  # whose actors have yet to be told to stop
        self._said: list[Remark] = []
        self._lookout, self.casting = Lookout(), Casting({}, {}, ())

    @property
    def calls(self) -> tuple[Call, ...]:
        own = (call for each in self.behaviours.values() for call in (each.call, each.stop_call))
        heeded = (replace(call, points=False) for reactor in self.running for call in reactor.calls)
        return tuple(dict.fromkeys((*own, _POINTER, _NEAREST, _CAMERA, _NAMED, *heeded)))

    @property
    def audience(self) -> Audience | None:
        return self._lookout.audience if self.visitor.kind == "camera" else None

    @property
    def started(self) -> list[tuple[Direction, str]]:
        """The phrase that started each running behaviour, with its armature."""
        return [(self._started_as[id(e)][1], self._player(e.actor)) for e in self.running if id(e) in self._started_as]

    @property
    def asks(self) -> bool:
        return any(reactor.asks for reactor in self.running)

    @property
    def clips(self) -> tuple[WrittenClip, ...]:
        return tuple({clip.verb: clip for reactor in self.running for clip in reactor.clips}.values())

    def start(self, reactor: Reactor) -> None:
        self._end(self._of([self._player(reactor.actor)]))
        self.running += (reactor,)

    def stop(self) -> None:
        """Everything, as at "cut". What the actors have been told already stands."""
        self._end(self.running)
        self._halted, self._said, self._lookout = [], [], Lookout()

    def hear(self, remark: Remark) -> None:
        if self.running:
            self._said.append(remark)

    def called(self, direction: Direction, selected: Sequence[str]) -> str:
        """Does what a `Called` asks, and returns a message that says so."""
        act = direction.act
        assert isinstance(act, Called)
        if act.name in (*_KINDS, _NAMED.name):
            self.visitor = _visitor_in(act)
            return f"The visitor is {self.visitor}."
        for behaviour in self.behaviours.values():
            if act.name == behaviour.call.name:
                return self._begin(behaviour, direction, selected)
            if act.name == behaviour.stop_call.name:
                return self._halt(behaviour, selected)
        words = self.grammar.extended(self.calls).wording(act)
        self.hear(Remark(words, act.name))
        return f'Heard "{words}".'

    def directed(self, direction: Direction, selected: Sequence[str]) -> str:
        """The director takes over whoever is given something to do. Returns a message, if that ended anything."""
        ended = self._of(selected) if isinstance(direction.act, ActorAct) and not direction.source else []
        self._end(ended)
        self._halted = [each for each in self._halted if self._player(each.actor) not in selected]
        return _leaving(ended)

    def step(
        self,
        seconds: float,
        give: Give,
        look: Look,
        visitor_place: Mark | None = None,
        hearing: bool = False,
        seen: Sequence[Seen] = (),
    ) -> list[str]:
        """`visitor_place` is where the pointer is, or the thing that is the visitor. Returns a message a failure."""
        said, halted, failures = self._said, self._halted, []
        self._said, self._halted = [], []
        if not self.running and not halted:
            self._lookout = Lookout()
            return []
        sight = self._lookout.sight(seconds, *look())
        self.casting = sight.planner.casting
        said += self._lookout.lines_ended(sight)

        def cue(reactor: Reactor, cues: Sequence[Cue]) -> Sight:
            cues = [_sooner(each, self._lookout.earlier) for each in cues]
            give(directions_for(cues, seconds, reactor.name, sight.planner))
            return self._lookout.sight(seconds, *look())

        for reactor in (*halted, *self.running):
            try:
                if any(reactor is each for each in halted):
                    if isinstance(reactor, Finishing):
                        sight = cue(reactor, last) if (last := reactor.last_cues()) else sight
                    elif reactor.actor in sight.actors and sight.actors[reactor.actor].busy_until > sight.seconds:
                        sight = cue(reactor, [Cue(reactor.actor, Direction(Stop()))])
                    continue
                wanted = [reactor.actor, *[self.visitor.name] * (self.visitor.kind == "actor")]
                if absent := [name for name in wanted if name not in sight.actors]:
                    sight = cue(reactor, [Cue(name, Direction(Select(name))) for name in absent])
                if self.visitor.kind == "camera":
                    self._see(seen, sight, reactor.actor)
                heard = [self._as_heard(each, reactor) for each in said if not self._is_own(each, reactor)]
                for _ in range(_ROUNDS):
                    world = self._lookout.world(sight, reactor.actor, self.visitor, visitor_place, heard, hearing)
                    if not (cues := reactor.step(world)):
                        break
                    sight, heard = cue(reactor, cues), []
                else:
                    raise DirectorError("it gives directions without end, and lets no time pass")
            except DirectorError as error:
                file = error.file or getattr(reactor, "file", None) or reactor.name
                self.failure = DirectorError(error.cause, file, error.line)
                failures.append(f"{self.failure} ({reactor.name} has stopped)")
                self._end([reactor])
        self._end([reactor for reactor in self.running if reactor.done])
        return failures

    def finish(self, seconds: float, give: Give, look: Look) -> None:
        """Before a cut."""
        for reactor in self.running:
            if isinstance(reactor, Finishing) and (cues := reactor.last_cues()):
                give(directions_for(cues, seconds, reactor.name, look()[0]))

    def go_on_after(self, seconds: float) -> None:
        """The take has been replaced by one that begins at that time of it. To the reactors, time just goes on."""
        self._lookout.go_on_after(seconds)

    def _see(self, seen: Sequence[Seen], sight: Sight, host: str) -> None:
        here = sight.actors[host]
        audience = self._lookout.audience = self.audience or Audience(
            self.viewpoint or Viewpoint(here.place, here.heading)
        )
        audience.look(seen, sight.seconds)

    def _begin(self, behaviour: Behaviour, direction: Direction, selected: Sequence[str]) -> str:
        actors = [role_of(name, self.casting) for name in selected]
        for reactor in [behaviour.start(actor, direction, self.grammar) for actor in actors]:
            self.start(reactor)
            self._started_as[id(reactor)] = behaviour, direction
        return f"{' and '.join(selected)}: {behaviour.name}."

    def _halt(self, behaviour: Behaviour, selected: Sequence[str]) -> str:
        """Those selected, or else whoever is at it: the director has usually gone on to somebody else."""
        doing = [each for each in self.running if behaviour in self._started_as.get(id(each), ())]
        ended = [each for each in doing if self._player(each.actor) in selected] or doing
        self._end(ended)
        self._halted += ended
        return _leaving(ended) or f'Nobody has the behaviour "{behaviour.name}".'

    def _end(self, reactors: Sequence[Reactor]) -> None:
        ended = set(map(id, reactors))
        self.running = tuple(each for each in self.running if id(each) not in ended)
        self._started_as = {key: each for key, each in self._started_as.items() if key not in ended}

    def _of(self, armatures: Sequence[str]) -> list[Reactor]:
        return [each for each in self.running if self._player(each.actor) in armatures]

    def _player(self, actor: str) -> str:
        return self.casting.players.get(actor, actor)

    def _is_own(self, remark: Remark, reactor: Reactor) -> bool:
        return remark.actor is not None and self._player(remark.actor) == self._player(reactor.actor)

    def _as_heard(self, remark: Remark, reactor: Reactor) -> Remark:
        """With the reactor's own name for the words. A line counts if the whole of it fits, or one of its clauses."""
        if any(call.name == remark.call for call in reactor.calls):
            return remark
        if reactor.calls and remark.text:
            answers, clauses = self.grammar.only(reactor.calls), re.split(r'[.,;:!?…"“”()]', remark.text)
            for words in (" ".join(clauses), *clauses):
                for phrase in answers.parse_typed(words):
                    if isinstance(phrase.act, Called):
                        return replace(remark, call=phrase.act.name)
        return replace(remark, call=None)


def _visitor_in(act: Called) -> Visitor:
    if act.name != _NAMED.name:
        return replace(_KINDS[act.name])
    return Visitor("actor", act.whom) if act.whom else Visitor("thing", act.thing or "")


def _sooner(cue: Cue, seconds: float) -> Cue:
    at = cue.direction.at
    return cue if at is None else replace(cue, direction=replace(cue.direction, at=max(at - seconds, 0)))


def _leaving(reactors: Sequence[Reactor]) -> str:
    return " ".join(f"{each.actor} leaves off: {each.name}." for each in reactors)
