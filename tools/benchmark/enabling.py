"""Enabling the add-on against enabling Rigify, each in a Blender that has just started."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .rows import Row

_RUNS = 5
_ENABLE = """
import os, sys, time
import bpy, addon_utils
began = time.process_time()
module = addon_utils.enable(sys.argv[1], default_set=True)
print(time.process_time() - began, flush=True)
os._exit(module is None)
"""


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        # The first run of each only compiles it, as installing does.
        runs = [[_seconds(name, scratch) for name in ("voice_director", "rigify")] for _ in range(1 + _RUNS)][1:]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    detail = f"{1000 * ours:.0f} ms against {1000 * theirs:.0f} ms, medians of {_RUNS}"
    yield Row("Enabling the add-on, against enabling Rigify", ours / theirs, detail, at_most=1)


def _seconds(add_on: str, scratch: str) -> float:
    folders = dict.fromkeys(("PYTHONPYCACHEPREFIX", "BLENDER_USER_RESOURCES", "VOICE_DIRECTOR_HOME"), scratch)
    done = subprocess.run(
        [sys.executable, "-c", _ENABLE, add_on],
        cwd=Path(__file__).parents[2],
        env=os.environ | folders | {"PYTHONDONTWRITEBYTECODE": ""},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return float(done.stdout.split()[-1])
