"""Reads the world off a plan: where everyone is, who the visitor is, and which lines have just been said."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..base.errors import DirectorError
from ..direction.acts import Mark
from ..direction.nouns import fit
from ..plan.plan import Plan
from ..planning.casting import Casting
from ..planning.planner import Planner
from .audience import Audience
from .world import Presence, Remark, Square, World, square_of

_WELL_NEARER = 0.5  # metres by which another actor must be nearer, to become the visitor
_STRIDE = 0.1  # metres that a thing must move, to be heading that way


@dataclass(frozen=True)
class Visitor:
    """Who plays the visitor. "nearest" is the nearest other actor, or the pointer for an actor who is alone."""

    kind: Literal["nearest", "actor", "thing", "pointer", "camera"] = "nearest"
    name: str = ""

    def __str__(self) -> str:
        return self.name or ("the nearest actor" if self.kind == "nearest" else f"the {self.kind}")


def role_of(armature: str, casting: Casting) -> str:
    """A take speaks of roles, so that it can be cast again."""
    return next((role for role, player in casting.players.items() if player == armature), armature)


class _Actors(Mapping[str, Presence]):
    """Listed by role, and found by an armature's name as well, as directions find them."""

    def __init__(self, by_armature: Mapping[str, Presence], casting: Casting) -> None:
        self._by_armature, self._casting = by_armature, casting

    def __getitem__(self, name: str) -> Presence:
        return self._by_armature[self._casting.players.get(name, name)]

    def __iter__(self) -> Iterator[str]:
        return (role_of(armature, self._casting) for armature in self._by_armature)

    def __len__(self) -> int:
        return len(self._by_armature)


class Sight:
    """The stage at one moment of one plan. Its times count `earlier` seconds of takes before this one too."""

    def __init__(
        self, seconds: float, planner: Planner, plan: Plan, squares: dict[str, Square], earlier: float = 0
    ) -> None:
        self.seconds, self.planner, self.plan, self._squares = seconds + earlier, planner, plan, squares
        self._earlier = earlier
        self.frame = math.floor(seconds * plan.fps + 1e-6)

    def player(self, actor: str) -> str:
        return self.planner.casting.players.get(actor, actor)

    @cached_property
    def actors(self) -> Mapping[str, Presence]:
        return _Actors({name: self._presence(name) for name in self.plan.actors}, self.planner.casting)

    @cached_property
    def things(self) -> dict[str, Mark]:
        found = {thing.name: thing.bounds.mean(axis=0) for thing in self.planner.things}
        for prop in self.plan.props:
            holder = next((name for name, hold in prop.holds.items() if hold.at(self.frame)[0] > 0.5), None)
            found[prop.prop.name] = (self.plan.actors[holder].root if holder else prop.place).at(self.frame)
        return {name: (float(place[0]), float(place[1])) for name, place in found.items()}

    def square(self, key: str, place: Mark) -> Square:
        self._squares[key] = square_of(place, self._squares.get(key))
        return self._squares[key]

    def _presence(self, name: str) -> Presence:
        x, y, heading = map(float, self.plan.actors[name].root.at(self.frame))
        speaks = max((line.end for line in self.plan.lines if line.actor == name), default=0) / self.plan.fps
        role, earlier = role_of(name, self.planner.casting), self._earlier
        busy, moves = max(self.planner.busy_until(role), speaks), self.planner.moves_until(role)
        return Presence((x, y), self.square(name, (x, y)), heading, busy + earlier, speaks + earlier, moves + earlier)


class Lookout:
    """Remembers just enough from one look to the next that nothing flickers."""

    def __init__(self) -> None:
        self._squares: dict[str, Square] = {}
        self._nearest: dict[str, str] = {}
        self._trail: tuple[Mark, float] | None = None
        self._heard_until: int | None = None
        self.audience: Audience | None = None
        self.earlier = 0.0  # seconds of the takes before this one, in a show

    def go_on_after(self, seconds: float) -> None:
        self.earlier, self._heard_until = self.earlier + seconds, None

    def sight(self, seconds: float, planner: Planner, plan: Plan) -> Sight:
        return Sight(seconds, planner, plan, self._squares, self.earlier)

    def lines_ended(self, sight: Sight) -> list[Remark]:
        """Since this was last asked. A line counts as said once it is over."""
        since, self._heard_until = sight.frame if self._heard_until is None else self._heard_until, sight.frame
        ended = (line for line in sight.plan.lines if since < line.end <= sight.frame)
        return [Remark(line.text, actor=role_of(line.actor, sight.planner.casting)) for line in ended]

    def world(
        self, sight: Sight, actor: str, visitor: Visitor, place: Mark | None, said: Sequence[Remark], hearing: bool
    ) -> World:
        """As `actor` has it. `place` is where the pointer is, or a thing that the user moves."""
        if visitor.kind == "camera" and (audience := self.audience):
            people, number = audience.people, audience.visitor
            seen = None if number is None else people[number]
            return World(sight.seconds, sight.actors, seen, None, tuple(said), hearing, sight.things, people, number)
        other = self._visiting_actor(sight, actor, visitor)
        if other:
            presence: Presence | None = sight.actors[other]
        else:
            if place:
                place = place[:2]  # Reactions reckon as seen from above.
            elif visitor.kind == "thing":
                place = place_of(visitor.name, sight.things)
            presence = Presence(place, sight.square("", place), self._heading(place)) if place else None
        return World(sight.seconds, sight.actors, presence, other, tuple(said), hearing, sight.things)

    def _visiting_actor(self, sight: Sight, actor: str, visitor: Visitor) -> str | None:
        if visitor.kind in ("thing", "pointer"):
            return None
        others = [name for name in sight.actors if sight.player(name) != sight.player(actor)]
        if chosen := next((name for name in others if sight.player(name) == sight.player(visitor.name)), None):
            return chosen
        if not others:
            return None
        here, last = sight.actors[actor].place, self._nearest.get(actor)
        self._nearest[actor] = min(
            others, key=lambda name: math.dist(sight.actors[name].place, here) - _WELL_NEARER * (name == last)
        )
        return self._nearest[actor]

    def _heading(self, place: Mark) -> float:
        (x, y), heading = self._trail = self._trail or (place, 0.0)
        if math.dist(place, (x, y)) >= _STRIDE:
            heading = math.atan2(place[0] - x, y - place[1])
            self._trail = place, heading
        return heading


def place_of(words: str, things: Mapping[str, Mark], line: int | None = None) -> Mark:
    best = max(things, key=lambda name: fit(words, name), default=None)
    if best is None or not fit(words, best):
        raise DirectorError(f'the visitor is "{words}", but nothing in the set is called that', line=line)
    return things[best]
