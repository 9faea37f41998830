"""A CMU clip, from its file to an action on the mannequin, against Blender's own BVH importer."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import bpy

from voice_director.base.errors import DirectorError
from voice_director.motion.cleaning.conditioning import authored_clip, captured_clip
from voice_director.motion.entry import Entry
from voice_director.motion.importing.bvh import read_bvh
from voice_director.motion.library.catalogue import CAPTURE, read_catalogue
from voice_director.motion.skeleton import MANNEQUIN
from voice_director.stage.rigs.clip_actions import clip_action
from voice_director.stage.rigs.mannequin import make_mannequin
from voice_director.stage.rigs.rig import Rig

from .rows import Row

_REPEATS = 3
_SPREAD = 8  # files
_FPS = 24


def measure(capture: Path) -> Iterator[Row]:
    entries = [entry for entry in read_catalogue(CAPTURE).values() if (capture / entry.file).is_file()]
    if not entries:
        raise DirectorError("it holds none of the catalogue's clips; name the folder with --capture", capture)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    rig = Rig.of(make_mannequin(bpy.context.scene, "Character One", 1))
    assert rig

    theirs = [_seconds(partial(_import, capture / entry.file)) for entry in entries]
    ours = [_seconds(partial(_load, capture / entry.file, entry, rig)) for entry in entries]
    yield _row("Blender's BVH importer, against the catalogue's CMU clips to actions", theirs, ours, at_least=10)

    by_size = sorted(capture.glob("*.bvh"), key=lambda path: path.stat().st_size)
    spread = by_size[len(by_size) // (2 * _SPREAD) :: max(len(by_size) // _SPREAD, 1)]
    theirs = [_seconds(partial(_import, path)) for path in spread]
    ours = [_seconds(partial(_load, path, Entry("taught", path.name, None), rig)) for path in spread]
    yield _row("The same for whole files of all lengths, taught as new verbs", theirs, ours, at_least=10)
    ours = [_seconds(partial(_copy, path, rig)) for path in spread]
    yield _row("The same files retargeted and keyed on every frame, with no cleaning", theirs, ours)


def _import(path: Path) -> None:
    bpy.ops.import_anim.bvh(filepath=str(path))


def _load(path: Path, entry: Entry, rig: Rig) -> None:
    """What `Library.clip` and staging do for a verb that has not been played yet."""
    clip_action(captured_clip(read_bvh(path), entry, MANNEQUIN), rig, _FPS)


def _copy(path: Path, rig: Rig) -> None:
    bvh = read_bvh(path)
    clip_action(authored_clip(bvh, Entry("copied", path.name, "once"), MANNEQUIN), rig, 1 / bvh.frame_time)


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
