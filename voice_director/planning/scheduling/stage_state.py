"""What directions change. Only the planner and `scheduling` hold it; all else is given the parts that it needs."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace

from ...direction.acts import Direction, Move, Wander
from ...direction.written_clip import WrittenClip
from ...world.ground import Ground
from ...world.level import Level
from ...world.scenery import Scenery
from ..aiming.surroundings import Surroundings, partner_among
from ..body.player import frame_at
from ..moving.space import Neighbour, Space
from ..records.actor import Actor
from ..records.orders import Order
from ..records.props import Props
from ..tuning import TIMING

Queue = tuple[Order, ...]


@dataclass
class StageState:
    scenery: Scenery
    seed: int
    ground: Ground
    props: Props
    actors: dict[str, Actor] = field(default_factory=dict)
    written: dict[str, WrittenClip] = field(default_factory=dict)  # by verb; replaced, never changed in place
    placed: frozenset[str] = frozenset()  # those who were told where to begin
    named: frozenset[str] = frozenset()  # The animator's own rigs are left alone until they are named, or act.
    unseen: frozenset[str] = frozenset()  # those who are only heard
    clock: int = 0  # the latest frame that the director has seen
    last_told: int = 0  # the frame of the last live direction
    action_ended: int = 0
    # Who has been renewed ahead of time: the frame on which that takes effect, and the actor as they were.
    renewed_early: Mapping[str, tuple[int, Actor]] = field(default_factory=dict)

    # Of the present direction alone.
    queues: dict[str, Queue] = field(default_factory=dict)  # what each actor being planned has still to do
    rewound: dict[str, int] = field(default_factory=dict)  # who it has changed, from which frame
    notes: tuple[str, ...] = ()  # where it was not obeyed to the letter
    noted: Mapping[str, Direction] = field(default_factory=dict)  # what each of those is about

    @property
    def fps(self) -> float:
        return self.scenery.fps

    @property
    def on_stage(self) -> list[Actor]:
        """With nobody to be seen, the camera is given the place of a voice to film."""
        present = [actor for name, actor in self.actors.items() if name in self.named or actor.played]
        return [actor for actor in present if actor.name not in self.unseen] or present[:1]

    @property
    def horizon(self) -> int:
        """Until when a gesture that nothing has ended goes on."""
        return self.clock + self.frame_at(TIMING.unended)

    @property
    def performance_ends(self) -> int:
        return max([self.action_ended, *(actor.busy_until for actor in self.actors.values())])

    def frame_at(self, seconds: float) -> int:
        return frame_at(seconds, self.fps)

    def snapshot(self) -> "StageState":
        return replace(self, actors=copy(self.actors), queues={}, rewound={}, notes=(), noted={})

    def attempt(self) -> "StageState":
        """A twin, part-way through a direction, on which to play an order that may fail."""
        return replace(self, actors=copy(self.actors), queues=copy(self.queues), rewound=copy(self.rewound))

    def note(self, *texts: str | None) -> None:
        self.notes = tuple(dict.fromkeys([*self.notes, *filter(None, texts)]))

    def put(self, actor: Actor) -> None:
        """Takes over the notes that their body has gathered."""
        if actor.body.notes:
            self.note(*actor.body.notes)
            actor = actor.with_body(replace(actor.body, notes=()))
        self.actors[actor.name] = actor

    def partner_of(self, name: str, whom: str | None) -> str:
        bodies = {each: actor.body for each, actor in self.actors.items()}
        return partner_among(bodies, bodies[name], whom).name

    def around(self, name: str) -> Surroundings:
        people = {each: Neighbour(a.body, _before_moving(self.queues.get(each, ()))) for each, a in self.actors.items()}
        body = self.actors[name].body
        return Surroundings(
            Space(Level(self.ground, body.place), people, self.props.poses).after(body),
            self.props,
            {each: actor.played for each, actor in self.actors.items()},
            self.queues.get(name, ()),
            self.written,
            self.seed,
            self.scenery.first_frame,
        )


def _before_moving(queue: Queue) -> int | None:
    return next((index for index, order in enumerate(queue) if isinstance(order.act, Move | Wander)), None)
