"""Directions in, a plan out. Causal: a direction that takes effect on a frame changes nothing before it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from math import inf, radians

from ..base.errors import DirectorError, at_line
from ..direction.acts import (
    HIM,
    ActorAct,
    Aimed,
    CameraAct,
    Control,
    Cover,
    Direction,
    Follow,
    Note,
    Perform,
    PlaceActor,
    PlaceProp,
    Select,
    SetAct,
    Stop,
)
from ..direction.nouns import fit
from ..direction.take import Part, check_count
from ..direction.written_clip import WrittenClip
from ..maths.curves import on_floor
from ..motion.library.library import Library
from ..motion.skeleton import MANNEQUIN, Body
from ..plan.plan import Performance, Plan, Remark
from ..plan.shot_setup import Cue
from ..verbs.verb import Verb
from ..world.ground import Ground
from ..world.place import Place
from ..world.scenery import Scenery, Thing
from . import assembly, set_dressing
from .aiming.exits import off_stage
from .aiming.targets import named
from .body.player import Player
from .body.shifts import by_piece, motion_of
from .body.timeline import Timeline, finished
from .casting import Casting
from .heads_and_cameras import HeadsAndCameras
from .hung_notes import HungNote, notes_among, on_their_frames
from .inserts import aimed
from .records.actor import Actor
from .records.history import History
from .records.orders import Order
from .records.props import Props
from .scheduling import cue_sheet, plan_limits, renewing
from .scheduling.cue_sheet import CueSheet, unended
from .scheduling.stage_state import StageState
from .starting_places import placed_at, vacant_place
from .tuning import TIMING
from .written_targets import with_written_head, with_written_legs

FIRST_ACTOR, SECOND_ACTOR = "Character One", "Character Two"
_OUT_OF_THE_WAY = 900  # metres along X, where a voice with no body is


class Planner:
    """A shallow copy is a snapshot: each direction works on copies of what it changes."""

    def __init__(
        self,
        scenery: Scenery,
        library: Library,
        seed: int = 0,
        casting: Iterable[tuple[str, str]] = (),
        parts: Sequence[Part] = (),
    ) -> None:
        self.casting, self._library = Casting.of(scenery, casting), library
        self._parts = {self.casting.player(each.name): each for each in parts}
        leads = [*(each.name for each in parts), FIRST_ACTOR, SECOND_ACTOR]
        self._leads = self.casting.player(leads[0]), self.casting.player(leads[1])
        self._remarks: tuple[Remark, ...] = ()
        self._hung: tuple[HungNote, ...] = ()
        ground = Ground(scenery.things)
        fittings = {part.name for door in ground.doors.values() for part in door.parts}
        self._state = StageState(scenery, seed, ground, Props.of(p for p in scenery.props if p.name not in fittings))
        self._sheet = CueSheet()
        self._filming = HeadsAndCameras(scenery)
        self._blocked: tuple[tuple[str, Order], ...] = ()
        self._blocked_camera: tuple[Cue, ...] = ()
        self._serial = 0
        self._set_changed = True
        self.selected: tuple[str, ...] = self._leads[:1]
        self._first_selected = self.selected
        self._state.named = frozenset(name for name, role in scenery.roles.items() if role.ours)
        for name in (*self.casting.players.values(), *scenery.roles):
            if name in scenery.roles:
                self._bring_on(name)
        self._state.unseen = frozenset(name for name, part in self._parts.items() if part.is_unseen)
        self._cast(self._parts)

    @property
    def notes(self) -> tuple[str, ...]:
        """Where the last direction was not obeyed to the letter, what was done instead."""
        return self._state.notes

    def about(self, note: str) -> Direction | None:
        """The direction that one of the `notes` is about, which may have been blocked long before its Action."""
        return self._state.noted.get(note)

    def resumed(self, directions: Sequence[Direction], before_the_edit: "Planner") -> "Planner":
        """A twin with the notes on shots that are among `directions`, which it has been given but for those."""
        twin = copy(self)
        twin._hung = notes_among([self.casting.played(each) if each.is_a_note else each for each in directions])
        twin._filming = self._filming.snapshot()
        twin._filming.earlier = before_the_edit._filming.as_covered
        return twin

    @property
    def seconds(self) -> float:
        """When all that has been played so far has ended."""
        return self._state.performance_ends / self._state.fps

    @property
    def latest_frame(self) -> int:
        """The last on which a direction can take effect, counted from the take's start."""
        return plan_limits.latest_frame(self._state)

    @property
    def things(self) -> tuple[Thing, ...]:
        """The set's pieces, with those that the take has placed."""
        return self._state.ground.things

    @property
    def ground(self) -> Ground:
        return self._state.ground

    @property
    def prop_names(self) -> list[str]:
        return sorted(each.name for each in self._state.props.latest)

    def holder_of(self, prop: str) -> str | None:
        """Their role."""
        held = (each.holder for each in self._state.props.latest if any(fit(prop, name) for name in each.names))
        roles = {player: role for role, player in self.casting.players.items()}
        return next((roles.get(each, each) for each in held if each), None)

    def body_of(self, actor: str) -> Timeline:
        """As far as it has been played."""
        return self._state.actors[self.casting.player(actor)].body

    def distance_to(self, actor: str, thing: str) -> float:
        """Infinite if there is no such thing."""
        body, around = self.body_of(actor), self._state.around(self.casting.player(actor))
        try:
            return abs(on_floor(named(thing, body, around.level, around.props).bounds.mean(axis=0)) - body.spot)
        except DirectorError:
            return inf

    @property
    def awaits_action(self) -> bool:
        return bool(self._blocked or self._blocked_camera)

    @property
    def goes_on(self) -> bool:
        """Whether anybody is doing something that only a later direction will end."""
        return bool(unended(self._state))

    def queue_is_free_from(self, seconds: float) -> bool:
        """Whether all those with blocked directions have nothing to do from then on."""
        frame = self._state.frame_at(seconds)
        return all(self._state.actors[name].played.end <= frame for name, _ in self._blocked)

    def busy_until(self, actor: str) -> float:
        """When an actor, or a role's player, has done and said all that is planned. Infinite if something goes on."""
        state, name = self._state, self.casting.player(actor)
        if name not in state.actors:
            return 0.0
        if any(who == name for who, _ in unended(state)):
            return inf
        return state.actors[name].busy_until / state.fps

    def moves_until(self, actor: str) -> float:
        """As `busy_until`, for the body alone: lines and gestures that play over it do not count."""
        state, name = self._state, self.casting.player(actor)
        if name not in state.actors:
            return 0.0
        if (name, Stop()) in unended(state):
            return inf
        return state.actors[name].body.now / state.fps

    def learn(self, clips: Iterable[WrittenClip]) -> None:
        """From now on, they play their verbs."""
        self._state = replace(self._state, written=self._state.written | {clip.verb: clip for clip in clips})

    def direct(self, direction: Direction) -> None:
        """A direction that fails changes nothing."""
        with self._undone_on_error(direction.line):
            plan_limits.check_direction(direction, self._state)
            if direction.is_a_note:
                self._hung += (HungNote(self._serial, self.casting.played(direction)),)
                return
            self._serial += 1
            check_count(self._serial)
            frame = None if direction.at is None else self._state.frame_at(direction.at)
            if frame is not None:
                if frame and self._set_changed and self._state.named and not self._state.clock:
                    self._film()  # The shot opens on the set as it stood, whether or not a plan was asked for then.
                self._run_until(frame)
                renewing.take_back_early_renewals(self._state, frame)
            self._obey(self.casting.played(direction), frame)
            if self._state.rewound:
                self._film()
            plan_limits.check_actors(self._state)

    def run_until(self, seconds: float) -> bool:
        """While a take is being directed live, keeps continuing actions going. Returns whether the plan changed."""
        state, frame = self._state, self._state.frame_at(seconds)
        if not renewing.is_due(state, frame) and frame < state.clock + state.frame_at(TIMING.tail):
            return False
        with self._undone_on_error(None):
            self._run_until(frame)
            if self._filming.last_frame(self._state) > self._filming.until:
                self._film(self._filming.until + 1)
        return True

    def plan(self) -> Plan:
        if self._set_changed:
            with self._undone_on_error(None):
                # An empty stage gets a mannequin. The user's own rig is left alone until it is directed.
                peopled = self._state.named or self.selected[0] in self._state.scenery.roles
                self._cast(() if peopled else self.selected)
                self._film()
        state, beats = self._state, assembly.beats(self._state.actors.values())
        shots, last_frame = self._filming.with_notes(state, [*on_their_frames(self._hung, beats, state)])
        actors = self._filming.performances(state, last_frame)
        return Plan(
            state.fps,
            last_frame,
            {name: self._finished(name, actor) for name, actor in actors.items()},
            tuple(obstacle for obstacle, _ in state.ground.placed),
            tuple(handling.motion for handling in state.props.latest),
            assembly.lines(state.actors.values()),
            beats,
            shots,
            tuple(map(motion_of, by_piece(actor.body.shifts for actor in state.actors.values()).values())),
            state.scenery.things,
            self._remarks,
            self._filming.opens,
        )

    def _finished(self, name: str, actor: Performance) -> Performance:
        actor, part = with_written_legs(with_written_head(actor), self._state.fps), self._parts.get(name)
        return replace(actor, part=part) if part else actor

    def _run_until(self, frame: int) -> None:
        for _ in renewing.renewals_ahead(self._state, frame):
            self._film()

    def _obey(self, direction: Direction, frame: int | None) -> None:
        act, state = direction.act, self._state
        if isinstance(act, ActorAct):
            order = self._order(act, direction, frame)
            others = [
                name
                for name in (order.whom, *(getattr(act, each, None) for each in ("until", "other")))
                if name and name != HIM
            ]
            self._cast([*self.selected, *others])
            # "Everyone, follow character one" leaves character one out.
            actors = [name for name in self.selected if name not in others] or self.selected
            if getattr(act, "way", None) or getattr(act, "relation", None):
                order = replace(order, camera=self._camera(frame))
            for name in actors if order.effect == "enters" else ():
                self._wait_outside(name, order)
            if frame is None:
                self._blocked += tuple((name, order) for name in actors)
            else:
                self._cast_partner([order])
                self._sheet.live(state, actors, order)
                self._film(said=frame)
        elif isinstance(act, CameraAct):
            subjects = (act.on,) if isinstance(act, Aimed) and act.on else self.selected
            self._cast([*subjects, *filter(None, [getattr(act, "other", None)])])
            marks = tuple(state.ground.standing(mark, state.actors[subjects[0]].body.z) for mark in direction.marks)
            cue = Cue(act, subjects, marks, is_written=bool(direction.written_on))
            if isinstance(act, Cover):
                # It is about the whole take, so it needs no "action" and holds nobody up.
                self._blocked_camera = ()
                if self._set_changed and self._filming.crew.shots:
                    self._film()
                self._filming.cover(state, Cue(act, subjects))
                self._film(0)
            elif frame is None:
                aimed(cue, state, state.performance_ends)  # It may name nothing.
                self._blocked_camera += (cue,)
            else:
                cue = cue._replace(is_a_note=frame < state.performance_ends and not self.goes_on)
                renewing.keep_going(state, frame)
                self._filming.cue(state.on_stage, frame, [aimed(cue, state, frame)])
                self._film(frame)
        elif isinstance(act, Select):
            self.selected = act.named or (self._everyone() if act.everyone else self._both())
            self._cast(self.selected)
        elif act == Control("action"):
            self._action(frame)
        elif act == Control("cut") and frame is not None:
            for name, stop in unended(self._state):
                self._sheet.live(state, [name], self._order(stop, direction, frame))
            self._film()
        elif act == Control("open the scene"):
            self._filming.opens = state.performance_ends if frame is None else frame
        elif isinstance(act, Note):
            self._remarks += (Remark(state.performance_ends if frame is None else frame, act.text),)
        elif isinstance(act, SetAct):
            self._dress_set(direction, frame)

    def _action(self, frame: int | None) -> None:
        if frame is None:
            cue_sheet.close(self._state)
        start = self._state.performance_ends if frame is None else frame
        self._cast_partner(order for _, order in self._blocked)
        self._sheet.action(self._state, self._blocked, start)
        cues = (
            aimed(each, self._state, start)._replace(until=self._state.performance_ends)
            for each in self._blocked_camera
        )
        self._filming.cue(self._state.on_stage, start, cues)
        self._state.action_ended = max(start, self._state.performance_ends)
        self._blocked, self._blocked_camera = (), ()
        self._film(start, blocked=True)

    def _camera(self, frame: int | None) -> tuple[Place, float]:
        if self._set_changed or not self._filming.crew.shots:
            self._film()
        frame = self._state.performance_ends if frame is None else frame
        shot = next(each for each in reversed(self._filming.crew.shots) if each.start <= frame)
        return Place(*shot.location.at(frame).tolist()), float(shot.rotation.at(frame)[2])

    def _order(self, act: ActorAct, direction: Direction, frame: int | None) -> Order:
        verb = None
        if isinstance(act, Perform):
            verb = Verb(act.verb) if act.verb in self._state.written else self._library.verb(act.verb)
        return Order(act, direction, self._serial, frame or 0, frame is not None, verb)

    def _dress_set(self, direction: Direction, frame: int | None) -> None:
        state, act, marks, ground = self._state, direction.act, direction.marks, self._state.ground
        if isinstance(act, PlaceActor):
            self._cast([act.actor])
            if (actor := state.actors[act.actor]).played:
                cause = "has already acted, so cannot be placed; place actors first, or walk there"
                raise DirectorError(f"{act.actor} {cause}")
            place, note = placed_at(ground, act.actor, marks[0])
            self._stand(
                act.actor,
                actor.body.who.body,
                place,
                radians(act.turned) if act.turned else 0 if act.actor in self._parts else actor.body.heading,
            )
            state.note(note)
            state.placed |= {act.actor}
            self._set_changed = True
        elif not isinstance(act, PlaceProp):
            z = min(ground.standing(mark).z for mark in marks)
            state.ground = set_dressing.with_box(ground, marks[0], marks[1], z, self._occupied(frame))
        elif set_dressing.is_furniture(act.prop):
            state.ground = set_dressing.with_furniture(
                ground, act.prop, ground.standing(marks[0]), self._occupied(frame)
            )
        else:
            state.props = set_dressing.with_prop(
                state.props, ground, act.prop, ground.standing(marks[0]), frame, state.fps
            )
        if frame is not None and state.ground is not ground:
            self._sheet.reroute(state, frame)
            self._film()

    def _occupied(self, frame: int | None) -> dict[str, Place]:
        """Where everyone is on a frame, or else at the end; and what lies about."""
        places = {
            name: a.body.place_on(a.body.now if frame is None else frame) for name, a in self._state.actors.items()
        }
        return places | {each.name: Place(*each.resting_place) for each in self._state.props.lying}

    def _bring_on(self, name: str) -> None:
        """An actor appears when first named: where the scene has them, or else beside the others."""
        state = self._state
        if name in state.actors:
            return
        if name in state.unseen and state.unseen != self._parts.keys():
            self._stand(name, MANNEQUIN, Place(_OUT_OF_THE_WAY + 2 * len(state.actors), 0, 0), 0)
        elif role := state.scenery.roles.get(name):
            self._stand(name, role.body, state.ground.standing((role.x, role.y, role.z)), role.heading)
        else:
            taken = [actor.body.place_on(0) for actor in state.actors.values()]
            self._stand(name, MANNEQUIN, vacant_place(state.ground, taken), 0)

    def _stand(self, name: str, body: Body, place: Place, heading: float) -> None:
        state = self._state
        who = Player(name, body, self._library, state.fps, state.seed + [*state.actors, name].index(name))
        timeline = Timeline.standing(who, place, heading, state.ground.underfoot)
        state.put(Actor(timeline, History(name)))

    def _wait_outside(self, name: str, order: Order) -> None:
        """A mannequin whose first direction is to enter has been off stage until then."""
        state, role = self._state, self._state.scenery.roles.get(name)
        is_blocked = any(who == name for who, _ in self._blocked)
        if not (state.actors[name].played or is_blocked or name in state.placed or (role and not role.ours)):
            waiting = {who for who, each in self._blocked if each.effect == "enters"} | {name}
            present = sorted(state.on_stage, key=lambda actor: actor.name in waiting)
            others = [actor.body.place for actor in present if actor.name != name]
            inside = [actor.body.place for actor in present if actor.name not in waiting]
            self._stand(name, state.actors[name].body.who.body, *off_stage(state.ground, order.thing, inside, others))
            state.rewound[name], self._set_changed = -1, True

    def _cast(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._state.named:
                self._state.named |= {name}
                # Whoever starts out selected is on stage too, and has the origin.
                if FIRST_ACTOR in self._first_selected and FIRST_ACTOR not in self._state.scenery.roles:
                    self._state.named |= {FIRST_ACTOR}
                for each in (*self._first_selected, name):
                    self._bring_on(each)
                self._set_changed = True

    def _cast_partner(self, orders: Iterable[Order]) -> None:
        """ "Him" needs somebody to be there."""
        if len(self._state.actors) == 1 and any(map(_needs_another, orders)):
            self._cast(self._both())
            self._state.note(f"There was nobody else on stage, so {self._both()[1]} comes on.")

    def _everyone(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys([*self._first_selected, *(e for e in self._state.actors if e not in self._state.unseen)])
        )

    def _both(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._everyone(), self._leads[1], SECOND_ACTOR, FIRST_ACTOR]))[:2]

    def _film(self, frame: int | None = None, blocked: bool = False, said: int | None = None) -> None:
        """Brings heads and cameras up to date, from `frame` or from wherever anybody was changed."""
        state = self._state
        changed = [cut + 1 for cut in state.rewound.values()] + ([] if frame is None else [frame])
        if not self._filming.crew.shots or ((self._set_changed or said == 0) and not state.clock):
            changed.append(0)
        self._set_changed, state.rewound = False, {}
        for body in finished([actor.body for actor in state.actors.values()]):
            state.put(state.actors[body.name].with_body(body))
        if state.named or state.scenery.roles:
            self._filming.update(state, min(changed, default=None), said, blocked=blocked)

    @contextmanager
    def _undone_on_error(self, line: int | None) -> Iterator[None]:
        before = dict(vars(self))
        self._state, self._sheet, self._filming = self._state.snapshot(), replace(self._sheet), self._filming.snapshot()
        try:
            with at_line(line):
                yield
        except BaseException:
            vars(self).update(before)
            raise


def _needs_another(order: Order) -> bool:
    return (
        order.is_paired
        or isinstance(order.act, Follow)
        or HIM in (getattr(order.act, each, None) for each in ("whom", "until"))
    )
