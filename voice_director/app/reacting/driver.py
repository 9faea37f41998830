"""Drives a troupe by the playhead, and writes what it gives into the take."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import bpy

from ...base.errors import DirectorError
from ...direction.acts import WALKED, ActorAct, Called, Control, Direction, Select, Stop
from ...direction.calls import Call
from ...language.grammar.grammar import load_grammar
from ...plan.plan import Plan
from ...planning.planner import Planner
from ...reactions.audience import Viewpoint
from ...reactions.cueing import directions_for, selecting
from ...reactions.lookout import role_of
from ...reactions.troupe import Troupe, Visitor
from ...reactions.world import TICK_SECONDS, Cue, Reactor, Remark, square_of
from .. import viewports, voicing
from ..directing.scene_recorder import add
from ..input import microphone
from ..input.microphone import listening
from ..input.pair_clicks import reported
from ..state.companions import Companion
from ..state.scene_flags import mode
from ..state.status import redraw, status
from ..take.background_undo import background_undo
from ..take.open_take import open_take
from ..take.playback import playback
from .at_once import resolved
from .behaviour_library import behaviours
from .eye import eye
from .lines import voice_ahead, with_sounds_kept
from .shown import Going, shown
from .visitor import actor_place, place_of
from .waiting import Waiting


class Driver(Companion):
    def __init__(self) -> None:
        self._troupe = Troupe(
            {}, spoken.standard if (spoken := status().spoken) else status().grammar or load_grammar()
        )
        self._calls: dict[Call, None] = {}
        self._blocked: list[Waiting] = []
        self._queued: list[Waiting] = []  # behind what their actors are doing
        self._tick: int | None = None  # the last that the troupe was stepped in
        self._has_asked = False
        self._last_directed: Direction | None = None  # since the last cut or undo
        self._coming: Reactor | None = None  # whose lines are being voiced
        self._visitor_call: Direction | None = None  # for the next script to begin with
        self._offered: tuple[Call, ...] | None = None  # the answers that `shown` has
        self._show()

    @property
    def keeps_rolling(self) -> bool:
        return bool(self._troupe.running or self._queued)

    @property
    def watches_pointer(self) -> bool:
        kind, alone = self._troupe.visitor.kind, not (plan := status().plan) or len(plan.actors) < 2
        return self.keeps_rolling and (kind == "pointer" or (kind == "nearest" and alone))

    @property
    def awaits_action(self) -> bool:
        return bool(self._standing(bpy.context.scene))

    @property
    def answers(self) -> tuple[Call, ...] | None:
        asking = [reactor for reactor in self._troupe.running if reactor.asks]
        return tuple(replace(call, points=False) for each in asking for call in each.calls) if asking else None

    def calls(self, wait: bool = True) -> tuple[Call, ...]:
        """A change means building the grammar again, so answers are left out, and the rest stay until the cut."""
        troupe, answers = self._troupe, self.answers or ()
        if (found := behaviours(wait)) is not None and found is not troupe.behaviours:
            troupe.behaviours, self._calls = found, {}
        self._calls |= dict.fromkeys(call for call in troupe.calls if call not in answers)
        self._show()
        return tuple(self._calls) if troupe.behaviours else ()

    def called(self, scene: bpy.types.Scene, direction: Direction) -> None:
        act, troupe = direction.act, self._troupe
        assert isinstance(act, Called)
        if (answers := self.answers) and any(call.name == act.name for call in answers):
            troupe.hear(Remark(troupe.grammar.only(answers).wording(act), act.name))
            return self._step_now(scene)
        if status().is_showing and not any(call.name == act.name for each in troupe.running for call in each.calls):
            return None
        self._follow_names(scene)
        if any(act.name == each.call.name for each in troupe.behaviours.values()):
            self._call_for(scene, direction)
        elif (stopped := self._stopped_by(act)) and (dropped := self._not_begun(scene, stopped)):
            self._drop(dropped)
        else:
            running, visitor = troupe.running, troupe.visitor
            status().tell("done", troupe.called(direction, open_take().production(scene).planner.selected))
            if troupe.visitor is not visitor:
                self._visitor_call = direction
                self._open_eye(visitor)
            if troupe.running != running:
                self._mark(scene)
                self._step(scene, playback().seconds(scene))
                viewports.push_undo(scene, act.name.capitalize()[:60])
            self._step_now(scene)
        self._show()

    def misheard(self, text: str) -> None:
        status().tell("quiet", "That is not one of the answers.")
        self._troupe.hear(Remark(text))

    def directed(self, direction: Direction) -> None:
        self._last_directed = direction
        if message := self._troupe.directed(direction, status().selected):
            status().tell("note", message)
            self._show()
        if isinstance(direction.act, ActorAct):
            self._queued = [each for each in self._queued if set(each.selected).isdisjoint(status().selected)]

    def played_out(self, scene: bpy.types.Scene, script: Sequence[Direction]) -> Sequence[Direction]:
        production, waiting = open_take().production(scene), self._standing(scene)
        planner, acts = production.planner, [each.act for each in script]
        if not any(isinstance(act, Called) or (waiting and act == Control("action")) for act in acts):
            return script
        selected, first = planner.selected, [*filter(None, [self._visitor_call])]
        for actors, direction in [*((each.selected, each.direction) for each in waiting), (planner.selected, None)]:
            first += [selecting(actors, planner)] * (actors != selected) + [*filter(None, [direction])]
            selected = actors
        played, self._blocked = resolved([*first, *script], production, self._troupe.behaviours), []
        self._show()
        return played[sum(isinstance(each.act, Select) for each in first) :]  # Those end where they began.

    def action(self, scene: bpy.types.Scene) -> None:
        self._follow_names(scene)
        self._queued, self._blocked = self._standing(scene), []
        self._step_now(scene)

    def advance(self, scene: bpy.types.Scene, seconds: float) -> None:
        if self.keeps_rolling and not voicing.is_busy() and self._tick != int(seconds / TICK_SECONDS):
            self._step(scene, seconds)

    def finish(self, scene: bpy.types.Scene, seconds: float) -> None:
        with reported():
            self._troupe.finish(seconds, partial(self._give, scene), _look)

    def cut(self) -> None:
        self._troupe.stop()
        self._troupe.viewpoint = None
        self._queued, self._calls, self._tick, self._has_asked = [], {}, None, False
        self._last_directed = self._coming = None
        self._show()

    def start(self, scene: bpy.types.Scene, reactor: Reactor) -> None:
        """From the playhead, as soon as its lines have been voiced."""
        self._coming = reactor
        voice_ahead(scene, [reactor], then=partial(self._roll, scene.name, reactor))

    def _roll(self, name: str, reactor: Reactor) -> None:
        if self._coming is reactor and (scene := bpy.data.scenes.get(name)):
            with reported():
                self._follow_names(scene)
                self._troupe.start(reactor)
                playback().roll(scene)
                self._step_now(scene)

    def halt(self, scene: bpy.types.Scene, actor: str) -> None:
        """Ends whatever that actor does, or is to do, of its own accord."""
        playback().settle(scene)
        planner = open_take().production(scene).planner
        player = planner.casting.player(actor)
        self._drop([each for each in (*self._standing(scene), *self._queued) if player in each.selected])
        running = next((each for each in self._troupe.running if planner.casting.player(each.actor) == player), None)
        if running:
            self._mark(scene)
            stop = Cue(running.actor, Direction(Stop()))
            status().tell("done", self._troupe.directed(stop.direction, [player]))
            self._give(scene, directions_for([stop], playback().seconds(scene), running.name, planner))
            viewports.push_undo(scene, f"Stop {running.name}"[:60])
        self._show()

    def choose_visitor(self, visitor: Visitor) -> None:
        before, self._troupe.visitor, self._visitor_call = self._troupe.visitor, visitor, None
        status().begin(f"the visitor is {visitor}")
        self._open_eye(before)
        self._show()

    def started(self, scene: bpy.types.Scene) -> list[tuple[Direction, str]]:
        """For a show: each behaviour that is on or waiting, with its armature; or else a greeting."""
        self.calls()
        waiting = [
            (each.direction, actor) for each in (*self._standing(scene), *self._queued) for actor in each.selected
        ]
        greeting = Direction(Called(self._troupe.behaviours["greet"].call.name))
        return [*self._troupe.started, *waiting] or [(greeting, open_take().production(scene).planner.selected[0])]

    def perform(self, scene: bpy.types.Scene, calls: Sequence[tuple[Direction, str]], viewpoint: Viewpoint) -> None:
        """Starts behaviours without a trace in the take or the undo history. The camera stays there until the cut."""
        self._follow_names(scene)
        self._troupe.stop()
        self._troupe.viewpoint, self._tick = viewpoint, None
        for direction, actor in calls:
            self._troupe.called(direction, [actor])
        voice_ahead(scene, self._troupe.running)

    @property
    def visitor(self) -> Visitor:
        return self._troupe.visitor

    @visitor.setter
    def visitor(self, visitor: Visitor) -> None:
        self._troupe.visitor = visitor

    def go_on_after(self, seconds: float) -> None:
        self._troupe.go_on_after(seconds)

    def _open_eye(self, before: Visitor) -> None:
        if self._troupe.visitor.kind == "camera":
            try:
                eye().turn_on()
            except DirectorError:
                self._troupe.visitor, self._visitor_call = before, None
                raise

    def _follow_names(self, scene: bpy.types.Scene) -> None:
        production = open_take().production(scene)
        self._troupe.grammar, self._troupe.casting = production.grammar, production.planner.casting

    def _call_for(self, scene: bpy.types.Scene, direction: Direction) -> None:
        assert isinstance(direction.act, Called)
        (behaviour,) = (each for each in self._troupe.behaviours.values() if each.call.name == direction.act.name)
        planner = open_take().production(scene).planner
        for actor in planner.selected:  # What cannot start is refused now, while nothing has changed.
            behaviour.start(role_of(actor, planner.casting), direction, self._troupe.grammar)
        if not self._just_selected(scene):  # "Character two, patrol" is one thing to take back.
            self._mark(scene)
            viewports.push_undo(scene, behaviour.name.capitalize()[:60])
        waiting = Waiting.now(scene, direction)
        if mode(scene) == "Block" or not viewports.window_of(scene):
            self._blocked = [*(each for each in self._standing(scene) if each.after != waiting.after), waiting]
            return status().tell("done", f'{" and ".join(waiting.selected)}: {behaviour.name}, at "action".')
        playback().roll(scene)
        if direction.link == "then":
            self._queued.append(waiting)
        else:
            self._begin(scene, waiting)
        self._step_now(scene)

    def _just_selected(self, scene: bpy.types.Scene) -> bool:
        last, self._last_directed = self._last_directed, None
        given = open_take().production(scene).take.directions[-1:]
        return bool(last and isinstance(last.act, Select) and given == (last,) and not given[0].source)

    def _begin(self, scene: bpy.types.Scene, waiting: Waiting) -> None:
        before = self._troupe.running
        status().tell("done", self._troupe.called(waiting.direction, waiting.selected))
        if waiting.name == WALKED and not eye().is_on:
            status().tell("note", "The camera is off. To walk the path yourself, turn it on under Audience.")
        voice_ahead(scene, [each for each in self._troupe.running if not any(each is old for old in before)])

    def _mark(self, scene: bpy.types.Scene) -> None:
        """The take holds no behaviour's phrase, so it gets a direction that changes nothing, for undo to go back to."""
        background_undo().pay(scene)
        planner = open_take().production(scene).planner
        add(scene, [selecting(planner.selected, planner)])

    def _step_now(self, scene: bpy.types.Scene) -> None:
        self._tick = None
        if playback().is_rolling(scene):
            self.advance(scene, playback().seconds(scene))
        self._show()

    def _step(self, scene: bpy.types.Scene, seconds: float) -> None:
        troupe, hearing = self._troupe, listening().hearing
        self._tick = int(seconds / TICK_SECONDS)
        for waiting in [each for each in self._queued if each.is_due(_look()[0], seconds)][:1]:
            self._queued.remove(waiting)
            with reported():
                self._begin(scene, waiting)
            return None
        place = place_of(troupe.visitor, scene)
        for failure in troupe.step(
            seconds, partial(self._give, scene), _look, place, bool(hearing and hearing.is_hearing), eye().people
        ):
            status().tell("error", failure)
        if audience := troupe.audience:
            shown().square = None if audience.visitor is None else audience.people[audience.visitor].square
            shown().audience = tuple(each.place for each in audience.people.values())
            shown().heading = audience.viewpoint.heading
        elif troupe.running:
            place = actor_place(troupe.visitor, troupe.running[-1].actor, *_look(), seconds) or place
            shown().square = square_of(place, shown().square) if place else None
            shown().audience = (place[:2],) if place else ()
        if not self.keeps_rolling:
            background_undo().owe(scene)  # for what was staged to keep playback going
        if self.watches_pointer:
            microphone.follow_pointer()
        if troupe.asks and not self._has_asked:  # Once, so that the microphone can be turned off again.
            self._has_asked = True
            microphone.wake(scene)
        self._show()

    def _give(self, scene: bpy.types.Scene, directions: Sequence[Direction]) -> None:
        background_undo().owe(scene)
        add(scene, with_sounds_kept(directions), clips=self._troupe.clips)
        playback().keep_range(scene)

    def _standing(self, scene: bpy.types.Scene) -> list[Waiting]:
        return [each for each in self._blocked if each.stands(scene)]

    def _stopped_by(self, act: Called) -> Call | None:
        return next((each.call for each in self._troupe.behaviours.values() if each.stop_call.name == act.name), None)

    def _not_begun(self, scene: bpy.types.Scene, call: Call) -> list[Waiting]:
        return [each for each in (*self._standing(scene), *self._queued) if each.name == call.name]

    def _drop(self, dropped: Sequence[Waiting]) -> None:
        self._blocked = [each for each in self._blocked if each not in dropped]
        self._queued = [each for each in self._queued if each not in dropped]
        if dropped:
            status().tell("done", "Called off.")

    def _show(self) -> None:
        troupe, before = self._troupe, replace(shown())
        names = {each.call.name: each.name for each in troupe.behaviours.values()}
        waits = (('at "action"', self._standing(bpy.context.scene) if self._blocked else []), ("next", self._queued))
        shown().going = (
            *(Going(each.actor, each.name, str(getattr(each, "state", ""))) for each in troupe.running),
            *(
                Going(actor, names.get(w.name, w.name), when)
                for when, some in waits
                for w in some
                for actor in w.selected
            ),
        )
        if (answers := self.answers) != self._offered:
            self._offered = answers
            shown().answers = tuple(troupe.grammar.only(answers or ()).wording(Called(c.name)) for c in answers or ())
        shown().visitor = str(troupe.visitor)
        shown().square = shown().square if troupe.running else None
        if shown() != before:
            redraw()


def _look() -> tuple[Planner, Plan]:
    """As last staged. The set is not looked over, since a piece of it may be on the move."""
    if (cached := open_take().cached) is None or (plan := status().plan) is None:
        raise DirectorError("the take has gone")
    return cached.planner, plan
