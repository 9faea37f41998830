"""Directing live for ten minutes, and staging a whole scene at once."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from statistics import median, quantiles
from typing import NamedTuple

import bpy

import voice_director
from voice_director.app.production import Production
from voice_director.app.state import preferences
from voice_director.app.take.open_take import open_take
from voice_director.direction.take import Take
from voice_director.language.script import parse_script
from voice_director.stage.set.survey import survey

from .rows import Row

FPS = 24
_SET = "Place character two here (3, 0). Place a ball here (1, -3). Draw box (-5, -6) (-3, -5). Box finished."
_MOVES = ("walk", "walk slowly", "run", "walk sadly", "turn left", "turn right", "turn around", "stop", "jump once")
_GESTURES = ("wave", "nod", "applaud", "shrug", "look at him", "bow")
_CAMERAS = ("close up", "wide shot", "shoulder cam", "front cam", "panning shot", "zoom in")
_LINES = ("Come with me, please.", "Did you see that?", "Over here!", "I think we are nearly there.")


class Timing(NamedTuple):
    """Processor seconds from a direction's text until it was keyed, and until Blender had evaluated the result."""

    at: float
    keyed: float
    shown: float


def measure() -> Iterator[Row]:
    timed = live_take(minutes=10)
    keyed, shown = [each.keyed for each in timed], [each.shown for each in timed]
    middle, slow = median(keyed), quantiles(keyed, n=20)[-1]
    yield Row("A live direction, median, in frames", middle * FPS, f"{_ms(middle)}, of {len(timed)}", at_most=0.5)
    yield Row("A live direction, 95th percentile, in frames", slow * FPS, _ms(slow), at_most=1)
    first, tenth = ([each for each in timed if each.at // 60 == minute] for minute in (0, 9))
    early, late = (median(each.keyed for each in minute) for minute in (first, tenth))
    yield Row("The tenth minute against the first", late / early, f"{_ms(late)} against {_ms(early)}", at_most=1.5)
    early, late = (median(each.shown for each in minute) for minute in (first, tenth))
    detail = f"{_ms(median(shown))}; {_ms(early)} in the first minute and {_ms(late)} in the tenth"
    yield Row("The median with Blender's update of the scene, in frames", median(shown) * FPS, detail)
    yield _against_baking()


def live_take(minutes: float) -> list[Timing]:
    """Selections are given but not counted."""
    timed, updates = [], []
    with _add_on() as scene:
        bpy.ops.voice_director.direct(text=_SET)
        # Called from Python, an operator is followed by the update that the viewport makes for its next frame.
        bpy.app.handlers.depsgraph_update_pre.append(note := lambda *_: updates.append(time.process_time()))
        for at, text in spoken(minutes * 60):
            open_take().run_until(scene, at)  # as playback does, which needs a window
            scene.frame_set(scene.frame_start + round(at * FPS))
            updates.clear()
            began = time.process_time()
            # Without playback, a mark would start blocking unless it has a time.
            bpy.ops.voice_director.direct(text=f"@{at} {text}" if "(" in text else text)
            ended = time.process_time()
            if not text.startswith("character"):
                timed.append(Timing(at, max(updates, default=ended) - began, ended - began))
        bpy.app.handlers.depsgraph_update_pre.remove(note)
    return timed


def spoken(seconds: float, actors: tuple[str, ...] = ("one", "two")) -> Iterator[tuple[float, str]]:
    """A direction every two or three seconds, with its time. It is the same at every run."""
    chance, at, selected = random.Random(0), 0.0, actors[0]
    holder, repeated = None, False
    for number in count(1):
        if at >= seconds:
            return
        if not repeated and at >= 540:  # The tenth minute has the directions of the first, to compare like with like.
            chance.seed(0)
            repeated = True
        if (actor := chance.choice(actors) if chance.random() < 0.5 else selected) != selected:
            yield at, f"character {(selected := actor)}"
        mark = f"here ({chance.uniform(-2, 7):.1f}, {chance.uniform(-9, 2):.1f})"
        kinds = {
            chance.choice(_MOVES): 7,
            f"{chance.choice(('walk', 'run'))} to {mark}": 4,
            chance.choice(_GESTURES): 4,
            f'say "{chance.choice(_LINES)} {number}"': 2,
            chance.choice(_CAMERAS): 2,
            "put it down" if holder == actor else "pick it up": 1,
        }
        (text,) = chance.choices([*kinds], [*kinds.values()])
        holder = {"pick it up": actor, "put it down": None}.get(text, holder)
        yield at, text
        at += chance.choice((2, 2.25, 2.5, 2.75, 3))


def staged(script: str) -> float:
    """Plans and stages a script in an empty file. Returns the processor seconds."""
    scene = _empty_scene()
    began = time.process_time()
    production = Production(survey(scene), preferences.library(), Take())
    production.play(parse_script(script, production.grammar).directions)
    production.stage(scene)
    return time.process_time() - began


def bake() -> float:
    """Blender's own bake of every actor. Returns the processor seconds."""
    scene = bpy.context.scene
    actors = [thing for thing in scene.objects if thing.type == "ARMATURE"]
    for thing in scene.objects:
        thing.select_set(thing in actors)
    bpy.context.view_layer.objects.active = actors[0]
    began = time.process_time()
    bpy.ops.nla.bake(
        frame_start=scene.frame_start,
        frame_end=scene.frame_end,
        only_selected=False,
        visual_keying=True,
        clear_constraints=True,
        bake_types={"POSE", "OBJECT"},
    )
    return time.process_time() - began


def _against_baking() -> Row:
    script = "\n".join([_SET, *(f"@{at} {text}" for at, text in spoken(57)), "@59 Both. @59 Stop."])
    ours = median(staged(script) for _ in range(3))
    seconds, theirs = bpy.context.scene.frame_end / FPS, bake()
    detail = f"{theirs:.2f} s against {ours:.2f} s, for {seconds:.0f} s of two actors"
    return Row("nla.bake against planning and staging", theirs / ours, detail, at_least=10)


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms"


def _empty_scene() -> bpy.types.Scene:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    return bpy.context.scene


@contextmanager
def _add_on() -> Iterator[bpy.types.Scene]:
    scene = _empty_scene()
    voice_director.register()
    try:
        yield scene
    finally:
        voice_director.unregister()
