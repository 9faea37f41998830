"""Where a scene's people and props are when it begins."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress

import numpy as np

from ..base.errors import DirectorError
from ..direction.acts import Direction, PlaceActor, PlaceProp
from ..direction.nouns import fit, kind_named
from ..maths.curves import heading_of, on_floor
from ..planning.aiming.exits import off_stage, outer_door
from ..planning.aiming.relations import middle_of_room
from ..world.ground import Ground
from ..world.level import Level
from ..world.pieces.things import top_of
from ..world.place import Place
from ..world.scenery import Thing
from .plain_set import props_for
from .steps import Reading

_APART = 1.35  # metres between two who talk
_NUDGES = np.append(0, np.outer(0.4 * np.arange(1, 9), np.exp(2j * np.pi * np.arange(10) / 10)))  # nearest first
_ELBOW_ROOM = 0.45  # metres from the set


def middle_for(reading: Reading, ground: Ground) -> Place:
    """In the user's set: outside its door, or in the room that the heading or the first direction names."""
    things = [each for each in ground.things if each.solid]
    if reading.scene.is_outdoors and ground.doors:
        with suppress(DirectorError):
            place, heading = off_stage(ground, outer_door(ground), [], [])
            level = Level(ground, place)
            return level.place(level.nearest_standing(place.flat + 1.2j * np.exp(1j * heading), _ELBOW_ROOM))
    acts = (each.act for step in reading.steps for deed in step.deeds for each in deed.said)
    words = [*re.sub(r"bedroom", "bed", reading.scene.location.lower()).replace("living", "sofa").split()]
    words += [name for act in acts if (name := getattr(act, "thing", None))]
    furniture = [each for each in things if each.kind in ("seat", "bed", "surface", "furniture")]
    named = (each for word in words for each in furniture if any(fit(word, name) for name in each.names))
    anchor = next(named, None) or min(
        furniture, key=lambda e: (round(e.bounds[0, 2]), -e.size[0] * e.size[1]), default=None
    )
    start = ground.standing((*anchor.bounds.mean(axis=0)[:2], anchor.bounds[0, 2]) if anchor else (0, 0))
    level = Level(ground, start)
    near = complex(on_floor(anchor.bounds.mean(axis=0))) if anchor else start.flat
    spots = near + _NUDGES  # The nearest room to stand may be behind a wall.
    inside = (complex(each) for each in spots[~level.crowded(spots, _ELBOW_ROOM)])
    spot = next((each for each in inside if not level.is_walled_off(each, near, anchor)), start.flat)
    level = Level(ground, ground.standing((spot.real, spot.imag, start.z)))
    middle = middle_of_room(level, spot)
    return level.place(level.nearest_standing(middle if abs(middle - spot) < 5 else spot, _ELBOW_ROOM))


def in_an_arc(names: Sequence[str], middle: Place, ground: Ground) -> Iterator[tuple[str, Place, float]]:
    """It is open towards -Y, where an audience would be, so that nobody hides another."""
    level, taken = Level(ground, middle), list[complex]()
    radius = max(_APART / 2, 0.36 * (len(names) - 1) + 0.2) * (len(names) > 1)
    for name, angle in zip(names, np.linspace(np.pi, 0, len(names)), strict=True):
        spots = middle.flat + radius * np.exp(1j * angle) + _NUDGES
        spots = spots[~level.crowded(spots, _ELBOW_ROOM)]
        free = (each for each in spots if all(abs(each - other) > 0.75 * _APART for other in taken))
        spot = next((complex(each) for each in free if not level.is_walled_off(each, middle.flat)), middle.flat)
        taken.append(spot)
        yield name, level.place(spot), heading_of(middle.flat - 0.3j - spot)


def placing(name: str, place: Place, heading: float) -> Direction:
    turned = round(float(np.degrees(heading))) % 360
    return Direction(PlaceActor(name, turned or None), (mark_of(place),))


def brought_along(reading: Reading) -> dict[str, str]:
    """Who has each prop from the start: it is handed over or put down before anything else is said of it."""
    found, earlier = dict[str, str](), ""
    for step in reading.steps:
        for deed in step.deeds:
            for act in (each.act for each in deed.said):
                item = getattr(act, "item", None)
                if item and item.rpartition(" ")[2] not in earlier and deed.actors[0] not in found.values():
                    found.setdefault(item, deed.actors[0])
                earlier += f" {getattr(act, 'thing', '')}"
        earlier += f" {step.text.lower()}"
    return found


def at_the_feet(prop: str, place: Place, heading: float) -> Direction:
    return Direction(PlaceProp(prop), (mark_of(Place.at(place.flat - 0.45j * np.exp(1j * heading), place.z)),))


def placed_props(reading: Reading, ground: Ground, but: Container[str]) -> Iterator[Direction]:
    """Each is on the surface that its first sentence names, or the one last named before that, or the largest."""
    surfaces = sorted((each for each in ground.things if each.kind == "surface"), key=lambda e: -e.size[0] * e.size[1])
    loads: dict[Thing | None, int] = {}
    texts = [step.text.lower() for step in reading.steps]
    for name in (each for each in props_for(reading) if each not in but):
        first = next((at for at, text in enumerate(texts) if name in text), 0)
        words = re.findall(r"[a-z]+", " ".join(texts[first::-1]))
        named = (each for word in words if kind_named(word) == "surface" for each in surfaces if fit(word, each.name))
        surface = next(named, next(iter(surfaces), None))
        count = loads[surface] = loads.get(surface, -1) + 1
        spot = complex(1.8 + 0.4 * count, 0.8)
        if surface and top_of(surface, 0):
            along = 1 if surface.size[0] > surface.size[1] else 1j
            spot = on_floor(surface.bounds.mean(axis=0)) + along * (-0.3, 0.3, 0, -0.5, 0.5)[count % 5]
        yield Direction(PlaceProp(name), (mark_of(Place.at(spot, 0)),))


def mark_of(place: Place) -> tuple[float, ...]:
    x, y, z = (round(float(each), 2) + 0.0 for each in place)
    return (x, y, z) if z else (x, y)
