"""All that an actor can take account of in playing an order. It is only read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...base.errors import DirectorError
from ...direction.written_clip import WrittenClip
from ...world.level import Level
from ...world.place import Place
from ...world.scenery import Thing
from ..body.timeline import Timeline
from ..moving.space import Space
from ..records.history import History
from ..records.orders import Order
from ..records.props import Handling, Props
from ..tuning import SPACING


@dataclass(frozen=True)
class Surroundings:
    space: Space
    props: Props
    histories: Mapping[str, History]  # everyone's
    queue: tuple[Order, ...]  # what this actor is to do afterwards
    written: Mapping[str, WrittenClip]  # the take's own clips, by verb
    seed: int
    first_frame: int  # of the scene

    @property
    def level(self) -> Level:
        return self.space.level

    def at(self, place: Place) -> "Surroundings":
        return replace(self, space=self.space.at(place))

    def beside(self, target: Thing | Handling | Place, coming_from: Place) -> "Surroundings":
        """On the level where somebody would stand to be at a thing, a prop or a mark."""
        ground = self.space.ground
        if isinstance(target, Place) and (ground.is_bare or ground.ways.joins(coming_from, target)):
            return self.at(target)
        bounds = np.array([target] * 2) if isinstance(target, Place) else target.bounds
        return self.at(Level.round(ground, bounds, coming_from).centre)

    def with_props(self, props: Props) -> "Surroundings":
        return replace(self, props=props)

    def body_of(self, name: str) -> Timeline:
        return self.space.people[name].body

    def partner_of(self, body: Timeline, whom: str | None) -> Timeline:
        return partner_among({name: each.body for name, each in self.space.people.items()}, body, whom)


def partner_among(bodies: Mapping[str, Timeline], body: Timeline, whom: str | None) -> Timeline:
    """The actor who is named, or else the nearest."""
    if whom == body.name:
        raise DirectorError(f"{whom} cannot do that with themselves; name another actor")
    if whom:
        return bodies[whom]
    others = (other for other in bodies.values() if other.name != body.name)

    def apart(other: Timeline) -> tuple[bool, float]:
        place = other.place_on(body.now)
        return abs(place.z - body.z) > SPACING.storey + 0.2 * abs(place.flat - body.spot), abs(place.flat - body.spot)

    return min(others, key=apart)
