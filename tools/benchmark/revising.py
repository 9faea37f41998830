"""Notes on a covered scene in a furnished house: live, late in a long take, by a dragged mark, and drawn again."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

import bpy

import voice_director
from voice_director.app.output.renders import Renders, reel_of
from voice_director.app.state.status import status
from voice_director.app.take.follow_edits import catch_up
from voice_director.app.take.listed import entries
from voice_director.app.take.open_take import open_take
from voice_director.base import files
from voice_director.stage.data.blend_file import quietly
from voice_director.stage.rendering import animatic

from .directing import FPS
from .rows import Row
from .sets import MARKS

_PLACES = "Place character one here (2, 1). Place character two here (3.5, -1)."
_LIVE = ("wave", "turn left", "nod", "close shot", 'say "Here."', "long shot", "shrug", "look at him")


def measure(house: Path) -> Iterator[Row]:
    with _in_the(house):
        times = _live()
    yield Row("A live direction in the house, median, in frames", median(times) * FPS, _ms(median(times)), at_most=1)
    slow = quantiles(times, n=20)[-1]
    yield Row("The same at the 95th percentile", slow * FPS, _ms(slow), at_most=2)
    short, long = (_late_notes(house, minutes) for minutes in (1, 10))
    for work in short:
        detail = f"{_ms(long[work])} against {_ms(short[work])}"
        yield Row(f"{work}, at ten times the take's length", long[work] / short[work], detail, at_most=2)
    with _in_the(house) as scene:
        yield from _dragging(scene, _seconds(lambda: _direct(script_of(1))))
        yield _drawing(scene)


def script_of(minutes: int) -> str:
    """Three walks a minute, each with an exchange after it. Every length ends alike."""
    lines = [_PLACES]
    for number, (x, y) in enumerate(reversed([*islice(cycle(MARKS), 3 * minutes)])):
        lines += [f"Character one, walk to here ({x}, {y}). Then face him. Action.", "Character two, face him. Action."]
        for turn, who in enumerate(("one", "two") * 2):
            lines.append(f'Character {who}, say "It is not what I said at {number} past {turn}." Action.')
        lines.append("Character one, wait 1 second. Action.")
    return "\n".join([*lines, "Cover this."])


def _live() -> list[float]:
    """With Blender's update of the scene, which follows an operator."""
    _direct(_PLACES)
    scene, times = bpy.context.scene, []
    for number, ((x, y), deed) in enumerate(islice(zip(cycle(MARKS), cycle(_LIVE)), 40)):
        for at, words in (
            (6 * number, f"@{6 * number} walk to here ({x + number / 200}, {y})"),
            (6 * number + 4.5, deed),
        ):
            open_take().run_until(scene, at)
            scene.frame_set(scene.frame_start + round(at * FPS))
            times.append(_seconds(partial(_direct, words)))
    return times[2 * len(MARKS) :]  # once the actor has been round the room


def _late_notes(house: Path, minutes: int) -> dict[str, float]:
    times: dict[str, list[float]] = {"A note on a late beat": [], "A note on a late shot": [], "Undo": []}
    with _in_the(house):
        _direct(script_of(minutes))
        for _ in range(4):
            wait, shot = [each for each in entries() if "wait" in each.words][-1], open_take().sheet().shots[-2]
            times["A note on a late beat"].append(
                _seconds(partial(bpy.ops.voice_director.retime_direction, index=wait.place, seconds=2))
            )
            times["Undo"].append(_seconds(lambda: _direct("undo")))
            times["A note on a late shot"].append(_seconds(partial(_direct, f"shot {shot.number}, low angle")))
            _direct("undo")
    return {work: median(each) for work, each in times.items()}


def _dragging(scene: bpy.types.Scene, whole: float) -> Iterator[Row]:
    def drop(mark: bpy.types.Object) -> float:
        mark.location.x += 0.2
        return _seconds(lambda: catch_up(scene))

    for name, number in (("first", 3), ("middle", 4), ("last", 5)):
        took = median(drop(scene.objects[f"Mark {number}"]) for _ in range(3))
        work = f"Dropping the {name} walk's mark in a minute's scene, against its first staging"
        yield Row(work, took / whole, f"{_ms(took)} against {_ms(whole)}", at_most=0.25)


def _drawing(scene: bpy.types.Scene) -> Row:
    """With a drawing every two seconds, to keep the benchmark short."""

    def draw() -> None:
        plan = status().plan
        assert plan
        renders = Renders([reel_of(scene, open_take().production(scene), plan)], own_renderer=False)
        with quietly():
            list(renders.animatic(folder / "a.mp4", None, draft=True, burn_in=False))

    with (
        files.scratch_folder() as folder,
        patch.dict(os.environ, VOICE_DIRECTOR_HOME=str(folder)),
        patch.object(animatic, "DRAFT_DRAWINGS_A_SECOND", 0.5),
    ):
        first = _seconds(draw)
        _direct(f"shot {open_take().sheet().shots[4].number}, low angle")
        again = _seconds(draw)
    return Row(
        "The animatic after a note on one shot, against the first",
        again / first,
        f"{again:.0f} s against {first:.0f} s",
    )


@contextmanager
def _in_the(house: Path) -> Iterator[bpy.types.Scene]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    with quietly():
        bpy.ops.import_scene.gltf(filepath=str(house))
    voice_director.register()
    try:
        yield bpy.context.scene
    finally:
        voice_director.unregister()


def _direct(text: str) -> None:
    bpy.ops.voice_director.direct(text=text)


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:.0f} ms"
