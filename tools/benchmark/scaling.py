"""Ten times the directions, the actors or the obstacles, each direction planned and staged as it comes."""

import gc
import random
import time
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product
from typing import NamedTuple

import bpy

from voice_director.app.production import Production
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.motion.library.library import Library
from voice_director.stage.set.survey import survey
from voice_director.world.pieces.things import box
from voice_director.world.scenery import Thing

from .rows import Row

# Every twenty directions hold the same mix. Most go to the whole cast, so that more actors are more work.
_TO_EVERYONE = ("walk", "turn left", "wave", "run", "turn around", "stop", "applaud", "wander", "jump once", "bow")
_TO_ONE = ("walk to here {}", "run to here {}", "walk to here {} and pick it up", "throw", 'say "Come with me."')
_CAMERA = ("side cam", "close shot", "tracking shot", "wide shot", "zoom in")
_AISLE = 3  # metres. Actors and marks are where aisles cross, and pillars are between them.
_AISLES = range(-5, 6)


class Size(NamedTuple):
    directions: int = 20
    actors: int = 2
    obstacles: int = 10


def measure() -> Iterator[Row]:
    library, base = Library(capture=False), Size()
    _direct(base, library)  # reads the clips
    base_seconds, base_bytes = min(_direct(base, library) for _ in range(3)), _peak_bytes(base, library)
    for name, count in base._asdict().items():
        size = base._replace(**{name: 10 * count})
        seconds, most = _direct(size, library), _peak_bytes(size, library)
        detail = f"{seconds:.2f} s for {10 * count}, {base_seconds:.2f} s for {count}"
        yield Row(f"Ten times the {name}, time", seconds / base_seconds, detail, at_most=12)
        detail = f"peaks of {most / 1e6:.1f} and {base_bytes / 1e6:.1f} MB in Python and numpy"
        yield Row(f"Ten times the {name}, memory", most / base_bytes, detail, at_most=12)


def _peak_bytes(size: Size, library: Library) -> int:
    """A run of its own, as tracing is slow."""
    gc.collect()
    tracemalloc.start()
    try:
        _direct(size, library)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _direct(size: Size, library: Library) -> float:
    """Processor seconds."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    assert scene
    production = Production(replace(survey(scene), things=_pillars(size.obstacles)), library, Take(()))
    placing, directions = (parse_script(text, production.grammar).directions for text in _script(size))
    began = time.process_time()
    production.play(placing)
    for direction in directions:
        production.direct(direction)
        if direction.at is not None:
            production.stage(scene)
    return time.process_time() - began


def _pillars(count: int) -> tuple[Thing, ...]:
    """More of them crowd the same floor."""
    spots = [(_AISLE * (x + 0.5), _AISLE * (y + 0.5)) for x, y in product(_AISLES[:-1], repeat=2)]
    return tuple(
        box(f"Pillar {number}", x - 0.3, y - 0.3, x + 0.3, y + 0.3, 0, 2.5)
        for number, (x, y) in enumerate(random.Random(0).sample(spots, count))
    )


def _script(size: Size) -> tuple[str, str]:
    """The cast's places, and then a live direction every two and a half seconds."""
    dice = random.Random(0)
    crossings = sorted(product(_AISLES, repeat=2), key=lambda spot: abs(complex(*spot)))
    spots = [f"({_AISLE * x}, {_AISLE * y})" for x, y in crossings]
    placing = [f"place character {number + 1} here {spots[number]}" for number in range(size.actors)]
    mix = [("everyone", phrase) for phrase in _TO_EVERYONE] + [("character one", each) for each in _TO_ONE + _CAMERA]
    dice.shuffle(mix)
    lines = [
        f"{who}\n@{2.5 * number} {phrase.format(dice.choice(spots[:40]))}"
        for number, (who, phrase) in zip(range(size.directions), cycle(mix))
    ]
    return "\n".join(placing), "\n".join(lines)
