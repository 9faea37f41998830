"""Everything on the stage at once: the state that directions change."""

from collections import deque
from copy import copy
from dataclasses import dataclass, field, replace
from math import ceil

import numpy as np

from ..base.errors import DirectorError
from ..direction.written_clip import WrittenClip
from ..maths.curves import on_floor
from ..motion.library.library import Library
from ..motion.skeleton import MANNEQUIN
from ..world.routes import Floor
from ..world.scenery import Role, Scenery, Thing
from .actor_timeline import Figure
from .orders import UNENDED_SECONDS, Order, Played
from .props import Props

SIDE_BY_SIDE = 1.5  # metres between actors who appear unplaced


@dataclass
class Company:
    scenery: Scenery
    library: Library
    seed: int
    floor: Floor
    props: Props
    things: tuple[Thing, ...]
    figures: dict[str, Figure] = field(default_factory=dict)
    queues: dict[str, deque[Order]] = field(default_factory=dict)  # what each actor being planned has still to do
    rewound: dict[str, int] = field(default_factory=dict)  # who the present direction has changed, from which frame
    notes: tuple[str, ...] = ()  # where it was not obeyed to the letter
    written: dict[str, WrittenClip] = field(default_factory=dict)  # by verb; replaced, never changed in place
    named: frozenset[str] = frozenset()  # The animator's own rigs are left alone until they are named, or act.
    clock: int = 0  # the latest frame that the director has seen
    action_ended: int = 0
    camera_until: int = 0  # The take is at least this long, for a camera direction to show.

    @property
    def fps(self) -> float:
        return self.scenery.fps

    @property
    def on_stage(self) -> list[Figure]:
        return [figure for name, figure in self.figures.items() if name in self.named or figure.played]

    @property
    def horizon(self) -> int:
        """Until when a gesture that nothing has ended goes on."""
        return self.clock + self.frame_at(UNENDED_SECONDS)

    @property
    def performance_ends(self) -> int:
        return max([self.action_ended, *(max(figure.now, figure.played.end) for figure in self.figures.values())])

    def frame_at(self, seconds: float) -> int:
        return ceil(seconds * self.fps - 1e-6)

    def snapshot(self) -> "Company":
        figures = {name: copy(figure) for name, figure in self.figures.items()}
        return replace(self, figures=figures, props=copy(self.props), queues={}, rewound={}, notes=())

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes += (text,)

    def figure(self, name: str) -> Figure:
        """An actor appears when first named: where the scene has them, or else beside the others."""
        if name not in self.figures:
            self.stand(name, self.scenery.roles.get(name) or Role(MANNEQUIN, self._vacant_spot()))
        return self.figures[name]

    def stand(self, name: str, role: Role) -> None:
        number = [*self.figures, name].index(name)
        self.figures[name] = Figure(name, role, self.library, self.fps, number)

    def others(self, figure: Figure) -> list[Figure]:
        return [other for other in self.figures.values() if other is not figure]

    def partner_of(self, figure: Figure, whom: str | None) -> Figure:
        if whom == figure.name:
            raise DirectorError(f"{whom} cannot do that with themselves; name another actor")
        if whom:
            return self.figure(whom)
        return min(self.others(figure), key=lambda other: abs(on_floor(other.root.at(figure.now)) - figure.place))

    def rewind(self, figure: Figure, frame: int) -> None:
        """Takes an actor back to a frame, and queues again whatever they had been told by then and not finished.

        Those whose performance hangs on theirs (a partner, a follower, the next to hold a prop) go back as well.
        """
        if figure.name in self.queues:
            return
        self.rewound[figure.name] = min(frame, self.rewound.get(figure.name, frame))
        cut = figure.free_from(frame)
        undone = [p for p in figure.played.since(cut) if _undone(p, cut)]
        orders = {p.order.serial: p.order for p in undone if p.order.issued <= frame and not p.enlisted}
        self.queues[figure.name] = deque(_requeued(orders, undone))
        figure.played = figure.played.revised(lambda p: _cut_short(p, cut) if p.start < cut or p.free else None, cut)
        figure.cut(cut)
        under_way = next((p for p in undone if p.start < cut and not p.overlay), None)
        just_ended = (p for p in reversed(figure.played.since(cut)) if p.end == cut and not p.overlay)
        figure.carry_on(under_way or next(just_ended, None))
        entangled = {p.partner for p in undone if p.partner and p.order.verb}
        entangled |= self.props.rewind(figure.name, cut)
        for other in self.others(figure):
            if other.name in entangled or _follows(other, figure.name, cut):
                self.rewind(other, frame)

    def _vacant_spot(self) -> float:
        starts = [complex(on_floor(figure.root.at(0))) for figure in self.figures.values()]
        starts += [complex(role.x, role.y) for role in self.scenery.roles.values()]
        spots = SIDE_BY_SIDE * np.arange(200)
        return float(next((x for x in spots if all(abs(x - s) > 1 for s in starts) and self.floor.is_clear(x)), 0))


def _undone(played: Played, cut: int) -> bool:
    if played.overlay:
        return played.start >= cut and not played.free
    return played.end > cut or played.open


def _cut_short(played: Played, cut: int) -> Played:
    if played.overlay or not _undone(played, cut):
        return played
    if played.action >= cut:
        played = replace(played, ends=(), layer=None)
    end = min(played.end, cut)
    return replace(played, end=end, moment=min(played.moment, end), open=False)


def _requeued(orders: dict[int, Order], undone: list[Played]) -> list[Order]:
    """Speech and gestures that have not begun go back with the order that they were joined to, if it is going back."""
    waiting = {p.order.serial for p in undone if p.overlay}
    joined = {extra.serial for order in orders.values() for extra in order.along}
    return [
        replace(order, along=tuple(extra for extra in order.along if extra.serial in waiting))
        for serial, order in orders.items()
        if serial not in joined
    ]


def _follows(figure: Figure, leader: str, frame: int) -> bool:
    return any(p.partner == leader and (p.open or p.end > frame) for p in figure.played.since(frame))
