"""Reading a set against Blender's import of it, larger sets against smaller, and directing in one against on none."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
import numpy as np

from voice_director.app.production import Production
from voice_director.app.state import preferences
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.stage.set.survey import survey
from voice_director.world.ground import Ground

from .rows import Row

_ROUNDS = 4
# Open floor in that house.
MARKS = ((3, 0.5), (-1, 1.5), (4, -2.5), (5, -1), (1, 1), (3.5, -3.5))
_DEEDS = ("wave", "turn left", "nod", "close shot", 'say "Here."', "long shot")


def measure(house: Path) -> Iterator[Row]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    importing = _seconds(lambda: bpy.ops.import_scene.gltf(filepath=str(house)))
    reading, scene = _seconds(_read), bpy.context.scene
    detail = f"{1000 * reading:.0f} ms against {1000 * importing:.0f} ms"
    yield Row("Reading a furnished house, against Blender's import of it", reading / importing, detail, at_most=3)
    next(thing for thing in scene.objects if "Chair" in thing.name).location.x += 0.2
    again = _seconds(_read)
    yield Row(
        "Reading it again with one chair moved, against the first time", again / reading, f"{1000 * again:.0f} ms"
    )

    inside = _directing()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bare = _directing()
    for middle in (statistics.median, statistics.mean):
        work = f"A direction in that house, against one on the empty floor: {middle.__name__}"
        detail = f"{1000 * middle(inside):.0f} ms against {1000 * middle(bare):.0f} ms"
        yield Row(work, middle(inside) / middle(bare), detail, at_most=1.5)

    small = _land(20, 100)
    for what, large in (("faces", _land(20, 316)), ("area", _land(63, 316))):
        for index, (cost, unit) in enumerate((("time", "s"), ("memory", "MB"))):
            detail = f"{large[index]:.2f} {unit} against {small[index]:.2f} {unit}, to read land and cross it"
            yield Row(f"Ten times the {what} of a set: {cost}", large[index] / small[index], detail, at_most=12)


def _read() -> Ground:
    scenery = survey(bpy.context.scene)
    return Ground(scenery.things)


def _directing() -> list[float]:
    """Planned and staged, once the actor has been round the room."""
    scene, times = bpy.context.scene, []
    production = Production(survey(scene), preferences.library(), Take())
    production.play(parse_script("Place character one here (2, 1).", production.grammar).directions)
    for number in range(_ROUNDS * len(MARKS)):
        x, y = np.add(MARKS[number % len(MARKS)], 0.03 * (number // len(MARKS)))
        for at, words in ((6 * number, f"walk to here ({x}, {y})"), (6 * number + 4.5, _DEEDS[number % len(_DEEDS)])):
            (direction,) = parse_script(f"@{at} {words}", production.grammar).directions
            began = time.process_time()
            production.direct(direction)
            production.stage(scene)
            times.append(time.process_time() - began)
    return times[2 * len(MARKS) :]


def _land(metres: float, lines: int) -> tuple[float, float]:
    """The seconds, and the most megabytes."""

    def cross(lift: float) -> Callable[[], object]:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=lines, y_subdivisions=lines, size=metres)
        for vertex in bpy.context.object.data.vertices:
            vertex.co.z = lift + 0.5 * np.sin(vertex.co.x / 3) * np.cos(vertex.co.y / 4)
        ends = [(way * 0.4 * metres,) * 2 for way in (-1, 1)]
        return lambda: (ground := _read()).route(ground.standing(ends[0]), ground.standing(ends[1]))

    seconds, work = _seconds(cross(0)), cross(0.1)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
