"""One actor running one behaviour."""

from collections.abc import Sequence

from ...base import limits
from ...direction.acts import Called, Direction, Say
from ...direction.calls import Call
from ...direction.written_clip import WrittenClip
from ...language.grammar.grammar import Grammar
from ..world import Cue, Remark, World
from .chart import Chart, Settings, State, Transition
from .formula_eval import Reckoner
from .orders import Order, blaming, chained
from .senses import Senses
from .values import Value, Who

_STATES_A_TICK = 20


class Machine:
    """A state is entered at most once in a tick, so a loop of states goes round once a tick and cannot hang."""

    clips: tuple[WrittenClip, ...] = ()
    asks = False  # The director carries on directing, whatever it listens for.

    def __init__(self, chart: Chart, actor: str, direction: Direction, grammar: Grammar) -> None:
        self.name, self.file, self.actor, self.done = chart.name, chart.file, actor, False
        self._chart, self._grammar = chart, grammar
        self._called = direction.act if isinstance(direction.act, Called) else Called(chart.call.name)
        fixed = (each for order in chart.orders if not order.gaps for each in order.directions((), grammar))
        self.lines = tuple(dict.fromkeys(Cue(actor, Direction(d.act)) for d in fixed if isinstance(d.act, Say)))
        self._names: dict[str, Value] = dict.fromkeys(chart.marks)
        self._names |= {name: complex(*mark[:2]) for name, mark in zip(chart.marks, direction.marks, strict=False)}
        self._senses = Senses()
        self._reckoner = Reckoner(self._names, self._senses)
        self._state: State | None = None
        self._began = self._entered = 0.0
        # These last for one tick.
        self._said: list[Remark] = []
        self._visited: set[str] = set()
        self._taken: set[Transition] = set()

    @property
    def state(self) -> str:
        return next((name for name, state in self._chart.states.items() if state is self._state), "")

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(dict.fromkeys(each.heard for each in self._transitions if each.heard))

    def step(self, world: World) -> Sequence[Cue]:
        if world.seconds != self._senses.world.seconds:
            self._said, self._visited, self._taken = [], set(), set()
            self._reckoner.work = limits.FORMULA_WORK
        self._said += world.said
        self._senses.look(world)
        if self._state is None and (cues := self._begin()):
            return cues
        while not self.done and (name := self._next_state()):
            if cues := self._enter(name):
                return cues
        self.done |= bool(self._state and not self._state.transitions and self._names["done"])
        return ()

    @property
    def _transitions(self) -> tuple[Transition, ...]:
        return self._chart.always + (self._state or next(iter(self._chart.states.values()))).transitions

    def _begin(self) -> list[Cue]:
        self._began = self._entered = self._senses.world.seconds
        whom, thing = self._called.whom, self._called.thing
        self._names["actor"] = self._senses.actor(whom) if whom else None
        self._names["thing"] = self._senses.thing(thing) if thing else None
        self._sense()
        self._set(self._chart.values)
        return self._enter(next(iter(self._chart.states)))

    def _sense(self) -> None:
        senses, now = self._senses, self._senses.world.seconds
        me = senses.actor(self.actor)
        self._names.update(me=me, visitor=senses.visitor, done=not senses.part(me, "busy"), speaker=None)
        self._names.update(time=round(now - self._entered, 6), clock=round(now - self._began, 6))

    def _next_state(self) -> str | None:
        self._sense()
        for transition in self._transitions:
            if transition in self._taken or not self._applies(transition):
                continue
            if transition.go and (transition.go in self._visited or len(self._visited) >= _STATES_A_TICK):
                return None
            if transition.heard:
                self._said = [each for each in self._said if each.call != transition.heard.name]
            self._set(transition.settings)
            if transition.go:
                return transition.go
            self._taken.add(transition)
        return None

    def _applies(self, transition: Transition) -> bool:
        heard, when = transition.heard, transition.when
        for speaker in [each.actor for each in self._said if each.call == heard.name] if heard else [None]:
            self._names["speaker"] = self._senses.actor(speaker) if speaker else None
            if when is None or blaming(when.entry, self._reckoner.holds, when.term):
                return True
        return False

    def _enter(self, name: str) -> list[Cue]:
        self._state, self._entered = self._chart.states[name], self._senses.world.seconds
        self._names["time"] = 0.0
        self._visited.add(name)
        self._senses.note_squares()
        self._set(self._state.settings)
        given = [each for order in self._state.orders for each in blaming(order.entry, self._directions, order)]
        return [Cue(self.actor, direction) for direction in chained(given)]

    def _set(self, settings: Settings) -> None:
        for name, formula in settings:
            self._names[name] = blaming(formula.entry, self._reckoner.value, formula.term)

    def _directions(self, order: Order) -> tuple[Direction, ...]:
        values = [self._reckoner.value(gap.term) for gap in order.gaps]
        # A visitor who is no actor has no name in a script, and is only a place.
        for index, (gap, value) in enumerate(zip(order.gaps, values, strict=True)):
            if isinstance(value, Who) and value.kind == "visitor" and not gap.quoted:
                values[index] = self._senses.place(value)
            if values[index] is None and self._senses.world.audience is not None and not gap.quoted:
                return ()  # People walk out of a camera's sight at any moment, and that is no mistake.
        return order.directions(values, self._grammar)
