"""Directions in, a plan out. Causal: a direction that takes effect on a frame changes nothing before it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import ceil

import numpy as np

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
from ..errors import DirectorError
from ..motion.library import Library
from . import assembly, dressing, moves
from .attention import looks_of
from .casting import Casting
from .company import Company
from .coverage import coverage
from .cues import CueSheet
from .gaze import Gazes
from .orders import FOREVER, UNENDED_SECONDS, Order
from .overlays import layer_strips
from .pairs import is_paired
from .plan import Performance, Plan
from .props import Props
from .routes import Floor
from .scenery import Scenery
from .setups import Cue
from .shots import CameraCrew

FIRST_ACTOR, SECOND_ACTOR = "Character One", "Character Two"
TAIL_SECONDS = 1
CAMERA_SECONDS = 2  # A camera direction is given at least this long to show, even if everyone has stopped.
MEETING_SECONDS = 4


class Planner:
    """A shallow copy is a snapshot: each direction works on copies of what it changes."""

    def __init__(
        self, scenery: Scenery, library: Library, seed: int = 0, casting: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.casting = Casting.of(scenery, casting)
        self._leads = self.casting.player(FIRST_ACTOR), self.casting.player(SECOND_ACTOR)
        self._company = Company(scenery, library, seed, Floor(scenery.obstacles), Props(scenery.props), scenery.things)
        self._sheet = CueSheet()
        self._crew = CameraCrew(scenery.fps, scenery.aspect)
        self._gazes = Gazes(scenery.fps)
        self._blocked: tuple[tuple[str, Order], ...] = ()
        self._blocked_camera: tuple[Cue, ...] = ()
        self._serial = 0
        self._action_ended = 0
        self._camera_until = 0
        self._filmed_until = 0
        self._set_changed = True
        self.selected: tuple[str, ...] = self._leads[:1]
        self._first_selected = self.selected
        self._named = frozenset(name for name, role in scenery.roles.items() if role.ours)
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
        return self._performance_ends() / self._company.fps

    @property
    def awaits_action(self) -> bool:
        return bool(self._blocked or self._blocked_camera)

    @property
    def goes_on(self) -> bool:
        """Whether anybody is doing something that only a later direction will end."""
        return bool(self._unended())

    def queue_is_free_from(self, seconds: float) -> bool:
        """Whether all those with blocked directions have nothing to do from then on."""
        figures = (self._company.figures[name] for name, _ in self._blocked)
        return all(played.end <= self._frame(seconds) for figure in figures for played in figure.played)

    def direct(self, direction: Direction) -> None:
        """A direction that fails changes nothing."""
        with self._undone_on_error(direction.line):
            self._serial += 1
            frame = None if direction.at is None else self._frame(direction.at)
            if frame is not None:
                self._run_until(frame)
            self._obey(self.casting.played(direction), frame)

    def run_until(self, seconds: float) -> bool:
        """While a take is being directed live, keeps continuing actions going. Returns whether the plan changed."""
        frame = self._frame(seconds)
        if not self._sheet.is_due(self._company, frame) and frame < self._sheet.clock + self._frame(TAIL_SECONDS):
            return False
        with self._undone_on_error(None):
            self._run_until(frame)
            if self._last_frame() > self._filmed_until:
                self._film(self._filmed_until + 1)
        return True

    def plan(self) -> Plan:
        if self._set_changed:
            with self._undone_on_error(None):
                # An empty stage gets a mannequin. The user's own rig is left alone until it is directed.
                self._cast(() if self._named or self.selected[0] in self._company.scenery.roles else self.selected)
                self._film()
        company, last_frame = self._company, self._last_frame()
        return Plan(
            company.fps,
            last_frame,
            self._performances(last_frame),
            company.floor.obstacles,
            tuple(handling.motion for handling in company.props.latest),
            assembly.lines(company),
            assembly.beats(company, last_frame),
            self._crew.shots,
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
                self._crew.cue(0, Cue(act, subjects))
                self._film(0)
            elif frame is None:
                self._blocked_camera += (Cue(act, subjects, direction.marks),)
            else:
                self._sheet.keep_going(company, frame)
                self._cue_camera(frame, [Cue(act, subjects, direction.marks)])
                self._film(frame)
        elif isinstance(act, Select):
            self.selected = (act.actor,) if act.actor else self._everyone() if act.everyone else self._both()
            self._cast(self.selected)
        elif act == Control("action"):
            self._action(frame)
        elif act == Control("cut") and frame is not None:
            for name, stop in self._unended():
                self._sheet.live(company, [name], Order(stop, direction, self._serial, frame, live=True))
            self._film()
        elif isinstance(act, SetAct):
            self._dress_set(direction, frame)

    def _action(self, frame: int | None) -> None:
        if frame is None:
            self._sheet.close(self._company)
        start = self._performance_ends() if frame is None else frame
        self._cast_partner(order for _, order in self._blocked)
        self._sheet.action(self._company, self._blocked, start)
        self._cue_camera(start, self._blocked_camera)
        self._action_ended = max(start, self._performance_ends())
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
            if name not in self._named:
                self._named |= {name}
                # Whoever starts out selected is on stage too, and has the origin.
                if FIRST_ACTOR in self._first_selected and FIRST_ACTOR not in self._company.scenery.roles:
                    self._named |= {FIRST_ACTOR}
                for each in (*self._first_selected, name):
                    self._company.figure(each)
                self._set_changed = True

    def _cast_partner(self, orders: Iterable[Order]) -> None:
        """ "Him" needs somebody to be there."""
        if len(self._company.figures) == 1 and any(map(_needs_another, orders)):
            self._cast(self._both())
            self._company.note(f"There was nobody else on stage, so {self._both()[1]} comes on.")

    def _unended(self) -> list[tuple[str, Stop]]:
        """Who is doing something continuing, and what would stop just that."""
        stops = []
        for name, figure in self._company.figures.items():
            stops += [(name, Stop()) for played in figure.played if played.open and played.order.until is not None]
            layers = layer_strips(figure, FOREVER)
            stops += [(name, Stop(s.clip.verb)) for s in layers if s.end >= FOREVER and s.clip.verb != "carry"]
        return stops

    def _everyone(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._first_selected, *self._company.figures]))

    def _both(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self._everyone(), self._leads[1], SECOND_ACTOR, FIRST_ACTOR]))[:2]

    def _cue_camera(self, frame: int, cues: Iterable[Cue]) -> None:
        for cue in cues:
            self._crew.cue(frame, cue._replace(other=self._nearest_to(cue.subjects, frame)))
            seconds = max(CAMERA_SECONDS, moves.SECONDS[getattr(cue.act, "pace", "normal")])
            self._camera_until = max(self._camera_until, frame + self._frame(seconds))

    def _nearest_to(self, subjects: tuple[str, ...], frame: int) -> str | None:
        """Over the next few seconds, since two who are about to meet may start far apart."""
        frames = np.linspace(frame, frame + self._frame(MEETING_SECONDS), 5).astype(int)
        places = {name: actor.root.at(frames)[:, :2] for name, actor in self._performances(self._last_frame()).items()}
        here = places.get(subjects[0], 0)
        others = (name for name in places if name not in subjects)
        return min(others, key=lambda name: np.linalg.norm(places[name] - here, axis=1).mean(), default=None)

    def _film(self, frame: int | None = None, blocked: bool = False, said: int | None = None) -> None:
        """Brings heads and cameras up to date. A line or a look given on the frame `said` turns only heads."""
        changed = [cut + 1 for cut in self._company.rewound.values()] + ([] if frame is None else [frame])
        if not self._crew.shots or (self._set_changed and not self._sheet.clock):
            changed.append(0)
        self._set_changed, self._company.rewound = False, {}
        if not (self._named or self._company.scenery.roles) or (not changed and said is None):
            return
        company, last_frame = self._company, self._last_frame()
        actors, looks = self._performances(last_frame), [look for f in company.figures.values() for look in looks_of(f)]
        heads_from = min(changed if said is None else [*changed, said + 1])
        lines = assembly.lines(company)
        self._gazes.update(heads_from, last_frame, actors, lines, looks)
        if self._crew.shots and self._crew.shots[-1].setup.angle == "view":  # It turns with the head.
            changed.append(heads_from)
        if changed or self._crew.covers:
            actors = self._performances(last_frame)
            self._filmed_until = last_frame
            cuts = []
            if self._crew.covers:
                cuts = coverage(actors, assembly.beats(company, last_frame), lines, last_frame, company.fps)
            first = min(changed, default=last_frame)
            self._crew.update(first, last_frame, actors, company.floor.obstacles, blocked=blocked, coverage=cuts)

    def _performances(self, last_frame: int) -> dict[str, Performance]:
        on_stage = (f for name, f in self._company.figures.items() if name in self._named or f.played)
        return assembly.performances(on_stage, last_frame, self._horizon(), self._gazes.tracks)

    def _horizon(self) -> int:
        """Until when a gesture that nothing has ended goes on."""
        return self._sheet.clock + self._frame(UNENDED_SECONDS)

    def _performance_ends(self) -> int:
        figures = self._company.figures.values()
        ends = [max([figure.now, *(played.end for played in figure.played)]) for figure in figures]
        return max([self._action_ended, *ends])

    def _last_frame(self) -> int:
        figures = self._company.figures.values()
        ends = [self._performance_ends(), self._sheet.clock, *(figure.rests_from for figure in figures)]
        ends += [handling.done for handling in self._company.props.latest]
        for figure in figures:
            ends += [s.end for s in layer_strips(figure, self._horizon()) if s.clip.verb != "carry"]
        return max(max(ends) + self._frame(TAIL_SECONDS), self._camera_until)

    def _frame(self, seconds: float) -> int:
        return ceil(seconds * self._company.fps - 1e-6)

    @contextmanager
    def _undone_on_error(self, line: int | None) -> Iterator[None]:
        before = dict(vars(self))
        self._company, self._sheet, self._crew = self._company.snapshot(), replace(self._sheet), self._crew.snapshot()
        self._gazes = self._gazes.snapshot()
        try:
            yield
        except DirectorError as error:
            vars(self).update(before)
            raise DirectorError(error.cause, error.file, error.line if error.file else error.line or line) from None


def _needs_another(order: Order) -> bool:
    return (
        is_paired(order)
        or isinstance(order.act, Follow)
        or HIM in (getattr(order.act, each, None) for each in ("whom", "until"))
    )
