"""What a direction leaves to the moment when it plays: who is on stage, and where the visitor and the things are."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...direction.acts import Attend, Direction, Move, Perform
from ...direction.tokens import thing_words
from ...planning.planner import FIRST_ACTOR, SECOND_ACTOR
from ...planning.tuning import SPACING
from ..world import World
from .commands import BOTH, EVERYONE, SEVERAL, VISITOR

NOBODY_THERE = (0.0, -3.0)  # where the visitor is taken to stand if there is none


def cast(actor: str, world: World) -> list[str]:
    if actor == BOTH:
        return list(dict.fromkeys([*world.actors, FIRST_ACTOR, SECOND_ACTOR]))[:2]
    return list(world.actors or [FIRST_ACTOR]) if actor == EVERYONE else actor.split(SEVERAL)


def aimed(directions: Sequence[Direction], actor: str, world: World) -> Iterator[Direction]:
    visitor = world.visitor.place if world.visitor else NOBODY_THERE
    for direction in directions:
        act = direction.act
        if isinstance(act, Move | Attend | Perform) and act.thing:
            yield replace(direction, act=replace(act, thing=_as_named(act.thing, world)))
        elif VISITOR not in direction.marks:
            yield direction
        elif isinstance(act, Move | Attend) and world.visitor_actor not in (None, actor):
            yield replace(direction, act=replace(act, whom=world.visitor_actor), marks=())
        elif isinstance(act, Move):
            away = complex(*world.actors[actor].place if actor in world.actors else (0, 0)) - complex(*visitor)
            facing = replace(direction, act=Attend("face"), marks=(visitor,))
            if abs(away) > SPACING.beside_actor + 0.2:
                spot = complex(*visitor) + away / abs(away) * SPACING.beside_actor
                yield replace(direction, marks=((round(spot.real, 2), round(spot.imag, 2)),))
                facing = replace(facing, link="then")
            yield facing
        else:
            yield replace(direction, marks=tuple(visitor if mark == VISITOR else mark for mark in direction.marks))


def _as_named(thing: str, world: World) -> str:
    """ "café" finds `Cafe`, and "cafe" finds `Café`."""
    if thing in world.things or any(thing_words(name) == thing.split() for name in world.things):
        return thing
    return next((name for name in world.things if _unaccented(name) == _unaccented(thing)), thing)


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", " ".join(thing_words(name)))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
