"""What a behaviour can tell about the world, some of which takes memory."""

import math
from dataclasses import dataclass

from ...base.errors import DirectorError
from ...direction.nouns import fit
from ..world import Presence, Square, World, square_of
from .values import Value, Who, kind_of

PARTS = ("x", "y", "place", "square", "ahead", "moved", "stood", "busy", "speaking")
_FIDGET = 0.25  # metres that somebody may stray and still be standing
_MOMENT = 1e-6


@dataclass(frozen=True)
class _Stand:
    place: complex
    square: Square
    since: float


class Senses:
    def __init__(self) -> None:
        self.world = World(0, {})
        self._present: dict[Who, Presence] = {}
        self._stands: dict[Who, _Stand] = {}
        self._noted: dict[Who, Square] = {}
        self._things: dict[Who, Presence | None] = {}  # those that have been asked about

    @property
    def visitor(self) -> Who | None:
        if self.world.visitor is None:
            return None
        actor, number = self.world.visitor_actor, self.world.visitor_number
        return self.actor(actor) if actor else Who("visitor", number=number)

    def near(self, place: complex, metres: float) -> list[Who]:
        """Nearest first."""
        people = {who: presence for who, presence in self._present.items() if who.kind != "thing"}
        gaps = {who: abs(complex(*presence.place) - place) for who, presence in people.items()}
        return sorted((who for who in gaps if gaps[who] <= metres or people[who].is_near), key=gaps.__getitem__)

    def look(self, world: World) -> None:
        self.world, seen = world, world.audience or {}
        self._present = {Who("actor", name): presence for name, presence in world.actors.items()}
        self._present |= {Who("visitor", number=number): presence for number, presence in seen.items()}
        if world.visitor and not world.visitor_actor:
            self._present[Who("visitor", number=world.visitor_number)] = world.visitor
        self._things = {who: self._find(who) for who in self._things}
        self._present |= {who: presence for who, presence in self._things.items() if presence}
        self._stands = {who: self._stand(who, presence) for who, presence in self._present.items()}
        self._noted = {who: self._noted.get(who, presence.square) for who, presence in self._present.items()}

    def note_squares(self) -> None:
        """From which `moved` is judged."""
        self._noted = {who: presence.square for who, presence in self._present.items()}

    def actor(self, name: str) -> Who:
        """One and the same, whether named by role or by armature, and in whatever case."""
        actors = self.world.actors
        found = (each for each in actors if each.casefold() == name.casefold() or actors[each] is actors.get(name))
        return Who("actor", name if Who("actor", name) in self._present else next(found, name))

    def thing(self, words: str) -> Who:
        if (who := Who("thing", words)) not in self._things:
            self._things[who] = None
            self.look(self.world)
        return who

    def place(self, value: Value) -> complex | None:
        """None for whoever is not on stage."""
        if isinstance(value, Who):
            return complex(*self._present[value].place) if value in self._present else None
        if value is None or isinstance(value, complex):
            return value
        raise DirectorError(f"expected a place or somebody, and found {kind_of(value)}")

    def part(self, value: Value, part: str) -> Value:
        if (place := self.place(value)) is None:
            return None
        if part in ("x", "y", "place"):
            return {"x": place.real, "y": place.imag, "place": place}[part]
        if not isinstance(value, Who):
            if part != "square":
                raise DirectorError(f'a place has no "{part}"; it has x, y and square')
            return complex(*square_of((place.real, place.imag)))
        presence, now = self._present[value], self.world.seconds
        parts: dict[str, Value] = {
            "square": complex(*presence.square),
            "ahead": complex(math.sin(presence.heading), -math.cos(presence.heading)),
            "moved": presence.square != self._noted[value],
            "stood": round(now - self._stands[value].since, 6),
            "busy": presence.busy_until > now + _MOMENT,
            "speaking": presence.speaks_until > now + _MOMENT,
        }
        return parts[part]

    def _stand(self, who: Who, presence: Presence) -> _Stand:
        place, before = complex(*presence.place), self._stands.get(who)
        stays = before and before.square == presence.square and abs(place - before.place) <= _FIDGET
        return before if before and stays else _Stand(place, presence.square, self.world.seconds)

    def _find(self, who: Who) -> Presence | None:
        things, before = self.world.things, self._things[who]
        best = max(things, key=lambda name: fit(who.name, name), default=None)
        if best is None or not fit(who.name, best):
            return None
        return Presence(things[best], square_of(things[best], before.square if before else None))
