"""Directions in, a plan out. Causal: a direction that takes effect on a frame changes nothing before it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf

from ..base.errors import DirectorError
from ..direction.acts import (
    HIM,
    ActorAct,
    Aimed,
    CameraAct,
    Control,
    Cover,
    Direction,
    Follow,
    PlaceActor,
    PlaceProp,
    Select,
    SetAct,
    Stop,
)
from ..direction.take import check_count
from ..direction.written_clip import WrittenClip
from ..motion.library.library import Library
from ..plan.plan import Plan
from ..plan.shot_setup import Cue
from ..world.routes import Floor
from ..world.scenery import Scenery, Thing
from . import assembly, bounds, dressing
from .actor_timeline import fit_keys
from .casting import Casting
from .cues import CueSheet, unended
from .heads_and_cameras import Filming
from .orders import Order, is_paired
from .props import Props
from .stage_state import Company
from .written_targets import with_written_head, with_written_legs

FIRST_ACTOR, SECOND_ACTOR = "Character One", "Character Two"


class Planner:
    """A shallow copy is a snapshot: each direction works on copies of what it changes."""

    def __init__(
        self, scenery: Scenery, library: Library, seed: int = 0, casting: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.casting = Casting.of(scenery, casting)
        self._leads = self.casting.player(FIRST_ACTOR), self.casting.player(SECOND_ACTOR)
        self._company = Company(scenery, library, seed, Floor(scenery.obstacles), Props(scenery.props), scenery.things)
        self._sheet = CueSheet()
        self._filming = Filming(scenery.fps, scenery.aspect)
        self._blocked: tuple[tuple[str, Order], ...] = ()
        self._blocked_camera: tuple[Cue, ...] = ()
        self._serial = 0
        self._set_changed = True
        self.selected: tuple[str, ...] = self._leads[:1]
        self._first_selected = self.selected
        self._company.named = frozenset(name for name, role in scenery.roles.items() if role.ours)
        for name in (*self.casting.players.values(), *scenery.roles):
            if name in scenery.roles:
                self._company.figure(name)

    @property
    def notes(self) -> tuple[str, ...]:
        """Where the last direction was not obeyed to the letter, what was done instead."""
        return self._company.notes

    @property
    def seconds(self) -> float:
        """When all that has been played so far has ended."""
        return self._company.performance_ends / self._company.fps

    @property
    def latest_frame(self) -> int:
        """The last on which a direction can take effect, counted from the take's start."""
        return bounds.latest_frame(self._company)

    @property
    def things(self) -> tuple[Thing, ...]:
        """The set's pieces, with those that the take has placed."""
        return self._company.things

    @property
    def awaits_action(self) -> bool:
        return bool(self._blocked or self._blocked_camera)

    @property
    def goes_on(self) -> bool:
        """Whether anybody is doing something that only a later direction will end."""
        return bool(unended(self._company))

    def queue_is_free_from(self, seconds: float) -> bool:
        """Whether all those with blocked directions have nothing to do from then on."""
        frame = self._company.frame_at(seconds)
        return all(self._company.figures[name].played.end <= frame for name, _ in self._blocked)

    def busy_until(self, actor: str) -> float:
        """When an actor, or a role's player, has done and said all that is planned. Infinite if something goes on."""
        company, name = self._company, self.casting.player(actor)
        if name not in company.figures:
            return 0.0
        if any(who == name for who, _ in unended(company)):
            return inf
        return max(company.figures[name].now, company.figures[name].played.end) / company.fps

    def moves_until(self, actor: str) -> float:
        """As `busy_until`, for the body alone: lines and gestures that play over it do not count."""
        company, name = self._company, self.casting.player(actor)
        if name not in company.figures:
            return 0.0
        if (name, Stop()) in unended(company):
            return inf
        return company.figures[name].now / company.fps

    def learn(self, clips: Iterable[WrittenClip]) -> None:
        """From now on, they play their verbs."""
        self._company = replace(self._company, written=self._company.written | {clip.verb: clip for clip in clips})

    def direct(self, direction: Direction) -> None:
        """A direction that fails changes nothing."""
        with self._undone_on_error(direction.line):
            bounds.check_direction(direction, self._company)
            self._serial += 1
            check_count(self._serial)
            frame = None if direction.at is None else self._company.frame_at(direction.at)
            if frame is not None:
                if frame and self._set_changed and self._company.named and not self._company.clock:
                    self._film()  # The shot opens on the set as it stood, whether or not a plan was asked for then.
                self._run_until(frame)
            self._obey(self.casting.played(direction), frame)
            bounds.check_company(self._company)

    def run_until(self, seconds: float) -> bool:
        """While a take is being directed live, keeps continuing actions going. Returns whether the plan changed."""
        company, frame = self._company, self._company.frame_at(seconds)
        if not self._sheet.is_due(company, frame) and frame < company.clock + company.frame_at(assembly.TAIL_SECONDS):
            return False
        with self._undone_on_error(None):
            self._run_until(frame)
            if assembly.last_frame(self._company) > self._filming.until:
                self._film(self._filming.until + 1)
        return True

    def plan(self) -> Plan:
        if self._set_changed:
            with self._undone_on_error(None):
                # An empty stage gets a mannequin. The user's own rig is left alone until it is directed.
                peopled = self._company.named or self.selected[0] in self._company.scenery.roles
                self._cast(() if peopled else self.selected)
                self._film()
        company, last_frame = self._company, assembly.last_frame(self._company)
        actors = assembly.performances(company, last_frame, self._filming.gazes.tracks)
        return Plan(
            company.fps,
            last_frame,
            {name: with_written_legs(with_written_head(actor), company.fps) for name, actor in actors.items()},
            company.floor.obstacles,
            tuple(handling.motion for handling in company.props.latest),
            assembly.lines(company),
            assembly.beats(company),
            self._filming.crew.shots,
        )

    def _run_until(self, frame: int) -> None:
        for _ in self._sheet.renewals(self._company, frame):
            self._film()

    def _obey(self, direction: Direction, frame: int | None) -> None:
        act, company = direction.act, self._company
        if isinstance(act, ActorAct):
            order = Order(act, direction, self._serial, frame or 0, live=frame is not None)
            others = [name for name in (order.whom, getattr(act, "until", None)) if name and name != HIM]
            self._cast([*self.selected, *others])
            # "Everyone, follow character one" leaves character one out.
            actors = [name for name in self.selected if name not in others] or self.selected
            if frame is None:
                self._blocked += tuple((name, order) for name in actors)
            else:
                self._cast_partner([order])
                self._sheet.live(company, actors, order)
                self._film(said=frame)
        elif isinstance(act, CameraAct):
            subjects = (act.on,) if isinstance(act, Aimed) and act.on else self.selected
            self._cast(subjects)
            if isinstance(act, Cover):
                # It is about the whole take, so it needs no "action" and holds nobody up.
                self._blocked_camera = ()
                self._filming.cue(company, 0, [Cue(act, subjects)])
                self._film(0)
            elif frame is None:
                self._blocked_camera += (Cue(act, subjects, direction.marks),)
            else:
                self._sheet.keep_going(company, frame)
                self._filming.cue(company, frame, [Cue(act, subjects, direction.marks)])
                self._film(frame)
        elif isinstance(act, Select):
            self.selected = (act.actor,) if act.actor else self._everyone() if act.everyone else self._both()
            self._cast(self.selected)
        elif act == Control("action"):
            self._action(frame)
        elif act == Control("cut") and frame is not None:
            for name, stop in unended(self._company):
                self._sheet.live(company, [name], Order(stop, direction, self._serial, frame, live=True))
            self._film()
        elif isinstance(act, SetAct):
            self._dress_set(direction, frame)

    def _action(self, frame: int | None) -> None:
        if frame is None:
            self._sheet.close(self._company)
        start = self._company.performance_ends if frame is None else frame
        self._cast_partner(order for _, order in self._blocked)
        self._sheet.action(self._company, self._blocked, start)
        self._filming.cue(self._company, start, self._blocked_camera)
        self._company.action_ended = max(start, self._company.performance_ends)
        self._blocked, self._blocked_camera = (), ()
        self._film(start, blocked=True)

    def _dress_set(self, direction: Direction, frame: int | None) -> None:
        company, act, floor = self._company, direction.act, self._company.floor
        if isinstance(act, PlaceActor):
            self._cast([act.actor])
            dressing.place_actor(company, act.actor, complex(*direction.marks[0]))
            self._set_changed = True
        elif isinstance(act, PlaceProp):
            dressing.place_thing(company, act.prop, complex(*direction.marks[0]), frame)
        else:
            dressing.draw_box(company, direction.marks[0], direction.marks[1], frame)
        if frame is not None and company.floor is not floor:
            self._sheet.reroute(company, frame)
            self._film()

    def _cast(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._company.named:
                self._company.named |= {name}
                # Whoever starts out selected is on stage too, and has the origin.
                if FIRST_ACTOR in self._first_selected and FIRST_ACTOR not in self._company.scenery.roles:
                    self._company.named |= {FIRST_ACTOR}
                for each in (*self._first_selected, name):
                    self._company.figure(each)
                self._set_changed = True

    def _cast_partner(self, orders: Iterable[Order]) -> None:
        """ "Him" needs somebody to be there."""
        if len(self._company.figures) == 1 and any(map(_needs_another, orders)):
            self._cast(self._both())
            self._company.note(f"There was nobody else on stage, so {self._both()[1]} comes on.")

    def _everyone(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._first_selected, *self._company.figures]))

    def _both(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._everyone(), self._leads[1], SECOND_ACTOR, FIRST_ACTOR]))[:2]

    def _film(self, frame: int | None = None, blocked: bool = False, said: int | None = None) -> None:
        """Brings heads and cameras up to date, from `frame` or from wherever anybody was changed."""
        company = self._company
        changed = [cut + 1 for cut in company.rewound.values()] + ([] if frame is None else [frame])
        if not self._filming.crew.shots or ((self._set_changed or said == 0) and not company.clock):
            changed.append(0)
        self._set_changed, company.rewound = False, {}
        fit_keys(company.figures.values())
        if company.named or company.scenery.roles:
            self._filming.update(company, min(changed, default=None), said, blocked=blocked)

    @contextmanager
    def _undone_on_error(self, line: int | None) -> Iterator[None]:
        before = dict(vars(self))
        self._company, self._sheet = self._company.snapshot(), replace(self._sheet)
        self._filming = self._filming.snapshot()
        try:
            yield
        except BaseException as error:
            vars(self).update(before)
            if isinstance(error, DirectorError) and not (error.file or error.line):
                raise DirectorError(error.cause, line=line) from None
            raise


def _needs_another(order: Order) -> bool:
    return (
        is_paired(order)
        or isinstance(order.act, Follow)
        or HIM in (getattr(order.act, each, None) for each in ("whom", "until"))
    )
