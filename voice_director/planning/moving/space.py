"""The room that a body has to move in: its level, and the people on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...maths.curves import runs
from ...world.ground import Ground
from ...world.level import Level
from ...world.pieces.poses import Pose
from ...world.place import Place
from ..body.player import FOREVER
from ..body.shifts import Shift, by_piece, last_poses
from ..body.timeline import Timeline
from ..tuning import SPACING, TIMING


class Neighbour(NamedTuple):
    body: Timeline
    orders_before_moving: int | None = None  # None if they have not been told to move on

    @property
    def known_until(self) -> int:
        """Up to which frame they count as being where their plan has them. One who has yet to set off gives way."""
        if self.orders_before_moving is None:
            return FOREVER
        return self.body.now + self.body.frames(SPACING.reaction + self.orders_before_moving * TIMING.unended)


class Berth(NamedTuple):
    """Somebody is to be kept this far from, up to that frame."""

    body: Timeline
    until: int
    metres: float


@dataclass(frozen=True)
class Space:
    level: Level
    people: Mapping[str, Neighbour]  # everyone in the take
    carried: Mapping[str, Pose | None] = field(default_factory=dict)  # props that are not where the set had them

    @property
    def ground(self) -> Ground:
        return self.level.ground

    def at(self, place: Place) -> "Space":
        return replace(self, level=Level(self.ground, place))

    @cached_property
    def pieces(self) -> dict[str, tuple[Shift, ...]]:
        """How each door and chair is moved, in order."""
        return by_piece(each.body.shifts for each in self.people.values())

    def after(self, body: Timeline) -> "Space":
        """With the set as everyone leaves it, that body included."""
        own = self.people[body.name]
        space = self if own.body.shifts == body.shifts else self.with_body(replace(own.body, shifts=body.shifts))
        ground = self.ground.with_poses({**last_poses(space.pieces), **self.carried})
        return replace(space, level=Level(ground, self.level.centre))

    def with_body(self, body: Timeline) -> "Space":
        return replace(self, people={**self.people, body.name: self.people[body.name]._replace(body=body)})

    def neighbours(self, body: Timeline) -> list[Neighbour]:
        """The others who end up on this level."""
        others = (each for each in self.people.values() if each.body.name != body.name)
        return [each for each in others if abs(each.body.z - self.level.z) < SPACING.storey]

    def others(self, body: Timeline) -> list[Timeline]:
        return [each.body for each in self.neighbours(body)]

    def standing_about(self, body: Timeline, frame: int) -> np.ndarray:
        """Where the others end up, of those who will not have gone on by a frame."""
        return np.array([each.body.spot for each in self.neighbours(body) if each.known_until >= frame])

    def needed_later(self, body: Timeline, spot: complex, arrives: int) -> bool:
        """Whether somebody is planned to be on a spot so long after `arrives` that it is not worth waiting for."""
        since = arrives + body.frames(SPACING.patience)
        ways = (other.spots(np.arange(since, other.now + 1)) for other in self.others(body) if other.now >= since)
        return any((abs(way - spot) < SPACING.personal).any() for way in ways)

    def berths(self, body: Timeline, meeting: str | None) -> list[Berth]:
        """Somebody being met may be come nearer to, and will make room once their own plan has run out."""
        return [
            Berth(each.body, each.body.now, SPACING.meeting)
            if each.body.name == meeting
            else Berth(each.body, each.known_until, SPACING.personal)
            for each in self.people.values()
            if each.body.name != body.name
        ]


def gaps_between(body: Timeline, other: Timeline, frames: np.ndarray) -> np.ndarray:
    """Over the ground; or infinity, while they are on different storeys."""
    gaps = abs(body.spots(frames) - other.spots(frames))
    if body.footing.ground.is_bare:
        return gaps
    return np.where(abs(body.heights.at(frames) - other.heights.at(frames))[:, 0] < SPACING.storey, gaps, np.inf)


def closest_call(body: Timeline, start: int, berths: list[Berth]) -> tuple[float, BaseGeometry | None]:
    """The least room that the body leaves anyone, and the ground covered by the first who is too near."""
    room, first, shape = SPACING.personal, FOREVER, None
    for other, until, metres in berths:
        frames = np.arange(start, min(max(body.now, other.now), until) + 1)
        gaps = gaps_between(body, other, frames)
        if not gaps.size or not (too_near := runs(gaps < min(metres, gaps[0] - 0.05))):
            continue
        room = min(room, gaps.min())
        if too_near[0][0] < first:
            first, margin = too_near[0][0], body.frames(0.3)
            ground = other.spots(frames[max(first - margin, 0) : too_near[0][1] + margin])
            shape = shapely.multipoints(np.column_stack([ground.real, ground.imag])).convex_hull.simplify(0.05)
    return room, shape
