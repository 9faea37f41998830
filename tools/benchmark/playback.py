"""Playing ten actors as strips and contacts, against the same scene baked."""

import time
from collections.abc import Iterator
from statistics import median

import bpy

from .directing import bake, staged
from .rows import Row

_ACTORS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PARTS = (
    "walk to here ({x}, -5) and wave. then run to here ({x}, -12)",
    'walk sadly to here ({x}, -4) and say "Wait for me." then applaud',
    "look at him. run to here ({x}, -8). then turn around. then bow",
)


def measure() -> Iterator[Row]:
    places = [f"place character {actor} here ({2 * number}, 0)" for number, actor in enumerate(_ACTORS)]
    parts = [f"character {actor}. {_PARTS[n % len(_PARTS)].format(x=2 * n + 1)}" for n, actor in enumerate(_ACTORS)]
    staged("\n".join(places + parts))
    live = _frame_seconds()
    bake()
    for actor in (thing for thing in bpy.context.scene.objects if thing.type == "ARMATURE"):
        for track in list(actor.animation_data.nla_tracks):
            actor.animation_data.nla_tracks.remove(track)
    bpy.data.batch_remove(bpy.data.collections["Contacts"].objects[:])
    baked = _frame_seconds()
    detail = f"{live * 1e3:.1f} ms against {baked * 1e3:.1f} ms"
    yield Row("A frame of ten actors, against the same baked", live / baked, detail, at_most=2)


def _frame_seconds() -> float:
    scene, costs = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        began = time.process_time()
        scene.frame_set(frame)
        costs.append(time.process_time() - began)
    return median(costs)
