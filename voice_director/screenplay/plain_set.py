"""A plain set to scale, from what the scenes at one location mention. It is only data: boxes, with names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ..direction.nouns import kind_named, noun_of, nouns_for
from ..verbs.records import takes_a_seat, verb_named
from .steps import Reading

Box = tuple[float, float, float, float, float, float]  # x from, x to, y from, y to, z from, z to
Colour = tuple[float, float, float]
_WOOD, _CLOTH, _WALL, _WHITE = (0.62, 0.46, 0.31), (0.42, 0.52, 0.62), (0.88, 0.85, 0.79), (0.93, 0.93, 0.92)
_DARK, _GLASS, _LEAF, _BRICK = (0.2, 0.2, 0.22), (0.7, 0.85, 0.96), (0.38, 0.55, 0.33), (0.66, 0.45, 0.38)
_NOUN_PHRASE = re.compile(r"\b(?:the|an?|his|her|their|two|some|at|in|on|to|of|\w+['’]s)(?=((?: [a-z-]+){1,2}))")
_THICK, _HIGH, _RISE, _TREAD, _STEPS = 0.15, 2.8, 0.18, 0.27, 14


@dataclass(frozen=True)
class Piece:
    """It faces -Y before it is turned."""

    name: str
    boxes: Sequence[Box]
    colour: Colour
    at: tuple[float, float] = (0, 0)
    turn: float = 0  # degrees


def _block(width: float, depth: float, top: float, bottom: float = 0, y: float = 0, x: float = 0) -> Box:
    return x - width / 2, x + width / 2, y - depth / 2, y + depth / 2, bottom, top


def _on_legs(width: float, depth: float, top: float) -> list[Box]:
    corners = product((0.04 - width / 2, width / 2 - 0.04), (0.04 - depth / 2, depth / 2 - 0.04))
    return [_block(width, depth, top, top - 0.04), *(_block(0.04, 0.04, top - 0.04, y=y, x=x) for x, y in corners)]


def _sofa(width: float) -> list[Box]:
    arms = (_block(0.15, 0.85, 0.62, x=side * (width / 2 + 0.075)) for side in (-1, 1))
    return [_block(width, 0.85, 0.43), _block(width, 0.22, 0.85, 0.43, 0.315), *arms]


_CHAIR = [*_on_legs(0.44, 0.44, 0.45), _block(0.44, 0.04, 0.9, 0.45, 0.2)]
_DOOR = [(0, 0.88, -0.02, 0.02, 0.01, 2.03), (0.76, 0.82, -0.06, 0.06, 0.98, 1.02)]  # Its origin is its hinge.
_BY_A_WALL: dict[str, tuple[list[Box], Colour]] = {
    "window": ([_block(1.3, 0.04, 2.1, 0.9)], _GLASS),
    "counter": ([_block(2, 0.6, 0.9)], _WHITE),
    "fireplace": ([_block(1.3, 0.35, 1.15), _block(1.5, 0.42, 1.2, 1.15)], _BRICK),
    "bed": ([_block(1.4, 2, 0.5), _block(1.4, 0.06, 1, y=1.03)], _WHITE),
    "sink": ([_block(0.7, 0.55, 0.88)], _WHITE),
    "stove": ([_block(0.6, 0.6, 0.9)], _DARK),
    "fridge": ([_block(0.7, 0.65, 1.8)], _WHITE),
    "shelf": ([_block(1, 0.04, 1.9, y=0.15), *(_block(1, 0.3, z + 0.03, z) for z in (0, 0.5, 1, 1.45, 1.87))], _WOOD),
    "wardrobe": ([_block(1.1, 0.6, 2)], _WOOD),
    "cupboard": ([_block(0.9, 0.45, 1.5)], _WOOD),
    "sideboard": ([_block(1.3, 0.45, 0.85)], _WOOD),
    "piano": ([_block(1.5, 0.35, 1.25, y=0.12), _block(1.5, 0.3, 0.75, 0.62, -0.15)], _DARK),
    "television": ([_block(0.9, 0.35, 0.5), _block(1.1, 0.06, 1.25, 0.6), _block(0.1, 0.06, 0.6, 0.5)], _DARK),
    "bath": ([_block(1.7, 0.75, 0.55)], _WHITE),
    "mirror": ([_block(0.6, 0.03, 1.9, 0.9)], _GLASS),
    "picture": ([_block(0.8, 0.03, 1.9, 1.3)], _LEAF),
    "lamp": ([_block(0.3, 0.3, 0.03), _block(0.04, 0.04, 1.4), _block(0.35, 0.35, 1.7, 1.4)], _WHITE),
    "plant": ([_block(0.3, 0.3, 0.35), _block(0.5, 0.5, 1.2, 0.35)], _LEAF),
    "bench": ([*_on_legs(1.5, 0.45, 0.45), _block(1.5, 0.04, 0.85, 0.45, 0.2)], _WOOD),
}
_WHEELS = [_block(0.62, 1.8, 0.62, x=x) for x in (-1.3, 1.3)]
_POSTS = [_block(0.1, 0.1, 1.1, x=x) for x in (-1.5, 0, 1.5)]
_OUTDOORS: dict[str, tuple[list[Box], Colour]] = {
    "bench": _BY_A_WALL["bench"],
    "tree": ([_block(0.35, 0.35, 2.5), _block(2.6, 2.6, 4.2, 2.5), _block(1.7, 1.7, 5, 4.2)], _LEAF),
    "car": ([_block(4.2, 1.75, 0.85, 0.25), _block(2.2, 1.6, 1.42, 0.85), *_WHEELS], _CLOTH),
    "fence": ([_block(3, 0.05, 1, 0.85), _block(3, 0.05, 0.5, 0.35), *_POSTS], _WOOD),
    "lamp": ([_block(0.12, 0.12, 3.4), _block(0.35, 0.35, 3.8, 3.4)], _DARK),
}
# What a place has, whether or not the writer says so.
_USUAL = {
    "kitchen": "counter table",
    "dining|cafe|café|restaurant|diner|interrogation|conference": "table",
    "office|study|classroom|studio": "desk",
    "bedroom|hotel|hospital|cell": "bed",
    "living|lounge|sitting|drawing|parlou?r": "sofa",
    "bar|pub|shop|store|reception": "counter",
    "bathroom": "sink mirror",
    "garden|park|forest|woods?|yard": "tree",
    "street|road|lot": "lamp",
}


def plain_set(readings: Sequence[Reading]) -> list[Piece]:
    """Its middle, which is kept clear, is at the origin."""
    scene, nouns = readings[0].scene, set(_mentioned(readings))
    nouns |= {
        noun
        for kind, own in _USUAL.items()
        if re.search(rf"\b({kind})\b", scene.location.lower())
        for noun in own.split()
    }
    sitters = max(map(_sitters, readings))
    return list(
        _open_ground(nouns, sitters)
        if scene.is_outdoors
        else _room(nouns, sitters, max(len(r.present) for r in readings))
    )


def props_for(reading: Reading) -> list[str]:
    """Those that are handled or shown, or are said to be lying there."""
    acts = [*(each.act for step in reading.steps for deed in step.deeds for each in deed.said)]
    acts += [act for step in reading.steps for act in step.shot]
    names: dict[str, str] = {}
    for act in acts:
        verb = verb_named(getattr(act, "verb", ""))
        is_handled = verb.effect == "takes" or (not hasattr(act, "verb") and not hasattr(act, "manner"))
        for name, is_one in ((getattr(act, "item", None), True), (getattr(act, "thing", None), is_handled)):
            if (
                name
                and (kind_named(name) == "prop" or (is_one and not noun_of(name)))
                and not name.startswith("other ")
            ):
                names.setdefault(noun_of(name) or name, name)
    for step in (
        each for each in reading.steps if re.search(r"(?i)^an? .*\b(lies?|sits?|stands?|rests?)\b", each.text)
    ):
        for word in re.findall(r"\ban? (?:[a-z]+ )??([a-z]+)(?=,| and | lie| sit| stand| rest)", step.text.lower()):
            if kind_named(word) == "prop":
                names.setdefault(noun_of(word) or word, word)
    return list(names.values())


def _mentioned(readings: Sequence[Reading]) -> Iterator[str]:
    for reading in readings:
        phrases = _NOUN_PHRASE.findall(" . ".join(step.text for step in reading.steps).lower())
        for word in re.findall(r"[a-z]+", " ".join([reading.scene.location.lower(), *phrases])):
            yield from (word, word.removesuffix("s"), *nouns_for(word) - {"chair", "table", "seat"})
        acts = [each.act for step in reading.steps for deed in step.deeds for each in deed.said]
        yield from ("stairs" for act in acts if getattr(act, "storey", None))
        yield from (
            "bed" for act in acts if getattr(act, "verb", None) == "lie down" and not getattr(act, "thing", None)
        )
        yield from ["props"] * bool(props_for(reading))


def _sitters(reading: Reading) -> int:
    deeds = (deed for step in reading.steps for deed in step.deeds)
    sat = (d.actors for d in deeds if any(takes_a_seat(verb_named(getattr(e.act, "verb", ""))) for e in d.said))
    is_at_one = any(kind_named(each) in ("seat", "surface") for each in reading.scene.location.lower().split())
    return len(reading.present) if is_at_one else len({name for each in sat for name in each})


def _room(nouns: set[str], sitters: int, people: int) -> Iterator[Piece]:
    wanted = [name for name in _BY_A_WALL if name in nouns or name == "window"]
    is_grouped = nouns & {"table", "desk", "sofa", "armchair"}
    wanted += ["sideboard"] * ("props" in nouns and not nouns & {"table", "desk", "counter", "sideboard"})
    has_stairs = "stairs" in nouns
    x = 3 + 0.6 * bool(is_grouped) + 0.25 * max(len(wanted) - 4, people - 4, 0)
    back = 2.6 + 0.5 * bool(is_grouped) + 1.1 * ("bed" in nouns) + 1.1 * has_stairs
    front, top = -3.2, _HIGH + has_stairs * _RISE * _STEPS
    yield Piece("Floor", [(-x - 3, x + 0.15, front - 0.15, back + 0.15, -0.1, 0)], (0.72, 0.62, 0.5))
    left: list[Box] = [
        (-x - _THICK, -x, near, far, bottom, top)
        for near, far, bottom in ((front, -0.45, 0), (-0.45, 0.45, 2.05), (0.45, back, 0))
    ]
    others = [
        (x, x + _THICK, front, back, 0, top),
        *((-x - _THICK, x + _THICK, y, y + _THICK, 0, top) for y in (back, front - _THICK)),
    ]
    yield Piece("Walls", [*left, *others], _WALL)
    yield Piece("Door", _DOOR, (0.55, 0.3, 0.22), (-x - _THICK / 2, -0.44), 90)
    if has_stairs:
        foot = 1.1 - x
        flight = [
            (foot + n * _TREAD, foot + (n + 1) * _TREAD, back - 1.05, back, 0, (n + 1) * _RISE) for n in range(_STEPS)
        ]
        yield Piece("Stairs", flight, _WOOD)
        yield Piece("Landing", [(flight[-1][1], x, back - 1.6, back, _RISE * _STEPS - 0.15, _RISE * _STEPS)], _WOOD)
    # Each wall is a start, a way along it, a length and a turn.
    walls = [(complex(x, back - 1.7 * has_stairs - 0.9), -1j, back - front - 1.7 * has_stairs - 1.4, -90)]
    walls.insert(
        0 if not has_stairs else 1, (complex(0.9 - x, front if has_stairs else back), 1, 2 * x - 1.4, 180 * has_stairs)
    )
    walls += [
        (complex(-x, front + 0.3), 1j, -1.3 - front, 90),
        (complex(0.9 - x, front), 1, (2 * x - 1.4) * (not has_stairs), 180),
    ]
    used = [0.0] * len(walls)
    for name in wanted:
        boxes, colour = _BY_A_WALL[name]
        width, behind = 2 * max(each[1] for each in boxes), max(each[3] for each in boxes)
        fits = [n for n, wall in enumerate(walls) if used[n] + width <= wall[2]]
        if fits:
            start, along, _, turn = walls[n := min(fits[:2], key=used.__getitem__)]
            at = start + along * (used[n] + width / 2) - 1j ** (1 + round(turn / 90)) * (behind + 0.005)
            used[n] += width + 0.5
            yield Piece(name.title(), boxes, colour, (at.real, at.imag), turn)
    yield from _seating(nouns, sitters, x)


def _seating(nouns: set[str], sitters: int, half_width: float) -> Iterator[Piece]:
    """Soft seats are to the left, and a table to the right."""
    table = "desk" if "desk" in nouns else "table" if "table" in nouns else None
    if "sofa" in nouns:
        yield Piece("Sofa", _sofa(1.8), _CLOTH, (-1.1 if table else -0.5, 1.6))
    if "armchair" in nouns:
        by_a_table = ((1.5 - half_width, -1.5), 110) if "sofa" in nouns else ((-1.7, 1.2), 50)
        yield Piece("Armchair", _sofa(0.6), _CLOTH, *(by_a_table if table else ((1.7, 1.1), -40)))
    short = sitters - 2 * ("sofa" in nouns) - ("armchair" in nouns) - ("bed" in nouns) - 2 * ("bench" in nouns)
    if table:
        x, y = (half_width - 2, 0.9) if "sofa" in nouns else (0.7, 1.3)
        yield Piece(table.title(), _on_legs(1.3, 0.8, 0.75), _WOOD, (x, y))
        places = [(-0.8, 0, 90), (0.8, 0, -90), (0, 0.55, 0), (0, -0.55, 180)]
        places = places[2:] + places[:2] if table == "desk" else places
        for dx, dy, turn in places[: max(short, 2 if table == "table" else 1)]:
            yield Piece("Chair", _CHAIR, _WOOD, (x + dx, y + dy), turn)
    else:
        for n in range(min(max(short, "chair" in nouns and "armchair" not in nouns), 4)):
            x = (0.9, -0.9, 1.9, -1.9)[n] + 1.3 * ("sofa" in nouns)
            yield Piece("Chair", _CHAIR, _WOOD, (x, 1.2 - 1.6 * ("sofa" in nouns)), -22 * x)


def _open_ground(nouns: set[str], sitters: int) -> Iterator[Piece]:
    is_green = "tree" in nouns or nouns & {"field", "meadow", "lawn"}
    yield Piece("Ground", [_block(200, 200, 0, -0.1)], (0.56, 0.66, 0.45) if is_green else (0.66, 0.65, 0.63))
    if building := next(
        (each for each in ("house", "store", "shop", "building", "door", "window") if each in nouns), None
    ):
        walls: list[Box] = [(-4, -0.45, 3.5, 3.65, 0, 4), (0.45, 4, 3.5, 3.65, 0, 4), (-0.45, 0.45, 3.5, 3.65, 2.05, 4)]
        walls += [
            (-4, 4, 8.5, 8.65, 0, 4),
            (-4, -3.85, 3.65, 8.5, 0, 4),
            (3.85, 4, 3.65, 8.5, 0, 4),
            (-4.3, 4.3, 3.2, 9, 4, 4.2),
        ]
        yield Piece(f"{building.title()} Walls" if building not in ("door", "window") else "Walls", walls, _BRICK)
        yield Piece("Door", _DOOR, (0.3, 0.36, 0.45), (-0.44, 3.575))
        yield from (Piece("Window", *_BY_A_WALL["window"], (x, 3.475)) for x in (-2.2, 2.2))
    wanted = [name for name in _OUTDOORS if name in nouns or (name == "bench" and sitters and "table" not in nouns)]
    spots = {"bench": (-2, 1.6), "tree": (5, 1.5), "car": (-6.5, 1), "fence": (6, -1.5), "lamp": (3, 2)}
    yield from (Piece(name.title(), *_OUTDOORS[name], spots[name]) for name in wanted)
    yield from _seating(nouns & {"table", "chair"}, sitters * ("table" in nouns), 4)
