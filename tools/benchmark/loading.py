"""Loading the cached motion database, against Blender's import of one clip."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import bpy

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.motion.library import database
from voice_director.motion.library.catalogue import CAPTURE, read_catalogue
from voice_director.motion.library.library import Library

from .rows import Row

_REPEATS = 5


def measure(capture: Path) -> Iterator[Row]:
    if not (library := Library(capture)).graph:
        raise DirectorError("it does not hold the catalogue's clips; name the folder with --capture", capture)
    cached = max((files.downloads_folder() / "database").glob("*.npz"), key=lambda path: path.stat().st_mtime)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    walk = capture / read_catalogue(CAPTURE)["walk"].file
    theirs = _seconds(lambda: bpy.ops.import_anim.bvh(filepath=str(walk)))
    ours, count = _seconds(partial(database.load, cached)), len(library.database.clips) + len(library.database.footwork)
    detail = f"{1000 * ours:.0f} ms for {count} clips, against {1000 * theirs:.0f} ms for one walk"
    yield Row("Loading the cached database, against Blender's import of one clip", ours / theirs, detail, at_most=1)


def _seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return statistics.median(times)
