"""A CMU clip, from its file to an action on the mannequin, against Blender's own BVH importer."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy

from voice_director.errors import DirectorError
from voice_director.motion.catalogue import CAPTURE, Entry, read_catalogue
from voice_director.motion.conditioning import captured_clip
from voice_director.motion.library import read_capture
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.stage.actions import clip_action
from voice_director.stage.mannequin import make_mannequin
from voice_director.stage.rig import Rig

from .rows import Row

_REPEATS = 3
_FPS = 24


def measure(capture: Path) -> Iterator[Row]:
    entries = [entry for entry in read_catalogue(CAPTURE).values() if (capture / entry.file).is_file()]
    if not entries:
        raise DirectorError("it holds none of the catalogue's clips; name the folder with --capture", capture)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    rig = Rig.of(make_mannequin(bpy.context.scene, "Character One", 1))
    assert rig

    theirs, ours, whole = [], [], []
    for entry in entries:
        path = capture / entry.file
        uncut = replace(entry, kind="once", frames=None, events={})
        theirs.append(_seconds(partial(_import, path)))
        ours.append(_seconds(partial(_load, path, entry, rig, _FPS)))
        whole.append(_seconds(partial(_load, path, uncut, rig, 120)))
    yield _row("Blender's BVH importer, against a CMU clip to an action", theirs, ours, at_least=10)
    yield _row("The same, cleaning the whole file and keying it at 120 fps", theirs, whole)


def _import(path: Path) -> None:
    bpy.ops.import_anim.bvh(filepath=str(path))


def _load(path: Path, entry: Entry, rig: Rig, fps: int) -> None:
    """What `Library.clip` and staging do for a verb that has not been played yet."""
    clip_action(captured_clip(read_capture(path, entry), entry, MANNEQUIN), rig, fps)


def _seconds(work: Callable[[], None]) -> float:
    """What it made is removed each time, so that it is made again."""
    times = []
    for _ in range(_REPEATS):
        before = {*bpy.data.objects, *bpy.data.armatures}
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
        bpy.data.batch_remove({*bpy.data.objects, *bpy.data.armatures, *bpy.data.actions} - before)
    return statistics.median(times)


def _row(work: str, theirs: list[float], ours: list[float], at_least: float | None = None) -> Row:
    each = [slow / fast for slow, fast in zip(theirs, ours, strict=True)]
    detail = (
        f"{1000 * statistics.mean(theirs):.0f} ms against {1000 * statistics.mean(ours):.1f} ms, the mean of "
        f"{len(ours)} clips; {min(each):.1f} to {max(each):.1f} times, median {statistics.median(each):.1f}"
    )
    return Row(work, sum(theirs) / sum(ours), detail, at_least=at_least)
