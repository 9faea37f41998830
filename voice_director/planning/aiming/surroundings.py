"""All that an actor can take account of in playing an order. It is only read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...base.errors import DirectorError
from ...direction.written_clip import WrittenClip
from ...world.level import Level
from ..body.timeline import Timeline
from ..moving.space import Space, shares_storey
from ..records.history import History
from ..records.orders import Order
from ..records.props import Props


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
    return min(others, key=lambda o: (not shares_storey(body, o), abs(complex(*o.root.at(body.now)[:2]) - body.spot)))
